//! Turns keys into what they mean in play, by the player's bindings.

use std::collections::BTreeSet;

use super::sticky::Sticky;
use crate::engine::{Input, Key, PadButton};
use crate::format::saves::{Action, Bindings};
use crate::rules::{Buttons, Control, ControlEvent, GameState};

/// The playing screen's input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayInput {
    Control(ControlEvent),
    Rewind(bool),
    Pause,
    /// F1 to F12.
    Tool(u8),
}

/// The keys that are down, on every screen.
#[derive(Default)]
pub struct Hands {
    down: BTreeSet<Key>,
    /// In use where keys' releases aren't reported.
    pub sticky: Option<Sticky>,
}

impl Hands {
    pub fn note(&mut self, input: Input) {
        match input {
            Input::Press(key) => _ = self.down.insert(key),
            Input::Release(key) => _ = self.down.remove(&key),
            Input::Interrupted => self.down.clear(),
            Input::KeyReleases(reported) => self.sticky = (!reported).then(Sticky::default),
            _ => {}
        }
    }

    /// What `input`, which has been noted, means in play.
    pub fn translate(&mut self, input: Input, bindings: &Bindings, state: &GameState) -> Vec<PlayInput> {
        match (input, &mut self.sticky) {
            (Input::Interrupted | Input::Press(Key::Escape | Key::Pad(PadButton::Start)), _) => vec![PlayInput::Pause],
            (Input::Press(Key::Function(number)), _) => vec![PlayInput::Tool(number)],
            (Input::KeyReleases(_), _) => vec![PlayInput::Control(ControlEvent::ReleaseAll), PlayInput::Rewind(false)],
            (Input::Press(key), Some(sticky)) => {
                bindings.action(key).map_or(Vec::new(), |action| sticky.press(action, state))
            }
            (Input::Press(key), None) => meaning(key, true, bindings).into_iter().collect(),
            (Input::Release(key), None) => {
                let also_held = |other: &Key| meaning(*other, true, bindings) == meaning(key, true, bindings);
                meaning(key, false, bindings).filter(|_| !self.down.iter().any(also_held)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// What to do when play begins or goes on: let go of everything, then press what is down now.
    pub fn take_hold(&mut self, bindings: &Bindings, except: &[Action]) -> Vec<PlayInput> {
        self.sticky = self.sticky.map(|_| Sticky::default());
        let wanted = |key: &&Key| bindings.action(**key).is_some_and(|action| !except.contains(&action));
        let presses = self.down.iter().filter(wanted).filter_map(|&key| meaning(key, true, bindings));
        [PlayInput::Control(ControlEvent::ReleaseAll), PlayInput::Rewind(false)].into_iter().chain(presses).collect()
    }
}

fn meaning(key: Key, down: bool, bindings: &Bindings) -> Option<PlayInput> {
    let control = match bindings.action(key)? {
        Action::Rewind => return Some(PlayInput::Rewind(down)),
        Action::Up if matches!(key, Key::Pad(_)) => Control::Buttons(Buttons::UP),
        Action::Up => Control::JumpOrClimb,
        Action::Left => Control::Buttons(Buttons::LEFT),
        Action::Right => Control::Buttons(Buttons::RIGHT),
        Action::Down => Control::Buttons(Buttons::DOWN),
        Action::Jump => Control::Buttons(Buttons::JUMP),
        Action::Dash => Control::Buttons(Buttons::DASH),
    };
    Some(PlayInput::Control(if down { ControlEvent::Press(control) } else { ControlEvent::Release(control) }))
}
