//! 10,000 moving rectangles in a window of 1280 x 720, by boxhop and by LÖVE, both timed from outside.
//!
//! Each program prints a line after its first frame, and then after every `FRAMES` more.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs, time::Instant};

use crate::median;

const FRAMES: f64 = 200.0;
const RUNS: usize = 5;

/// What was measured in one run of one program.
struct Measurement {
    frames_per_second: f64,
    first_frame_millis: f64,
    /// The peak resident memory by the time of the first frame.
    first_frame_mib: f64,
}

/// Runs boxhop's and LÖVE's versions of the program several times each, and prints a table of the medians.
pub fn compare() -> Result<(), Box<dyn Error>> {
    let mut boxhop = Command::new(env::current_exe()?.with_file_name("rectangles"));
    let mut love = Command::new("love");
    love.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/love"));
    let mut boxhop_runs = Vec::new();
    let mut love_runs = Vec::new();
    for _ in 0..RUNS {
        boxhop_runs.push(measure(&mut boxhop)?);
        love_runs.push(measure(&mut love)?);
    }

    println!("| 10,000 moving rectangles | boxhop | LÖVE | ratio |\n| --- | --- | --- | --- |");
    let print_row = |name: &str, figure: fn(&Measurement) -> f64| {
        let ours = median(boxhop_runs.iter().map(figure).collect());
        let theirs = median(love_runs.iter().map(figure).collect());
        println!("| {name} | {ours:.0} | {theirs:.0} | {:.2} |", ours / theirs);
    };
    print_row("frames a second", |run| run.frames_per_second);
    print_row("ms to the first frame", |run| run.first_frame_millis);
    print_row("MiB at the first frame", |run| run.first_frame_mib);
    Ok(())
}

/// Starts `command`, times the first two lines that it prints, and then stops it.
fn measure(command: &mut Command) -> Result<Measurement, Box<dyn Error>> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().ok_or("no pipe")?).lines();
    let mut seconds_to_next_line = || -> Result<f64, Box<dyn Error>> {
        lines.next().ok_or(format!("{command:?} ended early"))??;
        Ok(start.elapsed().as_secs_f64())
    };
    let first_frame = seconds_to_next_line()?;
    // Errors from these two are returned only after the child has been stopped.
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()));
    let later_frame = seconds_to_next_line();
    child.kill()?;
    child.wait()?;

    let status = status?;
    let peak_kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(Measurement {
        frames_per_second: FRAMES / (later_frame? - first_frame),
        first_frame_millis: first_frame * 1e3,
        first_frame_mib: peak_kib.ok_or("no peak memory")?.trim().parse::<f64>()? / 1024.0,
    })
}
