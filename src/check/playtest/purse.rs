//! One budget, shared among many searches.

use std::cell::{Cell, OnceCell, RefCell};

use crate::check::budget::Budget;
use crate::check::contradiction::Contradiction;
use crate::check::options::Limit;
use crate::check::report::{Report, Verdict};
use crate::check::search::{LevelSearchProblem, SearchCost, run_search};
use crate::rules::{Buttons, GameState};
use crate::timeline::{Search, Tape};

pub struct PlaytestBudget<'a> {
    budget: Budget<'a>,
    /// In states.
    spent: Cell<u64>,
    /// What is being done, in words.
    task: RefCell<String>,
    /// Each task that has been cut short by a limit, and not by its own patience.
    unfinished: RefCell<Vec<String>>,
    /// The first real play that contradicted a proof.
    contradiction: OnceCell<Contradiction>,
}

impl<'a> PlaytestBudget<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self {
            budget,
            spent: Cell::new(0),
            task: RefCell::default(),
            unfinished: RefCell::default(),
            contradiction: OnceCell::new(),
        }
    }

    /// All that is left.
    pub fn budget(&self) -> Budget<'a> {
        Budget { proofs_disabled: self.contradiction().is_some(), ..self.budget.with_states_spent(self.spent.get()) }
    }

    /// Lets nothing more be proved in this level.
    pub fn drop_proofs(&self, contradiction: Contradiction) {
        self.contradiction.get_or_init(|| contradiction);
    }

    pub fn contradiction(&self) -> Option<&Contradiction> {
        self.contradiction.get()
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn spend(&self, states: u64) {
        self.spent.update(|spent| spent + states);
    }

    /// Whether work that holds so many `bytes` can go on within `share`, which was taken from this.
    pub fn allows(&self, share: Budget, bytes: usize) -> bool {
        let allows = share.with_states_spent(self.spent.get()).allows(0, bytes).is_ok();
        if !allows {
            self.give_up();
        }
        allows
    }

    pub fn is_empty(&self) -> bool {
        !self.allows(self.budget, 0)
    }

    pub fn begin(&self, task: impl Into<String>) {
        self.task.replace(task.into());
    }

    /// Leaves the task in hand unfinished.
    pub fn give_up(&self) {
        let (task, mut unfinished) = (self.task.borrow(), self.unfinished.borrow_mut());
        if !unfinished.contains(&task) {
            unfinished.push(task.clone());
        }
    }

    pub fn unfinished(&self) -> Vec<String> {
        self.unfinished.borrow().clone()
    }

    /// What `find` makes of one of so many `parts` of the time, with so much `patience`.
    pub fn verdict(&self, patience: u32, parts: u32, find: impl FnOnce(Budget<'a>) -> Report) -> Report {
        let share = if parts > 1 { self.budget().time_share(parts) } else { self.budget() };
        let report = find(Budget { stall_limit: patience, ..share });
        self.spend(report.states);
        if let Some(contradiction) = &report.contradiction {
            self.drop_proofs(contradiction.clone());
        }
        if let Verdict::Unknown(limit) = report.verdict {
            self.allows(share, if limit == Limit::Memory { usize::MAX } else { 0 });
        }
        report
    }

    /// Searches from `state`, and gives the problem back for another.
    pub fn search<'p>(
        &self,
        problem: LevelSearchProblem<'p>,
        state: &GameState,
        patience: u32,
    ) -> (Option<Tape<Buttons>>, LevelSearchProblem<'p>) {
        let mut search = Search::new(problem, state.clone());
        let found =
            run_search(&mut search, Budget { stall_limit: patience, ..self.budget() }, SearchCost::default(), |_| {
                false
            })
            .ok();
        self.spend(search.states_explored());
        if found.is_none() {
            self.allows(self.budget, SearchCost::of(&search).bytes);
        }
        (found, search.problem)
    }
}
