//! How much of a map is too much. Each limit is tested before the work that it bounds.

use crate::rules::{MAX_CELLS, Problem};

/// Fails if one file has too many objects to read, whatever they turn out to be.
pub fn limit_objects(count: usize) -> Result<(), Problem> {
    let limit = "the limit is 200,000 in a file, and 10,000 entities in a level, coins included";
    if count > 200_000 { Err(Problem::new(format!("too many objects; {limit}"))) } else { Ok(()) }
}

/// What is left of something that there is a limit to.
pub struct Quota {
    left: u64,
    refusal: &'static str,
}

impl Quota {
    /// In bytes. Compression, templates and tilesets let a small file ask for any amount.
    pub fn memory() -> Self {
        let refusal =
            "the map is too large once it is unpacked; the limit is 512 MiB, which is eight layers of 16 million cells";
        Self { left: 512 << 20, refusal }
    }

    /// In all the rooms that are read to see which of them join.
    pub const OBJECTS: Self =
        Self { left: 200_000, refusal: "too many objects; the limit is 200,000 between rooms that may join" };
    /// Each shape can be as large as the level.
    pub const COVERED_CELLS: Self = Self {
        left: 256_000_000,
        refusal: "the map's shapes cover too much; the limit is 256 million cells between them",
    };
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
    pub fn spend(&mut self, amount: impl TryInto<u64>) -> Result<(), Problem> {
        let left = amount.try_into().ok().and_then(|amount| self.left.checked_sub(amount));
        self.left = left.ok_or_else(|| Problem::new(self.refusal))?;
        Ok(())
    }

    /// The memory for a block that is yet to be unpacked.
    pub fn spend_cells(&mut self, [width, height]: [usize; 2]) -> Result<(), Problem> {
        if width.saturating_mul(height) > MAX_CELLS {
            return Err(Problem::new(format!("a layer is {width} x {height} cells; the limit is 16 million cells")));
        }
        self.spend(width * height * size_of::<u32>())
    }
}
