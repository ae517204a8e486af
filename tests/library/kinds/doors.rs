//! Doors, and the keys, switches, coins and fireflies that open them.

use super::*;

#[test]
fn a_switch_opens_its_door_at_once_and_a_death_doesnt_shut_it() {
    let pressed = play_with_usual_legend("", "@.s.^...........D.G ###################", "40,R 40");
    assert_eq!(pressed.end().deaths(), 1);
    assert_eq!(first_of_kind("door", pressed.end()).solidity, Solidity::None);
    assert_eq!(pressed.ticks_of("door"), [pressed.ticks_of("press")[0] + 1]);
}

#[test]
fn a_released_switch_shuts_its_door_as_soon_as_the_doorway_is_clear() {
    let left = play_with_usual_legend("", "@._...D.G #########", "90,R");
    assert_eq!(left.count("door"), 1);
    assert_eq!(left.count("shut"), 1);
    assert_eq!(left.end().guy().body().max.x, 6 * TILE);
    let lingering = play_with_usual_legend("[tuning]\nrun_speed = 3", "@_D...G #######", "42,R 90 60,R");
    assert!(lingering.ticks_of("release")[0] < 50);
    assert!(lingering.ticks_of("shut")[0] > 132);
    assert_eq!(lingering.end().deaths(), 0);
}

#[test]
fn a_crate_holds_a_switch_down() {
    let pushed = play_with_usual_legend("", ". . @.X._#.D.G ##########", "60,R 20,L 60");
    assert_eq!(left_edge(first_of_kind("crate", pushed.end())), 4.0);
    assert_eq!(first_of_kind("door", pushed.end()).solidity, Solidity::None);
}

#[test]
fn a_door_opens_for_its_coins_and_with_a_tag_needs_both() {
    let wins = |door, row| {
        play_with_usual_legend(&format!("'$' = {{ kind = 'door', {door} }}"), &format!("{row}$.G #########"), "90,R")
            .end()
            .status()
            == Status::Won
    };
    assert_eq!([wins("coins = 2", "@.o.o."), wins("coins = 3", "@.o.ok")], [true, false]);
    assert_eq!([wins("coins = 2, tag = ''", "@.o.o."), wins("coins = 2, tag = ''", "@.o.ok")], [false, true]);
}

#[test]
fn a_platform_waits_for_its_tag_or_for_the_player_to_stand_on_it() {
    for (waits, row) in [("tag = ''", "@..s...."), ("on_touch = true", "@.......")] {
        let riding = play_with_usual_legend(
            &format!("P = {{ kind = 'platform', to = [6, 0], {waits} }}"),
            &format!("{row} ####P..........."),
            "100 27,R 120",
        );
        assert_eq!(left_edge(first_of_kind("platform", &riding.states[105])), 4.0);
        assert!(left_edge(first_of_kind("platform", riding.end())) > 9.0, "{waits}");
        assert!(riding.end().guy().grounded, "{waits}");
        assert_eq!(riding.count("start"), 1, "{waits}");
    }
}

#[test]
fn a_door_opens_only_for_a_key_with_its_tag() {
    let legend =
        "a = { kind = 'key', tag = 'red' }\nb = { kind = 'key', tag = 'blue' }\nA = { kind = 'door', tag = 'Red' }";
    assert_eq!(end(&level_with_legend(legend, "@a..A.G\n#######"), "60,R").status(), Status::Won);
    assert_eq!(end(&level_with_legend(legend, "@b..A.G\n#######"), "60,R").guy().body().max.x, 4 * TILE);
}

#[test]
fn fireflies_that_are_led_home_open_a_door_as_a_key_does() {
    let legend = "F = { kind = 'flock', to = [8, 0] }\n'|' = { kind = 'door', size = [1, 2] }";
    let grid = "......F...........|..\n@...................G\n#####################";
    assert_eq!(end(&level_with_legend(legend, grid), "200,R").status(), Status::Won);
    assert_eq!(end(&level_with_legend(&legend.replace("[8, 0]", "[-6, -9]"), grid), "200,R").status(), Status::Playing);
}
