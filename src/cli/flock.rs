//! `boxhop flock`: runs or times the flocking toy.

use std::num::{IntErrorKind, NonZero};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Instant;

use serde::Serialize;

use super::console;
use super::screen::ScreenArguments;
use crate::rules::Problem;
use crate::screens::FlockToy;
use crate::show::flock::Flock;

const MAX_BOIDS: usize = 1_000_000;
const DEFAULT_HEADLESS_BOIDS: usize = 10_000;
const DEFAULT_HEADLESS_TICKS: u64 = 100;

/// Run the flocking toy, in which boids follow the mouse around obstacles
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boxhop flock
  boxhop flock --boids 100000 --headless --threads 1 --json")]
pub struct Arguments {
    /// The number of boids, up to 1,000,000 [default: enough to suit the screen; 10,000 with --headless]
    #[arg(long, value_name = "N", value_parser = parse_boid_count)]
    boids: Option<usize>,
    /// Open no window, and time the simulation. The boids start from a fixed seed, with about 20 neighbours each
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks [default: no limit; 100 with --headless]
    #[arg(long, value_name = "N", value_parser = parse_positive::<NonZero<u64>>)]
    ticks: Option<NonZero<u64>>,
    /// The largest number of threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_positive::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Print the timing as a line of JSON. This implies --headless
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    screen: ScreenArguments,
}

/// Why a number given to `boxhop flock` can't be used.
#[derive(Debug)]
pub enum FlockNumberError {
    TooManyBoids,
    NotABoidCount,
    NotPositive,
}

impl std::error::Error for FlockNumberError {}

/// The result of `boxhop flock --headless`. The fields' names are those of its JSON.
#[derive(Serialize)]
pub struct FlockTiming {
    pub boids: usize,
    pub ticks: u64,
    /// The mean number of neighbours that a boid had.
    pub neighbours: f64,
    /// The median time of a tick.
    pub millis_per_tick: f64,
    /// A hash of the flock's final state, in hexadecimal.
    pub checksum: String,
}

/// Parses the value of `--boids`, which must be from 1 to [`MAX_BOIDS`].
fn parse_boid_count(text: &str) -> Result<usize, FlockNumberError> {
    match text.parse() {
        Ok(count @ 1..=MAX_BOIDS) => Ok(count),
        Ok(1..) => Err(FlockNumberError::TooManyBoids),
        Err(cause) if *cause.kind() == IntErrorKind::PosOverflow => Err(FlockNumberError::TooManyBoids),
        _ => Err(FlockNumberError::NotABoidCount),
    }
}

/// Parses an option's value as a `NonZero` integer, with a friendlier error than the standard library's.
fn parse_positive<N: FromStr>(text: &str) -> Result<N, FlockNumberError> {
    text.parse().map_err(|_| FlockNumberError::NotPositive)
}

/// Shows the flocking toy until the user quits or, with `--headless` or `--json`, times it and prints the result.
pub fn run(arguments: &Arguments) -> Result<ExitCode, Problem> {
    if arguments.json {
        console::print_line(serde_json::json!(time_flock(arguments)))?;
    } else if arguments.headless {
        console::print_line(time_flock(arguments))?;
    } else {
        let toy = FlockToy::new(arguments.boids, arguments.threads, arguments.ticks);
        // The toy makes no sound, so there is no need to open a sound device.
        let silent = ScreenArguments { mute: true, ..arguments.screen.clone() };
        let (toy, session) = silent.show("boxhop: flock", toy)?;
        arguments.screen.print_stats(&session, toy.ticks())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Simulates a flock with no window, and measures how long its ticks take.
fn time_flock(arguments: &Arguments) -> FlockTiming {
    let boids = arguments.boids.unwrap_or(DEFAULT_HEADLESS_BOIDS);
    let ticks = arguments.ticks.map_or(DEFAULT_HEADLESS_TICKS, NonZero::get);
    let mut flock = Flock::benchmark(boids);
    flock.threads = arguments.threads;

    let mut tick_times = Vec::new();
    let mut neighbours_sum = 0.0;
    for _ in 0..ticks {
        let began = Instant::now();
        flock.step(None);
        tick_times.push(began.elapsed());
        neighbours_sum += flock.mean_neighbours();
    }
    tick_times.sort_unstable();
    let median_time = tick_times[tick_times.len() / 2];
    FlockTiming {
        boids,
        ticks,
        neighbours: neighbours_sum / ticks as f64,
        millis_per_tick: median_time.as_nanos() as f64 / 1e6,
        checksum: format!("{:016x}", flock.checksum()),
    }
}
