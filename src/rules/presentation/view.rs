//! How much of a level a window shows. The camera uses this, and so does the playtester, to tell what a player can see.

use glam::{IVec2, Vec2};

use crate::engine::Viewport;
use crate::rules::{Area, GameState, PIXEL, TILE, Terrain};

/// How far ahead of the player the camera looks at full running speed, in level pixels.
pub const LOOK_AHEAD: f32 = 56.0;

/// Returns the size, in level pixels, of the largest room of `terrain`. Every room is shown at the zoom that suits that
/// one, so that the zoom never changes during play.
pub fn largest_room_size(terrain: &Terrain) -> Vec2 {
    let largest_room = terrain.rooms().iter().map(|room| room.area.rect().size()).reduce(Vec2::max);
    largest_room.unwrap_or(terrain.bounds().rect().size())
}

/// Returns the number of picture units in one level pixel, for showing a room of `room_size` in a window of `window_size`.
///
/// A room that fits is shown whole, as large as possible. A low or a narrow one is enlarged toward filling the window.
pub fn zoom_in_window(room_size: Vec2, window_size: Vec2) -> f32 {
    let zoom_to_fit = window_size / room_size;
    let zoom = if zoom_to_fit.min_element() >= 1.0 {
        (window_size / (room_size + (TILE / PIXEL) as f32)).min_element().min(2.0)
    } else {
        zoom_to_fit.y.min(1.5).max(zoom_to_fit.x.min(1.25))
    };
    let in_quarters = (zoom.max(1.0) * 4.0).floor();
    in_quarters / 4.0
}

/// Returns the part of the level that the usual window shows in `state`, once the camera has caught up with the player.
pub fn area_in_view(state: &GameState) -> Area {
    let terrain = state.level().terrain();
    let window_size = Viewport::WINDOW.size;
    let size = (window_size / zoom_in_window(largest_room_size(terrain), window_size)).as_ivec2() * PIXEL;
    let room = state.room_in_view().unwrap_or(terrain.bounds());
    let centre = state.guy().body().centre() + IVec2::X * state.guy().forward() * LOOK_AHEAD as i32 * PIXEL;
    // The view stays inside the room, or is centred on one that is smaller than it.
    let centred = room.centre() - size / 2;
    Area::new((centre - size / 2).clamp(room.min.min(centred), (room.max - size).max(centred)), size)
}
