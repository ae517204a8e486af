//! SDL's keys as the engine's. A scancode names a place on the keyboard, and a keycode what is marked there.

use sdl2::keyboard::{Keycode, Scancode};

use crate::engine::{Input, Key, KeyboardLayout};

pub fn key(code: Option<Scancode>) -> Key {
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
        _ => by_name(code.name()).unwrap_or(Key::Other(code as u16)),
    }
}

fn by_name(name: &str) -> Option<Key> {
    match name.strip_prefix("Keypad ") {
        Some(mark) => mark.parse().ok().filter(|&mark| Key::KEYPAD.contains(mark)).map(Key::Keypad),
        None if name.len() == 1 => Key::from_character(name.parse().ok()?),
        None => name.strip_prefix('F')?.parse().ok().map(Key::Function),
    }
}

/// The marks that differ from `known`, which learns them.
pub fn changed_marks(known: &mut KeyboardLayout) -> Vec<Input> {
    let change = |place: char| {
        let code = if place == '<' { Scancode::NonUsBackslash } else { Scancode::from_name(&place.to_string())? };
        // A dead key has no character for a keycode.
        let typed = Keycode::from_scancode(code).and_then(|keycode| char::from_u32(keycode.into_i32() as u32));
        let mark = if let Some(Key::Char(mark)) = typed.and_then(Key::from_character) { mark } else { place };
        known.record_typed(place, mark)
    };
    KeyboardLayout::POSITIONS.chars().filter_map(change).collect()
}
