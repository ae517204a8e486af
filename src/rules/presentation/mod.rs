//! How a level looks and sounds. Nothing here can change the outcome of a run.

pub(super) mod art;
pub(super) mod cue;
pub(super) mod look;
pub(super) mod pen;
pub(super) mod view;
