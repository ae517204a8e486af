//! Lays a map's terrain: first in whole cells, and then, if some of it doesn't fit the cells, exactly as it was drawn.

use std::collections::BTreeSet;

use super::exact_shapes::{ExactTerrain, ExactTerrainBuilder, has_own_shape};
use super::ladders;
use super::notes::{LayerNotes, PieceCount, note_approximations};
use crate::format::map::grid::{CellPaint, RasterLosses, TerrainRasterizer, rasterize_layer};
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::roles::decision::RoleDecisions;
use crate::format::map::roles::evidence::likely_ground_layers;
use crate::format::settings::LevelSettings;
use crate::rules::{Detail, Kinds, Problem, Terrain, Tile};

/// Why a map's terrain makes no level. Each variant describes the map's layers, to help the designer to find the cause.
#[derive(Debug)]
pub enum MapTerrainError {
    /// Nothing in the map is ground. `likeliest_layer` names the layer that is most likely meant to be.
    NoGround { layers: Vec<LayerSummary>, likeliest_layer: Option<String> },
    /// Every cell is solid, as in a map that is seen from above.
    NoAir { layers: Vec<LayerSummary> },
}

impl Detail for MapTerrainError {}

/// A layer's name, and what is in it.
#[derive(Debug)]
pub struct LayerSummary {
    pub name: String,
    pub contents: LayerContents,
}

/// What is in a layer, in brief.
#[derive(Debug)]
pub enum LayerContents {
    Empty,
    ArtOnly,
    /// `roles` holds the roles of the pieces that aren't left out.
    Pieces {
        count: PieceCount,
        roles: BTreeSet<&'static str>,
    },
}

/// A map's finished terrain.
pub struct LaidTerrain {
    pub terrain: Terrain,
    /// Whether a ladder was painted through a floor, and so has opened it.
    pub ladder_opens_floor: bool,
}

/// Builds the terrain of `map`. Fails if it has no ground or no air.
///
/// For each layer, `paints` says what each piece fills its cells with, and `notes` receives what was approximated.
pub fn lay_terrain(
    map: &EditorMap,
    decided: &RoleDecisions,
    paints: &[Vec<Option<CellPaint>>],
    settings: &LevelSettings,
    kinds: &Kinds,
    notes: &mut [LayerNotes],
) -> Result<LaidTerrain, Problem> {
    let mut rasterizer = TerrainRasterizer::new(map.terrain.clone());
    let mut losses = Vec::new();
    for (layer, layer_paints) in map.layers.iter().zip(paints) {
        rasterize_layer(layer, layer_paints, &mut rasterizer).map_err(|problem| at_layer(problem, layer))?;
        losses.push(rasterizer.take_losses());
    }
    let mut whole_cells = rasterizer.terrain;
    let has_ground = whole_cells.rows().flatten().any(|&tile| tile >= Tile::OneWay);
    if !has_ground && !settings.has_floor && whole_cells.materials().next().is_none() {
        return Err(Problem::new(no_ground_error(map, decided)));
    }

    // If whole cells can't hold what was drawn, it is laid again with exact shapes. The cells are kept too.
    let mut exact = None;
    if !settings.shapes_as_cells && needs_exact_shapes(map, decided, paints, &losses) {
        let mut builder = ExactTerrainBuilder::new(map.terrain.clone(), &whole_cells);
        for (index, layer) in map.layers.iter().enumerate() {
            let result = builder.add_layer(index, layer, &decided[index], &paints[index]);
            let remaining_losses = result.map_err(|problem| at_layer(problem, layer))?;
            losses[index] = RasterLosses { outside: losses[index].outside, ..remaining_losses };
        }
        exact = Some(builder.finish(notes)?);
    }
    for (index, layer_notes) in notes.iter_mut().enumerate() {
        note_approximations(losses[index], &decided[index], kinds, layer_notes);
    }

    // An infinite map gets sky above it later, so it always has air.
    let full_cells = exact.as_ref().map_or(&whole_cells, |exact| &exact.full_cells);
    if map.infinite_origin.is_none() && full_cells.rows().flatten().all(|&tile| tile == Tile::Solid) {
        return Err(Problem::new(MapTerrainError::NoAir { layers: summarize_layers(map, decided) }));
    }

    // Where a ladder was painted right through a floor, the floor is opened so that the player can climb through.
    let openings = match &rasterizer.ladders {
        Some(painted_ladders) => ladders::find_openings(&whole_cells, painted_ladders),
        None => Vec::new(),
    };
    ladders::fill_openings(&mut whole_cells, &openings);
    let terrain = match exact {
        Some(ExactTerrain { mut full_cells, shapes }) => {
            ladders::fill_openings(&mut full_cells, &openings);
            full_cells.with_shapes(ladders::cut_openings(shapes, &openings), whole_cells)?
        }
        None => whole_cells,
    };
    Ok(LaidTerrain { terrain, ladder_opens_floor: !openings.is_empty() })
}

/// Returns `problem` with the place where `layer` is defined in its file, unless it already has a place.
fn at_layer(problem: Problem, layer: &MapLayer) -> Problem {
    problem.at(layer.labels[0].place.clone())
}

/// Returns whether any terrain of `map` is more than whole cells: it is off the grid, sloped, or has a shape of its
/// own.
///
/// `losses` says for each layer what was lost when it was fitted to whole cells.
fn needs_exact_shapes(
    map: &EditorMap,
    decided: &RoleDecisions,
    paints: &[Vec<Option<CellPaint>>],
    losses: &[RasterLosses],
) -> bool {
    if losses.iter().any(|lost| lost.off_grid || lost.sloped) {
        return true;
    }
    for (index, layer) in map.layers.iter().enumerate() {
        for (decision, paint) in decided[index].iter().zip(&paints[index]) {
            if paint.is_some_and(|paint| has_own_shape(decision, layer, paint)) {
                return true;
            }
        }
    }
    false
}

/// Returns the error for a `map` in which nothing is ground, with a suggestion of which layer is meant to be.
fn no_ground_error(map: &EditorMap, decided: &RoleDecisions) -> MapTerrainError {
    let likeliest_layer = likely_ground_layers(map, decided).first().map(|&index| map.layers[index].name().into());
    MapTerrainError::NoGround { layers: summarize_layers(map, decided), likeliest_layer }
}

/// Lists each layer of `map` with the number of its pieces and the roles that they were given.
fn summarize_layers(map: &EditorMap, decided: &RoleDecisions) -> Vec<LayerSummary> {
    let mut summaries = Vec::new();
    for (layer, decisions) in map.layers.iter().zip(decided) {
        let contents = match layer.pieces.first() {
            Some(first_piece) => {
                let kept = decisions.iter().filter(|decision| !decision.is_left_out());
                LayerContents::Pieces {
                    count: PieceCount::of_pieces_like(first_piece, layer.piece_count()),
                    roles: kept.map(|decision| decision.role.name()).collect(),
                }
            }
            None if layer.art_only.is_some() => LayerContents::ArtOnly,
            None => LayerContents::Empty,
        };
        summaries.push(LayerSummary { name: layer.name().into(), contents });
    }
    summaries
}
