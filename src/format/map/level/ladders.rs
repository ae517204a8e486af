//! Leads ladders through the floors that they were painted over.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Shape, TILE, Terrain, Tile, cell_of};

/// The part of each floor that a ladder goes right through: one column wide, and in order from the left.
///
/// `painted` has a ladder wherever one was drawn. One that only ends in the ground, or in a ceiling, opens nothing.
pub fn openings(terrain: &Terrain, painted: &Terrain) -> Vec<Area> {
    let mut openings = Vec::new();
    for column in 0..terrain.size().x {
        let is_ladder = |row: i32| painted.get(ivec2(column, row)) == Tile::Ladder;
        let is_floor: Vec<bool> =
            (0..terrain.size().y).map(|row| terrain.get(ivec2(column, row)) >= Tile::OneWay).collect();
        let mut below = 0;
        for run in is_floor.chunk_by(|one, next| one == next) {
            let rows = below..below + run.len() as i32;
            below = rows.end;
            if !run[0] || !rows.clone().all(is_ladder) {
                continue;
            }
            let is_foot = run.len() == 1 && is_ladder(rows.start - 1);
            let has_landing = || is_floor[below as usize..].contains(&true);
            if is_ladder(below) || (!is_foot && has_landing()) {
                openings.push(Area { min: ivec2(column, rows.start) * TILE, max: ivec2(column + 1, rows.end) * TILE });
            }
        }
    }
    openings
}

/// Fills each of `openings` with a ladder whose top is ground.
pub fn lead_through(terrain: &mut Terrain, openings: &[Area]) {
    for opening in openings {
        for cell in opening.cells() {
            terrain.set(cell, Tile::Ladder);
            if terrain.material(cell) != 0 {
                terrain.set_material(cell, 0);
            }
        }
        terrain.set_hatch(cell_of(opening.min));
    }
}

/// `shapes`, less the ground in `openings`.
pub fn cut_through(shapes: Vec<Shape>, openings: &[Area]) -> Vec<Shape> {
    let mut kept = Vec::new();
    for shape in shapes {
        let (all, mut left) = (shape.bounds.grown(IVec2::ONE), shape.bounds.min.x - 1);
        let columns = |from: i32, to: i32| Area { min: all.min.with_x(from), max: all.max.with_x(to) };
        let in_line = openings[openings.partition_point(|it| it.max.x <= all.min.x)..].iter();
        for opening in in_line.take_while(|it| it.min.x < all.max.x && shape.tile != Tile::Spikes) {
            // A floor off the grid reaches into the rows next to those that it was rounded to.
            let part = shape.clipped_to(columns(opening.min.x, opening.max.x));
            if part.is_some_and(|part| opening.grown(IVec2::Y * TILE).contains(part.bounds)) {
                kept.extend(shape.clipped_to(columns(left, opening.min.x)).filter(|_| left < opening.min.x));
                left = opening.max.x;
            }
        }
        kept.extend(shape.clipped_to(columns(left, all.max.x)).filter(|_| left < all.max.x));
    }
    kept
}
