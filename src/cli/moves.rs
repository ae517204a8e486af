//! `boxhop moves`: prints the player's moves in another engine's units.

use std::path::PathBuf;
use std::process::ExitCode;

use super::console;
use super::level_arguments::LevelArguments;
use crate::format::{Files, GameManifest, MoveRange, MoveSheet};
use crate::rules::{GameState, Kinds, Problem};

/// Print a level's moves in pixels and seconds, for another engine, and how far they carry
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boxhop moves cave.txt
  boxhop moves tight --tile 8 --json")]
pub struct Arguments {
    /// A text level, a map, the name of a built-in level, or a game, whose first level is used
    level: PathBuf,
    /// The side of a tile in the other engine
    #[arg(long, value_name = "PIXELS", default_value = "16", value_parser = clap::value_parser!(u32).range(1..=4096))]
    tile: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level_options: LevelArguments,
}

pub fn run(arguments: &Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    let mut files = Files::without_pixels();
    let name = match GameManifest::find(&arguments.level, &files) {
        Some(game_file) => {
            arguments.level_options.refuse_for_game()?;
            GameManifest::read(&game_file, kinds, &mut files)?.levels.swap_remove(0).name
        }
        None => arguments.level_options.level_name(&arguments.level),
    };
    let level = name.load(kinds, &mut files)?;
    let range = MoveRange::of(&level);
    let sheet = MoveSheet::new(&GameState::new(level), arguments.tile.into(), Some(range));
    if arguments.json {
        console::print_json(&sheet)?;
    } else {
        console::print_line(sheet)?;
    }
    Ok(ExitCode::SUCCESS)
}
