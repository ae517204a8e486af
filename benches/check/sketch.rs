//! A grid of glyphs, and the dice that it is drawn with.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Sketch {
    pub rows: Vec<Vec<u8>>,
    random: Pcg32,
}

impl Sketch {
    pub fn new(seed: u64, width: usize, height: usize, glyph: u8) -> Self {
        Self { rows: vec![vec![glyph; width]; height], random: Pcg32::seed_from_u64(seed) }
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.random.next_u32() as usize % (most - least + 1)
    }

    pub fn fill(&mut self, column: usize, row: usize, width: usize, height: usize, glyph: u8) {
        for row in self.rows.iter_mut().skip(row).take(height) {
            row.iter_mut().skip(column).take(width).for_each(|cell| *cell = glyph);
        }
    }

    pub fn put(&mut self, column: usize, row: usize, glyph: u8) {
        self.rows[row][column] = glyph;
    }

    /// Puts each thing, and passes `result` on.
    pub fn lay<T>(&mut self, things: &[(usize, usize, u8)], result: T) -> T {
        things.iter().for_each(|&(column, row, glyph)| self.put(column, row, glyph));
        result
    }

    pub fn text(self) -> String {
        self.rows.into_iter().flat_map(|row| row.into_iter().chain([b'\n'])).map(char::from).collect()
    }
}
