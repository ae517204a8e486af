//! The notes that commands print about a level that they have loaded.

use super::console::print_notes;
use crate::check::playtest::validate_needs;
use crate::format::{LevelName, notes_worth_showing};
use crate::rules::{Level, Problem};
use crate::screens::Campaign;

/// Only this many notes about a level's art are printed. `boxhop inspect` lists them all.
const MAX_ART_NOTES: usize = 3;

/// A remark about a level that loaded successfully.
#[derive(Debug)]
pub enum LevelNote {
    /// One of the level's own notes, in full.
    Quoted { level: LevelName, note: String },
    /// The level has too many notes on how it was read to print here.
    ManyReadingNotes { level: LevelName, count: usize },
    /// The level has too many notes on its art to print here.
    ManyArtNotes { level: LevelName, count: usize },
    /// A name in the level's `needs` or `optional` can't be used.
    BadNeed(Problem),
}

/// Prints every kind of note about a level: on how it was read, on its `needs`, and on its art.
pub fn print_level_notes(level: &Level, name: &LevelName) {
    print_notes(reading_note(level, name));
    print_notes(needs_note(level, name));
    print_notes(art_notes(level, name));
}

/// Prints the notes about the `needs` and the art of each level of a game.
pub fn print_game_level_notes(game: &Campaign) {
    for entry in &game.levels {
        print_notes(needs_note(&entry.level, &entry.name));
        print_notes(art_notes(&entry.level, &entry.name));
    }
}

/// Sums up in one note what was guessed, moved or left out when a level was read. Returns `None` if nothing was.
pub fn reading_note(level: &Level, name: &LevelName) -> Option<LevelNote> {
    let notes: Vec<_> = notes_worth_showing(level).collect();
    match notes[..] {
        [] => None,
        [only] => Some(LevelNote::Quoted { level: name.clone(), note: only.to_string() }),
        _ => Some(LevelNote::ManyReadingNotes { level: name.clone(), count: notes.len() }),
    }
}

/// Returns a note if a level's `needs` or `optional` setting has a name that can't be used, such as a misspelt one.
/// Those settings list the moves and entities that a win must use, or may do without.
pub fn needs_note(level: &Level, name: &LevelName) -> Option<LevelNote> {
    let problem = validate_needs(level).err()?;
    Some(LevelNote::BadNeed(problem.in_file(name)))
}

/// Returns the first few notes on what was left out of a level's art, and then their count if there are more.
pub fn art_notes(level: &Level, name: &LevelName) -> Vec<LevelNote> {
    let all = level.spec().look.art.notes();
    let mut shown = Vec::new();
    for note in all.iter().take(MAX_ART_NOTES) {
        shown.push(LevelNote::Quoted { level: name.clone(), note: note.to_string() });
    }
    if all.len() > MAX_ART_NOTES {
        shown.push(LevelNote::ManyArtNotes { level: name.clone(), count: all.len() });
    }
    shown
}
