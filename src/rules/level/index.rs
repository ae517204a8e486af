//! Finds the few entities that could be near a place, out of thousands.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Id, Part, TILE};

/// The width and height of one bucket. It must be a power of two.
const BUCKET_SIZE: i32 = 8 * TILE;
/// An entity that would be listed in more buckets than this is listed just once, as being anywhere.
const MAX_BUCKETS_PER_ENTITY: i64 = 64;

/// A grid of buckets that lists entities by the box that each stays within. It is built once, with the level.
pub struct SpatialIndex {
    /// The column and row of the last bucket. Anything outside the level counts as being in the nearest bucket.
    last_bucket: IVec2,
    /// The entities in each bucket, row by row, each with its box. It is empty if no entity is in any bucket.
    buckets: Vec<Vec<(Id, Area)>>,
    anywhere: Vec<Id>,
}

impl SpatialIndex {
    /// Indexes the entities of `parts` by the box that each stays within, in a level that covers `level_bounds`.
    pub fn new(level_bounds: Area, parts: &[Part]) -> Self {
        let last_bucket = level_bounds.max / BUCKET_SIZE;
        let mut index = Self { last_bucket, buckets: Vec::new(), anywhere: Vec::new() };
        for part in parts {
            index.insert(part.entity.id, part.bounds);
        }
        index
    }

    /// Lists the entity `id` in each bucket that its `range` covers, or as being anywhere if those are too many.
    fn insert(&mut self, id: Id, range: Area) {
        let first = self.bucket_at(range.min);
        let last = self.bucket_at(range.max);
        let bucket_count = (last - first + 1).max(IVec2::ZERO).as_i64vec2().element_product();
        if bucket_count > MAX_BUCKETS_PER_ENTITY {
            self.anywhere.push(id);
            return;
        }
        self.buckets.resize((self.last_bucket + 1).element_product() as usize, Vec::new());
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let position = self.position_of(ivec2(column, row));
                self.buckets[position].push((id, range));
            }
        }
    }

    /// Calls `visit` with every entity whose range overlaps or touches `area`. It may visit others too, and may visit one
    /// more than once.
    #[inline]
    pub fn visit(&self, area: Area, mut visit: impl FnMut(Id)) {
        for &id in &self.anywhere {
            visit(id);
        }
        if self.buckets.is_empty() {
            return;
        }
        let first = self.bucket_at(area.min);
        let end = self.bucket_at(area.max).max(first) + 1;
        for row in first.y..end.y {
            for column in first.x..end.x {
                for &(id, range) in &self.buckets[self.position_of(ivec2(column, row))] {
                    if range.min.cmple(area.max).all() && area.min.cmple(range.max).all() {
                        visit(id);
                    }
                }
            }
        }
    }

    /// Returns the column and row of the bucket that holds `point`, or of the nearest one if it is outside the level.
    #[inline]
    fn bucket_at(&self, point: IVec2) -> IVec2 {
        (point >> BUCKET_SIZE.trailing_zeros()).max(IVec2::ZERO).min(self.last_bucket)
    }

    /// Returns the position in `buckets` of the bucket with this column and row.
    #[inline]
    fn position_of(&self, bucket: IVec2) -> usize {
        (bucket.y * (self.last_bucket.x + 1) + bucket.x) as usize
    }
}
