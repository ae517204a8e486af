//! An eye that looks about, follows the guy while it can see him, and then shoots at where he is.

use glam::{I64Vec2, IVec2, Vec2, vec2};

use crate::engine::{Behaviour, Rect};
use crate::rules::{
    Aid, Area, Cue, Entity, Horizon, Kind, Mail, Mode, Note, PIXEL, Part, Pen, Range, Scene, TILE, pixels,
};

const AIM: Mode = Mode::new("aim");
const RELOAD: Mode = Mode::new("reload");
const FLY: Mode = Mode::new("fly");
const TAKING_AIM: Cue =
    Cue::new("aim", &[Note::sine(700, 1400, 300).loud(13), Note::sine(1400, 1400, 90).after(220).loud(8)]);

#[derive(Clone, Copy)]
struct Gun {
    range: i32,
    speed: i32,
    aim_ticks: u32,
    /// A shot's life. The sentry reloads for as long, so one reserved shot is enough.
    flight_ticks: u32,
}

pub fn kind() -> Kind {
    Kind::new("sentry", &["range", "aim", "speed"], |place| {
        let (range, speed) = (place.length("range", 10.0, 1.0..=64.0)?, place.speed("speed", 10.0)?);
        if speed == 0 {
            return Err(place.problem("speed", "must be more than 0"));
        }
        let aim_ticks = place.time("aim", 0.7, 0.05..=60.0)?;
        let gun = Gun { range, speed, aim_ticks, flight_ticks: (range / speed) as u32 + 1 };
        let sentry = place.floating([0.875, 0.875]);
        let shot = Entity::new(Area::new(sentry.body().centre(), IVec2::ZERO).grown(IVec2::splat(2 * PIXEL)));
        let shot = Part::new(shot, move |shot, scene| update_shot(shot, gun, scene), draw_shot)
            .range(Range::Within(sentry.body().grown(IVec2::splat(range + speed))))
            .aid(Aid::Nothing)
            .hurts_by_touch()
            .meets_only_the_guy()
            .mode_horizon(move |shot| Horizon::Until(if shot.mode == FLY { gun.flight_ticks } else { 0 }))
            .glow(|shot| if shot.mode == FLY { TILE } else { 0 });
        let gaze = idle_gaze(place.ticks(1.2));
        Ok(Part::new(
            sentry,
            move |sentry, scene| update(sentry, gun, scene),
            move |sentry, pen| draw(sentry, gun, &gaze, pen),
        )
        .dozes([Mode::IDLE; 2], sentry.body().grown(IVec2::splat(range)))
        .range(Range::Within(sentry.body()))
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(move |it| Horizon::Until(if it.mode == Mode::IDLE { 0 } else { aim_ticks.max(gun.flight_ticks) }))
        .cue_on(AIM, TAKING_AIM)
        .cue_on(RELOAD, Cue::Shot)
        .glow(|_| 3 * TILE / 2)
        .with(shot))
    })
}

#[inline]
fn update(sentry: Entity, gun: Gun, scene: &mut Scene) -> Entity {
    let (eye, guy) = (sentry.body().centre(), scene.guy());
    let in_range = I64Vec2::from(guy.body().centre() - eye).length_squared() <= i64::from(gun.range).pow(2);
    let sees =
        || in_range && guy.is_playing() && scene.is_in_view(sentry.body()) && scene.can_see(eye, guy.body().centre());
    match sentry.mode {
        RELOAD if scene.age(sentry.since) < gun.flight_ticks => sentry,
        _ if !sees() => sentry.keep(Mode::IDLE, scene.now()),
        AIM if scene.age(sentry.since) >= gun.aim_ticks => sentry.begin(RELOAD, scene.now()),
        _ => sentry.keep(AIM, scene.now()),
    }
}

#[inline]
fn update_shot(shot: Entity, gun: Gun, scene: &mut Scene) -> Entity {
    let sentry = scene.owner();
    let muzzle = sentry.body().centre() - shot.size / 2;
    if sentry.mode == RELOAD && scene.age(sentry.since) == 1 {
        let aim = I64Vec2::from(scene.guy().body().centre() - sentry.body().centre());
        let velocity = (aim * i64::from(gun.speed) / aim.length_squared().isqrt().max(1)).as_ivec2();
        return Entity { position: muzzle, velocity, ..shot.begin(FLY, scene.now()) };
    }
    if shot.mode != FLY {
        return shot;
    }
    let put_away = Entity { position: muzzle, velocity: IVec2::ZERO, ..shot.begin(Mode::IDLE, scene.now()) };
    if !scene.is_in_view(sentry.body()) {
        return put_away;
    }
    let flown = scene.fly(shot.body(), shot.velocity);
    let is_spent = scene.age(shot.since) >= gun.flight_ticks;
    // It may meet him on its last way to a wall.
    let last_way = (flown != shot.velocity && !is_spent).then(|| shot.body().union(shot.body().moved(flown)));
    if scene.guy_meets(&shot) || last_way.is_some_and(|way| scene.guy_touches(way)) {
        scene.post_to_guy(Mail::HURT);
    } else if !is_spent && flown == shot.velocity {
        return Entity { position: shot.position + flown, ..shot };
    }
    put_away
}

/// Where it looks while it sees nobody, and whether the eye is open: one way, then the other, with a blink between.
fn idle_gaze(glance: u32) -> Behaviour<(f32, bool)> {
    let turn = Behaviour::new(|age| (age as f32 / 5.0 - 1.0).min(1.0));
    let look = turn.clone().switch(glance, turn.map(|across| -across)).repeat(2 * glance);
    look.zip(Behaviour::new(|age| age >= 5).repeat(3 * glance))
}

fn draw(sentry: &Entity, gun: Gun, idle_gaze: &Behaviour<(f32, bool)>, pen: &mut Pen) {
    let (body, palette) = (pen.body(sentry), pen.palette);
    let to_guy = pen.body(pen.state.guy()).centre() - body.centre();
    let (across, open) = idle_gaze.at(pen.state.age(sentry.since));
    let (gaze, open) =
        if sentry.mode == Mode::IDLE { (vec2(across, 0.0), open) } else { (to_guy.normalize_or_zero(), true) };
    if sentry.mode == AIM {
        let charge = pen.state.age(sentry.since) as f32 / gun.aim_ticks as f32;
        for dot in 2..(to_guy.length() / 6.0) as u32 {
            pen.fill(
                Rect::around(body.centre() + gaze * 6.0 * dot as f32, Vec2::splat(1.5)),
                palette.danger.faded(0.2 + 0.8 * charge),
            );
        }
    }
    pen.fill(body, palette.ground);
    pen.outline(body, 1.5, palette.danger);
    if open {
        pen.fill(body.grown(-3.0), palette.guy);
        pen.fill(Rect::around(body.centre() + gaze * 2.0, Vec2::splat(4.0)), palette.danger);
    }
}

fn draw_shot(shot: &Entity, pen: &mut Pen) {
    if shot.mode == FLY {
        let body = pen.body(shot).grown(1.0);
        pen.fill(body.grown(-1.0).moved(-2.0 * pixels(shot.velocity)), pen.palette.danger.faded(0.4));
        pen.fill(body, pen.palette.danger);
        pen.fill(body.grown(-2.0), pen.palette.guy);
    }
}
