//! The spots that he may get to.

use glam::{IVec2, ivec2};

use super::grid::SpotGrid;
use super::launches::Launches;
use crate::rules::{Area, Power, Room, TILE, Tile};

pub const REACHED: u8 = 1;
/// His head can be in the row above the spot.
pub const HEAD_ABOVE: u8 = 1 << 1;
/// Flights have begun here: from the tiles, and from entities.
pub const LAUNCHED: [u8; 2] = [1 << 2, 1 << 3];
/// Part of him can be in it, up against a thin door.
pub const LEANED_INTO: u8 = 1 << 4;
/// Flights have begun here from such a spot.
pub const FOOTING: u8 = 1 << 5;

#[derive(Default)]
pub struct ReachableSet {
    /// Of each spot.
    pub(super) marks: Vec<u8>,
    /// How many are reached.
    pub(super) count: usize,
    /// Whether each lock stays shut.
    pub shut_locks: Vec<bool>,
    /// All that he may be given.
    pub power: Power,
    /// Whether the player can get beside a crate, and so push it.
    pub(super) pushes_crates: bool,
    /// What entities were taken to do for the player.
    pub(super) launches: Launches,
    /// Whether anything in it may kill him.
    pub may_die: bool,
    /// Whether a respawn is his only way to some of it.
    pub needs_respawns: bool,
    /// Whether nothing is proved.
    pub is_whole_level: bool,
    /// The kind or the ability that is the cause of that, if any is.
    pub unbounded: Option<&'static str>,
}

impl ReachableSet {
    pub(super) fn new(grid: &SpotGrid, shut: Vec<bool>, power: Power) -> Self {
        Self { marks: vec![0; grid.len()], shut_locks: shut, power, ..Self::default() }
    }

    pub(super) fn everywhere(grid: &SpotGrid, locks: usize, power: Power, unbounded: Option<&'static str>) -> Self {
        let (marks, shut) = (vec![REACHED; grid.len()], vec![false; locks]);
        Self {
            marks,
            count: grid.len(),
            shut_locks: shut,
            power,
            pushes_crates: true,
            launches: Launches::default(),
            may_die: true,
            needs_respawns: false,
            is_whole_level: true,
            unbounded,
        }
    }

    /// How many spots are reached.
    pub fn spot_count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, spot: usize) -> bool {
        self.marks[spot] & REACHED != 0
    }

    pub fn is_footing(&self, spot: usize) -> bool {
        self.marks[spot] & (LAUNCHED[0] | LAUNCHED[1] | FOOTING) != 0
    }

    /// Whether his body can be in any cell that `area` overlaps.
    pub fn touches(&self, grid: &SpotGrid, area: Area) -> bool {
        grid.overlapping(area).any(|spot| self.is_touched(spot))
            || grid.overlapping(area.moved(IVec2::Y * TILE)).any(|spot| self.marks[spot] & HEAD_ABOVE != 0)
    }

    /// Whether any terrain in it may kill him.
    pub(super) fn has_deadly_terrain(&self, grid: &SpotGrid) -> bool {
        let rows = (0..).zip(grid.terrain.rows());
        let cells = rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &tile)| (ivec2(x, y), tile)));
        let mut spikes = cells.filter(|&(_, tile)| tile == Tile::Spikes);
        let bottom = |room: &Room| Area { min: room.area.min.with_y(room.area.max.y - 1), ..room.area }.cells();
        let is_a_pit =
            |cell: IVec2| grid.terrain.is_between_rooms(cell + IVec2::Y) && self.touches(grid, Area::of_cell(cell));
        let has_pit = (grid.len() - grid.size.x as usize..grid.len()).any(|spot| self.is_touched(spot))
            || grid.terrain.rooms().iter().flat_map(bottom).any(is_a_pit);
        has_pit && !grid.terrain.floor
            || spikes.any(|(cell, _)| self.touches(grid, Area::of_cell(cell)))
            || grid
                .terrain
                .shapes()
                .iter()
                .any(|it| it.tile == Tile::Spikes && self.touches(grid, it.bounds.grown(IVec2::ONE)))
    }

    pub(super) fn is_touched(&self, spot: usize) -> bool {
        self.marks[spot] & (REACHED | LEANED_INTO) != 0
    }
}
