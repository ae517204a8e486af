//! Moves a body by one tick of its state's motion, and keeps it on its leash.

use glam::{I64Vec2, IVec2, ivec2};

use super::states::{Motion, State};
use super::update::{FLAGS, HAS_HOPPED, Machine};
use crate::rules::{Axis, Entity, Passing, Scene, units};

/// The events of one tick that a body's own motion has caused.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    /// Whether it is on the ground. In a hop, that counts only once it has been in the air.
    pub has_landed: bool,
    /// Whether a wall or its leash has stopped it, or a ledge has turned its walk.
    pub is_blocked: bool,
    /// Whether it has been crushed, or has fallen into the pit.
    pub is_destroyed: bool,
}

pub fn advance(entity: &mut Entity, state: &State, machine: &Machine, scene: &Scene) -> Movement {
    let Some(motion) = state.motion.filter(|_| state.travels()) else { return Movement::default() };
    let before = *entity;
    let mut movement = Movement::default();
    // Solids are updated together, so none can see where another is about to carry it.
    if matches!(motion, Motion::Walk { .. } | Motion::Hop { .. }) && !machine.is_solid {
        let ride = scene.ride(entity);
        entity.position = ride.body.min;
        movement.is_destroyed = ride.crushed;
    }
    match motion {
        Motion::Fall => fall(entity, scene),
        Motion::Walk { speed } => {
            *entity = scene.patrol(*entity, machine.per_tick(speed));
            movement.is_blocked = entity.facing != before.facing;
        }
        Motion::Hop { height, speed } => {
            let launch_speed = machine.tuning.launch_speed(units(height));
            movement.is_blocked = hop(entity, ivec2(machine.per_tick(speed), launch_speed), scene);
        }
        Motion::Chase { speed } => {
            let to_guy = I64Vec2::from(scene.guy().body().centre() - entity.body().centre());
            let distance = to_guy.length_squared().isqrt().max(1);
            let step = to_guy * distance.min(machine.per_tick(speed).into()) / distance;
            face_guy(entity, scene);
            movement.is_blocked = fly(entity, step.as_ivec2(), scene);
        }
        Motion::Fly { forward, down } => {
            let step = ivec2(entity.forward() * machine.per_tick(forward), machine.per_tick(down));
            movement.is_blocked = fly(entity, step, scene);
        }
        Motion::Home => {}
    }

    movement.is_blocked |= keep_on_leash(entity, &before, motion, machine);
    let awaits_hop = matches!(motion, Motion::Hop { .. }) && entity.memo[FLAGS] & HAS_HOPPED == 0;
    movement.has_landed = entity.grounded && !awaits_hop;
    movement.is_destroyed |= scene.terrain().is_in_pit(entity.body());
    movement
}

fn face_guy(entity: &mut Entity, scene: &Scene) {
    let side = (scene.guy().body().centre().x - entity.body().centre().x).signum();
    if side != 0 {
        entity.facing = side as i8;
    }
}

fn fall(entity: &mut Entity, scene: &Scene) {
    *entity = scene.fall(Entity { velocity: entity.velocity.with_x(0), ..*entity });
}

/// Moves `entity` by one tick of a hop whose sideways and upward speeds are `speeds`. It waits until it is on the ground,
/// and hops only once. Returns whether a wall is in its way.
fn hop(entity: &mut Entity, speeds: IVec2, scene: &Scene) -> bool {
    let has_hopped = entity.memo[FLAGS] & HAS_HOPPED != 0;
    let mut is_blocked = false;
    if has_hopped && !entity.grounded {
        let velocity = entity.velocity.with_x(entity.forward() * speeds.x);
        *entity = scene.slide(Entity { velocity, ..*entity }, Axis::X, Passing::Nothing);
        is_blocked = entity.velocity.x != velocity.x;
    }
    fall(entity, scene);
    if !has_hopped && entity.grounded {
        face_guy(entity, scene);
        entity.velocity.y = -speeds.y;
        entity.grounded = false;
        entity.memo[FLAGS] |= HAS_HOPPED;
    }
    is_blocked
}

/// Moves `entity` by `step`, along whatever is in its way. Returns whether anything is.
fn fly(entity: &mut Entity, step: IVec2, scene: &Scene) -> bool {
    let start = entity.position;
    entity.position.x += scene.sweep(entity.body(), Axis::X, step.x, Passing::OneWays);
    entity.position.y += scene.sweep(entity.body(), Axis::Y, step.y, Passing::OneWays);
    let flown = entity.position - start;
    entity.grounded = flown.y < step.y;
    flown != step
}

/// Brings `entity`, which was `before` a tick ago, back to the end of its leash. Returns whether it had gone beyond that.
fn keep_on_leash(entity: &mut Entity, before: &Entity, motion: Motion, machine: &Machine) -> bool {
    let home = machine.home_of(entity);
    let allowed = entity.position.clamp(home + machine.roaming.min, home + machine.roaming.max);
    let excess = entity.position - allowed;
    entity.position = allowed;
    if excess.x != 0 && matches!(motion, Motion::Walk { .. }) {
        // Part of a step along a slope might end inside it.
        entity.position = before.position;
        entity.facing = -excess.x.signum() as i8;
    }
    if excess.y != 0 {
        entity.velocity.y = 0;
        entity.grounded = excess.y > 0;
    }
    excess != IVec2::ZERO
}
