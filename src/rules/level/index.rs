//! Finds the few entities that could be near a place, out of thousands.

use std::collections::BTreeSet;

use glam::IVec2;

use crate::rules::{Area, Id, TILE};

const BUCKET: i32 = 8 * TILE;
/// An entity that would be listed in more buckets than this is listed once, as being anywhere.
const MOST_BUCKETS: i32 = 64;

/// Entities by the boxes that they keep within, if they have any. It is made once, with the level.
#[derive(Default)]
pub struct Index {
    /// The last bucket's column and row. What lies outside the level counts as being at its edge.
    last: IVec2,
    /// Empty if no entity is in any.
    buckets: Vec<Vec<(Id, Area)>>,
    anywhere: Vec<Id>,
}

impl Index {
    pub fn new(bounds: Area, entities: impl Iterator<Item = (Id, Option<Area>)>) -> Self {
        let mut index = Self { last: bounds.max / BUCKET, ..Self::default() };
        for (id, range) in entities {
            match range {
                Some(area) if index.buckets_of(area).nth(MOST_BUCKETS as usize).is_none() => {
                    index.buckets.resize((index.last + 1).element_product() as usize, Vec::new());
                    index.buckets_of(area).for_each(|bucket| index.buckets[bucket].push((id, area)));
                }
                _ => index.anywhere.push(id),
            }
        }
        index
    }

    /// Calls `visit` with each entity whose range may overlap or touch `area`, and with some of them twice.
    #[inline(always)]
    pub fn visit(&self, area: Area, mut visit: impl FnMut(Id)) {
        for &id in &self.anywhere {
            visit(id);
        }
        if self.buckets.is_empty() {
            return;
        }
        let (first, last) = (self.bucket_at(area.min), self.bucket_at(area.max));
        let mut bucket = first;
        loop {
            for &(id, range) in &self.buckets[self.number(bucket)] {
                if range.min.x <= area.max.x
                    && area.min.x <= range.max.x
                    && range.min.y <= area.max.y
                    && area.min.y <= range.max.y
                {
                    visit(id);
                }
            }
            if bucket.cmpge(last).all() {
                return;
            }
            bucket = if bucket.x < last.x { bucket + IVec2::X } else { IVec2::new(first.x, bucket.y + 1) };
        }
    }

    /// Each entity whose range may overlap `area`, once and in order.
    pub fn near(&self, area: Area) -> BTreeSet<Id> {
        let mut found = BTreeSet::new();
        self.visit(area, |id| _ = found.insert(id));
        found
    }

    #[inline]
    fn bucket_at(&self, point: IVec2) -> IVec2 {
        (point >> BUCKET.trailing_zeros()).max(IVec2::ZERO).min(self.last)
    }

    #[inline]
    fn number(&self, bucket: IVec2) -> usize {
        (bucket.y * (self.last.x + 1) + bucket.x) as usize
    }

    #[inline]
    fn buckets_of(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let (first, last, width) = (self.bucket_at(area.min), self.bucket_at(area.max), self.last.x + 1);
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |x| (row * width + x) as usize))
    }
}
