//! Converts SDL's keys to the engine's.
//!
//! SDL's *scancode* names a key's position on the keyboard, and its *keycode* names the character that the current
//! layout puts there. The engine names a position by the character that it has on a US keyboard.

use sdl2::keyboard::{Keycode, Scancode};

use crate::engine::{Input, Key, KeyboardLayout};

/// Returns the engine's key for the position on the keyboard that SDL's scancode names.
pub fn key_of_scancode(code: Option<Scancode>) -> Key {
    // sdl2-compat has no code for some media keys.
    let Some(code) = code else { return Key::Other(0) };
    match code {
        Scancode::Left => Key::Left,
        Scancode::Right => Key::Right,
        Scancode::Up => Key::Up,
        Scancode::Down => Key::Down,
        Scancode::Return | Scancode::KpEnter => Key::Enter,
        Scancode::Escape => Key::Escape,
        Scancode::Space => Key::Space,
        Scancode::LShift | Scancode::RShift => Key::Shift,
        Scancode::LCtrl | Scancode::RCtrl => Key::Control,
        Scancode::LAlt | Scancode::RAlt => Key::Alt,
        Scancode::LGui | Scancode::RGui => Key::Super,
        Scancode::Tab => Key::Tab,
        Scancode::Backspace => Key::Backspace,
        Scancode::Insert => Key::Insert,
        Scancode::Delete => Key::Delete,
        Scancode::Home => Key::Home,
        Scancode::End => Key::End,
        Scancode::PageUp => Key::PageUp,
        Scancode::PageDown => Key::PageDown,
        Scancode::CapsLock => Key::CapsLock,
        Scancode::NumLockClear => Key::NumLock,
        Scancode::ScrollLock => Key::ScrollLock,
        Scancode::PrintScreen => Key::PrintScreen,
        Scancode::Pause => Key::Pause,
        Scancode::Application | Scancode::Menu => Key::Menu,
        Scancode::NonUsBackslash => Key::Char('<'),
        _ => key_of_name(code.name()).unwrap_or(Key::Other(code as u16)),
    }
}

/// Returns the key that SDL calls `name`, if it is a keypad key (`Keypad 5`), a character (`A`) or a function key
/// (`F1`).
fn key_of_name(name: &str) -> Option<Key> {
    if let Some(symbol) = name.strip_prefix("Keypad ") {
        let symbol: char = symbol.parse().ok()?;
        return Key::KEYPAD.contains(symbol).then_some(Key::Keypad(symbol));
    }
    if name.len() == 1 {
        return Key::from_character(name.parse().ok()?);
    }
    let number = name.strip_prefix('F')?.parse().ok()?;
    Some(Key::Function(number))
}

/// Updates `layout` to the system's current keyboard layout. Returns an input for each key whose character has changed.
pub fn refresh_layout(layout: &mut KeyboardLayout) -> Vec<Input> {
    let mut changes = Vec::new();
    for position in KeyboardLayout::POSITIONS.chars() {
        // A position is named by its character on a US keyboard. `<` names the extra key that other keyboards have.
        let scancode =
            if position == '<' { Some(Scancode::NonUsBackslash) } else { Scancode::from_name(&position.to_string()) };
        let Some(scancode) = scancode else { continue };
        let character = character_at(scancode).unwrap_or(position);
        if let Some(change) = layout.record_typed(position, character) {
            changes.push(change);
        }
    }
    changes
}

/// Returns the character that the current layout puts on the key at `scancode`. A dead key, which only adds an accent
/// to the next letter, has none.
fn character_at(scancode: Scancode) -> Option<char> {
    let keycode = Keycode::from_scancode(scancode)?;
    let typed = char::from_u32(keycode.into_i32() as u32)?;
    match Key::from_character(typed)? {
        Key::Char(character) => Some(character),
        _ => None,
    }
}
