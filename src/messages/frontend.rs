//! The wording of the errors and notices of the window, the terminal and the disk.

use std::fmt;

use crate::frontend::{FrontendError, FrontendNotice};

impl fmt::Display for FrontendError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            #[cfg(feature = "sdl")]
            Self::NoDisplay { sdl_reason: None } => out.write_str("there is no display"),
            #[cfg(feature = "sdl")]
            Self::NoDisplay { sdl_reason: Some(reason) } => write!(out, "there is no display ({reason})"),
            #[cfg(feature = "sdl")]
            Self::NoWindowOrTerminal { window_error } => write!(
                out,
                "{window_error}, and no terminal to play in; `check`, `render` and `replay --headless` need neither"
            ),
            Self::NoTerminal => out.write_str("there is no terminal to play in"),
            Self::SymlinkLoop => out.write_str("its symbolic links go round in a circle"),
            #[cfg(has_editor)]
            Self::NotSaved(cause) => write!(out, "not saved: {cause}"),
            #[cfg(has_editor)]
            Self::DraftNotKept(cause) => write!(out, "unsaved changes can't be kept once the editor closes: {cause}"),
            Self::ReadOnly => out.write_str("it is read-only"),
        }
    }
}

impl fmt::Display for FrontendNotice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            #[cfg(feature = "sdl")]
            Self::NoSound { sdl_reason } => write!(out, "playing without sound: {sdl_reason}"),
            Self::LegendNotSaved { path, cause } => write!(out, "{} was left as it is: {cause}", path.display()),
            Self::TerminalTooSmall { size, needed } => {
                write!(out, "The terminal is too small: {} x {}. It needs {} x {}.", size.x, size.y, needed.x, needed.y)
            }
            Self::Goodbye => out.write_str("Thank you for playing!"),
        }
    }
}
