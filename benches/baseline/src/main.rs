//! Compares this boxhop with the last release: the time of a tick, a verdict and a playtest, and how many rooms get a verdict.
//!
//! Both versions are linked into this program, as the crates `now` and `released`.

#[path = "../../check/rooms.rs"]
mod rooms;
#[path = "../../check/canvas.rs"]
#[allow(dead_code)]
mod canvas;
mod playtests;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const RELEASE: &str = "0.2.0";
const ROOMS_PER_TUNING: u64 = 200;
/// How long the two versions take turns at one level.
const TIME_PER_LEVEL: Duration = Duration::from_secs(1);

/// Something to time.
type Work = Box<dyn Fn()>;

/// Defines a module with the same functions for one version of the crate. Each version has types of its own, so only a
/// macro can share this code.
macro_rules! version {
    ($module:ident, $boxhop:ident) => {
        mod $module {
            use super::*;
            use $boxhop::check::{Options, Verdict, check};
            use $boxhop::format::{Files, LevelName, Replay};
            use $boxhop::{Buttons, GameState, kinds, step_with};

            fn start_of(path: &Path, legend: Option<&str>) -> GameState {
                let name = LevelName { legend: legend.map(PathBuf::from), ..LevelName::new(path) };
                GameState::new(name.load(&kinds::built_in(), &mut Files::default()).unwrap())
            }

            /// Returns the work of playing the replay that lies beside `level`.
            pub fn stepping(level: &Path) -> Work {
                let start = start_of(level, None);
                let replay = Replay::read(&level.with_extension("replay"), &mut Files::default()).unwrap();
                let inputs: Vec<Buttons> = replay.tape.inputs().collect();
                Box::new(move || {
                    let mut state = start.clone();
                    for &buttons in &inputs {
                        state = step_with(&state, buttons);
                    }
                    black_box(state);
                })
            }

            /// Returns the work of finding a win in `level`.
            pub fn finding_a_win(level: &Path, legend: Option<&str>) -> Work {
                let start = start_of(level, legend);
                Box::new(move || assert!(check(&start, &Options::default()).unwrap().tape().is_some()))
            }

            /// Returns the work of proving the text `level` unbeatable, if a short check does prove that.
            pub fn proving(level: &str) -> Option<Work> {
                let start = $boxhop::start(level).unwrap();
                let is_proved = move || check(&start, &Options::states(30_000)).unwrap().verdict == Verdict::Unbeatable;
                if is_proved() { Some(Box::new(move || assert!(is_proved()))) } else { None }
            }

            /// Playtests `level` with the default budget. Returns the time taken, and whether the report is complete.
            pub fn time_playtest(level: &Path) -> (Duration, bool) {
                let start = start_of(level, None);
                let began = Instant::now();
                let found = $boxhop::check::playtest::playtest(start.level(), &Options::default()).unwrap();
                (began.elapsed(), found.complete)
            }

            /// Counts the random rooms that are beatable, unbeatable and unknown after a second each.
            pub fn count_verdicts(tuning: &str) -> String {
                let options = Options { time: Some(Duration::from_secs(1)), ..Options::default() };
                let (mut beatable, mut unbeatable, mut unknown) = (0, 0, 0);
                for seed in 0..ROOMS_PER_TUNING {
                    let start = $boxhop::start(&rooms::room(seed, tuning)).unwrap();
                    match check(&start, &options).unwrap().verdict {
                        Verdict::Beatable(_) => beatable += 1,
                        Verdict::Unbeatable => unbeatable += 1,
                        Verdict::Unknown(_) => unknown += 1,
                    }
                }
                format!("{beatable} | {unbeatable} | {unknown}")
            }
        }
    };
}

version!(this_version, now);
version!(last_release, released);

/// The fastest time of each version at the same work, in seconds.
struct Times {
    now: f64,
    released: f64,
}

/// Has the two versions take turns for `duration`, and returns the fastest time of each.
fn race(now: &Work, released: &Work, duration: Duration) -> Times {
    let seconds_of = |work: &Work| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut fastest = Times { now: f64::INFINITY, released: f64::INFINITY };
    let start = Instant::now();
    while start.elapsed() < duration {
        fastest.now = fastest.now.min(seconds_of(now));
        fastest.released = fastest.released.min(seconds_of(released));
    }
    fastest
}

/// Prints this version's time as a share of the release's: over all the levels, and then the least, median and most.
fn print_row(label: &str, levels: &[Times]) {
    let total_now: f64 = levels.iter().map(|times| times.now).sum();
    let total_released: f64 = levels.iter().map(|times| times.released).sum();
    let mut ratios: Vec<f64> = levels.iter().map(|times| times.now / times.released).collect();
    ratios.sort_by(f64::total_cmp);
    let least = ratios[0];
    let median = ratios[ratios.len() / 2];
    let most = ratios[ratios.len() - 1];
    println!("| {label} | {:.2} | {least:.2} | {median:.2} | {most:.2} |", total_now / total_released);
}

/// Returns the levels of the first campaign that have a replay. Both versions can read these.
fn campaign_levels() -> Vec<PathBuf> {
    let mut levels = Vec::new();
    for entry in Path::new("tests/stored/v1/campaign").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "replay") {
            levels.push(path.with_extension("txt"));
        }
    }
    levels
}

fn race_to_a_win(level: &Path, legend: Option<&str>) -> Times {
    race(&this_version::finding_a_win(level, legend), &last_release::finding_a_win(level, legend), TIME_PER_LEVEL)
}

/// Times the random rooms that both versions prove unbeatable.
fn race_to_proofs() -> Vec<Times> {
    let mut all_times = Vec::new();
    for seed in 0..ROOMS_PER_TUNING {
        let room = rooms::room(seed, "");
        if let Some(now) = this_version::proving(&room)
            && let Some(released) = last_release::proving(&room)
        {
            all_times.push(race(&now, &released, TIME_PER_LEVEL / 10));
        }
    }
    all_times
}

/// Prints the table of times. Each `--legend FILE LEVEL...` among the `arguments` adds a row.
fn print_speed(arguments: &[String]) {
    println!("| time, as a share of {RELEASE}'s | all levels | least | median | most |");
    println!("| --- | --- | --- | --- | --- |");
    let mut stepping = Vec::new();
    let mut winning = Vec::new();
    for level in campaign_levels() {
        stepping.push(race(&this_version::stepping(&level), &last_release::stepping(&level), TIME_PER_LEVEL));
        winning.push(race_to_a_win(&level, None));
    }
    print_row("stepping 15 levels", &stepping);
    print_row("finding their wins", &winning);
    print_row("proving random rooms unbeatable", &race_to_proofs());

    for group in arguments.split(|argument| argument == "--legend").skip(1) {
        let [legend, levels @ ..] = group else { continue };
        let times: Vec<Times> = levels.iter().map(|level| race_to_a_win(Path::new(level), Some(legend))).collect();
        print_row(&format!("finding wins with `{}`", Path::new(legend).file_name().unwrap().display()), &times);
    }
}

fn print_verdict_counts() {
    let columns = "beatable | unbeatable | unknown";
    println!("| {ROOMS_PER_TUNING} each | {columns} | {RELEASE}: {columns} |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (description, tuning) in rooms::TUNINGS {
        let now = this_version::count_verdicts(tuning);
        let released = last_release::count_verdicts(tuning);
        println!("| random rooms{description} | {now} | {released} |");
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments.iter().any(|argument| argument == "undecided") {
        print_verdict_counts();
    } else if arguments.iter().any(|argument| argument == "playtests") {
        playtests::print_table();
    } else {
        print_speed(&arguments);
    }
}
