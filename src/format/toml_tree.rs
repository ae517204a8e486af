//! TOML in which every key and value knows its place, for messages.

use std::{ops::Range, sync::Arc};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::engine::escaped;
use crate::rules::{Place, Problem, Source, Value, unknown};

/// One `key = value`.
pub struct Entry {
    pub key: String,
    pub key_place: Place,
    /// The value's place.
    pub place: Place,
    content: Content,
}

enum Content {
    Table(Vec<Entry>),
    Value(Value),
    /// Its items, each under the list's own key; and itself, if it holds only values.
    List(Vec<Entry>, Option<Value>),
    /// A date, or a number too large.
    Unusable,
}

/// The entries of a file, in the order that they were typed.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Entry>, Problem> {
    parse_span(source, 0..source.text.len())
}

pub fn parse_span(source: &Arc<Source>, span: Range<usize>) -> Result<Vec<Entry>, Problem> {
    let place = |within: Range<usize>| source.at(span.start + within.start);
    match DeTable::parse(&source.text[span.clone()]) {
        Ok(table) => Ok(entries(table.get_ref(), &place)),
        Err(error) => {
            let there = error.span().and_then(|at| source.text.get(span.start + at.start..)).unwrap_or_default();
            let hint = match error.message() {
                message if message.contains("unquoted key") => "; put a sign or a selector in quotes",
                message if message.contains("escape") => "; in a path, part folders with `/`",
                _ if there.starts_with(['“', '”', '‘', '’', '„']) => "; use straight quotes",
                // A word that begins as `true` or `inf` does is taken for a slip in that.
                message if message.starts_with("invalid") && there.starts_with(char::is_alphabetic) => {
                    "; put text in quotes"
                }
                _ => "",
            };
            Err(Problem::new(format!("bad TOML: {}{hint}", error.message())).at(place(error.span().unwrap_or(0..0))))
        }
    }
}

/// The entry of each of `keys`. Any other is no known `what`.
pub fn known<'a, const N: usize>(all: &'a [Entry], what: &str, keys: [&str; N]) -> Result<Known<'a, N>, Problem> {
    match all.iter().find(|it| !keys.contains(&it.key.as_str())) {
        Some(other) => Err(unknown(what, &other.key, keys).at(other.key_place.clone())),
        None => Ok(keys.map(|key| all.iter().find(|it| it.key == key))),
    }
}

pub type Known<'a, const N: usize> = [Option<&'a Entry>; N];

/// Fails at a key of a `[[section]]` that is among the `strays`: it is for the `whole` file, and was typed too low down.
pub fn refuse_strays(all: &[Entry], strays: &[&str], whole: &str, section: &str) -> Result<(), Problem> {
    let Some(Entry { key, key_place, .. }) = all.iter().find(|it| strays.contains(&&*it.key)) else { return Ok(()) };
    let cause = format!("`{key}` is for the whole {whole}, and belongs above the first `[[{section}]]`");
    Err(Problem::new(cause).at(key_place.clone()))
}

fn entries(table: &DeTable, place: &impl Fn(Range<usize>) -> Place) -> Vec<Entry> {
    let mut pairs: Vec<_> = table.iter().collect();
    pairs.sort_by_key(|(key, _)| key.span().start);
    pairs.into_iter().map(|(key, item)| entry(key, item, place)).collect()
}

fn entry(key: &Spanned<DeString>, item: &Spanned<DeValue>, place: &impl Fn(Range<usize>) -> Place) -> Entry {
    let content = match item.get_ref() {
        DeValue::Table(table) => Content::Table(entries(table, place)),
        list @ DeValue::Array(items) => {
            Content::List(items.iter().map(|it| entry(key, it, place)).collect(), value(list))
        }
        other => value(other).map_or(Content::Unusable, Content::Value),
    };
    Entry { key: key.get_ref().to_string(), key_place: place(key.span()), place: place(item.span()), content }
}

fn value(item: &DeValue) -> Option<Value> {
    Some(match item {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Integer(whole) => Value::Number(i64::from_str_radix(whole.as_str(), whole.radix()).ok()? as f64),
        DeValue::Float(number) => Value::Number(number.as_str().parse().ok()?),
        DeValue::Array(items) => Value::List(items.iter().map(|item| value(item.get_ref())).collect::<Option<_>>()?),
        DeValue::Datetime(_) | DeValue::Table(_) => return None,
    })
}

impl Entry {
    /// The problem that the value isn't `what` it should be.
    pub fn must_be(&self, what: &str) -> Problem {
        Problem::new(format!("`{}` must be {what}", self.key)).at(self.place.clone())
    }

    pub fn table(&self) -> Result<&[Entry], Problem> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Each table of a list of them, or else just itself.
    pub fn each(&self) -> &[Entry] {
        if let Content::List(tables, None) = &self.content { tables } else { std::slice::from_ref(self) }
    }

    /// Each item of a list, or else just itself.
    pub fn items(&self) -> &[Entry] {
        if let Content::List(items, _) = &self.content { items } else { std::slice::from_ref(self) }
    }

    pub fn value(&self) -> Result<&Value, Problem> {
        match &self.content {
            Content::Value(value) | Content::List(_, Some(value)) => Ok(value),
            _ => Err(self.must_be("a number, text, true, false or a list")),
        }
    }

    pub fn text(&self) -> Result<&str, Problem> {
        match self.value() {
            Ok(Value::Text(text)) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// What goes with its text among `choices`, in any letter case.
    pub fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T, Problem> {
        let given = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, value)| value);
        chosen.ok_or_else(|| unknown(&self.key, given, choices.map(|(name, _)| name)).at(self.place.clone()))
    }

    pub fn flag(&self) -> Result<bool, Problem> {
        match self.value() {
            Ok(&Value::Flag(flag)) => Ok(flag),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn number(&self) -> Result<f64, Problem> {
        match self.value() {
            Ok(&Value::Number(number)) => Ok(number),
            _ => Err(self.must_be("a number, without quotes")),
        }
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        let Ok(Value::List(items)) = self.value() else { return None };
        items.iter().map(|item| if let Value::Number(number) = item { Some(*number) } else { None }).collect()
    }

    /// A list of whole numbers from 0.
    pub fn counts(&self) -> Option<Vec<u32>> {
        self.numbers()?.into_iter().map(|it| (f64::from(it as u32) == it).then_some(it as u32)).collect()
    }
}

/// `text` as a string of both TOML and JSON, with nothing in it that could command a terminal.
pub fn in_quotes(text: &str) -> String {
    escaped(&serde_json::Value::from(text).to_string())
}
