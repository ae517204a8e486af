//! Times `check`, and a plain A* over the same step function. With `--playtest` it times the playtester and `check`.
//!
//! Run it as `cargo bench --bench check -- [--playtest] [--each] [--no-peer] [--legend FILE LEVEL...]...`.
//!
//! - `--each` lists every level on stderr.
//! - `--no-peer` leaves out the plain A*.
//! - Each `--legend` adds a row for a set of your own levels.

mod canvas;
mod levels;
mod plain_a_star;
mod rooms;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use boxhop::check::playtest::playtest;
use boxhop::check::{Options, Verdict, check};
use boxhop::format::{Files, LevelName, built_in_levels};
use boxhop::{GameState, Problem, kinds};

const SEEDS: u64 = 15;
const PEER_TIME: Duration = Duration::from_secs(2);

/// The levels of one row of the table.
struct LevelSet {
    name: String,
    hold: u32,
    levels: Vec<(String, GameState)>,
}

fn main() -> Result<(), Problem> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let mut sets = vec![
        generated("rooms, 40 x 23", levels::room)?,
        generated("climbs, 40 x 23", |seed| levels::climb(seed, 23))?,
        generated("runs with walkers, 300 x 14", levels::run)?,
    ];
    if has("--playtest") {
        for (words, tuning) in rooms::TUNINGS {
            sets.push(generated(&format!("random rooms{words}"), |seed| rooms::room(seed, tuning))?);
        }
        sets.push(LevelSet { name: "built in".into(), hold: 1, ..built_in()? });
    } else {
        sets.push(generated("towers, 40 x 200", |seed| levels::climb(seed, 200))?);
        sets.push(generated("mazes, 121 x 61", |seed| levels::maze(seed, 30, 20))?);
        sets.push(LevelSet { hold: 8, ..generated("machines, about 200 x 60, `--hold 8`", levels::machines)? });
        sets.push(built_in()?);
    }
    for given in arguments.split(|argument| argument == "--legend").skip(1) {
        if let Some((legend, paths)) = given.split_first() {
            sets.push(from_files(legend, paths)?);
        }
    }
    sets.retain(|set| !set.levels.is_empty());
    if has("--playtest") {
        println!("| levels | complete | findings | median, ms | slowest, ms | `check`: median, ms |");
        println!("| --- | --- | --- | --- | --- | --- |");
        return sets.iter().try_for_each(|set| print_playtest(set, has("--each")));
    }
    println!("| levels | won | median, ms | slowest, ms | median states | plain A*: won | median, ms |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for set in &sets {
        let peer = if has("--no-peer") { " |".into() } else { run_peer(set) };
        println!("| {} | {} | {peer} |", set.name, run_check(set, has("--each"))?);
    }
    Ok(())
}

/// Makes a set of levels by calling `level` with each seed.
fn generated(name: &str, level: impl Fn(u64) -> String) -> Result<LevelSet, Problem> {
    let levels = (0..SEEDS).map(|seed| Ok((format!("seed {seed}"), boxhop::start(&level(seed))?)));
    Ok(LevelSet { name: name.into(), hold: 1, levels: levels.collect::<Result<_, _>>()? })
}

/// Makes a set of the built-in levels that have a goal.
fn built_in() -> Result<LevelSet, Problem> {
    let levels = built_in_levels().iter().map(|&(name, _)| load(LevelName::built_in(name)));
    let mut levels: Vec<_> = levels.collect::<Result<_, _>>()?;
    levels.retain(|(_, start)| start.of_kind("goal").next().is_some());
    Ok(LevelSet { name: "built in, `--hold 8`".into(), hold: 8, levels })
}

/// Makes a set of the levels at `paths`, read with the file `legend`.
fn from_files(legend: &str, paths: &[String]) -> Result<LevelSet, Problem> {
    let legend = PathBuf::from(legend);
    let paths = paths.iter().filter(|path| !path.starts_with("--"));
    let levels = paths.map(|path| load(LevelName { legend: Some(legend.clone()), ..LevelName::new(path) }));
    let name = format!("with `{}`", legend.file_name().unwrap_or_default().display());
    Ok(LevelSet { name, hold: 1, levels: levels.collect::<Result<_, _>>()? })
}

fn load(name: LevelName) -> Result<(String, GameState), Problem> {
    Ok((name.path.display().to_string(), GameState::new(name.load(&kinds::built_in(), &mut Files::default())?)))
}

/// Times `check` on each level of `set`, and returns its columns of the table.
fn run_check(set: &LevelSet, lists_each: bool) -> Result<String, Problem> {
    let mut won = 0;
    let mut times = Vec::new();
    let mut states = Vec::new();
    for (name, start) in &set.levels {
        let began = Instant::now();
        let report = check(start, &Options { hold: set.hold, ..Options::default() })?;
        let time = began.elapsed();
        if lists_each {
            let run = report.tape().map(|tape| format!("{} ticks, {} moves", tape.ticks(), tape.runs().count()));
            eprintln!("{name}: {time:.1?}, {} states, {}", report.states, run.unwrap_or(report.reason));
        }
        won += usize::from(matches!(report.verdict, Verdict::Beatable(_)));
        times.push(time);
        states.push(report.states);
    }
    let slowest = millis(times.iter().copied().max().unwrap_or_default());
    Ok(format!("{won} of {} | {} | {slowest} | {}", times.len(), millis(median(times)), median(states)))
}

/// Times the playtester and `check` on each level of `set`, and prints their row of the table.
fn print_playtest(set: &LevelSet, lists_each: bool) -> Result<(), Problem> {
    let mut complete = 0;
    let mut findings = 0;
    let mut times = Vec::new();
    let mut checks = Vec::new();
    for (name, start) in &set.levels {
        let began = Instant::now();
        let found = playtest(start.level(), &Options::default())?;
        let time = began.elapsed();
        check(start, &Options::default())?;
        checks.push(began.elapsed() - time);
        if lists_each {
            let kinds = Vec::from_iter(found.findings.iter().map(|finding| finding.kind.name()));
            eprintln!("{name}: {time:.1?}, {} states, {kinds:?}, {:?}", found.report.states, found.slack);
        }
        complete += usize::from(found.complete);
        findings += found.findings.len();
        times.push(time);
    }
    let count = times.len();
    let slowest = times.iter().copied().max().unwrap_or_default();
    let times = format!("{} | {} | {}", millis(median(times)), millis(slowest), millis(median(checks)));
    println!("| {} | {complete} of {count} | {findings} | {times} |", set.name);
    Ok(())
}

/// Times the plain A* on each level of `set`, and returns its columns of the table. A failure counts as endless.
fn run_peer(set: &LevelSet) -> String {
    let timed = |(_, start): &(String, GameState)| {
        let began = Instant::now();
        if plain_a_star::wins(start, PEER_TIME) { began.elapsed() } else { Duration::MAX }
    };
    let times: Vec<Duration> = set.levels.iter().map(timed).collect();
    let won = times.iter().filter(|&&time| time != Duration::MAX).count();
    let median_time = median(times);
    if median_time == Duration::MAX { format!("{won} | none") } else { format!("{won} | {}", millis(median_time)) }
}

fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort_unstable();
    values[values.len() / 2]
}

fn millis(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f64() * 1000.0)
}
