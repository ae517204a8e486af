//! Adds, moves and removes the levels and the worlds in the text of a `game.toml`.

use std::ops::Range;

use toml_edit::{Array, Document, Item, TableLike};

use super::toml_text::{end_of_own_lines, unusual_form};
use super::{EditError, TomlText};
use crate::format::toml_tree::quote_string;
use crate::rules::Problem;

const WORLD: &str = "world";
const LEVELS: &str = "levels";

/// A place in a game's list of levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelSlot {
    pub world: usize,
    /// The position among the levels of that world.
    pub index: usize,
}

/// The text of a `game.toml` that is being changed.
pub struct GameText<'a> {
    pub toml: &'a mut TomlText,
}

impl GameText<'_> {
    /// Adds a world at the end, with one level at the path `first_level`.
    pub fn add_world(&mut self, name: &str, first_level: &str) -> Result<(), Problem> {
        let name = quote_string(name);
        let levels = format!("[{}]", quote_string(first_level));
        match self.toml.parse()?.get(WORLD).and_then(Item::as_array) {
            Some(worlds) => self.insert_item(worlds, worlds.len(), &format!("{{ name = {name}, levels = {levels} }}")),
            None => self.toml.append_section(&format!("[[world]]\nname = {name}\nlevels = {levels}\n")),
        }
        Ok(())
    }

    pub fn rename_world(&mut self, world: usize, name: &str) -> Result<(), Problem> {
        let document = self.toml.parse()?;
        let old_name = world_at(&document, world)?.0.get("name").and_then(Item::span);
        self.toml.0.replace_range(old_name.ok_or_else(|| unusual_form(&[WORLD]))?, &quote_string(name));
        Ok(())
    }

    /// Exchanges the world at index `first` with the next one.
    pub fn swap_worlds(&mut self, first: usize) -> Result<(), Problem> {
        let document = self.toml.parse()?;
        let earlier = self.with_comments(world_at(&document, first)?.1);
        let later = self.with_comments(world_at(&document, first + 1)?.1);
        let text = &mut self.toml.0;
        let swapped = [&text[later.clone()], &text[earlier.end..later.start], &text[earlier.clone()]].concat();
        text.replace_range(earlier.start..later.end, &swapped);
        Ok(())
    }

    /// Extends the `section` of a world over the comments just above it, and to the end of its last line.
    fn with_comments(&self, section: Range<usize>) -> Range<usize> {
        let text = &self.toml.0;
        if !text[section.clone()].starts_with("[[") {
            return section;
        }
        let above = text[..self.toml.start_of_line(section.start)].split_inclusive('\n').rev();
        let comments: usize = above.take_while(|line| line.trim_start().starts_with('#')).map(str::len).sum();
        let end = text[..self.toml.end_of_line(section.end)].trim_end_matches('\n').len();
        self.toml.start_of_line(section.start) - comments..end
    }

    /// Lists the level at `path` in `slot`.
    pub fn add_level(&mut self, slot: LevelSlot, path: &str) -> Result<(), Problem> {
        self.insert_level(slot, &quote_string(path))
    }

    /// Moves the level in `from`, so that it ends in `to`. A world that is left with no level is removed.
    pub fn move_level(&mut self, from: LevelSlot, to: LevelSlot) -> Result<(), Problem> {
        let item = self.toml.0[self.level_span(from)?].to_owned();
        let is_same_world = from.world == to.world;
        self.insert_level(
            LevelSlot { index: to.index + usize::from(is_same_world && to.index > from.index), ..to },
            &item,
        )?;
        self.remove_level(LevelSlot {
            index: from.index + usize::from(is_same_world && to.index <= from.index),
            ..from
        })
    }

    /// Takes the level in `slot` off the list. A world that is left with no level is removed.
    pub fn remove_level(&mut self, slot: LevelSlot) -> Result<(), Problem> {
        let document = self.toml.parse()?;
        let (world, section) = world_at(&document, slot.world)?;
        if world.get(LEVELS).and_then(Item::as_array).is_some_and(|levels| levels.len() > 1) {
            self.toml.remove_list_item(self.level_span(slot)?);
        } else if world_at(&document, 1).is_err() {
            return Err(Problem::new(EditError::LastLevelOfGame));
        } else if self.toml.0[section.clone()].starts_with("[[") {
            let blank_line = usize::from(self.toml.0[..section.start].ends_with("\n\n"));
            let end = self.toml.end_of_line(section.end);
            self.toml.0.replace_range(section.start - blank_line..end, "");
        } else {
            self.toml.remove_list_item(section);
        }
        Ok(())
    }

    fn level_span(&self, slot: LevelSlot) -> Result<Range<usize>, Problem> {
        let document = self.toml.parse()?;
        let levels = world_at(&document, slot.world)?.0.get(LEVELS).and_then(Item::as_value);
        let level = levels.and_then(|levels| levels.as_array().map_or(Some(levels), |list| list.get(slot.index)));
        level.and_then(|level| level.span()).ok_or_else(|| unusual_form(&[WORLD, LEVELS]))
    }

    fn insert_level(&mut self, slot: LevelSlot, item: &str) -> Result<(), Problem> {
        let document = self.toml.parse()?;
        if let Some(levels) = world_at(&document, slot.world)?.0.get(LEVELS).and_then(Item::as_array) {
            self.insert_item(levels, slot.index, item);
            return Ok(());
        }
        // A world's only level needn't be in a list.
        let only_level = self.level_span(slot)?;
        self.toml.0.insert(only_level.end, ']');
        self.toml.0.insert(only_level.start, '[');
        self.insert_level(slot, item)
    }

    /// Inserts `item` in `list` at `index`. It gets a line of its own if its neighbour has one.
    fn insert_item(&mut self, list: &Array, index: usize, item: &str) {
        let Some(neighbour) = list.iter().take(index + 1).last().and_then(|value| value.span()) else { return };
        let indent = &self.toml.0[self.toml.start_of_line(neighbour.start)..neighbour.start];
        let separator = if indent.trim().is_empty() { format!(",\n{indent}") } else { ", ".into() };
        if index < list.len() {
            self.toml.0.insert_str(neighbour.start, &format!("{item}{separator}"));
        } else {
            self.toml.0.insert_str(neighbour.end, &format!("{separator}{item}"));
        }
    }
}

/// Returns the world at `index`, and the part of the text that gives it.
fn world_at(document: &Document<String>, index: usize) -> Result<(&dyn TableLike, Range<usize>), Problem> {
    let find = || -> Option<(&dyn TableLike, Range<usize>)> {
        let worlds = document.get(WORLD)?;
        if let Some(sections) = worlds.as_array_of_tables() {
            // A world whose levels have sections of their own doesn't end at its last value.
            let section = sections.get(index).filter(|section| section.iter().all(|(_, item)| item.is_value()))?;
            return Some((section, section.span()?.start..end_of_own_lines(section)?));
        }
        let table = worlds.as_array()?.get(index)?.as_inline_table()?;
        Some((table, table.span()?))
    };
    find().ok_or_else(|| unusual_form(&[WORLD]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str = "name = 'G'\n\n# first\n[[world]]\nname = 'A'\nlevels = [\n  'a',\n  'b',\n]\n\n\
                        [[world]]\nname = 'B' # second\nlevels = ['c']\n";

    fn edited(change: impl FnOnce(&mut GameText) -> Result<(), Problem>) -> String {
        let mut text = TomlText(GAME.into());
        change(&mut GameText { toml: &mut text }).unwrap();
        text.0
    }

    fn slot(world: usize, index: usize) -> LevelSlot {
        LevelSlot { world, index }
    }

    #[test]
    fn a_level_moves_within_and_between_worlds_in_the_layout_of_each_list() {
        assert_eq!(edited(|game| game.move_level(slot(0, 0), slot(0, 1))), GAME.replace("'a',\n  'b'", "'b',\n  'a'"));
        assert_eq!(edited(|game| game.move_level(slot(0, 1), slot(0, 0))), GAME.replace("'a',\n  'b'", "'b',\n  'a'"));
        assert_eq!(
            edited(|game| game.move_level(slot(0, 1), slot(1, 0))),
            GAME.replace("  'b',\n", "").replace("['c']", "['b', 'c']")
        );
    }

    #[test]
    fn a_world_goes_with_its_last_level() {
        let expected = "name = 'G'\n\n# first\n[[world]]\nname = 'A'\nlevels = [\n  'a',\n  'b',\n  'c',\n]\n";
        assert_eq!(edited(|game| game.move_level(slot(1, 0), slot(0, 2))), expected);
    }

    #[test]
    fn worlds_change_places_with_their_comments() {
        let expected = "name = 'G'\n\n[[world]]\nname = 'B' # second\nlevels = ['c']\n\n\
                        # first\n[[world]]\nname = 'A'\nlevels = [\n  'a',\n  'b',\n]\n";
        assert_eq!(edited(|game| game.swap_worlds(0)), expected);
    }
}
