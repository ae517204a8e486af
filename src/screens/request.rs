//! What the screens ask their host to do.

use std::path::PathBuf;

use crate::format::saves::{Preferences, Progress};
use crate::format::{LevelName, Replay};
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// Something that the game wants done with files or threads.
pub enum Request {
    /// Store the settings.
    SavePreferences(Preferences),
    /// Add this to the stored progress.
    SaveProgress(Progress),
    /// Store this run, unless a better one of its level is there.
    SaveBest(Box<Recording>),
    /// Hand the player this run as a file.
    Download(Box<Recording>),
    /// Find everywhere that the guy can get to in the level being edited.
    Survey,
    /// Make this change to its legend, if any, and then read it for the roles view.
    ReadRoleMap(Option<LegendRewrite>),
}

/// A change to a legend file, to be made only if it still holds what it did. No text means no file.
pub struct LegendRewrite {
    /// The file.
    pub path: PathBuf,
    /// What it held.
    pub before: Option<String>,
    /// What it is to hold.
    pub after: Option<String>,
}

/// A run, before its checksums have been worked out.
#[derive(Clone)]
pub struct Recording {
    /// Its level.
    pub name: LevelName,
    /// Its first state.
    pub start: GameState,
    /// The ticks that rewinding kept.
    pub tape: Tape<Buttons>,
    /// Whether rewind or an assist was used.
    pub assisted: bool,
    /// Whether it ends in a win.
    pub is_won: bool,
}

impl Recording {
    /// Runs it again, to make a replay of it.
    pub fn replay(&self) -> Replay {
        let mut replay = Replay::record(&self.name, &self.start, &self.tape);
        replay.assisted = self.assisted;
        replay
    }

    /// Whether a button was pressed in it, or the level was won.
    pub fn is_played(&self) -> bool {
        self.is_won || self.tape.runs().any(|(buttons, _)| buttons != Buttons::NONE)
    }
}
