//! The route that the player takes within one tick.

use glam::IVec2;
use smallvec::SmallVec;

use crate::rules::{Area, Terrain};

/// The positions that the player passes through in one tick, joined by horizontal and vertical segments.
#[derive(Debug)]
pub(crate) struct MovePath {
    /// Every corner of the path but the last.
    earlier_corners: SmallVec<[IVec2; 8]>,
    end: IVec2,
    /// The total distance along each axis, counting both directions.
    length: IVec2,
}

impl MovePath {
    /// Begins a path at `position`.
    #[inline]
    pub fn starting_at(position: IVec2) -> Self {
        Self { earlier_corners: SmallVec::new(), end: position, length: IVec2::ZERO }
    }

    /// Extends the path to `position`, which must be straight across from its end, or straight above or below it.
    #[inline(always)]
    pub fn move_to(&mut self, position: IVec2) {
        if position != self.end {
            self.earlier_corners.push(self.end);
            self.length = self.length.wrapping_add(position.wrapping_sub(self.end).abs());
            self.end = position;
        }
    }

    /// Returns the position where the path ends.
    #[inline]
    pub(in crate::rules) fn end(&self) -> IVec2 {
        self.end
    }

    /// Returns the total distance that the path covers along each axis, counting both directions.
    #[inline]
    pub(in crate::rules) fn length(&self) -> IVec2 {
        self.length
    }

    /// Yields each corner of the path in order, including its start and its end.
    pub(in crate::rules) fn corners(&self) -> impl Iterator<Item = IVec2> {
        self.earlier_corners.iter().copied().chain([self.end])
    }

    /// Yields the start and the end of each straight segment of the path, in order.
    pub(in crate::rules) fn segments(&self) -> impl Iterator<Item = (IVec2, IVec2)> {
        self.corners().zip(self.corners().skip(1))
    }

    /// Returns whether the box around the path is wider or taller than `size`.
    #[inline]
    pub(in crate::rules) fn is_longer_than(&self, size: IVec2) -> bool {
        // The total length is at hand, and the box can't exceed it.
        if self.length.cmple(size).all() {
            return false;
        }
        let min = self.corners().fold(self.end, IVec2::min);
        let max = self.corners().fold(self.end, IVec2::max);
        (max - min).cmpgt(size).any()
    }

    /// Returns whether the path takes a body of `size` below the level at any point, or ends in a pit.
    #[inline]
    pub fn enters_pit(&self, size: IVec2, terrain: &Terrain) -> bool {
        let level_bottom = terrain.bounds().max.y;
        self.corners().any(|corner| corner.y >= level_bottom) || terrain.is_in_pit(Area::new(self.end, size))
    }
}
