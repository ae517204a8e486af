//! Which keys and pad buttons do what in play. Menus have fixed keys, so no binding can lock the player out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::key_names;
use crate::engine::{Key, KeyboardLayout, PadButton};
use crate::rules::Buttons;

/// Something that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Action {
    Left,
    Right,
    /// Climbs. On a keyboard, it jumps where there is no ladder.
    Up,
    Down,
    Jump,
    Dash,
    Rewind,
    Restart,
    /// For abilities.
    A,
    /// For abilities.
    B,
}

impl Action {
    /// In the order that they are listed.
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

    /// The button that it holds. Rewind and restart have none.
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

    /// As in the player's settings.
    pub fn setting_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether it is A or B, which most games don't use or list.
    pub fn is_ability_button(self) -> bool {
        matches!(self, Self::A | Self::B)
    }

    /// WASD go by their place, and other letters by their mark.
    fn usual_keys(self) -> Vec<Key> {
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

/// The keys of each action that the player has changed, as [`Layout::stored`] writes them. The rest have their usual
/// ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Action, Vec<toml::Value>>")]
pub struct Bindings(BTreeMap<Action, Vec<Key>>);

impl TryFrom<BTreeMap<Action, Vec<toml::Value>>> for Bindings {
    type Error = String;

    fn try_from(typed: BTreeMap<Action, Vec<toml::Value>>) -> Result<Self, String> {
        let key = |value: &toml::Value| match key_names::key(value)? {
            key if Self::can_bind(key) => Ok(key),
            _ => Err("it has a fixed meaning, and can't be bound".to_owned()),
        };
        let read =
            typed.into_iter().map(|(action, keys)| Ok((action, keys.iter().map(key).collect::<Result<_, _>>()?)));
        read.collect::<Result<_, String>>().map(Self)
    }
}

impl Bindings {
    /// The keys and buttons of `action`. A usual key gives way to one that the player chose.
    pub fn keys(&self, action: Action, layout: &KeyboardLayout) -> Vec<Key> {
        if let Some(stored) = self.0.get(&action) {
            return stored.iter().map(|&key| layout.key_from_stored(key)).collect();
        }
        let is_free = |key: &Key| !self.0.values().flatten().any(|&stored| layout.key_from_stored(stored) == *key);
        let by_mark = |key| if let Key::Char(letter) = key { layout.key_labelled(letter) } else { key };
        let is_wasd = matches!(action, Action::Left | Action::Right | Action::Up | Action::Down);
        let free_key = |key| [if is_wasd { key } else { by_mark(key) }, key].into_iter().find(is_free);
        action.usual_keys().into_iter().filter_map(free_key).collect()
    }

    /// The name of each key of `action` that is on a pad, or of each that isn't.
    pub fn key_names(&self, action: Action, on_pad: bool, layout: &KeyboardLayout) -> Vec<String> {
        let keys = self.keys(action, layout).into_iter();
        keys.filter(|key| matches!(key, Key::Pad(_)) == on_pad).map(|key| layout.key_name(key)).collect()
    }

    /// The name of the first key of `action`, on that device if it has one there.
    pub fn first_key_name(&self, action: Action, on_pad: bool, layout: &KeyboardLayout) -> String {
        let mut all = [on_pad, !on_pad].into_iter().flat_map(|on_pad| self.key_names(action, on_pad, layout));
        all.next().unwrap_or_else(|| "(no key)".into())
    }

    /// What `key` does.
    pub fn action(&self, key: Key, layout: &KeyboardLayout) -> Option<Action> {
        Action::ALL.into_iter().find(|&action| self.keys(action, layout).contains(&key))
    }

    /// All but those that pause, and the mouse.
    pub fn can_bind(key: Key) -> bool {
        !matches!(key, Key::Escape | Key::Mouse | Key::Pad(PadButton::Start))
    }

    /// Makes `key` the one for `action` on its device. An action that this leaves with none gets the old ones.
    pub fn bind(&mut self, action: Action, key: Key, layout: &KeyboardLayout) {
        let same_device = |other: &Key| matches!(other, Key::Pad(_)) == matches!(key, Key::Pad(_));
        let stored = |keys: Vec<Key>| keys.into_iter().map(|key| layout.key_to_store(key)).collect();
        let (old, mut kept): (Vec<Key>, Vec<Key>) = self.keys(action, layout).into_iter().partition(same_device);
        // The player may never have heard of A and B, so their usual keys just give way.
        let gives_way =
            |loser: Action| loser.is_ability_button() && !action.is_ability_button() && !self.0.contains_key(&loser);
        if let Some(loser) = self.action(key, layout).filter(|&loser| loser != action && !gives_way(loser)) {
            let mut left: Vec<Key> = self.keys(loser, layout).into_iter().filter(|&other| other != key).collect();
            if !left.iter().any(same_device) {
                left.extend(old);
            }
            self.0.insert(loser, stored(left));
        }
        kept.insert(0, key);
        self.0.insert(action, stored(kept));
    }
}
