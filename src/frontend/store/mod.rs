//! The player's files. A save takes a lock, reads what another copy or an editor may have written, and changes only
//! its own part. Whatever it can't carry over is kept under another name, and a save that fails is tried again.

mod folders;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::atomic::{remove_abandoned_drafts, write_atomically};
use crate::format::saves::{GameIds, Preferences, Progress, SaveDocument, SaveError, Versioned};
use crate::format::{Files, Replay};
use crate::rules::{Kinds, Level};
use crate::screens::Campaign;
pub use folders::SaveFolders;

const PROGRESS: &str = "progress.toml";
/// A larger file is none of the player's.
const MOST_BYTES: u64 = 64 << 20;
/// A virus scanner or a sync program may hold a file for a moment.
const READ_PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(50)];

/// Where the player's files are, and what has gone wrong with them.
pub struct SaveStore {
    /// A user with no home has none.
    folders: Option<SaveFolders>,
    /// The folder for progress and bests.
    wins: Option<PathBuf>,
    /// As this copy of the game last read or saved them.
    preferences: Preferences,
    /// What stored progress is matched to.
    game: GameIds,
    unsaved: Unsaved,
    /// Whether the game is being played without its stored progress, as that couldn't be read.
    lacks_progress: bool,
    /// Each is told once, however often it happens.
    reports: Vec<String>,
    told: usize,
}

/// What has yet to be stored.
#[derive(Default)]
struct Unsaved {
    preferences: Option<Preferences>,
    progress: Option<Progress>,
    /// By the level's digest.
    bests: BTreeMap<u64, (Arc<Level>, Replay)>,
}

/// What is at a path.
struct Found<T> {
    stored: Option<T>,
    /// Whether writing it anew would lose some of what it holds.
    is_damaged: bool,
}

/// There is a file that must be neither used nor changed, at least for now.
struct Untouchable;

type Parser<T> = fn(&str) -> Result<T, SaveError>;

impl SaveStore {
    /// The files of the built-in game and of lone levels, in a build that has these `kinds`.
    pub fn new(folders: Option<SaveFolders>, kinds: &Kinds) -> Self {
        let wins = folders.as_ref().map(|folders| folders.of_wins(kinds));
        for folder in folders.iter().map(SaveFolders::of_settings).chain(wins.clone()) {
            remove_abandoned_drafts(&folder);
        }
        Self {
            folders,
            wins,
            preferences: Preferences::default(),
            game: GameIds::default(),
            unsaved: Unsaved::default(),
            lacks_progress: false,
            reports: Vec::new(),
            told: 0,
        }
    }

    /// Gives `campaign` the player's bests and progress, and keeps its wins from now on.
    pub fn open_campaign(&mut self, campaign: &mut Campaign) {
        let mut older_folders = Vec::new();
        if let Some(folders) = &self.folders
            && !campaign.levels.iter().all(|course| course.name.is_built_in)
        {
            let folder = folders.of_game(&campaign.outline.id);
            remove_abandoned_drafts(&folder);
            self.wins = Some(folder);
            older_folders = folders.of_game_in_builds(&campaign.outline.id);
            older_folders.retain(|folder| folder.join(PROGRESS).is_file());
        }
        for level in campaign.levels.iter().map(|course| &course.level) {
            for folder in &older_folders {
                if let Some(best) = self.best_in(folder, level) {
                    self.save_best(level, &best);
                }
            }
            if let Some(best) = self.best(level) {
                campaign.best_runs.insert(level.digest(), best);
            }
        }
        campaign.add_progress(&self.progress());
        self.migrate_to(campaign.ids());
        for folder in older_folders {
            campaign.add_progress(&self.take_over(&folder));
        }
    }

    /// Adds the progress in an older `folder` to the game's. That file is then renamed, so that this happens once.
    fn take_over(&mut self, folder: &Path) -> Progress {
        let path = folder.join(PROGRESS);
        let Ok(older) = self.load::<Progress>(Some(path.clone())) else { return Progress::default() };
        let older = older.matched_to(&self.game);
        self.save_progress(&older);
        if self.unsaved.progress.is_none() {
            _ = rename_to_free(&path, |number| path.with_added_extension(format!("moved-{number}")));
        }
        older
    }

    /// Matches the stored progress to this version of the `game`, whose levels may have been renamed or edited.
    pub fn migrate_to(&mut self, game: GameIds) {
        let mut earned = self.unsaved.progress.take().unwrap_or_default();
        earned.update_digests(&self.game);
        self.game = game;
        // A player who has won nothing has no file, and is given none.
        if earned != Progress::default() || self.wins_path(PROGRESS).is_some_and(|path| path.exists()) {
            self.save_progress(&earned.matched_to(&self.game));
        }
    }

    /// What has gone wrong since the last call.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports[std::mem::replace(&mut self.told, self.reports.len())..].to_vec()
    }

    /// The stored settings.
    pub fn preferences(&mut self) -> Preferences {
        self.preferences = self.load(self.settings_path()).unwrap_or_default();
        self.preferences.clone()
    }

    /// The stored progress.
    pub fn progress(&mut self) -> Progress {
        let progress = self.load(self.wins_path(PROGRESS));
        self.lacks_progress = progress.is_err();
        progress.unwrap_or_default()
    }

    /// The best run of `level`, if it is still the win that it was.
    pub fn best(&mut self, level: &Arc<Level>) -> Option<Replay> {
        self.best_in(&self.wins.clone()?, level)
    }

    fn best_in(&mut self, folder: &Path, level: &Arc<Level>) -> Option<Replay> {
        self.read(&folder.join(best_name(level)), parse_best).ok()?.stored.filter(|best| best.still_wins(level))
    }

    /// Stores the settings that this copy of the game has changed.
    pub fn save_preferences(&mut self, preferences: &Preferences) {
        self.unsaved.preferences = Some(preferences.clone());
        self.save_all();
    }

    /// Adds `earned` to the stored progress.
    pub fn save_progress(&mut self, earned: &Progress) {
        self.unsaved.progress.get_or_insert_default().merge(earned);
        self.save_all();
    }

    /// Stores a win of `level`, unless a better one is there.
    pub fn save_best(&mut self, level: &Arc<Level>, run: &Replay) {
        let digest = level.digest();
        if self.unsaved.bests.get(&digest).is_none_or(|(_, waiting)| run.beats(waiting)) {
            self.unsaved.bests.insert(digest, (level.clone(), run.clone()));
        }
        self.save_all();
    }

    /// Tries again whatever has failed. Gives the stored progress, if that couldn't be read until now.
    pub fn retry(&mut self) -> Option<Progress> {
        self.save_all();
        if !self.lacks_progress {
            return None;
        }
        Some(self.progress()).filter(|_| !self.lacks_progress)
    }

    /// What can't be stored now waits for the next call.
    fn save_all(&mut self) {
        let Unsaved { preferences, progress, mut bests } = std::mem::take(&mut self.unsaved);
        let preferences = preferences.filter(|preferences| !self.write_preferences(preferences));
        let progress = progress.filter(|earned| !self.write_progress(earned));
        bests.retain(|_, (level, run)| !self.write_best(level, run));
        self.unsaved = Unsaved { preferences, progress, bests };
    }

    fn write_preferences(&mut self, preferences: &Preferences) -> bool {
        self.update(self.settings_path(), SaveDocument::parse, |store, path, stored| {
            write_atomically(
                path,
                stored.unwrap_or_default().text_with_changes(&store.preferences, preferences).as_bytes(),
            )?;
            store.preferences = preferences.clone();
            Ok(())
        })
    }

    fn write_progress(&mut self, earned: &Progress) -> bool {
        self.update(self.wins_path(PROGRESS), SaveDocument::<Progress>::parse, |store, path, stored| {
            match stored.unwrap_or_default().text_with_wins(&store.game, earned) {
                Some(text) => write_atomically(path, text.as_bytes()),
                None => Ok(()),
            }
        })
    }

    fn write_best(&mut self, level: &Arc<Level>, run: &Replay) -> bool {
        self.update(self.wins_path(&best_name(level)), parse_best, |store, path, best| {
            match best {
                Some(best) if !best.still_wins(level) => {
                    let kept = keep_copy(path, |number| path.with_extension(format!("old-{number}.replay")))?;
                    store.report(format!("your old best no longer replays; it is kept as {}", kept.display()));
                }
                Some(best) if !run.beats(&best) => return Ok(()),
                _ => {}
            }
            write_atomically(path, run.to_file_text(path, &Files::default()).as_bytes())
        })
    }

    fn settings_path(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(|folders| folders.of_settings().join("settings.toml"))
    }

    fn wins_path(&self, name: &str) -> Option<PathBuf> {
        self.wins.as_ref().map(|wins| wins.join(name))
    }

    fn load<T: Versioned>(&mut self, path: Option<PathBuf>) -> Result<T, Untouchable> {
        let Some(path) = path else { return Ok(T::default()) };
        let stored = self.read(&path, SaveDocument::parse)?.stored.unwrap_or_default();
        for slip in stored.warnings {
            self.report(format!("{}:{}: {}", path.display(), slip.line, slip.cause));
        }
        Ok(stored.value)
    }

    fn read<T>(&mut self, path: &Path, parse: Parser<T>) -> Result<Found<T>, Untouchable> {
        let nothing = Found { stored: None, is_damaged: false };
        let bytes = match read_patiently(path) {
            Ok(bytes) => bytes,
            Err(cause) if is_absent(&cause) => return Ok(nothing),
            // Nothing says that the file itself is damaged.
            Err(cause) => {
                self.report(format!("{} can't be read ({cause}), so it is left as it is", path.display()));
                return Err(Untouchable);
            }
        };
        let parsed = bytes.as_ref().map_err(|cause| SaveError::Damaged(cause.clone())).and_then(|bytes| {
            let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
            Ok(Found { stored: Some(parse(&text)?), is_damaged })
        });
        let (report, result) = match parsed {
            Ok(found) => return Ok(found),
            Err(SaveError::Newer) => {
                ("is from a newer boxhop, so it is neither used nor changed".into(), Err(Untouchable))
            }
            // Renaming would take the link away.
            Err(SaveError::Damaged(why)) if path.is_symlink() => (
                format!("leads to a file that can't be used ({why})"),
                bytes.map(|_| Found { stored: None, is_damaged: true }).or(Err(Untouchable)),
            ),
            Err(SaveError::Damaged(why)) => match rename_to_free(path, |number| damaged_name(path, number)) {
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

fn best_name(level: &Level) -> String {
    format!("best-{:016x}.replay", level.digest())
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The file's bytes, or why it can't be a player's file. A read that fails is tried again.
fn read_patiently(path: &Path) -> io::Result<Result<Vec<u8>, String>> {
    let read = || match path.metadata()? {
        file if !file.is_file() => Ok(Err("it isn't a file".into())),
        file if file.len() > MOST_BYTES => Ok(Err("the file is too large; the limit is 64 MiB".into())),
        _ => fs::read(path).map(Ok),
    };
    for pause in READ_PAUSES {
        match read() {
            Err(cause) if !is_absent(&cause) => thread::sleep(pause),
            result => return result,
        }
    }
    read()
}

fn parse_best(text: &str) -> Result<Replay, SaveError> {
    match text.parse::<Replay>() {
        Ok(replay) if replay.is_complete() => Ok(replay),
        Ok(_) => Err(SaveError::Damaged("it is cut short".into())),
        Err(_) if Replay::is_newer_format(text) => Err(SaveError::Newer),
        Err(problem) => Err(SaveError::Damaged(problem.cause.to_string())),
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

/// Gives the file the first of the numbered names that is free.
fn rename_to_free(path: &Path, name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let free = (1..).map(name).find(|name| is_free(name)).unwrap_or_default();
    fs::rename(path, &free).map(|()| free)
}

/// Copies the file to the first of the numbered names that is free, or that holds the same already.
fn keep_copy(path: &Path, name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    let is_same = |name: &Path| name.is_file() && fs::read(name).is_ok_and(|kept| kept == bytes);
    let copy = (1..).map(name).find(|name| is_free(name) || is_same(name)).unwrap_or_default();
    write_atomically(&copy, &bytes).map(|()| copy)
}
