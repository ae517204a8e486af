//! What can go wrong in opening a window or a terminal, or in replacing a file.

use std::io;

/// A failure of a device or of the disk that the operating system has no error of its own for.
#[derive(Debug)]
pub(crate) enum FrontendError {
    /// There is nowhere to open a window. Holds SDL's reason, if SDL was asked.
    #[cfg(feature = "sdl")]
    NoDisplay { sdl_reason: Option<String> },
    /// The window couldn't be opened, and the program isn't attached to a terminal either.
    #[cfg(feature = "sdl")]
    NoWindowOrTerminal { window_error: io::Error },
    /// The program isn't attached to a terminal.
    NoTerminal,
    /// Following a file's symbolic links never reaches a file.
    SymlinkLoop,
    /// The editor couldn't save a file.
    #[cfg(has_editor)]
    NotSaved(io::Error),
    /// The editor couldn't write its unsaved work to the user's data folder.
    #[cfg(has_editor)]
    DraftNotKept(io::Error),
    /// The file may not be written.
    ReadOnly,
}

impl std::error::Error for FrontendError {}

impl From<FrontendError> for io::Error {
    fn from(error: FrontendError) -> Self {
        Self::other(error)
    }
}

/// Something that the frontend tells the player, after which the game goes on.
#[derive(Debug)]
pub(crate) enum FrontendNotice {
    /// The sound device couldn't be opened.
    #[cfg(feature = "sdl")]
    NoSound { sdl_reason: String },
    /// The suggested moves couldn't be written to the legend at `path`.
    LegendNotSaved { path: std::path::PathBuf, cause: io::Error },
    /// The terminal has too few columns or rows to show the menus.
    TerminalTooSmall { size: glam::UVec2, needed: glam::UVec2 },
    /// The game has ended and the terminal is back to normal.
    Goodbye,
}
