//! The results of a playtest, as data. `messages::playtest` puts them into words.

use glam::IVec2;

use crate::check::{Explanation, Report, Retuning};
use crate::rules::{Buttons, GameState, Mode, Tile};
use crate::timeline::Tape;

/// A press whose window is wider than this many ticks counts as easy, and isn't measured any further.
pub const EASY_WINDOW_TICKS: u32 = 30;

/// Everything that [`playtest`](super::playtest()) found in a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playtest {
    /// Whether the level can be won, as [`check`](crate::check::check()) reports it.
    pub report: Report,
    /// The mistakes and the suggested fix. Traps come first.
    pub findings: Vec<Finding>,
    /// How exactly the easiest route must be timed. It is `None` if no win was found, or if time ran out.
    pub slack: Option<Slack>,
    /// The button whose press has the narrowest window, if the slack is [`Slack::Tight`].
    pub tightest_button: Option<Buttons>,
    /// A winning run along the easiest route, if one was found.
    pub route: Option<Tape<Buttons>>,
    /// Whether every stage ran to its end within the limits.
    pub complete: bool,
    /// The stages that a limit cut short.
    pub unfinished: Vec<Stage>,
}

/// One mistake in a level, or one suggested fix, with a run that demonstrates it. It prints as an English description.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub kind: FindingKind,
    /// The column and row that the designer should look at.
    pub cell: IVec2,
    /// The state in which the run begins. For a fix, it is a state of the changed level.
    pub start: GameState,
    /// The buttons of the run.
    pub tape: Tape<Buttons>,
    /// For a fix that changes one tile, the tile that the level has there now.
    pub replaced_tile: Option<Tile>,
}

/// The sort of a [`Finding`], with the facts that belong to that sort.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FindingKind {
    /// A soft lock: the run takes the player to a place where they are alive but can no longer win, even by dying.
    Trap {
        /// Whether that is proved. If not, a long search merely found no win from there.
        proved: bool,
        /// Every cell that the player can get to from there, row by row. It is empty if the place is a trap only in
        /// some states of the level, such as before a key is taken.
        cells: Vec<IVec2>,
        /// The nearest lasting change that the player has made, which is probably the cause.
        change: Option<EntityChange>,
        /// Why the place is taken to be a trap.
        evidence: Box<TrapEvidence>,
    },
    /// The run wins without some help that the level offers.
    Skip {
        /// The name of the help, as `needs` would list it: a move, a kind, a tag or a legend key.
        without: String,
        /// What sort of thing that name stands for.
        help: HelpKind,
        /// Whether the level's `needs` lists the name, which makes the skip an error.
        is_needed: bool,
    },
    /// The run wins, but the player dies on the way. No win without a death was found.
    Dying,
    /// The run wins after this change to the level.
    Fix(Fix),
}

/// Why a place is taken to be a trap.
#[derive(Clone, Debug, PartialEq)]
pub enum TrapEvidence {
    /// It is proved that the player can't win from there.
    Proof {
        /// What stops the player.
        explanation: Explanation,
        /// Why dying doesn't help.
        after_death: AfterDeath,
    },
    /// There is a proof, but it rests on a guess about the map that may be wrong.
    DoubtfulProof(Explanation),
    /// A long search found no win.
    SearchFailed,
}

/// What dying does for a player who is in a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterDeath {
    /// Nothing within the player's reach can kill them.
    CannotDie,
    /// The player returns to the checkpoint in this cell, and can't win from there either.
    Checkpoint(IVec2),
    /// The player returns to the start in this cell, and can no longer win from there.
    Start(IVec2),
}

/// A lasting change that the player has made to an entity of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum EntityChange {
    /// The entity is dead.
    Gone { kind: &'static str },
    /// The entity is now in `mode`, such as "stomped".
    InMode { kind: &'static str, mode: Mode },
    /// The entity has been pushed to `cell`.
    Moved { kind: &'static str, cell: IVec2 },
}

/// The sort of help that a skip does without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum HelpKind {
    /// A move, such as the dash.
    Move,
    /// All the entities of one kind, of which the level has `count`.
    WholeKind { count: usize },
    /// The `count` entities of `kind` that have a certain tag.
    Tag { kind: &'static str, count: usize },
    /// The `count` entities of `kind` that one key of the legend places.
    LegendKey { kind: &'static str, count: usize },
    /// A move or a kind that `needs` lists, but that the level doesn't have.
    Absent,
    /// Dying, which `needs` lists as "death".
    Death,
}

/// A small change that makes a level winnable.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Give these settings of `[tuning]` these values.
    Tuning(Retuning),
    /// Put ground in this cell.
    Solid(IVec2),
    /// Clear this cell.
    Empty(IVec2),
}

/// How exactly the hardest press of a level's easiest route must be timed.
///
/// The *window* of a press is the number of consecutive ticks on which it works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slack {
    /// Every press has a window of more than [`EASY_WINDOW_TICKS`].
    Easy,
    /// The hardest press has a window of this many ticks, and is made in this cell.
    Tight(u32, IVec2),
}

/// A level's slack with all that is needed to describe it. It prints as a line that begins "tightest timing".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TightestTiming {
    /// The window of the hardest press, and where that press is made.
    pub slack: Slack,
    /// The button of the hardest press.
    pub button: Option<Buttons>,
    /// Whether the level may have an easier route, which there was no time to find.
    pub is_lower_bound: bool,
}

/// One stage of a playtest's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Searching for a winning run.
    FindingWin,
    /// Searching for a change that makes the level winnable.
    FindingFix,
    /// Finding the places where the player can stand, and the hops between them.
    Exploring,
    /// Searching briefly for a win from each of those places.
    FindingTraps,
    /// Searching at length for a win from one place that may be a trap.
    ConfirmingTrap {
        /// Where the player stands.
        cell: IVec2,
        /// The nearest lasting change that the player has made.
        change: Option<EntityChange>,
    },
    /// Measuring the windows of presses, to find the easiest route.
    MeasuringSlack,
    /// Searching for wins without each help that the level offers.
    FindingSkips,
}

impl Playtest {
    /// Starts a result that has a verdict and nothing else yet.
    pub(super) fn with_verdict(report: Report) -> Self {
        Self {
            report,
            findings: Vec::new(),
            slack: None,
            tightest_button: None,
            route: None,
            complete: false,
            unfinished: Vec::new(),
        }
    }

    /// Returns whether the level may be easier than reported, because the search for easier routes was cut short. The
    /// slack is the number of ticks on which the hardest button press of the easiest route works.
    pub fn slack_is_lower_bound(&self) -> bool {
        self.unfinished.iter().any(|stage| matches!(stage, Stage::Exploring | Stage::MeasuringSlack))
    }

    /// Returns how exactly the hardest button press of the level's easiest route must be timed, in a form that can be
    /// printed. Returns `None` if that wasn't measured.
    pub fn tightest_timing(&self) -> Option<TightestTiming> {
        let slack = self.slack?;
        Some(TightestTiming { slack, button: self.tightest_button, is_lower_bound: self.slack_is_lower_bound() })
    }
}

impl Finding {
    pub(super) fn new(kind: FindingKind, cell: IVec2, start: GameState, tape: Tape<Buttons>) -> Self {
        Self { kind, cell, start, tape, replaced_tile: None }
    }

    /// Returns whether this finding is certainly a mistake in the level. That is a proved trap, where the player can no
    /// longer win, or a win that skips something which the level's `needs` setting says is required.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, FindingKind::Trap { proved: true, .. } | FindingKind::Skip { is_needed: true, .. })
    }
}

impl FindingKind {
    /// Returns the word that identifies this sort of finding in JSON and in the names of saved replays.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Trap { .. } => "trap",
            Self::Skip { .. } => "skip",
            Self::Dying => "dying",
            Self::Fix(_) => "fix",
        }
    }
}
