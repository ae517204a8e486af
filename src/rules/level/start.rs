//! Finds somewhere for the guy to be.

use glam::{I64Vec2, IVec2, ivec2};

use crate::rules::{Area, Axis, Entity, Passing, Shape, Solidity, TILE, Terrain};

/// Only so many shapes are tried for a place beside them.
const MOST_SHAPES: usize = 64;

/// The highest ground where `body` fits, in the leftmost column of the first room that has any.
pub fn first_ground(terrain: &Terrain, body: IVec2) -> Option<IVec2> {
    let (first, last) = terrain.rooms().first().map_or(terrain.bounds(), |room| room.area).cell_span();
    let mut cells = (first.x..=last.x).flat_map(|column| (first.y..=last.y).map(move |row| ivec2(column, row)));
    cells.find(|&cell| {
        let standing = || terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(body));
        let is_on_a_shape =
            || terrain.has_shaped_ground(Area::of_cell(cell)) && terrain.shapes_under(standing()).next().is_some();
        (terrain.is_ground(cell + IVec2::Y, Passing::Nothing) || is_on_a_shape())
            && terrain.is_free(standing())
            && !terrain.kills(standing())
    })
}

/// The bodies of those that block on every side.
pub fn solid_bodies(entities: &[Entity]) -> Vec<Area> {
    entities.iter().filter(|it| it.solidity == Solidity::Solid).map(Entity::body).collect()
}

/// Whether `body` stands on the terrain or on one of `entities`.
pub fn is_supported(terrain: &Terrain, entities: &[Entity], body: Area) -> bool {
    terrain.sweep(body, Axis::Y, 1, Passing::Nothing) == 0
        || entities.iter().any(|it| it.solidity != Solidity::None && body.rests_on(it.body()))
}

/// `body` if it is clear of the terrain and of `solids`, else the nearest safe place that is, if there is one.
/// Of places equally near it takes the highest, then the one `forward`.
pub fn nearest_free(terrain: &Terrain, solids: &[Area], body: Area, forward: i32) -> Option<Area> {
    let body = terrain.lifted_out_of_slopes(body);
    if fits(terrain, solids, body) { Some(body) } else { nearest_safe(terrain, solids, body, forward) }
}

/// The same, but away from spikes too.
pub fn nearest_safe(terrain: &Terrain, solids: &[Area], body: Area, forward: i32) -> Option<Area> {
    let is_safe = |body: Area| fits(terrain, solids, body) && !terrain.kills(body);
    if is_safe(body) {
        return Some(body);
    }
    let edge = terrain.bounds().max;
    let furthest = i64::from(body.min.abs().max_element()) + i64::from(edge.max_element());
    let mut radius = i64::from(TILE);
    loop {
        let (across, down) = (shifts(body, terrain, 0, radius), shifts(body, terrain, 1, radius));
        let rank = |shift: IVec2| (I64Vec2::from(shift).length_squared(), shift.y, -shift.x * forward);
        let mut best: Option<IVec2> = None;
        for shift in down.iter().flat_map(|&y| across.iter().map(move |&x| ivec2(x, y))) {
            let better = best.is_none_or(|best| rank(shift) < rank(best));
            if better && is_safe(body.moved(shift)) {
                best = Some(shift);
            }
        }
        if radius > furthest || best.is_some_and(|best| rank(best).0 <= radius * radius) {
            return best.map(|shift| body.moved(shift));
        }
        radius *= 2;
    }
}

fn fits(terrain: &Terrain, solids: &[Area], body: Area) -> bool {
    terrain.is_free(body) && !solids.iter().any(|solid| solid.overlaps(body))
}

/// No move, and each move of up to `radius` that puts one of the body's edges on a grid line within the level, or
/// against a shape that it is in.
fn shifts(body: Area, terrain: &Terrain, axis: usize, radius: i64) -> Vec<i32> {
    let (min, max, edge) = (body.min[axis], body.max[axis], terrain.bounds().max);
    let sides =
        |it: &Shape| if axis == 0 { it.x_range_in(body).into() } else { [it.top_over(body), it.bottom_over(body)] };
    let of_shapes = terrain.shapes_near(body).filter(|it| it.overlaps(body)).take(MOST_SHAPES).flat_map(sides);
    let lines = (0..=edge[axis]).step_by(TILE as usize).chain(of_shapes);
    let aligned = lines.flat_map(|line| [line - min, line - max]).chain([0]);
    let mut shifts: Vec<i32> = aligned
        .filter(|&shift| i64::from(shift.abs()) <= radius && min + shift >= 0 && max + shift <= edge[axis])
        .collect();
    shifts.sort_unstable();
    shifts.dedup();
    shifts
}
