//! The player's own moves, in the order in which [`update_guy`](super::update_guy) makes them. They set the velocity and
//! the mode. The `collide` module then changes the position.

use glam::{IVec2, ivec2};

use crate::kinds::abilities::DROP_THROUGH;
use crate::rules::{Area, Axis, Bounce, Buttons, Grip, Guy, Mode, Number, Passing, approach};

/// The part of the player's sideways speed that is less than one unit a tick, in [`Grip::SUBUNITS`].
const SPEED_REMAINDER: Number = Number::new("spare speed").minor();
/// The most that an ability or a material can multiply the player's grip, in percent.
const MAX_GRIP_PERCENT: i32 = 10_000;

/// Records what the rest of the player's tick needs to know: whether they are on the ground, which materials (such as
/// ice or water) they touch, and when jump was last pressed.
///
/// Being on the ground gives back their dashes and air jumps. So does a refill that an entity has sent them.
#[inline]
pub fn sense_ground_and_input(guy: &mut Guy) {
    let terrain = guy.scene.terrain();
    let body = guy.body();
    guy.grounded = guy.velocity.y >= 0 && guy.scene.is_supported(body);
    guy.materials = [terrain.material_under(body, guy.forward()), terrain.material_around(body, guy.forward())];
    // Remember which buttons a cutscene is holding for the player.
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

/// Accelerates the player toward the run speed in the held direction, or brakes them if none is held. It does nothing
/// just after they have been thrown sideways.
#[inline]
pub fn run(guy: &mut Guy) {
    if guy.mode == Mode::THROWN && guy.age() < guy.tuning.throw_ticks {
        return;
    }
    // Speed that was kept from moving ground can't be steered away, so it is set aside and added back afterwards.
    let inherited_speed = guy.memo[Guy::INHERITED_SPEED_MEMO];
    // These speeds are in subunits, since a slow run-up gains less than one unit in a tick.
    let old_speed = (guy.velocity.x - inherited_speed) * Grip::SUBUNITS + guy.get(SPEED_REMAINDER);
    let run_speed = guy.tuning.run_speed * Grip::SUBUNITS;
    let new_speed = approach(old_speed, guy.across * run_speed, acceleration(guy, old_speed, run_speed));
    guy.velocity.x = inherited_speed + new_speed / Grip::SUBUNITS;
    guy.set(SPEED_REMAINDER, new_speed % Grip::SUBUNITS);
    guy.face(guy.across);
}

/// Returns how much the player's sideways `speed` may change in this tick. That depends on whether they are on the ground,
/// and whether they are speeding up, braking or turning. Both speeds and the result are in [`Grip::SUBUNITS`].
#[inline]
fn acceleration(guy: &Guy, speed: i32, run_speed: i32) -> i32 {
    let grip = if guy.grounded { guy.tuning.ground_grip } else { guy.tuning.air_grip };
    // `across` is the held direction: -1 for left, 1 for right, or 0.
    let speed_in_held_direction = speed * guy.across;
    let usual = if guy.across == 0 {
        grip.stop
    } else if speed_in_held_direction < 0 {
        grip.start.max(grip.stop)
    } else if speed_in_held_direction > run_speed && !guy.grounded {
        // Speed beyond a run, as from a spring, fades more slowly in the air while the player goes along with it.
        grip.start / 2
    } else {
        grip.start
    };
    // `guy.grip` is a percentage, which ice lowers, for example.
    if guy.grip == 100 { usual } else { percent_rounded_up(usual, guy.grip.clamp(0, MAX_GRIP_PERCENT)) }
}

/// Returns `percent` percent of `value`, rounded up.
fn percent_rounded_up(value: i32, percent: i32) -> i32 {
    ((i64::from(value) * i64::from(percent) + 99) / 100) as i32
}

/// Applies one tick of gravity to the player, up to the top falling speed. Holding Down selects the `fast_fall` limit, and
/// during a jump the strength of gravity depends on whether jump is held.
#[inline]
pub fn fall(guy: &mut Guy) {
    let top_speed = if guy.held.down() > 0 { guy.tuning.fast_fall } else { guy.tuning.max_fall };
    let is_jump_held = if guy.is_jumping() { Some(guy.held.has(Buttons::JUMP)) } else { None };
    guy.velocity.y = guy.tuning.apply_gravity(guy.velocity.y, is_jump_held).min(top_speed);
}

/// Acts on a recent press of jump, if there is one. With Down held on one-way ground, the player drops through it. If they
/// are on the ground or have only just left it, they jump. Otherwise the press is offered to their abilities.
///
/// "Only just" means within `tuning.coyote` ticks. An ability may use the press for a wall jump or an air jump.
#[inline]
pub fn jump(guy: &mut Guy) {
    if !guy.has_buffered_jump() {
        return;
    }
    let wants_to_drop = guy.grounded && guy.held.down() > 0 && !guy.scene.is_ability_locked(DROP_THROUGH);
    if wants_to_drop && guy.scene.sweep(guy.body(), Axis::Y, 1, Passing::OneWays) == 1 {
        drop_through_one_way(guy);
    } else if guy.scene.age(guy.stamps[Guy::FOOTING_STAMP]) <= guy.tuning.coyote {
        jump_from_ground(guy);
    } else {
        guy.try_air_jump();
    }
}

/// Moves the player just inside the one-way ground that they stand on, and starts them falling.
fn drop_through_one_way(guy: &mut Guy) {
    guy.position.y += 1;
    guy.skims = false;
    // They start with the speed of a sinking platform, or it would catch them again.
    let downward_speed = guy.tuning.fall(ground_velocity(guy).y.max(0));
    // `leap` takes an upward speed. It also uses up the press of jump.
    guy.leap(Mode::FALL, -downward_speed);
}

/// Starts a normal jump. Ground that is moving sideways or upward adds its velocity, up to the tuning's limit.
fn jump_from_ground(guy: &mut Guy) {
    let tuning = guy.tuning;
    let boost = ground_velocity(guy).clamp(IVec2::splat(-tuning.platform_boost), ivec2(tuning.platform_boost, 0));
    guy.leap(Mode::JUMP, tuning.jump_speed - boost.y);
    guy.velocity.x = guy.velocity.x.clamp(-tuning.max_takeoff_speed, tuning.max_takeoff_speed) + boost.x;
    // Remember how much of the speed came from the ground. It can't be steered away, and ends on landing.
    guy.memo[Guy::INHERITED_SPEED_MEMO] = boost.x;
}

/// Returns the velocity that the conveyor or moving solid under the player passes on to them as they leave it.
fn ground_velocity(guy: &Guy) -> IVec2 {
    guy.carrier.map_or(guy.ground_velocity, |solid| guy.scene.launch_velocity_from(solid))
}

/// Throws the player if an entity such as a spring has sent them a bounce or a push. This overrides a jump in the same
/// tick, so that a spring acts the same however they arrive.
#[inline]
pub fn apply_bounce_and_push(guy: &mut Guy) {
    if let Some(bounce) = guy.scene.mail.bounce
        && let Some(speed) = prepare_bounce(guy, bounce)
    {
        guy.push(ivec2(0, -speed));
        // `push` limits the speed, and treats 0 as "no change".
        guy.velocity.y = -speed;
        guy.refill();
    }
    if guy.scene.mail.push != IVec2::ZERO {
        guy.push(guy.scene.mail.push);
    }
}

/// Returns the upward speed for a bounce off a spring or an enemy, so that the player reaches the same height wherever
/// they were when it hit. Returns `None` if they are already above that height.
///
/// `bounce.speed` is meant for feet at the y position `bounce.from`. A player who is coming down close to that is first
/// moved on to it. For any other player the speed is adjusted instead.
fn prepare_bounce(guy: &mut Guy, bounce: Bounce) -> Option<i32> {
    let tuning = guy.tuning;
    // How far the feet are below the height that the bounce starts from. It is negative if they are above it.
    let depth = guy.body().max.y.saturating_sub(bounce.from);
    if guy.velocity.y >= 0 && depth.saturating_abs() <= tuning.bounce_snap_distance(guy.moved.y) {
        guy.position.y += guy.scene.sweep(guy.body(), Axis::Y, -depth, Passing::Nothing);
        return Some(bounce.speed);
    }
    // A player who is more than one tick's rise below will still touch the source in the next tick, and be bounced again.
    if depth == 0 || depth > bounce.speed {
        return Some(bounce.speed);
    }
    let height_left = tuning.launch_height(bounce.speed).saturating_add(depth);
    // This is the greatest speed that rises no higher than `height_left`.
    (height_left > 0).then(|| tuning.launch_speed(height_left + 1) - 1)
}

/// Updates whether the player is on the ground after their move, and puts them in the mode that fits.
///
/// `fall_speed` is their downward speed before the move. `landing` is where the move put them down on ground, if it did,
/// which saves looking for the ground again.
#[inline]
pub fn update_ground_and_mode(guy: &mut Guy, fall_speed: i32, landing: Option<Area>) {
    guy.grounded = guy.velocity.y >= 0 && (landing == Some(guy.body()) || guy.scene.is_supported(guy.body()));
    if guy.grounded {
        // Speed that a jump kept from moving ground ends on landing.
        guy.velocity.x -= std::mem::take(&mut guy.memo[Guy::INHERITED_SPEED_MEMO]);
    }
    if guy.is_taken_over() {
        return;
    }
    let mode = if guy.grounded { mode_on_ground(guy, fall_speed) } else { mode_in_air(guy) };
    if mode != guy.mode {
        guy.enter(mode);
    }
}

/// Chooses whether a player on the ground is landing, standing or running. Landing lasts an eighth of a second after a
/// hard fall. `fall_speed` is how fast they were falling in this tick.
#[inline]
fn mode_on_ground(guy: &Guy, fall_speed: i32) -> Mode {
    let tuning = guy.tuning;
    let hard_fall_speed = (tuning.jump_speed / 2).max(tuning.fall_gravity);
    let is_still_landing = guy.mode == Mode::LAND && guy.age() < tuning.ticks_per_second / 8;
    if is_still_landing || fall_speed > hard_fall_speed {
        Mode::LAND
    } else if guy.velocity.x == 0 {
        Mode::STAND
    } else {
        Mode::RUN
    }
}

/// Chooses what a player in the air is doing. If an ability has asked for a mode, such as a wall slide, that comes
/// first. Otherwise a jump, a bounce or a sideways throw goes on, and anything else becomes a fall.
#[inline]
fn mode_in_air(guy: &Guy) -> Mode {
    if let Some(pose) = guy.pose {
        return pose;
    }
    if matches!(guy.mode, Mode::BOUNCE | Mode::THROWN) || guy.is_jumping() { guy.mode } else { Mode::FALL }
}
