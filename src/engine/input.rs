//! What a frontend tells a model, in words that belong to no device.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Viewport;

/// One thing that happened at the device.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key went down. Held keys don't repeat.
    Press(Key),
    /// A key came up.
    Release(Key),
    /// The mouse is now here, in the picture's units.
    MouseMoved(Vec2),
    /// The mouse's wheel turned by a notch: -1 to scroll up, or 1 to scroll down.
    Wheel(i32),
    /// A finger was swiped in this direction, along one axis, from where the mouse is.
    Swipe(IVec2),
    /// The window lost focus or a pad was pulled out: treat every key as released.
    Interrupted,
    /// Sent first of all, and whenever the viewport changes.
    Resized(Viewport),
    /// Whether keys' releases can be trusted, as they can until this says not. Most terminals never report one, so
    /// there each press is followed by its release at once.
    ReportsKeyReleases(bool),
    /// The key that is `Key::Char(place)` types `mark`. [`Layout`](super::Layout) keeps these.
    LayoutKey {
        /// What the key there types on a US keyboard.
        place: char,
        /// What it types on this one, in lower case.
        mark: char,
    },
    /// Sent at the start by a terminal, which knows a key by what it types, and only sometimes by its place.
    KeysArriveAsText,
    /// The user switched full screen on or off.
    FullScreen(bool),
    /// The window was closed or the process was told to end. The loop stops after this.
    Close,
}

/// A key, the mouse's button, or a pad's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are those on the keys")]
#[non_exhaustive]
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
    Alt,
    Super,
    Tab,
    Backspace,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    CapsLock,
    NumLock,
    ScrollLock,
    PrintScreen,
    Pause,
    Menu,
    /// A letter in lower case, a digit or a sign. The key that lies there on a US keyboard, if the device
    /// knows its place, and otherwise the key that types it.
    Char(char),
    /// One of [`Key::KEYPAD`], on the keypad.
    Keypad(char),
    /// F1 and on.
    Function(u8),
    /// Any other key, by the device's own number for it.
    Other(u16),
    /// The mouse's main button.
    Mouse,
    Pad(PadButton),
    /// A control on a touch screen. It does what that button of a pad does by default, and can't be rebound.
    #[serde(skip)]
    Touch(PadButton),
}

impl Key {
    /// What the keys of a keypad are marked with.
    pub const KEYPAD: &str = "0123456789.,/*-+=";

    /// The key for a character, in either case. A control character has none.
    pub fn from_character(character: char) -> Option<Self> {
        match character {
            ' ' => Some(Self::Space),
            _ if character.is_control() => None,
            _ => character.to_lowercase().next().map(Self::Char),
        }
    }
}

/// A pad's buttons, named by where they lie. The stick counts as the four directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say where they lie")]
#[non_exhaustive]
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

/// The buttons that are down, on all pads together.
#[derive(Default)]
pub(crate) struct PadState(BTreeSet<PadButton>);

impl PadState {
    /// What has changed, given each pad's buttons and its stick, from -1 to 1 each way.
    pub fn update(&mut self, pads: impl Iterator<Item = (impl Iterator<Item = PadButton>, Vec2)>) -> Vec<Input> {
        let now = pads.flat_map(|(buttons, stick)| buttons.chain(self.directions(stick))).collect();
        let before = std::mem::replace(&mut self.0, now);
        let released = before.difference(&self.0).map(|&it| Input::Release(Key::Pad(it)));
        released.chain(self.0.difference(&before).map(|&it| Input::Press(Key::Pad(it)))).collect()
    }

    /// One that is down holds a little longer, so that it can't chatter.
    fn directions(&self, stick: Vec2) -> impl Iterator<Item = PadButton> {
        use PadButton::{Down, Left, Right, Up};
        // Up and down need more of a push in a run, or a stick held a little low would drop him through platforms.
        let y = if stick.y.abs() * 3.0 < stick.x.abs() * 2.0 { 0.0 } else { stick.y };
        let pushes = [(-stick.x, Left), (stick.x, Right), (-y, Up), (y, Down)].into_iter();
        pushes.filter(|(push, way)| *push > if self.0.contains(way) { 0.305 } else { 0.427 }).map(|it| it.1)
    }
}
