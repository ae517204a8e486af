//! What a system reads and what it writes, said by types.

use std::any::{Any, TypeId};
use std::{mem, ops::Range};

use super::{Component, Entity, table::Table};

/// What a system reads: a [`Component`], an `Option` of one, the [`Entity`] itself, or a tuple of up to eight of
/// these. It picks out the entities that have every component that isn't optional.
pub trait Query: Sized {
    /// These rows of the table, if it has the columns.
    #[doc(hidden)]
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>>;

    /// Reads any row of a table whose column of `Out` has been taken out, given that row's value from it.
    #[doc(hidden)]
    fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self>;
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

    /// Runs a system in place, which is faster, if it writes one component that its entities have. Says if it did.
    #[doc(hidden)]
    fn overwrite<Q: Query>(_tables: &mut [Table], _system: &mut impl FnMut(Q) -> Self) -> bool {
        false
    }
}

const HAS_COLUMN: &str = "the world chose a table with the bundle's types";

impl<C: Component> Query for C {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.column::<C>()?[rows].iter().cloned())
    }

    fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let column = table.column::<C>()?;
        // The types are known to the compiler, so the choice costs nothing.
        Some(move |row: usize, out: &Out| (out as &dyn Any).downcast_ref::<C>().unwrap_or_else(|| &column[row]).clone())
    }
}

impl<C: Component> Query for Option<C> {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        let column = table.column::<C>();
        Some(rows.map(move |row| Some(column?[row].clone())))
    }

    fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let read = C::read_beside(table);
        Some(move |row, out: &Out| read.as_ref().map(|read| read(row, out)))
    }
}

impl Query for Entity {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.entities[rows].iter().copied())
    }

    fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        Some(|row: usize, _: &Out| table.entities[row])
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

    fn overwrite<Q: Query>(tables: &mut [Table], system: &mut impl FnMut(Q) -> Self) -> bool {
        let matches = |table: &Table| !table.entities.is_empty() && Q::read(table, 0..0).is_some();
        if tables.iter().any(|table| matches(table) && table.column::<C>().is_none()) {
            return false;
        }
        for table in tables.iter_mut().filter(|table| matches(table)) {
            let mut column: Vec<C> = mem::take(table.column_mut().expect(HAS_COLUMN));
            if let Some(read) = Q::read_beside(table) {
                let system = &mut *system;
                update(&mut column, move |row, old| system(read(row, old)));
            }
            C::write_columns(column, table);
        }
        true
    }
}

/// Replaces each value, with the wider vectors of AVX2 where the processor has them. The results are the same.
fn update<C>(column: &mut [C], mut next: impl FnMut(usize, &C) -> C) {
    #[inline(always)]
    fn each<C>(column: &mut [C], next: &mut impl FnMut(usize, &C) -> C) {
        for (row, value) in column.iter_mut().enumerate() {
            *value = next(row, value);
        }
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, move || each(column, &mut next));
    }
    each(column, &mut next);
}

impl<A: Query> Query for (A,) {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(A::read(table, rows)?.map(|only| (only,)))
    }

    fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let read = A::read_beside(table)?;
        Some(move |row, out: &Out| (read(row, out),))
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

            fn read_beside<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
                let ($first, $($rest),+) = ($First::read_beside(table)?, $($Rest::read_beside(table)?),+);
                Some(move |row, out: &Out| ($first(row, out), $($rest(row, out)),+))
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
