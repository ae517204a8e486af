//! Builds a map's terrain exactly as it was drawn: whole cells where it fills them, and [`Shape`]s everywhere else.

use glam::{DAffine2, DVec2, IVec2};

use super::notes::{LayerNote, LayerNotes};
use super::ramps::{self, RampHints, RampOrientation, RampSurroundings};
use crate::format::map::grid::{CellPaint, RasterLosses, TerrainRasterizer, polygon_edges, runs_of_like_cells};
use crate::format::map::model::{
    MapLayer, MapObject, OutlineForm, Piece, bounding_box, box_corners, round_to_game_units,
};
use crate::format::map::roles::by_words::find_ramp_name;
use crate::format::map::roles::decision::RoleDecision;
use crate::format::settings::{Slope, cells_to_units};
use crate::rules::{Problem, Shape, Terrain, Tile};

/// A coordinate that is this near to a grid line, in cells, was meant to be on it.
const SNAP_DISTANCE: f64 = 1.0 / 16.0 + 1e-9;
/// When a curve is simplified, no point of it moves further than this, in cells.
const CURVE_TOLERANCE: f64 = 1.0 / 32.0;
/// An outline with at most this many points isn't simplified. It also bounds how many points one line can replace.
const MAX_UNSIMPLIFIED_POINTS: usize = 16;

/// How far spikes stand out from a wall, in cells.
const SPIKE_LENGTH: f64 = 0.375;

/// A line or a polygon, with its points.
type Outline = (OutlineForm, Vec<DVec2>);

/// How a piece of terrain fills the cell or the box that it is placed in.
#[derive(Clone, PartialEq)]
enum Filling {
    /// It fills the box exactly, whether or not that lies on the grid.
    ExactBox,
    /// It is rounded to whole cells, as ladders and water are.
    WholeCells,
    /// It has these outlines, given for a box of 1 x 1.
    Outlines(Vec<Outline>),
    /// It is an object of spikes that a property turns sideways. If it is against a wall, it is a thin strip along that.
    TurnedSpikes,
    /// It is a ramp whose orientation must be inferred from the ground around it.
    UnorientedRamp(RampHints),
}

/// How one piece of a layer is added to the terrain.
#[derive(Clone, PartialEq)]
struct TerrainPiece {
    paint: CellPaint,
    filling: Filling,
}

/// A ramp, or a row of like ramps, that can't be oriented until all the other terrain has been laid.
struct PendingRamp<'a> {
    /// Maps a box of 1 x 1 to the box of the whole row.
    transform: DAffine2,
    /// How many ramps lie side by side in the row.
    count: usize,
    /// The name that calls it a ramp, which may also say which way it rises.
    name: &'a str,
    hints: RampHints,
    paint: CellPaint,
    layer_index: usize,
}

/// A map's terrain as it was drawn.
pub struct ExactTerrain {
    /// The cells that are completely filled.
    pub full_cells: Terrain,
    /// All the rest.
    pub shapes: Vec<Shape>,
}

/// Builds an [`ExactTerrain`], one layer at a time.
pub struct ExactTerrainBuilder<'a> {
    rasterizer: TerrainRasterizer,
    /// The terrain that this map has when each of its shapes is rounded to whole cells.
    whole_cells: &'a Terrain,
    shapes: Vec<Shape>,
    pending_ramps: Vec<PendingRamp<'a>>,
}

/// Returns whether a piece of terrain has an outline or a slope of its own, rather than just filling its cell or box.
pub fn has_own_shape(decision: &RoleDecision, layer: &MapLayer, paint: CellPaint) -> bool {
    matches!(
        choose_filling(decision, layer, paint),
        Filling::Outlines(_) | Filling::TurnedSpikes | Filling::UnorientedRamp(_)
    )
}

/// Decides what form a tile or an object takes as terrain: whole cells, its exact box, outlines of its own, or a ramp
/// whose direction must still be worked out.
///
/// `decision` holds the piece, which is in `layer`. `paint` says which sort of terrain it is, such as solid or spikes.
fn choose_filling(decision: &RoleDecision, layer: &MapLayer, paint: CellPaint) -> Filling {
    let piece = decision.piece;
    let ramp = match paint.tile {
        Tile::Empty | Tile::Decor | Tile::Ladder => return Filling::WholeCells,
        Tile::Solid | Tile::OneWay => ramps::ramp_of(decision, layer),
        Tile::Spikes if is_turned_sideways(piece) => return Filling::TurnedSpikes,
        Tile::Spikes => None,
    };
    // The transform applies the tile's flips, size and offset.
    let transform = |points: &[DVec2]| points.iter().map(|&at| piece.outline_transform.transform_point2(at)).collect();
    let outlines: Vec<Outline> = match ramp {
        Some(Slope { heights: None, ceiling, .. }) => {
            // The transform reverses each axis along which the tile is flipped.
            let flips = piece.outline_transform.transform_vector2(DVec2::ONE).cmplt(DVec2::ZERO);
            return Filling::UnorientedRamp(RampHints { ceiling, flips });
        }
        Some(slope) => vec![(OutlineForm::Polygon, transform(&slope.corners()))],
        None => piece.outlines.iter().map(|(form, points)| (*form, transform(points))).collect(),
    };
    match &outlines[..] {
        [] if paint.tile == Tile::Spikes && piece.tile.is_some() => Filling::WholeCells,
        [] => Filling::ExactBox,
        [(form, points)] if *form != OutlineForm::Line && is_unit_box(&snap_all(points)) => Filling::ExactBox,
        _ => Filling::Outlines(outlines),
    }
}

/// Returns whether `piece` is an object with a property such as `angle = 90` or `direction = left`.
fn is_turned_sideways(piece: &Piece) -> bool {
    let mut values = ["angle", "rotation", "direction"].into_iter().filter_map(|name| piece.property(name)?.text());
    let is_sideways = |value: &str| match value.trim().parse::<f64>() {
        Ok(degrees) => degrees.rem_euclid(180.0) == 90.0,
        Err(_) => ["left", "right"].contains(&value.trim().to_lowercase().as_str()),
    };
    piece.object.is_some() && !piece.has_collision_shapes() && values.any(is_sideways)
}

impl<'a> ExactTerrainBuilder<'a> {
    /// Creates a builder that draws on `empty_terrain`, which has the map's size.
    pub fn new(empty_terrain: Terrain, whole_cells: &'a Terrain) -> Self {
        Self {
            rasterizer: TerrainRasterizer::new(empty_terrain),
            whole_cells,
            shapes: Vec::new(),
            pending_ramps: Vec::new(),
        }
    }

    /// Adds the terrain of `layer`, which is at `layer_index` in its map.
    ///
    /// For each of the layer's pieces, `decisions` gives its role, and `paints` gives the terrain that it is made of,
    /// if any. Returns what was still lost by rounding to whole cells, as ladders and water always are.
    pub fn add_layer(
        &mut self,
        layer_index: usize,
        layer: &'a MapLayer,
        decisions: &[RoleDecision],
        paints: &[Option<CellPaint>],
    ) -> Result<RasterLosses, Problem> {
        let mut terrain_pieces = Vec::with_capacity(decisions.len());
        for (decision, paint) in decisions.iter().zip(paints) {
            terrain_pieces
                .push(paint.map(|paint| TerrainPiece { paint, filling: choose_filling(decision, layer, paint) }));
        }
        self.add_objects(layer_index, layer, &terrain_pieces)?;
        self.add_tiles(layer_index, layer, &terrain_pieces)?;
        Ok(self.rasterizer.take_losses())
    }

    /// Adds the objects of `layer` that are terrain. `terrain_pieces` has an entry for each piece of the layer.
    fn add_objects(
        &mut self,
        layer_index: usize,
        layer: &'a MapLayer,
        terrain_pieces: &[Option<TerrainPiece>],
    ) -> Result<(), Problem> {
        for (piece, terrain_piece) in layer.pieces.iter().zip(terrain_pieces) {
            let Some(object) = &piece.object else { continue };
            let &Some(TerrainPiece { paint, ref filling }) = terrain_piece else { continue };
            let result = match filling {
                Filling::WholeCells => self.rasterizer.draw_object(object, paint),
                Filling::ExactBox => self.add_plain_object(object, paint),
                Filling::TurnedSpikes => self.add_turned_spikes(object, paint),
                Filling::Outlines(outlines) => outlines_to_shapes(outlines, object.unit_box_transform(), paint)
                    .and_then(|shapes| self.add_shapes(shapes)),
                &Filling::UnorientedRamp(hints) => {
                    let transform = object.unit_box_transform();
                    let name = ramp_name(piece, layer);
                    self.pending_ramps.push(PendingRamp { transform, count: 1, name, hints, paint, layer_index });
                    Ok(())
                }
            };
            result.map_err(|problem| problem.at(object.place.clone()))?;
        }
        Ok(())
    }

    /// Adds the painted tiles of `layer` that are terrain, a row of like tiles at a time. `terrain_pieces` has an entry
    /// for each piece of the layer.
    fn add_tiles(
        &mut self,
        layer_index: usize,
        layer: &'a MapLayer,
        terrain_pieces: &[Option<TerrainPiece>],
    ) -> Result<(), Problem> {
        // A cell holds 0 if it is empty, and otherwise one more than the index of its piece.
        let terrain_in = |cell: u32| terrain_pieces[(cell as usize).checked_sub(1)?].as_ref();
        let is_alike = |one: u32, next: u32| one == next || terrain_in(one) == terrain_in(next);
        // Each tile's outlines are cut into shapes only once, and the shapes are then copied to every cell that has it.
        let mut shapes_of_piece: Vec<Option<Vec<Shape>>> = vec![None; terrain_pieces.len()];
        for (block, min, run) in layer.blocks.iter().flat_map(|block| runs_of_like_cells(block, is_alike)) {
            let Some(&TerrainPiece { paint, ref filling }) = terrain_in(run[0]) else { continue };
            let piece_index = run[0] as usize - 1;
            let run_size = DVec2::new(run.len() as f64, 1.0) * block.cell_side;
            match filling {
                Filling::WholeCells | Filling::TurnedSpikes => self.rasterizer.draw_box(min, min + run_size, paint)?,
                Filling::ExactBox => self.add_box(min, min + run_size, paint)?,
                Filling::Outlines(outlines) => {
                    let cell_scale = DAffine2::from_scale(DVec2::splat(block.cell_side));
                    let shapes = match &mut shapes_of_piece[piece_index] {
                        Some(shapes) => shapes,
                        empty_slot => empty_slot.insert(outlines_to_shapes(outlines, cell_scale, paint)?),
                    };
                    for column in 0..run.len() {
                        let corner = cells_to_units(snap_to_grid(min + DVec2::X * column as f64 * block.cell_side));
                        self.add_shapes(shapes.iter().map(|shape| shape.moved(corner)))?;
                    }
                }
                &Filling::UnorientedRamp(hints) => {
                    Terrain::check_shape_count(self.pending_ramps.len())?;
                    self.pending_ramps.push(PendingRamp {
                        transform: DAffine2::from_scale_angle_translation(run_size, 0.0, min),
                        count: run.len(),
                        name: ramp_name(&layer.pieces[piece_index], layer),
                        hints,
                        paint,
                        layer_index,
                    });
                }
            }
        }
        Ok(())
    }

    /// Works out the direction of each ramp that has no given heights, from the ground around it, and returns the
    /// finished terrain.
    ///
    /// `notes` has an entry for each layer, and receives a note wherever a direction was guessed.
    pub fn finish(mut self, notes: &mut [LayerNotes]) -> Result<ExactTerrain, Problem> {
        let surroundings = RampSurroundings { any_ground: self.whole_cells, full_cells: &self.rasterizer.terrain };
        let mut ramp_shapes = Vec::new();
        for ramp in &self.pending_ramps {
            ramp.add_shapes_to(&mut ramp_shapes, &surroundings, &mut notes[ramp.layer_index])?;
        }
        self.add_shapes(ramp_shapes)?;
        Ok(ExactTerrain { full_cells: self.rasterizer.terrain, shapes: self.shapes })
    }

    /// Adds an `object` of spikes as a strip along the one wall that it is against, or else as it was drawn.
    fn add_turned_spikes(&mut self, object: &MapObject, paint: CellPaint) -> Result<(), Problem> {
        let (min, max) = object.bounds();
        let is_wall = |x: f64| self.whole_cells.get(object.centre().with_x(x).floor().as_ivec2()) == Tile::Solid;
        let length = SPIKE_LENGTH.min(max.x - min.x);
        match (is_wall(min.x - SNAP_DISTANCE), is_wall(max.x + SNAP_DISTANCE)) {
            (true, false) => self.add_box(min, max.with_x(min.x + length), paint),
            (false, true) => self.add_box(min.with_x(max.x - length), max, paint),
            _ => self.add_plain_object(object, paint),
        }
    }

    /// Adds the outline that was drawn for `object` as terrain made of `paint`.
    ///
    /// It becomes whole cells if it is a point, or an area whose edges lie on the grid. Otherwise it becomes exact
    /// shapes.
    fn add_plain_object(&mut self, object: &MapObject, paint: CellPaint) -> Result<(), Problem> {
        let snapped = snap_all(&object.points);
        let has_only_upright_edges = polygon_edges(&snapped).all(|[from, to]| from.x == to.x || from.y == to.y);
        let is_on_grid = has_only_upright_edges && snapped.iter().all(|point| point.round() == *point);
        let (min, max) = bounding_box(&snapped);
        let is_point = min == max;
        let has_area = object.form != OutlineForm::Line && min.cmplt(max).all();
        if is_point || (is_on_grid && has_area) {
            return self.rasterizer.draw_object(&MapObject { points: snapped, ..object.clone() }, paint);
        }
        // Snapping the corners of a slope would change its angle.
        let points = if has_only_upright_edges { &snapped } else { &object.points };
        self.add_shapes(outline_to_shapes(object.form, points, paint)?)
    }

    /// Adds the upright box from `min` to `max`: as whole cells if it lies on the grid, and otherwise as a shape.
    fn add_box(&mut self, min: DVec2, max: DVec2, paint: CellPaint) -> Result<(), Problem> {
        let min = snap_to_grid(min);
        let max = snap_to_grid(max);
        if min.round() == min && max.round() == max {
            self.rasterizer.draw_box(min, max, paint)
        } else {
            self.add_shapes(outline_to_shapes(OutlineForm::Box, &box_corners(min, max - min), paint)?)
        }
    }

    /// Adds `shapes` to the terrain. Fails if there are now more than a level can have.
    fn add_shapes(&mut self, shapes: impl IntoIterator<Item = Shape>) -> Result<(), Problem> {
        self.shapes.extend(shapes);
        Terrain::check_shape_count(self.shapes.len())
    }
}

impl PendingRamp<'_> {
    /// Guesses which way this ramp slopes from the ground in its `surroundings`, and appends its collision shapes to
    /// `shapes`. A note about the guess goes in `notes`.
    ///
    /// `self` may be a row of several ramp tiles. The row becomes one long ramp if it has more ground at one end than
    /// at the other. Otherwise each tile is guessed by itself.
    fn add_shapes_to(
        &self,
        shapes: &mut Vec<Shape>,
        surroundings: &RampSurroundings,
        notes: &mut LayerNotes,
    ) -> Result<(), Problem> {
        let opposite_corners =
            [self.transform.transform_point2(DVec2::ZERO), self.transform.transform_point2(DVec2::ONE)];
        let (row_min, row_max) = bounding_box(&opposite_corners);
        let ramp_count = if surroundings.has_ground_at_one_end(row_min, row_max) { 1 } else { self.count };
        let size = (row_max - row_min) / DVec2::new(ramp_count as f64, 1.0);
        for index in 0..ramp_count {
            let min = row_min + DVec2::X * size.x * index as f64;
            let slope = match surroundings.orient(min, min + size, self.name, self.hints) {
                RampOrientation::Block => Slope { heights: Some([1.0; 2]), ..Slope::default() },
                RampOrientation::Inferred(slope) => {
                    notes.insert(LayerNote::RampDirectionGuessed);
                    slope
                }
                RampOrientation::Default(slope) => {
                    notes.insert(LayerNote::RampDirectionUnknown);
                    slope
                }
            };
            let transform = DAffine2::from_scale_angle_translation(size, 0.0, min);
            shapes.extend(outlines_to_shapes(
                &[(OutlineForm::Polygon, slope.corners().into())],
                transform,
                self.paint,
            )?);
            Terrain::check_shape_count(shapes.len())?;
        }
        Ok(())
    }
}

/// Returns the name that may say which way a ramp rises: the one that calls `piece` a ramp, or else that of its
/// `layer`.
fn ramp_name<'a>(piece: &'a Piece, layer: &'a MapLayer) -> &'a str {
    find_ramp_name(piece, layer).unwrap_or(layer.name())
}

/// Moves `outlines` from a box of 1 x 1 into place with `transform`, snaps them to the grid, and cuts them into shapes.
fn outlines_to_shapes(outlines: &[Outline], transform: DAffine2, paint: CellPaint) -> Result<Vec<Shape>, Problem> {
    let mut shapes = Vec::new();
    for (form, points) in outlines {
        let points: Vec<DVec2> = points.iter().map(|&point| snap_to_grid(transform.transform_point2(point))).collect();
        shapes.extend(outline_to_shapes(*form, &points, paint)?);
        Terrain::check_shape_count(shapes.len())?;
    }
    Ok(shapes)
}

/// Cuts a line or a polygon, whose `points` are in cells, into the game's shapes, with the tile and material of
/// `paint`.
fn outline_to_shapes(form: OutlineForm, points: &[DVec2], paint: CellPaint) -> Result<Vec<Shape>, Problem> {
    let corners: Vec<IVec2> = simplify_curve(points).into_iter().map(cells_to_units).collect();
    let mut shapes = if form == OutlineForm::Line { Vec::new() } else { Shape::of_polygon(&corners, paint.tile)? };
    // A polygon with no area, such as a box of no height, is treated as a line too.
    if shapes.is_empty() {
        let segments = corners.windows(2).filter(|ends| ends[0] != ends[1]);
        shapes.extend(segments.filter_map(|ends| Shape::of_line(ends[0], ends[1], paint.tile)));
    }
    Ok(shapes.into_iter().map(|shape| shape.made_of(paint.material)).collect())
}

/// Returns a curve with fewer `points` that stays within 1/32 of a cell of the original. A short outline is kept as it
/// is.
///
/// From each point that is kept, it skips ahead for as long as one straight line passes near all the points between.
fn simplify_curve(points: &[DVec2]) -> Vec<DVec2> {
    if points.len() <= MAX_UNSIMPLIFIED_POINTS {
        return points.to_vec();
    }
    let mut kept = vec![points[0]];
    let mut from = 0;
    while from + 1 < points.len() {
        let end = points.len().min(from + MAX_UNSIMPLIFIED_POINTS);
        let mut to = from + 1;
        while to + 1 < end && is_nearly_straight(&points[from..=to + 1]) {
            to += 1;
        }
        kept.push(points[to]);
        from = to;
    }
    kept
}

/// Returns whether all of `points` lie within [`CURVE_TOLERANCE`] of the straight line from the first to the last.
fn is_nearly_straight(points: &[DVec2]) -> bool {
    let [start, between @ .., end] = points else { return true };
    let line = *end - *start;
    between.iter().all(|&point| {
        let fraction = ((point - *start).dot(line) / line.length_squared()).clamp(0.0, 1.0);
        (*start + line * fraction).distance(point) <= CURVE_TOLERANCE
    })
}

/// Moves each coordinate of `point` to a grid line if it is within 1/16 of a cell of one, and otherwise rounds it to
/// the game's units.
fn snap_to_grid(point: DVec2) -> DVec2 {
    let is_near_grid = (point.round() - point).abs().cmple(DVec2::splat(SNAP_DISTANCE));
    // Adding zero turns a negative zero into a positive one.
    DVec2::select(is_near_grid, point.round(), round_to_game_units(point)) + 0.0
}

/// Returns `points` with each moved to the grid if it is very near to it.
fn snap_all(points: &[DVec2]) -> Vec<DVec2> {
    points.iter().copied().map(snap_to_grid).collect()
}

/// Returns whether the polygon with these `points` is just the box from (0, 0) to (1, 1), however many corners it has.
fn is_unit_box(points: &[DVec2]) -> bool {
    let is_on_side = |from: f64, to: f64| from == to && (from == 0.0 || from == 1.0);
    bounding_box(points) == (DVec2::ZERO, DVec2::ONE)
        && polygon_edges(points).all(|[from, to]| is_on_side(from.x, to.x) || is_on_side(from.y, to.y))
}
