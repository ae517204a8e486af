//! The arithmetic of boxhop's flock, which both other implementations apply once they have found a boid's neighbours.
//! The constants are those of `src/show/flock/steering.rs`.

use boxhop::engine::Rect;
use boxhop::glam::Vec2;
use boxhop::show::flock::{Boid, Flock, Rules};

/// Running totals over the boids that one boid can see.
#[derive(Default)]
pub struct Seen {
    count: f32,
    crowding: Vec2,
    offsets: Vec2,
    velocities: Vec2,
}

/// A flock's rules, its room and its current tick.
pub struct Steering {
    pub rules: Rules,
    room: Rect,
    pub tick: u32,
}

impl Steering {
    /// Copies the rules and the room of `flock`.
    pub fn new(flock: &Flock) -> Self {
        Self { rules: flock.rules, room: flock.room.expect("the flock has a room"), tick: 0 }
    }

    /// Returns whether a boid can see another that is `offset` away.
    pub fn sees(&self, offset: Vec2) -> bool {
        offset.length_squared() < self.rules.sight * self.rules.sight
    }

    /// Adds a neighbour to the totals in `seen`. A `weight` of 0 instead of 1 leaves it out, without needing a branch.
    pub fn add_neighbour(&self, seen: &mut Seen, offset: Vec2, velocity: Vec2, weight: f32) {
        seen.count += weight;
        seen.crowding += offset * (weight / (offset.length_squared() + 0.01 * self.rules.sight * self.rules.sight));
        seen.offsets += offset * weight;
        seen.velocities += velocity * weight;
    }

    /// Returns the boid one tick later, after steering by the neighbours in `seen`, its own weaving, and the room's
    /// walls.
    pub fn fly(&self, Boid { number, position, velocity }: Boid, seen: &Seen) -> Boid {
        let Rules { sight, speed, separation, cohesion, alignment, wander, .. } = self.rules;
        let sights_per_tick = speed / sight;
        let hash = number.wrapping_mul(0x9e37_79b9);
        let phase = hash.wrapping_add(self.tick.wrapping_mul((1 << 24) + hash % (1 << 25)));
        let steered = velocity - seen.crowding * (0.06 * separation * speed * speed)
            + seen.offsets / seen.count * (0.6 * cohesion * sights_per_tick * sights_per_tick)
            + (seen.velocities / seen.count - velocity) * (0.42 * alignment * sights_per_tick)
            + velocity.perp() * (phase.cast_signed() as f32 * (0.06 * wander / i32::MAX as f32))
            + (position.clamp(self.room.min, self.room.max) - position) * 0.02;
        let steered_speed = steered.length().max(1e-6);
        let velocity = steered * ((steered_speed + (speed - steered_speed) * 0.06).min(1.6 * speed) / steered_speed);
        Boid { number, position: position + velocity, velocity }
    }
}
