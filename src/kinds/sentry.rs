//! A sentry: an eye that looks about, takes aim while it can see the player, and then shoots at where they are.

use glam::{I64Vec2, IVec2, Vec2, vec2};

use crate::engine::{Behaviour, Rect};
use crate::rules::{
    Aid, Area, Cue, Entity, Horizon, Kind, Mail, Mode, Note, PIXEL, Part, Pen, Placement, Problem, Range, Requirement,
    Scene, TILE, pixels,
};

const AIM: Mode = Mode::new("aim");
/// The sentry's mode from the moment that it fires until its shot is free to be used again.
const RELOAD: Mode = Mode::new("reload");
/// The mode of a shot that is in the air.
const FLY: Mode = Mode::new("fly");
const TAKING_AIM: Cue =
    Cue::new("aim", &[Note::sine(700, 1400, 300).loud(13), Note::sine(1400, 1400, 90).after(220).loud(8)]);
/// How long an idle sentry looks each way.
const GLANCE_SECONDS: f64 = 1.2;

/// A sentry's parameters, in units and ticks.
#[derive(Clone, Copy)]
struct Gun {
    range: i32,
    shot_speed: i32,
    aim_ticks: u32,
    /// How long a shot flies. The sentry reloads for as long, so one reserved shot is enough.
    flight_ticks: u32,
}

/// Returns the `sentry` kind.
pub fn kind() -> Kind {
    Kind::new("sentry", &["range", "aim", "speed"], build_sentry)
        .describe("Stays in one place, and shoots at the player when it can see them.")
        .help("range", "How far it sees and shoots.")
        .help("aim", "How long it must see the player before it shoots.")
        .help("speed", "The speed of its shot, which must be more than 0.")
}

/// Builds a sentry, an eye that shoots at the player when it sees them. Nothing can be created during play, so its one
/// shot is built along with it.
fn build_sentry(place: &Placement) -> Result<Part, Problem> {
    let range = place.length("range", 10.0, 1.0..=64.0)?;
    let shot_speed = place.speed("speed", 10.0)?;
    if shot_speed == 0 {
        return Err(place.reject("speed", Requirement::MoreThanZero));
    }
    let aim_ticks = place.time("aim", 0.7, 0.05..=60.0)?;
    let gun = Gun { range, shot_speed, aim_ticks, flight_ticks: (range / shot_speed) as u32 + 1 };
    let longest_timer = aim_ticks.max(gun.flight_ticks);

    let sentry = place.floating([0.875, 0.875]);
    let idle_eye = idle_eye_animation(place.ticks(GLANCE_SECONDS));
    let update = move |sentry: Entity, scene: &mut Scene| update_sentry(sentry, gun, scene);
    Ok(Part::new(sentry, update, move |sentry, pen| draw_sentry(sentry, gun, &idle_eye, pen))
        // An idle sentry needs no update until the player is in range.
        .dozes([Mode::IDLE, Mode::DEAD], sentry.body().grown(IVec2::splat(range)))
        .target(|sentry| sentry.mode != Mode::DEAD)
        .range(Range::Within(sentry.body()))
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        // Tells the level checker for how many ticks the time spent aiming or reloading can matter.
        .mode_horizon(move |sentry| {
            Horizon::Until(if [AIM, RELOAD].contains(&sentry.mode) { longest_timer } else { 0 })
        })
        .cue_on(AIM, TAKING_AIM)
        .cue_on(RELOAD, Cue::Shot)
        .cue_on(Mode::DEAD, Cue::Stomp)
        .glow(|_| 3 * TILE / 2)
        .with(build_shot(sentry.body(), gun)))
}

/// Builds a sentry's one shot, which rests at the centre of `sentry_body` until it is fired. The same entity is used
/// for every shot, since nothing can be created during play.
fn build_shot(sentry_body: Area, gun: Gun) -> Part {
    let body = Area::new(sentry_body.centre(), IVec2::ZERO).grown(IVec2::splat(2 * PIXEL));
    Part::new(Entity::new(body), move |shot, scene| update_shot(shot, gun, scene), draw_shot)
        .range(Range::Within(sentry_body.grown(IVec2::splat(gun.range + gun.shot_speed))))
        .aid(Aid::Nothing)
        .hurts_by_touch()
        .meets_only_the_guy()
        .mode_horizon(move |shot| Horizon::Until(if shot.mode == FLY { gun.flight_ticks } else { 0 }))
        .glow(|shot| if shot.mode == FLY { TILE } else { 0 })
}

/// Steps a sentry by one tick. It aims while it sees the player, fires after aiming for long enough, and then reloads.
/// Entering the `RELOAD` mode is what fires the shot.
#[inline]
fn update_sentry(sentry: Entity, gun: Gun, scene: &mut Scene) -> Entity {
    match sentry.mode {
        Mode::DEAD => sentry,
        _ if scene.mail.hurt => sentry.begin(Mode::DEAD, scene.now()),
        RELOAD if scene.age(sentry.since) < gun.flight_ticks => sentry,
        _ if !sees_guy(&sentry, gun.range, scene) => sentry.keep(Mode::IDLE, scene.now()),
        AIM if scene.age(sentry.since) >= gun.aim_ticks => sentry.begin(RELOAD, scene.now()),
        _ => sentry.keep(AIM, scene.now()),
    }
}

/// Returns whether `sentry` is in the room on screen, and has a clear line of sight to a living player within `range`.
#[inline]
fn sees_guy(sentry: &Entity, range: i32, scene: &Scene) -> bool {
    let eye = sentry.body().centre();
    let target = scene.guy().body().centre();
    let is_in_range = I64Vec2::from(target - eye).length_squared() <= i64::from(range).pow(2);
    is_in_range && scene.guy().is_playing() && scene.is_in_view(sentry.body()) && scene.can_see(eye, target)
}

/// Steps a sentry's shot by one tick.
///
/// It is launched toward the player in the tick after its sentry starts to reload. It flies straight until it hits the
/// player or a wall, or its time is up, and then goes back to rest inside the sentry.
#[inline]
fn update_shot(shot: Entity, gun: Gun, scene: &mut Scene) -> Entity {
    let sentry = scene.owner();
    let muzzle = sentry.body().centre() - shot.size / 2;
    if sentry.mode == RELOAD && scene.age(sentry.since) == 1 {
        let to_guy = I64Vec2::from(scene.guy().body().centre() - sentry.body().centre());
        let distance = to_guy.length_squared().isqrt().max(1);
        let velocity = (to_guy * i64::from(gun.shot_speed) / distance).as_ivec2();
        return Entity { position: muzzle, velocity, ..shot.begin(FLY, scene.now()) };
    }
    if shot.mode != FLY {
        return shot;
    }
    let at_rest = Entity { position: muzzle, velocity: IVec2::ZERO, ..shot.begin(Mode::IDLE, scene.now()) };
    // The shot vanishes once its sentry is no longer in the room that the player sees.
    if !scene.is_in_view(sentry.body()) {
        return at_rest;
    }
    let flown = scene.fly(shot.body(), shot.velocity);
    let hits_wall = flown != shot.velocity;
    let is_expired = scene.age(shot.since) >= gun.flight_ticks;
    // A shot that ends at a wall in this tick gets no later tick in which to notice the player on that last stretch.
    let last_stretch = shot.body().union(shot.body().moved(flown));
    if scene.guy_meets(&shot) || (hits_wall && !is_expired && scene.guy_touches(last_stretch)) {
        scene.post_to_guy(Mail::HURT);
        return at_rest;
    }
    if hits_wall || is_expired { at_rest } else { Entity { position: shot.position + flown, ..shot } }
}

/// Returns the animation of an idle sentry's eye: where it looks (-1 is left and 1 is right), and whether it is open. It
/// looks each way for `glance_ticks`, and blinks after every third glance.
fn idle_eye_animation(glance_ticks: u32) -> Behaviour<(f32, bool)> {
    // A `Behaviour` is a value that depends on an age in ticks. A turn takes 10 ticks, and a blink takes 5.
    let turn_right = Behaviour::new(|age| (age as f32 / 5.0 - 1.0).min(1.0));
    let turn_left = turn_right.clone().map(|across| -across);
    let gaze = turn_right.switch(glance_ticks, turn_left).repeat(2 * glance_ticks);
    let is_open = Behaviour::new(|age| age >= 5).repeat(3 * glance_ticks);
    gaze.zip(is_open)
}

/// Draws a sentry as an eye, which follows the player unless it is idle. While it aims, a dotted line to the player grows
/// brighter until it fires.
fn draw_sentry(sentry: &Entity, gun: Gun, idle_eye: &Behaviour<(f32, bool)>, pen: &mut Pen) {
    const DOT_SPACING: f32 = 6.0;
    let body = pen.body(sentry);
    let palette = pen.palette;
    if sentry.mode == Mode::DEAD {
        return pen.outline(body, 1.5, palette.danger.faded(0.25));
    }
    let age = pen.state.age(sentry.since);
    let to_guy = pen.body(pen.state.guy()).centre() - body.centre();
    let (gaze, is_open) = if sentry.mode == Mode::IDLE {
        let (across, is_open) = idle_eye.at(age);
        (vec2(across, 0.0), is_open)
    } else {
        (to_guy.normalize_or_zero(), true)
    };
    if sentry.mode == AIM {
        let charge = age as f32 / gun.aim_ticks as f32;
        for dot in 2..(to_guy.length() / DOT_SPACING) as u32 {
            let centre = body.centre() + gaze * DOT_SPACING * dot as f32;
            pen.fill(Rect::around(centre, Vec2::splat(1.5)), palette.danger.faded(0.2 + 0.8 * charge));
        }
    }
    pen.fill(body, palette.ground);
    pen.outline(body, 1.5, palette.danger);
    if is_open {
        pen.fill(body.grown(-3.0), palette.guy);
        let pupil = Rect::around(body.centre() + gaze * 2.0, Vec2::splat(4.0));
        pen.fill(pupil, palette.danger);
    }
}

/// Draws a shot that is in the air, with a bright core and a faint trail.
fn draw_shot(shot: &Entity, pen: &mut Pen) {
    if shot.mode != FLY {
        return;
    }
    let body = pen.body(shot).grown(1.0);
    let trail = body.grown(-1.0).moved(-2.0 * pixels(shot.velocity));
    pen.fill(trail, pen.palette.danger.faded(0.4));
    pen.fill(body, pen.palette.danger);
    pen.fill(body.grown(-2.0), pen.palette.guy);
}
