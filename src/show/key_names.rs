//! Lets a level's text name a key by its action: a sign says `{jump}`, and the player reads the key that they use for
//! jumping.

use crate::engine::KeyboardLayout;
use crate::format::saves::{Action, Bindings};

/// For each action, its placeholder, such as `{jump}`, and the name of the player's key for it.
#[derive(Clone)]
pub struct KeyNames([(String, String); Action::ALL.len()]);

impl KeyNames {
    /// Builds the table by calling `key_name` for each action.
    pub fn new(key_name: impl Fn(Action) -> String) -> Self {
        Self(Action::ALL.map(|action| (format!("{{{}}}", action.setting_name()), key_name(action))))
    }

    /// Replaces each placeholder in `text`, such as `{jump}`, with the name of the player's key for that action.
    pub fn substitute(&self, mut text: String) -> String {
        for (placeholder, key_name) in &self.0 {
            if text.contains(placeholder) {
                text = text.replace(placeholder, key_name);
            }
        }
        text
    }
}

impl Default for KeyNames {
    /// Names the default keys on a US keyboard.
    fn default() -> Self {
        Self::new(|action| Bindings::default().first_key_name(action, false, &KeyboardLayout::default()))
    }
}
