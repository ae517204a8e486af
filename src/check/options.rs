//! What a check looks for, and when it gives up.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::target::Target;
use crate::rules::Buttons;
use crate::timeline::Tape;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_BYTES: usize = 1 << 30;

/// The settings of a check. The search ends at the first limit that it meets.
///
/// The default looks for a win with any buttons, for up to 10 seconds and in up to 1 GiB of memory.
#[derive(Clone, Debug)]
pub struct Options {
    /// What the player must reach.
    pub target: Target,
    /// The fewest ticks between two changes of the buttons. 1 allows any run, and 8 is about what a hand can do.
    pub hold: u32,
    /// The longest that the check may take. With `None` no clock is read, so the result is the same on every run.
    pub time: Option<Duration>,
    /// The most game states that the search may look at.
    pub states: Option<u64>,
    /// The most bytes of memory that the check may hold.
    pub memory: usize,
    /// A flag that another thread can set to stop the check.
    pub cancel: Arc<AtomicBool>,
    /// Runs to try before searching, such as a game's ghost or the designer's own win. One that still wins is a proof.
    pub known_runs: Vec<Tape<Buttons>>,
    /// The most threads that a playtest may use. With `None` it uses one for each core. The report doesn't depend on it.
    pub threads: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::Win,
            hold: 1,
            time: Some(DEFAULT_TIME),
            states: None,
            memory: DEFAULT_MEMORY_BYTES,
            cancel: Arc::default(),
            known_runs: Vec::new(),
            threads: None,
        }
    }
}

impl Options {
    /// Returns the default options with a limit of `states` in place of the time limit. Use this in tests, because the
    /// result then doesn't depend on the speed of the machine.
    pub fn states(states: u64) -> Self {
        Self { time: None, states: Some(states), ..Self::default() }
    }
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Options::time`] ran out.
    Time,
    /// The search looked at as many states as [`Options::states`] allows.
    States,
    /// The search filled [`Options::memory`].
    Memory,
    /// [`Options::cancel`] was set.
    Cancelled,
    /// There was nothing left to try.
    Exhausted,
}

/// How a proof or a search treats the player's death.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deaths {
    /// The player respawns, and the run goes on.
    Respawn,
    /// A death is a dead end.
    EndTheRun,
}
