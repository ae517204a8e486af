//! An infinite map has no edges of its own. Its level holds all that was drawn, under as much sky as the guy can use.

use glam::{DVec2, IVec2, dvec2, ivec2};

use super::model::{CellBlock, EditorMap, MapLayer, MapObject, round_to_game_units};
use super::roles;
use super::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::check::{MovementLimits, TakeOff};
use crate::format::legend::Legend;
use crate::rules::{
    Aid, Kinds, Level, LevelSpec, MAX_SIDE, Power, Problem, Range, TICKS_PER_SECOND, TILE, Terrain, Tile, Tuning,
};

/// How high a thing that doesn't declare its aid is taken to throw him: as high as a spring can.
const UNKNOWN_LIFT: i32 = 64 * TILE;

/// `map`, grown if it is infinite to hold its chunks wherever their layers' offsets put them, and every object that
/// has a part in play.
pub fn enclosed(map: EditorMap, legend: &Legend, kinds: &Kinds) -> Result<EditorMap, Problem> {
    if map.infinite_origin.is_none() {
        return Ok(map);
    }
    let blocks = map.layers.iter().flat_map(|layer| &layer.blocks).map(cells_of_block);
    match around(objects_in_play(&roles::decide_roles(&map, legend, kinds)).chain(blocks)) {
        Some((min, max)) => reframed(map, min, max),
        None => Ok(map),
    }
}

/// The top left and bottom right of the cells of an infinite map that aren't blank padding.
pub fn drawn_cells(map: &EditorMap, decided: &RoleDecisions) -> Option<(DVec2, DVec2)> {
    let near = map.layers.iter().filter(|layer| !layer.has_parallax);
    let tiles = near.flat_map(MapLayer::filled_cells).map(|(_, min, max)| ((min - 0.5).ceil(), (max - 0.5).ceil()));
    around(objects_in_play(decided).chain(tiles))
}

/// An infinite `map`, whose terrain is now the cells from `min` up to `max`.
pub fn reframed(mut map: EditorMap, min: DVec2, max: DVec2) -> Result<EditorMap, Problem> {
    map.terrain = Terrain::new((max - min).x as usize, (max - min).y as usize)?;
    map.infinite_origin = map.infinite_origin.map(|origin| origin + min);
    for layer in &mut map.layers {
        let points = layer.pieces.iter_mut().filter_map(|piece| piece.object.as_mut()).flat_map(|it| &mut it.points);
        points.chain(layer.blocks.iter_mut().map(|block| &mut block.corner)).for_each(|point| *point -= min);
    }
    Ok(map)
}

fn objects_in_play(decided: &RoleDecisions) -> impl Iterator<Item = (DVec2, DVec2)> {
    let plays =
        |it: &&RoleDecision| it.reason == RoleReason::UsedAsPath || !["empty", "decor"].contains(&it.role.name());
    decided.iter().flatten().filter(plays).filter_map(|decision| decision.piece.object.as_ref()).map(cells_of_object)
}

fn around(boxes: impl Iterator<Item = (DVec2, DVec2)>) -> Option<(DVec2, DVec2)> {
    boxes.reduce(|(min, max), (other_min, other_max)| (min.min(other_min), max.max(other_max)))
}

fn cells_of_object(object: &MapObject) -> (DVec2, DVec2) {
    let (min, max) = object.bounds();
    let (min, max) = (round_to_game_units(min), round_to_game_units(max));
    // What has no height stands in the cell above it, or is ground in the cell below.
    let top = if min.y == max.y { min.y.ceil() - 1.0 } else { min.y.floor() };
    (dvec2(min.x.floor(), top), max.ceil().max(min.floor() + 1.0))
}

fn cells_of_block(block: &CellBlock) -> (DVec2, DVec2) {
    let corner = (round_to_game_units(block.corner) - 0.5).ceil();
    (corner, corner + dvec2(block.width as f64, (block.cells.len() / block.width) as f64))
}

/// `spec` with rows of air above it, enough that the guy never meets the top edge.
pub fn add_sky(spec: LevelSpec, origin: DVec2, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    let plain_rows = missing_sky(&spec, kinds, 0);
    // Only a level that is built knows its abilities. What is wrong with one that can't be is reported later.
    let level = Level::build(lowered(spec.clone(), plain_rows)?, kinds);
    let rows =
        level.ok().and_then(|level| aided_rise(&level)).map_or(plain_rows, |rise| missing_sky(&spec, kinds, rise));
    let (sky, mut spec) = (ivec2(0, rows), lowered(spec, rows)?);
    if origin != DVec2::ZERO || sky != IVec2::ZERO {
        let above = format!(". The rows above it are sky, so `start` and `goal` in a legend count from row {rows}");
        let above = if rows > 0 { &above } else { "" };
        spec.notes.insert(
            0,
            format!("the map is infinite, and its tile {} is the level's {sky}{above}", origin + 0.0).into(),
        );
    }
    Ok(spec)
}

fn lowered(mut spec: LevelSpec, rows: i32) -> Result<LevelSpec, Problem> {
    let (sky, old_edge) = (ivec2(0, rows), spec.right_edge_goal_area());
    spec.terrain = spec.terrain.with_sky_above(rows as usize)?;
    spec.start = spec.start.map(|cell| cell + sky);
    for doubt in &mut spec.doubts {
        doubt.area = doubt.area.map(|area| area.moved(sky * TILE));
        doubt.possible_starts.iter_mut().for_each(|feet| *feet += sky * TILE);
    }
    let edge = spec.right_edge_goal_area();
    for thing in &mut spec.things {
        thing.area = if thing.area == old_edge { edge } else { thing.area.moved(sky * TILE) };
    }
    Ok(spec)
}

/// The most that he can rise from a footing with every power, if more than jumps and springs can lift him.
fn aided_rise(level: &Level) -> Option<i64> {
    let aids = || level.parts().iter().map(|part| part.declared.aid);
    let powers = aids().filter_map(|aid| if let Aid::Grant(power) = aid { Some(power) } else { None });
    let power = powers.fold(Power::default(), Power::union);
    let Ok(envelope) = MovementLimits::new(level, power, &Default::default()) else { return Some(UNKNOWN_LIFT.into()) };
    let leaps_up = envelope.reach.air_moves.iter().any(|leap| leap.speed.y > 0 || leap.exit_speed.y > 0);
    let is_aided = leaps_up || aids().any(|aid| matches!(aid, Aid::Grant(_) | Aid::Push(_)));
    is_aided.then(|| {
        -envelope
            .flight_envelope(TakeOff { upward_speed: envelope.max_rise_speed, may_drift: false, may_be_mid_move: true })
            .peak_depth()
    })
}

/// By how many rows the guy's head could pass the top, if he rises by `least_rise` or more from each footing. What is
/// wrong with the tuning or a thing is reported later.
fn missing_sky(spec: &LevelSpec, kinds: &Kinds, least_rise: i64) -> i32 {
    let Ok(tuning) = Tuning::new(&spec.tuning, TICKS_PER_SECOND) else { return 0 };
    let jump = |boost: i32| tuning.held_jump(tuning.jump_speed + boost).0;
    let highest_tile = spec.terrain.stepped().rows().position(|row| row.iter().any(|&tile| tile >= Tile::Ladder));
    let highest_row = highest_tile.map_or(spec.terrain.size().y, |row| row as i32);
    let highest_row = spec.terrain.materials().next().map_or(highest_row, |(cell, _)| cell.y.min(highest_row));
    let footing = spec.start.map_or(highest_row, |start| highest_row.min(start.y + 1)) * TILE;
    let mut footing = spec.terrain.shapes().iter().map(|shape| shape.bounds.min.y).fold(footing, i32::min);
    let (mut rise, mut stack, mut has_lift) = (jump(0).max(least_rise), 0, false);
    for thing in &spec.things {
        let Some(Ok(Some(part))) =
            kinds.get(&thing.kind).map(|kind| kind.instantiate_alone(thing, &spec.terrain, &tuning, kinds))
        else {
            continue;
        };
        rise = rise.max(match part.declared.aid {
            Aid::Nothing | Aid::Wins => continue,
            Aid::Checkpoint | Aid::Refill | Aid::Grant(_) | Aid::Push(_) | Aid::Warp(_) => 0,
            Aid::Footing => jump(tuning.platform_boost),
            Aid::Lift(height) => height.into(),
            _ => UNKNOWN_LIFT.into(),
        });
        let body = part.entity.body();
        let top = match (part.declared.aid, part.declared.range) {
            (Aid::Warp(to), _) => body.min.y + to.y.min(0),
            (_, Range::Within(range)) => range.min.y,
            (_, Range::Pushed) => body.min.y,
            _ => thing.area.min.y,
        };
        footing = footing.min(top);
        match (part.declared.aid, part.declared.range) {
            (_, Range::Pushed) => stack += i64::from(body.size().y),
            (Aid::Footing, Range::Within(range)) => has_lift |= range != body,
            _ => {}
        }
    }
    // Crates only fall, unless a platform takes them up.
    let stack = if has_lift { stack.min(UNKNOWN_LIFT.into()) } else { 0 };
    let beyond = rise + stack + i64::from(tuning.body.y + TILE / 2) - i64::from(footing);
    (beyond.max(0) as u64).div_ceil(TILE as u64).min(MAX_SIDE as u64) as i32
}
