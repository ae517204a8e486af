//! Printing to stdout and stderr. Text from users' files is cleaned first, so that it can't control the terminal.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::engine::{escape_control_characters, one_line};
use crate::format::report::VerdictLine;
use crate::rules::{Detail, Problem};

/// Writing to stdout failed.
#[derive(Debug)]
pub struct PrintError(pub io::Error);

impl Detail for PrintError {}

/// Prints a line on stdout. The caller must already have cleaned any text that comes from a user's file.
pub fn print_line(line: impl Display) -> Result<(), Problem> {
    ignore_broken_pipe(writeln!(io::stdout(), "{line}"))
}

/// Prints `value` as one line of JSON on stdout.
pub fn print_json(value: &impl Serialize) -> Result<(), Problem> {
    let json = serde_json::to_string(value).map_err(|cause| Problem::new(cause.to_string()))?;
    print_line(escape_control_characters(&json))
}

/// Turns a failed write to stdout into a [`Problem`], unless the reader has simply closed the pipe, as `head` does.
pub fn ignore_broken_pipe(written: io::Result<()>) -> Result<(), Problem> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Problem::new(PrintError(cause))),
        _ => Ok(()),
    }
}

/// Prints a remark on stderr, as one line that begins with `note:`.
pub fn print_note(note: impl Display) {
    _ = writeln!(io::stderr(), "note: {}", one_line(&note.to_string()));
}

/// Prints each of `notes` on stderr, as a line that begins with `note:`.
pub fn print_notes(notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        print_note(note);
    }
}

/// Prints a problem on stderr, after the word `error:`.
pub fn print_error(problem: &Problem) {
    _ = writeln!(io::stderr(), "error: {problem}");
}

/// If the level of a verdict's `line` couldn't be searched, prints the reason on stderr.
pub fn print_search_error(line: &VerdictLine) {
    if let Some(problem) = &line.error {
        print_error(problem);
    }
}
