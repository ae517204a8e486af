//! The entity store, and the ways to run a system over its entities.

use std::any::TypeId;
use std::fmt;

use super::table::Table;
use super::{Bundle, Component, Entity, Query};
use crate::engine::Picture;

/// Where an entity is stored. An [`Entity`] handle holds the index of its slot.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// Increases at each despawn, so that old handles to this slot stop matching.
    generation: u32,
    table: usize,
    row: usize,
}

/// A collection of entities and their components.
///
/// The same sequence of calls always visits entities in the same order. Entities with the same types of component are
/// visited in the order in which they were spawned, until one of them is despawned by its handle, or loses or gains a
/// component.
#[derive(Clone, Default)]
pub struct World {
    tables: Vec<Table>,
    slots: Vec<Slot>,
    /// The indices of the slots that hold no entity.
    free_slots: Vec<u32>,
}

impl World {
    /// Returns the number of entities in the world.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    /// Returns whether the world has no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds an entity that has the given components, and returns its handle.
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let entity = self.allocate_handle();
        let table = self.find_or_add_table(with_types_of::<B>(Vec::new()));
        let row = self.tables[table].entities.len();
        self.tables[table].entities.push(entity);
        components.write(&mut self.tables[table], row);
        self.record_location(table, row);
        entity
    }

    /// Removes an entity and its components. Returns `false` if the entity wasn't in the world.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let Some(Slot { table, row, .. }) = self.locate(entity) else { return false };
        // Moving a row to a table with no columns drops its components. Another entity then fills the row.
        self.tables[table].move_row(row, &mut Table::default());
        self.record_location(table, row);
        self.free_handle(entity);
        true
    }

    /// Removes every entity that has the components in `Q` and meets `condition`. The others keep their order.
    pub fn despawn_if<Q: Query>(&mut self, mut condition: impl FnMut(Q) -> bool) {
        for table in 0..self.tables.len() {
            let Some(rows) = read_all_rows::<Q>(&self.tables[table]) else { continue };
            let is_kept: Vec<bool> = rows.map(|components| !condition(components)).collect();
            let Some(first_removed) = is_kept.iter().position(|kept| !kept) else { continue };
            let affected_rows = first_removed..is_kept.len();
            for row in affected_rows.clone().filter(|&row| !is_kept[row]) {
                self.free_handle(self.tables[table].entities[row]);
            }
            self.tables[table].retain_rows(&is_kept);
            for row in affected_rows {
                self.record_location(table, row);
            }
        }
    }

    /// Returns clones of an entity's components, or `None` if the entity is gone or lacks a component that `Q` needs.
    pub fn get<Q: Query>(&self, entity: Entity) -> Option<Q> {
        let Slot { table, row, .. } = self.locate(entity)?;
        Q::read(&self.tables[table], row..row + 1)?.next()
    }

    /// Gives an entity these components, replacing any of the same types. Returns `false` if the entity is gone.
    pub fn set<B: Bundle>(&mut self, entity: Entity, components: B) -> bool {
        let Some(old_slot) = self.locate(entity) else { return false };
        let types = with_types_of::<B>(self.tables[old_slot.table].types.clone());
        let new_slot = self.move_to_table(old_slot, types);
        components.write(&mut self.tables[new_slot.table], new_slot.row);
        true
    }

    /// Takes the component of type `C` off an entity and returns it, or returns `None` if the entity has none.
    pub fn remove<C: Component>(&mut self, entity: Entity) -> Option<C> {
        let component = self.get(entity)?;
        let slot = self.locate(entity)?;
        let mut types = self.tables[slot.table].types.clone();
        types.retain(|&id| id != TypeId::of::<C>());
        self.move_to_table(slot, types);
        Some(component)
    }

    /// Calls `system` for each entity that has the components that it takes, and stores the components that it returns.
    ///
    /// The name is short for "component map". If `system` panics, the world may have lost components.
    pub fn cmap<Q: Query, B: Bundle>(&mut self, mut system: impl FnMut(Q) -> B) {
        if !B::try_update_in_place(&mut self.tables, &mut system) {
            self.cmap_with(|_, components| system(components));
        }
    }

    /// Calls `system` with the world and the components of each matching entity, and stores what it returns.
    ///
    /// Nothing is stored until all the calls are done. So every call sees the same world, and the order of the
    /// entities can't change the outcome.
    pub fn cmap_with<Q: Query, B: Bundle>(&mut self, mut system: impl FnMut(&World, Q) -> B) {
        let mut new_columns_by_table = Vec::new();
        let mut results_by_entity = Vec::new();
        for (index, table) in self.tables.iter().enumerate() {
            let Some(rows) = read_all_rows::<Q>(table) else { continue };
            let results = rows.map(|components| system(self, components));
            let mut has_all_columns = true;
            B::for_each_type(&mut |id| has_all_columns &= table.types.contains(&id));
            if has_all_columns {
                let mut columns = B::Columns::default();
                columns.extend(results);
                new_columns_by_table.push((index, columns));
            } else {
                // The results add a type of component, so each entity must be moved to another table.
                results_by_entity.extend(table.entities.iter().copied().zip(results));
            }
        }
        for (index, columns) in new_columns_by_table {
            B::write_columns(columns, &mut self.tables[index]);
        }
        for (entity, components) in results_by_entity {
            self.set(entity, components);
        }
    }

    /// Iterates over the entities that have the components in `Q`, giving clones of those components.
    pub fn iter<Q: Query>(&self) -> impl Iterator<Item = Q> {
        self.tables.iter().filter_map(read_all_rows).flatten()
    }

    /// Calls `pick` for each entity that has the components that it takes, and collects the results that are `Some`.
    pub fn collect<Q: Query, T>(&self, pick: impl FnMut(Q) -> Option<T>) -> Vec<T> {
        self.iter().filter_map(pick).collect()
    }

    /// Calls `draw` to add to `picture` for each entity that has the components that it takes, and returns the picture.
    pub fn fold_draw<Q: Query>(&self, mut picture: Picture, mut draw: impl FnMut(&mut Picture, Q)) -> Picture {
        // `for_each` becomes a tight loop for each table, which a `for` over the flattened iterator doesn't.
        self.iter().for_each(|components| draw(&mut picture, components));
        picture
    }

    /// Gives direct access to two types of component as slices of equal length, for hand-optimised loops.
    ///
    /// Entities are stored in groups that have the same types of component. There is one pair of slices for each group
    /// that has both `A` and `B`.
    pub fn columns_mut<A: Component, B: Component>(&mut self) -> impl Iterator<Item = (&mut [A], &mut [B])> {
        self.tables.iter_mut().filter(|table| !table.entities.is_empty()).filter_map(Table::two_columns_mut)
    }

    /// Returns the table and row that hold `entity`, or `None` if it isn't in this world.
    fn locate(&self, entity: Entity) -> Option<Slot> {
        let slot = *self.slots.get(entity.slot as usize)?;
        // Checking the row, and not just the generation, also rejects a handle from a clone of the world that has
        // spawned more, such as a future that was rewound.
        (self.tables[slot.table].entities.get(slot.row) == Some(&entity)).then_some(slot)
    }

    /// Returns the handle for a new entity, reusing the slot of a despawned entity if there is one.
    fn allocate_handle(&mut self) -> Entity {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            u32::try_from(self.slots.len() - 1).expect("a world holds at most 2^32 entities")
        });
        Entity { slot, generation: self.slots[slot as usize].generation }
    }

    /// Makes a despawned entity's slot available again, under a new generation so that its old handle stops matching.
    fn free_handle(&mut self, entity: Entity) {
        self.slots[entity.slot as usize].generation = entity.generation.wrapping_add(1);
        self.free_slots.push(entity.slot);
    }

    /// Records that the entity in this `table` and `row` is stored there, so that its handle finds it after a move.
    ///
    /// Does nothing if the row doesn't exist, as after a table's last row was removed.
    fn record_location(&mut self, table: usize, row: usize) {
        if let Some(&Entity { slot, generation }) = self.tables[table].entities.get(row) {
            self.slots[slot as usize] = Slot { generation, table, row };
        }
    }

    /// Returns the index of the table for exactly these sorted component types, adding the table if it is new.
    fn find_or_add_table(&mut self, types: Vec<TypeId>) -> usize {
        if let Some(index) = self.tables.iter().position(|table| table.types == types) {
            return index;
        }
        self.tables.push(Table::new(types));
        self.tables.len() - 1
    }

    /// Moves the entity at `slot` to the table for the component types `types`, and returns its new location.
    fn move_to_table(&mut self, slot: Slot, types: Vec<TypeId>) -> Slot {
        let table = self.find_or_add_table(types);
        let Ok([source, target]) = self.tables.get_disjoint_mut([slot.table, table]) else {
            // The entity is already in the right table.
            return slot;
        };
        let row = target.entities.len();
        source.move_row(slot.row, target);
        // Another entity may have filled the old row.
        self.record_location(slot.table, slot.row);
        self.record_location(table, row);
        Slot { table, row, ..slot }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("World").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// Reads the components in `Q` from every row of `table`, or returns `None` if the table lacks one of them.
fn read_all_rows<Q: Query>(table: &Table) -> Option<impl Iterator<Item = Q>> {
    Q::read(table, 0..table.entities.len())
}

/// Adds the component types of the bundle `B` to `types`, and returns them sorted and without duplicates.
fn with_types_of<B: Bundle>(mut types: Vec<TypeId>) -> Vec<TypeId> {
    B::for_each_type(&mut |id| types.push(id));
    types.sort_unstable();
    types.dedup();
    types
}
