//! A terminal's sequences as the engine's inputs.

use glam::vec2;
use termina::escape::csi::{Csi, Device, Keyboard, KittyKeyboardFlags};
use termina::event::{
    KeyCode, KeyEvent, KeyEventKind, ModifierKeyCode, Modifiers, MouseButton, MouseEvent, MouseEventKind,
};
use termina::{Event, Parser};

use crate::engine::{Input, Key, KeyboardLayout, Text};

/// As the kitty protocol numbers it.
const FIRST_MEDIA_KEY: u16 = 57_428;

pub enum Meaning {
    Inputs(Vec<Input>),
    /// Ctrl-Z, after these.
    Suspend(Vec<Input>),
    /// The terminal has said what it is, and so has sent all that came before the question.
    Answer,
}

#[derive(Default)]
pub struct Keys {
    has_releases: bool,
    /// Whether the terminal has ever answered a question.
    pub answers: bool,
    /// As far as the keys that have been pressed show it.
    pub layout: KeyboardLayout,
}

impl Keys {
    pub fn read(&mut self, sequence: &[u8]) -> Meaning {
        let alternates = Alternates::of(sequence);
        Meaning::Inputs(match parse(alternates.as_ref().map_or(sequence, |it| it.without.as_bytes())) {
            Some(Event::Key(event)) => return self.key(event, alternates.and_then(|it| it.base)),
            Some(Event::Csi(Csi::Device(Device::DeviceAttributes(_)))) => {
                self.answers = true;
                return Meaning::Answer;
            }
            Some(Event::Csi(Csi::Keyboard(Keyboard::ReportFlags(flags))))
                if flags.contains(KittyKeyboardFlags::REPORT_EVENT_TYPES) =>
            {
                self.learn_of_releases()
            }
            Some(Event::Mouse(event)) => mouse(event),
            Some(Event::FocusOut) => vec![Input::Interrupted],
            _ => Vec::new(),
        })
    }

    fn learn_of_releases(&mut self) -> Vec<Input> {
        self.answers = true;
        if std::mem::replace(&mut self.has_releases, true) { Vec::new() } else { vec![Input::ReportsKeyReleases(true)] }
    }

    /// The key that was thought to have `mark` takes this one's old mark, which is right for QWERTZ and AZERTY.
    fn learn_mark(&mut self, place: char, mark: char) -> Vec<Input> {
        let old = self.layout.typed_at(place);
        let other = self.layout.position_of(mark).filter(|&other| KeyboardLayout::POSITIONS.contains(other));
        let marks = other.map(|other| (other, old)).into_iter().chain([(place, mark)]).filter(|_| old != mark);
        marks.filter_map(|(place, mark)| self.layout.record_typed(place, mark)).collect()
    }

    fn key(&mut self, event: KeyEvent, base: Option<char>) -> Meaning {
        let (key, mut inputs) = match key(event.code) {
            Some(Key::Char(mark)) => (Key::Char(base.unwrap_or(mark)), self.learn_mark(base.unwrap_or(mark), mark)),
            Some(key) => (key, Vec::new()),
            None => return Meaning::Inputs(Vec::new()),
        };
        let with_control = |letter| {
            event.modifiers.contains(Modifiers::CONTROL)
                && matches!(key, Key::Char(place) if self.layout.label_at(place) == letter)
        };
        match event.kind {
            KeyEventKind::Press if with_control('z') => return Meaning::Suspend(inputs),
            KeyEventKind::Press if with_control('c') => inputs.push(Input::Close),
            KeyEventKind::Press if self.has_releases => inputs.push(Input::Press(key)),
            KeyEventKind::Press => inputs.extend([Input::Press(key), Input::Release(key)]),
            KeyEventKind::Release => inputs.extend([self.learn_of_releases(), vec![Input::Release(key)]].concat()),
            KeyEventKind::Repeat => {}
        }
        Meaning::Inputs(inputs)
    }
}

/// From the kitty protocol's `CSI key:shifted:base ; ... u`. Termina drops the base key, which is the key's place, and
/// gives the shifted one, which would make a key change when Shift is pressed.
struct Alternates {
    base: Option<char>,
    without: String,
}

impl Alternates {
    fn of(sequence: &[u8]) -> Option<Self> {
        let fields = str::from_utf8(sequence).ok()?.strip_prefix("\x1b[")?.strip_suffix('u')?;
        let (codes, rest) = fields.split_at(fields.find(';').unwrap_or(fields.len()));
        let (key, others) = codes.split_once(':')?;
        let base = others.split_once(':').and_then(|(_, base)| char::from_u32(base.parse().ok()?));
        Some(Self {
            base: base.filter(|&base| KeyboardLayout::POSITIONS.contains(base)),
            without: format!("\x1b[{key}{rest}u"),
        })
    }
}

fn parse(sequence: &[u8]) -> Option<Event> {
    match sequence {
        // Termina takes these for unfinished, and doesn't know the keypad's middle key.
        [0x1b, key @ (b'[' | b']' | b'O' | b'P')] => Some(Event::Key(KeyCode::Char(char::from(*key)).into())),
        b"\x1b[E" | b"\x1bOE" => Some(Event::Key(KeyCode::KeypadBegin.into())),
        [0x1b, b']' | b'P', ..] => None,
        _ => {
            let mut parser = Parser::default();
            parser.parse(sequence, false);
            // What it gives up on half-way, it reads on from as if that were typed.
            parser.pop().filter(|event| {
                let is_text = matches!(event, Event::Key(KeyEvent { code: KeyCode::Char(_), .. }));
                !(is_text && sequence.starts_with(b"\x1b[") && !sequence.ends_with(b"u"))
            })
        }
    }
}

/// A key of the keypad is the key that it types, since most terminals don't tell the two apart.
fn key(code: KeyCode) -> Option<Key> {
    use ModifierKeyCode as Modifier;
    Some(match code {
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Enter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Tab | KeyCode::BackTab => Key::Tab,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Insert => Key::Insert,
        KeyCode::Delete => Key::Delete,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::CapsLock => Key::CapsLock,
        KeyCode::NumLock => Key::NumLock,
        KeyCode::ScrollLock => Key::ScrollLock,
        KeyCode::PrintScreen => Key::PrintScreen,
        KeyCode::Pause => Key::Pause,
        KeyCode::Menu => Key::Menu,
        KeyCode::KeypadBegin => Key::Char('5'),
        KeyCode::Function(number) => Key::Function(number),
        KeyCode::Modifier(Modifier::LeftShift | Modifier::RightShift) => Key::Shift,
        KeyCode::Modifier(Modifier::LeftControl | Modifier::RightControl) => Key::Control,
        KeyCode::Modifier(Modifier::LeftAlt | Modifier::RightAlt | Modifier::IsoLevel3Shift) => Key::Alt,
        KeyCode::Modifier(_) => Key::Super,
        KeyCode::Media(media) => Key::Other(FIRST_MEDIA_KEY + media as u16),
        KeyCode::Char(character) => Key::from_character(character)?,
        KeyCode::Null => return None,
    })
}

fn mouse(event: MouseEvent) -> Vec<Input> {
    let moved = Input::MouseMoved((vec2(event.column.into(), event.row.into()) + 0.5) * Text::CELL);
    match event.kind {
        MouseEventKind::Down(MouseButton::Left) => vec![moved, Input::Press(Key::Mouse)],
        MouseEventKind::Up(MouseButton::Left) => vec![moved, Input::Release(Key::Mouse)],
        MouseEventKind::ScrollUp => vec![moved, Input::Wheel(-1)],
        MouseEventKind::ScrollDown => vec![moved, Input::Wheel(1)],
        _ => vec![moved],
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::super::sequences::Sequences;
    use super::*;

    #[test]
    fn after_any_bytes_ctrl_c_still_quits() {
        let pieces: Vec<&str> =
            "\x1b \x1b[ \x1b[ \x1b] \x1bP O [ M < ? > ; : 0 1 97 200 57441 99999999999 $ y u ~ R m \\ ф"
                .split(' ')
                .collect();
        let (mut random, now) = (Pcg32::seed_from_u64(1), Instant::now());
        let (mut keys, mut sequences) = (Keys::default(), Sequences::default());
        for _ in 0..20_000 {
            let noise: String = (0..6).map(|_| pieces[random.next_u32() as usize % pieces.len()]).collect();
            let cut = sequences.cut(format!("{noise}\x03").as_bytes(), now);
            let meanings: Vec<Meaning> = cut.iter().map(|sequence| keys.read(sequence)).collect();
            assert!(matches!(meanings.last(), Some(Meaning::Inputs(it)) if it.contains(&Input::Close)), "{noise:?}");
        }
    }
}
