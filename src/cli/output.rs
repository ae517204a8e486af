//! What commands print. Users' text can't command the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::engine::{escape_control_characters, one_line};
use crate::format::LevelName;
use crate::rules::{Level, Problem};

/// The exit code for bad input or usage.
pub const BAD_INPUT: u8 = 2;
const MOST_ART_NOTES: usize = 3;

/// A line on stdout.
pub fn print(line: impl Display) -> Result<(), Problem> {
    printed(writeln!(io::stdout(), "{line}"))
}

/// A line of JSON on stdout.
pub fn print_json(value: &impl Serialize) -> Result<(), Problem> {
    print(escape_control_characters(&serde_json::to_string(value).map_err(|cause| Problem::new(cause.to_string()))?))
}

/// A reader that has gone away, as `head` does, is no failure.
pub fn printed(result: io::Result<()>) -> Result<(), Problem> {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Problem::new(format!("can't print: {cause}"))),
        _ => Ok(()),
    }
}

/// A line on stderr.
pub fn note(line: impl Display) {
    _ = writeln!(io::stderr(), "note: {}", one_line(&line.to_string()));
}

/// A problem on stderr.
pub fn error(problem: impl Display) {
    _ = writeln!(io::stderr(), "error: {problem}");
}

/// Says in a line that a level has notes.
pub fn mention_notes(level: &Level, name: &LevelName) {
    summary_of_notes(level, name).into_iter().for_each(note);
    mention_needs(level, name);
}

/// Prints a note if a name in the level's `needs` or `optional` can't be used.
pub fn mention_needs(level: &Level, name: &LevelName) {
    if let Err(problem) = crate::check::playtest::validate_needs(level) {
        note(problem.in_file(name).headline());
    }
}

/// Says what was left out of a level's art.
pub fn mention_art(level: &Level, name: &impl Display) {
    let notes = level.spec().look.art.notes();
    notes.iter().take(MOST_ART_NOTES).for_each(|line| note(format!("{name}: {line}")));
    if notes.len() > MOST_ART_NOTES {
        note(format!("{name}: {} notes on its art in all; `boxhop inspect` lists them", notes.len()));
    }
}

/// The note itself, if there is just one.
pub fn summary_of_notes(level: &Level, name: &LevelName) -> Option<String> {
    match level.notes().collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(format!("{name}: {only}")),
        ref all => Some(format!(
            "{name}: {} notes on what was guessed, moved or left out; `boxhop inspect` lists them",
            all.len()
        )),
    }
}
