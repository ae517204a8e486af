//! What the designer's tools say about a level that is being edited.

use std::fmt::{self, Display, Formatter};

use crate::check::describe_retuning;
use crate::messages::phrases::{self, count};
use crate::screens::status::{CheckStatus, MarkerLabel, OverlayLine};

impl Display for CheckStatus {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Checking => write!(formatter, "checking..."),
            Self::NoGoal => write!(formatter, "no goal to check"),
            Self::Failed(problem) => write!(formatter, "{}", problem.cause),
            Self::Beatable(time) => write!(formatter, "beatable in {time}"),
            Self::Unbeatable(report) => write!(formatter, "unbeatable: {}", report.reason),
            Self::Unknown(report) => match &report.explanation {
                // The usual advice about a guess is to edit the legend file, but the editor is quicker.
                Some(explanation) if report.doubt().is_some() => {
                    write!(
                        formatter,
                        "unknown: {}. Click on it in the editor to say what it is",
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
            Self::FindingCount { count: 1, first } => write!(formatter, "beatable, with a finding: {}", first.label()),
            Self::FindingCount { count, first } => {
                write!(formatter, "beatable, with {count} findings: {}, and more", first.label())
            }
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
        write!(formatter, "#{} {}", self.number, self.kind.label())
    }
}
