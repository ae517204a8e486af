//! How the player's keyboard is marked. A [`Key::Char`] is a place, and this says what is printed there.

use std::collections::BTreeMap;

use super::{Input, Key};

/// A keyboard's layout, as far as the frontend has told it. It begins as the US one.
#[derive(Clone, Debug, Default)]
pub struct KeyboardLayout {
    /// What the key at each place types.
    marks: BTreeMap<char, char>,
    keys_are_typed: bool,
}

impl KeyboardLayout {
    /// Every place: the characters of a US keyboard, and `<` for the key beside left Shift that it lacks.
    pub const POSITIONS: &str = "`1234567890-=qwertyuiop[]\\asdfghjkl;'<zxcvbnm,./";

    /// Learns what `input` says about the layout, if anything.
    pub fn update(&mut self, input: Input) {
        match input {
            Input::LayoutKey { place, mark } => _ = self.marks.insert(place, mark),
            Input::KeysArriveAsText => self.keys_are_typed = true,
            _ => {}
        }
    }

    /// For a frontend that has seen the key at `place` type `mark`: what the model must be told, if that is news.
    pub(crate) fn record_typed(&mut self, place: char, mark: char) -> Option<Input> {
        (self.typed_at(place) != mark).then_some(Input::LayoutKey { place, mark }).inspect(|&input| self.update(input))
    }

    /// What the key at `place` types.
    pub fn typed_at(&self, place: char) -> char {
        self.marks.get(&place).copied().unwrap_or(place)
    }

    /// The place of the key that types `mark`.
    pub fn position_of(&self, mark: char) -> Option<char> {
        self.marks.keys().copied().chain([mark]).find(|&place| self.typed_at(place) == mark)
    }

    /// What a player calls the key at `place`. The top row bears digits whatever it types, and a keyboard of another
    /// alphabet also bears the US letters.
    pub fn label_at(&self, place: char) -> char {
        Some(self.typed_at(place)).filter(|&mark| is_latin(mark) && !place.is_ascii_digit()).unwrap_or(place)
    }

    /// The key marked `mark`. If there is none, or it lies where WASD do, the key at that place of a US keyboard.
    pub fn key_labelled(&self, mark: char) -> Key {
        Key::Char(self.position_of(mark).filter(|&place| !"wasd".contains(place)).unwrap_or(mark))
    }

    /// How `key` is written in a file: by what it types in a terminal, and elsewhere by its place.
    pub fn key_to_store(&self, key: Key) -> Key {
        match key {
            Key::Char(place) if self.keys_are_typed && is_latin(self.typed_at(place)) => {
                Key::Char(self.typed_at(place))
            }
            key => key,
        }
    }

    /// The key that a file means by `stored`.
    pub fn key_from_stored(&self, stored: Key) -> Key {
        match stored {
            Key::Char(name) if self.keys_are_typed || !Self::POSITIONS.contains(name) => {
                Key::Char(self.position_of(name).unwrap_or(name))
            }
            Key::Keypad(name) if self.keys_are_typed => Key::Char(name),
            key => key,
        }
    }

    /// The name of `key`, for the player to read.
    pub fn key_name(&self, key: Key) -> String {
        match key {
            Key::Char(place) => match self.label_at(place) {
                // Their capitals are other letters, or not in the font.
                mark @ ('ß' | 'µ' | 'ÿ') => mark.into(),
                mark => mark.to_uppercase().collect(),
            },
            Key::Keypad(mark) => format!("Keypad {mark}"),
            Key::Function(number) => format!("F{number}"),
            Key::Other(number) => format!("Key {number}"),
            Key::Pad(button) => format!("{button:?}"),
            _ => format!("{key:?}"),
        }
    }
}

/// Latin-1, all of which the font has.
fn is_latin(mark: char) -> bool {
    mark <= 'ÿ'
}
