//! Tells the layers of tiles that are only pictures from those that may be terrain.

use super::decision::{RoleDecision, RoleDecisions, RoleReason};
use super::footprint::{count_shared_cells, count_solid_cells, covers_nearly_all, layer_footprint, map_footprint};
use crate::format::legend::Role;
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::words::is_collision_name;
use crate::rules::{Kinds, Tile};

/// Makes decor of each layer of tiles that is ground only by its name, if most of it lies on collision shapes: those of a
/// layer that is called so, or solid objects. An author who draws those has said where the ground is.
pub fn prefer_collision_shapes(map: &EditorMap, decided: &mut RoleDecisions, kinds: &Kinds) {
    let is_collision = |layer: &MapLayer| is_collision_name(layer.name());
    let is_solid_shape = |decision: &RoleDecision| {
        decision.piece.object.is_some() && decision.piece.tile.is_none() && decision.is_plain_solid()
    };
    if !map.layers.iter().any(is_collision) && !decided.iter().flatten().any(is_solid_shape) {
        return;
    }
    let collision = map_footprint(map, decided, |layer, decision| {
        is_solid_shape(decision) || (is_collision(layer) && decision.is_ground(kinds))
    });
    let is_ground_by_name = |decision: &RoleDecision| {
        decision.piece.tile.is_some()
            && decision.piece.object.is_none()
            && decision.is_plain_solid()
            && decision.reason.is_by_layer()
    };
    for (layer, decisions) in map.layers.iter().zip(decided).filter(|(layer, _)| !is_collision(layer)) {
        let tiles = layer_footprint(map, layer, decisions, is_ground_by_name);
        if 2 * count_shared_cells(&tiles, &collision) > count_solid_cells(&tiles) {
            for decision in decisions.iter_mut().filter(|decision| is_ground_by_name(decision)) {
                *decision = RoleDecision::new(decision.piece, Role::Tile(Tile::Decor), RoleReason::PictureOfGround);
            }
        }
    }
}

/// What a layer's tiles with no role are taken to be.
#[derive(Clone, Copy, PartialEq)]
pub enum UnknownTiles {
    /// There are none, or they are a sky, a picture of the ground, or scenery among tiles that do have roles.
    Art,
    /// They are behind the ground but never hidden by it, or the legend names other ground. They are most likely scenery, but
    /// may be ladders or more ground.
    ProbablyArt,
    MayBeTerrain,
}

/// Returns, for each layer of `map`, what its tiles with no role are taken to be.
pub fn classify_unknown_tiles(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Vec<UnknownTiles> {
    let is_unknown_tile = |decision: &RoleDecision| {
        matches!(decision.reason, RoleReason::Unknown | RoleReason::LegendNamesOtherGround)
            && decision.piece.object.is_none()
    };
    let mut classes = vec![UnknownTiles::Art; map.layers.len()];
    let mut ground = None;
    let mut is_behind_ground = false;
    for (index, layer) in map.layers_back_to_front().into_iter().rev() {
        let decisions = &decided[index];
        // Ground that the legend picks out of a layer says nothing of the layer's other tiles.
        let has_no_roles =
            decisions.iter().all(|decision| is_unknown_tile(decision) || decision.is_ground_from_legend(kinds));
        if has_no_roles && decisions.iter().any(is_unknown_tile) && !covers_nearly_all(layer.piece_count(), map) {
            let ground =
                ground.get_or_insert_with(|| map_footprint(map, decided, |_, decision| decision.is_ground(kinds)));
            let tiles = layer_footprint(map, layer, decisions, is_unknown_tile);
            let shared = count_shared_cells(&tiles, ground);
            let covers_ground = 2 * shared > count_solid_cells(&tiles).min(count_solid_cells(ground));
            classes[index] = if covers_ground || (is_behind_ground && shared > 0) {
                UnknownTiles::Art
            } else if is_behind_ground
                || decisions.iter().any(|decision| decision.reason == RoleReason::LegendNamesOtherGround)
            {
                UnknownTiles::ProbablyArt
            } else {
                UnknownTiles::MayBeTerrain
            };
        }
        is_behind_ground |= decisions.iter().any(|decision| decision.is_plain_solid());
    }
    classes
}
