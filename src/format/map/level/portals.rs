//! A portal whose exit was drawn. It moves the guy by an offset, so its feet must lead to the exit's feet.

use glam::{IVec2, ivec2};

use super::places::{area_within, out_of_the_ground};
use crate::format::map::model::{MapObject, OutlineForm, Piece, PropertyValue};
use crate::format::map::roles::parameters::Objects;
use crate::rules::{Area, Passing, TILE, Terrain, Tile};

/// The object that the piece's `to` refers to.
pub fn exit_of<'a>(piece: &Piece, objects: &Objects<'a>) -> Option<&'a MapObject> {
    let [PropertyValue::Reference(id)] = &piece.property("to")?.values[..] else { return None };
    objects.get(id.as_str()).copied()
}

/// Where he comes out at `exit`: in its box, or at the end of a line.
pub fn exit_area(terrain: &Terrain, exit: &MapObject) -> Option<Area> {
    let end = exit.points.last().filter(|_| exit.form == OutlineForm::Line);
    let (min, max) = end.map_or(exit.bounds(), |&end| (end, end));
    area_within(terrain, min, max)
        .map(|area| down_to_the_ground(terrain, out_of_the_ground(terrain, area)))
        .map(|area| terrain.lifted_out_of_slopes(area))
}

/// One that was drawn a little above the ground reaches it. Otherwise he would walk in lower than its feet, and be led
/// into the ground at its exit.
pub fn down_to_the_ground(terrain: &Terrain, area: Area) -> Area {
    let cell = area.standing_cell();
    let is_over_ground = terrain.is_ground(cell + IVec2::Y, Passing::Nothing);
    if is_over_ground { Area { max: area.max.with_y(Area::of_cell(cell).max.y), ..area } } else { area }
}

/// `to`, less as much as its exit is sunk in the ground: a point may mark the top of a tall portal, or its foot.
pub fn clear_of_the_ground(terrain: &Terrain, portal: Area, to: IVec2) -> IVec2 {
    let exit = portal.moved(to);
    let (column, lowest) = exit.standing_cell().into();
    let mut rows = (exit.min.y.div_euclid(TILE)..=lowest).rev();
    let free = rows.find(|&row| terrain.get(ivec2(column, row)) != Tile::Solid);
    to - IVec2::Y * free.map_or(0, |row| (exit.max.y - (row + 1) * TILE).max(0))
}
