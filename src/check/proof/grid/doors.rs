//! Turns shut doors into walls on the grid.
//!
//! A door may block less on the grid than it does in the game, but never more.

use glam::{IVec2, ivec2};

use super::{SpotFacts, SpotGrid};
use crate::rules::{Area, TILE, Tile, cell_of};

/// The line between two columns of spots that a door stops the player from crossing.
struct BlockedEdge {
    /// The column to the right of the line.
    column: i32,
    /// `LEANS_RIGHT` or `LEANS_LEFT` if the door is set back from the line, so that the player can lean across it.
    lean: SpotFacts,
}

impl SpotGrid<'_> {
    /// Makes a wall of the box `door` if it `is_shut`, and takes that wall away if it isn't.
    ///
    /// 1. The cells that the door fills completely are no longer free.
    /// 2. The player can't fall through the door from the spots on top of it.
    /// 3. The player can't cross it sideways, in the rows where they can pass neither over nor under it.
    pub(in crate::check::proof) fn set_door(&self, door: Area, is_shut: bool) {
        let set = |index: usize, barrier: SpotFacts| {
            self.facts[index].update(|facts| if is_shut { facts | barrier } else { facts - barrier });
        };
        let filled_cells = Area { min: cell_of(door.min + TILE - 1) * TILE, max: cell_of(door.max) * TILE };
        if filled_cells.size().cmpgt(IVec2::ZERO).all() {
            for index in self.overlapping(filled_cells) {
                set(index, SpotFacts::LOCKED);
            }
        }

        let feet_row_on_top = cell_of(door.min - 1).y;
        let feet_row_underneath = cell_of(door.max + self.body - 1).y;
        if filled_cells.size().x > 0 && feet_row_underneath > feet_row_on_top && door.min.y > 0 {
            for index in self.with_feet(filled_cells, door.min.y, door.min.y) {
                set(index, SpotFacts::DOOR_BELOW);
            }
        }

        let Some(BlockedEdge { column, lean }) = self.blocked_edge(door) else { return };
        let first_row = cell_of(door.min).y.max(0);
        let last_row = cell_of(door.max + self.body).y.min(self.size.y - 1);
        for row in first_row..=last_row {
            if self.door_blocks_row(door, row)
                && let Some(left) = self.index(ivec2(column - 1, row))
                && let Some(right) = self.index(ivec2(column, row))
            {
                set(left, SpotFacts::DOOR_RIGHT | (lean & SpotFacts::LEANS_RIGHT));
                set(right, lean & SpotFacts::LEANS_LEFT);
            }
        }
    }

    /// Chooses the line between two columns that stands for the box `door`, because the grid can block movement only at
    /// such lines. If the door is set back from that line, the result also says which way the player can lean across
    /// it.
    ///
    /// Returns `None` if the player is so thin that they fit on either side of the door within its cell, because then
    /// the grid can't show it.
    fn blocked_edge(&self, door: Area) -> Option<BlockedEdge> {
        let line_before = cell_of(door.min).x;
        let line_after = cell_of(door.min + TILE - 1).x;
        let room_on_the_left = door.min.x - line_before * TILE;
        let room_on_the_right = line_after * TILE - door.max.x;
        if room_on_the_right <= 0 {
            // The door touches or crosses a grid line.
            Some(BlockedEdge { column: line_after, lean: SpotFacts::empty() })
        } else if self.spot_size.x > 1 {
            Some(BlockedEdge { column: line_before, lean: SpotFacts::empty() })
        } else if room_on_the_left < self.body.x {
            Some(BlockedEdge { column: line_before, lean: SpotFacts::LEANS_RIGHT })
        } else if room_on_the_right < self.body.x {
            Some(BlockedEdge { column: line_after, lean: SpotFacts::LEANS_LEFT })
        } else {
            None
        }
    }

    /// Returns whether a player whose feet are in `row` is sure to run into the box `door`, and can pass neither over
    /// nor under it.
    fn door_blocks_row(&self, door: Area, row: i32) -> bool {
        let cell_above_spot = ivec2(cell_of(door.min).x, row - self.spot_size.y);
        let has_ceiling = cell_above_spot.y < 0 || self.terrain.get(cell_above_spot) == Tile::Solid;
        let is_within_one_column = cell_of(door.min).x == cell_of(door.max - 1).x;
        let highest_feet = if has_ceiling && is_within_one_column {
            (cell_above_spot.y + 1) * TILE + self.body.y
        } else {
            row * TILE + 1
        };
        let lowest_head = self.lowest_feet(row) - self.body.y;
        highest_feet > door.min.y && lowest_head < door.max.y
    }
}
