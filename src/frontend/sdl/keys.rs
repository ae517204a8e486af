//! SDL's keys as the engine's. Scancodes name a place on the keyboard, so WASD lies well on every layout.

use sdl2::keyboard::Scancode;

use crate::engine::Key;

pub fn key(code: Scancode) -> Option<Key> {
    Some(match code {
        Scancode::Left => Key::Left,
        Scancode::Right => Key::Right,
        Scancode::Up => Key::Up,
        Scancode::Down => Key::Down,
        Scancode::Return | Scancode::KpEnter => Key::Enter,
        Scancode::Escape => Key::Escape,
        Scancode::Space => Key::Space,
        Scancode::LShift | Scancode::RShift => Key::Shift,
        Scancode::LCtrl | Scancode::RCtrl => Key::Control,
        Scancode::Tab => Key::Tab,
        Scancode::Backspace => Key::Backspace,
        _ => match code.name().as_bytes() {
            [character] => Key::Char(char::from(character.to_ascii_lowercase())),
            _ => Key::Function(code.name().strip_prefix('F')?.parse().ok()?),
        },
    })
}
