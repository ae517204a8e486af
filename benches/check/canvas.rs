//! A grid of glyphs to draw a text level on, with a seeded source of random numbers.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct LevelCanvas {
    rows: Vec<Vec<u8>>,
    random: Pcg32,
}

impl LevelCanvas {
    /// Makes a grid that is filled with `glyph`.
    pub fn new(seed: u64, width: usize, height: usize, glyph: u8) -> Self {
        Self { rows: vec![vec![glyph; width]; height], random: Pcg32::seed_from_u64(seed) }
    }

    /// Returns a random number from `least` to `most`, both included.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.random.next_u32() as usize % (most - least + 1)
    }

    /// Fills a rectangle with `glyph`. Any part of it that is outside the grid is dropped.
    pub fn fill(&mut self, column: usize, row: usize, width: usize, height: usize, glyph: u8) {
        for row in self.rows.iter_mut().skip(row).take(height) {
            for cell in row.iter_mut().skip(column).take(width) {
                *cell = glyph;
            }
        }
    }

    pub fn put(&mut self, column: usize, row: usize, glyph: u8) {
        self.rows[row][column] = glyph;
    }

    /// Drops every column from `width` on.
    pub fn crop(&mut self, width: usize) {
        for row in &mut self.rows {
            row.truncate(width);
        }
    }

    /// Returns the grid as the lines of a text level.
    pub fn into_text(self) -> String {
        let mut text = String::new();
        for row in self.rows {
            text.extend(row.into_iter().map(char::from));
            text.push('\n');
        }
        text
    }
}
