//! The level cut into upright *lanes*, by the x of the guy's left side. Within one, every x meets the same tiles and
//! spikes, so all that is left to know of his place is the y of his feet.

use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use super::spans::{Span, Spans};
use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::check::proof::bound::ReachableSet;
use crate::check::proof::grid::SpotGrid;
use crate::rules::{Area, TILE, Tile};

pub struct Lane {
    /// Its least x.
    pub left: i32,
    /// How many whole widths that is from the level's edge. Some lanes are narrower, and share one.
    pub number: i32,
    pub strip: usize,
}

/// Neighbouring lanes that meet just the same things.
pub struct Strip {
    /// Where he is in no solid tile.
    pub free: Spans,
    /// Where he is alive too, and within the coarse bound.
    pub safe: Spans,
    /// Where he can stand, from the top down.
    pub floors: Vec<i32>,
    /// The columns of the spots that he covers.
    pub spots: RangeInclusive<i32>,
}

pub struct Lanes {
    pub all: Vec<Lane>,
    pub strips: Vec<Strip>,
}

impl Lanes {
    /// None is wider than `width`.
    pub fn new(grid: &SpotGrid, coarse: &ReachableSet, width: i32, budget: Budget) -> Result<Self, Limit> {
        let (terrain, body) = (grid.terrain, grid.body);
        let last = terrain.bounds().max.x - body.x;
        let lines = (0..terrain.size().x).map(|column| Area::of_cell(ivec2(column, 0)));
        let spikes = terrain.bounds().cells().filter(|&cell| terrain.get(cell) == Tile::Spikes);
        let boxes = lines.chain(spikes.map(|cell| terrain.spike_hitbox(cell)));
        let mut edges: Vec<i32> = boxes.flat_map(|it| [it.min.x - body.x + 1, it.max.x]).chain([0]).collect();
        edges.retain(|x| (0..=last).contains(x));
        edges.sort_unstable();
        edges.dedup();

        let mut lanes = Self { all: Vec::new(), strips: Vec::new() };
        for (strip, &left) in edges.iter().enumerate() {
            budget.poll()?;
            let right = edges.get(strip + 1).map_or(last, |next| next - 1);
            let lane = |number: i32| Lane { left: left.max(number * width), number, strip };
            lanes.all.extend((left / width..=right / width).map(lane));
            lanes.strips.push(Strip::at(left, grid, coarse));
        }
        Ok(lanes)
    }

    /// The one that holds `x`.
    pub fn at(&self, x: i32) -> usize {
        self.all.partition_point(|lane| lane.left <= x).saturating_sub(1)
    }

    #[inline]
    pub fn strip(&self, lane: usize) -> &Strip {
        &self.strips[self.all[lane].strip]
    }

    /// Those on one side of `lane`, from the nearest.
    #[inline]
    pub fn beyond(&self, lane: usize, way: isize) -> impl Iterator<Item = usize> + use<> {
        let count = self.all.len();
        std::iter::successors(Some(lane), move |lane| lane.checked_add_signed(way).filter(|&it| it < count)).skip(1)
    }
}

impl Strip {
    fn at(left: i32, grid: &SpotGrid, coarse: &ReachableSet) -> Self {
        let (terrain, body) = (grid.terrain, grid.body);
        let columns = left / TILE..=(left + body.x - 1) / TILE;
        let spots = *columns.start()..=(*columns.start()).max(columns.end() - grid.spot_size.x + 1);
        let cells = |row: i32| columns.clone().map(move |column| ivec2(column, row));
        let of_tile = |tile| (0..terrain.size().y).flat_map(cells).filter(move |&cell| terrain.get(cell) == tile);
        let overlapping = |area: Area| Span::new(area.min.y + 1, area.max.y + body.y - 1);
        let whole = Spans::from_iter([Span::new(body.y, grid.lowest_feet(grid.size.y - 1))]);
        let free = whole.without(&of_tile(Tile::Solid).map(Area::of_cell).map(overlapping).collect());

        let spikes = of_tile(Tile::Spikes).map(|cell| terrain.spike_hitbox(cell));
        let spikes = spikes.filter(|it| it.min.x < left + body.x && left < it.max.x).map(overlapping);
        let is_ruled_out = |&row: &i32| {
            let covered = || spots.clone().map(|column| grid.free_index(ivec2(column, row)));
            covered().any(|spot| spot.is_none()) || !covered().flatten().any(|spot| coarse.is_touched(spot))
        };
        let ruled_out = (0..grid.size.y).filter(is_ruled_out).map(|row| feet_in(row, grid));
        let safe = free.without(&spikes.chain(ruled_out).collect());

        let is_floor = |&row: &i32| cells(row).any(|cell: IVec2| terrain.is_safe_ground(cell));
        let floors = (0..=terrain.size().y).filter(is_floor).map(|row| row * TILE);
        Self { floors: floors.filter(|&y| free.round(y).is_some()).collect(), free, safe, spots }
    }

    #[inline]
    pub fn floors_in(&self, span: Span) -> impl Iterator<Item = i32> {
        let first = self.floors.partition_point(|&y| y < span.top);
        self.floors[first..].iter().copied().take_while(move |&y| y <= span.bottom)
    }
}

/// Where his feet are, while they count as in `row`.
pub fn feet_in(row: i32, grid: &SpotGrid) -> Span {
    Span::new(row * TILE + 1, grid.lowest_feet(row))
}
