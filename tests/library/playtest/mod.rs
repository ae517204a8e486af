//! The playtester finds each mistake, and raises no false alarm.

mod fixes;
mod indirect_help;
mod skips;
mod slack;
mod traps;

use crate::common;
use boxhop::check::playtest::{Finding, FindingKind, Playtest, playtest};
use boxhop::check::{Options, check};
use boxhop::{GameState, Status, step_with};

const STATES: u64 = 2_000_000;

/// The whole report on a level of `settings` and a `grid` whose rows are parted by spaces.
#[track_caller]
fn test(settings: &str, grid: &str) -> Playtest {
    test_from(&boxhop::start(&common::text(settings, grid)).unwrap())
}

#[track_caller]
fn test_from(start: &GameState) -> Playtest {
    let found = test_within(start, STATES);
    assert!(found.complete, "{:?}", texts(&found));
    found
}

/// Each finding's run must show it.
#[track_caller]
fn test_within(start: &GameState, states: u64) -> Playtest {
    let found = playtest(start.level(), &Options::states(states)).unwrap();
    for finding in &found.findings {
        let (end, is_a_trap) = (end_of(finding), matches!(finding.kind, FindingKind::Trap { .. }));
        assert_eq!(end.status(), if is_a_trap { Status::Playing } else { Status::Won }, "{}", finding.text);
        let is_its_own = std::sync::Arc::ptr_eq(finding.start.level(), start.level());
        assert_eq!(is_its_own, !matches!(finding.kind, FindingKind::Fix(_)), "{}", finding.text);
        if is_a_trap {
            let report = check(&end, &Options::states(20_000)).unwrap();
            assert!(report.tape().or(report.dying.as_ref()).is_none(), "a way out, though {}", finding.text);
        }
    }
    found
}

fn end_of(finding: &Finding) -> GameState {
    finding.tape.inputs().fold(finding.start.clone(), |state, buttons| step_with(&state, buttons))
}

fn texts(found: &Playtest) -> Vec<&str> {
    found.findings.iter().map(|it| it.text.as_str()).collect()
}

/// A level of the first release's campaign.
fn released(name: &str) -> GameState {
    boxhop::start(&std::fs::read_to_string(format!("tests/stored/v1/campaign/{name}.txt")).unwrap()).unwrap()
}

#[test]
fn a_report_that_a_limit_cuts_short_says_so_and_each_run_gives_the_same() {
    let start = released("crumble");
    let [one, other] = [(); 2].map(|()| test_within(&start, 5_000));
    assert!(one.report.tape().is_some() && !one.complete);
    assert_eq!(one.unfinished[..2], ["exploring", "looking for traps"]);
    assert_eq!((texts(&one), one.slack, one.report.states), (texts(&other), other.slack, other.report.states));
}

#[test]
fn a_win_that_takes_a_death_is_a_finding_unless_it_is_meant() {
    let legend = "[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }";
    let grid = "......D. @......G ##..#### ##..#### ##..#### ##..#### ##K^#### ########";
    let found = test_within(&boxhop::start(&common::text(legend, grid)).unwrap(), 100_000);
    assert!(found.report.tape().is_none() && found.findings[0].kind == FindingKind::Dying, "{found:?}");
    assert!(end_of(&found.findings[0]).deaths() > 0 && found.findings.len() == 1);

    let found = test(&format!("needs = ['death']\n{legend}"), grid);
    assert!(found.report.tape().is_some() && found.findings.is_empty(), "{:?}", texts(&found));
}
