//! Lists every file that a map refers to, above all its images, so that no command overwrites one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::document::Document;
use crate::format::Files;

/// Returns the files, such as images, that the Tiled and LDtk files read through `inputs` may refer to. Commands use
/// this to avoid overwriting one.
///
/// This includes the files of rooms that weren't played. Any string that looks like a file name counts, so that no
/// field of any version of either editor is missed.
pub fn named_files(inputs: &Files) -> BTreeSet<PathBuf> {
    let mut named = BTreeSet::new();
    for input in BTreeSet::from_iter(&inputs.paths) {
        for path in paths_named_in(input, input, inputs) {
            // The paths in an LDtk level file are relative to its project, and not to the level file.
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ldtkl")) {
                named.extend(paths_named_in(&path, input, inputs));
            }
            named.insert(path);
        }
    }
    named
}

/// Returns every string in the XML or JSON `file` that looks like a file name, as a path from the folder of
/// `relative_to`.
///
/// Returns nothing if the file can't be read or parsed.
fn paths_named_in(file: &Path, relative_to: &Path, files: &Files) -> Vec<PathBuf> {
    let Ok(source) = files.untracked().read_text(file) else { return Vec::new() };
    let Ok(document) = Document::parse(&source) else { return Vec::new() };
    let has_extension = |text: &str| text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    document.strings_matching(has_extension).iter().map(|name| files.resolve_reference(relative_to, name)).collect()
}
