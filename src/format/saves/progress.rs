//! What a player has won, and which level or world of today's game each stored record belongs to.
//!
//! A record is stored under its level's key, with the level's digest. So it stays with a level that is edited, and
//! follows one that is renamed. A record from version 1 has no digest, and its key may be one of the level's older keys.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{SaveDocument, Versioned};
use crate::format::is_map_file;

/// What the player has done in one game. Best runs are kept apart, as replays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// Each level that has been won, by its key.
    pub won: BTreeMap<String, WinRecord>,
    /// Each world that has been finished on three lives, by its name.
    pub three_lives: BTreeMap<String, WinRecord>,
    /// The digest that each level in `won` had when it was last seen. An unplayed copy of one is listed too, so that
    /// it isn't taken for the renamed original.
    pub level_digests: BTreeMap<String, String>,
    /// The same for the worlds in `three_lives`.
    pub world_digests: BTreeMap<String, String>,
}

/// Version 2 has keys that are paths, and digests.
impl Versioned for Progress {
    const VERSION: i64 = 2;
}

/// The best of all the wins of one level or world, each figure by itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WinRecord {
    /// The most coins.
    pub coins: u32,
    /// The fewest deaths.
    pub deaths: u32,
    /// Whether every win used rewind or an assist.
    pub assisted: bool,
}

impl WinRecord {
    /// For `deaths`, where a file's figure can't be read.
    pub const UNKNOWN: u32 = u32::MAX;
}

/// A win of which nothing else is known. Any other betters it.
impl Default for WinRecord {
    fn default() -> Self {
        Self { coins: 0, deaths: Self::UNKNOWN, assisted: true }
    }
}

/// What identifies each level and world of a game.
#[derive(Clone, Debug, Default)]
pub struct GameIds {
    /// In the order of play.
    pub levels: Vec<ProgressId>,
    /// In the order of play.
    pub worlds: Vec<ProgressId>,
}

/// What identifies one level or world.
#[derive(Clone, Debug, Default)]
pub struct ProgressId {
    /// What its record is stored under.
    pub key: String,
    /// The digest of its contents, in hexadecimal.
    pub digest: String,
    /// What version 1 may have stored its record under, the likeliest first.
    pub older_keys: Vec<String>,
    /// If the player has a best run of it, what that run calls the level.
    pub name_in_best: Option<String>,
}

/// The new key of each record that has one, by its stored key.
type Moves = BTreeMap<String, String>;

impl Progress {
    /// Adds all that `other` has earned. Order doesn't matter, so two copies of the game can't undo each other.
    pub fn merge(&mut self, other: &Self) {
        for (own, others) in [(&mut self.won, &other.won), (&mut self.three_lives, &other.three_lives)] {
            for (key, record) in others {
                add_record(own, key, *record);
            }
        }
        self.level_digests.extend(other.level_digests.clone());
        self.world_digests.extend(other.world_digests.clone());
    }

    /// This progress, with each record under the key that its level or world has in `game`. A record that belongs to
    /// none of them is kept.
    pub fn matched_to(&self, game: &GameIds) -> Self {
        let [levels, worlds] = self.moves_for(game);
        let mut matched = Self {
            won: moved_records(&self.won, &levels),
            three_lives: moved_records(&self.three_lives, &worlds),
            level_digests: moved_digests(&self.level_digests, &levels),
            world_digests: moved_digests(&self.world_digests, &worlds),
        };
        matched.update_digests(game);
        matched
    }

    /// Brings the digests up to date. The records must be under the keys of `game` already.
    pub fn update_digests(&mut self, game: &GameIds) {
        note_digests(&mut self.level_digests, &self.won, &game.levels);
        note_digests(&mut self.world_digests, &self.three_lives, &game.worlds);
    }

    /// For the levels, and for the worlds.
    fn moves_for(&self, game: &GameIds) -> [Moves; 2] {
        [
            find_moves(&self.won, &self.level_digests, &game.levels),
            find_moves(&self.three_lives, &self.world_digests, &game.worlds),
        ]
    }
}

impl SaveDocument<Progress> {
    /// The file's text with its records matched to `game`, and with `earned` added. `None` if that changes nothing.
    pub fn text_with_wins(&self, game: &GameIds, earned: &Progress) -> Option<String> {
        let mut all = self.value.matched_to(game);
        all.merge(earned);
        all.update_digests(game);
        if all == self.value {
            return None;
        }
        // A record is moved as it was typed, so that it keeps its comments and its unknown keys.
        let [levels, worlds] = self.value.moves_for(game);
        let renamed = self.with_keys_renamed(&[("won", &levels), ("three_lives", &worlds)]);
        let stored = renamed.as_ref().unwrap_or(self);
        Some(stored.text_with_changes(&stored.value, &all))
    }
}

fn add_record(records: &mut BTreeMap<String, WinRecord>, key: &str, new: WinRecord) {
    let old = records.entry(key.into()).or_insert(new);
    old.coins = old.coins.max(new.coins);
    old.deaths = old.deaths.min(new.deaths);
    old.assisted &= new.assisted;
}

fn moved_records(records: &BTreeMap<String, WinRecord>, moves: &Moves) -> BTreeMap<String, WinRecord> {
    let mut moved = BTreeMap::new();
    for (key, record) in records {
        add_record(&mut moved, moves.get(key).unwrap_or(key), *record);
    }
    moved
}

fn moved_digests(digests: &BTreeMap<String, String>, moves: &Moves) -> BTreeMap<String, String> {
    digests.iter().map(|(key, digest)| (moves.get(key).unwrap_or(key).clone(), digest.clone())).collect()
}

fn note_digests(digests: &mut BTreeMap<String, String>, records: &BTreeMap<String, WinRecord>, ids: &[ProgressId]) {
    let won: BTreeSet<&String> = ids.iter().filter(|id| records.contains_key(&id.key)).map(|id| &id.digest).collect();
    digests.retain(|key, _| records.contains_key(key));
    for id in ids.iter().filter(|id| won.contains(&id.digest)) {
        digests.insert(id.key.clone(), id.digest.clone());
    }
}

fn find_moves(records: &BTreeMap<String, WinRecord>, digests: &BTreeMap<String, String>, ids: &[ProgressId]) -> Moves {
    let is_unchanged = |key: &str, digest: &str, id: &ProgressId| id.key == key && id.digest == digest;
    let is_renamed = |_: &str, digest: &str, id: &ProgressId| {
        id.digest == digest && digests.get(&id.key).is_none_or(|known| known != digest)
    };
    let is_edited = |key: &str, _: &str, id: &ProgressId| id.key == key;
    let is_converted = |key: &str, _: &str, id: &ProgressId| without_extension(&id.key) == without_extension(key);
    type Rule<'a> = &'a dyn Fn(&str, &str, &ProgressId) -> bool;
    let rules: [Rule; 4] = [&is_unchanged, &is_renamed, &is_edited, &is_converted];

    let mut moves = Moves::new();
    let mut taken = BTreeSet::new();
    let mut unmatched: Vec<_> = records.keys().filter_map(|key| digests.get_key_value(key)).collect();
    for rule in rules {
        unmatched.retain(|&(key, digest)| {
            let Some(id) = ids.iter().find(|id| rule(key, digest, id) && !taken.contains(&id.key)) else { return true };
            taken.insert(&id.key);
            moves.insert(key.clone(), id.key.clone());
            false
        });
    }
    // Another level has taken this one's name. The record is kept out of its way, in case the level comes back.
    for (key, digest) in unmatched.into_iter().filter(|(key, _)| taken.contains(key)) {
        moves.insert(key.clone(), format!("{key}@{digest}"));
    }

    let mut older: Vec<&String> = records.keys().filter(|key| !digests.contains_key(*key)).collect();
    older.sort_by_cached_key(|key| ids.iter().filter(|id| id.has_gone_by(key)).count());
    for key in older {
        if let Some(id) = owner_of_older_record(key, ids, &taken) {
            taken.insert(&id.key);
            moves.insert(key.clone(), id.key.clone());
        }
    }
    moves.retain(|from, to| from != to);
    moves
}

/// Several levels may have gone by one `key` in version 1. A best run shows which of them the player has won, even if
/// its file has been renamed since. Without one, it is the first in the order of play.
fn owner_of_older_record<'a>(key: &String, ids: &'a [ProgressId], taken: &BTreeSet<&String>) -> Option<&'a ProgressId> {
    let is_named_by_best = |id: &ProgressId| id.name_in_best.as_ref() == Some(key);
    ids.iter().filter(|id| id.has_gone_by(key) || is_named_by_best(id)).min_by_key(|id| {
        let has_best = id.name_in_best.is_some();
        let is_likeliest = id.older_keys.first().unwrap_or(&id.key) == key;
        Reverse([is_named_by_best(id), has_best, has_best && !taken.contains(&id.key), is_likeliest])
    })
}

impl ProgressId {
    fn has_gone_by(&self, key: &String) -> bool {
        self.key == *key || self.older_keys.contains(key)
    }
}

/// The path and the room in a level's key, without the extension of an editor's file.
fn without_extension(key: &str) -> (&str, &str) {
    let (path, room) = key.split_once('#').unwrap_or((key, ""));
    match path.rsplit_once('.') {
        Some((stem, _)) if is_map_file(Path::new(path)) => (stem, room),
        _ => (path, room),
    }
}
