//! Real play that shows a proof to be false.

use std::fmt;

use glam::IVec2;

use super::proof::Claim;
use crate::rules::Buttons;
use crate::timeline::Tape;

/// Real play that a proof had ruled out. Either a kind or an ability has declared too little, or boxhop has a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contradiction {
    /// What the proof said.
    pub claim: Claim,
    /// The column and row where that was seen to be false.
    pub cell: IVec2,
    /// The buttons that show it, from the proof's start, if they were kept.
    pub inputs: Option<Tape<Buttons>>,
}

impl fmt::Display for Contradiction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cell = self.cell;
        match self.claim {
            Claim::Target | Claim::Place => write!(out, "the player got to {cell}, which the proof had ruled out"),
            Claim::Speed => write!(out, "the player moved faster at {cell} than the proof allows"),
            Claim::Footing => write!(out, "the player had a better footing at {cell} than the proof allows"),
            Claim::Exit => write!(out, "the player was warped to {cell}, which the proof had ruled out"),
            Claim::Survival => write!(out, "the player died at {cell}, where the proof knew of nothing deadly"),
            Claim::Power => write!(out, "the player got a power at {cell} that the proof had ruled out"),
            Claim::Unchanged(kind) => write!(out, "the {kind} at {cell} changed, which the proof had ruled out"),
            Claim::Range(kind) => write!(out, "a {kind} got to {cell}, which the proof had ruled out"),
        }
    }
}

impl std::error::Error for Contradiction {}
