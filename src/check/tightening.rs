//! Tries ever slower proofs as a search goes on stalling, so that a level which is soon won pays for none of them.

use glam::IVec2;

use super::audit::confirm_obstacle;
use super::budget::Budget;
use super::contradiction::Contradiction;
use super::proof::{PRECISION_LEVELS, Prover};
use super::report::Report;
use super::search::LevelSearchProblem;
use crate::rules::{GameState, Level};
use crate::timeline::Search;

/// For each proof, the turns of getting no nearer after which it is tried, for each screen of the level.
const STALLS: [u32; PRECISION_LEVELS.len()] = [300, 600, 3_000, 12_000];
/// In cells.
const SCREEN: i32 = 40 * 23;

/// About how many times as long as in a small room a proof takes.
pub fn size_in_screens(level: &Level) -> u32 {
    (level.terrain().size().element_product() / SCREEN).max(1) as u32
}

pub struct ProofEscalation<'a> {
    start: &'a GameState,
    budget: Budget<'a>,
    tried: usize,
    /// What the first that held has to say.
    pub report: Option<Report>,
    /// Real play that contradicted one. No more are tried after that.
    pub contradiction: Option<Contradiction>,
    /// Cells that the searches have stood in, which every proof must allow.
    seen: Vec<IVec2>,
}

impl<'a> ProofEscalation<'a> {
    pub fn new(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self { start, budget, tried: 0, report: None, contradiction: None, seen: Vec::new() }
    }

    /// One for a search that is known to be needed.
    pub fn none(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self { tried: STALLS.len(), ..Self::new(start, budget) }
    }

    /// Returns whether `search` may stop, after trying any proof that is due. The search keeps half of the time left.
    pub fn ends_the_search(&mut self, search: &Search<LevelSearchProblem>) -> bool {
        while self.is_due(search.turns_without_progress()) {
            self.note(&search.problem);
            self.try_next(self.budget.time_share(2));
        }
        self.report.is_some()
    }

    /// Takes note of where a search has been.
    pub fn note(&mut self, problem: &LevelSearchProblem) {
        self.seen.extend(problem.cells_stood_in());
    }

    /// Tries the rest, once the search has failed.
    pub fn finish(&mut self) {
        while self.is_due(self.budget.stall_limit) {
            self.try_next(self.budget.for_proof());
        }
    }

    fn is_due(&self, stalled: u32) -> bool {
        let screens = size_in_screens(self.start.level());
        self.report.is_none() && STALLS.get(self.tried).is_some_and(|&due| due * screens <= stalled)
    }

    fn try_next(&mut self, budget: Budget) {
        let Ok((proof, bound)) = Prover::tight_proof(self.start, PRECISION_LEVELS[self.tried], budget) else {
            self.tried = STALLS.len();
            return;
        };
        if let Some(obstacle) = proof.find_obstacle(self.budget.options.target, &bound, self.budget.for_proof()) {
            match confirm_obstacle(obstacle, &proof, Some(&bound), &self.seen, self.budget) {
                Ok(report) => self.report = Some(report),
                Err(contradiction) => self.contradiction = Some(contradiction),
            }
        }
        let is_hopeless = bound.is_whole_level || self.contradiction.is_some();
        self.tried = if is_hopeless { STALLS.len() } else { self.tried + 1 };
    }
}
