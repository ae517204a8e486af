//! Turns key presses and releases into the game's controls, using the player's key bindings.
//!
//! The mapper keeps two records. `keys_down` is what is physically down, and is updated on every screen. `holds` is
//! what the game has been told is down, and changes only during play. When play resumes after a menu, the difference
//! between the two is sent to the game. That is how a jump that is held through a pause stays one jump.

use std::collections::{BTreeMap, BTreeSet};

use super::play_input::PlayInput;
use super::sticky_keys::StickyKeys;
use crate::engine::{Input, Key, KeyboardLayout};
use crate::format::saves::{Action, Bindings};
use crate::rules::{Control, ControlEvent, GameState};

/// What a key does for as long as it is down.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Control(Control),
    Rewind,
}

impl Hold {
    /// Returns what holding `key`, which is bound to `action`, does. Up on a keyboard jumps as well as climbs. Up on a
    /// gamepad or a touch stick only climbs, because a stick is easily tilted up by accident.
    fn new(key: Key, action: Action) -> Self {
        let is_keyboard = !matches!(key, Key::Pad(_) | Key::Touch(_));
        match action {
            Action::Rewind => Self::Rewind,
            Action::Up if is_keyboard => Self::Control(Control::JumpOrClimb),
            _ => Self::Control(Control::Buttons(action.button())),
        }
    }
}

/// Tracks which keys are down, and translates them into input for a level in play.
#[derive(Default)]
pub struct InputMapper {
    pub layout: KeyboardLayout,
    /// Present only in a terminal that does not report key releases.
    pub sticky_keys: Option<StickyKeys>,
    /// Whether the player is using touch controls.
    pub is_touch: bool,
    /// The keys that are down, apart from those whose press was used by a menu.
    keys_down: BTreeSet<Key>,
    last_pressed: Option<Key>,
    /// What the game has been told that each key is holding. Releasing the key undoes exactly this, even if the
    /// keyboard's layout or the bindings have changed in the meantime.
    holds: BTreeMap<Key, Hold>,
}

impl InputMapper {
    /// Updates the record of the keyboard's layout and of which keys are down. Call it for every input, on every
    /// screen.
    pub fn track(&mut self, input: Input) {
        self.layout.update(input);
        match input {
            Input::Press(key) => {
                self.keys_down.insert(key);
                self.last_pressed = Some(key);
            }
            Input::Release(key) => {
                self.keys_down.remove(&key);
            }
            Input::Interrupted => self.keys_down.clear(),
            Input::ReportsKeyReleases(reports_releases) => {
                self.sticky_keys = if reports_releases { None } else { Some(StickyKeys::default()) };
                self.holds.clear();
            }
            _ => {}
        }
    }

    /// Returns the action that `key` is bound to. Touch controls ignore the player's `bindings`, so that each one
    /// always does what its label says.
    pub fn action_for(&self, key: Key, bindings: &Bindings) -> Option<Action> {
        match key {
            Key::Touch(button) => Bindings::default().action(Key::Pad(button), &self.layout),
            _ => bindings.action(key, &self.layout),
        }
    }

    /// Returns whether the player's most recent press was on a gamepad.
    pub fn is_using_pad(&self) -> bool {
        matches!(self.last_pressed, Some(Key::Pad(_)))
    }

    /// Marks the most recent press as used by a menu. That key does nothing in play until it is pressed again.
    pub fn consume_last_press(&mut self) {
        if let Some(key) = self.last_pressed {
            self.keys_down.remove(&key);
        }
    }

    /// Translates `input` into input for the level in play, whose current state is `state`. The input must already have
    /// been passed to [`track`](Self::track).
    pub fn translate(&mut self, input: Input, bindings: &Bindings, state: &GameState) -> Vec<PlayInput> {
        match input {
            Input::Press(key) => {
                let Some(action) = self.action_for(key, bindings) else { return Vec::new() };
                match &mut self.sticky_keys {
                    // This terminal reports no key releases, so the game holds buttons down for the player.
                    Some(sticky_keys) => sticky_keys.press(action, state),
                    None => vec![self.press(key, action)],
                }
            }
            Input::Release(key) => self.release(key).into_iter().collect(),
            // The way of tracking keys has changed, so nothing that was held can be trusted to be released later.
            Input::ReportsKeyReleases(_) => {
                vec![PlayInput::Control(ControlEvent::ReleaseAll), PlayInput::Rewind(false)]
            }
            _ => Vec::new(),
        }
    }

    /// Forgets every held key except Left, Right and Down, so that a new run does not begin with a jump, dash or
    /// rewind.
    pub fn reset_for_new_run(&mut self, bindings: &Bindings) {
        self.holds.clear();
        if let Some(sticky_keys) = &mut self.sticky_keys {
            *sticky_keys = StickyKeys::default();
        }
        let is_direction =
            |key: &Key| matches!(self.action_for(*key, bindings), Some(Action::Left | Action::Right | Action::Down));
        self.keys_down = self.keys_down.iter().copied().filter(is_direction).collect();
    }

    /// Returns the releases and presses that happened while play was stopped. A key that stayed down is not pressed
    /// again.
    pub fn changes_since_pause(&mut self, bindings: &Bindings) -> Vec<PlayInput> {
        if let Some(sticky_keys) = &mut self.sticky_keys {
            return sticky_keys.resume();
        }
        let mut actions_down = BTreeMap::new();
        for &key in &self.keys_down {
            if let Some(action) = self.action_for(key, bindings) {
                actions_down.insert(key, action);
            }
        }

        let mut inputs = Vec::new();
        for (key, hold) in self.holds.clone() {
            let is_still_held = actions_down.get(&key).is_some_and(|&action| Hold::new(key, action) == hold);
            if !is_still_held && let Some(release) = self.release(key) {
                inputs.push(release);
            }
        }
        for (key, action) in actions_down {
            // Stepping while paused switches rewinding off, so a held rewind key is always pressed again.
            if !self.holds.contains_key(&key) || action == Action::Rewind {
                inputs.push(self.press(key, action));
            }
        }
        inputs
    }

    /// Records that `key` is now holding `action`, and returns the input that tells the game so.
    fn press(&mut self, key: Key, action: Action) -> PlayInput {
        let hold = Hold::new(key, action);
        self.holds.insert(key, hold);
        match hold {
            Hold::Control(control) => PlayInput::Control(ControlEvent::Press(control)),
            Hold::Rewind => PlayInput::Rewind(true),
        }
    }

    /// Records that `key` has been released, and returns the input that tells the game so. Returns `None` if the key
    /// was not holding anything, or if another key is still holding the same control.
    fn release(&mut self, key: Key) -> Option<PlayInput> {
        let hold = self.holds.remove(&key)?;
        if self.holds.values().any(|&other| other == hold) {
            return None;
        }
        match hold {
            Hold::Control(control) => Some(PlayInput::Control(ControlEvent::Release(control))),
            Hold::Rewind => Some(PlayInput::Rewind(false)),
        }
    }
}
