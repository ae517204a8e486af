//! Wins a crowded level a leg at a time. Each is searched for in a likeness in which only what is near is awake, and is then
//! played on the real state. So the crowd is stepped once along the run, and not once for every try.

use std::cell::Cell;

use glam::IVec2;

use super::{Places, Spent, pursue};
use crate::check::budget::Budget;
use crate::check::options::Deaths;
use crate::rules::{Buttons, GameState, Status, TILE, state_after, step_into};
use crate::timeline::{Puzzle, Search, Tape};

/// With fewer awake than this, a plain search is quick enough.
const CROWD: usize = 150;
/// A leg ends this far from where it began, and sees twice as far.
const LEG: IVec2 = IVec2::splat(36 * TILE);
/// The last ticks of a leg are left to the next, since they may lead to a death.
const TAIL: u32 = 60;
/// Turns of getting no nearer, after which the plain search takes over.
const PATIENCE: u32 = 3_000;

/// A run that has got to the target on the real step, if one is found; and how many states that took.
pub fn in_legs(places: &Places, budget: Budget) -> (Option<Tape<Buttons>>, u64) {
    let (start, target, hold) = (places.proof.start, budget.options.target, budget.options.hold);
    if start.awake().len() < CROWD {
        return (None, 0);
    }
    let (mut state, mut spare, mut run, mut states) = (start.clone(), start.clone(), Tape::default(), 0);
    let (within, mut least) = (&Cell::new(start.guy().body()), u64::MAX);
    let mut problem = super::problem(places, Some(target), target.areas(start).0, Deaths::EndTheRun, budget);
    problem.judge = Some(Box::new(|state: &GameState| (!within.get().overlaps(state.guy().body())).then_some(true)));
    loop {
        let distance = problem.estimate(&state).distance;
        if distance >= std::mem::replace(&mut least, distance) {
            return (None, states);
        }
        within.set(state.guy().body().grown(LEG));
        let likeness = state.likeness(within.get().grown(LEG));
        let mut search = Search::new(problem, likeness.clone());
        let patience = budget.patience.min(PATIENCE);
        let found = pursue(&mut search, Budget { patience, ..budget }, Spent { states, bytes: 0 }, |_| false);
        (states, problem) = (states + search.states(), search.puzzle);
        let Ok(mut leg) = found else { return (None, states) };
        if !target.is_reached(&state_after(&likeness, leg.inputs())) {
            leg.truncate(leg.ticks().saturating_sub(TAIL));
            let too_short = leg.runs().last().map_or(0, |(_, ticks)| if ticks < hold { ticks } else { 0 });
            leg.truncate(leg.ticks() - too_short);
        }
        for buttons in leg.inputs() {
            step_into(&state, buttons, &mut spare);
            std::mem::swap(&mut state, &mut spare);
            run.push(buttons, 1);
            let is_avoided = places.avoided.iter().any(|&area| state.guy_touches(area));
            if is_avoided || target.is_reached(&state) || state.status() != Status::Playing {
                return (Some(run).filter(|_| !is_avoided && target.is_reached(&state)), states);
            }
        }
    }
}
