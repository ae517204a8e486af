//! What a player has won in one game.
//!
//! A win is stored under its level's key. The designer may rename, edit, copy or remove levels, so the file also
//! describes the levels as they were when the game was last opened. [`matching`] uses that to find each level again.

mod layout;
mod matching;

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::{SaveDocument, Versioned};
pub use layout::layout_digest;
use matching::{History, KeyChanges};

/// Records of wins, by the key of the level or the name of the world.
type Records = BTreeMap<String, WinRecord>;
/// Digests in hexadecimal, by the key of the level or the name of the world.
type Digests = BTreeMap<String, String>;

/// What the player has done in one game. Best runs are stored separately, as replays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// Each level that has been won, by its key.
    pub won: Records,
    /// Each world that has been finished on three lives, by its name.
    pub three_lives: Records,
    /// The digest that each level had when it was last seen. Unplayed levels are listed too, so that one that is
    /// renamed isn't mistaken for a won level that has been edited.
    pub level_digests: Digests,
    /// The [`layout_digest`] that each level had when it was last seen.
    pub level_layouts: Digests,
    /// For each won level that has been edited, the digest that it had before its first edit.
    pub original_digests: Digests,
    /// The digest that each world had when it was last seen.
    pub world_digests: Digests,
    /// The layout digest that each world had when it was last seen.
    pub world_layouts: Digests,
}

/// Version 2 added the digests, and made a level's key its whole path.
impl Versioned for Progress {
    const VERSION: i64 = 2;
}

/// The player's best results in one level or world. Each figure may come from a different win.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WinRecord {
    /// The most coins collected in a win.
    pub coins: u32,
    /// The fewest deaths in a win.
    pub deaths: u32,
    /// Whether every win used rewind or an assist.
    pub assisted: bool,
}

impl WinRecord {
    /// The value of `deaths` when the stored figure can't be read.
    pub const UNKNOWN: u32 = u32::MAX;
}

/// The default is the worst possible record, so that any real win improves on it.
impl Default for WinRecord {
    fn default() -> Self {
        Self { coins: 0, deaths: Self::UNKNOWN, assisted: true }
    }
}

/// The levels and worlds of the current version of a game, to which stored progress is matched.
#[derive(Clone, Debug, Default)]
pub struct GameIds {
    /// The levels, in the order of play.
    pub levels: Vec<ProgressId>,
    /// The worlds, in the order of play.
    pub worlds: Vec<ProgressId>,
}

/// Everything by which one level or world can be recognised in stored progress.
#[derive(Clone, Debug, Default)]
pub struct ProgressId {
    /// The key that its record is stored under.
    pub key: String,
    /// The digest of its contents and its tuning, in hexadecimal.
    pub digest: String,
    /// Its [`layout_digest`] in hexadecimal, which a change of tuning doesn't affect.
    pub layout: String,
    /// The keys that version 1 of the file may have used for it, the likeliest first.
    pub older_keys: Vec<String>,
    /// The name that the player's best run gives the level, if there is a best run.
    pub name_in_best: Option<String>,
}

impl ProgressId {
    /// Makes the id by which stored progress recognises the world called `name`. Its hashes combine those of the
    /// `levels` in it, so that the world is still recognised after it has been renamed.
    pub fn for_world(name: &str, levels: &[ProgressId]) -> Self {
        let mut digest = FnvHasher::default();
        let mut layout = FnvHasher::default();
        for level in levels {
            digest.write(level.digest.as_bytes());
            layout.write(level.layout.as_bytes());
        }
        Self {
            key: name.into(),
            digest: format!("{:016x}", digest.finish()),
            layout: format!("{:016x}", layout.finish()),
            ..Self::default()
        }
    }
}

impl Progress {
    /// Adds the wins in `other`, keeping the better of each figure. The order of merging doesn't affect the wins, so
    /// two running copies of the game can't undo each other's.
    pub fn merge(&mut self, other: &Self) {
        for (key, record) in &other.won {
            add_record(&mut self.won, key, *record);
        }
        for (name, record) in &other.three_lives {
            add_record(&mut self.three_lives, name, *record);
        }
        self.level_digests.extend(other.level_digests.clone());
        self.level_layouts.extend(other.level_layouts.clone());
        self.original_digests.extend(other.original_digests.clone());
        self.world_digests.extend(other.world_digests.clone());
        self.world_layouts.extend(other.world_layouts.clone());
    }

    /// Returns this progress, updated for a `game` whose levels and worlds may have been renamed or edited since it was
    /// saved. Each record of a win moves to the key that its level or world has in `game`.
    ///
    /// A record whose level is no longer in the game is kept, in case the level comes back.
    pub fn matched_to(&self, game: &GameIds) -> Self {
        let levels = self.level_key_changes(game);
        let worlds = self.world_key_changes(game);
        let mut matched = Self {
            won: levels.apply_to_records(&self.won),
            three_lives: worlds.apply_to_records(&self.three_lives),
            level_digests: levels.apply_to_digests(&self.level_digests, &self.won),
            level_layouts: levels.apply_to_digests(&self.level_layouts, &self.won),
            original_digests: levels.apply_to_digests(&self.original_digests, &self.won),
            world_digests: worlds.apply_to_digests(&self.world_digests, &self.three_lives),
            world_layouts: worlds.apply_to_digests(&self.world_layouts, &self.three_lives),
        };
        // For a won level that has been edited, remember the hash of its first contents, in case those come back.
        for level in &game.levels {
            if let Some(old_digest) = matched.level_digests.get(&level.key)
                && *old_digest != level.digest
            {
                matched.original_digests.entry(level.key.clone()).or_insert_with(|| old_digest.clone());
            }
        }
        matched.update_digests(game);
        matched
    }

    /// Stores the hashes of the contents of the levels and worlds in `game`, by which they will be recognised if they
    /// are renamed later. The records of wins must already be under the keys of `game`, or they would be stored with
    /// the hashes of other levels.
    pub fn update_digests(&mut self, game: &GameIds) {
        refresh_digests(&mut self.level_digests, &self.won, &game.levels, |level| &level.digest);
        refresh_digests(&mut self.level_layouts, &self.won, &game.levels, |level| &level.layout);
        refresh_digests(&mut self.world_digests, &self.three_lives, &game.worlds, |world| &world.digest);
        refresh_digests(&mut self.world_layouts, &self.three_lives, &game.worlds, |world| &world.layout);
    }

    /// Works out which of the levels in `game` each record of a won level belongs to.
    fn level_key_changes(&self, game: &GameIds) -> KeyChanges {
        let history = History {
            records: &self.won,
            digests: &self.level_digests,
            layouts: &self.level_layouts,
            original_digests: &self.original_digests,
        };
        history.match_to(&game.levels)
    }

    /// Works out which of the worlds in `game` each record in `three_lives` belongs to, since worlds may have been
    /// renamed or edited. Such a record says that the player has finished a whole world on three lives.
    fn world_key_changes(&self, game: &GameIds) -> KeyChanges {
        let history = History {
            records: &self.three_lives,
            digests: &self.world_digests,
            layouts: &self.world_layouts,
            original_digests: &Digests::new(),
        };
        history.match_to(&game.worlds)
    }
}

impl SaveDocument<Progress> {
    /// Returns the text of the progress file with the `earned` wins added, or `None` if the file needs no change.
    /// Stored wins are also moved to follow any levels of `game` that have been renamed.
    pub fn text_with_wins(&self, game: &GameIds, earned: &Progress) -> Option<String> {
        let mut updated = self.value.matched_to(game);
        updated.merge(earned);
        updated.update_digests(game);
        if updated == self.value {
            return None;
        }
        // Records are renamed in the text first, so that they keep their comments and any unknown fields.
        let levels = self.value.level_key_changes(game);
        let worlds = self.value.world_key_changes(game);
        let renamed = self.with_keys_renamed(&[("won", &levels.moves), ("three_lives", &worlds.moves)]);
        let document = renamed.as_ref().unwrap_or(self);
        Some(document.text_with_changes(&document.value, &updated))
    }
}

/// Stores `new` under `key`. If a record is already there, keeps the better of each figure.
fn add_record(records: &mut Records, key: &str, new: WinRecord) {
    let best = records.entry(key.into()).or_insert(new);
    best.coins = best.coins.max(new.coins);
    best.deaths = best.deaths.min(new.deaths);
    best.assisted &= new.assisted;
}

/// Updates `digests`, a table of hashes by key, from the `current` levels or worlds. `digest_of` picks which of a
/// level's two hashes the table holds.
///
/// A level that has been removed keeps its hash only if it has a win in `records`.
fn refresh_digests(
    digests: &mut Digests,
    records: &Records,
    current: &[ProgressId],
    digest_of: fn(&ProgressId) -> &String,
) {
    // A level that is played alone has no game to describe.
    if current.is_empty() {
        return;
    }
    digests.retain(|key, _| records.contains_key(key));
    // With no wins there is nothing to protect, and the player is given no file.
    if records.is_empty() {
        return;
    }
    for id in current {
        digests.insert(id.key.clone(), digest_of(id).clone());
    }
}
