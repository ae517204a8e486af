//! The navigation graph: a rough model of how the player moves between waypoints, with the locks, powers and crates as
//! they are.
//!
//! A *node* is a waypoint together with a *stage*. A stage is a step of the [`JumpModel`], or the one after its last,
//! which is standing. So the graph knows that the player can't fly, and leads round ledges that are too high and gaps
//! that are too wide.
//!
//! The real player may do better than the model. So the graph also lets them *cheat*, by flying between any
//! neighbouring waypoints at a high cost. That way every waypoint that might lead to a target has a distance.

use bitflags::bitflags;

use super::jump::{JumpModel, JumpStep};
use super::waypoints::{NO_WAYPOINT, Waypoint, WaypointMap};
use crate::check::budget::Budget;
use crate::check::declared::pushable_solids;
use crate::check::options::Limit;
use crate::check::proof::flight::MovementLimits;
use crate::check::proof::grid::{SIDES, SpotFacts};
use crate::rules::{GameState, Power, Reach, Solidity, TILE};

/// If the graph would have more nodes than this, the jump model is left out and the player is assumed to fly.
const MAX_NODES: usize = 12_000_000;

/// The cost of a move that the model thinks is impossible. No honest edge costs this much, and no edge costs three
/// times as much.
pub const CHEAT_TICKS: u32 = 500;
/// The cost of rising or falling one row.
const TICKS_PER_ROW: u32 = 2;
const TAKE_OFF_TICKS: u32 = 4;
/// The cost of climbing or swimming one tile.
const CLIMBING_TICKS: u32 = 6;
const WALL_JUMP_TICKS: u32 = 16;
/// The cost of riding a moving solid for one tile. It is tiny, so that the player stays on even while the solid goes
/// the wrong way.
const RIDING_TICKS: u32 = 2;
/// The cost of getting on to a moving solid, which stands for the wait until it comes.
pub const BOARDING_TICKS: u32 = 200;
/// The cost of waiting for a block to give way underfoot.
const CRUMBLING_TICKS: u32 = 30;

/// How many columns a wall jump throws the player away from the wall.
const WALL_JUMP_COLUMNS: usize = 2;

// Indexes into `SIDES`.
const LEFT: usize = 0;
const RIGHT: usize = 1;
const ABOVE: usize = 2;
const BELOW: usize = 3;
/// The feature that says that a waypoint is blocked on its [`LEFT`], and on its [`RIGHT`].
const BLOCKED_SIDES: [WaypointFeatures; 2] = [WaypointFeatures::BLOCKED_LEFT, WaypointFeatures::BLOCKED_RIGHT];

bitflags! {
    /// What a waypoint offers the player.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct WaypointFeatures: u16 {
        /// Something below stops a fall, even if it kills.
        const FLOOR = 1;
        /// Ground that the player can stand on and live.
        const GROUND = 1 << 1;
        /// A ladder or water.
        const CLIMBABLE = 1 << 2;
        const WATER = 1 << 3;
        /// A wall that the player can jump off.
        const WALL = 1 << 4;
        /// Spikes, or something else that the run must avoid.
        const DANGER = 1 << 5;
        /// The top of a moving solid passes here.
        const RIDE = 1 << 6;
        /// The inside of a solid that may give way.
        const BLOCK = 1 << 7;
        /// Ground that may lead up or down a row.
        const SLOPE = 1 << 8;
        /// The player doesn't fit one column to the left.
        const BLOCKED_LEFT = 1 << 9;
        /// The player doesn't fit one column to the right.
        const BLOCKED_RIGHT = 1 << 10;
    }
}

impl WaypointFeatures {
    /// Works out what the player can use, or must avoid, at a `waypoint` (a place that the search plans through).
    /// `facts` gives the terrain there, and `reach` says what the player's abilities can do, such as climbing.
    /// `has_ride` says whether the top of a moving solid passes there.
    fn of(waypoint: &Waypoint, facts: SpotFacts, reach: &Reach, has_ride: bool) -> Self {
        let has = |fact: SpotFacts| facts.contains(fact);
        let has_safe_ground = has(SpotFacts::SAFE_GROUND) || (has(SpotFacts::GROUND) && reach.survives_harm);
        let mut features = Self::empty();
        features.set(Self::FLOOR, has(SpotFacts::GROUND) || waypoint.is_on_solid);
        features.set(Self::GROUND, has_safe_ground || waypoint.is_on_solid);
        features.set(Self::CLIMBABLE, has(SpotFacts::SWIM) || (has(SpotFacts::LADDER) && reach.climb_speed.is_some()));
        features.set(Self::WATER, has(SpotFacts::SWIM));
        features.set(Self::WALL, has(SpotFacts::WALL) && reach.wall_jump.is_some());
        features.set(Self::DANGER, has(SpotFacts::SPIKES) || waypoint.is_avoided);
        features.set(Self::RIDE, has_ride);
        features.set(Self::BLOCK, waypoint.is_in_solid);
        features.set(Self::SLOPE, has(SpotFacts::SHAPED_GROUND));
        features
    }

    /// Returns whether the player can stay here at any time, on ground, on a ladder or in water.
    #[inline]
    fn has_fixed_footing(self) -> bool {
        self.intersects(Self::GROUND | Self::CLIMBABLE)
    }

    /// Returns whether the player can stay here at least some of the time, which includes riding a moving solid.
    #[inline]
    fn has_footing(self) -> bool {
        self.intersects(Self::GROUND | Self::CLIMBABLE | Self::RIDE)
    }

    /// Returns the extra ticks that route planning charges for entering this place from above or on a ladder. Only
    /// danger, such as spikes, costs anything. It costs as much as an impossible move, so that routes go round it.
    #[inline]
    fn danger_cost(self) -> u32 {
        if self.contains(Self::DANGER) { CHEAT_TICKS } else { 0 }
    }

    /// Returns the extra ticks that route planning charges for entering this place from the side or from below. Danger,
    /// such as spikes, costs as much as an impossible move. So does a crumbling block, because it gives way only under
    /// the player's feet.
    #[inline]
    fn entry_cost(self) -> u32 {
        if self.intersects(Self::DANGER | Self::BLOCK) { CHEAT_TICKS } else { 0 }
    }
}

/// All that a [`NavigationGraph`] needs to know of a state of the game.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    /// For each of the prover's locks, whether it is shut.
    shut_locks: Vec<bool>,
    power: Power,
    /// The waypoints that are on top of a crate or a shut door, in order.
    on_solids: Vec<usize>,
}

impl Layout {
    /// Describes `state`, in which each of the prover's locks is shut if its entry in `shut_locks` is true.
    pub fn new(map: &WaypointMap, state: &GameState, shut_locks: Vec<bool>) -> Self {
        let crates = pushable_solids(state.level()).map(|part| part.entity.id);
        let mut on_solids = Vec::new();
        for solid in crates.chain(map.prover.shut_doors(&shut_locks)).map(|id| state.entity(id)) {
            if solid.solidity != Solidity::None {
                let spots = map.prover.grid.with_feet(solid.body(), solid.position.y, solid.position.y);
                on_solids.extend(spots.map(|spot| map.waypoint_of_spot(spot)));
            }
        }
        // These are the blocks that a lever reveals.
        let open_locks = map.prover.locks.iter().zip(&shut_locks).filter(|&(_, &is_shut)| !is_shut);
        for part in open_locks.flat_map(|(lock, _)| &lock.doors).map(|&id| state.level().part(id)) {
            if part.declared.states.is_some() && part.entity.solidity == Solidity::None {
                let spots =
                    map.prover.grid.with_feet(part.entity.body(), part.entity.position.y, part.entity.position.y);
                on_solids.extend(spots.map(|spot| map.waypoint_of_spot(spot)));
            }
        }
        on_solids.sort_unstable();
        Self { shut_locks, power: state.moveset().power, on_solids }
    }
}

/// The moves between waypoints, for one state of the locks, powers and crates. Its edges are computed as they are
/// needed.
pub struct NavigationGraph {
    pub jump: JumpModel,
    /// The ticks that it takes to run one tile.
    pub ticks_per_column: u32,
    /// The stage in which a jump from the ground begins.
    pub jump_stage: usize,
    /// The features of each waypoint, by its number.
    pub features: Vec<WaypointFeatures>,
    /// The neighbour of each waypoint on each of its [`SIDES`], or [`NO_WAYPOINT`].
    neighbours: Vec<[u32; 4]>,
    has_wall_jump: bool,
}

impl NavigationGraph {
    /// Builds a rough model of how the player can move between the places in `map`, from which the search estimates
    /// distances. The doors, the crates and the player's powers are as `layout` says.
    pub fn new(map: &WaypointMap, layout: &Layout, budget: Budget) -> Result<Self, Limit> {
        let limits = MovementLimits::as_far_as_declared(map.prover.start.level(), layout.power);
        let tuning = &limits.tuning;
        let (grid, _turn) = map.grid.with_doors(map.prover, &layout.shut_locks, budget)?;
        let shut_doors = map.prover.shut_doors(&layout.shut_locks);

        let mut features = vec![WaypointFeatures::empty(); map.waypoints.len()];
        let mut neighbours = vec![[NO_WAYPOINT as u32; 4]; map.waypoints.len()];
        for (number, waypoint) in map.waypoints.iter().enumerate().skip(1) {
            budget.poll_occasionally(number)?;
            let facts = grid.facts(waypoint.spot as usize);
            if !facts.contains(SpotFacts::FREE) {
                continue;
            }
            let has_ride = waypoint.ride.is_some_and(|id| !shut_doors.contains(&id));
            features[number] = WaypointFeatures::of(waypoint, facts, &limits.reach, has_ride);
            let spot = grid.spot(waypoint.spot as usize);
            for side in [LEFT, RIGHT] {
                features[number].set(BLOCKED_SIDES[side], grid.free_index(spot + SIDES[side]).is_none());
            }
            // Link both ways to the left and above. The other two sides are linked when their own turn comes.
            for (side, opposite) in [(LEFT, RIGHT), (ABOVE, BELOW)] {
                let is_open = grid.neighbour(spot, SIDES[side]).is_some();
                let other = if is_open { map.waypoint_at(spot + SIDES[side]) } else { NO_WAYPOINT };
                neighbours[number][side] = other as u32;
                neighbours[other][opposite] = number as u32;
            }
        }
        neighbours[NO_WAYPOINT] = [NO_WAYPOINT as u32; 4];

        for &waypoint in &layout.on_solids {
            features[waypoint] |= WaypointFeatures::FLOOR | WaypointFeatures::GROUND;
        }

        let highest_bounce = map.waypoints.iter().filter_map(|waypoint| waypoint.bounce_height).max();
        let bounce_speed = highest_bounce.map_or(0, |height| tuning.launch_speed(height + TILE / 2));
        let mut jump = JumpModel::new(&limits, bounce_speed.max(tuning.jump_speed));
        if (jump.steps.len() + 1) * map.waypoints.len() > MAX_NODES {
            jump = JumpModel::default();
        }
        let jump_rise = tuning.held_jump(tuning.jump_speed).0 + i64::from(jump.air_move_rise);
        Ok(Self {
            jump_stage: jump.first_stage_rising_at_most((jump_rise / i64::from(TILE)) as usize),
            jump,
            ticks_per_column: (TILE / tuning.run_speed).max(1) as u32,
            features,
            neighbours,
            has_wall_jump: limits.reach.wall_jump.is_some(),
        })
    }

    /// Returns about how much memory the graph takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.features[..]) + size_of_val(&self.neighbours[..])
    }

    /// Returns the stage of a player who is standing, climbing or swimming. It comes after all the stages of the jump.
    #[inline]
    pub fn standing_stage(&self) -> usize {
        self.jump.steps.len()
    }

    /// Returns how many nodes the graph has for each place: one for each step of the modelled jump, and one for
    /// standing.
    #[inline]
    pub fn stage_count(&self) -> usize {
        self.standing_stage() + 1
    }

    /// Returns the waypoint on one `side` of `waypoint`, if the player can pass between the two.
    #[inline]
    fn neighbour(&self, waypoint: usize, side: usize) -> Option<usize> {
        let other = self.neighbours[waypoint][side] as usize;
        (other != NO_WAYPOINT).then_some(other)
    }

    /// Returns `waypoint`, followed by the waypoints on one `side` of it from which a wall jump could have come.
    fn within_a_wall_jump(&self, waypoint: usize, side: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(waypoint), move |&last| self.neighbour(last, side)).take(WALL_JUMP_COLUMNS + 1)
    }

    /// Returns the stages in which the player is supported at `waypoint`, or has just pushed off: standing, after a
    /// wall jump, and after a bounce. A waypoint is the number of a place, and a stage is the index of a step of the
    /// modelled jump, or one more for standing.
    pub fn take_off_stages(&self, map: &WaypointMap, waypoint: usize) -> impl Iterator<Item = usize> {
        let mut nearby = self.within_a_wall_jump(waypoint, LEFT).chain(self.within_a_wall_jump(waypoint, RIGHT));
        let is_near_wall = nearby.any(|other| self.features[other].contains(WaypointFeatures::WALL));
        let after_wall_jump = is_near_wall.then_some(self.jump_stage);
        std::iter::once(self.standing_stage()).chain(after_wall_jump).chain(self.bounce_stage(map, waypoint))
    }

    /// Returns the step of the modelled jump at which a bounce at `waypoint` starts the player, if anything bounces
    /// them there. Only the highest jump in the level is modelled, so a lower bounce joins it part of the way up.
    #[inline]
    fn bounce_stage(&self, map: &WaypointMap, waypoint: usize) -> Option<usize> {
        let bounce_height = map.waypoints[waypoint].bounce_height?;
        let rows = bounce_height.saturating_add(self.jump.air_move_rise + TILE / 2) / TILE;
        Some(self.jump.first_stage_rising_at_most(rows as usize))
    }

    /// Returns the stages in which the player is falling, and so can land, bounce or catch a wall.
    #[inline]
    fn falling_stages(&self) -> impl Iterator<Item = usize> {
        (self.jump.apex_stage()..self.standing_stage()).filter(|&stage| self.jump.steps[stage] == JumpStep::Down)
    }

    /// Calls `visit` for each move that leads to one node of the graph, so that distances can be worked out backward
    /// from the target. A node is a `waypoint` (the number of a place) and a `stage` (a step of the modelled jump, or
    /// standing).
    ///
    /// `visit` gets the waypoint and the stage that the move comes from, and its cost in ticks. `can_board` says
    /// whether the player may land on a moving solid.
    #[inline]
    pub fn visit_edges_into(
        &self,
        map: &WaypointMap,
        waypoint: usize,
        stage: usize,
        can_board: bool,
        mut visit: impl FnMut(usize, usize, u32),
    ) {
        if stage == self.jump.apex_stage() {
            self.visit_edges_into_apex(map, waypoint, &mut visit);
        }
        if stage == self.standing_stage() {
            self.visit_edges_into_standing(map, waypoint, can_board, &mut visit);
            return;
        }
        if stage == self.jump_stage {
            self.visit_edges_into_jump(waypoint, &mut visit);
        }
        if Some(stage) == self.bounce_stage(map, waypoint) {
            for falling in self.falling_stages() {
                visit(waypoint, falling, TAKE_OFF_TICKS);
            }
            visit(waypoint, self.standing_stage(), TAKE_OFF_TICKS);
        }
        if stage > 0 {
            self.visit_edges_of_jump_step(waypoint, stage - 1, &mut visit);
        }
        // The last steps of the jump repeat in a long fall, so its last step leads back to here.
        if stage == self.jump.loop_stage {
            self.visit_edges_of_jump_step(waypoint, self.standing_stage() - 1, &mut visit);
        }
    }

    /// Calls `visit` for each move that leaves the player at the place `waypoint` as if at the top of a jump, with no
    /// rise left. It passes the place and the stage of a jump that the move comes from, and its cost in ticks.
    ///
    /// The moves are a drop from just above, a teleport or a throw, and a *cheat*. A cheat flies in from any neighbour
    /// at a high cost, in case the real player can do better than this model.
    #[inline]
    fn visit_edges_into_apex(&self, map: &WaypointMap, waypoint: usize, visit: &mut impl FnMut(usize, usize, u32)) {
        let here = self.features[waypoint];
        // With no jump model the player is assumed to fly, so that isn't cheating.
        let flying_ticks = if self.jump.steps.is_empty() { self.ticks_per_column } else { CHEAT_TICKS };
        for side in 0..SIDES.len() {
            if let Some(other) = self.neighbour(waypoint, side) {
                visit(other, self.jump.apex_stage(), flying_ticks + here.danger_cost());
            }
        }
        if let Some(above) = self.neighbour(waypoint, ABOVE)
            && self.features[above].has_footing()
        {
            let drop_ticks = if here.contains(WaypointFeatures::BLOCK) { CRUMBLING_TICKS } else { TAKE_OFF_TICKS };
            visit(above, self.standing_stage(), drop_ticks + here.danger_cost());
        }
        if let Some(sources) = map.warp_sources.get(&waypoint) {
            for &source in sources {
                for stage in 0..self.stage_count() {
                    visit(source, stage, TAKE_OFF_TICKS + here.danger_cost());
                }
            }
        }
    }

    /// Visits the edges that leave the player standing at `waypoint`: a landing, and a walk, a climb or a ride from a
    /// neighbour. `can_board` says whether the player may land on a moving solid.
    ///
    /// `visit` gets the place and the stage (a step of the jump, or standing) that each move comes from, and its cost
    /// in ticks.
    #[inline]
    fn visit_edges_into_standing(
        &self,
        map: &WaypointMap,
        waypoint: usize,
        can_board: bool,
        visit: &mut impl FnMut(usize, usize, u32),
    ) {
        let here = self.features[waypoint];
        let standing = self.standing_stage();
        let boarding_ticks = if here.has_fixed_footing() { 0 } else { BOARDING_TICKS };
        if here.has_fixed_footing() || (can_board && here.has_footing()) {
            for falling in self.falling_stages() {
                visit(waypoint, falling, boarding_ticks);
            }
        }
        for side in 0..SIDES.len() {
            let Some(other) = self.neighbour(waypoint, side) else { continue };
            let there = self.features[other];
            let in_both = here & there;
            let is_sideways = side == LEFT || side == RIGHT;
            let can_walk =
                is_sideways && here.has_footing() && there.has_footing() && (here | there).has_fixed_footing();
            if can_walk {
                let boarding_ticks = if there.has_fixed_footing() { boarding_ticks } else { 0 };
                visit(other, standing, self.ticks_per_column + here.entry_cost() + boarding_ticks);
            } else if in_both.contains(WaypointFeatures::SLOPE) {
                visit(other, standing, here.danger_cost());
            } else if in_both.contains(WaypointFeatures::CLIMBABLE) {
                visit(other, standing, CLIMBING_TICKS + here.danger_cost());
            } else if in_both.contains(WaypointFeatures::RIDE) {
                let is_same_ride = map.waypoints[waypoint].ride == map.waypoints[other].ride;
                let is_already_aboard = is_same_ride && !there.has_fixed_footing();
                visit(other, standing, RIDING_TICKS + if is_already_aboard { 0 } else { boarding_ticks });
            }
        }
    }

    /// Calls `visit` for each move that begins a jump at the place `waypoint`: from ground, a ladder, water or a moving
    /// solid there, and off a wall nearby. It passes the place and the stage (a step of the jump, or standing) that the
    /// move comes from, and its cost in ticks.
    #[inline]
    fn visit_edges_into_jump(&self, waypoint: usize, visit: &mut impl FnMut(usize, usize, u32)) {
        let here = self.features[waypoint];
        if here.has_footing() {
            // Jumping off a ladder or out of water is as awkward as a wall jump.
            let can_stand = here.intersects(WaypointFeatures::GROUND | WaypointFeatures::RIDE);
            visit(waypoint, self.standing_stage(), if can_stand { TAKE_OFF_TICKS } else { WALL_JUMP_TICKS });
        }
        if !self.has_wall_jump {
            return;
        }
        // A wall jump throws the player two columns out, unless they meet another wall first.
        for (side, opposite) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
            let meets_other_wall = here.contains(BLOCKED_SIDES[opposite]);
            for (columns, source) in self.within_a_wall_jump(waypoint, side).enumerate() {
                let ends_here = columns == WALL_JUMP_COLUMNS || meets_other_wall;
                if ends_here && self.features[source].contains(WaypointFeatures::WALL | BLOCKED_SIDES[side]) {
                    for falling in self.falling_stages() {
                        visit(source, falling, WALL_JUMP_TICKS + here.entry_cost());
                    }
                }
            }
        }
    }

    /// Calls `visit` for each way of arriving at the place `waypoint` by one step of the modelled jump. A jump is a
    /// list of steps up, across and down, and `stage` is the index of this one. `visit` gets the place that the step
    /// begins in, `stage`, and the cost in ticks.
    ///
    /// The player may skip a step up or across for free, by staying in place. They can't skip a step down.
    #[inline(always)]
    fn visit_edges_of_jump_step(&self, waypoint: usize, stage: usize, visit: &mut impl FnMut(usize, usize, u32)) {
        let here = self.features[waypoint];
        match self.jump.steps[stage] {
            JumpStep::Up => {
                visit(waypoint, stage, 0);
                if let Some(below) = self.neighbour(waypoint, BELOW) {
                    visit(below, stage, TICKS_PER_ROW + here.entry_cost());
                }
            }
            JumpStep::Across => {
                visit(waypoint, stage, 0);
                for side in [LEFT, RIGHT] {
                    if let Some(other) = self.neighbour(waypoint, side) {
                        visit(other, stage, self.ticks_per_column + here.entry_cost());
                    }
                }
            }
            JumpStep::Down => {
                if let Some(above) = self.neighbour(waypoint, ABOVE)
                    && !self.features[above].contains(WaypointFeatures::FLOOR)
                {
                    visit(above, stage, TICKS_PER_ROW + here.danger_cost());
                }
            }
        }
    }
}
