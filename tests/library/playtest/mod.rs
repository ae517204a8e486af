//! The playtester finds each sort of mistake, and raises no false alarms.

mod brute_force;
mod fixes;
mod indirect_help;
mod planted;
mod playtester;
mod skips;
mod slack;
mod traps;
mod warnings;

use std::sync::Arc;

use boxhop::check::playtest::{Finding, FindingKind, Playtest, Stage, playtest};
use boxhop::check::{Options, check};
use boxhop::{GameState, Status, step_with};

use crate::common;

/// Enough states for a complete playtest of any level in these tests.
const AMPLE_STATES: u64 = 2_000_000;

/// Returns the start of a text level with these `settings` and a `grid` whose rows are separated by spaces.
#[track_caller]
fn start_of(settings: &str, grid: &str) -> GameState {
    boxhop::start(&common::text(settings, grid)).unwrap()
}

/// Returns the start of a level from the campaign of boxhop's first release.
fn first_release_level(name: &str) -> GameState {
    boxhop::start(&std::fs::read_to_string(format!("tests/stored/v1/campaign/{name}.txt")).unwrap()).unwrap()
}

/// Playtests a text level with these `settings` and this `grid`, and asserts that the report is complete.
#[track_caller]
fn playtest_grid(settings: &str, grid: &str) -> Playtest {
    playtest_fully(&start_of(settings, grid))
}

/// Playtests the level of `start`, and asserts that the report is complete.
#[track_caller]
fn playtest_fully(start: &GameState) -> Playtest {
    let found = playtest_within(start, AMPLE_STATES);
    assert!(found.complete, "{:?}", descriptions(&found));
    found
}

/// Playtests the level of `start` with a limit of `states`, and asserts that each finding's run shows what it claims.
#[track_caller]
fn playtest_within(start: &GameState, states: u64) -> Playtest {
    let found = playtest(start.level(), &Options::states(states)).unwrap();
    for finding in &found.findings {
        let end = end_of_run(finding);
        if matches!(finding.kind, FindingKind::Trap { .. }) {
            assert_eq!(end.status(), Status::Playing, "{finding}");
            let report = check(&end, &Options::states(20_000)).unwrap();
            assert!(report.tape().is_none() && report.dying.is_none(), "there is a way out, although {finding}");
        } else if matches!(finding.kind, FindingKind::Skip { .. } | FindingKind::Dying | FindingKind::Fix(_)) {
            assert_eq!(end.status(), Status::Won, "{finding}");
        }
        // Only a fix is played in a changed copy of the level.
        let is_in_original_level = Arc::ptr_eq(finding.start.level(), start.level());
        assert_eq!(is_in_original_level, !matches!(finding.kind, FindingKind::Fix(_)), "{finding}");
    }
    found
}

/// Plays the run of `finding`, and returns its last state.
fn end_of_run(finding: &Finding) -> GameState {
    finding.tape.inputs().fold(finding.start.clone(), |state, buttons| step_with(&state, buttons))
}

/// Returns the English of each finding.
fn descriptions(found: &Playtest) -> Vec<String> {
    found.findings.iter().map(Finding::to_string).collect()
}

#[test]
fn a_playtest_that_runs_out_of_states_names_its_unfinished_stages_and_is_repeatable() {
    let start = first_release_level("crumble");
    let first = playtest_within(&start, 5_000);
    assert!(first.report.tape().is_some() && !first.complete);
    assert_eq!(first.unfinished[..2], [Stage::Exploring, Stage::FindingTraps]);
    assert_eq!(first.unfinished[0].to_string(), "exploring");
    assert_eq!(first.unfinished[1].to_string(), "looking for traps");

    let second = playtest_within(&start, 5_000);
    assert_eq!(descriptions(&first), descriptions(&second));
    assert_eq!(first.slack, second.slack);
    assert_eq!(first.report.states, second.report.states);
}

#[test]
fn a_win_that_needs_a_death_is_a_finding_unless_needs_lists_death() {
    let legend = "[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }";
    let key_in_pit = "......D. @......G ##..#### ##..#### ##..#### ##..#### ##K^#### ########";
    let found = playtest_within(&start_of(legend, key_in_pit), 100_000);
    assert!(found.report.tape().is_none() && found.findings[0].kind == FindingKind::Dying, "{found:?}");
    assert!(end_of_run(&found.findings[0]).deaths() > 0 && found.findings.len() == 1);

    let found = playtest_grid(&format!("needs = ['death']\n{legend}"), key_in_pit);
    assert!(found.report.tape().is_some() && found.findings.is_empty(), "{:?}", descriptions(&found));
}
