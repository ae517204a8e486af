//! Scatter that is the same in every frame, for scenery that is derived and never stored.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A number from 0 to 1 that depends only on a place and a purpose.
pub fn noise(place: i32, purpose: i32) -> f32 {
    let seed = u64::from(place.cast_unsigned()) << 32 | u64::from(purpose.cast_unsigned());
    (Pcg32::seed_from_u64(seed).next_u32() >> 8) as f32 / (1 << 24) as f32
}
