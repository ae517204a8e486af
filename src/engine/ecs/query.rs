//! What a system reads and what it writes, said by types.

use std::{any::TypeId, ops::Range};

use super::{Component, Entity, table::Table};

/// What a system reads: a [`Component`], an `Option` of one, the [`Entity`] itself, or a tuple of up to eight of
/// these. It picks out the entities that have every component that isn't optional.
pub trait Query: Sized {
    /// These rows of the table, if it has the columns.
    #[doc(hidden)]
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>>;
}

/// What a system writes and an entity is made of: a [`Component`], or a tuple of up to eight. Of two values of one
/// type, the later stays.
pub trait Bundle: Sized {
    /// A `Vec` for each component.
    #[doc(hidden)]
    type Columns: Default + Extend<Self>;

    #[doc(hidden)]
    fn each_type(visit: &mut impl FnMut(TypeId));

    /// Writes a row, which may be the one past the columns' ends.
    #[doc(hidden)]
    fn write(self, table: &mut Table, row: usize);

    /// Replaces whole columns.
    #[doc(hidden)]
    fn write_columns(columns: Self::Columns, table: &mut Table);
}

const HAS_COLUMN: &str = "the world chose a table with the bundle's types";

impl<C: Component> Query for C {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.column::<C>()?[rows].iter().cloned())
    }
}

impl<C: Component> Query for Option<C> {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        let column = table.column::<C>();
        Some(rows.map(move |row| Some(column?[row].clone())))
    }
}

impl Query for Entity {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.entities[rows].iter().copied())
    }
}

impl<C: Component> Bundle for C {
    type Columns = Vec<C>;

    fn each_type(visit: &mut impl FnMut(TypeId)) {
        visit(TypeId::of::<C>());
    }

    fn write(self, table: &mut Table, row: usize) {
        let column = table.column_mut().expect(HAS_COLUMN);
        match column.get_mut(row) {
            Some(value) => *value = self,
            None => column.push(self),
        }
    }

    fn write_columns(column: Vec<C>, table: &mut Table) {
        *table.column_mut().expect(HAS_COLUMN) = column;
    }
}

impl<A: Query> Query for (A,) {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(A::read(table, rows)?.map(|only| (only,)))
    }
}

/// Implements both traits for a tuple and for each shorter one down to a pair.
macro_rules! tuples {
    ($Last:ident $last:ident) => {};
    ($First:ident $first:ident $($Rest:ident $rest:ident)+) => {
        impl<$First: Query, $($Rest: Query),+> Query for ($First, $($Rest),+) {
            fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
                let pairs = $First::read(table, rows.clone())?.zip(<($($Rest,)+)>::read(table, rows)?);
                Some(pairs.map(|($first, ($($rest,)+))| ($first, $($rest),+)))
            }
        }

        impl<$First: Bundle, $($Rest: Bundle),+> Bundle for ($First, $($Rest),+) {
            type Columns = ($First::Columns, $($Rest::Columns),+);

            fn each_type(visit: &mut impl FnMut(TypeId)) {
                $First::each_type(visit);
                $($Rest::each_type(visit);)+
            }

            fn write(self, table: &mut Table, row: usize) {
                let ($first, $($rest),+) = self;
                $first.write(table, row);
                $($rest.write(table, row);)+
            }

            fn write_columns(($first, $($rest),+): Self::Columns, table: &mut Table) {
                $First::write_columns($first, table);
                $($Rest::write_columns($rest, table);)+
            }
        }

        tuples!($($Rest $rest)+);
    };
}

tuples!(A a B b C c D d E e F f G g H h);
