//! A flock as it is usually written with an entity-component library: a spatial hash that is refilled every tick.

use boxhop::glam::{IVec2, Vec2, ivec2};
use boxhop::show::flock::{Boid, Flock};
use rustc_hash::FxHashMap;

use super::steering::{Seen, Steering};

struct Position(Vec2);
struct Velocity(Vec2);

/// Boids in a hecs world, with a hash map from each square of space to the boids in it.
pub struct HashGrid {
    world: hecs::World,
    /// Copies of positions and velocities, so that finding a neighbour takes no look-up in the world.
    cells: FxHashMap<IVec2, Vec<(Vec2, Vec2)>>,
    steering: Steering,
}

impl HashGrid {
    /// Copies the boids and the rules of `flock`.
    pub fn new(flock: &Flock) -> Self {
        let world = flock.boids().map(|boid| (Position(boid.position), Velocity(boid.velocity), boid.number)).collect();
        Self { world, cells: FxHashMap::default(), steering: Steering::new(flock) }
    }

    /// Moves every boid by one tick, looking for its neighbours in its own square and the eight around it.
    pub fn step(&mut self) {
        let Self { world, cells, steering } = self;
        let cell_of = |at: Vec2| (at / steering.rules.sight).floor().as_ivec2();
        cells.values_mut().for_each(Vec::clear);
        for (position, velocity) in world.query_mut::<(&Position, &Velocity)>() {
            cells.entry(cell_of(position.0)).or_default().push((position.0, velocity.0));
        }
        for (position, velocity, &number) in world.query_mut::<(&mut Position, &mut Velocity, &u32)>() {
            let home = cell_of(position.0);
            let mut seen = Seen::default();
            for y in -1..2 {
                for x in -1..2 {
                    let Some(cell) = cells.get(&(home + ivec2(x, y))) else { continue };
                    for &(there, theirs) in cell {
                        if steering.sees(there - position.0) {
                            steering.add_neighbour(&mut seen, there - position.0, theirs, 1.0);
                        }
                    }
                }
            }
            let boid = steering.fly(Boid { number, position: position.0, velocity: velocity.0 }, &seen);
            position.0 = boid.position;
            velocity.0 = boid.velocity;
        }
        steering.tick += 1;
    }

    /// Lists the boids, in no particular order.
    pub fn boids(&mut self) -> Vec<Boid> {
        let boids = self.world.query_mut::<(&Position, &Velocity, &u32)>().into_iter();
        boids.map(|(position, velocity, &number)| Boid { number, position: position.0, velocity: velocity.0 }).collect()
    }
}
