//! What a box overlaps in the terrain, and how far it can move there.

use glam::{IVec2, ivec2};

use super::{Passing, Terrain, Tile};
use crate::rules::{Area, Axis, TILE};

impl Terrain {
    /// Returns whether the top of `cell` stops a fall. `passing` says which one-way surfaces the fall goes through, as
    /// when the player drops through a platform. In a level with a floor, the row just below the grid is ground too.
    #[inline]
    pub fn is_ground(&self, cell: IVec2, passing: Passing) -> bool {
        match self.get(cell) {
            Tile::Solid => true,
            Tile::OneWay => passing != Passing::OneWays,
            Tile::Ladder => passing == Passing::Nothing && self.is_ladder_top(cell),
            _ => self.floor && cell.y == self.size.y,
        }
    }

    /// Returns whether the ladder in `cell` can be stood on: it has no ladder above it, or it goes through a floor.
    fn is_ladder_top(&self, cell: IVec2) -> bool {
        self.get(cell - IVec2::Y) != Tile::Ladder || self.hatches.contains(&cell.to_array())
    }

    /// Returns whether `area` overlaps a cell that holds `tile`, or a shape that is made of `tile`.
    #[inline]
    pub fn touches(&self, area: Area, tile: Tile) -> bool {
        self.touches_cell(area, tile) || (self.may_have_shapes_of(tile) && self.touches_shape(area, tile))
    }

    /// Returns whether `area` overlaps a cell of the grid that holds `tile`. Shapes don't count.
    #[inline(always)]
    pub(crate) fn touches_cell(&self, area: Area, tile: Tile) -> bool {
        let (first, last) = area.cell_span();
        let extent = last - first;
        // A body is nearly always within two cells each way, so its four corners are enough.
        if matches!(extent.to_array(), [0 | 1, 0 | 1])
            && let Some(top_left) = self.index_of(first)
            && let Some(bottom_right) = self.index_of(last)
        {
            let top_right = top_left + extent.x as usize;
            let bottom_left = bottom_right - extent.x as usize;
            let holds_tile = |index: usize| self.tiles[index] == tile;
            return holds_tile(top_left)
                || holds_tile(top_right)
                || holds_tile(bottom_left)
                || holds_tile(bottom_right);
        }
        self.has_tile_between(first, last, tile)
    }

    /// Returns whether any cell of the grid, in the rectangle from `first` to `last` inclusive, holds `tile`.
    fn has_tile_between(&self, first: IVec2, last: IVec2, tile: Tile) -> bool {
        let first = first.max(IVec2::ZERO);
        let last = last.min(self.size - 1);
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                if self.get(ivec2(column, row)) == tile {
                    return true;
                }
            }
        }
        false
    }

    /// Returns whether `body` is within the level's edges and overlaps no solid tile or shape. A level over a pit has no
    /// bottom edge.
    pub fn is_free(&self, body: Area) -> bool {
        self.is_free_of_cells(body) && !(self.has_shapes() && self.touches_shape(body, Tile::Solid))
    }

    /// Returns whether `body` is within the level's edges and overlaps no solid tile. Shapes don't count.
    #[inline]
    pub(crate) fn is_free_of_cells(&self, body: Area) -> bool {
        let far_corner = self.bounds().max;
        let is_under_floor = self.floor && body.max.y > far_corner.y;
        let is_within_edges = body.min.min_element() >= 0 && body.max.x <= far_corner.x && !is_under_floor;
        is_within_edges && !self.touches_cell(body, Tile::Solid)
    }

    /// Returns whether `body` rests on a tile or a shape, however steep.
    #[inline]
    pub(crate) fn supports(&self, body: Area) -> bool {
        self.sweep(body, Axis::Y, 1, Passing::Nothing) == 0
    }

    /// Returns as much of `distance` along `axis` as `body` can move before a tile, a shape or the level's edge stops it.
    /// Every cell on the way is tested, so no speed is high enough to pass through a wall.
    #[inline(always)]
    pub fn sweep(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        let distance = self.sweep_cells(body, axis, distance, passing);
        if distance != 0 && self.has_shapes() { self.sweep_shapes(body, axis, distance, passing) } else { distance }
    }

    /// Returns as much of `distance` along `axis` as `body` can move before a tile or the level's edge stops it.
    /// Shapes don't count.
    #[inline]
    pub(in crate::rules) fn sweep_cells(&self, body: Area, axis: Axis, distance: i32, passing: Passing) -> i32 {
        match axis {
            Axis::X => self.sweep_cells_across(body, distance),
            Axis::Y if distance > 0 => self.sweep_cells_down(body, distance, passing),
            Axis::Y => self.sweep_cells_up(body, distance),
        }
    }

    /// Returns as much of a sideways `distance` as `body` can move before a solid tile or the level's edge stops it.
    #[inline]
    fn sweep_cells_across(&self, body: Area, distance: i32) -> i32 {
        let front = if distance > 0 { body.max.x - 1 } else { body.min.x };
        let mut column = cell_along(front);
        while column != cell_along(front + distance) {
            column += distance.signum();
            let is_outside = column < 0 || column >= self.size.x;
            let mut rows = cell_along(body.min.y)..cell_along(body.max.y - 1) + 1;
            if rows.any(|row| is_outside || self.get(ivec2(column, row)) == Tile::Solid) {
                return if distance > 0 { column * TILE - body.max.x } else { (column + 1) * TILE - body.min.x };
            }
        }
        distance
    }

    /// Returns as much of a positive `distance` as `body` can fall before it lands on a tile or on the level's floor.
    #[inline(always)]
    fn sweep_cells_down(&self, body: Area, distance: i32, passing: Passing) -> i32 {
        let bottom = body.max.y - 1;
        for row in cell_along(bottom) + 1..cell_along(bottom + distance) + 1 {
            let mut columns = cell_along(body.min.x)..cell_along(body.max.x - 1) + 1;
            if columns.any(|column| self.is_ground(ivec2(column, row), passing)) {
                return row * TILE - body.max.y;
            }
        }
        distance
    }

    /// Returns as much of a negative `distance` as `body` can rise before a solid tile or the level's top stops it.
    fn sweep_cells_up(&self, body: Area, distance: i32) -> i32 {
        for row in (cell_along(body.min.y + distance)..cell_along(body.min.y)).rev() {
            let mut columns = cell_along(body.min.x)..cell_along(body.max.x - 1) + 1;
            if columns.any(|column| row < 0 || self.get(ivec2(column, row)) == Tile::Solid) {
                return (row + 1) * TILE - body.min.y;
            }
        }
        distance
    }
}

/// Returns the column that holds an x coordinate, or the row that holds a y coordinate.
#[inline]
fn cell_along(coordinate: i32) -> i32 {
    coordinate >> TILE.trailing_zeros()
}
