//! A spatial index that finds the possible neighbours of a boid quickly.
//!
//! How it works:
//!
//! 1. The flock's bounding box is cut into squares that are as wide as a boid can see. Each square is cut again into
//!    four tall, narrow cells. The cells are numbered row by row.
//! 2. A counting sort puts the boids in the order of their cells. Boids that are side by side in space are then side by
//!    side in the list.
//! 3. If a square holds more than [`CROWD_CAP`] boids, only an evenly spaced sample of them stays visible to other
//!    boids.
//! 4. The possible neighbours of a run of consecutive boids are then just three slices of the list: one from the row
//!    above, one from the same row, and one from the row below.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::components::{Number, Position, Velocity};
use crate::engine::ecs::World;

/// The most boids in one square that other boids can see.
pub const CROWD_CAP: usize = 32;

const CELLS_PER_SQUARE: usize = 4;
/// The number of lanes in the widest SIMD vector.
const MAX_LANES: usize = 16;
/// The grid has at most this many squares along a side. In total it has at most this many plus two for each boid.
const BASE_SQUARE_LIMIT: f32 = 4096.0;

/// A boid's position and velocity, as `[x, y, velocity_x, velocity_y]`.
pub type Motion = [f32; 4];

/// The position and size of the grid's cells.
#[derive(Clone, Copy, Default)]
struct GridGeometry {
    top_left: Vec2,
    cells_per_unit: Vec2,
    cells_per_row: usize,
    rows: usize,
}

impl GridGeometry {
    /// Fits a grid for finding neighbours around the `positions` of a flock's boids.
    ///
    /// The grid's squares are at least as wide as `sight`, the distance that a boid can see, and wider if there would
    /// be too many. Each square is cut into a few narrow cells, side by side.
    fn new(positions: &[Position], sight: f32) -> Self {
        let mut top_left = Vec2::MAX;
        let mut bottom_right = Vec2::MIN;
        for &Position(position) in positions {
            top_left = top_left.min(position);
            bottom_right = bottom_right.max(position);
        }
        let size = bottom_right - top_left;

        // The extra 1% absorbs rounding errors, which could otherwise put a neighbour two squares away.
        let side_for_sight = sight * 1.01;
        let side_for_total_limit = (size.element_product() / (BASE_SQUARE_LIMIT + 2.0 * positions.len() as f32)).sqrt();
        let side_for_length_limit = size.max_element() / BASE_SQUARE_LIMIT;
        let side = side_for_sight.max(side_for_total_limit).max(side_for_length_limit);

        let squares = (size / side).as_usizevec2() + 1;
        let cells_per_unit = vec2(CELLS_PER_SQUARE as f32, 1.0) / side;
        Self { top_left, cells_per_unit, cells_per_row: squares.x * CELLS_PER_SQUARE, rows: squares.y }
    }

    /// Returns the number of empty cells at each end of the list of cells. They let the grid look one row and one
    /// square beyond any boid without a bounds check.
    fn padding(&self) -> usize {
        self.cells_per_row + CELLS_PER_SQUARE
    }

    /// Returns the index of the cell that contains `position`.
    #[inline]
    fn cell_index(&self, position: Vec2) -> usize {
        let cell = ((position - self.top_left) * self.cells_per_unit).as_uvec2().as_usizevec2();
        self.padding() + cell.y.min(self.rows - 1) * self.cells_per_row + cell.x.min(self.cells_per_row - 1)
    }
}

/// Where one boid goes in the counting sort.
#[derive(Clone, Copy)]
struct SortKey {
    cell: u32,
    /// The number of earlier boids that are in the same cell.
    rank_in_cell: u32,
}

/// The boids sorted by cell. It is refilled every tick, and is kept between ticks only to reuse its memory.
#[derive(Default)]
pub struct Grid {
    /// Every boid, in the order of the cells, followed by enough padding to fill one more SIMD vector.
    pub motions: Vec<Motion>,
    /// The number of the boid at each index of `motions`.
    pub numbers: Vec<u32>,
    geometry: GridGeometry,
    /// The boids that other boids can see. It is empty if no square is crowded, and then all of `motions` can be seen.
    sample: Vec<Motion>,
    /// For each cell, the index of its first boid in the list of visible boids.
    cell_starts: Vec<u32>,
    /// One for each boid, in the order of the store.
    sort_keys: Vec<SortKey>,
}

/// A clone starts empty, because a grid holds nothing that the next tick needs.
impl Clone for Grid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Grid {
    /// Fills the grid with the boids of `world`, sorted by the cell that they are in, so that a boid's neighbours can
    /// be found quickly. `sight` is how far a boid can see.
    pub fn sort(&mut self, world: &mut World, sight: f32) {
        let Some((positions, _)) = world.columns_mut::<Position, Velocity>().next() else { return };
        self.geometry = GridGeometry::new(positions, sight);
        self.count_boids_in_cells(positions);

        self.motions.resize(world.len() + MAX_LANES, Motion::default());
        self.numbers.resize(world.len() + MAX_LANES, 0);
        let motions = &mut self.motions[..];
        let numbers = &mut self.numbers[..];
        let cell_starts = &self.cell_starts[..];
        let mut sort_keys = self.sort_keys.iter();
        // The store's iterator is a chain of chains, which `for_each` runs faster than a `for` loop does.
        world.iter().for_each(move |(Position(position), Velocity(velocity), Number(number))| {
            let Some(key) = sort_keys.next() else { return };
            let index = cell_starts[key.cell as usize] as usize + key.rank_in_cell as usize;
            motions[index] = [position.x, position.y, velocity.x, velocity.y];
            numbers[index] = number;
        });
        self.sample_crowded_squares();
    }

    /// Does the first half of the counting sort: finds each boid's cell, and where each cell starts in the sorted list.
    fn count_boids_in_cells(&mut self, positions: &[Position]) {
        let geometry = self.geometry;
        self.cell_starts.clear();
        self.cell_starts.resize(geometry.rows * geometry.cells_per_row + 2 * geometry.padding() + 1, 0);

        // At first, `cell_starts` holds the number of boids in each cell.
        let counts = &mut self.cell_starts[..];
        self.sort_keys.clear();
        self.sort_keys.extend(positions.iter().map(move |&Position(position)| {
            let cell = geometry.cell_index(position);
            let rank_in_cell = counts[cell];
            counts[cell] += 1;
            SortKey { cell: cell as u32, rank_in_cell }
        }));

        // A running total turns the counts into start indices.
        let mut total = 0;
        for entry in &mut self.cell_starts {
            let count = *entry;
            *entry = total;
            total += count;
        }
    }

    /// Chooses which boids stay visible in squares that hold more than [`CROWD_CAP`], to limit the work for each boid.
    ///
    /// The sample is the same for every boid that looks, so the result of a tick does not depend on the SIMD width.
    fn sample_crowded_squares(&mut self) {
        self.sample.clear();
        let mut squares = self.cell_starts.windows(CELLS_PER_SQUARE + 1).step_by(CELLS_PER_SQUARE);
        if squares.all(|starts| starts[CELLS_PER_SQUARE] - starts[0] <= CROWD_CAP as u32) {
            return;
        }
        let cell_count = self.cell_starts.len() - 1;
        for first_cell in (0..cell_count).step_by(CELLS_PER_SQUARE) {
            let old_square_start = self.cell_starts[first_cell] as usize;
            let old_square_end = self.cell_starts[first_cell + CELLS_PER_SQUARE] as usize;
            let new_square_start = self.sample.len();
            let boids = &self.motions[old_square_start..old_square_end];
            let is_crowded = boids.len() > CROWD_CAP;
            if is_crowded {
                self.sample.extend((0..CROWD_CAP).map(|pick| boids[pick * boids.len() / CROWD_CAP]));
            } else {
                self.sample.extend_from_slice(boids);
            }

            // The starts of this square's cells must now point into the sample.
            for start in &mut self.cell_starts[first_cell..first_cell + CELLS_PER_SQUARE] {
                let old_offset = *start as usize - old_square_start;
                let new_offset = if is_crowded { (old_offset * CROWD_CAP).div_ceil(boids.len()) } else { old_offset };
                *start = (new_square_start + new_offset) as u32;
            }
        }
        self.cell_starts[cell_count] = self.sample.len() as u32;
    }

    /// Returns the positions and velocities of the boids that may be neighbours of those at the indices `run` of
    /// `motions`.
    ///
    /// There is one slice from each of three rows of the grid: above, level with and below those boids. The slices do
    /// not overlap. They may also hold boids that are too far away to be neighbours.
    #[inline]
    pub fn neighbour_candidates(&self, run: Range<usize>) -> [&[Motion]; 3] {
        let geometry = &self.geometry;
        let visible = if self.sample.is_empty() { &self.motions } else { &self.sample };
        let first_boid_cell = geometry.cell_index(Vec2::from_slice(&self.motions[run.start]));
        let last_boid_cell = geometry.cell_index(Vec2::from_slice(&self.motions[run.end - 1]));

        // The cells to look at in the row above reach one square to the left of the run, and one square to its right.
        let first_cell = first_boid_cell - geometry.cells_per_row - CELLS_PER_SQUARE;
        let last_cell = last_boid_cell - geometry.cells_per_row + CELLS_PER_SQUARE;

        let mut rows = [&visible[..0]; 3];
        let mut end = 0;
        for (rows_down, row) in rows.iter_mut().enumerate() {
            let cell_starts = &self.cell_starts[rows_down * geometry.cells_per_row..];
            // In a sparse flock a run can span several rows, so a slice must not begin before the previous one ended.
            let start = end.max(cell_starts[first_cell] as usize);
            end = cell_starts[last_cell + 1] as usize;
            *row = &visible[start..end];
        }
        rows
    }
}
