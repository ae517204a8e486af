//! A player's file as it was typed. Everything in it that can be read is used, and a save changes nothing else in it.
//!
//! How it works:
//!
//! 1. [`bad_lines`] replaces each line that isn't valid TOML with a placeholder comment.
//! 2. [`salvage`] tries each entry by itself, and keeps those that the stored type accepts.
//! 3. To save, [`edit`] changes only the values that differ, and puts the bad lines back where they were.

mod bad_lines;
mod edit;
mod salvage;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};
use toml_edit::{Document, DocumentMut};

use super::{SaveError, SaveFault, SaveWarning};
use salvage::Salvager;

/// The keys that lead from the top of a file to one value, such as `["keys", "jump"]`.
type KeyPath = Vec<String>;

/// A type that can be the contents of a player's file.
pub trait Versioned: Default + Serialize + DeserializeOwned {
    /// The format version that is written. When it is raised, every older version must still be read.
    const VERSION: i64;
}

/// A parsed file of [`Preferences`](super::Preferences) or [`Progress`](super::Progress). The default is an empty file.
#[derive(Debug, Default)]
pub struct SaveDocument<T> {
    /// What could be read, with defaults for the rest.
    pub value: T,
    /// The mistakes in the file, in the order of their lines.
    pub warnings: Vec<SaveWarning>,
    /// For each key that was typed in an unusual way, such as `Volume` for `volume`, how it was typed.
    spellings: BTreeMap<KeyPath, String>,
    /// The file with a placeholder for each bad line.
    document: DocumentMut,
    /// The whole file, with `\n` for its line endings.
    text: String,
    has_windows_line_endings: bool,
}

impl<T: Versioned> SaveDocument<T> {
    /// Parses a player's file. A mistake in it is only a warning. This fails if the file is from a newer boxhop, or if
    /// it is nothing like a player's file.
    pub fn parse(typed: &str) -> Result<Self, SaveError> {
        // Text that has been pasted from a web page often has no-break spaces.
        let text = typed.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let (valid_toml, warnings) = bad_lines::hide(&text).map_err(SaveError::Damaged)?;
        let document = Document::parse(valid_toml.as_str()).map_err(damaged)?;
        let mut table: Table = valid_toml.parse().map_err(damaged)?;
        if table.is_empty() && !warnings.is_empty() && !may_be_typed_by_hand(&text) {
            return Err(SaveError::Damaged(SaveFault::NoLineIsToml.into()));
        }

        let mut salvager = Salvager::<T>::new(&document, warnings);
        match table.remove("version") {
            Some(Value::Integer(version)) if version > T::VERSION => return Err(SaveError::Newer),
            Some(Value::Integer(1..)) | None => {}
            Some(_) => salvager.warn(document.as_table(), "version", SaveFault::BadVersion { assumed: T::VERSION }),
        }
        let value = salvager.salvage_table(&[], &table, document.as_table()).try_into().map_err(damaged)?;
        let Salvager { mut warnings, spellings, .. } = salvager;
        warnings.sort_by_key(|warning| warning.line);

        let has_windows_line_endings = typed.contains("\r\n");
        Ok(Self { value, warnings, spellings, document: document.into_mut(), text, has_windows_line_endings })
    }
}

/// Returns whether `text` looks like someone's attempt at settings: it has an `=`, and no binary data.
fn may_be_typed_by_hand(text: &str) -> bool {
    text.contains('=') && !text.contains(|character: char| character.is_control() && !character.is_whitespace())
}

/// Returns `path` with `key` added at its end.
fn child_path(path: &[String], key: &str) -> KeyPath {
    [path, &[key.into()]].concat()
}

/// Converts an error from a TOML crate. Only its last line is kept, because the earlier ones quote the file.
fn damaged(error: impl ToString) -> SaveError {
    SaveError::Damaged(error.to_string().lines().last().unwrap_or_default().into())
}
