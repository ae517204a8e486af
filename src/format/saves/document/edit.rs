//! Writes changes into a player's file, and keeps its layout, its comments, its unknown keys and even its bad lines.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, Key, TableLike};

use super::{SaveDocument, Versioned, bad_lines, child_path};
use crate::format::saves::SaveError;

/// A noncharacter that marks a value whose line is to be deleted. Removing the key from the document instead would also
/// remove the comments around it.
const TO_DELETE: &str = "\u{fdd1}";

/// How the lines that couldn't be parsed are written back.
#[derive(Clone, Copy)]
enum BadLineStyle {
    AsTyped,
    CommentedOut,
}

impl<T: Versioned> SaveDocument<T> {
    /// Returns the text with which to save this file, when the game has changed its value from `before` to `after`.
    ///
    /// Only the values that differ between those two are written. So comments are kept, and so is a value that another
    /// copy of the game has saved in the meantime. An empty file is given every value of `after`.
    pub fn text_with_changes(&self, before: &T, after: &T) -> String {
        let mut document = self.document.clone();
        let is_older = |version: &Item| version.as_integer().is_some_and(|number| (1..T::VERSION).contains(&number));
        if document.get("version").is_none_or(is_older) {
            set_value(document.as_table_mut(), "version", T::VERSION.into());
        }
        let before = if self.text.trim().is_empty() { Table::new() } else { to_table(before) };
        self.apply_differences(&[], document.as_table_mut(), &before, &to_table(after));

        // Lines that couldn't be parsed go back as they were typed, unless that changes what the file means. It can:
        // a line that was bad only as a duplicate key takes effect once the first such key has been deleted.
        let as_typed = self.render(&document, BadLineStyle::AsTyped);
        let commented_out = self.render(&document, BadLineStyle::CommentedOut);
        let meaning = |text: &str| Self::parse(text).map(|parsed| to_table(&parsed.value));
        if meaning(&as_typed) == meaning(&commented_out) { as_typed } else { commented_out }
    }

    /// Returns this file with some keys renamed. `renames` gives the name of each top-level table to change, with a map
    /// from its old keys to its new ones. An entry is dropped if its new key is already in use.
    pub(in crate::format::saves) fn with_keys_renamed(
        &self,
        renames: &[(&str, &BTreeMap<String, String>)],
    ) -> Result<Self, SaveError> {
        let mut document = self.document.clone();
        for &(table_name, new_keys) in renames {
            let item = document.get_mut(self.spelling_of(&[], table_name));
            let Some(table) = item.and_then(Item::as_table_like_mut) else { continue };
            // All the entries are removed before any is put back, because two of them may swap keys.
            let mut renamed = Vec::new();
            for (old_key, new_key) in new_keys {
                if let Some(comments) = table.key(old_key).map(|key| key.leaf_decor().clone())
                    && let Some(item) = table.remove(old_key)
                {
                    renamed.push((Key::new(new_key).with_leaf_decor(comments), item));
                }
            }
            for (key, item) in renamed {
                table.entry_format(&key).or_insert(item);
            }
        }
        Self::parse(&self.render(&document, BadLineStyle::AsTyped))
    }

    /// Edits one table of the player's file, wherever the table `after` differs from the table `before`.
    ///
    /// `typed` is that table as the player typed it, and `path` is the keys that lead to it. A value that is gone is
    /// only marked with `TO_DELETE`, and `render` removes its line later.
    fn apply_differences(&self, path: &[String], typed: &mut dyn TableLike, before: &Table, after: &Table) {
        for (key, new_value) in after {
            let old_value = before.get(key);
            if old_value == Some(new_value) {
                continue;
            }
            let typed_key = self.spelling_of(path, key);
            let Value::Table(new_table) = new_value else {
                set_value(typed, typed_key, new_value.to_string().parse().expect("a value prints as valid TOML"));
                continue;
            };
            let empty = Table::new();
            let old_table = old_value.and_then(Value::as_table).unwrap_or(&empty);
            let Some(item) = table_item(typed, typed_key) else { continue };
            if let Some(inner) = item.as_table_like_mut() {
                self.apply_differences(&child_path(path, key), inner, old_table, new_table);
            }
            // The entries of an inline table share a line, so they can't be deleted line by line.
            if let Some(inline) = item.as_inline_table_mut() {
                inline.retain(|_, value| value.as_str() != Some(TO_DELETE));
            }
        }
        for removed_key in before.keys().filter(|&key| !after.contains_key(key)) {
            set_value(typed, self.spelling_of(path, removed_key), TO_DELETE.into());
        }
    }

    /// Returns `key` of the table at `path` as it is spelt in this file, such as `Volume` for `volume`.
    fn spelling_of<'a>(&'a self, path: &[String], key: &'a str) -> &'a str {
        self.spellings.get(&child_path(path, key)).map_or(key, String::as_str)
    }

    /// Converts an `edited` copy of this file's document to text, ready to be saved.
    ///
    /// Lines whose values are marked with `TO_DELETE` are dropped. Lines that weren't valid TOML, and were hidden for
    /// parsing, are put back in the given `style`. Every comment of the original file is kept.
    fn render(&self, edited: &DocumentMut, style: BadLineStyle) -> String {
        let mut lines: Vec<String> = Vec::new();
        for line in edited.to_string().lines() {
            if let Some(bad_line) = bad_lines::restore(line, &self.text) {
                lines.push(match style {
                    BadLineStyle::AsTyped => bad_line.into(),
                    BadLineStyle::CommentedOut => format!("# {bad_line}"),
                });
            } else if !line.contains(TO_DELETE) {
                lines.push(line.into());
            } else if let Some(comment) = comment_in(line) {
                lines.push(comment.into());
            }
        }
        // A comment inside a list or a table that has been replaced has lost its place, so it goes at the end.
        let kept_comments: BTreeSet<&str> = lines.iter().filter_map(|line| comment_in(line)).collect();
        let lost_comments = self.text.lines().filter_map(comment_in).filter(|comment| !kept_comments.contains(comment));

        let line_ending = if self.has_windows_line_endings { "\r\n" } else { "\n" };
        let mut text = String::new();
        for line in lines.iter().map(String::as_str).chain(lost_comments) {
            text += line;
            text += line_ending;
        }
        text
    }
}

/// Serializes the contents of a player's file as a TOML table.
fn to_table(value: &impl Versioned) -> Table {
    Table::try_from(value).expect("every stored type is a struct, which serializes as a table")
}

/// Returns the table that is under `key` in `parent`. If there is none, an empty one replaces whatever is there.
fn table_item<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut Item> {
    if !parent.get(key).is_some_and(Item::is_table_like) {
        let mut table = toml_edit::Table::new();
        // An implicit table gets no `[header]` line unless it has values of its own.
        table.set_implicit(true);
        parent.insert(key, table.into());
    }
    parent.get_mut(key)
}

/// Sets `key` in `table` to `new`, and keeps the spacing and the comment around any old value.
fn set_value(table: &mut dyn TableLike, key: &str, mut new: toml_edit::Value) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        *new.decor_mut() = old.decor().clone();
        *old = new;
    } else {
        table.insert(key, new.into());
    }
}

/// Returns the comment at the end of `line`, including its `#`. A `#` inside quotes doesn't begin a comment.
fn comment_in(line: &str) -> Option<&str> {
    let mut open_quote = None;
    let mut characters = line.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (open_quote, character) {
            (None, '#') => return Some(&line[offset..]),
            (None, '"' | '\'') => open_quote = Some(character),
            // Between double quotes, a backslash escapes the next character.
            (Some('"'), '\\') => _ = characters.next(),
            (Some(quote), _) if character == quote => open_quote = None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::comment_in;

    #[test]
    fn a_comment_begins_at_the_first_hash_outside_quotes() {
        assert_eq!(comment_in(r#""bob's.ldtk#cellar" = 1"#), None);
        assert_eq!(comment_in(r#"name = "bob's" # mine"#), Some("# mine"));
        assert_eq!(comment_in(r#"name = "a \" # b" # c"#), Some("# c"));
        assert_eq!(comment_in(r"folder = 'C:\' # it's here"), Some("# it's here"));
    }
}
