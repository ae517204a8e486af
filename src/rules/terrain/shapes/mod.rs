//! Terrain that isn't whole cells: slopes, half tiles and solids off the grid. The same queries cover it as cover tiles.

mod build;
mod contact;
mod edge;
mod outline;
mod shape;
mod slope_step;

use std::ops::Range;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Terrain, Tile};
use crate::rules::Area;
pub use build::MAX_SHAPES;
pub(crate) use contact::{MAX_STEP_HEIGHT, SEAM_TOLERANCE};
pub(crate) use edge::{Edge, STEEPEST_GROUND, max_slope_drop};
pub use shape::Shape;
pub(in crate::rules) use slope_step::SlopeStep;

/// A level's shapes, with an index of those that reach into each cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ShapeGrid {
    shapes: Vec<Shape>,
    /// Indexes into `shapes`: those in the first cell, then those in the second, and so on row by row.
    members: Vec<u32>,
    /// For each cell, where its shapes begin in `members`. One more entry at the end closes the last cell.
    cell_starts: Vec<u32>,
    /// Whether any shape has an edge that is too steep to walk on.
    has_steep: bool,
    has_spikes: bool,
}

/// An iterator over the shapes whose bounding boxes overlap an area. It reads the index one row of cells at a time.
struct ShapesNear<'a> {
    grid: Option<&'a ShapeGrid>,
    area: Area,
    /// The number of cells in a row of the level.
    level_width: usize,
    columns: Range<usize>,
    remaining_rows: Range<i32>,
    remaining_in_row: std::slice::Iter<'a, u32>,
}

impl<'a> Iterator for ShapesNear<'a> {
    type Item = &'a Shape;

    #[inline]
    fn next(&mut self) -> Option<&'a Shape> {
        let grid = self.grid?;
        loop {
            for &index in &mut self.remaining_in_row {
                let shape = &grid.shapes[index as usize];
                if shape.bounds.overlaps(self.area) {
                    return Some(shape);
                }
            }
            let row_start = self.remaining_rows.next()? as usize * self.level_width;
            let first_member = grid.cell_starts[row_start + self.columns.start] as usize;
            let end_member = grid.cell_starts[row_start + self.columns.end] as usize;
            self.remaining_in_row = grid.members[first_member..end_member].iter();
        }
    }
}

impl Terrain {
    /// Returns the level in whole cells, with steps in place of its slopes. It is only for showing: nothing moves in it.
    pub fn stepped(&self) -> &Self {
        self.stepped.as_deref().unwrap_or(self)
    }

    /// Returns whether the terrain has any shapes, and so is more than whole cells.
    #[inline]
    pub fn has_shapes(&self) -> bool {
        self.shapes.is_some()
    }

    /// Returns whether any shape has an edge that is too steep to walk on.
    #[inline]
    pub(crate) fn has_steep_shapes(&self) -> bool {
        self.shapes.as_ref().is_some_and(|grid| grid.has_steep)
    }

    /// Returns false if it is certain that no shape is made of `tile`, so that a search for one can be skipped. Only
    /// spikes are tracked exactly. For any other tile, it is true whenever there are shapes at all.
    #[inline]
    pub(super) fn may_have_shapes_of(&self, tile: Tile) -> bool {
        self.shapes.as_ref().is_some_and(|grid| tile != Tile::Spikes || grid.has_spikes)
    }

    /// Returns every shape.
    pub fn shapes(&self) -> &[Shape] {
        self.shapes.as_ref().map_or(&[], |grid| &grid.shapes)
    }

    /// Yields the shapes whose bounding boxes overlap `area`. A shape that spans several cells may come more than once.
    #[inline]
    pub(crate) fn shapes_near(&self, area: Area) -> impl Iterator<Item = &Shape> {
        let (first, last) = area.cell_span();
        let first = first.max(IVec2::ZERO);
        let end = (last + 1).min(self.size);
        let has_columns = first.x < end.x;
        ShapesNear {
            grid: self.shapes.as_deref().filter(|_| has_columns),
            area,
            level_width: self.size.x as usize,
            columns: first.x as usize..end.x as usize,
            remaining_rows: first.y..end.y,
            remaining_in_row: [].iter(),
        }
    }

    /// Returns whether the bounding box of any solid or one-way shape overlaps `area`.
    #[inline]
    pub(crate) fn has_shaped_ground(&self, area: Area) -> bool {
        self.has_shapes() && self.shapes_near(area).any(|shape| shape.tile != Tile::Spikes)
    }

    /// Returns whether `area` overlaps a shape that is made of `tile`.
    pub(crate) fn touches_shape(&self, area: Area, tile: Tile) -> bool {
        self.shapes_near(area).any(|shape| shape.tile == tile && shape.overlaps(area))
    }

    /// Returns the character that looks most like what is in `cell`, for showing the level as text.
    pub fn glyph(&self, cell: IVec2) -> char {
        let tile = self.get(cell);
        let area = Area::of_cell(cell);
        let pieces = self.shapes_near(area).filter_map(|shape| shape.clipped_to(area));
        let Some(main_piece) = pieces.max_by_key(|piece| (piece.tile, piece.bounds.size().x)) else {
            return tile.glyph();
        };
        if tile == Tile::Solid || main_piece.tile == Tile::Spikes {
            return main_piece.tile.max(tile).glyph();
        }

        // An edge that only clips a corner of the cell doesn't make the cell look like a slope.
        let slopes_through_cell = |edge: &Edge| {
            let y_in_middle = edge.y_at(main_piece.bounds.centre().x, -1);
            edge.downhill() != 0 && (area.min.y..area.max.y).contains(&y_in_middle)
        };
        let is_low_block = main_piece.tile == Tile::Solid && main_piece.bounds.min.y >= area.centre().y;
        match [main_piece.top, main_piece.bottom].into_iter().find(slopes_through_cell) {
            Some(edge) if edge.downhill() < 0 => '/',
            Some(_) => '\\',
            None if is_low_block => '_',
            None => main_piece.tile.glyph(),
        }
    }
}
