//! boxhop's own method, without SIMD: a counting sort into narrow cells, and an inner loop with no branch.

use boxhop::glam::{Vec2, vec2};
use boxhop::show::flock::{Boid, Flock};

use super::steering::{Seen, Steering};

/// A cell is as tall as a boid's sight, and this many cells side by side are as wide as it.
const CELLS_PER_SIGHT: usize = 4;

/// Boids, and the working space for sorting them by cell.
pub struct SortedGrid {
    boids: Vec<Boid>,
    sorted: Vec<Boid>,
    cells: Vec<u32>,
    starts: Vec<u32>,
    steering: Steering,
}

impl SortedGrid {
    /// Copies the boids and the rules of `flock`.
    pub fn new(flock: &Flock) -> Self {
        let boids: Vec<Boid> = flock.boids().collect();
        Self { sorted: boids.clone(), boids, cells: Vec::new(), starts: Vec::new(), steering: Steering::new(flock) }
    }

    /// Sorts the boids by cell, and then moves each by one tick, looking for its neighbours in three rows of cells.
    pub fn step(&mut self) {
        let Self { boids, sorted, cells, starts, steering } = self;
        let widen = |(min, max): (Vec2, Vec2), boid: &Boid| (min.min(boid.position), max.max(boid.position));
        let (min, max) = boids.iter().fold((Vec2::MAX, Vec2::MIN), widen);
        let per_unit = vec2(CELLS_PER_SIGHT as f32, 1.0) / (1.01 * steering.rules.sight);
        let place = |at: Vec2| ((at - min) * per_unit).as_uvec2().as_usizevec2();
        let row = place(max).x + 1 + 2 * CELLS_PER_SIGHT;
        let cell_of = |at: Vec2| (place(at).y + 1) * row + place(at).x + CELLS_PER_SIGHT;

        // A counting sort: afterwards, `starts` has the index in `sorted` of the first boid of each cell.
        cells.clear();
        cells.extend(boids.iter().map(|boid| cell_of(boid.position) as u32));
        starts.clear();
        starts.resize((place(max).y + 3) * row + 1, 0);
        for &cell in cells.iter() {
            starts[cell as usize] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        for (boid, &cell) in boids.iter().zip(cells.iter()) {
            starts[cell as usize] -= 1;
            sorted[starts[cell as usize] as usize] = *boid;
        }

        for (next, boid) in boids.iter_mut().zip(sorted.iter()) {
            let home = cell_of(boid.position);
            let mut seen = Seen::default();
            for middle in [home - row, home, home + row] {
                for other in
                    &sorted[starts[middle - CELLS_PER_SIGHT] as usize..starts[middle + CELLS_PER_SIGHT + 1] as usize]
                {
                    let offset = other.position - boid.position;
                    steering.add_neighbour(&mut seen, offset, other.velocity, f32::from(steering.sees(offset)));
                }
            }
            *next = steering.fly(*boid, &seen);
        }
        steering.tick += 1;
    }

    /// Lists the boids, in no particular order.
    pub fn boids(&self) -> Vec<Boid> {
        self.boids.clone()
    }
}
