//! What is worked out once about a level, and then shared by all the jobs of its playtest. It never changes.

use glam::IVec2;

use super::changes::{ChangeTracker, hash_of_changes_in};
use super::ledges::{LedgeMap, Place};
use crate::check::budget::Budget;
use crate::check::options::{Deaths, Limit};
use crate::check::proof::ReachableSet;
use crate::check::search::{self, SearchCost, WaypointMap, run_search};
use crate::check::target::Target;
use crate::rules::{Area, Buttons, GameState, TILE};
use crate::timeline::{Search, Tape};

/// A crate or a used-up entity within this distance of a place is part of the situation there.
const NEARBY_DISTANCE: IVec2 = IVec2::new(5 * TILE, 5 * TILE);

/// A place, together with what has changed in the level. The same ledge before and after a key is taken makes two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub place: Place,
    /// A hash of the player's keys and powers.
    pub progress: u64,
    /// A hash of what has been moved or used up nearby, and of the player's coins while some door wants more.
    nearby_changes: u64,
}

impl Situation {
    pub const GOAL: Self = Self { place: Place::GOAL, progress: 0, nearby_changes: 0 };
}

/// How a search for a run ended.
pub struct SearchResult {
    /// The run, or the limit that ended the search. Giving up for lack of progress is [`Limit::States`].
    pub run: Result<Tape<Buttons>, Limit>,
    /// The cells that the player stood in.
    pub cells: Vec<IVec2>,
}

/// The facts about one level that every job of a playtest reads.
pub struct Analysis<'a> {
    pub start: &'a GameState,
    /// The map that searches steer by. It holds the level's prover.
    pub waypoints: &'a WaypointMap<'a>,
    /// Everywhere that the quickest proof doesn't rule out.
    pub reachable: &'a ReachableSet,
    pub ledges: LedgeMap<'a>,
    pub tracker: ChangeTracker,
    /// The limits of each search.
    pub budget: Budget<'a>,
    /// How many searches of one stage may run at once without going over the limit of memory.
    pub search_width: usize,
}

impl<'a> Analysis<'a> {
    pub fn new(
        waypoints: &'a WaypointMap,
        reachable: &'a ReachableSet,
        budget: Budget<'a>,
        search_width: usize,
    ) -> Self {
        let ledges = LedgeMap::new(waypoints);
        let tracker = ChangeTracker::new(waypoints.prover);
        Self { start: waypoints.prover.start, waypoints, reachable, ledges, tracker, budget, search_width }
    }

    /// Returns the situation that the player is in, or `None` if they are in flight or dead.
    pub fn situation_of(&self, state: &GameState) -> Option<Situation> {
        Some(self.situation_in(self.ledges.place_of(state)?, state))
    }

    /// Returns the situation of a player who is in `place` in `state`.
    pub fn situation_in(&self, place: Place, state: &GameState) -> Situation {
        if place == Place::GOAL {
            return Situation::GOAL;
        }
        let mut nearby_changes = hash_of_changes_in(self.surroundings(place, state), state);
        if self.tracker.wants_coins(state) {
            nearby_changes = nearby_changes.wrapping_add(state.coins() as u64);
        }
        Situation { place, progress: self.tracker.progress(state), nearby_changes }
    }

    /// Returns the box within which an entity counts as near `place`.
    pub fn surroundings(&self, place: Place, state: &GameState) -> Area {
        self.ledges.area_of(place, state).grown(NEARBY_DISTANCE)
    }

    /// Searches from `from` toward the goal, with deaths allowed, until the player wins or `outcome` ends the search.
    ///
    /// `outcome` returns `Some(true)` for a state that will do, and `Some(false)` for one that is lost. The search gives
    /// up after `stall_limit` turns in a row that bring it no nearer.
    pub async fn search_toward_goal(
        &self,
        from: &GameState,
        stall_limit: u32,
        outcome: impl Fn(&GameState) -> Option<bool> + Send,
    ) -> SearchResult {
        let goals = Target::Win.areas(self.start);
        let mut problem =
            search::problem_toward(self.waypoints, Some(Target::Win), goals, Deaths::Respawn, self.budget);
        problem.early_outcome = Some(Box::new(outcome));
        self.run(Search::new(problem, from.clone()), stall_limit).await
    }

    /// Searches for a short run without a death from `from` toward the box `aim`, until `outcome` ends the search. Only
    /// the part of the level round those two is mapped, so it costs the same in a level of any size.
    pub async fn search_nearby(
        &self,
        from: &GameState,
        aim: Area,
        stall_limit: u32,
        outcome: impl Fn(&GameState) -> Option<bool> + Send,
    ) -> SearchResult {
        let waypoints = self.waypoints.cropped_around([from.guy().body(), aim].into_iter());
        let mut problem = search::problem_toward(&waypoints, None, vec![aim], Deaths::EndTheRun, self.budget);
        problem.early_outcome = Some(Box::new(outcome));
        self.run(Search::new(problem, from.clone()), stall_limit).await
    }

    async fn run(&self, mut search: Search<search::LevelSearchProblem<'_>>, stall_limit: u32) -> SearchResult {
        let run =
            run_search(&mut search, Budget { stall_limit, ..self.budget }, SearchCost::default(), |_| false).await;
        halt_if_stopped(self.budget).await;
        SearchResult { run, cells: search.problem.cells_stood_in() }
    }
}

/// Never returns if the playtest has been cancelled or its time is up. A search that was cut short in that way shows
/// nothing, so its job must draw no conclusion before it is dropped.
pub async fn halt_if_stopped(budget: Budget<'_>) {
    if budget.poll().is_err() {
        std::future::pending::<()>().await;
    }
}
