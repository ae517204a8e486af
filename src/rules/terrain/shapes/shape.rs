//! One piece of terrain that isn't a whole cell. Every question about it is answered exactly, in whole numbers.

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use super::Edge;
use crate::rules::{Area, Tile};

/// A piece of terrain: everything between a top edge and a bottom edge, within a box. It may have no thickness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub(crate) bounds: Area,
    pub(crate) top: Edge,
    pub(crate) bottom: Edge,
    /// What it is made of: solid, one-way or spikes.
    pub(crate) tile: Tile,
    /// The number of its material, or 0 for none.
    pub(crate) material: u8,
}

impl Shape {
    /// Makes the shape between `top` and `bottom`, from the x `left` to the x `right`. In that range, `top` must nowhere be
    /// below `bottom`. One-way ground keeps only its top.
    pub(crate) fn new(left: i32, right: i32, top: Edge, bottom: Edge, tile: Tile) -> Self {
        let bottom = if tile == Tile::OneWay { top } else { bottom };
        let columns = Area { min: ivec2(left, i32::MIN), max: ivec2(right, i32::MAX) };
        let unbounded = Self { bounds: columns, top, bottom, tile, material: 0 };
        let min = ivec2(left, unbounded.top_over(columns));
        let max = ivec2(right, unbounded.bottom_over(columns));
        Self { bounds: Area { min, max }, ..unbounded }
    }

    /// Makes a solid shape that fills `cell`.
    pub(crate) fn of_cell(cell: IVec2) -> Self {
        let Area { min, max } = Area::of_cell(cell);
        Self::new(min.x, max.x, Edge::level(min.y), Edge::level(max.y), Tile::Solid)
    }

    /// Returns the shape's bounding box.
    pub fn bounds(&self) -> Area {
        self.bounds
    }

    /// Returns this shape made of the `material` with that number, which comes from
    /// [`LevelSpec::intern_material`](crate::rules::LevelSpec::intern_material).
    pub fn made_of(self, material: u8) -> Self {
        Self { material, ..self }
    }

    /// Returns this shape moved by `offset`.
    pub fn moved(self, offset: IVec2) -> Self {
        Self {
            bounds: self.bounds.moved(offset),
            top: self.top.moved(offset),
            bottom: self.bottom.moved(offset),
            ..self
        }
    }

    /// Returns the part of this shape that is inside `area`, if there is any.
    pub(crate) fn clipped_to(self, area: Area) -> Option<Self> {
        if !self.overlaps(area) {
            return None;
        }
        let (left, right) = self.x_range_in(area);
        let columns = Area { min: area.min.with_x(left.max(area.min.x)), max: area.max.with_x(right.min(area.max.x)) };
        let min = columns.min.with_y(self.top_over(columns)).clamp(columns.min, columns.max);
        let max = columns.max.with_y(self.bottom_over(columns)).clamp(columns.min, columns.max);
        Some(Self { bounds: Area { min, max }, ..self })
    }

    /// Returns the y of the shape's highest point between the left and right sides of `area`. The shape must reach in
    /// between those sides.
    #[inline]
    pub(crate) fn top_over(&self, area: Area) -> i32 {
        let uphill_x = self.extreme_x(-self.top.downhill(), area);
        self.top.y_at(uphill_x, -1).max(self.bounds.min.y).min(self.bounds.max.y)
    }

    /// Returns the y of the shape's lowest point between the left and right sides of `area`. The shape must reach in
    /// between those sides.
    #[inline]
    pub(crate) fn bottom_over(&self, area: Area) -> i32 {
        let downhill_x = self.extreme_x(self.bottom.downhill(), area);
        self.bottom.y_at(downhill_x, 1).max(self.bounds.min.y).min(self.bounds.max.y)
    }

    /// Returns one end of the range of x that the shape's bounding box shares with `area`: the right end if `side` is
    /// positive, or else the left end.
    #[inline]
    pub(crate) fn extreme_x(&self, side: i32, area: Area) -> i32 {
        if side > 0 { area.max.x.min(self.bounds.max.x) } else { area.min.x.max(self.bounds.min.x) }
    }

    /// Returns the shape's leftmost and rightmost x between the top and the bottom of `area`. The shape must reach in
    /// between those.
    #[inline]
    pub(crate) fn x_range_in(&self, area: Area) -> (i32, i32) {
        (self.side(-1, area), self.side(1, area))
    }

    /// Returns the shape's rightmost x between the top and the bottom of `area` for a `side` of 1, or its leftmost for -1.
    #[inline]
    pub(crate) fn side(&self, side: i32, area: Area) -> i32 {
        let innermost = |one: i32, other: i32| if side > 0 { one.min(other) } else { one.max(other) };
        let mut x = if side > 0 { self.bounds.max.x } else { self.bounds.min.x };
        // Toward that side, the top may sink below the area, or the bottom may rise above it. The shape ends there.
        if self.top.downhill() == side {
            x = innermost(x, self.top.x_at(area.max.y, side));
        }
        if self.bottom.downhill() == -side {
            x = innermost(x, self.bottom.x_at(area.min.y, side));
        }
        x
    }

    /// Returns whether any of the shape is inside `area`.
    #[inline]
    pub(crate) fn overlaps(&self, area: Area) -> bool {
        self.bounds.overlaps(area) && self.top_over(area) < area.max.y && self.bottom_over(area) > area.min.y
    }

    /// Returns whether the shape fills the whole of `area`.
    pub(crate) fn covers(&self, area: Area) -> bool {
        let covers_at = |x| self.top.y_at(x, 1) <= area.min.y && self.bottom.y_at(x, -1) >= area.max.y;
        self.bounds.contains(area) && covers_at(area.min.x) && covers_at(area.max.x)
    }
}
