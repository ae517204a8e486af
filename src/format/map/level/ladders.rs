//! Opens a floor where a ladder was painted right through it.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Shape, TILE, Terrain, Tile, cell_of};

/// Returns each part of a floor in `terrain` that a ladder goes right through. Each is one column wide, and they are
/// sorted from left to right.
///
/// `painted_ladders` has a ladder wherever one was drawn, even under ground. A ladder that only ends in the ground, or
/// in a ceiling, opens nothing.
pub fn find_openings(terrain: &Terrain, painted_ladders: &Terrain) -> Vec<Area> {
    let mut openings = Vec::new();
    for column in 0..terrain.size().x {
        let is_ladder = |row: i32| painted_ladders.get(ivec2(column, row)) == Tile::Ladder;
        let is_floor: Vec<bool> =
            (0..terrain.size().y).map(|row| terrain.get(ivec2(column, row)) >= Tile::OneWay).collect();
        // The column is walked in runs of floor and runs of air. A run has the rows from `top` up to `end`.
        let mut end = 0;
        for run in is_floor.chunk_by(|one, next| one == next) {
            let top = end;
            end = top + run.len() as i32;
            let is_floor_run = run[0];
            if !is_floor_run || !(top..end).all(is_ladder) {
                continue;
            }
            // The floor opens if the ladder continues below it. If the ladder stops level with the floor's underside,
            // there must be more ground further down, and this mustn't be just a ladder's foot sunk one cell into the
            // floor.
            let ladder_goes_on = is_ladder(end);
            let is_foot_of_ladder_above = run.len() == 1 && is_ladder(top - 1);
            if ladder_goes_on || (!is_foot_of_ladder_above && is_floor[end as usize..].contains(&true)) {
                openings.push(Area { min: ivec2(column, top) * TILE, max: ivec2(column + 1, end) * TILE });
            }
        }
    }
    openings
}

/// Lets ladders pass through floors, by replacing the cells of `terrain` in each of `openings` with a ladder.
///
/// The top cell of each becomes a hatch: a ladder that can be walked on even if there is more ladder above it.
pub fn fill_openings(terrain: &mut Terrain, openings: &[Area]) {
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

/// Returns the terrain's `shapes` with a gap cut at each of `openings`, the places where a ladder goes through a floor.
///
/// Spikes aren't cut. The openings must be sorted from left to right, since each shape is cut in one sweep that way.
pub fn cut_openings(shapes: Vec<Shape>, openings: &[Area]) -> Vec<Shape> {
    let mut kept = Vec::new();
    for shape in shapes {
        let bounds = shape.bounds.grown(IVec2::ONE);
        let slice = |left: i32, right: i32| {
            shape.clipped_to(Area { min: bounds.min.with_x(left), max: bounds.max.with_x(right) })
        };
        let mut keep = |left: i32, right: i32| {
            if left < right
                && let Some(part) = slice(left, right)
            {
                kept.push(part);
            }
        };
        // Everything to the left of this has been either kept or cut out.
        let mut done_to = bounds.min.x;
        if shape.tile != Tile::Spikes {
            let first = openings.partition_point(|opening| opening.max.x <= bounds.min.x);
            for opening in openings[first..].iter().take_while(|opening| opening.min.x < bounds.max.x) {
                // A floor that is off the grid reaches into the rows next to those that it was rounded to.
                let reach = opening.grown(IVec2::Y * TILE);
                if slice(opening.min.x, opening.max.x).is_some_and(|part| reach.contains(part.bounds)) {
                    keep(done_to, opening.min.x);
                    done_to = opening.max.x;
                }
            }
        }
        keep(done_to, bounds.max.x);
    }
    kept
}
