//! Translates a browser's events, pads and touch controls into the engine's inputs.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_4;

use glam::Vec2;

use super::key_codes::key_for_code;
use super::protocol::{BrowserEvent, BrowserPad, Finger};
use crate::engine::{Input, Key, KeyboardLayout, PadButton, PadState};

/// A thumb within this fraction of the touch stick's radius holds no direction.
const TOUCH_DEAD_ZONE: f32 = 0.22;
/// A pad's axis counts as centred if it is nearer to 0 than this.
const AXIS_CENTRED: f32 = 0.2;

/// What must be remembered from one frame to the next in order to translate a browser's input.
#[derive(Default)]
pub struct BrowserInputs {
    layout: KeyboardLayout,
    pads: PadState,
    /// The pad's index and the axis, for each axis that is known to belong to a stick.
    stick_axes: BTreeSet<(u32, usize)>,
    /// The buttons that the touch controls held in the last frame.
    touched: BTreeSet<PadButton>,
}

impl BrowserInputs {
    /// Returns the inputs that a browser's `event` stands for. `canvas_size` is in the picture's units.
    pub fn translate_event(&mut self, event: BrowserEvent, canvas_size: Vec2) -> Vec<Input> {
        match event {
            BrowserEvent::KeyDown { code, typed } => self.translate_key_press(&code, typed),
            BrowserEvent::KeyUp(code) => vec![Input::Release(key_for_code(&code))],
            BrowserEvent::Point(fraction_of_canvas) => vec![Input::MouseMoved(fraction_of_canvas * canvas_size)],
            BrowserEvent::Click => vec![Input::Press(Key::Mouse), Input::Release(Key::Mouse)],
            BrowserEvent::Wheel(step) => vec![Input::Wheel(step)],
            BrowserEvent::Swipe(direction) => vec![Input::Swipe(direction)],
            BrowserEvent::Interrupted => vec![Input::Interrupted],
            BrowserEvent::FullScreen(on) => vec![Input::FullScreen(on)],
            // These two report on the browser's storage, and aren't input.
            BrowserEvent::Saved | BrowserEvent::Refused => Vec::new(),
        }
    }

    /// Returns the inputs for a press of the key whose `KeyboardEvent.code` is `code`. `typed` is the character that
    /// the key types, if the browser has said.
    ///
    /// A browser doesn't reveal the keyboard's layout, so the game learns it from key presses. If `typed` shows
    /// something new, an input that says so comes before the press.
    fn translate_key_press(&mut self, code: &str, typed: Option<char>) -> Vec<Input> {
        let key = key_for_code(code);
        let mut inputs = Vec::new();
        if let Key::Char(position) = key
            && let Some(Key::Char(label)) = typed.and_then(Key::from_character)
            && let Some(layout_change) = self.learn_key_label(position, label)
        {
            inputs.push(layout_change);
        }
        inputs.push(Input::Press(key));
        inputs
    }

    /// Records that the key at `position`, named as on a US keyboard, types `label`. If that wasn't known already,
    /// returns the input that tells the game.
    pub fn learn_key_label(&mut self, position: char, label: char) -> Option<Input> {
        self.layout.record_typed(position, label)
    }

    /// Returns the presses and releases that have happened on the `pads` since the last frame.
    ///
    /// On a pad that the browser doesn't recognise, an axis may be a trigger, which rests at -1. So such an axis is
    /// ignored until it has been seen near 0.
    pub fn translate_pads(&mut self, pads: &[BrowserPad]) -> Vec<Input> {
        self.stick_axes.retain(|&(index, _)| pads.iter().any(|pad| pad.index == index));
        let mut states = Vec::new();
        for pad in pads {
            let mut stick = Vec2::ZERO;
            for axis in 0..2 {
                if pad.is_standard || pad.stick[axis].abs() < AXIS_CENTRED {
                    self.stick_axes.insert((pad.index, axis));
                }
                if self.stick_axes.contains(&(pad.index, axis)) {
                    stick[axis] = pad.stick[axis];
                }
            }
            let buttons = pad.buttons.iter().filter_map(|&number| standard_pad_button(number));
            states.push((buttons, stick));
        }
        self.pads.update(states.into_iter())
    }

    /// Returns the releases and presses that have happened on the touch controls since the last frame, given the
    /// `fingers` that are on them now.
    pub fn translate_fingers(&mut self, fingers: &[Finger]) -> Vec<Input> {
        let mut touched_now = BTreeSet::new();
        for finger in fingers {
            match *finger {
                Finger::Button(number) => {
                    if let Some(button) = standard_pad_button(number) {
                        touched_now.insert(button);
                    }
                }
                Finger::Stick(offset) => touched_now.extend(stick_directions(offset)),
            }
        }
        let releases = self.touched.difference(&touched_now).map(|&button| Input::Release(Key::Touch(button)));
        let presses = touched_now.difference(&self.touched).map(|&button| Input::Press(Key::Touch(button)));
        let inputs = releases.chain(presses).collect();
        self.touched = touched_now;
        inputs
    }
}

/// Returns the directions that the touch stick holds when the thumb is at `offset` from its centre. The stick is
/// divided into eight equal sectors, around a dead zone.
fn stick_directions(offset: Vec2) -> &'static [PadButton] {
    use PadButton::{Down, Left, Right, Up};
    const SECTORS_CLOCKWISE: [&[PadButton]; 8] =
        [&[Right], &[Right, Down], &[Down], &[Left, Down], &[Left], &[Left, Up], &[Up], &[Right, Up]];
    if offset.length() < TOUCH_DEAD_ZONE {
        return &[];
    }
    let eighths_of_a_turn = (offset.to_angle() / FRAC_PI_4).round() as i32;
    SECTORS_CLOCKWISE[eighths_of_a_turn.rem_euclid(8) as usize]
}

/// Returns the button that has this `number` in the Gamepad API's standard mapping, if the game can use it.
fn standard_pad_button(number: usize) -> Option<PadButton> {
    Some(match number {
        0 => PadButton::South,
        1 => PadButton::East,
        2 => PadButton::West,
        3 => PadButton::North,
        4 => PadButton::LeftShoulder,
        5 => PadButton::RightShoulder,
        8 => PadButton::Back,
        9 => PadButton::Start,
        12 => PadButton::Up,
        13 => PadButton::Down,
        14 => PadButton::Left,
        15 => PadButton::Right,
        _ => return None,
    })
}
