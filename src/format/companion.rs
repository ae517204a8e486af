//! Recognises the files that lie beside levels but aren't levels themselves, such as tilesets and legends.

use std::path::Path;

use super::level::{is_map_file, lowercase_extension};
use super::map::{self, EditorFileType};
use super::{Files, Replay, toml_tree};
use crate::rules::Buttons;

/// A larger file is recognised only by its extension, because parsing it twice would delay the level or its error.
const MAX_BYTES_TO_PARSE: u64 = 8 << 20;

/// A sort of file that belongs with levels, but isn't a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompanionFile {
    Legend,
    Tileset,
    Template,
    /// One of the separate level files of an LDtk project.
    LdtkRoom,
    /// Tiled's project file or its session file.
    TiledProject,
    Image,
    Replay,
}

/// Returns what the file at `path` is, if it belongs with levels but isn't one, as a tileset or a legend does.
///
/// Returns `None` for a level, for a file that might be a broken level, and for a missing file.
///
/// This lets an error say "that is a tileset" when the user names the wrong file.
pub fn describe_companion_file(path: &Path, files: &Files) -> Option<CompanionFile> {
    let size = files.file_size(path)?;
    match lowercase_extension(path).as_str() {
        "tsx" | "tsj" => Some(CompanionFile::Tileset),
        "tx" | "tj" => Some(CompanionFile::Template),
        "ldtkl" => Some(CompanionFile::LdtkRoom),
        "tiled-project" | "tiled-session" => Some(CompanionFile::TiledProject),
        "png" | "gif" | "jpg" | "jpeg" | "bmp" | "webp" | "svg" | "ase" | "aseprite" | "xcf" | "psd" => {
            Some(CompanionFile::Image)
        }
        "replay" => Some(CompanionFile::Replay),
        _ if size > MAX_BYTES_TO_PARSE => None,
        "toml" => is_legend(path, files).then_some(CompanionFile::Legend),
        _ if is_map_file(path) => describe_editor_file(path, files),
        _ => is_replay(path, files).then_some(CompanionFile::Replay),
    }
}

/// Returns whether the `.toml` file at `path` is a legend: it is named `*.legend.toml`, or has at least one TOML key.
///
/// Parsing alone isn't enough, because a text level whose rows all start with `#` is valid TOML that has only comments.
fn is_legend(path: &Path, files: &Files) -> bool {
    if lowercase_extension(&path.with_extension("")) == "legend" {
        return true;
    }
    let Ok(source) = files.untracked().read_text(path) else { return false };
    toml_tree::parse(&source).is_ok_and(|entries| !entries.is_empty())
}

/// Reads the Tiled or LDtk file at `path`, and returns what it is if it is a tileset, a template or one room of a
/// project.
fn describe_editor_file(path: &Path, files: &Files) -> Option<CompanionFile> {
    let source = files.untracked().read_text(path).ok()?;
    match map::editor_file_type(&source).ok()? {
        EditorFileType::Tileset => Some(CompanionFile::Tileset),
        EditorFileType::Template => Some(CompanionFile::Template),
        EditorFileType::Room => Some(CompanionFile::LdtkRoom),
        _ => None,
    }
}

/// Returns whether the file at `path` is a replay that presses a button or names its level.
///
/// Parsing alone isn't enough, because a text level whose glyphs are digits reads as a replay with nothing pressed.
fn is_replay(path: &Path, files: &Files) -> bool {
    let Ok(replay) = Replay::read(path, &mut files.untracked()) else { return false };
    replay.level.is_some() || replay.tape.runs().any(|(buttons, _)| buttons != Buttons::NONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_lie_beside_levels_are_told_apart_from_levels() {
        let cases = [
            ("a.legend.toml", "broken =", Some(CompanionFile::Legend)),
            ("mario.TOML", "goal = 'right-edge'", Some(CompanionFile::Legend)),
            ("a.tsx", "", Some(CompanionFile::Tileset)),
            ("tiles.json", r#"{"tilewidth": 8, "tiles": []}"#, Some(CompanionFile::Tileset)),
            ("hero.json", r#"{"object": {}}"#, Some(CompanionFile::Template)),
            ("a.PNG", "", Some(CompanionFile::Image)),
            ("a.ldtkl", "", Some(CompanionFile::LdtkRoom)),
            ("a.tiled-session", "", Some(CompanionFile::TiledProject)),
            ("run.txt", "20\n30,R\n", Some(CompanionFile::Replay)),
            ("map.json", r#"{"tilewidth": 8, "layers": []}"#, None),
            ("half.json", r#"{"tilewidth": 8"#, None),
            ("digits.txt", "002\n111", None),
            ("walled.toml", "#@#\n###", None),
        ];
        let files = Files::from_bundle(cases.iter().map(|&(name, content, _)| (name, content.as_bytes())).collect());
        for (name, _, expected) in cases {
            assert_eq!(describe_companion_file(name.as_ref(), &files), expected, "{name}");
        }
        assert_eq!(describe_companion_file("missing.png".as_ref(), &files), None);
    }
}
