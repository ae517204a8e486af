//! The phases of a tick.

pub(super) mod loose;
pub(super) mod respawn;
