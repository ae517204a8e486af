//! The components that make up a boid in the entity-component store.

use glam::Vec2;

use crate::engine::ecs::Component;

/// A boid's position, measured from its flock's origin.
#[derive(Clone, Copy)]
pub struct Position(pub Vec2);

/// How far a boid flies by itself in one tick.
#[derive(Clone, Copy)]
pub struct Velocity(pub Vec2);

/// A boid's identity, which stays the same when the boids are reordered.
#[derive(Clone, Copy)]
pub struct Number(pub u32);

/// How far the flock's leash dragged a boid in the last tick, in addition to the boid's own velocity.
#[derive(Clone, Copy)]
pub struct Towed(pub Vec2);

impl Component for Position {}
impl Component for Velocity {}
impl Component for Number {}
impl Component for Towed {}
