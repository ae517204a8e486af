//! Finds the few entities that could be near a place, out of thousands.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Id, Part, TILE};

/// The usual width and height of one bucket, and those for entities that stand close together. Both are powers of two.
const BUCKET_SIZE: i32 = 8 * TILE;
const SMALL_BUCKET_SIZE: i32 = 2 * TILE;
/// Small buckets are used only if there would be at most this many for each entity.
const MAX_SMALL_BUCKETS_PER_ENTITY: usize = 32;
/// An entity that would be listed in more buckets than this is listed just once, as being anywhere.
const MAX_BUCKETS_PER_ENTITY: i64 = 64;

/// A grid of buckets that lists entities by the box that each stays within. It is built once, with the level.
pub struct SpatialIndex {
    /// The base-2 logarithm of a bucket's width and height.
    size_shift: u32,
    /// The column and row of the last bucket. Anything outside the level counts as being in the nearest bucket.
    last_bucket: IVec2,
    /// The entities in each bucket, row by row, each with its box. It is empty if no entity is in any bucket.
    buckets: Vec<Vec<(Id, Area)>>,
    anywhere: Vec<Id>,
}

impl SpatialIndex {
    /// Indexes the entities of `parts` by the box that each stays within, in a level that covers `level_bounds`.
    pub fn new(level_bounds: Area, parts: &[Part]) -> Self {
        Self::with_buckets_of(BUCKET_SIZE, level_bounds, parts)
    }

    /// Works like [`new`](Self::new), for entities that may fill every cell of an area.
    pub fn for_dense_parts(level_bounds: Area, parts: &[Part]) -> Self {
        let small_bucket_count = (level_bounds.max / SMALL_BUCKET_SIZE).element_product() as usize;
        let is_dense = small_bucket_count <= MAX_SMALL_BUCKETS_PER_ENTITY * parts.len();
        Self::with_buckets_of(if is_dense { SMALL_BUCKET_SIZE } else { BUCKET_SIZE }, level_bounds, parts)
    }

    fn with_buckets_of(size: i32, level_bounds: Area, parts: &[Part]) -> Self {
        let last_bucket = level_bounds.max / size;
        let mut index =
            Self { size_shift: size.trailing_zeros(), last_bucket, buckets: Vec::new(), anywhere: Vec::new() };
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
        (point >> self.size_shift).max(IVec2::ZERO).min(self.last_bucket)
    }

    /// Returns the position in `buckets` of the bucket with this column and row.
    #[inline]
    fn position_of(&self, bucket: IVec2) -> usize {
        (bucket.y * (self.last_bucket.x + 1) + bucket.x) as usize
    }
}
