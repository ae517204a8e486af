//! What a player's files hold: their settings, and their progress. Each is TOML with a format version.

mod bindings;
mod key_names;
mod lines;
mod stored;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use bindings::{Action, Bindings};
pub use stored::Stored;

/// When this rises, `Stored::parse` must go on reading every older version.
const VERSION: i64 = 1;

/// The player's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    /// Percent.
    pub volume: u32,
    /// Percent of that, for music.
    pub music: u32,
    /// Whether the window fills the screen.
    pub full_screen: bool,
    /// Frames a second, 0 for no cap. Without it, the display's rate.
    pub frame_cap: Option<u32>,
    /// An assist: percent of the usual ticks a second.
    pub game_speed: u32,
    /// Whether the screen shakes and flashes.
    pub shake: bool,
    /// Whether the best run is shown as a ghost.
    pub ghost: bool,
    /// What each key and pad button does.
    pub keys: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        let keys = Bindings::default();
        Self {
            volume: 70,
            music: 70,
            full_screen: false,
            frame_cap: None,
            game_speed: 100,
            shake: true,
            ghost: true,
            keys,
        }
    }
}

/// What the player has done in the built-in levels. Best runs are kept apart, as replays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// Each level that has been won, by its name.
    pub won: BTreeMap<String, Record>,
    /// Each world that has been finished on three lives, by its name.
    pub three_lives: BTreeMap<String, Record>,
}

/// The best of all the wins of one level or world, each figure by itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Record {
    /// The most coins.
    pub coins: u32,
    /// The fewest deaths.
    pub deaths: u32,
    /// Whether every win used rewind or an assist.
    pub assisted: bool,
}

impl Record {
    /// For `deaths`, where a file's figure can't be read.
    pub const UNKNOWN: u32 = u32::MAX;
}

/// A win of which nothing else is known. Any other betters it.
impl Default for Record {
    fn default() -> Self {
        Self { coins: 0, deaths: Self::UNKNOWN, assisted: true }
    }
}

impl Progress {
    /// Adds all that `other` has earned. Order doesn't matter, so two copies of the game can't undo each other.
    pub fn merge(&mut self, other: &Self) {
        for (own, others) in [(&mut self.won, &other.won), (&mut self.three_lives, &other.three_lives)] {
            for (name, new) in others {
                let old = own.entry(name.clone()).or_insert(*new);
                let assisted = old.assisted && new.assisted;
                *old = Record { coins: old.coins.max(new.coins), deaths: old.deaths.min(new.deaths), assisted };
            }
        }
    }
}

/// Why a stored file can't be used.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    /// A later boxhop wrote it.
    Newer,
    /// What is wrong with it.
    Damaged(String),
}

/// A piece of a stored file that isn't as it should be. The rest of the file is still used.
#[derive(Debug, PartialEq)]
pub struct Slip {
    /// From 1.
    pub line: usize,
    /// What is wrong, and what was done about it.
    pub cause: String,
}
