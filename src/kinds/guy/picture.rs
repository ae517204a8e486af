//! How the guy looks. Squash, gaze and blinking are all derived from his mode and its age.

use glam::{Vec2, vec2};

use super::{BOUNCE, CLIMB, DASH, DASH_SPENT, JUMP, LAND, RUN, SLIDE, WALL_JUMP};
use crate::engine::{Color, Rect};
use crate::rules::{Axis, Entity, Mode, PIXEL, Passing, Pen, TILE};

pub fn draw(guy: &Entity, pen: &mut Pen) {
    if guy.mode == Mode::DEAD {
        return;
    }
    let (hitbox, age) = (pen.body(guy), pen.age(guy.since));
    let size = hitbox.size() * stretch(guy, age);
    let hop = if guy.mode == Mode::WON { (age * 7.0).sin().abs() * 5.0 } else { 0.0 };
    let body = Rect::new(hitbox.centre().x - size.x / 2.0, hitbox.max.y - size.y - hop, size.x, size.y);
    let color = if guy.memo[DASH_SPENT] == 1 { pen.palette.accent } else { pen.palette.guy };
    if pen.palette.is_plain() {
        return pen.fill(body, color);
    }
    shadow(guy, hitbox, pen);
    if guy.mode == DASH {
        for (behind, opacity) in [(3.0, 0.12), (2.0, 0.25), (1.0, 0.45)] {
            let back = (behind * 10.0_f32).min(age * 480.0);
            pen.fill(body.moved(vec2(-f32::from(guy.facing) * back, 0.0)), pen.palette.accent.faded(opacity));
        }
    }
    pen.fill(body, color);
    pen.fill(body.part(0.0, 0.85, 1.0, 0.15), color.mix(pen.palette.sky, 0.3));
    if guy.mode != CLIMB {
        eyes(guy, body, pen);
    }
}

fn stretch(guy: &Entity, age: f32) -> Vec2 {
    let easing = |from: Vec2, seconds: f32| from.lerp(Vec2::ONE, (age / seconds).min(1.0));
    match guy.mode {
        JUMP | WALL_JUMP => easing(vec2(0.65, 1.35), 0.2),
        BOUNCE => easing(vec2(0.55, 1.5), 0.3),
        LAND => easing(vec2(1.5, 0.55), 0.125),
        DASH => vec2(1.35, 0.75),
        RUN | CLIMB if guy.moved != glam::IVec2::ZERO => vec2(1.0, 1.0 + 0.05 * (age * 36.0).sin()),
        _ => Vec2::ONE,
    }
}

fn eyes(guy: &Entity, body: Rect, pen: &mut Pen) {
    let facing = f32::from(if guy.mode == SLIDE { -guy.facing } else { guy.facing });
    let look = vec2(0.13 * facing, 0.07 * (guy.velocity.y as f32 / (3 * PIXEL) as f32).clamp(-1.0, 1.0));
    let shut = pen.clock() % 3.7 > 3.58 || guy.mode == Mode::WON;
    let size = vec2(body.size().x / 6.0, if shut { 1.0 } else { body.size().min_element() / 3.0 });
    for across in [0.32, 0.68] {
        let centre = body.min + body.size() * (vec2(across, 0.38) + look);
        pen.fill(Rect::around(centre, size), pen.palette.ground);
    }
}

/// Shows where he would land.
fn shadow(guy: &Entity, body: Rect, pen: &mut Pen) {
    const LONGEST: i32 = 6 * TILE;
    let plumb_line = guy.body().standing(glam::IVec2::splat(2));
    let drop = pen.state.level().terrain().sweep(plumb_line, Axis::Y, LONGEST, Passing::Nothing);
    let nearness = 1.0 - drop as f32 / LONGEST as f32;
    let ground = (guy.body().max.y + drop) as f32 / PIXEL as f32;
    let size = vec2(body.size().x * (0.5 + 0.5 * nearness), 2.0);
    pen.fill(Rect::around(vec2(body.centre().x, ground + 1.0), size), Color::BLACK.faded(0.4 * nearness));
}
