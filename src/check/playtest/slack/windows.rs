//! Measures the *window* of each press in a hop: the number of consecutive ticks on which the press works, if the player
//! steers well afterwards.
//!
//! # How it works
//!
//! For each press of the hop, in order:
//!
//! 1. If the hop works without the press, the press is ignored.
//! 2. An *approach* lists the states, one for each tick, in which the player could make the press.
//! 3. Starting from a state in which the press works, earlier and later states are tried until it fails.
//! 4. The flight from the middle of that window replaces the rest of the hop. Later presses are therefore measured on
//!    the assumption that this one was made well.

use std::collections::VecDeque;

use glam::IVec2;

use super::approach::{Approach, MAX_WINDOW_TICKS};
use super::landing::{Effort, LandingController, TIMED_BUTTONS};
use crate::check::playtest::budget::PlaytestBudget;
use crate::check::playtest::changes::player_cell;
use crate::check::playtest::findings::{EASY_WINDOW_TICKS, Slack};
use crate::check::playtest::graph::{Hop, PlayedRun, ReachabilityGraph};
use crate::check::playtest::ledges::Ledge;
use crate::rules::{Buttons, GameState};

/// The most presses of one hop that are measured.
const MAX_PRESSES: usize = 16;
/// A press up to this long before the player leaves the ground counts as part of the hop, as a dash off an edge should.
const LEAD_IN_TICKS: usize = 10;
/// The usual stall limit of a search for a landing after a press.
const USUAL_STALL_LIMIT: u32 = 40;
/// The stall limit of such a search when a suspiciously tight hop is measured again.
const LONG_STALL_LIMIT: u32 = 2_000;
/// A hop of several presses is measured again if its window is narrower than this.
const SUSPICIOUSLY_TIGHT_TICKS: u32 = 5;

/// How exactly one press must be timed.
#[derive(Clone, Copy)]
pub struct PressWindow {
    /// The number of consecutive ticks on which the press works, up to one more than [`EASY_WINDOW_TICKS`].
    pub ticks: u32,
    /// Where the player is in the middle of the window.
    pub cell: IVec2,
    /// The button that is pressed. It is `None` in [`PressWindow::EASY`].
    pub button: Option<Buttons>,
}

impl PressWindow {
    /// The window of a hop that needs no exact timing.
    pub const EASY: Self = Self { ticks: EASY_WINDOW_TICKS + 1, cell: IVec2::ZERO, button: None };

    /// Turns the timing of a level's hardest press into the result that is reported: either easy, or tight with its
    /// number of ticks and its cell.
    pub fn as_slack(self) -> Slack {
        if self.ticks > EASY_WINDOW_TICKS { Slack::Easy } else { Slack::Tight(self.ticks, self.cell) }
    }
}

/// A button that goes down during a run.
#[derive(Clone, Copy)]
struct TimedPress {
    /// The index of the run's input in which the button goes down.
    index: usize,
    button: Buttons,
}

/// The window of a press, with a way to finish the hop from the middle of that window.
struct MeasuredPress {
    window: PressWindow,
    state: GameState,
    /// The inputs that lead from `state` to the landing.
    flight: Vec<Buttons>,
}

/// Measures how exactly `hop`, a move on to the ledge `target`, must be timed. A button press's window is the number of
/// ticks in a row on which it works, and this returns the narrowest among the hop's presses.
pub fn narrowest_window(
    graph: &ReachabilityGraph,
    hop: Hop,
    target: Ledge,
    effort: Effort,
    budget: &PlaytestBudget,
) -> PressWindow {
    let measure = |stall_limit| measure_all_presses(graph, hop, target, effort, stall_limit, budget);
    let window = measure(USUAL_STALL_LIMIT);
    // A short search often fails to finish a chain of presses, which makes the first ones seem tighter than they are.
    if effort == Effort::Thorough
        && window.ticks < SUSPICIOUSLY_TIGHT_TICKS
        && has_several_presses(&graph.replay_hop(hop))
    {
        let second_window = measure(LONG_STALL_LIMIT);
        if second_window.ticks > window.ticks {
            return second_window;
        }
    }
    window
}

/// Measures each button press of `hop`, a move on to the ledge `target`. Returns the narrowest window, which is the
/// number of ticks in a row on which a press works.
///
/// Each press is measured as if those before it were made in the middle of their windows. A search for a landing gives
/// up after `stall_limit` turns in a row without progress.
fn measure_all_presses(
    graph: &ReachabilityGraph,
    hop: Hop,
    target: Ledge,
    effort: Effort,
    stall_limit: u32,
    budget: &PlaytestBudget,
) -> PressWindow {
    let arrival = &graph.arrivals[hop.take_off.arrival];
    let mut run = graph.replay_hop(hop);
    let landed = run.last_state().clone();
    // Dying takes no timing.
    if landed.deaths() > arrival.visit.state.deaths() {
        return PressWindow::EASY;
    }
    let waypoints = graph.waypoints.cropped_around(run.states.iter().map(|state| state.guy().body()));
    let meter = PressMeter {
        controller: LandingController::new(graph, &waypoints, target, &landed, effort, stall_limit, budget),
        take_off_ledge: arrival.node.ledge,
        landed: &landed,
        involves_moving_solid: moves_during(arrival.node.ledge, &run) || moves_during(target, &run),
    };

    let mut narrowest = PressWindow::EASY;
    let mut first_index = lead_in_start(&run, (hop.take_off.tick - arrival.visit.state.tick()) as usize);
    for press_number in 0..MAX_PRESSES {
        let Some(press) = (first_index..run.inputs.len()).find_map(|index| press_at(&run, index)) else { break };
        let measured = meter.measure(&run, press, press_number == 0, first_index);
        if measured.window.ticks < narrowest.ticks {
            narrowest = measured.window;
        }
        // The new run begins with the press that was just measured, perhaps after a tick that releases its button. If
        // the press was needless, the run doesn't begin with it, and nothing is skipped.
        run = PlayedRun::new(&measured.state, measured.flight);
        first_index = match run.inputs.iter().position(|buttons| buttons.has(press.button)) {
            Some(index @ 0..=1) => index + 1,
            _ => 0,
        };
    }
    narrowest
}

/// Returns whether `ledge` is a solid entity, such as a platform, that moves in the course of `run`.
fn moves_during(ledge: Ledge, run: &PlayedRun) -> bool {
    let Ledge::Solid(id) = ledge else { return false };
    let final_position = run.last_state().entity(id).position;
    run.states.iter().any(|state| state.entity(id).position != final_position)
}

/// Returns the first tick of `run` whose button presses count as part of its jump or fall to the next ledge. That is up
/// to [`LEAD_IN_TICKS`] before the player leaves the ground, so that a dash off an edge is included.
///
/// `standing_index` is a tick shortly before take-off at which the player is standing.
fn lead_in_start(run: &PlayedRun, standing_index: usize) -> usize {
    let is_grounded = |index: &usize| run.states[*index].guy().grounded;
    let take_off = (standing_index..run.inputs.len()).take_while(is_grounded).last().unwrap_or(standing_index);
    let earliest = take_off.saturating_sub(LEAD_IN_TICKS);
    (earliest..=take_off).rev().take_while(is_grounded).last().unwrap_or(take_off)
}

/// Returns the jump, dash or other action button that `run` newly presses with its input at `index`, if there is one.
///
/// A jump that was pressed just before landing counts as being pressed on the tick when it takes effect.
fn press_at(run: &PlayedRun, index: usize) -> Option<TimedPress> {
    let before = &run.states[index];
    let mut newly_down = run.inputs[index] - before.buttons();
    if before.guy().grounded && before.has_buffered_jump() {
        newly_down |= Buttons::JUMP;
    }
    let button = TIMED_BUTTONS.into_iter().find(|&button| newly_down.has(button))?;
    Some(TimedPress { index, button })
}

fn has_several_presses(run: &PlayedRun) -> bool {
    (0..run.inputs.len()).filter_map(|index| press_at(run, index)).count() > 1
}

/// Measures the presses of one hop.
struct PressMeter<'a> {
    controller: LandingController<'a>,
    take_off_ledge: Ledge,
    /// The state in which the hop is known to end.
    landed: &'a GameState,
    /// Whether the hop begins or ends on something that moves, so that the player may have to wait for the right moment.
    involves_moving_solid: bool,
}

impl PressMeter<'_> {
    /// Measures the window of one `press` of `run`: the number of ticks in a row on which it could be made and still
    /// lead to the landing.
    ///
    /// `first_index` is the earliest input of the run that it could be moved to. `is_first_press` says whether it is
    /// the first press on the way to the next ledge, and so may be the take-off.
    fn measure(&self, run: &PlayedRun, press: TimedPress, is_first_press: bool, first_index: usize) -> MeasuredPress {
        let state = &run.states[press.index];
        let played_flight = &run.inputs[press.index..];
        let result = |window, flight| MeasuredPress { window, state: state.clone(), flight };

        // If the player lands just as well without the press, it needs no timing.
        if let Some(flight) =
            self.controller.replay_until_landed(state, &without_first_press(played_flight, press.button))
            && !state.buttons().has(press.button)
        {
            return result(PressWindow::EASY, flight);
        }
        // To drop through a one-way platform, the player can stand still and press at leisure.
        let drops_through_platform = press.button == Buttons::JUMP
            && state.guy().grounded
            && played_flight[0].has(Buttons::DOWN)
            && run.states[press.index + 1].guy().velocity.y > 0;
        if drops_through_platform && !self.involves_moving_solid {
            return result(PressWindow::EASY, played_flight.to_vec());
        }

        let is_take_off = is_first_press && press.button == Buttons::JUMP && state.can_jump();
        self.widest_over_approaches(run, press, is_take_off, first_index).unwrap_or_else(|| {
            // The press is known to work on the one tick on which it was played.
            let window = PressWindow { ticks: 1, cell: player_cell(state), button: Some(press.button) };
            result(window, played_flight.to_vec())
        })
    }

    /// Tries several ways of coming up to `press`, and returns the most forgiving: the one with the most ticks on which
    /// the press works. `first_index` is the earliest input of `run` that the press could be moved to.
    ///
    /// A jump from the ground (`is_take_off`) is tried with a run-up first. The approach that was really played comes
    /// next, and waiting for a moving platform last. The later ones are skipped once a result is good enough.
    fn widest_over_approaches(
        &self,
        run: &PlayedRun,
        press: TimedPress,
        is_take_off: bool,
        first_index: usize,
    ) -> Option<MeasuredPress> {
        let measure = |approach: Approach| self.measure_with(&approach, press.button, &run.inputs[press.index..]);
        // With a moving solid, a narrow window may only mean that the approach came at a bad moment.
        let is_good_enough =
            |found: &MeasuredPress| !self.involves_moving_solid || found.window.ticks > EASY_WINDOW_TICKS;

        let mut results = Vec::new();
        if is_take_off {
            results.extend(measure(Approach::run_up(run, press.index, self.landed, self.take_off_ledge)));
        }
        if !results.iter().any(is_good_enough) {
            results.extend(measure(Approach::as_played(run, press.index, press.button, first_index)));
        }
        if is_take_off && self.involves_moving_solid && !results.iter().any(is_good_enough) {
            results.extend(Approach::waiting(run, press.index).and_then(measure));
        }
        results.into_iter().max_by_key(|found| found.window.ticks)
    }

    /// Measures for how many ticks in a row pressing `button` leads to a landing on the target. `approach` holds the
    /// state at each tick on which it could be pressed.
    ///
    /// This finds one state in which the press works, and then tries earlier and later ones until it fails. Returns
    /// `None` if it works in none of the likeliest states. `played_flight` holds the inputs that followed the press
    /// when the route was found.
    fn measure_with(&self, approach: &Approach, button: Buttons, played_flight: &[Buttons]) -> Option<MeasuredPress> {
        let states = &approach.states;
        let (mut first, flight) = approach.indices_to_try.iter().enumerate().find_map(|(attempt, &index)| {
            // A search is slow, so only the likeliest state gets one.
            let may_search = attempt == 0;
            Some((index, self.controller.press_and_land(states.get(index)?, button, played_flight, may_search)?))
        })?;

        // `flights[i]` lands the player after a press in `states[first + i]`. Each is the hint for its neighbour.
        let mut flights = VecDeque::from([flight]);
        while flights.len() < MAX_WINDOW_TICKS
            && first > 0
            && let Some(flight) = self.controller.press_and_land(&states[first - 1], button, flights.front()?, true)
        {
            flights.push_front(flight);
            first -= 1;
        }
        while flights.len() < MAX_WINDOW_TICKS
            && let Some(next_state) = states.get(first + flights.len())
            && let Some(flight) = self.controller.press_and_land(next_state, button, flights.back()?, true)
        {
            flights.push_back(flight);
        }

        let ticks = approach.window_ticks(first, flights.len());
        let middle = flights.len() / 2;
        let state = states[first + middle].clone();
        let window = PressWindow { ticks, cell: player_cell(&state), button: Some(button) };
        Some(MeasuredPress { window, state, flight: flights.remove(middle)? })
    }
}

/// Returns `inputs` with `button` released for as long as it is held at their start. Later presses of it are kept.
fn without_first_press(inputs: &[Buttons], button: Buttons) -> Vec<Buttons> {
    let mut changed = inputs.to_vec();
    for buttons in changed.iter_mut().take_while(|buttons| buttons.has(button)) {
        *buttons -= button;
    }
    changed
}
