//! Finds the loose solids, such as crates, near a place. They can be anywhere, so this index is rebuilt in every tick.

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::rules::{Area, Entity, GameState, Id, TILE};

/// With no more loose solids than this, testing them all is quicker than building a grid.
const MAX_WITHOUT_GRID: usize = 24;
/// The width and height of one bucket of the grid. It must be a power of two.
const BUCKET_SIZE: i32 = 2 * TILE;
/// A box that covers more buckets than this isn't handled bucket by bucket.
const MAX_BUCKETS_PER_BOX: i64 = 256;

/// A spatial hash of all of a level's loose solids, for one tick.
pub struct LooseGrid {
    /// The index of the level's first loose solid. The others follow it.
    first_index: usize,
    /// For each loose solid, a box around everywhere that it has been since the previous tick began.
    boxes: Vec<Area>,
    buckets: FxHashMap<IVec2, SmallVec<[Id; 8]>>,
    /// The solids whose boxes are too large for `buckets`.
    oversized: Vec<Id>,
}

impl LooseGrid {
    /// Indexes by position the loose solids of `state`, which are crates and the like. Returns `None` if there are so
    /// few that testing them all is quicker.
    #[inline]
    pub fn if_needed(state: &GameState) -> Option<Self> {
        (state.level.loose.len() > MAX_WITHOUT_GRID).then(|| Self::new(state))
    }

    /// Indexes by position all the loose solids of `state`, which are crates and the like, even those in far rooms.
    fn new(state: &GameState) -> Self {
        let parts = &state.level.parts[state.level.loose.clone()];
        let mut grid = Self {
            first_index: state.level.loose.start,
            boxes: Vec::with_capacity(parts.len()),
            buckets: FxHashMap::with_capacity_and_hasher(parts.len(), Default::default()),
            oversized: Vec::new(),
        };
        for part in parts {
            let solid = state.entity(part.entity.id);
            grid.boxes.push(solid.swept_area());
            grid.add_to_buckets(solid.id, None);
        }
        grid
    }

    /// Keeps the index up to date after `solid`, a crate or the like, has moved: its box grows to cover the move.
    pub fn record_move(&mut self, solid: &Entity) {
        let area = &mut self.boxes[solid.id.index() - self.first_index];
        let old_buckets = BucketRange::covering(*area);
        *area = area.union(solid.swept_area());
        if !old_buckets.is_oversized() && old_buckets != BucketRange::covering(*area) {
            self.add_to_buckets(solid.id, Some(old_buckets));
        }
    }

    /// Lists the solid `id` in each bucket (square of the grid) that its box covers, except those that it is
    /// `already_in`. A box that covers too many buckets goes in a separate list instead, which every search reads.
    fn add_to_buckets(&mut self, id: Id, already_in: Option<BucketRange>) {
        let range = BucketRange::covering(self.box_of(id));
        if range.is_oversized() {
            self.oversized.push(id);
            return;
        }
        for bucket in range.buckets() {
            if !already_in.is_some_and(|old_range| old_range.contains(bucket)) {
                self.buckets.entry(bucket).or_default().push(id);
            }
        }
    }

    /// Returns the box around everywhere that the loose solid `id` has been since the previous tick began.
    fn box_of(&self, id: Id) -> Area {
        self.boxes[id.index() - self.first_index]
    }

    /// Returns, once each, the loose solids (crates and the like) whose recent movement overlaps or touches `area`.
    pub fn near(&self, area: Area) -> SmallVec<[Id; MAX_WITHOUT_GRID]> {
        let area = area.grown(IVec2::ONE);
        let is_near = |id: &Id| self.box_of(*id).overlaps(area);
        let searched = BucketRange::covering(area);
        if searched.is_oversized() {
            let all = (0..self.boxes.len()).map(|offset| Id((self.first_index + offset) as u16));
            return all.filter(is_near).collect();
        }

        let mut found: SmallVec<_> = self.oversized.iter().copied().filter(is_near).collect();
        for bucket in searched.buckets() {
            let Some(members) = self.buckets.get(&bucket) else { continue };
            for id in members.iter().copied().filter(is_near) {
                // To avoid duplicates, a solid is taken only from the first bucket that it shares with the area.
                let own = BucketRange::covering(self.box_of(id));
                if bucket == own.first.max(searched.first) && !own.is_oversized() {
                    found.push(id);
                }
            }
        }
        found
    }
}

/// A rectangle of buckets, given by the column and row of its first and last.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BucketRange {
    first: IVec2,
    last: IVec2,
}

impl BucketRange {
    /// Returns the buckets that `area` overlaps. An empty area still counts as being in one.
    fn covering(area: Area) -> Self {
        let bucket_at = |point: IVec2| point >> BUCKET_SIZE.trailing_zeros();
        let first = bucket_at(area.min);
        Self { first, last: bucket_at(area.max - 1).max(first) }
    }

    /// Returns whether there are too many buckets in the range to visit one by one.
    fn is_oversized(self) -> bool {
        (self.last - self.first + 1).as_i64vec2().element_product() > MAX_BUCKETS_PER_BOX
    }

    /// Returns whether `bucket` is in the range.
    fn contains(self, bucket: IVec2) -> bool {
        bucket.cmpge(self.first).all() && bucket.cmple(self.last).all()
    }

    /// Yields the column and row of each bucket in the range, row by row.
    fn buckets(self) -> impl Iterator<Item = IVec2> {
        let Self { first, last } = self;
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| IVec2::new(column, row)))
    }
}
