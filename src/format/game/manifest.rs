//! Parses `game.toml`.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use super::keys::make_keys_unique;
use super::{GameError, GameManifest, GameOutline, GameWorld, ListedLevel, MAX_LEVELS, Tune};
use crate::format::settings::{self, LevelSettings, unknown_key};
use crate::format::toml_tree::{self, Expected, TomlEntry};
use crate::format::{Files, GameLink, LevelName, RoomExtent};
use crate::rules::{Kinds, Problem, SourceText};

/// The top-level keys that describe the game itself. Any other is a setting for its levels.
const GAME_KEYS: [&str; 4] = ["name", "id", "ending", "world"];
const MAX_WORLDS: usize = 100;
const MAX_ID_CHARACTERS: usize = 64;
/// The limit for a name and for the ending.
const MAX_TEXT_CHARACTERS: usize = 2_000;

impl GameManifest {
    /// Reads the `game.toml` at `path`, and its tunes. It checks that each level's file exists, but doesn't read them.
    pub fn read(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        let source = files.read_text(path)?;
        let entries = toml_tree::parse(&source)?;
        // A mistake in the shared settings is reported once here, instead of once for each level.
        parse_shared_settings(&source, kinds, &mut files.untracked_without_pixels())?;

        let field = |key: &str| entries.iter().find(|entry| entry.key == key);
        let at_start = |error: GameError| Problem::new(error).at(source.position_at(0));
        let name = read_name(field("name").ok_or_else(|| at_start(GameError::NoName))?)?;
        let id = match field("id") {
            Some(id) => read_id(id)?,
            None => id_from_name(&name),
        };
        let ending = field("ending").map(read_short_text).transpose()?.unwrap_or_default();
        let worlds = field("world").ok_or_else(|| at_start(GameError::NoWorlds))?.tables();
        if let Some(extra) = worlds.get(MAX_WORLDS) {
            return Err(Problem::new(GameError::TooManyWorlds).at(extra.place.clone()));
        }

        let outline = GameOutline { name, id, ending, ..GameOutline::default() };
        let mut game = Self { outline, levels: Vec::new(), has_own_id: field("id").is_some() };
        for world in worlds {
            game.add_world(world, path, files)?;
        }
        make_keys_unique(&mut game.levels);
        Ok(game)
    }

    /// Returns the settings that the `game.toml` at `path` gives all its levels. If `files` has a cache, the file is
    /// parsed only once.
    pub(in crate::format) fn shared_settings(
        path: &Path,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<LevelSettings, Problem> {
        // An error is cached as part of the value, so that a broken file isn't parsed again for each level.
        let Ok(result) = files.read_cached(path, "", |files| {
            let result = files.read_text(path).and_then(|source| parse_shared_settings(&source, kinds, files));
            Ok::<_, Infallible>(Arc::new(result))
        });
        (*result).clone()
    }

    /// Reads one `[[world]]` section of the `game.toml` at `game_path`, and adds the world and its levels to this game.
    fn add_world(&mut self, section: &TomlEntry, game_path: &Path, files: &mut Files) -> Result<(), Problem> {
        let fields = section.table().map_err(|_| section.must_be(Expected::WorldSection))?;
        let [name, levels, coins, music] =
            pick_fields_in_world(fields, "part of a world", ["name", "levels", "coins", "music"])?;
        let lacks = |key| Problem::new(GameError::WorldLacksKey { key }).at(section.place.clone());

        let name = name.ok_or_else(|| lacks("name"))?;
        let mut world = GameWorld { name: read_name(name)?, ..GameWorld::default() };
        if self.outline.worlds.iter().any(|other| other.name == world.name) {
            return Err(Problem::new(GameError::DuplicateWorldName).at(name.place.clone()));
        }
        if let Some(coins) = coins {
            let is_count = |number: &f64| number.fract() == 0.0 && (0.0..1e9).contains(number);
            world.coins = coins.number_where(is_count, Expected::WholeNumber)? as u32;
            world.coins_position = Some(coins.place.clone());
        }
        if let Some(music) = music {
            let tune = read_tune(music, game_path, files);
            world.music = Some(tune.map_err(|problem| files.redact_private_text(problem, game_path))?);
        }
        self.outline.worlds.push(world);

        let levels = levels.map(TomlEntry::items).unwrap_or_default();
        if levels.is_empty() {
            return Err(lacks("levels"));
        }
        for level in levels {
            self.add_level(level, game_path, files)?;
        }
        Ok(())
    }

    /// Reads one `item` of a world's `levels`, and adds that level to the game's last world. Its file must exist.
    fn add_level(&mut self, item: &TomlEntry, game_path: &Path, files: &mut Files) -> Result<(), Problem> {
        let (typed_path, name) = read_level_item(item, game_path, files)?;
        if self.levels.len() == MAX_LEVELS {
            return Err(Problem::new(GameError::TooManyLevels).at(item.place.clone()));
        }
        if !files.has_file(&name.path) {
            // The path is watched, so that the game reloads when the file is created.
            files.paths.push(name.path.clone());
            return Err(Problem::new(explain_missing_level(&name.path, files)).at(item.place.clone()));
        }
        let world = self.outline.worlds.len() - 1;
        self.levels.push(ListedLevel::new(typed_path, name, world));
        Ok(())
    }
}

/// Parses the settings that the `game.toml` in `source` gives all its levels.
fn parse_shared_settings(source: &Arc<SourceText>, kinds: &Kinds, files: &mut Files) -> Result<LevelSettings, Problem> {
    let mut entries = toml_tree::parse(source)?;
    entries.retain(|entry| !GAME_KEYS.contains(&entry.key.as_str()));
    if let Some(stray) = entries.iter().find(|entry| !settings::KEYS.contains(&entry.key.as_str())) {
        if ["levels", "music", "coins"].contains(&stray.key.as_str()) {
            let error = GameError::KeyBelongsInWorld { key: stray.key.clone() };
            return Err(Problem::new(error).at(stray.key_place.clone()));
        }
        return Err(unknown_key(stray, "setting", &top_level_keys()));
    }
    let mut shared = LevelSettings::default();
    shared.overlay(&entries, &source.path, kinds, files)?;
    shared.mark_legend_as_shared();
    Ok(shared)
}

/// Lists every key that may be at the top of a `game.toml`.
fn top_level_keys() -> Vec<&'static str> {
    let level_keys = settings::KEYS.into_iter().filter(|key| !GAME_KEYS.contains(key));
    GAME_KEYS.into_iter().chain(level_keys).collect()
}

/// Looks up each of `keys` among the `fields` of a table in a `[[world]]` section, as [`toml_tree::pick_fields`] does.
/// Any other key is an error, in which `what` is the noun for a key, such as "part of a world". If that key belongs at
/// the top of the file, the error says so.
fn pick_fields_in_world<'a, const N: usize>(
    fields: &'a [TomlEntry],
    what: &str,
    keys: [&str; N],
) -> Result<[Option<&'a TomlEntry>; N], Problem> {
    let mut only_at_top = top_level_keys();
    only_at_top.retain(|key| !keys.contains(key));
    toml_tree::refuse_top_level_keys(fields, &only_at_top, "game", "world")?;
    toml_tree::pick_fields(fields, what, keys)
}

/// Reads one `item` of a world's `levels`, which is either `"one.txt"` or `{ file = "rooms.ldtk", room = "Cellar" }`.
/// Returns the file's path as it was typed, and the name by which to load the level.
pub(super) fn read_level_item<'a>(
    item: &'a TomlEntry,
    game_path: &Path,
    files: &Files,
) -> Result<(&'a str, LevelName), Problem> {
    let [file, room, from, legend] = match item.table() {
        Ok(fields) => pick_fields_in_world(fields, "part of a level", ["file", "room", "from", "legend"])?,
        Err(_) => [Some(item), None, None, None],
    };
    if let (Some(_), Some(from)) = (room, from) {
        return Err(Problem::new(GameError::BothRoomAndFrom).at(from.key_place.clone()));
    }
    let typed_path = file.and_then(|file| file.text().ok()).ok_or_else(|| item.must_be(Expected::ListOfLevels))?;
    let resolve = |typed: &str| files.resolve_reference_ignoring_case(game_path, typed);
    let name = LevelName {
        legend: legend.map(TomlEntry::text).transpose()?.map(resolve),
        room: room.or(from).map(read_name).transpose()?,
        // `room` names one room. `from` names the first of several rooms that are joined into one level.
        extent: if from.is_some() { RoomExtent::Joined } else { RoomExtent::Automatic },
        game: Some(GameLink::File(game_path.into())),
        ..LevelName::new(resolve(typed_path))
    };
    Ok((typed_path, name))
}

/// Reads the tune whose path is the value of `entry`, relative to the `game.toml` at `game_path`.
fn read_tune(entry: &TomlEntry, game_path: &Path, files: &mut Files) -> Result<Tune, Problem> {
    let path = files.resolve_reference_ignoring_case(game_path, entry.text()?);
    Tune::parse(&files.read_referenced_text("tune", &path, &entry.place)?)
}

/// Returns the error for a listed level that isn't at `path`, with the likely reason if there is one.
fn explain_missing_level(path: &Path, files: &Files) -> GameError {
    // In a path such as "levels\two.txt", TOML has read `\t` as a tab.
    if path.to_string_lossy().contains(char::is_control) {
        return GameError::EscapeInLevelPath { path: path.into() };
    }
    let mut candidates = ["txt", "tmx", "ldtk"].into_iter().map(|extension| path.with_extension(extension));
    GameError::NoLevelFile { path: path.into(), similar: candidates.find(|candidate| files.has_file(candidate)) }
}

/// Returns the text of `entry`, trimmed. Fails if it is longer than [`MAX_TEXT_CHARACTERS`].
fn read_short_text(entry: &TomlEntry) -> Result<String, Problem> {
    let text = entry.text()?.trim();
    if text.chars().count() > MAX_TEXT_CHARACTERS {
        return Err(entry.must_be(Expected::ShortText));
    }
    Ok(text.into())
}

/// Returns the text of `entry`, trimmed. Fails if it is blank or too long.
fn read_name(entry: &TomlEntry) -> Result<String, Problem> {
    let name = read_short_text(entry)?;
    if name.is_empty() {
        return Err(entry.must_be(Expected::NonBlankText));
    }
    Ok(name)
}

/// Returns a game's `id` in lower case. It becomes a folder's name, so it may have only letters, digits, `-` and `_`.
fn read_id(entry: &TomlEntry) -> Result<String, Problem> {
    let id = read_name(entry)?.to_lowercase();
    let is_safe = id.chars().all(|character| character.is_alphanumeric() || "-_".contains(character));
    if !is_safe || id.chars().count() > MAX_ID_CHARACTERS {
        return Err(entry.must_be(Expected::GameId));
    }
    Ok(id)
}

/// Makes an id such as `down-the-well` from a name such as "Down the well". If the name has no letters or digits, the
/// id is its characters' code points in hexadecimal.
pub fn id_from_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let words = lowercase.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut id = words.collect::<Vec<_>>().join("-");
    if id.is_empty() {
        id = name.chars().map(|character| format!("{:x}", u32::from(character))).collect();
    }
    id.chars().take(MAX_ID_CHARACTERS).collect()
}
