//! The report of a playtest.

use glam::IVec2;

use super::findings::{Finding, TimedAction};
use crate::check::Report;
use crate::rules::Buttons;
use crate::timeline::Tape;

/// Everything that [`playtest`](super::playtest()) found in a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playtest {
    /// Whether the level can be won, as [`check`](crate::check::check()) reports it.
    pub report: Report,
    /// The mistakes and the suggested fix. Errors come first.
    pub findings: Vec<Finding>,
    /// How exactly the easiest route must be timed. It is `None` if no win was found, or if it wasn't measured.
    pub slack: Option<Slack>,
    /// The change of buttons that has the narrowest window, if the slack is [`Slack::Tight`].
    pub tightest_action: Option<TimedAction>,
    /// A winning run along the easiest route, if one was found.
    pub route: Option<Tape<Buttons>>,
    /// Whether every stage ran to its end within the limits.
    pub complete: bool,
    /// The stages that a limit cut short, or that are still running.
    pub unfinished: Vec<Stage>,
}

/// How exactly the hardest change of buttons on a level's easiest route must be timed.
///
/// The *window* of a change is the number of consecutive ticks on which it works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slack {
    /// Every change has a window of more than [`EASY_WINDOW_TICKS`](super::EASY_WINDOW_TICKS).
    Easy,
    /// The hardest change has a window of this many ticks, and is made in this cell.
    Tight(u32, IVec2),
}

/// A level's slack with all that is needed to describe it. It prints as a line that begins "tightest timing".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TightestTiming {
    /// The narrowest window, and where it is. It is `None` if the slack wasn't measured.
    pub slack: Option<Slack>,
    /// The change of buttons that has that window.
    pub action: Option<TimedAction>,
    /// Whether the level may have an easier route, which there was no time to find.
    pub is_lower_bound: bool,
}

/// One stage of a playtest's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Searching for a winning run.
    FindingWin,
    /// Searching for a change that makes the level winnable.
    FindingFix,
    /// Finding the places that the player can get to, and the hops between them.
    Exploring,
    /// Searching for a win from the places that have no known way to the goal.
    FindingTraps,
    /// Searching for wins without each key, switch, power and move.
    FindingSkips,
    /// Measuring the windows of changes of buttons, to find the easiest route.
    MeasuringSlack,
    /// Looking for tags that join nothing, and for a deadly start.
    ReadingLevel,
    /// Looking for coins that are out of reach, and for deadly checkpoints.
    CheckingPickUps,
    /// Looking for blind jumps and long waits, and joining the easiest route into one run.
    CheckingRoute,
}

impl Playtest {
    /// Returns whether the level may be easier than reported, because the search for easier routes was cut short.
    pub fn slack_is_lower_bound(&self) -> bool {
        self.unfinished.iter().any(|stage| matches!(stage, Stage::Exploring | Stage::MeasuringSlack))
    }

    /// Returns whether this report has more to show than an `earlier` one of the same playtest.
    pub fn has_news_since(&self, earlier: &Self) -> bool {
        self.unfinished != earlier.unfinished || self.findings.len() != earlier.findings.len()
    }

    /// Returns how exactly the level's easiest route must be timed, in a form that can be printed. Returns `None` if no
    /// win was found.
    pub fn tightest_timing(&self) -> Option<TightestTiming> {
        self.report.tape()?;
        Some(TightestTiming {
            slack: self.slack,
            action: self.tightest_action,
            is_lower_bound: self.slack_is_lower_bound(),
        })
    }
}
