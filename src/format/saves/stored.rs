//! A player's file as it was typed. All of it that can be read is used, and a change touches nothing else in it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};
use toml_edit::{Document, DocumentMut, Item, Key, TableLike};

use super::{SaveError, SaveWarning, lines};

/// Marks a value whose line is to go. Removing its key would take the comments round it too.
const REMOVED: &str = "\u{fdd1}";

/// The keys that lead to a value.
type Path = Vec<String>;

/// What a player's file can hold.
pub trait Versioned: Default + Serialize + DeserializeOwned {
    /// The version that is written. When it rises, every older one must still be read.
    const VERSION: i64;
}

/// A file of [`Preferences`](super::Preferences) or [`Progress`](super::Progress). The default is an empty one.
#[derive(Debug, Default)]
pub struct SaveDocument<T> {
    /// What could be read, and defaults for the rest.
    pub value: T,
    /// In order of line.
    pub warnings: Vec<SaveWarning>,
    /// How each key such as `Volume` was typed.
    spellings: BTreeMap<Path, String>,
    document: DocumentMut,
    text: String,
    line_end: Option<&'static str>,
}

impl<T: Versioned> SaveDocument<T> {
    /// Reads a file's text. It is damaged only if it is nothing like such a file.
    pub fn parse(typed: &str) -> Result<Self, SaveError> {
        // Text that is pasted from a web page has no-break spaces.
        let text = typed.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let (valid, mut slips) = lines::hide_slips(&text).map_err(SaveError::Damaged)?;
        let document = Document::parse(valid.as_str()).map_err(damaged)?;
        let mut table: Table = valid.parse().map_err(damaged)?;
        let might_be_typed = text.contains('=') && !text.contains(|it: char| it.is_control() && !it.is_whitespace());
        if table.is_empty() && !slips.is_empty() && !might_be_typed {
            return Err(SaveError::Damaged("no line of it is TOML".into()));
        }
        let mut sifter = Sifter { document: &document, accepts: accepts::<T>, slips: &mut slips, spellings: [].into() };
        match table.remove("version") {
            Some(Value::Integer(version)) if version > T::VERSION => return Err(SaveError::Newer),
            Some(Value::Integer(1..)) | None => {}
            Some(_) => sifter.note(document.as_table(), "version", format!("`version` is taken to be {}", T::VERSION)),
        }
        let value = sifter.readable(&[], table, document.as_table()).try_into().map_err(damaged)?;
        let spellings = sifter.spellings;
        slips.sort_by_key(|slip| slip.line);
        let line_end = typed.contains("\r\n").then_some("\r\n");
        Ok(Self { value, warnings: slips, spellings, document: document.into_mut(), text, line_end })
    }

    /// The file's text, changed just where `after` differs from `before`. An empty file is given all of `after`.
    pub fn text_with_changes(&self, before: &T, after: &T) -> String {
        let table = |value: &T| Table::try_from(value).expect("the stored types are all tables");
        let before = if self.text.trim().is_empty() { Table::new() } else { table(before) };
        let mut document = self.document.clone();
        let is_older = |version: &Item| version.as_integer().is_some_and(|number| (1..T::VERSION).contains(&number));
        if document.get("version").is_none_or(is_older) {
            set(document.as_table_mut(), "version", T::VERSION.into());
        }
        self.edit(&[], document.as_table_mut(), &before, &table(after));

        let edited = document.to_string();
        let (as_typed, disarmed) = (self.finished(&edited, ""), self.finished(&edited, "# "));
        // A line that was a slip only as a duplicate would come to life when its twin goes.
        let meaning = |text: &str| Self::parse(text).map(|stored| table(&stored.value));
        if meaning(&as_typed) == meaning(&disarmed) { as_typed } else { disarmed }
    }

    /// The same file, with keys renamed in the named tables. An entry whose new key is in use is dropped.
    pub(super) fn with_keys_renamed(&self, tables: &[(&str, &BTreeMap<String, String>)]) -> Result<Self, SaveError> {
        let mut document = self.document.clone();
        for &(name, new_keys) in tables {
            let typed_name = self.spellings.get(&within(&[], name)).map_or(name, String::as_str);
            let Some(table) = document.get_mut(typed_name).and_then(Item::as_table_like_mut) else { continue };
            // All are taken out first, since two may swap their keys.
            let mut entries = Vec::new();
            for (old, new) in new_keys {
                let Some(comments) = table.key(old).map(|key| key.leaf_decor().clone()) else { continue };
                entries.extend(table.remove(old).map(|item| (Key::new(new).with_leaf_decor(comments), item)));
            }
            for (key, item) in entries {
                table.entry_format(&key).or_insert(item);
            }
        }
        Self::parse(&self.finished(&document.to_string(), ""))
    }

    /// `edited` without its removed values, with every comment, and with each hidden line back after `prefix`.
    fn finished(&self, edited: &str, prefix: &str) -> String {
        let kept = edited.lines().filter_map(|line| match lines::hidden(line, &self.text) {
            Some(typed) => Some(format!("{prefix}{typed}")),
            None if line.contains(REMOVED) => lines::comment(line).map(String::from),
            None => Some(line.into()),
        });
        let kept: Vec<String> = kept.collect();
        // Those inside a list or a table that has been replaced have no place left but the end.
        let present: BTreeSet<&str> = kept.iter().filter_map(|line| lines::comment(line)).collect();
        let homeless = self.text.lines().filter_map(lines::comment).filter(|comment| !present.contains(comment));
        kept.iter().map(String::as_str).chain(homeless).flat_map(|line| [line, self.line_end.unwrap_or("\n")]).collect()
    }

    fn edit(&self, path: &[String], typed: &mut dyn TableLike, before: &Table, after: &Table) {
        let (spelling, empty) = (|key: &String| self.spellings.get(&within(path, key)).cloned(), Table::new());
        for (key, new) in after.iter().filter(|&(key, new)| before.get(key) != Some(new)) {
            let name = spelling(key).unwrap_or_else(|| key.clone());
            let Value::Table(new) = new else {
                set(typed, &name, new.to_string().parse().expect("a value prints as TOML"));
                continue;
            };
            if !typed.get(&name).is_some_and(Item::is_table_like) {
                let mut table = toml_edit::Table::new();
                table.set_implicit(true);
                typed.insert(&name, table.into());
            }
            let (old, Some(item)) = (before.get(key).and_then(Value::as_table), typed.get_mut(&name)) else { continue };
            let inner = item.as_table_like_mut().expect("it has just been made a table");
            self.edit(&within(path, key), inner, old.unwrap_or(&empty), new);
            if let Some(inline) = item.as_inline_table_mut() {
                inline.retain(|_, value| value.as_str() != Some(REMOVED));
            }
        }
        for key in before.keys().filter(|&key| !after.contains_key(key)) {
            set(typed, &spelling(key).unwrap_or_else(|| key.clone()), REMOVED.into());
        }
    }
}

/// Keeps the spacing and the comment round the old value.
fn set(table: &mut dyn TableLike, key: &str, mut new: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = table.insert(key, new.into()),
    }
}

/// Sifts a file by trying each piece of it alone, so the stored types need no code of their own for slips.
struct Sifter<'a> {
    document: &'a Document<&'a str>,
    accepts: fn(&[String], &Value) -> Result<(), String>,
    slips: &'a mut Vec<SaveWarning>,
    spellings: BTreeMap<Path, String>,
}

impl Sifter<'_> {
    /// The entries of `table` that can be used. `typed` is the same table, with its places.
    fn readable(&mut self, path: &[String], table: Table, typed: &dyn TableLike) -> Table {
        let (accepts, mut kept) = (self.accepts, Table::new());
        for (name, value) in &table {
            let key = self.meant_key(path, name, value, &table);
            if key != *name {
                self.note(typed, name, format!("`{name}` is taken to be `{key}`"));
                self.spellings.insert(within(path, &key), name.clone());
            }
            let (path, item) = (within(path, &key), typed.get(name));
            let Err(cause) = accepts(&path, value) else {
                kept.insert(key, value.clone());
                continue;
            };
            match (value, item.and_then(Item::as_table_like), item.and_then(Item::as_array)) {
                (Value::Table(inner), Some(typed), _) if accepts(&path, &emptied(value)).is_ok() => {
                    kept.insert(key, self.readable(&path, inner.clone(), typed).into());
                }
                (Value::Array(members), _, Some(typed)) if accepts(&path, &emptied(value)).is_ok() => {
                    let members = self.readable_members(&path, members, typed);
                    kept.extend((!members.is_empty()).then(|| (key, members.into())));
                }
                _ => match plainly(value).filter(|plain| accepts(&path, plain).is_ok()) {
                    Some(plain) => {
                        self.note(typed, name, format!("`{value}` is taken to be `{plain}`"));
                        kept.insert(key, plain);
                    }
                    None => self.note(typed, name, format!("`{name}` isn't used: {cause}")),
                },
            }
        }
        kept
    }

    fn readable_members(&mut self, path: &[String], members: &[Value], typed: &toml_edit::Array) -> Vec<Value> {
        let mut kept = Vec::new();
        for (member, typed) in members.iter().zip(typed) {
            match (self.accepts)(path, &vec![member.clone()].into()) {
                Ok(()) => kept.push(member.clone()),
                Err(cause) => self.note_at(typed.span(), format!("`{member}` isn't used: {cause}")),
            }
        }
        kept
    }

    /// `volume` for `Volume` and `full_screen` for `full-screen`, unless the file has that key too.
    fn meant_key(&self, path: &[String], name: &str, value: &Value, table: &Table) -> String {
        let usual = name.to_lowercase().replace(['-', ' '], "_");
        let fits = |key: &str| (self.accepts)(&within(path, key), &emptied(value)).is_ok();
        let is_taken = table.contains_key(&usual) || self.spellings.contains_key(&within(path, &usual));
        if !is_taken && !fits(name) && fits(&usual) { usual } else { name.into() }
    }

    fn note(&mut self, table: &dyn TableLike, key: &str, cause: String) {
        self.note_at(table.key(key).and_then(Key::span), cause);
    }

    fn note_at(&mut self, span: Option<std::ops::Range<usize>>, cause: String) {
        let line = self.document.raw()[..span.map_or(0, |span| span.start)].matches('\n').count() + 1;
        self.slips.push(SaveWarning { line, cause });
    }
}

/// Whether a file that held only `value`, at `path`, could be read as a `T`.
fn accepts<T: DeserializeOwned>(path: &[String], value: &Value) -> Result<(), String> {
    let alone = path.iter().rfold(value.clone(), |inner, key| Table::from_iter([(key.clone(), inner)]).into());
    alone.try_into::<T>().map(drop).map_err(|error| error.message().replace("expected u32", "expected a whole number"))
}

/// `40` for `"40"` or `40.0`, and `true` for `"True"`.
fn plainly(value: &Value) -> Option<Value> {
    let text = value.as_str().map(|text| text.trim().to_lowercase()).or(value.as_float().map(|it| it.to_string()))?;
    text.parse().map(Value::Integer).or(text.parse().map(Value::Boolean)).ok()
}

/// A table or a list with nothing in it; any other value as it is.
fn emptied(value: &Value) -> Value {
    match value {
        Value::Table(_) => Table::new().into(),
        Value::Array(_) => Value::Array(Vec::new()),
        other => other.clone(),
    }
}

fn within(path: &[String], key: &str) -> Path {
    [path, &[key.into()]].concat()
}

fn damaged(error: impl ToString) -> SaveError {
    SaveError::Damaged(error.to_string().lines().last().unwrap_or_default().into())
}
