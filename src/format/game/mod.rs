//! A game: a folder whose `game.toml` lists worlds of levels, and holds settings that lie beneath each level's own.

mod listed;
mod runs;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::settings::{self, LevelSettings, unknown_key};
use super::toml_tree::{self, Known, TomlEntry};
use super::{Bundle, Files, GameLink, LevelName, RoomExtent, Tune};
use crate::rules::{FilePosition, Kinds, Problem, SourceText};
pub use listed::ListedLevel;
use listed::make_keys_unique;
pub use runs::GhostFolder;

/// The name of a game's own file.
pub const GAME_FILE: &str = "game.toml";
/// Its keys that are no level's settings.
const KEYS: [&str; 4] = ["name", "id", "ending", "world"];
pub(super) const MAX_LEVELS: usize = 1_000;
const MOST_WORLDS: usize = 100;
/// In characters.
const LONGEST_ID: usize = 64;
const LONGEST_TEXT: usize = 2_000;

/// What a `game.toml` says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameManifest {
    /// Its name and its worlds.
    pub outline: GameOutline,
    /// In the order of play. Each world has at least one.
    pub levels: Vec<ListedLevel>,
    /// Whether it gives an `id`. If not, its players' progress goes by its name.
    pub has_own_id: bool,
}

/// All of a game but its levels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameOutline {
    /// On its title screen.
    pub name: String,
    /// Keeps its progress apart. It suits a folder's name.
    pub id: String,
    /// Shown after the last level.
    pub ending: String,
    /// In the order of play.
    pub worlds: Vec<GameWorld>,
    /// The tune of a level that is played alone, which has no world.
    pub music: Option<Tune>,
}

/// A page of levels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameWorld {
    /// No other has it.
    pub name: String,
    /// How many must be found in the earlier worlds to open it.
    pub coins: u32,
    /// Where that was typed.
    #[serde(skip)]
    pub coins_position: Option<FilePosition>,
    /// Heard in its levels.
    pub music: Option<Tune>,
}

impl GameOutline {
    /// Fails if a world wants more coins than can be had before it. `coins` gives each level's world and its count.
    pub(crate) fn check_coin_requirements(
        &self,
        coins: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Result<(), Problem> {
        for (number, world) in self.worlds.iter().enumerate() {
            let most: usize = coins.clone().filter(|it| it.0 < number).map(|it| it.1).sum();
            if most < world.coins as usize {
                let cause = format!("this world can never be opened: of coins before it, he can get at most {most}");
                return Err(Problem::new(cause).at(world.coins_position.clone()));
            }
        }
        Ok(())
    }
}

impl GameManifest {
    /// The `game.toml` that a user means by a folder or by that file.
    pub fn find(typed: &Path, files: &Files) -> Option<PathBuf> {
        let is_it = typed.file_name().is_some_and(|name| name.eq_ignore_ascii_case(GAME_FILE));
        let path = if is_it { typed.into() } else { files.find_ignoring_case(&typed.join(GAME_FILE)) };
        files.has_file(&path).then_some(path)
    }

    /// Reads the `game.toml` at `path`, and none of its levels.
    pub fn read(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        let source = files.read_text(path)?;
        let entries = toml_tree::parse(&source)?;
        Self::settings(&source, kinds, &mut Files { skips_pixels: true, ..files.untracked() })?;
        let get = |key: &str| entries.iter().find(|entry| entry.key == key);
        let missing = |what: &str| Problem::new(format!("a game needs {what}")).at(source.position_at(0));

        let name = words(get("name").ok_or_else(|| missing("a `name = \"...\"`, above every `[section]` line"))?)?;
        let id = get("id").map_or_else(|| Ok(id_from_name(&name)), id)?;
        let ending = get("ending").map(trimmed).transpose()?.unwrap_or_default();
        let outline = GameOutline { name, id, ending, ..GameOutline::default() };
        let mut game = Self { outline, levels: Vec::new(), has_own_id: get("id").is_some() };
        let worlds = get("world").ok_or_else(|| missing("a `[[world]]`, with a `name` and its `levels`"))?;
        if let Some(extra) = worlds.tables().get(MOST_WORLDS) {
            return Err(Problem::new("too many worlds; the limit is 100").at(extra.place.clone()));
        }
        worlds.tables().iter().try_for_each(|world| game.add_world(world, path, files))?;
        make_keys_unique(&mut game.levels);
        Ok(game)
    }

    /// What the `game.toml` in `source` sets for all its levels.
    fn settings(source: &Arc<SourceText>, kinds: &Kinds, files: &mut Files) -> Result<LevelSettings, Problem> {
        let (mut entries, mut shared) = (toml_tree::parse(source)?, LevelSettings::default());
        entries.retain(|entry| !KEYS.contains(&&*entry.key));
        match entries.iter().find(|entry| !settings::KEYS.contains(&&*entry.key)) {
            Some(TomlEntry { key, key_place, .. }) if ["levels", "music", "coins"].contains(&&**key) => {
                return Err(Problem::new(format!("`{key}` belongs under a `[[world]]` line")).at(key_place.clone()));
            }
            Some(other) => return Err(unknown_key(other, "setting", &[&KEYS[..], &settings::KEYS[1..]].concat())),
            None => shared.overlay(&entries, &source.path, kinds, files)?,
        }
        shared.legend.values_mut().for_each(|entry| entry.is_from_game_file = true);
        Ok(shared)
    }

    /// The same for the `game.toml` at `path`. Its levels share one reading of it.
    pub(super) fn shared_settings(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<LevelSettings, Problem> {
        let read =
            |files: &mut Files| Ok(Arc::new(files.read_text(path).and_then(|it| Self::settings(&it, kinds, files))));
        let Ok::<_, Infallible>(settings) = files.read_cached(path, "", read);
        (*settings).clone()
    }

    /// The `game.toml`, in the folder of the file `level` or above it, that lists that file. One that can't be parsed
    /// does if it seems to, so that a slip in it is reported.
    pub(super) fn find_game_listing(level: &Path, files: &Files) -> Option<PathBuf> {
        let (files, file_name) = (&mut files.untracked(), level.file_name()?.to_string_lossy().to_lowercase());
        let identity = files.canonical_path(level);
        let height = identity.components().count();
        let read = |files: &mut Files| {
            let folders = (0..height).map(|count| level.with_file_name("../".repeat(count)));
            let paths = Vec::from_iter(folders.filter_map(|folder| Self::find(&folder, files)));
            Ok(Arc::new(Vec::from_iter(paths.into_iter().filter_map(|path| LevelList::read(path, files)))))
        };
        let Ok::<_, Infallible>(games) = files.read_cached(&level.with_file_name(""), &height.to_string(), read);
        let lists_it = |game: &&LevelList| match &game.levels {
            Some(levels) => levels.contains(&identity),
            None => game.source.text.contains("[[world]]") && game.source.text.to_lowercase().contains(&file_name),
        };
        games.iter().find(lists_it).map(|game| game.source.path.clone())
    }

    fn add_world(&mut self, world: &TomlEntry, path: &Path, files: &mut Files) -> Result<(), Problem> {
        let fields = world.table().map_err(|_| world.must_be("a section, begun by a `[[world]]` line"))?;
        let [name, levels, coins, music] = known(fields, "part of a world", ["name", "levels", "coins", "music"])?;
        let missing = |what: &str| Problem::new(format!("this world has no {what}")).at(world.place.clone());
        let (number, name) = (self.outline.worlds.len(), name.ok_or_else(|| missing("`name`"))?);
        if self.outline.worlds.iter().any(|other| words(name).is_ok_and(|name| name == other.name)) {
            return Err(Problem::new("another world has this name").at(name.place.clone()));
        }
        let is_count = |it: &f64| it.fract() == 0.0 && (0.0..1e9).contains(it);
        let price = coins.map(|it| it.number_where(is_count, "a whole number from 0")).transpose()?;
        let (coins, place) = (price.unwrap_or(0.0) as u32, coins.map(|it| it.place.clone()));
        let tune = |it: &TomlEntry| {
            Tune::parse(&files.read_referenced_text(
                "tune",
                &files.resolve_reference_ignoring_case(path, it.text()?),
                &it.place,
            )?)
        };
        let music = music.map(tune).transpose().map_err(|problem| files.redact_private_text(problem, path))?;
        self.outline.worlds.push(GameWorld { name: words(name)?, coins, coins_position: place, music });

        let levels = levels.filter(|it| !it.items().is_empty()).ok_or_else(|| missing("`levels`"))?;
        for level in levels.items() {
            let (typed, name) = listed(level, path, files)?;
            if self.levels.len() == MAX_LEVELS {
                return Err(Problem::new("too many levels; the limit is 1,000").at(level.place.clone()));
            } else if !files.has_file(&name.path) {
                files.paths.push(name.path.clone());
                return Err(no_such_level(&name.path, files).at(level.place.clone()));
            }
            self.levels.push(ListedLevel::new(typed, name, number));
        }
        Ok(())
    }
}

/// The files that a `game.toml` lists, whatever else is wrong with it.
struct LevelList {
    source: Arc<SourceText>,
    /// Where each really is, unless the file can't be parsed.
    levels: Option<BTreeSet<PathBuf>>,
}

impl LevelList {
    fn read(path: PathBuf, files: &mut Files) -> Option<Self> {
        let source = files.read_text(&path).ok()?;
        let levels = toml_tree::parse(&source).ok().map(|entries| {
            let worlds = entries.iter().filter(|it| it.key == "world").flat_map(TomlEntry::tables);
            let lists = worlds.flat_map(|world| world.table().unwrap_or_default()).filter(|it| it.key == "levels");
            let names = lists.flat_map(TomlEntry::items).filter_map(|level| listed(level, &path, files).ok());
            names.map(|(_, name)| files.canonical_path(&name.path)).collect()
        });
        Some(Self { source, levels })
    }
}

impl LevelName {
    /// The tune of this level's world, if a game lists it. `files` gains the game's tunes.
    pub(crate) fn tune(&self, kinds: &Kinds, files: &mut Files) -> Option<Tune> {
        let (files, path) = match &self.game {
            _ if self.is_built_in => (&mut Files::from_bundle(Bundle::built_in()), GAME_FILE.into()),
            Some(GameLink::File(path)) => (files, path.clone()),
            _ => {
                let path = GameManifest::find_game_listing(&self.path, files)?;
                (files, path)
            }
        };
        let game = GameManifest::read(&path, kinds, files).ok()?;
        let identity = files.canonical_path(&self.path);
        let is_this_file = |listed: &&ListedLevel| match self.is_built_in {
            true => listed.name.key() == Self::new(&self.path).key(),
            false => files.canonical_path(&listed.name.path) == identity,
        };
        // The rooms of one file may be in different worlds.
        let listed = game.levels.iter().filter(is_this_file).min_by_key(|listed| listed.name.key() != self.key())?;
        game.outline.worlds[listed.world].music.clone()
    }
}

fn no_such_level(path: &Path, files: &Files) -> Problem {
    let meant = ["txt", "tmx", "ldtk"].map(|end| path.with_extension(end)).into_iter().find(|it| files.has_file(it));
    let hint = match path.to_string_lossy().contains(char::is_control) {
        true => "; part folders with `/`".into(),
        false => meant.map_or(String::new(), |it| format!("; did you mean {}?", it.display())),
    };
    Problem::new(format!("there is no file {}{hint}", path.display()))
}

/// `"one.txt"`, or `{ file = "rooms.ldtk", room = "Cellar" }`. Gives the file's name as it was typed too.
fn listed<'a>(level: &'a TomlEntry, game: &Path, files: &Files) -> Result<(&'a str, LevelName), Problem> {
    let [file, room, from, legend] = match level.table() {
        Ok(fields) => known(fields, "part of a level", ["file", "room", "from", "legend"])?,
        Err(_) => [Some(level), None, None, None],
    };
    if let Some((_, from)) = room.zip(from) {
        return Err(Problem::new("a level has a `room` or a `from`, and not both").at(from.key_place.clone()));
    }
    let must_be =
        || level.must_be("files' names in quotes, or tables such as { file = \"rooms.ldtk\", room = \"Attic\" }");
    let path = |entry: &TomlEntry| entry.text().map(|name| files.resolve_reference_ignoring_case(game, name));
    let typed = file.ok_or_else(must_be)?.text().map_err(|_| must_be())?;
    let name = LevelName {
        legend: legend.map(path).transpose()?,
        room: room.or(from).map(words).transpose()?,
        extent: if from.is_some() { RoomExtent::Joined } else { RoomExtent::Automatic },
        game: Some(GameLink::File(game.into())),
        ..LevelName::new(files.resolve_reference_ignoring_case(game, typed))
    };
    Ok((typed, name))
}

/// As [`toml_tree::known`], but one of the game's own keys is taken to have been typed too low down.
fn known<'a, const N: usize>(fields: &'a [TomlEntry], what: &str, keys: [&str; N]) -> Result<Known<'a, N>, Problem> {
    let strays = Vec::from_iter(KEYS.into_iter().chain(settings::KEYS).filter(|key| !keys.contains(key)));
    toml_tree::refuse_strays(fields, &strays, "game", "world")?;
    toml_tree::pick_fields(fields, what, keys)
}

fn trimmed(entry: &TomlEntry) -> Result<String, Problem> {
    let text = entry.text()?.trim();
    if text.chars().count() > LONGEST_TEXT { Err(entry.must_be("at most 2,000 characters")) } else { Ok(text.into()) }
}

fn words(entry: &TomlEntry) -> Result<String, Problem> {
    Some(trimmed(entry)?).filter(|it| !it.is_empty()).ok_or_else(|| entry.must_be("more than blank"))
}

fn id(entry: &TomlEntry) -> Result<String, Problem> {
    let id = words(entry)?.to_lowercase();
    let is_plain = id.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) && id.chars().count() <= LONGEST_ID;
    is_plain.then_some(id).ok_or_else(|| entry.must_be("up to 64 letters, digits, `-` and `_`"))
}

/// `down-the-well`. A name with no letters is spelt in numbers.
pub(crate) fn id_from_name(name: &str) -> String {
    let lowered = name.to_lowercase();
    let words = Vec::from_iter(lowered.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()));
    let in_numbers = || name.chars().map(|it| format!("{:x}", u32::from(it))).collect();
    let id = if words.is_empty() { in_numbers() } else { words.join("-") };
    id.chars().take(LONGEST_ID).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_alone_has_the_tune_of_its_world() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("tune.toml", "[[voice]]\nnotes = 'A4'");
        ["quiet.txt", "loud.txt", "unlisted.txt"].iter().for_each(|name| write(name, "@G\n##"));
        let world = |name: &str| format!("[[world]]\nname = '{name}'\nlevels = ['{name}.txt']\n");
        write(GAME_FILE, &format!("name = 'Mine'\n{}{}music = 'tune.toml'", world("quiet"), world("loud")));

        let has_tune = |name: LevelName| name.tune(&crate::kinds::built_in(), &mut Files::default()).is_some();
        let files = ["quiet.txt", "loud.txt", "unlisted.txt"].map(|name| LevelName::new(folder.path().join(name)));
        assert_eq!(files.map(has_tune), [false, true, false]);
        assert_eq!(["first-steps", "Roots", "sandbox"].map(LevelName::built_in).map(has_tune), [true, true, false]);
    }
}
