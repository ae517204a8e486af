//! The places that the search plans its way through, and what entities are likely to offer at each.
//!
//! A *waypoint* is a spot of the proof's grid that is within the reachable set. Waypoints are numbered densely, so that
//! the navigation graphs and distance fields of a level take no room for the spots that are ruled out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::field_cache::FieldCache;
use super::jump::total_dash_distance;
use super::timetable::Timetable;
use crate::check::budget::Budget;
use crate::check::declared::fixed_solids;
use crate::check::options::Limit;
use crate::check::proof::flight::MovementLimits;
use crate::check::proof::roaming::walkable_area;
use crate::check::proof::{Prover, ReachableSet, SearchGrid};
use crate::rules::{Aid, Area, Axis, Id, Passing, Range, Solidity, TILE};

/// The number that stands for every spot that isn't a waypoint.
pub const NO_WAYPOINT: usize = 0;
/// The most spots that are marked for one entity.
const MAX_SPOTS_PER_ENTITY: usize = 100_000;
/// How many spots a cropped map extends beyond the bodies that it is cropped around.
const CROP_MARGIN: i32 = 12;
/// The memory that a waypoint needs here and in one navigation graph.
const BYTES_PER_WAYPOINT: usize = size_of::<Waypoint>() + 20;

/// What entities are likely to offer the player in one spot.
#[derive(Clone, Copy, Default)]
pub struct Waypoint {
    /// The spot's index in the grid.
    pub spot: u32,
    /// Whether the spot is on top of a solid entity that doesn't move.
    pub is_on_solid: bool,
    /// Whether the spot is inside a solid entity that doesn't move but may give way, such as a crumbling block.
    pub is_in_solid: bool,
    /// Whether the spot is in something that the run must not touch.
    pub is_avoided: bool,
    /// A moving solid whose top may pass through the spot.
    pub ride: Option<Id>,
    /// How high the player is likely to be bounced from here.
    pub bounce_height: Option<i32>,
}

/// The waypoints of a level, or of a part of it.
#[derive(Clone)]
pub struct WaypointMap<'a> {
    pub prover: &'a Prover<'a>,
    pub grid: Arc<SearchGrid<'a>>,
    pub timetable: Arc<Timetable>,
    /// The waypoints by number. The first is a blank that stands for [`NO_WAYPOINT`].
    pub waypoints: Vec<Waypoint>,
    /// For each waypoint that the player can be warped or thrown to, the waypoints that they come from.
    pub warp_sources: FxHashMap<usize, Vec<usize>>,
    /// The boxes that a run must not touch.
    pub avoided: Vec<Area>,
    /// The distance fields that searches have built on this map.
    pub(super) fields: FieldCache,
    /// The waypoint number of each spot in the part of the grid that this map covers, row by row.
    numbers: Vec<u32>,
    /// The top left spot of the part of the grid that this map covers.
    origin: IVec2,
    /// The columns and rows of that part.
    size: IVec2,
}

impl<'a> WaypointMap<'a> {
    /// Makes the map on which the search plans routes. Each place in the `reachable` set, which is everywhere that the
    /// proof doesn't rule out, becomes a numbered *waypoint*. Then the solids, bounces and teleports are marked on
    /// them.
    pub fn new(prover: &'a Prover, reachable: &ReachableSet, budget: Budget) -> Result<Self, Limit> {
        let level = prover.start.level();
        budget.allows_spots(reachable.spot_count)?;
        budget.allows_bytes(Prover::bytes(level) + reachable.spot_count * BYTES_PER_WAYPOINT)?;
        let mut numbers = vec![NO_WAYPOINT as u32; prover.grid.len()];
        let mut waypoints = vec![Waypoint::default()];
        for spot in (0..prover.grid.len()).filter(|&spot| reachable.contains(spot)) {
            numbers[spot] = waypoints.len() as u32;
            waypoints.push(Waypoint { spot: spot as u32, ..Waypoint::default() });
        }
        let dash_distance = total_dash_distance(&MovementLimits::as_far_as_declared(level, reachable.power));
        let mut map = Self {
            prover,
            grid: Arc::new(SearchGrid::new(prover)),
            timetable: Arc::new(Timetable::new(prover.start, dash_distance)),
            waypoints,
            warp_sources: FxHashMap::default(),
            avoided: Vec::new(),
            fields: FieldCache::default(),
            numbers,
            origin: IVec2::ZERO,
            size: prover.grid.size,
        };
        map.mark_fixed_solids(budget)?;
        map.mark_moving_solids(budget)?;
        map.mark_bounces_and_warps(budget)?;
        // Marks on spots that aren't waypoints have all landed on the blank.
        map.waypoints[NO_WAYPOINT] = Waypoint::default();
        Ok(map)
    }

    /// Returns a copy of this map for a search that must keep clear of the boxes `avoided`.
    pub fn avoiding(&self, avoided: Vec<Area>) -> Self {
        let mut map = Self { fields: FieldCache::default(), ..self.clone() };
        for &area in &avoided {
            map.mark(self.prover.grid.overlapping(area), |waypoint| waypoint.is_avoided = true);
        }
        Self { avoided, ..map }
    }

    /// Returns a map with only the waypoints near some `bodies`, renumbered. A short search on it costs the same in a
    /// level of any size.
    pub fn cropped_around(&self, bodies: impl Iterator<Item = Area>) -> Self {
        let (first_cell, last_cell) = bodies.reduce(Area::union).unwrap_or_default().cell_span();
        let last_spot = self.prover.grid.size - 1;
        let first = (first_cell - CROP_MARGIN).clamp(IVec2::ZERO, last_spot);
        let last = (last_cell + CROP_MARGIN).clamp(IVec2::ZERO, last_spot);
        let mut cropped = Self {
            prover: self.prover,
            grid: self.grid.clone(),
            timetable: self.timetable.clone(),
            waypoints: vec![Waypoint::default()],
            warp_sources: FxHashMap::default(),
            avoided: self.avoided.clone(),
            fields: FieldCache::default(),
            numbers: Vec::new(),
            origin: first,
            size: last - first + 1,
        };
        for spot in Area::of_cell(first).union(Area::of_cell(last)).cells() {
            match self.waypoint_at(spot) {
                NO_WAYPOINT => cropped.numbers.push(NO_WAYPOINT as u32),
                number => {
                    cropped.numbers.push(cropped.waypoints.len() as u32);
                    cropped.waypoints.push(self.waypoints[number]);
                }
            }
        }

        let renumbered = |&number: &usize| {
            let new_number = cropped.waypoint_of_spot(self.waypoints[number].spot as usize);
            (new_number != NO_WAYPOINT).then_some(new_number)
        };
        let mut warp_sources = FxHashMap::default();
        for (destination, sources) in &self.warp_sources {
            if let Some(destination) = renumbered(destination) {
                warp_sources.insert(destination, sources.iter().filter_map(renumbered).collect());
            }
        }
        Self { warp_sources, ..cropped }
    }

    /// Returns about how much memory the map takes.
    pub fn bytes(&self) -> usize {
        self.numbers.len() * (size_of::<u32>() + size_of::<u16>()) + size_of_val(&self.waypoints[..])
    }

    /// Returns the number of the waypoint at the grid spot with this `index`, or [`NO_WAYPOINT`].
    #[inline]
    pub fn waypoint_of_spot(&self, index: usize) -> usize {
        self.waypoint_at(self.prover.grid.spot(index))
    }

    /// Returns the number of the waypoint at the column and row `spot`, or [`NO_WAYPOINT`].
    #[inline]
    pub fn waypoint_at(&self, spot: IVec2) -> usize {
        let offset = spot - self.origin;
        // A negative offset wraps to a huge one, so one comparison checks both ends.
        let is_inside = offset.as_uvec2().cmplt(self.size.as_uvec2()).all();
        if is_inside { self.numbers[(offset.y * self.size.x + offset.x) as usize] as usize } else { NO_WAYPOINT }
    }

    /// Applies `change` to the waypoint at each of the grid indexes `spots`. The map must not be one from
    /// `cropped_around`, because only a whole map's table of waypoint numbers is laid out like the grid.
    fn mark(&mut self, spots: impl Iterator<Item = usize>, change: impl Fn(&mut Waypoint)) {
        for spot in spots.take(MAX_SPOTS_PER_ENTITY) {
            change(&mut self.waypoints[self.numbers[spot] as usize]);
        }
    }

    /// Marks the waypoints on top of and inside each solid that doesn't move. Doors are left to the navigation graph,
    /// which knows whether they are open.
    fn mark_fixed_solids(&mut self, budget: Budget) -> Result<(), Limit> {
        let grid = &self.prover.grid;
        let start = self.prover.start;
        for (part, body) in fixed_solids(start.level()) {
            let is_door = part.declared.needs_tag.is_some() || part.declared.needs_coins > 0;
            let is_revealed =
                part.entity.solidity == Solidity::None && start.entity(part.entity.id).solidity != Solidity::None;
            if !is_door || is_revealed {
                budget.poll()?;
                self.mark(grid.with_feet(body, body.min.y, body.min.y), |waypoint| waypoint.is_on_solid = true);
                self.mark(grid.overlapping(body), |waypoint| waypoint.is_in_solid = true);
            }
        }
        Ok(())
    }

    /// Marks the places where the player can ride a moving solid, which are those that its top passes through. That is
    /// along its path if it repeats a known one, and otherwise all over the box that it stays within.
    fn mark_moving_solids(&mut self, budget: Budget) -> Result<(), Limit> {
        let start = self.prover.start;
        let grid = &self.prover.grid;
        let timetable = self.timetable.clone();
        for solid in &timetable.solids {
            budget.poll()?;
            let size = start.entity(solid.id).size;
            let swept_in_one_tick =
                |positions: &[IVec2]| Area::new(positions[0], size).union(Area::new(positions[1], size));
            let areas = match timetable.track(solid, start) {
                Some(track) => track.windows(2).map(swept_in_one_tick).collect(),
                None => vec![solid.range],
            };
            for area in areas {
                self.mark(grid.with_feet(area, area.min.y, area.max.y - size.y), |waypoint| {
                    waypoint.ride = Some(solid.id)
                });
            }
        }
        Ok(())
    }

    /// Marks the waypoints where an entity bounces or throws the player, or refills their air moves, and links those
    /// where one warps or throws them elsewhere.
    fn mark_bounces_and_warps(&mut self, budget: Budget) -> Result<(), Limit> {
        let start = self.prover.start;
        let level = start.level();
        let tuning = start.tuning();
        // Walkers with the same bounce height and size share one flood fill.
        let mut walkers: BTreeMap<(i32, [i32; 2]), Vec<Area>> = BTreeMap::new();
        for (index, part) in level.parts().iter().enumerate() {
            budget.poll_often(index)?;
            match (part.declared.aid, part.declared.range) {
                (Aid::Lift(height), Range::Walks) => {
                    let body = start.entity(part.entity.id).body();
                    walkers.entry((height, body.size().into())).or_default().push(body);
                }
                (Aid::Lift(height), Range::Within(range)) => self.mark_bounce(range, height),
                // A refill gives the air moves back, just as a bounce of no height would.
                (Aid::Refill, Range::Within(range)) => self.mark_bounce(range, 0),
                (Aid::Warp(offset), Range::Within(range)) => self.add_warp(range, offset),
                (Aid::Push(velocity), Range::Within(range)) => {
                    self.mark_bounce(range, tuning.launch_height(-velocity.y));
                    // A throw leads half as far again as the player goes before they can steer, or to the first wall.
                    let throw_distance = velocity.x.saturating_mul(3 * tuning.throw_ticks as i32 / 2);
                    let distance = level.terrain().sweep(range, Axis::X, throw_distance, Passing::Nothing);
                    self.add_warp(range, ivec2(distance, 0));
                }
                _ => {}
            }
        }
        for ((height, _), bodies) in walkers {
            for area in walkable_area(level, &bodies, Vec::new(), budget)? {
                self.mark_bounce(area, height);
            }
        }
        Ok(())
    }

    /// Records that the player can be bounced at least `height` high from each waypoint that overlaps `area`.
    fn mark_bounce(&mut self, area: Area, height: i32) {
        let spots = self.prover.grid.overlapping(area);
        self.mark(spots, |waypoint| waypoint.bounce_height = waypoint.bounce_height.max(Some(height)));
    }

    /// Records that the player can be moved by `offset` from each waypoint that overlaps `entrance`.
    fn add_warp(&mut self, entrance: Area, offset: IVec2) {
        let grid = &self.prover.grid;
        let offset_in_cells = (offset + TILE / 2).div_euclid(IVec2::splat(TILE));
        for spot in grid.overlapping(entrance).take(MAX_SPOTS_PER_ENTITY) {
            let source = self.waypoint_of_spot(spot);
            let destination = self.waypoint_at(grid.spot(spot) + offset_in_cells);
            if source != NO_WAYPOINT && destination != NO_WAYPOINT && source != destination {
                self.warp_sources.entry(destination).or_default().push(source);
            }
        }
    }
}
