//! The entities that have the same types of component, with a column for each type.

use std::any::{Any, TypeId};

use super::{Component, Entity};

/// A `Vec` of components, whatever their type.
trait Column: Any + Send + Sync {
    fn cloned(&self) -> Box<dyn Column>;
    fn keep(&mut self, rows: &[bool]);
    /// Takes a row out, fills the gap with the last one, and hands the value to `target`.
    fn move_row(&mut self, row: usize, target: &mut Table);
}

impl<C: Component> Column for Vec<C> {
    fn cloned(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }

    fn keep(&mut self, rows: &[bool]) {
        keep(self, rows);
    }

    fn move_row(&mut self, row: usize, target: &mut Table) {
        target.put(self.swap_remove(row));
    }
}

impl Clone for Box<dyn Column> {
    fn clone(&self) -> Self {
        self.cloned()
    }
}

fn keep<T>(values: &mut Vec<T>, rows: &[bool]) {
    let mut rows = rows.iter();
    values.retain(|_| rows.next() == Some(&true));
}

fn typed<C: Component>(column: &mut Box<dyn Column>) -> Option<&mut Vec<C>> {
    (column.as_mut() as &mut dyn Any).downcast_mut()
}

#[derive(Clone, Default)]
pub struct Table {
    /// The type of each column, in rising order.
    pub(super) types: Vec<TypeId>,
    /// The owner of each row.
    pub(super) entities: Vec<Entity>,
    columns: Vec<Option<Box<dyn Column>>>,
}

impl Table {
    /// A column is made when its first value comes, as only then is its type at hand.
    pub(super) fn new(types: Vec<TypeId>) -> Self {
        Self { columns: vec![None; types.len()], types, entities: Vec::new() }
    }

    fn place<C: Component>(&self) -> Option<usize> {
        self.types.iter().position(|&id| id == TypeId::of::<C>())
    }

    pub(super) fn column<C: Component>(&self) -> Option<&[C]> {
        let column: &dyn Any = self.columns[self.place::<C>()?].as_deref()?;
        column.downcast_ref().map(Vec::<C>::as_slice)
    }

    pub(super) fn column_mut<C: Component>(&mut self) -> Option<&mut Vec<C>> {
        let place = self.place::<C>()?;
        typed(self.columns[place].get_or_insert_with(|| Box::new(Vec::<C>::new())))
    }

    pub(super) fn two_columns_mut<A: Component, B: Component>(&mut self) -> Option<(&mut [A], &mut [B])> {
        let places = [self.place::<A>()?, self.place::<B>()?];
        let [first, second] = self.columns.get_disjoint_mut(places).ok()?;
        Some((typed(first.as_mut()?)?, typed(second.as_mut()?)?))
    }

    /// Adds a value to the end of its column, or drops it if there is no such column.
    fn put<C: Component>(&mut self, value: C) {
        if let Some(column) = self.column_mut() {
            column.push(value);
        }
    }

    /// Moves a row's components to the end of `target`. The last row takes its place.
    pub(super) fn move_row(&mut self, row: usize, target: &mut Table) {
        target.entities.push(self.entities.swap_remove(row));
        self.columns.iter_mut().flatten().for_each(|column| column.move_row(row, target));
    }

    /// Keeps the rows that are marked, in their order.
    pub(super) fn keep(&mut self, rows: &[bool]) {
        keep(&mut self.entities, rows);
        self.columns.iter_mut().flatten().for_each(|column| column.keep(rows));
    }
}
