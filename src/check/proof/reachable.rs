//! The set of grid spots that the player may be able to get to.

use bitflags::bitflags;
use glam::{IVec2, ivec2};

use super::grid::SpotGrid;
use super::take_offs::EntityTakeOffs;
use crate::rules::{Area, Power, TILE, Tile};

bitflags! {
    /// What a flood fill has found out about one spot.
    #[derive(Clone, Copy)]
    pub struct SpotMarks: u8 {
        /// The player may be in this spot.
        const REACHED = 1;
        /// The player's head may be in the row above this spot.
        const HEAD_ABOVE = 1 << 1;
        /// The flight that the terrain offers here has been flood-filled.
        const FLOWN_FROM_TERRAIN = 1 << 2;
        /// The flight that entities offer here has been flood-filled.
        const FLOWN_FROM_ENTITIES = 1 << 3;
        /// The player can't enter this spot, but part of their body may be in it, up against a thin door.
        const LEANED_INTO = 1 << 4;
        /// The spot is a footing although it has neither `FLOWN` mark. Either the fine flood fill found it, or its
        /// flight comes from a spot that the player leans into.
        const FOOTING = 1 << 5;
    }
}

/// An over-approximation of where the player can get to. They can never be in a spot outside it.
#[derive(Default)]
pub struct ReachableSet {
    /// The bits of each spot's [`SpotMarks`]. A vector of plain zeros is allocated lazily, which matters in a huge
    /// level.
    pub(super) marks: Vec<u8>,
    /// How many spots are in the set.
    pub spot_count: usize,
    /// For each of the prover's locks, whether it stays shut.
    pub shut_locks: Vec<bool>,
    /// Every power that the player may get.
    pub power: Power,
    /// Whether the player can get beside a crate, and so push it.
    pub(super) pushes_crates: bool,
    /// The help that the flood fill assumed from entities.
    pub(super) entity_take_offs: EntityTakeOffs,
    /// Whether anything within the set may kill the player.
    pub may_die: bool,
    /// Whether some of the set can be reached only by dying and respawning.
    pub needs_respawns: bool,
    /// Whether the set is the whole level because nothing could be proved.
    pub is_whole_level: bool,
    /// The kind or ability that makes the set the whole level by declaring too little, if that is the cause.
    pub unbounded_helper: Option<&'static str>,
}

impl ReachableSet {
    /// Makes a set with no places in it yet, for a flood fill to add to. The fill assumes that the player has `power`
    /// from pickups, and that each lock (group of doors) is shut if its entry in `shut_locks` is true.
    pub(super) fn empty(grid: &SpotGrid, shut_locks: Vec<bool>, power: Power) -> Self {
        Self { marks: vec![0; grid.len()], shut_locks, power, ..Self::default() }
    }

    /// Makes the set that rules nothing out: every spot is reached, every lock opens, and the player may die.
    ///
    /// It stands in when nothing can be proved. `unbounded_helper` names the kind of entity or the ability that
    /// prevents a proof, if one does.
    pub(super) fn whole_level(
        grid: &SpotGrid,
        lock_count: usize,
        power: Power,
        unbounded_helper: Option<&'static str>,
    ) -> Self {
        Self {
            marks: vec![SpotMarks::REACHED.bits(); grid.len()],
            spot_count: grid.len(),
            shut_locks: vec![false; lock_count],
            power,
            pushes_crates: true,
            entity_take_offs: EntityTakeOffs::default(),
            may_die: true,
            needs_respawns: false,
            is_whole_level: true,
            unbounded_helper,
        }
    }

    #[inline]
    pub(super) fn marks(&self, spot: usize) -> SpotMarks {
        SpotMarks::from_bits_retain(self.marks[spot])
    }

    #[inline]
    pub(super) fn add_marks(&mut self, spot: usize, marks: SpotMarks) {
        self.marks[spot] |= marks.bits();
    }

    /// Returns whether the player may be in the grid spot with the index `spot`.
    #[inline]
    pub fn contains(&self, spot: usize) -> bool {
        self.marks(spot).contains(SpotMarks::REACHED)
    }

    /// Returns whether any of the player's body may be in the place with the grid index `spot`. Unlike `contains`, it
    /// counts a place that the body can only poke into, up against a thin door.
    #[inline]
    pub(super) fn contains_any_part(&self, spot: usize) -> bool {
        self.marks(spot).intersects(SpotMarks::REACHED | SpotMarks::LEANED_INTO)
    }

    /// Returns whether the player may get to the grid index `spot` and jump afresh from there with all their moves
    /// back, as from ground, a ladder or a spring.
    pub fn is_footing(&self, spot: usize) -> bool {
        self.marks(spot).intersects(SpotMarks::FLOWN_FROM_TERRAIN | SpotMarks::FLOWN_FROM_ENTITIES | SpotMarks::FOOTING)
    }

    /// Returns whether any part of the player's body, including their head, may be in a cell that `area` overlaps.
    pub fn touches(&self, grid: &SpotGrid, area: Area) -> bool {
        let one_row_down = area.moved(IVec2::Y * TILE);
        grid.overlapping(area).any(|spot| self.contains_any_part(spot))
            || grid.overlapping(one_row_down).any(|spot| self.marks(spot).contains(SpotMarks::HEAD_ABOVE))
    }

    /// Returns whether the set touches a pit or spikes.
    pub(super) fn has_deadly_terrain(&self, grid: &SpotGrid) -> bool {
        (!grid.terrain.floor && self.touches_pit(grid)) || self.touches_spikes(grid)
    }

    /// Returns whether the set reaches the bottom of the level, or the bottom of a room with no other room below it.
    fn touches_pit(&self, grid: &SpotGrid) -> bool {
        let mut last_row = grid.len() - grid.size.x as usize..grid.len();
        if last_row.any(|spot| self.contains_any_part(spot)) {
            return true;
        }
        grid.terrain.rooms().iter().any(|room| {
            let bottom_edge = Area { min: room.area.min.with_y(room.area.max.y - 1), ..room.area };
            bottom_edge
                .cells()
                .any(|cell| grid.terrain.is_between_rooms(cell + IVec2::Y) && self.touches(grid, Area::of_cell(cell)))
        })
    }

    /// Returns whether the set touches any spikes, be they tiles or shapes.
    fn touches_spikes(&self, grid: &SpotGrid) -> bool {
        for (row, tiles) in (0..).zip(grid.terrain.rows()) {
            for (column, &tile) in (0..).zip(tiles) {
                if tile == Tile::Spikes && self.touches(grid, Area::of_cell(ivec2(column, row))) {
                    return true;
                }
            }
        }
        let mut shapes = grid.terrain.shapes().iter();
        shapes.any(|shape| shape.tile == Tile::Spikes && self.touches(grid, shape.bounds.grown(IVec2::ONE)))
    }
}
