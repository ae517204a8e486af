//! Turns what was drawn into whole cells.

use std::ops::Range;

use glam::{DVec2, dvec2, ivec2};

use super::limits::Quota;
use super::model::{CellBlock, MapLayer, MapObject, OutlineForm, round_to_game_units};
use crate::rules::{Problem, Terrain, Tile};

/// What a polygon's edge costs in each row that it crosses, in cells.
const CROSSING_WORK: usize = 64;

/// Terrain that is being drawn. Where tiles meet, the greatest stays.
pub struct TerrainRasterizer {
    pub terrain: Terrain,
    /// Every ladder that was drawn, hidden or not, if there is any.
    pub ladders: Option<Terrain>,
    work: Quota,
    losses: RasterLosses,
}

/// What a piece makes of its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellPaint {
    pub tile: Tile,
    /// 0 for none.
    pub material: u8,
}

/// How the cells differ from what was drawn.
#[derive(Clone, Copy, Default)]
pub struct RasterLosses {
    pub off_grid: bool,
    pub sloped: bool,
    pub outside: bool,
}

/// The cells whose centres lie from `min` up to `max`.
fn centres(min: f64, max: f64) -> Range<i64> {
    (min - 0.5).ceil() as i64..(max - 0.5).ceil() as i64
}

/// The same, or if there are none the cell of the middle.
fn span(min: f64, max: f64) -> Range<i64> {
    Some(centres(min, max)).filter(|cells| !cells.is_empty()).unwrap_or_else(|| cell_at(min.midpoint(max)))
}

fn cell_at(position: f64) -> Range<i64> {
    position.floor() as i64..(position.floor() as i64).saturating_add(1)
}

impl TerrainRasterizer {
    pub fn new(terrain: Terrain) -> Self {
        Self { terrain, ladders: None, work: Quota::COVERED_CELLS, losses: RasterLosses::default() }
    }

    /// What was lost since this was last asked. Decor is never touched, so its losses don't count.
    pub fn take_losses(&mut self) -> RasterLosses {
        std::mem::take(&mut self.losses)
    }

    pub fn draw_object(&mut self, object: &MapObject, paint: CellPaint) -> Result<(), Problem> {
        let points: Vec<DVec2> = object.points.iter().copied().map(round_to_game_units).collect();
        let (min, max) = object.bounds();
        let (min, max) = (round_to_game_units(min), round_to_game_units(max));
        let is_corner = |point: &DVec2| (point.cmpeq(min) | point.cmpeq(max)).all();
        let is_upright = polygon_edges(&points).all(|[from, to]| from.cmpeq(to).any());
        if object.form == OutlineForm::Line && points.len() > 1 {
            points.windows(2).try_for_each(|ends| self.line(ends[0], ends[1], paint))
        } else if is_upright && points.iter().all(is_corner) {
            self.draw_box(min, max, paint)
        } else {
            self.lose(
                paint,
                RasterLosses { sloped: !is_upright, off_grid: is_upright, outside: self.spills(min, max) },
            );
            match self.polygon(&points, paint)? {
                true => Ok(()),
                // It is too thin to hold a centre.
                false if (max - min).min_element() <= 1.0 => self.draw_box(min, max, paint),
                false => polygon_edges(&points).try_for_each(|[from, to]| self.line(from, to, paint)),
            }
        }
    }

    /// A box takes the cells whose centres it covers, and at least one each way.
    pub fn draw_box(&mut self, min: DVec2, max: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let (columns, rows) = (span(min.x, max.x), span(min.y, max.y));
        let taken = [columns.start, rows.start, columns.end, rows.end].map(|line| line as f64);
        let outside = self.spills(dvec2(taken[0], taken[1]), dvec2(taken[2], taken[3]));
        self.lose(paint, RasterLosses { off_grid: taken != [min.x, min.y, max.x, max.y], sloped: false, outside });
        self.fill([columns, rows], paint)
    }

    /// A slope takes one cell at each step along its longer side.
    fn line(&mut self, from: DVec2, to: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let (min, max, way) = (from.min(to), from.max(to), to - from);
        if from.cmpeq(to).any() {
            return self.draw_box(min, max, paint);
        }
        self.lose(paint, RasterLosses { sloped: true, off_grid: false, outside: self.spills(min, max) });
        let along = usize::from(way.y.abs() > way.x.abs());
        let steps = self.clip(span(min[along], max[along]), along);
        self.work.spend(steps.len() * CROSSING_WORK)?;
        for step in steps {
            let share = ((f64::from(step) + 0.5 - from[along]) / way[along]).clamp(0.0, 1.0);
            let mut cell = from.lerp(to, share).to_array().map(cell_at);
            cell[along] = cell_at(step.into());
            self.fill(cell, paint)?;
        }
        Ok(())
    }

    /// Takes the cells whose centres are inside, and says whether the map has any.
    fn polygon(&mut self, points: &[DVec2], paint: CellPaint) -> Result<bool, Problem> {
        let mut crossings = Vec::new();
        for [from, to] in polygon_edges(points) {
            let rows = self.clip(centres(from.y.min(to.y), from.y.max(to.y)), 1);
            self.work.spend(rows.len() * CROSSING_WORK)?;
            crossings.extend(rows.map(|row| (row, from.lerp(to, (f64::from(row) + 0.5 - from.y) / (to.y - from.y)).x)));
        }
        crossings.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let mut took_any = false;
        for &[(row, left), (_, right)] in crossings.as_chunks().0 {
            took_any |= !centres(left, right).is_empty();
            self.fill([centres(left, right), cell_at(row.into())], paint)?;
        }
        Ok(took_any)
    }

    fn fill(&mut self, [columns, rows]: [Range<i64>; 2], paint: CellPaint) -> Result<(), Problem> {
        let (columns, rows) = (self.clip(columns, 0), self.clip(rows, 1));
        self.work.spend((columns.len() + 1) * rows.len())?;
        let mut ladders =
            (paint.tile == Tile::Ladder).then(|| self.ladders.get_or_insert_with(|| self.terrain.clone()));
        for row in rows {
            for cell in columns.clone().map(|column| ivec2(column, row)) {
                ladders.iter_mut().for_each(|ladders| ladders.set(cell, Tile::Ladder));
                self.terrain.paint(cell, paint.tile, paint.material);
            }
        }
        Ok(())
    }

    fn clip(&self, cells: Range<i64>, axis: usize) -> Range<i32> {
        let within = |line: i64| line.clamp(0, self.terrain.size()[axis].into()) as i32;
        within(cells.start)..within(cells.end)
    }

    fn spills(&self, min: DVec2, max: DVec2) -> bool {
        min.min_element() < 0.0 || max.cmpgt(self.terrain.size().as_dvec2()).any()
    }

    fn lose(&mut self, paint: CellPaint, more: RasterLosses) {
        if paint.tile != Tile::Decor {
            self.losses.off_grid |= more.off_grid;
            self.losses.sloped |= more.sloped;
            self.losses.outside |= more.outside;
        }
    }
}

pub fn polygon_edges(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Each row of a block in stretches of cells that are alike, with the top left corner of each.
pub fn runs_of_like_cells<'a>(
    block: &'a CellBlock,
    is_alike: impl Fn(u32, u32) -> bool + Copy + 'a,
) -> impl Iterator<Item = (&'a CellBlock, DVec2, &'a [u32])> {
    block.cells.chunks(block.width).enumerate().flat_map(move |(row, cells)| {
        cells.chunk_by(move |&one, &next| is_alike(one, next)).scan(0, move |column, run| {
            let corner = block.corner_of(*column, row);
            *column += run.len();
            Some((block, corner, run))
        })
    })
}

pub fn rasterize_layer(
    layer: &MapLayer,
    paints: &[Option<CellPaint>],
    canvas: &mut TerrainRasterizer,
) -> Result<(), Problem> {
    for (piece, &paint) in layer.pieces.iter().zip(paints) {
        if let (Some(paint), Some(object)) = (paint, &piece.object) {
            canvas.draw_object(object, paint).map_err(|problem| problem.at(object.place.clone()))?;
        }
    }
    let paints = &[&[None], paints].concat();
    let is_alike = |one: u32, next: u32| paints[one as usize] == paints[next as usize];
    for (block, min, run) in layer.blocks.iter().flat_map(|block| runs_of_like_cells(block, is_alike)) {
        if let Some(paint) = paints[run[0] as usize] {
            canvas.draw_box(
                min,
                round_to_game_units(min + DVec2::new(run.len() as f64, 1.0) * block.cell_side),
                paint,
            )?;
        }
    }
    Ok(())
}
