//! A terminal's events as the engine's.

use glam::vec2;
use termina::Event;
use termina::escape::csi::{Csi, Keyboard, KittyKeyboardFlags};
use termina::event::{
    KeyCode, KeyEvent, KeyEventKind, ModifierKeyCode, Modifiers, MouseButton, MouseEvent, MouseEventKind,
};

use crate::engine::{Input, Key, Text};

pub enum Meaning {
    Inputs(Vec<Input>),
    Resize,
    Suspend,
}

#[derive(Default)]
pub struct Keys {
    has_releases: bool,
}

impl Keys {
    pub fn read(&mut self, event: Event) -> Meaning {
        Meaning::Inputs(match event {
            Event::Key(KeyEvent { code: KeyCode::Char('z'), kind: KeyEventKind::Press, modifiers, .. })
                if modifiers.contains(Modifiers::CONTROL) =>
            {
                return Meaning::Suspend;
            }
            Event::Key(event) => self.key(event),
            Event::Csi(Csi::Keyboard(Keyboard::ReportFlags(flags)))
                if flags.contains(KittyKeyboardFlags::REPORT_EVENT_TYPES) =>
            {
                self.learn_of_releases()
            }
            Event::Mouse(event) => mouse(event),
            Event::FocusOut => vec![Input::Interrupted],
            _ => Vec::new(),
        })
    }

    fn learn_of_releases(&mut self) -> Vec<Input> {
        if std::mem::replace(&mut self.has_releases, true) { Vec::new() } else { vec![Input::KeyReleases(true)] }
    }

    fn key(&mut self, event: KeyEvent) -> Vec<Input> {
        let Some(key) = key(event.code) else { return Vec::new() };
        let quits = key == Key::Char('q') || (key == Key::Char('c') && event.modifiers.contains(Modifiers::CONTROL));
        match event.kind {
            KeyEventKind::Press if quits => vec![Input::Close],
            KeyEventKind::Press if self.has_releases => vec![Input::Press(key)],
            KeyEventKind::Press => vec![Input::Press(key), Input::Release(key)],
            KeyEventKind::Release => [self.learn_of_releases(), vec![Input::Release(key)]].concat(),
            KeyEventKind::Repeat => Vec::new(),
        }
    }
}

fn key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Enter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Tab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Function(number) => Key::Function(number),
        KeyCode::Modifier(ModifierKeyCode::LeftShift | ModifierKeyCode::RightShift) => Key::Shift,
        KeyCode::Modifier(ModifierKeyCode::LeftControl | ModifierKeyCode::RightControl) => Key::Control,
        KeyCode::Char(' ') => Key::Space,
        KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
        _ => return None,
    })
}

fn mouse(event: MouseEvent) -> Vec<Input> {
    let moved = Input::MouseMoved((vec2(event.column.into(), event.row.into()) + 0.5) * Text::CELL);
    match event.kind {
        MouseEventKind::Down(MouseButton::Left) => vec![moved, Input::Press(Key::Mouse)],
        MouseEventKind::Up(MouseButton::Left) => vec![moved, Input::Release(Key::Mouse)],
        _ => vec![moved],
    }
}
