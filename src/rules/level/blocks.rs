//! Finds the few blocks that a tick must look at, out of thousands.

use std::collections::BTreeSet;
use std::ops::Range;

use super::SpatialIndex;
use crate::rules::{Area, Id, Part, Phase};

/// A level's entities of [`Phase::Blocks`].
pub(in crate::rules) struct Blocks {
    /// Their indexes in the level's parts.
    pub indexes: Range<usize>,
    /// Lists each by a box round its body and the area in which the player wakes it.
    pub index: SpatialIndex,
    /// Those that test a tag.
    pub tag_readers: Vec<Id>,
    /// The entities that have one of those tags.
    pub tag_setters: Vec<Id>,
}

impl Blocks {
    /// Gathers the blocks among `parts`, which are all the parts of a level that covers `level_bounds`.
    pub fn new(level_bounds: Area, parts: &[Part]) -> Self {
        let indexes = parts.partition_point(|part| part.phase < Phase::Blocks)..parts.len();
        let mut tags_read = BTreeSet::new();
        let mut tag_readers = Vec::new();
        for part in &parts[indexes.clone()] {
            if let Some(facts) = part.declared.states.as_ref().filter(|facts| !facts.tags_read.is_empty()) {
                tags_read.extend(&facts.tags_read);
                tag_readers.push(part.entity.id);
            }
        }
        let setters = parts.iter().filter(|part| part.tag.as_ref().is_some_and(|tag| tags_read.contains(tag)));
        Self {
            index: SpatialIndex::for_dense_parts(level_bounds, &parts[indexes.clone()]),
            indexes,
            tag_readers,
            tag_setters: setters.map(|part| part.entity.id).collect(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indexes.is_empty()
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        id.index() >= self.indexes.start
    }
}
