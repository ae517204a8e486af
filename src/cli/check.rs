//! `boxhop check`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::output_file::{Output, Overwrite};
use super::searching::line::{Grade, Line};
use super::searching::map::Map;
use super::searching::{Job, Levels};
use super::{level_list, output};
use crate::check::{Options, Report, Survey, check, survey};
use crate::format::{LevelName, Replay, is_same_file};
use crate::rules::{GameState, Kinds, Problem};

/// The longest that is spent exploring for the map of a level that wasn't won.
const MAP_TIME: Duration = Duration::from_secs(2);

/// Say whether each level can be won, and prove it
#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 all beatable, 1 one is unbeatable, 2 an error, 3 one is unknown\n\n\
                        Examples:\n  boxhop check levels/*\n  boxhop check mine.txt --map why.png\n  \
                        boxhop check mine.txt --hold 8 --save-replay proof.replay && boxhop replay proof.replay")]
pub struct Arguments {
    #[command(flatten)]
    levels: Levels,
    /// Change buttons at most once in this many ticks, as a hand can; 8 is comfortable
    #[arg(long, value_name = "TICKS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=3600))]
    hold: u32,
    /// Go on after the verdict, and say which coins can be had
    #[arg(long)]
    coins: bool,
    /// Write the winning run of one level
    #[arg(long, value_name = "FILE")]
    save_replay: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// What came of a level that could be checked.
struct Checked {
    name: LevelName,
    start: GameState,
    options: Options,
    report: Report,
    /// With `--coins`.
    survey: Option<Survey>,
}

/// The files for `--save-replay` and `--map`.
type Outputs = (Option<Output>, Option<Output>);

/// What there is to say of a level. It may wait for its turn, so it holds the level only if a file is to be written.
type Done = (Line, Option<(Checked, Outputs)>);

pub fn run(mut arguments: Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    arguments.levels.levels = level_list::expand(&arguments.levels.levels, kinds)?;
    let Arguments { levels, save_replay, .. } = &arguments;
    let (mut worst, one_level) = (Grade::Beatable, save_replay.as_ref().or(levels.map.as_ref()));
    let show = |(line, to_write): Done| {
        worst = worst.max(line.verdict);
        line.print(levels.json.then(|| serde_json::json!(line)), "")?;
        to_write.map_or(Ok(()), |(checked, outputs)| write(checked, outputs))
    };
    levels.each(kinds, one_level.map(|_| "`--save-replay` and `--map` take"), |job| work(job, &arguments), show)?;
    Ok(worst.exit_code().into())
}

fn work(Job { name, level, inputs, options }: Job, arguments: &Arguments) -> Result<Done, Problem> {
    let map = Output::for_map(arguments.levels.map.as_deref(), &inputs, arguments.overwrite)?;
    let replay = arguments.save_replay.as_deref();
    if let Some(map) = arguments.levels.map.as_deref().filter(|map| replay.is_some_and(|it| is_same_file(it, map))) {
        return Err(Problem::new("the replay and the map need a file each").in_file(map.display()));
    }
    if let Some(folder) = replay.and_then(|path| path.parent()) {
        // If this fails, the check of the replay's path says that the folder is missing.
        _ = std::fs::create_dir_all(folder);
    }
    if let Ok(level) = &level {
        output::mention_needs(level, &name);
    }
    let outputs = (replay.map(|path| Output::for_replay(path, &inputs, arguments.overwrite)).transpose()?, map);
    let (options, began) = (Options { hold: arguments.hold, ..options }, Instant::now());
    let checked = level.map(GameState::new).and_then(|start| {
        let survey = arguments.coins.then(|| survey(&start, &options));
        let report = survey.as_ref().map_or_else(|| check(&start, &options), |survey| survey.report.clone())?;
        Ok(Checked { name: name.clone(), start, options, report, survey })
    });
    let mut line = Line::new(&name, checked.as_ref().map(|it| &it.report), began.elapsed());
    checked
        .iter()
        .filter_map(|it| Some((&it.start, it.survey.as_ref()?)))
        .for_each(|(start, survey)| line.add_coins(start, survey));
    Ok((line, checked.ok().filter(|_| !matches!(outputs, (None, None))).map(|it| (it, outputs))))
}

fn write(
    Checked { name, start, options, report, survey: surveyed }: Checked,
    (replay_file, map_file): Outputs,
) -> Result<(), Problem> {
    match (replay_file, report.tape().or(report.dying.as_ref())) {
        (Some(file), Some(tape)) => file.write_replay(&Replay::record(&name, &start, tape))?,
        (Some(_), None) => output::note("there is no winning run, so no replay was written"),
        (None, _) => {}
    }
    let Some(file) = map_file else { return Ok(()) };
    let explored = || survey(&start, &Options { time: options.time.map(|time| time.min(MAP_TIME)), ..options.clone() });
    let surveyed = surveyed.or_else(|| report.tape().is_none().then(explored));
    file.write(&Map::of(&start, &report, surveyed.as_ref()).png()?)
}
