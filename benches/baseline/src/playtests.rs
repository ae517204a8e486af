//! Times the playtester on the last release's built-in levels: beside that release, and again after an edit of one tile.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use now::check::Options;
use now::check::playtest::Playtester;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::{RELEASE, last_release, this_version};

const LEVELS_FOLDER: &str = "benches/baseline/target/released/assets/levels";
const EDITS_PER_LEVEL: usize = 5;

/// Returns the release's built-in levels, except for the one that has no goal.
fn built_in_levels() -> Vec<PathBuf> {
    let paths = std::fs::read_dir(LEVELS_FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let mut levels: Vec<PathBuf> = paths.map(|path| if path.is_dir() { path.join("roots.world") } else { path }).collect();
    levels.retain(|path| !path.ends_with("sandbox.txt"));
    levels.sort();
    levels
}

/// Returns the cells of a table for the median and the longest of `times`, in milliseconds.
fn median_and_slowest(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("{:.1} | {:.0}", times[times.len() / 2].as_secs_f64() * 1e3, times[times.len() - 1].as_secs_f64() * 1e3)
}

/// Prints the row `label` for playtests that each took some time, and were complete or not.
fn print_row(label: &str, results: Vec<(Duration, bool)>) {
    let complete = results.iter().filter(|(_, is_complete)| *is_complete).count();
    let count = results.len();
    let times = median_and_slowest(results.into_iter().map(|(time, _)| time).collect());
    println!("| {label} | {complete} of {count} | {times} |");
}

/// Returns the text `level` with one random tile of the ground's surface removed, or one added on top of it.
fn with_one_tile_edited(level: &str, random: &mut Pcg32) -> String {
    let (settings, grid) = level.rsplit_once("+++\n").unwrap();
    let mut rows: Vec<Vec<char>> = grid.lines().map(|row| row.chars().collect()).collect();
    loop {
        let row = 1 + random.next_u32() as usize % (rows.len() - 1);
        let column = random.next_u32() as usize % rows[0].len();
        if rows[row].get(column) == Some(&'#') && rows[row - 1].get(column) == Some(&'.') {
            let (row, glyph) = if random.next_u32().is_multiple_of(2) { (row, '.') } else { (row - 1, '#') };
            rows[row][column] = glyph;
            let lines: Vec<String> = rows.into_iter().map(String::from_iter).collect();
            return format!("{settings}+++\n{}\n", lines.join("\n"));
        }
    }
}

pub fn print_table() {
    let (mut fresh, mut released, mut verdicts, mut reports) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut random = Pcg32::seed_from_u64(1);
    let options = Options::default();
    for path in built_in_levels() {
        released.push(last_release::time_playtest(&path));
        fresh.push(this_version::time_playtest(&path));
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let mut before = Playtester::new(now::start(&text).unwrap().level(), &options).unwrap();
        before.finish();
        for _ in 0..EDITS_PER_LEVEL {
            let edited = with_one_tile_edited(&text, &mut random);
            let began = Instant::now();
            let mut playtester = before.after_edit(now::start(&edited).unwrap().level(), &options).unwrap();
            while playtester.report().is_none() {
                playtester.advance(1);
            }
            verdicts.push((began.elapsed(), true));
            let is_complete = playtester.finish().complete;
            reports.push((began.elapsed(), is_complete));
        }
    }
    println!("| {RELEASE}'s built-in levels | complete | median, ms | slowest, ms |\n| --- | --- | --- | --- |");
    print_row(&format!("the whole report, in {RELEASE}"), released);
    print_row("the whole report", fresh);
    print_row("after an edit, the verdict", verdicts);
    print_row("after an edit, the whole report", reports);
}
