//! Times three implementations of the flock that `boxhop flock --headless` runs, after checking that they agree.

mod hash_grid;
mod sorted_grid;
mod steering;

use std::num::NonZero;

use boxhop::glam::Vec2;
use boxhop::show::flock::{Boid, Flock};

use crate::race;
use hash_grid::HashGrid;
use sorted_grid::SortedGrid;

/// The name of each job that [`measure`] times, in order.
const NAMES: [&str; 5] = [
    "boxhop, one thread",
    "boxhop, two threads",
    "boxhop, one thread, all starting on one spot",
    "a branch-free scalar sorted grid",
    "hecs with a hash grid",
];

/// Times a tick of 10,000 and of 100,000 boids in each implementation, and prints a table.
pub fn compare() {
    let (few, _) = measure(10_000);
    let (many, neighbours) = measure(100_000);
    println!("| boids, {neighbours:.1} neighbours each; ms a tick | 10,000 | 100,000 | growth | times boxhop's |");
    println!("| --- | --- | --- | --- | --- |");
    for (name, (few, time)) in NAMES.iter().zip(few.iter().zip(&many)) {
        println!("| {name} | {:.2} | {:.2} | {:.1} | {:.1} |", few * 1e3, time * 1e3, time / few, time / many[0]);
    }
}

/// Times a flock of `count` boids. Returns the seconds that a tick takes for each of [`NAMES`], and the mean number of
/// neighbours that a boid has.
fn measure(count: usize) -> (Vec<f64>, f64) {
    let mut one_thread = Flock::benchmark(count);
    one_thread.threads = NonZero::new(1);
    let mut hash_grid = HashGrid::new(&one_thread);
    let mut sorted_grid = SortedGrid::new(&one_thread);

    one_thread.step(None);
    hash_grid.step();
    sorted_grid.step();
    assert_agrees(&one_thread, hash_grid.boids());
    assert_agrees(&one_thread, sorted_grid.boids());

    let mut two_threads = one_thread.clone();
    two_threads.threads = NonZero::new(2);
    let mut bunch = Flock::new(one_thread.rules, one_thread.boids().map(|boid| (Vec2::ZERO, boid.velocity)));
    bunch.threads = NonZero::new(1);
    let times = race(
        &mut [
            &mut || one_thread.step(None),
            &mut || two_threads.step(None),
            &mut || bunch.step(None),
            &mut || sorted_grid.step(),
            &mut || hash_grid.step(),
        ],
        15,
        8,
    );
    (times, one_thread.mean_neighbours())
}

/// Checks that each boid of `theirs` has almost the same velocity as the boid with the same number in `flock`.
fn assert_agrees(flock: &Flock, mut theirs: Vec<Boid>) {
    theirs.sort_by_key(|boid| boid.number);
    let agrees = |ours: Boid| ours.velocity.abs_diff_eq(theirs[ours.number as usize].velocity, 1e-3);
    assert!(flock.boids().all(agrees), "another implementation gave different velocities");
}
