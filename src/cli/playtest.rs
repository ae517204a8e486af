//! `boxhop playtest`: reports the design mistakes in each level.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use super::batch::map_image::MapImage;
use super::batch::{BatchArguments, Job};
use super::console;
use super::output_file::{OutputFile, Overwrite};
use super::saved_replays::SavedReplays;
use crate::check::playtest::{EASY_WINDOW_TICKS, Finding, FindingKind, Playtest, Slack, playtest};
use crate::format::report::{Grade, VerdictLine, playtest_as_json};
use crate::format::{Files, LevelName};
use crate::rules::{FilePosition, GameState, Kinds, Problem, Terrain};

/// Find soft locks, skips, tight jumps and other mistakes in each level, or suggest a change if it can't be won
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes:
  0  no level has a mistake
  1  a level can't be won, has a soft lock, can be won without something in its `needs`, or fails --slack or --strict
  2  a level can't be read, has no goal, or has a name in `needs` that can't be used
  3  a level may have a mistake, or the budget ran out before its report was complete, or --strict met an assumption

Examples:
  boxhop playtest levels/* --slack 5
  boxhop playtest mine.txt --map found.png
  boxhop playtest mine.txt --save-replays found && boxhop replay found/mine-1-trap.replay")]
pub struct Arguments {
    #[command(flatten)]
    batch: BatchArguments,
    /// Fail a level whose tightest timing has a window of fewer frames than this, from 0 to 31
    #[arg(long, value_name = "FRAMES", value_parser = parse_required_slack)]
    slack: Option<u32>,
    /// Fail a level that has any warning, and exit with 3 if a verdict rests on an assumption about a map
    #[arg(long)]
    strict: bool,
    /// Write a replay of each finding and of the easiest route into this folder, replacing the level's earlier ones
    #[arg(long, value_name = "DIR")]
    save_replays: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// The value of `--slack` isn't a whole number from 0 to `max`.
#[derive(Debug)]
pub struct SlackOutOfRange {
    pub max: u32,
}

impl std::error::Error for SlackOutOfRange {}

/// The lines that are printed under a level's verdict: its findings, its tightest timing, and what was cut short.
pub struct PlaytestDetails<'a> {
    pub found: &'a Playtest,
    /// The level's terrain, which knows the names of its rooms.
    pub terrain: &'a Terrain,
    /// Where the level's grid begins, if it is in a text file of the user's.
    pub grid_position: Option<&'a FilePosition>,
    /// The value of `--slack`, if the level has less slack than that.
    pub unmet_slack: Option<u32>,
}

/// The result of playtesting one level.
struct TestedLevel {
    name: LevelName,
    start: GameState,
    found: Playtest,
    /// The files that no output may replace.
    inputs: Files,
    map_file: Option<OutputFile>,
}

/// Parses the value of `--slack`: the fewest ticks of leeway that a level's hardest button press must have. Measuring
/// stops one tick past [`EASY_WINDOW_TICKS`], so no more than that can be asked for.
fn parse_required_slack(text: &str) -> Result<u32, SlackOutOfRange> {
    let max = EASY_WINDOW_TICKS + 1;
    match text.parse() {
        Ok(ticks) if ticks <= max => Ok(ticks),
        _ => Err(SlackOutOfRange { max }),
    }
}

/// Playtests each level, prints its report and writes any files asked for. Returns the exit code for the worst level.
pub fn run(mut arguments: Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    arguments.batch.expand_levels(kinds)?;
    let mut saved_replays = match &arguments.save_replays {
        Some(folder) => Some(SavedReplays::new(folder, arguments.overwrite)?),
        None => None,
    };
    let mut worst = Grade::Pass;
    let mut has_warning = false;
    let show = |(line, tested): (VerdictLine, Option<TestedLevel>)| {
        worst = worst.max(line.grade(arguments.strict));
        print_report(&line, tested.as_ref(), &arguments)?;
        let Some(tested) = tested else { return Ok(()) };
        worst = worst.max(grade_findings(&tested.found, arguments.slack));
        has_warning |= !tested.found.findings.is_empty();
        if let Some(saved_replays) = &mut saved_replays {
            saved_replays.save(&tested.name, &tested.start, &tested.found, &tested.inputs)?;
        }
        if let Some(file) = &tested.map_file {
            file.write(&MapImage::for_playtest(&tested.start, &tested.found).into_png()?)?;
        }
        Ok(())
    };
    let batch = &arguments.batch;
    batch.for_each_level(kinds, batch.single_level_option(), |job| test_level(job, &arguments), show)?;
    if arguments.strict && has_warning && worst == Grade::Pass {
        worst = Grade::Fail;
    }
    Ok(worst.exit_code().into())
}

/// Playtests one level, and returns its verdict and its results.
///
/// A level that can't be tested gets the verdict `error` and no results. This function fails only if the file for
/// `--map` is refused.
fn test_level(job: Job, arguments: &Arguments) -> Result<(VerdictLine, Option<TestedLevel>), Problem> {
    let Job { name, level, inputs, options } = job;
    let map_file = arguments.batch.map_file(&inputs, arguments.overwrite)?;
    let began = Instant::now();
    let tested = level.and_then(|level| {
        let found = playtest(&level, &options)?;
        Ok(TestedLevel { name: name.clone(), start: GameState::new(level), found, inputs, map_file })
    });
    let line = VerdictLine::of_playtest(&name, tested.as_ref().map(|tested| &tested.found), began.elapsed());
    Ok((line, tested.ok()))
}

/// Prints one level's verdict and findings, as text or as JSON. `tested` is `None` if the level couldn't be tested.
fn print_report(line: &VerdictLine, tested: Option<&TestedLevel>, arguments: &Arguments) -> Result<(), Problem> {
    if arguments.batch.json {
        console::print_json(&playtest_as_json(line, tested.map(|tested| &tested.found)))?;
    } else if let Some(TestedLevel { name, found, start, .. }) = tested {
        let grid_position = start.level().spec().grid_position.as_ref().filter(|_| !name.is_built_in);
        let unmet_slack = arguments.slack.filter(|&required| has_less_slack_than(found, required));
        let details = PlaytestDetails { found, terrain: start.level().terrain(), grid_position, unmet_slack };
        console::print_line(format_args!("{line}{details}"))?;
    } else {
        console::print_line(line)?;
    }
    console::print_search_error(line);
    Ok(())
}

/// Returns whether the hardest button press on a level's easiest route works on fewer than `required_ticks` ticks in a
/// row. It is false if the timing is easy or wasn't measured.
fn has_less_slack_than(found: &Playtest, required_ticks: u32) -> bool {
    matches!(found.slack, Some(Slack::Tight(ticks, _)) if ticks < required_ticks)
}

/// Grades a level by the mistakes that a playtest found, leaving aside whether it can be won. `required_slack` is the
/// value of `--slack`: the fewest ticks of leeway that the hardest button press must have.
fn grade_findings(found: &Playtest, required_slack: Option<u32>) -> Grade {
    // An incomplete playtest may have missed an easier route, so its slack can't fail the level.
    let is_too_tight = found.complete && required_slack.is_some_and(|required| has_less_slack_than(found, required));
    let may_have_trap = found.findings.iter().any(|finding| matches!(finding.kind, FindingKind::Trap { .. }));
    if is_too_tight || found.findings.iter().any(Finding::is_error) {
        Grade::Fail
    } else if may_have_trap || !found.complete {
        Grade::Unknown
    } else {
        Grade::Pass
    }
}
