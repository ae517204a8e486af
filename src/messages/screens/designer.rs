//! What the designer's tools say about a level that is being edited.

use std::fmt::{self, Display, Formatter};

use crate::check::describe_retuning;
use crate::messages::phrases::{self, count};
use crate::screens::status::{CheckStatus, MarkerLabel, OverlayLine, PickerNote, RolesStatus};

impl Display for CheckStatus {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Checking => write!(formatter, "checking..."),
            Self::NoGoal => write!(formatter, "no goal to check"),
            Self::Failed(problem) => write!(formatter, "{}", problem.cause),
            Self::Beatable(time) => write!(formatter, "beatable in {time}"),
            Self::Unbeatable(report) => write!(formatter, "unbeatable: {}", report.reason),
            Self::Unknown(report) => match &report.explanation {
                // The usual advice about a guess is to edit the legend file, but in the game the roles view is quicker.
                Some(explanation) if report.doubt().is_some() => {
                    write!(
                        formatter,
                        "unknown: {}. Press F4 and click on it to say what it is",
                        explanation.without_advice()
                    )
                }
                _ => write!(formatter, "unknown: {}", report.reason),
            },
        }
    }
}

impl Display for OverlayLine<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::SuggestedTuning { changes, has_goal } => {
                let result = if *has_goal { "win" } else { "get around" };
                write!(formatter, "with {}, the player can {result}: press F5 to use that", describe_retuning(changes))
            }
            Self::SoftLock { label, cell } => write!(formatter, "{label} at {}", phrases::cell(*cell)),
            Self::Finding { label, finding } => write!(formatter, "{label}: {finding}"),
            Self::MoreFindings(number) => write!(formatter, "and {}", count(*number, "more finding")),
            Self::TightestTiming { cell, ticks, is_lower_bound } => {
                let at_least = if *is_lower_bound { "at least " } else { "" };
                let window = count(*ticks as usize, "frame");
                write!(formatter, "tightest timing: {at_least}{window}, at {}", phrases::cell(*cell))
            }
            Self::PlaytestRunning => write!(formatter, "playtesting..."),
            Self::PlaytestIncomplete => write!(formatter, "the playtest did not try everything"),
            Self::ReachPending => write!(formatter, "finding where the player can go..."),
            Self::ReachColors => {
                write!(formatter, "green: reached  orange: soft lock  red:\u{a0}out\u{a0}of\u{a0}reach")
            }
            Self::PlayingOldVersion => write!(formatter, "You are playing the last good version."),
        }
    }
}

impl Display for MarkerLabel<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Finding { number, kind } => write!(formatter, "#{number} {}", kind.label()),
            Self::TimingWindow { ticks } => write!(formatter, "{ticks}-frame window"),
        }
    }
}

impl Display for RolesStatus {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::ReadingMap => "Reading the map",
            Self::NoGround => "No ground was found. Click on some, and choose solid.",
            Self::NoAir => "Every cell is solid. Click on the sky, and choose decor.",
            Self::NoGoal => "No goal was found. Click where the level ends, or press F4 to play anyway.",
            Self::EmptyCell => "nothing",
        })
    }
}

impl Display for PickerNote<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::MovesMarker { marker, cell, old_cells } => {
                write!(formatter, "the {marker} will be at {}", phrases::cell(*cell))?;
                match old_cells {
                    [] => Ok(()),
                    [old_cell] => write!(formatter, ", and no longer at {}", phrases::cell(*old_cell)),
                    _ => write!(formatter, ", in place of all {}", count(old_cells.len(), marker)),
                }
            }
            Self::MoreChanges(number) => {
                write!(formatter, "and {}, which blink on the map", count(*number, "more change"))
            }
            Self::ConfirmsGuess => write!(formatter, "confirms boxhop's guess, so that the check can rely on it"),
            Self::NoChange => write!(formatter, "changes nothing"),
        }
    }
}
