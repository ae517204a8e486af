//! The two sides that the loop joins: a game, and a device to play it on.

use std::{io, sync::Arc, time::Duration};

use super::{Input, Key, Picture, Viewport};

/// A game, as a value and pure functions of it.
pub trait Model: Sized {
    /// The model after a key, a click or a change to the window.
    fn handle(self, input: Input) -> Self;

    /// The model one tick later. `delta_time` is the tick's fixed length in seconds.
    fn step(self, delta_time: f32) -> Self;

    /// What to show, `fraction` of a tick after the last step.
    fn view(&self, viewport: Viewport, fraction: f32) -> Picture;

    /// How often [`step`](Self::step) runs, whatever the frame rate.
    fn ticks_per_second(&self) -> u32 {
        60
    }

    /// Whether it wants `key` even where that is a [shortcut](Frontend::shortcut) of the frontend's.
    fn claims_key(&self, _key: Key) -> bool {
        false
    }

    /// Hands over what the model has asked of the outside world since the last frame.
    fn take_effects(&mut self) -> Vec<Effect> {
        Vec::new()
    }
}

/// Something that a model asks for, as data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Play mono samples at [`Effect::SAMPLE_RATE`], at a volume from 0 to 1.
    Sound(Arc<[f32]>, f32),
    /// The same for a note of music, with its time on any steady clock. Notes keep to those times, however frames fall.
    MusicNote(Arc<[f32]>, f32, Duration),
    /// Fill the screen, or go back to a window.
    FullScreen(bool),
    /// Draw at most this many frames a second: 0 for no cap, `None` for the display's rate.
    FrameCap(Option<u32>),
    /// End the loop.
    Quit,
}

impl Effect {
    /// Samples in a second of [`Effect::Sound`].
    pub const SAMPLE_RATE: u32 = 44_100;
}

/// A device to play on: a window, a terminal, or a test's script.
pub trait Frontend {
    /// What has happened since the last call. Never waits.
    fn poll(&mut self) -> Vec<Input>;

    /// Acts on a key that the model doesn't claim, such as F11, and gives what the model hears in its place.
    fn shortcut(&mut self, _key: Key) -> Option<Input> {
        None
    }

    /// The space that the next picture should fill.
    fn viewport(&self) -> Viewport;

    /// Shows a picture.
    fn draw(&mut self, picture: &Picture) -> io::Result<()>;

    /// Carries out an effect, if this device can.
    fn perform(&mut self, _effect: &Effect) {}

    /// Frames a second that the display can show.
    fn refresh_rate(&self) -> u32 {
        60
    }
}
