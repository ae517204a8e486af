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
use crate::timeline::{Search, Tape, Turn};
use heuristic::Heuristic;
pub use legs::in_legs;
pub use places::Places;
pub use problem::{SearchProblem, long_moves};
pub use sightings::{Cells, Sightings};

/// A search from the start. With no `target`, it only explores.
pub fn begin<'a>(
    places: &'a Places,
    target: Option<Target>,
    deaths: Deaths,
    budget: Budget<'a>,
    sightings: Option<&'a mut Sightings>,
) -> Search<SearchProblem<'a>> {
    let start = places.proof.start;
    let mut problem = problem(places, target, target.map_or(Vec::new(), |it| it.areas(start).0), deaths, budget);
    problem.sightings = sightings;
    Search::new(problem, start.clone())
}

/// What a search from any state needs, to head for some `areas`.
pub fn problem<'a>(
    places: &'a Places,
    target: Option<Target>,
    areas: Vec<Area>,
    deaths: Deaths,
    budget: Budget<'a>,
) -> SearchProblem<'a> {
    SearchProblem::new(places.proof.start, target, deaths, Heuristic::new(places, areas, budget), budget.options.hold)
}

/// The states and the memory that a search has used.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub states: u64,
    pub bytes: usize,
}

impl Spent {
    pub fn by(search: &Search<SearchProblem>) -> Self {
        Self { states: search.states(), bytes: search.bytes() + search.puzzle.heuristic.bytes() }
    }
}

/// Gives `search` turns until it wins, `budget` ends or it has had `enough`. What `others` spent counts too.
pub fn pursue(
    search: &mut Search<SearchProblem>,
    budget: Budget,
    others: Spent,
    mut enough: impl FnMut(&Search<SearchProblem>) -> bool,
) -> Result<Tape<Buttons>, Limit> {
    loop {
        let own = Spent::by(search);
        budget.allows(others.states + own.states, others.bytes + own.bytes)?;
        match search.turn() {
            Turn::Solved(tape) => return Ok(tape),
            Turn::Going if enough(search) => return Err(Limit::Exhausted),
            Turn::Going if search.stalled() >= budget.patience => return Err(Limit::States),
            Turn::Going => {}
            Turn::Exhausted => return Err(Limit::Exhausted),
        }
    }
}
