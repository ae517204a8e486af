//! A game: a folder whose `game.toml` lists worlds of levels, and holds the settings that all those levels share.

mod coins;
mod find_game;
mod ghosts;
mod keys;
mod manifest;
mod replay_level;
mod tune;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::rules::{Detail, FilePosition};
pub use ghosts::{DamagedGhost, GhostFolder};
pub use keys::ListedLevel;
pub use manifest::id_from_name;
pub use tune::{Tone, Tune, TuneError};

/// The name of the file that makes a folder a game.
pub const GAME_FILE: &str = "game.toml";
const MAX_LEVELS: usize = 1_000;

/// The contents of a `game.toml`, without the contents of its levels.
///
/// ```
/// use boxhop::format::{Bundle, Files, GameManifest};
///
/// let game_toml = "name = 'Down the well'\n[[world]]\nname = 'The rim'\nlevels = ['one.txt']";
/// let bundle = Bundle::from_iter([("game.toml", game_toml.as_bytes()), ("one.txt", b"@.G\n###")]);
/// let game = GameManifest::read("game.toml".as_ref(), &boxhop::kinds::built_in(), &mut Files::from_bundle(bundle))?;
/// assert_eq!((game.outline.id.as_str(), game.levels[0].key.as_str()), ("down-the-well", "one"));
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameManifest {
    /// The game's name and its worlds.
    pub outline: GameOutline,
    /// The levels, in the order of play. Each world has at least one.
    pub levels: Vec<ListedLevel>,
    /// Whether the file gives an `id`. If it doesn't, the id is made from the name, and so changes with it.
    pub has_own_id: bool,
}

/// Everything about a game except its levels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameOutline {
    /// The name on the title screen.
    pub name: String,
    /// The name under which players' progress is stored. It is safe to use as a folder's name.
    pub id: String,
    /// The text that is shown after the last level.
    pub ending: String,
    /// The worlds, in the order of play.
    pub worlds: Vec<GameWorld>,
    /// The tune of a level that is played by itself, and so is in none of `worlds`.
    pub music: Option<Tune>,
}

/// A group of levels that share one page of the level menu.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GameWorld {
    /// The world's name, which is unique in its game.
    pub name: String,
    /// How many coins the player must find in the earlier worlds to open this one.
    pub coins: u32,
    /// Where `coins` was typed.
    #[serde(skip)]
    pub coins_position: Option<FilePosition>,
    /// The tune that plays in this world's levels.
    pub music: Option<Tune>,
}

/// A mistake in a `game.toml`, or a reason why a replay can't be matched to one of its levels.
#[derive(Debug)]
pub enum GameError {
    NoName,
    NoWorlds,
    TooManyWorlds,
    TooManyLevels,
    /// A key of a `[[world]]` has been typed at the top of the file.
    KeyBelongsInWorld {
        key: String,
    },
    WorldLacksKey {
        key: &'static str,
    },
    DuplicateWorldName,
    /// A world needs more coins than the `available` number in the worlds before it.
    TooFewCoins {
        available: usize,
    },
    BothRoomAndFrom,
    /// A listed level doesn't exist. There may be a `similar` file, with another extension.
    NoLevelFile {
        path: PathBuf,
        similar: Option<PathBuf>,
    },
    /// A listed level doesn't exist, because TOML has read a backslash in its path as an escape such as `\t`.
    EscapeInLevelPath {
        path: PathBuf,
    },
    ReplayNamesNoLevel,
    /// A replay could be of any of the levels that have these keys.
    ReplayIsAmbiguous {
        keys: Vec<String>,
    },
}

impl Detail for GameError {}
