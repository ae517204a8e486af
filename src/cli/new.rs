//! `boxhop new`: creates a starter level or game.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::console;
use super::output_file::OutputError;
use super::paths::{WILDCARDS, ends_with_separator};
use crate::format::{Bundle, id_from_name, is_map_file};
use crate::rules::{Detail, Problem};

/// The name of the game in the starter's `game.toml`.
const STARTER_GAME_NAME: &str = "My game";

/// Create a starter level or game, with comments that explain its settings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boxhop new mine.txt && boxhop play mine.txt
  boxhop new my-game/ && boxhop play my-game")]
pub struct Arguments {
    /// The level file to create. End the name with `/` to create a game in that folder. No existing file is replaced
    file: PathBuf,
}

/// Why `boxhop new` refuses a name.
#[derive(Debug)]
pub enum NewError {
    /// The name has `*` or `?` in it, so other commands and shells would take it for a pattern.
    HasWildcard,
    /// The name has the extension of a Tiled or LDtk file, but the starter level is text.
    HasMapExtension,
    IsFolder,
    AlreadyExists,
}

impl Detail for NewError {}

/// Advice that `boxhop new` prints after it has succeeded.
#[derive(Debug)]
pub enum NewNote {
    /// The name has no extension, so the user may have meant to create a game.
    CreatedOnlyOneLevel,
    HowToPlay(PathBuf),
}

/// Creates a starter game if the given name ends with `/`, and otherwise a starter level.
pub fn run(Arguments { file }: &Arguments) -> Result<ExitCode, Problem> {
    let refuse = |error: NewError| Err(Problem::new(error).in_file(file.display()));
    // Folders that exist already may be called anything.
    let new_parts = file.ancestors().take_while(|path| !path.exists());
    if new_parts.filter_map(Path::file_name).any(|name| name.to_string_lossy().contains(WILDCARDS)) {
        return refuse(NewError::HasWildcard);
    }

    if ends_with_separator(file) {
        create_game(file)?;
    } else if is_map_file(file) {
        return refuse(NewError::HasMapExtension);
    } else {
        create_file(file, include_bytes!("../../assets/starter/level.txt"))?;
        if file.extension().is_none() {
            console::print_note(NewNote::CreatedOnlyOneLevel);
        }
    }
    console::print_note(NewNote::HowToPlay(file.clone()));
    Ok(ExitCode::SUCCESS)
}

/// Copies the starter game into `folder`, named after that folder. If any file can't be created, none is left behind.
fn create_game(folder: &Path) -> Result<(), Problem> {
    let to_problem = |cause| OutputError::CannotCreateFolder(cause).at(folder);
    fs::create_dir_all(folder).map_err(to_problem)?;
    // The folder may have been typed as `./`, which has no name.
    let real_folder = folder.canonicalize().map_err(to_problem)?;
    let name_and_id = name_and_id_settings(&real_folder.file_name().unwrap_or_default().to_string_lossy());

    let assets = Bundle::built_in();
    let mut created = Vec::new();
    for (asset_path, bytes) in assets.iter() {
        let Ok(path_in_game) = asset_path.strip_prefix("starter/game") else { continue };
        let path = folder.join(path_in_game);
        let text = String::from_utf8_lossy(bytes).replace(&format!("\"{STARTER_GAME_NAME}\""), &name_and_id);
        if let Err(problem) = create_file(&path, text.as_bytes()) {
            for path in created {
                _ = fs::remove_file(path);
            }
            return Err(problem);
        }
        created.push(path);
    }
    Ok(())
}

/// Returns the TOML that follows `name = ` in a new `game.toml`: the game's quoted name, then a line with a unique `id`.
fn name_and_id_settings(folder_name: &str) -> String {
    let name = match folder_name.trim() {
        "" => STARTER_GAME_NAME,
        name => name,
    };
    let random = RandomState::new().hash_one(name) as u32;
    format!(
        "{}\n# Players' progress is stored under this id. Keep it if you rename the game, and change it in a copy.\n\
         id = \"{:.40}-{random:08x}\"",
        toml::Value::from(name),
        id_from_name(name),
    )
}

/// Creates a file that holds `bytes`. It fails if anything exists at `path` already.
fn create_file(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let refuse = |error: NewError| Err(Problem::new(error).in_file(path.display()));
    let mut file = match File::create_new(path) {
        Ok(file) => file,
        Err(_) if path.is_dir() => return refuse(NewError::IsFolder),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return refuse(NewError::AlreadyExists),
        Err(cause) => return Err(OutputError::CannotWrite(cause).at(path)),
    };
    if let Err(cause) = file.write_all(bytes).and_then(|()| file.sync_all()) {
        // A half-written file would make the next attempt fail too.
        drop(file);
        _ = fs::remove_file(path);
        return Err(OutputError::CannotWrite(cause).at(path));
    }
    Ok(())
}
