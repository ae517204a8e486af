//! Real play that shows a proof to be false.

use glam::IVec2;

use super::proof::Claim;
use crate::rules::Buttons;
use crate::timeline::Tape;

/// Something that happened in real play although a proof had ruled it out. Either a kind or an ability does more than
/// it declares, or boxhop has a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contradiction {
    /// The part of the proof that was false.
    pub claim: Claim,
    /// The column and row where the claim was seen to be false.
    pub cell: IVec2,
    /// The buttons that lead from the proof's start to the contradiction, if they were kept.
    pub inputs: Option<Tape<Buttons>>,
}

impl std::error::Error for Contradiction {}
