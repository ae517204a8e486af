//! Text as filled rectangles, for devices that have no letters of their own.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::vec2;
use unicode_width::UnicodeWidthChar;

use super::{Rect, Text};

/// An empty box, for a character that the font lacks.
const MISSING: [u8; 8] = [0x7f, 0x41, 0x41, 0x41, 0x41, 0x41, 0x7f, 0];

fn rows(character: char) -> [u8; 8] {
    // Editors put these in for the plain ones.
    let character = match character {
        '‘' | '’' | '‚' | '′' => '\'',
        '“' | '”' | '„' | '″' => '"',
        '‐'..='―' | '−' => '-',
        '…' => return [0, 0, 0, 0, 0, 0xdb, 0xdb, 0],
        '▲' => return [0, 0x18, 0x18, 0x3c, 0x3c, 0x7e, 0xff, 0],
        '▼' => return [0, 0xff, 0x7e, 0x3c, 0x3c, 0x18, 0x18, 0],
        other => other,
    };
    let fonts: [&dyn UnicodeFonts; 4] = [&BASIC_FONTS, &LATIN_FONTS, &GREEK_FONTS, &HIRAGANA_FONTS];
    fonts.iter().find_map(|font| font.get(character)).unwrap_or(MISSING)
}

impl Text {
    /// The letters, as a rectangle for each run of lit dots.
    pub fn glyph_rects(&self) -> Vec<Rect> {
        let mut strokes = Vec::new();
        let mut corner = self.at + vec2(0.0, 4.0 * self.scale);
        for character in self.text.chars() {
            let Some(columns @ 1..) = character.width() else { continue };
            for (row, bits) in rows(character).into_iter().enumerate() {
                let mut bits = u32::from(bits);
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let length = (bits >> start).trailing_ones();
                    bits &= u32::MAX << (start + length);
                    let min = corner + vec2(start as f32, row as f32) * self.scale;
                    strokes.push(Rect { min, max: min + vec2(length as f32, 1.0) * self.scale });
                }
            }
            corner.x += Self::CELL.x * columns as f32 * self.scale;
        }
        strokes
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn typeset_punctuation_has_a_shape() {
        assert_eq!("‘’“”–—…".chars().find(|&it| super::rows(it) == super::MISSING), None);
    }
}
