//! A browser's events and pads as the engine's inputs.

use std::collections::BTreeSet;

use glam::Vec2;
use serde::Deserialize;

use crate::engine::{Input, Key, Layout, PadButton};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// The key's `code`, and what it types if that is known.
    Down(String, Option<char>),
    Up(String),
    /// In fractions of the canvas.
    Point(Vec2),
    Click,
    Interrupted,
    FullScreen(bool),
    /// Nothing can be stored.
    Refused,
}

/// As the browser's standard mapping has it.
#[derive(Deserialize)]
pub struct Pad {
    /// The numbers of those that are down.
    buttons: Vec<usize>,
    stick: Vec2,
}

#[derive(Default)]
pub struct Inputs {
    layout: Layout,
    down: BTreeSet<PadButton>,
}

impl Inputs {
    /// `size` is the canvas's, in units.
    pub fn of_event(&mut self, event: Event, size: Vec2) -> Vec<Input> {
        match event {
            Event::Down(code, typed) => {
                let marked = match (key(&code), typed.and_then(Key::of_character)) {
                    (Key::Char(place), Some(Key::Char(mark))) if self.layout.types(place) != mark => {
                        Some(Input::Marked { place, mark })
                    }
                    _ => None,
                };
                marked.iter().for_each(|&marked| self.layout.note(marked));
                marked.into_iter().chain([Input::Press(key(&code))]).collect()
            }
            Event::Up(code) => vec![Input::Release(key(&code))],
            Event::Point(share) => vec![Input::MouseMoved(share * size)],
            Event::Click => vec![Input::Press(Key::Mouse), Input::Release(Key::Mouse)],
            Event::Interrupted => vec![Input::Interrupted],
            Event::FullScreen(on) => vec![Input::FullScreen(on)],
            Event::Refused => Vec::new(),
        }
    }

    pub fn of_pads(&mut self, pads: &[Pad]) -> Vec<Input> {
        let held = |pad: &Pad| {
            Vec::from_iter(
                pad.buttons.iter().filter_map(|&it| button(it)).chain(PadButton::of_stick(pad.stick, &self.down)),
            )
        };
        let down: BTreeSet<PadButton> = pads.iter().flat_map(held).collect();
        let before = std::mem::replace(&mut self.down, down);
        let released = before.difference(&self.down).map(|&it| Input::Release(Key::Pad(it)));
        released.chain(self.down.difference(&before).map(|&it| Input::Press(Key::Pad(it)))).collect()
    }
}

fn button(number: usize) -> Option<PadButton> {
    use PadButton::*;
    let first = [South, East, West, North, LeftShoulder, RightShoulder];
    first
        .get(number)
        .or([Back, Start].get(number.wrapping_sub(8)))
        .or([Up, Down, Left, Right].get(number.wrapping_sub(12)))
        .copied()
}

/// A code names a place on a US keyboard.
fn key(code: &str) -> Key {
    const SIGNS: &str = "Backquote` Minus- Equal= BracketLeft[ BracketRight] Backslash\\ Semicolon; Quote' IntlBackslash< \
                         Comma, Period. Slash/ Decimal. Divide/ Multiply* Subtract- Add+";
    let character = |name: &str| {
        let sign = SIGNS.split(' ').find_map(|sign| sign.strip_prefix(name)?.parse().ok());
        sign.or(name.trim_start_matches("Key").trim_start_matches("Digit").to_lowercase().parse().ok())
    };
    let of_a_pair = code.strip_suffix("Left").or(code.strip_suffix("Right"));
    match (code.trim_start_matches("Arrow"), of_a_pair) {
        ("Enter" | "NumpadEnter", _) => Key::Enter,
        ("ContextMenu", _) => Key::Menu,
        (_, Some("Shift")) => Key::Shift,
        (_, Some("Control")) => Key::Control,
        (_, Some("Alt")) => Key::Alt,
        (_, Some("Meta")) => Key::Super,
        (name, _) => (name.strip_prefix("Numpad").and_then(character).map(Key::Keypad))
            .or(character(name).map(Key::Char))
            .or(name.strip_prefix('F').and_then(|number| number.parse().ok()).map(Key::Function))
            .or(NAMED.into_iter().find(|key| format!("{key:?}") == name))
            .unwrap_or(Key::Other(0)),
    }
}

/// Those that a browser calls just as the engine does.
const NAMED: [Key; 19] = {
    use Key::*;
    [
        Left,
        Right,
        Up,
        Down,
        Escape,
        Space,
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
    ]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_places() {
        let codes =
            "KeyW Digit7 ArrowLeft BracketLeft ShiftRight Numpad0 NumpadAdd F3 Space Backslash IntlBackslash Lang1";
        let [w, seven, bracket, back, beside_shift] = ['w', '7', '[', '\\', '<'].map(Key::Char);
        let (keypad, others) =
            (['0', '+'].map(Key::Keypad), [Key::Function(3), Key::Space, back, beside_shift, Key::Other(0)]);
        let keys = [&[w, seven, Key::Left, bracket, Key::Shift][..], &keypad, &others].concat();
        assert_eq!(Vec::from_iter(codes.split(' ').map(key)), keys);
    }
}
