//! Keeps every entry of a player's file that can be used, and warns about the rest.
//!
//! Each entry is tested by deserializing a file that holds only that entry. So the stored types need no code of their
//! own for mistakes.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::{Table, Value};
use toml_edit::{Document, Item, Key, TableLike};

use super::{KeyPath, child_path};
use crate::format::saves::{SaveFault, SaveWarning};

/// Picks out the parts of a TOML document that can be deserialized as a `T`.
pub struct Salvager<'a, T> {
    document: &'a Document<&'a str>,
    pub warnings: Vec<SaveWarning>,
    /// For each key that was typed in an unusual way, such as `Volume` for `volume`, how it was typed.
    pub spellings: BTreeMap<KeyPath, String>,
    stored_type: PhantomData<T>,
}

impl<'a, T: DeserializeOwned> Salvager<'a, T> {
    /// Prepares to salvage `document`, about which there are already these `warnings`.
    pub fn new(document: &'a Document<&'a str>, warnings: Vec<SaveWarning>) -> Self {
        Self { document, warnings, spellings: BTreeMap::new(), stored_type: PhantomData }
    }

    /// Returns the usable entries of one `table` of a player's file, and warns about the rest. A key or a value is
    /// corrected where its meaning is clear, as `Volume = "40"` is to `volume = 40`.
    ///
    /// `path` is the keys that lead to the table. `typed` is the same table with its positions in the file, for
    /// warnings.
    pub fn salvage_table(&mut self, path: &[String], table: &Table, typed: &dyn TableLike) -> Table {
        let mut kept = Table::new();
        for (typed_key, value) in table {
            let key = self.intended_key(path, typed_key, value, table);
            if key != *typed_key {
                self.warn(typed, typed_key, SaveFault::Corrected { typed: typed_key.clone(), meant: key.clone() });
                self.spellings.insert(child_path(path, &key), typed_key.clone());
            }
            if let Some(value) = self.salvage_value(&child_path(path, &key), value, typed, typed_key) {
                kept.insert(key, value);
            }
        }
        kept
    }

    /// Returns as much of one `value` of a player's file as can be used, or `None` if nothing can. Warns about whatever
    /// is dropped or corrected.
    ///
    /// `path` is the keys that lead to the value. The value was typed under `typed_key` in the table `parent`, which
    /// gives a warning its line.
    fn salvage_value(
        &mut self,
        path: &[String],
        value: &Value,
        parent: &dyn TableLike,
        typed_key: &str,
    ) -> Option<Value> {
        let Err(cause) = Self::try_alone(path, value) else { return Some(value.clone()) };

        // If an empty table or list would be accepted here, the mistake is in something inside this one.
        if Self::try_alone(path, &emptied(value)).is_ok() {
            let typed = parent.get(typed_key);
            if let (Value::Table(table), Some(typed)) = (value, typed.and_then(Item::as_table_like)) {
                return Some(self.salvage_table(path, table, typed).into());
            }
            if let (Value::Array(items), Some(typed)) = (value, typed.and_then(Item::as_array)) {
                let items = self.salvage_list(path, items, typed);
                return (!items.is_empty()).then(|| items.into());
            }
        }
        if let Some(meant) = as_integer_or_flag(value).filter(|meant| Self::try_alone(path, meant).is_ok()) {
            self.warn(parent, typed_key, SaveFault::Corrected { typed: value.to_string(), meant: meant.to_string() });
            return Some(meant);
        }
        self.warn(parent, typed_key, SaveFault::Ignored { typed: typed_key.into(), cause });
        None
    }

    /// Returns the usable `items` of the list at `path`, and warns about each other item. `typed` is the same list with
    /// its positions in the file.
    fn salvage_list(&mut self, path: &[String], items: &[Value], typed: &toml_edit::Array) -> Vec<Value> {
        let mut kept = Vec::new();
        for (item, typed_item) in items.iter().zip(typed) {
            match Self::try_alone(path, &Value::Array(vec![item.clone()])) {
                Ok(()) => kept.push(item.clone()),
                Err(cause) => self.warn_at(typed_item.span(), SaveFault::Ignored { typed: item.to_string(), cause }),
            }
        }
        kept
    }

    /// Returns the key that the player meant by `typed_key`, such as `volume` for `Volume`, or `full_screen` for
    /// `full-screen`. A key isn't corrected if it is valid already, or if its `table` also has the corrected key.
    fn intended_key(&self, path: &[String], typed_key: &str, value: &Value, table: &Table) -> String {
        let corrected = typed_key.to_lowercase().replace(['-', ' '], "_");
        let is_taken = table.contains_key(&corrected) || self.spellings.contains_key(&child_path(path, &corrected));
        let is_valid = |key: &str| Self::try_alone(&child_path(path, key), &emptied(value)).is_ok();
        if !is_taken && !is_valid(typed_key) && is_valid(&corrected) { corrected } else { typed_key.into() }
    }

    /// Tries to deserialize a `T` from a file that holds nothing but `value`, under the nested keys in `path`. This
    /// tests one entry of a player's file apart from any mistakes in the others. Fails with serde's message.
    fn try_alone(path: &[String], value: &Value) -> Result<(), String> {
        let mut file = value.clone();
        for key in path.iter().rev() {
            file = Value::Table(Table::from_iter([(key.clone(), file)]));
        }
        match file.try_into::<T>() {
            Ok(_) => Ok(()),
            Err(error) => Err(error.message().into()),
        }
    }

    /// Adds a warning about the line on which `key` of `table` was typed.
    pub fn warn(&mut self, table: &dyn TableLike, key: &str, fault: SaveFault) {
        self.warn_at(table.key(key).and_then(Key::span), fault);
    }

    /// Adds a warning about the line on which the byte range `span` of the file begins.
    fn warn_at(&mut self, span: Option<Range<usize>>, fault: SaveFault) {
        let offset = span.map_or(0, |span| span.start);
        let line = self.document.raw()[..offset].matches('\n').count() + 1;
        self.warnings.push(SaveWarning { line, cause: fault.into() });
    }
}

/// Converts a value that was probably meant as an integer or a flag: `"40"` or `40.0` to `40`, and `"True"` to `true`.
fn as_integer_or_flag(value: &Value) -> Option<Value> {
    let text = match value {
        Value::String(text) => text.trim().to_lowercase(),
        Value::Float(number) => number.to_string(),
        _ => return None,
    };
    text.parse().map(Value::Integer).or(text.parse().map(Value::Boolean)).ok()
}

/// Returns an empty table for a table, and an empty list for a list. Any other value is returned unchanged. This lets a
/// key be tested apart from any mistakes in what it holds.
fn emptied(value: &Value) -> Value {
    match value {
        Value::Table(_) => Value::Table(Table::new()),
        Value::Array(_) => Value::Array(Vec::new()),
        other => other.clone(),
    }
}
