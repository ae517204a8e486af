//! The changes that can be made to a game's list of levels. Each is meant to be called within [`Project::edit`].

use std::path::{Path, PathBuf};

use super::Project;
use super::starters::{NEW_LEVEL, create_game};
use crate::format::editing::{GameText, LevelSlot, TomlText};
use crate::format::{GAME_FILE, LevelName};
use crate::rules::Problem;

impl Project {
    /// Lets `change` edit the text of `game.toml`.
    pub fn edit_game(&mut self, change: impl FnOnce(&mut GameText) -> Result<(), Problem>) -> Result<(), Problem> {
        let Some(game_file) = &self.game_file else { return Ok(()) };
        self.workspace.edit_toml(game_file, |toml| change(&mut GameText { toml }))
    }

    /// Returns the text of the level's `game.toml`, which is empty if there is none.
    pub fn game_text(&self) -> TomlText {
        self.read_toml(self.game_file.clone())
    }

    /// Returns the `game.toml` that lies beside a level which it doesn't list, if there is one.
    pub fn game_beside(&self) -> Option<PathBuf> {
        Some(self.name.path.with_file_name(GAME_FILE)).filter(|path| self.workspace.has_file(path))
    }

    /// Makes a level that has no game the first of a new one, or adds it to the game in its folder.
    pub fn put_in_game(&mut self) -> Result<(), Problem> {
        let Some(game_file) = self.game_beside() else {
            return create_game(&self.name.path, &mut self.workspace).map(drop);
        };
        let game = crate::format::GameManifest::read(&game_file, &self.kinds, &mut self.workspace.files())?;
        let end = LevelSlot { world: game.outline.worlds.len() - 1, index: game.levels.len() };
        let file_name = self.name.path.file_name().unwrap_or_default().to_string_lossy();
        self.workspace.edit_toml(&game_file, |toml| GameText { toml }.add_level(end, &file_name))
    }

    /// Adds a new level at the end of `world`, and opens it.
    pub fn add_level(&mut self, world: usize) -> Result<(), Problem> {
        let listed_path = self.create_level()?;
        self.edit_game(|game| game.add_level(LevelSlot { world, index: usize::MAX - 1 }, &listed_path))
    }

    /// Adds a world with one new level, and opens that.
    pub fn add_world(&mut self) -> Result<(), Problem> {
        let worlds = self.manifest().map_or(&[][..], |game| &game.outline.worlds);
        let mut names = (worlds.len() + 1..).map(|number| format!("World {number}"));
        let name = names.find(|name| worlds.iter().all(|world| world.name != *name)).unwrap_or_default();
        let listed_path = self.create_level()?;
        self.edit_game(|game| game.add_world(&name, &listed_path))
    }

    /// Makes the file of a new level, in the folder of the open one if that is within the game's, and opens it. Returns its
    /// path from `game.toml`.
    fn create_level(&mut self) -> Result<String, Problem> {
        let game_file = self.game_file.clone().unwrap_or_default();
        let game_folder = self.workspace.identity_of(&game_file).with_file_name("");
        let level_folder = self.workspace.identity_of(&self.name.path).with_file_name("");
        let subfolder = level_folder.strip_prefix(&game_folder).unwrap_or(Path::new(""));

        let first_number = self.manifest().map_or(0, |game| game.levels.len()) + 1;
        let mut paths = (first_number..).map(|number| subfolder.join(format!("level-{number}.txt")));
        let listed = paths.find(|path| !self.workspace.has_file(&game_folder.join(path))).unwrap_or_default();
        let path = game_file.with_file_name("").join(&listed);
        self.workspace.write(&path, Some(NEW_LEVEL.as_bytes().into()))?;
        self.name = LevelName { game: self.name.game.clone(), ..LevelName::new(path) };
        Ok(listed.to_string_lossy().replace('\\', "/"))
    }
}
