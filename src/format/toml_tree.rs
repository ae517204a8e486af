//! TOML in which every key and value knows its place, for messages.

use std::{ops::Range, sync::Arc};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::toml_hints;
use crate::engine::escape_control_characters;
use crate::rules::{FilePosition, Problem, SourceText, Value, unknown_name};

/// Parsing takes up to some 600 times the text's own size.
const MOST_BYTES: usize = 1 << 20;
/// Characters of a list's key that each of its items keeps, for messages.
const LONGEST_ITEM_KEY: usize = 80;

/// One `key = value`.
pub struct TomlEntry {
    pub key: String,
    pub key_place: FilePosition,
    /// The value's place.
    pub place: FilePosition,
    content: Content,
}

enum Content {
    Table(Vec<TomlEntry>),
    Value(Value),
    /// Its items, each under the list's own key.
    List(Vec<TomlEntry>),
    /// A date, or a number too large.
    Unusable,
}

/// The entries of a file, in the order that they were typed.
pub fn parse(source: &Arc<SourceText>) -> Result<Vec<TomlEntry>, Problem> {
    parse_span(source, 0..source.text.len())
}

pub fn parse_span(source: &Arc<SourceText>, span: Range<usize>) -> Result<Vec<TomlEntry>, Problem> {
    let place = |within: Range<usize>| source.position_at(span.start + within.start);
    if span.len() > MOST_BYTES {
        return Err(Problem::new("too much TOML; the limit is 1 MiB").at(place(0..0)));
    }
    let table = DeTable::parse(&source.text[span.clone()]).map_err(|error| {
        let place = place(error.span().unwrap_or(0..0));
        let (before, after) = source.text.split_at(place.offset());
        let hint = toml_hints::hint(before, after).map_or(String::new(), |hint| format!("; {hint}"));
        Problem::new(format!("bad TOML: {}{hint}", error.message())).at(place)
    })?;
    let has_hash_key = |legend: &Spanned<DeValue>| legend.get_ref().get("#").is_some();
    if !table.get_ref().get("legend").is_some_and(has_hash_key)
        && let Some(line) = toml_hints::unquoted_hash_key(&source.text[span.clone()])
    {
        let cause = "`#` begins a comment, so this line does nothing; for the glyph, write `\"#\"` in quotes";
        return Err(Problem::new(cause).at(source.position_of(line)));
    }
    Ok(entries(table.get_ref(), &place))
}

/// The entry of each of `keys`. Any other is no known `what`.
pub fn pick_fields<'a, const N: usize>(
    all: &'a [TomlEntry],
    what: &str,
    keys: [&str; N],
) -> Result<Known<'a, N>, Problem> {
    match all.iter().find(|it| !keys.contains(&it.key.as_str())) {
        Some(other) => Err(unknown_name(what, &other.key, keys).at(other.key_place.clone())),
        None => Ok(keys.map(|key| all.iter().find(|it| it.key == key))),
    }
}

pub type Known<'a, const N: usize> = [Option<&'a TomlEntry>; N];

/// Fails at a key of a `[[section]]` that is among the `strays`: it is for the `whole` file, and was typed too low down.
pub fn refuse_strays(all: &[TomlEntry], strays: &[&str], whole: &str, section: &str) -> Result<(), Problem> {
    let Some(TomlEntry { key, key_place, .. }) = all.iter().find(|it| strays.contains(&&*it.key)) else {
        return Ok(());
    };
    let cause = format!("`{key}` is for the whole {whole}, and belongs above the first `[[{section}]]`");
    Err(Problem::new(cause).at(key_place.clone()))
}

fn entries(table: &DeTable, place: &impl Fn(Range<usize>) -> FilePosition) -> Vec<TomlEntry> {
    let mut pairs: Vec<_> = table.iter().collect();
    pairs.sort_by_key(|(key, _)| key.span().start);
    pairs.into_iter().map(|(key, item)| entry(key, item, place)).collect()
}

fn entry(key: &Spanned<DeString>, item: &Spanned<DeValue>, place: &impl Fn(Range<usize>) -> FilePosition) -> TomlEntry {
    let number = |number: Option<f64>| number.map(Value::Number).map_or(Content::Unusable, Content::Value);
    let content = match item.get_ref() {
        DeValue::Table(table) => Content::Table(entries(table, place)),
        DeValue::Array(items) => {
            let key = Spanned::new(key.span(), format!("{:.LONGEST_ITEM_KEY$}", key.get_ref()).into());
            Content::List(items.iter().map(|it| entry(&key, it, place)).collect())
        }
        DeValue::String(text) => Content::Value(Value::Text(text.to_string())),
        DeValue::Boolean(flag) => Content::Value(Value::Flag(*flag)),
        DeValue::Integer(it) => number(i64::from_str_radix(it.as_str(), it.radix()).ok().map(|it| it as f64)),
        DeValue::Float(it) => number(it.as_str().parse().ok()),
        DeValue::Datetime(_) => Content::Unusable,
    };
    TomlEntry { key: key.get_ref().to_string(), key_place: place(key.span()), place: place(item.span()), content }
}

impl TomlEntry {
    /// The problem that the value isn't `what` it should be.
    pub fn must_be(&self, what: &str) -> Problem {
        Problem::new(format!("`{}` must be {what}", self.key)).at(self.place.clone())
    }

    pub fn table(&self) -> Result<&[TomlEntry], Problem> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Each table of a list of them, or else just itself.
    pub fn tables(&self) -> &[TomlEntry] {
        if self.value().is_err() { self.items() } else { std::slice::from_ref(self) }
    }

    /// Each item of a list, or else just itself.
    pub fn items(&self) -> &[TomlEntry] {
        if let Content::List(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    pub fn value(&self) -> Result<Value, Problem> {
        let value = match &self.content {
            Content::Value(value) => Some(value.clone()),
            Content::List(items) => items.iter().map(|it| it.value().ok()).collect::<Option<_>>().map(Value::List),
            _ => None,
        };
        value.ok_or_else(|| self.must_be("a number, text, true, false or a list"))
    }

    pub fn text(&self) -> Result<&str, Problem> {
        match &self.content {
            Content::Value(Value::Text(text)) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// What goes with its text among `choices`, in any letter case.
    pub fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T, Problem> {
        let given = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, value)| value);
        chosen.ok_or_else(|| unknown_name(&self.key, given, choices.map(|(name, _)| name)).at(self.place.clone()))
    }

    pub fn flag(&self) -> Result<bool, Problem> {
        match self.content {
            Content::Value(Value::Flag(flag)) => Ok(flag),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn number(&self) -> Result<f64, Problem> {
        match self.content {
            Content::Value(Value::Number(number)) => Ok(number),
            _ => Err(self.must_be("a number, without quotes")),
        }
    }

    /// A number that `fits`, which is to be `what`.
    pub fn number_where(&self, fits: impl Fn(&f64) -> bool, what: &str) -> Result<f64, Problem> {
        let hint = if self.text().is_ok() { ", without quotes" } else { "" };
        self.number().ok().filter(fits).ok_or_else(|| self.must_be(&[what, hint].concat()))
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        let Content::List(items) = &self.content else { return None };
        items.iter().map(|item| item.number().ok()).collect()
    }

    /// A list of whole numbers from 0.
    pub fn whole_numbers(&self) -> Option<Vec<u32>> {
        self.numbers()?.into_iter().map(|it| (f64::from(it as u32) == it).then_some(it as u32)).collect()
    }
}

/// `text` as a string of both TOML and JSON, with nothing in it that could command a terminal.
pub fn quote_string(text: &str) -> String {
    escape_control_characters(&serde_json::Value::from(text).to_string())
}
