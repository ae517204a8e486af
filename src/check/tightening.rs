//! Tries ever slower proofs as a search goes on stalling, so that a level which is soon won pays for none of them.

use super::budget::Budget;
use super::doubts;
use super::proof::{FINENESS, Proof};
use super::report::Report;
use crate::rules::{GameState, Level};

/// For each proof, the turns of getting no nearer after which it is tried, for each screen of the level.
const STALLS: [u32; FINENESS.len()] = [300, 600, 3_000, 12_000];
/// In cells.
const SCREEN: i32 = 40 * 23;

/// About how many times as long as in a small room a proof takes.
pub fn screens(level: &Level) -> u32 {
    (level.terrain().size().element_product() / SCREEN).max(1) as u32
}

pub struct Tightening<'a> {
    start: &'a GameState,
    budget: Budget<'a>,
    tried: usize,
    /// What the first that held has to say.
    pub report: Option<Report>,
}

impl<'a> Tightening<'a> {
    pub fn new(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self { start, budget, tried: 0, report: None }
    }

    /// One for a search that is known to be needed.
    pub fn none(start: &'a GameState, budget: Budget<'a>) -> Self {
        Self { tried: STALLS.len(), ..Self::new(start, budget) }
    }

    /// Whether the search may stop, now that it has `stalled` for so many turns. It keeps half of the time that is left.
    pub fn ends_the_search(&mut self, stalled: u32) -> bool {
        let budget = self.budget;
        self.try_up_to(stalled, || budget.share(2))
    }

    /// Tries the rest, once the search has failed.
    pub fn finish(mut self) -> Option<Report> {
        let budget = self.budget;
        self.try_up_to(budget.patience, || budget.for_proof());
        self.report
    }

    fn try_up_to(&mut self, stalled: u32, budget: impl Fn() -> Budget<'a>) -> bool {
        let screens = screens(self.start.level());
        while self.report.is_none() && STALLS.get(self.tried).is_some_and(|&due| due * screens <= stalled) {
            let Ok((proof, bound)) = Proof::tight(self.start, FINENESS[self.tried], budget()) else {
                self.tried = STALLS.len();
                break;
            };
            let obstacle = proof.obstacle(self.budget.options.target, &bound, self.budget.for_proof());
            self.report = obstacle.map(|obstacle| doubts::weigh_proof(Report::unbeatable(obstacle), &proof, &bound));
            self.tried = if bound.is_everywhere { STALLS.len() } else { self.tried + 1 };
        }
        self.report.is_some()
    }
}
