//! The files that maps name, whether or not boxhop has a use for them: images above all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::node::Document;
use crate::format::Files;

/// Every file that an editor's file among those that were read may name, in any of its rooms.
///
/// Any text that looks like a file's name counts, so that no field of any editor's version is missed.
pub fn named_files(inputs: &Files) -> BTreeSet<PathBuf> {
    let mut named = BTreeSet::new();
    for input in BTreeSet::from_iter(&inputs.paths) {
        let own = named_in(input, input, inputs);
        // The paths in an LDtk level file lead from its project.
        let rooms = own.iter().filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ldtkl")));
        named.extend(rooms.flat_map(|room| named_in(room, input, inputs)));
        named.extend(own);
    }
    named
}

fn named_in(file: &Path, from: &Path, files: &Files) -> Vec<PathBuf> {
    let is_name = |text: &str| text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let Ok(source) = files.untracked().read_text(file) else { return Vec::new() };
    let names = Document::parse(&source).map(|document| document.texts(is_name)).unwrap_or_default();
    names.iter().map(|name| files.resolve_reference(from, name)).collect()
}
