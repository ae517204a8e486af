//! Measures how fast replays run, and how long a rewind into an hour of play takes beside stepping from the start.

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::screens::{Campaign, rewind_history};
use boxhop::{Buttons, kinds, step_with};

const TICKS_PER_HOUR: u32 = 216_000;
/// Each replay is played this many times, and the fastest counts.
const PLAYS: usize = 200;
/// A rewind is timed to every so many ticks. It is prime, so that the targets don't line up with the snapshots.
const REWIND_SPACING: usize = 211;

/// Runs `work`, and returns how long it took.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Converts `time` to milliseconds.
fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Prints a table of the slowest, the median and the fastest of the campaign's replays, in ticks a second.
fn print_replay_speeds() {
    let campaign = Campaign::built_in(&kinds::built_in()).unwrap();
    let mut speeds = Vec::new();
    for entry in &campaign.levels {
        let fastest = (0..PLAYS).map(|_| timed(|| entry.ghost.play(entry.level.clone(), |_| {}))).min().unwrap();
        let million_ticks_a_second = f64::from(entry.ghost.tape.ticks()) / fastest.as_secs_f64() / 1e6;
        speeds.push((million_ticks_a_second, &entry.key));
    }
    speeds.sort_by(|(one, _), (other, _)| one.total_cmp(other));

    println!("| the campaign's replays, headless | level | million ticks a second |\n| --- | --- | --- |");
    for (label, index) in [("slowest", 0), ("median", speeds.len() / 2), ("fastest", speeds.len() - 1)] {
        let (speed, name) = speeds[index];
        println!("| {label} | {name} | {speed:.1} |");
    }
}

/// Plays a busy level for an hour, and prints a table of how long it takes to go back to a tick of it.
fn print_rewind_times() {
    let level = format!("{}\n{}\n@{}\n{}", "e.".repeat(50), "##".repeat(50), "o".repeat(500), "#".repeat(700));
    let mut state = boxhop::start(&level).unwrap();
    let mut history = rewind_history(&state);
    for tick in 0..TICKS_PER_HOUR {
        let buttons = if tick % 400 < 6 { Buttons::RIGHT } else { Buttons::NONE };
        state = step_with(&state, buttons);
        history.record(buttons, &state);
    }

    let mut rewinds = Vec::new();
    for tick in (0..TICKS_PER_HOUR).step_by(REWIND_SPACING) {
        let mut copy = history.clone();
        rewinds.push(timed(|| copy.rewind_to(tick)));
    }
    rewinds.sort();
    let first_half = history.tape().inputs().take(TICKS_PER_HOUR as usize / 2);
    let from_the_start =
        timed(|| first_half.fold(history.start().clone(), |state, buttons| step_with(&state, buttons)));

    println!("| going to a tick of an hour with 50 walkers and 500 coins | ms |\n| --- | --- |");
    println!("| rewind, median of {} ticks | {:.2} |", rewinds.len(), millis(rewinds[rewinds.len() / 2]));
    println!("| rewind, slowest | {:.2} |", millis(rewinds[rewinds.len() - 1]));
    println!("| stepping from the start to the middle | {:.0} |", millis(from_the_start));
}

fn main() {
    print_replay_speeds();
    println!();
    print_rewind_times();
}
