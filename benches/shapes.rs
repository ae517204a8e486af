//! What slopes cost: hills beside their twins of whole steps, and a map of very many shapes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::check::{Options, check};
use boxhop::engine::Viewport;
use boxhop::format::{Files, LevelName};
use boxhop::show::{ViewState, view};
use boxhop::{Buttons, GameState, kinds, step_with};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const SEEDS: u64 = 9;

/// 300 columns that nearly all slope, with a walker in every twentieth if there are `walkers`.
fn hills(seed: u64, walkers: bool, shapes: bool) -> GameState {
    let (mut random, mut rows) = (Pcg32::seed_from_u64(seed), vec![vec![b'.'; 300]; 20]);
    let (mut column, mut ground) = (0, 14);
    while column < 300 {
        let way = [b'/', b'\\'][random.next_u32() as usize % 2];
        for _ in 0..(1 + random.next_u32() as usize % 4).min(300 - column) {
            let is_level = !(3..297).contains(&column) || ground == if way == b'/' { 7 } else { 19 };
            let lower = if !is_level && way == b'\\' { ground + 1 } else { ground };
            rows[lower..].iter_mut().for_each(|row| row[column] = b'#');
            rows[lower - 1][column] = if is_level { b'.' } else { way };
            rows[lower - 2][column] = if walkers && column % 20 == 19 && column < 290 { b'e' } else { b'.' };
            ground = if !is_level && way == b'/' { ground - 1 } else { lower };
            column += 1;
        }
    }
    (rows[13][1], rows[ground - 1][298]) = (b'@', b'G');
    let grid = String::from_utf8(rows.join(&b'\n')).unwrap();
    boxhop::start(&format!("+++\nshapes = {shapes}\n+++\n{grid}")).unwrap()
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The time of a tick of the run that `check` finds, and the time of the check. The twins take turns.
fn costs(twins: [GameState; 2]) -> [[Duration; 2]; 2] {
    let win = |start: &GameState| check(start, &Options::default()).unwrap().tape().expect("a win").inputs().collect();
    let wins: [Vec<Buttons>; 2] = twins.each_ref().map(win);
    let mut fastest = [[Duration::MAX; 2]; 2];
    for (round, twin) in (0..40).flat_map(|round| [(round, 0), (round, 1)]) {
        let run = timed(|| wins[twin].iter().fold(twins[twin].clone(), |state, &held| step_with(&state, held)));
        fastest[0][twin] = fastest[0][twin].min(run / wins[twin].len() as u32);
        if round < 5 {
            fastest[1][twin] = fastest[1][twin].min(timed(|| win(&twins[twin])));
        }
    }
    fastest
}

/// A square of bevelled blocks in rows, between which he runs.
fn many_shapes(count: usize) {
    let (side, folder) = ((2.0 * count as f64).sqrt().ceil() as usize, tempfile::tempdir().unwrap());
    let cells: String = (0..side * side).map(|cell| if cell / side % 2 == 1 { "1," } else { "0," }).collect();
    let shape = r#"<objectgroup><object><polygon points="0,4 16,2 16,12 0,16"/></object></objectgroup>"#;
    let map = format!(
        r#"<map width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">{shape}</tile></tileset>
        <layer name="Ground" width="{side}" height="{side}"><data encoding="csv">{cells}</data></layer></map>"#
    );
    std::fs::write(folder.path().join("map.tmx"), map).unwrap();
    let began = Instant::now();
    let level = LevelName::new(folder.path().join("map.tmx")).load(&kinds::built_in(), &mut Files::default());
    let load = began.elapsed().as_secs_f64() * 1000.0;
    let Ok(level) = level else { return println!("| {count} | {load:.0}, refused | | |") };
    let start = GameState::starting_at(level.clone(), level.terrain().bounds().centre());
    let tick = timed(|| (0..500).fold(start.clone(), |state, _| step_with(&state, Buttons::RIGHT))) / 500;
    let stage = ViewState::new(&start);
    let picture = (0..50).map(|_| timed(|| view(&start, &stage, Viewport::WINDOW, 1.0))).min().unwrap();
    println!("| {count} | {load:.0} | {} | {:.2} |", tick.as_nanos(), picture.as_secs_f64() * 1000.0);
}

fn main() {
    println!("| hills of 300 columns | slopes | steps | ratio: median | most |\n| --- | --- | --- | --- | --- |");
    for (walkers, label) in [(false, "alone"), (true, "with 14 walkers")] {
        let all: Vec<_> =
            (0..SEEDS).map(|seed| costs([true, false].map(|shapes| hills(seed, walkers, shapes)))).collect();
        for (index, (work, unit)) in [("a tick", "ns"), ("a check", "ms")].into_iter().enumerate() {
            let mut pairs: Vec<[f64; 2]> = all.iter().map(|it| it[index].map(|time| time.as_secs_f64())).collect();
            pairs.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
            let ([slopes, steps], most) =
                (pairs[pairs.len() / 2].map(|it| it * [1e9, 1e3][index]), pairs[pairs.len() - 1]);
            let ratios = [slopes / steps, most[0] / most[1]];
            println!("| {work}, {label}, {unit} | {slopes:.1} | {steps:.1} | {:.2} | {:.2} |", ratios[0], ratios[1]);
        }
    }
    println!("\n| shapes in a map | load, ms | a tick, ns | making a picture, ms |\n| --- | --- | --- | --- |");
    [10_000, 100_000, 900_000, 4_000_000].into_iter().for_each(many_shapes);
}
