//! Splits the bytes that a terminal sends into sequences, one for each key or report.
//!
//! boxhop does this itself because Alt with a key can look like the start of an escape sequence. Termina's own reader
//! would wait for ever for the rest of it.

use std::time::{Duration, Instant};

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
/// Esc alone is one byte, and Alt with a key is two.
const LONGEST_AMBIGUOUS_KEY: usize = 2;
/// How long to wait for more bytes after what may already be a whole key: Esc, or Alt with a key.
const KEY_TIMEOUT: Duration = Duration::from_millis(30);
/// How long to wait for the rest of a longer sequence, which a slow connection has probably cut in two.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(500);

/// Collects a terminal's bytes until they make whole sequences.
#[derive(Default)]
pub struct SequenceSplitter {
    /// The start of a sequence whose end hasn't arrived.
    unfinished: Vec<u8>,
    unfinished_since: Option<Instant>,
}

impl SequenceSplitter {
    /// Adds `bytes` that arrived at `now`, and returns the sequences that are complete or have timed out.
    ///
    /// Call it regularly even with no bytes, so that an unfinished sequence can time out.
    pub fn split(&mut self, bytes: &[u8], now: Instant) -> Vec<Vec<u8>> {
        let mut sequences = Vec::new();
        // One or two bytes may already be a whole key, Esc or Alt with a key, so they aren't kept waiting long.
        let timeout = if self.unfinished.len() <= LONGEST_AMBIGUOUS_KEY { KEY_TIMEOUT } else { SEQUENCE_TIMEOUT };
        if self.unfinished_since.is_some_and(|since| now.duration_since(since) > timeout) {
            sequences.push(std::mem::take(&mut self.unfinished));
            self.unfinished_since = None;
        }
        self.unfinished.extend(bytes);
        while let Some(length) = first_sequence_length(&self.unfinished) {
            sequences.push(self.unfinished.drain(..length).collect());
            self.unfinished_since = None;
        }
        if !self.unfinished.is_empty() {
            self.unfinished_since.get_or_insert(now);
        }
        sequences
    }
}

/// Returns the length of the first key or escape sequence in `bytes`, or `None` if it is unfinished.
///
/// A byte that can't belong to a sequence ends the sequence and begins the next one, so that Ctrl-C is never lost.
fn first_sequence_length(bytes: &[u8]) -> Option<usize> {
    // Measures a sequence of a prefix, any number of body bytes, and a final byte if the next byte can be one.
    let measure = |prefix_length: usize, is_body: fn(&u8) -> bool, is_final: fn(&u8) -> bool| {
        let body_length = bytes[prefix_length..].iter().position(|byte| !is_body(byte))?;
        let body_end = prefix_length + body_length;
        Some(if is_final(&bytes[body_end]) { body_end + 1 } else { body_end })
    };
    match bytes {
        [] | [ESCAPE] | [ESCAPE, b']' | b'P'] => None,
        // A mouse report from an old terminal, which has three more bytes.
        [ESCAPE, b'[', b'M', rest @ ..] => match rest.iter().take(3).position(u8::is_ascii_control) {
            Some(valid_bytes) => Some(3 + valid_bytes),
            None => (rest.len() >= 3).then_some(6),
        },
        // F1 to F5 on the Linux console.
        [ESCAPE, b'[', b'[', ..] => measure(3, |_| false, u8::is_ascii_uppercase),
        // A control sequence (CSI), as most keys and reports are.
        [ESCAPE, b'[', ..] => measure(2, |byte| (b' '..=b'?').contains(byte), u8::is_ascii_graphic),
        // An arrow or a function key in application mode (SS3).
        [ESCAPE, b'O', ..] => measure(2, u8::is_ascii_digit, u8::is_ascii_uppercase),
        // A late reply to another program's query (OSC or DCS).
        [ESCAPE, b']' | b'P', b'0'..=b'9' | b'>', ..] => {
            measure(2, |byte| !byte.is_ascii_control(), |&byte| byte == BELL)
        }
        // Alt with a key.
        [ESCAPE, rest @ ..] => first_character_length(rest).map(|length| 1 + length),
        _ => first_character_length(bytes),
    }
}

/// Returns the length of the first UTF-8 character or invalid sequence in `bytes`, or `None` if it is unfinished.
fn first_character_length(bytes: &[u8]) -> Option<usize> {
    const MAX_UTF8_LENGTH: usize = 4;
    (1..=bytes.len().min(MAX_UTF8_LENGTH)).find_map(|length| match str::from_utf8(&bytes[..length]) {
        Ok(_) => Some(length),
        Err(error) => error.error_len(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds a splitter each chunk of bytes at its time in milliseconds, and returns all the sequences as text.
    fn split(chunks: &[(u64, &[u8])]) -> Vec<String> {
        let start = Instant::now();
        let mut splitter = SequenceSplitter::default();
        let mut sequences = Vec::new();
        for &(millis, bytes) in chunks {
            for sequence in splitter.split(bytes, start + Duration::from_millis(millis)) {
                sequences.push(String::from_utf8_lossy(&sequence).into());
            }
        }
        sequences
    }

    #[test]
    fn a_sequence_that_arrives_in_two_parts_is_put_together() {
        let wanted = ["\x1b[1092::97;1:3u", "ф", "\x1bOP", "\x1b[[A", "\x1b[M !!", "\x1b]11;rgb:ad/ad/ad\x07", "\x1bd"];
        let bytes = wanted.concat().into_bytes();
        for place in 0..bytes.len() {
            assert_eq!(split(&[(0, &bytes[..place]), (10, &bytes[place..])]), wanted);
        }
        assert_eq!(split(&[(0, b"\x1b[97;"), (300, b""), (400, b"1:3u")]), ["\x1b[97;1:3u"]);
    }

    #[test]
    fn an_unfinished_sequence_times_out_and_never_swallows_ctrl_c() {
        for start in ["\x1b]", "\x1bP", "\x1b[", "\x1bO", "\x1b[<", "\x1b[?", "\x1b[M", "\x1b[[", "\x1b]52;", "\x1bP1"]
        {
            assert_eq!(split(&[(0, start.as_bytes()), (600, b"q")]), [start, "q"]);
            assert_eq!(split(&[(0, start.as_bytes()), (0, b"\x03")]), [start, "\x03"]);
        }
        assert_eq!(split(&[(0, b"\x1b"), (40, b"")]), ["\x1b"]);
        assert_eq!(split(&[(0, b"\xe4\xb8q\xff")]), ["\u{fffd}", "q", "\u{fffd}"]);
    }
}
