//! The errors, notes and results that the `boxhop` commands print.

mod errors;
mod export;
mod notes;
mod results;
