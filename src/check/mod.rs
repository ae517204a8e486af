//! Says whether a level can be won, and never lies.
//!
//! [`check()`] searches the real step function, so it works with any tuning, kinds and abilities. It says *beatable*
//! only with a run that it has played again, and *unbeatable* only with a proof. [`survey()`] goes on to map the level.
//! [`check_laws`] tests that kinds and abilities keep the promises which all this rests on.
//!
//! Only `declared`, `target` and `proof/` can make a proof false, and only a replay can make a win. Before a proof is
//! reported it is tested against real play, and dropped if that contradicts it. [`audit()`] is the same test at length.

mod audit;
mod budget;
mod contradiction;
mod declared;
mod doubts;
mod explorer;
mod fit;
mod laws;
mod options;
pub mod playtest;
mod proof;
mod report;
mod search;
mod survey;
mod target;
mod tightening;
mod verdict;
mod winning;

pub use audit::{Audit, audit};
pub use contradiction::Contradiction;
pub(crate) use fit::describe_retuning;
pub use fit::{Retuning, fit};
pub use laws::{Law, LawViolation, check_laws};
pub use options::{Limit, Options};
pub use proof::Claim;
pub(crate) use proof::flight::{MovementLimits, TakeOff};
pub use report::{Report, Verdict};
pub use search::Cells;
pub use survey::{CoinVerdict, Survey, survey};
pub use target::Target;
pub use verdict::check;
pub(crate) use verdict::has_goal;
