//! Parses TOML into a tree in which every key and value knows its position, so that an error can point at it.

mod hints;

use std::{ops::Range, sync::Arc};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::engine::escape_control_characters;
use crate::rules::{Detail, FilePosition, Message, Problem, SourceText, Value, unknown_name};
pub use hints::TomlHint;

/// Parsing can take some 600 times the text's size in memory.
const MAX_BYTES: usize = 1 << 20;
/// Every item of a list holds a copy of the list's key, for messages. The copy is cut to this many characters.
const MAX_ITEM_KEY_LENGTH: usize = 80;

/// Why a TOML file, or one value in it, can't be used.
#[derive(Debug)]
pub enum TomlError {
    TooLarge,
    /// A syntax error whose cause has been recognised.
    CommonMistake(TomlHint),
    /// Any other syntax error, in the parser's own words.
    Syntax(String),
    /// A line of a legend begins with the glyph `#`, without quotes.
    UnquotedHashKey,
    /// A key for the whole `file`, such as a game, has been typed under a `[[section]]` line.
    KeyBelongsAtTop {
        key: String,
        file: &'static str,
        section: &'static str,
    },
    WrongValue {
        key: String,
        expected: Message,
    },
    /// A number has been typed in quotes.
    QuotedNumber {
        key: String,
        expected: Message,
    },
}

impl Detail for TomlError {}

/// What a value in a TOML file should have been.
#[derive(Debug)]
pub enum Expected {
    Table,
    /// Anything but a table or a date.
    PlainValue,
    Text,
    NonBlankText,
    /// Text within the limit for a game's names and its ending.
    ShortText,
    Flag,
    Number,
    NumberInRange {
        min: f64,
        max: f64,
    },
    WholeNumber,
    WholePercent,
    Color,
    Cell,
    CellOrRightEdge,
    SlopeHeight,
    ListOfNames,
    ListOfLevels,
    WorldSection,
    GameId,
    Notes,
}

impl Detail for Expected {}

/// One `key = value` of a TOML file, or one item of a list.
pub struct TomlEntry {
    /// An item of a list has the list's key.
    pub key: String,
    /// Where the key is.
    pub key_place: FilePosition,
    /// Where the value is.
    pub place: FilePosition,
    content: TomlContent,
}

enum TomlContent {
    Table(Vec<TomlEntry>),
    List(Vec<TomlEntry>),
    Value(Value),
    /// A date, or a number that is too large. No setting accepts these.
    Unsupported,
}

/// Parses a whole file, and returns its top-level entries in the order in which they were typed.
pub fn parse(source: &Arc<SourceText>) -> Result<Vec<TomlEntry>, Problem> {
    parse_span(source, 0..source.text.len())
}

/// Parses the bytes of `source` that are in `span`, and returns the top-level entries in the order in which they were
/// typed.
pub fn parse_span(source: &Arc<SourceText>, span: Range<usize>) -> Result<Vec<TomlEntry>, Problem> {
    let builder = TreeBuilder { source, start: span.start };
    let text = &source.text[span];
    if text.len() > MAX_BYTES {
        return Err(Problem::new(TomlError::TooLarge).at(builder.position(0)));
    }
    let table = DeTable::parse(text).map_err(|error| builder.syntax_problem(&error))?.into_inner();

    // In a legend, `# = "ice"` is valid TOML, but only as a comment. Unless `"#"` is given too, it is a mistake.
    let has_quoted_hash_key = table.get("legend").is_some_and(|legend| legend.get_ref().get("#").is_some());
    if !has_quoted_hash_key && let Some(line) = hints::find_unquoted_hash_key(text) {
        return Err(Problem::new(TomlError::UnquotedHashKey).at(source.position_of(line)));
    }
    Ok(builder.entries(&table))
}

/// Looks up each of `keys` in `entries`, and returns the results in the order of `keys`.
///
/// Fails if an entry has any other key. `what` is the noun for a key in that error, such as "part of a tune".
pub fn pick_fields<'a, const N: usize>(
    entries: &'a [TomlEntry],
    what: &str,
    keys: [&str; N],
) -> Result<[Option<&'a TomlEntry>; N], Problem> {
    if let Some(unknown) = entries.iter().find(|entry| !keys.contains(&entry.key.as_str())) {
        return Err(unknown_name(what, &unknown.key, keys).at(unknown.key_place.clone()));
    }
    Ok(keys.map(|key| entries.iter().find(|entry| entry.key == key)))
}

/// Fails if the `entries` of a `[[section]]` include one of the `top_level_keys`, which apply to the whole file. That
/// happens when the user adds such a key at the end of the file, where TOML puts it in the last section.
///
/// `file` and `section` are nouns for the error, such as "game" and "world".
pub fn refuse_top_level_keys(
    entries: &[TomlEntry],
    top_level_keys: &[&str],
    file: &'static str,
    section: &'static str,
) -> Result<(), Problem> {
    let Some(stray) = entries.iter().find(|entry| top_level_keys.contains(&entry.key.as_str())) else {
        return Ok(());
    };
    Err(Problem::new(TomlError::KeyBelongsAtTop { key: stray.key.clone(), file, section }).at(stray.key_place.clone()))
}

/// Quotes `text` as a string that is valid in both TOML and JSON, with any control characters escaped.
pub fn quote_string(text: &str) -> String {
    escape_control_characters(&serde_json::Value::from(text).to_string())
}

/// Converts what the `toml` crate has parsed into [`TomlEntry`]s.
struct TreeBuilder<'a> {
    source: &'a Arc<SourceText>,
    /// Where the TOML begins in the source. The parser counts its offsets from there.
    start: usize,
}

impl TreeBuilder<'_> {
    /// Converts one of the parser's offsets to a position in the file.
    fn position(&self, offset: usize) -> FilePosition {
        self.source.position_at(self.start + offset)
    }

    /// Describes a syntax error. The parser's own words are used only if the cause isn't recognised, because they often
    /// mislead: for `0.4s` it asks for quotes.
    fn syntax_problem(&self, error: &toml::de::Error) -> Problem {
        let position = self.position(error.span().map_or(0, |span| span.start));
        let (before, after) = self.source.text.split_at(position.offset());
        let cause = match hints::guess_cause(before, after) {
            Some(hint) => TomlError::CommonMistake(hint),
            None => TomlError::Syntax(error.message().into()),
        };
        Problem::new(cause).at(position)
    }

    /// Converts the entries of a table, and puts them in the order in which they were typed.
    fn entries(&self, table: &DeTable) -> Vec<TomlEntry> {
        let mut entries = Vec::new();
        for (key, value) in table {
            entries.push(self.entry(key.get_ref(), key.span().start, value));
        }
        entries.sort_by_key(|entry| entry.key_place.offset());
        entries
    }

    /// Converts one `value`, and everything inside it. Its `key` is at `key_offset`.
    fn entry(&self, key: &str, key_offset: usize, value: &Spanned<DeValue>) -> TomlEntry {
        let content = match value.get_ref() {
            DeValue::Table(table) => TomlContent::Table(self.entries(table)),
            DeValue::Array(items) => {
                let item_key = format!("{key:.MAX_ITEM_KEY_LENGTH$}");
                TomlContent::List(items.iter().map(|item| self.entry(&item_key, key_offset, item)).collect())
            }
            DeValue::String(text) => TomlContent::Value(Value::Text(text.to_string())),
            DeValue::Boolean(flag) => TomlContent::Value(Value::Flag(*flag)),
            DeValue::Integer(integer) => match i64::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(number) => TomlContent::Value(Value::Number(number as f64)),
                Err(_) => TomlContent::Unsupported,
            },
            DeValue::Float(float) => match float.as_str().parse() {
                Ok(number) => TomlContent::Value(Value::Number(number)),
                Err(_) => TomlContent::Unsupported,
            },
            DeValue::Datetime(_) => TomlContent::Unsupported,
        };
        let place = self.position(value.span().start);
        TomlEntry { key: key.into(), key_place: self.position(key_offset), place, content }
    }
}

impl TomlEntry {
    /// Returns a problem that points at this entry's value, and says what was `expected` there instead.
    pub fn must_be(&self, expected: impl Into<Message>) -> Problem {
        Problem::new(TomlError::WrongValue { key: self.key.clone(), expected: expected.into() }).at(self.place.clone())
    }

    /// Returns the entries of this table. Fails if the value isn't a table.
    pub fn table(&self) -> Result<&[TomlEntry], Problem> {
        match &self.content {
            TomlContent::Table(entries) => Ok(entries),
            _ => Err(self.must_be(Expected::Table)),
        }
    }

    /// Returns the items of a list of tables, such as the `[[world]]` sections of a file. Any other value is returned
    /// as the only item. So a setting may be one table or a list of them, and a cell such as `[3, 4]` stays whole.
    pub fn tables(&self) -> &[TomlEntry] {
        let is_plain_value = self.value().is_ok();
        if is_plain_value { std::slice::from_ref(self) } else { self.items() }
    }

    /// Returns the items of a list. A value that isn't a list is returned as the only item.
    pub fn items(&self) -> &[TomlEntry] {
        match &self.content {
            TomlContent::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Returns the value as a number, a text, a flag, or a list of those. Fails if it is or contains anything else.
    pub fn value(&self) -> Result<Value, Problem> {
        let value = match &self.content {
            TomlContent::Value(value) => Some(value.clone()),
            TomlContent::List(items) => {
                let values: Option<Vec<Value>> = items.iter().map(|item| item.value().ok()).collect();
                values.map(Value::List)
            }
            TomlContent::Table(_) | TomlContent::Unsupported => None,
        };
        value.ok_or_else(|| self.must_be(Expected::PlainValue))
    }

    /// Returns the value as text. Fails if it isn't a string.
    pub fn text(&self) -> Result<&str, Problem> {
        match &self.content {
            TomlContent::Value(Value::Text(text)) => Ok(text),
            _ => Err(self.must_be(Expected::Text)),
        }
    }

    /// Looks up this entry's text among the names in `choices`, ignoring letter case, and returns that name's value.
    pub fn choice<T: Copy, const N: usize>(&self, choices: [(&str, T); N]) -> Result<T, Problem> {
        let typed = self.text()?;
        match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
            Some(&(_, value)) => Ok(value),
            None => Err(unknown_name(&self.key, typed, choices.map(|(name, _)| name)).at(self.place.clone())),
        }
    }

    /// Returns the value as a flag. Fails if it isn't `true` or `false`.
    pub fn flag(&self) -> Result<bool, Problem> {
        match self.content {
            TomlContent::Value(Value::Flag(flag)) => Ok(flag),
            _ => Err(self.must_be(Expected::Flag)),
        }
    }

    /// Returns the value as a number. Fails if it isn't one.
    pub fn number(&self) -> Result<f64, Problem> {
        match self.content {
            TomlContent::Value(Value::Number(number)) => Ok(number),
            _ => Err(self.must_be(Expected::Number)),
        }
    }

    /// Returns the value if it is a number that `is_valid` accepts. Otherwise the error says what was `expected`.
    pub fn number_where(&self, is_valid: impl Fn(&f64) -> bool, expected: impl Into<Message>) -> Result<f64, Problem> {
        match &self.content {
            TomlContent::Value(Value::Number(number)) if is_valid(number) => Ok(*number),
            TomlContent::Value(Value::Text(_)) => {
                let cause = TomlError::QuotedNumber { key: self.key.clone(), expected: expected.into() };
                Err(Problem::new(cause).at(self.place.clone()))
            }
            _ => Err(self.must_be(expected)),
        }
    }

    /// Returns the value as a list of numbers, or `None` if it is anything else.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let TomlContent::List(items) = &self.content else { return None };
        items.iter().map(|item| item.number().ok()).collect()
    }

    /// Returns the value as a list of whole numbers that aren't negative, or `None` if it is anything else.
    pub fn whole_numbers(&self) -> Option<Vec<u32>> {
        let mut whole_numbers = Vec::new();
        for number in self.numbers()? {
            if f64::from(number as u32) != number {
                return None;
            }
            whole_numbers.push(number as u32);
        }
        Some(whole_numbers)
    }
}
