//! Today's boxhop beside the first release: what it costs on levels that use nothing new, and how many it decides.

#[path = "../../check/rooms.rs"]
mod rooms;
#[path = "../../check/sketch.rs"]
#[allow(dead_code)]
mod sketch;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const ROOMS: u64 = 200;

type Work = Box<dyn Fn()>;

/// With one version of the crate: the guy's places along a ghost, and the work of stepping it and of checking its level.
macro_rules! work {
    ($boxhop:ident, $ghost:expr) => {{
        use $boxhop::check::{Options, check};

        let start = $boxhop::start(&std::fs::read_to_string($ghost.with_extension("txt")).unwrap()).unwrap();
        let ghost = $boxhop::format::Replay::read($ghost, &mut Default::default()).unwrap();
        let mut places = Vec::new();
        ghost.play(start.level().clone(), |state| places.push(state.guy().position.to_array()));
        (places, move |ticks: usize| {
            let (first, inputs) = (start.clone(), ghost.tape.inputs().take(ticks).collect::<Vec<_>>());
            let step =
                move || _ = black_box(inputs.iter().fold(first.clone(), |it, &held| $boxhop::step_with(&it, held)));
            let check = move || assert!(check(&start, &Options::default()).unwrap().tape().is_some());
            [Box::new(step) as Work, Box::new(check)]
        })
    }};
}

/// Today's work and the release's, as far as the two give the same run.
fn both(ghost: &Path) -> [[Work; 2]; 2] {
    let ((places, now), (released_places, released)) = (work!(now, ghost), work!(released, ghost));
    let ticks = places.iter().zip(&released_places).take_while(|(one, other)| one == other).count();
    [now(ticks), released(ticks)]
}

/// With one version of the crate: the work of checking a level that is read with a legend.
macro_rules! checking {
    ($boxhop:ident, $legend:expr, $path:expr) => {{
        use $boxhop::check::{Options, check};

        let name =
            $boxhop::format::LevelName { legend: Some($legend.into()), ..$boxhop::format::LevelName::new($path) };
        let start = $boxhop::GameState::new(name.load(&$boxhop::kinds::built_in(), &mut Default::default()).unwrap());
        Box::new(move || assert!(check(&start, &Options::default()).unwrap().tape().is_some())) as Work
    }};
}

/// The two take turns for two seconds, and each counts its fastest, in seconds.
fn fastest(works: [&Work; 2]) -> [f64; 2] {
    let (began, mut fastest) = (Instant::now(), [Duration::MAX; 2]);
    while began.elapsed() < Duration::from_secs(2) {
        for (work, fastest) in works.into_iter().zip(&mut fastest) {
            let start = Instant::now();
            work();
            *fastest = start.elapsed().min(*fastest);
        }
    }
    fastest.map(|time| time.as_secs_f64())
}

fn print_row(label: &str, times: impl Iterator<Item = [f64; 2]>) {
    let times = Vec::from_iter(times);
    let [now, released] = [0, 1].map(|version| times.iter().map(|it| it[version]).sum::<f64>());
    let mut ratios = Vec::from_iter(times.iter().map(|[now, released]| now / released));
    ratios.sort_by(f64::total_cmp);
    let [least, median, most] = [0, ratios.len() / 2, ratios.len() - 1].map(|at| ratios[at]);
    println!("| {label} | {:.2} | {least:.2} | {median:.2} | {most:.2} |", now / released);
}

/// With one version of the crate: how many rooms are beatable, unbeatable and unknown, given a second each.
macro_rules! verdicts {
    ($boxhop:ident, $tuning:expr) => {{
        use $boxhop::check::{Options, Verdict, check};

        let (options, mut counts) = (Options { time: Some(Duration::from_secs(1)), ..Options::default() }, [0; 3]);
        for seed in 0..ROOMS {
            match check(&$boxhop::start(&rooms::room(seed, $tuning)).unwrap(), &options).unwrap().verdict {
                Verdict::Beatable(_) => counts[0] += 1,
                Verdict::Unbeatable => counts[1] += 1,
                Verdict::Unknown(_) => counts[2] += 1,
            }
        }
        counts
    }};
}

fn main() {
    if std::env::args().any(|argument| argument == "undecided") { undecided() } else { speed() }
}

fn undecided() {
    println!("| {ROOMS} each | beatable | unbeatable | unknown | 0.1.0: beatable | unbeatable | unknown |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (words, tuning) in rooms::TUNINGS {
        let counts = [verdicts!(now, tuning), verdicts!(released, tuning)].concat();
        println!("| random rooms{words} | {} |", Vec::from_iter(counts.iter().map(u64::to_string)).join(" | "));
    }
}

fn speed() {
    let files = Path::new("tests/stored/v1/campaign").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let ghosts: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|it| it == "replay")).collect();
    println!("| time, as a share of 0.1.0's | all levels | least | median | most |\n| --- | --- | --- | --- | --- |");
    for (index, label) in ["stepping its campaign", "checking its campaign"].into_iter().enumerate() {
        print_row(label, ghosts.iter().map(|it| fastest(both(it).each_ref().map(|works| &works[index]))));
    }
    let arguments = Vec::from_iter(std::env::args());
    for (legend, paths) in arguments.split(|it| it == "--legend").skip(1).filter_map(<[_]>::split_first) {
        let time = |path| fastest([&checking!(now, legend, path), &checking!(released, legend, path)]);
        let name = Path::new(legend).file_name().unwrap().display();
        print_row(&format!("checking with `{name}`"), paths.iter().map(time));
    }
}
