//! Turns text into filled rectangles with an 8 x 8 bitmap font, for devices that can't draw text themselves.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthChar;

use super::{Rect, Text};

/// A character's dots: a byte for each row from the top, with the leftmost dot in the lowest bit.
type GlyphBitmap = [u8; 8];

/// An empty box, which stands for any character that the font lacks.
const MISSING_GLYPH: GlyphBitmap = [0x7f, 0x41, 0x41, 0x41, 0x41, 0x41, 0x7f, 0];
/// The space above a glyph that centres its 8 rows in the 16 of a [`Text::CELL`].
const TOP_MARGIN: f32 = 4.0;

/// Returns the 8 x 8 bitmap for `character`, or an empty box if the font lacks it.
fn glyph_bitmap(character: char) -> GlyphBitmap {
    let character = match character {
        // Text editors often replace plain quotes and hyphens with these, which the font lacks.
        '‘' | '’' | '‚' | '′' => '\'',
        '“' | '”' | '„' | '″' => '"',
        '‐'..='―' | '−' => '-',
        '…' => return [0, 0, 0, 0, 0, 0xdb, 0xdb, 0],
        '▲' => return [0, 0x18, 0x18, 0x3c, 0x3c, 0x7e, 0xff, 0],
        '▼' => return [0, 0xff, 0x7e, 0x3c, 0x3c, 0x18, 0x18, 0],
        other => other,
    };
    let fonts: [&dyn UnicodeFonts; 4] = [&BASIC_FONTS, &LATIN_FONTS, &GREEK_FONTS, &HIRAGANA_FONTS];
    fonts.iter().find_map(|font| font.get(character)).unwrap_or(MISSING_GLYPH)
}

/// Adds a rectangle to `rects` for each horizontal run of dots in `bitmap`.
///
/// The glyph's top left corner is at `corner`, and each dot is a square whose side is `scale`.
fn add_glyph_rects(bitmap: GlyphBitmap, corner: Vec2, scale: f32, rects: &mut Vec<Rect>) {
    for (row, dots) in bitmap.into_iter().enumerate() {
        let mut remaining_dots = u32::from(dots);
        while remaining_dots != 0 {
            let run_start = remaining_dots.trailing_zeros();
            let run_length = (remaining_dots >> run_start).trailing_ones();
            remaining_dots &= u32::MAX << (run_start + run_length);
            let min = corner + vec2(run_start as f32, row as f32) * scale;
            rects.push(Rect { min, max: min + vec2(run_length as f32, 1.0) * scale });
        }
    }
}

impl Text {
    /// Returns the rectangles to fill in order to draw this text in the built-in bitmap font.
    pub fn glyph_rects(&self) -> Vec<Rect> {
        let mut rects = Vec::new();
        let mut corner = self.at + vec2(0.0, TOP_MARGIN * self.scale);
        for character in self.text.chars() {
            // A combining accent takes no columns and isn't drawn. A wide character takes two.
            let columns = character.width().unwrap_or(0);
            if columns > 0 {
                add_glyph_rects(glyph_bitmap(character), corner, self.scale, &mut rects);
                corner.x += Self::CELL.x * columns as f32 * self.scale;
            }
        }
        rects
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_can_draw_curly_quotes_dashes_and_an_ellipsis() {
        assert_eq!("‘’“”–—…".chars().find(|&character| glyph_bitmap(character) == MISSING_GLYPH), None);
    }
}
