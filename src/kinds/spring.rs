//! Throws the guy up to one height, or sideways at one speed, however he arrives.

use glam::{IVec2, ivec2};

use super::emblem;
use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Kind, Mail, Mode, Part, Pen, Scene, TILE};

const SPRUNG: Mode = Mode::new("sprung");

pub fn kind() -> Kind {
    Kind::new("spring", &["height", "direction"], |place| {
        let height = place.length("height", 6.0, 0.25..=64.0)?;
        let way = match place.text("direction", "up")?.to_lowercase().as_str() {
            "up" => 0,
            "left" => -1,
            "right" => 1,
            _ => return Err(place.problem("direction", "must be \"up\", \"left\" or \"right\"")),
        };
        let (spring, mail, aid) = if way == 0 {
            let spring = place.standing([0.875, 0.375]);
            (spring, Mail::bounce(place.tuning.launch_speed(height), spring.position.y), Aid::Lift(height))
        } else {
            // It stands at the back of its cell. He goes `height` before he can steer, in a low hop.
            let body = place.floating([0.375, 0.875]).body();
            let body = body.moved(ivec2(-way * (place.area().size().x - body.size().x) / 2, 0));
            let speed = ivec2(height / place.tuning.throw_ticks as i32, place.tuning.launch_speed(TILE));
            (
                Entity::new(body),
                Mail { push: speed * ivec2(way, -1), ..Mail::REFILL },
                Aid::Push(speed * ivec2(way, -1)),
            )
        };
        let update = move |spring: Entity, scene: &mut Scene| {
            if !scene.guy_touches(spring.body()) {
                return spring;
            }
            scene.post_to_guy(mail);
            spring.begin(SPRUNG, scene.now())
        };
        Ok(Part::new(spring, update, move |spring, pen| draw(spring, way, height, pen))
            .asleep()
            .bystander()
            .aid(aid)
            .harmless()
            .meets_only_the_guy()
            .cue_on(SPRUNG, Cue::Spring)
            .glow(|_| 3 * TILE / 2))
    })
}

/// Coils under a pad, which is toward the `way` that it throws: -1, 1, or 0 for up. Arrows come off it, one for each
/// three tiles of its `height`.
fn draw(spring: &Entity, way: i32, height: i32, pen: &mut Pen) {
    let (body, palette, age) = (pen.body(spring), pen.palette, pen.age(spring.since));
    let length = 6.0 + if spring.mode == SPRUNG { 9.0 * (-age * 7.0).exp() * (age * 28.0).cos().abs() } else { 0.0 };
    let out = if way == 0 { IVec2::NEG_Y } else { IVec2::X * way }.as_vec2();
    let piece = |aside: f32, along: f32, width: f32, thickness: f32| {
        let centre = body.centre() + out * (along - 3.0) + out.perp() * aside;
        Rect::around(centre, out.abs() * thickness + out.perp().abs() * width)
    };
    for (coil, lean) in [-0.7, 0.7, -0.7].into_iter().enumerate() {
        pen.fill(
            piece(lean, length * (0.1 + 0.23 * coil as f32), 7.0, length * 0.17),
            palette.guy.mix(palette.sky, 0.3),
        );
    }
    pen.fill(piece(0.0, length - 1.5, 14.0, 3.0), palette.accent);
    let arrow: &[&str] = match way {
        0 => &["..#..", ".#.#.", "#...#"],
        1 => &["#..", ".#.", "..#", ".#.", "#.."],
        _ => &["..#", ".#.", "#..", ".#.", "..#"],
    };
    let (count, gone) = (((height + TILE) / (3 * TILE)).clamp(1, 6), (pen.clock() * 1.5).fract());
    for number in 0..count {
        let color = palette.accent.faded(0.9 - 0.6 * (gone - number as f32 / count as f32).rem_euclid(1.0));
        emblem::draw(arrow, body.centre() + out * (9.0 + 5.5 * number as f32), 1.5, color, pen);
    }
}
