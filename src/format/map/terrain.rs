//! A map's terrain: first in whole cells and then, if any of it is more than that, as it was drawn.

use std::collections::BTreeSet;

use glam::DVec2;

use super::grid::{Canvas, Losses, Paint};
use super::model::{Layer, Map};
use super::roles::Cast;
use super::tracing::{Tracing, has_a_shape, runs};
use super::{guesses, ladders, notes};
use crate::format::settings::Settings;
use crate::rules::{Kinds, Problem, Terrain, Tile};

/// The terrain, and whether a ladder has opened a floor. Each layer has `paints` for its pieces, and `remarks`.
pub fn lay(
    map: &Map,
    cast: &Cast,
    paints: &[Vec<Option<Paint>>],
    settings: &Settings,
    kinds: &Kinds,
    remarks: &mut [BTreeSet<String>],
) -> Result<(Terrain, bool), Problem> {
    let layers =
        || map.layers.iter().zip(cast).zip(paints).map(|((layer, castings), paints)| (layer, castings, paints));
    let (mut canvas, mut losses) = (Canvas::new(map.terrain.clone()), Vec::new());
    for (layer, _, paints) in layers() {
        paint(layer, paints, &mut canvas).map_err(|problem| problem.at(layer.headings[0].place.clone()))?;
        losses.push(canvas.take_losses());
    }
    let Canvas { terrain: mut stepped, ladders: painted_ladders, .. } = canvas;
    let has_ground = stepped.rows().flatten().any(|&tile| tile >= Tile::OneWay);
    if !settings.has_floor() && !has_ground && stepped.materials().next().is_none() {
        return Err(guesses::no_terrain(map, cast));
    }

    let has_shapes = losses.iter().any(|lost| lost.off_grid || lost.sloped)
        || layers().any(|(layer, castings, paints)| {
            castings.iter().zip(paints).any(|(casting, paint)| paint.is_some_and(|it| has_a_shape(casting, layer, it)))
        });
    let mut traced = None;
    if has_shapes && settings.keeps_shapes() {
        let mut tracing = Tracing::new(map.terrain.clone());
        for (number, (layer, castings, paints)) in layers().enumerate() {
            let lost = tracing.layer(number, layer, castings, paints);
            let lost = lost.map_err(|problem| problem.at(layer.headings[0].place.clone()))?;
            losses[number] = Losses { outside: losses[number].outside, ..lost };
        }
        traced = Some(tracing.finish(&stepped, remarks)?);
    }
    for ((remarks, lost), castings) in remarks.iter_mut().zip(losses).zip(cast) {
        remarks.extend(notes::losses(lost, castings, kinds));
    }

    let is_full = |terrain: &Terrain| terrain.rows().flatten().all(|&tile| tile == Tile::Solid);
    if map.origin.is_none() && is_full(traced.as_ref().map_or(&stepped, |(whole, _)| whole)) {
        return Err(guesses::no_air(map, cast));
    }
    let openings = painted_ladders.map_or(Vec::new(), |painted| ladders::openings(&stepped, &painted));
    ladders::lead_through(&mut stepped, &openings);
    let Some((mut whole, shapes)) = traced else { return Ok((stepped, !openings.is_empty())) };
    ladders::lead_through(&mut whole, &openings);
    Ok((whole.with_shapes(ladders::cut_through(shapes, &openings), stepped)?, !openings.is_empty()))
}

pub fn paint(layer: &Layer, paints: &[Option<Paint>], canvas: &mut Canvas) -> Result<(), Problem> {
    for (piece, &paint) in layer.pieces.iter().zip(paints) {
        if let (Some(paint), Some(object)) = (paint, &piece.object) {
            canvas.object(object, paint).map_err(|problem| problem.at(object.place.clone()))?;
        }
    }
    let paints = &[&[None], paints].concat();
    let is_alike = |one: u32, next: u32| paints[one as usize] == paints[next as usize];
    for (block, min, run) in layer.blocks.iter().flat_map(|block| runs(block, is_alike)) {
        if let Some(paint) = paints[run[0] as usize] {
            canvas.upright(min, super::grid::tidy(min + DVec2::new(run.len() as f64, 1.0) * block.step), paint)?;
        }
    }
    Ok(())
}
