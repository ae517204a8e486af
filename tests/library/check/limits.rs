//! What `check` reports when it reaches a limit, or has nothing to look for.

use std::sync::atomic::Ordering;

use boxhop::check::{Limit, Options, Verdict, check};
use boxhop::glam::ivec2;
use boxhop::start;

use super::{STATES, level};

#[test]
fn the_furthest_cell_is_the_edge_that_the_player_cant_get_on_from() {
    let walls = format!("#{} ", ".".repeat(29)).repeat(9);
    let grid = format!("{walls} .@{}G #####{}## {}", ".".repeat(27), "^".repeat(23), "#".repeat(30));
    let report = check(&level("[tuning]\nwall_jump = true\ndash = true", &grid), &Options::states(20_000)).unwrap();
    assert!(report.cell.is_some_and(|cell| (4..=5).contains(&cell.x) && cell.y == 9), "{report:?}");
}

#[test]
fn where_no_way_leads_on_the_furthest_cell_is_the_nearest_to_the_goal() {
    let legend = "[legend]\nX = 'crate'\n_ = { kind = 'switch', held = true }\nD = { kind = 'door', size = [1, 1] }";
    let report = check(&level(legend, ".X..._. ####### @....DG #######"), &Options::states(2_000)).unwrap();
    assert!(report.cell.is_some_and(|cell| cell.x >= 4), "{report:?}");
}

#[test]
fn a_cancelled_check_stops_during_the_proof_of_a_level_with_huge_doors() {
    let doors = format!("....{} {} @{}G", "D".repeat(2000), ". ".repeat(1000), ".".repeat(3000));
    let start = level("bottom = 'floor'\n[legend]\nD = { kind = 'door', size = [1000, 1000] }", &doors);
    let cancelled = Options::states(u64::MAX);
    cancelled.cancel.store(true, Ordering::Relaxed);
    assert_eq!(check(&start, &cancelled).unwrap().verdict, Verdict::Unknown(Limit::Cancelled));
}

#[test]
fn an_unknown_verdict_gives_its_limit_and_how_far_the_player_got() {
    let start = level("[legend]\nw = 'saw'", "########## @...w....G ##########");
    let report = check(&start, &Options::states(5_000)).unwrap();
    assert_eq!((report.verdict, report.cell), (Verdict::Unknown(Limit::States), Some(ivec2(3, 1))));
    assert!(report.reason.contains("[3, 1]"), "{}", report.reason);

    let small = Options { memory: 1 << 20, ..Options::states(u64::MAX) };
    assert_eq!(check(&start, &small).unwrap().verdict, Verdict::Unknown(Limit::Memory));
    let cancelled = Options::states(u64::MAX);
    cancelled.cancel.store(true, Ordering::Relaxed);
    assert_eq!(check(&start, &cancelled).unwrap().verdict, Verdict::Unknown(Limit::Cancelled));
}

#[test]
fn a_level_with_no_goal_is_an_error_that_names_the_setting() {
    assert!(check(&level("", "@.. ###"), &Options::default()).unwrap_err().cause.as_str().contains("goal = "));
}

#[test]
fn a_level_that_is_too_large_for_the_limits_is_refused_before_any_search() {
    // Ledges all the way up put all of its 1.4 million cells within reach.
    let air = ".".repeat(1_200) + "\n";
    let ledge = "=".repeat(1_200) + "\n";
    let text = format!("G{}{}@{}{ledge}", &air[1..], format!("{ledge}{air}").repeat(600), &air[1..]);
    let start = start(&text).unwrap();

    let report = check(&start, &Options { memory: 8 << 20, ..Options::states(STATES) }).unwrap();
    assert_eq!((report.verdict, report.states), (Verdict::Unknown(Limit::Memory), 0));
    assert_eq!(report.reason, "the level is too large to check within the limit of 8 MiB of memory");

    let report = check(&start, &Options::states(1_000)).unwrap();
    assert_eq!((report.verdict, report.states), (Verdict::Unknown(Limit::States), 0));
    assert_eq!(report.reason, "the level is too large to check within the limit of 1000 states");
}
