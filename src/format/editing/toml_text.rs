//! Sets and removes values in the text of a TOML file.
//!
//! Each change replaces a few characters, at the positions that the parser reports. Writing a parsed document out again
//! would regroup its dotted keys, and lose the comments above a line that is removed.

use std::ops::Range;

use toml_edit::{Document, InlineTable, Item, Key, Table, Value as TomlValue};

use super::EditError;
use crate::format::toml_tree::quote_string;
use crate::rules::{Problem, Value};

/// The text of a TOML file, or of the settings of a text level. A value is named by its path of keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TomlText(pub String);

impl TomlText {
    pub(super) fn parse(&self) -> Result<Document<String>, Problem> {
        Document::parse(self.0.clone()).map_err(|error| Problem::new(EditError::InvalidToml(error.message().into())))
    }

    /// Returns whether there is a value or a table at `path`.
    pub fn contains(&self, path: &[&str]) -> bool {
        self.parse().is_ok_and(|document| item_at(&document, path).is_some())
    }

    /// Returns the keys of the table at `path`, or nothing if there is no table there.
    pub fn keys_of(&self, path: &[&str]) -> Vec<String> {
        let Ok(document) = self.parse() else { return Vec::new() };
        let table = item_at(&document, path).and_then(Item::as_table_like);
        table.into_iter().flat_map(|table| table.iter()).map(|(key, _)| key.into()).collect()
    }

    /// Returns the value at `path`, unless it is or holds a table.
    pub fn get(&self, path: &[&str]) -> Option<Value> {
        from_toml(item_at(&self.parse().ok()?, path)?.as_value()?)
    }

    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<(), Problem> {
        self.set_toml(path, &to_toml(value))
    }

    /// Sets the value at `path` to `toml`, which is the text of a value. A new key goes at the end of its table.
    pub(super) fn set_toml(&mut self, path: &[&str], toml: &str) -> Result<(), Problem> {
        let document = self.parse()?;
        if let Some(item) = item_at(&document, path) {
            let span = item.as_value().and_then(TomlValue::span).ok_or_else(|| unusual_form(path))?;
            self.0.replace_range(span, toml);
            return Ok(());
        }
        // The key is written in the innermost table that has braces or a header of its own.
        for depth in (1..path.len()).rev() {
            let entry = format!("{} = {toml}", dotted_key(&path[depth..]));
            match item_at(&document, &path[..depth]) {
                Some(Item::Value(TomlValue::InlineTable(table))) if !table.is_dotted() => {
                    self.add_to_inline_table(table, &entry);
                    return Ok(());
                }
                Some(Item::Table(table)) if !table.is_dotted() && !table.is_implicit() => {
                    self.insert_line_after(end_of_own_lines(table).unwrap_or_default(), &entry);
                    return Ok(());
                }
                Some(item) if !item.is_table_like() => return Err(unusual_form(path)),
                _ => {}
            }
        }
        let has_dotted_keys = document.get(path[0]).and_then(Item::as_table).is_some_and(Table::is_dotted);
        if path.len() == 1 || has_dotted_keys {
            self.add_top_level_line(&document, &format!("{} = {toml}", dotted_key(path)));
        } else {
            let (table, key) = path.split_at(path.len() - 1);
            self.append_section(&format!("[{}]\n{} = {toml}\n", dotted_key(table), dotted_key(key)));
        }
        Ok(())
    }

    /// Removes the value at `path`, if there is one. A line that has a comment is turned into a comment instead. A section
    /// that is left with nothing in it goes too.
    pub fn remove(&mut self, path: &[&str]) -> Result<(), Problem> {
        let document = self.parse()?;
        let Some(item) = item_at(&document, path) else { return Ok(()) };
        let value = item.as_value().and_then(TomlValue::span).ok_or_else(|| unusual_form(path))?;
        let parent = item_at(&document, &path[..path.len() - 1]);
        if let Some(Item::Value(TomlValue::InlineTable(table))) = parent {
            let key = table.key(path[path.len() - 1]).and_then(Key::span).filter(|_| !table.is_dotted());
            self.remove_list_item(key.ok_or_else(|| unusual_form(path))?.start..value.end);
            return Ok(());
        }
        let lines = self.start_of_line(value.start)..self.end_of_line(value.end);
        if !self.0[value.end..lines.end].trim().is_empty() {
            let comments: String =
                self.0[lines.clone()].split_inclusive('\n').map(|line| format!("# {line}")).collect();
            self.0.replace_range(lines, &comments);
            return Ok(());
        }
        self.0.replace_range(lines.clone(), "");
        let section = parent.and_then(Item::as_table).filter(|table| table.len() == 1 && path.len() == 2);
        if let Some(header) = section.filter(|table| !table.is_dotted()).and_then(Table::span) {
            self.remove_header_if_bare(header.start, lines.start);
        }
        Ok(())
    }

    /// Removes the header at `start`, with the blank line above it, if it ends at `end` and no comment belongs to it.
    fn remove_header_if_bare(&mut self, start: usize, end: usize) {
        let is_bare = self.end_of_line(start) == end && !self.0[start..end].contains('#');
        if is_bare && !self.0[end..].starts_with('#') {
            let blank_line = usize::from(self.0[..start].ends_with("\n\n"));
            self.0.replace_range(start - blank_line..end, "");
        }
    }

    /// Removes the `item` of a list or of an inline table, with one of the commas beside it.
    pub(super) fn remove_list_item(&mut self, item: Range<usize>) {
        let after = self.0[item.end..].trim_start_matches(' ');
        let before = self.0[..item.start].trim_end();
        let mut removed = item.clone();
        if let Some(rest) = after.strip_prefix(',') {
            removed.end = self.0.len() - rest.trim_start_matches(' ').len();
            let line_start = self.start_of_line(item.start);
            if self.0[line_start..item.start].trim().is_empty() && self.0[removed.end..].starts_with('\n') {
                removed = line_start..removed.end + 1;
            }
        } else if before.ends_with(',') && !self.0[before.len()..item.start].contains('\n') {
            removed.start = before.len() - 1;
        }
        self.0.replace_range(removed, "");
    }

    fn add_to_inline_table(&mut self, table: &InlineTable, entry: &str) {
        let last_value =
            table.get_values().into_iter().filter_map(|(_, value)| value.span()).map(|span| span.end).max();
        match (last_value, table.span()) {
            (Some(end), _) => self.0.insert_str(end, &format!(", {entry}")),
            (None, braces) => self.0.replace_range(braces.unwrap_or_default(), &format!("{{ {entry} }}")),
        }
    }

    /// Adds a `line` after the last one that is outside any section, or else above the first section and its comments.
    fn add_top_level_line(&mut self, document: &Document<String>, line: &str) {
        let last_value =
            document.get_values().into_iter().filter_map(|(_, value)| value.span()).map(|span| span.end).max();
        if let Some(end) = last_value {
            self.insert_line_after(end, line);
        } else if document.is_empty() {
            self.insert_line_after(self.0.trim_end().len(), line);
        } else {
            let is_header = |line: &&str| line.trim_start().starts_with('[');
            let preamble: usize = self.0.split_inclusive('\n').take_while(|line| !is_header(line)).map(str::len).sum();
            let start = self.0[..preamble].rfind("\n\n").map_or(0, |blank_line| blank_line + 2);
            self.0.insert_str(start, &format!("{line}\n\n"));
        }
    }

    /// Inserts `line` below the line that holds the byte at `offset`.
    fn insert_line_after(&mut self, offset: usize, line: &str) {
        let end = self.end_of_line(offset);
        let needs_line_ending = end > 0 && !self.0[..end].ends_with('\n');
        self.0.insert_str(end, &if needs_line_ending { format!("\n{line}") } else { format!("{line}\n") });
    }

    /// Adds the text of a `section` at the end, after a blank line.
    pub(super) fn append_section(&mut self, section: &str) {
        while !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
        self.0 += section;
    }

    pub(super) fn start_of_line(&self, offset: usize) -> usize {
        self.0[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Returns the offset just past the ending of the line that holds the byte at `offset`.
    pub(super) fn end_of_line(&self, offset: usize) -> usize {
        self.0[offset..].find('\n').map_or(self.0.len(), |newline| offset + newline + 1)
    }
}

fn item_at<'a>(document: &'a Document<String>, path: &[&str]) -> Option<&'a Item> {
    path.iter().try_fold(document.as_item(), |item, key| item.as_table_like()?.get(key))
}

/// Returns where the last value below the header of `table` ends, or else where that header does.
pub(super) fn end_of_own_lines(table: &Table) -> Option<usize> {
    let values = table.get_values().into_iter().filter_map(|(_, value)| value.span());
    values.chain(table.span()).map(|span| span.end).max()
}

pub(super) fn unusual_form(path: &[&str]) -> Problem {
    Problem::new(EditError::UnusualForm { key: path.join(".") })
}

fn dotted_key(path: &[&str]) -> String {
    let is_bare =
        |key: &str| !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let keys: Vec<String> = path.iter().map(|&key| if is_bare(key) { key.into() } else { quote_string(key) }).collect();
    keys.join(".")
}

/// Writes `value` as a person would type it.
pub(super) fn to_toml(value: &Value) -> String {
    match value {
        Value::Flag(_) | Value::Number(_) => value.to_string(),
        Value::Text(text) => quote_string(text),
        Value::List(items) => format!("[{}]", items.iter().map(to_toml).collect::<Vec<String>>().join(", ")),
    }
}

fn from_toml(value: &TomlValue) -> Option<Value> {
    Some(match value {
        TomlValue::Boolean(flag) => Value::Flag(*flag.value()),
        TomlValue::Integer(number) => Value::Number(*number.value() as f64),
        TomlValue::Float(number) => Value::Number(*number.value()),
        TomlValue::String(text) => Value::Text(text.value().clone()),
        TomlValue::Array(items) => Value::List(items.iter().map(from_toml).collect::<Option<_>>()?),
        TomlValue::Datetime(_) | TomlValue::InlineTable(_) => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEIGHT: [&str; 2] = ["tuning", "jump_height"];

    #[test]
    fn a_new_key_is_written_in_the_form_that_its_table_has_and_can_be_removed_without_trace() {
        let cases = [
            ("", "[tuning]\njump_height = 5\n"),
            ("# mine\nname = 'a'\n", "# mine\nname = 'a'\n\n[tuning]\njump_height = 5\n"),
            ("[tuning]\ndash = true # why\n\n[legend]\n", "[tuning]\ndash = true # why\njump_height = 5\n\n[legend]\n"),
            ("tuning = { dash = true }\n", "tuning = { dash = true, jump_height = 5 }\n"),
            (
                "tuning.dash = true\nname = 'a'\ntuning.hang = 1\n",
                "tuning.dash = true\nname = 'a'\ntuning.hang = 1\ntuning.jump_height = 5\n",
            ),
        ];
        for (before, after) in cases {
            let mut text = TomlText(before.into());
            text.set(&HEIGHT, &Value::Number(5.0)).unwrap();
            assert_eq!(text.0, after);
            text.remove(&HEIGHT).unwrap();
            assert_eq!(text.0, before);
        }
    }

    #[test]
    fn comments_outlast_the_values_beside_them() {
        let mut text = TomlText("[tuning]\n# above\njump_height   = 3  # tiles\n".into());
        text.set(&HEIGHT, &Value::Number(4.5)).unwrap();
        assert_eq!(text.0, "[tuning]\n# above\njump_height   = 4.5  # tiles\n");
        text.remove(&HEIGHT).unwrap();
        assert_eq!(text.0, "[tuning]\n# above\n# jump_height   = 4.5  # tiles\n");
    }

    #[test]
    fn a_top_level_key_goes_above_the_first_section() {
        let mut text = TomlText("# title\n\n# moves\n[tuning]\n".into());
        text.set(&["name"], &Value::Text("a \"b\"".into())).unwrap();
        assert_eq!(text.0, "# title\n\nname = \"a \\\"b\\\"\"\n\n# moves\n[tuning]\n");
    }
}
