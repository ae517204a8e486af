//! What a world of joined rooms costs beside one of its rooms, and a crowd in one room.

#[path = "../tests/common/rooms.rs"]
mod rooms;

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::check::playtest::playtest;
use boxhop::check::{Options, check};
use boxhop::{Buttons, GameState, step_with};

const PATIENCE: Duration = Duration::from_secs(30);

/// Of 40 x 23, with two pits of spikes, a ledge and four walkers.
fn room(first: char, last: char) -> String {
    let air = format!("{} ", ".".repeat(40)).repeat(17);
    let ledge = ".................e...e.................. ...............#########................";
    let floor = "##########^^^##############^^###########";
    format!(
        "{air}{ledge} {0} .{first}.....#........e...............#..e..#{last} {floor} {1}",
        ".".repeat(40),
        "#".repeat(40)
    )
}

/// In a row, so that a win goes through them all.
fn world(count: i32) -> GameState {
    let glyph = |is_there, glyph| if is_there { glyph } else { '.' };
    let grid = |index| (format!("Room{index}"), room(glyph(index == 0, '@'), glyph(index == count - 1, 'G')));
    let grids = Vec::from_iter((0..count).map(grid));
    let all = Vec::from_iter(grids.iter().zip(0..).map(|((name, grid), index)| (&**name, [40 * index, 0], &**grid)));
    GameState::new(rooms::joined("", &all))
}

/// The least of as many tries as fit in two seconds, in milliseconds.
fn fastest<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let (began, mut least) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let outcome = black_box(work());
        least = least.min(start.elapsed());
        if began.elapsed().as_secs() >= 2 {
            return (least.as_secs_f64() * 1e3, outcome);
        }
    }
}

fn main() {
    println!("| level | load, ms | a tick, ns | check, ms | playtest, ms |\n| --- | --- | --- | --- | --- |");
    let row = |name: String, load: &dyn Fn() -> GameState| {
        let (loading, start) = fastest(load);
        let (checking, report) = fastest(|| check(&start, &Options::default()).unwrap());
        let run: Vec<Buttons> = report.tape().expect("each can be won").inputs().collect();
        let (running, _) = fastest(|| run.iter().fold(start.clone(), |state, &buttons| step_with(&state, buttons)));
        let patient = Options { time: Some(PATIENCE), ..Options::default() };
        let (testing, found) = fastest(|| playtest(start.level(), &patient).unwrap());
        let (tick, cut_short) = (running * 1e6 / run.len() as f64, if found.complete { "" } else { ", not complete" });
        println!("| {name} | {loading:.1} | {tick:.0} | {checking:.0} | {testing:.0}{cut_short} |");
    };
    for count in [1, 10, 100, 1_000] {
        row(format!("{count} room{}", if count == 1 { "" } else { "s" }), &|| world(count));
    }
    let crowd = format!("{0}\n{0}\n{0}\n@{1}G\n{2}", ".", "...#..e.".repeat(1_000), "#".repeat(8_002));
    row("1,000 walkers in one room".into(), &|| boxhop::start(&crowd).unwrap());
}
