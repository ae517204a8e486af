//! The `boxhop` program: [`run`], and a file for each command.

mod arguments;
mod check;
mod export;
mod flock;
mod inspect;
mod level_list;
mod new;
mod output;
mod output_file;
mod play;
mod playtest;
mod render;
mod replay;
mod saved_replays;
mod searching;
mod used_files;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::one_line;
use crate::format::Bundle;
use crate::rules::{Kinds, Problem};
use arguments::{START, ScreenArguments};
use output::BAD_INPUT;

/// A platformer, and a place to try out platformer ideas. With no command, it starts the game.
#[derive(Parser)]
#[command(name = "boxhop", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  boxhop\n  boxhop new mine.txt && boxhop play mine.txt\n  boxhop check levels/*")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    screen: ScreenArguments,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Playtest(playtest::Arguments),
    Export(export::Arguments),
    Replay(replay::Arguments),
    Render(render::Arguments),
    Inspect(inspect::Arguments),
    Flock(flock::Arguments),
    /// Print a script that completes boxhop's commands in a shell
    #[command(after_help = "Example:\n  boxhop completions bash > ~/.local/share/bash-completion/completions/boxhop")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// The whole program, with every command, for levels that may use `kinds`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     boxhop::run(boxhop::kinds::built_in())
/// }
/// ```
pub fn run(kinds: Kinds) -> ExitCode {
    run_with(kinds, None)
}

/// The same, with a game of your own in place of the built-in one.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     let game = boxhop::embed!("$CARGO_MANIFEST_DIR/assets/starter/game");
///     boxhop::run_game(boxhop::kinds::built_in(), game)
/// }
/// ```
pub fn run_game(kinds: Kinds, game: Bundle) -> ExitCode {
    run_with(kinds, Some(&game))
}

fn run_with(kinds: Kinds, game: Option<&Bundle>) -> ExitCode {
    LazyLock::force(&START);
    // Past a limit on a file's size, a write then fails as on a full disk, and can be tidied up.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // The message quotes arguments, which may be any file's name.
        let shown = std::env::args_os().map(|argument| one_line(&argument.to_string_lossy()));
        Cli::try_parse_from(shown).err().unwrap_or(error).exit()
    });
    let outcome = match cli.command {
        None => play::run(&play::Arguments::campaign(cli.screen), &kinds, game),
        Some(Command::Play(arguments)) => play::run(&arguments, &kinds, game),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(arguments, &kinds),
        Some(Command::Playtest(arguments)) => playtest::run(arguments, &kinds),
        Some(Command::Export(arguments)) => export::run(&arguments, &kinds, game),
        Some(Command::Replay(arguments)) => replay::run(&arguments, &kinds, game),
        Some(Command::Render(arguments)) => render::run(&arguments, &kinds, game),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, &kinds),
        Some(Command::Flock(arguments)) => flock::run(&arguments),
        Some(Command::Completions { shell }) => completions(shell),
    };
    outcome.unwrap_or_else(|problem| {
        output::error(&problem);
        BAD_INPUT.into()
    })
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Problem> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "boxhop", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
