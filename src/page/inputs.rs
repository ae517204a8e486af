//! A browser's events, pads and touch controls as the engine's inputs.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2};
use serde::Deserialize;

use crate::engine::{Input, Key, KeyboardLayout, PadButton, PadState};

/// The keys that a browser has its own use for, by the names that it gives them.
pub const BROWSERS_KEYS: [(&str, Key); 7] = [
    ("Control", Key::Control),
    ("Alt", Key::Alt),
    ("Meta", Key::Super),
    ("Tab", Key::Tab),
    ("F5", Key::Function(5)),
    ("F11", Key::Function(11)),
    ("F12", Key::Function(12)),
];

/// The part of the touch stick's radius in which a thumb holds nothing.
const DEAD_ZONE: f32 = 0.22;
/// A pad's axis that is nearer to 0 than this is at rest.
const AT_REST: f32 = 0.2;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BrowserEvent {
    /// The key's `code`, and what it types if that is known.
    Down(String, Option<char>),
    Up(String),
    /// In fractions of the canvas.
    Point(Vec2),
    Click,
    Wheel(i32),
    Swipe(IVec2),
    Interrupted,
    FullScreen(bool),
    /// The last writes to the storage were all made.
    Saved,
    /// The storage can't be read or written, for the first time since it could.
    Refused,
}

#[derive(Deserialize)]
pub struct BrowserPad {
    /// The browser's number for it.
    index: u32,
    /// Whether the browser knows the pad, and so which of its axes are a stick.
    is_standard: bool,
    /// The numbers of those that are down, as the browser's standard mapping has them.
    buttons: Vec<usize>,
    /// Its first two axes.
    stick: Vec2,
}

/// A finger on a touch control.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finger {
    /// The number of the pad's button that it stands for.
    Button(usize),
    /// From the middle of the stick, in radii.
    Stick(Vec2),
}

#[derive(Default)]
pub struct BrowserInputs {
    layout: KeyboardLayout,
    pads: PadState,
    /// The pad's index and the axis, for each axis that has been seen at rest.
    rested: BTreeSet<(u32, usize)>,
    touched: BTreeSet<PadButton>,
}

impl BrowserInputs {
    /// `size` is the canvas's, in units.
    pub fn of_event(&mut self, event: BrowserEvent, size: Vec2) -> Vec<Input> {
        match event {
            BrowserEvent::Down(code, typed) => {
                let marked = match (key(&code), typed.and_then(Key::from_character)) {
                    (Key::Char(place), Some(Key::Char(mark))) => self.learn(place, mark),
                    _ => None,
                };
                marked.into_iter().chain([Input::Press(key(&code))]).collect()
            }
            BrowserEvent::Up(code) => vec![Input::Release(key(&code))],
            BrowserEvent::Point(share) => vec![Input::MouseMoved(share * size)],
            BrowserEvent::Click => vec![Input::Press(Key::Mouse), Input::Release(Key::Mouse)],
            BrowserEvent::Wheel(step) => vec![Input::Wheel(step)],
            BrowserEvent::Swipe(way) => vec![Input::Swipe(way)],
            BrowserEvent::Interrupted => vec![Input::Interrupted],
            BrowserEvent::FullScreen(on) => vec![Input::FullScreen(on)],
            BrowserEvent::Saved | BrowserEvent::Refused => Vec::new(),
        }
    }

    /// Notes that the key at `place` types `mark`, and gives the input that says so if it is news.
    pub fn learn(&mut self, place: char, mark: char) -> Option<Input> {
        self.layout.record_typed(place, mark)
    }

    /// An axis of an unknown pad may be a trigger, which rests at -1. So it counts only once it has been near 0.
    pub fn of_pads(&mut self, pads: &[BrowserPad]) -> Vec<Input> {
        self.rested.retain(|&(index, _)| pads.iter().any(|pad| pad.index == index));
        for pad in pads {
            let resting = (0..2).filter(|&axis| pad.is_standard || pad.stick[axis].abs() < AT_REST);
            self.rested.extend(resting.map(|axis| (pad.index, axis)));
        }
        let stick = |pad: &BrowserPad| {
            Vec2::from([0, 1].map(|axis| if self.rested.contains(&(pad.index, axis)) { pad.stick[axis] } else { 0.0 }))
        };
        self.pads.update(pads.iter().map(|pad| (pad.buttons.iter().filter_map(|&it| button(it)), stick(pad))))
    }

    pub fn of_fingers(&mut self, fingers: &[Finger]) -> Vec<Input> {
        let mut now = BTreeSet::new();
        for finger in fingers {
            match *finger {
                Finger::Button(number) => now.extend(button(number)),
                Finger::Stick(push) => now.extend(directions(push)),
            }
        }
        let before = std::mem::replace(&mut self.touched, now);
        let released = before.difference(&self.touched).map(|&it| Input::Release(Key::Touch(it)));
        released.chain(self.touched.difference(&before).map(|&it| Input::Press(Key::Touch(it)))).collect()
    }
}

/// What the touch stick holds. It has eight equal sectors.
fn directions(push: Vec2) -> &'static [PadButton] {
    use PadButton::{Down, Left, Right, Up};
    const CLOCKWISE: [&[PadButton]; 8] =
        [&[Right], &[Right, Down], &[Down], &[Left, Down], &[Left], &[Left, Up], &[Up], &[Right, Up]];
    if push.length() < DEAD_ZONE {
        return &[];
    }
    CLOCKWISE[((push.to_angle() / FRAC_PI_4).round() as i32).rem_euclid(8) as usize]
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
