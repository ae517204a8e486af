//! `boxhop replay`: shows a replay, or runs it with no window.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;

use super::console;
use super::level_arguments::LevelArguments;
use super::level_notes::{needs_note, print_level_notes};
use super::screen::ScreenArguments;
use crate::engine::printable;
use crate::format::{Bundle, Files, GAME_FILE, GameLink, GameManifest, LevelName, Replay, is_map_file};
use crate::frontend::{SaveFolders, SaveStore};
use crate::rules::{Detail, GameState, Kinds, Level, Message, Problem, Status, TICKS_PER_SECOND, tiles};
use crate::screens::ReplayViewer;

/// Watch a replay, or run it with no window
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes:
  0  the replay was played
  1  with --headless: the run differs from the one that was recorded
  2  the replay or its level can't be read

Examples:
  boxhop replay run.replay
  boxhop replay jump.replay --level sandbox --trace")]
pub struct Arguments {
    /// The replay: one that boxhop recorded, or one that you typed as lines such as `12,R,J`
    file: PathBuf,
    /// The level or the game to play the replay in [default: the level that the replay names]
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Run at full speed with no window, and print how the run ended
    #[arg(long)]
    headless: bool,
    /// Print the player's position and speed as a line of JSON after each tick. This implies --headless
    #[arg(long)]
    trace: bool,
    /// Print how the run ended as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level_options: LevelArguments,
    #[command(flatten)]
    screen: ScreenArguments,
}

/// Why the level of a replay can't be found.
#[derive(Debug)]
pub enum ReplayLevelError {
    NoLevelNamed,
    /// The replay comes from a page or a program that embeds a different game from this program's.
    FromAnotherGame {
        game: String,
        level: String,
    },
    /// No file exists at the path that the replay names. The message is the error from trying to read it.
    LevelIsMissing(Message),
}

impl Detail for ReplayLevelError {}

/// Runs a replay, shows it unless it is headless, and prints whichever results were asked for.
///
/// The exit code is 1 if a headless run differs from the recording.
pub fn run(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let is_headless = arguments.headless || arguments.trace;
    let source = ReplaySource {
        file: &arguments.file,
        level: arguments.level.as_deref(),
        level_options: &arguments.level_options,
        embedded_game,
    };
    let (replay, level) = source.load(kinds, &mut Files { skips_pixels: is_headless, ..Files::default() })?;

    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut trace_result = Ok(());
    let playback = replay.play(level.clone(), |state| {
        if arguments.trace && trace_result.is_ok() {
            trace_result = write_trace_line(&mut stdout, state);
        }
    });
    console::ignore_broken_pipe(trace_result.and_then(|()| stdout.flush()))?;
    console::print_notes(&playback.report);

    if !is_headless {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        let title = printable(&format!("boxhop: a replay of {}", level.spec().name));
        let viewer = ReplayViewer::new(store.preferences(), replay.first_state(level), replay.tape, playback.report);
        console::print_notes(store.take_reports());
        let (viewer, session) = arguments.screen.show(&title, viewer)?;
        arguments.screen.print_stats(&session, viewer.ticks_played())?;
    }
    let summary = RunSummary::new(&playback.end);
    if arguments.json {
        console::print_line(serde_json::json!(summary))?;
    } else if arguments.headless && !arguments.trace {
        console::print_line(summary)?;
    }
    Ok(if is_headless && playback.differs { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// A replay file, with everything on the command line that affects which level it is played in.
pub struct ReplaySource<'a> {
    pub file: &'a Path,
    /// The level or the game given with `--level`.
    pub level: Option<&'a Path>,
    pub level_options: &'a LevelArguments,
    /// The game that this program embeds in place of the built-in one.
    pub embedded_game: Option<&'a Bundle>,
}

impl ReplaySource<'_> {
    /// Reads the replay and loads the level to play it in. The command line overrides what the replay's header names.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<(Replay, Arc<Level>), Problem> {
        let replay = Replay::read(self.file, files)?;
        let recorded = replay.level.clone().unwrap_or_default();
        // The level comes from the game that `--level` names, or from this program's own game if the replay was
        // recorded in an embedded one. Otherwise it is a single file.
        let level = if let Some(game_file) = self.level.and_then(|path| GameManifest::find(path, files)) {
            let game = GameManifest::read(&game_file, kinds, files)?;
            self.load_from_game(&game, &replay, kinds, files)?
        } else if self.level.is_none()
            && let Some(GameLink::Embedded { game: game_name, level }) = recorded.game
        {
            let mut own_files = Files::from_bundle(self.embedded_game.cloned().unwrap_or_else(Bundle::built_in));
            let own_game = GameManifest::read(GAME_FILE.as_ref(), kinds, &mut own_files)?;
            if own_game.outline.name != game_name {
                let error = ReplayLevelError::FromAnotherGame { game: game_name, level };
                return Err(Problem::new(error).in_file(self.file.display()));
            }
            self.load_from_game(&own_game, &replay, kinds, &mut own_files)?
        } else {
            let name = self.single_level_name(&replay, files)?;
            self.load_single_level(&name, kinds, files)?
        };
        Ok((replay, level))
    }

    /// Finds the level of `game` in which `replay` was recorded, and loads it.
    fn load_from_game(
        &self,
        game: &GameManifest,
        replay: &Replay,
        kinds: &Kinds,
        files: &mut Files,
    ) -> Result<Arc<Level>, Problem> {
        let found = game.level_for_replay(replay, kinds, files);
        let found = found.map_err(|problem| problem.in_file(self.file.display()))?;
        let name = self.level_options.apply_to(found.name.clone());
        let level = name.load(kinds, files)?;
        console::print_notes(needs_note(&level, &name));
        Ok(level)
    }

    /// Works out which level file, legend and room to play `replay` in, from its header and the command line.
    fn single_level_name(&self, replay: &Replay, files: &Files) -> Result<LevelName, Problem> {
        let recorded = replay.level.clone().unwrap_or_default();
        let mut name = match self.level {
            Some(path) => LevelName::find(path, files),
            None => recorded.clone(),
        };
        // Nothing names a level. If the replay is damaged, that is the more useful thing to report.
        if name.path.as_os_str().is_empty() {
            let problem = match replay.damage() {
                Some(damage) => Problem::new(damage),
                None => Problem::new(ReplayLevelError::NoLevelNamed),
            };
            return Err(problem.in_file(self.file.display()));
        }

        // Reading a pipe that nothing writes to would hang, so only paths that the user typed may be pipes.
        if self.level.is_none() {
            files.refuse_pipe(&name.path)?;
        }
        // A level given with `--level` may be an edited copy of the recorded one. It then needs the recorded legend,
        // unless it has its own, and the recorded room.
        if self.level_options.legend.is_none() {
            let recorded_legend = recorded.legend.filter(|legend| files.contains(legend));
            name.legend = name.legend_in_use(files).or(recorded_legend);
            if let Some(legend) = &name.legend {
                files.refuse_pipe(legend)?;
            }
        }
        let is_same_format = name.path.extension() == recorded.path.extension();
        let header_names_no_file = recorded.path.file_name().is_none();
        if is_same_format || (header_names_no_file && is_map_file(&name.path)) {
            name.room = recorded.room;
            name.extent = recorded.extent;
        }
        Ok(self.level_options.apply_to(name))
    }

    /// Loads the level called `name` for a replay, and prints the level's notes.
    fn load_single_level(&self, name: &LevelName, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        let is_named_by_replay = self.level.is_none();
        match name.load(kinds, files) {
            Ok(level) => {
                print_level_notes(&level, name);
                Ok(level)
            }
            Err(problem) if is_named_by_replay && !files.contains(&name.path) => {
                Err(Problem { cause: ReplayLevelError::LevelIsMissing(problem.cause).into(), ..problem })
            }
            // A stranger's replay can name any of the user's files, so the error mustn't quote a private one.
            Err(problem) if is_named_by_replay && self.level_options.legend.is_none() => {
                Err(files.redact_private_text(problem, self.file))
            }
            Err(problem) => Err(problem),
        }
    }
}

/// How a run ended. The fields' names are those of the JSON that `--json` prints.
#[derive(Serialize)]
pub struct RunSummary {
    pub ticks: u32,
    pub status: Status,
    pub deaths: u32,
    pub coins: usize,
    pub score: u64,
    /// The checksum of the last state, in hexadecimal.
    pub checksum: String,
}

impl RunSummary {
    fn new(end: &GameState) -> Self {
        Self {
            ticks: end.tick(),
            status: end.status(),
            deaths: end.deaths(),
            coins: end.coins(),
            score: end.score(),
            checksum: format!("{:016x}", end.checksum()),
        }
    }
}

/// One line of `--trace`. Lengths are in tiles, and speeds are in tiles a second.
#[derive(Serialize)]
struct TraceLine {
    tick: u32,
    x: f64,
    y: f64,
    w: f64,
    h: f64,
    vx: f64,
    vy: f64,
    grounded: bool,
    status: Status,
    state: String,
}

/// Writes the player's position, size, speed and mode in `state` as one line of JSON, for `--trace`.
fn write_trace_line(out: &mut impl Write, state: &GameState) -> io::Result<()> {
    let guy = state.guy();
    let tiles_per_second = |units_per_tick| tiles(units_per_tick) * f64::from(TICKS_PER_SECOND);
    let line = TraceLine {
        tick: state.tick(),
        x: tiles(guy.position.x),
        y: tiles(guy.position.y),
        w: tiles(guy.size.x),
        h: tiles(guy.size.y),
        vx: tiles_per_second(guy.velocity.x),
        vy: tiles_per_second(guy.velocity.y),
        grounded: guy.grounded,
        status: state.status(),
        state: guy.mode.to_string(),
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
