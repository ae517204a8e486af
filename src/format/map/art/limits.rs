//! How much art is too much. Each limit is tested before the work that it bounds.

use glam::{DVec2, UVec2};

use crate::rules::Problem;

const MOST_PIXELS: f64 = 128e6;

/// The size of the whole picture, if one can be made of it.
pub fn picture_size(size: DVec2) -> Result<UVec2, Problem> {
    let refuse = |why| Err(Problem::new(format!("the map is {} x {} pixels; {why}", size.x, size.y)));
    match size.element_product() {
        ..1.0 => refuse("there is nothing to draw"),
        ..=MOST_PIXELS => Ok(size.as_uvec2()),
        _ => refuse("the limit for its art is 128 million pixels"),
    }
}

/// What is left of something that there is a limit to.
pub struct Allowance {
    left: u64,
    refusal: &'static str,
}

impl Allowance {
    pub const TILES: Self =
        Self { left: 4_000_000, refusal: "the map has too many tiles to draw; the limit is 4 million" };
    pub const IMAGE_PIXELS: Self =
        Self { left: 128_000_000, refusal: "the limit for a map's images is 128 million pixels between them" };
    pub const PAINTED_PIXELS: Self = Self {
        left: 1_000_000_000,
        refusal: "the map's tiles and images cover too much; the limit is 1,000 million pixels between them",
    };
    pub const SURVEYED_CELLS: Self =
        Self { left: 32_000_000, refusal: "its layers cover too much; the limit is 32 million cells between them" };

    /// A refusal costs nothing.
    pub fn spend(&mut self, amount: u64) -> Result<(), Problem> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| Problem::new(self.refusal))?;
        Ok(())
    }
}
