//! Where the pieces of a [`RoleMap`] are, for drawing them and for finding the one under the cursor.

use glam::{DVec2, IVec2, Vec2};

use super::{PieceId, RoleMap};
use crate::engine::Rect;
use crate::format::map::model::{CellBlock, MapObject, OutlineForm};
use crate::format::map::words::DECOR;

/// A point or a flat line is shown at least this wide and high, in cells, so that it can be seen and clicked.
const MIN_VISIBLE_SIZE: f32 = 0.5;
/// A click on a cell picks the pieces in a square of this side in its middle, so that its neighbours' edges don't
/// count.
const PICK_SIZE: f32 = 0.8;
/// An object that covers more cells than this is probably a zone, so the tiles under it are picked first.
const MAX_SMALL_OBJECT_CELLS: u64 = 16;

/// The space that a piece takes up, in cells.
#[derive(Debug)]
pub enum PieceShape {
    /// One of the cells that hold a tile or an IntGrid value.
    Cell(Rect),
    /// An object that is an upright box or a point.
    Box(Rect),
    /// The corners of any other object. If it is closed, the first corner is repeated at the end.
    Outline(Vec<Vec2>),
}

impl RoleMap {
    /// Returns every painted cell and every object that overlaps `area`, from back to front.
    pub fn shapes_in(&self, area: Rect) -> Vec<(PieceId, PieceShape)> {
        let mut shapes = Vec::new();
        for (layer_index, layer) in self.map.layers_back_to_front() {
            for block in &layer.blocks {
                add_cells_in_area(block, layer_index, area, &mut shapes);
            }
            for (piece_index, piece) in layer.pieces.iter().enumerate() {
                if let Some(object) = &piece.object
                    && visible_bounds(object).overlaps(area)
                {
                    shapes.push((PieceId { layer: layer_index, piece: piece_index }, shape_of_object(object)));
                }
            }
        }
        shapes
    }

    /// Returns the pieces in `cell`, beginning with the one that a click there most likely means.
    ///
    /// Small objects come first, then tiles, and then large objects. Within each group, decor comes last.
    pub fn pieces_at(&self, cell: IVec2) -> Vec<PieceId> {
        let area = Rect::around(cell.as_vec2() + 0.5, Vec2::splat(PICK_SIZE));
        let mut ids: Vec<PieceId> = self.shapes_in(area).into_iter().rev().map(|(id, _)| id).collect();
        ids.dedup();
        ids.sort_by_key(|&id| {
            let group = match &self.piece(id).object {
                Some(object) if is_small(object) => 0,
                None => 1,
                Some(_) => 2,
            };
            (group, self.roles[id].role == DECOR)
        });
        ids
    }
}

/// Appends to `shapes` each filled cell of `block` that overlaps `area`. The block is in the layer at index `layer`.
fn add_cells_in_area(block: &CellBlock, layer: usize, area: Rect, shapes: &mut Vec<(PieceId, PieceShape)>) {
    let block_size = DVec2::new(block.width as f64, (block.cells.len() / block.width) as f64);
    let to_block_cells =
        |point: Vec2| ((point.as_dvec2() - block.corner) / block.cell_side).clamp(DVec2::ZERO, block_size);
    let first = to_block_cells(area.min).floor().as_usizevec2();
    let end = to_block_cells(area.max).ceil().as_usizevec2();
    for row in first.y..end.y {
        for column in first.x..end.x {
            // A cell holds 0 if it is empty, and otherwise one more than the index of its piece.
            let Some(piece) = (block.cells[row * block.width + column] as usize).checked_sub(1) else { continue };
            let min = block.corner_of(column, row).as_vec2();
            let max = block.corner_of(column + 1, row + 1).as_vec2();
            shapes.push((PieceId { layer, piece }, PieceShape::Cell(Rect { min, max })));
        }
    }
}

/// Returns the upright box round `object`, enlarged if it would be too small to see or to click.
fn visible_bounds(object: &MapObject) -> Rect {
    let (min, max) = object.bounds();
    let size = (max - min).as_vec2().max(Vec2::splat(MIN_VISIBLE_SIZE));
    Rect::around(min.midpoint(max).as_vec2(), size)
}

/// Returns the shape to draw for `object`: a box if it is an upright one, and otherwise its outline.
fn shape_of_object(object: &MapObject) -> PieceShape {
    let (min, max) = object.bounds();
    let is_upright = object.points.iter().all(|point| point.x == min.x || point.x == max.x);
    if object.form == OutlineForm::Box && is_upright {
        return PieceShape::Box(visible_bounds(object));
    }
    let mut corners: Vec<Vec2> = object.points.iter().map(|point| point.as_vec2()).collect();
    if object.form != OutlineForm::Line
        && let Some(&first) = corners.first()
    {
        corners.push(first);
    }
    PieceShape::Outline(corners)
}

/// Returns whether the box round `object` covers only a few cells.
fn is_small(object: &MapObject) -> bool {
    let (min, max) = object.bounds();
    (max - min).element_product() as u64 <= MAX_SMALL_OBJECT_CELLS
}
