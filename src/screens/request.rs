//! What the game asks its host program to do.

use crate::format::edits::LegendEdit;
use crate::format::saves::{Preferences, Progress};
use crate::format::{LevelName, Replay};
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// A job that needs a file or a thread. The host collects these with [`App::take_requests`](super::App::take_requests).
#[derive(Debug)]
pub enum Request {
    /// Save these settings.
    SavePreferences(Preferences),
    /// Merge this into the saved progress.
    SaveProgress(Progress),
    /// Save this run as its level's best, unless a better one is already saved.
    SaveBest(Box<Recording>),
    /// Give the player this run as a replay file.
    Download(Box<Recording>),
    /// Find every place that the player can get to in the level that is being edited.
    Survey,
    /// Make these changes to the legend file of the map in play.
    EditLegend(Vec<LegendEdit>),
}

/// The start and the inputs of one run of a level. Unlike a [`Replay`], it has no checksums, so it is cheap to make.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The name of the level that was played.
    pub name: LevelName,
    /// The state in which the run began.
    pub start: GameState,
    /// The buttons held in each tick. Ticks that were undone by rewinding are not included.
    pub tape: Tape<Buttons>,
    /// Whether the run used rewind, tick stepping or a slower game speed.
    pub assisted: bool,
    /// Whether the run ends in a win.
    pub is_won: bool,
}

impl Recording {
    /// Makes a replay of the run. This plays the whole run again, to compute the replay's checksums.
    pub fn replay(&self) -> Replay {
        let mut replay = Replay::record(&self.name, &self.start, &self.tape);
        replay.assisted = self.assisted;
        replay
    }

    /// Returns whether anything happened in the run: a button was pressed, or the level was won.
    pub fn is_played(&self) -> bool {
        self.is_won || self.tape.runs().any(|(buttons, _)| buttons != Buttons::NONE)
    }
}
