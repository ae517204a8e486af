//! Small questions about paths, which several commands ask.

use std::path::{Path, PathBuf};

/// The characters that make a path a pattern for several files.
pub const WILDCARDS: [char; 2] = ['*', '?'];

/// Returns whether `path` is a pattern that the shell left unexpanded: it has a wildcard, and no file has that name.
pub fn is_pattern(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(WILDCARDS)) && !path.exists()
}

/// Returns whether `path` was typed with a `/` at its end, which marks it as a folder.
pub fn ends_with_separator(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Returns whether the extension of `path` is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|wanted| actual.eq_ignore_ascii_case(wanted)))
}

/// Returns the folder that holds `file`. For a bare file name that is `.`, where [`Path::parent`] gives an empty path.
pub fn containing_folder(file: &Path) -> Option<PathBuf> {
    Path::new(".").join(file).parent().map(Path::to_path_buf)
}

/// Lists what a shell's `folder/*` would match: every entry whose name doesn't begin with a dot, in sorted order.
pub fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = Path::new(".").join(folder).read_dir() else { return Vec::new() };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name();
        if !name.as_encoded_bytes().starts_with(b".") {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    paths
}
