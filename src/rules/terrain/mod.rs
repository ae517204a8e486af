//! The part of a level that never moves: a grid of tiles, with shapes, materials and rooms.
//!
//! This file stores the grid. The others add [`Terrain`]'s methods, one topic each.

mod collision;
mod materials;
mod rooms;
pub(super) mod shapes;
mod spikes;
mod tile;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use super::{Area, Detail, PIXEL, Problem, TILE, cell_of};
use rooms::RoomGrid;
pub use rooms::{MAX_ROOMS, Room};
use shapes::ShapeGrid;
pub use tile::{Passing, Tile};

/// The most cells in a level.
pub const MAX_CELLS: usize = 16_000_000;
/// The most columns or rows in a level.
pub const MAX_SIDE: usize = 100_000;
/// How far to each side of its middle a body can grab a ladder.
const LADDER_REACH: i32 = 3 * PIXEL;

/// Why a level's terrain can't be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TerrainError {
    /// The width or the height, in cells, is over [`MAX_SIDE`].
    SideTooLong { width: usize, height: usize },
    /// There are more than [`MAX_CELLS`] cells.
    TooManyCells { width: usize, height: usize },
    /// The width or the height is 0.
    NoCells { width: usize, height: usize },
    /// There are more than [`MAX_ROOMS`] rooms.
    TooManyRooms,
    /// There are more than [`MAX_SHAPES`](shapes::MAX_SHAPES) shapes.
    TooManyShapes,
    /// So many shapes reach into one cell that moving there would be slow.
    TooManyShapesInCell { cell: IVec2 },
    /// The shapes reach into too many cells in all.
    ShapesCoverTooManyCells,
    /// Cutting a polygon into shapes would take too long.
    PolygonTooTangled,
}

impl Detail for TerrainError {}

/// A level's tiles, shapes and edges.
///
/// ```
/// use boxhop::glam::ivec2;
/// use boxhop::rules::{Area, Axis, Passing, TILE, Terrain, Tile};
///
/// let mut terrain = Terrain::new(10, 1)?;
/// terrain.set(ivec2(4, 0), Tile::Solid);
/// // A box in the first cell can move three tiles to the right before it meets that wall.
/// let body = Area::of_cell(ivec2(0, 0));
/// assert_eq!(terrain.sweep(body, Axis::X, 9 * TILE, Passing::Nothing), 3 * TILE);
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terrain {
    /// The number of columns and rows.
    size: IVec2,
    /// The tile of each cell, row by row.
    tiles: Vec<Tile>,
    /// The column and row of each *hatch*: a ladder cell whose top is ground, although the ladder goes on above it.
    pub(super) hatches: BTreeSet<[i32; 2]>,
    /// The number of each cell's material, or 0 for none. It is empty if the terrain has no materials.
    materials: Vec<u8>,
    shapes: Option<Box<ShapeGrid>>,
    /// The same level in whole cells, with steps for slopes, if that differs from `tiles`.
    stepped: Option<Box<Self>>,
    rooms: Option<Arc<RoomGrid>>,
    /// Whether the bottom edge is ground. Otherwise it is a pit.
    pub floor: bool,
}

impl Terrain {
    /// Makes empty terrain of `width` columns and `height` rows, over a pit.
    ///
    /// # Errors
    /// If the size is 0 or past the limits. That is checked before any memory is spent on it.
    pub fn new(width: usize, height: usize) -> Result<Self, Problem> {
        if width.max(height) > MAX_SIDE {
            return Err(Problem::new(TerrainError::SideTooLong { width, height }));
        }
        if width as u64 * height as u64 > MAX_CELLS as u64 {
            return Err(Problem::new(TerrainError::TooManyCells { width, height }));
        }
        if width == 0 || height == 0 {
            return Err(Problem::new(TerrainError::NoCells { width, height }));
        }
        Ok(Self {
            size: ivec2(width as i32, height as i32),
            tiles: vec![Tile::Empty; width * height],
            hatches: BTreeSet::new(),
            materials: Vec::new(),
            shapes: None,
            stepped: None,
            rooms: None,
            floor: false,
        })
    }

    /// Returns a taller copy of this terrain, with `rows` empty rows added at the top.
    pub fn with_sky_above(&self, rows: usize) -> Result<Self, Problem> {
        let width = self.size.x as usize;
        let mut taller = Self::new(width, self.size.y as usize + rows)?;
        let shift = ivec2(0, rows as i32);
        taller.tiles[rows * width..].copy_from_slice(&self.tiles);
        for (cell, material) in self.materials() {
            taller.set_material(cell + shift, material);
        }
        taller.hatches = self.hatches.iter().map(|&[column, row]| [column, row + shift.y]).collect();
        taller.floor = self.floor;

        // Terrain with shapes, such as slopes, also has a version in whole cells for showing. That must grow too.
        let Some(stepped) = &self.stepped else { return Ok(taller) };
        let shapes = self.shapes().iter().map(|shape| shape.moved(shift * TILE)).collect();
        taller.with_shapes(shapes, stepped.with_sky_above(rows)?)
    }

    /// Returns the tiles, materials and shapes inside `area` as a terrain of their own. The area must lie on the grid.
    pub(crate) fn cropped_to(&self, area: Area) -> Result<Self, Problem> {
        let first_cell = cell_of(area.min);
        let size = cell_of(area.size());
        let mut cropped = Self::new(size.x as usize, size.y as usize)?;
        for cell in area.cells() {
            cropped.paint(cell - first_cell, self.get(cell), self.material(cell));
        }

        // Terrain with shapes, such as slopes, also has a version in whole cells for showing. That is cropped too.
        let Some(stepped) = &self.stepped else { return Ok(cropped) };
        let shapes_inside = self.shapes().iter().filter(|shape| area.contains(shape.bounds));
        let shapes = shapes_inside.map(|shape| shape.moved(-area.min)).collect();
        cropped.with_shapes(shapes, stepped.cropped_to(area)?)
    }

    /// Returns the number of columns and rows.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Returns the box of the whole level, in units.
    #[inline]
    pub fn bounds(&self) -> Area {
        Area::new(IVec2::ZERO, self.size * TILE)
    }

    /// Returns whether `cell` is inside the grid.
    #[inline]
    pub fn has_cell(&self, cell: IVec2) -> bool {
        // As an unsigned number, a negative coordinate is too large.
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    /// Returns the position of `cell` in a list of all cells row by row, or `None` if it is outside the grid.
    #[inline]
    fn index_of(&self, cell: IVec2) -> Option<usize> {
        // Inside the grid nothing can wrap, so the overflow checks of a release build would be wasted.
        self.has_cell(cell).then(|| cell.y.wrapping_mul(self.size.x).wrapping_add(cell.x) as u32 as usize)
    }

    /// Returns the cell at `index` in a list of all cells row by row.
    fn cell_at(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Returns the tile that fills `cell`, which is [`Tile::Empty`] outside the grid. Shapes in the cell don't count.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.index_of(cell).and_then(|index| self.tiles.get(index)).map_or(Tile::Empty, |&tile| tile)
    }

    /// Replaces the tile in `cell`. It does nothing if the cell is outside the grid.
    pub fn set(&mut self, cell: IVec2, tile: Tile) {
        if let Some(index) = self.index_of(cell) {
            self.tiles[index] = tile;
        }
    }

    /// Lays `tile` over what is in `cell`, in such a way that the order of a map's layers doesn't matter. `material` is
    /// the number of a special terrain such as ice or water, or 0 for none.
    ///
    /// The more solid of the two tiles stays, by the order of `Tile`. Ice shows on plain ground whichever was laid
    /// first. Water fills any cell but ground, and leaves the cell's tile alone.
    pub(crate) fn paint(&mut self, cell: IVec2, tile: Tile, material: u8) {
        let old_tile = self.get(cell);
        let old_material = self.material(cell);
        let replaces_material = if material == 0 {
            tile > old_tile && tile.is_ground()
        } else {
            tile >= old_tile || (!old_tile.is_ground() && old_material == 0)
        };
        self.set(cell, tile.max(old_tile));
        if replaces_material && material != old_material {
            self.set_material(cell, material);
        }
    }

    /// Makes `cell` a ladder whose top is ground even if there is more ladder above it, as where a ladder goes through a
    /// floor.
    pub fn set_hatch(&mut self, cell: IVec2) {
        self.set(cell, Tile::Ladder);
        if self.get(cell - IVec2::Y) == Tile::Ladder {
            self.hatches.insert(cell.into());
        }
    }

    /// Yields the rows of tiles, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks(self.size.x as usize)
    }

    /// Returns the x of the middle of a ladder that `body` is near enough to grab. Of two ladders it picks the nearer, and
    /// then the one in the direction `forward`.
    pub fn ladder_at(&self, body: Area, forward: i32) -> Option<i32> {
        let middle = body.centre().x;
        let reach = Area { min: body.min.with_x(middle - LADDER_REACH), max: body.max.with_x(middle + LADDER_REACH) };
        let ladders = reach.cells().filter(|&cell| self.get(cell) == Tile::Ladder);
        let ladder_middles = ladders.map(|cell| Area::of_cell(cell).centre().x);
        ladder_middles.min_by_key(|x| ((x - middle).abs(), -x * forward))
    }
}
