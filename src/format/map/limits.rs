//! Limits on the size of a map. Each is checked before the work that it bounds, so a huge map fails quickly.

use glam::DVec2;

use crate::rules::{Detail, MAX_CELLS, Problem};

const MAX_OBJECTS: usize = 200_000;

/// The limit that a map has passed.
#[derive(Clone, Copy, Debug)]
pub enum MapLimit {
    /// The number of objects in one file.
    ObjectsInFile,
    /// The number of objects in all the rooms that are read to see which of them join.
    ObjectsInRooms,
    /// The memory that a map takes once it is decompressed.
    Memory,
    /// The number of cells in one layer.
    LayerCells { width: usize, height: usize },
    /// The total area of the objects that are turned into terrain.
    CoveredCells,
    /// The number of tiles to draw.
    DrawnTiles,
    /// The total area of the art that is compared with the terrain.
    ScannedCells,
    /// The size of the picture that `render --art` makes, in pixels.
    ExportSize { size: DVec2 },
    /// The total area of everything that `render --art` paints.
    PaintedPixels,
}

impl Detail for MapLimit {}

/// Fails if `count` is more objects than one map file may have.
pub fn check_object_count(count: usize) -> Result<(), Problem> {
    if count > MAX_OBJECTS { Err(Problem::new(MapLimit::ObjectsInFile)) } else { Ok(()) }
}

/// The amount that remains of a limited resource, such as memory.
pub struct Quota {
    remaining: u64,
    /// What to report when it runs out.
    limit: MapLimit,
}

impl Quota {
    /// Objects, in all the rooms that are read to see which of them join.
    pub const OBJECTS_IN_ROOMS: Self = Self { remaining: MAX_OBJECTS as u64, limit: MapLimit::ObjectsInRooms };
    /// Cells that objects are drawn into. Without this limit, every object could be as large as the level.
    pub const COVERED_CELLS: Self = Self { remaining: 256_000_000, limit: MapLimit::CoveredCells };
    /// Tiles in a map's art.
    pub const DRAWN_TILES: Self = Self { remaining: 4_000_000, limit: MapLimit::DrawnTiles };
    /// Cells that are looked at to find which terrain the art shows.
    pub const SCANNED_CELLS: Self = Self { remaining: 32_000_000, limit: MapLimit::ScannedCells };
    /// Pixels that are painted to export a map's art.
    pub const PAINTED_PIXELS: Self = Self { remaining: 1_000_000_000, limit: MapLimit::PaintedPixels };

    /// Returns the quota of memory, in bytes, for reading one map or one set of rooms.
    ///
    /// A limit on file size isn't enough, since compression, templates and tilesets let a small file expand greatly.
    pub fn memory() -> Self {
        Self { remaining: 512 << 20, limit: MapLimit::Memory }
    }

    /// Takes `amount` from the quota. If less than that remains, returns an error and takes nothing.
    pub fn spend(&mut self, amount: impl TryInto<u64>) -> Result<(), Problem> {
        match amount.try_into() {
            Ok(amount) if amount <= self.remaining => {
                self.remaining -= amount;
                Ok(())
            }
            _ => Err(Problem::new(self.limit)),
        }
    }

    /// Takes the memory for a layer of `width` x `height` cells from the quota. Call it before decoding the layer.
    pub fn spend_on_cells(&mut self, [width, height]: [usize; 2]) -> Result<(), Problem> {
        if width.saturating_mul(height) > MAX_CELLS {
            return Err(Problem::new(MapLimit::LayerCells { width, height }));
        }
        self.spend(width * height * size_of::<u32>())
    }
}
