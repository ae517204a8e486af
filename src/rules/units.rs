//! Lengths are whole numbers of 1/256 pixel, so that every machine agrees on every position.

use std::fmt;

use glam::{IVec2, Vec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::engine::Rect;

/// Units in a pixel.
pub const PIXEL: i32 = 256;
/// Units in a tile of 16 pixels.
pub const TILE: i32 = 16 * PIXEL;
/// The rate at which the game is played and replays are counted.
pub const TICKS_PER_SECOND: u32 = 60;

/// The nearest number of units to a length in tiles.
pub fn units(tiles: f64) -> i32 {
    (tiles * f64::from(TILE)).round() as i32
}

/// A length in tiles, exactly.
pub fn tiles(units: i32) -> f64 {
    f64::from(units) / f64::from(TILE)
}

/// A point in pixels, for drawing.
pub fn pixels(point: IVec2) -> Vec2 {
    point.as_vec2() / PIXEL as f32
}

/// The column and row that hold a point.
#[inline]
pub fn cell_of(point: IVec2) -> IVec2 {
    point >> TILE.trailing_zeros()
}

/// `value` moved toward `target` by at most `step`.
#[inline]
pub fn approach(value: i32, target: i32, step: i32) -> i32 {
    value + (target - value).clamp(-step, step)
}

/// The move from `place` to the next line of the grid in `direction`; 0 if it is on one.
#[inline]
pub fn to_grid_line(place: i32, direction: i32) -> i32 {
    direction * (-direction * place).rem_euclid(TILE)
}

/// Things move along one axis at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Across.
    X,
    /// Down.
    Y,
}

impl Axis {
    /// The part of `vector` along this axis.
    #[inline]
    pub fn of(self, vector: IVec2) -> i32 {
        vector[self as usize]
    }

    /// A vector of `length` along this axis.
    #[inline]
    pub fn by(self, length: i32) -> IVec2 {
        if self == Self::X { ivec2(length, 0) } else { ivec2(0, length) }
    }

    /// The axis at right angles.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }
}

/// An upright box in units; y grows downward. Boxes that only touch don't overlap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    /// The top left corner.
    pub min: IVec2,
    /// The bottom right corner.
    pub max: IVec2,
}

/// In tiles, exactly.
impl fmt::Debug for Area {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} to {:?} tiles", self.min.to_array().map(tiles), self.max.to_array().map(tiles))
    }
}

impl Area {
    /// From the top left corner and a size.
    #[inline]
    pub fn new(corner: IVec2, size: IVec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    /// The box of a column and row.
    #[inline]
    pub fn of_cell(cell: IVec2) -> Self {
        Self::new(cell * TILE, IVec2::splat(TILE))
    }

    /// A copy to hand to a function that is seldom called. A box is passed in memory, so without this the original
    /// would be kept there too, and reading back a box that was just written stalls the processor.
    #[inline(always)]
    pub(crate) fn spare(self) -> Self {
        Self { min: ivec2(self.min.x, self.min.y), max: ivec2(self.max.x, self.max.y) }
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn centre(self) -> IVec2 {
        self.min + self.size() / 2
    }

    /// The middle of the bottom edge.
    #[inline]
    pub fn feet(self) -> IVec2 {
        ivec2(self.centre().x, self.max.y)
    }

    /// The cell that holds the middle of the bottom edge, from just above.
    pub fn standing_cell(self) -> IVec2 {
        cell_of(self.feet() - IVec2::Y)
    }

    /// A box of `size` that stands in the middle of this one's bottom edge.
    pub fn standing(self, size: IVec2) -> Self {
        Self::new(self.feet() - ivec2(size.x / 2, size.y), size)
    }

    /// The same box, `offset` away.
    #[inline]
    pub fn moved(self, offset: IVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The same box, `distance` away along `axis`.
    #[inline]
    pub fn along(self, axis: Axis, distance: i32) -> Self {
        self.moved(axis.by(distance))
    }

    /// Larger by `margin` on every side; smaller if it is negative.
    #[inline]
    pub fn grown(self, margin: IVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest box round both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two share any area.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.overlaps_along(Axis::X, other) && self.overlaps_along(Axis::Y, other)
    }

    /// Whether their shadows on `axis` overlap.
    #[inline]
    pub fn overlaps_along(self, axis: Axis, other: Self) -> bool {
        axis.of(self.min) < axis.of(other.max) && axis.of(other.min) < axis.of(self.max)
    }

    /// Whether all of `other` is inside.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether this box's bottom rests on the top of `ground`.
    #[inline]
    pub fn rests_on(self, ground: Self) -> bool {
        self.max.y == ground.min.y && self.overlaps_along(Axis::X, ground)
    }

    /// The first and the last cell that it overlaps.
    #[inline]
    pub fn cell_span(self) -> (IVec2, IVec2) {
        (cell_of(self.min), cell_of(self.max - 1))
    }

    /// Every cell that it overlaps, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let (first, last) = self.cell_span();
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| ivec2(column, row)))
    }

    /// In pixels, for drawing.
    pub fn rect(self) -> Rect {
        Rect { min: pixels(self.min), max: pixels(self.max) }
    }
}
