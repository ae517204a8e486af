//! Keeps the text of a private file out of messages. A game, a map or a replay may come from a stranger, and may name
//! any file on the machine.

use std::path::Path;

use super::Files;
use crate::rules::{Problem, SourceText};

/// Only Tiled, LDtk and boxhop make files that end so.
const KNOWN_ENDINGS: [&str; 10] =
    [".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".world", ".ldtk", ".ldtkl", ".legend.toml"];
/// Any of these shows that a text is a level, a legend, a tune or an editor's file.
const KNOWN_LINES: [&str; 4] = ["+++", "[legend]", "[tuning]", "[[voice]]"];
const KNOWN_WORDS: [&str; 2] = ["tilewidth", "layerInstances"];

impl Files {
    /// `problem`, from reading what the file `from` names. If it is in a file that may be private, only the file's name
    /// and the place are kept.
    pub(crate) fn redact_private_text(&self, problem: Problem, from: &Path) -> Problem {
        let Some(place) = &problem.place else { return problem };
        let source = place.source();
        let folder = self.canonical_path(&Path::new(".").join(from).with_file_name("."));
        let is_hidden = |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_within = self.canonical_path(&source.path).strip_prefix(folder).is_ok_and(|rest| !is_hidden(rest));
        if is_within || source.path == from || is_game_data(source) {
            return problem;
        }
        let cause = format!(
            "{} names this file, but boxhop can't use it. It may be private, so none of it is shown",
            from.display()
        );
        Problem::new(cause).in_file(format!("{place:?}"))
    }
}

fn is_game_data(SourceText { path, text }: &SourceText) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let count = |is_counted: fn(char) -> bool| text.chars().filter(|&glyph| is_counted(glyph)).count();
    let is_mostly_grid = 3 * count(|glyph| "#.=^@Go".contains(glyph)) > 2 * count(|glyph| !glyph.is_whitespace());
    KNOWN_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name == "game.toml"
        || text.lines().any(|line| KNOWN_LINES.contains(&line.trim()))
        || KNOWN_WORDS.iter().any(|word| text.contains(word))
        || name.ends_with(".txt") && is_mostly_grid
}
