//! A seeded random number generator for the tests.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Returns a whole number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Returns one of 1001 evenly spaced values from `least` to `most`.
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.below(1001) as f64 / 1000.0
    }

    /// Returns a value for a setting. It favours the `usual` value and the two extremes, where faults tend to be.
    pub fn setting(&mut self, usual: f64, least: f64, most: f64) -> f64 {
        let any = self.between(least, most);
        self.pick(&[usual, usual, usual, least, most, any, any, any.min(2.0 * usual).max(least)])
    }
}
