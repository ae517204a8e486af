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

pub fn compare() -> Result<(), Box<dyn Error>> {
    let mut ours = Command::new(env::current_exe()?.with_file_name("rectangles"));
    let mut love = Command::new("love");
    love.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/love"));
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        runs.push([watch(&mut ours)?, watch(&mut love)?]);
    }
    println!("| 10,000 moving rectangles | boxhop | LÖVE | ratio |\n| --- | --- | --- | --- |");
    for (figure, name) in ["frames a second", "ms to the first frame", "MiB at the first frame"].iter().enumerate() {
        let [ours, love] = [0, 1].map(|program| median(runs.iter().map(|run| run[program][figure]).collect()));
        println!("| {name} | {ours:.0} | {love:.0} | {:.2} |", ours / love);
    }
    Ok(())
}

/// Frames a second, milliseconds to the first frame, and the most MiB resident by then.
fn watch(command: &mut Command) -> Result<[f64; 3], Box<dyn Error>> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().ok_or("no pipe")?).lines();
    let mut next_line = || -> Result<f64, Box<dyn Error>> {
        lines.next().ok_or(format!("{command:?} ended early"))??;
        Ok(start.elapsed().as_secs_f64())
    };
    let first_frame = next_line()?;
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()));
    let frame_rate = next_line().map(|later| FRAMES / (later - first_frame));
    child.kill()?;
    child.wait()?;
    let status = status?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok([frame_rate?, first_frame * 1e3, peak.ok_or("no peak memory")?.trim().parse::<f64>()? / 1024.0])
}
