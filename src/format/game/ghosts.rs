//! Reads a game's `ghosts` folder, which holds a winning run for the player to race in each level.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{GameManifest, ListedLevel};
use crate::format::{Files, Replay};
use crate::rules::{Buttons, Level, Problem};
use crate::timeline::Tape;

/// The replays in a game's `ghosts` folder.
#[derive(Default)]
pub struct GhostFolder {
    /// Each replay, by its file's name without `.replay`.
    replays: BTreeMap<String, Replay>,
    /// A note to show for each file that was left out.
    pub notes: Vec<String>,
}

/// The note that a ghost was left out, with what is wrong with its file.
pub struct DamagedGhost(pub Problem);

impl GhostFolder {
    /// Reads the ghosts of `game`: the recorded runs that the player can race. Each is a file `ghosts/KEY.replay`
    /// beside the `game.toml` at `game_path`, where `KEY` is a level's name in the game.
    ///
    /// A damaged file is left out, with a note.
    pub fn read(game: &GameManifest, game_path: &Path, files: &mut Files) -> Self {
        let mut folder = Self::default();
        let keys: BTreeSet<&String> = game.levels.iter().flat_map(ListedLevel::all_keys).collect();
        for key in keys {
            let path = files.resolve_reference(game_path, &format!("ghosts/{key}.replay"));
            if !files.has_file(&path) {
                continue;
            }
            match read_undamaged_replay(&path, files) {
                Ok(replay) => _ = folder.replays.insert(key.clone(), replay),
                Err(problem) => folder.notes.push(DamagedGhost(problem).to_string()),
            }
        }
        folder
    }

    /// Returns the inputs of every ghost that is filed under a name of the `listed` level.
    pub fn runs_for(&self, listed: &ListedLevel) -> Vec<Tape<Buttons>> {
        listed.all_keys().filter_map(|key| self.replays.get(key)).map(|replay| replay.tape.clone()).collect()
    }

    /// Returns the ghost of the `listed` level, which is a recorded run for the player to race. `level` is that level,
    /// loaded. Returns an empty replay if there is no ghost.
    ///
    /// A file name such as `1.replay` may fit several levels. Such a ghost goes to the level that it was recorded on,
    /// which is recognised by its digest, a hash of its contents.
    pub fn ghost_for(&self, listed: &ListedLevel, level: &Level) -> Replay {
        let candidates: Vec<&Replay> = listed.all_keys().filter_map(|key| self.replays.get(key)).collect();
        if candidates.is_empty() {
            return Replay::default();
        }
        let digest = level.digest();
        if let Some(recorded_here) = candidates.into_iter().find(|replay| replay.digest() == Some(digest)) {
            return recorded_here.clone();
        }
        // The level has been edited since. Only its key and its likeliest older key are sure to mean this level.
        listed.all_keys().take(2).find_map(|key| self.replays.get(key)).cloned().unwrap_or_default()
    }
}

/// Reads the replay at `path`. Fails if it is empty, or is a recording that has lost some of its lines.
fn read_undamaged_replay(path: &Path, files: &mut Files) -> Result<Replay, Problem> {
    let replay = Replay::read(path, files)?;
    match replay.damage() {
        Some(damage) => Err(Problem::new(damage).in_file(path.display())),
        None => Ok(replay),
    }
}
