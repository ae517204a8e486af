//! On how many ticks in a row each press of one hop can be made, if he steers as best he can after it.

use glam::IVec2;

use super::atlas::{Hop, ReachabilityGraph};
use super::findings::EASY_WINDOW_TICKS;
use super::ledges::Ledge;
use super::pilot::{Care, LandingController, PRESSES};
use super::purse::PlaytestBudget;
use crate::rules::{Area, Buttons, GameState, Scene, Status, TILE, states_along, step_with};

/// No more presses of one hop than this are measured.
const MOST_PRESSES: usize = 16;
/// A press on the ground this long before he leaves it may still be part of the hop, as a dash is.
const LEAD: usize = 10;
/// A press that works from a standstill, and for this many ticks of a run from there, can be made at leisure.
const LEISURE: usize = 8;
/// How long he waits at an edge for a ride, and how often in that time he looks whether a jump would do.
const WAIT: (usize, usize) = (600, 12);
const MOST: usize = EASY_WINDOW_TICKS as usize + 1;
/// The turns of getting no nearer that a search for the rest of a flight has: usually, and in a second measurement.
const USUAL_PATIENCE: u32 = 40;
const LONG_PATIENCE: u32 = 2_000;
/// A chain of presses with a window of fewer ticks than this is measured a second time.
const SUSPICIOUSLY_TIGHT: u32 = 5;

#[derive(Clone, Copy)]
pub struct Window {
    pub ticks: u32,
    pub cell: IVec2,
}

impl Window {
    pub const EASY: Self = Self { ticks: EASY_WINDOW_TICKS + 1, cell: IVec2::ZERO };
}

/// The states in which a press may be made, one for each tick, and those to try first.
struct Approach {
    states: Vec<GameState>,
    tries: Vec<usize>,
    /// The ticks that count besides, if it works from the first.
    before: usize,
}

/// A window, and the flight from a press in its middle.
type Measured = (Window, GameState, Vec<Buttons>);

/// That of the hardest press of `hop`, which ends on `ledge`.
pub fn narrowest(atlas: &ReachabilityGraph, hop: Hop, ledge: Ledge, care: Care, purse: &PlaytestBudget) -> Window {
    let window = narrowest_with(USUAL_PATIENCE, atlas, hop, ledge, care, purse);
    if care == Care::Glance || window.ticks >= SUSPICIOUSLY_TIGHT || !has_several_presses(atlas, hop) {
        return window;
    }
    // A short search often fails to finish such a chain, which makes a press seem tighter than it is.
    let again = narrowest_with(LONG_PATIENCE, atlas, hop, ledge, care, purse);
    std::cmp::max_by_key(again, window, |window| window.ticks)
}

fn has_several_presses(atlas: &ReachabilityGraph, hop: Hop) -> bool {
    let (states, inputs) = atlas.played(hop);
    (0..inputs.len()).filter(|&at| press(&states, &inputs, at).is_some()).count() > 1
}

fn narrowest_with(
    patience: u32,
    atlas: &ReachabilityGraph,
    hop: Hop,
    ledge: Ledge,
    care: Care,
    purse: &PlaytestBudget,
) -> Window {
    let ((origin, _), arrival) = &atlas.arrivals[hop.origin.arrival];
    let (mut states, mut inputs) = atlas.played(hop);
    let (end, mut hardest) = (states[inputs.len()].clone(), Window::EASY);
    if end.deaths() > arrival.state.deaths() {
        return hardest;
    }
    let places = atlas.places.cropped_around(states.iter().map(|state| state.guy().body()));
    let pilot = LandingController::new(atlas, &places, ledge, &end, care, patience, purse);
    let left_at = (hop.origin.tick - arrival.state.tick()) as usize;
    let left_at = (left_at..inputs.len()).take_while(|&at| states[at].guy().grounded).last().unwrap_or(left_at);
    let mut from = (left_at.saturating_sub(LEAD)..=left_at)
        .rev()
        .take_while(|&at| states[at].guy().grounded)
        .last()
        .unwrap_or(left_at);
    let moves = |id| states.iter().any(|state| state.entity(id).position != end.entity(id).position);
    let rides = [*origin, ledge].iter().any(|it| matches!(*it, Ledge::Solid(id) if moves(id)));
    for count in 0..MOST_PRESSES {
        let Some((at, button)) = (from..inputs.len()).find_map(|at| Some((at, press(&states, &inputs, at)?))) else {
            break;
        };
        let held = inputs[at..].iter().take_while(|it| it.has(button)).count();
        let unpressed: Vec<Buttons> =
            (0..).zip(&inputs[at..]).map(|(tick, &it)| if tick < held { it - button } else { it }).collect();
        // He can stand over the place where he drops through.
        let drops = states[at].guy().grounded && inputs[at].has(Buttons::DOWN) && states[at + 1].guy().velocity.y > 0;
        let measured = match pilot.finish(&states[at], &unpressed).filter(|_| !states[at].buttons().has(button)) {
            Some(rest) => (Window::EASY, states[at].clone(), rest),
            None if drops && button == Buttons::JUMP && !rides => {
                (Window::EASY, states[at].clone(), inputs[at..].to_vec())
            }
            None => {
                let is_first_jump = count == 0 && button == Buttons::JUMP && states[at].can_jump();
                let measure = |approach: Option<Approach>| window(&approach?, button, &inputs[at..], &pilot);
                let run = measure(is_first_jump.then(|| run_up(&states, at, &end, *origin)));
                let is_enough = |found: &Option<Measured>| {
                    found.as_ref().is_some_and(|it| !rides || it.0.ticks > EASY_WINDOW_TICKS)
                };
                let as_played = measure((!is_enough(&run)).then(|| as_played(&states, &inputs, at, button, from)));
                let waiting = measure(
                    (is_first_jump && rides && !is_enough(&run) && !is_enough(&as_played))
                        .then(|| waiting(&states, at))
                        .flatten(),
                );
                let alone = (
                    Window { ticks: 1, cell: states[at].guy().body().standing_cell() },
                    states[at].clone(),
                    inputs[at..].to_vec(),
                );
                [run, as_played, waiting].into_iter().flatten().max_by_key(|it| it.0.ticks).unwrap_or(alone)
            }
        };
        hardest = std::cmp::min_by_key(hardest, measured.0, |it| it.ticks);
        (states, inputs) = (played(&measured.1, &measured.2), measured.2);
        from = inputs.iter().position(|it| it.has(button)).map_or(0, |at| if at <= 1 { at + 1 } else { 0 });
    }
    hardest
}

fn played(first: &GameState, inputs: &[Buttons]) -> Vec<GameState> {
    states_along(first, inputs.iter().copied()).collect()
}

/// The button that goes down in the step from the state `at`. A jump that was pressed before he landed counts too.
fn press(states: &[GameState], inputs: &[Buttons], at: usize) -> Option<Buttons> {
    let is_kept = states[at].guy().grounded && states[at].has_buffered_jump();
    let new = (inputs[at] - states[at].buttons()) | if is_kept { Buttons::JUMP } else { Buttons::NONE };
    PRESSES.into_iter().find(|&button| new.has(button))
}

/// The ticks round the one in which it was made, with what he held before it held on. None is before `first`.
fn as_played(states: &[GameState], inputs: &[Buttons], at: usize, button: Buttons, first: usize) -> Approach {
    let first = if states[at].can_jump() && states[0].guy().grounded && first > 1 { 0 } else { first }
        .max(at.saturating_sub(MOST));
    let held = inputs[at.saturating_sub(1)] - button;
    let later = played(&states[at], &[held; MOST]).into_iter().take_while(|it| it.status() == Status::Playing);
    let before = if first == 0 && button == Buttons::JUMP { states[0].tuning().jump_buffer as usize } else { 0 };
    Approach { states: states[first..at].iter().cloned().chain(later).collect(), tries: vec![at - first], before }
}

/// A run along the ledge from as far back as is of use, through the place where he jumped, until he can't.
fn run_up(states: &[GameState], at: usize, end: &GameState, origin: Ledge) -> Approach {
    let (pressed, tuning) = (states[at].guy(), states[at].tuning());
    let way = [pressed.velocity.x, end.guy().position.x - pressed.position.x, 1]
        .into_iter()
        .find(|&it| it != 0)
        .unwrap_or(1)
        .signum();
    let stood = states[..=at].iter().rfind(|it| it.guy().grounded).unwrap_or(&states[0]);
    let (scene, stride) = (Scene::new(stood, Buttons::NONE), tuning.run_speed.min(TILE / 4));
    let back = |body: &Area| {
        let next = body.moved(scene.walk(*body, -way * stride));
        (next != *body && scene.is_supported(next) && !scene.terrain().kills(next)).then_some(next)
    };
    let steps = (MOST + LEISURE) * (tuning.run_speed / stride) as usize;
    let mut first = stood.clone();
    first.force_guy_to(
        std::iter::successors(Some(stood.guy().body()), back).take(steps).last().unwrap_or(stood.guy().body()),
    );
    let run = if way > 0 { Buttons::RIGHT } else { Buttons::LEFT };
    let states = states_along(&step_with(&first, Buttons::NONE), std::iter::repeat(run));
    let states: Vec<GameState> =
        states.take_while(|it| it.can_jump() && it.status() == Status::Playing).take(3 * MOST).collect();
    let mut tries: Vec<usize> = (0..states.len()).collect();
    tries.sort_by_key(|&at| (states[at].guy().position.x - pressed.position.x).abs());
    let tries = tries
        .into_iter()
        .enumerate()
        .filter(|(rank, _)| *rank < 3 || rank % 4 == 0)
        .map(|(_, at)| at)
        .take(10)
        .collect();
    Approach {
        states,
        tries,
        before: if matches!(origin, Ledge::Solid(_)) { tuning.jump_buffer as usize } else { MOST },
    }
}

/// Standing where he jumped from, while what he rides or jumps to goes its way.
fn waiting(states: &[GameState], at: usize) -> Option<Approach> {
    let mut first = states[..=at].iter().rfind(|it| it.guy().grounded)?.clone();
    first.force_guy_to(first.guy().body());
    let states: Vec<GameState> = played(&first, &[Buttons::NONE; WAIT.0])
        .into_iter()
        .skip(1)
        .take_while(|it| it.can_jump() && it.status() == Status::Playing)
        .collect();
    Some(Approach { tries: (0..states.len()).step_by(WAIT.1).collect(), states, before: 0 })
}

/// The run of ticks round the first try that works. `hint` is what followed the press when it was played.
fn window(approach: &Approach, button: Buttons, hint: &[Buttons], pilot: &LandingController) -> Option<Measured> {
    let Approach { states, tries, before } = approach;
    let (middle, flight) = tries
        .iter()
        .enumerate()
        .find_map(|(count, &at)| Some((at, pilot.fly(states.get(at)?, button, hint, count == 0)?)))?;
    let mut flights = std::collections::VecDeque::from([(middle, flight)]);
    while flights.len() < MOST
        && let Some((at, last)) = flights.front().filter(|(at, _)| *at > 0)
        && let Some(flight) = pilot.fly(&states[at - 1], button, last, true)
    {
        flights.push_front((at - 1, flight));
    }
    while flights.len() < MOST
        && let Some((at, last)) = flights.back().filter(|(at, _)| at + 1 < states.len())
        && let Some(flight) = pilot.fly(&states[at + 1], button, last, true)
    {
        flights.push_back((at + 1, flight));
    }
    let is_from_the_first = flights[0].0 == 0 && (*before < MOST || flights.len() >= LEISURE);
    let ticks = (flights.len() + if is_from_the_first { *before } else { 0 }).min(MOST) as u32;
    let (at, flight) = flights.swap_remove_back(flights.len() / 2)?;
    Some((Window { ticks, cell: states[at].guy().body().standing_cell() }, states[at].clone(), flight))
}
