//! A map's terrain: first in whole cells and then, if any of it is more than that, as it was drawn.

use std::collections::BTreeSet;

use super::tracing::{Tracing, has_a_shape};
use super::{ladders, notes};
use crate::format::map::grid::{CellPaint, RasterLosses, TerrainRasterizer, rasterize_layer};
use crate::format::map::model::{EditorMap, MapLayer};
use crate::format::map::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::format::map::wording::{counted, quoted};
use crate::format::{settings::LevelSettings, toml_tree::quote_string};
use crate::rules::{Kinds, Problem, Terrain, Tile};

/// The terrain, and whether a ladder has opened a floor. Each layer has `paints` for its pieces, and `remarks`.
pub fn lay(
    map: &EditorMap,
    decided: &RoleDecisions,
    paints: &[Vec<Option<CellPaint>>],
    settings: &LevelSettings,
    kinds: &Kinds,
    remarks: &mut [BTreeSet<String>],
) -> Result<(Terrain, bool), Problem> {
    let layers =
        || map.layers.iter().zip(decided).zip(paints).map(|((layer, decisions), paints)| (layer, decisions, paints));
    let (mut canvas, mut losses) = (TerrainRasterizer::new(map.terrain.clone()), Vec::new());
    for (layer, _, paints) in layers() {
        rasterize_layer(layer, paints, &mut canvas).map_err(|problem| problem.at(layer.labels[0].place.clone()))?;
        losses.push(canvas.take_losses());
    }
    let TerrainRasterizer { terrain: mut stepped, ladders: painted_ladders, .. } = canvas;
    let has_ground = stepped.rows().flatten().any(|&tile| tile >= Tile::OneWay);
    if !settings.has_floor && !has_ground && stepped.materials().next().is_none() {
        return Err(no_terrain(map, decided));
    }

    let has_shapes = losses.iter().any(|lost| lost.off_grid || lost.sloped)
        || layers().any(|(layer, decisions, paints)| {
            decisions
                .iter()
                .zip(paints)
                .any(|(decision, paint)| paint.is_some_and(|it| has_a_shape(decision, layer, it)))
        });
    let mut traced = None;
    if has_shapes && !settings.shapes_as_cells {
        let mut tracing = Tracing::new(map.terrain.clone());
        for (number, (layer, decisions, paints)) in layers().enumerate() {
            let lost = tracing.layer(number, layer, decisions, paints);
            let lost = lost.map_err(|problem| problem.at(layer.labels[0].place.clone()))?;
            losses[number] = RasterLosses { outside: losses[number].outside, ..lost };
        }
        traced = Some(tracing.finish(&stepped, remarks)?);
    }
    for ((remarks, lost), decisions) in remarks.iter_mut().zip(losses).zip(decided) {
        remarks.extend(notes::losses(lost, decisions, kinds));
    }

    let is_full = |terrain: &Terrain| terrain.rows().flatten().all(|&tile| tile == Tile::Solid);
    if map.infinite_origin.is_none() && is_full(traced.as_ref().map_or(&stepped, |(whole, _)| whole)) {
        return Err(no_air(map, decided));
    }
    let openings = painted_ladders.map_or(Vec::new(), |painted| ladders::openings(&stepped, &painted));
    ladders::lead_through(&mut stepped, &openings);
    let Some((mut whole, shapes)) = traced else { return Ok((stepped, !openings.is_empty())) };
    ladders::lead_through(&mut whole, &openings);
    Ok((whole.with_shapes(ladders::cut_through(shapes, &openings), stepped)?, !openings.is_empty()))
}

/// The problem that nothing in a map is ground: what it holds, and a key that would mend it.
pub fn no_terrain(map: &EditorMap, decided: &RoleDecisions) -> Problem {
    let likelihood = |(layer, decisions): &(&MapLayer, &Vec<RoleDecision>)| {
        (
            !layer.blocks.is_empty(),
            decisions.iter().any(|decision| decision.reason == RoleReason::Unknown),
            layer.piece_count(),
        )
    };
    let likeliest = map.layers.iter().zip(decided).filter(|(layer, _)| layer.piece_count() > 0).max_by_key(likelihood);
    Problem::new(format!(
        "no terrain was found: {}. Draw it in a layer called `Ground`, or say what is solid in a legend, as in \
         [legend] {} = \"solid\". `boxhop inspect --write-legend` writes one to edit",
        holdings(map, decided),
        quote_string(&format!("layer:{}", likeliest.map_or("NAME", |(layer, _)| layer.name()))),
    ))
}

/// The problem that a map is solid throughout, as the ground of one that is seen from above is.
pub fn no_air(map: &EditorMap, decided: &RoleDecisions) -> Problem {
    Problem::new(format!(
        "every cell is solid: {}. Say which layer is only a picture in a legend, as in [legend] \"layer:NAME\" = \"decor\"",
        holdings(map, decided)
    ))
}

fn holdings(map: &EditorMap, decided: &RoleDecisions) -> String {
    let holding = |(layer, decisions): (&MapLayer, &Vec<RoleDecision>)| {
        let roles: BTreeSet<&str> = decisions.iter().map(|it| it.role.name()).filter(|&it| it != "empty").collect();
        let roles = if roles.is_empty() { "no role".into() } else { Vec::from_iter(roles).join(", ") };
        let nothing = if layer.art_only.is_some() { "a picture" } else { "empty" };
        let content = layer.pieces.first().map(|piece| format!("{}: {roles}", counted(layer.piece_count(), piece)));
        format!("{} ({})", quoted(layer.name()), content.as_deref().unwrap_or(nothing))
    };
    match map.layers.iter().zip(decided).map(holding).collect::<Vec<_>>() {
        layers if layers.is_empty() => "the map has no layers".into(),
        layers => format!("the map's layers are {}", layers.join(", ")),
    }
}
