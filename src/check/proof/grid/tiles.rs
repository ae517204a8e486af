//! Works out the facts of a grid spot from the tiles and materials around it.

use glam::{IVec2, ivec2};

use super::{SpotFacts, SpotGrid};
use crate::check::proof::shape_cover::is_buried_by_shapes;
use crate::rules::{Area, PIXEL, TILE, Tile};

/// The heights beside a wall are tested for spikes in steps of this size.
const PROBE_STEP: i32 = 2 * PIXEL;

impl SpotGrid<'_> {
    /// Works out what the terrain offers the player in `spot`. A spot with a solid tile in it has no facts.
    pub(super) fn facts_from_terrain(&self, spot: IVec2) -> SpotFacts {
        let terrain = self.terrain;
        let cells = self.cells_of(spot);
        if !terrain.is_free_of_cells(cells) {
            return SpotFacts::empty();
        }
        // When the player is between two rows, their head is in the row above the spot.
        let one_row_taller = Area { min: cells.min - ivec2(0, TILE), ..cells };
        let cells_with_head = if terrain.is_free_of_cells(one_row_taller) { one_row_taller } else { cells };

        let mut facts = SpotFacts::FREE
            | self.facts_from_materials(spot, cells_with_head)
            | self.facts_from_shapes(spot)
            | self.facts_from_tiles_below(spot);
        // The hands of a very thin player reach beyond their body.
        let within_reach = cells_with_head.grown(IVec2::X * i32::from(self.body.x < TILE / 2));
        if terrain.touches(within_reach, Tile::Ladder) {
            facts |= SpotFacts::LADDER;
        }
        if self.wall_jump_distance.is_some_and(|distance| self.has_usable_wall(cells_with_head, distance.max(1))) {
            facts |= SpotFacts::WALL;
        }
        if self.survives_harm && terrain.touches(cells_with_head, Tile::Spikes) {
            facts |= SpotFacts::SPIKES_ABOUT;
        }
        if terrain.touches(cells, Tile::Spikes) {
            facts |= SpotFacts::SPIKES;
        }
        facts
    }

    /// Returns the flags for water and for a conveyor belt that apply to a player at the column and row `spot`. It
    /// looks in `cells`, the box that their body may be in, and in any ground just below that.
    fn facts_from_materials(&self, spot: IVec2, cells: Area) -> SpotFacts {
        let mut facts = SpotFacts::empty();
        if self.material_facts.is_empty() {
            return facts;
        }
        let with_row_below = Area { max: cells.max + IVec2::Y, ..cells };
        for cell in with_row_below.cells() {
            let is_open_space_below = cell.y > spot.y && self.terrain.get(cell) < Tile::OneWay;
            if !is_open_space_below {
                facts |= self.facts_of_material(self.terrain.material(cell));
            }
        }
        facts
    }

    /// Returns the facts that the material with this `number` gives a spot. Number 0 is no material.
    pub(super) fn facts_of_material(&self, number: u8) -> SpotFacts {
        match number {
            0 => SpotFacts::empty(),
            _ => self.material_facts[usize::from(number) - 1],
        }
    }

    /// Returns `GROUND` if any tile below `spot` can be stood on, with `SAFE_GROUND` if the player can live there.
    fn facts_from_tiles_below(&self, spot: IVec2) -> SpotFacts {
        let mut facts = SpotFacts::empty();
        for column in 0..self.spot_size.x {
            let cell = spot + ivec2(column, 1);
            let is_ground = self.terrain.is_safe_ground(cell)
                && !is_buried_by_shapes(self.terrain, cell.x * TILE, (cell.x + 1) * TILE, cell.y * TILE);
            if !is_ground {
                continue;
            }
            facts |= SpotFacts::GROUND;
            if self.has_room_to_stand(cell - IVec2::Y) {
                return facts | SpotFacts::SAFE_GROUND;
            }
        }
        facts
    }

    /// Returns whether the player can stand with a toe in `cell` and live. Spikes leave a little room at each side of
    /// their cell.
    fn has_room_to_stand(&self, cell: IVec2) -> bool {
        if self.terrain.get(cell) != Tile::Spikes {
            return true;
        }
        let spikes = self.terrain.spike_hitbox(cell);
        let is_safe_at = |left: i32| {
            let soles = Area::new(ivec2(left, (cell.y + 1) * TILE - PIXEL), ivec2(self.body.x, PIXEL));
            self.terrain.is_free_of_cells(soles) && !self.terrain.kills(soles)
        };
        is_safe_at(spikes.min.x - self.body.x) || is_safe_at(spikes.max.x)
    }

    /// Returns whether a player in the box `cells` may have a wall to jump off, within `distance` to either side. A
    /// wall that is lined with spikes is no use. But a proof must err in the player's favour, so it is ruled out only
    /// if that is certain.
    fn has_usable_wall(&self, cells: Area, distance: i32) -> bool {
        let terrain = self.terrain;
        let within_reach = cells.grown(IVec2::X * distance);
        if !terrain.has_wall(within_reach) {
            return false;
        }
        let can_probe = distance <= self.body.x.min(TILE) && self.body.y > 2 * PROBE_STEP;
        let spikes_may_line_it = !self.survives_harm
            && can_probe
            && terrain.touches_cell(cells, Tile::Spikes)
            && !terrain.has_shaped_ground(within_reach);
        let is_bare_wall =
            |cell: IVec2| terrain.has_wall(Area::of_cell(cell)) && !self.is_lined_with_spikes(cell, cells, distance);
        !spikes_may_line_it || within_reach.cells().any(is_bare_wall)
    }

    /// Returns whether a wall jump off the cell `wall` is impossible, because the player would be in spikes or in a
    /// solid wherever they were within `distance` of it. Only the side of the wall that faces the box `cells` is
    /// tested.
    fn is_lined_with_spikes(&self, wall: IVec2, cells: Area, distance: i32) -> bool {
        let wall = Area::of_cell(wall);
        // A probe is the part of the body that is covered at every such distance, and at every height within one step.
        let probe_left = if wall.min.x < cells.min.x { wall.max.x + distance - 1 } else { wall.min.x - self.body.x };
        let probe_size = ivec2(self.body.x - distance + 1, self.body.y - PROBE_STEP);
        let mut head_heights = (wall.min.y - self.body.y..wall.max.y).step_by(PROBE_STEP as usize);
        head_heights.all(|head| {
            let probe = Area::new(ivec2(probe_left, head + PROBE_STEP), probe_size);
            self.terrain.has_spikes(probe) || !self.terrain.is_free_of_cells(probe)
        })
    }
}
