//! Turns keys into what they mean in play, by the player's bindings.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Input, Key, KeyboardLayout, PadButton};
use crate::format::saves::{Action, Bindings};
use crate::rules::{Control, ControlEvent, GameState};
use crate::screens::shared::play_input::{PlayInput, Tool};
use crate::screens::shared::sticky_keys::Sticky;

/// What a key does for as long as it is down.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Control(Control),
    Rewind,
}

/// The keys that are down, on every screen.
#[derive(Default)]
pub struct Hands {
    pub layout: KeyboardLayout,
    /// In use where keys' releases aren't reported.
    pub sticky: Option<Sticky>,
    /// Whether the touch controls are in use.
    pub is_touch: bool,
    /// Less those that a menu has used.
    down: BTreeSet<Key>,
    last_pressed: Option<Key>,
    /// What play has been told is down. A release undoes that, even if the layout or the bindings have changed since.
    holds: BTreeMap<Key, Hold>,
}

impl Hands {
    pub fn note(&mut self, input: Input) {
        self.layout.update(input);
        match input {
            Input::Press(key) => {
                self.down.insert(key);
                self.last_pressed = Some(key);
            }
            Input::Release(key) => _ = self.down.remove(&key),
            Input::Interrupted => self.down.clear(),
            Input::ReportsKeyReleases(reported) => {
                self.sticky = (!reported).then(Sticky::default);
                self.holds.clear();
            }
            _ => {}
        }
    }

    /// What `key` does in play. A touch control always does what its label says, whatever has been rebound.
    pub fn action(&self, key: Key, bindings: &Bindings) -> Option<Action> {
        match key {
            Key::Touch(button) => Bindings::default().action(Key::Pad(button), &self.layout),
            _ => bindings.action(key, &self.layout),
        }
    }

    pub fn is_on_a_pad(&self) -> bool {
        matches!(self.last_pressed, Some(Key::Pad(_)))
    }

    /// The key that was just pressed has worked a menu, so it does nothing in play until it is pressed again.
    pub fn use_up_press(&mut self) {
        self.down.retain(|&key| Some(key) != self.last_pressed);
    }

    /// What `input`, which has been noted, means in play.
    pub fn translate(&mut self, input: Input, bindings: &Bindings, state: &GameState) -> Vec<PlayInput> {
        match input {
            Input::Interrupted
            | Input::Press(Key::Escape | Key::Pad(PadButton::Start) | Key::Touch(PadButton::Start)) => {
                vec![PlayInput::Pause]
            }
            Input::ReportsKeyReleases(_) => {
                vec![PlayInput::Control(ControlEvent::ReleaseAll), PlayInput::Rewind(false)]
            }
            Input::Press(key) => match (self.action(key, bindings), &mut self.sticky) {
                (Some(action), Some(sticky)) => sticky.press(action, state),
                (Some(action), None) => vec![self.press(key, action)],
                (None, _) => Vec::from_iter(Tool::of(input).map(PlayInput::Tool)),
            },
            Input::Release(key) => self.release(key).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// A new run begins with nothing held but a direction.
    pub fn begin_run(&mut self, bindings: &Bindings) {
        self.holds.clear();
        self.sticky = self.sticky.map(|_| Sticky::default());
        let is_direction =
            |&key: &Key| matches!(self.action(key, bindings), Some(Action::Left | Action::Right | Action::Down));
        self.down = self.down.iter().copied().filter(is_direction).collect();
    }

    /// What has changed while play was stopped. A key that stayed down is not pressed again.
    pub fn take_hold(&mut self, bindings: &Bindings) -> Vec<PlayInput> {
        if let Some(sticky) = &mut self.sticky {
            return sticky.resume();
        }
        let bound = |&key: &Key| Some((key, self.action(key, bindings)?));
        let now: BTreeMap<Key, Action> = self.down.iter().filter_map(bound).collect();
        let mut inputs = Vec::new();
        for (key, hold) in self.holds.clone() {
            if now.get(&key).map(|&action| Hold::of(key, action)) != Some(hold) {
                inputs.extend(self.release(key));
            }
        }
        for (key, action) in now {
            // Stepping turns rewind off, so it is always said again.
            if !self.holds.contains_key(&key) || action == Action::Rewind {
                inputs.push(self.press(key, action));
            }
        }
        inputs
    }

    fn press(&mut self, key: Key, action: Action) -> PlayInput {
        let hold = Hold::of(key, action);
        self.holds.insert(key, hold);
        match hold {
            Hold::Control(control) => PlayInput::Control(ControlEvent::Press(control)),
            Hold::Rewind => PlayInput::Rewind(true),
        }
    }

    /// Nothing, while another key holds the same.
    fn release(&mut self, key: Key) -> Option<PlayInput> {
        Some(match self.holds.remove(&key).filter(|hold| !self.holds.values().any(|other| other == hold))? {
            Hold::Control(control) => PlayInput::Control(ControlEvent::Release(control)),
            Hold::Rewind => PlayInput::Rewind(false),
        })
    }
}

impl Hold {
    fn of(key: Key, action: Action) -> Self {
        Self::Control(match action {
            Action::Rewind => return Self::Rewind,
            Action::Up if !matches!(key, Key::Pad(_) | Key::Touch(_)) => Control::JumpOrClimb,
            _ => Control::Buttons(action.button()),
        })
    }
}
