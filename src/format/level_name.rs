//! Which level is meant, and which legend goes with it.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Bundle, Files, built_in_levels};

/// All that it takes to find a level again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelName {
    /// A file, or the name of a built-in level.
    pub path: PathBuf,
    /// Which of the two it is. That is settled once, so a file that comes or goes can't make it another level.
    pub is_built_in: bool,
    /// Settings to lay over the level's own. Without one, `NAME.legend.toml` beside it is used if it is there.
    pub legend: Option<PathBuf>,
    /// One level of an LDtk project, or one map of a Tiled world.
    pub room: Option<String>,
    /// Whether the rooms that lead on from there are joined to it.
    pub extent: RoomExtent,
    /// The game that it is a level of. Without one, that is any `game.toml` beside or above it that lists it.
    pub game: Option<GameLink>,
}

/// How a level's game is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameLink {
    /// By its `game.toml`.
    File(PathBuf),
    /// It is in a page or a program, so there are no paths.
    Embedded {
        /// Its name.
        game: String,
        /// The level's [key](super::Listed::key) in it.
        level: String,
    },
}

/// How much of a file of rooms is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RoomExtent {
    /// A room that is named is alone. Otherwise it is the start's, with those that lead on from it.
    #[default]
    Automatic,
    /// One room.
    Alone,
    /// A room, with those that lead on from it.
    Joined,
}

impl RoomExtent {
    pub(crate) fn joins_rooms(self, has_room: bool) -> bool {
        self == Self::Joined || self == Self::Automatic && !has_room
    }
}

impl LevelName {
    /// A file. No legend or room is named.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// What a user typed: a file or, if `files` has no such file now, a built-in level.
    pub fn find(typed: &Path, files: &Files) -> Self {
        Self {
            is_built_in: (built_in_text(typed).is_some() || built_in_world(typed).is_some()) && !files.has_file(typed),
            ..Self::new(typed)
        }
    }

    /// A built-in level, whatever files there are.
    pub fn built_in(name: &str) -> Self {
        Self { path: name.into(), is_built_in: true, ..Self::default() }
    }

    /// The legend that applies: the one named, or else the one beside the level.
    pub fn legend_in_use(&self, files: &Files) -> Option<PathBuf> {
        self.legend.clone().or_else(|| self.legends_beside().find(|path| files.contains(path)))
    }

    /// Its file's stem, and its room if one is named, in lower case.
    pub(crate) fn key(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.room.iter().fold(stem, |stem, room| format!("{stem}-{room}")).to_lowercase()
    }

    /// What a replay that was recorded on this level calls it.
    pub(crate) fn recorded_key(&self) -> String {
        match &self.game {
            Some(GameLink::Embedded { level, .. }) => level.clone(),
            _ => self.key(),
        }
    }

    /// Where a legend for this level belongs: the one that applies, or else where one would be found.
    pub(crate) fn legend_to_write(&self, files: &Files) -> Option<PathBuf> {
        self.legend_in_use(files).or_else(|| self.legends_beside().next())
    }

    /// Where a legend is looked for, in the usual letter case first.
    pub(super) fn legends_beside(&self) -> impl Iterator<Item = PathBuf> {
        let is_wanted = self.legend.is_none() && !self.is_built_in && self.path.file_name().is_some();
        let extensions = ["legend.toml", "legend.TOML", "legend.Toml", "LEGEND.TOML", "Legend.toml", "Legend.Toml"];
        extensions.into_iter().filter(move |_| is_wanted).map(|extension| self.path.with_extension(extension))
    }
}

/// The text of the built-in level called `name`, in any letter case.
pub(super) fn built_in_text(name: &Path) -> Option<&'static str> {
    built_in_levels().iter().find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known)).map(|&(_, text)| text)
}

/// Where the built-in level called `name` is among the assets, if it is a world of maps.
pub(super) fn built_in_world(name: &Path) -> Option<PathBuf> {
    let name =
        name.to_str().filter(|name| name.chars().all(|it| it.is_ascii_alphabetic() || it == '-'))?.to_lowercase();
    Some(PathBuf::from(format!("levels/{name}/{name}.world")))
        .filter(|path| Files::from_bundle(Bundle::built_in()).has_file(path))
}

/// As it would be typed: the path, and the room if it has one.
impl fmt::Display for LevelName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        let flag = if self.extent == RoomExtent::Joined { "from" } else { "room" };
        self.room.iter().try_for_each(|room| write!(out, " --{flag} {room}"))
    }
}

/// The file's extension in lower case.
pub fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the file is to be read as an editor's, and not as a text level.
pub(crate) fn is_map_file(path: &Path) -> bool {
    ["tmx", "tmj", "json", "ldtk", "xml", "world"].contains(&lowercase_extension(path).as_str())
}

pub fn may_have_rooms(path: &Path) -> bool {
    ["ldtk", "json", "world"].contains(&lowercase_extension(path).as_str())
}
