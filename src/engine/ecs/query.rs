//! The traits by which a system's parameter type says what it reads, and its return type says what it writes.

use std::any::{Any, TypeId};
use std::mem;
use std::ops::Range;

use super::table::Table;
use super::{Component, Entity};

/// What a system reads: a [`Component`], an `Option` of one, the [`Entity`] itself, or a tuple of up to eight of
/// these. A query matches the entities that have every component in it that isn't optional.
pub trait Query: Sized {
    /// Reads these rows of `table`, or returns `None` if the table lacks a column that the query needs.
    #[doc(hidden)]
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>>;

    /// Returns a function that reads one row of `table` while the table's `Out` column is being updated in place.
    ///
    /// That column has been taken out of the table, so the function is given the row's `Out` value separately.
    #[doc(hidden)]
    fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self>;
}

/// What a system writes, and what an entity is spawned with: a [`Component`], or a tuple of up to eight.
///
/// If a tuple holds two values of one type, the later one is stored.
pub trait Bundle: Sized {
    /// A `Vec` for each component of the bundle.
    #[doc(hidden)]
    type Columns: Default + Extend<Self>;

    /// Calls `visit` with the type of each component of the bundle.
    #[doc(hidden)]
    fn for_each_type(visit: &mut impl FnMut(TypeId));

    /// Stores the bundle's components in one row of `table`. A row just past the end is appended.
    #[doc(hidden)]
    fn write(self, table: &mut Table, row: usize);

    /// Replaces whole columns of `table` with `columns`.
    #[doc(hidden)]
    fn write_columns(columns: Self::Columns, table: &mut Table);

    /// Runs `system` by overwriting a column directly, which is faster than building a new one.
    ///
    /// That is possible only if the system returns one component, and every entity that it matches already has that
    /// component. Otherwise this does nothing, and returns `false`.
    #[doc(hidden)]
    fn try_update_in_place<Q: Query>(_tables: &mut [Table], _system: &mut impl FnMut(Q) -> Self) -> bool {
        false
    }
}

/// The panic message for a missing column, which would be a bug in [`World`](super::World).
const HAS_COLUMN: &str = "the world chose a table with the bundle's types";

impl<C: Component> Query for C {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.column::<C>()?[rows].iter().cloned())
    }

    /// Returns a function that reads one row's `C` while the table's `Out` column is taken out to be overwritten.
    ///
    /// The function is given the row's index and its `Out` value. Returns `None` if the table has no column of `C`.
    fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let column = table.column::<C>()?;
        // If `C` is `Out`, its value comes from the caller. The compiler knows both types, so the test costs nothing.
        Some(move |row: usize, out: &Out| match (out as &dyn Any).downcast_ref::<C>() {
            Some(component) => component.clone(),
            None => column[row].clone(),
        })
    }
}

impl<C: Component> Query for Option<C> {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        let column = table.column::<C>();
        Some(rows.map(move |row| Some(column?[row].clone())))
    }

    fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let read = C::row_reader(table);
        Some(move |row, out: &Out| read.as_ref().map(|read| read(row, out)))
    }
}

impl Query for Entity {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(table.entities[rows].iter().copied())
    }

    fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        Some(|row: usize, _: &Out| table.entities[row])
    }
}

impl<C: Component> Bundle for C {
    type Columns = Vec<C>;

    fn for_each_type(visit: &mut impl FnMut(TypeId)) {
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

    /// Runs `system` on each entity that matches the query `Q`, and overwrites the entity's `C` with the result.
    ///
    /// Returns `false`, having done nothing, if a matching entity has no `C` yet. That entity would have to move to
    /// another table.
    fn try_update_in_place<Q: Query>(tables: &mut [Table], system: &mut impl FnMut(Q) -> Self) -> bool {
        // Reading no rows only tests whether the table has the columns that `Q` needs.
        let matches = |table: &Table| !table.entities.is_empty() && Q::read(table, 0..0).is_some();
        if tables.iter().any(|table| matches(table) && table.column::<C>().is_none()) {
            return false;
        }
        for table in tables.iter_mut().filter(|table| matches(table)) {
            // The column is taken out, so that it can be written while the rest of the table is read.
            let mut column: Vec<C> = mem::take(table.column_mut().expect(HAS_COLUMN));
            if let Some(read) = Q::row_reader(table) {
                let system = &mut *system;
                update_column(&mut column, move |row, old| system(read(row, old)));
            }
            C::write_columns(column, table);
        }
        true
    }
}

/// Replaces each value in `column` with what `next` returns for its row and its old value.
///
/// The loop uses AVX2 instructions if the processor has them. The results are the same either way.
fn update_column<C>(column: &mut [C], mut next: impl FnMut(usize, &C) -> C) {
    // The loop is compiled for AVX2 only if it is inlined into `vectorize`.
    #[inline(always)]
    fn update_rows<C>(column: &mut [C], next: &mut impl FnMut(usize, &C) -> C) {
        for (row, value) in column.iter_mut().enumerate() {
            *value = next(row, value);
        }
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, move || update_rows(column, &mut next));
    }
    update_rows(column, &mut next);
}

impl<A: Query> Query for (A,) {
    fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
        Some(A::read(table, rows)?.map(|only| (only,)))
    }

    fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
        let read = A::row_reader(table)?;
        Some(move |row, out: &Out| (read(row, out),))
    }
}

/// Implements [`Query`] and [`Bundle`] for a tuple of the given types, and for each shorter tuple down to a pair.
macro_rules! impl_for_tuples {
    ($Last:ident $last:ident) => {};
    ($First:ident $first:ident $($Rest:ident $rest:ident)+) => {
        impl<$First: Query, $($Rest: Query),+> Query for ($First, $($Rest),+) {
            fn read(table: &Table, rows: Range<usize>) -> Option<impl Iterator<Item = Self>> {
                let pairs = $First::read(table, rows.clone())?.zip(<($($Rest,)+)>::read(table, rows)?);
                Some(pairs.map(|($first, ($($rest,)+))| ($first, $($rest),+)))
            }

            fn row_reader<Out: Component>(table: &Table) -> Option<impl Fn(usize, &Out) -> Self> {
                let ($first, $($rest),+) = ($First::row_reader(table)?, $($Rest::row_reader(table)?),+);
                Some(move |row, out: &Out| ($first(row, out), $($rest(row, out)),+))
            }
        }

        impl<$First: Bundle, $($Rest: Bundle),+> Bundle for ($First, $($Rest),+) {
            type Columns = ($First::Columns, $($Rest::Columns),+);

            fn for_each_type(visit: &mut impl FnMut(TypeId)) {
                $First::for_each_type(visit);
                $($Rest::for_each_type(visit);)+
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

        impl_for_tuples!($($Rest $rest)+);
    };
}

impl_for_tuples!(A a B b C c D d E e F f G g H h);
