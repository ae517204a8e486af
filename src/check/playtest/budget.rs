//! The one budget of time, states and memory that all the searches of a playtest share.
//!
//! Work is limited in two ways. The budget is the user's limit, and a stage that meets it is reported as unfinished. A
//! *stall limit* is the playtester's own: a search gives up after that many turns without getting nearer to its target,
//! and that is a normal outcome.

use std::cell::{Cell, OnceCell, RefCell};

use super::findings::Stage;
use crate::check::budget::Budget;
use crate::check::contradiction::Contradiction;
use crate::check::options::Limit;
use crate::check::report::{Report, Verdict};
use crate::check::search::{LevelSearchProblem, SearchCost, run_search};
use crate::rules::{Buttons, GameState};
use crate::timeline::{Search, Tape};

/// Counts what a playtest has spent, and remembers which stages ran out.
///
/// Many parts of the playtester hold it at once, so it is updated through shared references.
pub struct PlaytestBudget<'a> {
    /// The limits for the whole playtest.
    total: Budget<'a>,
    states_spent: Cell<u64>,
    current_stage: Cell<Stage>,
    unfinished_stages: RefCell<Vec<Stage>>,
    /// The first real play that contradicted a proof. Once it is set, nothing more is proved in this level.
    contradiction: OnceCell<Contradiction>,
}

impl<'a> PlaytestBudget<'a> {
    pub fn new(total: Budget<'a>) -> Self {
        Self {
            total,
            states_spent: Cell::new(0),
            current_stage: Cell::new(Stage::FindingWin),
            unfinished_stages: RefCell::default(),
            contradiction: OnceCell::new(),
        }
    }

    /// Returns a budget of all the time and states that are left.
    pub fn remaining(&self) -> Budget<'a> {
        let proofs_disabled = self.contradiction().is_some();
        Budget { proofs_disabled, ..self.total.with_states_spent(self.states_spent()) }
    }

    /// Returns a budget of half the time that is left, so that one task can't starve those after it. States aren't
    /// divided: it may use all that are left.
    pub fn half_of_remaining_time(&self) -> Budget<'a> {
        self.remaining().time_share(2)
    }

    /// Turns off proofs of "the player can't get there" for the rest of the playtest. A real run has done what one of
    /// them called impossible, so none can be trusted. Only the first `contradiction` is kept.
    pub fn disable_proofs(&self, contradiction: Contradiction) {
        self.contradiction.get_or_init(|| contradiction);
    }

    /// Returns the real play that contradicted a proof, if any has.
    pub fn contradiction(&self) -> Option<&Contradiction> {
        self.contradiction.get()
    }

    pub fn states_spent(&self) -> u64 {
        self.states_spent.get()
    }

    /// Counts `states` more search states as used.
    pub fn spend(&self, states: u64) {
        self.states_spent.update(|spent| spent + states);
    }

    /// Returns whether a task is still within its limits of time, search states and memory. `share` is the portion of
    /// this budget that the task was given, and `bytes` is the memory that it holds.
    ///
    /// If the task must stop, this also marks the current stage of the playtest as unfinished.
    pub fn may_continue(&self, share: Budget, bytes: usize) -> bool {
        let is_within_limits = share.with_states_spent(self.states_spent()).allows(0, bytes).is_ok();
        if !is_within_limits {
            self.mark_stage_unfinished();
        }
        is_within_limits
    }

    /// Returns whether the whole budget is used up. If it is, this also marks the current stage as unfinished.
    pub fn must_stop(&self) -> bool {
        !self.may_continue(self.total, 0)
    }

    /// Sets the stage that will be reported as unfinished if the budget runs out from now on.
    pub fn begin_stage(&self, stage: Stage) {
        self.current_stage.set(stage);
    }

    /// Records that a limit has cut the current stage short.
    pub fn mark_stage_unfinished(&self) {
        let stage = self.current_stage.get();
        let mut unfinished = self.unfinished_stages.borrow_mut();
        if !unfinished.contains(&stage) {
            unfinished.push(stage);
        }
    }

    pub fn unfinished_stages(&self) -> Vec<Stage> {
        self.unfinished_stages.borrow().clone()
    }

    /// Calls `check`, which decides whether a level can be won, and returns its report. The states that it searched are
    /// charged to this budget.
    ///
    /// `share` is the portion of this budget that the check may use. The search gives up after `stall_limit` turns in a
    /// row that bring it no nearer to its target.
    pub fn run_check(&self, share: Budget<'a>, stall_limit: u32, check: impl FnOnce(Budget<'a>) -> Report) -> Report {
        let report = check(Budget { stall_limit, ..share });
        self.spend(report.states);
        if let Some(contradiction) = &report.contradiction {
            self.disable_proofs(contradiction.clone());
        }
        match report.verdict {
            Verdict::Unknown(Limit::Memory) => self.mark_stage_unfinished(),
            // A check that only stalled leaves the stage finished. This marks it if the share has run out.
            Verdict::Unknown(_) => _ = self.may_continue(share, 0),
            Verdict::Beatable(_) | Verdict::Unbeatable => {}
        }
        report
    }

    /// Searches from `state` for a run that solves `problem`, and charges the work to this budget. The search gives up
    /// after `stall_limit` turns in a row that bring it no nearer to its target. It also stops if the budget runs out.
    ///
    /// The problem is handed back along with the run, so that another search can reuse its distance tables.
    pub fn search<'p>(
        &self,
        problem: LevelSearchProblem<'p>,
        state: &GameState,
        stall_limit: u32,
    ) -> (Option<Tape<Buttons>>, LevelSearchProblem<'p>) {
        let mut search = Search::new(problem, state.clone());
        let limits = Budget { stall_limit, ..self.remaining() };
        let run = run_search(&mut search, limits, SearchCost::default(), |_| false).ok();
        self.spend(search.states_explored());
        if run.is_none() {
            // This marks the stage as unfinished if the search ended for lack of budget, and not because it stalled.
            self.may_continue(self.total, SearchCost::of(&search).bytes);
        }
        (run, search.problem)
    }
}
