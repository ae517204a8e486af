//! Turns a flock's rules and surroundings into the numbers that one tick multiplies by.

use glam::Vec2;

use super::rules::{Obstacle, Rules};
use crate::engine::Rect;

/// The fraction of the difference between its speed and the cruising speed that a boid makes up in each tick.
pub const SPEED_CORRECTION: f32 = 0.06;
/// A boid's top speed, as a multiple of the cruising speed.
pub const TOP_SPEED_FACTOR: f32 = 1.6;
/// The smallest length that is used as a divisor, to avoid dividing by zero.
pub const MIN_LENGTH: f32 = 1e-6;
/// 2^32 divided by the golden ratio. Multiplying by it spreads consecutive numbers evenly over the range of a `u32`.
pub const GOLDEN_RATIO_HASH: u32 = 0x9e37_79b9;
/// The phase step for each tick of the boid that weaves most slowly. Its wave repeats every 256 ticks.
pub const MIN_WANDER_RATE: u32 = 1 << 24;
/// The bits of a boid's hash that are added to its wander rate. The fastest boid weaves three times as fast as the
/// slowest.
pub const WANDER_RATE_MASK: u32 = 2 * MIN_WANDER_RATE - 1;
/// A boid starts to turn away from an obstacle this many ticks before it would hit.
const OBSTACLE_WARNING_TICKS: f32 = 10.0;

/// Everything that steers boids during one tick. The weights of the [`Rules`] are already scaled to accelerations.
pub struct Steering {
    pub sight: f32,
    /// The cruising speed.
    pub speed: f32,
    /// Added to a squared distance before dividing by it, to limit the push between two boids that almost touch.
    pub softness: f32,
    pub separation: f32,
    pub cohesion: f32,
    pub alignment: f32,
    pub wander: f32,
    pub tick: u32,
    pub leader: Vec2,
    pub orbit: f32,
    /// The acceleration toward the leader. It is zero if there is no leader.
    pub leader_pull: f32,
    pub swirl: f32,
    pub room: Rect,
    /// The acceleration back into the room, for each unit that a boid is outside it.
    pub wall_push: f32,
    /// The obstacles, each enlarged by the distance at which boids start to avoid it.
    pub obstacles: Vec<Obstacle>,
    /// The acceleration out of an enlarged obstacle, for each unit that a boid is inside it.
    pub obstacle_push: f32,
}

impl Steering {
    /// Turns a flock's `rules` and surroundings into the factors that accelerate its boids in one tick. The leader, the
    /// room and the obstacles are converted to be relative to `origin`, as the boids' positions are.
    pub fn new(
        rules: Rules,
        obstacles: &[Obstacle],
        room: Option<Rect>,
        tick: u32,
        leader: Option<Vec2>,
        origin: Vec2,
    ) -> Self {
        let Rules { sight, speed, separation, cohesion, alignment, wander, orbit, swirl } = rules;
        // Scaling the weights by this ratio makes a flock behave the same way at any size.
        let sights_per_tick = speed / sight;
        let enlarged = |obstacle: &Obstacle| Obstacle {
            centre: obstacle.centre - origin,
            radius: obstacle.radius + OBSTACLE_WARNING_TICKS * speed,
        };
        let unbounded = Rect { min: Vec2::MIN, max: Vec2::MAX };
        // The constant factors below make weights of 1 give a natural-looking flock.
        Self {
            sight,
            speed,
            softness: 0.01 * sight * sight,
            separation: 0.06 * separation * speed * speed,
            cohesion: 0.6 * cohesion * sights_per_tick * sights_per_tick,
            alignment: (0.42 * alignment * sights_per_tick).min(1.0),
            wander: 0.06 * wander / i32::MAX as f32,
            tick,
            leader: leader.unwrap_or(origin) - origin,
            orbit,
            swirl,
            leader_pull: if leader.is_some() { speed * speed / orbit } else { 0.0 },
            room: room.map_or(unbounded, |room| room.moved(-origin)),
            wall_push: 0.02,
            obstacles: obstacles.iter().map(enlarged).collect(),
            obstacle_push: 0.4 / OBSTACLE_WARNING_TICKS,
        }
    }
}
