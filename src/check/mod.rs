//! Says whether a level can be won, and never lies.
//!
//! [`check()`] searches the real step function, so it works with any tuning and any kinds. It says *beatable* only
//! with a run that it has played again, and *unbeatable* only with a proof. [`survey()`] goes on to map the level.
//! [`check_laws`] tests that kinds keep the promises which all this rests on.

mod aids;
mod arc;
mod field;
mod flight;
mod grid;
mod guide;
mod laws;
mod layout;
mod likeness;
mod options;
mod promises;
mod proof;
mod quest;
mod reach;
mod rides;
mod site;
mod survey;
mod verdict;

pub use laws::{Breach, Law, check_laws};
pub use options::{Limit, Options, Target};
pub use survey::{Cells, Finding, Survey, survey};
pub use verdict::{Report, Verdict, check};
