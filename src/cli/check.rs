//! `boxhop check`: says whether each level can be won.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::batch::map_image::MapImage;
use super::batch::{BatchArguments, Job};
use super::console;
use super::level_notes::{LevelNote, needs_note};
use super::output_file::{OutputError, OutputFile, Overwrite};
use crate::check::{Options, Report, Survey, check, fit, survey};
use crate::format::report::{Grade, VerdictLine};
use crate::format::{Files, LevelName, Replay, is_same_file};
use crate::rules::{GameState, Kinds, Problem, Topic};

/// The longest time that `--map` spends exploring a level that wasn't won, to show where the player can get.
const MAP_SURVEY_TIME: Duration = Duration::from_secs(2);

/// Find out whether each level can be won
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes:
  0  every level can be won
  1  a level is proved impossible
  2  a level can't be read or has no goal
  3  the search found neither a win nor a proof for a level, or --strict met an assumption

Examples:
  boxhop check levels/*
  boxhop check mine.txt --map why.png
  boxhop check mine.txt --hold 8 --save-replay win.replay && boxhop replay win.replay")]
pub struct Arguments {
    #[command(flatten)]
    batch: BatchArguments,
    /// Accept only runs that hold each set of buttons for at least this many ticks. With 8, a person can play them
    #[arg(long, value_name = "TICKS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=3600))]
    hold: u32,
    /// Keep searching after the verdict, and report which coins can be reached
    #[arg(long)]
    coins: bool,
    /// Exit with 3 if a verdict rests on an assumption about a map
    #[arg(long)]
    strict: bool,
    /// Write the winning run as a replay. This needs a single level
    #[arg(long, value_name = "FILE")]
    save_replay: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// `--save-replay` was given, but there is no winning run to save.
#[derive(Debug)]
pub struct NoRunToSave;

/// The result of checking one level.
struct CheckedLevel {
    name: LevelName,
    start: GameState,
    options: Options,
    report: Report,
    /// Where the player can get. It is made only for `--coins`.
    survey: Option<Survey>,
}

/// The files that `--save-replay` and `--map` name.
struct OutputFiles {
    replay: Option<OutputFile>,
    map: Option<OutputFile>,
}

/// Everything that remains to be printed or written for one level.
struct PendingOutput {
    needs_note: Option<LevelNote>,
    line: VerdictLine,
    /// Many results may be waiting for their turn to print, so the level is kept only if a file must be written.
    to_write: Option<(CheckedLevel, OutputFiles)>,
}

/// Checks each level and prints its verdict. Returns the exit code for the worst of them.
pub fn run(mut arguments: Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    arguments.batch.expand_levels(kinds)?;
    let single_level_option = match arguments.save_replay {
        Some(_) => Some("--save-replay"),
        None => arguments.batch.single_level_option(),
    };
    let mut worst = Grade::Pass;
    let show = |pending: PendingOutput| {
        worst = worst.max(pending.line.grade(arguments.strict));
        console::print_notes(pending.needs_note);
        if arguments.batch.json {
            console::print_json(&serde_json::json!(pending.line))?;
        } else {
            console::print_line(&pending.line)?;
        }
        console::print_search_error(&pending.line);
        match pending.to_write {
            Some((checked, files)) => write_files(checked, files),
            None => Ok(()),
        }
    };
    arguments.batch.for_each_level(kinds, single_level_option, |job| check_level(job, &arguments), show)?;
    Ok(worst.exit_code().into())
}

/// Checks one level, and returns what to print and write for it.
///
/// A level that can't be checked gets the verdict `error`. This function fails only if an output file is refused.
fn check_level(job: Job, arguments: &Arguments) -> Result<PendingOutput, Problem> {
    let files = prepare_output_files(arguments, &job.inputs)?;
    let needs_note = job.level.as_ref().ok().and_then(|level| needs_note(level, &job.name));
    let options = Options { hold: arguments.hold, ..job.options };

    let began = Instant::now();
    let checked = job.level.and_then(|level| {
        let start = GameState::new(level);
        let survey = arguments.coins.then(|| survey(&start, &options));
        let report = match &survey {
            Some(survey) => survey.report.clone()?,
            None => check(&start, &options)?,
        };
        Ok(CheckedLevel { name: job.name.clone(), start, options, report, survey })
    });
    let mut line = VerdictLine::new(&job.name, checked.as_ref().map(|checked| &checked.report), began.elapsed());
    if let Ok(CheckedLevel { start, survey: Some(survey), .. }) = &checked {
        line.add_coins(start, survey);
    }
    if let Ok(CheckedLevel { start, report, options, .. }) = &checked
        && report.is_blocked_as_read()
        && start.level().spec().assumes(Topic::Moves)
        && let Some(changes) = fit(start.level(), options)
    {
        line.add_winning_moves(changes);
    }

    let to_write = match checked {
        Ok(checked) if files.replay.is_some() || files.map.is_some() => Some((checked, files)),
        _ => None,
    };
    Ok(PendingOutput { needs_note, line, to_write })
}

/// Makes sure that the files named by `--map` and `--save-replay` may be written, before any time is spent searching.
fn prepare_output_files(arguments: &Arguments, inputs: &Files) -> Result<OutputFiles, Problem> {
    let map = arguments.batch.map_file(inputs, arguments.overwrite)?;
    let Some(replay_path) = &arguments.save_replay else { return Ok(OutputFiles { replay: None, map }) };
    if let Some(map_path) = &arguments.batch.map
        && is_same_file(replay_path, map_path)
    {
        return Err(OutputError::ReplayAndMapShareFile.at(map_path));
    }
    let replay = OutputFile::for_replay_in_any_folder(replay_path, inputs, arguments.overwrite)?;
    Ok(OutputFiles { replay: Some(replay), map })
}

/// Writes the replay and the map of a checked level, if they were asked for.
fn write_files(checked: CheckedLevel, files: OutputFiles) -> Result<(), Problem> {
    let CheckedLevel { name, start, options, report, survey: mut explored } = checked;
    if let Some(file) = files.replay {
        // If there is no ordinary win, save a run that wins by dying on the way.
        match report.tape().or(report.dying.as_ref()) {
            Some(tape) => file.write_replay(&Replay::record(&name, &start, tape))?,
            None => console::print_note(NoRunToSave),
        }
    }
    if let Some(file) = files.map {
        // With no winning run to draw, the map shows where the player can get.
        if explored.is_none() && report.tape().is_none() {
            let time = options.time.map(|time| time.min(MAP_SURVEY_TIME));
            explored = Some(survey(&start, &Options { time, ..options }));
        }
        file.write(&MapImage::for_check(&start, &report, explored.as_ref()).into_png()?)?;
    }
    Ok(())
}
