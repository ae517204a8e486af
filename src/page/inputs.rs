//! A browser's events and pads as the engine's inputs.

use glam::Vec2;
use serde::Deserialize;

use crate::engine::{Input, Key, Layout, PadButton, PadState};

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
    down: PadState,
}

impl Inputs {
    /// `size` is the canvas's, in units.
    pub fn of_event(&mut self, event: Event, size: Vec2) -> Vec<Input> {
        match event {
            Event::Down(code, typed) => {
                let marked = match (key(&code), typed.and_then(Key::of_character)) {
                    (Key::Char(place), Some(Key::Char(mark))) => self.layout.learn(place, mark),
                    _ => None,
                };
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
        self.down.update(pads.iter().map(|pad| (pad.buttons.iter().filter_map(|&it| button(it)), pad.stick)))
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
        ("NumpadEnter", _) => Key::Enter,
        ("ContextMenu", _) => Key::Menu,
        (_, Some("Shift")) => Key::Shift,
        (_, Some("Control")) => Key::Control,
        (_, Some("Alt")) => Key::Alt,
        (_, Some("Meta")) => Key::Super,
        (name, _) => (name.strip_prefix("Numpad").and_then(character).map(Key::Keypad))
            .or(character(name).map(Key::Char))
            .or(name.strip_prefix('F').and_then(|number| number.parse().ok()).map(Key::Function))
            .or(named(name))
            .unwrap_or(Key::Other(0)),
    }
}

/// A browser's `PageUp` is the key that a settings file calls `page-up`.
fn named(name: &str) -> Option<Key> {
    let dashed: String = name.chars().flat_map(|it| it.is_uppercase().then_some('-').into_iter().chain([it])).collect();
    serde_json::from_value(dashed.trim_start_matches('-').to_lowercase().into()).ok()
}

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
        assert_eq!(["PageUp", "Enter", "Escape", ""].map(key), [Key::PageUp, Key::Enter, Key::Escape, Key::Other(0)]);
    }
}
