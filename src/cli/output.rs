//! What commands print and write. No output replaces an input, and users' text can't command the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::engine::{escaped, one_line};
use crate::format::{Files, LevelName, Replay, is_same_file, named_files};
use crate::frontend::write_atomically;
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
    print(escaped(&serde_json::to_string(value).map_err(|cause| Problem::new(cause.to_string()))?))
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

/// A file that a command will write. Make it before the work, so that a refusal loses nothing.
pub struct Output(PathBuf);

impl Output {
    /// Refuses any of `inputs`, a file that one of them names, a folder, and a place in no folder.
    pub fn new(path: &Path, inputs: &Files) -> Result<Self, Problem> {
        // A map's images are found in any letter case.
        let is_alike =
            |named: &Path| named.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        let is_meant = |named: &PathBuf| {
            is_same_file(named, path) || is_alike(named) && is_same_file(&inputs.in_any_case(named), path)
        };
        let refusal = if inputs.paths.iter().any(|input| is_same_file(input, path)) {
            "this is one of the inputs, so it won't be replaced"
        } else if named_files(inputs).iter().any(is_meant) {
            "the map names this file, so it is one of the inputs and won't be replaced"
        } else if path.is_dir() {
            "this is a folder"
        } else if !Path::new(".").join(path).parent().is_some_and(Path::is_dir) {
            "there is no such folder"
        } else {
            return Ok(Self(path.into()));
        };
        Err(Problem::new(refusal).in_file(path.display()))
    }

    /// Also refuses a file that holds anything but a recording.
    pub fn for_replay(path: &Path, inputs: &Files) -> Result<Self, Problem> {
        let output = Self::new(path, inputs)?;
        if path.metadata().is_ok_and(|file| file.len() > 0) && !Replay::is_recording_at(path, inputs) {
            return Err(Problem::new("this file isn't a replay that boxhop recorded, so it won't be replaced")
                .in_file(path.display()));
        }
        Ok(output)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Problem> {
        // A device or a pipe is written to; renaming would replace it.
        let is_device = self.0.exists() && !self.0.is_file();
        let written = if is_device { std::fs::write(&self.0, bytes) } else { write_atomically(&self.0, bytes) };
        written.map_err(|cause| Problem::new(format!("can't write it: {cause}")).in_file(self.0.display()))
    }

    pub fn write_replay(&self, replay: &Replay) -> Result<(), Problem> {
        self.write(replay.text_for(&self.0, &Files::default()).as_bytes())
    }
}
