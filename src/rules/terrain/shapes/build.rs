//! Adds shapes to a terrain. Cells that shapes fill become tiles, which are far quicker to move among.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::{Shape, ShapeGrid};
use crate::rules::terrain::TerrainError;
use crate::rules::{Area, Problem, TILE, Terrain, Tile, cell_of};

/// The most [`Shape`]s in a level.
pub const MAX_SHAPES: usize = 1_000_000;
/// The most pairs of a shape and a cell that it reaches into without filling.
const MAX_PARTIAL_CELLS: usize = 4_000_000;
/// The most pairs of a shape and a cell that it fills.
const MAX_FILLED_CELLS: usize = 256_000_000;
/// The most shapes in one cell. Each of them is tested in every move there.
const MAX_SHAPES_IN_A_CELL: usize = 1_000;

/// A shape that reaches into a cell without filling it. These sort by cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ShapeInCell {
    cell_index: u32,
    shape_index: u32,
}

/// A part of a cell that one solid shape fills from top to bottom. These sort from left to right.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FilledStrip {
    left: i32,
    right: i32,
    material: u8,
}

impl Terrain {
    /// Returns this terrain with `shapes` added to it: slopes and other pieces that aren't whole cells. A cell that the
    /// shapes fill becomes a tile, which is quicker to move among.
    ///
    /// `stepped` is the same level in whole cells, with steps in place of slopes. It is only used for showing the
    /// level.
    pub fn with_shapes(mut self, shapes: Vec<Shape>, stepped: Self) -> Result<Self, Problem> {
        Self::check_shape_count(shapes.len())?;
        let shapes = clipped_and_deduplicated(shapes, self.bounds());
        let mut partial = self.paint_filled_cells(&shapes)?;
        partial.sort_unstable();
        self.paint_cells_filled_jointly(&partial, &shapes)?;
        partial.retain(|entry| self.tiles[entry.cell_index as usize] != Tile::Solid);

        let looks_the_same_stepped = partial.is_empty() && stepped.rows().eq(self.rows());
        self.stepped = if looks_the_same_stepped { None } else { Some(Box::new(stepped)) };
        if !partial.is_empty() {
            let grid = ShapeGrid::new(&partial, &shapes, self.tiles.len());
            if grid.shapes.iter().any(|shape| shape.material != 0) {
                self.enable_materials();
            }
            self.shapes = Some(Box::new(grid));
        }
        Ok(self)
    }

    /// Fails if `count` is more shapes than a level may have.
    pub(crate) fn check_shape_count(count: usize) -> Result<(), Problem> {
        if count > MAX_SHAPES { Err(Problem::new(TerrainError::TooManyShapes)) } else { Ok(()) }
    }

    /// Turns each cell that a single one of `shapes` fills into an ordinary tile, which is quicker to move among.
    /// Returns the rest: each pair of a cell and a shape that covers only part of it. Fails if the shapes cover too
    /// many cells.
    fn paint_filled_cells(&mut self, shapes: &[Shape]) -> Result<Vec<ShapeInCell>, Problem> {
        let mut partial = Vec::new();
        let mut filled_count = 0;
        for (shape_index, shape) in shapes.iter().enumerate() {
            // A shape with no thickness that lies on a grid line counts as being in the cell after the line.
            let first_column = cell_of(shape.bounds.min).x;
            let last_column = cell_of(shape.bounds.max - 1).x.max(first_column);
            for column in first_column..=last_column {
                let strip = Area::of_cell(ivec2(column, 0));
                let first_row = shape.top_over(strip).div_euclid(TILE);
                let last_row = (shape.bottom_over(strip) - 1).div_euclid(TILE).max(first_row);
                for row in first_row..=last_row {
                    let cell = ivec2(column, row);
                    if acts_as_whole_tile(shape, cell) {
                        self.paint(cell, shape.tile, shape.material);
                        filled_count += 1;
                    } else if let Some(cell_index) = self.index_of(cell) {
                        partial.push(ShapeInCell { cell_index: cell_index as u32, shape_index: shape_index as u32 });
                    }
                }
                if partial.len() > MAX_PARTIAL_CELLS || filled_count > MAX_FILLED_CELLS {
                    return Err(Problem::new(TerrainError::ShapesCoverTooManyCells));
                }
            }
        }
        Ok(partial)
    }

    /// Makes a solid tile of each cell that several of `shapes` fill side by side. `partial` lists the shapes in each
    /// cell, sorted by cell. Fails if an open cell has too many shapes in it.
    fn paint_cells_filled_jointly(&mut self, partial: &[ShapeInCell], shapes: &[Shape]) -> Result<(), Problem> {
        for entries in partial.chunk_by(|one, next| one.cell_index == next.cell_index) {
            let cell = self.cell_at(entries[0].cell_index as usize);
            if entries.len() > MAX_SHAPES_IN_A_CELL && self.get(cell) != Tile::Solid {
                return Err(Problem::new(TerrainError::TooManyShapesInCell { cell }));
            }
            let shapes_in_cell = entries.iter().map(|entry| &shapes[entry.shape_index as usize]);
            if let Some(material) = material_if_filled(Area::of_cell(cell), shapes_in_cell) {
                self.paint(cell, Tile::Solid, material);
            }
        }
        Ok(())
    }
}

impl ShapeGrid {
    /// Builds the index of which shapes, such as slopes, reach into each cell of a terrain of `cell_count` cells.
    ///
    /// `partial` pairs each cell with each shape that partly covers it, and is sorted by cell. Those of `shapes` that
    /// it doesn't mention have become tiles, and are dropped.
    fn new(partial: &[ShapeInCell], shapes: &[Shape], cell_count: usize) -> Self {
        let mut kept_shapes = Vec::new();
        let mut kept_indexes = vec![None; shapes.len()];
        let mut members = Vec::with_capacity(partial.len());
        let mut cell_starts = vec![0; cell_count + 1];
        for entry in partial {
            let kept_index = *kept_indexes[entry.shape_index as usize].get_or_insert_with(|| {
                kept_shapes.push(shapes[entry.shape_index as usize]);
                kept_shapes.len() as u32 - 1
            });
            members.push(kept_index);
            cell_starts[entry.cell_index as usize + 1] += 1;
        }
        // A running total turns the count for each cell into the position where the next cell starts.
        for index in 1..cell_starts.len() {
            cell_starts[index] += cell_starts[index - 1];
        }

        let has_steep = kept_shapes.iter().any(|shape| shape.top.is_steep() || shape.bottom.is_steep());
        let has_spikes = kept_shapes.iter().any(|shape| shape.tile == Tile::Spikes);
        Self { shapes: kept_shapes, members, cell_starts, has_steep, has_spikes }
    }
}

/// Cuts `shapes` down to their parts inside `bounds`, and drops any that repeats an earlier one.
fn clipped_and_deduplicated(shapes: Vec<Shape>, bounds: Area) -> Vec<Shape> {
    let mut seen = FxHashSet::default();
    shapes.into_iter().filter_map(|shape| shape.clipped_to(bounds)).filter(|&shape| seen.insert(shape)).collect()
}

/// Returns whether `shape` does in `cell` exactly what a tile would: it is solid and fills the cell, or is one-way and
/// runs along the cell's whole top. Spikes never do, since a tile of spikes has a smaller hitbox than it looks.
fn acts_as_whole_tile(shape: &Shape, cell: IVec2) -> bool {
    let area = Area::of_cell(cell);
    match shape.tile {
        Tile::Spikes => false,
        Tile::OneWay => shape.covers(Area::new(area.min, ivec2(TILE, 0))),
        _ => shape.covers(area),
    }
}

/// Returns `Some` if solid `shapes` that lie side by side fill the whole of `area`, so that one tile can replace them.
/// It holds the material for that tile, such as ice: the greatest of the shapes' material numbers, where 0 is none.
fn material_if_filled<'a>(area: Area, shapes: impl Iterator<Item = &'a Shape>) -> Option<u8> {
    let mut strips = Vec::new();
    for shape in shapes {
        let left = shape.extreme_x(-1, area);
        let right = shape.extreme_x(1, area);
        if shape.tile == Tile::Solid && shape.covers(Area { min: area.min.with_x(left), max: area.max.with_x(right) }) {
            strips.push(FilledStrip { left, right, material: shape.material });
        }
    }
    strips.sort_unstable();

    let mut filled_up_to = area.min.x;
    for strip in &strips {
        if strip.left <= filled_up_to {
            filled_up_to = filled_up_to.max(strip.right);
        }
    }
    if filled_up_to == area.max.x { strips.iter().map(|strip| strip.material).max() } else { None }
}
