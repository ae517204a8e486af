//! What the playtester has to say.

use glam::IVec2;

use crate::check::fit::Retuning;
use crate::check::report::Report;
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// A press with more ticks than this to be made in is easy, and isn't measured further.
pub const EASY_WINDOW_TICKS: u32 = 30;
pub(super) const EXPLORING: &str = "exploring";
pub(super) const MEASURING: &str = "measuring slack";

/// What [`playtest`](super::playtest()) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playtest {
    /// As from [`check`](crate::check::check()).
    pub report: Report,
    /// Traps first.
    pub findings: Vec<Finding>,
    /// How hard the easiest route is, if it can be won.
    pub slack: Option<Slack>,
    /// A win by the ledges of that route, if one was found.
    pub route: Option<Tape<Buttons>>,
    /// False if a limit ended it with places left to look at.
    pub complete: bool,
    /// What each limit cut short, such as `measuring slack`.
    pub unfinished: Vec<String>,
}

/// One mistake, or one mend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Which, and what more is known of it.
    pub kind: FindingKind,
    /// The column and row to look at.
    pub cell: IVec2,
    /// One sentence.
    pub text: String,
    /// Where its run begins. For a fix, that is in the mended level.
    pub start: GameState,
    /// A run that shows it.
    pub tape: Tape<Buttons>,
}

/// What a [`Finding`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FindingKind {
    /// The run brings him, alive, to where he can't win any more, even by dying.
    Trap {
        /// Otherwise it is only that no way on was found.
        proved: bool,
        /// All that he can be in from there, row by row, if that is a trap however he comes to it.
        cells: Vec<IVec2>,
    },
    /// The run wins without some help that the level offers.
    Skip {
        /// A move, a kind, a tag or a legend's key.
        without: String,
        /// Whether the level's `needs` name it.
        is_needed: bool,
    },
    /// The run wins by dying, and no other was found.
    Dying,
    /// The run wins after this change.
    Fix(Fix),
}

/// A small change to a level.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// These settings of `[tuning]`.
    Tuning(Retuning),
    /// Ground in this cell.
    Solid(IVec2),
    /// Nothing in this cell.
    Empty(IVec2),
}

/// The hardest press of the easiest route that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slack {
    /// Each can be made on more than [`EASY`] ticks in a row.
    Easy,
    /// It can be made on so many ticks in a row, in this cell.
    Tight(u32, IVec2),
}

impl FindingKind {
    /// `trap`, `skip`, `dying` or `fix`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Trap { .. } => "trap",
            Self::Skip { .. } => "skip",
            Self::Dying => "dying",
            Self::Fix(_) => "fix",
        }
    }
}

impl Playtest {
    /// Whether a limit has cut the search for an easier route short.
    pub fn slack_is_lower_bound(&self) -> bool {
        self.unfinished.iter().any(|task| [EXPLORING, MEASURING].contains(&task.as_str()))
    }

    /// The slack as a sentence, if there is any.
    pub fn slack_in_words(&self) -> Option<String> {
        let least = if self.slack_is_lower_bound() { "at least " } else { "" };
        Some(match self.slack? {
            Slack::Easy => format!("every press can be made on over {EASY_WINDOW_TICKS} ticks in a row"),
            Slack::Tight(1, cell) => format!("the hardest press, at {cell}, can be made on {least}1 tick"),
            Slack::Tight(ticks, cell) => {
                format!("the hardest press, at {cell}, can be made on {least}{ticks} ticks in a row")
            }
        })
    }
}

impl Finding {
    /// Whether it is certain that the level is wrong.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, FindingKind::Trap { proved: true, .. } | FindingKind::Skip { is_needed: true, .. })
    }
}
