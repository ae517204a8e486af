//! An archetype table: it holds the entities that have the same types of component, with a column for each type.

use std::any::{Any, TypeId};
use std::fmt;

use super::{Component, Entity};

/// A `Vec` of components whose type has been erased.
trait Column: Any + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn Column>;

    /// Keeps the rows whose entry in `is_kept` is true, in their order.
    fn retain_rows(&mut self, is_kept: &[bool]);

    /// Moves the value in `row` to the end of the matching column of `target`. The last value takes its place here.
    fn move_row(&mut self, row: usize, target: &mut Table);
}

impl<C: Component> Column for Vec<C> {
    fn clone_boxed(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }

    fn retain_rows(&mut self, is_kept: &[bool]) {
        retain_flagged(self, is_kept);
    }

    fn move_row(&mut self, row: usize, target: &mut Table) {
        target.push_or_drop(self.swap_remove(row));
    }
}

impl Clone for Box<dyn Column> {
    fn clone(&self) -> Self {
        self.clone_boxed()
    }
}

/// Keeps each of `values` whose entry at the same index of `is_kept` is true.
fn retain_flagged<T>(values: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    values.retain(|_| flags.next() == Some(&true));
}

/// Returns the `Vec` inside a type-erased column, if its components are of type `C`.
fn downcast_column<C: Component>(column: &mut Box<dyn Column>) -> Option<&mut Vec<C>> {
    (column.as_mut() as &mut dyn Any).downcast_mut()
}

/// The entities that have exactly the same types of component. Each entity is a row, and each type is a column.
#[derive(Clone, Default)]
pub struct Table {
    /// The type of each column, in sorted order.
    pub(super) types: Vec<TypeId>,
    /// The entity in each row.
    pub(super) entities: Vec<Entity>,
    /// A column is `None` until it is first written, since a `Vec` can't be made from a `TypeId` alone.
    columns: Vec<Option<Box<dyn Column>>>,
}

impl Table {
    /// Makes an empty table for entities that have these types of component.
    pub(super) fn new(types: Vec<TypeId>) -> Self {
        Self { columns: vec![None; types.len()], types, entities: Vec::new() }
    }

    /// Returns the index of the column that holds components of type `C`, if the table has one.
    fn column_index<C: Component>(&self) -> Option<usize> {
        self.types.iter().position(|&id| id == TypeId::of::<C>())
    }

    /// Returns the table's components of type `C`, one for each row, or `None` if it has no such column.
    pub(super) fn column<C: Component>(&self) -> Option<&[C]> {
        let column: &dyn Any = self.columns[self.column_index::<C>()?].as_deref()?;
        column.downcast_ref().map(Vec::<C>::as_slice)
    }

    /// Returns the table's column of type `C` for writing, or `None` if `C` isn't one of the table's types.
    pub(super) fn column_mut<C: Component>(&mut self) -> Option<&mut Vec<C>> {
        let index = self.column_index::<C>()?;
        downcast_column(self.columns[index].get_or_insert_with(|| Box::new(Vec::<C>::new())))
    }

    /// Returns two columns for writing at once, or `None` if the table lacks either or they are of the same type.
    pub(super) fn two_columns_mut<A: Component, B: Component>(&mut self) -> Option<(&mut [A], &mut [B])> {
        let indices = [self.column_index::<A>()?, self.column_index::<B>()?];
        let [first, second] = self.columns.get_disjoint_mut(indices).ok()?;
        Some((downcast_column(first.as_mut()?)?, downcast_column(second.as_mut()?)?))
    }

    /// Adds a component to the end of the column for its type, or drops it if the table has no such column.
    fn push_or_drop<C: Component>(&mut self, component: C) {
        if let Some(column) = self.column_mut() {
            column.push(component);
        }
    }

    /// Moves the entity in `row` to the end of `target`, dropping any components that `target` has no column for.
    ///
    /// This table's last row takes its place.
    pub(super) fn move_row(&mut self, row: usize, target: &mut Table) {
        target.entities.push(self.entities.swap_remove(row));
        for column in self.columns.iter_mut().flatten() {
            column.move_row(row, target);
        }
    }

    /// Keeps the rows whose entry in `is_kept` is true, in their order, and drops the others.
    pub(super) fn retain_rows(&mut self, is_kept: &[bool]) {
        retain_flagged(&mut self.entities, is_kept);
        for column in self.columns.iter_mut().flatten() {
            column.retain_rows(is_kept);
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Table").field("rows", &self.entities.len()).finish_non_exhaustive()
    }
}
