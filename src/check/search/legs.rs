//! Wins a crowded level a leg at a time. Each is searched for in a likeness in which only what is near is awake, and is then
//! played on the real state. So the crowd is stepped once along the run, and not once for every try.

use std::cell::Cell;

use glam::IVec2;

use super::{SearchCost, WaypointMap, run_search};
use crate::check::budget::Budget;
use crate::check::options::Deaths;
use crate::rules::{Buttons, GameState, Status, TILE, state_after, step_into};
use crate::timeline::{Search, Searchable, Tape};

/// With fewer awake than this, a plain search is quick enough.
const CROWD: usize = 150;
/// A leg ends this far from where it began, and sees twice as far.
const LEG: IVec2 = IVec2::splat(36 * TILE);
/// The last ticks of a leg are left to the next, since they may lead to a death.
const TAIL: u32 = 60;
/// Turns of getting no nearer, after which the plain search takes over.
const PATIENCE: u32 = 3_000;

/// A run that has got to the target on the real step, if one is found; and how many states that took.
pub fn in_legs(places: &WaypointMap, budget: Budget) -> (Option<Tape<Buttons>>, u64) {
    let (start, target, hold) = (places.prover.start, budget.options.target, budget.options.hold);
    if start.active().len() < CROWD {
        return (None, 0);
    }
    let (mut state, mut spare, mut run, mut states) = (start.clone(), start.clone(), Tape::default(), 0);
    let (within, mut least) = (&Cell::new(start.guy().body()), u64::MAX);
    let mut problem = super::problem_toward(places, Some(target), target.areas(start).0, Deaths::EndTheRun, budget);
    problem.early_outcome =
        Some(Box::new(|state: &GameState| (!within.get().overlaps(state.guy().body())).then_some(true)));
    loop {
        let distance = problem.estimate(&state).distance;
        if distance >= std::mem::replace(&mut least, distance) {
            return (None, states);
        }
        within.set(state.guy().body().grown(LEG));
        let likeness = state.culled_copy(within.get().grown(LEG));
        let mut search = Search::new(problem, likeness.clone());
        let patience = budget.stall_limit.min(PATIENCE);
        let found = run_search(
            &mut search,
            Budget { stall_limit: patience, ..budget },
            SearchCost { states, bytes: 0 },
            |_| false,
        );
        (states, problem) = (states + search.states_explored(), search.problem);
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
