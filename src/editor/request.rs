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
    /// Do something that only an editor [in a browser](super::Editor::in_browser) asks for.
    Browser(BrowserRequest),
}

/// A job for the host of an editor whose files are kept in a browser.
pub enum BrowserRequest {
    /// Hand these files to the user: one as it is, and several as an archive with this name.
    Download(String, Vec<(PathBuf, Vec<u8>)>),
    /// Let the user choose files of their computer to open.
    ChooseFiles,
    /// Let the user choose a folder of their computer to open.
    ChooseFolder,
    /// Show a link to a level that has this text.
    ShareLevel(String),
    /// Delete this file, or this folder with all that is in it.
    Delete(PathBuf),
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
    /// The file or the folder that the editor asked to have deleted has gone.
    Deleted(PathBuf),
    /// The designer has dropped this image on the editor.
    ImageDropped(PathBuf),
    /// The host has something to tell the designer, such as that a draft couldn't be kept.
    Failed(Problem),
}
