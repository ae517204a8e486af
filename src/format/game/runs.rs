//! Which level of a game a replay is of, and which replay in `ghosts` is a level's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{GameManifest, ListedLevel};
use crate::format::{Files, GameLink, LevelName, Replay};
use crate::rules::{Kinds, Level, Problem, unknown_name};

/// The replays in a game's `ghosts` folder.
#[derive(Default)]
pub struct GhostFolder {
    /// By file name, without `.replay`.
    replays: BTreeMap<String, Replay>,
    /// One for each file that is damaged.
    pub notes: Vec<String>,
}

impl GhostFolder {
    /// Reads those that are named after a level of `game`, whose `game.toml` is at `path`.
    pub fn read(game: &GameManifest, path: &Path, files: &mut Files) -> Self {
        let mut ghosts = Self::default();
        for name in game.levels.iter().flat_map(ListedLevel::all_keys).collect::<BTreeSet<_>>() {
            let file = files.resolve_reference(path, &format!("ghosts/{name}.replay"));
            if !files.has_file(&file) {
                continue;
            }
            let whole = Replay::read(&file, files).and_then(|replay| match replay.damage() {
                Some(loss) => Err(Problem::new(loss).in_file(file.display())),
                None => Ok(replay),
            });
            match whole {
                Ok(replay) => _ = ghosts.replays.insert(name.clone(), replay),
                Err(problem) => ghosts.notes.push(format!("a damaged ghost is left out: {}", problem.headline())),
            }
        }
        ghosts
    }

    /// The ghost of a level, or an empty replay. A name that levels share goes to the one that it was recorded on.
    pub fn ghost_for(&self, listed: &ListedLevel, level: &Level) -> Replay {
        let found: Vec<&Replay> = listed.all_keys().filter_map(|name| self.replays.get(name)).collect();
        if found.is_empty() {
            return Replay::default();
        }
        let digest = level.digest();
        let recorded_here = found.into_iter().find(|replay| replay.digest() == Some(digest));
        let named_for_it = || listed.all_keys().take(2).find_map(|name| self.replays.get(name));
        recorded_here.or_else(named_for_it).cloned().unwrap_or_default()
    }
}

impl GameManifest {
    /// The level that `replay` was recorded on: the one with its digest or, if the level was edited, with its name.
    pub fn level_for_replay(&self, replay: &Replay, kinds: &Kinds, files: &Files) -> Result<&ListedLevel, Problem> {
        let recorded = replay.level.clone().unwrap_or_default();
        let by_name = self.level_by_name(&recorded, files);
        let Some(digest) = replay.digest() else { return by_name };
        let has_digest = |listed: &&ListedLevel| {
            let level = listed.name.load(kinds, &mut Files { skips_pixels: true, ..files.untracked() });
            level.is_ok_and(|level| level.digest() == digest)
        };
        let likeliest_first = by_name.iter().copied().chain(self.levels_named(&recorded));
        likeliest_first.chain(&self.levels).find(has_digest).map_or(by_name, Ok)
    }

    /// The level that has the name that a replay was `recorded` under. It is an error if several fit equally well.
    fn level_by_name(&self, recorded: &LevelName, files: &Files) -> Result<&ListedLevel, Problem> {
        let key = recorded.recorded_key();
        let path = files.canonical_path(&recorded.path);
        let likeness = |listed: &ListedLevel| match recorded.game {
            Some(GameLink::Embedded { .. }) => usize::from(listed.key == key),
            _ => shared_ending(&path, &files.canonical_path(&listed.name.path)),
        };
        let mut named = self.levels_named(recorded);
        let best = named.iter().map(|listed| likeness(listed)).max();
        named.retain(|listed| Some(likeness(listed)) == best);
        match named[..] {
            [] if key.is_empty() => {
                Err(Problem::new("this replay doesn't say which level of the game it is of; give that one's file"))
            }
            [] => Err(unknown_name("level of this game", &key, self.levels.iter().map(|it| it.key.as_str()))),
            [first, ..] if named.iter().all(|listed| listed.name.path == first.name.path) => Ok(first),
            _ => {
                let keys: Vec<&str> = named.iter().map(|listed| listed.key.as_str()).collect();
                let keys = keys.join("`, `");
                Err(Problem::new(format!(
                    "this replay may be of any of `{keys}`; give that level's file with `--level`"
                )))
            }
        }
    }

    fn levels_named(&self, recorded: &LevelName) -> Vec<&ListedLevel> {
        let key = recorded.recorded_key();
        let is_named = |listed: &&ListedLevel| listed.name.key() == key || listed.all_keys().any(|known| *known == key);
        self.levels.iter().filter(is_named).collect()
    }
}

/// How many parts at the ends of two paths are the same.
fn shared_ending(one: &Path, other: &Path) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}
