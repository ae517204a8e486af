//! The two traits that the game loop connects: a game ([`Model`]), and a device to play it on ([`Frontend`]).

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::{Input, Key, Picture, Viewport};

/// A game, written as a value with pure functions that update it and draw it.
///
/// ```
/// use boxhop::engine::{Color, Input, Model, Picture, Rect, Viewport};
///
/// /// A square that slides to the right, and jumps back when a key is pressed.
/// struct Square {
///     x: f32,
/// }
///
/// impl Model for Square {
///     fn handle(self, input: Input) -> Self {
///         if let Input::Press(_) = input { Square { x: 0.0 } } else { self }
///     }
///
///     fn step(self, delta_time: f32) -> Self {
///         Square { x: self.x + 60.0 * delta_time }
///     }
///
///     fn view(&self, _viewport: Viewport, _tick_fraction: f32) -> Picture {
///         let mut picture = Picture::new(Color::BLACK);
///         picture.fill(Rect::new(self.x, 100.0, 16.0, 16.0), Color::WHITE);
///         picture
///     }
/// }
///
/// assert_eq!(Square { x: 0.0 }.step(0.5).x, 30.0);
/// ```
pub trait Model: Sized {
    /// Returns the model after a key, a click or a change to the window.
    fn handle(self, input: Input) -> Self;

    /// Returns the model one tick later. `delta_time` is the fixed length of a tick, in seconds.
    fn step(self, delta_time: f32) -> Self;

    /// Returns the picture to show.
    ///
    /// Frames can come between ticks. `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last
    /// step. Use it to draw moving things part of the way between their last two positions.
    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture;

    /// Returns how many times a second [`step`](Self::step) should run, whatever the frame rate is.
    fn ticks_per_second(&self) -> u32 {
        60
    }

    /// Returns whether the model wants presses of `key` even if the frontend uses it as a
    /// [shortcut](Frontend::shortcut).
    fn claims_key(&self, _key: Key) -> bool {
        false
    }

    /// Removes and returns the effects, such as sounds, that the model has requested since the last frame.
    fn take_effects(&mut self) -> Vec<Effect> {
        Vec::new()
    }
}

/// A request from a model for something that a pure function can't do itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Play mono samples at [`Effect::SAMPLE_RATE`], at a volume from 0 to 1.
    Sound(Arc<[f32]>, f32),
    /// Play a note of music: its samples, its volume, and its start time on any steady clock. Notes keep their
    /// spacing on that clock even if frames are uneven.
    MusicNote(Arc<[f32]>, f32, Duration),
    /// Fill the screen, or go back to a window.
    FullScreen(bool),
    /// Draw at most this many frames a second. 0 means no limit, and `None` means the display's refresh rate.
    FrameCap(Option<u32>),
    /// End the loop.
    Quit,
}

impl Effect {
    /// The number of samples in one second of sound.
    pub const SAMPLE_RATE: u32 = 44_100;
}

/// A device to play on, such as a window, a terminal, or a script in a test.
pub trait Frontend {
    /// Returns the input events since the last call. It must not wait for any.
    fn poll(&mut self) -> Vec<Input>;

    /// Handles a key press that is one of the frontend's own shortcuts, such as F11 for full screen.
    ///
    /// Returns the input to give the model instead of the press, or `None` if the key isn't a shortcut.
    fn shortcut(&mut self, _key: Key) -> Option<Input> {
        None
    }

    /// Returns the space that the next picture should fill.
    fn viewport(&self) -> Viewport;

    /// Shows a picture on the device.
    fn draw(&mut self, picture: &Picture) -> io::Result<()>;

    /// Carries out an effect that the model requested. A device ignores the effects that it doesn't support.
    fn perform(&mut self, _effect: &Effect) {}

    /// Returns how many frames a second the display can show.
    fn refresh_rate(&self) -> u32 {
        60
    }
}
