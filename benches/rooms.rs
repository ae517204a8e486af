//! Measures what a world of joined rooms costs beside one of its rooms, and what a crowd in one room costs.

#[path = "../tests/common/rooms.rs"]
mod rooms;

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::check::playtest::playtest;
use boxhop::check::{Options, check};
use boxhop::{Buttons, GameState, step_with};

const ROOM_WIDTH: usize = 40;
/// Each piece of work is repeated for this long, and the fastest try counts.
const TIME_PER_MEASUREMENT: Duration = Duration::from_secs(2);
const PLAYTEST_BUDGET: Duration = Duration::from_secs(30);

/// Returns the rows of a room of 40 x 23 with two pits of spikes, a ledge and four walkers. The characters `left_end` and
/// `right_end` stand on the floor at its two ends.
fn room_grid(left_end: char, right_end: char) -> String {
    let air = ".".repeat(ROOM_WIDTH);
    let mut rows = vec![air.clone(); 17];
    rows.extend([
        ".................e...e..................".into(),
        "...............#########................".into(),
        air,
        format!(".{left_end}.....#........e...............#..e..#{right_end}"),
        "##########^^^##############^^###########".into(),
        "#".repeat(ROOM_WIDTH),
    ]);
    rows.join(" ")
}

/// Starts a world of `count` rooms in a row. The start is in the first and the goal in the last, so a win crosses them all.
fn world(count: usize) -> GameState {
    let mut names_and_grids = Vec::new();
    for index in 0..count {
        let left_end = if index == 0 { '@' } else { '.' };
        let right_end = if index == count - 1 { 'G' } else { '.' };
        names_and_grids.push((format!("Room{index}"), room_grid(left_end, right_end)));
    }
    let mut placed: Vec<rooms::Room> = Vec::new();
    for (index, (name, grid)) in names_and_grids.iter().enumerate() {
        placed.push((name, [(index * ROOM_WIDTH) as i32, 0], grid));
    }
    GameState::new(rooms::joined("", &placed))
}

/// Repeats `work` for [`TIME_PER_MEASUREMENT`]. Returns the time of the fastest try in milliseconds, and the last result.
fn fastest_millis<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let first_start = Instant::now();
    let mut fastest = Duration::MAX;
    loop {
        let start = Instant::now();
        let result = black_box(work());
        fastest = fastest.min(start.elapsed());
        if first_start.elapsed() >= TIME_PER_MEASUREMENT {
            return (fastest.as_secs_f64() * 1e3, result);
        }
    }
}

/// Prints the table's row for the level that `load` makes: the times to load it, to play a tick of its win, to check it
/// and to playtest it.
fn print_row(name: &str, load: impl Fn() -> GameState) {
    let (load_millis, start) = fastest_millis(load);
    let (check_millis, report) = fastest_millis(|| check(&start, &Options::default()).unwrap());

    let win: Vec<Buttons> = report.tape().expect("each of these levels can be won").inputs().collect();
    let (win_millis, _) =
        fastest_millis(|| win.iter().fold(start.clone(), |state, &buttons| step_with(&state, buttons)));
    let tick_nanos = win_millis * 1e6 / win.len() as f64;

    let options = Options { time: Some(PLAYTEST_BUDGET), ..Options::default() };
    let (playtest_millis, result) = fastest_millis(|| playtest(start.level(), &options).unwrap());
    let caveat = if result.complete { "" } else { ", not complete" };
    println!("| {name} | {load_millis:.1} | {tick_nanos:.0} | {check_millis:.0} | {playtest_millis:.0}{caveat} |");
}

fn main() {
    println!("| level | load, ms | a tick, ns | check, ms | playtest, ms |\n| --- | --- | --- | --- | --- |");
    print_row("1 room", || world(1));
    for count in [10, 100, 1_000] {
        print_row(&format!("{count} rooms"), || world(count));
    }
    let crowd = format!(".\n.\n.\n@{}G\n{}", "...#..e.".repeat(1_000), "#".repeat(8_002));
    print_row("1,000 walkers in one room", || boxhop::start(&crowd).unwrap());
}
