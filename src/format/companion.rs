//! The files that lie beside levels and aren't levels.

use std::path::Path;

use super::level_name::{is_map_file, lowercase_extension};
use super::map::{self, EditorFileType};
use super::{Files, Replay, toml_tree};
use crate::rules::Buttons;

/// A larger file is known only by its extension: parsing it twice would delay a level, or its refusal.
const MOST_BYTES_OPENED: u64 = 8 << 20;

/// What the file at `path` is, such as `"a tileset"`, if it belongs with levels but is none itself.
///
/// Legends, tilesets, templates, LDtk's separate level files, Tiled's own files, images and replays are companions.
/// A file that is missing, or might be a broken level, isn't.
pub fn describe_companion_file(path: &Path, files: &Files) -> Option<&'static str> {
    const ROOM: &str = "a level file of an LDtk project";
    let bytes = files.file_size(path)?;
    let text = || files.untracked().read_text(path).ok();
    match lowercase_extension(path).as_str() {
        "tsx" | "tsj" => Some("a tileset"),
        "tx" | "tj" => Some("a template"),
        "ldtkl" => Some(ROOM),
        "tiled-project" | "tiled-session" => Some("a project or session file of Tiled's"),
        "png" | "gif" | "jpg" | "jpeg" | "bmp" | "webp" | "svg" | "ase" | "aseprite" | "xcf" | "psd" => {
            Some("an image")
        }
        "replay" => Some("a replay"),
        _ if bytes > MOST_BYTES_OPENED => None,
        "toml" => {
            // To TOML, a level whose rows all start with `#` is nothing but comments.
            let entries = text().and_then(|source| toml_tree::parse(&source).ok());
            let is_toml = entries.is_some_and(|entries| !entries.is_empty());
            (is_toml || lowercase_extension(&path.with_extension("")) == "legend").then_some("a legend")
        }
        _ if is_map_file(path) => match map::editor_file_type(&text()?).ok()? {
            EditorFileType::Tileset => Some("a tileset"),
            EditorFileType::Template => Some("a template"),
            EditorFileType::Room => Some(ROOM),
            EditorFileType::Map
            | EditorFileType::Project
            | EditorFileType::World
            | EditorFileType::SimplifiedExport
            | EditorFileType::Other => None,
        },
        // A level whose glyphs are digits reads as a replay in which nothing is pressed.
        _ => {
            let replay = Replay::read(path, &mut files.untracked()).ok()?;
            let is_played = replay.tape.runs().any(|(buttons, _)| buttons != Buttons::NONE);
            (is_played || replay.level.is_some()).then_some("a replay")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn companions_are_told_from_levels() {
        let cases = [
            ("a.legend.toml", "broken =", Some("a legend")),
            ("mario.TOML", "goal = 'right-edge'", Some("a legend")),
            ("a.tsx", "", Some("a tileset")),
            ("tiles.json", r#"{"tilewidth": 8, "tiles": []}"#, Some("a tileset")),
            ("hero.json", r#"{"object": {}}"#, Some("a template")),
            ("a.PNG", "", Some("an image")),
            ("a.ldtkl", "", Some("a level file of an LDtk project")),
            ("a.tiled-session", "", Some("a project or session file of Tiled's")),
            ("run.txt", "20\n30,R\n", Some("a replay")),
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
