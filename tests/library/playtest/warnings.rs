//! The playtester warns of what a player would mind, even though the level can be won.

use boxhop::Status;
use boxhop::check::playtest::{Finding, FindingKind, RespawnFault, Severity, WaitCause};
use boxhop::check::{Options, check};

use super::{descriptions, end_of_run, playtest_grid, start_of};

/// Returns the only finding of a level, which must be a warning of the kind `name`. It also asserts that listing that name
/// in `optional` silences it.
#[track_caller]
fn only_warning(name: &str, settings: &str, grid: &str) -> Finding {
    let found = playtest_grid(settings, grid);
    let [finding] = &found.findings[..] else { panic!("{:?}", descriptions(&found)) };
    assert_eq!((finding.kind.name(), finding.severity()), (name, Severity::Warning), "{finding}");
    assert_no_findings(&format!("optional = ['{name}']\n{settings}"), grid);
    finding.clone()
}

#[track_caller]
fn assert_no_findings(settings: &str, grid: &str) {
    assert_eq!(descriptions(&playtest_grid(settings, grid)), [""; 0]);
}

#[test]
fn a_coin_that_is_walled_in_or_too_high_is_out_of_reach() {
    assert_eq!(only_warning("coin", "", "..###.. ..#o#.. ..###.. @.....G #######").cell, [3, 1].into());
    let coin_at_height = |rows: usize| format!("...o... {}@.....G #######", "....... ".repeat(rows - 1));
    assert_eq!(only_warning("coin", "", &coin_at_height(6)).cell, [3, 0].into());
    assert_no_findings("", &coin_at_height(3));
}

#[test]
fn a_start_or_a_checkpoint_where_an_idle_player_soon_dies_is_deadly() {
    let at_start = only_warning("respawn", "", "........ ........ @.e....G ########");
    assert!(matches!(at_start.kind, FindingKind::Respawn(RespawnFault::DeadlyStart(..=60))));
    assert_eq!((at_start.cell, end_of_run(&at_start).status()), ([0, 2].into(), Status::Dead));

    let beside_walker = |row: &str| format!(". . . {row} #####^##################");
    let at_checkpoint = only_warning("respawn", "legend.C = 'checkpoint'", &beside_walker("@.......C.e............G"));
    assert_eq!(at_checkpoint.cell, [8, 3].into());
    assert_no_findings("legend.C = 'checkpoint'", &beside_walker("@.......C............e.G"));
}

#[test]
fn a_drop_to_a_landing_off_the_screen_is_blind_only_if_a_miss_kills() {
    let shaft =
        |floor: &str| format!("@............. ###........... {}........G..... {floor}", "###........... ".repeat(30));
    let blind = only_warning("blind", "", &shaft("###^^^^###^^^^"));
    assert!(blind.cell.y == 0 && matches!(blind.kind, FindingKind::Blind { landing } if landing.y > 30), "{blind}");
    assert_no_findings("", &shaft("##############"));
}

#[test]
fn a_lift_that_takes_long_to_come_round_is_a_long_wait() {
    let grid = format!("........G {}@...P.### #########", "......### ".repeat(7));
    let lift =
        |period: u32| format!("legend.P = {{ kind = 'platform', size = [2, 1], to = [0, -7], period = {period} }}");
    let wait = only_warning("wait", &lift(60), &grid);
    assert!(
        matches!(wait.kind, FindingKind::Wait { seconds: 16.., cause: WaitCause::Cycle | WaitCause::Ride, .. }),
        "{wait}"
    );
    assert_no_findings(&lift(8), &grid);
}

#[test]
fn a_mistyped_tag_is_one_finding_that_suggests_the_right_one() {
    let legend =
        "legend.S = { kind = 'switch', tag = 'green' }\nlegend.P = { kind = 'platform', tag = 'grean', to = [0, -1] }";
    let unused = only_warning("unused", legend, "......... ......... @.S..P..G #########");
    assert!(unused.to_string().ends_with("Did you mean `green`?"), "{unused}");
    assert_eq!(unused.cell, [5, 2].into());
}

#[test]
fn the_search_sits_out_a_platforms_long_rest_and_that_is_a_long_wait() {
    let ferry = "legend.P = { kind = 'platform', to = [16, 0], period = 50, wait = 20 }";
    let grid = format!(". . . .@{0}......G ####P{0}####", ".".repeat(18));
    assert!(check(&start_of(ferry, &grid), &Options::states(20_000)).unwrap().tape().is_some());
    only_warning("wait", ferry, &grid);
}
