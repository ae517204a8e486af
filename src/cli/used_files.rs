//! Finds out whether a game or a level that a command didn't read uses the file that the command is about to replace.
//!
//! Files are searched for names and not loaded, so that a level with a mistake in it still protects its images.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::level_list::entries;
use crate::format::{Files, GameManifest, is_map_file, is_same_file, named_files};

/// Besides maps, the editors' files that can name an image.
const TILESETS_AND_TEMPLATES: [&str; 4] = ["tsx", "tsj", "tx", "tj"];
/// A larger file that merely lies near the output isn't searched.
const MOST_NEIGHBOUR_BYTES: u64 = 16 << 20;

static QUOTED_OR_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"\n]*)"|'([^'\n]*)'|#.*"#).expect("the pattern is valid"));

/// A file that names `output`. It is looked for in each game that holds `output` or one of the `inputs`, and in the
/// folders round them.
pub fn user_of(output: &Path, inputs: &Files) -> Option<PathBuf> {
    let real_folder = |file: &Path| Path::new(".").join(file).parent()?.canonicalize().ok();
    let inputs = inputs.paths.iter().filter(|input| input.is_file());
    let folders: BTreeSet<PathBuf> = inputs.filter_map(|input| real_folder(input)).chain(real_folder(output)).collect();
    let games =
        folders.iter().flat_map(|folder| folder.ancestors()).filter_map(|it| GameManifest::find(it, &Files::default()));
    let mut unsearched: Vec<PathBuf> = neighbours_that_mention(output, &folders).into_iter().chain(games).collect();

    let mut searched = BTreeSet::new();
    while let Some(file) = unsearched.pop() {
        if !file.canonicalize().is_ok_and(|real| searched.insert(real)) {
            continue;
        }
        for named in names_in(&file) {
            if is_same_file(&named, output) {
                return Some(file);
            }
            if can_name_files(&named) {
                unsearched.extend([named.with_extension("legend.toml"), named]);
            }
        }
    }
    None
}

/// The files whose text holds the name of `output`: in `folders`, in their subfolders and in their parents. Where two
/// of `folders` have one parent, its other subfolders are searched too.
fn neighbours_that_mention(output: &Path, folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let mut paths = BTreeSet::new();
    for folder in folders {
        let parent = folder.parent().unwrap_or(folder);
        let has_sibling =
            folders.iter().any(|other| other != folder && other.starts_with(parent) && !other.starts_with(folder));
        let near = entries(if has_sibling { parent } else { folder });
        paths.extend(near.iter().filter(|path| path.is_dir()).flat_map(|subfolder| entries(subfolder)));
        paths.extend(near.into_iter().chain(entries(parent)));
    }
    let names = [Some(output.into()), output.canonicalize().ok()].into_iter().flatten();
    let names: Vec<String> =
        names.filter_map(|path: PathBuf| Some(path.file_name()?.to_str()?.to_lowercase())).collect();
    let mentions_output = |path: &PathBuf| {
        let text = Files::default().read_text(path).map(|source| source.text.to_lowercase());
        text.is_ok_and(|text| names.iter().any(|name| text.contains(name)))
    };
    let is_small = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() <= MOST_NEIGHBOUR_BYTES);
    let is_level_or_part =
        |path: &PathBuf| is_editors_file(path) || ["txt", "toml"].contains(&extension(path).as_str());
    paths.into_iter().filter(|path| is_level_or_part(path) && is_small(path)).filter(mentions_output).collect()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_editors_file(path: &Path) -> bool {
    is_map_file(path) || TILESETS_AND_TEMPLATES.contains(&extension(path).as_str())
}

/// A text level may have any extension, so only images are ruled out.
fn can_name_files(path: &Path) -> bool {
    path.is_file() && !["png", "gif", "jpg", "jpeg", "bmp", "ase", "aseprite"].contains(&extension(path).as_str())
}

/// The files that the file at `path` may name: for a level, a legend or a game, each quoted text in its settings.
fn names_in(path: &Path) -> Vec<PathBuf> {
    let mut files = Files::default();
    let Ok(source) = files.read_text(path) else { return Vec::new() };
    if is_editors_file(path) {
        return named_files(&files).iter().map(|named| files.find_ignoring_case(named)).collect();
    }
    let settings = match extension(path).as_str() {
        "toml" => source.text.as_str(),
        _ => source.text.split("+++").nth(1).unwrap_or_default(),
    };
    let names = QUOTED_OR_COMMENT.captures_iter(settings).filter_map(|found| found.get(1).or(found.get(2)));
    names.map(|name| files.resolve_reference_ignoring_case(path, name.as_str())).collect()
}
