//! The layout of the player's keyboard, such as QWERTY or AZERTY.
//!
//! A [`Key::Char`] names a key's *position*, by the character that a US keyboard has there. So `Key::Char('w')` is the
//! key above S on every keyboard, although it types Z on a French one.

use std::collections::BTreeMap;

use super::{Input, Key};

/// What each key of the player's keyboard types, as far as the frontend has reported it. It starts as the US layout.
#[derive(Clone, Debug, Default)]
pub struct KeyboardLayout {
    /// The character that the key in each position types.
    typed: BTreeMap<char, char>,
    /// Whether the device identifies keys by the text that they type, as a terminal does.
    keys_arrive_as_text: bool,
}

impl KeyboardLayout {
    /// Every key position: the characters of a US keyboard, and `<` for the extra key that others have beside left
    /// Shift.
    pub const POSITIONS: &str = "`1234567890-=qwertyuiop[]\\asdfghjkl;'<zxcvbnm,./";

    /// Records what `input` says about the keyboard's layout. Most inputs say nothing, and are ignored.
    pub fn update(&mut self, input: Input) {
        match input {
            Input::LayoutKey { place, mark } => {
                self.typed.insert(place, mark);
            }
            Input::KeysArriveAsText => self.keys_arrive_as_text = true,
            _ => {}
        }
    }

    /// Records that the key in `position` has typed `character`.
    ///
    /// If that is new, returns the input that a frontend should send so that the model's layout learns it too.
    pub(crate) fn record_typed(&mut self, position: char, character: char) -> Option<Input> {
        if self.typed_at(position) == character {
            return None;
        }
        let input = Input::LayoutKey { place: position, mark: character };
        self.update(input);
        Some(input)
    }

    /// Returns the character that the player's keyboard types where a US keyboard has `position`.
    pub fn typed_at(&self, position: char) -> char {
        self.typed.get(&position).copied().unwrap_or(position)
    }

    /// Returns the position of the key that types `character`, named by what a US keyboard has in that position.
    pub fn position_of(&self, character: char) -> Option<char> {
        // A key that the frontend hasn't reported is assumed to type what it does on a US keyboard.
        let mut candidates = self.typed.keys().copied().chain([character]);
        candidates.find(|&position| self.typed_at(position) == character)
    }

    /// Returns the character printed on the player's key in the place where a US keyboard has `position`.
    ///
    /// That is usually what the key types. But the top row has digits printed on it whatever it types, and keyboards
    /// for non-Latin alphabets have the US letters printed on them too.
    pub fn label_at(&self, position: char) -> char {
        let typed = self.typed_at(position);
        if is_latin(typed) && !position.is_ascii_digit() { typed } else { position }
    }

    /// Returns the key that has `label` printed on it, for a shortcut such as "R to restart".
    ///
    /// If no key types `label`, it returns the key in the place where a US keyboard has `label`. It does the same if
    /// the labelled key is in one of the WASD places, because those keys are needed for moving.
    pub fn key_labelled(&self, label: char) -> Key {
        match self.position_of(label) {
            Some(position) if !"wasd".contains(position) => Key::Char(position),
            _ => Key::Char(label),
        }
    }

    /// Converts `key` to the form in which key bindings are saved.
    ///
    /// A `Key::Char` normally names a position, by the character that a US keyboard has there, and is saved as it is. A
    /// terminal identifies keys by what they type, so there the typed character is saved instead, if it is in Latin-1.
    pub fn key_to_store(&self, key: Key) -> Key {
        match key {
            Key::Char(position) if self.keys_arrive_as_text && is_latin(self.typed_at(position)) => {
                Key::Char(self.typed_at(position))
            }
            key => key,
        }
    }

    /// Converts a key from saved key bindings to the key that the frontend sends when it is pressed on this keyboard.
    pub fn key_from_stored(&self, stored: Key) -> Key {
        match stored {
            // A character that names no position must be what the key types.
            Key::Char(character) if self.keys_arrive_as_text || !Self::POSITIONS.contains(character) => {
                Key::Char(self.position_of(character).unwrap_or(character))
            }
            // A terminal can't tell the keypad from the other keys.
            Key::Keypad(character) if self.keys_arrive_as_text => Key::Char(character),
            key => key,
        }
    }

    /// Returns the name to show the player for `key`, such as `Z`, `F5` or `Keypad 7`.
    pub fn key_name(&self, key: Key) -> String {
        match key {
            Key::Char(position) => match self.label_at(position) {
                // The capitals of these are different letters, or aren't in the font.
                label @ ('ß' | 'µ' | 'ÿ') => label.into(),
                label => label.to_uppercase().collect(),
            },
            Key::Keypad(character) => format!("Keypad {character}"),
            Key::Function(number) => format!("F{number}"),
            Key::Other(number) => format!("Key {number}"),
            Key::Pad(button) => format!("{button:?}"),
            _ => format!("{key:?}"),
        }
    }
}

/// Returns whether `character` is in Latin-1, all of which the built-in font can draw.
fn is_latin(character: char) -> bool {
    character <= 'ÿ'
}
