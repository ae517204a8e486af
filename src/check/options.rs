//! What to look for, and when to give up.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::target::Target;

/// How to check a level. The search ends at the first limit that it meets.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where to get to.
    pub target: Target,
    /// Buttons change at most once in this many ticks.
    pub hold: u32,
    /// The longest that it may take. Without this no clock is read, and the result is the same on every run.
    pub time: Option<Duration>,
    /// The most states to look at.
    pub states: Option<u64>,
    /// The most bytes to hold.
    pub memory: usize,
    /// Set this from another thread to stop it.
    pub cancel: Arc<AtomicBool>,
}

/// A win, with any buttons, in 10 seconds and 1 GiB.
impl Default for Options {
    fn default() -> Self {
        let time = Some(Duration::from_secs(10));
        Self { target: Target::Win, hold: 1, time, states: None, memory: 1 << 30, cancel: Arc::default() }
    }
}

impl Options {
    /// The defaults with a limit of `states` and none of time, as a test wants.
    pub fn states(states: u64) -> Self {
        Self { time: None, states: Some(states), ..Self::default() }
    }
}

/// Why a search ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Options::time`] ran out.
    Time,
    /// [`Options::states`] were looked at.
    States,
    /// [`Options::memory`] was filled.
    Memory,
    /// [`Options::cancel`] was set.
    Cancelled,
    /// There was nothing left to try.
    Exhausted,
}

/// Whether a proof or a search goes on past a death.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deaths {
    Respawn,
    EndTheRun,
}
