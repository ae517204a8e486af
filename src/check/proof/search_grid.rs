//! The grid that the search plans on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Prover;
use super::grid::SpotGrid;
use crate::check::budget::Budget;
use crate::check::options::Limit;

/// A copy of a prover's grid. The search opens and shuts doors in this copy, so that it can't disturb a proof.
pub struct SearchGrid<'a> {
    grid: SpotGrid<'a>,
    /// Held by the search whose doors are set in the grid.
    turn: Mutex<()>,
}

impl<'a> SearchGrid<'a> {
    pub fn new(prover: &Prover<'a>) -> Self {
        Self { grid: prover.grid.clone(), turn: Mutex::new(()) }
    }

    /// Lends out the grid with walls for the doors whose lock is shut, and no others. `shut_locks` has an entry for each
    /// lock of the `prover` that the grid was copied from. No other thread can change the doors until the guard is dropped.
    pub fn with_doors(
        &self,
        prover: &Prover,
        shut_locks: &[bool],
        budget: Budget,
    ) -> Result<(&SpotGrid<'a>, MutexGuard<'_, ()>), Limit> {
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        prover.set_doors(&self.grid, shut_locks, budget)?;
        Ok((&self.grid, turn))
    }
}
