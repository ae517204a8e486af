//! `boxhop replay`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::{LevelArguments, ScreenArguments};
use super::output;
use crate::engine::printable;
use crate::format::{Bundle, Files, GAME_FILE, GameLink, GameManifest, LevelName, Replay, is_map_file};
use crate::frontend::{SaveFolders, SaveStore};
use crate::rules::{GameState, Kinds, Level, Problem, Status, TICKS_PER_SECOND, tiles};
use crate::screens::ReplayViewer;

/// Watch a replay, or run it with no window
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boxhop replay run.replay\n  boxhop replay jump.replay --level sandbox --trace")]
pub struct Arguments {
    /// A replay: recorded, saved by `check`, or typed as lines such as `12,R,J`
    file: PathBuf,
    /// The level, or the game, to run the inputs on [default: the one that the replay names]
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// No window: run at full speed, and exit with 1 if it isn't the run that was recorded
    #[arg(long)]
    headless: bool,
    /// Print the guy as a JSON line after each tick; implies --headless
    #[arg(long)]
    trace: bool,
    /// Print the result as a JSON line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: LevelArguments,
    #[command(flatten)]
    screen: ScreenArguments,
}

pub fn run(arguments: &Arguments, kinds: &Kinds, carried: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let headless = arguments.headless || arguments.trace;
    let mut files = Files { skips_pixels: headless, ..Files::default() };
    let (replay, level) =
        open(&arguments.file, arguments.level.as_deref(), &arguments.reading, kinds, carried, &mut files)?;
    let (mut trace, mut traced) = (BufWriter::new(io::stdout().lock()), Ok(()));
    let playback = replay.play(level.clone(), |state| {
        if arguments.trace && traced.is_ok() {
            traced = serde_json::to_writer(&mut trace, &Trace::of(state))
                .map_err(io::Error::from)
                .and_then(|()| writeln!(trace));
        }
    });
    output::printed(traced.and_then(|()| trace.flush()))?;
    playback.report.iter().for_each(output::note);

    if !headless {
        let mut store = SaveStore::new(SaveFolders::platform_default(), kinds);
        let title = printable(&format!("boxhop: a replay of {}", level.spec().name));
        let viewer = ReplayViewer::new(store.preferences(), replay.first_state(level), replay.tape, playback.report);
        store.take_reports().into_iter().for_each(output::note);
        let (viewer, showing) = arguments.screen.show(&title, viewer)?;
        arguments.screen.report(&showing, viewer.ticks_played())?;
    }
    let Summary { ticks, status, deaths, coins, score, checksum } = &Summary::of(&playback.end);
    if arguments.json {
        output::print(serde_json::json!(Summary::of(&playback.end)))?;
    } else if arguments.headless && !arguments.trace {
        let status = format!("{status:?}").to_lowercase();
        output::print(format!(
            "{status} after {ticks} ticks; deaths {deaths}, coins {coins}, score {score}, checksum {checksum}"
        ))?;
    }
    Ok(u8::from(headless && playback.differs).into())
}

/// A replay and the level to run it on. Flags overrule what its header names.
pub fn open(
    file: &Path,
    level: Option<&Path>,
    flags: &LevelArguments,
    kinds: &Kinds,
    carried: Option<&Bundle>,
    files: &mut Files,
) -> Result<(Replay, Arc<Level>), Problem> {
    let replay = Replay::read(file, files)?;
    let recorded = replay.level.clone().unwrap_or_default();
    let of_game = |path: &Path, files: &mut Files| {
        let game = GameManifest::read(path, kinds, files)?;
        let found = game.level_for_replay(&replay, kinds, files).map_err(|problem| problem.in_file(file.display()))?;
        flags.over(found.name.clone()).load(kinds, files)
    };
    if let Some(game) = level.and_then(|level| GameManifest::find(level, files)) {
        return of_game(&game, files).map(|level| (replay, level));
    } else if let (None, Some(GameLink::Embedded { game, level })) = (level, &recorded.game) {
        let files = &mut Files::from_bundle(carried.cloned().unwrap_or_else(Bundle::built_in));
        if GameManifest::read(GAME_FILE.as_ref(), kinds, files)?.outline.name == *game {
            return of_game(GAME_FILE.as_ref(), files).map(|level| (replay, level));
        }
        let cause =
            format!("this is a run of `{level}` in `{game}`; give that game's folder or that level with `--level`");
        return Err(Problem::new(cause).in_file(file.display()));
    }
    let mut name = level.map_or_else(|| recorded.clone(), |level| LevelName::find(level, files));
    if name.path.as_os_str().is_empty() {
        let cause = replay.damage().unwrap_or("this replay names no level; give one with `--level`".into());
        return Err(Problem::new(cause).in_file(file.display()));
    }
    // Only the user can vouch that something will write to a pipe.
    level.map_or_else(|| files.refuse_pipe(&name.path), |_| Ok(()))?;
    // Another level may be an edited copy, which needs the same legend and room unless it has its own.
    name.legend =
        flags.legend.clone().or(name.legend_in_use(files)).or(recorded.legend.filter(|legend| files.contains(legend)));
    name.legend.as_deref().filter(|_| flags.legend.is_none()).map_or(Ok(()), |legend| files.refuse_pipe(legend))?;
    if name.path.extension() == recorded.path.extension()
        || recorded.path.file_name().is_none() && is_map_file(&name.path)
    {
        (name.room, name.extent) = (recorded.room, recorded.extent);
    }
    let name = flags.over(name);
    let loaded = name.load(kinds, files).map_err(|problem| match level.is_none() && !files.contains(&name.path) {
        true => Problem {
            cause: format!("{}; if the replay's level has moved, give it with `--level`", problem.cause).into(),
            ..problem
        },
        false if level.is_none() && flags.legend.is_none() => files.redact_private_text(problem, file),
        false => problem,
    })?;
    output::mention_notes(&loaded, &name);
    output::mention_art(&loaded, &name);
    Ok((replay, loaded))
}

#[derive(Serialize)]
struct Summary {
    ticks: u32,
    status: Status,
    deaths: u32,
    coins: usize,
    score: u64,
    checksum: String,
}

impl Summary {
    fn of(end: &GameState) -> Self {
        let checksum = format!("{:016x}", end.checksum());
        Self {
            ticks: end.tick(),
            status: end.status(),
            deaths: end.deaths(),
            coins: end.coins(),
            score: end.score(),
            checksum,
        }
    }
}

#[derive(Serialize)]
struct Trace {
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

impl Trace {
    fn of(state: &GameState) -> Self {
        let guy = state.guy();
        let ([x, y], [w, h]) = (guy.position.to_array().map(tiles), guy.size.to_array().map(tiles));
        let [vx, vy] = guy.velocity.to_array().map(|speed| tiles(speed) * f64::from(TICKS_PER_SECOND));
        Self {
            tick: state.tick(),
            x,
            y,
            w,
            h,
            vx,
            vy,
            grounded: guy.grounded,
            status: state.status(),
            state: guy.mode.to_string(),
        }
    }
}
