//! What a player does on the ground before a jump: wait for things to settle, back up, and run.

use glam::IVec2;

use super::aims::flight_range;
use super::flight::{Aim, Steering};
use crate::check::playtest::analysis::{Analysis, Situation};
use crate::check::playtest::changes::{crates_in, hash_of_changes_in, slowest_recovery};
use crate::check::playtest::ledges::{Footing, Place, Safety};
use crate::rules::{Area, Buttons, GameState, Grip, Status, TILE, state_after, step_with};
use crate::timeline::Tape;

/// The longest wait for the player to come to rest.
const MAX_BRAKING_TICKS: u32 = 120;
/// The longest wait for a crumbled block to grow back, or for a cutscene to end.
const MAX_SETTLING_TICKS: u32 = 600;
/// The longest walk or run within one place.
const MAX_RUN_TICKS: usize = 300;
/// The longest that a crate is pushed without a stop.
const MAX_PUSHING_TICKS: u32 = 900;
/// The player backs up out of a place for at least this long, so that an early jump can be tried.
const MIN_RUN_UP_TICKS: u32 = 16;
/// Jumps are tried at this distance apart along a run.
const TAKE_OFF_SPACING: i32 = 3 * TILE;

/// A run in progress from the state that is being expanded.
#[derive(Clone)]
pub struct Run {
    pub state: GameState,
    pub inputs: Tape<Buttons>,
    /// The tick of the run at which the player last stood still.
    pub rest_tick: Option<u32>,
}

impl Run {
    pub fn new(start: &GameState) -> Self {
        Self { state: start.clone(), inputs: Tape::default(), rest_tick: None }
    }

    pub fn step(&mut self, buttons: Buttons) {
        self.state = step_with(&self.state, buttons);
        self.inputs.push(buttons, 1);
    }

    /// Returns this run with `more` played after it.
    pub fn followed_by(&self, more: &Tape<Buttons>) -> Self {
        let inputs = self.inputs.runs().chain(more.runs()).collect();
        Self { state: state_after(&self.state, more.inputs()), inputs, rest_tick: self.rest_tick }
    }

    /// Records that the player is standing still now.
    pub fn at_rest(self) -> Self {
        Self { rest_tick: Some(self.inputs.ticks()), ..self }
    }

    /// Returns this run followed by `buttons` for as long as it took to get to the state `later`.
    fn extended_to(&self, later: &GameState, buttons: Buttons) -> Self {
        let mut inputs = self.inputs.clone();
        inputs.push(buttons, later.tick() - self.state.tick());
        Self { state: later.clone(), inputs, rest_tick: self.rest_tick }
    }
}

/// Holds no buttons until `is_done` accepts the state, the player dies or wins, or `max_ticks` have passed.
pub fn idle_until(mut run: Run, max_ticks: u32, is_done: impl Fn(&GameState) -> bool) -> Run {
    for _ in 0..max_ticks {
        if run.state.status() != Status::Playing || is_done(&run.state) {
            break;
        }
        run.step(Buttons::NONE);
    }
    run
}

/// Returns whether the player has let go of the buttons, and isn't moving by themselves.
pub fn has_stopped(state: &GameState) -> bool {
    state.buttons() == Buttons::NONE && state.guy().velocity == IVec2::ZERO && !state.has_buffered_jump()
}

/// Lets go of the buttons in `place`, and waits until the player and the crates are at rest and crumbled blocks have
/// grown back. On something that carries the player away, it waits only until they have stopped running.
pub fn settle(analysis: &Analysis, run: &Run, place: Place) -> Run {
    let mut stopped = idle_until(run.clone(), MAX_BRAKING_TICKS, has_stopped);
    // Only the next tick shows whether something is carrying the player.
    stopped.step(Buttons::NONE);
    let nearby = analysis.surroundings(place, &run.state);
    let is_settled = |state: &GameState| {
        let is_carried = state.guy().moved != IVec2::ZERO && !state.is_in_cutscene();
        let crates_rest = crates_in(nearby, state).all(|entity| entity.moved == IVec2::ZERO);
        is_carried || (crates_rest && slowest_recovery(state).is_none() && !state.is_in_cutscene())
    };
    let settled = idle_until(stopped.clone(), MAX_SETTLING_TICKS, is_settled);
    // An enemy may not leave the player in peace for so long.
    if settled.state.status() == Status::Playing { settled.at_rest() } else { stopped.at_rest() }
}

/// Walks from the end of `run` in `direction`, far enough out of the place of `from` for a full run-up, and stops. It
/// stops sooner if going on would change anything or be unsafe, and stays put if the player can't stop at all.
pub fn back_up(analysis: &Analysis, run: &Run, from: Situation, direction: Buttons) -> Run {
    if run.rest_tick.is_none() {
        return run.clone();
    }
    let tuning = run.state.tuning();
    let ticks_to_full_speed = (tuning.run_speed * Grip::SUBUNITS / tuning.ground_grip.start.max(1)) as u32;
    let nearby = analysis.surroundings(from.place, &run.state);
    let is_unchanged = |state: &GameState| {
        analysis.tracker.progress(state) == from.progress
            && hash_of_changes_in(nearby, state) == hash_of_changes_in(nearby, &run.state)
            && crates_in(nearby, state).all(|entity| entity.position == run.state.entity(entity.id).position)
    };
    let safe_place = |state: &GameState| {
        let is_on_ride = matches!(from.place.footing, Footing::Solid(_));
        let place = analysis.ledges.place_of(state).filter(|_| state.guy().grounded && !state.has_warped())?;
        let is_safe = place.safety == Safety::Safe && place != Place::GOAL;
        (is_safe && (!is_on_ride || place.footing == from.place.footing)).then_some(place)
    };

    let mut states = vec![run.state.clone()];
    let mut ticks_outside = 0;
    while states.len() < MAX_RUN_TICKS && ticks_outside < MIN_RUN_UP_TICKS.max(ticks_to_full_speed) {
        let next = step_with(&states[states.len() - 1], direction);
        let Some(place) = safe_place(&next) else { break };
        let is_blocked = next.guy().velocity.x == 0 && states.len() > 2;
        if is_blocked || (states.len() % 4 == 0 && !is_unchanged(&next)) {
            break;
        }
        ticks_outside += u32::from(place != from.place);
        states.push(next);
    }
    // Stopping takes some room, so let go ever earlier until the player stops in time.
    let mut ticks_early = 0;
    while ticks_early + 1 < states.len() {
        let walked = run.extended_to(&states[states.len() - 1 - ticks_early], direction);
        let stopped = idle_until(walked, MAX_BRAKING_TICKS, |state| has_stopped(state) || !state.guy().grounded);
        if safe_place(&stopped.state).is_some() && is_unchanged(&stopped.state) {
            return stopped.at_rest();
        }
        ticks_early += 2 + ticks_early / 2;
    }
    run.clone()
}

/// A straight run through one place.
pub struct RunUp {
    /// The run up to the moment of setting off.
    pub rest: Run,
    pub direction: Buttons,
    /// The state at each tick, from setting off until the player leaves the place or is stopped.
    states: Vec<GameState>,
    /// The indexes in `states` at which the player is in the place, or has just run off it, and can jump.
    can_jump_at: Vec<usize>,
    /// Whether the run ends on more of the same footing, and not at an edge, a wall or a danger.
    pub goes_on: bool,
}

impl RunUp {
    /// Runs in `direction` from the end of `rest`, through the place of `from`.
    pub fn new(analysis: &Analysis, rest: Run, from: Situation, direction: Buttons) -> Self {
        let mut run_up =
            Self { states: vec![rest.state.clone()], rest, direction, can_jump_at: Vec::new(), goes_on: false };
        // A ride takes the player from one of its places to the next while they run along it.
        let is_ride = matches!(from.place.footing, Footing::Solid(id) if !analysis.ledges.is_fixed(id));
        let is_here = |place: Place| place == from.place || (is_ride && place.footing == from.place.footing);
        for index in 0..MAX_RUN_TICKS {
            let state = &run_up.states[index];
            let has_entered = !run_up.can_jump_at.is_empty();
            match analysis.ledges.place_of(state) {
                Some(place) if is_here(place) => {
                    let has_changed_something =
                        has_entered && !is_ride && index % 4 == 0 && analysis.situation_in(place, state) != from;
                    run_up.can_jump_at.push(index);
                    if has_changed_something {
                        break;
                    }
                }
                Some(place) if has_entered || place == Place::GOAL => {
                    run_up.goes_on = place.footing == from.place.footing;
                    break;
                }
                Some(_) => {}
                None if has_entered && state.can_jump() && state.status() == Status::Playing => {
                    run_up.can_jump_at.push(index)
                }
                None => break,
            }
            let recent = &run_up.states[index.saturating_sub(4)..];
            if index >= 4 && recent.iter().all(|earlier| earlier.guy().position == state.guy().position) {
                break;
            }
            run_up.states.push(step_with(state, direction));
        }
        run_up
    }

    fn run_to(&self, index: usize) -> Run {
        self.rest.extended_to(&self.states[index], self.direction)
    }

    pub fn last(&self) -> Run {
        self.run_to(self.states.len() - 1)
    }

    /// If this run ends in pushing a crate, returns it with the crate pushed on until it stops or the ground ends.
    pub fn pushed_to_the_end(&self) -> Option<Run> {
        let is_pushing = |state: &GameState| {
            let ahead = state.guy().body().moved(IVec2::X * self.direction.across() * TILE / 4);
            state.guy().grounded && crates_in(ahead, state).any(|entity| entity.moved.x != 0)
        };
        let mut run = self.last();
        let ticks_before = run.inputs.ticks();
        while is_pushing(&run.state) && run.inputs.ticks() < ticks_before + MAX_PUSHING_TICKS {
            run.step(self.direction);
        }
        (run.inputs.ticks() > ticks_before).then_some(run)
    }

    /// Returns a box round the player at both ends of the run.
    pub fn extent(&self) -> Area {
        self.states[0].guy().body().union(self.states[self.states.len() - 1].guy().body())
    }

    /// Returns the run up to the last tick at which the player stands in the place.
    pub fn last_on_ground(&self) -> Option<Run> {
        Some(self.run_to(*self.can_jump_at.iter().rfind(|&&index| self.states[index].guy().grounded)?))
    }

    /// Returns the run up to each tick at which a jump is worth trying: the last one, and one every few tiles before.
    pub fn take_offs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        // Before a danger, the very last tick is already too late.
        let is_fatal = self.states[self.states.len() - 1].status() == Status::Dead;
        for &index in self.can_jump_at.iter().rev().skip(if is_fatal { 4 } else { 0 }) {
            let x = self.states[index].guy().position.x;
            if runs.last().is_none_or(|later| (later.state.guy().position.x - x).abs() >= TAKE_OFF_SPACING) {
                runs.push(self.run_to(index));
            }
        }
        runs
    }

    /// Returns the likeliest ways of getting to `aim` from this run: the run so far, how to steer, and what to hold.
    pub fn take_offs_toward(&self, aim: Aim) -> Vec<(Run, Steering, Buttons)> {
        let (Some(&first), Some(&last)) = (self.can_jump_at.first(), self.can_jump_at.last()) else {
            return Vec::new();
        };
        let sign = self.direction.across();
        let near_end = if sign > 0 { aim.area.min.x } else { aim.area.max.x };
        let distance_at = |index: usize| (near_end - self.states[index].guy().body().centre().x) * sign;
        let last_state = &self.states[last];
        let rise = last_state.guy().body().max.y - aim.area.max.y;
        let mut ways = Vec::new();
        // The latest tick that is at least `distance` before the aim. Beyond this place, the next one does better.
        let mut add_way = |distance: i32, steering: Steering, held: Buttons| {
            let index = self.can_jump_at.iter().rfind(|&&index| distance_at(index) >= distance);
            let index = index.copied().or((first == 0 && distance_at(first) > -aim.area.size().x).then_some(first));
            if let Some(index) = index.filter(|&index| index != last || !self.goes_on) {
                ways.push((self.run_to(index), steering, held));
            }
        };
        if aim.is_ladder && rise.abs() <= TILE {
            add_way(TILE, Steering::Toward(aim), if rise < 0 { Buttons::DOWN } else { Buttons::UP });
        }
        if rise >= -TILE || !self.goes_on {
            add_way(flight_range(last_state).x.min(9 * TILE) / 3, Steering::Toward(aim), Buttons::JUMP);
        }
        if rise > TILE {
            add_way(5 * TILE / 4, Steering::UpAndToward(aim), Buttons::JUMP);
        } else if rise < 0
            && !last_state.guy().grounded
            && let Some(&edge) = self.can_jump_at.iter().find(|&&index| !self.states[index].guy().grounded)
        {
            ways.push((self.run_to(edge), Steering::Toward(aim), Buttons::NONE));
        }
        ways
    }
}
