//! The fine flood fill, which follows the player tick by tick and narrows down the result of the coarse one.
//!
//! It knows what the coarse fill doesn't: spikes, ceilings, and the length of a jump to within a pixel or two.
//!
//! # How it works
//!
//! 1. The level is cut into narrow vertical [`Lanes`], by the x of the player's left side. The y of their feet is
//!    exact.
//! 2. A flight is a path through a graph of [`FlightStage`]s. Each stage says how far the player can move in one tick.
//! 3. For each stage and lane, the fill keeps the set of heights that the player's feet can have.
//! 4. One tick takes the heights that are new in a stage, and spreads them sideways and then up or down, in the same
//!    order as the game moves the player. The heights at which the player is still alive go to the next stage.
//! 5. A floor that a flight passes is a landing. When every flight has ended, new ones begin from the landings.
//!
//! # Why it is sound
//!
//! - Heights are exact, and a lane stands for everything that the player can do at any x in it.
//! - It allows each way in which the game forgives a near miss: slipping into a gap in a wall, being lifted on to a
//!   ledge that a dash clips, and sliding round a corner overhead.
//! - It models only whole tiles. A spot near anything else that can move or stop the player is *assisted*. Once the
//!   player can touch such a spot, they may be anywhere in it at any speed that the level can give, so only the coarse
//!   fill limits them there.

mod heights;
mod lanes;
mod stages;

use glam::{IVec2, ivec2};

use super::flight::MovementLimits;
use super::flood::{FloodFill, FloodSeed};
use super::grid::{SpotFacts, SpotGrid};
use super::reachable::{ReachableSet, SpotMarks};
use super::take_offs::{EntityTakeOffs, take_off_from_terrain};
use crate::check::budget::Budget;
use crate::check::jobs;
use crate::check::options::Limit;
use crate::rules::{Area, MAX_STEP_HEIGHT, TILE, cell_of};
use heights::{HeightRange, HeightSet};
use lanes::{LEFT, Lanes, RIGHT, feet_heights_in_row};
use stages::{FlightStage, StageGraph};

/// A level with more spots than this is left to the coarse flood fill.
const MAX_SPOTS: usize = 400_000;
/// Under a limit of states, the fill may advance this many ranges of heights before it counts against the limit.
const FREE_WORK: u64 = 100_000;
/// After [`FREE_WORK`], advancing this many ranges of heights counts as one state.
const RANGES_PER_STATE: u64 = 20;
/// With this many lanes to a tick's run, the fill also follows released jumps exactly. That is quick on plain tiles, where
/// such precision can help. Elsewhere it gives up after advancing [`MAX_FINEST_WORK_PER_LANE`] ranges for each lane.
const FINEST_LANES_PER_TICK: i32 = 12;
const MAX_FINEST_WORK_PER_LANE: u64 = 1_000;
const MIN_LANE_WIDTH: i32 = TILE / 256;
const MAX_LANE_WIDTH: i32 = TILE / 4;

/// The terrain that moves the player in ways that the fine fill doesn't model.
const ASSISTING_TERRAIN: SpotFacts =
    SpotFacts::LADDER.union(SpotFacts::WALL).union(SpotFacts::SWIM).union(SpotFacts::BELT).union(SpotFacts::STEEP);

/// A range of heights of the player's feet, in one lane.
#[derive(Clone, Copy)]
struct LaneHeights {
    lane: usize,
    heights: HeightRange,
}

/// A floor that the player can stand on, in one lane.
struct LaneFloor {
    lane: usize,
    y: i32,
}

/// The state of one fine flood fill.
pub struct FineFlood<'a> {
    reachable: ReachableSet,
    /// The result of the coarse fill, which this one stays within.
    coarse: ReachableSet,
    grid: &'a SpotGrid<'a>,
    limits: &'a MovementLimits,
    entity_take_offs: &'a EntityTakeOffs,
    stages: &'a StageGraph,
    lanes: &'a Lanes,
    lane_width: i32,
    budget: Budget<'a>,
    /// For each stage and lane, every height that has been found so far. A stage's lanes are allocated at its first
    /// use.
    found: Vec<Vec<HeightSet>>,
    /// For each stage, the heights that have been found but not yet advanced by a tick.
    pending: Vec<Vec<LaneHeights>>,
    /// For each strip of lanes, every height that the player's feet have passed through.
    swept: Vec<HeightSet>,
    /// For each lane, the floors that the player has stood on.
    floors_stood_on: Vec<HeightSet>,
    /// The floors to take off from, once every flight so far has ended.
    pending_landings: Vec<LaneFloor>,
    /// The assisted spots to take off from, once every flight so far has ended.
    pending_assisted_spots: Vec<IVec2>,
    /// For each spot, whether a solid entity can be close enough to affect the player there.
    is_near_a_solid: Vec<bool>,
    /// How many ranges of heights have been advanced.
    work: u64,
    max_work: u64,
    bytes: usize,
}

/// The lanes and the stages of flight that a fine flood fill works on.
pub struct FineModel {
    stages: StageGraph,
    lanes: Lanes,
    lane_width: i32,
    max_work: u64,
}

impl FineModel {
    /// Prepares to rule out more of the `coarse` reachable set, by following the player tick by tick.
    ///
    /// The player's x is rounded to narrow vertical bands, called lanes. There are at least `lanes_per_tick` of them to
    /// the distance that the player runs in one tick, so a greater number is more precise.
    ///
    /// It returns `None` if the level is too large, the player can survive spikes, or the moves are too complex.
    pub fn new(
        coarse: &ReachableSet,
        grid: &SpotGrid,
        limits: &MovementLimits,
        lanes_per_tick: i32,
        budget: Budget,
    ) -> Result<Option<Self>, Limit> {
        if grid.len() > MAX_SPOTS || limits.reach.survives_harm {
            return Ok(None);
        }
        let is_finest = lanes_per_tick >= FINEST_LANES_PER_TICK;
        let Some(stages) = StageGraph::new(limits, is_finest) else { return Ok(None) };
        let lane_width = best_lane_width(limits.run_speed, lanes_per_tick);
        let lanes = Lanes::new(grid, coarse, lane_width, budget)?;
        let max_work = if is_finest { MAX_FINEST_WORK_PER_LANE * lanes.all.len() as u64 } else { u64::MAX };
        Ok(Some(Self { stages, lanes, lane_width, max_work }))
    }
}

/// Returns the width of lane that gives the player least for free, with at least `lanes_per_tick` to one tick's run.
///
/// They gain up to a lane at the take-off, and in every tick whatever whole lanes add up to beyond `run_speed`.
fn best_lane_width(run_speed: i32, lanes_per_tick: i32) -> i32 {
    const TICKS_PER_JUMP: i32 = 50;
    let width_for = |count: i32| ((run_speed + count - 1) / count).clamp(MIN_LANE_WIDTH, MAX_LANE_WIDTH);
    let gain = |&width: &i32| width + TICKS_PER_JUMP * (-run_speed).rem_euclid(width);
    (lanes_per_tick..2 * lanes_per_tick).map(width_for).min_by_key(gain).unwrap_or(MAX_LANE_WIDTH)
}

impl<'a> FineFlood<'a> {
    /// Prepares a fill that stays within the `coarse` set, for which `model` was made.
    pub fn new(
        model: &'a FineModel,
        coarse: ReachableSet,
        grid: &'a SpotGrid,
        limits: &'a MovementLimits,
        entity_take_offs: &'a EntityTakeOffs,
        budget: Budget<'a>,
    ) -> Result<Self, Limit> {
        let FineModel { stages, lanes, lane_width, max_work } = model;
        let mut is_near_a_solid = vec![false; grid.len()];
        for range in &entity_take_offs.solid_ranges {
            budget.poll()?;
            let margin = ivec2(limits.tuning.corner_correction, MAX_STEP_HEIGHT) + 1;
            for spot in grid.touching(range.grown(margin)) {
                is_near_a_solid[spot] = true;
            }
        }
        Ok(Self {
            reachable: ReachableSet::empty(grid, coarse.shut_locks.clone(), coarse.power),
            coarse,
            grid,
            limits,
            entity_take_offs,
            stages,
            lanes,
            lane_width: *lane_width,
            budget,
            found: vec![Vec::new(); stages.all.len()],
            pending: vec![Vec::new(); stages.all.len()],
            swept: vec![HeightSet::default(); lanes.strips.len()],
            floors_stood_on: vec![HeightSet::default(); lanes.all.len()],
            pending_landings: Vec::new(),
            pending_assisted_spots: Vec::new(),
            is_near_a_solid,
            work: 0,
            max_work: *max_work,
            bytes: 0,
        })
    }
}

impl FloodFill for FineFlood<'_> {
    fn reachable(&mut self) -> &mut ReachableSet {
        &mut self.reachable
    }

    /// Adds everywhere that the player can get to after appearing at `seed`. It follows every flight through the air to
    /// its end, begins new ones wherever those landed or met help such as a ladder, and repeats until nothing is new.
    async fn fill_from(&mut self, seed: FloodSeed) -> Result<(), Limit> {
        let stages = self.stages;
        match seed {
            FloodSeed::AtRest(body) => self.begin_at_body(body, &[stages.at_rest]),
            FloodSeed::MidFlight(body) => self.begin_at_body(body, &stages.assisted),
            FloodSeed::Touching(area) => {
                for index in self.grid.touching(area) {
                    if self.grid.facts(index).contains(SpotFacts::FREE) {
                        self.pending_assisted_spots.push(self.grid.spot(index));
                    }
                }
            }
        }
        let mut scratch = vec![HeightSet::default(); self.lanes.all.len()];
        loop {
            // Most stages lead only to later ones, so taking the earliest first advances many heights together.
            while let Some(stage) = self.pending.iter().position(|pending| !pending.is_empty()) {
                let ranges = self.pending[stage].len() as u64;
                self.advance_stage(stage, &mut scratch)?;
                jobs::work(1 + ranges * jobs::WORK_PER_STATE / RANGES_PER_STATE).await;
            }
            if self.pending_landings.is_empty() && self.pending_assisted_spots.is_empty() {
                return Ok(());
            }
            for floor in std::mem::take(&mut self.pending_landings) {
                self.take_off_from_floor(floor);
            }
            for spot in std::mem::take(&mut self.pending_assisted_spots) {
                self.take_off_from_assisted_spot(spot);
            }
        }
    }
}

impl FineFlood<'_> {
    /// Records that the player's feet can be at `heights`, and queues those that are new to be advanced by a tick.
    /// `lane` is the index of a narrow range of x. `stage` is the index of a moment in a flight, such as the third tick
    /// of a jump.
    #[inline]
    fn add(&mut self, stage: usize, lane: usize, heights: HeightRange) {
        let found = &mut self.found[stage];
        if found.is_empty() {
            found.resize(self.lanes.all.len(), HeightSet::default());
            self.bytes += size_of_val(&found[..]);
        }
        let pending = &mut self.pending[stage];
        found[lane].insert_and_visit_new(heights, |heights| pending.push(LaneHeights { lane, heights }));
    }

    /// Starts the fill from a player whose body is in the box `body`. Each of `stages` is the index of a moment in a
    /// flight that the player may be at, such as the start of a fall.
    fn begin_at_body(&mut self, body: Area, stages: &[usize]) {
        let lane = self.lanes.at(body.min.x);
        let feet = HeightRange::single(body.max.y);
        for &stage in stages {
            self.add(stage, lane, feet);
        }
        // Even a player who is standing on spikes has this one tick in which to jump.
        for y in self.lanes.strip(lane).floors_in(feet) {
            self.pending_landings.push(LaneFloor { lane, y });
        }
    }

    /// Queues every way in which the player can leave the floor at the height `y`: by running or jumping off it, and by
    /// dropping through it if it is one-way. `lane` is the index of the narrow range of x that they stand in.
    fn take_off_from_floor(&mut self, LaneFloor { lane, y }: LaneFloor) {
        let stages = self.stages;
        for &stage in &stages.standing {
            self.add(stage, lane, HeightRange::single(y));
        }
        let is_one_way = self.lanes.strip(lane).free.contains(y + 1);
        if is_one_way {
            self.add(stages.dropping, lane, HeightRange::single(y));
        }
    }

    /// Lets the player set off from anywhere in the column and row `spot`, at the best speeds that the level can give.
    ///
    /// The spot is *assisted*: it has something that this fill doesn't model, such as a ladder or a spring. Assuming
    /// the best keeps the proof true. The player may begin as high as the coarse fill would let them there, plus a step
    /// up.
    fn take_off_from_assisted_spot(&mut self, spot: IVec2) {
        let lanes = self.lanes;
        let stages = self.stages;
        let row = feet_heights_in_row(spot.y, self.grid);
        let mut highest_feet = row.top;
        if let Some(index) = self.grid.index(spot) {
            let points = [self.entity_take_offs.at(index), take_off_from_terrain(self.grid, self.limits, index)];
            for point in points.into_iter().flatten() {
                highest_feet = highest_feet.min(point.feet);
            }
        }
        let possible_feet = HeightRange::new(highest_feet - MAX_STEP_HEIGHT - 1, row.bottom);

        for lane in lanes.at((spot.x - 1) * TILE)..=lanes.at((spot.x + 1) * TILE) {
            let strip = lanes.strip(lane);
            if !strip.spot_columns.contains(&spot.x) {
                continue;
            }
            // Free space that doesn't reach down into the spot's row is on the far side of a ceiling.
            for heights in strip.free.parts_within(possible_feet).filter(|heights| heights.bottom >= row.top) {
                for &stage in &stages.assisted {
                    self.add(stage, lane, heights);
                }
            }
        }
    }

    /// Moves the player on by one tick, from every position that is queued for the stage `stage_index`. A stage is one
    /// moment in a flight, such as the third tick of a jump. A position is a lane (a narrow range of x) and a height of
    /// the feet.
    ///
    /// 1. Gather the queued heights by lane in `scratch`, which is empty before and after.
    /// 2. Copy them to the stages that the player can switch to, as by jumping or dashing.
    /// 3. Spread them sideways. A height that the next lane has too is skipped, since it gets further from there.
    /// 4. Move them up or down, into the next stage.
    fn advance_stage(&mut self, stage_index: usize, scratch: &mut [HeightSet]) -> Result<(), Limit> {
        let stage = &self.stages.all[stage_index];
        let pending = std::mem::take(&mut self.pending[stage_index]);
        self.work += pending.len() as u64;
        if self.work > self.max_work {
            return Err(Limit::States);
        }
        self.budget.allows(self.work.saturating_sub(FREE_WORK) / RANGES_PER_STATE, self.bytes * 2)?;

        let mut used_lanes = Vec::with_capacity(pending.len());
        for LaneHeights { lane, heights } in pending {
            if scratch[lane].is_empty() {
                used_lanes.push(lane);
            }
            scratch[lane].insert(heights);
        }

        let mut frontier = Vec::new();
        for &lane in &used_lanes {
            for heights in scratch[lane].iter() {
                for &alternative in &stage.alternatives {
                    self.add(alternative, lane, heights);
                }
                for direction in [LEFT, RIGHT] {
                    if let Some(next_lane) = scratch.get(lane.wrapping_add_signed(direction)) {
                        next_lane
                            .visit_gaps(heights, |heights| frontier.push((LaneHeights { lane, heights }, direction)));
                    }
                }
            }
        }

        let columns_per_tick = (stage.max_sideways + self.lane_width - 1) / self.lane_width;
        for (from, direction) in frontier {
            let last_column = self.lanes.all[from.lane].column + direction as i32 * columns_per_tick;
            self.move_sideways(stage, from, direction, last_column, &mut |lane, heights| {
                if scratch[lane].is_empty() {
                    used_lanes.push(lane);
                }
                scratch[lane].insert(heights);
            });
        }

        for lane in used_lanes {
            for heights in scratch[lane].iter() {
                self.move_vertically(stage, lane, heights);
            }
            scratch[lane].clear();
        }
        Ok(())
    }

    /// Does the sideways half of one tick, for a player whose feet are at any of the heights in `from`.
    ///
    /// It steps through the lanes (narrow ranges of x) in `direction`, which is -1 or 1, and calls `arrive` with each
    /// lane and the heights that get there. It stops after `last_column`, which counts lane widths and not tiles.
    /// Heights that run into a wall stop, unless the game would put the player on a floor there.
    fn move_sideways(
        &self,
        stage: &FlightStage,
        from: LaneHeights,
        direction: isize,
        last_column: i32,
        arrive: &mut impl FnMut(usize, HeightRange),
    ) {
        let lanes = self.lanes;
        let heights = from.heights;
        let mut previous_lane = from.lane;
        for lane in lanes.beyond(from.lane, direction) {
            let is_too_far = (lanes.all[lane].column - last_column) * direction as i32 > 0;
            if is_too_far {
                return;
            }
            let here = lanes.strip(previous_lane);
            let there = lanes.strip(lane);
            previous_lane = lane;
            // Lanes in one strip have the same walls, so nothing new can block the way between them.
            if std::ptr::eq(here, there) || there.free.contains_range(heights) {
                arrive(lane, heights);
                continue;
            }

            // A wall splits the range, so each part goes on by itself.
            let mut go_on = |heights: HeightRange| {
                arrive(lane, heights);
                self.move_sideways(stage, LaneHeights { lane, heights }, direction, last_column, arrive);
            };
            for unblocked in there.free.parts_within(heights) {
                go_on(unblocked);
            }
            there.free.visit_gaps(heights, |blocked| {
                // The player is lifted on to a ledge that they clip, and slips into a gap that they would fall past.
                let forgiven = HeightRange::new(blocked.top - stage.step_up, blocked.bottom + stage.max_down.max(0));
                if let Some(free_space) = here.free.range_containing(blocked.top)
                    && let Some(forgiven) = free_space.intersection(forgiven)
                {
                    for floor in there.floors_in(forgiven) {
                        go_on(HeightRange::single(floor));
                    }
                }
            });
            return;
        }
    }

    /// Does the vertical half of one tick, for a player whose feet are at any of `heights` in `lane`, a narrow range of
    /// x. `stage` says how far they can rise or fall in this tick.
    ///
    /// It marks the places that the player passes as reachable, and lands on any floor on the way. The heights at which
    /// the player survives are queued for the next tick.
    fn move_vertically(&mut self, stage: &FlightStage, lane: usize, heights: HeightRange) {
        let strip = self.lanes.strip(lane);
        let Some(free_space) = strip.free.range_containing(heights.top) else { return };
        let path = HeightRange::new(heights.top + stage.min_down.min(0), heights.bottom + stage.max_down.max(0));
        let swept = path.intersection(free_space).unwrap_or(heights);
        self.sweep(lane, swept);
        if stage.max_down >= 0 {
            for floor in strip.floors_in(swept) {
                self.land(lane, floor);
            }
        }

        let destination = HeightRange::new(heights.top + stage.min_down, heights.bottom + stage.max_down);
        if let Some(unblocked) = destination.intersection(free_space) {
            for alive in strip.safe.parts_within(unblocked) {
                self.add(stage.next, lane, alive);
            }
        }
        let hits_ceiling = destination.top < free_space.top;
        if hits_ceiling {
            if let Some(after_bump) = stage.after_bump.filter(|_| strip.safe.contains(free_space.top)) {
                self.add(after_bump, lane, HeightRange::single(free_space.top));
            }
            self.slide_round_corner(stage, lane, LEFT, free_space.top, destination);
            self.slide_round_corner(stage, lane, RIGHT, free_space.top, destination);
        }
    }

    /// Models corner correction, by which the game slides a rising player round the edge of a ceiling.
    ///
    /// The player has bumped their head in the lane (narrow range of x) `from`, with their feet at the y `blocked_at`.
    /// If the ceiling ends a short way off in `direction`, this moves them there. They then rise on toward
    /// `destination`, the heights that their feet would have reached with no ceiling.
    fn slide_round_corner(
        &mut self,
        stage: &FlightStage,
        from: usize,
        direction: isize,
        blocked_at: i32,
        destination: HeightRange,
    ) {
        let lanes = self.lanes;
        for corner in lanes.beyond(from, direction) {
            let distance = lanes.all[from.max(corner)].left - lanes.all[from.min(corner) + 1].left;
            if distance >= self.limits.tuning.corner_correction {
                return;
            }
            let Some(free_space) = lanes.strip(corner).free.range_containing(blocked_at) else { return };
            let is_still_under_ceiling = free_space.top >= blocked_at;
            if is_still_under_ceiling {
                continue;
            }

            let top = destination.top.max(free_space.top);
            for lane in lanes.beyond(from, direction).take(corner.abs_diff(from)) {
                self.sweep(lane, HeightRange::new(if lane == corner { top } else { blocked_at }, blocked_at));
            }
            let arrival = HeightRange::new(top, destination.bottom.clamp(top, blocked_at));
            for alive in lanes.strip(corner).safe.parts_within(arrival) {
                self.add(stage.next, corner, alive);
            }
            return;
        }
    }

    /// Lands the player on the floor at the y `floor`, in the lane (narrow range of x) `from`, if they survive there.
    /// They can then walk along that floor, so each of its lanes is queued as a place to jump from.
    fn land(&mut self, from: usize, floor: i32) {
        let lanes = self.lanes;
        let feet = HeightRange::single(floor);
        let can_stand_in = |&lane: &usize| {
            let strip = lanes.strip(lane);
            strip.safe.contains(floor) && strip.floors_in(feet).next().is_some()
        };
        if self.floors_stood_on[from].contains(floor) || !can_stand_in(&from) {
            return;
        }
        let to_the_left = lanes.beyond(from, LEFT).take_while(can_stand_in);
        let to_the_right = lanes.beyond(from, RIGHT).take_while(can_stand_in);
        for lane in to_the_left.chain(to_the_right).chain([from]) {
            self.floors_stood_on[lane].insert(feet);
            self.pending_landings.push(LaneFloor { lane, y: floor });
            for column in lanes.strip(lane).spot_columns.clone() {
                if let Some(spot) = self.grid.index(ivec2(column, floor / TILE - 1))
                    && self.coarse.is_footing(spot)
                {
                    self.reachable.add_marks(spot, SpotMarks::FOOTING);
                }
            }
        }
    }

    /// Records that the player's feet pass through `heights` in `lane`, a narrow range of x. If that is new, it adds
    /// the places that the body covers there to the reachable set.
    #[inline]
    fn sweep(&mut self, lane: usize, heights: HeightRange) {
        let swept = &mut self.swept[self.lanes.all[lane].strip];
        if !swept.contains_range(heights) {
            swept.insert(heights);
            self.mark_spots(lane, heights);
        }
    }

    /// Turns exact positions into spots of the proof's grid, and adds those to the reachable set. The player's feet are
    /// at `heights` in `lane`, a narrow range of x. A spot that the coarse fill ruled out is never added.
    ///
    /// If a new spot has something that this fill doesn't model, such as a ladder, it is queued as a place to set off
    /// from.
    fn mark_spots(&mut self, lane: usize, heights: HeightRange) {
        let grid = self.grid;
        let row_of = |feet: i32| cell_of(IVec2::splat(feet - 1)).y.min(grid.size.y - 1);
        for row in row_of(heights.top)..=row_of(heights.bottom) {
            let mut marks = SpotMarks::REACHED | SpotMarks::LEANED_INTO;
            let top_of_spot = (row - grid.spot_size.y + 1) * TILE;
            if heights.top - grid.body.y < top_of_spot {
                marks |= SpotMarks::HEAD_ABOVE;
            }
            for column in self.lanes.strip(lane).spot_columns.clone() {
                let Some(spot) = grid.index(ivec2(column, row)) else { continue };
                let is_new = !self.reachable.contains_any_part(spot) && self.coarse.contains_any_part(spot);
                self.reachable.add_marks(spot, self.coarse.marks(spot) & marks);
                if !is_new {
                    continue;
                }
                self.reachable.spot_count += 1;
                if self.is_assisted(spot) {
                    if self.coarse.is_footing(spot) {
                        self.reachable.add_marks(spot, SpotMarks::FOOTING);
                    }
                    self.pending_assisted_spots.push(grid.spot(spot));
                }
            }
        }
    }

    /// Returns whether anything but plain tiles can move or stop the player in the grid spot `spot`: a ladder, a wall
    /// to jump off, an entity, a shape or a material.
    ///
    /// The fine fill doesn't model those things, so it assumes the best for the player near them.
    fn is_assisted(&self, spot: usize) -> bool {
        let terrain = self.grid.terrain;
        let facts = self.grid.facts(spot);
        let surroundings = self.grid.cells_of(self.grid.spot(spot)).grown(IVec2::splat(TILE));
        facts.intersects(ASSISTING_TERRAIN)
            || (facts.contains(SpotFacts::AIDED) && self.entity_take_offs.at(spot).is_some())
            || self.is_near_a_solid[spot]
            || terrain.has_shaped_ground(surroundings)
            || surroundings.cells().any(|cell| terrain.material(cell) != 0)
    }
}
