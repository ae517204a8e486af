//! The grid that the search plans on.

use std::ops::Deref;

use super::Prover;
use super::grid::SpotGrid;
use crate::check::budget::Budget;
use crate::check::options::Limit;

/// A copy of a prover's grid. The search opens and shuts doors in this copy, so that it can't disturb a proof.
pub struct SearchGrid<'a> {
    prover: &'a Prover<'a>,
    grid: SpotGrid<'a>,
}

impl<'a> SearchGrid<'a> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        Self { prover, grid: prover.grid.clone() }
    }

    /// Makes walls of the doors whose lock is shut, and removes the walls of all other doors. `shut_locks` has an entry
    /// for each of the prover's locks.
    pub fn set_doors(&self, shut_locks: &[bool], budget: Budget) -> Result<(), Limit> {
        self.prover.set_doors(&self.grid, shut_locks, budget)
    }
}

impl<'a> Deref for SearchGrid<'a> {
    type Target = SpotGrid<'a>;

    fn deref(&self) -> &SpotGrid<'a> {
        &self.grid
    }
}
