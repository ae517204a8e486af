//! The fast way to step a flock: one boid in each lane of a SIMD vector. `all_pairs.rs` has the same arithmetic for one
//! boid at a time, and is easier to read first.
//!
//! The result is the same, bit for bit, at any vector width and on any number of threads. That holds because a boid
//! adds up its neighbours in the grid's order, and adds exactly zero for any boid that is not its neighbour. To keep it
//! true, use a fused multiply-add only where the product is exact, and use no approximate instructions.
//!
//! The functions here need `#[inline(always)]`. `dispatch!` compiles its body once for each instruction set, and a
//! function that is not inlined into that body is compiled for the baseline set only.

use std::{sync::Mutex, thread};

use fearless_simd::{Level, dispatch, prelude::*};
use glam::vec2;

use super::components::{Number, Position, Velocity};
use super::grid::{Grid, Motion};
use super::steering::{
    GOLDEN_RATIO_HASH, MIN_LENGTH, MIN_WANDER_RATE, SPEED_CORRECTION, Steering, TOP_SPEED_FACTOR, WANDER_RATE_MASK,
};
use crate::engine::ecs::World;

/// The number of boids that a thread takes at a time.
const BATCH_SIZE: usize = 1024;

/// Moves every boid by one tick, on `threads` threads. Returns the total number of boids that the boids saw, counting
/// each boid as seeing itself. `simd_level` says which SIMD instructions to use.
///
/// The boids are stored back in the grid's order, so that the next sort, and any drawing, reads memory almost in order.
pub fn step(world: &mut World, grid: &mut Grid, steering: &Steering, simd_level: Level, threads: usize) -> u64 {
    grid.sort(world, steering.sight);
    let grid = &*grid;
    for (numbers, _) in world.columns_mut::<Number, Position>() {
        for (number, &sorted_number) in numbers.iter_mut().zip(&grid.numbers) {
            *number = Number(sorted_number);
        }
    }
    let Some((positions, velocities)) = world.columns_mut::<Position, Velocity>().next() else { return 0 };

    // Every thread takes batches from one queue until it is empty.
    let batches = Mutex::new(positions.chunks_mut(BATCH_SIZE).zip(velocities.chunks_mut(BATCH_SIZE)).enumerate());
    let take_batch = || batches.lock().ok()?.next();
    let work = || {
        let mut sightings = 0;
        while let Some((batch_index, (positions, velocities))) = take_batch() {
            let first = batch_index * BATCH_SIZE;
            sightings += dispatch!(simd_level, simd => step_batch(simd, grid, steering, first, positions, velocities));
        }
        sightings
    };
    thread::scope(|scope| {
        // If a thread cannot be started, the other threads take its batches.
        let workers: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let mut sightings: u64 = work();
        for worker in workers {
            sightings += worker.join().expect("a batch never panics");
        }
        sightings
    })
}

/// One two-dimensional vector for each SIMD lane.
#[derive(Clone, Copy)]
struct WideVec2<S: Simd> {
    x: S::f32s,
    y: S::f32s,
}

impl<S: Simd> WideVec2<S> {
    /// Puts the vector `(x, y)` in every lane.
    #[inline(always)]
    fn splat(simd: S, x: f32, y: f32) -> Self {
        Self { x: S::f32s::splat(simd, x), y: S::f32s::splat(simd, y) }
    }

    /// Subtracts `other` from this vector, lane by lane.
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    /// Multiplies each lane's vector by that lane's `factor`.
    #[inline(always)]
    fn times(self, factor: S::f32s) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    /// Rotates each lane's vector by a right angle.
    #[inline(always)]
    fn perpendicular(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// Returns the squared length of each lane's vector.
    #[inline(always)]
    fn length_squared(self) -> S::f32s {
        self.x * self.x + self.y * self.y
    }

    /// Adds `other` times `factor` to this vector.
    #[inline(always)]
    fn add_scaled(&mut self, other: Self, factor: impl SimdInto<S::f32s, S>) {
        let product = other.times(factor.simd_into(self.x.token()));
        *self = Self { x: self.x + product.x, y: self.y + product.y };
    }

    /// Adds `other` to this vector in the lanes where `flag` is 1. In the other lanes, `flag` must be 0. The product is
    /// then exact, so a fused multiply-add gives the same bits as a separate multiplication and addition.
    #[inline(always)]
    fn add_if(&mut self, other: Self, flag: S::f32s) {
        *self = Self { x: other.x.mul_add(flag, self.x), y: other.y.mul_add(flag, self.y) };
    }
}

/// Moves a batch of boids, which starts at index `first` of the grid, and writes them to `positions` and `velocities`.
/// Returns the total number of boids that they saw.
#[inline(always)]
fn step_batch<S: Simd>(
    simd: S,
    grid: &Grid,
    steering: &Steering,
    mut first: usize,
    positions: &mut [Position],
    velocities: &mut [Velocity],
) -> u64 {
    let lanes = S::f32s::LEN;
    let mut sightings = 0;
    for (positions, velocities) in positions.chunks_mut(lanes).zip(velocities.chunks_mut(lanes)) {
        let (mut position, old_velocity) = load_motions(simd, grid.motions[first..first + lanes].as_flattened());
        let candidates = grid.neighbour_candidates(first..first + positions.len());
        let numbers = S::u32s::from_slice(simd, &grid.numbers[first..first + lanes]);

        let (mut velocity, seen_count) = steer_by_neighbours(candidates, position, old_velocity, steering);
        velocity.add_scaled(old_velocity.perpendicular(), wander_turn(numbers, steering));
        steer_by_surroundings(&mut velocity, position, steering);
        let velocity = regulate_speed(velocity, steering.speed);
        position.add_scaled(velocity, 1.0);

        let seen_count = seen_count.to_int::<S::i32s>();
        for (lane, (new_position, new_velocity)) in positions.iter_mut().zip(velocities).enumerate() {
            *new_position = Position(vec2(position.x[lane], position.y[lane]));
            *new_velocity = Velocity(vec2(velocity.x[lane], velocity.y[lane]));
            sightings += seen_count[lane] as u64;
        }
        first += lanes;
    }
    sightings
}

/// Loads one boid into each lane, and returns their positions and velocities. `floats` holds four numbers for each
/// boid: `x, y, velocity_x, velocity_y`.
#[inline(always)]
fn load_motions<S: Simd>(simd: S, floats: &[f32]) -> (WideVec2<S>, WideVec2<S>) {
    let lanes = S::f32s::LEN;
    let first = S::f32s::from_slice(simd, &floats[..lanes]);
    let second = S::f32s::from_slice(simd, &floats[lanes..2 * lanes]);
    let third = S::f32s::from_slice(simd, &floats[2 * lanes..3 * lanes]);
    let fourth = S::f32s::from_slice(simd, &floats[3 * lanes..]);

    // The first round separates x from y. The second separates positions from velocities.
    let (first_half_x, first_half_y) = first.deinterleave(second);
    let (second_half_x, second_half_y) = third.deinterleave(fourth);
    let (x, velocity_x) = first_half_x.deinterleave(second_half_x);
    let (y, velocity_y) = first_half_y.deinterleave(second_half_y);
    (WideVec2 { x, y }, WideVec2 { x: velocity_x, y: velocity_y })
}

/// Applies separation, cohesion and alignment to the boid in each lane. Returns each boid's new velocity, and how many
/// of the `candidates` were within its sight.
#[inline(always)]
fn steer_by_neighbours<S: Simd>(
    candidates: [&[Motion]; 3],
    position: WideVec2<S>,
    mut velocity: WideVec2<S>,
    steering: &Steering,
) -> (WideVec2<S>, S::f32s) {
    let simd = position.x.token();
    let zero = S::f32s::splat(simd, 0.0);
    let one = S::f32s::splat(simd, 1.0);
    let mut crowding = WideVec2 { x: zero, y: zero };
    let mut offset_sum = crowding;
    let mut velocity_sum = crowding;
    let mut count = zero;
    for row in candidates {
        for &[x, y, velocity_x, velocity_y] in row {
            let offset = WideVec2::splat(simd, x, y).minus(position);
            let distance_squared = offset.length_squared();
            let is_seen = distance_squared.simd_lt(steering.sight * steering.sight).select(one, zero);
            crowding.add_scaled(offset, is_seen / (distance_squared + steering.softness));
            offset_sum.add_if(offset, is_seen);
            velocity_sum.add_if(WideVec2::splat(simd, velocity_x, velocity_y), is_seen);
            count += is_seen;
        }
    }
    // The count can be zero, because a boid that was left out of a crowded square's sample does not see itself.
    let inverse_count = one / count.max(one);
    velocity.add_scaled(velocity_sum.minus(velocity.times(count)), inverse_count * steering.alignment);
    velocity.add_scaled(offset_sum, inverse_count * steering.cohesion);
    velocity.add_scaled(crowding, -steering.separation);
    (velocity, count)
}

/// Returns how sharply each boid turns sideways in this tick, as a fraction of its velocity. This makes the boids
/// weave.
///
/// `numbers` holds the identity of the boid in each SIMD lane. The turn is a sawtooth wave over time, whose starting
/// phase and rate come from a hash of that identity.
#[inline(always)]
fn wander_turn<S: Simd>(numbers: impl SimdInt<S, Element = u32, Signed = S::i32s>, steering: &Steering) -> S::f32s {
    let hash = numbers * GOLDEN_RATIO_HASH;
    let rate = (hash & WANDER_RATE_MASK) + MIN_WANDER_RATE;
    let phase = hash + rate * steering.tick;
    phase.cast_signed().to_float::<S::f32s>() * steering.wander
}

/// Steers each lane's `velocity` toward and around the leader, back into the room, and away from obstacles.
#[inline(always)]
fn steer_by_surroundings<S: Simd>(velocity: &mut WideVec2<S>, position: WideVec2<S>, steering: &Steering) {
    let simd = position.x.token();

    let to_leader = WideVec2::splat(simd, steering.leader.x, steering.leader.y).minus(position);
    let pull = S::f32s::splat(simd, steering.leader_pull) / to_leader.length_squared().sqrt().max(steering.orbit);
    velocity.add_scaled(to_leader, pull);
    velocity.add_scaled(to_leader.perpendicular(), pull * steering.swirl);

    let room = steering.room;
    let nearest_point_in_room =
        WideVec2 { x: position.x.max(room.min.x).min(room.max.x), y: position.y.max(room.min.y).min(room.max.y) };
    velocity.add_scaled(nearest_point_in_room.minus(position), steering.wall_push);

    for obstacle in &steering.obstacles {
        let away = position.minus(WideVec2::splat(simd, obstacle.centre.x, obstacle.centre.y));
        let is_inside = away.length_squared().simd_lt(obstacle.radius * obstacle.radius);
        if is_inside.any_true() {
            let distance = away.length_squared().sqrt();
            let depth = -distance + obstacle.radius;
            let mut pushed = *velocity;
            pushed.add_scaled(away, depth * steering.obstacle_push / distance.max(MIN_LENGTH));
            *velocity =
                WideVec2 { x: is_inside.select(pushed.x, velocity.x), y: is_inside.select(pushed.y, velocity.y) };
        }
    }
}

/// Brings each lane's speed a little nearer to `cruising_speed` and caps it, without changing its direction.
#[inline(always)]
fn regulate_speed<S: Simd>(velocity: WideVec2<S>, cruising_speed: f32) -> WideVec2<S> {
    let speed = velocity.length_squared().sqrt().max(MIN_LENGTH);
    let corrected = speed + (-speed + cruising_speed) * SPEED_CORRECTION;
    velocity.times(corrected.min(cruising_speed * TOP_SPEED_FACTOR) / speed)
}
