//! Measures what slopes cost: hills beside the same hills made of whole steps, and a map of very many shapes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::check::{Options, check};
use boxhop::engine::Viewport;
use boxhop::format::{Files, LevelName};
use boxhop::show::{ViewState, view};
use boxhop::{Buttons, GameState, kinds, step_with};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The number of random levels of hills.
const SEEDS: u64 = 9;
const COLUMNS: usize = 300;
const ROWS: usize = 20;
/// The row of the top of the ground at the start, and the highest that it ever gets.
const FIRST_GROUND_ROW: usize = 14;
const HIGHEST_GROUND_ROW: usize = 7;
/// How often a win is played, and how often a check is run. The fastest try of each counts.
const WIN_TRIES: usize = 40;
const CHECK_TRIES: usize = 5;

/// Returns the grid of random hills in which nearly every column slopes. With `has_walkers`, every twentieth has a walker.
fn hills_grid(seed: u64, has_walkers: bool) -> String {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut rows = vec![vec![b'.'; COLUMNS]; ROWS];
    let mut ground_row = FIRST_GROUND_ROW;
    let mut next_column = 0;
    while next_column < COLUMNS {
        let goes_up = random.next_u32().is_multiple_of(2);
        let length = 1 + random.next_u32() as usize % 4;
        for column in next_column..COLUMNS.min(next_column + length) {
            let is_at_limit = ground_row == if goes_up { HIGHEST_GROUND_ROW } else { ROWS - 1 };
            let is_level = is_at_limit || !(3..COLUMNS - 3).contains(&column);
            if !is_level && !goes_up {
                ground_row += 1;
            }
            for row in &mut rows[ground_row..] {
                row[column] = b'#';
            }
            if !is_level {
                rows[ground_row - 1][column] = if goes_up { b'/' } else { b'\\' };
            }
            if has_walkers && column % 20 == 19 && column < COLUMNS - 10 {
                rows[ground_row - 2][column] = b'e';
            }
            if !is_level && goes_up {
                ground_row -= 1;
            }
        }
        next_column += length;
    }
    rows[FIRST_GROUND_ROW - 1][1] = b'@';
    rows[ground_row - 1][COLUMNS - 2] = b'G';
    String::from_utf8(rows.join(&b'\n')).unwrap()
}

/// Runs `work`, and returns how long it took.
fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// A level that is being timed, with the fastest times so far.
struct TimedLevel {
    start: GameState,
    /// The inputs of the win that `check` finds.
    win: Vec<Buttons>,
    tick: Duration,
    check: Duration,
}

impl TimedLevel {
    /// Loads `grid` with its slopes kept or turned into steps, and finds a win.
    fn new(grid: &str, keeps_slopes: bool) -> Self {
        let start = boxhop::start(&format!("+++\nshapes = {keeps_slopes}\n+++\n{grid}")).unwrap();
        let win = check(&start, &Options::default()).unwrap().tape().expect("the hills can be won").inputs().collect();
        Self { start, win, tick: Duration::MAX, check: Duration::MAX }
    }

    /// Plays the win once, and keeps the time of a tick if it is the fastest yet.
    fn time_win(&mut self) {
        let whole = timed(|| self.win.iter().fold(self.start.clone(), |state, &buttons| step_with(&state, buttons)));
        self.tick = self.tick.min(whole / self.win.len() as u32);
    }

    /// Checks the level once, and keeps the time if it is the fastest yet.
    fn time_check(&mut self) {
        self.check = self.check.min(timed(|| check(&self.start, &Options::default())));
    }
}

/// The time of the same work among slopes and among whole steps, in one unit.
#[derive(Clone, Copy)]
struct Comparison {
    slopes: f64,
    steps: f64,
}

impl Comparison {
    /// Returns how many times as long the work takes among slopes.
    fn ratio(self) -> f64 {
        self.slopes / self.steps
    }
}

/// Prints one row of the table: the times and the ratio of the level with the median ratio, and the greatest ratio.
fn print_comparisons(label: &str, mut comparisons: Vec<Comparison>) {
    comparisons.sort_by(|one, other| one.ratio().total_cmp(&other.ratio()));
    let median = comparisons[comparisons.len() / 2];
    let worst = comparisons[comparisons.len() - 1];
    println!("| {label} | {:.1} | {:.1} | {:.2} | {:.2} |", median.slopes, median.steps, median.ratio(), worst.ratio());
}

/// Times a tick and a check on each seed's hills, with slopes and with steps, and prints a row for each of the two.
fn print_hills_rows(has_walkers: bool) {
    let mut ticks = Vec::new();
    let mut checks = Vec::new();
    for seed in 0..SEEDS {
        let grid = hills_grid(seed, has_walkers);
        let mut slopes = TimedLevel::new(&grid, true);
        let mut steps = TimedLevel::new(&grid, false);
        // The two take turns, so that a slow spell of the machine affects both alike.
        for round in 0..WIN_TRIES {
            for level in [&mut slopes, &mut steps] {
                level.time_win();
                if round < CHECK_TRIES {
                    level.time_check();
                }
            }
        }
        ticks.push(Comparison { slopes: slopes.tick.as_secs_f64() * 1e9, steps: steps.tick.as_secs_f64() * 1e9 });
        checks.push(Comparison { slopes: slopes.check.as_secs_f64() * 1e3, steps: steps.check.as_secs_f64() * 1e3 });
    }
    let company = if has_walkers { "with 14 walkers" } else { "alone" };
    print_comparisons(&format!("a tick, {company}, ns"), ticks);
    print_comparisons(&format!("a check, {company}, ms"), checks);
}

/// Returns a square Tiled map with about `count` bevelled blocks, which fill every other row.
fn map_of_shapes(count: usize) -> String {
    let side = (2.0 * count as f64).sqrt().ceil() as usize;
    let cells: String = (0..side * side).map(|cell| if cell / side % 2 == 1 { "1," } else { "0," }).collect();
    let shape = r#"<objectgroup><object><polygon points="0,4 16,2 16,12 0,16"/></object></objectgroup>"#;
    format!(
        r#"<map width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">{shape}</tile></tileset>
        <layer name="Ground" width="{side}" height="{side}"><data encoding="csv">{cells}</data></layer></map>"#
    )
}

/// Prints the times to load a map of `count` shapes, to play a tick in its middle, and to make a picture of it.
fn print_many_shapes_row(count: usize) {
    const TICKS: u32 = 500;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.tmx");
    std::fs::write(&path, map_of_shapes(count)).unwrap();

    let load_start = Instant::now();
    let loaded = LevelName::new(path).load(&kinds::built_in(), &mut Files::default());
    let load_millis = load_start.elapsed().as_secs_f64() * 1e3;
    let Ok(level) = loaded else {
        println!("| {count} | {load_millis:.0}, refused | | |");
        return;
    };

    let start = GameState::starting_at(level.clone(), level.terrain().bounds().centre());
    let tick = timed(|| (0..TICKS).fold(start.clone(), |state, _| step_with(&state, Buttons::RIGHT))) / TICKS;
    let view_state = ViewState::new(&start);
    let picture = (0..50).map(|_| timed(|| view(&start, &view_state, Viewport::WINDOW, 1.0))).min().unwrap();
    println!("| {count} | {load_millis:.0} | {} | {:.2} |", tick.as_nanos(), picture.as_secs_f64() * 1e3);
}

fn main() {
    println!("| hills of 300 columns | slopes | steps | ratio: median | most |\n| --- | --- | --- | --- | --- |");
    print_hills_rows(false);
    print_hills_rows(true);

    println!("\n| shapes in a map | load, ms | a tick, ns | making a picture, ms |\n| --- | --- | --- | --- |");
    for count in [10_000, 100_000, 900_000, 4_000_000] {
        print_many_shapes_row(count);
    }
}
