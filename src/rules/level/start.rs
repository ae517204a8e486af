//! Finds somewhere for the player to start or to respawn.

use glam::{I64Vec2, IVec2, ivec2};

use crate::rules::{Area, Axis, Entity, Passing, Solidity, TILE, Terrain};

/// The most shapes that a body is tried beside, when it is stuck in many at once.
const MAX_SHAPES_TRIED: usize = 64;

/// Returns the cell where a player of `body_size` starts if no start is marked: the highest safe ground in the leftmost
/// column that has any. In a level of several rooms, only the first room is searched.
pub fn first_ground(terrain: &Terrain, body_size: IVec2) -> Option<IVec2> {
    let searched = terrain.rooms().first().map_or(terrain.bounds(), |room| room.area);
    let (first, last) = searched.cell_span();
    for column in first.x..=last.x {
        for row in first.y..=last.y {
            if can_stand_in(terrain, ivec2(column, row), body_size) {
                return Some(ivec2(column, row));
            }
        }
    }
    None
}

/// Returns whether a player of `body_size` with their feet in `cell` would be on the ground, fit, and stay alive.
pub fn can_stand_in(terrain: &Terrain, cell: IVec2, body_size: IVec2) -> bool {
    let is_above_ground = terrain.is_ground(cell + IVec2::Y, Passing::Nothing);
    if !is_above_ground && !terrain.has_shaped_ground(Area::of_cell(cell)) {
        return false;
    }
    let body = terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(body_size));
    let is_on_ground = is_above_ground || terrain.shapes_under(body).next().is_some();
    is_on_ground && terrain.is_free(body) && !terrain.kills(body)
}

/// Returns the hitboxes of those `entities` that block on every side.
pub fn solid_bodies(entities: &[Entity]) -> Vec<Area> {
    entities.iter().filter(|entity| entity.solidity == Solidity::Solid).map(Entity::body).collect()
}

/// Returns whether `body` stands on the terrain, or on one of `entities` that is solid or one-way.
pub fn is_supported(terrain: &Terrain, entities: &[Entity], body: Area) -> bool {
    let holds_body = |entity: &Entity| entity.solidity != Solidity::None && body.rests_on(entity.body());
    terrain.supports(body) || entities.iter().any(holds_body)
}

/// Returns `body`, lifted out of any slope, if it fits among the terrain and `solids`. Otherwise it returns the nearest
/// place where the body both fits and is safe, if there is one. Ties are broken upward, and then toward `forward`.
pub fn nearest_free(terrain: &Terrain, solids: &[Area], body: Area, forward: i32) -> Option<Area> {
    let body = terrain.lifted_out_of_slopes(body);
    if fits(terrain, solids, body) { Some(body) } else { nearest_safe(terrain, solids, body, forward) }
}

/// Returns the place nearest to `body` where it fits among the terrain and `solids`, and is neither on spikes nor in a
/// pit. Ties are broken upward, and then toward `forward`.
///
/// Only moves that line up a side of the body with the grid or a shape are tried, within a radius that keeps doubling.
pub fn nearest_safe(terrain: &Terrain, solids: &[Area], body: Area, forward: i32) -> Option<Area> {
    let is_safe = |body: Area| fits(terrain, solids, body) && !terrain.kills(body);
    if is_safe(body) {
        return Some(body);
    }
    let length_squared = |offset: IVec2| I64Vec2::from(offset).length_squared();
    let rank = |offset: IVec2| (length_squared(offset), offset.y, -offset.x * forward);
    let radius_of_whole_level = i64::from(body.min.abs().max_element()) + i64::from(terrain.bounds().max.max_element());

    let mut radius = i64::from(TILE);
    loop {
        let x_offsets = aligning_offsets(body, terrain, Axis::X, radius);
        let mut best: Option<IVec2> = None;
        for y in aligning_offsets(body, terrain, Axis::Y, radius) {
            for &x in &x_offsets {
                let offset = ivec2(x, y);
                if best.is_none_or(|best| rank(offset) < rank(best)) && is_safe(body.moved(offset)) {
                    best = Some(offset);
                }
            }
        }
        // The search covers a square. A place in one of its corners could be beaten by one just outside its sides.
        let is_surely_nearest = best.is_some_and(|best| length_squared(best) <= radius * radius);
        if is_surely_nearest || radius > radius_of_whole_level {
            return best.map(|offset| body.moved(offset));
        }
        radius *= 2;
    }
}

/// Returns whether `body` is inside the level and overlaps neither solid terrain nor any of `solids`.
fn fits(terrain: &Terrain, solids: &[Area], body: Area) -> bool {
    terrain.is_free(body) && !solids.iter().any(|solid| solid.overlaps(body))
}

/// Lists the distances along `axis` that are worth trying in order to move `body` to a free place, in ascending order.
///
/// They are 0, and each that puts a side of the body on a grid line or against a shape (such as a slope) that it
/// overlaps. Those that are longer than `radius`, or that end outside the level, are left out.
fn aligning_offsets(body: Area, terrain: &Terrain, axis: Axis, radius: i64) -> Vec<i32> {
    let level_end = axis.of(terrain.bounds().max);
    let mut lines: Vec<i32> = (0..=level_end).step_by(TILE as usize).collect();
    for shape in terrain.shapes_near(body).filter(|shape| shape.overlaps(body)).take(MAX_SHAPES_TRIED) {
        let (near_side, far_side) = match axis {
            Axis::X => shape.x_range_in(body),
            Axis::Y => (shape.top_over(body), shape.bottom_over(body)),
        };
        lines.extend([near_side, far_side]);
    }

    let body_start = axis.of(body.min);
    let body_end = axis.of(body.max);
    let mut offsets = vec![0];
    for line in lines {
        offsets.extend([line - body_start, line - body_end]);
    }
    offsets.retain(|&offset| {
        i64::from(offset.abs()) <= radius && body_start + offset >= 0 && body_end + offset <= level_end
    });
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}
