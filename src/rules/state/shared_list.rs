//! A list of entities that is cheap to copy, for those that seldom change.

use std::sync::Arc;

use super::Entity;

/// The number of entities that are copied together when one of them changes.
const CHUNK_LENGTH: usize = 32;

/// A list of entities that is cloned in constant time. Clones share every chunk that neither has changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharedList {
    chunks: Arc<[Arc<[Entity]>]>,
}

impl SharedList {
    /// Makes a list that holds a copy of `entities`.
    pub fn new(entities: &[Entity]) -> Self {
        Self { chunks: entities.chunks(CHUNK_LENGTH).map(Arc::from).collect() }
    }

    /// Returns the entity at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &Entity {
        &self.chunks[index / CHUNK_LENGTH][index % CHUNK_LENGTH]
    }

    /// Replaces the entity at `index`. Its chunk stops being shared only if the value really differs.
    pub fn set(&mut self, index: usize, entity: Entity) {
        if *self.get(index) != entity {
            let chunks = Arc::make_mut(&mut self.chunks);
            let chunk = Arc::make_mut(&mut chunks[index / CHUNK_LENGTH]);
            chunk[index % CHUNK_LENGTH] = entity;
        }
    }

    /// Makes this list a clone of `other`, without touching a reference count if it is one already.
    #[inline]
    pub fn share_with(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.chunks, &other.chunks) {
            *self = other.clone();
        }
    }

    /// Estimates the memory that is new in this list: the bytes that it shares with at most one clone, such as the one in
    /// the previous state.
    pub fn unshared_bytes(&self) -> usize {
        if Arc::strong_count(&self.chunks) > 2 {
            return 0;
        }
        let new_chunks = self.chunks.iter().filter(|chunk| Arc::strong_count(chunk) <= 2);
        size_of_val(&*self.chunks) + new_chunks.map(|chunk| size_of_val(&**chunk)).sum::<usize>()
    }

    /// Iterates over the entities in order.
    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// Yields the old value and the new value of each entity that differs between `older` and this list.
    /// Chunks that the two lists share are skipped without being read.
    pub fn changes_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = (&'a Entity, &'a Entity)> {
        let is_same_list = Arc::ptr_eq(&self.chunks, &older.chunks);
        let chunks_to_compare = if is_same_list { &[] } else { &self.chunks[..] };
        let chunk_pairs = older.chunks.iter().zip(chunks_to_compare);
        chunk_pairs
            .filter(|(old_chunk, new_chunk)| !Arc::ptr_eq(old_chunk, new_chunk))
            .flat_map(|(old_chunk, new_chunk)| old_chunk.iter().zip(new_chunk.iter()))
            .filter(|(old, new)| old != new)
    }
}
