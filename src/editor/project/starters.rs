//! The files of a new level or a new game.

use std::path::{Path, PathBuf};

use super::workspace::Workspace;
use crate::format::editing::TomlText;
use crate::format::{GAME_FILE, GameManifest, LevelName, built_in_levels, id_from_name, is_map_file};
use crate::rules::{Problem, Value};

/// A floor, a start and a goal, in a level that fills one screen.
pub const NEW_LEVEL: &str = include_str!("../../../assets/starter/blank.txt");
/// The name of a new game's first level.
const FIRST_LEVEL: &str = "level-1.txt";

/// If `name` names nothing that exists, puts a new level or game there, unsaved. A built-in level is copied to a file of
/// its name. Returns the name to open.
pub fn create_if_missing(mut name: LevelName, workspace: &mut Workspace) -> LevelName {
    let files = workspace.files();
    let mut text = NEW_LEVEL;
    if name.is_built_in
        && let Some((file_stem, built_in)) =
            built_in_levels().iter().find(|(known, _)| name.path.as_os_str().eq_ignore_ascii_case(known))
    {
        name = LevelName::new(format!("{file_stem}.txt"));
        text = built_in;
    }
    let names_folder = files.is_folder(&name.path) || name.path.to_string_lossy().ends_with(std::path::is_separator);
    // A file that can't be made is left missing, and so opens with that error.
    if names_folder && GameManifest::find(&name.path, &files).is_none() {
        let level = free_path(&name.path.join(FIRST_LEVEL), "new", workspace);
        _ = workspace.write(&level, Some(NEW_LEVEL.as_bytes().into()));
        _ = create_game(&level, workspace);
    } else if !names_folder && !name.is_built_in && !is_map_file(&name.path) && !files.contains(&name.path) {
        _ = workspace.write(&name.path, Some(text.as_bytes().into()));
    }
    name
}

/// Puts a `game.toml` beside the file `level`, with that as its only level. The game is named after its folder.
pub fn create_game(level: &Path, workspace: &mut Workspace) -> Result<PathBuf, Problem> {
    let game_file = level.with_file_name(GAME_FILE);
    let identity = workspace.identity_of(level);
    let folder_name = identity.parent().and_then(Path::file_name).map(|name| name.to_string_lossy().trim().to_owned());
    let name = folder_name.filter(|name| !name.is_empty()).unwrap_or("My game".into());
    // Players' progress is stored under the id, so two games whose folders have one name must not share it.
    let id =
        format!("{:.40}-{:08x}", id_from_name(&name), egui::Id::unique((&identity, workspace.seed)).value() as u32);

    let mut toml = TomlText::default();
    toml.set(&["name"], &Value::Text(name))?;
    toml.set(&["id"], &Value::Text(id))?;
    crate::format::editing::GameText { toml: &mut toml }
        .add_world("World 1", &level.file_name().unwrap_or_default().to_string_lossy())?;
    workspace.write(&game_file, Some(toml.0.as_bytes().into()))?;
    Ok(game_file)
}

/// Returns `wanted` if no file is there, and otherwise a path beside it whose name also has `word` and perhaps a number.
pub fn free_path(wanted: &Path, word: &str, workspace: &Workspace) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let extension = wanted.extension().map_or(String::new(), |extension| format!(".{}", extension.display()));
    let mut path = wanted.to_owned();
    for number in 1.. {
        if !workspace.has_file(&path) {
            break;
        }
        let suffix = if number == 1 { word.into() } else { format!("{word}-{number}") };
        path = wanted.with_file_name(format!("{stem}-{suffix}{extension}"));
    }
    path
}
