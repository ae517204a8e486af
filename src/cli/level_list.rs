//! Turns the arguments of a command that takes several levels into files, as a shell may not have.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::MatchOptions;

use super::output;
use crate::format::{Files, GameManifest, GhostFolder, LevelName, describe_companion_file, is_map_file};
use crate::rules::{Kinds, Problem};

/// `arguments`, with each pattern and each folder that is no game replaced by what it holds. A game's damaged ghosts
/// are mentioned.
pub fn expand(arguments: &[PathBuf], kinds: &Kinds) -> Result<Vec<PathBuf>, Problem> {
    let mut named = Vec::new();
    for argument in arguments {
        named.extend(matches_of(argument)?);
    }
    let all_named: BTreeSet<&Path> = named.iter().map(PathBuf::as_path).collect();
    let mut paths = Vec::new();
    for path in &named {
        let is_expanded = is_plain_folder(path) && !is_swept_up(path, &all_named);
        let levels = if is_expanded { levels_in(path) } else { Vec::new() };
        if !levels.is_empty() {
            paths.extend(levels);
        } else if is_expanded && named.len() == 1 {
            return Err(Problem::new("this folder has no game.toml and no level in it").in_file(path.display()));
        } else {
            // A folder among other arguments is skipped later, with a note.
            paths.push(path.clone());
        }
    }
    for path in &paths {
        mention_damaged_ghosts(path, kinds);
    }
    Ok(paths)
}

/// The files that `argument` matches if it is a pattern, or else itself.
fn matches_of(argument: &Path) -> Result<Vec<PathBuf>, Problem> {
    let pattern = argument.to_str().filter(|text| text.contains(['*', '?']) && !argument.exists());
    let Some(pattern) = pattern else { return Ok(vec![argument.into()]) };
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    // A bracket may be part of a folder's name, as in `levels [old]/*`.
    for pattern in [pattern.replace('[', "[[]"), pattern.into()] {
        let found: Vec<PathBuf> = glob::glob_with(&pattern, options).into_iter().flatten().flatten().collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(Problem::new("no file matches this pattern").in_file(pattern))
}

fn is_plain_folder(path: &Path) -> bool {
    let files = Files::default();
    path.is_dir() && GameManifest::find(path, &files).is_none() && !LevelName::find(path, &files).is_built_in
}

/// Whether `folder` is among the arguments only because a `*` matched it along with the files beside it.
fn is_swept_up(folder: &Path, arguments: &BTreeSet<&Path>) -> bool {
    let beside = entries(folder.parent().unwrap_or(folder));
    let is_typed_as_a_folder = folder.to_string_lossy().ends_with(std::path::is_separator);
    !is_typed_as_a_folder
        && beside.iter().any(|path| path == folder)
        && beside.iter().all(|path| arguments.contains(path.as_path()))
        && beside
            .iter()
            .any(|path| !is_plain_folder(path) && describe_companion_file(path, &Files::default()).is_none())
}

/// The levels and games in `folder`. If it has none, those in its subfolders.
fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let is_level = |path: &PathBuf| match path.is_dir() {
        true => GameManifest::find(path, &Files::default()).is_some(),
        false => {
            let is_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
            (is_text || is_map_file(path)) && describe_companion_file(path, &Files::default()).is_none()
        }
    };
    let (levels, others): (Vec<PathBuf>, Vec<PathBuf>) = entries(folder).into_iter().partition(is_level);
    if levels.is_empty() {
        let subfolders = others.iter().filter(|path| path.is_dir() && !path.is_symlink());
        return subfolders.flat_map(|subfolder| levels_in(subfolder)).collect();
    }
    for path in others.iter().filter(|path| describe_companion_file(path, &Files::default()).is_none()) {
        let what = if path.is_dir() { "a folder" } else { "neither a `.txt` file nor an editor's map" };
        output::note(format!("skipped {}, which is {what}", path.display()));
    }
    levels
}

/// What `folder/*` matches, in order.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let names = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut paths: Vec<PathBuf> =
        names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).map(|name| folder.join(name)).collect();
    paths.sort();
    paths
}

fn mention_damaged_ghosts(path: &Path, kinds: &Kinds) {
    let files = &mut Files::without_pixels();
    if let Some(path) = GameManifest::find(path, files)
        && path.with_file_name("ghosts").is_dir()
        && let Ok(game) = GameManifest::read(&path, kinds, files)
    {
        GhostFolder::read(&game, &path, files).notes.into_iter().for_each(output::note);
    }
}
