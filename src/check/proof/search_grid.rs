//! The grid that the search plans on.

use std::ops::Deref;

use super::Proof;
use super::grid::Grid;
use crate::check::budget::Budget;
use crate::check::options::Limit;

/// A copy of a proof's grid. The search opens and shuts doors in this one, so that it can't disturb the proof.
pub struct SearchGrid<'a> {
    proof: &'a Proof<'a>,
    grid: Grid<'a>,
}

impl<'a> SearchGrid<'a> {
    pub fn new(proof: &'a Proof<'a>) -> Self {
        Self { proof, grid: proof.grid.clone() }
    }

    /// Makes walls of the doors of each of the proof's locks that `is_shut`, and of no others.
    pub fn shut(&self, is_shut: &[bool], budget: Budget) -> Result<(), Limit> {
        self.proof.shut(&self.grid, is_shut, budget)
    }
}

impl<'a> Deref for SearchGrid<'a> {
    type Target = Grid<'a>;

    fn deref(&self) -> &Grid<'a> {
        &self.grid
    }
}
