//! Mistakes in tuning settings and in the parameters of kinds.

mod kinds;
mod parameters;
mod tables;
