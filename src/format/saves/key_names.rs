//! Reads a key as a person may type it in the settings, and says what is wrong with one that is misspelt.

use std::fmt;

use serde::de::{self, DeserializeOwned, IntoDeserializer};
use toml::Value;

use crate::engine::Key;
use crate::rules::unknown_name;

/// Capitals make no difference, and `"k"` is short for `{ char = "k" }`.
pub fn key(value: &Value) -> Result<Key, String> {
    let key = match value {
        Value::String(name) => Some(character(name).map_or_else(|| named("key", name), Ok)?),
        Value::Table(table) if table.len() == 1 => match table.iter().next().map(|(form, it)| (form.as_str(), it)) {
            Some(("char", Value::String(name))) => character(name),
            Some(("pad", Value::String(name))) => Some(Key::Pad(named("pad button", name)?)),
            _ => value.clone().try_into().ok().filter(|key| match *key {
                Key::Keypad(mark) => Key::KEYPAD.contains(mark),
                Key::Function(number) => (1..=35).contains(&number),
                _ => true,
            }),
        },
        _ => None,
    };
    key.ok_or_else(|| FORMS.into())
}

const FORMS: &str =
    r#"write a key as "space", { char = "k" }, { keypad = "5" }, { function = 4 } or { pad = "north" }"#;

fn character(name: &str) -> Option<Key> {
    name.parse().ok().and_then(Key::from_character)
}

fn named<T: DeserializeOwned>(what: &str, name: &str) -> Result<T, String> {
    T::deserialize(name.to_lowercase().into_deserializer()).map_err(|Known(names)| {
        let is_offered =
            |name: &&str| !matches!(*name, "char" | "keypad" | "function" | "other" | "pad" | "escape" | "mouse");
        match names {
            [] => FORMS.into(),
            _ => unknown_name(what, name, names.iter().copied().filter(is_offered)).to_string(),
        }
    })
}

/// An error that keeps the names that serde would have taken.
#[derive(Debug)]
struct Known(&'static [&'static str]);

impl de::Error for Known {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}

impl fmt::Display for Known {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "expected one of {:?}", self.0)
    }
}

impl std::error::Error for Known {}
