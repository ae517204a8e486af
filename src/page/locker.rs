//! The player's settings, progress and bests in a browser's storage, as the text that their files would hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::format::Replay;
use crate::format::saves::{Preferences, Progress, Stored, Unreadable, Versioned};
use crate::rules::Level;

const SETTINGS: &str = "boxhop/settings.toml";

pub struct Locker {
    /// Pages from one disk or one site share their storage, so a game's keys begin with this.
    folder: String,
    texts: BTreeMap<String, String>,
    changes: Vec<(String, String)>,
    reports: Vec<String>,
}

impl Locker {
    pub fn new(id: &str, texts: BTreeMap<String, String>) -> Self {
        Self { folder: format!("boxhop/games/{id}/"), texts, changes: Vec::new(), reports: Vec::new() }
    }

    /// What another tab has stored.
    pub fn learn(&mut self, texts: BTreeMap<String, String>) {
        self.texts.extend(texts);
    }

    pub fn take_changes(&mut self) -> Vec<(String, String)> {
        std::mem::take(&mut self.changes)
    }

    pub fn take_reports(&mut self) -> Vec<String> {
        std::mem::take(&mut self.reports)
    }

    /// A page can't fill the screen until it is asked to.
    pub fn preferences(&mut self) -> Preferences {
        Preferences { full_screen: false, ..self.read(SETTINGS).unwrap_or_default().value }
    }

    pub fn progress(&mut self) -> Progress {
        self.read(&self.progress_key()).unwrap_or_default().value
    }

    pub fn best(&self, level: &Arc<Level>) -> Option<Replay> {
        self.texts.get(&self.best_key(level))?.parse().ok().filter(|best: &Replay| best.still_wins(level))
    }

    pub fn save_preferences(&mut self, preferences: &Preferences) {
        if let Some(stored) = self.read(SETTINGS) {
            self.write(SETTINGS, stored.changed(&stored.value, preferences));
        }
    }

    pub fn save_progress(&mut self, earned: &Progress) {
        if let Some(stored) = self.read::<Progress>(&self.progress_key()) {
            let mut all = stored.value.clone();
            all.merge(earned);
            self.write(&self.progress_key(), stored.changed(&stored.value, &all));
        }
    }

    pub fn save_best(&mut self, level: &Arc<Level>, run: &Replay) {
        let key = self.best_key(level);
        match self.best(level) {
            Some(best) if !run.beats(&best) => return,
            Some(_) => {}
            None => self.set_aside(&key),
        }
        self.write(&key, run.to_string());
    }

    fn progress_key(&self) -> String {
        format!("{}progress.toml", self.folder)
    }

    fn best_key(&self, level: &Level) -> String {
        format!("{}best-{:016x}.replay", self.folder, level.digest())
    }

    /// Nothing, if it must be neither used nor changed.
    fn read<T: Versioned>(&mut self, key: &str) -> Option<Stored<T>> {
        match self.texts.get(key).map(|text| Stored::parse(text)) {
            Some(Ok(stored)) => return Some(stored),
            Some(Err(Unreadable::Newer)) => {
                self.reports
                    .push("What is saved here is from a newer boxhop, so it is neither used nor changed.".into());
                return None;
            }
            Some(Err(Unreadable::Damaged(_))) => self.set_aside(key),
            None => {}
        }
        Some(Stored::default())
    }

    fn set_aside(&mut self, key: &str) {
        self.texts.remove(key).into_iter().for_each(|text| self.write(&format!("{key}.old"), text));
    }

    fn write(&mut self, key: &str, text: String) {
        self.texts.insert(key.into(), text.clone());
        self.changes.push((key.into(), text));
    }
}
