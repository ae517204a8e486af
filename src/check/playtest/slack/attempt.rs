//! Plays a plan, and variations on it, to see whether the player gets where they should.

use std::sync::{Arc, OnceLock};

use super::plan::Plan;
use crate::check::jobs;
use crate::check::playtest::analysis::{Analysis, Situation};
use crate::check::playtest::ledges::{Footing, Place, Safety};
use crate::rules::{Area, Buttons, GameState, Status, state_after, states_along, step_into, step_with};

/// A variation may take this much longer than the plan that is known to work.
const EXTRA_TICKS: u32 = 30;
/// A landing counts only if the player can still be on their feet this many ticks later.
const STEADY_TICKS: usize = 8;

/// Where a hop should end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Landing {
    footing: Footing,
    /// The very place, if the hop goes along one footing. Otherwise anywhere on the footing will do.
    place: Option<Place>,
    /// The player's keys and powers. If the hop picks up a key, so must every variation on it.
    progress: u64,
}

impl Landing {
    /// Describes the end of a hop from the place `from` to the situation `to`.
    pub fn new(from: Place, to: Situation) -> Self {
        let place = (from.footing == to.place.footing).then_some(to.place);
        Self { footing: to.place.footing, place, progress: to.progress }
    }

    /// Returns whether the player, who is in `place` in `state`, has arrived and can stay.
    pub fn is_reached(&self, analysis: &Analysis, place: Place, state: &GameState) -> bool {
        if place == Place::GOAL {
            return true;
        }
        let must_be_able_to_stop = place.safety == Safety::Safe && state.guy().grounded;
        place.footing == self.footing
            && self.place.is_none_or(|wanted| wanted == place)
            && analysis.tracker.progress(state) == self.progress
            && (!must_be_able_to_stop || can_stop_safely(state))
    }
}

/// Returns whether a player who has just landed can avoid sliding off the ledge or into harm, either by letting go of the
/// buttons or by briefly pushing the other way.
fn can_stop_safely(state: &GameState) -> bool {
    let backward = if state.guy().velocity.x > 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let is_safe_after_braking_for = |braking_ticks: usize| {
        let inputs = (0..STEADY_TICKS).map(|tick| if tick < braking_ticks { backward } else { Buttons::NONE });
        let end = state_after(state, inputs);
        end.status() == Status::Won || (end.status() == Status::Playing && end.can_jump())
    };
    is_safe_after_braking_for(0) || is_safe_after_braking_for(STEADY_TICKS / 2)
}

/// A plan that works, with every state that it goes through.
#[derive(Clone)]
pub struct Attempt {
    pub plan: Plan,
    /// The state in which the plan begins.
    pub start: GameState,
    ticks: u32,
    /// It is empty while the states aren't needed, to save memory.
    states: OnceLock<Arc<[GameState]>>,
    /// The footings that the player is on along the way, each with the last tick at which they are.
    footings: Vec<(Footing, u32)>,
}

impl Attempt {
    /// Returns the ticks from the start of the plan to the landing.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Returns the state before each tick of the plan, and last the state of the landing.
    pub fn states(&self) -> &[GameState] {
        self.states.get_or_init(|| states_along(&self.start, self.plan.inputs().take(self.ticks as usize)).collect())
    }

    /// Frees the states along the way. They are played again when they are next asked for.
    pub fn free_states(&mut self) {
        self.states.take();
    }

    /// Returns whether `place` is on a ledge that this attempt never touches, or has left for good before `tick`. A
    /// variation that comes down there has missed.
    pub fn is_off_course(&self, place: Place, tick: u32) -> bool {
        let is_here = |&(footing, last_tick): &(Footing, u32)| footing == place.footing && tick <= last_tick;
        matches!(place.footing, Footing::Ledge(_)) && !self.footings.iter().any(is_here)
    }

    /// Returns a box round the player all through the attempt.
    pub fn extent(&self) -> Area {
        self.states().iter().map(|state| state.guy().body()).fold(self.start.guy().body(), Area::union)
    }
}

/// Judges the plans for one hop.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub analysis: &'a Analysis<'a>,
    pub landing: Landing,
}

impl Judge<'_> {
    /// Plays `plan` from `start`, and returns the attempt if the player lands within `max_ticks`. Changes that would come
    /// after the landing are dropped.
    pub async fn play(self, start: &GameState, plan: &Plan, max_ticks: u32) -> Option<Attempt> {
        let mut states = vec![start.clone()];
        let mut footings = Vec::from_iter(self.analysis.ledges.place_of(start).map(|place| (place.footing, 0)));
        let first_timed_tick = plan.changes.iter().find(|change| change.is_timed).map_or(0, |change| change.tick);
        let mut has_landed = false;
        for (tick, buttons) in (0..max_ticks + EXTRA_TICKS).zip(plan.inputs()) {
            let state = step_with(&states[tick as usize], buttons);
            if let Some(place) = self.analysis.ledges.place_of(&state) {
                has_landed = tick >= first_timed_tick && self.landing.is_reached(self.analysis, place, &state);
                footings.retain(|&(footing, _)| footing != place.footing);
                footings.push((place.footing, tick));
            }
            let is_over = has_landed || state.status() != Status::Playing;
            states.push(state);
            if is_over {
                break;
            }
        }
        jobs::work(states.len() as u64).await;
        let mut plan = plan.clone();
        plan.changes.retain(|change| (change.tick as usize) < states.len() - 1);
        let ticks = states.len() as u32 - 1;
        has_landed.then(|| Attempt {
            plan,
            start: start.clone(),
            ticks,
            states: OnceLock::from(Arc::<[GameState]>::from(states)),
            footings,
        })
    }

    /// Plays `variation` from the start of `known`, and returns the attempt if it lands too.
    pub async fn play_variation(self, known: &Attempt, variation: &Plan) -> Option<Attempt> {
        self.play(&known.start, variation, known.ticks() + variation.last_tick().saturating_sub(known.plan.last_tick()))
            .await
    }

    /// Returns whether `variation` lands from the start of `known`. Only the ticks from the first difference are played.
    pub async fn works(self, known: &Attempt, variation: &Plan) -> bool {
        let first_tick = variation.first_difference(&known.plan);
        if first_tick >= known.ticks() {
            return true;
        }
        let max_ticks = known.ticks() + variation.last_tick().saturating_sub(known.plan.last_tick()) + EXTRA_TICKS;
        let mut state = known.states()[first_tick as usize].clone();
        let mut scratch = state.clone();
        let mut has_landed = false;
        let delay = max_ticks - known.ticks();
        for (tick, buttons) in (0..max_ticks).zip(variation.inputs()).skip(first_tick as usize) {
            step_into(&state, buttons, &mut scratch);
            std::mem::swap(&mut state, &mut scratch);
            let place = self.analysis.ledges.place_of(&state);
            has_landed = place.is_some_and(|place| self.landing.is_reached(self.analysis, place, &state));
            let has_strayed = place.is_some_and(|place| known.is_off_course(place, tick.saturating_sub(delay)));
            if has_landed || has_strayed || state.status() != Status::Playing {
                break;
            }
        }
        jobs::work((state.tick() - known.states()[first_tick as usize].tick()).into()).await;
        has_landed
    }
}
