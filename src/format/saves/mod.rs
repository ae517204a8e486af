//! What a player's files hold: their settings, and their progress. Each is TOML with a format version.

mod bindings;
mod key_names;
mod lines;
mod progress;
mod stored;

use serde::{Deserialize, Serialize};

pub use bindings::{Action, Bindings};
pub use progress::{GameIds, Progress, ProgressId, WinRecord, layout_digest};
pub use stored::{SaveDocument, Versioned};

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

impl Versioned for Preferences {
    const VERSION: i64 = 1;
}

/// Why a stored file can't be used.
#[derive(Debug, PartialEq)]
pub enum SaveError {
    /// A later boxhop wrote it.
    Newer,
    /// What is wrong with it.
    Damaged(String),
}

/// A piece of a stored file that isn't as it should be. The rest of the file is still used.
#[derive(Debug, PartialEq)]
pub struct SaveWarning {
    /// From 1.
    pub line: usize,
    /// What is wrong, and what was done about it.
    pub cause: String,
}
