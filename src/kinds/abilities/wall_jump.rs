//! The wall jump: the player slides down a wall that they push against, and can jump off one that is near.

use glam::vec2;

use crate::rules::{
    Ability, Cue, Entity, Figure, Guy, Mode, Moves, Numbers, PIXEL, Placement, Problem, Reach, When, approach, tiles,
};

const WALL_JUMP: Mode = Mode::new("walljump");
const SLIDE: Mode = Mode::new("slide");
/// How near a wall the player must be to jump off it.
const WALL_DISTANCE: i32 = 6 * PIXEL;
/// How long after a wall jump the player can't steer back toward the wall.
const PUSH_OFF_SECONDS: f64 = 0.15;

/// Returns the `wall_jump` ability.
pub fn ability() -> Ability {
    Ability::new("wall_jump", &["wall_slide_speed", "wall_jump_speed"], build_moves)
        .group("walls")
        .help("wall_slide_speed", "The speed of a slide down a wall. The default is `max_fall` if that is less than 5.")
        .help(
            "wall_jump_speed",
            "The sideways speed of a jump off a wall. The default is `run_speed` if that is more than 16.",
        )
}

/// Reads the wall jump's settings and builds its moves, which the player has only while the tuning or a power gives them.
fn build_moves(place: &Placement) -> Result<Moves, Problem> {
    let in_tiles_per_second = |speed: i32| tiles(speed) * f64::from(place.tuning.ticks_per_second);
    let slide_speed = place.speed("wall_slide_speed", in_tiles_per_second(place.tuning.max_fall).min(5.0))?;
    let push_off_speed = place.speed("wall_jump_speed", in_tiles_per_second(place.tuning.run_speed).max(16.0))?;
    let push_off_ticks = place.ticks(PUSH_OFF_SECONDS);
    Ok(Moves::new()
        .posts_no_mail()
        .only_if(|tuning| tuning.wall_jump)
        .on(When::Start, move |guy| keep_pushing_off(guy, push_off_ticks))
        .on(When::Move, move |guy| slow_the_slide(guy, slide_speed))
        .on(When::Jump, move |guy| jump_off_wall(guy, push_off_speed))
        .on(When::Moved, slide_if_against_wall)
        .jumps_as(WALL_JUMP)
        // For `check`: after this many ticks, the time spent in each mode stops mattering.
        .horizon(WALL_JUMP, push_off_ticks)
        .horizon(SLIDE, 0)
        .reach(move |tuning| {
            // A slow slide needs no declaration, because a wall jump from the same place always gets further.
            Reach::nothing().jumps_off_walls(WALL_DISTANCE, push_off_speed).falls_at(slide_speed.max(tuning.max_fall))
        })
        .style(style_wall_moves))
}

/// Makes the player run away from the wall for the first `push_off_ticks` of a wall jump, whatever they hold.
fn keep_pushing_off(guy: &mut Guy, push_off_ticks: u32) {
    if guy.mode == WALL_JUMP && guy.age() < push_off_ticks {
        guy.across = guy.forward();
    }
}

/// While the player slides down a wall, replaces gravity with a change of their falling speed toward `slide_speed`.
fn slow_the_slide(guy: &mut Guy, slide_speed: i32) {
    if guy.mode == SLIDE {
        guy.velocity.y = approach(guy.last_velocity.y, slide_speed, 2 * guy.tuning.gravity);
    }
}

/// Jumps up and away from a nearby wall at the sideways `push_off_speed`, if there is a wall. Between two walls, the player
/// leaves the one that they face.
fn jump_off_wall(guy: &mut Guy, push_off_speed: i32) {
    // A side is -1 for left or 1 for right.
    let has_wall = |&side: &i32| guy.scene.has_wall_within(guy.body(), side * WALL_DISTANCE);
    let Some(wall_side) = [guy.forward(), -guy.forward()].into_iter().find(has_wall) else { return };
    guy.leap(WALL_JUMP, guy.tuning.jump_speed);
    guy.set_speed(-wall_side * push_off_speed);
    guy.face(-wall_side);
    guy.cue(Cue::Jump);
}

/// Puts a falling player into the wall slide if they hold the direction of a wall that they touch.
fn slide_if_against_wall(guy: &mut Guy) {
    let direction = guy.held.across();
    // With a `wall_slide_speed` of 0, a sliding player has no downward speed.
    let is_falling = guy.velocity.y > 0 || (guy.velocity.y == 0 && guy.mode == SLIDE);
    if is_falling && direction != 0 && guy.scene.has_wall_within(guy.body(), direction) {
        // A pose is the mode that the player enters if this tick leaves them in the air.
        guy.pose = Some(SLIDE);
    }
}

/// Stretches the player's body at the start of a wall jump, and makes them look away from the wall during a slide.
fn style_wall_moves(guy: &Entity, _numbers: Numbers, figure: &mut Figure) {
    match guy.mode {
        WALL_JUMP => figure.stretch = figure.easing(vec2(0.65, 1.35), 0.2),
        SLIDE => figure.gaze = Some((-guy.facing).into()),
        _ => {}
    }
}
