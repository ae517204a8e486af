//! The settings of a level and the parameters of a thing, and how they are read.

pub(super) mod given;
pub(super) mod tuning;
