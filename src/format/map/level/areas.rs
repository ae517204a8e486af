//! Converts a box that was drawn in a map, in cells, to the area of a thing, in the game's units.

use glam::{DVec2, IVec2, ivec2};

use crate::format::map::model::round_to_game_units;
use crate::rules::{Area, PIXEL, Terrain, Tile, units};

/// How many cells outside the map a thing may reach. The limit keeps its coordinates from overflowing.
const MAX_CELLS_OUTSIDE: f64 = 1000.0;

/// Converts the box from `min` to `max`, in cells, to an area in 1/256 pixels, cut to fit inside `terrain`. Returns
/// `None` if it is all outside.
///
/// A point becomes the cell that holds it, or the cell above if it is on a grid line. A line becomes a thin strip.
pub fn area_inside_map(terrain: &Terrain, min: DVec2, max: DVec2) -> Option<Area> {
    let bounds = terrain.bounds();
    let min = round_to_game_units(min);
    let max = round_to_game_units(max);
    let mut area = area_from_cells(terrain, min, max);
    if min == max {
        let cell = area.standing_cell().clamp(IVec2::ZERO, terrain.size() - 1);
        return bounds.contains(area).then(|| Area::of_cell(cell));
    }
    let thickness_if_flat = |length: i32| if length == 0 { PIXEL } else { 0 };
    area = area.grown(area.size().map(thickness_if_flat));
    if min.y == max.y {
        // The strip is moved up so that it rests on the line.
        area = area.moved(ivec2(0, -PIXEL));
    }
    area.overlaps(bounds).then(|| Area { min: area.min.max(bounds.min), max: area.max.min(bounds.max) })
}

/// Converts the box from `min` to `max` from cells to the game's units of 1/256 pixel.
///
/// It is cut off 1,000 cells outside `terrain`, so that its coordinates can't overflow.
pub fn area_from_cells(terrain: &Terrain, min: DVec2, max: DVec2) -> Area {
    let to_units = |point: DVec2| {
        let point = point.clamp(DVec2::splat(-MAX_CELLS_OUTSIDE), terrain.size().as_dvec2() + MAX_CELLS_OUTSIDE);
        ivec2(units(point.x), units(point.y))
    };
    Area { min: to_units(min), max: to_units(max) }
}

/// Returns `area` with its bottom edge raised to the surface, if it was drawn a little way into solid ground.
///
/// A thing that began inside the ground couldn't move.
pub fn trim_to_surface(terrain: &Terrain, area: Area) -> Area {
    let cell = area.standing_cell();
    let surface = Area::of_cell(cell).min.y;
    let is_sunk = terrain.get(cell) == Tile::Solid && surface > area.min.y;
    if is_sunk { Area { max: area.max.with_y(surface), ..area } } else { area }
}
