//! Keeps a flock around a leader that moves faster than the boids can fly.
//!
//! The boids' positions are stored relative to the leader, so they move with it. That also keeps the positions precise
//! far from the origin of a wide level. To make the motion look natural, the flock reacts slowly to changes in the
//! leader's velocity: it streams out behind when the leader starts, and swings past when the leader stops.

use glam::Vec2;

use super::components::{Position, Towed, Velocity};
use crate::engine::ecs::World;

/// The fraction of a change in the leader's velocity that the flock catches up with in each tick.
const CATCH_UP_RATE: f32 = 0.12;
/// The fraction of the leader's velocity that the flock never catches up with, so that it always trails a little.
const TRAILING_FRACTION: f32 = 0.06;
/// The furthest that the flock can fall behind in one tick, as a fraction of the radius. Without this limit, a sharp
/// turn would sweep every boid to the rim.
const MAX_LAG_PER_TICK: f32 = 0.03;

/// A limit on how far boids can be from their leader.
#[derive(Clone, Copy)]
pub struct Leash {
    radius: f32,
    /// The part of the leader's velocity that the flock has caught up with.
    flock_velocity: Vec2,
}

impl Leash {
    /// Creates a leash that keeps boids within `radius` of a leader that is at rest.
    pub fn new(radius: f32) -> Self {
        Self { radius, flock_velocity: Vec2::ZERO }
    }

    /// Drags the boids after a leader that has just moved by `leader_movement`, and keeps them within the leash's
    /// radius.
    ///
    /// The boids' positions are stored relative to the leader, so they follow it with no work. This adds a lag, so that
    /// the flock trails behind naturally, and slows the boids that fly outward near the rim.
    pub fn tow(&mut self, world: &mut World, leader_movement: Vec2) {
        let radius = self.radius;
        // A leader that has teleported takes the flock along without disturbing it.
        let has_teleported = leader_movement.length() > 2.0 * radius;
        let leader_movement = if has_teleported { Vec2::ZERO } else { leader_movement };

        self.flock_velocity = self.flock_velocity.lerp(leader_movement * (1.0 - TRAILING_FRACTION), CATCH_UP_RATE);
        let lag = (self.flock_velocity - leader_movement).clamp_length_max(MAX_LAG_PER_TICK * radius);
        world.cmap(|(Position(position), Velocity(velocity))| {
            // The tension grows smoothly from 0 at the leader to 1 at the rim. A hard stop would collect the boids
            // there.
            let tension = (position.length_squared() / (radius * radius)).min(1.0);
            let outward = position.normalize_or_zero();
            let braking = outward * (velocity.dot(outward).max(0.0) * tension.powi(3) / 2.0);
            let new_position = (position + lag * (1.0 - tension)).clamp_length_max(radius);
            // This is the boid's movement in the level beyond its own velocity. Drawing between ticks needs it.
            let towed = leader_movement + new_position - position + braking;
            (Position(new_position), Velocity(velocity - braking), Towed(towed))
        });
    }
}
