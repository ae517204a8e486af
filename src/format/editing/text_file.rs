//! Changes the text of a file, and keeps its encoding and its line endings.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::format::files::decode_text;
use crate::rules::Problem;

/// The contents of a text file.
pub struct TextFile {
    /// The text, with `\n` at the end of each line.
    text: String,
    /// The real ending of each line that has one.
    line_endings: Vec<&'static str>,
    /// The encoding that the file's byte-order mark names, if it has one.
    marked_encoding: Option<&'static Encoding>,
}

impl TextFile {
    /// Decodes the `bytes` of the file at `path`, as the readers of levels do.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        let text = decode_text(path, bytes)?.text.clone();
        let (raw_text, ..) = UTF_8.decode(bytes);
        let mut line_endings = Vec::new();
        for (offset, character) in raw_text.match_indices(['\r', '\n']) {
            match character {
                "\r" if raw_text[offset..].starts_with("\r\n") => line_endings.push("\r\n"),
                "\r" => line_endings.push("\r"),
                _ if raw_text[..offset].ends_with('\r') => {}
                _ => line_endings.push("\n"),
            }
        }
        Ok(Self { text, line_endings, marked_encoding: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the text. Each line that stays keeps its own ending, and a new line gets that of the file's first.
    pub fn set_text(&mut self, new_text: String) {
        let usual_ending = self.line_endings.first().copied().unwrap_or("\n");
        let new_count = new_text.matches('\n').count();
        let old_count = self.line_endings.len();
        let same_lines = self.text.lines().zip(new_text.lines()).take_while(|(old, new)| old == new).count();
        // Lines are taken to be added or removed at the first difference.
        let first_change = same_lines.min(old_count).min(new_count);
        let removed = first_change..first_change + old_count.saturating_sub(new_count);
        self.line_endings.splice(removed, std::iter::repeat_n(usual_ending, new_count.saturating_sub(old_count)));
        self.text = new_text;
    }

    /// Returns the bytes to store.
    pub fn encode(&self) -> Vec<u8> {
        let mut text = String::from(if self.marked_encoding.is_some() { "\u{feff}" } else { "" });
        let endings = self.line_endings.iter().copied().chain([""]);
        for (line, ending) in self.text.split('\n').zip(endings) {
            text.extend([line, ending]);
        }
        match self.marked_encoding {
            Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
        let mut file = TextFile::decode(Path::new("a.txt"), bytes).unwrap();
        file.set_text(file.text().replace(from, to));
        file.encode()
    }

    #[test]
    fn mixed_line_endings_stay_with_their_lines() {
        assert_eq!(edited(b"a\r\nb\nc\rd", "b", "B"), b"a\r\nB\nc\rd");
        assert_eq!(edited(b"a\r\nb\nc\rd", "b\n", "new\nb\n"), b"a\r\nnew\r\nb\nc\rd");
        assert_eq!(edited(b"a\r\nb\nc\rd", "b\n", ""), b"a\r\nc\rd");
    }

    #[test]
    fn each_byte_order_mark_keeps_its_encoding() {
        assert_eq!(edited(b"\xef\xbb\xbfa\n", "a", "é"), "\u{feff}é\n".as_bytes());
        assert_eq!(edited(b"\xff\xfea\0\n\0", "a", "b"), b"\xff\xfeb\0\n\0");
        assert_eq!(edited(b"\xfe\xff\0a\0\n", "a", "b"), b"\xfe\xff\0b\0\n");
    }
}
