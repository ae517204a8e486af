//! Draws a game state as a picture, layer by layer from back to front.

use glam::{UVec2, Vec2, vec2};

use super::art::{self, EntityPictures};
use super::darkness::Lights;
use super::{ViewState, ViewTransform, badges, entities, glyphs, ground, rooms, scenery, speech};
use crate::engine::{Medium, Picture, Rect, Text, Viewport};
use crate::rules::{Area, GameState, Level};

/// An [`overview`] has at most this many pixels in all.
const MAX_OVERVIEW_PIXELS: f32 = 16e6;
/// An [`overview`] has at most this many pixels along a side.
const MAX_OVERVIEW_SIDE: f32 = 16_384.0;
/// A level that is at most this many pixels along each side gets an [`overview`] at double size.
const SMALL_LEVEL_SIDE: f32 = 1024.0;
/// How far the scenery of a [`plan_view`] is faded toward the colour of the sky.
const SCENERY_FADE: f32 = 0.6;
/// The screen flashes while the jolt is stronger than this.
const FLASH_THRESHOLD: f32 = 0.7;

/// Draws what the player sees.
///
/// Frames can come between ticks. `tick_fraction` places moving things: 0 is the previous tick, and 1 is `state`.
pub fn view(state: &GameState, view_state: &ViewState, viewport: Viewport, tick_fraction: f32) -> Picture {
    let level = state.level();
    let look = &level.spec().look;
    let transform = view_state.transform(state, viewport, tick_fraction);
    // In play this equals `tick_fraction`. It differs when the run is being rewound or stands still.
    let entity_tick_fraction = view_state.tick_fraction(tick_fraction);
    // This is needed even for glyphs, which draw entities in their own way, because it also collects speech and badges.
    let (pen, between_layers) =
        entities::draw(state, transform.visible_area(), entity_tick_fraction, art::is_art_shown(look, viewport.medium));

    let mut picture = if viewport.medium == Medium::Glyphs {
        glyphs::draw(state, view_state, transform)
    } else {
        let mut picture = draw_scenery_and_terrain(level, between_layers, transform, entities::animation_millis(&pen));
        let mut foreground = view_state.sparks.draw(pen.picture, tick_fraction);
        if look.dark {
            let lights = Lights::new(state, transform.visible_area(), entity_tick_fraction);
            lights.draw_darkness(&mut foreground, transform.visible_rect());
        }
        entities::draw_flocks(&mut foreground, state, view_state, tick_fraction);
        picture.add_transformed(foreground, transform.scale.x, transform.offset);
        rooms::dim_rooms(&mut picture, level, transform, |room| view_state.room_brightness(room, tick_fraction));
        picture
    };

    // A hard impact, which shakes the screen, also makes it flash.
    if view_state.jolt > FLASH_THRESHOLD && !view_state.reduce_motion && viewport.medium == Medium::Pixels {
        picture.fill(viewport.area(), look.palette.danger.faded((view_state.jolt - FLASH_THRESHOLD) / 2.0));
    }
    badges::draw(&mut picture, pen.badges, viewport);
    if !view_state.hide_speech {
        for speech in &pen.speech {
            speech::draw(&mut picture, speech, state, view_state, transform);
        }
    }
    picture
}

/// Draws the scenery, and over it either the art of the level's map or its terrain in boxhop's own style.
/// `between_layers` holds the entities that go between the layers of the art, and `millis` is the time for animated
/// tiles.
fn draw_scenery_and_terrain(
    level: &Level,
    between_layers: EntityPictures,
    transform: ViewTransform,
    millis: u64,
) -> Picture {
    let look = &level.spec().look;
    let viewport = transform.viewport;
    let level_area = transform.rect(level.terrain().bounds().rect());
    let scroll = vec2(-level_area.min.x, level_area.max.y - viewport.size.y);
    let mut picture = scenery::draw(look, viewport, scroll);
    if art::is_art_shown(look, viewport.medium) {
        art::draw_level_with_art(&mut picture, level, between_layers, transform, Some(millis));
    } else {
        draw_terrain_and_walls(&mut picture, level, transform, millis);
    }
    rooms::cover_gaps_between_rooms(&mut picture, level, transform);
    picture
}

/// Draws a level's terrain. The space beyond its left, top and right edges is filled in like ground, since those edges
/// stop the player.
fn draw_terrain_and_walls(picture: &mut Picture, level: &Level, transform: ViewTransform, millis: u64) {
    let palette = &level.spec().look.palette;
    let resolution = if transform.viewport.medium == Medium::Pixels { 1.0 } else { Text::CELL.x / transform.scale.x };
    let terrain = ground::draw(level, transform.visible_area(), resolution, millis);
    picture.add_transformed(terrain, transform.scale.x, transform.offset);

    let screen = transform.viewport.size;
    let level_area = transform.rect(level.terrain().bounds().rect());
    picture.fill(Rect::new(0.0, 0.0, level_area.min.x, screen.y), palette.ground);
    picture.fill(Rect::new(0.0, 0.0, screen.x, level_area.min.y), palette.ground);
    picture.fill(Rect { min: vec2(level_area.max.x, 0.0), max: screen }, palette.ground);
}

/// Draws the whole level of `state` as one picture, in level pixels.
///
/// Returns the picture, the size of the image to paint it on, and the scale to paint it at. A small level is enlarged,
/// and a huge one is reduced to keep the image within 16 million pixels.
pub fn overview(state: &GameState) -> (Picture, UVec2, f32) {
    let level = state.level();
    let look = &level.spec().look;
    let bounds = level.terrain().bounds();
    let size = bounds.rect().size();
    let max_scale = (MAX_OVERVIEW_PIXELS / size.element_product()).sqrt().min(MAX_OVERVIEW_SIDE / size.max_element());
    let scale = if size.max_element() <= SMALL_LEVEL_SIDE { 2.0 } else { max_scale.min(1.0) };

    // The scenery is drawn for a picture of a window's height and then enlarged, so that it has its usual proportions.
    let scenery_scale = (size.y / Viewport::WINDOW.size.y).max(1.0 / scale).max(1.0);
    let scenery = scenery::draw(look, Viewport { size: size / scenery_scale, medium: Medium::Pixels }, Vec2::ZERO);
    let mut picture = Picture::new(scenery.background);
    picture.add_transformed(scenery, scenery_scale, Vec2::ZERO);

    let identity =
        ViewTransform { scale: Vec2::ONE, offset: Vec2::ZERO, viewport: Viewport { size, medium: Medium::Pixels } };
    draw_whole_level(&mut picture, state, identity, 1.0 / scale);
    (picture, (size * scale).ceil().as_uvec2(), scale)
}

/// Draws a level as the editor shows it: from any place and at any zoom, with every room lit and no darkness. The caller
/// must cover whatever lies outside the level.
pub fn plan_view(state: &GameState, transform: ViewTransform) -> Picture {
    let level = state.level();
    let viewport = transform.viewport;
    let level_area = transform.rect(level.terrain().bounds().rect());
    // The scenery fills the part of the level that is in view, and is faint so that nobody takes it for ground.
    let in_view = Rect { min: level_area.min.max(Vec2::ZERO), max: level_area.max.min(viewport.size) };
    let scenery_scale = (in_view.size().y / Viewport::WINDOW.size.y).max(0.25);
    let scenery_size = in_view.size().max(Vec2::ONE) / scenery_scale;
    let scenery = scenery::draw(&level.spec().look, Viewport { size: scenery_size, ..viewport }, Vec2::ZERO);
    let mut picture = Picture::new(scenery.background);
    picture.fill(in_view, scenery.background);
    picture.add_transformed(scenery, scenery_scale, in_view.min);
    picture.fill(in_view, picture.background.faded(SCENERY_FADE));
    draw_whole_level(&mut picture, state, transform, 1.0 / transform.scale.x);
    picture
}

/// Adds the terrain or the art of a level, and its entities, to `picture`. `resolution` is the smallest length that
/// shows, in level pixels.
fn draw_whole_level(picture: &mut Picture, state: &GameState, transform: ViewTransform, resolution: f32) {
    let level = state.level();
    let look = &level.spec().look;
    let bounds = level.terrain().bounds();
    let in_view = transform.visible_area();
    let visible = Area { min: in_view.min.max(bounds.min), max: in_view.max.min(bounds.max) };
    if visible.size().min_element() <= 0 {
        return;
    }
    let has_art = art::is_art_shown(look, Medium::Pixels);
    let (mut pen, between_layers) = entities::draw(state, visible, 1.0, has_art);
    if has_art {
        art::draw_level_with_art(picture, level, between_layers, transform, None);
    } else {
        let terrain = ground::draw(level, visible, resolution, 0);
        picture.add_transformed(terrain, transform.scale.x, transform.offset);
    }
    rooms::cover_gaps_between_rooms(picture, level, transform);
    entities::draw_flocks(&mut pen.picture, state, &ViewState::with_all_flocks(state), 1.0);
    picture.add_transformed(pen.picture, transform.scale.x, transform.offset);
}
