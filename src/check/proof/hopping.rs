//! Bounds how high a thing that walks or hops can get, so that its bounce isn't assumed everywhere on its leash.

use std::cmp::Reverse;

use glam::IVec2;

use crate::check::declared::solids_with_ranges;
use crate::rules::{Area, GameState, Part, Passing, TILE, Tile};

/// Returns the part of `range` that the entity of `part` can get to from the state `start`. Crates may be anywhere in
/// `crate_areas`.
///
/// It ignores walls and gaps: any surface in the range that is within one rise of a lower one can be stood on.
pub fn range_within_rise(start: &GameState, part: &Part, range: Area, crate_areas: &[Area]) -> Area {
    let Some(max_rise) = part.declared.states.as_ref().and_then(|facts| facts.max_rise) else { return range };
    let level = start.level();
    let terrain = level.terrain();
    let surroundings = range.grown(IVec2::splat(TILE));

    // Each is a box that holds a surface. Whatever gets to its bottom may be lifted to its top.
    let mut surfaces: Vec<Area> = terrain.shapes_near(surroundings).map(|shape| shape.bounds).collect();
    for cell in surroundings.cells().filter(|&cell| terrain.has_cell(cell)) {
        if terrain.is_ground(cell, Passing::Nothing) && terrain.get(cell - IVec2::Y) != Tile::Solid {
            surfaces.push(Area::new(cell * TILE, IVec2::X * TILE));
        }
    }
    let solids = solids_with_ranges(level).filter(|(solid, _)| solid.entity.id != part.entity.id);
    let solid_areas = solids.map(|(_, range)| range).chain(crate_areas.iter().copied());
    // A solid can push up a body that it meets at any height.
    let reach = IVec2::Y * part.entity.size.y;
    surfaces.extend(
        solid_areas.filter(|area| area.overlaps(surroundings)).map(|area| Area { max: area.max + reach, ..area }),
    );
    surfaces.sort_unstable_by_key(|surface| Reverse(surface.max.y));

    let mut highest_feet = part.entity.body().max.y.min(start.entity(part.entity.id).body().max.y);
    for surface in surfaces {
        if surface.max.y >= highest_feet - max_rise {
            highest_feet = highest_feet.min(surface.min.y);
        }
    }
    let top = highest_feet - max_rise - part.entity.size.y;
    Area { min: range.min.with_y(range.min.y.max(top)), ..range }
}
