//! The only code that touches a device: the window, the terminal, the player's files and the files being edited.

mod atomic;
#[cfg(has_editor)]
mod editor;
mod error;
mod host;
mod legend;
mod playtest_thread;
#[cfg(feature = "sdl")]
mod sdl;
mod store;
mod terminal;
mod watch;

use std::io;

use crate::engine::Frontend;
pub(crate) use atomic::{check_writable, is_read_only, write_atomically};
#[cfg(has_editor)]
pub(crate) use editor::{Exporter, run_editor};
pub(crate) use error::{FrontendError, FrontendNotice};
pub(crate) use host::Host;
#[cfg(feature = "sdl")]
pub use sdl::Window;
// Public so that the tests can use folders of their own; it may change in any release.
pub(crate) use store::StoreReport;
pub use store::{SaveFolders, SaveStore};
pub use terminal::Terminal;

/// Opens a window with this `title`, or the terminal if `in_terminal` is set or there is no display.
///
/// Sound is played unless `mute` is set. A build without the `sdl` feature has only the terminal, and no sound.
pub fn open(title: &str, in_terminal: bool, mute: bool) -> io::Result<Box<dyn Frontend>> {
    #[cfg(feature = "sdl")]
    {
        sdl::open(title, in_terminal, mute)
    }
    #[cfg(not(feature = "sdl"))]
    {
        // Without SDL there is no window to prefer and no sound to mute.
        _ = (in_terminal, mute);
        Ok(Box::new(Terminal::open(title)?))
    }
}
