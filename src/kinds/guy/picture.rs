//! Draws the player. The squash, the gaze and the blinking are all derived from the mode and its age.

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::{Area, Axis, Entity, Figure, Mode, PIXEL, Passing, Pen, TILE};

/// The player casts no shadow on ground that is further below than this.
const MAX_SHADOW_DISTANCE: i32 = 6 * TILE;
const SECONDS_BETWEEN_BLINKS: f32 = 3.7;
/// How far into each of those intervals the eyes close.
const BLINK_START_SECONDS: f32 = 3.58;

/// Draws a living player as a box that squashes and stretches, with a shadow, soles and eyes. Abilities may change its
/// shape and colour. With the plain palette, only the box is drawn.
pub fn draw_guy(guy: &Entity, pen: &mut Pen) {
    if guy.mode == Mode::DEAD {
        return;
    }
    let hitbox = pen.body(guy);
    let age = pen.age(guy.since);
    let palette = pen.palette;
    let mut figure = Figure { stretch: Vec2::ONE, color: palette.guy, gaze: Some(guy.facing.into()), palette, age };
    figure.stretch = stretch_in_mode(guy.mode, &figure);
    let figure = pen.styled(guy, figure);

    let size = hitbox.size() * figure.stretch;
    let victory_hop = if guy.mode == Mode::WON { (age * 7.0).sin().abs() * 5.0 } else { 0.0 };
    let body = Rect::new(hitbox.centre().x - size.x / 2.0, hitbox.max.y - size.y - victory_hop, size.x, size.y);
    if palette.is_plain() {
        pen.fill(body, figure.color);
        return;
    }

    let sole_color = figure.color.mix(palette.sky, 0.3);
    draw_shadow(hitbox, pen);
    if guy.grounded && guy.mode != Mode::WON && pen.state.level().terrain().is_sloped_under(guy.body()) {
        draw_legs(body, hitbox, sole_color, pen);
    }
    pen.fill(body, figure.color);
    pen.fill(body.part(0.0, 0.85, 1.0, 0.15), sole_color);
    if let Some(gaze) = figure.gaze {
        draw_eyes(guy, body, gaze, pen);
    }
}

/// Returns the factors by which the player's width and height are stretched in `mode`: tall at take-off, flat on landing,
/// and bobbing in a run.
fn stretch_in_mode(mode: Mode, figure: &Figure) -> Vec2 {
    // `easing` starts at the given stretch, and returns to normal over the given number of seconds.
    match mode {
        Mode::JUMP => figure.easing(vec2(0.65, 1.35), 0.2),
        Mode::BOUNCE => figure.easing(vec2(0.55, 1.5), 0.3),
        Mode::THROWN => figure.easing(vec2(1.5, 0.65), 0.3),
        Mode::LAND => figure.easing(vec2(1.5, 0.55), 0.125),
        Mode::RUN => figure.bobbing(),
        _ => Vec2::ONE,
    }
}

/// Draws two eyes on the player's `body`. They look left or right by `gaze`, and up or down with the player's velocity.
/// They blink now and then, and stay shut after a win.
fn draw_eyes(guy: &Entity, body: Rect, gaze: f32, pen: &mut Pen) {
    let vertical_gaze = (guy.velocity.y as f32 / (3 * PIXEL) as f32).clamp(-1.0, 1.0);
    let offset = vec2(0.13 * gaze, 0.07 * vertical_gaze);
    let is_shut = pen.clock() % SECONDS_BETWEEN_BLINKS > BLINK_START_SECONDS || guy.mode == Mode::WON;
    let size = vec2(body.size().x / 6.0, if is_shut { 1.0 } else { body.size().min_element() / 3.0 });
    for across in [0.32, 0.68] {
        let centre = body.min + body.size() * (vec2(across, 0.38) + offset);
        pen.fill(Rect::around(centre, size), pen.palette.ground);
    }
}

/// Returns the y, in pixels, of the first terrain at `x` below the feet of `body`. It looks no further down than a shadow
/// can fall.
fn ground_y_at(x: f32, body: Rect, pen: &Pen) -> f32 {
    // Drop a tiny box from one pixel above the feet.
    let start = (vec2(x, body.max.y - 1.0) * PIXEL as f32).as_ivec2();
    let probe = Area::new(start - 1, IVec2::splat(2));
    let drop = pen.state.level().terrain().sweep(probe, Axis::Y, MAX_SHADOW_DISTANCE, Passing::Nothing);
    (probe.max.y + drop) as f32 / PIXEL as f32
}

/// Draws a shadow on the ground below `body`, to show where the player would land. It is smaller and fainter the higher they
/// are. In a level with slopes it is drawn as narrow strips, so that it lies along a slope and doesn't hang over a ledge.
fn draw_shadow(body: Rect, pen: &mut Pen) {
    let centre_x = body.centre().x;
    let centre_ground_y = ground_y_at(centre_x, body, pen);
    let nearness = 1.0 - (centre_ground_y - body.max.y + 1.0) * PIXEL as f32 / MAX_SHADOW_DISTANCE as f32;
    let width = body.size().x * (0.5 + 0.5 * nearness);
    let strip_count = if pen.state.level().terrain().has_shapes() { width.ceil() } else { 1.0 };
    for strip in 0..strip_count as u32 {
        let from_centre = width * ((strip as f32 + 0.5) / strip_count - 0.5);
        let ground_y = ground_y_at(centre_x + from_centre, body, pen);
        let is_on_same_slope = (ground_y - centre_ground_y).abs() <= 1.25 * from_centre.abs() + 0.5;
        if is_on_same_slope {
            let patch = Rect::around(vec2(centre_x + from_centre, ground_y + 1.0), vec2(width / strip_count, 2.0));
            pen.fill(patch, Color::BLACK.faded(0.4 * nearness.max(0.0)));
        }
    }
}

/// Draws two legs from the player's `body` down to the slope below. Their `hitbox` rests on a slope by only one corner, so
/// without legs they would seem to float.
fn draw_legs(body: Rect, hitbox: Rect, color: Color, pen: &mut Pen) {
    for across in [0.22, 0.78] {
        let x = body.min.x + body.size().x * across;
        let length = ground_y_at(x, hitbox, pen) - body.max.y;
        if length <= 1.2 * hitbox.size().x {
            pen.fill(Rect::new(x - body.size().x / 10.0, body.max.y, body.size().x / 5.0, length), color);
        }
    }
}
