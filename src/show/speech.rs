//! What signs and directors say, in a box that keeps clear of the player and of the touch controls.

use glam::vec2;

use super::text_box::{Obstacle, TextBox};
use super::{ViewState, ViewTransform};
use crate::engine::{Medium, Picture, Rect, Text};
use crate::rules::{GameState, Speech, TICKS_PER_SECOND};

/// In the level's pixels: how far above the ground the player's head gets in a usual jump.
const JUMP_ROOM: f32 = 68.0;
/// A text that needs more than one box shows each for this long for each of its lines.
const TICKS_PER_LINE: u32 = 3 * TICKS_PER_SECOND / 2;

pub fn draw(picture: &mut Picture, speech: &Speech, state: &GameState, stage: &ViewState, lens: ViewTransform) {
    let (viewport, color) = (lens.viewport, state.level().spec().look.palette.guy);
    let (columns, point, anchor) = match speech.above {
        Some(point) => (30, lens.point(point), vec2(0.5, 1.0)),
        None => (52, vec2(viewport.size.x / 2.0, (viewport.size.y / 7.0).clamp(26.0, 48.0)), vec2(0.5, 0.0)),
    };
    let text = stage.key_names.put_in(speech.text.clone());
    let obstacles = obstacles(picture, state, stage, lens);
    let most_lines = ((viewport.size.y / Text::CELL.y / 2.0) as usize).max(2);
    // The usual width is tried first. A wider box is lower, and a narrower one may fit between the controls.
    let boxes = [columns, 72, 20].map(|columns| TextBox::new(viewport, columns, [(text.as_str(), color)]));
    let fewest_lines = boxes.iter().map(TextBox::line_count).min().unwrap_or(0);
    let placed =
        boxes.into_iter().filter(|text_box| text_box.line_count() <= most_lines.max(fewest_lines)).map(|whole| {
            let text_box = whole.page(most_lines, (state.tick() / TICKS_PER_LINE) as usize / most_lines);
            (text_box.place(point, anchor, &obstacles), text_box)
        });
    if let Some((place, text_box)) = placed.min_by(|(one, _), (other, _)| one.cost.total_cmp(&other.cost)) {
        text_box.draw_in(picture, place.area);
    }
}

fn obstacles(picture: &Picture, state: &GameState, stage: &ViewState, lens: ViewTransform) -> Vec<Obstacle> {
    let (guy, width) = (state.guy(), lens.viewport.size.x);
    let body = guy.body().rect();
    let mut obstacles = Obstacle::of_boxes_and_controls(picture, &stage.controls);
    obstacles.push(Obstacle { area: lens.rect(body).grown(5.0), weight: 1000.0 });

    // The box is kept out of the whole height of a jump if it can be, so that it doesn't have to dodge each one.
    let take_off = stage.arc.first().filter(|_| !guy.grounded).map_or(body.max.y, |point| point.y);
    let ground = take_off.clamp(body.max.y, body.max.y + JUMP_ROOM);
    let [top, bottom] = [ground - JUMP_ROOM, ground + 4.0].map(|y| lens.point(vec2(0.0, y)).y);
    obstacles.push(Obstacle { area: Rect::new(0.0, top, width, bottom - top), weight: 1.0 });

    let counters = if lens.viewport.medium == Medium::Pixels { 26.0 } else { Text::CELL.y };
    obstacles.push(Obstacle { area: Rect::new(0.0, 0.0, width, counters), weight: 0.5 });
    if lens.viewport.medium == Medium::Pixels {
        let side = |x| Obstacle { area: Rect::new(x, 0.0, 4.0, lens.viewport.size.y), weight: 0.1 };
        obstacles.extend([side(0.0), side(width - 4.0)]);
    }
    obstacles
}
