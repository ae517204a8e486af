//! The input events that a frontend sends to a model. They are the same for every device.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Viewport;

/// How far a stick must be pushed, from 0 to 1, to press a direction.
const STICK_PRESS_THRESHOLD: f32 = 0.427;
/// How far a stick must stay pushed to hold a direction. It is less than a press takes, so that a stick resting near
/// the threshold doesn't press and release again and again.
const STICK_HOLD_THRESHOLD: f32 = 0.305;

/// An event from the keyboard, the mouse, a pad, a touch screen or the window.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A key went down. Held keys don't repeat.
    Press(Key),
    /// A key came up.
    Release(Key),
    /// The mouse moved to this point, in the picture's units.
    MouseMoved(Vec2),
    /// The mouse wheel turned by one notch: -1 to scroll up, or 1 to scroll down.
    Wheel(i32),
    /// A finger swiped in this direction, which lies along one axis. The swipe began at the last mouse position.
    Swipe(IVec2),
    /// The window lost focus or a pad was unplugged. The model should treat every key as released.
    Interrupted,
    /// The viewport changed. This is also the first input that a model gets.
    Resized(Viewport),
    /// Says whether the device reports key releases. Assume that it does until this says otherwise.
    ///
    /// Most terminals don't. There, each [`Input::Press`] is followed at once by its [`Input::Release`].
    ReportsKeyReleases(bool),
    /// Says what one key types on the player's keyboard. Pass it to [`KeyboardLayout`](super::KeyboardLayout).
    LayoutKey {
        /// The key's position, named by what the key in that position types on a US keyboard.
        place: char,
        /// What the key types on this keyboard, in lower case.
        mark: char,
    },
    /// Says that the device identifies keys by the text that they type, and only sometimes by their position. A
    /// terminal sends this at the start.
    KeysArriveAsText,
    /// The user switched full screen on or off.
    FullScreen(bool),
    /// The window was closed or the process was told to end. The loop stops after this.
    Close,
}

/// A key on the keyboard, or a button on the mouse, a pad or a touch screen.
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
    /// A lower-case letter, a digit or a punctuation mark.
    ///
    /// If the device reports positions, this is the key in the position that the character has on a US keyboard.
    /// Otherwise it is the key that types the character.
    Char(char),
    /// A key on the numeric keypad. The character is one of [`Key::KEYPAD`].
    Keypad(char),
    /// A function key: `Function(1)` is F1.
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
    /// The characters on the keys of a numeric keypad.
    pub const KEYPAD: &str = "0123456789.,/*-+=";

    /// Returns the key that types `character`, in upper or lower case. Returns `None` for a control character.
    pub fn from_character(character: char) -> Option<Self> {
        match character {
            ' ' => Some(Self::Space),
            _ if character.is_control() => None,
            _ => character.to_lowercase().next().map(Self::Char),
        }
    }
}

/// A button of a game pad, named by its position. Pushing the stick counts as pressing one of the four directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say where the buttons are")]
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

/// The buttons that are held on any connected pad. It turns polled pad states into press and release events.
#[derive(Default)]
pub(crate) struct PadState {
    held: BTreeSet<PadButton>,
}

impl PadState {
    /// Records the current state of the pads, and returns a release or a press for each button that has changed.
    ///
    /// Each pad is given as its held buttons and the position of its stick, from -1 to 1 on each axis.
    pub fn update(&mut self, pads: impl Iterator<Item = (impl Iterator<Item = PadButton>, Vec2)>) -> Vec<Input> {
        let mut held_now = BTreeSet::new();
        for (buttons, stick) in pads {
            held_now.extend(buttons);
            held_now.extend(self.stick_directions(stick));
        }
        let releases = self.held.difference(&held_now).map(|&button| Input::Release(Key::Pad(button)));
        let presses = held_now.difference(&self.held).map(|&button| Input::Press(Key::Pad(button)));
        let events = releases.chain(presses).collect();
        self.held = held_now;
        events
    }

    /// Returns the direction buttons that a stick in this position holds down.
    fn stick_directions(&self, stick: Vec2) -> impl Iterator<Item = PadButton> {
        // A running player often holds the stick a little low. That must not count as down, which would drop the
        // player through one-way platforms.
        let is_mostly_sideways = stick.y.abs() * 3.0 < stick.x.abs() * 2.0;
        let vertical = if is_mostly_sideways { 0.0 } else { stick.y };
        let pushes = [
            (PadButton::Left, -stick.x),
            (PadButton::Right, stick.x),
            (PadButton::Up, -vertical),
            (PadButton::Down, vertical),
        ];
        pushes.into_iter().filter_map(|(direction, push)| {
            let threshold = if self.held.contains(&direction) { STICK_HOLD_THRESHOLD } else { STICK_PRESS_THRESHOLD };
            (push > threshold).then_some(direction)
        })
    }
}
