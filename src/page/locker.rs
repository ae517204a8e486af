//! The player's settings, progress and bests in a browser's storage, as the text that their files would hold.
//!
//! Other tabs write there too, and a write can fail. So a change is kept here until the script confirms that it is
//! stored, and each attempt applies it to what the script has just read.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::Replay;
use crate::format::saves::{GameIds, Preferences, Progress, SaveDocument, SaveError, Versioned};
use crate::rules::Level;

const SETTINGS: &str = "boxhop/settings.toml";
const KEYBOARD: &str = "boxhop/keyboard.toml";
const GAMES: &str = "boxhop/games/";

/// Each key in the storage, with its text.
pub type Texts = BTreeMap<String, String>;

/// One change to the storage. The `backup` is written first, and if that fails the change is not made.
#[derive(Serialize)]
pub struct Write {
    key: String,
    text: String,
    /// A free key, and the text that this write replaces.
    backup: Option<(String, String)>,
}

/// What the key at each place of the keyboard types, as far as that has been learnt.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Keyboard {
    marks: BTreeMap<String, char>,
}

impl Versioned for Keyboard {
    const VERSION: i64 = 1;
}

/// What is not yet known to be stored.
#[derive(Default)]
struct Unsaved {
    preferences: Option<Preferences>,
    progress: Option<Progress>,
    /// By the level's digest.
    bests: BTreeMap<u64, (Arc<Level>, Replay)>,
    marks: BTreeMap<String, char>,
}

pub struct BrowserStorage {
    /// Pages from one disk or one site share their storage, so a game's keys begin with this.
    folder: String,
    /// What stored progress is matched to.
    game: GameIds,
    /// The storage as it was last read.
    texts: Texts,
    /// The stored settings that this tab's own are based on. It saves only what differs from them.
    base: Preferences,
    unsaved: Unsaved,
    /// Each is told once, however often it happens.
    reports: Vec<String>,
    told: usize,
}

impl BrowserStorage {
    pub fn new(id: &str) -> Self {
        let (game, texts, base, unsaved) = Default::default();
        Self { folder: format!("{GAMES}{id}/"), game, texts, base, unsaved, reports: Vec::new(), told: 0 }
    }

    /// Sets the levels that progress is matched to, and stores what an older boxhop or an older version of the game has
    /// left in that form.
    pub fn migrate_to(&mut self, game: GameIds) {
        self.game = game;
        self.save_progress(&Progress::default());
    }

    /// Takes in all that is stored now, and says whether any of it has changed.
    pub fn refresh(&mut self, texts: Texts) -> bool {
        let has_changed = self.texts != texts;
        self.texts = texts;
        has_changed
    }

    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports[std::mem::replace(&mut self.told, self.reports.len())..].to_vec()
    }

    /// The stored settings, with this tab's unsaved changes. Nothing, if no settings that can be used are stored.
    pub fn preferences(&mut self) -> Option<Preferences> {
        let stored = match SaveDocument::<Preferences>::parse(self.texts.get(SETTINGS)?) {
            Ok(stored) => stored,
            Err(why) => {
                self.report("settings", &why);
                self.unsaved.preferences.get_or_insert_with(|| self.base.clone());
                return None;
            }
        };
        if let Some(own) = &mut self.unsaved.preferences
            && let Ok(both) = SaveDocument::parse(&stored.text_with_changes(&self.base, own))
        {
            *own = both.value;
        }
        self.base = stored.value;
        Some(self.unsaved.preferences.clone().unwrap_or_else(|| self.base.clone()))
    }

    pub fn progress(&mut self) -> Progress {
        match self.texts.get(&self.progress_key()).map(|text| SaveDocument::parse(text)) {
            Some(Ok(stored)) => return stored.value,
            Some(Err(why)) => {
                self.report("progress", &why);
                self.save_progress(&Progress::default());
            }
            None => {}
        }
        Progress::default()
    }

    /// The stored best run of `level`, if it still wins. A `known` run is taken on trust, since playing one takes time.
    pub fn best(&self, level: &Arc<Level>, known: Option<&Replay>) -> Option<Replay> {
        let best: Replay = self.texts.get(&self.best_key(level))?.parse().ok()?;
        (known.is_some_and(|known| known.tape == best.tape) || best.still_wins(level)).then_some(best)
    }

    /// The best run of `level` in any game's folder. A lone level's folder changes with its name.
    pub fn best_in_any_game(&self, level: &Arc<Level>) -> Option<Replay> {
        let name = best_name(level);
        let texts = self.texts.iter().filter(|(key, _)| key.starts_with(GAMES) && key.ends_with(&name));
        let wins = texts.filter_map(|(_, text)| text.parse().ok()).filter(|run: &Replay| run.still_wins(level));
        wins.reduce(|best, run| if run.beats(&best) { run } else { best })
    }

    /// Each place on the keyboard that is known to type something else than on a US one, and what it types.
    pub fn marks(&self) -> Vec<(char, char)> {
        let stored =
            self.texts.get(KEYBOARD).and_then(|text| SaveDocument::<Keyboard>::parse(text).ok()).unwrap_or_default();
        stored.value.marks.into_iter().filter_map(|(place, mark)| Some((place.parse().ok()?, mark))).collect()
    }

    pub fn save_preferences(&mut self, preferences: Preferences) {
        // Full screen belongs to one tab, which can't enter it until it is asked to.
        self.unsaved.preferences = Some(Preferences { full_screen: self.base.full_screen, ..preferences });
    }

    pub fn save_progress(&mut self, earned: &Progress) {
        self.unsaved.progress.get_or_insert_default().merge(earned);
    }

    pub fn save_best(&mut self, level: &Arc<Level>, run: Replay) {
        if self.unsaved.bests.get(&level.digest()).is_none_or(|(_, best)| run.beats(best)) {
            self.unsaved.bests.insert(level.digest(), (level.clone(), run));
        }
    }

    pub fn save_mark(&mut self, place: char, mark: char) {
        self.unsaved.marks.insert(place.into(), mark);
    }

    pub fn has_unsaved(&self) -> bool {
        let Unsaved { preferences, progress, bests, marks } = &self.unsaved;
        preferences.is_some() || progress.is_some() || !bests.is_empty() || !marks.is_empty()
    }

    /// The writes that add all that is unsaved to the storage as it was last read.
    pub fn writes(&self) -> Vec<Write> {
        let Unsaved { preferences, progress, bests, marks } = &self.unsaved;
        let mut writes = Vec::new();
        if let Some(preferences) = preferences {
            writes.extend(self.edit(SETTINGS, |stored| Some(stored.text_with_changes(&self.base, preferences))));
        }
        if let Some(earned) = progress {
            writes.extend(self.edit(&self.progress_key(), |stored: &SaveDocument<Progress>| {
                stored.text_with_wins(&self.game, earned)
            }));
        }
        writes.extend(bests.values().filter_map(|(level, run)| self.write_best(level, run)));
        if !marks.is_empty() {
            writes.extend(self.edit(KEYBOARD, |stored: &SaveDocument<Keyboard>| {
                let mut all = stored.value.clone();
                all.marks.extend(marks.clone());
                Some(stored.text_with_changes(&stored.value, &all))
            }));
        }
        writes
    }

    /// The last [`writes`](Self::writes) were all made.
    pub fn confirm(&mut self) {
        if let Some(preferences) = std::mem::take(&mut self.unsaved).preferences {
            self.base = preferences;
        }
    }

    /// Changes a TOML file. One from a newer boxhop is left alone, and a damaged one is set aside and begun anew.
    fn edit<T: Versioned>(&self, key: &str, change: impl FnOnce(&SaveDocument<T>) -> Option<String>) -> Option<Write> {
        let (stored, backup) = match self.texts.get(key).map(|text| SaveDocument::parse(text)) {
            Some(Ok(stored)) => (stored, None),
            Some(Err(SaveError::Newer)) => return None,
            Some(Err(SaveError::Damaged(_))) => (SaveDocument::default(), self.backup(key, "damaged")),
            None => (SaveDocument::default(), None),
        };
        let text = change(&stored).or_else(|| backup.is_some().then(String::new))?;
        Some(Write { key: key.into(), text, backup })
    }

    fn write_best(&self, level: &Arc<Level>, run: &Replay) -> Option<Write> {
        let key = self.best_key(level);
        let backup = match self.texts.get(&key).map(|text| (text, text.parse::<Replay>())) {
            None => None,
            Some((text, Err(_))) if Replay::is_newer_format(text) => return None,
            Some((_, Ok(best))) if best.still_wins(level) => run.beats(&best).then_some(None)?,
            Some((_, Ok(best))) if best.is_complete() => self.backup(&key, "old"),
            Some(_) => self.backup(&key, "damaged"),
        };
        Some(Write { key, text: run.to_string(), backup })
    }

    /// The text at `key`, with the first numbered key that is free or holds that text already.
    fn backup(&self, key: &str, reason: &str) -> Option<(String, String)> {
        let text = self.texts.get(key)?;
        let mut keys = (1..).map(|number| format!("{key}.{reason}-{number}"));
        Some((keys.find(|key| self.texts.get(key).is_none_or(|kept| kept == text))?, text.clone()))
    }

    fn report(&mut self, what: &str, why: &SaveError) {
        let report = match why {
            SaveError::Newer => {
                format!("A newer boxhop saved your {what} here, so this page won't use or change that.")
            }
            SaveError::Damaged(_) => format!("Your saved {what} can't be read. A copy is kept in the browser."),
        };
        if !self.reports.contains(&report) {
            self.reports.push(report);
        }
    }

    fn progress_key(&self) -> String {
        format!("{}progress.toml", self.folder)
    }

    fn best_key(&self, level: &Level) -> String {
        format!("{}{}", self.folder, best_name(level))
    }
}

fn best_name(level: &Level) -> String {
    format!("best-{:016x}.replay", level.digest())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::LevelName;

    /// A level, and the text of a run that wins it.
    fn won_level() -> (Arc<Level>, Replay) {
        let start = crate::start("@.G\n###").unwrap();
        let inputs: Replay = "60,R".parse().unwrap();
        let end = inputs.play(start.level().clone(), |_| {}).end;
        let tape = format!("{},R", end.tick()).parse::<Replay>().unwrap().tape;
        (start.level().clone(), Replay::record(&LevelName::new("one.txt"), &start, &tape))
    }

    #[test]
    fn a_lone_level_keeps_its_best_run_when_it_is_renamed() {
        let ((level, run), mut locker) = (won_level(), BrowserStorage::new("new-name"));
        locker.refresh([(BrowserStorage::new("old-name").best_key(&level), run.to_string())].into());
        assert_eq!(locker.best_in_any_game(&level).map(|best| best.tape), Some(run.tape));
    }

    #[test]
    fn a_best_run_that_is_damaged_is_set_aside_under_the_next_free_number() {
        let ((level, run), mut locker) = (won_level(), BrowserStorage::new("mine"));
        let key = locker.best_key(&level);
        locker.refresh([(key.clone(), "rubbish".into()), (format!("{key}.damaged-1"), "older".into())].into());
        locker.save_best(&level, run);
        assert_eq!(locker.writes()[0].backup, Some((format!("{key}.damaged-2"), "rubbish".into())));
    }
}
