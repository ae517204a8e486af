//! The simple way to step a flock: every boid looks at every other boid. The tests check `simd.rs` against this file.

use glam::Vec2;

use super::components::{Number, Position, Velocity};
use super::steering::{
    GOLDEN_RATIO_HASH, MIN_LENGTH, MIN_WANDER_RATE, SPEED_CORRECTION, Steering, TOP_SPEED_FACTOR, WANDER_RATE_MASK,
};
use crate::engine::ecs::World;

/// A boid that another boid can see.
struct Neighbour {
    /// The vector from the boid that is looking to this one.
    offset: Vec2,
    velocity: Vec2,
}

/// Moves every boid by one tick. Returns the total number of boids that the boids saw, counting each boid as seeing
/// itself.
pub fn step(world: &mut World, steering: &Steering) -> u64 {
    let mut sightings = 0;
    world.cmap_with(|world, (Position(position), Velocity(velocity), Number(number))| {
        let neighbours = world.collect(|(Position(other_position), Velocity(other_velocity))| {
            let is_seen = position.distance_squared(other_position) < steering.sight * steering.sight;
            is_seen.then_some(Neighbour { offset: other_position - position, velocity: other_velocity })
        });
        sightings += neighbours.len() as u64;
        let acceleration = acceleration_from_neighbours(&neighbours, velocity, steering)
            + acceleration_from_wandering(number, velocity, steering)
            + acceleration_from_surroundings(position, steering);
        let velocity = regulate_speed(velocity + acceleration, steering.speed);
        (Position(position + velocity), Velocity(velocity))
    });
    sightings
}

/// Returns the change in a boid's velocity that is due to separation, cohesion and alignment.
fn acceleration_from_neighbours(neighbours: &[Neighbour], velocity: Vec2, steering: &Steering) -> Vec2 {
    let mut crowding = Vec2::ZERO;
    let mut offset_sum = Vec2::ZERO;
    let mut velocity_sum = Vec2::ZERO;
    for neighbour in neighbours {
        crowding += neighbour.offset / (neighbour.offset.length_squared() + steering.softness);
        offset_sum += neighbour.offset;
        velocity_sum += neighbour.velocity;
    }
    let count = neighbours.len() as f32;
    let cohesion = offset_sum / count * steering.cohesion;
    let separation = -crowding * steering.separation;
    let alignment = (velocity_sum / count - velocity) * steering.alignment;
    cohesion + separation + alignment
}

/// Returns the sideways push that makes a boid weave. The push is a sawtooth wave over time. Its starting phase and its
/// rate come from a hash of `boid_number`, so that each boid weaves differently.
fn acceleration_from_wandering(boid_number: u32, velocity: Vec2, steering: &Steering) -> Vec2 {
    let hash = boid_number.wrapping_mul(GOLDEN_RATIO_HASH);
    let rate = MIN_WANDER_RATE + (hash & WANDER_RATE_MASK);
    let phase = hash.wrapping_add(steering.tick.wrapping_mul(rate));
    // Read as signed, the wrapping phase sweeps from the strongest push one way to the strongest the other way.
    velocity.perp() * (phase.cast_signed() as f32 * steering.wander)
}

/// Returns the push on a boid at `position` toward and around the leader, back into the room, and away from obstacles.
fn acceleration_from_surroundings(position: Vec2, steering: &Steering) -> Vec2 {
    let to_leader = steering.leader - position;
    let pull = steering.leader_pull / to_leader.length().max(steering.orbit);
    let from_leader = (to_leader + to_leader.perp() * steering.swirl) * pull;

    let nearest_point_in_room = position.max(steering.room.min).min(steering.room.max);
    let from_walls = (nearest_point_in_room - position) * steering.wall_push;

    let mut from_obstacles = Vec2::ZERO;
    for obstacle in &steering.obstacles {
        let away = position - obstacle.centre;
        let depth = (obstacle.radius - away.length()).max(0.0);
        from_obstacles += away * (depth * steering.obstacle_push / away.length().max(MIN_LENGTH));
    }
    from_leader + from_walls + from_obstacles
}

/// Brings a boid's speed a little nearer to `cruising_speed` and caps it, without changing its direction.
fn regulate_speed(velocity: Vec2, cruising_speed: f32) -> Vec2 {
    let speed = velocity.length().max(MIN_LENGTH);
    let corrected = speed + (cruising_speed - speed) * SPEED_CORRECTION;
    velocity * (corrected.min(cruising_speed * TOP_SPEED_FACTOR) / speed)
}
