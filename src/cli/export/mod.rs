//! `boxhop export`: writes a game or a level as one web page.

pub mod wasm;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::{Compression, write::GzEncoder};

use super::console;
use super::level_arguments::LevelArguments;
use super::level_notes::{print_game_level_notes, reading_note};
use super::output_file::{OutputFile, Overwrite};
use super::paths::{containing_folder, has_extension};
use crate::check::{Options, Verdict, check};
use crate::engine::one_line;
use crate::format::{Bundle, Files, GameManifest, GameOutline, id_from_name};
use crate::rules::{Detail, GameState, Kinds, Problem};
use crate::screens::{Campaign, CampaignLevel};

/// The number of states that is searched in each level, to warn of one that can't be won.
const QUICK_CHECK_STATES: u64 = 20_000;

/// Write a game or a level as one HTML file, which plays in a browser with no network
#[derive(clap::Args)]
#[command(after_help = "\
The first export compiles boxhop to WebAssembly with cargo, which takes a minute or two.

Examples:
  boxhop export my-game -o my-game.html
  boxhop export cave.tmx -o cave.html")]
pub struct Arguments {
    /// The game's folder or the level to export [default: the built-in game]
    #[arg(value_name = "GAME|LEVEL")]
    input: Option<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// The folder of your crate, if this program has its own kinds or abilities [default: the crate that `cargo run` is
    /// running]
    #[arg(long = "crate", value_name = "DIR")]
    crate_folder: Option<PathBuf>,
    #[command(flatten)]
    level_options: LevelArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// Why `boxhop export` refuses to write a page.
#[derive(Debug)]
pub enum ExportError {
    OutputIsNotHtml,
    /// An image that the game shows couldn't be read. The text is the note that says which, and why.
    MissingArt(String),
}

impl Detail for ExportError {}

/// A remark that `boxhop export` prints.
#[derive(Debug)]
pub enum ExportNote {
    /// The game stores progress under an id made from its name, so renaming it would hide that progress.
    GameHasNoId {
        game_file: PathBuf,
        id: String,
    },
    /// The page includes something from a file outside the game's folder.
    OutsideFile(PathBuf),
    Unwinnable {
        level_key: String,
        reason: String,
    },
    Written {
        page: PathBuf,
        bytes: usize,
    },
}

/// A game that has been loaded for export.
struct LoadedGame {
    game: Campaign,
    /// The files that were read.
    inputs: Files,
    notes: Vec<ExportNote>,
}

/// Loads the game or the level, builds the WebAssembly program for it, and writes both as one page.
pub fn run(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<ExitCode, Problem> {
    write_page(arguments, kinds, embedded_game, console::print_note)?;
    Ok(ExitCode::SUCCESS)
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
    if !has_extension(page_path, &["html", "htm"]) {
        return Err(Problem::new(ExportError::OutputIsNotHtml).in_file(page_path.display()));
    }
    let LoadedGame { game, inputs, notes } = load_input(arguments, kinds, embedded_game)?;
    if let Some(note) = inputs.unread_images.first() {
        return Err(Problem::new(ExportError::MissingArt(note.to_string())));
    }
    let page_file = OutputFile::for_page(page_path, &inputs, arguments.overwrite)?;

    console::print_notes(&game.notes);
    for note in notes {
        on_note(note);
    }
    print_game_level_notes(&game);
    for note in game.levels.iter().filter_map(unwinnable_note) {
        on_note(note);
    }

    let program = wasm::build_for_kinds(kinds, arguments.crate_folder.as_deref())?;
    let page = fill_page_template(&game.outline.name, &program, &game.pack()?);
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
    let level = name.load(kinds, &mut inputs)?;
    console::print_notes(reading_note(&level, &name));

    let title = level.spec().name.clone();
    let music = name.tune(kinds, &mut inputs);
    let game = Campaign {
        outline: GameOutline { id: id_from_name(&title), name: title, music, ..GameOutline::default() },
        levels: vec![CampaignLevel { key: name.key(), name, world: 0, level, ghost: Default::default() }],
        ..Campaign::default()
    };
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

/// Returns a note if a quick check shows that a level can't be won. That isn't an error, since a toy may have no goal.
fn unwinnable_note(entry: &CampaignLevel) -> Option<ExportNote> {
    let reason = match check(&GameState::new(entry.level.clone()), &Options::states(QUICK_CHECK_STATES)) {
        Ok(report) if report.verdict == Verdict::Unbeatable => report.reason,
        Ok(_) => return None,
        Err(problem) => problem.cause.to_string(),
    };
    Some(ExportNote::Unwinnable { level_key: entry.key.clone(), reason })
}

/// Returns the HTML of a page that holds the WebAssembly `program` and the `packed_game` for it to play.
fn fill_page_template(title: &str, program: &[u8], packed_game: &[u8]) -> String {
    let title_html = one_line(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // The title goes in last, so that a title such as "{{pack}}" isn't taken for a placeholder.
    include_str!("../../page/page.html")
        .replacen("{{script}}", crate::page::SCRIPT, 1)
        .replacen("{{pack}}", &gzip_as_base64(packed_game), 1)
        .replacen("{{module}}", &gzip_as_base64(program), 1)
        .replacen("{{title}}", &title_html, 1)
}

/// Compresses `bytes` with gzip and encodes the result as base64, so that it can be embedded in HTML.
fn gzip_as_base64(bytes: &[u8]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    let compressed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(compressed.expect("writing to memory can't fail"))
}
