//! Measures which cells a map's pieces cover.
//!
//! A *footprint* is a terrain of the map's size that is solid in just the cells that some chosen pieces cover.

use super::decision::{RoleDecision, RoleDecisions};
use crate::format::map::grid::{CellPaint, TerrainRasterizer, rasterize_layer};
use crate::format::map::model::{EditorMap, MapLayer};
use crate::rules::{Kinds, Problem, Terrain, Tile};

/// Returns a mask of the cells of `map` that are covered by the tiles and objects for which `is_chosen` holds.
///
/// The mask is a terrain that is solid in those cells, and empty elsewhere.
pub fn map_footprint(
    map: &EditorMap,
    decided: &RoleDecisions,
    is_chosen: impl Fn(&MapLayer, &RoleDecision) -> bool,
) -> Terrain {
    let mut rasterizer = TerrainRasterizer::new(map.terrain.clone());
    for (layer, decisions) in map.layers.iter().zip(decided) {
        // A map that is too large to draw is refused later, when its real terrain is made.
        if draw_chosen_pieces(layer, decisions, |decision| is_chosen(layer, decision), &mut rasterizer).is_err() {
            break;
        }
    }
    rasterizer.terrain
}

/// Returns a terrain of the size of `map` that is solid wherever `layer` has a piece for which `is_chosen` holds.
pub fn layer_footprint(
    map: &EditorMap,
    layer: &MapLayer,
    decisions: &[RoleDecision],
    is_chosen: impl Fn(&RoleDecision) -> bool,
) -> Terrain {
    let mut rasterizer = TerrainRasterizer::new(map.terrain.clone());
    // A map that is too large to draw is refused later, when its real terrain is made.
    _ = draw_chosen_pieces(layer, decisions, is_chosen, &mut rasterizer);
    rasterizer.terrain
}

/// Draws as solid cells the pieces of `layer` whose decisions satisfy `is_chosen`.
fn draw_chosen_pieces(
    layer: &MapLayer,
    decisions: &[RoleDecision],
    is_chosen: impl Fn(&RoleDecision) -> bool,
    rasterizer: &mut TerrainRasterizer,
) -> Result<(), Problem> {
    let solid = CellPaint { tile: Tile::Solid, material: 0 };
    let paints: Vec<_> = decisions.iter().map(|decision| is_chosen(decision).then_some(solid)).collect();
    if paints.iter().all(Option::is_none) {
        return Ok(());
    }
    rasterize_layer(layer, &paints, rasterizer)
}

/// Returns a terrain that is solid in the cells that the solid pieces of `map` cover, and empty elsewhere.
pub fn solid_cells(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Terrain {
    map_footprint(map, decided, |_, decision| decision.tile(kinds) == Some(Tile::Solid))
}

/// Counts the solid cells of `terrain`.
pub fn count_solid_cells(terrain: &Terrain) -> usize {
    terrain.rows().flatten().filter(|&&tile| tile == Tile::Solid).count()
}

/// Counts the cells that are solid in both of two terrains of one size.
pub fn count_shared_cells(one: &Terrain, other: &Terrain) -> usize {
    let pairs = one.rows().flatten().zip(other.rows().flatten());
    pairs.filter(|&(&one, &other)| one == Tile::Solid && other == Tile::Solid).count()
}

/// Returns whether a layer with `cell_count` filled cells covers over nine tenths of `map`, as a painted sky does.
pub fn covers_nearly_all(cell_count: usize, map: &EditorMap) -> bool {
    cell_count * 10 > map.cell_count() * 9
}
