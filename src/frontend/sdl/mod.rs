//! With SDL: chooses between the window and the terminal, and gives either of them sound.

mod framebuffer;
mod keys;
mod pads;
mod painter;
mod renderer;
mod speaker;
mod window;

use std::{env, io};

use crate::engine::{Effect, Frontend, Input, Key, Picture, Viewport};
use crate::frontend::Terminal;
use speaker::Speaker;
pub use window::Window;

pub fn open(title: &str, in_terminal: bool, mute: bool) -> io::Result<Box<dyn Frontend>> {
    let window = match (in_terminal, may_have_display()) {
        (false, true) => Window::open(title),
        _ => Err(io::Error::other("there is no display")),
    };
    let speaker = || {
        let opened = (!mute).then(Speaker::open)?;
        opened.inspect_err(|cause| eprintln!("note: playing without sound: {cause}")).ok()
    };
    match window {
        Ok(window) => Ok(Box::new(WithSound { speaker: speaker(), screen: window })),
        Err(cause) if !in_terminal && !Terminal::is_present() => Err(io::Error::other(format!(
            "{cause}, and no terminal to play in; `check`, `render` and `replay --headless` need neither"
        ))),
        Err(_) => {
            // SDL would take SIGINT and SIGTERM even though it has no window to close.
            sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
            Ok(Box::new(WithSound {
                speaker: Terminal::is_present().then(speaker).flatten(),
                screen: Terminal::open(title)?,
            }))
        }
    }
}

/// Asking SDL is sure, but slow where the answer is no, as over SSH.
fn may_have_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"].into_iter().any(is_set)
}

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

    fn perform(&mut self, effect: &Effect) {
        match (effect, &mut self.speaker) {
            (Effect::Sound(samples, volume), Some(speaker)) => speaker.with(|it| it.play(samples.clone(), *volume)),
            (Effect::MusicNote(samples, volume, time), Some(speaker)) => {
                speaker.with(|it| it.play_at(samples.clone(), *volume, *time))
            }
            _ => self.screen.perform(effect),
        }
    }

    fn refresh_rate(&self) -> u32 {
        self.screen.refresh_rate()
    }
}
