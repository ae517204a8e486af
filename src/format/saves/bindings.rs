//! Which keys and pad buttons do what in play. Menus have fixed keys, so no binding can lock the player out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{Key, PadButton};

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
}

impl Action {
    /// In the order that they are listed.
    pub const ALL: [Self; 7] = [Self::Left, Self::Right, Self::Up, Self::Down, Self::Jump, Self::Dash, Self::Rewind];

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
        }
    }
}

/// The keys of each action that the player has changed. The rest have their usual ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Action, Vec<Key>>);

impl Bindings {
    /// The keys and buttons of `action`.
    pub fn keys(&self, action: Action) -> Vec<Key> {
        self.0.get(&action).cloned().unwrap_or_else(|| action.usual_keys())
    }

    /// What `key` does.
    pub fn action(&self, key: Key) -> Option<Action> {
        Action::ALL.into_iter().find(|&action| Self::can_bind(key) && self.keys(action).contains(&key))
    }

    /// Whether `key` is free of a fixed meaning.
    pub fn can_bind(key: Key) -> bool {
        !matches!(key, Key::Escape | Key::Enter | Key::Function(_) | Key::Mouse | Key::Pad(PadButton::Start))
    }

    /// Makes `key` the one for `action` on its device. An action that this leaves with none gets the old ones.
    pub fn bind(&mut self, action: Action, key: Key) {
        let same_device = |other: &Key| matches!(other, Key::Pad(_)) == matches!(key, Key::Pad(_));
        let (old, mut kept): (Vec<Key>, Vec<Key>) = self.keys(action).into_iter().partition(same_device);
        if let Some(loser) = self.action(key).filter(|&loser| loser != action) {
            let mut left: Vec<Key> = self.keys(loser).into_iter().filter(|&other| other != key).collect();
            if !left.iter().any(same_device) {
                left.extend(old);
            }
            self.0.insert(loser, left);
        }
        kept.insert(0, key);
        self.0.insert(action, kept);
    }
}
