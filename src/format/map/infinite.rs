//! Gives edges to Tiled's infinite maps, which have none of their own.
//!
//! The level is the rectangle around all that was drawn. The top edge of a level is a wall, so enough empty rows of sky
//! are added above it that the player can never reach that wall.

use glam::{DVec2, dvec2, ivec2};

use super::model::{CellBlock, EditorMap, MapObject, round_to_game_units, union_of_boxes};
use super::roles;
use super::roles::decision::{RoleDecision, RoleDecisions, RoleReason};
use crate::check::{MovementLimits, TakeOff};
use crate::format::legend::Legend;
use crate::rules::{
    Aid, Detail, Kinds, Level, LevelSpec, MAX_SIDE, Power, Problem, Range, TICKS_PER_SECOND, TILE, Terrain, Tile,
    Tuning,
};

/// How high the player is assumed to be thrown by something that doesn't declare a height: as high as any spring can.
const UNKNOWN_LIFT: i32 = 64 * TILE;

/// A note that says how the cells of an infinite map are numbered in the level.
pub struct InfiniteMapNote {
    /// The editor's column and row of the top left cell that was drawn.
    pub origin: DVec2,
    /// The number of rows that were added above that cell.
    pub sky_rows: i32,
}

impl Detail for InfiniteMapNote {}

/// Resizes one of Tiled's infinite maps to the rectangle around its tiles and the objects that take part in play.
///
/// `legend` and `kinds` are needed to tell those objects from mere decoration. A finite map is returned as it is.
pub fn fit_to_contents(map: EditorMap, legend: &Legend, kinds: &Kinds) -> Result<EditorMap, Problem> {
    if map.infinite_origin.is_none() {
        return Ok(map);
    }
    let decisions = roles::decide_roles(&map, legend, kinds);
    let blocks = map.layers.iter().flat_map(|layer| &layer.blocks).map(cells_of_block);
    match union_of_boxes(cells_of_objects_in_play(&decisions).chain(blocks)) {
        Some((min, max)) => set_bounds(map, min, max),
        None => Ok(map),
    }
}

/// Returns the top left and bottom right corners of the cells that the designer actually drew in, or `None` if the map
/// is empty.
///
/// This ignores the blank cells that fill out an infinite map's chunks, and layers that have parallax.
pub fn drawn_bounds(map: &EditorMap, decisions: &RoleDecisions) -> Option<(DVec2, DVec2)> {
    let layers = map.layers.iter().filter(|layer| !layer.has_parallax);
    // Rounds to the nearest grid line, and a half downward, just as terrain is fitted to cells.
    let round = |corner: DVec2| (corner - 0.5).ceil();
    let tiles = layers.flat_map(|layer| layer.filled_cells()).map(|(_, min, max)| (round(min), round(max)));
    union_of_boxes(cells_of_objects_in_play(decisions).chain(tiles))
}

/// Grows or crops an infinite map to the cells from `min` up to `max`, and moves its contents so that `min` is
/// `[0, 0]`.
pub fn set_bounds(mut map: EditorMap, min: DVec2, max: DVec2) -> Result<EditorMap, Problem> {
    let size = max - min;
    map.terrain = Terrain::new(size.x as usize, size.y as usize)?;
    if let Some(origin) = &mut map.infinite_origin {
        *origin += min;
    }
    for layer in &mut map.layers {
        for block in &mut layer.blocks {
            block.corner -= min;
        }
        for object in layer.pieces.iter_mut().filter_map(|piece| piece.object.as_mut()) {
            for point in &mut object.points {
                *point -= min;
            }
        }
    }
    Ok(map)
}

/// Iterates over the rectangles of cells covered by the objects that affect play, including lines used as paths.
fn cells_of_objects_in_play(decisions: &RoleDecisions) -> impl Iterator<Item = (DVec2, DVec2)> {
    let affects_play = |decision: &&RoleDecision| {
        decision.reason == RoleReason::UsedAsPath || !matches!(decision.role.name(), "empty" | "decor")
    };
    let in_play = decisions.iter().flatten().filter(affects_play);
    in_play.filter_map(|decision| decision.piece.object.as_ref()).map(cells_of_object)
}

/// Returns the top left and bottom right corners of the whole cells that `object` may occupy. There is at least one.
fn cells_of_object(object: &MapObject) -> (DVec2, DVec2) {
    let (min, max) = object.bounds();
    let min = round_to_game_units(min);
    let max = round_to_game_units(max);
    // An object with no height may be an entity that stands in the cell above it, or ground that fills the cell below.
    let top = if min.y == max.y { min.y.ceil() - 1.0 } else { min.y.floor() };
    (dvec2(min.x.floor(), top), max.ceil().max(min.floor() + 1.0))
}

/// Returns the top left and bottom right corners of `block`, rounded to the nearest whole cells of the map.
fn cells_of_block(block: &CellBlock) -> (DVec2, DVec2) {
    let corner = (round_to_game_units(block.corner) - 0.5).ceil();
    let height = block.cells.len() / block.width;
    (corner, corner + dvec2(block.width as f64, height as f64))
}

/// Adds enough empty rows above the level of an infinite map that the player can't reach its top edge.
///
/// `origin` is the editor's column and row of the level's top left cell, for a note on how the cells are numbered.
pub fn add_sky(spec: LevelSpec, origin: DVec2, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    let mut sky_rows = sky_rows_needed(&spec, kinds, 0);
    // Only a built level knows which abilities the player has. If it can't be built, that is reported later.
    if let Ok(level) = Level::build(insert_rows_at_top(spec.clone(), sky_rows)?, kinds)
        && let Some(rise) = highest_rise_with_abilities(&level)
    {
        sky_rows = sky_rows_needed(&spec, kinds, rise);
    }
    let mut spec = insert_rows_at_top(spec, sky_rows)?;
    if origin != DVec2::ZERO || sky_rows != 0 {
        spec.notes.insert(0, InfiniteMapNote { origin, sky_rows }.into());
    }
    Ok(spec)
}

/// Inserts this many empty `rows` at the top of a level, and moves everything that has a position down to match.
///
/// That is the start, the things, and the doubts, which mark where a guess about the map may be wrong.
fn insert_rows_at_top(mut spec: LevelSpec, rows: i32) -> Result<LevelSpec, Problem> {
    let cell_offset = ivec2(0, rows);
    let offset = cell_offset * TILE;
    let old_right_edge = spec.right_edge_goal_area();
    spec.terrain = spec.terrain.with_sky_above(rows as usize)?;
    spec.start = spec.start.map(|cell| cell + cell_offset);
    for doubt in &mut spec.doubts {
        doubt.area = doubt.area.map(|area| area.moved(offset));
        for feet in &mut doubt.possible_starts {
            *feet += offset;
        }
    }
    // A goal that covers the whole right edge must grow to cover the new rows too.
    let new_right_edge = spec.right_edge_goal_area();
    for thing in &mut spec.things {
        thing.area = if thing.area == old_right_edge { new_right_edge } else { thing.area.moved(offset) };
    }
    Ok(spec)
}

/// Returns an upper bound on how far the player can rise from the ground, in 1/256 pixels. It is used to decide how
/// much empty sky an infinite map needs.
///
/// The player is assumed to have every ability, and every power that something in the level grants. Returns `None` if
/// nothing but plain jumps and springs can lift the player.
fn highest_rise_with_abilities(level: &Level) -> Option<i64> {
    let mut all_powers = Power::default();
    let mut has_power_or_push = false;
    for part in level.parts() {
        // A part is one thing in the level, and its aid is how it declares that it can help the player.
        match part.declared.aid {
            Aid::Grant(power) => {
                all_powers = all_powers.union(power);
                has_power_or_push = true;
            }
            Aid::Push(_) => has_power_or_push = true,
            _ => {}
        }
    }
    let Ok(limits) = MovementLimits::new(level, all_powers, &Default::default()) else {
        return Some(UNKNOWN_LIFT.into());
    };
    let air_moves = &limits.reach.air_moves;
    let has_rising_air_move = air_moves.iter().any(|air_move| air_move.speed.y > 0 || air_move.exit_speed.y > 0);
    if !has_rising_air_move && !has_power_or_push {
        return None;
    }
    let take_off = TakeOff { upward_speed: limits.max_rise_speed, may_drift: false, may_be_mid_move: true };
    // The envelope bounds every flight from that take-off. Its depth is measured downward, so a rise is negative.
    Some(-limits.flight_envelope(take_off).peak_depth())
}

/// Returns how many rows must be added above a level so that the player's head can't reach its top edge.
///
/// This is a generous estimate, which combines the highest place to stand with the strongest jump or spring anywhere in
/// the level. The player is assumed to rise by at least `min_rise`, in 1/256 pixels. Invalid tuning and invalid things
/// are ignored here, and are reported when the level is built.
fn sky_rows_needed(spec: &LevelSpec, kinds: &Kinds, min_rise: i64) -> i32 {
    let Ok(tuning) = Tuning::new(&spec.tuning, TICKS_PER_SECOND) else { return 0 };
    let jump_height = |boost: i32| tuning.held_jump(tuning.jump_speed + boost).0;

    let mut highest_standing_y = highest_terrain_y(spec);
    let mut rise = jump_height(0).max(min_rise);
    let mut total_crate_height = 0;
    let mut has_moving_platform = false;
    for thing in &spec.things {
        let Some(kind) = kinds.get(&thing.kind) else { continue };
        let Ok(Some(part)) = kind.instantiate_alone(thing, &spec.terrain, &tuning, kinds) else { continue };
        // Each thing declares how it can help the player (its aid), and where it can ever be (its range).
        let aid = part.declared.aid;
        let range = part.declared.range;
        let rise_from_part = match aid {
            Aid::Nothing | Aid::Wins => continue,
            Aid::Checkpoint | Aid::Refill | Aid::Grant(_) | Aid::Push(_) | Aid::Warp(_) => 0,
            // A solid to stand on, such as a moving platform, can add speed to a jump.
            Aid::Footing => jump_height(tuning.platform_boost),
            Aid::Lift(height) => height.into(),
            _ => UNKNOWN_LIFT.into(),
        };
        rise = rise.max(rise_from_part);

        let body = part.entity.body();
        let top = match (aid, range) {
            (Aid::Warp(offset), _) => body.min.y + offset.y.min(0),
            (_, Range::Within(area)) => area.min.y,
            (_, Range::Pushed) => body.min.y,
            _ => thing.area.min.y,
        };
        highest_standing_y = highest_standing_y.min(top);
        match (aid, range) {
            (_, Range::Pushed) => total_crate_height += i64::from(body.size().y),
            (Aid::Footing, Range::Within(area)) => has_moving_platform |= area != body,
            _ => {}
        }
    }
    // Crates can be stacked above where they start only if a platform carries them up.
    let crate_stack = if has_moving_platform { total_crate_height.min(UNKNOWN_LIFT.into()) } else { 0 };
    let headroom = i64::from(tuning.body.y + TILE / 2);
    // The top edge is at y = 0 and y grows downward, so this is how far above that edge the player could get.
    let overshoot = rise + crate_stack + headroom - i64::from(highest_standing_y);
    (overshoot.max(0) as u64).div_ceil(TILE as u64).min(MAX_SIDE as u64) as i32
}

/// Returns the y coordinate, in 1/256 pixels, of the highest place in a level where the player may be without jumping.
///
/// That is the top of the highest ground, ladder or water, or the player's feet at the start if those are higher.
fn highest_terrain_y(spec: &LevelSpec) -> i32 {
    let terrain = &spec.terrain;
    // `stepped` turns slopes into whole cells. The tiles from `Ladder` up are ladders, one-way ground and solid ground.
    let first_row_with_support = terrain.stepped().rows().position(|row| row.iter().any(|&tile| tile >= Tile::Ladder));
    let mut highest_row = first_row_with_support.map_or(terrain.size().y, |row| row as i32);
    // Water is stored as a cell's material. The first cell that has any material is the highest.
    if let Some((cell, _)) = terrain.materials().next() {
        highest_row = highest_row.min(cell.y);
    }
    if let Some(start) = spec.start {
        highest_row = highest_row.min(start.y + 1);
    }
    terrain.shapes().iter().map(|shape| shape.bounds.min.y).fold(highest_row * TILE, i32::min)
}
