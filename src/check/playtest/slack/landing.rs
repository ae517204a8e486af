//! Steers the player to a landing on one ledge after a press, as a person would.

use std::cell::Cell;

use glam::IVec2;

use crate::check::options::Deaths;
use crate::check::playtest::budget::PlaytestBudget;
use crate::check::playtest::graph::ReachabilityGraph;
use crate::check::playtest::ledges::Ledge;
use crate::check::search::{self, LevelSearchProblem, WaypointMap};
use crate::rules::{Area, Buttons, GameState, Grip, Status, TILE, state_after, step_into, step_with};

/// The buttons whose presses are timed. Steering isn't, since the player can correct it continuously.
pub const TIMED_BUTTONS: [Buttons; 4] = [Buttons::JUMP, Buttons::DASH, Buttons::A, Buttons::B];
/// A simulated flight may last this much longer than the flight that is known to work.
const EXTRA_FLIGHT_TICKS: usize = 45;
/// Simulating this many ticks is counted as one state of the budget.
const TICKS_PER_STATE: usize = 8;
/// A landing counts only if the player can still be on their feet this many ticks later.
const STEADY_TICKS: usize = 8;
/// The player stops steering when they would come to rest within this distance of their aim.
const STEERING_TOLERANCE: i32 = TILE / 8;

/// How hard to look for a way to land after a press.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Try three heights of jump, and search only if the flight has more presses to come.
    Quick,
    /// Try five heights of jump, and search whenever steering fails.
    Thorough,
}

/// The ledge on which a hop should end.
#[derive(Clone, Copy)]
struct LandingTarget<'a> {
    graph: &'a ReachabilityGraph<'a>,
    ledge: Ledge,
    /// The player's body at the end of a flight that is known to work.
    known_body: Area,
    /// The hash of the player's progress after that flight. If it picked up a key, other flights must do so too.
    progress_hash: u64,
}

/// One simple way of flying toward the target.
#[derive(Clone, Copy)]
struct FlightStyle {
    /// How long the jump button is held.
    jump_hold_ticks: usize,
    /// Whether to rise above the target before steering toward it, so as not to hit its underside.
    rises_first: bool,
}

/// Finds inputs that land the player on the target ledge of one hop.
pub struct LandingController<'a> {
    target: LandingTarget<'a>,
    effort: Effort,
    stall_limit: u32,
    budget: &'a PlaytestBudget<'a>,
    /// The part of the level around the hop.
    waypoints: &'a WaypointMap<'a>,
    /// The problem of landing on the target. It is made for the first search, and reused for its distance table.
    problem: Cell<Option<LevelSearchProblem<'a>>>,
}

impl<'a> LandingController<'a> {
    /// Creates a controller that steers the player on to `ledge`. `landed` is the last state of a flight that is known
    /// to get there. `effort` says how many ways of steering to try, and a search gives up after `stall_limit` turns in
    /// a row without progress.
    pub fn new(
        graph: &'a ReachabilityGraph,
        waypoints: &'a WaypointMap,
        ledge: Ledge,
        landed: &GameState,
        effort: Effort,
        stall_limit: u32,
        budget: &'a PlaytestBudget,
    ) -> Self {
        let progress_hash = graph.progress.progress_hash(landed);
        let target = LandingTarget { graph, ledge, known_body: landed.guy().body(), progress_hash };
        Self { target, effort, stall_limit, budget, waypoints, problem: Cell::new(None) }
    }

    /// Returns inputs that press `button` in `state` and then land the player on the target, if it can find any.
    ///
    /// `hint` is a flight that worked after the same press on another tick. This first repeats the hint, then tries
    /// steering for the target, and last, if `may_search` is set, runs a search.
    pub fn press_and_land(
        &self,
        state: &GameState,
        button: Buttons,
        hint: &[Buttons],
        may_search: bool,
    ) -> Option<Vec<Buttons>> {
        // The hint may begin with a tick that releases the button.
        let hint = match hint {
            [first, second, ..] if !first.has(button) && second.has(button) => &hint[1..],
            _ => hint,
        };
        let press_buttons = hint.first().copied().unwrap_or_default() | button;

        // A button that is held must be released for a tick before it can be pressed.
        let mut inputs = Vec::new();
        if state.buttons().has(button) {
            inputs.push(state.buttons() - button);
        }
        let ready = state_after(state, inputs.iter().copied());

        let repeat_hint = |tick, _: &GameState| if tick == 0 { press_buttons } else { input_or_last(hint, tick) };
        let mut flight = self.simulate(&ready, hint.len(), repeat_hint);
        if flight.is_none() {
            flight = self.land_by_steering(&ready, button, press_buttons, hint.len());
        }
        // Steering can't make further presses, so a flight that needs them gets a search even in a quick measurement.
        if flight.is_none() && may_search && (self.effort == Effort::Thorough || has_later_presses(hint)) {
            flight = self.land_by_search(&ready, press_buttons);
        }
        inputs.extend(flight?);
        Some(inputs)
    }

    /// Plays `inputs` from `state`, holding the last of them if they run out. Returns the inputs up to the landing if
    /// they land the player on the target.
    pub fn replay_until_landed(&self, state: &GameState, inputs: &[Buttons]) -> Option<Vec<Buttons>> {
        self.simulate(state, inputs.len(), |tick, _| input_or_last(inputs, tick))
    }

    /// Tries to land the player on the target ledge by simple steering, and returns the inputs of the first flight that
    /// does.
    ///
    /// `button` is the one whose timing is being measured, and `press_buttons` is everything that is held as it goes
    /// down in `state`. If it is the jump, several heights are tried. `expected_ticks` is about how long the flight
    /// should take.
    fn land_by_steering(
        &self,
        state: &GameState,
        button: Buttons,
        press_buttons: Buttons,
        expected_ticks: usize,
    ) -> Option<Vec<Buttons>> {
        let (_, rise_ticks) = state.tuning().held_jump(state.tuning().jump_speed);
        let rise_ticks = rise_ticks as usize;
        // A full jump comes first, then a half and a tap, then the heights between those.
        let jump_holds = [usize::MAX, rise_ticks / 2, rise_ticks / 5 + 1, 2 * rise_ticks / 3, rise_ticks / 3 + 1];
        let holds_to_try = match self.effort {
            _ if button != Buttons::JUMP => &jump_holds[..1],
            Effort::Quick => &jump_holds[..3],
            Effort::Thorough => &jump_holds[..],
        };
        for &jump_hold_ticks in holds_to_try {
            for rises_first in [false, true] {
                let style = FlightStyle { jump_hold_ticks, rises_first };
                let choose = |tick, state: &GameState| self.target.buttons_in_flight(state, tick, press_buttons, style);
                if let Some(flight) = self.simulate(state, expected_ticks, choose) {
                    return Some(flight);
                }
            }
        }
        None
    }

    /// Presses `press_buttons` in `state`, and searches for the rest of a flight to the target. Returns all its inputs.
    fn land_by_search(&self, state: &GameState, press_buttons: Buttons) -> Option<Vec<Buttons>> {
        let after_press = step_with(state, press_buttons);
        let target = self.target;
        let problem = self.problem.take().unwrap_or_else(|| {
            let aim = vec![target.search_area(&after_press)];
            let mut problem =
                search::problem_toward(self.waypoints, None, aim, Deaths::EndTheRun, self.budget.remaining());
            problem.early_outcome = Some(Box::new(move |state| target.flight_outcome(state, true)));
            problem
        });
        let (rest_of_flight, problem) = self.budget.search(problem, &after_press, self.stall_limit);
        self.problem.set(Some(problem));
        let mut flight = vec![press_buttons];
        flight.extend(rest_of_flight?.inputs());
        Some(flight)
    }

    /// Plays a flight from `start`, calling `choose_buttons` with the number and the state of each tick. Returns the
    /// inputs if the player lands on the target. It gives up if the flight takes much longer than `expected_ticks`.
    fn simulate(
        &self,
        start: &GameState,
        expected_ticks: usize,
        choose_buttons: impl Fn(usize, &GameState) -> Buttons,
    ) -> Option<Vec<Buttons>> {
        self.budget.spend((expected_ticks / TICKS_PER_STATE) as u64 + 1);
        let mut state = start.clone();
        let mut scratch = start.clone();
        let mut inputs = Vec::new();
        let mut has_been_airborne = false;
        for tick in 0..expected_ticks + EXTRA_FLIGHT_TICKS {
            let buttons = choose_buttons(tick, &state);
            inputs.push(buttons);
            step_into(&state, buttons, &mut scratch);
            std::mem::swap(&mut state, &mut scratch);
            has_been_airborne |= !state.guy().grounded;
            if let Some(has_succeeded) = self.target.flight_outcome(&state, has_been_airborne) {
                return has_succeeded.then_some(inputs);
            }
        }
        None
    }
}

impl LandingTarget<'_> {
    /// Returns the buttons to hold on one `tick` of a steered flight that begins by pressing `press_buttons`.
    fn buttons_in_flight(&self, state: &GameState, tick: usize, press_buttons: Buttons, style: FlightStyle) -> Buttons {
        // Left and right are left out of the press, since the steering below chooses them.
        let action = if tick == 0 {
            press_buttons - (Buttons::LEFT | Buttons::RIGHT)
        } else if tick < style.jump_hold_ticks {
            press_buttons & Buttons::JUMP
        } else {
            Buttons::NONE
        };
        let is_rising_below_target = state.guy().velocity.y < 0 && state.guy().body().max.y > self.known_body.max.y;
        if style.rises_first && is_rising_below_target { action } else { action | self.steering(state) }
    }

    /// Returns left, right or no button: whichever brings the player to a stop over the target ledge.
    fn steering(&self, state: &GameState) -> Buttons {
        let guy = state.guy();
        let player_x = guy.body().centre().x;
        let known_x = self.known_body.centre().x;
        let aim_x = match self.graph.ledges.safe_landing_area(self.ledge, state) {
            // A solid may have moved since the known landing, so aim for the nearest safe part of it.
            Some(area) if matches!(self.ledge, Ledge::Solid(_)) => player_x.clamp(area.min.x, area.max.x),
            Some(area) => known_x.clamp(area.min.x, area.max.x),
            None => known_x,
        };
        let deceleration = (state.tuning().air_grip.stop / Grip::SUBUNITS).max(1);
        let stopping_distance = guy.velocity.x * guy.velocity.x.abs() / (2 * deceleration);
        let shortfall = aim_x - player_x - stopping_distance;
        if shortfall.abs() < STEERING_TOLERANCE {
            Buttons::NONE
        } else if shortfall < 0 {
            Buttons::LEFT
        } else {
            Buttons::RIGHT
        }
    }

    /// Judges a flight that has got to `state`. Returns `Some(true)` if the player has won or landed safely on the target,
    /// `Some(false)` if they have died or landed badly, and `None` if the flight isn't over.
    ///
    /// `has_been_airborne` says whether they have left the ground yet. Until then, standing on another ledge isn't a
    /// bad landing.
    fn flight_outcome(&self, state: &GameState, has_been_airborne: bool) -> Option<bool> {
        if state.status() != Status::Playing {
            return Some(state.status() == Status::Won);
        }
        let ledge = self.graph.ledges.ledge_under_player(state)?;
        // The progress must match too: if the known flight picked up a key, so must this one.
        if ledge == self.ledge && self.graph.progress.progress_hash(state) == self.progress_hash {
            Some(can_stop_safely(state))
        } else if has_been_airborne {
            Some(false)
        } else {
            None
        }
    }

    /// Returns the box that a search for a landing heads for. On ground, that is the safe part of the ledge within two
    /// tiles of the known landing. On anything else, such as a platform, it is the known landing itself.
    fn search_area(&self, state: &GameState) -> Area {
        if matches!(self.ledge, Ledge::Ground(_))
            && let Some(safe) = self.graph.ledges.safe_landing_area(self.ledge, state)
        {
            let nearby = self.known_body.grown(IVec2::X * 2 * TILE);
            return Area { min: nearby.min.max(safe.min - 1), max: nearby.max.min(safe.max + 1) };
        }
        self.known_body
    }
}

/// Returns the input for `tick`, or the last input if there are too few.
fn input_or_last(inputs: &[Buttons], tick: usize) -> Buttons {
    inputs.get(tick).or(inputs.last()).copied().unwrap_or_default()
}

/// Returns whether `inputs` newly press jump, dash or another action button after their first tick, as a double jump
/// does.
fn has_later_presses(inputs: &[Buttons]) -> bool {
    inputs.array_windows().any(|&[before, after]| TIMED_BUTTONS.iter().any(|&button| (after - before).has(button)))
}

/// Returns whether a player who has just landed can avoid sliding off the ledge or into harm, either by letting go of the
/// buttons or by briefly pushing the other way.
pub fn can_stop_safely(state: &GameState) -> bool {
    let backward = if state.guy().velocity.x > 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let is_safe_after_braking_for = |braking_ticks: usize| {
        let inputs = (0..STEADY_TICKS).map(|tick| if tick < braking_ticks { backward } else { Buttons::NONE });
        let end = state_after(state, inputs);
        end.status() == Status::Won || (end.status() == Status::Playing && end.can_jump())
    };
    is_safe_after_braking_for(0) || is_safe_after_braking_for(STEADY_TICKS / 2)
}
