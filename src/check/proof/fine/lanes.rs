//! Cuts the level into narrow vertical *lanes*, by the x of the player's left side.
//!
//! At every x in one lane the player meets the same tiles and spikes. So all that is left to know of their position is
//! the y of their feet.

use std::ops::RangeInclusive;

use glam::ivec2;

use super::heights::{HeightRange, HeightSet};
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::check::proof::grid::SpotGrid;
use crate::check::proof::reachable::ReachableSet;
use crate::rules::{Area, TILE, Tile};

/// The directions from a lane to its neighbours, as steps in the lanes' index.
pub const LEFT: isize = -1;
pub const RIGHT: isize = 1;

/// A narrow range of x for the player's left side.
pub struct Lane {
    /// The least x in the lane.
    pub left: i32,
    /// How many whole lane widths `left` is from the level's left edge. Where the edge of a strip cuts a lane in two,
    /// both halves have the same column.
    pub column: i32,
    /// The index of the strip that the lane is in.
    pub strip: usize,
}

/// A run of neighbouring lanes in which the player meets exactly the same things.
pub struct Strip {
    /// The heights of the feet at which the body is in no solid tile.
    pub free: HeightSet,
    /// The free heights at which the player also touches no spikes, and is within the coarse reachable set.
    pub safe: HeightSet,
    /// The y of each floor that the player can stand on, from the top down.
    pub floors: Vec<i32>,
    /// The columns of the grid spots that the body covers.
    pub spot_columns: RangeInclusive<i32>,
}

/// All the lanes and strips of a level, from left to right.
pub struct Lanes {
    pub all: Vec<Lane>,
    pub strips: Vec<Strip>,
}

impl Lanes {
    /// Cuts the level into vertical bands, by the x of the player's left side, so that the fine flood fill needn't
    /// track every x.
    ///
    /// A *strip* is a band in which the player overlaps the same columns of tiles and the same spikes. Each strip is
    /// cut again into *lanes*, at most `max_width` wide (in 1/256 pixel). `coarse` is the result of the coarse flood
    /// fill.
    pub fn new(grid: &SpotGrid, coarse: &ReachableSet, max_width: i32, budget: Budget) -> Result<Self, Limit> {
        let terrain = grid.terrain;
        let greatest_x = terrain.bounds().max.x - grid.body.x;
        let columns = (0..terrain.size().x).map(|column| Area::of_cell(ivec2(column, 0)));
        let spike_cells = terrain.bounds().cells().filter(|&cell| terrain.get(cell) == Tile::Spikes);
        let mut strip_edges = vec![0];
        for area in columns.chain(spike_cells.map(|cell| terrain.spike_hitbox(cell))) {
            strip_edges.push(area.min.x - grid.body.x + 1);
            strip_edges.push(area.max.x);
        }
        strip_edges.retain(|x| (0..=greatest_x).contains(x));
        strip_edges.sort_unstable();
        strip_edges.dedup();

        let mut lanes = Self { all: Vec::new(), strips: Vec::new() };
        for (strip, &left) in strip_edges.iter().enumerate() {
            budget.poll()?;
            let right = strip_edges.get(strip + 1).map_or(greatest_x, |next| next - 1);
            for column in left / max_width..=right / max_width {
                lanes.all.push(Lane { left: left.max(column * max_width), column, strip });
            }
            lanes.strips.push(Strip::new(left, grid, coarse));
        }
        Ok(lanes)
    }

    /// Returns the index of the lane that holds `x`.
    pub fn at(&self, x: i32) -> usize {
        self.all.partition_point(|lane| lane.left <= x).saturating_sub(1)
    }

    /// Returns the strip that holds the lane with the index `lane`. A lane is a narrow range of x, and a strip is a run
    /// of lanes in which the player meets the same walls, floors and spikes.
    #[inline]
    pub fn strip(&self, lane: usize) -> &Strip {
        &self.strips[self.all[lane].strip]
    }

    /// Returns the indexes of the lanes on one side of `lane`, from the nearest to the edge of the level. `direction`
    /// is [`LEFT`] or [`RIGHT`].
    #[inline]
    pub fn beyond(&self, lane: usize, direction: isize) -> impl Iterator<Item = usize> + use<> {
        let count = self.all.len();
        let next_lane = move |lane: &usize| lane.checked_add_signed(direction).filter(|&next| next < count);
        std::iter::successors(Some(lane), next_lane).skip(1)
    }
}

impl Strip {
    /// Works out what a player whose left side is at the x `left` meets at each height. Every height is the y of their
    /// feet.
    ///
    /// A height is *free* if the body is in no solid tile. It is *safe* if the body also touches no spikes, and the
    /// `coarse` flood fill hasn't ruled the place out. A *floor* is a free height with ground to stand on.
    fn new(left: i32, grid: &SpotGrid, coarse: &ReachableSet) -> Self {
        let terrain = grid.terrain;
        let body = grid.body;
        let first_column = left / TILE;
        let last_column = (left + body.x - 1) / TILE;
        let spot_columns = first_column..=first_column.max(last_column - grid.spot_size.x + 1);
        let feet_when_overlapping = |area: Area| HeightRange::new(area.min.y + 1, area.max.y + body.y - 1);

        let mut in_solids = HeightSet::default();
        let mut unsafe_heights = HeightSet::default();
        for row in 0..terrain.size().y {
            for column in first_column..=last_column {
                let cell = ivec2(column, row);
                match terrain.get(cell) {
                    Tile::Solid => in_solids.insert(feet_when_overlapping(Area::of_cell(cell))),
                    Tile::Spikes => {
                        let spikes = terrain.spike_hitbox(cell);
                        if spikes.min.x < left + body.x && left < spikes.max.x {
                            unsafe_heights.insert(feet_when_overlapping(spikes));
                        }
                    }
                    _ => {}
                }
            }
        }
        for row in 0..grid.size.y {
            let spots = || spot_columns.clone().map(|column| grid.free_index(ivec2(column, row)));
            let is_blocked = spots().any(|spot| spot.is_none());
            if is_blocked || !spots().flatten().any(|spot| coarse.contains_any_part(spot)) {
                unsafe_heights.insert(feet_heights_in_row(row, grid));
            }
        }
        let whole_level = HeightRange::new(body.y, grid.lowest_feet(grid.size.y - 1));
        let free = HeightSet::from_iter([whole_level]).difference(&in_solids);
        let safe = free.difference(&unsafe_heights);

        let mut floors = Vec::new();
        for row in 0..=terrain.size().y {
            let has_ground = (first_column..=last_column).any(|column| terrain.is_safe_ground(ivec2(column, row)));
            if has_ground && free.contains(row * TILE) {
                floors.push(row * TILE);
            }
        }
        Self { free, safe, floors, spot_columns }
    }

    /// Returns the y of each floor within `heights`, from the top down.
    #[inline]
    pub fn floors_in(&self, heights: HeightRange) -> impl Iterator<Item = i32> {
        let first = self.floors.partition_point(|&y| y < heights.top);
        self.floors[first..].iter().copied().take_while(move |&y| y <= heights.bottom)
    }
}

/// Returns the heights at which the player's feet count as being in `row` of the grid.
pub fn feet_heights_in_row(row: i32, grid: &SpotGrid) -> HeightRange {
    HeightRange::new(row * TILE + 1, grid.lowest_feet(row))
}
