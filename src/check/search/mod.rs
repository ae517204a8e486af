//! Looks for a run on the game's own step. All else here only says what to try first.
//!
//! 1. A [`SearchProblem`] gives `timeline::Search` the buttons worth trying, and a state key at each grain.
//! 2. The [`Heuristic`] chooses what to head for: the target, or else a key, a power, a coin or a crate.
//! 3. It asks a distance field how far that is, over a navigation graph that knows the shape of a jump.

mod crates;
mod distances;
mod graph;
mod heuristic;
mod jump;
mod legs;
mod places;
mod problem;
mod sightings;
mod state_key;
mod timetable;

use super::budget::Budget;
use super::options::{Deaths, Limit};
use super::target::Target;
use crate::rules::{Area, Buttons};
use crate::timeline::{Search, SearchStatus, Tape};
use heuristic::Heuristic;
pub use legs::in_legs;
pub use places::WaypointMap;
pub use problem::{LevelSearchProblem, long_jump_moves};
pub use sightings::{Cells, Sightings};

/// A search from the start. With no `target`, it only explores.
pub fn new_search<'a>(
    places: &'a WaypointMap,
    target: Option<Target>,
    deaths: Deaths,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Search<LevelSearchProblem<'a>> {
    let start = places.prover.start;
    let mut problem = problem_toward(places, target, target.map_or(Vec::new(), |it| it.areas(start).0), deaths, budget);
    problem.sightings = sightings;
    Search::new(problem, start.clone())
}

/// What a search from any state needs, to head for some `areas`.
pub fn problem_toward<'a>(
    places: &'a WaypointMap,
    target: Option<Target>,
    areas: Vec<Area>,
    deaths: Deaths,
    budget: Budget<'a>,
) -> LevelSearchProblem<'a> {
    LevelSearchProblem::new(
        places.prover.start,
        target,
        deaths,
        Heuristic::new(places, areas, budget),
        budget.options.hold,
    )
}

/// The states and the memory that a search has used.
#[derive(Clone, Copy, Default)]
pub struct SearchCost {
    pub states: u64,
    pub bytes: usize,
}

impl SearchCost {
    pub fn of(search: &Search<LevelSearchProblem>) -> Self {
        Self { states: search.states_explored(), bytes: search.bytes() + search.problem.heuristic.bytes() }
    }
}

/// Gives `search` turns until it wins, `budget` ends or it has had `enough`. What `others` spent counts too.
pub fn run_search(
    search: &mut Search<LevelSearchProblem>,
    budget: Budget,
    others: SearchCost,
    mut enough: impl FnMut(&Search<LevelSearchProblem>) -> bool,
) -> Result<Tape<Buttons>, Limit> {
    loop {
        let own = SearchCost::of(search);
        budget.allows(others.states + own.states, others.bytes + own.bytes)?;
        match search.turn() {
            SearchStatus::Solved(tape) => return Ok(tape),
            SearchStatus::InProgress if enough(search) => return Err(Limit::Exhausted),
            SearchStatus::InProgress if search.turns_without_progress() >= budget.stall_limit => {
                return Err(Limit::States);
            }
            SearchStatus::InProgress => {}
            SearchStatus::Exhausted => return Err(Limit::Exhausted),
        }
    }
}
