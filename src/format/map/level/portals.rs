//! Helps to aim a portal whose exit was drawn in the map.
//!
//! A portal moves the player by a fixed offset. For the player to come out standing, that offset must lead from the
//! bottom of the portal to the bottom of the exit.

use glam::{IVec2, ivec2};

use super::areas::{area_inside_map, trim_to_surface};
use crate::format::map::model::{MapObject, OutlineForm, Piece, PropertyValue};
use crate::format::map::roles::parameters::ObjectsById;
use crate::rules::{Area, Passing, TILE, Terrain, Tile};

/// Returns the object that the `to` property of a `portal` refers to, if that property is a single reference.
pub fn find_exit<'a>(portal: &Piece, objects: &ObjectsById<'a>) -> Option<&'a MapObject> {
    let [PropertyValue::Reference(id)] = &portal.property("to")?.values[..] else { return None };
    objects.get(id.as_str()).copied()
}

/// Returns the area where the player comes out of a portal that leads to `exit`, adjusted to rest on the ground.
///
/// It is the exit's box, or the end of it if it is a line. Returns `None` if that is outside the map.
pub fn exit_area(terrain: &Terrain, exit: &MapObject) -> Option<Area> {
    let (min, max) = match exit.points.last() {
        Some(&end) if exit.form == OutlineForm::Line => (end, end),
        _ => exit.bounds(),
    };
    let area = area_inside_map(terrain, min, max)?;
    let area = extend_down_to_ground(terrain, trim_to_surface(terrain, area));
    Some(terrain.lifted_out_of_slopes(area))
}

/// Returns `area` with its bottom edge lowered to the ground, if it was drawn less than a tile above the ground.
///
/// Otherwise the player would enter a portal lower than its bottom edge, and come out inside the ground.
pub fn extend_down_to_ground(terrain: &Terrain, area: Area) -> Area {
    let cell = area.standing_cell();
    let is_over_ground = terrain.is_ground(cell + IVec2::Y, Passing::Nothing);
    if is_over_ground { Area { max: area.max.with_y(Area::of_cell(cell).max.y), ..area } } else { area }
}

/// Adjusts `offset`, by which a portal teleports the player, so that it doesn't lead into solid ground.
///
/// The box `portal` is moved by the offset, and the offset is raised by as much as the box then sinks into the ground.
/// That is needed because the designer marks the exit with a point, which may be at the top of a tall exit or at its
/// foot. Lengths are in 1/256 pixels.
pub fn raise_offset_out_of_ground(terrain: &Terrain, portal: Area, offset: IVec2) -> IVec2 {
    let exit = portal.moved(offset);
    let foot_cell = exit.standing_cell();
    let top_row = exit.min.y.div_euclid(TILE);
    let lowest_free_row =
        (top_row..=foot_cell.y).rev().find(|&row| terrain.get(ivec2(foot_cell.x, row)) != Tile::Solid);
    let Some(row) = lowest_free_row else { return offset };
    let depth_in_ground = (exit.max.y - (row + 1) * TILE).max(0);
    offset - IVec2::Y * depth_in_ground
}
