//! Which keys and pad buttons do what during play. Menus have fixed keys, so no binding can lock the player out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::key_names::{KeyNameError, parse_key};
use crate::engine::{Key, KeyboardLayout, PadButton};
use crate::rules::{Buttons, Message};

/// Something that the player can bind a key or a pad button to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names of most variants say what they do")]
pub enum Action {
    Left,
    Right,
    /// Climbs. On a keyboard, it also jumps where there is no ladder.
    Up,
    Down,
    Jump,
    Dash,
    Rewind,
    Restart,
    /// The first of two buttons that are left for a game's own abilities.
    A,
    /// The second of two buttons that are left for a game's own abilities.
    B,
}

impl Action {
    /// Every action, in the order in which the controls menu lists them.
    pub const ALL: [Self; 10] = [
        Self::Left,
        Self::Right,
        Self::Up,
        Self::Down,
        Self::Jump,
        Self::Dash,
        Self::Rewind,
        Self::Restart,
        Self::A,
        Self::B,
    ];

    /// Returns the game's button that this action holds down. Rewind and restart hold none.
    pub fn button(self) -> Buttons {
        match self {
            Self::Left => Buttons::LEFT,
            Self::Right => Buttons::RIGHT,
            Self::Up => Buttons::UP,
            Self::Down => Buttons::DOWN,
            Self::Jump => Buttons::JUMP,
            Self::Dash => Buttons::DASH,
            Self::Rewind | Self::Restart => Buttons::NONE,
            Self::A => Buttons::A,
            Self::B => Buttons::B,
        }
    }

    /// Returns the action's name as it is written in the player's settings, such as `jump`.
    pub fn setting_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Returns whether this is A or B, which only a game with abilities of its own uses.
    pub fn is_ability_button(self) -> bool {
        matches!(self, Self::A | Self::B)
    }

    /// Returns the keys and the pad button that this action has by default, with letters as on a US keyboard.
    fn default_keys(self) -> Vec<Key> {
        use Key::{Char, Pad};
        match self {
            Self::Left => vec![Key::Left, Char('a'), Pad(PadButton::Left)],
            Self::Right => vec![Key::Right, Char('d'), Pad(PadButton::Right)],
            Self::Up => vec![Key::Up, Char('w'), Pad(PadButton::Up)],
            Self::Down => vec![Key::Down, Char('s'), Pad(PadButton::Down)],
            Self::Jump => vec![Key::Space, Char('z'), Pad(PadButton::South)],
            Self::Dash => vec![Char('x'), Key::Shift, Pad(PadButton::West)],
            Self::Rewind => vec![Char('r'), Pad(PadButton::LeftShoulder)],
            Self::Restart => vec![Key::Backspace, Pad(PadButton::Back)],
            Self::A => vec![Char('c'), Pad(PadButton::East)],
            Self::B => vec![Char('v'), Pad(PadButton::North)],
        }
    }
}

/// The keys of each action that the player has changed. Every other action has its default keys.
///
/// The keys are in the form that [`KeyboardLayout::key_to_store`] gives them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Action, Vec<toml::Value>>")]
pub struct Bindings(BTreeMap<Action, Vec<Key>>);

impl TryFrom<BTreeMap<Action, Vec<toml::Value>>> for Bindings {
    type Error = Message;

    /// Parses the `[keys]` table of the player's settings. Fails if a key is unknown or can't be bound.
    fn try_from(typed: BTreeMap<Action, Vec<toml::Value>>) -> Result<Self, Message> {
        let mut bindings = Self::default();
        for (action, values) in typed {
            let keys: Vec<Key> = values.iter().map(parse_key).collect::<Result<_, _>>()?;
            if !keys.iter().all(|&key| Self::can_bind(key)) {
                return Err(KeyNameError::Reserved.into());
            }
            bindings.0.insert(action, keys);
        }
        Ok(bindings)
    }
}

impl Bindings {
    /// Returns the keys and pad buttons that perform `action` on a keyboard with this `layout`. A default key is left
    /// out if the player has bound it to something else.
    pub fn keys(&self, action: Action, layout: &KeyboardLayout) -> Vec<Key> {
        if let Some(chosen) = self.0.get(&action) {
            return chosen.iter().map(|&key| layout.key_from_stored(key)).collect();
        }
        let is_free = |key: Key| !self.0.values().flatten().any(|&chosen| layout.key_from_stored(chosen) == key);
        // WASD are chosen for where they lie. Other letters follow their label, as Z does on a German keyboard.
        let is_direction = matches!(action, Action::Left | Action::Right | Action::Up | Action::Down);
        let mut keys = Vec::new();
        for us_key in action.default_keys() {
            let preferred = match us_key {
                Key::Char(letter) if !is_direction => layout.key_labelled(letter),
                _ => us_key,
            };
            if is_free(preferred) {
                keys.push(preferred);
            } else if is_free(us_key) {
                // The key with that label is taken, so use the key in the place that the letter has on a US keyboard.
                keys.push(us_key);
            }
        }
        keys
    }

    /// Returns the names to show for the pad buttons of `action` if `on_pad` is true, and otherwise for its keys.
    pub fn key_names(&self, action: Action, on_pad: bool, layout: &KeyboardLayout) -> Vec<String> {
        let keys = self.keys(action, layout).into_iter();
        keys.filter(|&key| is_pad_button(key) == on_pad).map(|key| layout.key_name(key)).collect()
    }

    /// Returns the name of the first pad button of `action` if `on_pad` is true, and otherwise of its first key. If the
    /// action has none on that device, the other device is used.
    pub fn first_key_name(&self, action: Action, on_pad: bool, layout: &KeyboardLayout) -> String {
        let mut names = self.key_names(action, on_pad, layout);
        if names.is_empty() {
            names = self.key_names(action, !on_pad, layout);
        }
        names.into_iter().next().unwrap_or_else(|| "(no key)".into())
    }

    /// Returns the action that `key` performs, if any.
    pub fn action(&self, key: Key, layout: &KeyboardLayout) -> Option<Action> {
        Action::ALL.into_iter().find(|&action| self.keys(action, layout).contains(&key))
    }

    /// Returns whether the player may bind `key`. Esc and Start always pause, and the mouse is only for menus.
    pub fn can_bind(key: Key) -> bool {
        !matches!(key, Key::Escape | Key::Mouse | Key::Pad(PadButton::Start))
    }

    /// Makes `key` the only key for `action` on its device, which is the keyboard or the pad.
    ///
    /// If another action had `key`, it loses it. If that leaves the other action with nothing on the device, the two
    /// swap: it gets the keys that `action` had there.
    pub fn bind(&mut self, action: Action, key: Key, layout: &KeyboardLayout) {
        let is_on_same_device = |other: &Key| is_pad_button(*other) == is_pad_button(key);
        let (replaced, on_other_device): (Vec<Key>, Vec<Key>) =
            self.keys(action, layout).into_iter().partition(is_on_same_device);

        if let Some(previous_owner) = self.action(key, layout).filter(|&previous_owner| previous_owner != action) {
            // A and B are spare actions that most games don't use, so their default keys are taken without a swap.
            let is_unused_ability = previous_owner.is_ability_button() && !self.0.contains_key(&previous_owner);
            if !is_unused_ability || action.is_ability_button() {
                let mut remaining = self.keys(previous_owner, layout);
                remaining.retain(|&other| other != key);
                if !remaining.iter().any(is_on_same_device) {
                    remaining.extend(replaced);
                }
                self.set_keys(previous_owner, &remaining, layout);
            }
        }
        self.set_keys(action, &[vec![key], on_other_device].concat(), layout);
    }

    /// Stores `keys` as the player's choice for `action`.
    fn set_keys(&mut self, action: Action, keys: &[Key], layout: &KeyboardLayout) {
        self.0.insert(action, keys.iter().map(|&key| layout.key_to_store(key)).collect());
    }
}

fn is_pad_button(key: Key) -> bool {
    matches!(key, Key::Pad(_))
}
