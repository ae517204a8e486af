//! Tests of the editor, driven with no window by the mouse and keys, on real files.
#![cfg(has_editor)]

mod designer;
mod files;
mod findings;
mod games;
mod maps;
mod painting;
mod playing;
mod tuning;

/// A level with room to paint in. Its floor is row 5.
const ROOM: &str = "\
............
............
............
............
@..........G
############
";
