//! The `boxhop` program. [`run`] parses the command line and calls the module of the chosen command.
//!
//! The commands' errors, notes and results are values, which `messages::commands` puts into words. The doc comments on
//! the argument structs are the text of `--help`.

pub(crate) mod batch;
pub(crate) mod check;
pub(crate) mod console;
pub(crate) mod edit;
pub(crate) mod export;
pub(crate) mod flock;
mod image_users;
pub(crate) mod inspect;
pub(crate) mod level_arguments;
pub(crate) mod level_notes;
#[cfg(test)]
mod manual_tests;
mod moves;
pub(crate) mod new;
pub(crate) mod output_file;
mod paths;
pub(crate) mod play;
pub(crate) mod playtest;
pub(crate) mod render;
pub(crate) mod replay;
pub(crate) mod saved_replays;
mod screen;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::one_line;
use crate::format::Bundle;
use crate::rules::{Kinds, Problem};
use screen::{PROCESS_START, ScreenArguments};

/// The exit code for a wrong command line, an input that can't be used, or an output that can't be written.
const EXIT_ERROR: u8 = 2;

/// A platformer, with tools to build and test your own levels. Run it with no command to play the game.
#[derive(Parser)]
#[command(name = "boxhop", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "\
Examples:
  boxhop
  boxhop edit mine.txt
  boxhop check levels/*")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    screen: ScreenArguments,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    Edit(edit::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Playtest(playtest::Arguments),
    Export(export::Arguments),
    Moves(moves::Arguments),
    Replay(replay::Arguments),
    Render(render::Arguments),
    Inspect(inspect::Arguments),
    Flock(flock::Arguments),
    /// Print a tab-completion script for a shell
    #[command(after_help = "\
Example:
  boxhop completions bash > ~/.local/share/bash-completion/completions/boxhop")]
    Completions {
        /// The shell that will use the script
        shell: clap_complete::Shell,
    },
}

/// Runs the whole `boxhop` program, with every command, for levels that may use any of `kinds`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     boxhop::run(boxhop::kinds::built_in())
/// }
/// ```
pub fn run(kinds: Kinds) -> ExitCode {
    run_command_line(&kinds, None)
}

/// Runs the whole `boxhop` program, as [`run`] does, with your own `game` in place of the built-in one.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let game = boxhop::embed!("$CARGO_MANIFEST_DIR/assets/starter/game");
///     boxhop::run_game(boxhop::kinds::built_in(), game)
/// }
/// ```
pub fn run_game(kinds: Kinds, game: Bundle) -> ExitCode {
    run_command_line(&kinds, Some(&game))
}

/// Runs the command that the process's arguments name, prints its error if it fails, and returns its exit code.
fn run_command_line(kinds: &Kinds, embedded_game: Option<&Bundle>) -> ExitCode {
    LazyLock::force(&PROCESS_START);
    // By default, exceeding the limit on file size kills the process. With a handler the write fails instead, as it
    // does on a full disk, so the half-written file can be removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());

    let cli = parse_arguments_or_exit();
    let outcome = match cli.command {
        None => play::run(&play::Arguments::for_default_game(cli.screen), kinds, embedded_game),
        Some(Command::Play(arguments)) => play::run(&arguments, kinds, embedded_game),
        Some(Command::Edit(arguments)) => edit::run(&arguments, kinds),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(arguments, kinds),
        Some(Command::Playtest(arguments)) => playtest::run(arguments, kinds),
        Some(Command::Export(arguments)) => export::run(&arguments, kinds, embedded_game),
        Some(Command::Moves(arguments)) => moves::run(&arguments, kinds),
        Some(Command::Replay(arguments)) => replay::run(&arguments, kinds, embedded_game),
        Some(Command::Render(arguments)) => render::run(&arguments, kinds, embedded_game),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, kinds),
        Some(Command::Flock(arguments)) => flock::run(&arguments),
        Some(Command::Completions { shell }) => print_completions(shell),
    };
    outcome.unwrap_or_else(|problem| {
        console::print_error(&problem);
        EXIT_ERROR.into()
    })
}

/// Parses the process's arguments. If they are wrong or ask for help, this prints a message and exits.
fn parse_arguments_or_exit() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        // Clap's message quotes the arguments, and a file name can hold terminal control codes. Parsing a cleaned copy
        // gives the same message without them.
        let cleaned = std::env::args_os().map(|argument| one_line(&argument.to_string_lossy()));
        Cli::try_parse_from(cleaned).err().unwrap_or(error).exit()
    })
}

/// Prints the script that lets `shell` complete boxhop's commands and options.
fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode, Problem> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "boxhop", &mut script);
    console::print_line(String::from_utf8_lossy(&script).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
