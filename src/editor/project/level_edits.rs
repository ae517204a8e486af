//! The changes that can be made to a level. Each is meant to be called within [`Project::edit`].

use std::path::PathBuf;

use glam::IVec2;

use super::Project;
use super::loaded::level_text;
use crate::format::PieceId;
use crate::format::editing::{LevelText, Margins, Stamp, TomlText};
use crate::format::edits::{LegendEdit, apply_edits};
use crate::format::legend::Selector;
use crate::rules::{Problem, Value};

/// The settings that name a cell, and so override what is painted in the grid.
const CELL_SETTINGS: [&str; 2] = ["start", "goal"];

/// Where a setting is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    Level,
    /// In the [shared file](Project::shared_file), for every level that doesn't set it.
    Game,
}

impl Project {
    /// Lets `change` paint the level's text.
    pub fn edit_grid(&mut self, change: impl FnOnce(&mut LevelText) -> Result<(), Problem>) -> Result<(), Problem> {
        let mut text = self.text_in_edit()?;
        change(&mut text)?;
        text.remove_unused_glyphs(&self.original_glyphs);
        // The settings and the grid are written in turn, so that each line keeps its own ending even if lines are added.
        self.edit_own_settings(|settings| {
            settings.clone_from(&text.settings);
            Ok(())
        })?;
        self.workspace.edit_text(&self.name.path, |_| Ok(text.to_string()))
    }

    /// Returns the level's text as the files have it at this point of an edit.
    pub fn text_in_edit(&mut self) -> Result<LevelText, Problem> {
        level_text(&self.name, &self.kinds, &mut self.workspace)
    }

    /// Lets `change` edit the settings above the grid of a text level.
    fn edit_own_settings(&mut self, change: impl FnOnce(&mut TomlText) -> Result<(), Problem>) -> Result<(), Problem> {
        self.workspace.edit_text(&self.name.path, |text| LevelText::with_edited_settings(text, change))
    }

    /// Puts `stamp` in `cells`. A start or a goal that is painted replaces any that the settings give.
    pub fn paint(&mut self, cells: &[IVec2], stamp: &Stamp) -> Result<(), Problem> {
        if CELL_SETTINGS.contains(&stamp.kind) {
            self.set_setting(Scope::Level, &[stamp.kind], None)?;
            if self.setting(&[stamp.kind]).is_some() {
                self.set_setting(Scope::Level, &[stamp.kind], Some(&Value::List(Vec::new())))?;
            }
        }
        self.edit_grid(|text| text.paint(cells.iter().copied(), stamp))
    }

    /// Gives the things in `cells`, which are all alike, the parameters of `stamp`.
    pub fn change_things(&mut self, cells: &[IVec2], stamp: &Stamp) -> Result<(), Problem> {
        let legend = self.read_toml(self.legend_file());
        self.edit_grid(|text| text.change_things(cells, stamp, |glyph| legend.contains(&["legend", glyph])))
    }

    /// Grows or crops the level. A start or a goal that the settings give stays with its ground.
    pub fn resize(&mut self, margins: Margins) -> Result<(), Problem> {
        for setting in CELL_SETTINGS.into_iter().filter(|_| margins.before != IVec2::ZERO) {
            if let Some([x, y]) = self.setting(&[setting]).as_ref().and_then(Value::as_pair) {
                let shifted = Value::from_pair([x + f64::from(margins.before.x), y + f64::from(margins.before.y)]);
                self.set_setting(Scope::Level, &[setting], Some(&shifted))?;
            }
        }
        self.edit_grid(|text| text.resize(margins))
    }

    /// Returns the level's legend file. A map that has none yet gets the path at which it would be made.
    pub fn legend_file(&self) -> Option<PathBuf> {
        let files = self.workspace.files();
        if self.is_map() { self.name.legend_to_write(&files) } else { self.name.legend_in_use(&files) }
    }

    /// Returns the file whose settings this level shares with others: its game's, or else a map's tileset's legend.
    pub fn shared_file(&self) -> Option<PathBuf> {
        self.game_file.clone().or_else(|| self.loaded.tileset_legend.clone())
    }

    pub(super) fn read_toml(&self, path: Option<PathBuf>) -> TomlText {
        let source = path.and_then(|path| self.workspace.files().read_text(&path).ok());
        TomlText(source.map(|source| source.text.clone()).unwrap_or_default())
    }

    /// Returns the settings of the level's legend file, of its own file and of its shared file. Where two of them set the
    /// same thing, the earlier wins.
    pub fn setting_sources(&self) -> [TomlText; 3] {
        let own_text =
            Some(&self.name.path).filter(|_| !self.is_map()).map(|path| self.workspace.files().read_text(path));
        let own = own_text.and_then(Result::ok).and_then(|source| LevelText::settings_of(&source.text).ok());
        [self.read_toml(self.legend_file()), own.unwrap_or_default(), self.read_toml(self.shared_file())]
    }

    /// Returns the value that the level has for the setting at `path`, if any file gives one.
    pub fn setting(&self, path: &[&str]) -> Option<Value> {
        self.setting_sources().iter().find_map(|source| source.get(path))
    }

    /// Sets the setting at `path`, or removes it if `value` is `None`. A change to the whole game also removes the level's
    /// own value, which would hide it.
    pub fn set_setting(&mut self, scope: Scope, path: &[&str], value: Option<&Value>) -> Result<(), Problem> {
        let write = |toml: &mut TomlText| match value {
            Some(value) => toml.set(path, value),
            None => toml.remove(path),
        };
        if let Some(shared_file) = self.shared_file().filter(|_| scope == Scope::Game) {
            self.workspace.edit_toml(&shared_file, write)?;
            return self.set_setting(Scope::Level, path, None);
        }
        // A legend file overrides the level's own settings, so a value that is there must be changed there.
        let is_set_there = |file: &PathBuf| self.read_toml(Some(file.clone())).contains(path);
        let legend_file = self.legend_file().filter(|file| (self.is_map() && value.is_some()) || is_set_there(file));
        if let Some(file) = &legend_file {
            self.workspace.edit_toml(file, write)?;
        }
        if !self.is_map() && (legend_file.is_none() || value.is_none()) {
            self.edit_own_settings(write)?;
        }
        Ok(())
    }

    /// Adds `name` to the list of names under `key`, such as `needs`, or takes it off.
    pub fn set_listed(&mut self, key: &str, name: &str, is_listed: bool) -> Result<(), Problem> {
        let mut names = match self.setting(&[key]) {
            Some(Value::List(names)) => names,
            single => Vec::from_iter(single),
        };
        names.retain(|other| !matches!(other, Value::Text(text) if text.trim().eq_ignore_ascii_case(name)));
        if is_listed {
            names.push(Value::Text(name.into()));
        }
        let [.., game] = self.setting_sources();
        let is_needless = names.is_empty() && !game.contains(&[key]);
        self.set_setting(Scope::Level, &[key], (!is_needless).then_some(&Value::List(names)))
    }

    /// Makes `edits` to a map's legends. A role goes in the shared file, unless it can only be about this map.
    pub fn edit_legend(&mut self, edits: &[LegendEdit]) -> Result<(), Problem> {
        for edit in edits {
            let [own, _, shared] = self.setting_sources();
            let is_shared = match edit {
                LegendEdit::SetRole(key, _) => {
                    let is_for_one_map = matches!(Selector::parse(key), Some(Selector::Object(_) | Selector::Tile(_)));
                    !is_for_one_map && !own.contains(&["legend", key])
                }
                LegendEdit::RemoveRole(key) => !own.contains(&["legend", key]) && shared.contains(&["legend", key]),
                _ => false,
            };
            if let Some(file) = self.shared_file().filter(|_| is_shared).or_else(|| self.legend_file()) {
                self.workspace.edit_text(&file, |text| apply_edits(text, std::slice::from_ref(edit)))?;
            }
        }
        Ok(())
    }

    /// Makes `edits` that answer a question. Their lines stay even where they only confirm a guess.
    pub fn confirm_in_legend(&mut self, edits: &[LegendEdit]) -> Result<(), Problem> {
        for edit in edits {
            if let LegendEdit::SetRole(key, _) = edit {
                self.original_keys.insert(key.clone());
            }
        }
        self.edit_legend(edits)
    }

    /// Gives `role` to the pieces of a map that the legend key `key` selects. `piece` is the one that the designer picked.
    pub fn assign_role(&mut self, piece: PieceId, key: &str, role: &str) -> Result<(), Problem> {
        let edits = self.roles().map(|roles| roles.edits_to_assign(piece, key, role, &self.original_keys));
        self.edit_legend(&edits.unwrap_or_default())
    }
}
