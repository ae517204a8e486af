//! What the editor asks its host to do, and what the host tells it.

use std::path::PathBuf;

use super::{Analysis, Draft, FileWrite, Plan};
use crate::engine::Effect;
use crate::format::LevelName;
use crate::rules::Problem;

/// A job that needs a device, a thread or a write to the disk.
pub enum Request {
    /// Give this plan to the [`Analyst`](super::Analyst), and send back each [`Event::Analysed`].
    Analyse(Box<Plan>),
    /// Send [`Event::FilesChanged`] whenever one of these files changes. They replace any that were asked for earlier.
    Watch(Vec<PathBuf>),
    /// Write these files in order, and send [`Event::Saved`] for each. Stop at the first that fails.
    Save(Vec<FileWrite>),
    /// Keep this unsaved work where it will outlast a crash. `None` means that there no longer is any.
    KeepDraft(Option<Draft>),
    /// Write a web page at this path, and send [`Event::Exported`].
    Export(ExportSource, PathBuf),
    /// Show the page at this path in the user's browser.
    ShowPage(PathBuf),
    /// Replace this editor with one for another level or game.
    Open(PathBuf),
    /// Play this sound.
    Sound(Effect),
}

/// What is to be exported.
#[derive(Clone, Debug, PartialEq)]
pub enum ExportSource {
    /// The game whose `game.toml` is at this path.
    Game(PathBuf),
    /// A level that belongs to no game.
    Level(LevelName),
}

/// Something that has happened outside the editor.
pub enum Event {
    /// The analyst has a result.
    Analysed(Analysis),
    /// These watched files have changed.
    FilesChanged(Vec<PathBuf>),
    /// A file has been written, or couldn't be.
    Saved(FileWrite, Result<(), Problem>),
    /// An export has ended. A page that was written comes with its path, and with any notes for its author.
    Exported(Result<(PathBuf, Vec<String>), Problem>),
    /// The host has something to tell the designer, such as that a draft couldn't be kept.
    Failed(Problem),
}
