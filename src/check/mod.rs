//! Decides whether a level can be won.
//!
//! [`check()`] searches the game's real step function, so it works with any tuning, kinds and abilities. It says
//! *beatable* only with a run that it has replayed, and *unbeatable* only with a proof. Otherwise it says *unknown*.
//! [`survey()`] goes on to map where the player can get. [`check_laws`] tests that kinds and abilities do no more than
//! they declare, which is what the proofs assume.
//!
//! A false proof can come only from a mistake in `declared`, `target` or `proof/`. The search only chooses what to try,
//! so a mistake there costs time but can't change a verdict. As a second line of defence, each proof is tested against
//! a little random play before it is reported, and is dropped if the play contradicts it. [`audit()`] runs that test
//! for as long as you like.

mod audit;
mod budget;
mod contradiction;
mod declared;
mod doubts;
mod escalation;
mod explanation;
mod explorer;
mod fit;
pub(crate) mod jobs;
mod known_runs;
mod laws;
mod obstacle;
mod options;
pub mod playtest;
mod proof;
mod report;
mod search;
mod survey;
mod target;
mod verdict;
mod winning;

pub use audit::{Audit, audit};
pub use contradiction::Contradiction;
pub use declared::UndeclaredEffect;
pub use explanation::{Explanation, LimitReached, TentativeVerdict};
pub(crate) use fit::describe_retuning;
pub use fit::{Retuning, fit};
pub use laws::{Law, LawViolation, ViolationDetail, check_laws};
pub use obstacle::{DoorFault, JumpEnd, JumpFault, Landmark, Obstacle, ObstacleKind};
pub use options::{Limit, Options};
pub use proof::Claim;
pub(crate) use proof::flight::{MovementLimits, TakeOff};
pub use report::{Report, Verdict};
pub use search::Cells;
pub use search::NearMiss;
#[cfg(has_editor)]
pub(crate) use survey::survey_as_job;
pub use survey::{CoinVerdict, Survey, survey};
pub use target::Target;
pub use verdict::check;
pub(crate) use verdict::{CheckError, check_as_job, has_goal};
