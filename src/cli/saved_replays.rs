//! The folder of `playtest --save-replays`, which holds the runs from each level's latest playtest.
//!
//! A file there is called `STEM-NUMBER-KIND.replay`, where the stem comes from the level's name. Two levels can have the
//! same stem, so they share its numbers out between them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::console;
use super::output_file::{OutputFile, Overwrite};
use super::paths::visible_entries;
use crate::check::playtest::{FindingKind, Playtest};
use crate::format::{Files, LevelName, Replay, is_same_file};
use crate::frontend::is_read_only;
use crate::rules::{Detail, GameState, Problem};

/// The word that ends the name of the easiest route's file. Any other generated name ends with a sort of finding.
const ROUTE: &str = "route";
const MAX_STEM_CHARS: usize = 100;

/// `--save-replays` names an existing file, and not a folder.
#[derive(Debug)]
pub struct ReplayFolderIsFile;

impl Detail for ReplayFolderIsFile {}

/// A remark about the replays that `--save-replays` wrote.
#[derive(Debug)]
pub enum SavedReplaysNote {
    /// The level can be won, but its easiest route couldn't be joined into one run.
    NoRouteRun(LevelName),
    CannotRemoveStale {
        path: PathBuf,
        cause: io::Error,
    },
}

/// Writes the replays of one `playtest` command into a folder.
pub struct SavedReplays {
    folder: PathBuf,
    overwrite: Overwrite,
    /// The files that were in the folder at the start, and that this command hasn't replaced or removed.
    old_files: BTreeSet<PathBuf>,
    /// The stems and numbers that this command has used. Stems are in lower case, since some file systems ignore case.
    used_numbers: BTreeSet<(String, u32)>,
}

impl SavedReplays {
    /// Prepares to save replays in `folder`, which is created when the first one is written.
    pub fn new(folder: &Path, overwrite: Overwrite) -> Result<Self, Problem> {
        if folder.exists() && !folder.is_dir() {
            return Err(Problem::new(ReplayFolderIsFile).in_file(folder.display()));
        }
        let old_files = visible_entries(folder).into_iter().collect();
        Ok(Self { folder: folder.into(), overwrite, old_files, used_numbers: BTreeSet::new() })
    }

    /// Writes a replay of each finding in a level and of its easiest route, then removes the level's older replays.
    pub fn save(
        &mut self,
        level: &LevelName,
        start: &GameState,
        found: &Playtest,
        inputs: &Files,
    ) -> Result<(), Problem> {
        if found.route.is_none() && found.report.tape().is_some() {
            console::print_note(SavedReplaysNote::NoRouteRun(level.clone()));
        }
        let mut replays = Vec::new();
        for finding in &found.findings {
            replays.push((finding.kind.name(), Replay::record(level, &finding.start, &finding.tape)));
        }
        if let Some(route) = &found.route {
            replays.push((ROUTE, Replay::record(level, start, route)));
        }

        let stem = file_stem_for(level);
        let numbers_of_others = self.numbers_of_other_levels(&stem, level);
        let mut number = 1;
        for (kind, replay) in replays {
            // Take the first number that neither another level's file nor this command has used with this stem.
            while numbers_of_others.contains(&number) || !self.used_numbers.insert((stem.to_lowercase(), number)) {
                number += 1;
            }
            let path = self.folder.join(format!("{stem}-{number}-{kind}.replay"));
            OutputFile::for_replay_in_any_folder(&path, inputs, self.overwrite)?.write_replay(&replay)?;
            self.old_files.remove(&path);
        }
        self.remove_stale_replays(&stem, level);
        Ok(())
    }

    /// Returns the numbers that `level` must not use in its files' names, which have the form
    /// `STEM-NUMBER-KIND.replay`. Two levels can have the same `stem`, and these are the numbers of existing files that
    /// record another level.
    fn numbers_of_other_levels(&self, stem: &str, level: &LevelName) -> BTreeSet<u32> {
        let mut numbers = BTreeSet::new();
        for path in &self.old_files {
            if let Some(number) = generated_number(path, stem)
                && let Some(recording) = Replay::read_recording(path, &Files::default())
                && !is_run_of(&recording, level)
            {
                numbers.insert(number);
            }
        }
        numbers
    }

    /// Removes the files that earlier playtests wrote for `level`, except any that the user renamed or made read-only.
    fn remove_stale_replays(&mut self, stem: &str, level: &LevelName) {
        let is_stale = |path: &PathBuf| {
            generated_number(path, stem).is_some()
                && Replay::read_recording(path, &Files::default()).is_some_and(|old| is_run_of(&old, level))
                && !is_read_only(path)
        };
        for path in self.old_files.extract_if(.., is_stale) {
            if let Err(cause) = fs::remove_file(&path) {
                console::print_note(SavedReplaysNote::CannotRemoveStale { path, cause });
            }
        }
    }
}

/// Returns how the names of a level's replay files begin: its file's stem and its room, in characters that are safe in
/// a file name.
fn file_stem_for(level: &LevelName) -> String {
    let mut stem = level.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if let Some(room) = &level.room {
        stem += &format!("-{room}");
    }
    let make_safe = |letter: char| if letter.is_alphanumeric() || "-_.".contains(letter) { letter } else { '_' };
    stem.chars().take(MAX_STEM_CHARS).map(make_safe).collect()
}

/// Returns the number in the name of a file called `STEM-NUMBER-KIND.replay`, or `None` if its name has another form.
/// The stem's letter case is ignored, as some file systems ignore it.
fn generated_number(path: &Path, stem: &str) -> Option<u32> {
    let name = path.file_name()?.to_str()?.strip_suffix(".replay")?;
    let (stem_and_number, kind) = name.rsplit_once('-')?;
    let (actual_stem, number) = stem_and_number.rsplit_once('-')?;
    if actual_stem.to_lowercase() != stem.to_lowercase() || !(kind == ROUTE || FindingKind::NAMES.contains(&kind)) {
        return None;
    }
    number.parse().ok()
}

/// Returns whether `recording` was made in `level`: in the same file or built-in level, and in the same room.
fn is_run_of(recording: &Replay, level: &LevelName) -> bool {
    let Some(recorded) = &recording.level else { return false };
    let is_same_source = match (recorded.is_built_in, level.is_built_in) {
        (true, true) => recorded.path == level.path,
        (false, false) => is_same_file(&recorded.path, &level.path),
        _ => false,
    };
    is_same_source && recorded.room == level.room
}
