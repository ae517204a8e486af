//! Changes single lines of a legend file, and leaves the rest of it as it was typed, comments included.
//!
//! A map's roles, `--write-legend` and `--fit` are all written by [`apply_edits`].

use glam::IVec2;
use toml_edit::{Array, DocumentMut, Item, Key, RawString, Table, TableLike, TomlError, Value as TomlValue};

use super::legend::LegendError;
use super::toml_tree::quote_string;
use crate::engine::one_line;
use crate::rules::{Message, Problem, Value};

const LEGEND: &str = "legend";

/// One change to a legend file.
#[derive(Clone, Debug, PartialEq)]
pub enum LegendEdit {
    /// Gives a key of `[legend]` the role with this name.
    SetRole(String, &'static str),
    /// Removes a key from `[legend]`.
    RemoveRole(String),
    /// Adds lines to the end of `[legend]`, apart from those that the file already has as comments.
    Suggest(Vec<LegendSuggestion>),
    /// Puts the start or the goal in a cell.
    SetCell {
        /// Either `"start"` or `"goal"`.
        setting: &'static str,
        /// The cell, counted from the corner of the room if there is one.
        cell: IVec2,
        /// The room to set it for, leaving other rooms as they are. With `None`, it is set for the whole level.
        room: Option<String>,
    },
    /// Empties the start or the goal, for every room.
    ClearCell {
        /// Either `"start"` or `"goal"`.
        setting: &'static str,
    },
    /// Sets a number or a flag of `[tuning]`. Any old value is kept in a comment.
    SetTuning(&'static str, Value),
}

/// A line that `inspect --write-legend` offers for a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct LegendSuggestion {
    /// The legend key, without quotes.
    pub key: String,
    /// The name of the role.
    pub role: &'static str,
    /// The comment for the end of the line.
    pub comment: Message,
    /// If this is false, the whole line is written as a comment.
    pub is_active: bool,
}

/// Returns the `text` of a legend file after making `edits` to it. Fails if the text isn't valid TOML.
pub fn apply_edits(text: &str, edits: &[LegendEdit]) -> Result<String, Problem> {
    let mut document: DocumentMut = text.parse().map_err(not_editable)?;
    // In a file that has only comments, toml_edit would put new lines above them.
    let mut opening_comments = String::new();
    if document.is_empty() {
        opening_comments = text.into();
        document = DocumentMut::new();
    }
    for edit in edits {
        apply_edit(&mut document, edit, text)?;
    }
    let body = document.to_string();
    if !opening_comments.is_empty() && !opening_comments.ends_with('\n') {
        opening_comments.push('\n');
    }
    if !opening_comments.is_empty() && body.starts_with('[') {
        opening_comments.push('\n');
    }
    Ok(opening_comments + &body)
}

/// Makes one `edit` to the legend file `document`. `original_text` is the text that it was parsed from, which is
/// searched for lines that are commented out.
fn apply_edit(document: &mut DocumentMut, edit: &LegendEdit, original_text: &str) -> Result<(), Problem> {
    match edit {
        LegendEdit::SetRole(key, role) => {
            let legend = section_mut(document, LEGEND);
            let has_parameters = legend.get(key).is_some_and(Item::is_table_like);
            // A line such as `{ kind = "walker", speed = 5 }` would lose its parameters, so it is kept as a comment.
            let old_value = if has_parameters { OldValue::KeepInComment } else { OldValue::Discard };
            set_value(legend, key, (*role).into(), old_value);
        }
        LegendEdit::RemoveRole(key) => remove_role(document, key),
        LegendEdit::Suggest(suggestions) => {
            let new: Vec<_> = suggestions.iter().filter(|line| !has_as_comment(original_text, &line.key)).collect();
            if !new.is_empty() {
                add_suggestions(document, &new)?;
            }
        }
        LegendEdit::SetCell { setting, cell, room } => {
            let mut value = TomlValue::from_iter([i64::from(cell.x), i64::from(cell.y)]);
            if let Some(room) = room {
                value = setting_with_cell_for_room(document.get(setting), room, value);
            }
            set_value(document.as_item_mut(), setting, value, OldValue::Discard);
        }
        LegendEdit::ClearCell { setting } => {
            if let Some(item) = document.get_mut(setting) {
                *item = toml_edit::value(Array::new());
            }
        }
        LegendEdit::SetTuning(name, value) => {
            let value = value.to_string().parse().map_err(not_editable)?;
            set_value(section_mut(document, "tuning"), name, value, OldValue::KeepInComment);
        }
    }
    Ok(())
}

/// Converts an `error` of the TOML parser to the problem that a legend can't be edited.
fn not_editable(error: TomlError) -> Problem {
    Problem::new(LegendError::NotEditable { toml_error: error.message().into() })
}

/// Returns the top-level table called `name`, after adding it to the end of `document` if it isn't there.
fn section_mut<'a>(document: &'a mut DocumentMut, name: &str) -> &'a mut Item {
    if !document.contains_key(name) {
        let mut table = Table::new();
        // Comments at the end of the file belong to the section above them, so they must stay before the new header.
        let final_comments = decor_text(Some(document.trailing())).trim_end().to_owned();
        if !final_comments.is_empty() {
            table.decor_mut().set_prefix(format!("{final_comments}\n\n"));
            document.set_trailing("");
        }
        document.insert(name, Item::Table(table));
    }
    &mut document[name]
}

/// Returns the spaces and comments that toml_edit keeps before or after an item, or `""` if it has none.
fn decor_text(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or_default()
}

/// What to do with a value that is being replaced.
#[derive(Clone, Copy, PartialEq)]
enum OldValue {
    Discard,
    KeepInComment,
}

/// Sets `key` of `table` to `value`. If the key is already there, its line keeps its place and its comment. `old_value`
/// says whether the replaced value is noted there too, as in `# was 3`.
fn set_value(table: &mut Item, key: &str, mut value: TomlValue, old_value: OldValue) {
    // An inline table has no room for comments.
    let can_hold_comments = table.is_table();
    let Some(table) = table.as_table_like_mut() else { return };
    let Some(item) = table.get_mut(key) else {
        table.insert(key, Item::Value(value));
        return;
    };
    if let Ok(mut old) = std::mem::take(item).into_value() {
        *value.decor_mut() = std::mem::take(old.decor_mut());
        if can_hold_comments && old_value == OldValue::KeepInComment {
            let old_comment = decor_text(value.decor().suffix());
            let comment = format!("  # was {}{old_comment}", one_line(old.to_string().trim()));
            value.decor_mut().set_suffix(comment);
        }
    }
    *item = Item::Value(value);
}

/// Removes `key` from the `[legend]` table. If that empties the table, its header goes too, unless it has a comment.
fn remove_role(document: &mut DocumentMut, key: &str) {
    let legend = section_mut(document, LEGEND);
    if let Some(table) = legend.as_table_like_mut() {
        table.remove(key);
    }
    let Some(table) = legend.as_table() else { return };
    let is_blank = |decor| decor_text(decor).trim().is_empty();
    if table.is_empty() && is_blank(table.decor().prefix()) && is_blank(table.decor().suffix()) {
        document.remove(LEGEND);
    }
}

/// Returns the new value of the `start` or `goal` setting, in which `room` has `cell` and other rooms keep theirs.
///
/// `old_setting` is its present value: a cell, one table `{ room, at }`, or a list of such tables.
///
/// The result is one such table if there is no other to keep, and otherwise a list. If `old_setting` is just a cell, it
/// is kept as a table with no `room`.
fn setting_with_cell_for_room(old_setting: Option<&Item>, room: &str, cell: TomlValue) -> TomlValue {
    let mut tables: Vec<TomlValue> = match old_setting.and_then(|item| item.clone().into_value().ok()) {
        None => Vec::new(),
        Some(TomlValue::Array(list)) if list.iter().all(TomlValue::is_inline_table) => list.into_iter().collect(),
        Some(table) if table.is_inline_table() => vec![table],
        Some(plain_cell) => vec![TomlValue::from_iter([("at", plain_cell.decorated(" ", " "))])],
    };
    let room_of = |table: &TomlValue| Some(table.as_inline_table()?.get("room")?.as_str()?.to_lowercase());
    tables.retain(|table| room_of(table) != Some(room.to_lowercase()));
    let new_table = TomlValue::from_iter([("room", room.into()), ("at", cell)]);
    if tables.is_empty() {
        return new_table;
    }
    tables.push(new_table);
    let mut list = Array::from_iter(tables);
    list.fmt();
    list.into()
}

/// Returns whether the `text` of a legend has a line for `key` that is commented out.
///
/// Either an earlier run suggested it or the user switched it off, so it shouldn't be suggested again.
fn has_as_comment(text: &str, key: &str) -> bool {
    let quoted_key = quote_string(key);
    let mut comments = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    comments.any(|comment| {
        let after_key = comment.trim_start().trim_start_matches("legend.").strip_prefix(&quoted_key);
        after_key.is_some_and(|rest| rest.trim_start().starts_with('='))
    })
}

/// Adds `suggestions` to the end of the legend in `document`, in whichever of TOML's forms that table was typed.
fn add_suggestions(document: &mut DocumentMut, suggestions: &[&LegendSuggestion]) -> Result<(), Problem> {
    match section_mut(document, LEGEND) {
        Item::Table(table) => add_suggestions_to_table(table, suggestions),
        Item::Value(TomlValue::InlineTable(table)) => {
            // An inline table has no room for comments, so the lines that are switched off go above it.
            let mut comment_lines = String::new();
            for suggestion in suggestions {
                if suggestion.is_active {
                    insert_with_quoted_key(table, &suggestion.key, suggestion.role.into())?;
                } else {
                    comment_lines += &suggestion.as_comment("");
                    comment_lines.push('\n');
                }
            }
            if let Some(mut key) = document.key_mut(LEGEND) {
                let decor = key.leaf_decor_mut();
                decor.set_prefix(format!("{}{comment_lines}", decor_text(decor.prefix())));
            }
            Ok(())
        }
        // A `legend` that isn't a table is refused when the level is read, before anything is suggested.
        _ => Ok(()),
    }
}

/// Appends a line for each of `suggestions` to a legend's `table`, which has either a header or dotted keys.
///
/// toml_edit has no item for a line that is only a comment, so such lines are attached to the end of the line before.
fn add_suggestions_to_table(table: &mut Table, suggestions: &[&LegendSuggestion]) -> Result<(), Problem> {
    let key_prefix = if table.is_dotted() { "legend." } else { "" };
    if !table.is_dotted() {
        // A table that only has subtables would otherwise be written with no header.
        table.set_implicit(false);
    }
    // Each group is a line and the commented-out lines after it. Only the first group can begin with a comment.
    for group in suggestions.chunk_by(|_, next| !next.is_active) {
        let mut comment_lines = String::new();
        for suggestion in group.iter().filter(|suggestion| !suggestion.is_active) {
            comment_lines.push('\n');
            comment_lines += &suggestion.as_comment(key_prefix);
        }
        let first = group[0];
        if first.is_active {
            let suffix = format!("  # {}{comment_lines}", one_line(first.comment.as_str()));
            insert_with_quoted_key(table, &first.key, TomlValue::from(first.role).decorated(" ", suffix))?;
        } else if let Some(value) = last_value_mut(table) {
            let suffix = format!("{}{comment_lines}", decor_text(value.decor().suffix()));
            value.decor_mut().set_suffix(suffix);
        } else {
            let header_suffix = format!("{}{comment_lines}", decor_text(table.decor().suffix()));
            table.decor_mut().set_suffix(header_suffix);
        }
    }
    Ok(())
}

/// Adds `key` to `table` with `value`, unless it is there already. The key is always written in double quotes.
fn insert_with_quoted_key(table: &mut dyn TableLike, key: &str, value: TomlValue) -> Result<(), Problem> {
    let key: Key = quote_string(key).parse().map_err(not_editable)?;
    table.entry_format(&key).or_insert(Item::Value(value));
    Ok(())
}

/// Returns the value on the last line of `table`, which may be inside a dotted key. Subtables with headers don't count.
fn last_value_mut(table: &mut Table) -> Option<&mut TomlValue> {
    let values = table.iter_mut().filter_map(|(_, item)| match item {
        Item::Value(value) => Some(value),
        Item::Table(subtable) if subtable.is_dotted() => last_value_mut(subtable),
        _ => None,
    });
    values.last()
}

impl LegendSuggestion {
    /// Returns this line commented out, with `key_prefix` before its key and no line ending.
    fn as_comment(&self, key_prefix: &str) -> String {
        let comment = one_line(self.comment.as_str());
        format!("# {key_prefix}{} = \"{}\"  # {comment}", quote_string(&self.key), self.role)
    }
}

/// Returns `text` with the same line endings and byte-order mark as the `old_bytes` of the file that it will replace.
pub fn with_line_endings_of(old_bytes: &[u8], text: &str) -> String {
    let byte_order_mark = if encoding_rs::Encoding::for_bom(old_bytes).is_some() { "\u{feff}" } else { "" };
    let (old_text, ..) = encoding_rs::UTF_8.decode(old_bytes);
    let line_ending = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{byte_order_mark}{}", text.replace('\n', line_ending))
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    #[test]
    fn edits_work_on_each_toml_form_of_a_legend_and_keep_its_comments() {
        let edits = [
            LegendEdit::SetRole("layer:A b".into(), "solid"),
            LegendEdit::SetCell { setting: "goal", cell: ivec2(3, 4), room: None },
        ];
        let cases = [
            ("", "goal = [3, 4]\n\n[legend]\n\"layer:A b\" = \"solid\"\n"),
            ("# mine", "# mine\ngoal = [3, 4]\n\n[legend]\n\"layer:A b\" = \"solid\"\n"),
            (
                "goal = [0,0] # far\n[legend]\n'layer:A b'='decor' # why\n# last\n",
                "goal = [3, 4] # far\n[legend]\n'layer:A b'=\"solid\" # why\n# last\n",
            ),
            (
                "[legend]\n\"layer:A b\" = { kind = \"walker\", speed = 5 }\n",
                "goal = [3, 4]\n[legend]\n\"layer:A b\" = \"solid\"  # was { kind = \"walker\", speed = 5 }\n",
            ),
            ("legend.x = 'coin'\n", "legend.x = 'coin'\nlegend.\"layer:A b\" = \"solid\"\ngoal = [3, 4]\n"),
            ("legend = {x = 'coin'}\n", "legend = {x = 'coin', \"layer:A b\" = \"solid\" }\ngoal = [3, 4]\n"),
        ];
        for (before, after) in cases {
            assert_eq!(apply_edits(before, &edits).unwrap(), after);
        }
    }

    #[test]
    fn setting_the_goal_of_one_room_keeps_the_goals_of_the_others() {
        let mark = |text: &str, room: &str, x| {
            apply_edits(text, &[LegendEdit::SetCell { setting: "goal", cell: ivec2(x, 0), room: Some(room.into()) }])
                .unwrap()
        };
        assert_eq!(mark(&mark("", "A", 1), "A", 2), "goal = { room = \"A\", at = [2, 0] }\n");
        assert_eq!(
            mark(&mark(&mark("goal = [9, 9]", "A", 1), "B", 2), "a", 3),
            "goal = [{ at = [9, 9] }, { room = \"B\", at = [2, 0] }, { room = \"a\", at = [3, 0] }]\n"
        );
    }

    #[test]
    fn a_tuning_that_is_replaced_stays_in_the_comment() {
        let after = apply_edits(
            "[tuning]\njump_height = 2 # low\n",
            &[LegendEdit::SetTuning("jump_height", Value::Number(5.0))],
        );
        assert_eq!(after.unwrap(), "[tuning]\njump_height = 5  # was 2 # low\n");
    }

    #[test]
    fn a_line_that_is_switched_off_stays_in_its_section() {
        let after = apply_edits("[legend]\n# x = 'coin'", &[LegendEdit::SetTuning("dash", Value::Flag(true))]).unwrap();
        assert_eq!(after, "[legend]\n# x = 'coin'\n\n[tuning]\ndash = true\n");
    }

    #[test]
    fn removing_the_last_role_removes_the_header_unless_it_has_a_comment() {
        let edits = [LegendEdit::RemoveRole("x".into())];
        assert_eq!(apply_edits("name = 'a'\n\n[legend]\nx = 'coin'\n", &edits).unwrap(), "name = 'a'\n");
        assert_eq!(apply_edits("# roles\n[legend]\nx = 'coin'\n", &edits).unwrap(), "# roles\n[legend]\n");
    }

    #[test]
    fn suggestions_are_added_once_to_the_end_of_each_toml_form_of_a_legend() {
        let line =
            |key: &str, is_active| LegendSuggestion { key: key.into(), role: "coin", comment: "why".into(), is_active };
        let only_comments = [LegendEdit::Suggest(vec![line("a", false)])];
        let mixed = [LegendEdit::Suggest(vec![line("a", false), line("b", true), line("c", false)])];
        let cases = [
            ("", &mixed, "[legend]\n# \"a\" = \"coin\"  # why\n\"b\" = \"coin\"  # why\n# \"c\" = \"coin\"  # why\n"),
            (
                "[legend]\nx = 'key' # mine\n[tuning]\n",
                &only_comments,
                "[legend]\nx = 'key' # mine\n# \"a\" = \"coin\"  # why\n[tuning]\n",
            ),
            ("legend.x.kind = 'key'\n", &only_comments, "legend.x.kind = 'key'\n# legend.\"a\" = \"coin\"  # why\n"),
            ("legend = {}\n", &only_comments, "# \"a\" = \"coin\"  # why\nlegend = {}\n"),
        ];
        for (before, edits, after) in cases {
            assert_eq!(apply_edits(before, edits).unwrap(), after);
            assert_eq!(apply_edits(after, edits).unwrap(), after);
        }
    }
}
