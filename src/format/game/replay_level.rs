//! Finds the level of a game that a replay was recorded on.

use std::path::Path;

use super::{GameError, GameManifest, ListedLevel};
use crate::format::{Files, GameLink, LevelName, Replay};
use crate::rules::{Kinds, Problem, unknown_name};

impl GameManifest {
    /// Finds the level of this game that `replay` was recorded on.
    ///
    /// A replay holds its level's digest, a hash of the level's contents, so a renamed level is still found. If no
    /// level has that digest any more, the level with the name that the replay gives is returned.
    pub fn level_for_replay(&self, replay: &Replay, kinds: &Kinds, files: &Files) -> Result<&ListedLevel, Problem> {
        let recorded = replay.level.clone().unwrap_or_default();
        let by_name = self.level_by_name(&recorded, files);
        let Some(digest) = replay.digest() else { return by_name };

        // A level must be loaded to learn its digest, which is slow, so the likeliest levels are tried first.
        let mut candidates: Vec<&ListedLevel> = by_name.iter().copied().collect();
        candidates.extend(self.levels_with_name(&recorded));
        candidates.extend(&self.levels);
        for listed in candidates {
            let level = listed.name.load(kinds, &mut files.untracked_without_pixels());
            if level.is_ok_and(|level| level.digest() == digest) {
                return Ok(listed);
            }
        }
        by_name
    }

    /// Finds the level that best fits the name that a replay was `recorded` under. Fails if no level fits, or if levels
    /// in different files fit equally well.
    fn level_by_name(&self, recorded: &LevelName, files: &Files) -> Result<&ListedLevel, Problem> {
        let key = recorded.recorded_key();
        let recorded_path = files.canonical_path(&recorded.path);
        // Of the levels with the right name, the best is the one whose path ends most like the recorded path. A replay
        // from a web page has no path, only the level's key.
        let score = |listed: &ListedLevel| match recorded.game {
            Some(GameLink::Embedded { .. }) => usize::from(listed.key == key),
            _ => count_shared_last_parts(&recorded_path, &files.canonical_path(&listed.name.path)),
        };
        let mut candidates = self.levels_with_name(recorded);
        let best_score = candidates.iter().map(|listed| score(listed)).max();
        candidates.retain(|listed| Some(score(listed)) == best_score);

        match candidates[..] {
            [] if key.is_empty() => Err(Problem::new(GameError::ReplayNamesNoLevel)),
            [] => Err(unknown_name("level of this game", &key, self.levels.iter().map(|level| level.key.as_str()))),
            [first, ..] if candidates.iter().all(|listed| listed.name.path == first.name.path) => Ok(first),
            _ => {
                let keys = candidates.iter().map(|listed| listed.key.clone()).collect();
                Err(Problem::new(GameError::ReplayIsAmbiguous { keys }))
            }
        }
    }

    /// Lists the levels whose file name, key or older key matches the name that a replay was `recorded` under.
    fn levels_with_name(&self, recorded: &LevelName) -> Vec<&ListedLevel> {
        let wanted = recorded.recorded_key();
        let matches =
            |listed: &&ListedLevel| listed.name.key() == wanted || listed.all_keys().any(|key| *key == wanted);
        self.levels.iter().filter(matches).collect()
    }
}

/// Counts how many parts two paths share at their ends, ignoring letter case. For `a/b/c` and `x/b/c`, it is 2.
fn count_shared_last_parts(one: &Path, other: &Path) -> usize {
    let parts_from_end = one.iter().rev().zip(other.iter().rev());
    parts_from_end.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}
