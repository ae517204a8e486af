//! Finds the level that each stored win belongs to, after the designer has changed the game. Worlds are matched by the
//! same code, so "level" here also means "world".
//!
//! How it works:
//!
//! 1. Every level that the game had last time, won or not, is paired with at most one current level. The kinds of
//!    [`Change`] are tried from the most certain to the least, and a level that has been paired takes no further part.
//! 2. A won level that is gone keeps its record. If another level now has its key, the record moves to `KEY@DIGEST`.
//! 3. A current level that has no partner gets a copy of a record, if it may well be the level that was won.
//! 4. Records from version 1 of the file have no digests, and are matched by their keys and the player's best runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Digests, ProgressId, Records, add_record};
use crate::format::is_map_file;

/// What stored progress says about the levels that the game had when it was last opened.
pub struct History<'a> {
    pub records: &'a Records,
    pub digests: &'a Digests,
    pub layouts: &'a Digests,
    pub original_digests: &'a Digests,
}

/// How stored records must be moved and copied to suit the current version of a game.
#[derive(Default)]
pub struct KeyChanges {
    /// The new key of each record that moves, by its stored key.
    pub moves: BTreeMap<String, String>,
    /// For each level that gets a copy of a record, by the level's key, the stored key of that record.
    copies: BTreeMap<String, String>,
}

/// A level as it was when the game was last opened.
#[derive(Clone, Copy)]
struct FormerLevel<'a> {
    key: &'a String,
    digest: &'a String,
    layout: Option<&'a String>,
    is_won: bool,
}

/// What the designer may have done to a level.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    Renamed,
    Retuned,
    RenamedAndRetuned,
    Edited,
    /// The level was redrawn in a different editor, so its file has another extension.
    Converted,
}

impl Change {
    const MOST_CERTAIN_FIRST: [Self; 6] =
        [Self::Nothing, Self::Renamed, Self::Retuned, Self::RenamedAndRetuned, Self::Edited, Self::Converted];

    /// Returns whether this change could have turned the `former` level into the `current` one. A level's key is its
    /// name in the game. Its digest is a hash of all that affects play. Its layout is a hash of only where things are,
    /// which a change of tuning leaves the same.
    fn explains(self, former: &FormerLevel, current: &ProgressId) -> bool {
        let same_key = *former.key == current.key;
        let same_digest = *former.digest == current.digest;
        let same_layout = former.layout == Some(&current.layout);
        match self {
            Self::Nothing => same_key && same_digest,
            Self::Renamed => same_digest,
            Self::Retuned => same_key && same_layout,
            Self::RenamedAndRetuned => same_layout,
            Self::Edited => same_key,
            Self::Converted => path_and_room(former.key) == path_and_room(&current.key),
        }
    }
}

/// The outcome of pairing the former levels of a game with its current levels.
struct Pairing<'a> {
    pairs: Vec<(FormerLevel<'a>, &'a ProgressId)>,
    /// The former levels that have no partner.
    removed: Vec<FormerLevel<'a>>,
    /// The current levels that have no partner.
    added: Vec<&'a ProgressId>,
}

impl<'a> Pairing<'a> {
    /// Pairs each of the `former` levels, which the game had when it was last opened, with the `current` level that it
    /// most likely became. That lets a player's wins follow levels that the designer has renamed or edited.
    fn new(former: Vec<FormerLevel<'a>>, current: &'a [ProgressId]) -> Self {
        let mut pairing = Self { pairs: Vec::new(), removed: former, added: current.iter().collect() };
        for change in Change::MOST_CERTAIN_FIRST {
            pairing.pair_by(change);
        }
        pairing
    }

    /// Runs one round of matching a game's former levels to its current ones, assuming one sort of `change`, such as a
    /// rename. Each former level with no partner yet gets the first free current level that it could have become.
    ///
    /// `removed` and `added` hold the former and the current levels that are still unpaired.
    fn pair_by(&mut self, change: Change) {
        let unpaired = std::mem::take(&mut self.removed);
        for former in &unpaired {
            let partner = self.added.iter().position(|current| change.explains(former, current));
            // Levels may differ only in their tuning, so a layout identifies a level only if no other shares it.
            let is_ambiguous = change == Change::RenamedAndRetuned
                && (unpaired.iter().filter(|other| other.layout == former.layout).count() > 1
                    || self.added.iter().filter(|current| change.explains(former, current)).count() > 1);
            match partner {
                Some(index) if !is_ambiguous => self.pairs.push((*former, self.added.remove(index))),
                _ => self.removed.push(*former),
            }
        }
    }
}

impl History<'_> {
    /// Works out how a player's records of wins must be moved and copied, after the designer has changed the game. Each
    /// record is stored under a level's key, and should end up under the key that its level has in `current`.
    pub fn match_to(&self, current: &[ProgressId]) -> KeyChanges {
        let pairing = Pairing::new(self.former_levels(), current);
        let mut changes = KeyChanges::default();
        for (former, level) in pairing.pairs.iter().filter(|(former, _)| former.is_won) {
            changes.moves.insert(former.key.clone(), level.key.clone());
        }
        // A won level is gone. If a different level has taken its key, the record moves aside to `KEY@DIGEST`.
        for former in pairing.removed.iter().filter(|former| former.is_won) {
            if current.iter().any(|level| level.key == *former.key) {
                changes.moves.insert(former.key.clone(), format!("{}@{}", former.key, former.digest));
            }
        }
        for level in pairing.added {
            if let Some(key) = self.record_to_share_with(level, &changes) {
                changes.copies.insert(level.key.clone(), key.clone());
            }
        }
        self.match_version_1_records(current, &mut changes);
        changes.moves.retain(|old_key, new_key| old_key != new_key);
        changes
    }

    /// Lists the levels that the game had when it was last opened. Won levels come first, so that a won level is
    /// preferred if two could have become the same current level.
    fn former_levels(&self) -> Vec<FormerLevel<'_>> {
        let mut levels = Vec::new();
        for (key, digest) in self.digests {
            let is_won = self.records.contains_key(key);
            levels.push(FormerLevel { key, digest, layout: self.layouts.get(key), is_won });
        }
        levels.sort_by_key(|level| !level.is_won);
        levels
    }

    /// Decides whether a level that seems `new` to the game may be one that the player has already won. If so, returns
    /// the stored key of the record of that win, which the level should get a copy of.
    ///
    /// `changes` holds the moves of records that have been decided so far.
    fn record_to_share_with<'a>(&'a self, new: &'a ProgressId, changes: &KeyChanges) -> Option<&'a String> {
        // This key's record has followed its contents to a name that the game never had. The designer may have made a
        // copy there and then edited the original. A move to a known name is taken for a renumbering instead.
        if changes.moves.get(&new.key).is_some_and(|new_key| !self.digests.contains_key(new_key)) {
            return Some(&new.key);
        }
        // The contents that were won have come back, so what looked like an edit was a different level.
        let original = self.original_digests.iter().find(|(_, digest)| **digest == new.digest);
        original.map(|(key, _)| key)
    }

    /// Finds the `current` level for each record of a win from version 1 of the progress file, and adds a move to that
    /// level's key to `changes`. Such a record is recognised by having no digest, the hash of its level's contents.
    fn match_version_1_records(&self, current: &[ProgressId], changes: &mut KeyChanges) {
        let mut won_keys: BTreeSet<String> = changes.moves.values().cloned().collect();
        let mut old_keys: Vec<&String> = self.records.keys().filter(|key| !self.digests.contains_key(*key)).collect();
        // Settling the least ambiguous keys first leaves fewer candidates for the others.
        old_keys.sort_by_cached_key(|key| current.iter().filter(|level| level.may_have_had_key(key)).count());
        for old_key in old_keys {
            if let Some(level) = owner_of_version_1_record(old_key, current, &won_keys) {
                won_keys.insert(level.key.clone());
                changes.moves.insert(old_key.clone(), level.key.clone());
            }
        }
    }
}

impl KeyChanges {
    /// Returns a player's `records` of wins, with each under the key that its level has in the current game. Some are
    /// also copied to a second level. Records that land on one key are merged.
    pub fn apply_to_records(&self, records: &Records) -> Records {
        let mut changed = Records::new();
        for (key, record) in records {
            add_record(&mut changed, self.moves.get(key).unwrap_or(key), *record);
        }
        for (new_key, stored_key) in &self.copies {
            if let Some(record) = records.get(stored_key) {
                add_record(&mut changed, new_key, *record);
            }
        }
        changed
    }

    /// Returns `digests`, the hashes of levels' contents by key, with each moved to the same new key as its level's
    /// record of a win. Levels that have no entry in `records` are left out.
    pub fn apply_to_digests(&self, digests: &Digests, records: &Records) -> Digests {
        let mut changed = Digests::new();
        for (key, digest) in digests.iter().filter(|(key, _)| records.contains_key(*key)) {
            changed.insert(self.moves.get(key).unwrap_or(key).clone(), digest.clone());
        }
        changed
    }
}

/// Chooses which of `levels` a win belongs to, if version 1 of the progress file stored it under `old_key`. Several
/// levels could share one key there.
///
/// A saved best run is the strongest evidence of which level was won, even if the level's file has been renamed since.
/// With no evidence, the first candidate in the order of play is chosen. `won_keys` lists the levels that already have
/// a record.
fn owner_of_version_1_record<'a>(
    old_key: &String,
    levels: &'a [ProgressId],
    won_keys: &BTreeSet<String>,
) -> Option<&'a ProgressId> {
    let best_run_names_key = |level: &ProgressId| level.name_in_best.as_ref() == Some(old_key);
    let candidates = levels.iter().filter(|level| level.may_have_had_key(old_key) || best_run_names_key(level));
    candidates.min_by_key(|level| {
        let has_best_run = level.name_in_best.is_some();
        let is_won_but_has_no_record = has_best_run && !won_keys.contains(&level.key);
        let is_its_likeliest_key = level.older_keys.first().unwrap_or(&level.key) == old_key;
        // The evidence is listed from the strongest to the weakest. `min_by_key` keeps the first of equals.
        Reverse([best_run_names_key(level), has_best_run, is_won_but_has_no_record, is_its_likeliest_key])
    })
}

impl ProgressId {
    /// Returns whether any version of boxhop could have stored this level's record under `key`.
    fn may_have_had_key(&self, key: &String) -> bool {
        self.key == *key || self.older_keys.contains(key)
    }
}

/// Splits a level's key into its path and its room, and drops a map file's extension from the path. So
/// `cave.ldtk#cellar` gives `("cave", "cellar")`, which stays the same if the map is redrawn in another editor.
fn path_and_room(key: &str) -> (&str, &str) {
    let (path, room) = key.split_once('#').unwrap_or((key, ""));
    match path.rsplit_once('.') {
        Some((stem, _)) if is_map_file(Path::new(path)) => (stem, room),
        _ => (path, room),
    }
}
