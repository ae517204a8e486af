//! Searches for a run by playing the game's real step function. It is a best-first search, like a greedy A*.
//!
//! Everything in this module only decides what to try first. A mistake here can make the search slow or unsuccessful,
//! but can't make a verdict false.
//!
//! 1. [`LevelSearchProblem`] gives `timeline::Search` the buttons that are worth trying in a state, and a key that says
//!    which states are alike.
//! 2. The [`Heuristic`] chooses what to head for: the target, or else a key, a power, a coin or a crate that opens the
//!    way.
//! 3. A distance field estimates how many ticks away that is, over a navigation graph that knows the shape of a jump.

mod crates;
mod distances;
mod field_cache;
mod graph;
mod heuristic;
mod jump;
mod legs;
mod near_miss;
mod problem;
mod rests;
mod sightings;
mod state_key;
mod timetable;
mod walkers;
mod waypoints;

use super::budget::Budget;
use super::jobs;
use super::options::{Deaths, Limit};
use super::target::Target;
use crate::rules::{Area, Buttons};
use crate::timeline::{Search, SearchStatus, Tape};
use heuristic::Heuristic;
pub use legs::search_in_legs;
pub use near_miss::{NearMiss, practise_near_miss};
pub use problem::LevelSearchProblem;
pub use sightings::{Cells, Sightings};
pub use waypoints::WaypointMap;

/// Sets up a search from the prover's start toward `target`. With no target, it only explores. The search records the
/// cells and coins that it reaches in `sightings`.
pub fn new_search<'a>(
    waypoints: &'a WaypointMap,
    target: Option<Target>,
    deaths: Deaths,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Search<LevelSearchProblem<'a>> {
    let start = waypoints.prover.start;
    let areas = target.map_or(Vec::new(), |target| target.areas(start));
    let mut problem = problem_toward(waypoints, target, areas, deaths, budget);
    problem.sightings = sightings;
    Search::new(problem, start.clone())
}

/// Makes a search problem that can be solved from any state. Its heuristic heads for the nearest of `areas`, and it is
/// solved when `target` is reached.
pub fn problem_toward<'a>(
    waypoints: &'a WaypointMap,
    target: Option<Target>,
    areas: Vec<Area>,
    deaths: Deaths,
    budget: Budget<'a>,
) -> LevelSearchProblem<'a> {
    let heuristic = Heuristic::new(waypoints, areas, budget);
    LevelSearchProblem::new(waypoints.prover.start, target, deaths, heuristic, budget.options.hold)
}

/// The states and the memory that a search has used.
#[derive(Clone, Copy, Default)]
pub struct SearchCost {
    pub states: u64,
    pub bytes: usize,
}

impl SearchCost {
    /// Measures what `search` has used so far, including the memory of its heuristic.
    pub fn of(search: &Search<LevelSearchProblem>) -> Self {
        Self { states: search.states_explored(), bytes: search.bytes() + search.problem.heuristic.bytes() }
    }
}

/// Runs `search` until it finds a run, or fails with the limit that stopped it. What `other_searches` have used counts
/// against the budget too.
///
/// `should_pause` is asked after each turn. If it is true, this fails with [`Limit::Exhausted`], and the search can be
/// resumed by another call.
pub async fn run_search(
    search: &mut Search<LevelSearchProblem<'_>>,
    budget: Budget<'_>,
    other_searches: SearchCost,
    mut should_pause: impl FnMut(&Search<LevelSearchProblem>) -> bool,
) -> Result<Tape<Buttons>, Limit> {
    loop {
        let own = SearchCost::of(search);
        budget.allows(other_searches.states + own.states, other_searches.bytes + own.bytes)?;
        let status = search.turn();
        jobs::work((search.states_explored() - own.states) * jobs::WORK_PER_STATE).await;
        match status {
            SearchStatus::Solved(tape) => return Ok(tape),
            SearchStatus::Exhausted => return Err(Limit::Exhausted),
            SearchStatus::InProgress => {}
        }
        if should_pause(search) {
            return Err(Limit::Exhausted);
        }
        if search.turns_without_progress() >= budget.stall_limit {
            return Err(Limit::States);
        }
    }
}
