//! What a frontend tells a model, in words that belong to no device.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Viewport;

/// One thing that happened at the device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key went down. Held keys don't repeat.
    Press(Key),
    /// A key came up.
    Release(Key),
    /// The mouse is now here, in the picture's units.
    MouseMoved(Vec2),
    /// The window lost focus or a pad was pulled out: treat every key as released.
    Interrupted,
    /// Sent first of all, and whenever the viewport changes.
    Resized(Viewport),
    /// Whether keys' releases can be trusted, as they can until this says not. Most terminals never report one, so
    /// there each press is followed by its release at once.
    KeyReleases(bool),
    /// The user switched full screen on or off.
    FullScreen(bool),
    /// The window was closed or the process was told to end. The loop stops after this.
    Close,
}

/// A key, the mouse's button, or a pad's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are those on the keys")]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Enter,
    Escape,
    Space,
    Shift,
    Control,
    Tab,
    Backspace,
    /// A letter in lower case, a digit or a sign. In a window: the key that lies there on a US keyboard.
    Char(char),
    /// F1 to F12.
    Function(u8),
    /// The mouse's main button.
    Mouse,
    Pad(PadButton),
}

/// A pad's buttons, named by where they lie. The stick counts as the four directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say where they lie")]
pub enum PadButton {
    Left,
    Right,
    Up,
    Down,
    South,
    East,
    West,
    North,
    LeftShoulder,
    RightShoulder,
    Start,
    Back,
}
