//! Decodes a terminal's key, mouse and focus sequences into the engine's inputs.
//!
//! A plain terminal sends only the characters that are typed. One with the kitty keyboard protocol also reports
//! releases, and each key's *position*, which is the character that the key has on a US keyboard.

use glam::vec2;
use termina::escape::csi::{Csi, Device, Keyboard, KittyKeyboardFlags};
use termina::event::{
    KeyCode, KeyEvent, KeyEventKind, ModifierKeyCode, Modifiers, MouseButton, MouseEvent, MouseEventKind,
};
use termina::{Event, Parser};

use crate::engine::{Input, Key, KeyboardLayout, Text};

/// The kitty protocol's number for the first media key.
const FIRST_MEDIA_KEY: u16 = 57_428;

/// What one sequence from the terminal means.
pub enum Decoded {
    Inputs(Vec<Input>),
    /// Ctrl-Z was pressed.
    Suspend {
        inputs_before: Vec<Input>,
    },
    /// The terminal has replied to a device query, so everything that it sent before the query has arrived.
    DeviceReply,
}

/// Decodes sequences, and learns from them what the terminal can do and how the keyboard is laid out.
#[derive(Default)]
pub struct InputDecoder {
    terminal_reports_releases: bool,
    /// Whether the terminal has ever replied to a query.
    pub terminal_answers_queries: bool,
    /// The keyboard layout, as far as the keys pressed so far have revealed it.
    pub layout: KeyboardLayout,
}

impl InputDecoder {
    /// Decodes one whole sequence from the terminal. A sequence that isn't understood gives no inputs.
    pub fn decode(&mut self, sequence: &[u8]) -> Decoded {
        let (event, position) = match KittyKey::parse(sequence) {
            Some(key) => (parse_event(key.plain_sequence.as_bytes()), key.position),
            None => (parse_event(sequence), None),
        };
        match event {
            Some(Event::Key(event)) => self.decode_key(event, position),
            Some(Event::Csi(Csi::Device(Device::DeviceAttributes(_)))) => {
                self.terminal_answers_queries = true;
                Decoded::DeviceReply
            }
            Some(Event::Csi(Csi::Keyboard(Keyboard::ReportFlags(flags))))
                if flags.contains(KittyKeyboardFlags::REPORT_EVENT_TYPES) =>
            {
                Decoded::Inputs(self.enable_releases())
            }
            Some(Event::Mouse(event)) => Decoded::Inputs(mouse_inputs(event)),
            Some(Event::FocusOut) => Decoded::Inputs(vec![Input::Interrupted]),
            _ => Decoded::Inputs(Vec::new()),
        }
    }

    /// Records that the terminal reports key releases. The first time, returns the input that tells the game so.
    fn enable_releases(&mut self) -> Vec<Input> {
        self.terminal_answers_queries = true;
        if self.terminal_reports_releases {
            return Vec::new();
        }
        self.terminal_reports_releases = true;
        vec![Input::ReportsKeyReleases(true)]
    }

    /// Records that the key at `position` types `character`, and returns the inputs that tell the game of any change. A
    /// key's position is named by the character that it has on a US keyboard.
    ///
    /// If another key was thought to type `character`, the two keys swap characters, as they do on QWERTZ and AZERTY.
    fn learn_layout(&mut self, position: char, character: char) -> Vec<Input> {
        let mut changes = Vec::new();
        let old_character = self.layout.typed_at(position);
        if old_character == character {
            return changes;
        }
        if let Some(other_position) = self.layout.position_of(character)
            && KeyboardLayout::POSITIONS.contains(other_position)
            && let Some(change) = self.layout.record_typed(other_position, old_character)
        {
            changes.push(change);
        }
        if let Some(change) = self.layout.record_typed(position, character) {
            changes.push(change);
        }
        changes
    }

    /// Decodes a key's press or release. `position` is the character that the same key has on a US keyboard, if the
    /// terminal has reported that.
    ///
    /// Ctrl-C closes the game and Ctrl-Z suspends it. If the terminal reports no releases, each press gets one at once.
    fn decode_key(&mut self, event: KeyEvent, position: Option<char>) -> Decoded {
        let mut inputs = Vec::new();
        let Some(mut key) = key_of_code(event.code) else { return Decoded::Inputs(inputs) };
        if let Key::Char(character) = key {
            let position = position.unwrap_or(character);
            inputs = self.learn_layout(position, character);
            key = Key::Char(position);
        }
        let is_control_and = |letter| {
            event.modifiers.contains(Modifiers::CONTROL)
                && matches!(key, Key::Char(position) if self.layout.label_at(position) == letter)
        };
        match event.kind {
            KeyEventKind::Press if is_control_and('z') => return Decoded::Suspend { inputs_before: inputs },
            KeyEventKind::Press if is_control_and('c') => inputs.push(Input::Close),
            KeyEventKind::Press if self.terminal_reports_releases => inputs.push(Input::Press(key)),
            KeyEventKind::Press => inputs.extend([Input::Press(key), Input::Release(key)]),
            KeyEventKind::Release => {
                inputs.extend(self.enable_releases());
                inputs.push(Input::Release(key));
            }
            KeyEventKind::Repeat => {}
        }
        Decoded::Inputs(inputs)
    }
}

/// A key report of the kitty protocol that has alternate codes: `CSI key:shifted:position ; ... u`.
///
/// Termina can't be given these. It drops the position, and it reports the shifted code, which would turn a held key
/// into another one when Shift is pressed.
struct KittyKey {
    position: Option<char>,
    /// The same report without the alternate codes.
    plain_sequence: String,
}

impl KittyKey {
    /// Parses a key report of the kitty keyboard protocol, of the form `ESC [ key:shifted:position ; ... u`.
    ///
    /// Returns the key's position, which is its character on a US keyboard, and the same report with only `key` in its
    /// first field. The `termina` crate would mishandle the other two codes. Returns `None` for any sequence without
    /// them.
    fn parse(sequence: &[u8]) -> Option<Self> {
        let fields = str::from_utf8(sequence).ok()?.strip_prefix("\x1b[")?.strip_suffix('u')?;
        let (codes, other_fields) = fields.split_at(fields.find(';').unwrap_or(fields.len()));
        let (key_code, alternates) = codes.split_once(':')?;
        let position =
            alternates.split_once(':').and_then(|(_shifted, position)| char::from_u32(position.parse().ok()?));
        Some(Self {
            position: position.filter(|&position| KeyboardLayout::POSITIONS.contains(position)),
            plain_sequence: format!("\x1b[{key_code}{other_fields}u"),
        })
    }
}

/// Parses one whole sequence from the terminal with the `termina` crate, and handles the few sequences that it gets
/// wrong.
fn parse_event(sequence: &[u8]) -> Option<Event> {
    match sequence {
        // This is Alt with a key, which termina takes for an unfinished sequence.
        [0x1b, key @ (b'[' | b']' | b'O' | b'P')] => Some(Event::Key(KeyCode::Char(char::from(*key)).into())),
        // Termina doesn't know the keypad's middle key.
        b"\x1b[E" | b"\x1bOE" => Some(Event::Key(KeyCode::KeypadBegin.into())),
        // This is a late reply to another program's query.
        [0x1b, b']' | b'P', ..] => None,
        _ => {
            let mut parser = Parser::default();
            parser.parse(sequence, false);
            let event = parser.pop()?;
            // When termina gives up in the middle of a control sequence, it reads the rest as if it had been typed.
            let is_character = matches!(event, Event::Key(KeyEvent { code: KeyCode::Char(_), .. }));
            let is_leftover = is_character && sequence.starts_with(b"\x1b[") && !sequence.ends_with(b"u");
            if is_leftover { None } else { Some(event) }
        }
    }
}

/// Converts termina's key code to the engine's key.
///
/// A keypad key becomes the key that it types, because most terminals don't tell the two apart.
fn key_of_code(code: KeyCode) -> Option<Key> {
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

/// Converts a mouse report to inputs: a move to the middle of the reported cell, and then any click or scroll.
fn mouse_inputs(event: MouseEvent) -> Vec<Input> {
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

    use super::super::sequences::SequenceSplitter;
    use super::*;

    #[test]
    fn after_any_bytes_ctrl_c_still_quits() {
        let fragments: Vec<&str> =
            "\x1b \x1b[ \x1b[ \x1b] \x1bP O [ M < ? > ; : 0 1 97 200 57441 99999999999 $ y u ~ R m \\ ф"
                .split(' ')
                .collect();
        let mut random = Pcg32::seed_from_u64(1);
        let now = Instant::now();
        let mut decoder = InputDecoder::default();
        let mut splitter = SequenceSplitter::default();
        for _ in 0..20_000 {
            let noise: String = (0..6).map(|_| fragments[random.next_u32() as usize % fragments.len()]).collect();
            let sequences = splitter.split(format!("{noise}\x03").as_bytes(), now);
            let decoded: Vec<Decoded> = sequences.iter().map(|sequence| decoder.decode(sequence)).collect();
            let quits = matches!(decoded.last(), Some(Decoded::Inputs(inputs)) if inputs.contains(&Input::Close));
            assert!(quits, "{noise:?}");
        }
    }
}
