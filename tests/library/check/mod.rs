//! Tests of `check` and `survey`, and the helpers that they share.

mod beatable;
mod deaths;
mod declarations;
mod limits;
mod mechanics;
mod targets;
mod unbeatable;

use boxhop::check::{Options, Report, Verdict, check};
use boxhop::glam::IVec2;
use boxhop::{GameState, Status, step_with};

use crate::common;

/// A limit that is ample for every level here that can be won.
const STATES: u64 = 300_000;

/// Starts a text level with these `settings` and a `grid` whose rows are separated by spaces.
fn level(settings: &str, grid: &str) -> GameState {
    boxhop::start(&common::text(settings, grid)).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Starts a level with a gap of `width` tiles before the goal. The gap's `floor` is `.` for a pit or `^` for spikes.
fn level_with_gap(settings: &str, width: usize, floor: &str) -> GameState {
    let air = ".".repeat(width);
    let floor = floor.repeat(width);
    let below_floor = floor.replace('^', "#");
    let sky = format!("......{air}.... ").repeat(5);
    level(settings, &format!("{sky} @.....{air}...G ######{floor}#### ######{below_floor}####"))
}

/// Starts a level whose goal is on a ledge `height` tiles above the start.
fn level_with_ledge(settings: &str, height: usize) -> GameState {
    level(settings, &format!("......... .......G. {} @.....### #########", "......### ".repeat(height - 1)))
}

/// Plays the run in `report` from `start`, and returns its last state. It panics if the report has no run.
#[track_caller]
fn end_of_run(start: &GameState, report: &Report) -> GameState {
    let Some(tape) = report.tape() else { panic!("no run was found: {report:?}") };
    tape.inputs().fold(start.clone(), |state, buttons| step_with(&state, buttons))
}

/// Asserts that the search wins without a death, both with any buttons and with buttons held for 8 ticks.
#[track_caller]
fn assert_beatable(start: &GameState) {
    for hold in [1, 8] {
        let report = check(start, &Options { hold, ..Options::states(STATES) }).unwrap();
        let end = end_of_run(start, &report);
        assert_eq!((end.status(), end.deaths()), (Status::Won, 0));
        // The win may cut the last hold short.
        let holds: Vec<_> = report.tape().unwrap().runs().collect();
        assert!(holds[..holds.len() - 1].iter().all(|&(_, ticks)| ticks >= hold), "{holds:?}");
        println!("hold {hold}: {} states, {} ticks, {} moves", report.states, end.tick(), holds.len());
    }
}

/// Asserts that the level is proved unbeatable without any search, for a reason that has `words` and points at `cell`.
#[track_caller]
fn assert_unbeatable(start: &GameState, words: &str, cell: IVec2) {
    let report = check(start, &Options::states(0)).unwrap();
    assert_eq!((&report.verdict, report.cell), (&Verdict::Unbeatable, Some(cell)), "{report:?}");
    assert!(report.reason.contains(words) && report.reason.contains(&cell.to_string()), "{report:?}");
}
