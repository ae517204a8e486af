//! Finds design mistakes in a level that can be won, and suggests a fix for a level that can't.
//!
//! Call [`playtest()`] to wait for the whole report. Use a [`Playtester`] to work on it a slice at a time, as an editor or
//! a web page must, and to reuse that work after an edit.
//!
//! # How it works
//!
//! 1. It searches for a winning run, as [`check`](super::check()) does. If it finds none, `fixes` looks for a small
//!    change to the level that allows one.
//! 2. `analysis` works out the facts about the level that all later jobs share.
//! 3. `graph` plays the level outward from the start and the winning run. It records each *situation* that the player
//!    can get into, and each *hop* between two of them: a walk, a jump, a fall or a ride.
//! 4. `traps` searches for a win from the situations that have no way to the goal in that graph.
//! 5. `slack` measures how exactly the hops must be timed, and finds the route whose hardest change of buttons is easiest.
//! 6. `warnings` looks at that route, and at the level's coins, checkpoints and tags.
//! 7. Meanwhile, `skips` searches for a win without each key, switch, power and move.
//!
//! `stages` runs these as jobs, which take turns and share one budget of work. Every finding comes with a real run.

mod analysis;
mod changes;
mod findings;
mod fixes;
mod graph;
mod ledges;
mod memory;
mod playtester;
mod probe;
mod progress;
mod report;
mod skips;
mod slack;
mod stages;
mod traps;
mod warnings;

pub use findings::{
    AfterDeath, Bypass, EASY_WINDOW_TICKS, EntityChange, Finding, FindingKind, Fix, HelpKind, RespawnFault, Severity,
    TagFault, TimedAction, TrapEntry, TrapEvidence, WaitCause,
};
pub use playtester::{Playtester, playtest};
#[cfg(has_editor)]
pub(crate) use probe::probe_as_job;
pub use probe::{Probe, ProbeReport, probe};
pub use report::{Playtest, Slack, Stage, TightestTiming};
pub use skips::possible_needs;
pub(crate) use skips::{NeedError, validate_needs};
