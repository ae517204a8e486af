//! Runs boxhop and comparable libraries on the same work, and prints tables of times and ratios.

mod drawing;
mod flock;
mod store;

use std::{env, error::Error, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    match env::args().nth(1).as_deref() {
        Some("flock") => flock::compare(),
        Some("store") => store::compare(),
        Some("drawing") => drawing::compare()?,
        _ => return Err("name a comparison: flock, store or drawing".into()),
    }
    Ok(())
}

/// Times each of `jobs`, and returns the median number of seconds that one call of each takes.
///
/// The jobs take turns, so that a change in the machine's load affects them all alike. A turn is several calls, so that
/// most calls find the caches warm.
fn race(jobs: &mut [&mut dyn FnMut()], turns: usize, calls_in_a_turn: usize) -> Vec<f64> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..turns {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            for _ in 0..calls_in_a_turn {
                let start = Instant::now();
                job();
                times.push(start.elapsed().as_secs_f64());
            }
        }
    }
    times.into_iter().map(median).collect()
}

/// Returns the middle of `values` in sorted order, or the higher of the two middle ones.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
