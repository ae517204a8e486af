//! The errors and notes about tuning settings and kinds' parameters. Their words are in the `messages` module.

use std::ops::RangeInclusive;

use super::table::Unit;
use crate::rules::{Message, Value};

/// A wrong value for one parameter of a thing, or for one tuning setting.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterError {
    /// The kind whose parameter it is, or `None` for a tuning setting.
    pub kind: Option<String>,
    /// The name of the parameter or setting.
    pub name: String,
    /// What is wrong with the value. This is usually a [`Requirement`].
    pub complaint: Message,
}

/// What a parameter's value must be, and isn't.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Requirement {
    /// `true` or `false`.
    Flag,
    /// Text, a number, or a list of those.
    Text,
    /// A number.
    Number {
        /// The values that are allowed.
        range: RangeInclusive<f64>,
        /// What the number measures.
        unit: Option<Unit>,
    },
    /// A whole number.
    WholeNumber {
        /// The values that are allowed.
        range: RangeInclusive<u32>,
    },
    /// This number or flag, typed without the quotes that turned it into text.
    Unquoted(Box<Requirement>),
    /// A number that doesn't round to 0.
    MoreThanZero,
    /// One of these values.
    OneOf(Vec<Value>),
    /// `[across, down]` in tiles.
    Offset,
    /// A list of `[across, down]` in tiles.
    OffsetList,
    /// `[width, height]` in tiles.
    Size {
        /// The values that are allowed for each side.
        range: RangeInclusive<f64>,
    },
}

impl Requirement {
    /// Adds the advice to leave out the quotes, if the `rejected` value is a number, `true` or `false` in quotes.
    pub(super) fn or_unquote(self, rejected: &Value) -> Self {
        match rejected {
            Value::Text(text) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
                Self::Unquoted(Box::new(self))
            }
            _ => self,
        }
    }
}

/// Tuning settings that are each in range, but can't be used together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TuningError {
    /// No gravity gives a jump of this height and duration.
    ImpossibleJump {
        /// The `jump_height`, in tiles.
        height: f64,
        /// The `jump_time`, in seconds.
        seconds: f64,
    },
}

/// A warning that a level has settings for a move that the player never has there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnusedSettings {
    /// The name of the ability, which is also the name of the setting that turns it on.
    pub ability: &'static str,
    /// The ability's settings that the level sets.
    pub settings: Vec<&'static str>,
}
