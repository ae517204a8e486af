//! `boxhop play`, and `boxhop` with no command: plays a level or a game.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;
use std::{panic, thread};

use super::level_arguments::LevelArguments;
use super::level_notes::{print_game_level_notes, print_level_notes};
use super::output_file::{OutputFile, Overwrite};
use super::screen::{ScreenArguments, SessionStats};
use super::{console, edit};
use crate::engine::printable;
use crate::format::{Bundle, Files, GameManifest, LevelName, MapDefect};
use crate::frontend::Host;
use crate::rules::{Kinds, Problem};
use crate::screens::{Campaign, EditorOffer};

/// Play a level or a game. It is reloaded and playtested whenever you save one of its files
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  boxhop play sandbox
  boxhop play my-map.tmx --record run.replay")]
pub struct Arguments {
    /// A text level, a Tiled or LDtk map, a game's folder, or the name of a built-in level [default: the built-in game]
    level: Option<PathBuf>,
    /// When you quit, write your latest run as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    #[command(flatten)]
    screen: ScreenArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Arguments {
    /// Returns the arguments for `boxhop` with no command, which plays the program's own game.
    pub fn for_default_game(screen: ScreenArguments) -> Self {
        Self { screen, ..Self::default() }
    }

    /// Checks that the file named by `--record` may be written. Returns `None` if that option wasn't given.
    fn record_file(&self, inputs: &Files) -> Result<Option<OutputFile>, Problem> {
        self.record.as_deref().map(|path| OutputFile::for_replay(path, inputs, self.overwrite)).transpose()
    }
}

/// Why `--record` wrote nothing.
#[derive(Debug)]
pub enum NothingRecorded {
    /// No button was pressed, and the file holds an earlier recording.
    NoButtonPressed,
    NoLevelPlayed,
}

/// What is left when the user has quit playing.
struct FinishedSession {
    host: Host,
    stats: SessionStats,
    record_file: Option<OutputFile>,
}

/// Plays the chosen level or game until the user quits, then writes the recording and the statistics if asked to.
pub fn run(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let session = match &arguments.level {
        None => play_default_game(embedded_game, arguments, kinds)?,
        Some(path) => match GameManifest::find(path, &Files::default()) {
            Some(game_file) => play_game(game_file, arguments, kinds)?,
            None => match play_level(path, arguments, kinds) {
                Ok(session) => session,
                Err(problem) => {
                    let name = arguments.level_options.level_name(path);
                    if arguments.screen.terminal || !can_be_mended_in_editor(&name, kinds) {
                        return Err(problem);
                    }
                    // If the editor can't be opened either, the map's problem is the more useful one.
                    return open_editor(name, arguments, kinds).map_err(|_| problem);
                }
            },
        },
    };

    let (app, notices) = session.host.finish();
    let ticks_played = app.ticks_played();
    console::print_notes(notices);
    let level_to_edit = app.wants_editor().then(|| match (&arguments.level, app.recording()) {
        (Some(_), Some(run)) => run.name,
        _ => LevelName::new(edit::default_level()),
    });
    if let Some(file) = session.record_file {
        match app.latest_played_run() {
            None => console::print_note(NothingRecorded::NoLevelPlayed),
            Some(run) if !run.is_played() && file.has_content() => {
                console::print_note(NothingRecorded::NoButtonPressed);
            }
            Some(run) => file.write_replay(&run.replay())?,
        }
    }
    arguments.screen.print_stats(&session.stats, ticks_played)?;
    level_to_edit.map_or(Ok(ExitCode::SUCCESS), |name| open_editor(name, arguments, kinds))
}

fn open_editor(name: LevelName, arguments: &Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    edit::open(name, kinds, arguments.screen.mute, false)
}

/// Plays the single level at `path` until the user quits, reloading it whenever its files are saved.
fn play_level(path: &Path, arguments: &Arguments, kinds: &Kinds) -> Result<FinishedSession, Problem> {
    let mut files = Files::default().with_cache();
    // Taken before reading, so that a save during the load still causes a reload.
    let read_at = SystemTime::now();
    let name = arguments.level_options.level_name(path);
    let level = name.load(kinds, &mut files)?;
    let record_file = arguments.record_file(&files)?;

    print_level_notes(&level, &name);
    let title = printable(&format!("boxhop: {}", level.spec().name));
    let (host, stats) = arguments.screen.show(&title, Host::for_level(&name, level, &files, read_at, kinds))?;
    Ok(FinishedSession { host, stats, record_file })
}

/// Returns whether the map `name` fails to load only because none of its tiles, or all of them, were taken for ground. The
/// designer can correct that in the editor.
fn can_be_mended_in_editor(name: &LevelName, kinds: &Kinds) -> bool {
    let roles = name.role_map(kinds, &mut Files::without_pixels());
    roles.is_ok_and(|roles| matches!(roles.defect, Some(MapDefect::NoGround | MapDefect::NoAir)))
}

/// Plays the game described by `game_file` until the user quits, reloading it whenever its files are saved.
fn play_game(game_file: PathBuf, arguments: &Arguments, kinds: &Kinds) -> Result<FinishedSession, Problem> {
    let mut files = Files::default().with_cache();
    let read_at = SystemTime::now();
    let game = Campaign::read(&game_file, kinds, &mut files)?;
    let record_file = arguments.record_file(&files)?;
    arguments.level_options.refuse_for_game()?;

    console::print_notes(&game.notes);
    print_game_level_notes(&game);
    let title = printable(&game.outline.name);
    let host = Host::for_campaign(game, kinds).reload_game_on_save(game_file, &files, read_at, kinds);
    let (host, stats) = arguments.screen.show(&title, host)?;
    Ok(FinishedSession { host, stats, record_file })
}

/// Plays the program's own game until the user quits. That is `embedded_game`, or else a game beside the program, or else
/// boxhop's built-in game.
fn play_default_game(
    embedded_game: Option<&Bundle>,
    arguments: &Arguments,
    kinds: &Kinds,
) -> Result<FinishedSession, Problem> {
    let record_file = arguments.record_file(&Files::default())?;
    arguments.level_options.refuse_for_game()?;
    let own_game = match (embedded_game, game_beside_program()) {
        (Some(bundle), _) => Some(Campaign::from_bundle(bundle, kinds)?),
        (None, Some(game_file)) => Some(Campaign::read(&game_file, kinds, &mut Files::default())?),
        (None, None) => None,
    };
    let (host, stats) = match own_game {
        Some(game) => {
            console::print_notes(&game.notes);
            print_game_level_notes(&game);
            arguments.screen.show(&printable(&game.outline.name), Host::for_campaign(game, kinds))?
        }
        // The built-in game has no notes to print first, so it can load while the window opens.
        None => thread::scope(|scope| {
            let loading = scope.spawn(|| Campaign::built_in(kinds));
            arguments.screen.open_and_show("boxhop", || {
                let game = loading.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
                Ok(Host::for_campaign(game, kinds).with_editor(EditorOffer::NewLevel))
            })
        })?,
    };
    Ok(FinishedSession { host, stats, record_file })
}

/// Returns the `game.toml` in the program's own folder, which is how a designer hands out a game.
fn game_beside_program() -> Option<PathBuf> {
    GameManifest::find(std::env::current_exe().ok()?.parent()?, &Files::default())
}
