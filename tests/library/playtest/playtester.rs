//! A playtest gives the same report however it is run, and what it keeps across an edit never misleads it.

use boxhop::check::playtest::{FindingKind, Playtest, Playtester, playtest};
use boxhop::check::{Options, Verdict, check};
use boxhop::timeline::Tape;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;

use super::{AMPLE_STATES, descriptions, end_of_run, first_release_level, playtest_within, start_of};
use crate::common;

/// Returns everything in `found` that a user can see.
fn whole_report(found: &Playtest) -> String {
    let runs: Vec<&Tape<Buttons>> = found.findings.iter().map(|finding| &finding.tape).collect();
    format!("{:?}", (&found.report, descriptions(found), runs, found.slack, &found.route, &found.unfinished))
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads_and_in_slices_of_any_size() {
    for (name, states) in [("locksmith", AMPLE_STATES), ("ferry", 30_000), ("dash", AMPLE_STATES)] {
        let start = first_release_level(name);
        let on_threads = |threads| Options { threads: Some(threads), ..Options::states(states) };
        let expected = whole_report(&playtest(start.level(), &on_threads(1)).unwrap());
        for threads in [2, 5] {
            assert_eq!(whole_report(&playtest(start.level(), &on_threads(threads)).unwrap()), expected, "{name}");
        }
        let mut sliced = Playtester::new(start.level(), &on_threads(3)).unwrap();
        let mut slices = 0;
        while !sliced.is_finished() {
            sliced.advance(100);
            slices += 1;
        }
        assert!(slices > 10, "{name} took {slices} slices");
        assert_eq!(whole_report(&sliced.report().unwrap()), expected, "{name}");

        let mut interrupted = Playtester::new(start.level(), &on_threads(1)).unwrap();
        let mut calls = 0;
        while !interrupted.is_finished() {
            interrupted.advance_briefly();
            calls += 1;
        }
        assert!(calls > slices, "{name} took {calls} calls");
        assert_eq!(whole_report(&interrupted.report().unwrap()), expected, "{name}");
    }
}

#[test]
fn a_small_budget_still_finds_a_trap_near_the_start_of_a_long_level() {
    let row = |start: &str, repeated: &str, end: &str| format!("{start}{}{end} ", repeated.repeat(40));
    let rows = [
        row("........", "......", ".").repeat(4),
        row("@.......", "..#...", "G"),
        row("####..##", "######", "#").repeat(4),
        row("########", "######", "#"),
    ];
    let found = playtest_within(&start_of("", &rows.concat()), 40_000);
    assert!(matches!(found.findings[0].kind, FindingKind::Trap { proved: true, .. }), "{:?}", descriptions(&found));
}

#[test]
fn a_known_run_proves_a_win_with_no_search_unless_it_fails() {
    let start = first_release_level("ferry");
    let win = check(&start, &Options::states(AMPLE_STATES)).unwrap().tape().unwrap().clone();
    let knowing = |run: &Tape<Buttons>| Options { known_runs: vec![run.clone()], ..Options::states(50) };
    assert_eq!(check(&start, &knowing(&win)).unwrap().tape(), Some(&win));
    assert_eq!(playtest(start.level(), &knowing(&win)).unwrap().report.tape(), Some(&win));

    let mut cut_short = win.clone();
    cut_short.truncate(win.ticks() - 1);
    assert!(matches!(check(&start, &knowing(&cut_short)).unwrap().verdict, Verdict::Unknown(_)));
}

#[test]
fn a_playtest_after_a_small_edit_does_less_work_than_a_fresh_one() {
    let text = std::fs::read_to_string("tests/stored/v1/campaign/chimneys.txt").unwrap();
    let last_dot = text.rfind('.').unwrap();
    let edited = boxhop::start(&format!("{}#{}", &text[..last_dot], &text[last_dot + 1..])).unwrap();
    let options = Options::states(AMPLE_STATES);
    let mut before = Playtester::new(boxhop::start(&text).unwrap().level(), &options).unwrap();
    before.finish();
    let again = before.after_edit(edited.level(), &options).unwrap().finish();
    let fresh = playtest(edited.level(), &options).unwrap();
    assert!(
        again.complete && again.report.states * 2 < fresh.report.states,
        "{} {}",
        again.report.states,
        fresh.report.states
    );
}

const EDITED_LEGEND: &str = "[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }\nX = 'crate'";
const EDITED_GRID: &str = "
    ..................#.....
    ..................#.....
    .......o..........#...o.
    ......###.........D.....
    @..X.......K...........G
    #####..######..#########
    #####..######..#########
    #####..######^^#########
    ########################";

/// Asserts that nothing which `found` calls certain about the level of `start` is contradicted by the report `other`.
fn assert_no_contradiction(start: &GameState, found: &Playtest, other: &Playtest) {
    if let Some(win) = found.report.tape() {
        assert_eq!(win.inputs().fold(start.clone(), |state, buttons| step_with(&state, buttons)).status(), Status::Won);
        assert_ne!(other.report.verdict, Verdict::Unbeatable);
    }
    for finding in &found.findings {
        let end = end_of_run(finding);
        match finding.kind {
            FindingKind::Trap { proved: true, .. } => {
                let report = check(&end, &Options::states(5_000)).unwrap();
                assert!(report.tape().is_none() && report.dying.is_none(), "{finding}");
            }
            FindingKind::Coin { .. } if other.complete => {
                assert!(
                    other.findings.iter().any(|it| it.kind.name() == "coin" && it.cell == finding.cell),
                    "{finding}"
                );
            }
            FindingKind::Skip { .. } | FindingKind::Fix(_) => assert_eq!(end.status(), Status::Won, "{finding}"),
            _ => {}
        }
    }
    let has_trap = |found: &Playtest| found.findings.iter().any(|finding| finding.kind.name() == "trap");
    let has_proved_trap = found.findings.iter().any(|it| matches!(it.kind, FindingKind::Trap { proved: true, .. }));
    assert!(!has_proved_trap || !other.complete || has_trap(other), "{:?}", descriptions(found));
}

proptest! {
    #![proptest_config(common::seeded(6))]

    #[test]
    fn after_any_edits_the_verdict_and_the_proved_findings_agree_with_a_fresh_playtest(
        edits in prop::collection::vec((0..24_usize, 1..9_usize, prop::sample::select(&['#', '.', '.', '^'][..])), 6),
    ) {
        let options = Options::states(150_000);
        let mut rows: Vec<Vec<char>> = EDITED_GRID.split_whitespace().map(|row| row.chars().collect()).collect();
        let mut playtester = Playtester::new(start_of(EDITED_LEGEND, EDITED_GRID).level(), &options).unwrap();
        playtester.finish();
        for (column, row, glyph) in edits {
            if "#.^".contains(rows[row][column]) {
                rows[row][column] = glyph;
            }
            let grid: Vec<String> = rows.iter().map(String::from_iter).collect();
            let start = start_of(EDITED_LEGEND, &grid.join(" "));
            playtester = playtester.after_edit(start.level(), &options).unwrap();
            let (again, fresh) = (playtester.finish(), playtest(start.level(), &options).unwrap());
            assert_no_contradiction(&start, &again, &fresh);
            assert_no_contradiction(&start, &fresh, &again);
        }
    }
}
