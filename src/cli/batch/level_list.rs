//! Turns the `LEVEL` arguments of `check` and `playtest` into a list of level files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::MatchOptions;

use crate::cli::console;
use crate::cli::paths::{ends_with_separator, has_extension, is_pattern, visible_entries};
use crate::format::{CompanionFile, Files, GameManifest, GhostFolder, LevelName, describe_companion_file, is_map_file};
use crate::rules::{Detail, Kinds, Problem};

/// Why the `LEVEL` arguments lead to no level.
#[derive(Debug)]
pub enum LevelListError {
    PatternMatchesNothing,
    FolderHasNoLevels,
    NoneIsALevel,
}

impl Detail for LevelListError {}

/// A note that a path isn't searched.
#[derive(Debug)]
pub struct SkippedPath {
    pub path: PathBuf,
    pub reason: SkipReason,
}

/// Why a path isn't searched as a level.
#[derive(Debug)]
pub enum SkipReason {
    Folder,
    /// The file is in a folder of levels, but is neither a `.txt` file nor a map.
    UnknownExtension,
    /// The file is a level of a game that is among the arguments too.
    PartOfListedGame,
    /// The file is of a sort that accompanies levels, such as a legend or a tileset.
    Companion(CompanionFile),
}

/// Turns the `LEVEL` arguments of a command into a list of files. Each pattern is replaced by its matches, and each
/// folder that isn't a game by the levels in it.
///
/// For each game among them, it also prints a note about any damaged ghost, which is a recorded run that players can
/// race.
pub fn expand(arguments: &[PathBuf], kinds: &Kinds) -> Result<Vec<PathBuf>, Problem> {
    let mut named = Vec::new();
    for argument in arguments {
        if is_pattern(argument) {
            named.extend(files_matching(&argument.to_string_lossy())?);
        } else {
            named.push(argument.clone());
        }
    }

    let all_named: BTreeSet<&Path> = named.iter().map(PathBuf::as_path).collect();
    let mut paths = Vec::new();
    for path in &named {
        let should_expand = is_plain_folder(path) && !was_matched_by_accident(path, &all_named);
        let levels = if should_expand { levels_in_folder(path) } else { Vec::new() };
        if !levels.is_empty() {
            paths.extend(levels);
        } else if should_expand && named.len() == 1 {
            return Err(Problem::new(LevelListError::FolderHasNoLevels).in_file(path.display()));
        } else {
            // If this is a folder, `without_non_levels` skips it later with a note.
            paths.push(path.clone());
        }
    }
    for path in &paths {
        note_damaged_ghosts(path, kinds);
    }
    Ok(paths)
}

/// Returns `paths` without those that are known not to be levels, and prints a note for each one left out.
///
/// A single path is always kept, so that loading it can explain what is wrong with it.
pub fn without_non_levels<'a>(paths: &'a [PathBuf], kinds: &Kinds) -> Result<Vec<&'a Path>, Problem> {
    if let [only] = paths {
        return Ok(vec![only]);
    }
    let disk = Files::default();
    let mut games = BTreeSet::new();
    let mut levels_of_games = BTreeSet::new();
    for path in paths {
        let Some(game_file) = find_boxhop_game(path) else { continue };
        games.insert(path);
        if let Ok(game) = GameManifest::read(&game_file, kinds, &mut Files::without_pixels()) {
            levels_of_games.extend(game.levels.iter().map(|level| disk.canonical_path(&level.name.path)));
        }
    }

    let mut kept = Vec::new();
    for path in paths {
        let skip_reason = if games.contains(path) {
            None
        } else if levels_of_games.contains(&disk.canonical_path(path)) {
            Some(SkipReason::PartOfListedGame)
        } else if let Some(companion) = describe_companion_file(path, &disk) {
            Some(SkipReason::Companion(companion))
        } else {
            path.is_dir().then_some(SkipReason::Folder)
        };
        match skip_reason {
            Some(reason) => console::print_note(SkippedPath { path: path.clone(), reason }),
            None => kept.push(path.as_path()),
        }
    }
    if kept.is_empty() { Err(Problem::new(LevelListError::NoneIsALevel)) } else { Ok(kept) }
}

/// Returns the `game.toml` that `path` is or contains, unless it mentions no world and so belongs to another program.
fn find_boxhop_game(path: &Path) -> Option<PathBuf> {
    let game_file = GameManifest::find(path, &Files::default())?;
    let source = Files::default().read_text(&game_file).ok()?;
    source.text.contains("world").then_some(game_file)
}

/// Returns the files that match a `pattern` with `*` or `?`, as a shell would. It fails if there are none.
fn files_matching(pattern: &str) -> Result<Vec<PathBuf>, Problem> {
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    // A bracket is more often part of a name, as in `levels [old]/*`, than a set of characters, so try that first.
    let with_literal_brackets = pattern.replace('[', "[[]");
    for candidate in [&with_literal_brackets, pattern] {
        let Ok(matches) = glob::glob_with(candidate, options) else { continue };
        let found: Vec<PathBuf> = matches.flatten().collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Err(Problem::new(LevelListError::PatternMatchesNothing).in_file(pattern))
}

/// Returns whether `path` is a folder that isn't a game, and whose name isn't that of a built-in level.
fn is_plain_folder(path: &Path) -> bool {
    let disk = Files::default();
    path.is_dir() && GameManifest::find(path, &disk).is_none() && !LevelName::find(path, &disk).is_built_in
}

/// Guesses whether `folder` is among the `arguments` only because a `*` that was meant for the levels beside it matched
/// it too. That is likely if everything beside it is an argument, and at least one of those may be a level.
fn was_matched_by_accident(folder: &Path, arguments: &BTreeSet<&Path>) -> bool {
    // A plain `*` adds no `/` to a name, so the user asked for a folder.
    if ends_with_separator(folder) {
        return false;
    }
    let siblings = visible_entries(folder.parent().unwrap_or(folder));
    siblings.iter().any(|path| path == folder)
        && siblings.iter().all(|path| arguments.contains(path.as_path()))
        && siblings.iter().any(|path| !is_plain_folder(path) && !is_companion(path))
}

/// Returns the levels and games in `folder`, and prints a note for each unexpected entry. If the folder has none, this
/// looks in its subfolders instead.
fn levels_in_folder(folder: &Path) -> Vec<PathBuf> {
    let (levels, others): (Vec<_>, Vec<_>) =
        visible_entries(folder).into_iter().partition(|path| is_level_or_game(path));
    if levels.is_empty() {
        let subfolders = others.iter().filter(|path| path.is_dir() && !path.is_symlink());
        return subfolders.flat_map(|subfolder| levels_in_folder(subfolder)).collect();
    }
    for path in others {
        if !is_companion(&path) {
            let reason = if path.is_dir() { SkipReason::Folder } else { SkipReason::UnknownExtension };
            console::print_note(SkippedPath { path, reason });
        }
    }
    levels
}

/// Returns whether an entry of a folder is a game's folder, a `.txt` level or an editor's map.
fn is_level_or_game(path: &Path) -> bool {
    if path.is_dir() {
        return GameManifest::find(path, &Files::default()).is_some();
    }
    (has_extension(path, &["txt"]) || is_map_file(path)) && !is_companion(path)
}

/// Returns whether `path` is a file that accompanies levels, such as a legend, a tileset, an image or a replay.
fn is_companion(path: &Path) -> bool {
    describe_companion_file(path, &Files::default()).is_some()
}

/// If `path` is a game, prints a note for each unusable replay in its `ghosts` folder, which holds the runs that
/// players can race.
fn note_damaged_ghosts(path: &Path, kinds: &Kinds) {
    let files = &mut Files::without_pixels();
    if let Some(game_file) = GameManifest::find(path, files)
        && game_file.with_file_name("ghosts").is_dir()
        && let Ok(game) = GameManifest::read(&game_file, kinds, files)
    {
        console::print_notes(GhostFolder::read(&game, &game_file, files).notes);
    }
}
