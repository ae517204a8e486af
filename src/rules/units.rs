//! Lengths, axes and boxes.
//!
//! A length is a whole number of *units*, each 1/256 of a pixel, so that every machine agrees on every position.

use std::fmt;

use glam::{IVec2, Vec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::engine::Rect;

/// The number of units in a pixel.
pub const PIXEL: i32 = 256;
/// The number of units in a tile, which is 16 pixels.
pub const TILE: i32 = 16 * PIXEL;
/// The rate at which the game is played and replays are counted.
pub const TICKS_PER_SECOND: u32 = 60;

/// Converts a length in tiles to the nearest number of the game's units, which are 1/256 pixel.
pub fn units(tiles: f64) -> i32 {
    (tiles * f64::from(TILE)).round() as i32
}

/// Converts a length in the game's units, which are 1/256 pixel, to tiles, exactly.
pub fn tiles(units: i32) -> f64 {
    f64::from(units) / f64::from(TILE)
}

/// Converts a point in units to pixels, for drawing.
pub fn pixels(point: IVec2) -> Vec2 {
    point.as_vec2() / PIXEL as f32
}

/// Returns the column and row of the cell that holds `point`.
#[inline]
pub fn cell_of(point: IVec2) -> IVec2 {
    point >> TILE.trailing_zeros()
}

/// Returns `value` moved toward `target` by at most `step`.
#[inline]
pub fn approach(value: i32, target: i32, step: i32) -> i32 {
    value + (target - value).clamp(-step, step)
}

/// Returns the move from `coordinate` to the next line of the tile grid in `direction` (-1 or 1), or 0 if it is on a line.
#[inline]
pub fn to_grid_line(coordinate: i32, direction: i32) -> i32 {
    direction * (-direction * coordinate).rem_euclid(TILE)
}

/// One of the two directions of movement. Things move along one axis at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Horizontal. Positive is to the right.
    X,
    /// Vertical. Positive is downward.
    Y,
}

impl Axis {
    /// Returns the component of `vector` along this axis.
    #[inline]
    pub fn of(self, vector: IVec2) -> i32 {
        match self {
            Self::X => vector.x,
            Self::Y => vector.y,
        }
    }

    /// Returns the vector of `length` along this axis.
    #[inline]
    pub fn by(self, length: i32) -> IVec2 {
        match self {
            Self::X => ivec2(length, 0),
            Self::Y => ivec2(0, length),
        }
    }

    /// Returns the axis at right angles to this one.
    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

/// An axis-aligned box, in units. Its y grows downward. Two boxes that only touch don't overlap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    /// The top left corner.
    pub min: IVec2,
    /// The bottom right corner.
    pub max: IVec2,
}

/// Prints the corners in tiles, without rounding.
impl fmt::Debug for Area {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let in_tiles = |corner: IVec2| [tiles(corner.x), tiles(corner.y)];
        write!(out, "{:?} to {:?} tiles", in_tiles(self.min), in_tiles(self.max))
    }
}

impl Area {
    /// Makes a box from its top left `corner` and its `size`.
    #[inline]
    pub fn new(corner: IVec2, size: IVec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    /// Returns the box of the cell with this column and row.
    #[inline]
    pub fn of_cell(cell: IVec2) -> Self {
        Self::new(cell * TILE, IVec2::splat(TILE))
    }

    /// Returns the box's width and height.
    #[inline]
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    /// Returns the middle of the box.
    #[inline]
    pub fn centre(self) -> IVec2 {
        self.min + self.size() / 2
    }

    /// Returns the middle of the box's bottom edge.
    #[inline]
    pub fn feet(self) -> IVec2 {
        ivec2(self.centre().x, self.max.y)
    }

    /// Returns the cell that a body stands in: the one just above the middle of its bottom edge.
    pub fn standing_cell(self) -> IVec2 {
        cell_of(self.feet() - IVec2::Y)
    }

    /// Returns a box of `size` whose bottom edge is centred on this box's bottom edge.
    pub fn standing(self, size: IVec2) -> Self {
        Self::new(self.feet() - ivec2(size.x / 2, size.y), size)
    }

    /// Returns the strip, one unit high, that lies just under this box. It overlaps whatever the box stands on.
    #[inline]
    pub(crate) fn strip_below(self) -> Self {
        Self { min: self.min.with_y(self.max.y), max: self.max + IVec2::Y }
    }

    /// Returns this box moved by `offset`.
    #[inline]
    pub fn moved(self, offset: IVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Returns this box moved by `distance` along `axis`.
    #[inline]
    pub fn along(self, axis: Axis, distance: i32) -> Self {
        self.moved(axis.by(distance))
    }

    /// Returns everything that this box passes over as it moves by `distance` along `axis`, including where it starts.
    #[inline]
    pub(crate) fn swept(self, axis: Axis, distance: i32) -> Self {
        self.union(self.along(axis, distance))
    }

    /// Returns this box made larger by `margin` on every side, or smaller if the margin is negative.
    #[inline]
    pub fn grown(self, margin: IVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns the smallest box that contains both this one and `other`.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns whether the two boxes overlap. Sharing only an edge doesn't count.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.overlaps_along(Axis::X, other) && self.overlaps_along(Axis::Y, other)
    }

    /// Returns whether the ranges that the two boxes cover along `axis` overlap, wherever they are on the other axis.
    #[inline]
    pub fn overlaps_along(self, axis: Axis, other: Self) -> bool {
        axis.of(self.min) < axis.of(other.max) && axis.of(other.min) < axis.of(self.max)
    }

    /// Returns whether all of `other` is inside this box.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// Returns whether this box's bottom rests exactly on the top of `ground`.
    #[inline]
    pub fn rests_on(self, ground: Self) -> bool {
        self.max.y == ground.min.y && self.overlaps_along(Axis::X, ground)
    }

    /// Returns the top left cell and the bottom right cell that this box overlaps.
    #[inline]
    pub fn cell_span(self) -> (IVec2, IVec2) {
        (cell_of(self.min), cell_of(self.max - 1))
    }

    /// Yields every cell that this box overlaps, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let (first, last) = self.cell_span();
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| ivec2(column, row)))
    }

    /// Converts this box to a rectangle in pixels, for drawing.
    pub fn rect(self) -> Rect {
        Rect { min: pixels(self.min), max: pixels(self.max) }
    }
}
