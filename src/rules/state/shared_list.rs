//! Where sleeping entities are kept: a list that is copied in constant time, and shares all that hasn't changed.

use std::sync::Arc;

use crate::rules::Entity;

const CHUNK: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sleepers(Arc<[Arc<[Entity]>]>);

impl Sleepers {
    pub fn new(entities: &[Entity]) -> Self {
        Self(entities.chunks(CHUNK).map(Arc::from).collect())
    }

    #[inline]
    pub fn get(&self, index: usize) -> &Entity {
        &self.0[index / CHUNK][index % CHUNK]
    }

    pub fn set(&mut self, index: usize, entity: Entity) {
        if *self.get(index) != entity {
            Arc::make_mut(&mut Arc::make_mut(&mut self.0)[index / CHUNK])[index % CHUNK] = entity;
        }
    }

    /// Becomes a copy of `other`, at no cost if it is one already.
    #[inline]
    pub fn share(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.0, &other.0) {
            *self = other.clone();
        }
    }

    /// The bytes that it shares with at most one copy, such as the state just before.
    pub fn unshared_bytes(&self) -> usize {
        let chunks = self.0.iter().filter(|chunk| Arc::strong_count(chunk) <= 2).map(|chunk| size_of_val(&**chunk));
        if Arc::strong_count(&self.0) <= 2 { size_of_val(&*self.0) + chunks.sum::<usize>() } else { 0 }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.0.iter().flat_map(|chunk| chunk.iter())
    }

    /// Each entity that differs from its value in `older`, after that value. Shared chunks aren't looked at.
    pub fn changes_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = (&'a Entity, &'a Entity)> {
        let compared = if Arc::ptr_eq(&self.0, &older.0) { 0 } else { self.0.len() };
        let chunks = older.0.iter().zip(&self.0[..compared]).filter(|(before, after)| !Arc::ptr_eq(before, after));
        chunks.flat_map(|(before, after)| before.iter().zip(after.iter())).filter(|(before, after)| before != after)
    }
}
