//! Wins a level with many active entities one *leg*, or stretch, at a time.
//!
//! Each leg is searched for in a copy of the state in which only the nearby entities are active, and is then played on
//! the real state. So the whole crowd is stepped once along the run, and not once for every move that the search tries.

use glam::IVec2;

use super::{SearchCost, WaypointMap, problem_toward, run_search};
use crate::check::budget::Budget;
use crate::check::options::Deaths;
use crate::rules::{Buttons, Status, TILE, state_after, step_into};
use crate::timeline::{Search, Searchable, Tape};

/// With fewer active entities than this, a plain search is quick enough.
const MIN_ACTIVE_ENTITIES: usize = 150;
/// A leg ends this far from where it began. Entities up to twice as far away are kept active in its search.
const LEG_LENGTH: IVec2 = IVec2::splat(36 * TILE);
/// This many ticks are dropped from the end of a leg, because they may lead to a death that its search didn't get to.
const DROPPED_TICKS: u32 = 60;
/// If a leg's search goes this many turns without progress, the plain search takes over.
const STALL_LIMIT: u32 = 3_000;

/// The result of [`search_in_legs`].
pub struct LegSearchResult {
    /// A run that has reached the target in the real level, if one was found.
    pub run: Option<Tape<Buttons>>,
    /// How many states the searches looked at.
    pub states: u64,
}

/// Searches for a run without deaths one *leg*, or stretch of the level, at a time. It does nothing unless the level
/// has so many active entities that a plain search would be slow.
///
/// Each leg is searched for with only the nearby entities active, and is then played on the real state. It gives up as
/// soon as a leg fails, or ends no nearer to the target than the one before.
pub async fn search_in_legs(waypoints: &WaypointMap<'_>, budget: Budget<'_>) -> LegSearchResult {
    let start = waypoints.prover.start;
    let target = budget.options.target;
    let mut result = LegSearchResult { run: None, states: 0 };
    if start.active().len() < MIN_ACTIVE_ENTITIES {
        return result;
    }
    let leg_budget = Budget { stall_limit: budget.stall_limit.min(STALL_LIMIT), ..budget };
    let mut problem = problem_toward(waypoints, Some(target), target.areas(start), Deaths::EndTheRun, budget);

    let mut state = start.clone();
    let mut next_state = start.clone();
    let mut run = Tape::default();
    let mut previous_distance = u64::MAX;
    loop {
        let distance = problem.estimate(&state).distance;
        if distance >= previous_distance {
            return result;
        }
        previous_distance = distance;

        let leg_area = state.guy().body().grown(LEG_LENGTH);
        problem.early_outcome = Some(Box::new(move |state| (!leg_area.overlaps(state.guy().body())).then_some(true)));
        let culled = state.culled_copy(leg_area.grown(LEG_LENGTH));
        let mut search = Search::new(problem, culled.clone());
        let found =
            run_search(&mut search, leg_budget, SearchCost { states: result.states, bytes: 0 }, |_| false).await;
        result.states += search.states_explored();
        problem = search.problem;
        let Ok(mut leg) = found else { return result };
        if !target.is_reached(&state_after(&culled, leg.inputs())) {
            drop_end_of_leg(&mut leg, budget.options.hold);
        }

        for buttons in leg.inputs() {
            step_into(&state, buttons, &mut next_state);
            std::mem::swap(&mut state, &mut next_state);
            run.push(buttons, 1);
            if waypoints.avoided.iter().any(|&area| state.guy_touches(area)) {
                return result;
            }
            if target.is_reached(&state) {
                return LegSearchResult { run: Some(run), ..result };
            }
            if state.status() != Status::Playing {
                return result;
            }
        }
    }
}

/// Drops the last [`DROPPED_TICKS`] of `leg`, the inputs for one stretch of a run. They may lead to a death that the
/// search of that stretch stopped too soon to see. Buttons must be held for at least `hold` ticks, so if the cut leaves
/// the last ones held for fewer, they go too.
fn drop_end_of_leg(leg: &mut Tape<Buttons>, hold: u32) {
    leg.truncate(leg.ticks().saturating_sub(DROPPED_TICKS));
    let last_hold = leg.runs().last().map_or(0, |(_, ticks)| ticks);
    if last_hold < hold {
        leg.truncate(leg.ticks() - last_hold);
    }
}
