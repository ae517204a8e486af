//! Sets the room that he is in off from those round it.

use glam::ivec2;

use super::{ViewTransform, ground};
use crate::engine::{Color, Picture};
use crate::rules::{Area, Level};

/// How much of the light is taken from another room.
const SHADE: f32 = 0.6;

/// Blacks out what is between rooms.
pub fn hide_the_beyond(picture: &mut Picture, level: &Level, lens: ViewTransform) {
    let (terrain, color) = (level.terrain(), level.spec().look.palette.ground.mix(Color::BLACK, 0.7));
    let (first, last) = lens.visible_area().cell_span();
    for row in (first.y..=last.y).filter(|_| !terrain.rooms().is_empty()) {
        let is_out = |column| terrain.room_at(ivec2(column, row)).is_none();
        ground::runs(first.x, last.x, row, is_out, |run| picture.fill(lens.rect(run), color));
    }
}

/// Darkens each room by as much as it isn't `lit`, from 0 to 1.
pub fn shade(picture: &mut Picture, level: &Level, lens: ViewTransform, lit: impl Fn(Area) -> f32) {
    for room in level.terrain().rooms().iter().filter(|it| it.area.overlaps(lens.visible_area()) && lit(it.area) < 1.0)
    {
        picture.fill(lens.rect(room.area.rect()), Color::BLACK.faded(SHADE * (1.0 - lit(room.area))));
    }
}
