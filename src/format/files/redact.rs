//! Keeps the text of private files out of error messages. A game, a map or a replay may come from a stranger, and may
//! refer to any file on the machine.

use std::path::Path;

use super::{FileError, Files};
use crate::rules::{Problem, SourceText};

/// Only Tiled, LDtk and boxhop make files with these endings.
const GAME_FILE_ENDINGS: [&str; 10] =
    [".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".world", ".ldtk", ".ldtkl", ".legend.toml"];
/// A file with one of these lines is a text level, a legend or a tune.
const GAME_FILE_LINES: [&str; 4] = ["+++", "[legend]", "[tuning]", "[[voice]]"];
/// A file with one of these words is from Tiled or LDtk.
const GAME_FILE_WORDS: [&str; 2] = ["tilewidth", "layerInstances"];

impl Files {
    /// Hides the cause and the quoted line of `problem`, if it is in a possibly private file that `referrer` refers to.
    /// `referrer` is a game or a map, which may come from a stranger and may name any file on this machine.
    ///
    /// A file isn't private if it looks like part of a game, or if it is a visible file in or below `referrer`'s
    /// folder.
    pub(crate) fn redact_private_text(&self, problem: Problem, referrer: &Path) -> Problem {
        let Some(place) = &problem.place else { return problem };
        let source = place.source();
        let referrers_folder = self.canonical_path(&Path::new(".").join(referrer).with_file_name("."));
        let is_visible_in_folder =
            self.canonical_path(&source.path).strip_prefix(referrers_folder).is_ok_and(|rest| !is_hidden(rest));
        if is_visible_in_folder || source.path == referrer || looks_like_game_file(source) {
            return problem;
        }
        Problem::new(FileError::Redacted { referrer: referrer.into() }).in_file(format!("{place:?}"))
    }
}

/// Returns whether the name of any file or folder in `path` begins with a dot.
fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Returns whether the name or the text of `source` shows that it is a level, a map or another file of a game. Such a
/// file isn't private, so an error may quote it.
fn looks_like_game_file(source: &SourceText) -> bool {
    let name = source.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name == "game.toml"
        || GAME_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || source.text.lines().any(|line| GAME_FILE_LINES.contains(&line.trim()))
        || GAME_FILE_WORDS.iter().any(|word| source.text.contains(word))
        || (name.ends_with(".txt") && is_mostly_glyphs(&source.text))
}

/// Returns whether more than two thirds of the visible characters in `text` are common glyphs of a text level.
fn is_mostly_glyphs(text: &str) -> bool {
    let glyphs = text.chars().filter(|&character| "#.=^@Go".contains(character)).count();
    let visible = text.chars().filter(|character| !character.is_whitespace()).count();
    3 * glyphs > 2 * visible
}
