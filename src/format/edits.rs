//! Changes single lines of a legend file, and leaves the rest as it was typed.

use glam::IVec2;
use toml_edit::{DocumentMut, Item};

use crate::engine::one_line;
use crate::rules::{Problem, Value};

/// One change to a legend file.
#[derive(Clone, Debug, PartialEq)]
pub enum LegendEdit {
    /// Gives a key of `[legend]` a role.
    SetRole(String, &'static str),
    /// Removes one.
    RemoveRole(String),
    /// Sets `start` or `goal`, for the whole level or for one room.
    SetCell(&'static str, IVec2, Option<String>),
    /// Empties that setting, for every room.
    ClearCell(&'static str),
    /// Sets a number or a flag of `[tuning]`.
    SetTuning(&'static str, Value),
}

/// `text` after `edits`.
pub fn apply_edits(text: &str, edits: &[LegendEdit]) -> Result<String, Problem> {
    let failed = |cause: toml_edit::TomlError| Problem::new(format!("can't add to this legend: {}", cause.message()));
    let mut document: DocumentMut = text.parse().map_err(failed)?;
    // Comments that stand alone would be put after all that is added.
    let mut heading = String::new();
    if document.is_empty() {
        heading = if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") };
        document = DocumentMut::new();
    }
    for edit in edits {
        match edit {
            LegendEdit::SetRole(key, role) => {
                let legend = section(&mut document, "legend");
                let has_parameters = legend.get(key).is_some_and(Item::is_table_like);
                set(legend, key, (*role).into(), has_parameters);
            }
            LegendEdit::RemoveRole(key) => remove_role(&mut document, key),
            LegendEdit::ClearCell(name) => {
                document.get_mut(name).into_iter().for_each(|it| *it = toml_edit::value(toml_edit::Array::new()))
            }
            LegendEdit::SetCell(name, cell, room) => {
                let at = toml_edit::Value::from_iter(cell.as_i64vec2().to_array());
                let value = room.as_ref().map_or(at.clone(), |room| with_mark(document.get(name), room, at));
                set(document.as_item_mut(), name, value, false);
            }
            LegendEdit::SetTuning(name, value) => {
                set(section(&mut document, "tuning"), name, value.to_string().parse().map_err(failed)?, true)
            }
        }
    }
    Ok(heading + &document.to_string())
}

fn section<'a>(document: &'a mut DocumentMut, name: &str) -> &'a mut Item {
    if !document.contains_key(name) {
        let mut table = toml_edit::Table::new();
        // The comments at the end belong to the section above them.
        if let Some(comments) = document.trailing().as_str().filter(|it| !it.trim().is_empty()) {
            table.decor_mut().set_prefix(format!("{}\n\n", comments.trim_end()));
            document.set_trailing("");
        }
        document.insert(name, Item::Table(table));
    }
    &mut document[name]
}

/// The marks that there are for other rooms, and one `at` a cell of this.
fn with_mark(marks: Option<&Item>, room: &str, at: toml_edit::Value) -> toml_edit::Value {
    let table = |fields: Vec<(&str, toml_edit::Value)>| toml_edit::Value::from_iter(fields);
    let mut marks: Vec<_> = match marks.and_then(|marks| marks.clone().into_value().ok()) {
        Some(toml_edit::Value::Array(list)) if list.iter().all(toml_edit::Value::is_inline_table) => {
            list.into_iter().collect()
        }
        Some(one) if one.is_inline_table() => vec![one],
        other => Vec::from_iter(other.map(|at| table(vec![("at", at.decorated(" ", " "))]))),
    };
    let room_of = |mark: &toml_edit::Value| Some(mark.as_inline_table()?.get("room")?.as_str()?.to_lowercase());
    marks.retain(|mark| room_of(mark) != Some(room.to_lowercase()));
    let own = table(vec![("room", room.into()), ("at", at)]);
    if marks.is_empty() {
        return own;
    }
    let mut list = toml_edit::Array::from_iter(marks.into_iter().chain([own]));
    list.fmt();
    list.into()
}

/// A line keeps its comment. If its old value is `worth_keeping`, that stays there too.
fn set(table: &mut Item, key: &str, mut value: toml_edit::Value, worth_keeping: bool) {
    let takes_comments = table.is_table();
    let Some(table) = table.as_table_like_mut() else { return };
    let Some(item) = table.get_mut(key) else {
        table.insert(key, Item::Value(value));
        return;
    };
    if let Ok(mut old) = std::mem::take(item).into_value() {
        *value.decor_mut() = std::mem::take(old.decor_mut());
        if takes_comments && worth_keeping {
            let comment = value.decor().suffix().and_then(|it| it.as_str()).unwrap_or_default();
            let comment = format!("  # was {}{comment}", one_line(old.to_string().trim()));
            value.decor_mut().set_suffix(comment);
        }
    }
    *item = Item::Value(value);
}

fn remove_role(document: &mut DocumentMut, key: &str) {
    let legend = section(document, "legend");
    legend.as_table_like_mut().map(|table| table.remove(key));
    let has_no_comment = |table: &toml_edit::Table| {
        [table.decor().prefix(), table.decor().suffix()]
            .into_iter()
            .flatten()
            .all(|it| it.as_str().is_some_and(|it| it.trim().is_empty()))
    };
    if legend.as_table().is_some_and(|table| table.is_empty() && has_no_comment(table)) {
        document.remove("legend");
    }
}

/// `text` with the line endings and the byte-order mark of the `old` bytes that it replaces.
pub fn with_line_endings_of(old: &[u8], text: &str) -> String {
    let mark = if encoding_rs::Encoding::for_bom(old).is_some() { "\u{feff}" } else { "" };
    let line_end = if encoding_rs::UTF_8.decode(old).0.contains("\r\n") { "\r\n" } else { "\n" };
    [mark, &text.replace('\n', line_end)].concat()
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    #[test]
    fn each_way_of_typing_a_legend_is_added_to_and_keeps_its_words() {
        let edits = [LegendEdit::SetRole("layer:A b".into(), "solid"), LegendEdit::SetCell("goal", ivec2(3, 4), None)];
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
    fn a_mark_for_one_room_leaves_those_of_the_others() {
        let mark = |text: &str, room: &str, x| {
            apply_edits(text, &[LegendEdit::SetCell("goal", ivec2(x, 0), Some(room.into()))]).unwrap()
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
    fn the_last_role_takes_its_heading_with_it_unless_that_has_a_comment() {
        let edits = [LegendEdit::RemoveRole("x".into())];
        assert_eq!(apply_edits("name = 'a'\n\n[legend]\nx = 'coin'\n", &edits).unwrap(), "name = 'a'\n");
        assert_eq!(apply_edits("# roles\n[legend]\nx = 'coin'\n", &edits).unwrap(), "# roles\n[legend]\n");
    }
}
