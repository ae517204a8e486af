//! Parses the name of a key or a pad button, as a player may type it in their settings.

use std::fmt;

use serde::de::{self, DeserializeOwned, IntoDeserializer};
use toml::Value;

use crate::engine::Key;
use crate::rules::{Detail, Message, unknown_name};

/// Variants of [`Key`] that aren't worth suggesting, because they need a value or can't be bound.
const NOT_SUGGESTED: [&str; 7] = ["char", "keypad", "function", "other", "pad", "escape", "mouse"];
const LAST_FUNCTION_KEY: u8 = 35;

/// Why a key in the player's settings can't be used, other than a misspelt name.
#[derive(Debug)]
pub enum KeyNameError {
    /// The value has none of the forms in which a key is written.
    WrongForm,
    /// The key has a fixed meaning, as Esc has.
    Reserved,
}

impl Detail for KeyNameError {}

/// Parses a key such as `"space"`, `"k"`, `{ char = "k" }` or `{ pad = "north" }`. Letter case doesn't matter in a
/// name.
pub fn parse_key(value: &Value) -> Result<Key, Message> {
    if let Value::String(name) = value {
        return match parse_character_key(name) {
            Some(key) => Ok(key),
            None => parse_variant("key", name),
        };
    }
    let only_field = value.as_table().filter(|table| table.len() == 1).and_then(|table| table.iter().next());
    let Some((form, argument)) = only_field else { return Err(KeyNameError::WrongForm.into()) };
    let key = match (form.as_str(), argument) {
        ("char", Value::String(name)) => parse_character_key(name),
        ("pad", Value::String(name)) => Some(Key::Pad(parse_variant("pad button", name)?)),
        // Any other form, such as `{ function = 5 }`, is left to serde.
        _ => value.clone().try_into().ok().filter(exists_on_a_keyboard),
    };
    key.ok_or_else(|| KeyNameError::WrongForm.into())
}

/// If `name` is a single character, returns the key that types it.
fn parse_character_key(name: &str) -> Option<Key> {
    Key::from_character(name.parse().ok()?)
}

/// Returns false for a keypad key or a function key that no keyboard has, such as F99.
fn exists_on_a_keyboard(key: &Key) -> bool {
    match *key {
        Key::Keypad(label) => Key::KEYPAD.contains(label),
        Key::Function(number) => (1..=LAST_FUNCTION_KEY).contains(&number),
        _ => true,
    }
}

/// Parses `name` as a variant of the enum `T`, ignoring letter case. If there is no such variant, the error suggests
/// one. `what` is the noun for a `T` in that error.
fn parse_variant<T: DeserializeOwned>(what: &str, name: &str) -> Result<T, Message> {
    T::deserialize(name.to_lowercase().into_deserializer()).map_err(|VariantNames(names)| {
        if names.is_empty() {
            return KeyNameError::WrongForm.into();
        }
        let suggested = names.iter().copied().filter(|name| !NOT_SUGGESTED.contains(name));
        unknown_name(what, name, suggested).cause
    })
}

/// A serde error that captures the names of an enum's variants when none of them matches. After any other error, the
/// list is empty.
#[derive(Debug)]
struct VariantNames(&'static [&'static str]);

impl de::Error for VariantNames {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}

/// serde requires this, but the text is never shown.
impl fmt::Display for VariantNames {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}", self.0)
    }
}

impl std::error::Error for VariantNames {}
