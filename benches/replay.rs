//! How fast replays run, and how long going back in an hour of play takes, beside stepping from the start.

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::screens::{Campaign, rewind_history};
use boxhop::{Buttons, kinds, step_with};

const HOUR: u32 = 216_000;

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn main() {
    let mut rates: Vec<(f64, String)> = (Campaign::built_in(&kinds::built_in()).unwrap().levels.iter())
        .map(|course| {
            let fastest = (0..200).map(|_| timed(|| course.ghost.play(course.level.clone(), |_| {}))).min().unwrap();
            (f64::from(course.ghost.tape.ticks()) / fastest.as_secs_f64() / 1e6, course.key.clone())
        })
        .collect();
    rates.sort_by(|one, other| one.0.total_cmp(&other.0));
    println!("| the campaign's replays, headless | level | million ticks a second |\n| --- | --- | --- |");
    for (label, (rate, name)) in
        [("slowest", &rates[0]), ("median", &rates[rates.len() / 2]), ("fastest", &rates[rates.len() - 1])]
    {
        println!("| {label} | {name} | {rate:.1} |");
    }

    let level = format!("{}\n{}\n@{}\n{}", "e.".repeat(50), "##".repeat(50), "o".repeat(500), "#".repeat(700));
    let mut state = boxhop::start(&level).unwrap();
    let mut past = rewind_history(&state);
    for tick in 0..HOUR {
        let buttons = if tick % 400 < 6 { Buttons::RIGHT } else { Buttons::NONE };
        state = step_with(&state, buttons);
        past.record(buttons, &state);
    }
    let going_back = |tick| {
        let mut copy = past.clone();
        timed(|| copy.rewind_to(tick))
    };
    let mut times: Vec<Duration> = (0..HOUR).step_by(211).map(going_back).collect();
    times.sort();
    let from_the_start = timed(|| {
        past.tape()
            .inputs()
            .take(HOUR as usize / 2)
            .fold(past.start().clone(), |state, buttons| step_with(&state, buttons))
    });
    let millis = |time: Duration| time.as_secs_f64() * 1000.0;
    println!("\n| going to a tick of an hour with 50 walkers and 500 coins | ms |\n| --- | --- |");
    println!("| rewind, median of {} ticks | {:.2} |", times.len(), millis(times[times.len() / 2]));
    println!("| rewind, slowest | {:.2} |", millis(times[times.len() - 1]));
    println!("| stepping from the start to the middle | {:.0} |", millis(from_the_start));
}
