//! The playtester finds the moves and the entities that a win can do without.

use boxhop::check::Options;
use boxhop::check::playtest::{FindingKind, Playtest, playtest};
use boxhop::{Buttons, Problem};

use super::{descriptions, first_release_level, playtest_fully, playtest_grid, start_of};
use crate::{common, glide};

const KEY_AND_DOOR: &str = "[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }";
const NO_SKIPS: [&str; 0] = [];

/// Returns the name of each help that `found` says a win can do without.
fn skipped(found: &Playtest) -> Vec<&str> {
    let mut names = Vec::new();
    for finding in &found.findings {
        if let FindingKind::Skip { without, .. } = &finding.kind {
            names.push(without.as_str());
        }
    }
    names
}

/// Returns a grid with a gap of `width` tiles between the start and the goal.
fn grid_with_gap(width: usize) -> String {
    let sky = format!("{} ", ".".repeat(width + 10)).repeat(5);
    format!("{sky}@{}G ######{}####", ".".repeat(width + 8), ".".repeat(width))
}

/// Returns the error with which the playtester refuses a level.
#[track_caller]
fn playtest_error(settings: &str, grid: &str) -> Problem {
    playtest(start_of(settings, grid).level(), &Options::states(1_000)).unwrap_err()
}

#[test]
fn a_door_that_can_be_jumped_over_makes_its_key_a_skip() {
    let low_door = "......... ......... .....D... @.K.....G #########";
    let found = playtest_grid(KEY_AND_DOOR, low_door);
    assert_eq!(skipped(&found), ["key"]);
    let skip = &found.findings[0];
    assert!(skip.cell.x == 5 && skip.cell.y < 2, "{skip}");
    assert!(!skip.is_error());
    assert!(skip.to_string().contains("They pass over the door at [5, 3]"), "{skip}");
    assert!(playtest_grid(&format!("needs = ['Key']\n{KEY_AND_DOOR}"), low_door).findings[0].is_error());

    let door_in_wall = ".....#... .....#... .....D... @.K.....G #########";
    let found = playtest_grid(&format!("needs = ['key']\n{KEY_AND_DOOR}"), door_in_wall);
    assert_eq!(descriptions(&found), NO_SKIPS);
}

#[test]
fn a_move_is_a_skip_only_if_the_player_can_win_without_it() {
    let found = playtest_grid("[tuning]\ndash = true", &grid_with_gap(9));
    assert_eq!(skipped(&found), ["dash"]);
    assert!(found.findings[0].tape.inputs().all(|buttons| !buttons.has(Buttons::DASH)));
    assert_eq!(skipped(&playtest_grid("[tuning]\ndash = true", &grid_with_gap(12))), NO_SKIPS);
    assert_eq!(skipped(&playtest_grid("[tuning]\nair_jumps = 1\nwall_jump = true", &grid_with_gap(13))), ["wall_jump"]);
}

#[test]
fn a_power_or_a_switch_can_be_a_skip_and_a_spring_only_if_it_is_needed() {
    let legend = "[legend]
        P = { kind = 'power', dash = true }
        S = 'spring'
        W = { kind = 'switch', tag = 'red' }
        D = { kind = 'door', tag = 'red' }";
    let open_ground = playtest_grid(legend, "........... ........... ........... @.P.S.W.D.G ###########");
    assert_eq!(skipped(&open_ground), ["power", "switch"]);
    let needs_spring = format!("needs = ['spring']\n{legend}");
    assert_eq!(skipped(&playtest_grid(&needs_spring, "..... ..... @.S.G #####")), ["spring"]);
    let cliff = playtest_grid(&needs_spring, "......G ....### ....### ....### ....### @.S.### #######");
    assert_eq!(skipped(&cliff), NO_SKIPS);
}

#[test]
fn if_only_one_of_two_keys_can_be_skipped_it_is_named_by_its_tag() {
    let legend = "[legend]
        r = { kind = 'key', tag = 'red' }
        R = { kind = 'door', tag = 'red', size = [1, 4] }
        b = { kind = 'key', tag = 'blue' }
        B = { kind = 'door', tag = 'blue' }";
    let found = playtest_grid(legend, "....R........ ............. ............. @.r....b..B.G #############");
    assert_eq!(skipped(&found), ["blue"]);
    assert!(descriptions(&found)[0].starts_with("the player can win without the key tagged `blue`"));
}

#[test]
fn a_users_own_ability_is_tested_for_skips_like_a_built_in_one() {
    let kinds = boxhop::kinds::built_in().with_ability(glide::glide());
    let playtest_gap = |width| {
        playtest_fully(&boxhop::start_with(&kinds, &common::text("needs = ['glide']", &grid_with_gap(width))).unwrap())
    };
    assert_eq!(skipped(&playtest_gap(8)), ["glide"]);
    assert_eq!(skipped(&playtest_gap(14)), NO_SKIPS);
}

#[test]
fn an_unknown_need_is_refused_with_its_line_and_a_suggestion() {
    let problem = playtest_error(&format!("needs = ['kee']\n{KEY_AND_DOOR}"), "@.K.G #####").to_string();
    assert!(problem.contains("2:") && problem.contains("`kee`") && problem.contains("key"), "{problem}");

    let in_level_with_no_key = playtest_error("needs = ['kye']", "@.G ###").to_string();
    assert!(in_level_with_no_key.contains("did you mean `key`"), "{in_level_with_no_key}");
}

#[test]
fn a_need_that_names_a_door_or_a_ladder_is_refused_with_advice() {
    for (need, advice) in [("D", "a door is no help"), ("ladder", "`climb`")] {
        let problem = playtest_error(&format!("needs = ['{need}']\n{KEY_AND_DOOR}"), ". @KD.G #####");
        assert!(problem.cause.as_str().contains(advice), "{problem}");
    }
}

#[test]
fn a_need_for_a_kind_that_the_level_lacks_is_reported_as_a_skip() {
    let found = playtest_grid("needs = ['spring']", "@.G ###");
    assert!(descriptions(&found)[0].contains("which the level doesn't have"));
}

#[test]
fn the_known_skip_in_a_level_of_the_first_release_is_found() {
    assert!(skipped(&playtest_fully(&first_release_level("dash"))).contains(&"dash"));
}

#[test]
fn a_switch_that_the_player_cannot_avoid_touching_is_still_a_skip_if_its_door_can_be_jumped() {
    let legend = "needs = ['switch', 'red']\nlegend.S = { kind = 'switch', tag = 'red' }\nlegend.D = { kind = 'door', tag = 'red' }";
    let found = playtest_grid(legend, "#####....... #####....... @.S.....D..G ############");
    assert_eq!(found.findings.len(), 1, "{:?}", descriptions(&found));
    assert!(found.findings[0].is_error() && found.findings[0].cell.x == 8, "{}", found.findings[0]);
}

#[test]
fn a_wall_jump_off_a_crumbling_block_counts_as_using_that_block() {
    let settings = "needs = ['crumble']\ntuning.wall_jump = true\nlegend.c = 'crumble'";
    let sky = format!("{} ", ".".repeat(22)).repeat(5);
    let grid = format!("{sky}..........c........... .@........c..........G ####..............####");
    assert!(playtest_grid(settings, &grid).findings.iter().all(|finding| !finding.is_error()));
}

#[test]
fn an_optional_help_is_not_reported_unless_it_is_also_needed() {
    let playtest_with = |settings: &str| {
        playtest_grid(&format!("{settings}\n[tuning]\ndash = true\nwall_jump = true"), &grid_with_gap(4))
    };
    assert_eq!(skipped(&playtest_with("optional = ['Dash', 'water', 'S']")), ["wall_jump"]);
    assert_eq!(skipped(&playtest_with("optional = ['dash', 'wall_jump']\nneeds = 'dash'")), ["dash"]);
}

#[test]
fn a_misspelt_optional_help_is_refused_with_a_suggestion() {
    assert!(playtest_error("optional = ['dahs']", "@.G ###").cause.as_str().contains("did you mean `dash`"));
}

#[test]
fn a_conveyor_counts_as_used_if_it_speeds_up_a_jump_or_carries_a_crate() {
    let conveyor = "needs = ['conveyor']\nlegend.b = { kind = 'conveyor', speed = 12 }";
    assert_eq!(skipped(&playtest_grid(conveyor, &grid_with_gap(13).replace("######", "bbbbbb"))), NO_SKIPS);
    assert_eq!(skipped(&playtest_grid(conveyor, "..... ..... @...G ##b##")), ["conveyor"]);

    // The player can't get into the duct, where the conveyor carries a crate to the door's switch.
    let legend = "legend.x = 'crate'\nlegend.s = 'switch'\nlegend.D = 'door'";
    let duct = format!("x{}s# {}## @.D.G", ".".repeat(40), "b".repeat(41));
    let found = playtest_grid(&format!("bottom = 'floor'\n{conveyor}\n{legend}"), &duct);
    assert!(found.report.tape().is_some());
    assert_eq!(skipped(&found), NO_SKIPS);
}

#[test]
fn optional_takes_a_tag_or_a_legend_key_even_if_it_names_every_key() {
    let legend = "legend.K = { kind = 'key', tag = 'red' }\nlegend.D = { kind = 'door', tag = 'red' }";
    for name in ["red", "K"] {
        let found = playtest_grid(&format!("optional = ['{name}']\n{legend}"), "....... ....... @.K.D.G #######");
        assert_eq!(skipped(&found), NO_SKIPS, "{name}");
    }
}

#[test]
fn the_run_of_a_skip_goes_round_the_door_and_not_through_it() {
    let grid = "............. ............. ....K........ ...===..#.... ........D.... @...........G #############";
    let found = playtest_grid(KEY_AND_DOOR, grid);
    let skip = &found.findings[0];
    assert!(skip.cell.x == 8 && skip.cell.y < 3, "{skip}");
    let states = skip.tape.inputs().scan(skip.start.clone(), |state, buttons| {
        *state = boxhop::step_with(state, buttons);
        Some(state.guy().body().standing_cell())
    });
    assert!(states.filter(|cell| cell.x == 8).all(|cell| cell.y < 3));
}

#[test]
fn a_key_whose_door_a_switch_opens_too_is_said_to_be_needless_for_that_reason() {
    let found = playtest_grid(&format!("{KEY_AND_DOOR}\nS = 'switch'"), "......D.. K.@.S...G #########");
    let descriptions = descriptions(&found).join("\n");
    assert!(descriptions.contains("Something else opens the door at [6, 1] too"), "{descriptions}");
}
