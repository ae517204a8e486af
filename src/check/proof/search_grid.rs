//! The grid that the search plans on.

use std::ops::Deref;

use super::Prover;
use super::grid::SpotGrid;
use crate::check::budget::Budget;
use crate::check::options::Limit;

/// A copy of a proof's grid. The search opens and shuts doors in this one, so that it can't disturb the proof.
pub struct SearchGrid<'a> {
    proof: &'a Prover<'a>,
    grid: SpotGrid<'a>,
}

impl<'a> SearchGrid<'a> {
    pub fn new(proof: &'a Prover<'a>) -> Self {
        Self { proof, grid: proof.grid.clone() }
    }

    /// Makes walls of the doors of each of the proof's locks that `is_shut`, and of no others.
    pub fn shut(&self, is_shut: &[bool], budget: Budget) -> Result<(), Limit> {
        self.proof.shut(&self.grid, is_shut, budget)
    }
}

impl<'a> Deref for SearchGrid<'a> {
    type Target = SpotGrid<'a>;

    fn deref(&self) -> &SpotGrid<'a> {
        &self.grid
    }
}
