//! Repeatable random numbers, so that scenery can be worked out afresh in every frame and still stay the same.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Returns a pseudo-random number from 0 to 1 that depends only on the two arguments. Use `index` for the thing being
/// drawn, and a different `stream` for each of its random properties.
pub fn noise(index: i32, stream: i32) -> f32 {
    let seed = u64::from(index.cast_unsigned()) << 32 | u64::from(stream.cast_unsigned());
    // An `f32` holds 24 bits exactly, so only the top 24 are kept.
    let bits = Pcg32::seed_from_u64(seed).next_u32() >> 8;
    bits as f32 / (1 << 24) as f32
}
