//! The guy's own moves, in the order that [`update_guy`](super::update_guy) makes them. They set his velocity and his
//! mode; `collide` moves him.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Axis, Bounce, Buttons, Grip, Guy, Mode, Number, Passing, approach};

/// What he has of sideways speed beyond whole units, in parts of [`Grip::FINE`].
const SPARE_SPEED: Number = Number::new("spare speed").slight();

/// Notes what he stands on and is in, and what coyote time and the jump buffer will ask about.
#[inline]
pub fn take_stock(guy: &mut Guy) {
    let (terrain, body) = (guy.scene.terrain(), guy.body());
    guy.grounded = guy.velocity.y >= 0 && guy.scene.is_supported(body);
    guy.materials = [terrain.material_under(body, guy.forward()), terrain.material_around(body, guy.forward())];
    guy.memo[Guy::STEERED_BUTTONS_MEMO] = guy.scene.mail.steer.unwrap_or_default().bits().into();
    if guy.grounded {
        guy.find_footing();
    } else if guy.scene.mail.refill {
        guy.refill();
    }
    if guy.pressed.has(Buttons::JUMP) {
        guy.stamps[Guy::JUMP_PRESS_STAMP] = guy.scene.now();
    }
}

#[inline]
pub fn run(guy: &mut Guy) {
    let (tuning, across, drift) = (guy.tuning, guy.across, guy.memo[Guy::INHERITED_SPEED_MEMO]);
    if guy.mode == Mode::THROWN && guy.age() < tuning.throw_ticks {
        return;
    }
    let speed = (guy.velocity.x - drift) * Grip::SUBUNITS + guy.get(SPARE_SPEED);
    let (wanted, Grip { start, stop }) =
        (tuning.run_speed * Grip::SUBUNITS, if guy.grounded { tuning.ground_grip } else { tuning.air_grip });
    let grip = match speed * across {
        _ if across == 0 => stop,
        ..0 => start.max(stop),
        // In the air he keeps speed beyond a run for longer, as long as he goes with it.
        ahead if ahead > wanted && !guy.grounded => start / 2,
        _ => start,
    };
    let speed = approach(speed, across * wanted, if guy.grip == 100 { grip } else { share(grip, guy.grip) });
    guy.velocity.x = drift + speed / Grip::SUBUNITS;
    guy.set(SPARE_SPEED, speed % Grip::SUBUNITS);
    guy.face(across);
}

fn share(grip: i32, percent: i32) -> i32 {
    ((i64::from(grip) * i64::from(percent.clamp(0, 10_000)) + 99) / 100) as i32
}

#[inline]
pub fn fall(guy: &mut Guy) {
    let top_speed = if guy.held.down() > 0 { guy.tuning.fast_fall } else { guy.tuning.max_fall };
    let holds_jump = guy.is_jumping().then(|| guy.held.has(Buttons::JUMP));
    guy.velocity.y = guy.tuning.apply_gravity(guy.velocity.y, holds_jump).min(top_speed);
}

/// Spends a recent press on a drop through one-way ground, a jump from a recent footing, or an ability's jump.
#[inline]
pub fn jump(guy: &mut Guy) {
    let tuning = guy.tuning;
    if !guy.has_buffered_jump() {
        return;
    }
    if guy.grounded && guy.held.down() > 0 && guy.scene.sweep(guy.body(), Axis::Y, 1, Passing::OneWays) == 1 {
        // He keeps a sinking platform's speed, or it would catch him again.
        guy.position.y += 1;
        guy.skims = false;
        guy.leap(Mode::FALL, -tuning.fall(ground_speed(guy).y.max(0)));
    } else if guy.scene.age(guy.stamps[Guy::FOOTING_STAMP]) <= tuning.coyote {
        let boost = ground_speed(guy).clamp(IVec2::splat(-tuning.platform_boost), ivec2(tuning.platform_boost, 0));
        guy.leap(Mode::JUMP, tuning.jump_speed - boost.y);
        guy.velocity.x = guy.velocity.x.clamp(-tuning.max_takeoff_speed, tuning.max_takeoff_speed) + boost.x;
        guy.memo[Guy::INHERITED_SPEED_MEMO] = boost.x;
    } else {
        guy.try_air_jump();
    }
}

/// The speed that the belt or the solid under him passes on as he leaves it.
fn ground_speed(guy: &Guy) -> IVec2 {
    guy.carrier.map_or(guy.ground_velocity, |solid| guy.scene.launch_velocity_from(solid))
}

/// A bounce or a push overrides a jump, so that it is the same however he arrived.
#[inline]
pub fn obey_mail(guy: &mut Guy) {
    if let Some(bounce) = guy.scene.mail.bounce
        && let Some(speed) = take_off(guy, bounce)
    {
        guy.push(ivec2(0, -speed));
        guy.velocity.y = -speed;
        guy.refill();
    }
    if guy.scene.mail.push != IVec2::ZERO {
        guy.push(guy.scene.mail.push);
    }
}

/// The speed that takes him to the top of `bounce`, unless he is above that.
fn take_off(guy: &mut Guy, bounce: Bounce) -> Option<i32> {
    let (tuning, depth) = (guy.tuning, guy.body().max.y.saturating_sub(bounce.from));
    if guy.velocity.y >= 0 && depth.saturating_abs() <= tuning.bounce_snap_distance(guy.moved.y) {
        guy.position.y += guy.scene.sweep(guy.body(), Axis::Y, -depth, Passing::Nothing);
    } else if depth != 0 && depth <= bounce.speed {
        let left_to_rise = tuning.launch_height(bounce.speed).saturating_add(depth);
        return (left_to_rise > 0).then(|| tuning.launch_speed(left_to_rise + 1) - 1);
    }
    // From further below he rises through it, and is bounced again in each tick.
    Some(bounce.speed)
}

/// Chooses the mode that fits where the move has left him. If it ended in a `landing`, he is known to stand there.
#[inline]
pub fn settle(guy: &mut Guy, fall_speed: i32, landing: Option<Area>) {
    let tuning = guy.tuning;
    guy.grounded = guy.velocity.y >= 0 && (landing == Some(guy.body()) || guy.scene.is_supported(guy.body()));
    if guy.grounded {
        guy.velocity.x -= std::mem::take(&mut guy.memo[Guy::INHERITED_SPEED_MEMO]);
    }
    let hard_fall = (tuning.jump_speed / 2).max(tuning.fall_gravity);
    let mode = match (guy.mode, guy.pose) {
        (mode, _) if guy.is_taken_over() => mode,
        (Mode::LAND, _) if guy.grounded && guy.age() < tuning.ticks_per_second / 8 => Mode::LAND,
        _ if guy.grounded && fall_speed > hard_fall => Mode::LAND,
        _ if guy.grounded && guy.velocity.x == 0 => Mode::STAND,
        _ if guy.grounded => Mode::RUN,
        (_, Some(pose)) => pose,
        (mode @ (Mode::BOUNCE | Mode::THROWN), _) => mode,
        (mode, _) if guy.is_jumping() => mode,
        _ => Mode::FALL,
    };
    if mode != guy.mode {
        guy.enter(mode);
    }
}
