//! He slides down a wall that he pushes against, and jumps off one that is near.

use glam::vec2;

use crate::rules::{Ability, Cue, Guy, Mode, Moves, PIXEL, Reach, When, approach, tiles};

const WALL_JUMP: Mode = Mode::new("walljump");
const SLIDE: Mode = Mode::new("slide");
/// How near a wall he must be to jump off it.
const WITHIN: i32 = 6 * PIXEL;
/// How long he can't steer back.
const PUSH_OFF_SECONDS: f64 = 0.15;

pub fn ability() -> Ability {
    Ability::new("wall_jump", &["wall_slide_speed", "wall_jump_speed"], |place| {
        let per_second = |speed: i32| tiles(speed) * f64::from(place.tuning.ticks_per_second);
        let slide = place.speed("wall_slide_speed", per_second(place.tuning.max_fall).min(5.0))?;
        let away = place.speed("wall_jump_speed", per_second(place.tuning.run_speed).max(16.0))?;
        let push_off = place.ticks(PUSH_OFF_SECONDS);
        Ok(Moves::new()
            .posts_no_mail()
            .only_if(|tuning| tuning.wall_jump)
            .on(When::Start, move |guy| {
                if guy.mode == WALL_JUMP && guy.age() < push_off {
                    guy.across = guy.forward();
                }
            })
            .on(When::Move, move |guy| {
                if guy.mode == SLIDE {
                    guy.velocity.y = approach(guy.last_velocity.y, slide, 2 * guy.tuning.gravity);
                }
            })
            .on(When::Jump, move |guy| jump(guy, away))
            .on(When::Moved, hug)
            .jumps_as(WALL_JUMP)
            .horizon(WALL_JUMP, push_off)
            .horizon(SLIDE, 0)
            .reach(move |_| Reach::nothing().jumps_off_walls(WITHIN, away))
            .style(|guy, _, figure| match guy.mode {
                WALL_JUMP => figure.stretch = figure.easing(vec2(0.65, 1.35), 0.2),
                SLIDE => figure.gaze = Some((-guy.facing).into()),
                _ => {}
            }))
    })
}

/// Of two walls, he leaves the one he faces.
fn jump(guy: &mut Guy, speed: i32) {
    let is_wall = |&side: &i32| guy.scene.has_wall_within(guy.body(), side * WITHIN);
    if let Some(side) = [guy.forward(), -guy.forward()].into_iter().find(is_wall) {
        guy.leap(WALL_JUMP, guy.tuning.jump_speed);
        guy.set_speed(-side * speed);
        guy.face(-side);
        guy.cue(Cue::Jump);
    }
}

fn hug(guy: &mut Guy) {
    let (across, is_falling) = (guy.held.across(), guy.velocity.y > 0 || guy.velocity.y == 0 && guy.mode == SLIDE);
    if is_falling && across != 0 && guy.scene.has_wall_within(guy.body(), across) {
        guy.pose = Some(SLIDE);
    }
}
