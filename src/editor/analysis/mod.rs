//! The searches that run while the designer works, and what they have found.
//!
//! The editor says what it wants to know in a [`Plan`]. The host runs an [`Analyst`] wherever it has time to spare, and
//! passes each [`Analysis`] back.

mod analyst;
mod results;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::check::Survey;
use crate::check::playtest::{Playtest, Probe};
use crate::format::{Files, ListedLevel, MoveRange};
use crate::rules::{Buttons, Kinds, Level, Problem, Value};
use crate::timeline::Tape;
pub use analyst::Analyst;
pub use results::{Results, Wishes};

/// What the editor wants to know, and doesn't yet. It replaces any earlier plan.
pub struct Plan {
    /// The level to playtest. A playtest that is already under way on it goes on.
    level: Option<Arc<Level>>,
    /// Runs that may win the level: the designer's own, and its game's ghosts.
    known_runs: Vec<Tape<Buttons>>,
    wants_reach: bool,
    wants_move_range: bool,
    probes: VecDeque<ProbeTask>,
    other_levels: Option<OtherLevels>,
    /// It is set when the level has changed, so that no search goes on with the old one.
    cancel: Arc<AtomicBool>,
}

/// One position of one slider.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeTask {
    setting: String,
    value: Value,
    reason: ProbeReason,
}

/// Why a position is probed. They are done in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ProbeReason {
    /// Its slider is the one that the designer last pointed at.
    Focused,
    /// Its slider is on the screen.
    InView,
    /// The pointer is on its slider, and a quick search has shown too little.
    SecondTry,
}

/// The levels of a game whose verdicts are wanted.
struct OtherLevels {
    levels: VecDeque<(ListedLevel, Vec<Tape<Buttons>>)>,
    kinds: Kinds,
    files: Files,
    /// Says which version of the game's files this is.
    version: u64,
}

/// What is known about a level of the game other than the one that is open.
#[derive(Clone, Debug)]
pub struct LevelSummary {
    /// The name that the player sees.
    pub name: String,
    /// Whether it can be won, if that is known, or else why it can't be checked.
    pub can_be_won: Result<Option<bool>, Problem>,
}

/// One result of an [`Analyst`]. Each says which level it is about, since the designer may have moved on.
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Analysis {
    /// The playtest's report so far, or why there can't be one.
    Playtest { level: Arc<Level>, report: Result<Box<Playtest>, Problem>, is_finished: bool },
    /// Where the player can get to.
    Reach { level: Arc<Level>, survey: Box<Survey> },
    /// How far the moves carry the player.
    MoveRange { level: Arc<Level>, range: MoveRange },
    /// What the level would be like with one setting changed.
    Probe { level: Arc<Level>, task: ProbeTask, probe: Probe },
    /// The verdict on the level that has this key, in this version of the game's files.
    OtherLevel { version: u64, key: String, summary: LevelSummary },
}
