//! A state as a picture, from back to front.

use glam::{UVec2, Vec2, vec2};

use super::darkness::Lights;
use super::{ViewState, ViewTransform, art, badges, entities, glyphs, ground, rooms, scenery, speech};
use crate::engine::{Medium, Picture, Rect, Text, Viewport};
use crate::rules::{GameState, Pen};

/// The most pixels in an [`overview`], and along one side of it.
const OVERVIEW_LIMITS: (f32, f32) = (16e6, 16_384.0);

/// What the player sees, `fraction` of the way from the tick before `state` to `state`.
pub fn view(state: &GameState, stage: &ViewState, viewport: Viewport, fraction: f32) -> Picture {
    let look = &state.level().spec().look;
    let lens = stage.transform(state, viewport, fraction);
    let moment = stage.moment(fraction);
    let has_art = art::is_art_shown(look, viewport.medium);
    let (pen, midground) = entities::draw(state, lens.visible_area(), moment, has_art);
    let (clock, Pen { picture: figures, speech: speeches, badges, .. }) = (entities::milliseconds(&pen), pen);
    let mut picture = if viewport.medium == Medium::Glyphs {
        glyphs::draw(state, stage, lens)
    } else {
        let edges = lens.rect(state.level().terrain().bounds().rect());
        let mut picture = scenery::draw(look, viewport, vec2(-edges.min.x, edges.max.y - viewport.size.y));
        match has_art {
            true => art::draw_level_with_art(&mut picture, state.level(), midground, lens, Some(clock)),
            false => landscape(&mut picture, state, lens),
        }
        let mut front = stage.sparks.draw(figures, fraction);
        if look.dark {
            Lights::new(state, lens.visible_area(), moment).shade(&mut front, lens.visible_rect());
        }
        entities::draw_flocks(&mut front, state, stage, fraction);
        rooms::hide_the_beyond(&mut picture, state.level(), lens);
        picture.add_transformed(front, lens.scale.x, lens.offset);
        rooms::shade(&mut picture, state.level(), lens, |room| stage.light_in(room, fraction));
        picture
    };
    if stage.jolt > 0.7 && !stage.reduce_motion && viewport.medium == Medium::Pixels {
        picture.fill(viewport.area(), look.palette.danger.faded((stage.jolt - 0.7) / 2.0));
    }
    badges::draw(&mut picture, badges, viewport);
    for said in speeches.iter().filter(|_| !stage.hide_speech) {
        speech::draw(&mut picture, said, state, stage, lens);
    }
    picture
}

/// A whole level in one picture, in the level's pixels; then the size and the scale to paint it at.
pub fn overview(state: &GameState) -> (Picture, UVec2, f32) {
    let bounds = state.level().terrain().bounds();
    let size = bounds.rect().size();
    let fit = (OVERVIEW_LIMITS.0 / size.element_product()).sqrt().min(OVERVIEW_LIMITS.1 / size.max_element());
    let scale = if size.max_element() <= 1024.0 { 2.0 } else { fit.min(1.0) };
    let look = &state.level().spec().look;
    // Scenery is drawn at the size that it has in a window.
    let enlarged = (size.y / Viewport::WINDOW.size.y).max(1.0 / scale).max(1.0);
    let scenery = scenery::draw(look, Viewport { size: size / enlarged, medium: Medium::Pixels }, Vec2::ZERO);
    let mut picture = Picture::new(scenery.background);
    picture.add_transformed(scenery, enlarged, Vec2::ZERO);
    let has_art = art::is_art_shown(look, Medium::Pixels);
    let (pen, midground) = entities::draw(state, bounds, 1.0, has_art);
    let lens =
        ViewTransform { scale: Vec2::ONE, offset: Vec2::ZERO, viewport: Viewport { size, medium: Medium::Pixels } };
    if has_art {
        art::draw_level_with_art(&mut picture, state.level(), midground, lens, None);
    } else {
        picture.add_transformed(
            ground::draw(state.level().terrain(), &look.palette, bounds, 1.0 / scale),
            1.0,
            Vec2::ZERO,
        );
    }
    rooms::hide_the_beyond(&mut picture, state.level(), lens);
    picture.add_transformed(pen.picture, 1.0, Vec2::ZERO);
    entities::draw_flocks(&mut picture, state, &ViewState::of_the_whole(state), 1.0);
    (picture, (size * scale).ceil().as_uvec2(), scale)
}

/// The tiles, and walls beyond the three edges that stop the guy.
fn landscape(picture: &mut Picture, state: &GameState, lens: ViewTransform) {
    let (terrain, look, view) = (state.level().terrain(), &state.level().spec().look, lens.viewport.size);
    let edges = lens.rect(terrain.bounds().rect());
    let finest = if lens.viewport.medium == Medium::Pixels { 1.0 } else { Text::CELL.x / lens.scale.x };
    picture.add_transformed(
        ground::draw(terrain, &look.palette, lens.visible_area(), finest),
        lens.scale.x,
        lens.offset,
    );
    let (left, above) = (Rect::new(0.0, 0.0, edges.min.x, view.y), Rect::new(0.0, 0.0, view.x, edges.min.y));
    [left, above, Rect { min: vec2(edges.max.x, 0.0), max: view }]
        .into_iter()
        .for_each(|wall| picture.fill(wall, look.palette.ground));
}
