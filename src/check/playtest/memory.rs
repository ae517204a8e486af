//! Keeps the results of a playtest's jobs, so that the playtest of an edited level need only redo those that the edit
//! touches.
//!
//! A result is filed under a hash of the job's inputs, along with its *footprint*: a box round every tile that could
//! have changed it. What is recalled only says where to look. Each verdict and finding is still replayed or proved in the
//! level as it is now.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Expansion;
use super::slack::Timing;
use crate::rules::{Area, GameState, Level, Thing};

/// An edit of more cells than this leaves nothing worth keeping.
const MAX_EDITED_CELLS: usize = 400;

/// The result of one job.
struct Entry<T> {
    footprint: Area,
    result: Arc<T>,
}

impl<T> Clone for Entry<T> {
    fn clone(&self) -> Self {
        Self { footprint: self.footprint, result: self.result.clone() }
    }
}

/// The results of one sort of job.
pub struct Results<T> {
    /// The results from before the edit that still hold.
    earlier: FxHashMap<u64, Entry<T>>,
    /// The results that this playtest has used. Its jobs never read these, so they can't depend on each other's timing.
    used: Mutex<FxHashMap<u64, Entry<T>>>,
}

impl<T> Default for Results<T> {
    fn default() -> Self {
        Self { earlier: FxHashMap::default(), used: Mutex::default() }
    }
}

impl<T> Results<T> {
    /// Returns the result that was filed under `key` before the edit, if the edit didn't touch it.
    pub fn recall(&self, key: u64) -> Option<Arc<T>> {
        let entry = self.earlier.get(&key)?;
        self.lock_used().insert(key, entry.clone());
        Some(entry.result.clone())
    }

    /// Files `result` under `key` for the playtest that follows the next edit.
    pub fn remember(&self, key: u64, footprint: Area, result: T) -> Arc<T> {
        let result = Arc::new(result);
        self.lock_used().insert(key, Entry { footprint, result: result.clone() });
        result
    }

    fn lock_used(&self) -> MutexGuard<'_, FxHashMap<u64, Entry<T>>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the results that none of the `edited` cells touches. Those that this playtest had no use for are dropped,
    /// unless it was interrupted.
    fn untouched_by(&self, edited: &[IVec2], was_interrupted: bool) -> Self {
        let mut earlier = if was_interrupted { self.earlier.clone() } else { FxHashMap::default() };
        earlier.extend(self.lock_used().iter().map(|(&key, entry)| (key, entry.clone())));
        earlier.retain(|_, entry| edited.iter().all(|&cell| !entry.footprint.overlaps(Area::of_cell(cell))));
        Self { earlier, used: Mutex::default() }
    }
}

/// All that one playtest can hand on to the next.
#[derive(Default)]
pub struct Memory {
    pub expansions: Results<Expansion>,
    pub timings: Results<Timing>,
}

impl Memory {
    /// Returns what still holds now that the level `old`, which this memory is of, has been edited into `new`. Nothing
    /// does unless only its tiles have changed.
    pub fn after_edit(&self, old: &Level, new: &Level, was_interrupted: bool) -> Self {
        let Some(edited) = edited_cells(old, new) else { return Self::default() };
        Self {
            expansions: self.expansions.untouched_by(&edited, was_interrupted),
            timings: self.timings.untouched_by(&edited, was_interrupted),
        }
    }
}

/// Hashes all that decides what can follow `state`, together with the other `inputs` of a job.
pub fn fingerprint(state: &GameState, inputs: impl Hash) -> u64 {
    FxBuildHasher.hash_one((state.nearby_future_key(), state.respawn(), state.coins(), inputs))
}

/// Returns the cells in which the terrain of two levels differs. Returns `None` if anything else that affects play
/// differs, or if the cells are very many.
fn edited_cells(old: &Level, new: &Level) -> Option<Vec<IVec2>> {
    let are_same = |old: &[Thing], new: &[Thing]| {
        let is_same = |(old, new): (&Thing, &Thing)| {
            old.kind == new.kind && old.area == new.area && old.parameters == new.parameters
        };
        old.len() == new.len() && old.iter().zip(new).all(is_same)
    };
    let (before, after) = (old.terrain(), new.terrain());
    let differ_only_in_tiles = before.size() == after.size()
        && before.floor == after.floor
        && before.shapes() == after.shapes()
        && before.rooms().iter().map(|room| room.area).eq(after.rooms().iter().map(|room| room.area))
        && old.settings() == new.settings()
        && are_same(&old.spec().things, &new.spec().things)
        && are_same(&old.spec().materials, &new.spec().materials);
    if !differ_only_in_tiles {
        return None;
    }
    let is_edited =
        |&cell: &IVec2| before.get(cell) != after.get(cell) || before.material(cell) != after.material(cell);
    let edited: Vec<IVec2> = before.bounds().cells().filter(is_edited).take(MAX_EDITED_CELLS + 1).collect();
    (edited.len() <= MAX_EDITED_CELLS).then_some(edited)
}
