//! Keeps the player's settings, progress and best runs on the disk.
//!
//! Another copy of the game, or the player's editor, may change the files at any time. So a save takes a lock, reads
//! the file again, and changes only its own part. Anything that it can't carry over is kept under another name, and a
//! save that fails is tried again later.

mod folders;
mod save_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::atomic::{remove_abandoned_drafts, write_atomically};
use crate::format::saves::{
    GameIds, PendingSaves, Preferences, Progress, SaveDocument, SaveError, SaveFault, SaveReports, SaveWarning,
    Versioned, best_run_file_name,
};
use crate::format::{Files, Replay};
use crate::rules::{Kinds, Level, Message};
use crate::screens::Campaign;
pub use folders::SaveFolders;
use save_file::MustLeaveAlone;

const SETTINGS_FILE: &str = "settings.toml";
const PROGRESS_FILE: &str = "progress.toml";

/// The player's files on the disk. No method fails: trouble is collected for [`take_reports`](Self::take_reports), and
/// play goes on.
pub struct SaveStore {
    /// `None` if the user has no home folder, in which case nothing is saved.
    folders: Option<SaveFolders>,
    /// The folder for the current game's progress and best runs.
    wins_folder: Option<PathBuf>,
    /// The settings as this copy of the game last read or saved them. A save writes only what differs from these.
    known_preferences: Preferences,
    /// The current version of the game, to which stored progress is matched.
    game: GameIds,
    pending: PendingSaves,
    /// Whether the last attempt to read the progress failed, so that the game is running without it.
    lacks_progress: bool,
    reports: SaveReports,
}

/// Trouble with the player's files, which the player is told about.
pub(crate) enum StoreReport {
    NoHomeFolder,
    Mistake { path: PathBuf, warning: SaveWarning },
    CannotRead { path: PathBuf, error: io::Error },
    FromNewerVersion { path: PathBuf },
    LinkToDamagedFile { path: PathBuf, cause: Message },
    SetAside { path: PathBuf, cause: Message, new_path: PathBuf },
    CannotSetAside { path: PathBuf, cause: Message, error: io::Error },
    BackedUp { path: PathBuf, backup: PathBuf },
    StaleBestRunKept { backup: PathBuf },
    CannotSave { folder: PathBuf, error: io::Error },
}

impl SaveStore {
    /// Opens the store for the built-in game and for single levels, in a program that has these `kinds`.
    pub fn new(folders: Option<SaveFolders>, kinds: &Kinds) -> Self {
        let mut wins_folder = None;
        if let Some(folders) = &folders {
            remove_abandoned_drafts(&folders.settings_folder());
            remove_abandoned_drafts(wins_folder.insert(folders.default_wins_folder(kinds)));
        }
        Self {
            folders,
            wins_folder,
            known_preferences: Preferences::default(),
            game: GameIds::default(),
            pending: PendingSaves::default(),
            lacks_progress: false,
            reports: SaveReports::default(),
        }
    }

    /// Fills in `campaign`, a whole game, with the player's best runs and progress. Later wins are saved as that
    /// game's. Any wins that boxhop 0.2 kept in other folders are imported.
    pub fn open_campaign(&mut self, campaign: &mut Campaign) {
        let mut older_folders = Vec::new();
        let is_built_in_game = campaign.levels.iter().all(|level| level.name.is_built_in);
        if !is_built_in_game && let Some(folders) = &self.folders {
            let folder = folders.game_folder(&campaign.outline.id);
            remove_abandoned_drafts(&folder);
            self.wins_folder = Some(folder);
            older_folders = folders.older_game_folders(&campaign.outline.id);
            older_folders.retain(|folder| folder.join(PROGRESS_FILE).is_file());
        }
        // Best runs are read first, because they help to match the records of an old progress file to their levels.
        for level in campaign.levels.iter().map(|listed| &listed.level) {
            for folder in &older_folders {
                if let Some(older_best) = self.read_best_run(folder, level) {
                    self.save_best(level, &older_best);
                }
            }
            if let Some(best) = self.best(level) {
                campaign.best_runs.insert(level.digest(), best);
            }
        }
        campaign.add_progress(&self.progress());
        self.migrate_to(campaign.ids());
        for folder in older_folders {
            campaign.add_progress(&self.import_older_progress(&folder));
        }
    }

    /// Adds the progress that version 0.2 kept in `folder` to the game's, and returns it. The old file is then renamed,
    /// so that it is imported only once.
    fn import_older_progress(&mut self, folder: &Path) -> Progress {
        let path = folder.join(PROGRESS_FILE);
        let Ok(older) = self.read_document::<Progress>(Some(&path)) else { return Progress::default() };
        let older = older.matched_to(&self.game);
        self.save_progress(&older);
        let is_saved = self.pending.progress.is_none();
        if is_saved {
            // If the rename fails, the file is only imported again next time, which does no harm.
            _ = save_file::rename_to_first_free(&path, |number| path.with_added_extension(format!("moved-{number}")));
        }
        older
    }

    /// Updates the stored progress to match a new version of the `game`, whose levels may have been renamed or edited.
    pub fn migrate_to(&mut self, game: GameIds) {
        // Wins that are still waiting to be saved have the keys of the previous version.
        let mut unsaved = self.pending.progress.take().unwrap_or_default();
        unsaved.update_digests(&self.game);
        self.game = game;
        // A player who has won nothing has no file, and isn't given one.
        let has_file = self.wins_path(PROGRESS_FILE).is_some_and(|path| path.exists());
        if has_file || unsaved != Progress::default() {
            self.save_progress(&unsaved.matched_to(&self.game));
        }
    }

    /// Returns a sentence for each new problem with the player's files since the last call.
    pub fn take_reports(&mut self) -> Vec<String> {
        self.reports.take()
    }

    /// Reads the player's settings. Whatever is missing or can't be read has its default.
    pub fn preferences(&mut self) -> Preferences {
        self.known_preferences = self.read_document(self.settings_path().as_deref()).unwrap_or_default();
        self.known_preferences.clone()
    }

    /// Reads the player's progress. If the file can't be read now, the result is empty, and [`retry`](Self::retry) will
    /// try again.
    pub fn progress(&mut self) -> Progress {
        let progress = self.read_document(self.wins_path(PROGRESS_FILE).as_deref());
        self.lacks_progress = progress.is_err();
        progress.unwrap_or_default()
    }

    /// Reads the player's best run of `level`, if there is one and it still wins.
    pub fn best(&mut self, level: &Arc<Level>) -> Option<Replay> {
        let folder = self.wins_folder.clone()?;
        self.read_best_run(&folder, level)
    }

    /// Saves the settings in which `preferences` differs from what this copy of the game last read or saved.
    pub fn save_preferences(&mut self, preferences: &Preferences) {
        self.pending.preferences = Some(preferences.clone());
        self.save_pending();
    }

    /// Adds the `earned` wins to the stored progress.
    pub fn save_progress(&mut self, earned: &Progress) {
        self.pending.add_progress(earned);
        self.save_pending();
    }

    /// Saves `run` as the best run of `level`, unless a better one is already stored.
    pub fn save_best(&mut self, level: &Arc<Level>, run: &Replay) {
        self.pending.add_best_run(level, run);
        self.save_pending();
    }

    /// Tries again every save that has failed. If the progress couldn't be read earlier but can be now, returns it.
    pub fn retry(&mut self) -> Option<Progress> {
        self.save_pending();
        if !self.lacks_progress {
            return None;
        }
        let progress = self.progress();
        if self.lacks_progress { None } else { Some(progress) }
    }

    /// Writes every change that is waiting to be saved. A change that can't be written stays waiting.
    fn save_pending(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        if pending.preferences.as_ref().is_some_and(|preferences| self.write_preferences(preferences)) {
            pending.preferences = None;
        }
        if pending.progress.as_ref().is_some_and(|earned| self.write_progress(earned)) {
            pending.progress = None;
        }
        pending.best_runs.retain(|_, (level, run)| !self.write_best_run(level, run));
        self.pending = pending;
    }

    /// Writes to the settings file whatever has changed in `preferences`, and returns whether that succeeded.
    fn write_preferences(&mut self, preferences: &Preferences) -> bool {
        let Some(path) = self.report_if_no_home_folder(self.settings_path()) else { return false };
        let is_saved = save_file::update(&path, SaveDocument::parse, &mut self.reports, |stored, _| {
            let text = stored.unwrap_or_default().text_with_changes(&self.known_preferences, preferences);
            write_atomically(&path, text.as_bytes())
        });
        if is_saved {
            self.known_preferences = preferences.clone();
        }
        is_saved
    }

    /// Adds the `earned` wins to the progress file, and returns whether that succeeded.
    fn write_progress(&mut self, earned: &Progress) -> bool {
        let Some(path) = self.report_if_no_home_folder(self.wins_path(PROGRESS_FILE)) else { return false };
        save_file::update(&path, SaveDocument::<Progress>::parse, &mut self.reports, |stored, _| {
            match stored.unwrap_or_default().text_with_wins(&self.game, earned) {
                Some(text) => write_atomically(&path, text.as_bytes()),
                None => Ok(()),
            }
        })
    }

    /// Writes `run` as the best run of `level` unless the stored one is better, and returns whether that succeeded. A
    /// stored run that no longer wins is kept under another name.
    fn write_best_run(&mut self, level: &Arc<Level>, run: &Replay) -> bool {
        let Some(path) = self.report_if_no_home_folder(self.wins_path(&best_run_file_name(level))) else {
            return false;
        };
        save_file::update(&path, parse_best_run, &mut self.reports, |stored, reports| {
            match stored {
                Some(stored) if !stored.still_wins(level) => {
                    let numbered_name = |number| path.with_extension(format!("old-{number}.replay"));
                    let backup = save_file::copy_to_first_free(&path, numbered_name)?;
                    reports.add(StoreReport::StaleBestRunKept { backup });
                }
                Some(stored) if !run.beats(&stored) => return Ok(()),
                _ => {}
            }
            write_atomically(&path, run.to_file_text(&path, &Files::default()).as_bytes())
        })
    }

    /// Returns the `path` of a file to be saved. If it is `None`, reports that there is no home folder to save in.
    fn report_if_no_home_folder(&mut self, path: Option<PathBuf>) -> Option<PathBuf> {
        if path.is_none() {
            self.reports.add(StoreReport::NoHomeFolder);
        }
        path
    }

    /// Returns the path of the settings file, or `None` if the user has no home folder.
    fn settings_path(&self) -> Option<PathBuf> {
        Some(self.folders.as_ref()?.settings_folder().join(SETTINGS_FILE))
    }

    /// Returns the path of the file `name` among the current game's wins, or `None` if the user has no home folder.
    fn wins_path(&self, name: &str) -> Option<PathBuf> {
        Some(self.wins_folder.as_ref()?.join(name))
    }

    /// Reads the settings or the progress at `path`, and reports each mistake in the file. With no path or no file, the
    /// result is the default.
    fn read_document<T: Versioned>(&mut self, path: Option<&Path>) -> Result<T, MustLeaveAlone> {
        let Some(path) = path else { return Ok(T::default()) };
        let document = save_file::read(path, SaveDocument::parse, &mut self.reports)?.parsed.unwrap_or_default();
        for warning in document.warnings {
            self.reports.add(StoreReport::Mistake { path: path.into(), warning });
        }
        Ok(document.value)
    }

    /// Reads the best run of `level` from `folder`, if there is one and it still wins.
    fn read_best_run(&mut self, folder: &Path, level: &Arc<Level>) -> Option<Replay> {
        let path = folder.join(best_run_file_name(level));
        let best = save_file::read(&path, parse_best_run, &mut self.reports).ok()?.parsed?;
        best.still_wins(level).then_some(best)
    }
}

impl fmt::Debug for SaveStore {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("SaveStore");
        fields.field("folders", &self.folders).field("wins_folder", &self.wins_folder).finish_non_exhaustive()
    }
}

/// Parses a stored best run. boxhop recorded it, so it counts as damaged if it lacks its last checksum.
fn parse_best_run(text: &str) -> Result<Replay, SaveError> {
    match text.parse::<Replay>() {
        Ok(replay) if replay.is_complete() => Ok(replay),
        Ok(_) => Err(SaveError::Damaged(SaveFault::ReplayCutShort.into())),
        Err(_) if Replay::is_newer_format(text) => Err(SaveError::Newer),
        Err(problem) => Err(SaveError::Damaged(problem.cause)),
    }
}
