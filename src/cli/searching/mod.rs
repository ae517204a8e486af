//! What `check` and `playtest` share: the levels that they take, and how those are spread over the cores.

pub mod line;
pub mod map;
mod progress;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::arguments::LevelArguments;
use super::output;
use crate::check::Options;
use crate::format::{Files, GameManifest, LevelName, PendingLevel, describe_companion_file, is_map_file};
use crate::rules::{Kinds, Level, Problem};

const MIB: usize = 1 << 20;
/// Fewer levels are checked at once if each would get less memory than this.
const LEAST_SHARE: usize = 128 * MIB;

#[derive(clap::Args)]
pub struct Levels {
    /// Text levels, Tiled maps, LDtk projects, games, folders of levels, or the names of built-in levels
    #[arg(value_name = "LEVEL", required = true)]
    pub levels: Vec<PathBuf>,
    #[command(flatten)]
    reading: LevelArguments,
    /// How long to search each level
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    budget: Duration,
    /// Limit each level by states and not by time, which gives the same answers on every machine
    #[arg(long, value_name = "COUNT", conflicts_with = "budget")]
    states: Option<u64>,
    /// The most memory that the searches take together
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Draw one level with what was found
    #[arg(long, value_name = "FILE.png")]
    pub map: Option<PathBuf>,
    /// Print a line of JSON for each level
    #[arg(long)]
    pub json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("it must be 0 or more seconds")
}

/// One level, ready to be searched.
pub struct Job {
    pub name: LevelName,
    pub level: Result<Arc<Level>, Problem>,
    /// What no output may replace.
    pub inputs: Files,
    pub options: Options,
}

impl Levels {
    /// Does the `work` of each level, and gives the results to `show` in order. With flags that take `one_level`, it
    /// refuses more.
    pub fn each<R: Send>(
        &self,
        kinds: &Kinds,
        one_level: Option<&str>,
        work: impl Fn(Job) -> Result<R, Problem> + Sync,
        mut show: impl FnMut(R) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let paths = self.paths(kinds)?;
        let shared = Files { skips_pixels: self.map.is_none(), ..Files::default() }.with_cache();
        let memory = (self.memory as usize).saturating_mul(MIB);
        let most_threads = std::thread::available_parallelism().map_or(1, usize::from).min(memory / LEAST_SHARE).max(1);
        let mut unread = paths.iter().flat_map(|path| self.rooms_of(path, kinds, &shared));
        let first: Vec<_> = unread.by_ref().take(most_threads.max(2)).collect();
        if let Some(flags) = one_level.filter(|_| first.len() > 1) {
            let (count, hint) = (
                first.len() + unread.count(),
                if paths.len() == 1 && is_map_file(paths[0]) { "; choose one with `--room`" } else { "" },
            );
            return Err(Problem::new(format!("{flags} one level, not {count}{hint}")));
        }
        let threads = most_threads.min(first.len());
        // With several levels, the only outputs are replays.
        let is_at_risk = |path: &&PathBuf| first.len() == 1 || path.extension().is_some_and(|it| it == "replay");
        let named = Vec::from_iter(self.levels.iter().filter(is_at_risk).cloned());
        let work = |(unread, note): (PendingLevel, Option<String>)| {
            let (mut inputs, options) = (
                shared.untracked(),
                Options {
                    time: self.states.is_none().then_some(self.budget),
                    states: self.states,
                    memory: memory / threads,
                    ..Options::default()
                },
            );
            let level = unread.load(kinds, &mut inputs);
            inputs.paths.extend_from_slice(&named);
            let notes: Vec<String> = note
                .into_iter()
                .chain(level.iter().filter_map(|it| output::summary_of_notes(it, &unread.name)))
                .collect();
            work(Job { name: unread.name, level, inputs, options }).map(|done| (notes, done))
        };
        progress::in_order(first.into_iter().chain(unread), paths.len(), threads, work, |done| {
            let (notes, done) = done?;
            notes.into_iter().for_each(output::note);
            show(done)
        })
    }

    /// Of several paths, those that aren't known to be something else.
    fn paths(&self, kinds: &Kinds) -> Result<Vec<&Path>, Problem> {
        // Another program's `game.toml` has no worlds.
        let game = |typed: &Path| {
            let (path, files) = (GameManifest::find(typed, &Files::default())?, &mut Files::without_pixels());
            files.read_text(&path).ok()?.text.contains("world").then(|| GameManifest::read(&path, kinds, files).ok())
        };
        let games = Vec::from_iter(self.levels.iter().filter_map(|typed| Some((typed, game(typed)?))));
        let disk = Files::default();
        let listed = games.iter().flat_map(|(_, game)| game).flat_map(|game| &game.levels);
        let listed = BTreeSet::from_iter(listed.map(|level| disk.canonical_path(&level.name.path)));
        let mut levels = Vec::new();
        for path in &self.levels {
            let skipped = || match games.iter().find(|(typed, _)| *typed == path) {
                Some(_) => None,
                None if listed.contains(&disk.canonical_path(path)) => Some("checked with its game".into()),
                None => describe_companion_file(path, &disk)
                    .map(|file| file.to_string())
                    .or(path.is_dir().then(|| "a folder".into())),
            };
            match (self.levels.len() > 1).then(skipped).flatten() {
                Some(what) => output::note(format!("skipped {}, which is {what}", path.display())),
                None => levels.push(path.as_path()),
            }
        }
        if levels.is_empty() { Err(Problem::new("none of these files is a level")) } else { Ok(levels) }
    }

    /// Each with a note to show before its line.
    fn rooms_of(&self, path: &Path, kinds: &Kinds, files: &Files) -> Vec<(PendingLevel, Option<String>)> {
        let rooms = self.reading.name(path).find_levels(kinds, files.untracked());
        let mut note = (!rooms.skipped_rooms.is_empty()).then(|| {
            let why = "Rooms join only where they touch, with an opening on both sides";
            format!(
                "{}: passed over for want of a start: `{}`. {why}",
                path.display(),
                rooms.skipped_rooms.join("`, `")
            )
        });
        rooms.levels.into_iter().map(|level| (level, note.take())).collect()
    }
}
