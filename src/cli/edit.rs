//! `boxhop edit`: opens the editor.

use std::path::PathBuf;
use std::process::ExitCode;

use super::level_arguments::LevelArguments;
use crate::format::{Files, GameManifest, LevelName};
use crate::rules::{Detail, Kinds, Problem};

/// The level that is opened if none is named.
const DEFAULT_LEVEL: &str = "my-level.txt";

/// Paint, tune and play a level or a game in one window
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  boxhop edit cave.txt
  boxhop edit my-game/
  boxhop edit my-map.tmx")]
pub struct Arguments {
    /// A text level, a Tiled or LDtk map, or a game's folder. A text level or a folder that doesn't exist is made at the first
    /// save [default: my-level.txt]
    #[arg(value_name = "LEVEL|GAME")]
    input: Option<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    /// Play no sound
    #[arg(long)]
    mute: bool,
    /// When you quit, print a line of JSON with the number of frames and ticks, and their timing
    #[arg(long)]
    stats: bool,
}

/// Why the editor can't be opened.
#[derive(Debug)]
pub enum EditCommandError {
    /// This program was built without the `editor` feature.
    #[cfg(not(has_editor))]
    NotBuiltIn,
    /// A built-in level that is made of several files has no one file to be copied to.
    BuiltInMap,
}

impl Detail for EditCommandError {}

/// The note that the editor was closed with unsaved changes to these files.
#[cfg(has_editor)]
pub struct UnsavedChanges(pub Vec<PathBuf>);

pub fn run(arguments: &Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    let name = arguments.level_options.level_name(&arguments.input.clone().unwrap_or_else(default_level));
    if GameManifest::find(&name.path, &Files::default()).is_some() {
        arguments.level_options.refuse_for_game()?;
    }
    if name.is_built_in
        && !crate::format::built_in_levels().iter().any(|(known, _)| name.path.as_os_str().eq_ignore_ascii_case(known))
    {
        return Err(Problem::new(EditCommandError::BuiltInMap).in_file(name));
    }
    open(name, kinds, arguments.mute, arguments.stats)
}

/// Returns the path of the level to edit if none is named. It is in the working folder if that can be written to, which it
/// often can't for a program that was started from the desktop.
pub fn default_level() -> PathBuf {
    match std::env::home_dir() {
        Some(home) if crate::frontend::check_writable(DEFAULT_LEVEL.as_ref()).is_err() => home.join(DEFAULT_LEVEL),
        _ => DEFAULT_LEVEL.into(),
    }
}

/// Edits `name` until the window is closed.
#[cfg(has_editor)]
pub fn open(name: LevelName, kinds: &Kinds, mute: bool, prints_stats: bool) -> Result<ExitCode, Problem> {
    use super::screen::{PROCESS_START, SessionStats};

    let export_kinds = kinds.clone();
    let exporter: crate::frontend::Exporter =
        std::sync::Arc::new(move |source, page| super::export::for_editor(source, page, &export_kinds));
    let ended = crate::frontend::run_editor(name, kinds, &exporter, mute, *PROCESS_START);
    let (frames, unsaved) = ended.map_err(|cause| Problem::new(cause.to_string()))?;
    if !unsaved.is_empty() {
        super::console::print_note(UnsavedChanges(unsaved));
    }
    if prints_stats {
        SessionStats::ending_now(frames).print(0)?;
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(has_editor))]
pub fn open(_: LevelName, _: &Kinds, _: bool, _: bool) -> Result<ExitCode, Problem> {
    Err(Problem::new(EditCommandError::NotBuiltIn))
}
