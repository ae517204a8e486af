//! Turns a picture into a grid of terminal cells.
//!
//! A cell shows either a character of the picture's text, or two square *blocks* of colour, one above the other. The
//! blocks are drawn as the character `▀`, with the top one in the foreground colour and the bottom one in the
//! background.

use glam::{IVec2, UVec2, Vec2, ivec2, uvec2};
use unicode_width::UnicodeWidthChar;

use crate::engine::{Color, Drawable, Image, Medium, Picture, Rect, Text, Viewport};

/// A block's colour is chosen from a square of samples with this many on each side.
const SAMPLES_PER_SIDE: u32 = 4;
/// A rectangle with more than this alpha hides the text that was drawn before it.
const HIDING_ALPHA: u8 = 200;
/// Added to every colour's brightness when samples are weighed, so that black still counts for something.
const BASE_WEIGHT: usize = 16;
/// The placeholder in the second cell of a character that is two cells wide.
pub const WIDE_CHARACTER_TAIL: char = '\0';
/// The character that shows two blocks of different colours.
pub const HALF_BLOCK: char = '▀';

/// One character position of the terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TerminalCell {
    pub character: char,
    pub foreground: Color,
    pub background: Color,
    pub bold: bool,
}

/// One screenful of cells.
pub struct CellGrid {
    /// In columns and rows.
    pub size: UVec2,
    /// Row by row.
    pub cells: Vec<TerminalCell>,
}

impl CellGrid {
    /// Converts `picture` to the cells of a terminal that shows `viewport`.
    ///
    /// Text is kept as characters. Everything else is painted into a small image, which gives each cell its colours. A
    /// cell shows two square blocks of colour, one above the other.
    pub fn from_picture(picture: &Picture, viewport: Viewport) -> Self {
        let size = (viewport.size / Text::CELL).as_uvec2();
        let scale = SAMPLES_PER_SIDE as f32 / Text::CELL.x;
        let size_in_blocks = uvec2(size.x, size.y * 2);
        let mut samples =
            Image::from_picture(&Picture::new(picture.background), size_in_blocks * SAMPLES_PER_SIDE, scale);
        let mut text_layer = TextLayer { size: size.as_ivec2(), letters: vec![None; size.element_product() as usize] };
        for shape in &picture.shapes {
            match shape {
                Drawable::Text(text) => text_layer.write(text),
                // Text is kept apart from the image, so a nearly opaque rectangle has to erase the text that it covers.
                Drawable::Rect(rect, Color([.., alpha])) if *alpha > HIDING_ALPHA => {
                    text_layer.erase(*rect);
                    samples.paint(shape, scale);
                }
                _ => samples.paint(shape, scale),
            }
        }

        let mut cells = Vec::with_capacity(text_layer.letters.len());
        for (index, &letter) in (0..).zip(&text_layer.letters) {
            let top_block = uvec2(index % size.x, index / size.x * 2);
            let top = block_color(&samples, top_block);
            let bottom = block_color(&samples, top_block + UVec2::Y);
            cells.push(TerminalCell::new(letter, top, bottom, viewport.medium));
        }
        Self { size, cells }
    }
}

impl TerminalCell {
    /// Creates the terminal cell that shows `letter`, if there is one. `top` and `bottom` are the colours of the
    /// picture in the cell's upper and lower halves.
    ///
    /// The two colours are shown separately, with `▀`, only if there is no letter and `medium` is `Blocks`. Otherwise
    /// they are mixed into one background.
    fn new(letter: Option<Letter>, top: Color, bottom: Color, medium: Medium) -> Self {
        let mixed = top.mix(bottom, 0.5);
        match letter {
            Some(Letter { character, color, bold }) if character != ' ' => {
                Self { character, foreground: color, background: mixed, bold }
            }
            None if medium == Medium::Blocks && top != bottom => {
                Self { character: HALF_BLOCK, foreground: top, background: bottom, bold: false }
            }
            _ => Self { character: ' ', foreground: mixed, background: mixed, bold: false },
        }
    }
}

/// Chooses the one colour for half of a terminal cell. `block` is its column and row, counted in half cells. `image` is
/// the painted picture, which has a small square of pixels, or samples, for each half cell.
///
/// The commonest colour is chosen, but bright colours count for more, so that small things stay visible. An average
/// would blur them.
fn block_color(image: &Image, block: UVec2) -> Color {
    let corner = block * SAMPLES_PER_SIDE;
    let samples: [Color; (SAMPLES_PER_SIDE * SAMPLES_PER_SIDE) as usize] = std::array::from_fn(|index| {
        image.get(corner + uvec2(index as u32 % SAMPLES_PER_SIDE, index as u32 / SAMPLES_PER_SIDE))
    });
    if samples.iter().all(|&sample| sample == samples[0]) {
        return samples[0];
    }
    let weight = |color: &Color| {
        let [red, green, blue, _] = color.0;
        let brightness = usize::from(red.max(green).max(blue));
        let count = samples.iter().filter(|&sample| sample == color).count();
        count * (brightness + BASE_WEIGHT)
    };
    samples.into_iter().max_by_key(weight).unwrap_or_default()
}

/// One character of a picture's text.
#[derive(Clone, Copy)]
struct Letter {
    character: char,
    color: Color,
    bold: bool,
}

/// The text of a picture, laid out on the terminal's grid.
struct TextLayer {
    size: IVec2,
    /// Row by row.
    letters: Vec<Option<Letter>>,
}

impl TextLayer {
    /// Puts the characters of `text` in their cells, leaving out those that are off the screen.
    ///
    /// A terminal has only one size of text, so large text is written at normal size in the middle of its area.
    fn write(&mut self, text: &Text) {
        let area = text.area();
        let corner = area.centre() - area.size() / text.scale / 2.0;
        // The added quarter keeps text that is just short of a cell's edge from falling into the cell before.
        let mut cell = (corner / Text::CELL + 0.25).floor().as_ivec2();
        for character in text.text.chars() {
            let width = character.width().unwrap_or(0) as i32;
            if cell.x >= 0 && cell.x + width <= self.size.x {
                // Its cells are all cleared first, because clearing half of an old wide character clears the other
                // half.
                for offset in 0..width {
                    self.set(cell + ivec2(offset, 0), None);
                }
                for offset in 0..width {
                    let character = if offset == 0 { character } else { WIDE_CHARACTER_TAIL };
                    self.set(cell + ivec2(offset, 0), Some(Letter { character, color: text.color, bold: text.bold }));
                }
            }
            cell.x += width;
        }
    }

    /// Removes the letters from the cells that `rect` covers.
    fn erase(&mut self, rect: Rect) {
        let nearest_corner = |point: Vec2| (point / Text::CELL).round().as_ivec2().clamp(IVec2::ZERO, self.size);
        let min = nearest_corner(rect.min);
        let max = nearest_corner(rect.max);
        for row in min.y..max.y {
            for column in min.x..max.x {
                self.set(ivec2(column, row), None);
            }
        }
    }

    /// Replaces the letter in `cell`, unless its row is off the screen. If the old letter was half of a wide character,
    /// the other half is cleared too.
    fn set(&mut self, cell: IVec2, letter: Option<Letter>) {
        if !(0..self.size.y).contains(&cell.y) {
            return;
        }
        let index = (cell.y * self.size.x + cell.x) as usize;
        let Some(old) = std::mem::replace(&mut self.letters[index], letter) else { return };
        if old.character == WIDE_CHARACTER_TAIL {
            self.letters[index - 1] = None;
        } else if old.character.width() == Some(2) {
            self.letters[index + 1] = None;
        }
    }
}
