//! The settings that say how boids fly. Lengths are in picture units, and times are in ticks.

use glam::Vec2;

/// How the boids of a flock fly. The normal value of each weight is 1, and a weight of 0 switches that behaviour off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The distance within which a boid treats other boids as neighbours. It must be above zero.
    pub sight: f32,
    /// The speed that a boid tends toward, in units a tick. It must be above zero.
    pub speed: f32,
    /// The weight of steering away from close neighbours.
    pub separation: f32,
    /// The weight of steering toward the centre of the neighbours.
    pub cohesion: f32,
    /// The weight of turning to fly in the same direction as the neighbours.
    pub alignment: f32,
    /// The weight of weaving from side to side. Each boid weaves at its own rate.
    pub wander: f32,
    /// The radius of the circle that a lone boid would fly around the leader. A smaller radius means a stronger pull
    /// toward the leader. It must be above zero.
    pub orbit: f32,
    /// The strength of a counter-clockwise pull around the leader, as a fraction of the pull toward the leader.
    pub swirl: f32,
}

impl Rules {
    /// Creates rules with the normal weights, for boids with the given `sight` and `speed`.
    pub fn new(sight: f32, speed: f32) -> Self {
        Self {
            sight,
            speed,
            separation: 1.0,
            cohesion: 1.0,
            alignment: 1.0,
            wander: 1.0,
            orbit: 8.0 * sight,
            swirl: 0.0,
        }
    }
}

/// A disc that boids fly around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// The centre of the disc.
    pub centre: Vec2,
    /// The radius of the disc.
    pub radius: f32,
}
