//! `boxhop playtest`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use serde_json::{Value, json};

use super::level_list;
use super::output_file::{Output, Overwrite};
use super::saved_replays::SavedReplays;
use super::searching::line::{Grade, Line};
use super::searching::map::Map;
use super::searching::{Job, Levels};
use crate::check::playtest::{EASY_WINDOW_TICKS, Finding, FindingKind, Fix, Playtest, Slack, playtest};
use crate::engine::one_line;
use crate::format::{Files, LevelName};
use crate::rules::{self, Buttons, GameState, Kinds, Problem};
use crate::timeline::Tape;

/// Find traps, skipped lessons and tight jumps in each level, or a small change that wins it
#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 nothing is wrong, 1 something is, 2 an error, 3 something may be\n\n\
                        Examples:\n  boxhop playtest levels/* --slack 5\n  boxhop playtest mine.txt --map found.png\n  \
                        boxhop playtest mine.txt --save-replays found && boxhop replay found/mine-1-trap.replay")]
pub struct Arguments {
    #[command(flatten)]
    levels: Levels,
    /// Fail a level whose hardest press can be made on fewer ticks in a row than this, up to 31
    #[arg(long, value_name = "TICKS", value_parser = least_slack)]
    slack: Option<u32>,
    /// Write the run of each finding, and the easiest route, into this folder, in place of the level's earlier ones
    #[arg(long, value_name = "DIR")]
    save_replays: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn least_slack(text: &str) -> Result<u32, String> {
    let ticks = text.parse().ok().filter(|&ticks| ticks <= EASY_WINDOW_TICKS + 1);
    ticks.ok_or(format!(
        "it must be from 0 to {}, as slack above {EASY_WINDOW_TICKS} isn't measured",
        EASY_WINDOW_TICKS + 1
    ))
}

struct Tested {
    name: LevelName,
    start: GameState,
    found: Playtest,
    inputs: Files,
    map: Option<Output>,
}

pub fn run(mut arguments: Arguments, kinds: &Kinds) -> Result<ExitCode, Problem> {
    arguments.levels.levels = level_list::expand(&arguments.levels.levels, kinds)?;
    let (levels, mut worst) = (&arguments.levels, Grade::Beatable);
    let replay_folder = arguments.save_replays.as_deref();
    let mut replays = replay_folder.map(|folder| SavedReplays::new(folder, arguments.overwrite)).transpose()?;
    let work = |Job { name, level, inputs, options }| {
        let map = Output::for_map(levels.map.as_deref(), &inputs, arguments.overwrite)?;
        let began = Instant::now();
        let found = level.and_then(|level| Ok((playtest(&level, &options)?, GameState::new(level))));
        let line = Line::new(&name, found.as_ref().map(|(found, _)| &found.report), began.elapsed());
        Ok((line, found.ok().map(|(found, start)| Tested { name, start, found, inputs, map })))
    };
    levels.each(
        kinds,
        levels.map.as_ref().map(|_| "`--map` takes"),
        work,
        |(line, tested): (Line, Option<Tested>)| {
            let found = tested.as_ref().map(|it| &it.found);
            worst = worst.max(line.verdict).max(found.map_or(Grade::Error, |found| grade(found, arguments.slack)));
            line.print(
                levels.json.then(|| as_json(&line, found)),
                &tested.as_ref().map_or(String::new(), |it| in_words(it, arguments.slack)),
            )?;
            let Some(tested) = tested else { return Ok(()) };
            if let Some(replays) = &mut replays {
                replays.save(&tested.name, &tested.start, &tested.found, &tested.inputs)?;
            }
            let map = || Map::of_playtest(&tested.start, &tested.found).png();
            tested.map.as_ref().map_or(Ok(()), |file| file.write(&map()?))
        },
    )?;
    Ok(worst.exit_code().into())
}

fn is_too_tight(found: &Playtest, least: Option<u32>) -> bool {
    matches!(found.slack, Some(Slack::Tight(ticks, _)) if Some(ticks) < least)
}

/// By what was found besides the verdict, as the verdict that has the same exit code.
fn grade(found: &Playtest, least_slack: Option<u32>) -> Grade {
    if found.findings.iter().any(Finding::is_error) || found.complete && is_too_tight(found, least_slack) {
        Grade::Unbeatable
    } else if !found.complete || found.findings.iter().any(|it| matches!(it.kind, FindingKind::Trap { .. })) {
        Grade::Unknown
    } else {
        Grade::Beatable
    }
}

/// The lines that follow the verdict.
fn in_words(Tested { start, found, .. }: &Tested, least_slack: Option<u32>) -> String {
    let terrain = start.level().terrain();
    let findings = found.findings.iter().map(|it| format!("{}: {}", it.kind.name(), it.text));
    let short = least_slack.filter(|_| is_too_tight(found, least_slack));
    let short = short.map_or(String::new(), |least| format!(", and `--slack` asks for {least}"));
    let slack = found.slack_in_words().map(|slack| format!("slack: {}{short}", terrain.with_room_names(&slack)));
    let rest =
        (!found.complete).then(|| format!("not complete: the budget ran out while {}", found.unfinished.join(", ")));
    findings.chain(slack).chain(rest).map(|line| format!("\n  {}", one_line(&line))).collect()
}

fn as_json(line: &Line, found: Option<&Playtest>) -> Value {
    let mut all = json!(line);
    all["findings"] = found.iter().flat_map(|found| &found.findings).map(finding_as_json).collect();
    (all["complete"], all["tightest"]) = (found.is_some_and(|found| found.complete).into(), Value::Null);
    all["unfinished"] = json!(found.map_or(&[][..], |found| &found.unfinished));
    all["route"] = json!(found.and_then(|found| found.route.as_ref()).map(as_lines));
    match found.and_then(|found| found.slack) {
        Some(Slack::Tight(ticks, cell)) => (all["slack"], all["tightest"]) = (ticks.into(), json!(cell.to_array())),
        Some(Slack::Easy) => all["slack"] = Value::Null,
        None => {}
    }
    all
}

fn as_lines(tape: &Tape<Buttons>) -> String {
    let lines = tape.runs().map(|(buttons, ticks)| format!("{ticks},{buttons}").trim_end_matches(',').to_owned());
    Vec::from_iter(lines).join("\n")
}

fn finding_as_json(Finding { kind, cell, text, tape, start, .. }: &Finding) -> Value {
    let mut all = json!({ "kind": kind.name(), "cell": cell.to_array(), "text": text, "inputs": as_lines(tape) });
    let terrain = start.level().terrain();
    terrain.room_at(*cell).into_iter().for_each(|room| all["room"] = json!(terrain.rooms()[room].name));
    let setting = |value: &rules::Value| value.to_string().parse().unwrap_or(Value::Null);
    match kind {
        FindingKind::Trap { proved, .. } => all["proved"] = json!(proved),
        FindingKind::Skip { without, .. } => all["without"] = json!(without),
        FindingKind::Fix(Fix::Tuning(changes)) => {
            all["tuning"] = changes.iter().map(|(name, value)| (*name, setting(value))).collect()
        }
        FindingKind::Fix(Fix::Solid(cell)) => all["solid"] = json!(cell.to_array()),
        FindingKind::Fix(Fix::Empty(cell)) => all["empty"] = json!(cell.to_array()),
        FindingKind::Dying => {}
    }
    all
}
