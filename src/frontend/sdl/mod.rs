//! The frontend of a build with SDL: chooses between a window and the terminal, and adds sound to either.

#[cfg(has_editor)]
mod editor_window;
mod framebuffer;
mod keys;
mod pads;
mod painter;
mod renderer;
mod speaker;
#[cfg(has_editor)]
mod ui_events;
mod window;

use std::{env, io};

use crate::engine::{Effect, Frontend, Input, Key, Picture, Viewport};
use crate::frontend::{FrontendError, FrontendNotice, Terminal};
#[cfg(has_editor)]
pub use editor_window::EditorWindow;
use speaker::Speaker;
pub use window::Window;

/// Opens a window, or the terminal if `in_terminal` is set or no window can be opened. Adds sound unless `mute` is set.
pub fn open(title: &str, in_terminal: bool, mute: bool) -> io::Result<Box<dyn Frontend>> {
    if !in_terminal {
        match require_display().and_then(|()| Window::open(title)) {
            Ok(window) => return Ok(Box::new(WithSound { speaker: open_speaker(mute), screen: window })),
            Err(window_error) if !Terminal::is_present() => {
                return Err(FrontendError::NoWindowOrTerminal { window_error }.into());
            }
            Err(_) => {}
        }
    }
    // SDL would otherwise catch SIGINT and SIGTERM, even though it has no window to close.
    sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
    // The speaker is opened first, so that a note about it is printed before the terminal is taken over.
    let speaker = if Terminal::is_present() { open_speaker(mute) } else { None };
    Ok(Box::new(WithSound { speaker, screen: Terminal::open(title)? }))
}

/// Fails without asking SDL if the environment shows that there is no display.
///
/// SDL is slow to find out that there is none, as over SSH.
fn require_display() -> io::Result<()> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let always_has_display = cfg!(any(windows, target_os = "macos"));
    if always_has_display || ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"].into_iter().any(is_set) {
        Ok(())
    } else {
        Err(FrontendError::NoDisplay { sdl_reason: None }.into())
    }
}

/// Opens the sound device unless `mute` is set. If that fails, prints a note and returns `None`.
fn open_speaker(mute: bool) -> Option<Speaker> {
    if mute {
        return None;
    }
    match Speaker::open() {
        Ok(speaker) => Some(speaker),
        Err(sdl_reason) => {
            eprintln!("note: {}", FrontendNotice::NoSound { sdl_reason });
            None
        }
    }
}

/// A frontend that plays sounds on a speaker, and leaves everything else to a window or a terminal.
struct WithSound<F> {
    speaker: Option<Speaker>,
    screen: F,
}

impl<F: Frontend> Frontend for WithSound<F> {
    fn poll(&mut self) -> Vec<Input> {
        self.screen.poll()
    }

    fn shortcut(&mut self, key: Key) -> Option<Input> {
        self.screen.shortcut(key)
    }

    fn viewport(&self) -> Viewport {
        self.screen.viewport()
    }

    fn draw(&mut self, picture: &Picture) -> io::Result<()> {
        self.screen.draw(picture)
    }

    /// Plays `effect` on the speaker if it is a sound, and otherwise passes it to the screen.
    fn perform(&mut self, effect: &Effect) {
        match (effect, &mut self.speaker) {
            (Effect::Sound(..) | Effect::MusicNote(..), Some(speaker)) => speaker.play(effect),
            _ => self.screen.perform(effect),
        }
    }

    fn refresh_rate(&self) -> u32 {
        self.screen.refresh_rate()
    }
}
