//! `boxhop export`: writes a game or a level as one web page, a level as a Tiled map, or the editor as a page.

pub mod wasm;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::console;
use super::level_arguments::LevelArguments;
use super::level_notes::{print_game_level_notes, reading_note};
use super::output_file::{OutputFile, Overwrite};
use super::paths::{containing_folder, has_extension};
use crate::format::{Bundle, Files, GameManifest, write_tiled_map};
use crate::page::export::{ExportError, ExportNote, game_of_one_level, game_page, require_all_art, unwinnable_note};
use crate::rules::{Kinds, Problem};
use crate::screens::Campaign;

/// Write a game or a level as one web page, a level as a Tiled map, or the editor as a web page
#[derive(clap::Args)]
#[command(after_help = "\
Unless this program is a download, its first page is compiled with cargo, which takes a few minutes.

Examples:
  boxhop export my-game -o my-game.html
  boxhop export cave.tmx -o cave.html
  boxhop export cave.txt -o tiled/cave.tmx
  boxhop export --editor -o editor.html")]
pub struct Arguments {
    /// The game's folder or the level to export [default: the built-in game]
    #[arg(value_name = "GAME|LEVEL")]
    input: Option<PathBuf>,
    /// The file to write: a page that ends in .html, or a Tiled map that ends in .tmx
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the editor itself as a page
    #[arg(long, conflicts_with_all = ["input", "legend", "room", "from"])]
    editor: bool,
    /// The folder of your crate, if this program has its own kinds or abilities [default: the crate that `cargo run` is
    /// running]
    #[arg(long = "crate", value_name = "DIR")]
    crate_folder: Option<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// A game that has been loaded for export.
struct LoadedGame {
    game: Campaign,
    /// The files that were read.
    inputs: Files,
    notes: Vec<ExportNote>,
}

/// Writes what `arguments` ask for.
pub fn run(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let output = &arguments.output;
    match (arguments.editor, has_extension(output, &["html", "htm"])) {
        (true, true) => write_editor_page(arguments, kinds)?,
        (true, false) => return Err(Problem::new(ExportError::EditorIsNotHtml).in_file(output.display())),
        (false, true) => write_page(arguments, kinds, embedded_game, console::print_note)?,
        (false, false) if has_extension(output, &["tmx"]) => write_map(arguments, kinds)?,
        (false, false) => return Err(Problem::new(ExportError::UnknownExtension).in_file(output.display())),
    }
    Ok(ExitCode::SUCCESS)
}

fn write_editor_page(arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let page_file = OutputFile::for_page(&arguments.output, &Files::default(), arguments.overwrite)?;
    let page = wasm::editor_page(kinds, arguments.crate_folder.as_deref())?;
    page_file.write(page.as_bytes())?;
    console::print_note(ExportNote::Written { page: arguments.output.clone(), bytes: page.len() });
    Ok(())
}

/// Writes a level as a Tiled map. If any of its files may not be written, none is.
fn write_map(arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let mut inputs = Files::default();
    let input = arguments.input.as_ref().filter(|input| GameManifest::find(input, &inputs).is_none());
    let name = arguments.level_options.level_name(input.ok_or_else(|| Problem::new(ExportError::MapOfGame))?);
    let level = name.load(kinds, &mut inputs)?;
    let files = write_tiled_map(&level, &arguments.output, kinds, &inputs).map_err(|problem| problem.in_file(&name))?;
    let mut outputs = Vec::new();
    for (path, bytes) in &files {
        outputs.push((OutputFile::for_editable_file(path, bytes, &inputs, arguments.overwrite)?, bytes));
    }
    for (output, bytes) in outputs {
        output.write(bytes)?;
    }
    console::print_note(ExportNote::MapWritten(files.into_iter().map(|(path, _)| path).collect()));
    Ok(())
}

/// Exports what is open in the editor to `page`. Returns the notes that its author should read before they publish it.
#[cfg(has_editor)]
pub fn for_editor(source: &crate::editor::ExportSource, page: &Path, kinds: &Kinds) -> Result<Vec<String>, Problem> {
    use crate::editor::ExportSource;

    let (input, level_options) = match source {
        ExportSource::Game(game_file) => (game_file.clone(), LevelArguments::default()),
        ExportSource::Level(name) => (name.path.clone(), LevelArguments::that_give(name)),
    };
    let arguments = Arguments {
        input: Some(input),
        output: page.into(),
        editor: false,
        crate_folder: None,
        level_options,
        overwrite: Overwrite::default(),
    };
    let mut notes = Vec::new();
    write_page(&arguments, kinds, None, |note| {
        if !matches!(note, ExportNote::Written { .. }) {
            notes.push(note.to_string());
        }
    })?;
    Ok(notes)
}

/// Writes the page that `arguments` ask for, and passes each remark about it to `on_note`.
fn write_page(
    arguments: &Arguments,
    kinds: &Kinds,
    embedded_game: Option<&Bundle>,
    mut on_note: impl FnMut(ExportNote),
) -> Result<(), Problem> {
    let page_path = &arguments.output;
    let LoadedGame { game, inputs, notes } = load_input(arguments, kinds, embedded_game)?;
    require_all_art(&inputs)?;
    let page_file = OutputFile::for_page(page_path, &inputs, arguments.overwrite)?;

    console::print_notes(&game.notes);
    for note in notes {
        on_note(note);
    }
    print_game_level_notes(&game);
    for note in game.levels.iter().filter_map(unwinnable_note) {
        on_note(note);
    }

    let page = game_page(&game, &wasm::game_module(kinds, arguments.crate_folder.as_deref())?)?;
    page_file.write(page.as_bytes())?;
    on_note(ExportNote::Written { page: page_path.clone(), bytes: page.len() });
    Ok(())
}

/// Loads what is to be exported: the level or the game that the user named, or else the program's own game.
fn load_input(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<LoadedGame, Problem> {
    if let Some(input) = &arguments.input {
        let Some(game_file) = GameManifest::find(input, &Files::default()) else {
            return load_single_level(input, &arguments.level_options, kinds);
        };
        arguments.level_options.refuse_for_game()?;
        return load_game(&game_file, kinds);
    }
    arguments.level_options.refuse_for_game()?;
    let mut inputs = Files::default();
    let game = match embedded_game {
        Some(bundle) => {
            inputs = Files::from_bundle(bundle.clone());
            Campaign::from_bundle_files(&mut inputs, kinds)?
        }
        None => Campaign::built_in(kinds)?,
    };
    Ok(LoadedGame { game, inputs, notes: Vec::new() })
}

/// Loads the game in `game_file` for export. It fails if a world needs more coins than the player can get.
fn load_game(game_file: &Path, kinds: &Kinds) -> Result<LoadedGame, Problem> {
    let mut inputs = Files::default();
    let manifest = GameManifest::read(game_file, kinds, &mut inputs)?;
    manifest.check_reachable_coins(kinds, &inputs)?;
    let game = Campaign::read(game_file, kinds, &mut inputs)?;

    let mut notes = Vec::new();
    if !manifest.has_own_id {
        notes.push(ExportNote::GameHasNoId { game_file: game_file.into(), id: manifest.outline.id });
    }
    notes.extend(outside_file_notes(game_file, &inputs));
    Ok(LoadedGame { game, inputs, notes })
}

/// Loads one level for export, as a game that has only that level and no worlds.
fn load_single_level(path: &Path, level_options: &LevelArguments, kinds: &Kinds) -> Result<LoadedGame, Problem> {
    let mut inputs = Files::default();
    let name = level_options.level_name(path);
    let game = game_of_one_level(name, kinds, &mut inputs)?;
    console::print_notes(reading_note(&game.levels[0].level, &game.levels[0].name));

    // If the level belongs to a game, anything in the game's folder is expected to be in the page.
    let game_file = inputs.paths.iter().find(|&input| GameManifest::find(input, &inputs).as_ref() == Some(input));
    let notes = outside_file_notes(game_file.map_or(path, PathBuf::as_path), &inputs);
    Ok(LoadedGame { game, inputs, notes })
}

/// Returns a note for each of `inputs` that isn't inside the folder of `main_file`, after following symbolic links.
///
/// An exported page embeds what was read, so the notes warn the user before they publish something from elsewhere on
/// their disk.
fn outside_file_notes(main_file: &Path, inputs: &Files) -> Vec<ExportNote> {
    let Some(Ok(folder)) = containing_folder(main_file).map(|folder| folder.canonicalize()) else { return Vec::new() };
    let mut outside = BTreeSet::new();
    for path in inputs.paths.iter().filter(|path| path.is_file()) {
        if let Ok(real_path) = path.canonicalize()
            && !real_path.starts_with(&folder)
        {
            outside.insert(real_path);
        }
    }
    outside.into_iter().map(ExportNote::OutsideFile).collect()
}
