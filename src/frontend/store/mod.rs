//! The player's files. A save takes a lock, reads what another copy or an editor may have written, and changes only
//! its own part. Whatever it can't carry over is kept under another name.

mod folders;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};

use super::atomic::{remove_dead_drafts, write_atomically};
use crate::format::saves::{Preferences, Progress, Stored, Unreadable};
use crate::format::{Files, Replay};
use crate::rules::{Kinds, Level};
pub use folders::Folders;

/// Where the player's files are, and what has gone wrong with them.
pub struct Store {
    /// For settings and for wins. A user with no home has neither.
    folders: Option<(PathBuf, PathBuf)>,
    /// As this copy of the game last read or saved them.
    preferences: Preferences,
    /// Each is told once, however often it happens.
    reports: Vec<String>,
    told: usize,
}

/// What is at a path.
struct Found<T> {
    stored: Option<T>,
    /// Whether writing it anew would lose some of what it holds.
    is_damaged: bool,
}

/// There is a file that must be neither used nor changed.
struct Untouchable;

type Parser<T> = fn(&str) -> Result<T, Unreadable>;

impl Store {
    /// The files of the game that has these `kinds`.
    pub fn new(folders: Option<Folders>, kinds: &Kinds) -> Self {
        let folders = folders.map(|folders| (folders.of_settings(), folders.of_wins(kinds)));
        folders.iter().flat_map(|(settings, wins)| [settings, wins]).for_each(|folder| remove_dead_drafts(folder));
        Self { folders, preferences: Preferences::default(), reports: Vec::new(), told: 0 }
    }

    /// The same settings, with the wins of the game that has this `id`.
    pub fn of_game(mut self, id: &str) -> Self {
        self.folders.iter_mut().for_each(|(_, wins)| wins.extend(["games", id]));
        self.folders.iter().for_each(|(_, wins)| remove_dead_drafts(wins));
        self
    }

    /// What has gone wrong since the last call.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports[std::mem::replace(&mut self.told, self.reports.len())..].to_vec()
    }

    /// The stored settings.
    pub fn preferences(&mut self) -> Preferences {
        self.preferences = self.load(self.settings_path());
        self.preferences.clone()
    }

    /// The stored progress.
    pub fn progress(&mut self) -> Progress {
        self.load(self.wins_path("progress.toml"))
    }

    /// The best run of `level`, if it is still the win that it was.
    pub fn best(&mut self, level: &Arc<Level>) -> Option<Replay> {
        let path = self.best_path(level)?;
        self.read(&path, parse_best).ok()?.stored.filter(|best| best.still_wins(level))
    }

    /// Stores the settings that this copy of the game has changed.
    pub fn save_preferences(&mut self, preferences: &Preferences) {
        let before = self.preferences.clone();
        let is_saved = self.update(self.settings_path(), Stored::parse, |_, path, stored| {
            write_atomically(path, stored.unwrap_or_default().changed(&before, preferences).as_bytes())
        });
        if is_saved {
            self.preferences = preferences.clone();
        }
    }

    /// Adds `earned` to the stored progress.
    pub fn save_progress(&mut self, earned: &Progress) {
        self.update(self.wins_path("progress.toml"), Stored::<Progress>::parse, |_, path, stored| {
            let stored = stored.unwrap_or_default();
            let mut all = stored.value.clone();
            all.merge(earned);
            write_atomically(path, stored.changed(&stored.value, &all).as_bytes())
        });
    }

    /// Stores a win of `level`, unless a better one is there.
    pub fn save_best(&mut self, level: &Arc<Level>, run: &Replay) {
        self.update(self.best_path(level), parse_best, |store, path, best| {
            match best {
                Some(best) if !best.still_wins(level) => {
                    let kept = keep_copy(path, |number| path.with_extension(format!("old-{number}.replay")))?;
                    store.report(format!("your old best no longer replays; it is kept as {}", kept.display()));
                }
                Some(best) if !run.beats(&best) => return Ok(()),
                _ => {}
            }
            write_atomically(path, run.text_for(path, &Files::default()).as_bytes())
        });
    }

    fn settings_path(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(|(settings, _)| settings.join("settings.toml"))
    }

    fn wins_path(&self, name: &str) -> Option<PathBuf> {
        self.folders.as_ref().map(|(_, wins)| wins.join(name))
    }

    fn best_path(&self, level: &Level) -> Option<PathBuf> {
        self.wins_path(&format!("best-{:016x}.replay", level.digest()))
    }

    fn load<T: Default + Serialize + DeserializeOwned>(&mut self, path: Option<PathBuf>) -> T {
        let Some(path) = path else { return T::default() };
        let stored = self.read(&path, Stored::parse).ok().and_then(|found| found.stored).unwrap_or_default();
        for slip in stored.slips {
            self.report(format!("{}:{}: {}", path.display(), slip.line, slip.cause));
        }
        stored.value
    }

    fn read<T>(&mut self, path: &Path, parse: Parser<T>) -> Result<Found<T>, Untouchable> {
        let nothing = Found { stored: None, is_damaged: false };
        let bytes = match path.metadata() {
            Ok(file) if file.is_file() => Files::default().bytes(path).map_err(|problem| problem.cause),
            Ok(_) => Err("it isn't a file".into()),
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(nothing);
            }
            Err(cause) => Err(cause.to_string()),
        };
        let parsed = bytes.as_ref().map_err(|cause| Unreadable::Damaged(cause.clone())).and_then(|bytes| {
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
            Ok(Found { stored: Some(parse(&text)?), is_damaged })
        });
        let (report, result) = match parsed {
            Ok(found) => return Ok(found),
            Err(Unreadable::Newer) => {
                ("is from a newer boxhop, so it is neither used nor changed".into(), Err(Untouchable))
            }
            // Renaming would take the link away.
            Err(Unreadable::Damaged(why)) if path.is_symlink() => (
                format!("leads to a file that can't be used ({why})"),
                bytes.map(|_| Found { stored: None, is_damaged: true }).or(Err(Untouchable)),
            ),
            Err(Unreadable::Damaged(why)) => match set_aside(path) {
                Ok(aside) => (format!("is damaged ({why}); it has been set aside as {}", aside.display()), Ok(nothing)),
                Err(cause) => (format!("is damaged ({why}), and can't be set aside ({cause})"), Err(Untouchable)),
            },
        };
        self.report(format!("{} {report}", path.display()));
        result
    }

    /// Calls `write` under the lock, with what is stored now, and says whether all went well.
    fn update<T>(
        &mut self,
        path: Option<PathBuf>,
        parse: Parser<T>,
        write: impl FnOnce(&mut Self, &Path, Option<T>) -> io::Result<()>,
    ) -> bool {
        let Some((path, folder)) = path.as_deref().and_then(|path| Some((path, path.parent()?))) else {
            self.report("there is no home folder, so nothing is being saved".into());
            return false;
        };
        let written = lock(folder).and_then(|_held| {
            let Ok(found) = self.read(path, parse) else { return Ok(false) };
            if found.is_damaged {
                let kept = keep_copy(path, |number| damaged_name(path, number))?;
                self.report(format!("not all of {} could be read; it is kept as {}", path.display(), kept.display()));
            }
            write(self, path, found.stored).map(|()| true)
        });
        written.unwrap_or_else(|cause| {
            self.report(format!("can't save in {} ({cause}); play goes on", folder.display()));
            false
        })
    }

    fn report(&mut self, report: String) {
        if !self.reports.contains(&report) {
            self.reports.push(report);
        }
    }
}

fn parse_best(text: &str) -> Result<Replay, Unreadable> {
    match text.parse::<Replay>() {
        Ok(replay) if replay.is_whole() => Ok(replay),
        Ok(_) => Err(Unreadable::Damaged("it is cut short".into())),
        Err(_) if Replay::is_newer(text) => Err(Unreadable::Newer),
        Err(problem) => Err(Unreadable::Damaged(problem.cause)),
    }
}

/// Keeps other copies of the game out of `folder` until it is dropped. The system frees it if the process is killed.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    file.lock()?;
    Ok(file)
}

fn damaged_name(path: &Path, number: u64) -> PathBuf {
    path.with_added_extension(format!("damaged-{number}"))
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let aside = (1..).map(|number| damaged_name(path, number)).find(|name| is_free(name)).unwrap_or_default();
    fs::rename(path, &aside).map(|()| aside)
}

/// Copies the file to the first of the numbered names that is free, or that holds the same already.
fn keep_copy(path: &Path, name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    let is_same = |name: &Path| name.is_file() && fs::read(name).is_ok_and(|kept| kept == bytes);
    let copy = (1..).map(name).find(|name| is_free(name) || is_same(name)).unwrap_or_default();
    write_atomically(&copy, &bytes).map(|()| copy)
}
