//! Sets of heights, stored as sorted ranges. A height is a y coordinate, so it grows downward.

use smallvec::SmallVec;

/// In a set with more ranges than this, a binary search is quicker than a linear one.
const MAX_LINEAR_SEARCH: usize = 8;

/// Every y from `top` to `bottom`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeightRange {
    pub top: i32,
    pub bottom: i32,
}

impl HeightRange {
    #[inline]
    pub fn new(top: i32, bottom: i32) -> Self {
        Self { top, bottom }
    }

    /// Returns the range that holds only `y`.
    #[inline]
    pub fn single(y: i32) -> Self {
        Self::new(y, y)
    }

    #[inline]
    pub fn contains(self, y: i32) -> bool {
        self.top <= y && y <= self.bottom
    }

    /// Returns the heights that are in both ranges, or `None` if there are none.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let top = self.top.max(other.top);
        let bottom = self.bottom.min(other.bottom);
        (top <= bottom).then_some(Self { top, bottom })
    }
}

/// A set of heights. Its ranges are in order from the top down, and no two of them overlap or touch.
#[derive(Clone, Default)]
pub struct HeightSet {
    ranges: SmallVec<[HeightRange; 2]>,
}

impl HeightSet {
    /// Returns the ranges that are left after skipping those which lie wholly above `y`.
    #[inline]
    fn ranges_from(&self, y: i32) -> &[HeightRange] {
        let mut rest = &self.ranges[..];
        if rest.len() > MAX_LINEAR_SEARCH {
            return &rest[rest.partition_point(|range| range.bottom < y)..];
        }
        while let [first, others @ ..] = rest
            && first.bottom < y
        {
            rest = others;
        }
        rest
    }

    /// Returns the range of the set that holds `y`, if any does.
    #[inline]
    pub fn range_containing(&self, y: i32) -> Option<HeightRange> {
        self.ranges_from(y).first().copied().filter(|range| range.top <= y)
    }

    #[inline]
    pub fn contains(&self, y: i32) -> bool {
        self.range_containing(y).is_some()
    }

    /// Returns whether every one of `heights` is in the set.
    #[inline]
    pub fn contains_range(&self, heights: HeightRange) -> bool {
        self.range_containing(heights.top).is_some_and(|range| range.contains(heights.bottom))
    }

    /// Returns the parts of `heights` that are in the set, from the top down.
    #[inline]
    pub fn parts_within(&self, heights: HeightRange) -> impl Iterator<Item = HeightRange> {
        self.ranges_from(heights.top).iter().map_while(move |range| range.intersection(heights))
    }

    /// Calls `visit` with each part of `heights` that is not in the set, from the top down.
    #[inline]
    pub fn visit_gaps(&self, heights: HeightRange, mut visit: impl FnMut(HeightRange)) {
        let mut gap_top = heights.top;
        for range in self.ranges_from(gap_top) {
            if range.top > heights.bottom {
                break;
            }
            if range.top > gap_top {
                visit(HeightRange::new(gap_top, range.top - 1));
            }
            gap_top = range.bottom + 1;
        }
        if gap_top <= heights.bottom {
            visit(HeightRange::new(gap_top, heights.bottom));
        }
    }

    /// Adds `heights` to the set. Nearly every set has at most one range, so those cases have a fast path.
    #[inline]
    pub fn insert(&mut self, heights: HeightRange) {
        match &mut self.ranges[..] {
            [] => self.ranges.push(heights),
            [only] if heights.top <= only.bottom + 1 && only.top <= heights.bottom + 1 => {
                *only = HeightRange::new(only.top.min(heights.top), only.bottom.max(heights.bottom));
            }
            _ => self.insert_and_merge(heights),
        }
    }

    /// Adds `heights` to the set, and merges it with every range that it overlaps or touches.
    fn insert_and_merge(&mut self, heights: HeightRange) {
        let first = self.ranges.len() - self.ranges_from(heights.top - 1).len();
        let touching = self.ranges[first..].iter().take_while(|range| range.top <= heights.bottom + 1).count();
        if touching == 0 {
            self.ranges.insert(first, heights);
            return;
        }
        let last = first + touching - 1;
        let top = heights.top.min(self.ranges[first].top);
        let bottom = heights.bottom.max(self.ranges[last].bottom);
        self.ranges[first] = HeightRange::new(top, bottom);
        if last > first {
            self.ranges.drain(first + 1..=last);
        }
    }

    /// Adds `heights` to the set, and calls `visit` with each part of it that wasn't in the set before.
    #[inline]
    pub fn insert_and_visit_new(&mut self, heights: HeightRange, mut visit: impl FnMut(HeightRange)) {
        let mut has_new_heights = false;
        self.visit_gaps(heights, |new| {
            has_new_heights = true;
            visit(new);
        });
        if has_new_heights {
            self.insert(heights);
        }
    }

    /// Returns the heights that are in this set and not in `other`.
    pub fn difference(&self, other: &Self) -> Self {
        let mut difference = Self::default();
        for range in self.iter() {
            other.visit_gaps(range, |part| difference.ranges.push(part));
        }
        difference
    }

    #[inline]
    pub fn clear(&mut self) {
        self.ranges.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Returns the set's ranges, from the top down.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = HeightRange> {
        self.ranges.iter().copied()
    }
}

impl FromIterator<HeightRange> for HeightSet {
    fn from_iter<T: IntoIterator<Item = HeightRange>>(ranges: T) -> Self {
        let mut set = Self::default();
        for range in ranges {
            set.insert(range);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn a_height_set_behaves_like_a_set_of_numbers(added in prop::collection::vec((0..200, 0..6), 0..40)) {
            let numbers = |range: HeightRange| range.top..=range.bottom;
            let mut set = HeightSet::default();
            let mut expected = BTreeSet::new();
            for (top, length) in added {
                let range = HeightRange::new(top, top + length);
                let (known, new): (Vec<i32>, Vec<i32>) = numbers(range).partition(|y| expected.contains(y));
                prop_assert_eq!(Vec::from_iter(set.parts_within(range).flat_map(numbers)), known);

                let mut visited = Vec::new();
                set.insert_and_visit_new(range, |part| visited.extend(numbers(part)));
                prop_assert_eq!(visited, new);

                expected.extend(numbers(range));
                prop_assert!(set.iter().flat_map(numbers).eq(expected.iter().copied()));
                prop_assert!(set.ranges.windows(2).all(|pair| pair[0].bottom + 1 < pair[1].top));
            }
        }
    }
}
