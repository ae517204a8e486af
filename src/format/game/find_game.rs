//! Finds the `game.toml` that the user means, or the one that a level belongs to.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::read_level_item;
use super::{GAME_FILE, GameManifest, ListedLevel, Tune};
use crate::format::toml_tree::{self, TomlEntry};
use crate::format::{Bundle, Files, LevelName};
use crate::rules::{Kinds, SourceText};

impl GameManifest {
    /// If `typed` is the path of a `game.toml`, or of a folder that has one, returns the path of that file.
    pub fn find(typed: &Path, files: &Files) -> Option<PathBuf> {
        let names_the_file = typed.file_name().is_some_and(|name| name.eq_ignore_ascii_case(GAME_FILE));
        let path = if names_the_file { typed.into() } else { files.find_ignoring_case(&typed.join(GAME_FILE)) };
        files.has_file(&path).then_some(path)
    }

    /// Finds the nearest `game.toml` that lists the file `level`, looking in the level's folder and every folder above.
    pub(in crate::format) fn find_game_listing(level: &Path, files: &Files) -> Option<PathBuf> {
        let mut files = files.untracked();
        let file_name = level.file_name()?.to_string_lossy().to_lowercase();
        let canonical_level = files.canonical_path(level);
        // A path has no more folders above it than it has parts, so this many steps reach the root.
        let depth = canonical_level.components().count();
        // The levels in one folder share the list of the games above it.
        let Ok(games) = files.read_cached(&level.with_file_name(""), &depth.to_string(), |files| {
            Ok::<_, Infallible>(Arc::new(games_above(level, depth, files)))
        });
        let game = games.iter().find(|game| game.lists(&canonical_level, &file_name))?;
        Some(game.source.path.clone())
    }
}

/// Reads the `game.toml`, if any, in the folder of the file `level` and in the folders above it: `depth` folders in
/// all. The nearest is first.
fn games_above(level: &Path, depth: usize, files: &mut Files) -> Vec<GameListing> {
    let mut games = Vec::new();
    for steps_up in 0..depth {
        let folder = level.with_file_name("../".repeat(steps_up));
        if let Some(path) = GameManifest::find(&folder, files)
            && let Ok(source) = files.read_text(&path)
        {
            let level_files = toml_tree::parse(&source).ok().map(|entries| listed_files(&entries, &path, files));
            games.push(GameListing { source, level_files });
        }
    }
    games
}

/// Returns the canonical path of each level that the `entries` of the `game.toml` at `game_path` list. Any entry that
/// has a mistake is skipped.
fn listed_files(entries: &[TomlEntry], game_path: &Path, files: &Files) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for world in entries.iter().filter(|entry| entry.key == "world").flat_map(TomlEntry::tables) {
        let fields = world.table().unwrap_or_default();
        for item in fields.iter().filter(|field| field.key == "levels").flat_map(TomlEntry::items) {
            if let Ok((_, name)) = read_level_item(item, game_path, files) {
                paths.insert(files.canonical_path(&name.path));
            }
        }
    }
    paths
}

/// The levels that a `game.toml` lists, read in spite of any other mistakes in it.
struct GameListing {
    source: Arc<SourceText>,
    /// The canonical path of each level, or `None` if the file isn't valid TOML.
    level_files: Option<BTreeSet<PathBuf>>,
}

impl GameListing {
    /// Returns whether the game lists the level that has this canonical path and this lower-case file name.
    ///
    /// A file that isn't valid TOML counts if it mentions the file name. Its error is then reported, where otherwise
    /// the level would silently lose the game's settings.
    fn lists(&self, canonical_level: &Path, file_name: &str) -> bool {
        match &self.level_files {
            Some(paths) => paths.contains(canonical_level),
            None => self.source.text.contains("[[world]]") && self.source.text.to_lowercase().contains(file_name),
        }
    }
}

impl LevelName {
    /// Returns the music of the game's world that this level is in, or `None` if no game lists the level or that world
    /// has no music. The game's files are added to `files.paths`.
    pub(crate) fn tune(&self, kinds: &Kinds, files: &mut Files) -> Option<Tune> {
        if self.is_built_in {
            let mut assets = Files::from_bundle(Bundle::built_in());
            let game = GameManifest::read(GAME_FILE.as_ref(), kinds, &mut assets).ok()?;
            // A built-in level has a name instead of a path, so it is matched by its file's stem, without any room.
            let file_key = Self::new(&self.path).key();
            return self.tune_in(&game, |listed| listed.name.key() == file_key);
        }
        let game = GameManifest::read(&self.game_file(files)?, kinds, files).ok()?;
        let canonical_path = files.canonical_path(&self.path);
        self.tune_in(&game, |listed| files.canonical_path(&listed.name.path) == canonical_path)
    }

    /// Returns the music of the world of `game` that has this level. `is_same_file` says whether a level that the game
    /// lists is in the same file as this one.
    ///
    /// If the game doesn't list this very room, the first level that it lists from that file is used.
    fn tune_in(&self, game: &GameManifest, is_same_file: impl Fn(&ListedLevel) -> bool) -> Option<Tune> {
        let in_same_file: Vec<&ListedLevel> = game.levels.iter().filter(|listed| is_same_file(listed)).collect();
        // The rooms of one file may be in different worlds.
        let same_room = in_same_file.iter().find(|listed| listed.name.key() == self.key());
        let listed = same_room.or(in_same_file.first())?;
        game.outline.worlds[listed.world].music.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_that_is_played_alone_has_the_tune_of_its_world() {
        let game = "name = 'Mine'\n\
                    [[world]]\nname = 'Quiet'\nlevels = ['quiet.txt']\n\
                    [[world]]\nname = 'Loud'\nlevels = ['loud.txt']\nmusic = 'tune.toml'";
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write(GAME_FILE, game);
        write("tune.toml", "[[voice]]\nnotes = 'A4'");
        let has_tune = |name: LevelName| name.tune(&crate::kinds::built_in(), &mut Files::default()).is_some();

        let levels = [("quiet.txt", false), ("loud.txt", true), ("unlisted.txt", false)];
        for (name, _) in levels {
            write(name, "@G\n##");
        }
        for (name, expected) in levels {
            assert_eq!(has_tune(LevelName::new(folder.path().join(name))), expected, "{name}");
        }
        for (name, expected) in [("first-steps", true), ("Roots", true), ("sandbox", false)] {
            assert_eq!(has_tune(LevelName::built_in(name)), expected, "{name}");
        }
    }
}
