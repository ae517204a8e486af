//! Finds a game or a level that uses an image which a command is about to replace.
//!
//! The files are searched as text and not loaded, so that even a level with a mistake in it protects its images.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::paths::{containing_folder, has_extension, visible_entries};
use crate::format::image::IMAGE_EXTENSIONS;
use crate::format::{Files, GameManifest, is_map_file, is_same_file, named_files};

const TILESET_AND_TEMPLATE_EXTENSIONS: [&str; 4] = ["tsx", "tsj", "tx", "tj"];
/// A file that merely lies near the image isn't searched if it is larger than this.
const MAX_NEARBY_FILE_BYTES: u64 = 16 << 20;

/// Captures a TOML string in either kind of quotes. It also matches comments, so that quotes in them are skipped.
static STRING_OR_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"\n]*)"|'([^'\n]*)'|#.*"#).expect("the pattern is valid"));

/// Returns a game, level or tileset file that refers to `image`, if one is found.
///
/// The search starts from the files near `image` and near the command's `inputs`, and from any game that contains
/// either. It then follows their references to other files.
pub fn find_user_of(image: &Path, inputs: &Files) -> Option<PathBuf> {
    let input_files = inputs.paths.iter().map(PathBuf::as_path).filter(|input| input.is_file());
    let folders: BTreeSet<PathBuf> =
        input_files.chain([image]).filter_map(|file| containing_folder(file)?.canonicalize().ok()).collect();

    let mut to_search = nearby_files_that_mention(image, &folders);
    for folder in folders.iter().flat_map(|folder| folder.ancestors()) {
        if let Some(game_file) = GameManifest::find(folder, &Files::default()) {
            to_search.push(game_file);
        }
    }

    let mut searched = BTreeSet::new();
    while let Some(file) = to_search.pop() {
        let is_new = file.canonicalize().is_ok_and(|real_path| searched.insert(real_path));
        if !is_new {
            continue;
        }
        for reference in possible_references(&file) {
            if is_same_file(&reference, image) {
                return Some(file);
            }
            // A text level can have any extension, so every file but an image may refer to more files.
            if reference.is_file() && !has_extension(&reference, &IMAGE_EXTENSIONS) {
                // A level's legend, the file of settings beside it, is used without being named.
                to_search.push(reference.with_extension("legend.toml"));
                to_search.push(reference);
            }
        }
    }
    None
}

/// Returns the levels, legends, maps and tilesets near `folders` whose text contains the file name of `image`.
fn nearby_files_that_mention(image: &Path, folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    // If the image is a symbolic link, a level may use either of its names.
    let real_image = image.canonicalize().unwrap_or_else(|_| image.into());
    let image_names: Vec<String> =
        [image, &real_image].iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_lowercase())).collect();

    let mut found = Vec::new();
    for path in nearby_paths(folders) {
        let can_use_images = is_editor_file(&path) || has_extension(&path, &["txt", "toml"]);
        if !can_use_images || !path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_NEARBY_FILE_BYTES) {
            continue;
        }
        let Ok(source) = Files::default().read_text(&path) else { continue };
        let text = source.text.to_lowercase();
        if image_names.iter().any(|name| text.contains(name)) {
            found.push(path);
        }
    }
    found
}

/// Lists the paths where a level that uses an image is likely to be: the entries of each of `folders`, of its parent
/// and of its subfolders.
///
/// If another of `folders` is under the same parent, the two probably belong to one project. The entries of all the
/// parent's subfolders are then listed instead of those of the folder's own.
fn nearby_paths(folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for folder in folders {
        let parent = folder.parent().unwrap_or(folder);
        let has_sibling = folders.iter().any(|other| other.starts_with(parent) && !other.starts_with(folder));
        for entry in visible_entries(if has_sibling { parent } else { folder }) {
            if entry.is_dir() {
                paths.extend(visible_entries(&entry));
            }
            paths.insert(entry);
        }
        paths.extend(visible_entries(parent));
    }
    paths
}

/// Returns whether `path` has the extension of a Tiled or LDtk map, tileset or template.
fn is_editor_file(path: &Path) -> bool {
    is_map_file(path) || has_extension(path, &TILESET_AND_TEMPLATE_EXTENSIONS)
}

/// Returns the paths that the file at `path` may refer to. In a text level, a legend or a `game.toml`, every quoted
/// string in the settings counts as a possible path.
fn possible_references(path: &Path) -> Vec<PathBuf> {
    let mut files = Files::default();
    let Ok(source) = files.read_text(path) else { return Vec::new() };
    // `files` remembers that it has read `path`, so `named_files` lists what that file names.
    if is_editor_file(path) {
        return named_files(&files).iter().map(|reference| files.find_ignoring_case(reference)).collect();
    }
    let settings = if has_extension(path, &["toml"]) {
        source.text.as_str()
    } else {
        // A text level's settings lie between two lines of `+++`.
        source.text.split("+++").nth(1).unwrap_or_default()
    };
    let strings = STRING_OR_COMMENT.captures_iter(settings).filter_map(|found| found.get(1).or(found.get(2)));
    strings.map(|string| files.resolve_reference_ignoring_case(path, string.as_str())).collect()
}
