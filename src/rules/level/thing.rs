//! One thing that a level places, with what was typed for it.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::rules::{Area, FilePosition};

/// A parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
}

/// As TOML, with no spaces.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Number(number) => write!(out, "{}", number + 0.0),
            Self::Text(text) => write!(out, "\"{}\"", text.escape_default().to_string().replace(' ', "\\x20")),
            Self::List(items) => write!(out, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// A value, and where it was typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    /// What was given.
    pub value: Value,
    /// For messages.
    #[serde(skip)]
    pub place: Option<FilePosition>,
}

/// Where it was typed doesn't count.
impl PartialEq for Parameter {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// A thing's parameters, by name.
pub type Parameters = BTreeMap<String, Parameter>;

/// One placed thing, before its kind has made entities of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thing {
    /// The name of a registered [`Kind`](crate::rules::Kind).
    pub kind: String,
    /// Its cell in a text level, or its box in a map.
    pub area: Area,
    /// Shared by every thing of one legend entry.
    pub parameters: Arc<Parameters>,
    /// The character that it was typed as.
    pub glyph: Option<char>,
    /// The key of the legend's line that placed it.
    #[serde(skip)]
    pub key: Option<Arc<str>>,
    /// For messages.
    #[serde(skip)]
    pub place: Option<FilePosition>,
}

impl Thing {
    /// A thing with no parameters.
    pub fn new(kind: &str, area: Area) -> Self {
        Self { kind: kind.into(), area, parameters: Arc::default(), glyph: None, key: None, place: None }
    }
}
