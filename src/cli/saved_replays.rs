//! The folder of `playtest --save-replays`, which holds the runs of each level's latest playtest.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::level_list::entries;
use super::output;
use super::output_file::{Output, Overwrite};
use crate::check::playtest::Playtest;
use crate::format::{Files, LevelName, Replay, is_same_file};
use crate::frontend::is_read_only;
use crate::rules::{GameState, Problem};

/// The last word of a file's name says what its run shows. A file with any other has been named by the user.
const LAST_WORDS: [&str; 5] = ["trap", "skip", "dying", "fix", "route"];
const LONGEST_STEM: usize = 100;

pub struct SavedReplays {
    folder: PathBuf,
    overwrite: Overwrite,
    /// The files that were there at the start and haven't been written since.
    earlier: BTreeSet<PathBuf>,
    /// Two levels may have one name, so each file is numbered on from those that have been written.
    used_numbers: BTreeSet<String>,
}

impl SavedReplays {
    pub fn new(folder: &Path, overwrite: Overwrite) -> Result<Self, Problem> {
        if folder.exists() && !folder.is_dir() {
            return Err(Problem::new("this is a file; `--save-replays` takes a folder").in_file(folder.display()));
        }
        let earlier = entries(folder).into_iter().collect();
        Ok(Self { folder: folder.into(), overwrite, earlier, used_numbers: BTreeSet::new() })
    }

    /// Writes the runs of what was `found` in a level, and removes those of its earlier playtests.
    pub fn save(
        &mut self,
        name: &LevelName,
        start: &GameState,
        found: &Playtest,
        inputs: &Files,
    ) -> Result<(), Problem> {
        if found.route.is_none() && found.report.tape().is_some() {
            output::note(format!(
                "{name}: no run was found along the easiest route; `check --save-replay` writes another"
            ));
        }
        let stem = stem_of(name);
        let runs = found.findings.iter().map(|it| (it.kind.name(), &it.start, &it.tape));
        for (what, start, tape) in runs.chain(found.route.iter().map(|tape| ("route", start, tape))) {
            let failed =
                |cause| Problem::new(format!("can't make this folder: {cause}")).in_file(self.folder.display());
            fs::create_dir_all(&self.folder).map_err(failed)?;
            let is_another_levels = |number| {
                let prefix = format!("{stem}-{number}-").to_lowercase();
                self.earlier.iter().any(|path| {
                    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().starts_with(&prefix)
                        && Replay::read_recording(path, &Files::default()).is_some()
                        && !is_run_of(path, name)
                })
            };
            let number = (1..).find(|&number| {
                !is_another_levels(number) && self.used_numbers.insert(format!("{stem}-{number}").to_lowercase())
            });
            let path = self.folder.join(format!("{stem}-{}-{what}.replay", number.unwrap_or(1)));
            Output::for_replay(&path, inputs, self.overwrite)?.write_replay(&Replay::record(name, start, tape))?;
            self.earlier.remove(&path);
        }
        let is_stale = |path: &PathBuf| has_generated_name(path, &stem) && is_run_of(path, name) && !is_read_only(path);
        for path in self.earlier.extract_if(.., is_stale) {
            if let Err(cause) = fs::remove_file(&path) {
                output::note(format!("{} is out of date, but can't be removed: {cause}", path.display()));
            }
        }
        Ok(())
    }
}

fn stem_of(name: &LevelName) -> String {
    let mut stem = name.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if let Some(room) = &name.room {
        stem += &format!("-{room}");
    }
    let plain = |it: char| if it.is_alphanumeric() || "-_.".contains(it) { it } else { '_' };
    stem.chars().take(LONGEST_STEM).map(plain).collect()
}

/// Whether the file is called `STEM-NUMBER-WORD.replay`.
fn has_generated_name(path: &Path, stem: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let rest =
        name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('-')?.strip_suffix(".replay")?.split_once('-'));
    rest.is_some_and(|(number, word)| number.parse::<u32>().is_ok() && LAST_WORDS.contains(&word))
}

fn is_run_of(path: &Path, level: &LevelName) -> bool {
    let recorded = Replay::read_recording(path, &Files::default()).and_then(|recording| recording.level);
    recorded.is_some_and(|recorded| recorded.room == level.room && is_same_file(&recorded.path, &level.path))
}
