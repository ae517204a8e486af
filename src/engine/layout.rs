//! How the player's keyboard is marked. A [`Key::Char`] is a place, and this says what is printed there.

use std::collections::BTreeMap;

use super::{Input, Key};

/// A keyboard's layout, as far as the frontend has told it. It begins as the US one.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// What the key at each place types.
    marks: BTreeMap<char, char>,
    keys_are_typed: bool,
}

impl Layout {
    /// Every place: the characters of a US keyboard, and `<` for the key beside left Shift that it lacks.
    pub const PLACES: &str = "`1234567890-=qwertyuiop[]\\asdfghjkl;'<zxcvbnm,./";

    /// Learns what `input` says about the layout, if anything.
    pub fn note(&mut self, input: Input) {
        match input {
            Input::Marked { place, mark } => _ = self.marks.insert(place, mark),
            Input::KeysAreTyped => self.keys_are_typed = true,
            _ => {}
        }
    }

    /// For a frontend that has seen the key at `place` type `mark`: what the model must be told, if that is news.
    pub(crate) fn learn(&mut self, place: char, mark: char) -> Option<Input> {
        (self.types(place) != mark).then_some(Input::Marked { place, mark }).inspect(|&input| self.note(input))
    }

    /// What the key at `place` types.
    pub fn types(&self, place: char) -> char {
        self.marks.get(&place).copied().unwrap_or(place)
    }

    /// The place of the key that types `mark`.
    pub fn place_of(&self, mark: char) -> Option<char> {
        self.marks.keys().copied().chain([mark]).find(|&place| self.types(place) == mark)
    }

    /// What a player calls the key at `place`. The top row bears digits whatever it types, and a keyboard of another
    /// alphabet also bears the US letters.
    pub fn mark(&self, place: char) -> char {
        Some(self.types(place)).filter(|&mark| is_latin(mark) && !place.is_ascii_digit()).unwrap_or(place)
    }

    /// The key marked `mark`. If there is none, or it lies where WASD do, the key at that place of a US keyboard.
    pub fn marked(&self, mark: char) -> Key {
        Key::Char(self.place_of(mark).filter(|&place| !"wasd".contains(place)).unwrap_or(mark))
    }

    /// How `key` is written in a file: by what it types in a terminal, and elsewhere by its place.
    pub fn stored(&self, key: Key) -> Key {
        match key {
            Key::Char(place) if self.keys_are_typed && is_latin(self.types(place)) => Key::Char(self.types(place)),
            key => key,
        }
    }

    /// The key that a file means by `stored`.
    pub fn restored(&self, stored: Key) -> Key {
        match stored {
            Key::Char(name) if self.keys_are_typed || !Self::PLACES.contains(name) => {
                Key::Char(self.place_of(name).unwrap_or(name))
            }
            Key::Keypad(name) if self.keys_are_typed => Key::Char(name),
            key => key,
        }
    }

    /// The name of `key`, for the player to read.
    pub fn name(&self, key: Key) -> String {
        match key {
            Key::Char(place) => match self.mark(place) {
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
