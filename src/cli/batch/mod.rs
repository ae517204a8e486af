//! What `check` and `playtest` share: their options, the list of levels to search, and running those on all cores.

pub mod level_list;
pub mod map_image;
pub mod parallel;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::console;
use super::level_arguments::LevelArguments;
use super::level_notes::reading_note;
use super::output_file::{OutputError, OutputFile, Overwrite};
use super::paths::has_extension;
use crate::check::Options;
use crate::format::report::Grade;
use crate::format::{Files, LevelName, PendingLevel, is_map_file};
use crate::rules::{Buttons, Detail, Kinds, Level, Problem};
use crate::timeline::Tape;

const MIB: usize = 1 << 20;
/// Fewer levels are searched at once if each would otherwise get less memory than this.
const MIN_MEMORY_PER_THREAD: usize = 128 * MIB;

/// The options that `check` and `playtest` share.
#[derive(clap::Args)]
pub struct BatchArguments {
    /// Text levels, Tiled maps, LDtk projects, games, folders of levels, or the names of built-in levels
    #[arg(value_name = "LEVEL", required = true)]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    /// The time to spend on each level
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    budget: Duration,
    /// Limit each level by the number of game states searched, instead of by time. The answers are then the same on
    /// every machine
    #[arg(long, value_name = "COUNT", conflicts_with = "budget")]
    states: Option<u64>,
    /// The memory, in MiB, shared by all the searches that run at once
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// The most threads to use. The default is one for each core
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Draw the level with the results marked on it. This needs a single level
    #[arg(long, value_name = "FILE.png")]
    pub map: Option<PathBuf>,
    /// Print one line of JSON for each level
    #[arg(long)]
    pub json: bool,
}

/// The value of `--budget` isn't a usable number of seconds.
#[derive(Debug)]
pub struct InvalidSeconds;

impl std::error::Error for InvalidSeconds {}

/// An option that writes a file about one level was given along with several levels.
#[derive(Debug)]
pub struct TooManyLevels {
    pub option: &'static str,
    pub count: usize,
    /// Whether the levels are the rooms of a single map, so that `--room` can choose one.
    pub are_rooms_of_one_map: bool,
}

impl Detail for TooManyLevels {}

/// Some rooms of a map aren't searched, because they have no start and aren't joined to a room that has one.
#[derive(Debug)]
pub struct SkippedRooms {
    pub map: PathBuf,
    pub rooms: Vec<String>,
}

/// One level that is ready to be searched.
pub struct Job {
    pub name: LevelName,
    /// The level, or the reason why it couldn't be loaded.
    pub level: Result<Arc<Level>, Problem>,
    /// The files that no output may replace.
    pub inputs: Files,
    pub options: Options,
}

/// A level that is waiting to be loaded and searched.
struct QueuedLevel {
    level: PendingLevel,
    /// A note to print before this level's result. Only the first level of a map has it.
    skipped_rooms: Option<SkippedRooms>,
}

/// Parses the value of `--budget`: a number of seconds, which may have a fraction but can't be negative.
fn parse_seconds(text: &str) -> Result<Duration, InvalidSeconds> {
    let seconds = text.parse().map_err(|_| InvalidSeconds)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| InvalidSeconds)
}

impl BatchArguments {
    /// Replaces each pattern and each plain folder among the `LEVEL` arguments with the files that it stands for.
    pub fn expand_levels(&mut self, kinds: &Kinds) -> Result<(), Problem> {
        self.levels = level_list::expand(&self.levels, kinds)?;
        Ok(())
    }

    /// Returns `"--map"` if that option was given. It works on only one level, so the caller names it in an error if
    /// there are several.
    pub fn single_level_option(&self) -> Option<&'static str> {
        self.map.is_some().then_some("--map")
    }

    /// Checks that the image named by `--map` may be written. Returns `None` if that option wasn't given.
    pub fn map_file(&self, inputs: &Files, overwrite: Overwrite) -> Result<Option<OutputFile>, Problem> {
        let Some(path) = &self.map else { return Ok(None) };
        if !has_extension(path, &["png"]) {
            return Err(OutputError::MapIsNotPng.at(path));
        }
        Ok(Some(OutputFile::for_image(path, inputs, overwrite)?))
    }

    /// Loads each level and calls `search` on it, on several threads. Calls `show` with each result on this thread, in
    /// the order in which the levels were given.
    ///
    /// `single_level_option` names an option that was given and works on only one level. It makes several an error.
    pub fn for_each_level<R: Send>(
        &self,
        kinds: &Kinds,
        single_level_option: Option<&'static str>,
        search: impl Fn(Job) -> Result<R, Problem> + Sync,
        mut show: impl FnMut(R) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let paths = level_list::without_non_levels(&self.levels, kinds)?;
        let file_cache = Files { skips_pixels: self.map.is_none(), ..Files::default() }.with_cache();

        // Finding the levels in a map means reading it. To bound memory, only enough are found in advance to fill the
        // threads and to tell one level from several.
        let mut later_levels = paths.iter().flat_map(|path| self.levels_in_file(path, kinds, &file_cache));
        let max_threads = self.max_threads();
        let first_levels: Vec<QueuedLevel> = later_levels.by_ref().take(max_threads.max(2)).collect();
        if let Some(option) = single_level_option
            && first_levels.len() > 1
        {
            let count = first_levels.len() + later_levels.count();
            let are_rooms_of_one_map = paths.len() == 1 && is_map_file(paths[0]);
            return Err(Problem::new(TooManyLevels { option, count, are_rooms_of_one_map }));
        }
        let threads = max_threads.min(first_levels.len());
        let protected_arguments = self.arguments_to_protect(first_levels.len() == 1);

        let load_and_search = |queued: QueuedLevel| {
            let mut inputs = file_cache.untracked();
            let level = queued.level.load(kinds, &mut inputs);
            inputs.paths.extend_from_slice(&protected_arguments);
            let name = queued.level.name;
            let note = level.as_ref().ok().and_then(|level| reading_note(level, &name));
            let result =
                search(Job { name, level, inputs, options: self.search_options(threads, queued.level.ghosts) })?;
            Ok((queued.skipped_rooms, note, result))
        };
        let all_levels = first_levels.into_iter().chain(later_levels);
        parallel::map_in_order(all_levels, paths.len(), threads, load_and_search, |finished: Result<_, Problem>| {
            let (skipped_rooms, note, result) = finished?;
            console::print_notes(skipped_rooms);
            console::print_notes(note);
            show(result)
        })
    }

    fn memory_bytes(&self) -> usize {
        (self.memory as usize).saturating_mul(MIB)
    }

    /// Returns the value of `--threads`, or else the number of cores.
    fn thread_count(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    /// Returns how many levels may be searched at once: one on each thread, unless `--memory` is too small for so many.
    fn max_threads(&self) -> usize {
        self.thread_count().min(self.memory_bytes() / MIN_MEMORY_PER_THREAD).max(1)
    }

    /// Returns the limits for one level's search, when `threads` searches share the memory and the cores.
    fn search_options(&self, threads: usize, known_runs: Vec<Tape<Buttons>>) -> Options {
        Options {
            time: if self.states.is_some() { None } else { Some(self.budget) },
            states: self.states,
            memory: self.memory_bytes() / threads,
            known_runs,
            threads: Some(self.thread_count() / threads),
            ..Options::default()
        }
    }

    /// Returns the `LEVEL` arguments that no output file may overwrite, including any that were skipped as not being
    /// levels.
    ///
    /// With several levels, the only outputs are `.replay` files. So only arguments with that extension are at risk,
    /// and leaving the rest out saves comparing them with every output.
    fn arguments_to_protect(&self, is_single_level: bool) -> Vec<PathBuf> {
        let is_replay = |path: &Path| path.extension().is_some_and(|extension| extension == "replay");
        self.levels.iter().filter(|path| is_single_level || is_replay(path)).cloned().collect()
    }

    /// Lists the levels that the file at `path` stands for. A game has many, and so can a map with several rooms.
    fn levels_in_file(&self, path: &Path, kinds: &Kinds, file_cache: &Files) -> Vec<QueuedLevel> {
        let found = self.level_options.level_name(path).find_levels(kinds, file_cache.untracked());
        let mut queued: Vec<QueuedLevel> =
            found.levels.into_iter().map(|level| QueuedLevel { level, skipped_rooms: None }).collect();
        if let Some(first) = queued.first_mut()
            && !found.skipped_rooms.is_empty()
        {
            first.skipped_rooms = Some(SkippedRooms { map: path.into(), rooms: found.skipped_rooms });
        }
        queued
    }
}

impl Grade {
    /// Returns the exit code of a command whose worst level has this grade.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Error => super::EXIT_ERROR,
            Self::Unknown => 3,
        }
    }
}
