//! From a box that was drawn to the place of a thing.

use glam::{DVec2, IVec2, ivec2};

use crate::format::map::model::round_to_game_units;
use crate::rules::{Area, PIXEL, Terrain, Tile, units};

/// Cells that a thing with a size of its own may reach outside the map.
const MARGIN: f64 = 1000.0;

/// The part of a box that is in the map. A point is the cell that holds it from just above; a line is a sliver.
pub fn area_within(terrain: &Terrain, min: DVec2, max: DVec2) -> Option<Area> {
    let bounds = terrain.bounds();
    let (min, max) = (round_to_game_units(min), round_to_game_units(max));
    let area = to_area(terrain, min, max);
    if min == max {
        let cell = area.standing_cell().clamp(IVec2::ZERO, terrain.size() - 1);
        return bounds.contains(area).then(|| Area::of_cell(cell));
    }
    let area = area.grown(IVec2::from(area.size().cmpeq(IVec2::ZERO)) * PIXEL);
    // A flat line's feet stay on it.
    let area = if min.y == max.y { area.moved(ivec2(0, -PIXEL)) } else { area };
    area.overlaps(bounds).then(|| Area { min: area.min.max(bounds.min), max: area.max.min(bounds.max) })
}

pub fn to_area(terrain: &Terrain, min: DVec2, max: DVec2) -> Area {
    let (least, most) = (DVec2::splat(-MARGIN), terrain.size().as_dvec2() + MARGIN);
    let [min, max] = [min, max].map(|point| IVec2::from(point.clamp(least, most).to_array().map(units)));
    Area { min, max }
}

/// A box that was drawn a little into the ground ends at its surface, so that what stands in it can move.
pub fn out_of_the_ground(terrain: &Terrain, area: Area) -> Area {
    let cell = area.standing_cell();
    let surface = Area::of_cell(cell).min.y;
    let is_sunk = terrain.get(cell) == Tile::Solid && surface > area.min.y;
    if is_sunk { Area { max: area.max.with_y(surface), ..area } } else { area }
}
