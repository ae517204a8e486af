//! In a level of joined rooms, makes the player's room stand out from its surroundings.

use glam::ivec2;

use super::{ViewTransform, ground};
use crate::engine::{Color, Picture};
use crate::rules::{Area, Level};

/// The opacity of the black that is drawn over the rooms that the player is not in.
const DIMMING: f32 = 0.6;

/// Covers every visible cell that belongs to no room with a dark colour. A level that has no rooms is left as it is.
pub fn cover_gaps_between_rooms(picture: &mut Picture, level: &Level, transform: ViewTransform) {
    let terrain = level.terrain();
    if terrain.rooms().is_empty() {
        return;
    }
    let color = level.spec().look.palette.ground.mix(Color::BLACK, 0.7);
    let (first, last) = transform.visible_area().cell_span();
    for row in first.y..=last.y {
        let is_gap = |column| terrain.room_at(ivec2(column, row)).is_none();
        ground::for_each_run(first.x..=last.x, row, is_gap, |run| picture.fill(transform.rect(run), color));
    }
}

/// Dims each visible room of `level`. `brightness_of` is given a room's area, and returns 1 for no dimming or 0 for the
/// most.
pub fn dim_rooms(picture: &mut Picture, level: &Level, transform: ViewTransform, brightness_of: impl Fn(Area) -> f32) {
    let visible = transform.visible_area();
    for room in level.terrain().rooms().iter().filter(|room| room.area.overlaps(visible)) {
        let brightness = brightness_of(room.area);
        if brightness < 1.0 {
            picture.fill(transform.rect(room.area.rect()), Color::BLACK.faded(DIMMING * (1.0 - brightness)));
        }
    }
}
