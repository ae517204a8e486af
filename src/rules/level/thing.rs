//! A thing that a level places, with the parameters that were typed for it.

use std::{collections::BTreeMap, fmt, sync::Arc};

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::rules::{Area, FilePosition};

/// The value of a parameter or a tuning setting, as it was typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// Any number.
    Number(f64),
    /// Text in quotes.
    Text(String),
    /// Values in square brackets.
    List(Vec<Value>),
}

impl Value {
    /// Makes a list of two numbers, such as an offset or a size.
    pub(crate) fn from_pair([first, second]: [f64; 2]) -> Self {
        Self::List(vec![Self::Number(first), Self::Number(second)])
    }

    /// Returns the two numbers of this value, if it is a list of exactly two numbers.
    pub(crate) fn as_pair(&self) -> Option<[f64; 2]> {
        let Self::List(items) = self else { return None };
        let [Self::Number(first), Self::Number(second)] = items[..] else { return None };
        Some([first, second])
    }
}

impl fmt::Display for Value {
    /// Writes the value as TOML with no spaces in it, so that it can be one word of a replay's header.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(out, "{flag}"),
            // Adding 0 turns -0 into 0.
            Self::Number(number) => write!(out, "{}", number + 0.0),
            Self::Text(text) => write!(out, "\"{}\"", text.escape_default().to_string().replace(' ', "\\x20")),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(out, "[{}]", items.join(","))
            }
        }
    }
}

/// A value, and where it was typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// The value.
    pub value: Value,
    /// Its position in a file, for error messages.
    #[serde(skip)]
    pub place: Option<FilePosition>,
}

impl PartialEq for Parameter {
    /// Compares only the values, and not where they were typed.
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// A thing's parameters, or a level's tuning settings, by name.
pub type Parameters = BTreeMap<String, Parameter>;

/// One thing that a level places, as plain data. Its kind turns it into entities when the level is built.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thing {
    /// The name of its [`Kind`](crate::rules::Kind).
    pub kind: String,
    /// Its cell in a text level, or its box in a map.
    pub area: Area,
    /// Its parameters, which all the things of one legend entry share.
    pub parameters: Arc<Parameters>,
    /// The character that stands for it in a text level.
    pub glyph: Option<char>,
    /// The key of the legend entry that placed it.
    pub key: Option<Arc<str>>,
    /// Its position in a file, for error messages.
    #[serde(skip)]
    pub place: Option<FilePosition>,
}

impl Thing {
    /// Makes a thing of the named `kind` in `area`, with no parameters.
    pub fn new(kind: &str, area: Area) -> Self {
        Self { kind: kind.into(), area, parameters: Arc::default(), glyph: None, key: None, place: None }
    }

    /// Makes a thing of the named `kind` in one `cell`, as a glyph of a text level does.
    pub fn at(kind: &str, cell: IVec2) -> Self {
        Self::new(kind, Area::of_cell(cell))
    }

    /// Returns this thing with the parameter `name` set to `value`.
    pub fn with(mut self, name: &str, value: Value) -> Self {
        Arc::make_mut(&mut self.parameters).insert(name.into(), Parameter { value, place: None });
        self
    }
}
