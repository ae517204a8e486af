//! The coarse flood fill, which works in whole grid spots.
//!
//! # How it works
//!
//! 1. From a take-off point, the [`FlightEnvelope`] gives the highest row that the player can reach, and for each row
//!    how far left and right they can be.
//! 2. Every free spot that is connected to the take-off point within those limits is marked as reached.
//! 3. Each newly reached spot that has a footing goes on a work list, to begin a flight of its own.
//! 4. Once a flight is so deep that the player can't rise again, it is only a fall. Falls are set aside by row, and
//!    then merged and carried down one row at a time. That way a deep shaft is filled once, and not once for each
//!    flight.
//! 5. The fill ends when no footing and no fall is left.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use super::flight::{FlightEnvelope, MovementLimits, TakeOff};
use super::grid::{SIDES, SpotFacts, SpotGrid};
use super::reachable::{ReachableSet, SpotMarks};
use super::shape_cover::{overhanging_corners, rows_with_steep_ceilings};
use super::take_offs::{EntityTakeOffs, TakeOffPoint, take_off_from_terrain};
use crate::check::budget::Budget;
use crate::check::declared::{pushable_solids, solids_with_ranges};
use crate::check::jobs;
use crate::check::options::Limit;
use crate::rules::{Area, Level, MAX_STEP_HEIGHT, TILE, Tile, cell_of};

/// Visiting this many spots is about as much work as one tick of the game.
const SPOTS_PER_TICK: u64 = 8;
/// The terrain that may let a flight begin.
const MAY_OFFER_TAKE_OFF: SpotFacts = SpotFacts::GROUND
    .union(SpotFacts::STEEP)
    .union(SpotFacts::LADDER)
    .union(SpotFacts::WALL)
    .union(SpotFacts::SWIM)
    .union(SpotFacts::SPIKES_ABOUT);

/// A place where the player appears other than by flying there: the start, a respawn point or the exit of a warp.
pub enum FloodSeed {
    /// The player's body is in this box, at rest.
    AtRest(Area),
    /// The player's body is in this box, at any point of any flight.
    MidFlight(Area),
    /// The player is anywhere that touches this area, at any point of any flight.
    Touching(Area),
}

/// A flood fill in progress, coarse or fine.
pub trait FloodFill: Send {
    /// Adds everywhere that the player can get to from `seed` to the reachable set.
    fn fill_from(&mut self, seed: FloodSeed) -> impl Future<Output = Result<(), Limit>> + Send;

    /// Returns the set of spots that have been reached so far.
    fn reachable(&mut self) -> &mut ReachableSet;
}

/// What offers a take-off point.
#[derive(Clone, Copy)]
enum TakeOffSource {
    Terrain,
    Entities,
}

/// A footing that has been reached, and whose flight has not been filled yet.
struct PendingFooting {
    /// The spot that the player is in.
    spot: usize,
    /// The spot that offers the take-off: the player's own, or one that they lean into beside a thin door.
    offered_by: usize,
    source: TakeOffSource,
}

/// How far left and right a flight can be in one row, as x coordinates.
#[derive(Clone, Copy)]
struct SidewaysLimits {
    left: i64,
    right: i64,
}

impl SidewaysLimits {
    /// Returns whether the left edge of `column` is within the limits.
    #[inline]
    fn covers(self, column: i32) -> bool {
        (self.left..=self.right).contains(&(i64::from(column) * i64::from(TILE)))
    }

    fn widened_by(self, distance: i64) -> Self {
        Self { left: self.left - distance, right: self.right + distance }
    }
}

/// A flight that can only go on down, where it passes through one spot.
#[derive(Clone, Copy)]
struct Fall {
    column: i32,
    limits: SidewaysLimits,
    /// How much the limits widen on each side with each row that it falls.
    growth_per_row: i64,
}

/// Neighbouring spots in one row that a fall spreads over. The fall's own column is the first of them.
struct FallStretch {
    fall: Fall,
    last_column: i32,
}

/// The rows and columns that one flight can cover.
struct FlightExtent {
    /// The least y that the player's feet can reach.
    peak: i64,
    top_row: i32,
    /// The last row from which the player may still rise. Below it the flight is only a fall.
    bottom_row: i32,
    /// The limits in each row from the top one to the bottom one.
    rows: Vec<SidewaysLimits>,
    /// The limits with which the flight leaves the bottom row, and how much they then widen with each row.
    fall_limits: SidewaysLimits,
    fall_growth_per_row: i64,
}

/// The state of one coarse flood fill.
pub struct CoarseFlood<'a> {
    reachable: ReachableSet,
    grid: &'a SpotGrid<'a>,
    limits: &'a MovementLimits,
    entity_take_offs: &'a EntityTakeOffs,
    budget: Budget<'a>,
    /// For each spot, the number of the last flight that visited it. This saves clearing a set for each flight.
    last_visitor: Vec<u32>,
    flight_number: u32,
    /// How many spots have been visited since the work was last counted.
    spots_visited: u64,
    /// A cache of the envelope of each sort of take-off.
    envelopes: FxHashMap<TakeOff, FlightEnvelope>,
    /// For each row, how many ceilings there are in the rows above it.
    ceilings_above: Vec<i64>,
    /// Each crate may be one more ceiling, in any row.
    crate_count: i64,
    pending_footings: Vec<PendingFooting>,
    /// The falls that are about to enter each row.
    pending_falls: BTreeMap<i32, Vec<Fall>>,
}

impl FloodFill for CoarseFlood<'_> {
    fn reachable(&mut self) -> &mut ReachableSet {
        &mut self.reachable
    }

    /// Adds everywhere that the player can get to after appearing at `seed`. It fills their first flight through the
    /// air, then a flight from each footing (place to jump from) that is reached, until none is left.
    async fn fill_from(&mut self, seed: FloodSeed) -> Result<(), Limit> {
        match seed {
            FloodSeed::AtRest(body) => self.fill_flight_of_body(body, TakeOff::plain(0))?,
            FloodSeed::MidFlight(body) => self.fill_flight_of_body(body, self.limits.best_take_off())?,
            FloodSeed::Touching(area) => {
                let take_off = self.limits.best_take_off();
                for index in self.grid.touching(area) {
                    if self.grid.facts(index).contains(SpotFacts::FREE) {
                        self.budget.poll()?;
                        let spot = self.grid.spot(index);
                        self.fill_flight(spot, spot.x, TakeOffPoint { feet: spot.y * TILE, take_off })?;
                    }
                }
            }
        }
        loop {
            self.budget.poll()?;
            self.budget.allows_spots(self.reachable.spot_count)?;
            jobs::work(std::mem::take(&mut self.spots_visited) / SPOTS_PER_TICK).await;
            // Falls wait until no footing is left, so that as many as possible are merged.
            if let Some(footing) = self.pending_footings.pop() {
                self.take_off_from(footing)?;
            } else if let Some((row, falls)) = self.pending_falls.pop_first() {
                self.fall_through_row(row, falls);
            } else {
                return Ok(());
            }
        }
    }
}

impl<'a> CoarseFlood<'a> {
    /// Prepares a flood fill that adds to the `reachable` set.
    pub fn new(
        level: &Level,
        grid: &'a SpotGrid,
        limits: &'a MovementLimits,
        entity_take_offs: &'a EntityTakeOffs,
        reachable: ReachableSet,
        budget: Budget<'a>,
    ) -> Self {
        Self {
            reachable,
            grid,
            limits,
            entity_take_offs,
            budget,
            last_visitor: vec![0; grid.len()],
            flight_number: 0,
            spots_visited: 0,
            envelopes: FxHashMap::default(),
            ceilings_above: count_ceilings_above_each_row(level, grid.size.y),
            crate_count: pushable_solids(level).count() as i64,
            pending_footings: Vec::new(),
            pending_falls: BTreeMap::new(),
        }
    }

    /// Returns the best way to leave the ground that `source`, the terrain or the entities, offers at the grid index
    /// `spot`. Returns `None` if it offers nothing to jump from there.
    fn take_off_point(&self, spot: usize, source: TakeOffSource) -> Option<TakeOffPoint> {
        match source {
            TakeOffSource::Entities => self.entity_take_offs.at(spot),
            TakeOffSource::Terrain => take_off_from_terrain(self.grid, self.limits, spot),
        }
    }

    /// Marks everywhere that the player can get to in one flight from `footing`, a place to jump from, unless that has
    /// been done already. Neighbours in the same row that offer an equal jump are included, so that a whole ledge takes
    /// one flight and not one for each spot.
    fn take_off_from(&mut self, footing: PendingFooting) -> Result<(), Limit> {
        let PendingFooting { spot: index, offered_by, source } = footing;
        let flown = match source {
            TakeOffSource::Terrain => SpotMarks::FLOWN_FROM_TERRAIN,
            TakeOffSource::Entities => SpotMarks::FLOWN_FROM_ENTITIES,
        };
        let is_leaning = offered_by != index;
        if !is_leaning && self.reachable.marks(index).contains(flown) {
            return Ok(());
        }
        let Some(point) = self.take_off_point(offered_by, source) else { return Ok(()) };
        let spot = self.grid.spot(index);
        if is_leaning {
            self.reachable.add_marks(index, SpotMarks::FOOTING);
            return self.fill_flight(spot, spot.x, point);
        }

        self.reachable.add_marks(index, flown);
        let mut extend_toward = |side: IVec2| {
            let mut end = spot;
            while let Some(next) = self.grid.neighbour(end, side)
                && !self.reachable.marks(next).contains(flown)
                && self.take_off_point(next, source) == Some(point)
            {
                self.reachable.add_marks(next, flown);
                end += side;
            }
            end
        };
        let first = extend_toward(IVec2::NEG_X);
        let last = extend_toward(IVec2::X);
        self.fill_flight(first, last.x, point)
    }

    /// Marks everywhere that the player can get to before they next land, if their body is in the box `body` and they
    /// set off as `take_off` says.
    fn fill_flight_of_body(&mut self, body: Area, take_off: TakeOff) -> Result<(), Limit> {
        let spot = self.grid.spot_of(body);
        self.fill_flight(spot, spot.x, TakeOffPoint { feet: body.max.y, take_off })
    }

    /// Marks every grid spot that the player can get to in one flight, which is the time from a take-off to the next
    /// landing. They may take off anywhere in one row, from the column and row `first` to `last_column`. `point` gives
    /// the height and speed of the take-off.
    ///
    /// It is a depth-first search through open space, within the bounds of the best possible flight. Below the last row
    /// from which the player can still rise, the rest is queued as a fall, to be merged with other falls.
    fn fill_flight(&mut self, first: IVec2, last_column: i32, point: TakeOffPoint) -> Result<(), Limit> {
        let grid = self.grid;
        let extent = self.flight_extent(first, last_column, point);
        let highest_head = extent.peak - i64::from(grid.body.y);
        self.flight_number += 1;
        let mut stack = vec![first];
        for iteration in 0.. {
            self.budget.poll_occasionally(iteration)?;
            let Some(spot) = stack.pop() else { break };
            let top_of_spot = i64::from(spot.y - grid.spot_size.y + 1) * i64::from(TILE);
            self.mark_reached(spot, highest_head < top_of_spot);
            for side in SIDES {
                let Some(index) = grid.neighbour(spot, side) else { continue };
                let next = spot + side;
                if next.y > extent.bottom_row {
                    let fall =
                        Fall { column: next.x, limits: extent.fall_limits, growth_per_row: extent.fall_growth_per_row };
                    self.pending_falls.entry(next.y).or_default().push(fall);
                } else if next.y >= extent.top_row
                    && extent.rows[(next.y - extent.top_row) as usize].covers(next.x)
                    && self.last_visitor[index] != self.flight_number
                {
                    self.last_visitor[index] = self.flight_number;
                    stack.push(next);
                }
            }
        }
        Ok(())
    }

    /// Works out bounds on one flight through open air: the rows that it can cover, and how far left and right it can
    /// be in each. The player may take off anywhere in one row, from the column and row `first` to `last_column`.
    /// `point` gives the height and speed of the take-off. Walls are ignored here.
    fn flight_extent(&mut self, first: IVec2, last_column: i32, point: TakeOffPoint) -> FlightExtent {
        let grid = self.grid;
        let limits = self.limits;
        let tile = i64::from(TILE);
        let feet = i64::from(point.feet);
        let last_row = grid.size.y - 1;
        let envelope = self.envelopes.entry(point.take_off).or_insert_with(|| limits.flight_envelope(point.take_off));

        // However low a jump is, the player can step up on to a low edge.
        let step_up = if point.take_off.upward_speed > 0 { i64::from(MAX_STEP_HEIGHT) } else { 0 };
        let peak = feet + envelope.peak_depth().min(-step_up);
        let top_row = ((peak - 1).div_euclid(tile).max(0) as i32).min(first.y);
        let bottom_row =
            if limits.can_rise_again() { last_row } else { (first.y + limits.coyote_depth() / TILE + 1).min(last_row) };

        // Each ceiling that the player's head passes can slide them sideways round its corner, once for each rise.
        let ceilings_above =
            |row: i32| self.ceilings_above[(row - grid.spot_size.y + 1).clamp(0, grid.size.y) as usize];
        let crate_ceilings = self.crate_count.min((bottom_row - top_row + 1).into());
        let ceilings = ceilings_above(bottom_row) - ceilings_above(top_row - 1) + crate_ceilings;
        let slid = limits.max_rises_per_flight() * ceilings * i64::from(limits.tuning.corner_correction);
        // The flight may begin a little way off the spot, as when the player jumps from near a wall.
        let off_the_spot =
            if point.take_off.may_drift { limits.wall_jump_distance().max(limits.tuning.corner_correction) } else { 0 };
        // The player covers a spot as soon as a toe is in it.
        let overhang = i64::from((grid.body.x - 1) % TILE) + tile;
        let at_take_off = SidewaysLimits { left: i64::from(first.x) * tile, right: i64::from(last_column) * tile }
            .widened_by(slid + i64::from(off_the_spot) + overhang);

        let greatest_depth_in = |row: i32| {
            // Above a pit, the last row also stands for the fall out of the level.
            let extra_row = i32::from(row == last_row && !grid.terrain.floor);
            i64::from(row + 1 + extra_row) * tile - feet
        };
        let limits_in = |row: i32| at_take_off.widened_by(envelope.max_distance_above(greatest_depth_in(row)));
        let spread = envelope.spread_below(greatest_depth_in(bottom_row));
        FlightExtent {
            peak,
            top_row,
            bottom_row,
            rows: (top_row..=bottom_row).map(limits_in).collect(),
            fall_limits: at_take_off.widened_by(spread.distance),
            fall_growth_per_row: spread.growth_per_row,
        }
    }

    /// Spreads the `falls` that enter `row` sideways along it, marks the spots that they cover, and queues them for the
    /// next row wherever there is no floor.
    ///
    /// A fall is the end of a flight, when the player can no longer rise. Handling all of a row's falls together fills
    /// a deep shaft once, and not once for each jump into it.
    fn fall_through_row(&mut self, row: i32, mut falls: Vec<Fall>) {
        falls.sort_unstable_by_key(|fall| fall.column);
        // The last row also stands for the fall out of the level, so it counts twice.
        let rows_fallen = if row == self.grid.size.y - 1 { 2 } else { 1 };
        let mut stretches: Vec<FallStretch> = Vec::new();
        for fall in falls {
            let limits = fall.limits.widened_by(rows_fallen * fall.growth_per_row);
            self.spread_fall(Fall { limits, ..fall }, row, &mut stretches);
        }

        let mut falls_below = Vec::new();
        for FallStretch { fall, last_column } in stretches {
            for column in fall.column..=last_column {
                let spot = ivec2(column, row);
                self.mark_reached(spot, true);
                if self.grid.neighbour(spot, IVec2::Y).is_some() {
                    falls_below.push(Fall { column, ..fall });
                }
            }
        }
        if !falls_below.is_empty() {
            self.pending_falls.entry(row + 1).or_default().append(&mut falls_below);
        }
    }

    /// Works out which columns of `row` a falling player can steer to, and adds that run of columns to `stretches`. It
    /// spreads left and right from the column of `fall` until it meets walls or the fall's sideways limits.
    ///
    /// Falls must be given from left to right. An earlier stretch that this one touches is merged into it, and the
    /// result has the wider limits of the two.
    #[inline]
    fn spread_fall(&self, mut fall: Fall, row: i32, stretches: &mut Vec<FallStretch>) {
        let is_open = |column: i32, side: IVec2| self.grid.neighbour(ivec2(column, row), side).is_some();
        let mut last_column = fall.column;
        loop {
            if let Some(other) = stretches.pop_if(|other| other.last_column + 1 >= fall.column) {
                fall.column = fall.column.min(other.fall.column);
                last_column = last_column.max(other.last_column);
                fall.limits.left = fall.limits.left.min(other.fall.limits.left);
                fall.limits.right = fall.limits.right.max(other.fall.limits.right);
                fall.growth_per_row = fall.growth_per_row.max(other.fall.growth_per_row);
            } else if fall.limits.covers(fall.column - 1) && is_open(fall.column, IVec2::NEG_X) {
                fall.column -= 1;
            } else if fall.limits.covers(last_column + 1) && is_open(last_column, IVec2::X) {
                last_column += 1;
            } else {
                break;
            }
        }
        stretches.push(FallStretch { fall, last_column });
    }

    /// Adds the column and row `spot` to the reachable set. If it is new, anything there that the player can jump from
    /// is queued. `head_above` says whether the player's head can be in the row above the spot.
    ///
    /// A thin door may be set back within the next cell, so that part of the body can *lean* into that cell. Such a
    /// neighbour is marked too.
    #[inline]
    fn mark_reached(&mut self, spot: IVec2, head_above: bool) {
        let Some(index) = self.grid.index(spot) else { return };
        self.spots_visited += 1;
        let is_new = !self.reachable.contains(index);
        if head_above {
            self.mark_head_above(index);
        }
        if is_new {
            self.reachable.spot_count += 1;
            self.reachable.add_marks(index, SpotMarks::REACHED);
            self.queue_footings(index, index);
        }
        for leaned_into in self.grid.leans_into(index) {
            if head_above {
                self.mark_head_above(leaned_into);
            }
            if is_new {
                self.reachable.add_marks(leaned_into, SpotMarks::LEANED_INTO);
                self.queue_footings(index, leaned_into);
            }
        }
    }

    /// Records that the player's head can be in the row above the spot `index`, unless a ceiling is there.
    #[inline]
    fn mark_head_above(&mut self, index: usize) {
        let is_known = self.reachable.marks(index).contains(SpotMarks::HEAD_ABOVE);
        if !is_known && self.grid.free_index(self.grid.spot(index) - IVec2::Y).is_some() {
            self.reachable.add_marks(index, SpotMarks::HEAD_ABOVE);
        }
    }

    /// Queues a flight from the grid index `spot`, if there may be terrain or an entity to take off from at the index
    /// `offered_by`. The two are the same, unless the player is reaching into a neighbouring cell that a thin door
    /// keeps them from entering.
    #[inline]
    fn queue_footings(&mut self, spot: usize, offered_by: usize) {
        let facts = self.grid.facts(offered_by);
        if facts.intersects(MAY_OFFER_TAKE_OFF) {
            self.pending_footings.push(PendingFooting { spot, offered_by, source: TakeOffSource::Terrain });
        }
        if facts.contains(SpotFacts::AIDED) {
            self.pending_footings.push(PendingFooting { spot, offered_by, source: TakeOffSource::Entities });
        }
    }
}

/// Returns, for each row from 0 to `rows`, a running total of the ceilings above it. A ceiling is a height at which
/// some tile, shape or solid entity has an underside, whose corner may slide the player sideways.
///
/// The difference between two entries bounds how many such slides one rise between those rows can have.
fn count_ceilings_above_each_row(level: &Level, rows: i32) -> Vec<i64> {
    let terrain = level.terrain();
    let index_below = |row: i32| (row + 1).clamp(0, rows) as usize;
    let mut counts = vec![0; rows as usize + 1];

    for (row, (upper_row, lower_row)) in terrain.rows().zip(terrain.rows().skip(1)).enumerate() {
        if upper_row.iter().zip(lower_row).any(|(&upper, &lower)| upper == Tile::Solid && lower != Tile::Solid) {
            counts[row + 1] = 1;
        }
    }

    // A steep ceiling slides the player less than a tile in each row, which is no more than two corners would.
    let mut has_steep_ceiling = vec![false; counts.len()];
    for row in rows_with_steep_ceilings(terrain) {
        has_steep_ceiling[index_below(row)] = true;
    }
    for (count, is_steep) in counts.iter_mut().zip(has_steep_ceiling) {
        if is_steep {
            *count += 2;
        }
    }

    let mut undersides = overhanging_corners(terrain);
    undersides.extend(solids_with_ranges(level).map(|(_, range)| range.max.y));
    undersides.sort_unstable();
    undersides.dedup();
    for y in undersides {
        counts[index_below(cell_of(IVec2::splat(y - 1)).y)] += 1;
    }

    for row in 1..counts.len() {
        counts[row] += counts[row - 1];
    }
    counts
}
