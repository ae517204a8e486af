//! Where spikes point, and which part of them kills.

use glam::IVec2;

use super::{Passing, Terrain, Tile};
use crate::rules::{Area, PIXEL};

/// The length of the deadly box of spikes, from their base toward their points.
const HITBOX_HEIGHT: i32 = 6 * PIXEL;
/// The width of the deadly box of spikes, along their base.
const HITBOX_WIDTH: i32 = 13 * PIXEL;
/// The distance from the centre of the cell to the centre of the deadly box, which rests on the base.
const HITBOX_OFFSET: i32 = 5 * PIXEL;

const UP: IVec2 = IVec2::NEG_Y;
const DOWN: IVec2 = IVec2::Y;
const LEFT: IVec2 = IVec2::NEG_X;
const RIGHT: IVec2 = IVec2::X;

impl Terrain {
    /// Returns the unit vector in which the spikes in `cell` point: away from the ground, the ceiling or the wall that
    /// they are attached to, in that order of preference. If that is unclear, they point up.
    pub fn spike_direction(&self, cell: IVec2) -> IVec2 {
        let is_solid_toward = |side: IVec2| self.get(cell + side) == Tile::Solid && !self.is_between_rooms(cell + side);
        let is_on_ground = self.is_ground(cell + DOWN, Passing::Nothing) || cell.y == self.size.y - 1;
        if is_on_ground {
            return UP;
        }
        if is_solid_toward(UP) {
            return DOWN;
        }
        // The end of a floating row of spikes points the same way as the rest, even beside a wall.
        let is_in_a_row = self.get(cell + LEFT) == Tile::Spikes || self.get(cell + RIGHT) == Tile::Spikes;
        match (is_solid_toward(LEFT), is_solid_toward(RIGHT)) {
            (true, false) if !is_in_a_row => RIGHT,
            (false, true) if !is_in_a_row => LEFT,
            _ => UP,
        }
    }

    /// Returns the part of the spikes in `cell` that kills. It is smaller than they look, so that a near miss is a miss.
    pub fn spike_hitbox(&self, cell: IVec2) -> Area {
        let direction = self.spike_direction(cell);
        let size = direction.abs() * HITBOX_HEIGHT + direction.perp().abs() * HITBOX_WIDTH;
        let centre = Area::of_cell(cell).centre() - direction * HITBOX_OFFSET;
        Area::new(centre - size / 2, size)
    }

    /// Returns whether the terrain kills a player in `body`: it has fallen down a pit, or is on spikes.
    #[inline]
    pub fn kills(&self, body: Area) -> bool {
        self.is_in_pit(body) || self.has_spikes(body)
    }

    /// Returns whether `area` overlaps the deadly part of any spikes.
    #[inline]
    pub fn has_spikes(&self, area: Area) -> bool {
        let may_have_spikes = self.touches_cell(area, Tile::Spikes) || self.may_have_shapes_of(Tile::Spikes);
        may_have_spikes && self.overlaps_spike_hitbox(area)
    }

    /// Returns whether `area` overlaps the hitbox of a cell of spikes, or a shape that is made of spikes.
    fn overlaps_spike_hitbox(&self, area: Area) -> bool {
        let is_hit = |cell| self.get(cell) == Tile::Spikes && self.spike_hitbox(cell).overlaps(area);
        area.cells().any(is_hit) || self.touches_shape(area, Tile::Spikes)
    }
}
