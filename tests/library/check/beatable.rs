//! The search wins levels that need each of the player's moves, and each built-in kind.

use boxhop::check::{Options, check};

use super::{assert_beatable, level, level_with_gap, level_with_ledge};

#[test]
fn the_search_waits_for_platforms_of_different_periods() {
    let far = ".".repeat(36);
    assert_beatable(&level(
        r#"[legend]
        P = { kind = "platform", to = [20, 0], period = 7, phase = 0.3, wait = 0.5 }
        Q = { kind = "platform", to = [0, -12], period = 5, oneway = true }"#,
        &format!("{} {far}.......G. {far}.....#### {} @ ####P{}Q", ". ".repeat(3), ". ".repeat(10), ".".repeat(29)),
    ));
}

#[test]
fn the_search_changes_between_platforms_that_meet_only_twice_a_minute() {
    let legend = "[legend]
        A = { kind = 'platform', to = [12, 0], period = 5, size = [2, 0.5] }
        B = { kind = 'platform', to = [-12, 0], period = 4.3, size = [2, 0.5], phase = 0.5 }";
    assert_beatable(&level(legend, &format!("{}@{}G ####A{}B.####", ". ".repeat(5), ".".repeat(36), ".".repeat(27))));
}

#[test]
fn the_search_climbs_ladders_both_ways_and_drops_through_floors() {
    assert_beatable(&level(
        "",
        "............... .H#######H#.... .H#.....#H#.... .H#.....#H#.... .H#.....#H#.... .H#.....#H#....
         .H#.......#.... @H#==######.... ###...........G ###############",
    ));
}

#[test]
fn the_search_fetches_keys_in_order_with_backtracking() {
    assert_beatable(&level(
        r#"[legend]
        a = { kind = "key", tag = "a" }
        A = { kind = "door", tag = "a", size = [1, 2] }
        b = { kind = "key", tag = "b" }
        B = { kind = "door", tag = "b", size = [1, 2] }"#,
        "###################################################### ...A........................................B.........
         b.........................@....e...................G. ##########H###########################################
         ..........H........................................... ..........H.......^........e.........^..............a.
         ######################################################",
    ));
}

#[test]
fn the_search_leads_fireflies_home_to_open_a_door() {
    assert_beatable(&level(
        "[legend]\nf = { kind = \"flock\", to = [-30, 0], speed = 5 }\nD = { kind = \"door\", size = [1, 3] }",
        ".....................................D.... ..................................f....... ...............@.........................G
         ##########################################",
    ));
}

#[test]
fn the_search_uses_springs_crumbling_blocks_and_a_stomp() {
    let legend =
        "[legend]\nS = { kind = \"spring\", height = 7 }\nc = \"crumble\"\nb = { kind = \"walker\", bounce = 6 }";
    assert_beatable(&level(
        legend,
        &format!(".......... ........G. {} @..S..#### ##########", "......#### ".repeat(6)),
    ));
    assert_beatable(&level(legend, "... ... ... ... @.............................G ##.....c.......c.......c.....##"));
    assert_beatable(&level(legend, "@.... ##c## ..... ....G #####"));
    assert_beatable(&level(legend, &format!("... ........G. {} @..b..#### ##########", "......#### ".repeat(5))));
}

#[test]
fn the_search_uses_wall_jumps_and_dashes() {
    assert_beatable(&level_with_ledge("[tuning]\nwall_jump = true", 14));
    assert_beatable(&level_with_gap("[tuning]\ndash = true", 13, "."));
}

#[test]
fn the_search_outruns_a_swarm_past_sentries() {
    assert_beatable(&level(
        "[legend]\nW = { kind = \"swarm\", speed = 9 }\nT = { kind = \"sentry\", aim = 0.2, speed = 20 }",
        "...............T..............T............. ............................................ ...................#........................
         W.....@......#.....#......e..........#.....G ##########..######.####..#######...#########",
    ));
}

#[test]
fn the_search_sits_through_a_cutscene_and_presses_the_button_that_it_waits_for() {
    assert_beatable(&level(
        r#"[legend]
        D = { kind = "director", script = ["steer", "wait 3", "wait for down", "steer left", "wait 1", "release"] }"#,
        "D......... ...@.....G ##########",
    ));
}

#[test]
fn the_search_finds_a_jump_that_needs_coyote_time() {
    assert_beatable(&level_with_gap("", 9, "."));
}

#[test]
fn the_search_wins_with_extreme_tunings() {
    for tuning in ["run_speed = 1", "run_speed = 60", "max_fall = 1", "body = [2.5, 2.5]", "body = [0.125, 0.125]"] {
        assert_beatable(&level(
            &format!("[tuning]\n{tuning}"),
            "... ... ... ... ... ... .........G ......#### ..@...#### ##########",
        ));
    }
}

#[test]
fn a_run_past_a_thousand_walkers_takes_few_states() {
    let grid = format!(".\n.\n.\n@{}G\n{}", "..#.e".repeat(1_000), "#".repeat(5_002));
    let report = check(&boxhop::start(&grid).unwrap(), &Options::states(200_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
}
