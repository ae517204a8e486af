//! `boxhop flock`.

use std::num::{IntErrorKind, NonZero};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::arguments::ScreenArguments;
use super::output;
use crate::rules::Problem;
use crate::screens::FlockToy;
use crate::show::flock::Flock;

const MOST_BOIDS: usize = 1_000_000;
const HEADLESS_BOIDS: usize = 10_000;
const HEADLESS_TICKS: u64 = 100;

/// The flock toy: boids that follow the mouse round obstacles
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boxhop flock\n  boxhop flock --boids 100000 --headless --threads 1 --json")]
pub struct Arguments {
    /// How many, up to 1,000,000 [default: what suits the screen; headless, 10,000]
    #[arg(long, value_name = "N", value_parser = count_of_boids)]
    boids: Option<usize>,
    /// No window: time boids scattered evenly from a fixed seed, about 20 neighbours each
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks [default: never; headless, 100]
    #[arg(long, value_name = "N", value_parser = one_or_more::<NonZero<u64>>)]
    ticks: Option<NonZero<u64>>,
    /// The most threads for a tick [default: one a core]
    #[arg(long, value_name = "N", value_parser = one_or_more::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Print the result as a JSON line; implies --headless
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    screen: ScreenArguments,
}

fn count_of_boids(text: &str) -> Result<usize, &'static str> {
    match text.parse().map_err(|cause: std::num::ParseIntError| *cause.kind()) {
        Ok(count @ 1..=MOST_BOIDS) => Ok(count),
        Ok(1..) | Err(IntErrorKind::PosOverflow) => Err("the limit is 1,000,000 boids"),
        _ => Err("give a number from 1 to 1000000, in digits alone"),
    }
}

fn one_or_more<N: FromStr>(text: &str) -> Result<N, &'static str> {
    text.parse().or(Err("give a whole number, 1 or more"))
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Problem> {
    if arguments.headless || arguments.json {
        time_a_flock(arguments)?;
    } else {
        let toy = FlockToy::new(arguments.boids, arguments.threads, arguments.ticks);
        // The toy makes no sound, so it needs no sound device.
        let silent = ScreenArguments { mute: true, ..arguments.screen.clone() };
        let (toy, showing) = silent.show("boxhop: flock", toy)?;
        arguments.screen.report(&showing, toy.ticks())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn time_a_flock(arguments: &Arguments) -> Result<(), Problem> {
    let boids = arguments.boids.unwrap_or(HEADLESS_BOIDS);
    let ticks = arguments.ticks.map_or(HEADLESS_TICKS, NonZero::get);
    let mut flock = Flock::benchmark(boids);
    flock.threads = arguments.threads;
    let (mut times, mut neighbours) = (Vec::<Duration>::new(), 0.0);
    for _ in 0..ticks {
        let start = Instant::now();
        flock.step(None);
        times.push(start.elapsed());
        neighbours += flock.mean_neighbours();
    }
    times.sort_unstable();
    let millis = times[times.len() / 2].as_nanos() as f64 / 1e6;
    let (neighbours, checksum) = (neighbours / ticks as f64, format!("{:016x}", flock.checksum()));
    if arguments.json {
        output::print(serde_json::json!({
            "boids": boids, "ticks": ticks, "neighbours": neighbours, "millis_per_tick": millis, "checksum": checksum,
        }))
    } else {
        output::print(format!(
            "boids {boids}, ticks {ticks}, neighbours {neighbours:.1}, {millis:.3} ms a tick, checksum {checksum}"
        ))
    }
}
