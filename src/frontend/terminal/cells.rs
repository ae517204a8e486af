//! A picture as a terminal's cells: two square blocks in each, or a real character.

use glam::{IVec2, UVec2, ivec2, uvec2};
use unicode_width::UnicodeWidthChar;

use crate::engine::{Color, Drawable, Image, Medium, Picture, Rect, Text, Viewport};

/// Each block's colour is chosen from this many samples each way.
const SAMPLES: u32 = 4;
/// Stands in the second cell of a wide character.
pub const COVERED: char = '\0';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub character: char,
    pub ink: Color,
    pub paper: Color,
    pub bold: bool,
}

pub struct Cells {
    pub size: UVec2,
    /// Row by row.
    pub cells: Vec<Cell>,
}

type Letter = (char, Color, bool);

impl Cells {
    pub fn of(picture: &Picture, viewport: Viewport) -> Self {
        let size = (viewport.size / Text::CELL).as_uvec2();
        let scale = SAMPLES as f32 / Text::CELL.x;
        let mut image = Image::from_picture(&Picture::new(picture.background), size * uvec2(1, 2) * SAMPLES, scale);
        let mut letters = Letters { size: size.as_ivec2(), letters: vec![None; size.element_product() as usize] };
        for shape in &picture.shapes {
            match shape {
                Drawable::Text(text) => letters.write(text),
                Drawable::Rect(rect, color) if color.0[3] > 200 => {
                    letters.hide(*rect);
                    image.paint(shape, scale);
                }
                _ => image.paint(shape, scale),
            }
        }
        let cell = |(index, letter): (usize, &Option<Letter>)| {
            let top_block = uvec2(index as u32 % size.x, index as u32 / size.x * 2);
            let (top, bottom) = (strongest(&image, top_block), strongest(&image, top_block + UVec2::Y));
            let paper = top.mix(bottom, 0.5);
            match *letter {
                Some((character, ink, bold)) if character != ' ' => Cell { character, ink, paper, bold },
                None if viewport.medium == Medium::Blocks && top != bottom => {
                    Cell { character: '▀', ink: top, paper: bottom, bold: false }
                }
                _ => Cell { character: ' ', ink: paper, paper, bold: false },
            }
        };
        Self { size, cells: letters.letters.iter().enumerate().map(cell).collect() }
    }
}

/// The colour that counts most in a block. Bright ones count for more, so that small things stay in sight; a mean would
/// blur them.
fn strongest(image: &Image, block: UVec2) -> Color {
    let samples: [Color; (SAMPLES * SAMPLES) as usize] = std::array::from_fn(|sample| {
        image.get(block * SAMPLES + uvec2(sample as u32 % SAMPLES, sample as u32 / SAMPLES))
    });
    let weight = |color: &Color| {
        let brightness = usize::from(color.0[..3].iter().copied().max().unwrap_or(0));
        samples.iter().filter(|&sample| sample == color).count() * (brightness + 16)
    };
    if samples.iter().all(|&sample| sample == samples[0]) {
        samples[0]
    } else {
        samples.into_iter().max_by_key(weight).unwrap_or_default()
    }
}

struct Letters {
    size: IVec2,
    letters: Vec<Option<Letter>>,
}

impl Letters {
    /// Large text has the ordinary size here, in the middle of its room.
    fn write(&mut self, text: &Text) {
        let area = text.area();
        let mut cell = ((area.centre() - area.size() / text.scale / 2.0) / Text::CELL + 0.25).floor().as_ivec2();
        for character in text.text.chars() {
            let width = character.width().unwrap_or(0) as i32;
            if cell.x >= 0 && cell.x + width <= self.size.x {
                let letter = |offset| Some((if offset == 0 { character } else { COVERED }, text.color, text.bold));
                (0..width).for_each(|offset| self.set(cell + ivec2(offset, 0), None));
                (0..width).for_each(|offset| self.set(cell + ivec2(offset, 0), letter(offset)));
            }
            cell.x += width;
        }
    }

    fn hide(&mut self, rect: Rect) {
        let corner = |point: glam::Vec2| (point / Text::CELL).round().as_ivec2().clamp(IVec2::ZERO, self.size);
        let (min, max) = (corner(rect.min), corner(rect.max));
        (min.y..max.y).for_each(|row| (min.x..max.x).for_each(|column| self.set(ivec2(column, row), None)));
    }

    /// Clearing either half of a wide character clears both.
    fn set(&mut self, cell: IVec2, letter: Option<Letter>) {
        if !(0..self.size.y).contains(&cell.y) {
            return;
        }
        let index = (cell.y * self.size.x + cell.x) as usize;
        match std::mem::replace(&mut self.letters[index], letter) {
            Some((COVERED, ..)) => self.letters[index - 1] = None,
            Some((character, ..)) if character.width() == Some(2) => self.letters[index + 1] = None,
            _ => {}
        }
    }
}
