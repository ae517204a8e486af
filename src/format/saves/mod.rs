//! The contents of a player's files: their settings and their progress. Each file is TOML with a format version.
//!
//! This module only converts to and from text. `frontend::SaveStore` keeps the text on the disk, and the web page keeps
//! it in the browser's storage.

mod bindings;
mod document;
mod key_names;
mod pending;
mod progress;

use serde::{Deserialize, Serialize};

use crate::rules::{Detail, Message};
pub use bindings::{Action, Bindings};
pub use document::{SaveDocument, Versioned};
pub(crate) use key_names::KeyNameError;
pub(crate) use pending::{PendingSaves, SaveReports, best_run_file_name};
pub use progress::{GameIds, Progress, ProgressId, WinRecord, layout_digest};

/// The player's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    /// The volume of all sound, in percent.
    pub volume: u32,
    /// The volume of the music, as a percentage of `volume`.
    pub music: u32,
    /// Whether the window fills the screen.
    pub full_screen: bool,
    /// The most frames a second, or 0 for no limit. With `None`, the limit is the display's refresh rate.
    pub frame_cap: Option<u32>,
    /// The speed of the game, in percent. Less than 100 counts as an assist.
    pub game_speed: u32,
    /// Whether the screen shakes and flashes.
    pub shake: bool,
    /// Whether the player's best run is shown as a ghost.
    pub ghost: bool,
    /// What each key and pad button does.
    pub keys: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            volume: 70,
            music: 70,
            full_screen: false,
            frame_cap: None,
            game_speed: 100,
            shake: true,
            ghost: true,
            keys: Bindings::default(),
        }
    }
}

impl Versioned for Preferences {
    const VERSION: i64 = 1;
}

/// Why none of a player's file can be used.
#[derive(Debug, PartialEq)]
pub enum SaveError {
    /// A newer version of boxhop wrote the file, so it must be left alone.
    Newer,
    /// The file is damaged, for this reason.
    Damaged(Message),
}

/// A mistake in one line of a player's file. The rest of the file is still used.
#[derive(Debug, PartialEq)]
pub struct SaveWarning {
    /// The line number, counted from 1.
    pub line: usize,
    /// What is wrong, and what was done about it.
    pub cause: Message,
}

/// Something that is wrong in a player's file: the cause of a [`SaveWarning`], or of a [`SaveError::Damaged`].
#[derive(Debug)]
pub(crate) enum SaveFault {
    NoLineIsToml,
    NotAFile,
    ReplayCutShort,
    /// A line isn't valid TOML. If it is a table's header, the whole table is ignored.
    BadToml {
        is_header: bool,
        cause: String,
    },
    BadVersion {
        assumed: i64,
    },
    /// A key or a value isn't written as it should be, but its meaning is clear.
    Corrected {
        typed: String,
        meant: String,
    },
    /// A key or an item of a list is ignored. The `cause` is in serde's words.
    Ignored {
        typed: String,
        cause: String,
    },
}

impl Detail for SaveFault {}
