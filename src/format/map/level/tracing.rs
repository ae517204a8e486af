//! The terrain as it was drawn: whole cells where it fills them, and shapes where it doesn't.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2, IVec2};

use super::ramps::{self, Leaning, Surroundings, Turned};
use crate::format::map::grid::{CellPaint, RasterLosses, TerrainRasterizer, polygon_edges, runs_of_like_cells};
use crate::format::map::model::{
    MapLayer, MapObject, OutlineForm, Piece, bounding_box, box_corners, round_to_game_units,
};
use crate::format::map::roles::by_words::ramp_word;
use crate::format::map::roles::decision::RoleDecision;
use crate::format::slope::{Slope, cells_to_units};
use crate::rules::{Problem, Shape, Terrain, Tile};

/// What is this near to the grid, in cells, was meant to be on it.
const NEARLY: f64 = 1.0 / 16.0 + 1e-9;
/// A curve is made of as few lines as keep this near to it.
const ROUGHLY: f64 = 1.0 / 32.0;

/// How a piece is laid in its cell or its box.
#[derive(Clone, PartialEq)]
enum Laying {
    /// It fills it, in whole cells if that lies on the grid.
    Box,
    /// It takes whole cells wherever it lies.
    Cells,
    /// Lines and polygons, in a box of 1 x 1.
    Drawn(Vec<(OutlineForm, Vec<DVec2>)>),
    /// A ramp that is yet to be turned.
    Ramp(Leaning),
}

/// One of those, with its box.
struct Ramp<'a> {
    frame: DAffine2,
    /// How many cells it is made of, side by side.
    count: usize,
    name: &'a str,
    leaning: Leaning,
    paint: CellPaint,
    layer: usize,
}

pub struct Tracing<'a> {
    canvas: TerrainRasterizer,
    shapes: Vec<Shape>,
    ramps: Vec<Ramp<'a>>,
}

/// Whether a piece of terrain is anything but the plain cell or box that it is placed in.
pub fn has_a_shape(decision: &RoleDecision, layer: &MapLayer, paint: CellPaint) -> bool {
    !matches!(laying(decision, layer, paint), Laying::Box | Laying::Cells)
}

fn laying(decision: &RoleDecision, layer: &MapLayer, paint: CellPaint) -> Laying {
    let piece = decision.piece;
    let in_its_frame =
        |points: &[DVec2]| points.iter().map(|&point| piece.outline_transform.transform_point2(point)).collect();
    let outlines = match (paint.tile, ramps::slope_of(decision, layer)) {
        (Tile::Empty | Tile::Decor | Tile::Ladder, _) => return Laying::Cells,
        (Tile::Solid | Tile::OneWay, Some(Slope { heights: None, ceiling, .. })) => {
            let corner = piece.outline_transform.transform_point2(DVec2::ONE)
                - piece.outline_transform.transform_point2(DVec2::splat(0.5));
            return Laying::Ramp(Leaning { ceiling, flips: corner.cmplt(DVec2::ZERO) });
        }
        (Tile::Solid | Tile::OneWay, Some(slope)) => vec![(OutlineForm::Polygon, in_its_frame(&slope.corners()))],
        _ => piece.outlines.iter().map(|(form, points)| (*form, in_its_frame(points))).collect::<Vec<(_, Vec<_>)>>(),
    };
    let is_whole = |(form, points): &(OutlineForm, Vec<DVec2>)| {
        *form != OutlineForm::Line && as_box(&snapped(points)) == Some((DVec2::ZERO, DVec2::ONE))
    };
    match &outlines[..] {
        [] if paint.tile == Tile::Spikes && piece.tile.is_some() => Laying::Cells,
        [] => Laying::Box,
        [only] if is_whole(only) => Laying::Box,
        _ => Laying::Drawn(outlines),
    }
}

impl<'a> Tracing<'a> {
    /// `terrain` is empty.
    pub fn new(terrain: Terrain) -> Self {
        Self { canvas: TerrainRasterizer::new(terrain), shapes: Vec::new(), ramps: Vec::new() }
    }

    /// Lays the layer of that `number`, with a decision and a paint for each piece. Gives how it differs from what was
    /// drawn.
    pub fn layer(
        &mut self,
        number: usize,
        layer: &'a MapLayer,
        decisions: &[RoleDecision<'a>],
        paints: &[Option<CellPaint>],
    ) -> Result<RasterLosses, Problem> {
        let layings = decisions.iter().zip(paints).map(|(it, &paint)| Some((paint?, laying(it, layer, paint?))));
        let layings: Vec<Option<(CellPaint, Laying)>> = [None].into_iter().chain(layings).collect();
        let ramp = |piece: &'a Piece, frame, count, leaning, paint| {
            let name = ramp_word(piece, layer).unwrap_or(layer.name());
            Ramp { frame, count, name, leaning, paint, layer: number }
        };
        for (piece, laying) in layer.pieces.iter().zip(&layings[1..]) {
            let (Some(object), &Some((paint, ref laying))) = (&piece.object, laying) else { continue };
            let laid = match laying {
                Laying::Cells => self.canvas.draw_object(object, paint),
                Laying::Box => self.object(object, paint),
                Laying::Drawn(outlines) => {
                    shapes_of(outlines, object.unit_box_transform(), paint).and_then(|it| self.add(it))
                }
                &Laying::Ramp(leaning) => {
                    self.ramps.push(ramp(piece, object.unit_box_transform(), 1, leaning, paint));
                    continue;
                }
            };
            laid.map_err(|problem| problem.at(object.place.clone()))?;
        }

        // Each tile is cut up once.
        let mut cut: Vec<Option<Vec<Shape>>> = vec![None; layings.len()];
        let is_alike = |one: u32, next: u32| one == next || layings[one as usize] == layings[next as usize];
        for (block, min, run) in layer.blocks.iter().flat_map(|block| runs_of_like_cells(block, is_alike)) {
            let (index, size) = (run[0] as usize, DVec2::new(run.len() as f64, 1.0) * block.cell_side);
            let Some((paint, laying)) = &layings[index] else { continue };
            match laying {
                Laying::Cells => self.canvas.draw_box(min, min + size, *paint)?,
                Laying::Box => self.upright(min, min + size, *paint)?,
                Laying::Drawn(outlines) => {
                    let shapes = match &mut cut[index] {
                        Some(shapes) => shapes,
                        new => new.insert(shapes_of(
                            outlines,
                            DAffine2::from_scale(DVec2::splat(block.cell_side)),
                            *paint,
                        )?),
                    };
                    for column in 0..run.len() {
                        let corner = cells_to_units(snap(min + DVec2::X * column as f64 * block.cell_side));
                        self.add(shapes.iter().map(|shape| shape.moved(corner)))?;
                    }
                }
                &Laying::Ramp(leaning) => {
                    Terrain::check_shape_count(self.ramps.len())?;
                    let frame = DAffine2::from_scale_angle_translation(size, 0.0, min);
                    self.ramps.push(ramp(&layer.pieces[index - 1], frame, run.len(), leaning, *paint));
                }
            }
        }
        Ok(self.canvas.take_losses())
    }

    /// The whole cells and the shapes. A layer's `remarks` are added to if a ramp in it was turned by guesswork.
    pub fn finish(
        mut self,
        stepped: &Terrain,
        remarks: &mut [BTreeSet<String>],
    ) -> Result<(Terrain, Vec<Shape>), Problem> {
        let (ramps, mut shapes) = (std::mem::take(&mut self.ramps), Vec::new());
        let around = Surroundings { stepped, whole: &self.canvas.terrain };
        for ramp in ramps {
            let (min, max) = bounding_box(&[DVec2::ZERO, DVec2::ONE].map(|corner| ramp.frame.transform_point2(corner)));
            let parts = if around.is_one_sided(min, max) { 1 } else { ramp.count };
            let size = (max - min) / DVec2::new(parts as f64, 1.0);
            for min in (0..parts).map(|part| min + DVec2::X * size.x * part as f64) {
                let (slope, remark) = match around.turn(min, min + size, ramp.name, ramp.leaning) {
                    Turned::Block => (Slope { heights: Some([1.0; 2]), ..Slope::default() }, None),
                    Turned::Surely(slope) => {
                        (slope, Some("ramps with no heights are turned by the ground beside them"))
                    }
                    Turned::ByDefault(slope) => (slope, Some(UNTURNED)),
                };
                remarks[ramp.layer].extend(remark.map(String::from));
                let frame = DAffine2::from_scale_angle_translation(size, 0.0, min);
                shapes.extend(shapes_of(&[(OutlineForm::Polygon, slope.corners().into())], frame, ramp.paint)?);
                Terrain::check_shape_count(shapes.len())?;
            }
        }
        self.add(shapes)?;
        Ok((self.canvas.terrain, self.shapes))
    }

    fn object(&mut self, object: &MapObject, paint: CellPaint) -> Result<(), Problem> {
        let near = snapped(&object.points);
        let is_square = polygon_edges(&near).all(|[from, to]| from.cmpeq(to).any());
        let (min, max) = bounding_box(&near);
        let is_on_the_grid = is_square && near.iter().all(|point| point.round() == *point);
        if min == max || is_on_the_grid && object.form != OutlineForm::Line && min.cmplt(max).all() {
            return self.canvas.draw_object(&MapObject { points: near, ..object.clone() }, paint);
        }
        // Moving a slope's corners would change its angle.
        self.add(cut(object.form, if is_square { &near } else { &object.points }, paint)?)
    }

    fn upright(&mut self, min: DVec2, max: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let (min, max) = (snap(min), snap(max));
        match min.round() == min && max.round() == max {
            true => self.canvas.draw_box(min, max, paint),
            false => self.add(cut(OutlineForm::Box, &box_corners(min, max - min), paint)?),
        }
    }

    fn add(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Result<(), Problem> {
        self.shapes.extend(shapes);
        Terrain::check_shape_count(self.shapes.len())
    }
}

const UNTURNED: &str = "a ramp has no ground beside it, and is taken to rise to the right unless flipped; a legend can give its \
                        heights, as in { kind = \"slope\", left = 1, right = 0 }";

/// The shapes of `outlines`, whose box of 1 x 1 is put in place by `frame`.
fn shapes_of(outlines: &[(OutlineForm, Vec<DVec2>)], frame: DAffine2, paint: CellPaint) -> Result<Vec<Shape>, Problem> {
    let mut shapes = Vec::new();
    for (form, points) in outlines {
        let points: Vec<DVec2> = points.iter().map(|&point| snap(frame.transform_point2(point))).collect();
        shapes.extend(cut(*form, &points, paint)?);
        Terrain::check_shape_count(shapes.len())?;
    }
    Ok(shapes)
}

fn cut(form: OutlineForm, points: &[DVec2], paint: CellPaint) -> Result<Vec<Shape>, Problem> {
    let corners: Vec<IVec2> = simplified(points).into_iter().map(cells_to_units).collect();
    let mut shapes = if form == OutlineForm::Line { Vec::new() } else { Shape::of_polygon(&corners, paint.tile)? };
    // A box of no width is a line too.
    if shapes.is_empty() {
        let ends = corners.windows(2).filter(|ends| ends[0] != ends[1]);
        shapes.extend(ends.filter_map(|ends| Shape::of_line(ends[0], ends[1], paint.tile)));
    }
    Ok(shapes.into_iter().map(|shape| shape.made_of(paint.material)).collect())
}

/// A curve with fewer corners. What has few already is left as it is.
fn simplified(points: &[DVec2]) -> Vec<DVec2> {
    const FEW: usize = 16;
    let (mut kept, mut from) = (Vec::from_iter(points.first().copied()), 0);
    while from + 1 < points.len() {
        let is_near_all = |&to: &usize| {
            let (start, along) = (points[from], points[to] - points[from]);
            let nearest = |point: DVec2| along * ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            points[from + 1..to].iter().all(|&point| (start + nearest(point)).distance(point) <= ROUGHLY)
        };
        let further = (from + 2..points.len().min(from + FEW)).take_while(|to| points.len() > FEW && is_near_all(to));
        from = further.last().unwrap_or(from + 1);
        kept.push(points[from]);
    }
    kept
}

fn snap(point: DVec2) -> DVec2 {
    DVec2::select((point.round() - point).abs().cmple(DVec2::splat(NEARLY)), point.round(), round_to_game_units(point))
        + 0.0
}

fn snapped(points: &[DVec2]) -> Vec<DVec2> {
    points.iter().copied().map(snap).collect()
}

/// The corners of the upright box that `points` go round, if that is all that they do.
fn as_box(points: &[DVec2]) -> Option<(DVec2, DVec2)> {
    let (min, max) = bounding_box(points);
    let is_along_a_side = |[from, to]: [DVec2; 2]| (from.cmpeq(to) & (from.cmpeq(min) | from.cmpeq(max))).any();
    polygon_edges(points).all(is_along_a_side).then_some((min, max))
}
