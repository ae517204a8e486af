//! The words of errors and notes about tuning settings, kinds' parameters and abilities.

use std::fmt::{Display, Formatter, Result};

use crate::messages::phrases::list;
use crate::rules::{Detail, InstantiateError, ParameterError, Requirement, TuningError, Unit, UnusedSettings};

impl Detail for ParameterError {}

impl Display for ParameterError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { kind, name, complaint } = self;
        match kind {
            Some(kind) => write!(out, "the `{name}` of a {kind} {complaint}"),
            None => write!(out, "`{name}` {complaint}"),
        }
    }
}

impl Detail for Requirement {}

impl Display for Requirement {
    /// Writes the end of a sentence that begins with the name of a parameter.
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Flag => write!(out, "must be true or false"),
            Self::Text => write!(out, "must be text in quotes"),
            Self::Number { range, unit } => {
                write!(out, "must be a number from {} to {}", range.start(), range.end())?;
                match unit {
                    Some(unit) => write!(out, " {unit}"),
                    None => Ok(()),
                }
            }
            Self::WholeNumber { range } => {
                write!(out, "must be a whole number from {} to {}", range.start(), range.end())
            }
            Self::Unquoted(requirement) => write!(out, "{requirement}, without quotes"),
            Self::MoreThanZero => write!(out, "must be more than 0"),
            Self::OneOf(choices) => write!(out, "must be {}", list(choices, "or")),
            Self::Offset => write!(out, "must be [across, down], each within 100,000 tiles"),
            Self::OffsetList => write!(out, "must be a list of [across, down], each within 100,000 tiles"),
            Self::Size { range } => {
                write!(out, "must be [width, height], each from {} to {} tiles", range.start(), range.end())
            }
        }
    }
}

impl Display for Unit {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.pad(match self {
            Self::Tiles => "tiles",
            Self::Seconds => "seconds",
            Self::TilesPerSecond => "tiles a second",
        })
    }
}

impl Detail for TuningError {}

impl Display for TuningError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::ImpossibleJump { height, seconds } => write!(
                out,
                "change `jump_height` or `jump_time`: no jump is {height} tiles high and takes {seconds} seconds. With the \
                 default `hang`, any height from 1 to 8 works with any time from 0.2 to 0.6"
            ),
        }
    }
}

impl Detail for UnusedSettings {}

impl Display for UnusedSettings {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let ability = self.ability;
        let names: Vec<String> = self.settings.iter().map(|name| format!("`{name}`")).collect();
        let verb = if names.len() == 1 { "is" } else { "are" };
        write!(
            out,
            "add `{ability} = true` to [tuning], or a power that gives `{ability}`: {} {verb} set, but the player never has \
             that move",
            list(&names, "and")
        )
    }
}

impl Detail for InstantiateError {}

impl Display for InstantiateError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::TooManyAbilities { limit } => write!(out, "too many abilities; the limit is {limit}"),
            Self::ModeClaimedTwice { mode, first, second } => {
                write!(out, "rename a mode: the abilities {first} and {second} both claim the mode `{mode}`")
            }
        }
    }
}
