//! The way that the guy has gone in one tick.

use glam::IVec2;
use smallvec::SmallVec;

use crate::rules::{Area, Terrain};

/// The corners of the guy's way through one tick.
#[derive(Debug)]
pub(crate) struct MovePath {
    /// All but the last, which is the `end`.
    earlier: SmallVec<[IVec2; 8]>,
    pub(in crate::rules) end: IVec2,
    /// How far it goes along each axis, there and back.
    pub(in crate::rules) length: IVec2,
}

impl MovePath {
    /// A way that begins at `position`.
    #[inline]
    pub fn starting_at(position: IVec2) -> Self {
        Self { earlier: SmallVec::new(), end: position, length: IVec2::ZERO }
    }

    /// Goes on to `position`, which is straight across or straight up or down from the last.
    #[inline(always)]
    pub fn move_to(&mut self, position: IVec2) {
        let from = std::mem::replace(&mut self.end, position);
        if position != from {
            self.earlier.push(from);
            self.length = self.length.wrapping_add(position.wrapping_sub(from).abs());
        }
    }

    pub(in crate::rules) fn corners(&self) -> impl Iterator<Item = IVec2> {
        self.earlier.iter().copied().chain([self.end])
    }

    /// Whether it spans more than a body of `size`.
    #[inline]
    pub(in crate::rules) fn is_longer_than(&self, size: IVec2) -> bool {
        let span =
            || self.corners().map(|corner| Area::new(corner, IVec2::ZERO)).reduce(Area::union).unwrap_or_default();
        self.length.cmpgt(size).any() && span().size().cmpgt(size).any()
    }

    /// Whether it takes a body of `size` down a pit.
    #[inline]
    pub fn enters_pit(&self, size: IVec2, terrain: &Terrain) -> bool {
        self.corners().any(|corner| corner.y >= terrain.bounds().max.y) || terrain.is_in_pit(Area::new(self.end, size))
    }

    pub(in crate::rules) fn legs(&self) -> impl Iterator<Item = (IVec2, IVec2)> {
        self.corners().zip(self.corners().skip(1))
    }
}
