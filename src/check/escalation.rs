//! Tries slower and more precise proofs the longer a search stalls, so that a level that is won quickly pays for none.

use glam::IVec2;

use super::audit::confirm_obstacle;
use super::budget::Budget;
use super::contradiction::Contradiction;
use super::options::Limit;
use super::proof::{PRECISION_LEVELS, Prover};
use super::report::Report;
use super::search::{LevelSearchProblem, SearchCost, practise_near_miss, run_search};
use crate::rules::{Buttons, GameState, Level};
use crate::timeline::{Search, SearchStatus, Tape};

/// For each of [`PRECISION_LEVELS`], how many turns without progress make that proof due, per screen of the level.
const STALL_BEFORE_PROOF: [u32; PRECISION_LEVELS.len()] = [300, 600, 2_000, 8_000, 10_000];
/// Once this many proofs have failed, the jump that stalls the search is probably possible, and is practised.
const PROOFS_BEFORE_PRACTICE: usize = 3;
const MAX_PRACTICES: u32 = 8;
const CELLS_PER_SCREEN: i32 = 40 * 23;

/// Returns the level's area in screens, and at least 1. A proof takes about that many times as long as in one room.
pub fn size_in_screens(level: &Level) -> u32 {
    (level.terrain().size().element_product() / CELLS_PER_SCREEN).max(1) as u32
}

/// The schedule of precise proofs that runs beside one search, and its results.
pub struct ProofEscalation<'a> {
    start: &'a GameState,
    budget: Budget<'a>,
    /// The index in [`PRECISION_LEVELS`] of the next proof to try. It is past the end when none is left.
    next_proof: usize,
    /// How many jumps have been practised.
    practices: u32,
    /// The report of the first proof that succeeded.
    pub report: Option<Report>,
    /// Real play that contradicted a proof. No more proofs are tried after that.
    pub contradiction: Option<Contradiction>,
    /// The cells that the player has stood in during the searches. A proof that rules one out is false.
    visited_cells: Vec<IVec2>,
}

impl<'a> ProofEscalation<'a> {
    /// Makes a schedule in which no proof has been tried yet.
    pub fn new(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self {
            start,
            budget,
            next_proof: 0,
            practices: 0,
            report: None,
            contradiction: None,
            visited_cells: Vec::new(),
        }
    }

    /// Makes a schedule that never tries a proof, for a level that is already known to be beatable.
    pub fn disabled(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self { next_proof: PRECISION_LEVELS.len(), ..Self::new(start, budget) }
    }

    /// Runs `search` as [`run_search`] does, and tries each proof once the search has stalled long enough for it. A proof
    /// that succeeds ends the search with [`Limit::Exhausted`].
    ///
    /// A proof gets half of the remaining time, so that the search can go on afterwards.
    pub async fn search_and_prove(
        &mut self,
        search: &mut Search<LevelSearchProblem<'_>>,
        budget: Budget<'_>,
        other_searches: SearchCost,
        should_pause: impl Fn(&Search<LevelSearchProblem>) -> bool,
    ) -> Result<Tape<Buttons>, Limit> {
        loop {
            let found = run_search(search, budget, other_searches, |search| {
                should_pause(search) || self.is_proof_due(search.turns_without_progress())
            })
            .await;
            if found != Err(Limit::Exhausted) || !self.is_proof_due(search.turns_without_progress()) {
                return found;
            }
            self.record_visited_cells(&search.problem);
            self.try_next_proof(self.budget.time_share(2)).await;
            if self.report.is_some() {
                return found;
            }
            if self.next_proof == PROOFS_BEFORE_PRACTICE && budget.options.hold == 1 {
                let stalled_turns = search.turns_without_progress();
                if let SearchStatus::Solved(run) = practise_near_miss(search).await {
                    return Ok(run);
                }
                // If that got the player on, there may be another hard jump to practise.
                self.next_proof -=
                    usize::from(search.turns_without_progress() < stalled_turns && self.practices < MAX_PRACTICES);
                self.practices += 1;
            }
        }
    }

    /// Remembers the cells that a search has stood in, to test later proofs against them.
    pub fn record_visited_cells(&mut self, problem: &LevelSearchProblem) {
        self.visited_cells.extend(problem.cells_stood_in());
    }

    /// Gives the slower proofs a last chance after the search has failed. It acts as if the search had gone without
    /// progress for as long as the budget allows, and tries each proof that would have been due by then.
    pub async fn try_remaining_proofs(&mut self) {
        while self.is_proof_due(self.budget.stall_limit) {
            self.try_next_proof(self.budget.for_proof()).await;
        }
    }

    /// Returns whether the next proof should be tried, now that a search has gone `stalled_turns` without progress.
    fn is_proof_due(&self, stalled_turns: u32) -> bool {
        let Some(&turns_per_screen) = STALL_BEFORE_PROOF.get(self.next_proof) else { return false };
        self.report.is_none() && turns_per_screen * size_in_screens(self.start.level()) <= stalled_turns
    }

    /// Makes the next proof within `proof_budget`, and records its report or its contradiction. It cancels the rest of
    /// the schedule if a more precise proof couldn't do better.
    async fn try_next_proof(&mut self, proof_budget: Budget<'_>) {
        let precision = PRECISION_LEVELS[self.next_proof];
        let Ok((prover, reachable)) = Prover::tight_proof(self.start, precision, proof_budget).await else {
            self.next_proof = PRECISION_LEVELS.len();
            return;
        };
        if let Some(obstacle) = prover.find_obstacle(self.budget.options.target, &reachable, self.budget.for_proof()) {
            match confirm_obstacle(obstacle, &prover, Some(&reachable), &self.visited_cells, self.budget).await {
                Ok(report) => self.report = Some(report),
                Err(contradiction) => self.contradiction = Some(contradiction),
            }
        }
        let is_hopeless = reachable.is_whole_level || self.contradiction.is_some();
        self.next_proof = if is_hopeless { PRECISION_LEVELS.len() } else { self.next_proof + 1 };
    }
}
