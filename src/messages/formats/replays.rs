//! Mistakes in a replay's text, and what has changed since a replay was recorded.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::{PlaybackNote, ReplayDamage, ReplayError};
use crate::rules::RULES_VERSION;

impl Display for ReplayError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::LineTooLong => write!(out, "this line is too long; the limit is 64 KiB"),
            Self::TooManyTicks => write!(out, "the replay is too long; the limit is 24 hours (5,184,000 ticks)"),
            Self::UnknownButton => write!(
                out,
                "expected a number of ticks, then any of the buttons L, R, U, D, J, X, A and B with commas between, as \
                 in `12,R,J`"
            ),
            Self::UnknownLine => write!(out, "expected a number of ticks and then the buttons held, as in `12,R,J`"),
            Self::DamagedLine { keyword } => write!(out, "this `{keyword}` line is damaged"),
            Self::NewerFormat => write!(out, "this replay's format is from a newer boxhop"),
        }
    }
}

impl Display for ReplayDamage {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Empty => write!(out, "this replay is empty"),
            Self::NoChecksums => write!(out, "this recording is cut short: it has no `check` lines"),
            Self::ChecksumsEndEarly { last_input, last_checksum } => write!(
                out,
                "this recording is cut short, or was added to: its inputs go on to tick {last_input}, but its `check` \
                 lines end at {last_checksum}"
            ),
            Self::InputsEndEarly { last_input, last_checksum } => write!(
                out,
                "this recording has lost inputs: they end at tick {last_input}, but its `check` lines go on to \
                 {last_checksum}"
            ),
            Self::MissingChecksum { tick } => write!(out, "this recording has lost its `check` line for tick {tick}"),
        }
    }
}

impl Display for PlaybackNote {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::RulesChanged { recorded_version } => write!(
                out,
                "the rules have changed since this was recorded: version {recorded_version}, now {RULES_VERSION}"
            ),
            Self::LevelChanged => write!(out, "the level has changed since this was recorded"),
            Self::TuningChanged { setting, before, now } => {
                let before = before.as_deref().unwrap_or("the default");
                let now = now.as_deref().unwrap_or("the default");
                write!(out, "the tuning has changed: {setting} was {before} and is now {now}")
            }
            Self::ChecksumDiffers { last_agreed, tick, cell } => write!(
                out,
                "the run first differs between tick {last_agreed} and tick {tick}, when the player is at {cell}"
            ),
            Self::EndedEarly { last_agreed, tick, recorded_end } => {
                write!(
                    out,
                    "the run first differs after tick {last_agreed}: it ends at tick {tick}, not {recorded_end}"
                )
            }
            Self::ChecksumsAgree => write!(out, "every checksum along the run still agrees"),
        }
    }
}
