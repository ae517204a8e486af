//! `check` wins a level that needs one mechanic, and proves it unbeatable once that mechanic is taken away.

use super::{end_of_run, level};
use boxhop::check::{Options, Verdict, check, check_laws};
use boxhop::{GameState, Status};

const LEGEND: &str = "[legend]\nX = 'crate'\nD = { kind = 'door', size = [1, 4] }\ns = 'switch'\n_ = { kind = 'switch', held = true }\n\
                      r = 'refill'\n'~' = 'water'\nI = 'ice'";

/// Starts a level of `grid`, whose settings are [`LEGEND`] followed by `settings`.
fn level_with_legend(settings: &str, grid: &str) -> GameState {
    level(&format!("{LEGEND}\n{settings}"), grid)
}

/// Asserts that the search soon wins the level, with any buttons and with held ones, and that its kinds keep the laws.
#[track_caller]
fn assert_won(settings: &str, grid: &str) {
    let start = level_with_legend(settings, grid);
    for hold in [1, 8] {
        let report = check(&start, &Options { hold, ..Options::states(60_000) }).unwrap();
        assert_eq!(end_of_run(&start, &report).status(), Status::Won, "with a hold of {hold}");
        println!("{} hold {hold}: {} states", std::panic::Location::caller(), report.states);
    }
    check_laws(start.level(), &boxhop::kinds::built_in()).unwrap_or_else(|breach| panic!("{breach}"));
}

/// Asserts that the level is proved unbeatable without any search, for a reason that has `words` in it.
#[track_caller]
fn assert_proved(settings: &str, grid: &str, words: &str) {
    let report = check(&level_with_legend(settings, grid), &Options::states(0)).unwrap();
    assert!(report.verdict == Verdict::Unbeatable && report.reason.contains(words), "{report:?}");
}

/// Asserts that the level is won, and that without the glyph `needed` it is proved unbeatable for a reason with
/// `words`.
#[track_caller]
fn assert_needs(needed: char, settings: &str, grid: &str, words: &str) {
    assert_won(settings, grid);
    assert_proved(settings, &grid.replace(needed, "."), words);
}

/// Returns a grid with the row `floor` at the foot of a ledge. The ledge is `height` tiles high, and has the glyph
/// `top` and the goal on it.
fn ledge(floor: &str, height: usize, top: &str) -> String {
    let air = ".".repeat(floor.len());
    format!(
        ". . . {air}{top}..G {} {floor}#### {}",
        format!("{air}#### ").repeat(height - 1),
        "#".repeat(floor.len() + 4)
    )
}

/// Returns a grid with the row `floor` on the near side of a gap of `width` tiles, and the goal on the far side.
fn gap(floor: &str, width: usize) -> String {
    format!("{} {floor}{1}..G {2}{1}###", ". ".repeat(9), ".".repeat(width), "#".repeat(floor.len()))
}

#[test]
fn air_jumps_and_dashes_reach_further_and_are_still_bounded() {
    assert_won("[tuning]\nair_jumps = 1", &ledge("@....", 5, "."));
    assert_proved("[tuning]\nair_jumps = 1", &ledge("@....", 7, "."), "rise at most 6.5");
    assert_won("[tuning]\nair_jumps = 2", &gap("@....", 21));
    assert_proved("[tuning]\nair_jumps = 2", &gap("@....", 28), "too wide");
    assert_won("[tuning]\ndash = true\ndash_directions = 8", &ledge("@....", 8, "."));
    assert_proved("[tuning]\ndash = true\ndash_directions = 8", &ledge("@....", 10, "."), "too high");
    assert_won("[tuning]\ndash = true\ndashes = 3", &gap("@....", 23));
    assert_won("[tuning]\nair_jumps = 1", "@.....#...G ####..#..## . . . .");
}

#[test]
fn the_search_wins_with_a_slow_run_up_and_little_control_in_the_air() {
    assert_won("[tuning]\nrun_up = 1.5\nair_control = 0", &gap(".............@...", 7));
    assert_won(
        "[tuning]\nrun_up = 2\nstop_time = 2\nair_control = 0.2\nfall_gravity = 2\njump_cut = 1",
        &ledge("@.......", 3, "."),
    );
    assert_proved("[tuning]\nfall_gravity = 4\nmax_fall = 60", &gap("@....", 9), "too wide");
}

#[test]
fn a_power_is_fetched_before_what_it_opens_and_is_no_help_beyond_it() {
    let powers = [
        ("air_jumps = 1", 5),
        ("jump_height = 6.5", 6),
        ("wall_jump = true", 9),
        ("dash = true }\n[tuning]\ndash_directions = 8 #", 7),
    ];
    for (gives, height) in powers {
        let power = format!("p = {{ kind = 'power', {gives} }}");
        assert_needs('p', &power, &ledge("p....................@....", height, "."), "too high");
        assert_proved(&power, &ledge("@....", height, "p"), "can't get to the power at [5, 3]");
    }
    let both = "p = { kind = 'power', air_jumps = 1 }\nq = { kind = 'power', dashes = 2 }";
    let far = ".".repeat(22);
    let grid = format!(". . . q {} #......@...p{far}G ############{far}#", "#. ".repeat(4));
    assert_needs('p', both, &grid, "");
    assert_needs('q', both, &grid.replace(&far, &".".repeat(21)), "too wide");
}

#[test]
fn refills_carry_the_player_over_a_gap_that_is_otherwise_too_wide() {
    let grid =
        format!("{0} {1}r{2}r {0} @....{3}G #####{3}#", ". ".repeat(3), ".".repeat(15), ".".repeat(8), ".".repeat(28));
    assert_needs('r', "[tuning]\nair_jumps = 1", &grid, "too wide");
}

#[test]
fn a_switch_opens_a_door_or_starts_a_platform() {
    assert_needs('s', "", "...........D.. . . s......@.....G ##############", "the level has no key or switch for it");
    let ferry = "P = { kind = 'platform', to = [17, 0], tag = '', period = 6, wait = 1 }";
    assert_needs('s', ferry, &format!(". . . s.....@..{0}G #########P{1}#", ".".repeat(20), ".".repeat(19)), "");
    let lift = "P = { kind = 'platform', to = [0, -6], on_touch = true }";
    assert_needs('P', lift, &format!(". ........G {} @......## ####P..##", ".......## ".repeat(6)), "");
}

#[test]
fn a_crate_is_pushed_on_to_a_switch() {
    let rooms = [
        ".................D.. . . @..X......_........G ####################",
        ".................D.. . . #._.....X......@...G ####################",
        "..@..X...........D.. ########.... . #..........._#.....G ####################",
    ];
    for room in rooms {
        assert_needs('X', "", room, "shuts when the player leaves the switch");
    }
    assert_won("", "...D.. . . @._..G ######");
    let two = "t = { kind = 'switch', held = true, tag = 't' }\nT = { kind = 'door', tag = 't', size = [1, 4] }";
    assert_won(two, "....................D.T.. . . t...X...@...X..._.......G #########################");
}

#[test]
fn a_crate_is_pushed_under_a_ledge_to_serve_as_a_step() {
    assert_needs('X', "", &ledge("@..X..........", 4, "."), "too high");
    assert_needs('X', "", &ledge("...X.......@..", 4, "."), "too high");
    assert_proved("", &ledge("@..X..........", 5, "."), "too high");
    assert_proved("", &ledge("@.............", 4, "X"), "too high");
}

#[test]
fn a_portal_leads_through_a_wall_or_up_a_cliff() {
    assert_needs('O', "O = { kind = 'portal', to = [12, 0] }", "O.....@..#.....G ################", "walled off");
    assert_needs('O', "O = { kind = 'portal', to = [7, -9] }", &ledge("O..@..", 9, "."), "too high");
    assert_won("a = { kind = 'portal', to = [3, 0] }\nb = { kind = 'portal', to = [-3, 0] }", "@a#.b.G #######");
    assert_proved("O = { kind = 'portal', to = [2, 0] }", "O.....@..#.....G ################", "walled off");
    assert_proved("O = { kind = 'portal', to = [1, 0] }", &ledge("@....", 5, "O"), "too high");
}

#[test]
fn a_door_that_the_player_never_gets_to_isnt_blamed() {
    let door = "'$' = { kind = 'door', coins = 1, size = [1, 1] }";
    assert_proved(door, "@.#.o.$.G #########", "walled off");
    assert_proved(door, &format!("{0}# {0}# {0}# {0}# @{1}o.$G #{1}####", ".".repeat(17), ".".repeat(14)), "too wide");
}

#[test]
fn coins_are_gathered_for_a_door() {
    let door = "'$' = { kind = 'door', coins = 3, size = [1, 5] }";
    let grid = "...o..........$.. ...=. . . o.....@.....o...G #################";
    assert_won(door, grid);
    assert_proved(door, &grid.replacen('o', ".", 1), "needs 3 coins, and the player can get at most 2");
}

#[test]
fn water_a_conveyor_and_a_sideways_spring_take_the_player_where_a_jump_cant() {
    assert_needs('~', "", &format!(". . .......G {} @..~~### ########", "...~~### ".repeat(9)), "too high");
    let belt = "'>' = { kind = 'conveyor', speed = 12 }";
    assert_won(belt, &gap("@....", 13).replace("#####", "#>>>>"));
    assert_proved(belt, &gap("@....", 13), "too wide");
    let spring = "S = { kind = 'spring', direction = 'right', height = 12 }";
    assert_needs('S', spring, &format!(". . . S..@ #### . . {0}G {0}#", ".".repeat(20)), "");
}

#[test]
fn the_search_gets_over_ice_and_past_saws() {
    let saws =
        "W = { kind = 'saw', to = [0, 3], period = 1.5 }\nV = { kind = 'saw', to = [5, 0], period = 2, phase = 0.3 }";
    assert_won(saws, "......W....W............. . . @.............V.........G IIIIIIII..IIIIIIIII...III");
}
