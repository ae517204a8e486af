//! Says whether a level can be won, and never lies.
//!
//! [`check()`] searches the real step function, so it works with any tuning and any kinds. It says *beatable* only
//! with a run that it has played again, and *unbeatable* only with a proof. [`survey()`] goes on to map the level.

mod aids;
mod arc;
mod field;
mod flight;
mod grid;
mod guide;
mod likeness;
mod options;
mod proof;
mod quest;
mod reach;
mod site;
mod survey;
mod verdict;

pub use options::{Limit, Options, Target};
pub use survey::{Cells, Finding, Survey, survey};
pub use verdict::{Report, Verdict, check};
