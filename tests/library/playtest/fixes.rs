use boxhop::check::Verdict;
use boxhop::check::playtest::{FindingKind, Fix, Playtest};

use crate::playtest::{common, test, test_within, texts};

/// The fix, once it has been made to the text of the level and seen to win.
#[track_caller]
fn fix(found: &Playtest, grid: &str) -> Fix {
    let [finding] = &found.findings[..] else { panic!("{:?}", texts(found)) };
    let FindingKind::Fix(fix) = &finding.kind else { panic!("{}", finding.text) };
    let (mut rows, mut tuning) = (Vec::from_iter(grid.split_whitespace().map(String::from)), String::from("[tuning]"));
    match fix {
        Fix::Tuning(changes) => changes.iter().for_each(|(name, value)| tuning += &format!("\n{name} = {value}")),
        Fix::Solid(cell) => rows[cell.y as usize].replace_range(cell.x as usize..=cell.x as usize, "#"),
        Fix::Empty(cell) => rows[cell.y as usize].replace_range(cell.x as usize..=cell.x as usize, "."),
    }
    let mended = boxhop::start(&common::text(&tuning, &rows.join(" "))).unwrap();
    let end = finding.tape.inputs().fold(mended, |state, buttons| boxhop::step_with(&state, buttons));
    assert_eq!(end.status(), boxhop::Status::Won, "{}", finding.text);
    fix.clone()
}

#[test]
fn a_wall_loses_a_tile() {
    let grid = "@..#..G #######";
    assert_eq!(fix(&test("", grid), grid), Fix::Empty([3, 0].into()));
}

#[test]
fn a_cliff_gains_a_step() {
    let grid = "........ .......G .....### .....### .....### .....### @....### ########";
    assert!(matches!(fix(&test("", grid), grid), Fix::Solid(_)));
}

#[test]
fn spikes_that_are_proved_to_be_in_the_way_take_one_change() {
    for grid in ["...^... ...^... @..^..G #######", "############## .............. @..^^^^^^^...G ##############"] {
        let found = test("", grid);
        assert!(found.report.verdict == Verdict::Unbeatable && found.report.reason.contains("spikes"), "{found:?}");
        assert!(!matches!(fix(&found, grid), Fix::Tuning(changes) if changes.len() > 1));
    }
}

#[test]
fn a_gap_that_is_too_wide_to_cross_and_too_narrow_to_prove_gains_a_stone() {
    let grid = format!("{}@..................G #####..........#####", ".................... ".repeat(5));
    let found = test_within(&boxhop::start(&common::text("", &grid)).unwrap(), 400_000);
    assert!(
        found.report.tape().is_none() && matches!(fix(&found, &grid), Fix::Solid(cell) if (5..15).contains(&cell.x))
    );
}

#[test]
fn where_one_tile_wont_do_the_tuning_changes() {
    let steps = "............G .........#### .........#### .........#### .........#### .....######## .....######## .....######## @....######## #############";
    let grid = format!("............. {steps}");
    let found = test("", &grid);
    assert!(matches!(fix(&found, &grid), Fix::Tuning(changes) if changes.len() == 1), "{:?}", texts(&found));
    assert_eq!(texts(&found), ["he wins with jump_height = 4"]);
}
