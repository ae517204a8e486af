//! Keeps the player's settings, progress and best runs in a browser's storage, as the same text that files would hold.
//!
//! Other tabs write to the storage too, and a write can fail. So a change is kept here until the script confirms that
//! it is stored, and each attempt applies the change to what the script has just read.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::protocol::{Backup, StorageWrite, StoredTexts};
use super::{PageNotice, SavedItem};
use crate::format::Replay;
use crate::format::saves::{
    GameIds, PendingSaves, Preferences, Progress, SaveDocument, SaveError, SaveReports, Versioned, best_run_file_name,
};
use crate::rules::Level;

const SETTINGS_KEY: &str = "boxhop/settings.toml";
const KEYBOARD_KEY: &str = "boxhop/keyboard.toml";
const GAMES_PREFIX: &str = "boxhop/games/";

/// What has been learnt about the player's keyboard layout, from the keys that they have pressed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct KnownKeyboard {
    /// The character that each key types, by the character that it would type on a US keyboard.
    #[serde(rename = "marks")]
    labels: BTreeMap<String, char>,
}

impl Versioned for KnownKeyboard {
    const VERSION: i64 = 1;
}

/// A copy of the browser's storage, together with the changes that are waiting to be written to it.
#[derive(Default)]
pub struct BrowserStorage {
    /// The start of this game's keys. All the pages from one site, or from one disk, share their storage.
    game_prefix: String,
    /// The current version of the game, to which stored progress is matched.
    game: GameIds,
    /// The storage as it was last read.
    texts: StoredTexts,
    /// The settings as this tab last read or saved them. A save writes only what differs from these.
    known_preferences: Preferences,
    pending: PendingSaves,
    /// What has been learnt about the keyboard since the last save.
    pending_key_labels: BTreeMap<String, char>,
    reports: SaveReports,
}

impl BrowserStorage {
    /// Creates an empty storage for the game that has this `id`. Call [`refresh`](Self::refresh) to fill it.
    pub fn new(id: &str) -> Self {
        Self { game_prefix: format!("{GAMES_PREFIX}{id}/"), ..Self::default() }
    }

    /// Sets the version of the `game` that progress is matched to, and queues a save that updates the stored progress
    /// for any levels that have been renamed or edited.
    pub fn migrate_to(&mut self, game: GameIds) {
        self.game = game;
        self.save_progress(&Progress::default());
    }

    /// Replaces this copy of the storage with the `texts` that the script has just read. Returns whether they differ.
    pub fn refresh(&mut self, texts: StoredTexts) -> bool {
        let has_changed = self.texts != texts;
        self.texts = texts;
        has_changed
    }

    /// Returns a sentence for each new problem with the stored data since the last call.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports.take()
    }

    /// Returns the stored settings with this tab's unsaved changes applied, or `None` if no usable settings are stored.
    pub fn preferences(&mut self) -> Option<Preferences> {
        let stored = match SaveDocument::<Preferences>::parse(self.texts.get(SETTINGS_KEY)?) {
            Ok(stored) => stored,
            Err(error) => {
                self.report_unusable(SavedItem::Settings, &error);
                // Queueing a save makes the next write move a damaged text to a backup.
                self.pending.preferences.get_or_insert_with(|| self.known_preferences.clone());
                return None;
            }
        };
        // Another tab may have changed other settings, so this tab's changes are applied on top of what is stored now.
        if let Some(unsaved) = &mut self.pending.preferences
            && let Ok(merged) = SaveDocument::parse(&stored.text_with_changes(&self.known_preferences, unsaved))
        {
            *unsaved = merged.value;
        }
        self.known_preferences = stored.value;
        Some(self.pending.preferences.as_ref().unwrap_or(&self.known_preferences).clone())
    }

    /// Returns this game's stored progress, which is empty if there is none or it can't be used.
    pub fn progress(&mut self) -> Progress {
        let Some(text) = self.texts.get(&self.progress_key()) else { return Progress::default() };
        match SaveDocument::parse(text) {
            Ok(stored) => stored.value,
            Err(error) => {
                self.report_unusable(SavedItem::Progress, &error);
                // Queueing a save makes the next write move a damaged text to a backup.
                self.save_progress(&Progress::default());
                Progress::default()
            }
        }
    }

    /// Returns the stored best run of `level`, if it still wins. Checking that takes time, so it is skipped for a run
    /// with the same inputs as the `known` one.
    pub fn best_run(&self, level: &Arc<Level>, known: Option<&Replay>) -> Option<Replay> {
        let best: Replay = self.texts.get(&self.best_run_key(level))?.parse().ok()?;
        let is_known = known.is_some_and(|known| known.tape == best.tape);
        (is_known || best.still_wins(level)).then_some(best)
    }

    /// Returns the best run of `level` that is stored under any game's id. A page of a single level gets its id from
    /// the level's name, so this finds the run again after the level has been renamed.
    pub fn best_run_in_any_game(&self, level: &Arc<Level>) -> Option<Replay> {
        let file_name = best_run_file_name(level);
        let mut best: Option<Replay> = None;
        for (key, text) in &self.texts {
            if key.starts_with(GAMES_PREFIX)
                && key.ends_with(&file_name)
                && let Ok(run) = text.parse::<Replay>()
                && run.still_wins(level)
                && best.as_ref().is_none_or(|best| run.beats(best))
            {
                best = Some(run);
            }
        }
        best
    }

    /// Lists the keys that are known to differ from a US keyboard's. Each is a pair of the character that the key would
    /// type there, and the character that it does type.
    pub fn key_labels(&self) -> Vec<(char, char)> {
        let stored = self.texts.get(KEYBOARD_KEY).and_then(|text| SaveDocument::<KnownKeyboard>::parse(text).ok());
        let labels = stored.unwrap_or_default().value.labels;
        labels.into_iter().filter_map(|(position, label)| Some((position.parse().ok()?, label))).collect()
    }

    /// Queues a save of the player's settings, except for `full_screen`, which applies to only one tab.
    pub fn save_preferences(&mut self, preferences: Preferences) {
        let full_screen = self.known_preferences.full_screen;
        self.pending.preferences = Some(Preferences { full_screen, ..preferences });
    }

    /// Queues the `earned` wins to be added to the stored progress.
    pub fn save_progress(&mut self, earned: &Progress) {
        self.pending.add_progress(earned);
    }

    /// Queues `run` to be saved as the best run of `level`.
    pub fn save_best_run(&mut self, level: &Arc<Level>, run: &Replay) {
        self.pending.add_best_run(level, run);
    }

    /// Queues a save of the fact that the key at `position`, named as on a US keyboard, types `label`.
    pub fn save_key_label(&mut self, position: char, label: char) {
        self.pending_key_labels.insert(position.into(), label);
    }

    /// Returns whether any change is waiting to be written.
    pub fn has_unsaved(&self) -> bool {
        !self.pending.is_empty() || !self.pending_key_labels.is_empty()
    }

    /// Returns the writes that would add every waiting change to the storage, as it was last read.
    pub fn pending_writes(&self) -> Vec<StorageWrite> {
        let mut writes = Vec::new();
        if let Some(preferences) = &self.pending.preferences {
            writes.push(self.edit_document(SETTINGS_KEY, |stored| {
                Some(stored.text_with_changes(&self.known_preferences, preferences))
            }));
        }
        if let Some(earned) = &self.pending.progress {
            writes.push(self.edit_document(&self.progress_key(), |stored: &SaveDocument<Progress>| {
                stored.text_with_wins(&self.game, earned)
            }));
        }
        for (level, run) in self.pending.best_runs.values() {
            writes.push(self.best_run_write(level, run));
        }
        if !self.pending_key_labels.is_empty() {
            writes.push(self.edit_document(KEYBOARD_KEY, |stored: &SaveDocument<KnownKeyboard>| {
                let mut keyboard = stored.value.clone();
                keyboard.labels.extend(self.pending_key_labels.clone());
                Some(stored.text_with_changes(&stored.value, &keyboard))
            }));
        }
        // A change that turns out to need no write is `None`.
        writes.into_iter().flatten().collect()
    }

    /// Records that the script has made all of the last [`pending_writes`](Self::pending_writes).
    pub fn confirm_writes(&mut self) {
        self.pending_key_labels.clear();
        if let Some(saved) = std::mem::take(&mut self.pending).preferences {
            self.known_preferences = saved;
        }
    }

    /// Returns the write that applies `change` to the TOML document at `key`. `change` gives the new text, or `None` if
    /// nothing needs to change.
    ///
    /// A document from a newer boxhop is left alone. A damaged one is backed up, and replaced by a fresh one.
    fn edit_document<T: Versioned>(
        &self,
        key: &str,
        change: impl FnOnce(&SaveDocument<T>) -> Option<String>,
    ) -> Option<StorageWrite> {
        let (stored, backup) = match self.texts.get(key).map(|text| SaveDocument::parse(text)) {
            None => (SaveDocument::default(), None),
            Some(Ok(stored)) => (stored, None),
            Some(Err(SaveError::Damaged(_))) => (SaveDocument::default(), self.backup_of(key, "damaged")),
            Some(Err(SaveError::Newer)) => return None,
        };
        let text = match change(&stored) {
            Some(text) => text,
            // A damaged text is replaced even if there is nothing to save, so that it isn't reported again.
            None if backup.is_some() => String::new(),
            None => return None,
        };
        Some(StorageWrite { key: key.into(), text, backup })
    }

    /// Returns the write that stores `run` as the best run of `level`, or `None` if the stored run is better or is from
    /// a newer boxhop. A stored run that is damaged or no longer wins is backed up.
    fn best_run_write(&self, level: &Arc<Level>, run: &Replay) -> Option<StorageWrite> {
        let key = self.best_run_key(level);
        let mut backup = None;
        if let Some(text) = self.texts.get(&key) {
            match text.parse::<Replay>() {
                Ok(stored) if stored.still_wins(level) => {
                    if !run.beats(&stored) {
                        return None;
                    }
                }
                Ok(stored) if stored.is_complete() => backup = self.backup_of(&key, "old"),
                Err(_) if Replay::is_newer_format(text) => return None,
                _ => backup = self.backup_of(&key, "damaged"),
            }
        }
        Some(StorageWrite { key, text: run.to_string(), backup })
    }

    /// Returns a backup of the text at `key`. Its key is the first of `KEY.SUFFIX-1`, `KEY.SUFFIX-2` and so on that is
    /// unused, or that already holds the same text.
    fn backup_of(&self, key: &str, suffix: &str) -> Option<Backup> {
        let text = self.texts.get(key)?;
        let mut candidates = (1..).map(|number| format!("{key}.{suffix}-{number}"));
        let key = candidates.find(|candidate| self.texts.get(candidate).is_none_or(|existing| existing == text))?;
        Some(Backup { key, text: text.clone() })
    }

    /// Queues a notice for the player that the stored `item` can't be used, because of `error`.
    fn report_unusable(&mut self, item: SavedItem, error: &SaveError) {
        self.reports.add(match error {
            SaveError::Newer => PageNotice::SavedByNewerVersion(item),
            SaveError::Damaged(_) => PageNotice::Damaged(item),
        });
    }

    /// Returns the key in the browser's storage for this game's progress.
    fn progress_key(&self) -> String {
        format!("{}progress.toml", self.game_prefix)
    }

    /// Returns the key in the browser's storage for the player's best run of `level` in this game.
    fn best_run_key(&self, level: &Level) -> String {
        format!("{}{}", self.game_prefix, best_run_file_name(level))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::LevelName;

    /// Returns a small level, and a recording that wins it.
    fn level_and_win() -> (Arc<Level>, Replay) {
        let start = crate::start("@.G\n###").unwrap();
        let inputs: Replay = "60,R".parse().unwrap();
        (start.level().clone(), Replay::record(&LevelName::new("one.txt"), &start, &inputs.tape))
    }

    #[test]
    fn a_page_of_one_level_keeps_its_best_run_when_the_level_is_renamed() {
        let (level, run) = level_and_win();
        let old_key = BrowserStorage::new("old-name").best_run_key(&level);
        let mut storage = BrowserStorage::new("new-name");
        storage.refresh([(old_key, run.to_string())].into());
        assert_eq!(storage.best_run_in_any_game(&level).map(|best| best.tape), Some(run.tape));
    }

    #[test]
    fn a_damaged_best_run_is_backed_up_under_the_next_unused_number() {
        let (level, run) = level_and_win();
        let mut storage = BrowserStorage::new("mine");
        let key = storage.best_run_key(&level);
        storage.refresh([(key.clone(), "rubbish".into()), (format!("{key}.damaged-1"), "older".into())].into());
        storage.save_best_run(&level, &run);
        let expected = Backup { key: format!("{key}.damaged-2"), text: "rubbish".into() };
        assert_eq!(storage.pending_writes()[0].backup, Some(expected));
    }
}
