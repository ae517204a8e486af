//! Portals.

use super::*;

const PAIR: &str = "a = { kind = 'portal', to = [8, -2] }\nb = { kind = 'portal', to = [-8, 2] }";

#[test]
fn a_portal_keeps_the_players_speed_and_skips_everything_on_the_way() {
    let through =
        play_with_usual_legend(PAIR, "..........b.... ....o#^#.###### @.a..#o........ ###############", "25,R");
    let [tick] = through.ticks_of("warp")[..] else { panic!("{:?}", through.ticks_of("warp")) };
    let [before, after] = [tick - 1, tick].map(|tick| through.states[tick as usize].guy());
    assert_eq!(after.position - before.position - after.moved, [8 * TILE, -2 * TILE].into());
    assert_eq!(after.velocity, before.velocity);
    assert_eq!(after.moved.x, 768);
    assert_eq!(through.end().coins(), 0);
    assert_eq!(through.end().deaths(), 0);
}

#[test]
fn a_pair_of_portals_leads_back_only_after_the_player_has_stepped_out() {
    let grid = "..........b.... .........###### @.a............ ###############";
    assert_eq!(
        ["11,R 200", "25,R 25,L"].map(|inputs| play_with_usual_legend(PAIR, grid, inputs).count("warp")),
        [1, 2]
    );
}

#[test]
fn a_portal_waits_while_its_exit_is_blocked() {
    let blocked = play_with_usual_legend(
        "a = { kind = 'portal', to = [6, 0] }\nP = { kind = 'platform', size = [3, 1], to = [5, 0], wait = 1 }",
        "@a#...P....... ##############",
        "130,R",
    );
    assert!(matches!(blocked.ticks_of("warp")[..], [tick] if tick > 60));
}
