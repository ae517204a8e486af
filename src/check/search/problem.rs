//! Presents a level to `timeline::Search`: the real step function, the buttons that are worth trying, and the
//! heuristic.

use std::cell::RefCell;
use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::crates::ticks_until_crates_rest;
use super::heuristic::{Heuristic, HeuristicEstimate};
use super::near_miss::{Footprints, NearMiss};
use super::rests::ticks_until_rest_ends;
use super::sightings::Sightings;
use super::state_key::{StateKey, TICKS_PER_MOVE};
use super::walkers::{is_walker_near, ticks_until_walker_comes};
use crate::check::options::Deaths;
use crate::check::target::Target;
use crate::rules::{
    Aid, Area, Axis, Buttons, GameState, Part, Phase, RESPAWN_TICKS, Scene, Status, TILE, Tile, cell_of, state_after,
    step_into,
};
use crate::timeline::{Estimate, GRAINS, MoveOutcome, Searchable};

/// The ticks of the long wait that is tried at the coarsest grain.
const LONG_WAIT: u32 = 40;
/// The buttons that aren't directions.
const ACTION_BUTTONS: [Buttons; 4] = [Buttons::JUMP, Buttons::DASH, Buttons::A, Buttons::B];

/// A test that can end a move early. It returns `Some(true)` if a state counts as solved, `Some(false)` if it counts as
/// lost, and `None` if the search should go on.
type EarlyOutcome<'a> = Box<dyn Fn(&GameState) -> Option<bool> + Send + 'a>;

/// The state that has come nearest to the target, on the ground or in the air.
#[derive(Clone, Copy)]
struct NearestApproach {
    /// The heuristic's estimate of the ticks that were left.
    ticks: u64,
    /// The squared straight-line distance to the target, which breaks ties.
    squared_distance: u64,
    /// The heuristic's hash of the locks, powers and crates.
    progress: u64,
    cell: IVec2,
}

/// A level as a problem for `timeline::Search`. It also records where the search has taken the player.
pub struct LevelSearchProblem<'a> {
    /// With no target, the search only explores.
    target: Option<Target>,
    pub(super) heuristic: Heuristic<'a>,
    state_key: StateKey,
    /// The fewest ticks for which buttons must be held.
    hold: u32,
    first_tick: u32,
    /// Whether some entity may react to buttons that do nothing to the player, as a director does.
    entities_read_buttons: bool,
    /// A state to step into, so that a move of many ticks allocates only once.
    scratch_state: GameState,
    pub sightings: Option<&'a mut Sightings>,
    pub early_outcome: Option<EarlyOutcome<'a>>,
    deaths: Deaths,
    nearest_approach: Option<NearestApproach>,
    /// Each cell that the player has stood in, after the hash of their progress at the time.
    stood_in: FxHashSet<(u64, IVec2)>,
    footprints: Footprints,
    /// The cells in which the player has waited for a walker or a rest. Such a wait is slow to play, so each cell gets one.
    waited_in: RefCell<FxHashSet<IVec2>>,
}

impl<'a> LevelSearchProblem<'a> {
    /// Makes the problem of getting from `start` to `target`, with buttons that change at most once in `hold` ticks.
    pub(super) fn new(
        start: &GameState,
        target: Option<Target>,
        deaths: Deaths,
        heuristic: Heuristic<'a>,
        hold: u32,
    ) -> Self {
        let may_read_buttons = |part: &Part| match part.declared.aid {
            Aid::Unknown => true,
            Aid::Nothing => {
                part.declared.states.is_none() && part.phase == Phase::Others && !part.declared.is_bystander
            }
            _ => false,
        };
        Self {
            target,
            heuristic,
            state_key: StateKey::new(start.level(), hold),
            hold,
            first_tick: start.tick(),
            entities_read_buttons: start.level().parts().iter().any(may_read_buttons),
            scratch_state: start.clone(),
            sightings: None,
            early_outcome: None,
            deaths,
            nearest_approach: None,
            stood_in: FxHashSet::default(),
            footprints: Footprints::default(),
            waited_in: RefCell::default(),
        }
    }

    /// Returns each cell that the player has stood in during the search. A cell may be listed more than once.
    pub fn cells_stood_in(&self) -> Vec<IVec2> {
        self.stood_in.iter().map(|&(_, cell)| cell).collect()
    }

    /// Returns the cell to report as the furthest that the player got, when no run is found.
    ///
    /// The place where the player came nearest to the target may be in mid-air. So this returns a cell near that place
    /// in which the player stood, which is usually where the failing jump begins. It prefers a cell that was stood in
    /// with the same doors open, powers taken and crates moved.
    pub fn furthest_cell(&self) -> Option<IVec2> {
        let nearest = self.nearest_approach?;
        let remoteness = |&&(progress, cell): &&(u64, IVec2)| {
            let has_other_progress = progress != nearest.progress;
            (has_other_progress, (cell - nearest.cell).as_i64vec2().length_squared(), cell.to_array())
        };
        self.stood_in.iter().min_by_key(remoteness).map(|&(_, cell)| cell)
    }

    /// Returns the ledge that the player has most nearly reached, among those that are nearer to the target than all that
    /// they have stood on.
    pub fn near_miss(&self) -> Option<NearMiss> {
        let start = self.heuristic.waypoints.prover.start;
        let terrain = start.level().terrain();
        let body_in = |cell: IVec2| Area::of_cell(cell).standing(start.guy().size);
        let remoteness = |cell: IVec2| self.heuristic.squared_distance_to_target(body_in(cell));
        let least_so_far = self.stood_in.iter().map(|&(_, cell)| remoteness(cell)).min()?;
        let is_new_ledge = |cell: IVec2| {
            let body = body_in(cell);
            remoteness(cell) < least_so_far && terrain.is_free(body) && terrain.supports(body) && !terrain.kills(body)
        };
        let misses = self.footprints.near_misses(start.guy().size.x, is_new_ledge);
        misses.into_iter().min_by_key(|miss| {
            (miss.shortfall / (TILE / 2), remoteness(miss.cell), miss.shortfall, miss.cell.to_array())
        })
    }

    /// Calls `visit` with every combination of buttons that can have any effect in `state`. The search tries all of
    /// these at its finest level of detail.
    fn visit_all_buttons(&self, state: &GameState, visit: &mut impl FnMut(Buttons)) {
        let mut effective = Buttons::JUMP | state.ability_buttons();
        if self.entities_read_buttons {
            effective |= Buttons::DASH;
        }
        for vertical in [Buttons::NONE, Buttons::UP, Buttons::DOWN] {
            for subset in 0..1 << ACTION_BUTTONS.len() {
                let mut actions = Buttons::NONE;
                for (bit, action) in ACTION_BUTTONS.into_iter().enumerate() {
                    if subset & (1 << bit) != 0 {
                        actions |= action;
                    }
                }
                if actions - effective == Buttons::NONE {
                    visit_with_each_direction(vertical | actions, visit);
                }
            }
        }
    }

    /// Calls `visit` with the combinations of buttons that are likely to be useful in `state`. `grain` is the search's
    /// level of detail. At 0, the coarsest, the rarer combinations are left out.
    fn visit_likely_buttons(&self, state: &GameState, grain: usize, visit: &mut impl FnMut(Buttons)) {
        let level = state.level();
        let ability_buttons = state.ability_buttons();
        let is_coarsest = grain == 0;

        visit_with_each_direction(Buttons::NONE, visit);
        visit_with_each_direction(Buttons::JUMP, visit);
        let is_near_ladder = level.terrain().touches(state.guy().body().grown(IVec2::splat(TILE)), Tile::Ladder);
        if is_near_ladder {
            visit_with_each_direction(Buttons::UP, visit);
        }
        for action in [Buttons::DASH, Buttons::A, Buttons::B] {
            if !ability_buttons.has(action) {
                continue;
            }
            visit_with_each_direction(action, visit);
            let can_aim = ability_buttons.has(Buttons::UP);
            if can_aim {
                visit_with_each_direction(action | Buttons::UP, visit);
                visit_with_each_direction(action | Buttons::DOWN, visit);
            }
            if action != Buttons::DASH && !is_coarsest {
                visit_with_each_direction(action | Buttons::JUMP, visit);
            }
        }

        if may_drop_through_floor(state) {
            visit(Buttons::DOWN | Buttons::JUMP);
        }
        let entities_may_react = self.entities_read_buttons && !is_coarsest;
        let down_may_speed_fall = state.tuning().fast_fall != state.tuning().max_fall || !level.materials().is_empty();
        if is_near_ladder
            || entities_may_react
            || ability_buttons.has(Buttons::DOWN)
            || (down_may_speed_fall && !is_coarsest)
        {
            visit(Buttons::DOWN);
        }
        if !is_near_ladder && (entities_may_react || (ability_buttons.has(Buttons::UP) && !is_coarsest)) {
            visit(Buttons::UP);
        }
        if entities_may_react && !ability_buttons.has(Buttons::DASH) {
            visit(Buttons::DASH);
        }
    }

    /// Returns how long a player who stands still in `state` should wait: until the solid that they ride meets another,
    /// until the crates come to rest, until a long rest ends, or until a walker comes to bounce on.
    fn ticks_worth_waiting(&self, state: &GameState) -> Option<u32> {
        if state.guy().velocity != IVec2::ZERO {
            return None;
        }
        let waypoints = self.heuristic.waypoints;
        let cell = state.guy().body().standing_cell();
        let is_first_wait = || state.guy().grounded && self.waited_in.borrow_mut().insert(cell);
        let wait_for_walker = || {
            let may_bounce_here = waypoints.waypoints[waypoints.waypoint_at(cell)].bounce_height.is_some();
            if may_bounce_here && is_first_wait() { ticks_until_walker_comes(state) } else { None }
        };
        waypoints
            .timetable
            .ticks_to_wait_for_meeting(state)
            .or_else(|| ticks_until_crates_rest(state))
            .or_else(|| ticks_until_rest_ends(state, is_first_wait))
            .or_else(wait_for_walker)
    }

    /// Notes where the search has taken the player, to report how far they got and to test proofs against. `cell` is
    /// their cell in `state`. It is kept as the nearest approach to the target if `estimate` is the best so far. It is
    /// also added to the cells stood in, if the player is on the ground.
    fn record_position(&mut self, state: &GameState, cell: IVec2, estimate: &HeuristicEstimate) {
        let &HeuristicEstimate { ticks, progress } = estimate;
        if self.nearest_approach.is_none_or(|nearest| ticks <= nearest.ticks) {
            // Where no way leads on, every state has the same estimate, so only the straight-line distance tells them
            // apart.
            let squared_distance = self.heuristic.squared_distance_to_target(state.guy().body());
            let is_nearer =
                |nearest: NearestApproach| (ticks, squared_distance) < (nearest.ticks, nearest.squared_distance);
            if self.nearest_approach.is_none_or(is_nearer) {
                self.nearest_approach = Some(NearestApproach { ticks, squared_distance, progress, cell });
            }
        }
        self.footprints.record(cell, state.guy().body().feet());
        if state.guy().grounded {
            self.stood_in.insert((progress, cell));
        }
    }

    /// Mixes the respawn point of `state` into `hash`, if this search goes on after a death. Otherwise the respawn
    /// point can't matter.
    #[inline]
    fn with_respawn_point(&self, hash: u64, state: &GameState) -> u64 {
        match self.deaths {
            Deaths::Respawn => FxBuildHasher.hash_one((hash, state.respawn())),
            Deaths::EndTheRun => hash,
        }
    }
}

impl Searchable for LevelSearchProblem<'_> {
    type State = GameState;
    type Input = Buttons;

    /// Lists the buttons to try in `state` at `grain`, each with the ticks to hold it for. Besides short moves, it adds
    /// a few long ones that the search would seldom put together from short ones: waits, a run to the very edge, and a
    /// whole jump.
    ///
    /// `grain` is the search's level of detail, from 0, the coarsest. A finer one has shorter moves and more
    /// combinations of buttons.
    fn moves(&self, state: &GameState, grain: usize, moves: &mut Vec<(Buttons, u32)>) {
        if state.status() == Status::Dead {
            moves.push((Buttons::NONE, ticks_to_respawn(state).max(self.hold)));
            return;
        }
        // Buttons that are already down have been held long enough, so they may go on for fewer ticks than the hold.
        let is_already_held = |buttons: Buttons| buttons == state.buttons() && state.tick() > self.first_tick;
        let mut add_short_move = |buttons: Buttons| {
            let ticks = TICKS_PER_MOVE[grain];
            moves.push((buttons, if is_already_held(buttons) { ticks } else { ticks.max(self.hold) }));
        };
        if grain == GRAINS - 1 {
            self.visit_all_buttons(state, &mut add_short_move);
        } else {
            self.visit_likely_buttons(state, grain, &mut add_short_move);
        }

        if grain == 0 {
            if state.guy().grounded && self.state_key.is_waiting_worthwhile(state) {
                moves.push((Buttons::NONE, LONG_WAIT.max(self.hold)));
            }
        } else {
            let mut add_long_move = |buttons: Buttons, ticks: u32| {
                if is_already_held(buttons) || ticks >= self.hold {
                    moves.push((buttons, ticks));
                }
            };
            if grain == 1
                && let Some(ticks) = self.ticks_worth_waiting(state)
            {
                add_long_move(Buttons::NONE, ticks);
            }
            for (buttons, ticks) in long_jump_moves(state) {
                add_long_move(buttons, ticks);
            }
        }
        // Of two moves that end in the same state the search keeps the first, so put the one that changes no button
        // first.
        moves.sort_by_key(|&(buttons, _)| !is_already_held(buttons));
    }

    /// Holds `buttons` for `ticks` from the state `before`. It stops early at the target, and at anything that loses: a
    /// forbidden area, a death that ends the run, or a win that isn't the target.
    fn play(&mut self, before: &GameState, buttons: Buttons, ticks: u32) -> MoveOutcome<GameState> {
        // Each tick steps from one buffer into the other. Begin with the one that makes the last tick land in `result`.
        let mut result = before.clone();
        let (mut state, mut spare) = if ticks % 2 == 1 {
            (&mut result, &mut self.scratch_state)
        } else {
            (&mut self.scratch_state, &mut result)
        };
        step_into(before, buttons, state);
        for tick in 1..=ticks {
            if tick > 1 {
                step_into(state, buttons, spare);
                std::mem::swap(&mut state, &mut spare);
            }
            if let Some(sightings) = &mut self.sightings {
                sightings.record(state);
            }
            if self.heuristic.waypoints.avoided.iter().any(|&area| state.guy_touches(area)) {
                return MoveOutcome::Lost;
            }
            if self.target.is_some_and(|target| target.is_reached(state)) {
                return MoveOutcome::Solved(tick);
            }
            if let Some(early_outcome) = &self.early_outcome
                && let Some(is_solved) = early_outcome(state)
            {
                return if is_solved { MoveOutcome::Solved(tick) } else { MoveOutcome::Lost };
            }
            if state.status() == Status::Won || (state.status() == Status::Dead && self.deaths == Deaths::EndTheRun) {
                return MoveOutcome::Lost;
            }
        }
        MoveOutcome::Open(result)
    }

    /// Returns a hash that is equal for states which the search treats as the same. `grain` is its level of detail: at
    /// 0, the coarsest, the most states are merged.
    fn key(&self, state: &GameState, grain: usize) -> u64 {
        if state.status() == Status::Dead {
            return key_of_death(state);
        }
        let key = self.state_key.key(state, grain, &self.heuristic.waypoints.timetable);
        self.with_respawn_point(key, state)
    }

    /// Estimates how far `state` is from the target, and names the region that it is in. A dead player is judged by
    /// where they respawn.
    fn estimate(&mut self, state: &GameState) -> Estimate {
        if state.status() == Status::Dead {
            let respawned = state_after(state, (0..ticks_to_respawn(state)).map(|_| Buttons::NONE));
            return self.estimate(&respawned);
        }
        let estimate = self.heuristic.estimate(state);
        let cell = cell_of(state.guy().body().feet() - IVec2::Y);
        self.record_position(state, cell, &estimate);

        // The search spreads its effort over regions. A region is a block of two by two cells, in one situation.
        let progress = self.with_respawn_point(estimate.progress, state);
        let is_meeting_soon = self.heuristic.waypoints.timetable.is_meeting_soon(state) || is_walker_near(state);
        let region = FxBuildHasher.hash_one((progress, cell / 2, state.can_jump(), is_meeting_soon));
        Estimate { distance: estimate.ticks, region }
    }

    fn bytes(&self, state: &GameState) -> usize {
        state.bytes_per_copy() + state.unshared_bytes()
    }
}

/// Calls `visit` with `buttons` three times: with right added, with left added, and alone.
#[inline]
fn visit_with_each_direction(buttons: Buttons, visit: &mut impl FnMut(Buttons)) {
    for direction in [Buttons::RIGHT, Buttons::LEFT, Buttons::NONE] {
        visit(direction | buttons);
    }
}

/// Returns whether the player in `state` is standing on something other than solid terrain, which may be a floor to
/// drop through.
fn may_drop_through_floor(state: &GameState) -> bool {
    let terrain = state.level().terrain();
    let body = state.guy().body();
    if !state.guy().grounded {
        return false;
    }
    // On a slope the player rests on a corner, and not on the middle of their feet.
    let underfoot =
        if terrain.has_shaped_ground(body) { body.moved(IVec2::Y) } else { Area::new(body.feet(), IVec2::ONE) };
    !terrain.touches(underfoot, Tile::Solid)
}

/// Returns the search key of a state in which the player is dead. Two deaths differ only in the respawn point and in
/// the entities that outlast a death.
fn key_of_death(state: &GameState) -> u64 {
    let mut lasting = Vec::new();
    for entity in state.active().iter().chain(state.changed()) {
        let part = state.level().part(entity.id);
        if part.may_outlast_death() && !part.declared.is_bystander {
            lasting.push((entity.id, entity.mode, entity.memo));
        }
    }
    FxBuildHasher.hash_one((state.respawn(), lasting))
}

/// Returns the two moves that the longest jump is made of, for a running player who can jump. One is a run to the last
/// tick of coyote time, if an edge is near. The other is a whole held jump. Each is given as buttons and ticks.
///
/// Among short moves alone, the few that begin such a jump well are lost in the many that don't.
fn long_jump_moves(state: &GameState) -> impl Iterator<Item = (Buttons, u32)> {
    let guy = state.guy();
    let tuning = state.tuning();
    let mut run_to_edge = None;
    let mut whole_jump = None;
    if guy.velocity.x != 0 && state.can_jump() && !state.buttons().has(Buttons::JUMP) {
        let direction = if guy.velocity.x < 0 { Buttons::LEFT } else { Buttons::RIGHT };
        if let Some(ticks) = ticks_until_off_the_edge(state) {
            let ticks = ticks + tuning.coyote - 1;
            if ticks > 0 {
                run_to_edge = Some((direction, ticks));
            }
        }
        // Hold the jump through the rise and most of the fall, and leave the landing to short moves.
        let rise_ticks = tuning.held_jump(tuning.jump_speed).1;
        whole_jump = Some((direction | Buttons::JUMP, 7 * rise_ticks / 4));
    }
    run_to_edge.into_iter().chain(whole_jump)
}

/// Returns in how many ticks a player on the ground will run off its edge at their present speed. It looks only as far
/// ahead as two of the search's longest short moves, and returns `None` if the edge is further.
fn ticks_until_off_the_edge(state: &GameState) -> Option<u32> {
    let guy = state.guy();
    if !guy.grounded {
        return None;
    }
    let scene = Scene::new(state, Buttons::NONE);
    (1..=2 * TICKS_PER_MOVE[0])
        .find(|&ticks| !scene.is_supported(guy.body().along(Axis::X, ticks as i32 * guy.velocity.x)))
}

/// Returns how many ticks are left until the player respawns, in the state `dead`. It is at least 1.
fn ticks_to_respawn(dead: &GameState) -> u32 {
    RESPAWN_TICKS.saturating_sub(dead.age(dead.guy().since)).max(1)
}
