//! What commands print and write. No output replaces an input, and users' text can't command the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::engine::printable;
use crate::format::{Files, Replay};
use crate::frontend::write_atomically;
use crate::rules::{Level, Problem};

/// A line on stdout.
pub fn print(line: impl Display) -> Result<(), Problem> {
    printed(writeln!(io::stdout(), "{line}"))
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
    _ = writeln!(io::stderr(), "note: {}", printable(&line.to_string()));
}

/// A problem on stderr.
pub fn error(problem: &Problem) {
    _ = writeln!(io::stderr(), "error: {problem}");
}

/// Says in a line that a level has notes: the note itself, if there is just one.
pub fn mention_notes(level: &Level, path: &Path) {
    match level.notes().collect::<Vec<_>>()[..] {
        [] => {}
        [only] => note(format!("{}: {only}", path.display())),
        ref all => note(format!(
            "{}: {} notes on what was guessed, moved or left out; `boxhop inspect` lists them",
            path.display(),
            all.len()
        )),
    }
}

/// A file that a command will write. Make it before the work, so that a refusal loses nothing.
pub struct Output(PathBuf);

impl Output {
    /// Refuses any of `inputs`, a folder, and a place in no folder.
    pub fn new(path: &Path, inputs: &Files) -> Result<Self, Problem> {
        let refusal = if inputs.paths.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
            "this is one of the inputs, so it won't be replaced"
        } else if path.is_dir() {
            "this is a folder"
        } else if !Path::new(".").join(path).parent().is_some_and(Path::is_dir) {
            "there is no such folder"
        } else {
            return Ok(Self(path.into()));
        };
        Err(Problem::new(refusal).in_file(path.display()))
    }

    /// Also refuses a file that holds anything but a replay.
    pub fn for_replay(path: &Path, inputs: &Files) -> Result<Self, Problem> {
        let output = Self::new(path, inputs)?;
        if path.metadata().is_ok_and(|file| file.len() > 0) && !Replay::is_at(path) {
            return Err(Problem::new("this file isn't a replay, so it won't be replaced").in_file(path.display()));
        }
        Ok(output)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        // A link is written through, and a device or a pipe is written to; renaming would replace them.
        let target = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        let written = if self.0.exists() && !target.is_file() {
            std::fs::write(&self.0, bytes)
        } else {
            write_atomically(&target, bytes)
        };
        written.map_err(|cause| Problem::new(format!("can't write it: {cause}")).in_file(self.0.display()))
    }

    pub fn write_replay(&self, replay: &Replay) -> Result<(), Problem> {
        self.write(replay.text_for(&self.0).as_bytes())
    }
}
