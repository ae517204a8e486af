//! What both peers do with a boid once they have found its neighbours: the arithmetic of boxhop's flock.

use boxhop::engine::Rect;
use boxhop::glam::Vec2;
use boxhop::show::flock::{Boid, Flock, Rules};

/// Sums over the boids in sight.
#[derive(Default)]
pub struct Seen {
    count: f32,
    crowding: Vec2,
    offsets: Vec2,
    velocities: Vec2,
}

pub struct Steering {
    pub rules: Rules,
    room: Rect,
    pub tick: u32,
}

impl Steering {
    pub fn new(flock: &Flock) -> Self {
        Self { rules: flock.rules, room: flock.room.expect("the flock has a room"), tick: 0 }
    }

    pub fn sees(&self, offset: Vec2) -> bool {
        offset.length_squared() < self.rules.sight * self.rules.sight
    }

    /// Counts a boid in with a weight of 0 or 1.
    pub fn note(&self, seen: &mut Seen, offset: Vec2, velocity: Vec2, weight: f32) {
        seen.count += weight;
        seen.crowding += offset * (weight / (offset.length_squared() + 0.01 * self.rules.sight * self.rules.sight));
        seen.offsets += offset * weight;
        seen.velocities += velocity * weight;
    }

    pub fn fly(&self, Boid { number, position, velocity }: Boid, seen: &Seen) -> Boid {
        let Rules { sight, speed, separation, cohesion, alignment, wander, .. } = self.rules;
        let pace = speed / sight;
        let start = number.wrapping_mul(0x9e37_79b9);
        let phase = start.wrapping_add(self.tick.wrapping_mul((1 << 24) + start % (1 << 25)));
        let steered = velocity - seen.crowding * (0.06 * separation * speed * speed)
            + seen.offsets / seen.count * (0.6 * cohesion * pace * pace)
            + (seen.velocities / seen.count - velocity) * (0.42 * alignment * pace)
            + velocity.perp() * (phase.cast_signed() as f32 * (0.06 * wander / i32::MAX as f32))
            + (position.clamp(self.room.min, self.room.max) - position) * 0.02;
        let now = steered.length().max(1e-6);
        let velocity = steered * ((now + (speed - now) * 0.06).min(1.6 * speed) / now);
        Boid { number, position: position + velocity, velocity }
    }
}
