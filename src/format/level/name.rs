//! Identifies a level: its file, its room, its legend file and its game.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::format::{Bundle, Files, built_in_levels};

/// The endings under which a level's legend file is looked for beside it. The usual spelling is first.
const LEGEND_EXTENSIONS: [&str; 6] =
    ["legend.toml", "legend.TOML", "legend.Toml", "LEGEND.TOML", "Legend.toml", "Legend.Toml"];

/// Everything that is needed to find and [load](Self::load) one level.
///
/// ```
/// use boxhop::format::{Files, LevelName};
///
/// let level = LevelName::built_in("sandbox").load(&boxhop::kinds::built_in(), &mut Files::default())?;
/// assert!(level.terrain().size().x > 0);
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelName {
    /// The level's file, or the name of a built-in level.
    pub path: PathBuf,
    /// Whether `path` names a built-in level. This is decided once, so a file that appears later can't change it.
    pub is_built_in: bool,
    /// A legend file, whose settings override the level's own. With `None`, a `NAME.legend.toml` beside the level is
    /// used if there is one.
    pub legend: Option<PathBuf>,
    /// One level of an LDtk project, or one map of a Tiled world.
    pub room: Option<String>,
    /// Whether neighbouring rooms are joined to the first one.
    pub extent: RoomExtent,
    /// The game that the level belongs to. With `None`, it belongs to any `game.toml` in or above its folder that
    /// lists it.
    pub game: Option<GameLink>,
}

/// Identifies the game that a level belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameLink {
    /// The path of the game's `game.toml`.
    File(PathBuf),
    /// The game is inside a web page or a program, so it has no paths.
    Embedded {
        /// The game's name.
        game: String,
        /// The level's [key](crate::format::ListedLevel::key) in the game.
        level: String,
    },
}

/// How many rooms of an LDtk project or a Tiled world make up a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RoomExtent {
    /// If a room is named, only that room. Otherwise the room with the start, and those that lead on from it.
    #[default]
    Automatic,
    /// Only one room.
    Alone,
    /// One room, and those that lead on from it.
    Joined,
}

impl RoomExtent {
    /// Returns whether a level is made of its first room together with the neighbouring rooms, and not of that room
    /// alone. `names_room` says whether the user asked for a particular room by name.
    pub(crate) fn joins_rooms(self, names_room: bool) -> bool {
        match self {
            Self::Automatic => !names_room,
            Self::Alone => false,
            Self::Joined => true,
        }
    }
}

impl LevelName {
    /// Names the level in the file at `path`, with no particular legend file or room.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Interprets what a user has `typed` as a file if there is one, and otherwise as a built-in level if there is one.
    pub fn find(typed: &Path, files: &Files) -> Self {
        let names_built_in = built_in_text(typed).is_some() || built_in_world(typed).is_some();
        Self { is_built_in: names_built_in && !files.has_file(typed), ..Self::new(typed) }
    }

    /// Names a built-in level, even if there is a file of the same name.
    pub fn built_in(name: &str) -> Self {
        Self { path: name.into(), is_built_in: true, ..Self::default() }
    }

    /// Returns the level's legend file: the one that was named, or else one that is found beside the level.
    pub fn legend_in_use(&self, files: &Files) -> Option<PathBuf> {
        self.legend.clone().or_else(|| self.legends_beside().find(|path| files.contains(path)))
    }

    /// Returns a short name in lower case: the file's stem, followed by `-ROOM` if a room is named. For the room
    /// `Cellar` of `maps/Cave.ldtk`, it is `cave-cellar`. Replays are matched to a game's levels by it.
    pub(crate) fn key(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        match &self.room {
            Some(room) => format!("{stem}-{room}").to_lowercase(),
            None => stem.to_lowercase(),
        }
    }

    /// Returns the name by which to look this level up in a game. Call it on a `LevelName` that comes from a replay.
    ///
    /// A replay from a web page holds that name itself. Any other replay holds a path, from which the short
    /// [`key`](Self::key) is made.
    pub(crate) fn recorded_key(&self) -> String {
        match &self.game {
            Some(GameLink::Embedded { level, .. }) => level.clone(),
            _ => self.key(),
        }
    }

    /// Returns where to write this level's legend: the legend file in use, or else a new file beside the level.
    pub(crate) fn legend_to_write(&self, files: &Files) -> Option<PathBuf> {
        self.legend_in_use(files).or_else(|| self.legends_beside().next())
    }

    /// Lists the paths beside the level at which a legend file is looked for, with the usual spelling first. The list
    /// is empty for a built-in level, and if a legend file has been named.
    pub(super) fn legends_beside(&self) -> impl Iterator<Item = PathBuf> {
        let may_have_one = self.legend.is_none() && !self.is_built_in && self.path.file_name().is_some();
        let extensions: &[&str] = if may_have_one { &LEGEND_EXTENSIONS } else { &[] };
        extensions.iter().map(|extension| self.path.with_extension(extension))
    }
}

impl fmt::Display for LevelName {
    /// Writes the name as it would be typed on the command line: the path, and the flag for its room if it has one.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        match &self.room {
            Some(room) if self.extent == RoomExtent::Joined => write!(out, " --from {room}"),
            Some(room) => write!(out, " --room {room}"),
            None => Ok(()),
        }
    }
}

/// Returns the text of the built-in text level called `name`, ignoring letter case.
pub(super) fn built_in_text(name: &Path) -> Option<&'static str> {
    built_in_levels().iter().find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known)).map(|&(_, text)| text)
}

/// If the built-in level called `name` is a Tiled world, returns the path of its file among the built-in assets.
pub(super) fn built_in_world(name: &Path) -> Option<PathBuf> {
    let name = name.to_str()?.to_lowercase();
    // The name is about to be put in a path, so it mustn't hold a `/` or a `..`.
    if !name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-') {
        return None;
    }
    let path = PathBuf::from(format!("levels/{name}/{name}.world"));
    Files::from_bundle(Bundle::built_in()).has_file(&path).then_some(path)
}

/// Returns the extension of `path` in lower case, or an empty string if it has none.
pub fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns whether the extension of `path` is one of Tiled's or LDtk's. Any other file is read as a text level.
pub fn is_map_file(path: &Path) -> bool {
    matches!(lowercase_extension(path).as_str(), "tmx" | "tmj" | "json" | "ldtk" | "xml" | "world")
}

/// Returns whether the extension of `path` is one that an LDtk project or a Tiled world can have.
pub fn may_have_rooms(path: &Path) -> bool {
    matches!(lowercase_extension(path).as_str(), "ldtk" | "json" | "world")
}
