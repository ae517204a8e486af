//! Rasterizes a map's tiles and objects into whole cells of terrain. Lengths are in cells.

use std::ops::Range;

use glam::{DVec2, dvec2, ivec2};

use super::limits::Quota;
use super::model::{CellBlock, MapLayer, MapObject, OutlineForm, round_to_game_units};
use crate::rules::{Problem, Terrain, Tile};

/// The work of following a sloping edge across one row or column, measured in cells that could be filled instead.
const EDGE_CROSSING_COST: usize = 64;
/// The indices of a vector's coordinates.
const X_AXIS: usize = 0;
const Y_AXIS: usize = 1;

/// Draws shapes into a terrain as whole cells. Where different tiles overlap, the greatest [`Tile`] wins.
pub struct TerrainRasterizer {
    pub terrain: Terrain,
    /// Every ladder cell that was drawn, even where ground hides it. `None` until the first ladder is drawn.
    pub ladders: Option<Terrain>,
    work: Quota,
    losses: RasterLosses,
}

/// What a piece puts in the cells that it covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellPaint {
    pub tile: Tile,
    /// The number of a material such as ice, or 0 for none.
    pub material: u8,
}

/// The ways in which the cells differ from the shapes that were drawn.
#[derive(Clone, Copy, Default)]
pub struct RasterLosses {
    /// A shape's edges were moved onto the grid.
    pub off_grid: bool,
    /// A slope or a curve became steps.
    pub sloped: bool,
    /// Part of a shape was outside the map, and was dropped.
    pub outside: bool,
}

/// A point where an edge of a polygon crosses the centre line of a row.
struct EdgeCrossing {
    row: i32,
    x: f64,
}

impl TerrainRasterizer {
    /// Makes a rasterizer that draws into `terrain`.
    pub fn new(terrain: Terrain) -> Self {
        Self { terrain, ladders: None, work: Quota::COVERED_CELLS, losses: RasterLosses::default() }
    }

    /// Returns what was lost in fitting shapes to whole cells since the last call, and resets that record.
    ///
    /// For example, a slope may have become steps. The designer is told of such losses in notes.
    pub fn take_losses(&mut self) -> RasterLosses {
        std::mem::take(&mut self.losses)
    }

    /// Fills the cells that a map object covers, whether it is a line, a box or a polygon.
    pub fn draw_object(&mut self, object: &MapObject, paint: CellPaint) -> Result<(), Problem> {
        let points: Vec<DVec2> = object.points.iter().copied().map(round_to_game_units).collect();
        if object.form == OutlineForm::Line && points.len() > 1 {
            return points.windows(2).try_for_each(|ends| self.draw_line(ends[0], ends[1], paint));
        }

        let (min, max) = object.bounds();
        let min = round_to_game_units(min);
        let max = round_to_game_units(max);
        let has_no_slope = polygon_edges(&points).all(|[from, to]| from.cmpeq(to).any());
        let is_corner_of_bounds = |point: &DVec2| (point.cmpeq(min) | point.cmpeq(max)).all();
        if has_no_slope && points.iter().all(is_corner_of_bounds) {
            return self.draw_box(min, max, paint);
        }

        let outside = self.reaches_outside(min, max);
        // Without slopes, the outline (an L, say) is reported as off the grid, without checking whether it is.
        self.record_losses(paint, RasterLosses { sloped: !has_no_slope, off_grid: has_no_slope, outside });
        let covers_a_cell = self.draw_polygon(&points, paint)?;
        if covers_a_cell {
            return Ok(());
        }
        // The polygon is too thin to cover any cell's centre, but it must not vanish.
        if (max - min).min_element() <= 1.0 {
            self.draw_box(min, max, paint)
        } else {
            polygon_edges(&points).try_for_each(|[from, to]| self.draw_line(from, to, paint))
        }
    }

    /// Fills the cells whose centres are in the box from `min` to `max`. A thin box still gets one column or one row.
    pub fn draw_box(&mut self, min: DVec2, max: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let columns = at_least_one_cell_between(min.x, max.x);
        let rows = at_least_one_cell_between(min.y, max.y);
        let filled_min = dvec2(columns.start as f64, rows.start as f64);
        let filled_max = dvec2(columns.end as f64, rows.end as f64);
        let off_grid = filled_min != min || filled_max != max;
        let outside = self.reaches_outside(filled_min, filled_max);
        self.record_losses(paint, RasterLosses { off_grid, sloped: false, outside });
        self.fill(columns, rows, paint)
    }

    /// Fills the cells along a straight line: one in each column if the line is shallow, or each row if it is steep.
    fn draw_line(&mut self, from: DVec2, to: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let min = from.min(to);
        let max = from.max(to);
        let is_horizontal_or_vertical = from.cmpeq(to).any();
        if is_horizontal_or_vertical {
            return self.draw_box(min, max, paint);
        }
        let outside = self.reaches_outside(min, max);
        self.record_losses(paint, RasterLosses { sloped: true, off_grid: false, outside });

        let delta = to - from;
        let long_axis = if delta.y.abs() > delta.x.abs() { Y_AXIS } else { X_AXIS };
        let steps = self.clip(at_least_one_cell_between(min[long_axis], max[long_axis]), long_axis);
        // `work` is a budget that makes a huge map fail quickly.
        self.work.spend(steps.len() * EDGE_CROSSING_COST)?;
        for step in steps {
            let fraction = (f64::from(step) + 0.5 - from[long_axis]) / delta[long_axis];
            let mut point = from.lerp(to, fraction.clamp(0.0, 1.0));
            point[long_axis] = f64::from(step);
            self.fill(cell_containing(point.x), cell_containing(point.y), paint)?;
        }
        Ok(())
    }

    /// Fills the cells whose centres are inside a polygon, and returns whether the polygon covers any centre.
    ///
    /// This is a scanline fill: in each row, the cells between each pair of edge crossings are inside.
    fn draw_polygon(&mut self, points: &[DVec2], paint: CellPaint) -> Result<bool, Problem> {
        let mut crossings = Vec::new();
        for [from, to] in polygon_edges(points) {
            let rows = self.clip(cells_between(from.y.min(to.y), from.y.max(to.y)), Y_AXIS);
            self.work.spend(rows.len() * EDGE_CROSSING_COST)?;
            for row in rows {
                let fraction = (f64::from(row) + 0.5 - from.y) / (to.y - from.y);
                crossings.push(EdgeCrossing { row, x: from.lerp(to, fraction).x });
            }
        }
        crossings.sort_unstable_by(|one, other| one.row.cmp(&other.row).then(one.x.total_cmp(&other.x)));

        let mut covers_a_cell = false;
        let (pairs, _) = crossings.as_chunks();
        for [left, right] in pairs {
            let columns = cells_between(left.x, right.x);
            covers_a_cell |= !columns.is_empty();
            self.fill(columns, cell_containing(left.row.into()), paint)?;
        }
        Ok(covers_a_cell)
    }

    /// Paints the part of a rectangle of cells that is inside the terrain. Ladders are also recorded in `self.ladders`.
    fn fill(&mut self, columns: Range<i64>, rows: Range<i64>, paint: CellPaint) -> Result<(), Problem> {
        let columns = self.clip(columns, X_AXIS);
        let rows = self.clip(rows, Y_AXIS);
        // `work` is a budget that makes a huge map fail quickly. Even a row with no columns takes time, hence the 1.
        self.work.spend((columns.len() + 1) * rows.len())?;
        let mut ladders = None;
        if paint.tile == Tile::Ladder {
            ladders = Some(self.ladders.get_or_insert_with(|| self.terrain.clone()));
        }
        for row in rows {
            for column in columns.clone() {
                let cell = ivec2(column, row);
                if let Some(ladders) = &mut ladders {
                    ladders.set(cell, Tile::Ladder);
                }
                self.terrain.paint(cell, paint.tile, paint.material);
            }
        }
        Ok(())
    }

    /// Cuts a range of columns (`axis` 0) or rows (`axis` 1) to those that the terrain has.
    fn clip(&self, cells: Range<i64>, axis: usize) -> Range<i32> {
        let length = i64::from(self.terrain.size()[axis]);
        cells.start.clamp(0, length) as i32..cells.end.clamp(0, length) as i32
    }

    /// Returns whether any of the box from `min` to `max`, in cells, lies outside the terrain.
    fn reaches_outside(&self, min: DVec2, max: DVec2) -> bool {
        min.min_element() < 0.0 || max.cmpgt(self.terrain.size().as_dvec2()).any()
    }

    /// Records how a shape was changed to fit whole cells, for a note to the designer.
    ///
    /// `paint` is what the shape was filled with. Decor is ignored, since nothing collides with it.
    fn record_losses(&mut self, paint: CellPaint, losses: RasterLosses) {
        if paint.tile != Tile::Decor {
            self.losses.off_grid |= losses.off_grid;
            self.losses.sloped |= losses.sloped;
            self.losses.outside |= losses.outside;
        }
    }
}

/// Returns the columns or rows whose centres lie from the coordinate `min` up to, but not including, `max`.
fn cells_between(min: f64, max: f64) -> Range<i64> {
    (min - 0.5).ceil() as i64..(max - 0.5).ceil() as i64
}

/// Returns the columns or rows whose centres lie between the coordinates `min` and `max`. If there are none, returns
/// the one that contains the midpoint.
fn at_least_one_cell_between(min: f64, max: f64) -> Range<i64> {
    let cells = cells_between(min, max);
    if cells.is_empty() { cell_containing(min.midpoint(max)) } else { cells }
}

/// Returns a range that holds just the column or row that contains `coordinate`.
fn cell_containing(coordinate: f64) -> Range<i64> {
    let cell = coordinate.floor() as i64;
    cell..cell.saturating_add(1)
}

/// Iterates over the edges of a polygon as pairs of end points, including the edge from the last point to the first.
pub fn polygon_edges(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    let next_points = points.iter().cycle().skip(1);
    points.iter().zip(next_points).map(|(&from, &to)| [from, to])
}

/// Splits each row of `block` into runs of neighbouring cells for which `is_alike` holds.
///
/// Each item is the block, the position of the run's top left corner in the map, and the run's cells.
pub fn runs_of_like_cells<'a>(
    block: &'a CellBlock,
    is_alike: impl Fn(u32, u32) -> bool + Copy + 'a,
) -> impl Iterator<Item = (&'a CellBlock, DVec2, &'a [u32])> {
    block.cells.chunks(block.width).enumerate().flat_map(move |(row, cells)| {
        let mut column = 0;
        cells.chunk_by(move |&one, &next| is_alike(one, next)).map(move |run| {
            let corner = block.corner_of(column, row);
            column += run.len();
            (block, corner, run)
        })
    })
}

/// Draws the objects and tiles of `layer` into `rasterizer`, as whole cells of terrain.
///
/// `paints` says what to fill the cells with, for each of the layer's pieces (an object, or all the cells that hold one
/// tile). A piece whose entry is `None` isn't drawn.
pub fn rasterize_layer(
    layer: &MapLayer,
    paints: &[Option<CellPaint>],
    rasterizer: &mut TerrainRasterizer,
) -> Result<(), Problem> {
    for (piece, &paint) in layer.pieces.iter().zip(paints) {
        if let Some(paint) = paint
            && let Some(object) = &piece.object
        {
            rasterizer.draw_object(object, paint).map_err(|problem| problem.at(object.place.clone()))?;
        }
    }

    // A cell holds 0 if it is empty, and otherwise 1 more than its piece's index.
    let paint_by_cell = &[&[None], paints].concat();
    let have_same_paint = |one: u32, next: u32| paint_by_cell[one as usize] == paint_by_cell[next as usize];
    for block in &layer.blocks {
        for (_, corner, run) in runs_of_like_cells(block, have_same_paint) {
            if let Some(paint) = paint_by_cell[run[0] as usize] {
                let size = dvec2(run.len() as f64, 1.0) * block.cell_side;
                rasterizer.draw_box(corner, round_to_game_units(corner + size), paint)?;
            }
        }
    }
    Ok(())
}
