//! A level says `{jump}`, and the player reads the key that they have for it.

use crate::engine::KeyboardLayout;
use crate::format::saves::{Action, Bindings};

/// What to show for each action's word.
#[derive(Clone)]
pub struct KeyNames([(String, String); Action::ALL.len()]);

impl KeyNames {
    pub fn new(name: impl Fn(Action) -> String) -> Self {
        Self(Action::ALL.map(|action| (format!("{{{}}}", action.setting_name()), name(action))))
    }

    pub fn put_in(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (word, name)| if text.contains(word) { text.replace(word, name) } else { text })
    }
}

impl Default for KeyNames {
    fn default() -> Self {
        Self::new(|action| Bindings::default().first_key_name(action, false, &KeyboardLayout::default()))
    }
}
