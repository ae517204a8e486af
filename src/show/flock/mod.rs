//! Flocks of boids: simulated birds that steer by separation, cohesion and alignment, avoid obstacles and follow a
//! leader.
//!
//! Lengths are in picture units, and times are in ticks. A flock is only decoration. It uses floating-point numbers, so
//! nothing that decides the outcome of a game may depend on it.
//!
//! ```
//! use boxhop::glam::vec2;
//! use boxhop::show::flock::Flock;
//!
//! let mut fireflies = Flock::around(vec2(0.0, 100.0), 40.0, 50, 7);
//! for tick in 0..60 {
//!     let leader = vec2(tick as f32 * 3.0, 100.0);
//!     fireflies.step(Some(leader));
//!     assert!(fireflies.boids().all(|boid| boid.position.distance(leader) < 40.1));
//! }
//! ```

mod all_pairs;
mod components;
mod grid;
mod leash;
mod rules;
mod simd;
mod steering;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};
use std::{fmt, hash::Hasher, num::NonZero, sync::LazyLock, thread};

use fearless_simd::Level;
use glam::{Vec2, vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::engine::Rect;
use crate::engine::ecs::World;
use components::{Number, Position, Towed, Velocity};
use grid::Grid;
use leash::Leash;
pub use rules::{Obstacle, Rules};
use steering::Steering;

/// With fewer boids than this for each thread, starting the threads costs more time than they save.
const MIN_BOIDS_PER_THREAD: usize = 8192;
static CORE_COUNT: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// A snapshot of one member of a [`Flock`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Boid {
    /// The boid's identity, counted from 0. It never changes, so it can be used to give each boid its own colour.
    pub number: u32,
    /// Where the boid is.
    pub position: Vec2,
    /// How far the boid moved in the last tick.
    pub velocity: Vec2,
}

impl Boid {
    /// Returns where to draw the boid in a frame between two ticks. A `tick_fraction` of 0 gives its position at the
    /// previous tick, and 1 gives its current position.
    pub fn between_ticks(self, tick_fraction: f32) -> Vec2 {
        self.position - self.velocity * (1.0 - tick_fraction)
    }
}

/// A group of boids, with everything that steers them.
///
/// Stepping is deterministic: the same flock and the same leader always give the same next flock, bit for bit.
#[derive(Clone)]
pub struct Flock {
    /// How the boids fly.
    pub rules: Rules,
    /// The discs that the boids fly around.
    pub obstacles: Vec<Obstacle>,
    /// A rectangle that the boids turn back into when they leave it.
    pub room: Option<Rect>,
    /// The most threads that one tick may use. `None` means one for each core. A flock of fewer than 16,384 boids never
    /// starts a thread.
    pub threads: Option<NonZero<usize>>,
    world: World,
    /// The point that the boids' stored positions are relative to. It follows the leader if there is a leash.
    origin: Vec2,
    leash: Option<Leash>,
    tick: u32,
    /// The total number of boids that the boids saw in the last tick, counting each boid as seeing itself.
    sightings: u64,
    grid: Grid,
}

impl Flock {
    /// The most boids that a boid looks at in one square of the neighbour grid. It allows about 100 neighbours in all.
    ///
    /// A square is normally as wide as a boid can see. Squares are wider if the flock is so spread out that there would
    /// be more than 4,096 squares plus two for each boid.
    pub const CROWD_CAP: usize = grid::CROWD_CAP;

    /// Creates a flock with one boid for each `(position, velocity)` pair in `boids`.
    pub fn new(rules: Rules, boids: impl IntoIterator<Item = (Vec2, Vec2)>) -> Self {
        let mut world = World::default();
        for (number, (position, velocity)) in (0..).zip(boids) {
            world.spawn((Position(position), Velocity(velocity), Number(number)));
        }
        Self {
            rules,
            obstacles: Vec::new(),
            room: None,
            threads: None,
            world,
            origin: Vec2::ZERO,
            leash: None,
            tick: 0,
            sightings: 0,
            grid: Grid::default(),
        }
    }

    /// Creates `count` boids that are scattered evenly over `room` and stay inside it. Their sight is chosen so that
    /// each has about 20 neighbours.
    pub fn scattered(room: Rect, count: usize, seed: u64) -> Self {
        // The aim is 21 neighbours, because boids near a wall have fewer and bring the mean down.
        let sight =
            sight_for_neighbours(21.0, count, room.size().element_product()).min(room.size().min_element() / 8.0);
        // With the normal weights the boids would form clusters, and have more neighbours.
        let rules = Rules { separation: 2.0, cohesion: 0.5, alignment: 1.5, ..Rules::new(sight, 0.4 * sight.sqrt()) };
        let boids = random_boids(count, seed, rules.speed, |random| room.min + random * room.size());
        Self { room: Some(room), ..Self::new(rules, boids) }
    }

    /// Creates the flock that `boxhop flock --headless` times. It is scattered from a fixed seed, in a room whose area
    /// is proportional to `count`.
    pub fn benchmark(count: usize) -> Self {
        let side = 12.5 * (count.max(1) as f32).sqrt();
        Self::scattered(Rect::new(0.0, 0.0, side, side), count, 1)
    }

    /// Creates `count` boids that circle a leader and stay within `radius` of it, however fast it moves.
    pub fn around(leader: Vec2, radius: f32, count: usize, seed: u64) -> Self {
        let sight = sight_for_neighbours(6.0, count, PI * radius * radius).min(radius);
        let normal = Rules::new(sight, 0.17 * radius.sqrt());
        let rules =
            Rules { separation: 0.5, cohesion: 0.5, alignment: 0.4, wander: 1.25, orbit: 0.5 * radius, ..normal };
        let point_in_disc = |random: Vec2| Vec2::from_angle(random.x * TAU) * random.y.sqrt() * 0.8 * radius;
        let boids = random_boids(count, seed, rules.speed, point_in_disc);
        Self { origin: leader, leash: Some(Leash::new(radius)), ..Self::new(rules, boids) }
    }

    /// Advances the flock by one tick. If there is a `leader`, the boids fly toward that point.
    pub fn step(&mut self, leader: Option<Vec2>) {
        let threads = match self.len() / MIN_BOIDS_PER_THREAD {
            0 | 1 => 1,
            useful_threads => useful_threads.min(self.threads.map_or_else(|| *CORE_COUNT, NonZero::get)),
        };
        self.step_using(leader, |world, grid, steering| simd::step(world, grid, steering, Level::new(), threads));
    }

    /// Advances the flock by one tick, comparing every boid with every other, which takes quadratic time.
    ///
    /// The result matches that of [`step`](Self::step) apart from rounding, unless some square of the neighbour grid
    /// holds more than [`CROWD_CAP`](Self::CROWD_CAP) boids.
    pub fn step_all_pairs(&mut self, leader: Option<Vec2>) {
        self.step_using(leader, |world, _, steering| all_pairs::step(world, steering));
    }

    /// Advances the flock by one tick. `move_boids` flies the boids and returns how many boids they saw in total. If
    /// the flock has a leash, which is a limit on its distance from the leader, the boids are then dragged after the
    /// leader.
    fn step_using(&mut self, leader: Option<Vec2>, move_boids: impl FnOnce(&mut World, &mut Grid, &Steering) -> u64) {
        let leader = leader.filter(|leader| leader.is_finite());
        let new_origin = match leader {
            Some(leader) if self.leash.is_some() => leader,
            _ => self.origin,
        };
        let steering = Steering::new(self.rules, &self.obstacles, self.room, self.tick, leader, new_origin);
        self.sightings = move_boids(&mut self.world, &mut self.grid, &steering);
        if let Some(leash) = &mut self.leash {
            leash.tow(&mut self.world, new_origin - self.origin);
        }
        self.origin = new_origin;
        self.tick = self.tick.wrapping_add(1);
    }

    /// Iterates over the boids. Their order changes from tick to tick, so use [`Boid::number`] to tell them apart.
    pub fn boids(&self) -> impl Iterator<Item = Boid> {
        let origin = self.origin;
        self.world.iter().map(move |components: (Number, Position, Velocity, Option<Towed>)| {
            let (Number(number), Position(offset), Velocity(own_velocity), towed) = components;
            let velocity = towed.map_or(own_velocity, |Towed(towed)| own_velocity + towed);
            Boid { number, position: origin + offset, velocity }
        })
    }

    /// Returns the number of boids.
    pub fn len(&self) -> usize {
        self.world.len()
    }

    /// Returns whether the flock has no boids.
    pub fn is_empty(&self) -> bool {
        self.world.is_empty()
    }

    /// Returns the mean number of other boids that a boid saw in the last tick.
    pub fn mean_neighbours(&self) -> f64 {
        // One is subtracted because each boid also sees itself.
        (self.sightings as f64 / self.len().max(1) as f64 - 1.0).max(0.0)
    }

    /// Returns an FNV-1a hash of the number, position and velocity of every boid.
    pub fn checksum(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for Boid { number, position, velocity } in self.boids() {
            hasher.write(&number.to_le_bytes());
            for value in [position.x, position.y, velocity.x, velocity.y] {
                hasher.write(&value.to_le_bytes());
            }
        }
        hasher.finish()
    }
}

impl fmt::Debug for Flock {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Flock").field("len", &self.len()).field("rules", &self.rules).finish_non_exhaustive()
    }
}

/// Returns how far a boid must see to have the given number of `neighbours`, if `count` boids are spread evenly over
/// `area`.
fn sight_for_neighbours(neighbours: f32, count: usize, area: f32) -> f32 {
    (neighbours * area / (PI * count as f32)).sqrt()
}

/// Generates `count` pairs of a position and a velocity. Each velocity has the given `speed` and a random direction.
/// `to_position` turns a random point of the unit square into a position.
fn random_boids(
    count: usize,
    seed: u64,
    speed: f32,
    to_position: impl Fn(Vec2) -> Vec2,
) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut generator = Pcg32::seed_from_u64(seed);
    let mut random_point = move || vec2(generator.next_u32() as f32, generator.next_u32() as f32) / u32::MAX as f32;
    (0..count).map(move |_| {
        let position = to_position(random_point());
        // This avoids sine and cosine, whose last bits differ between systems and would change the checksum.
        let direction = (random_point() - 0.5).normalize_or(Vec2::X);
        (position, direction * speed)
    })
}
