//! Boids sorted by place, so that those near a run of boids are three runs of the same list.
//!
//! The flock's bounding box is cut into squares as wide as a boid can see, and each square into four upright cells.
//! Cells are numbered along each row in turn, and a counting sort puts the boids in that order.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::components::{Number, Position, Velocity};
use crate::engine::ecs::World;

/// The most boids of one square that are heeded.
pub const CROWD_CAP: usize = 32;

const CELLS_IN_A_SQUARE: usize = 4;
/// The lanes of the widest vector.
pub const MOST_LANES: usize = 16;
/// Squares grow before there are more than this many along a side, or this many and two for each boid in all.
const SPARE_SQUARES: f32 = 4096.0;

/// Position, then velocity.
pub type Motion = [f32; 4];

#[derive(Clone, Copy, Default)]
struct Lattice {
    corner: Vec2,
    cells_per_unit: Vec2,
    cells_in_a_row: usize,
    rows: usize,
}

impl Lattice {
    fn new(positions: &[Position], sight: f32) -> Self {
        let widen = |(min, max): (Vec2, Vec2), &Position(at)| (min.min(at), max.max(at));
        let (corner, far_corner) = positions.iter().fold((Vec2::MAX, Vec2::MIN), widen);
        let size = far_corner - corner;
        let side_in_budget = (size.element_product() / (SPARE_SQUARES + 2.0 * positions.len() as f32)).sqrt();
        // The hundredth is for rounding: a neighbour must never land two squares away.
        let side = (sight * 1.01).max(side_in_budget).max(size.max_element() / SPARE_SQUARES);
        let squares = (size / side).as_usizevec2() + 1;
        let cells_per_unit = vec2(CELLS_IN_A_SQUARE as f32, 1.0) / side;
        Self { corner, cells_per_unit, cells_in_a_row: squares.x * CELLS_IN_A_SQUARE, rows: squares.y }
    }

    /// Empty cells at each end of the list, so that the cells round any boid exist.
    fn margin(&self) -> usize {
        self.cells_in_a_row + CELLS_IN_A_SQUARE
    }

    #[inline(always)]
    fn cell(&self, at: Vec2) -> usize {
        let place = ((at - self.corner) * self.cells_per_unit).as_uvec2().as_usizevec2();
        self.margin() + place.y.min(self.rows - 1) * self.cells_in_a_row + place.x.min(self.cells_in_a_row - 1)
    }
}

/// Working space, filled anew each tick.
#[derive(Default)]
pub struct Grid {
    /// Every boid in the order of the cells, then padding to fill a vector.
    pub motions: Vec<Motion>,
    /// The number of each of `motions`.
    pub numbers: Vec<u32>,
    lattice: Lattice,
    /// The boids that can be seen, if a square is too crowded for that to be all of them.
    thinned: Vec<Motion>,
    /// Where each cell's boids start among those that can be seen.
    starts: Vec<u32>,
    /// Each boid's cell, and how many came to that cell before it.
    arrivals: Vec<(u32, u32)>,
}

/// It holds nothing that outlasts a tick, so a clone needn't copy it.
impl Clone for Grid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Grid {
    pub fn sort(&mut self, world: &mut World, sight: f32) {
        let Some((positions, _)) = world.columns_mut::<Position, Velocity>().next() else { return };
        self.lattice = Lattice::new(positions, sight);
        self.count(positions);

        self.motions.resize(world.len() + MOST_LANES, Motion::default());
        self.numbers.resize(world.len() + MOST_LANES, 0);
        let (motions, numbers, starts) = (&mut self.motions[..], &mut self.numbers[..], &self.starts[..]);
        let mut arrivals = self.arrivals.iter();
        world.iter().for_each(move |(Position(at), Velocity(velocity), Number(number))| {
            let Some(&(cell, earlier)) = arrivals.next() else { return };
            let place = starts[cell as usize] as usize + earlier as usize;
            (motions[place], numbers[place]) = ([at.x, at.y, velocity.x, velocity.y], number);
        });
        self.thin();
    }

    fn count(&mut self, positions: &[Position]) {
        let lattice = self.lattice;
        self.starts.clear();
        self.starts.resize(lattice.rows * lattice.cells_in_a_row + 2 * lattice.margin() + 1, 0);
        let counts = &mut self.starts[..];
        self.arrivals.clear();
        self.arrivals.extend(positions.iter().map(move |&Position(at)| {
            let cell = lattice.cell(at);
            counts[cell] += 1;
            (cell as u32, counts[cell] - 1)
        }));
        self.starts.iter_mut().fold(0, |total, count| total + std::mem::replace(count, total));
    }

    /// Hides all but an even sample of each crowded square, which bounds the work for a boid. Whether a boid is hidden
    /// doesn't depend on who looks, so the width of a vector can't change the outcome.
    fn thin(&mut self) {
        self.thinned.clear();
        let mut squares = self.starts.windows(CELLS_IN_A_SQUARE + 1).step_by(CELLS_IN_A_SQUARE);
        if squares.all(|square| square[CELLS_IN_A_SQUARE] - square[0] <= CROWD_CAP as u32) {
            return;
        }
        let end = self.starts.len() - 1;
        for square in (0..end).step_by(CELLS_IN_A_SQUARE) {
            let (first, kept_before) = (self.starts[square] as usize, self.thinned.len());
            let crowd = &self.motions[first..self.starts[square + CELLS_IN_A_SQUARE] as usize];
            let crowded = crowd.len() > CROWD_CAP;
            if crowded {
                self.thinned.extend((0..CROWD_CAP).map(|pick| crowd[pick * crowd.len() / CROWD_CAP]));
            } else {
                self.thinned.extend_from_slice(crowd);
            }
            for start in &mut self.starts[square..square + CELLS_IN_A_SQUARE] {
                let before = *start as usize - first;
                *start =
                    (kept_before + if crowded { (before * CROWD_CAP).div_ceil(crowd.len()) } else { before }) as u32;
            }
        }
        self.starts[end] = self.thinned.len() as u32;
    }

    /// Every boid that one of a run of `motions` can see, and some more: each once, in the list's order.
    #[inline(always)]
    pub fn near(&self, run: Range<usize>) -> [&[Motion]; 3] {
        let visible = if self.thinned.is_empty() { &self.motions } else { &self.thinned };
        let first = self.lattice.cell(Vec2::from_slice(&self.motions[run.start])) - self.lattice.margin();
        let last = self.lattice.cell(Vec2::from_slice(&self.motions[run.end - 1])) - self.lattice.cells_in_a_row;
        let (mut rows, mut end) = ([&visible[..0]; 3], 0);
        for (index, row) in rows.iter_mut().enumerate() {
            let starts = &self.starts[index * self.lattice.cells_in_a_row..];
            // In a thin flock a run can be longer than a row, and then the three would overlap.
            let start = end.max(starts[first] as usize);
            end = starts[last + CELLS_IN_A_SQUARE + 1] as usize;
            *row = &visible[start..end];
        }
        rows
    }
}
