//! Moving platforms and crumbling blocks.

use super::*;

/// Returns a level in which `P` is a platform with the given `parameters`.
fn platform(parameters: &str, grid: &str) -> String {
    level_with_legend(&format!("P = {{ kind = 'platform', {parameters} }}"), grid)
}

#[test]
fn a_platform_moves_at_a_steady_speed_and_is_back_after_its_period() {
    let states = play(&platform("to = [6, 0], period = 4", "@.P........\n#"), "240");
    assert_eq!(
        [0, 30, 60, 120, 180, 240].map(|tick| left_edge(first_of_kind("platform", &states[tick]))),
        [2.0, 3.5, 5.0, 8.0, 5.0, 2.0]
    );
}

#[test]
fn a_platform_follows_its_path_and_waits_at_each_end() {
    let states = play(&platform("path = [[2, 0], [2, 2]], period = 3, wait = 0.5", "@.P....\n#\n.\n."), "180");
    let corner = |tick: usize| (first_of_kind("platform", &states[tick]).position / TILE).to_array();
    assert_eq!([30, 60, 90, 120, 150, 180].map(corner), [[2, 0], [4, 0], [4, 2], [4, 2], [4, 0], [2, 0]]);
}

#[test]
fn a_platform_carries_its_rider_in_any_direction_at_any_speed() {
    let air = format!("{}\n", ".".repeat(40)).repeat(15);
    let grid = format!("{air}{0}.@\n{0}P\n{air}", ".".repeat(18));
    for to in ["[12, 0]", "[-12, 0]", "[0, 12]", "[0, -12]", "[9, -7]", "[-5, 11]"] {
        for extra in ["period = 5", "period = 0.2", "period = 0.5, oneway = true"] {
            let states = play(&platform(&format!("to = {to}, {extra}"), &grid), "320");
            let seat = |state: &GameState| state.guy().position - first_of_kind("platform", state).position;
            assert!(
                states[1..].iter().all(|state| state.guy().grounded && seat(state) == seat(&states[0])),
                "{to} {extra}"
            );
        }
    }
}

#[test]
fn a_jump_from_a_platform_keeps_its_speed_up_to_a_limit() {
    let grid = format!("{}.@\nP{}", ".\n".repeat(6), ".".repeat(200));
    let states = play(&platform("to = [30, 0], period = 10", &grid), "10 60,J");
    let seat = |state: &GameState| left_edge(state.guy()) - left_edge(first_of_kind("platform", state));
    assert!(states[70].guy().grounded);
    assert!((seat(&states[70]) - seat(&states[0])).abs() < 0.15);
    let flung = end(&platform("to = [150, 0], period = 6", &grid), "10 5,J");
    assert_eq!((tiles(flung.guy().velocity.x) * 60.0).round(), 12.0);
}

#[test]
fn a_rising_one_way_platform_picks_up_a_standing_or_falling_player() {
    let rising = "to = [0, -5], period = 2, oneway = true";
    for grid in ["...\n...\n...\n...\n.@.\n###\nP..", "...\n.@.\n...\n...\n...\n...\nP.."] {
        let last = end(&platform(rising, grid), "60");
        assert_eq!(feet_y(&last), 1.0, "{grid}");
        assert!(last.guy().grounded, "{grid}");
    }
}

#[test]
fn a_one_way_platform_can_be_jumped_through_and_never_crushes() {
    assert_eq!(feet_y(&end(&platform("oneway = true", "...\n...\nP..\n...\n.@.\n###"), "60,J")), 2.0);
    assert_eq!(end(&platform("to = [0, -3], period = 2, oneway = true", "###\n...\n.@.\nP..\n###"), "120").deaths(), 0);
}

#[test]
fn down_and_jump_drops_through_a_one_way_platform_whichever_way_it_moves() {
    let grid = format!("{0}.@..\nP\n{0}{0}{0}####", ".\n".repeat(9));
    for (to, period) in [(0, 4), (-8, 4), (8, 16), (8, 8), (8, 2), (8, 1)] {
        let states =
            play(&platform(&format!("to = [0, {to}], period = {period}, oneway = true"), &grid), "10 1,D,J 25,D");
        assert!(states[11..].iter().all(|state| !state.guy().grounded), "{to} in {period}");
    }
}

#[test]
fn a_platform_pushes_the_player_and_crushes_them_against_a_solid() {
    let pusher = "to = [4, 0], period = 2, size = [1, 1]";
    assert_eq!(left_edge(end(&platform(pusher, "P.@....\n#######"), "60").guy()), 5.0);
    let states = play(&platform(pusher, "P.@.#..\n#######"), "60");
    assert_eq!(states[60].deaths(), 1);
    assert!(states.iter().all(|state| state.guy().body().max.x <= 4 * TILE));
    assert_eq!(end(&platform("to = [0, 2], period = 2", "P..\n...\n.@.\n###"), "60").deaths(), 1);
}

#[test]
fn a_player_who_is_carried_into_a_wall_stops_while_the_platform_goes_on() {
    let last = end(&platform("to = [2, 0], period = 2, size = [4, 0.5]", "..@#....\nP......."), "60");
    assert_eq!(last.guy().body().max.x, 3 * TILE);
    assert_eq!(left_edge(first_of_kind("platform", &last)), 2.0);
    assert_eq!(last.deaths(), 0);
}

#[test]
fn a_crumbling_block_gives_way_and_comes_back_once_the_player_is_clear() {
    let states = play(&level_with_legend("'%' = { kind = 'crumble', delay = 0.5, back = 1 }", "@\n%\n.\n#"), "120");
    assert_eq!([20, 40, 80, 100].map(|tick| mode_of("crumble", &states[tick])), ["shaking", "gone", "gone", "idle"]);
    assert_eq!(feet_y(&states[30]), 1.0);
    assert_eq!(feet_y(&states[120]), 3.0);
    let wedged = end(&level_with_legend("'%' = { kind = 'crumble', back = 0.5 }", "@\n%\n#"), "200");
    assert_eq!(mode_of("crumble", &wedged).as_str(), "gone");
    assert_eq!(wedged.deaths(), 0);
}

#[test]
fn a_thick_platform_slams_and_a_sentrys_aim_is_heard_but_a_thin_platform_is_silent() {
    let heard = |thing: &str| {
        let story = boxhop::Story {
            states: play(&level_with_legend(&format!("T = {{ {thing} }}"), "...T\n.\n.\n.\n@\n########"), "100"),
        };
        Vec::from_iter(story.happenings().map(|(_, name)| name).take(1))
    };
    assert_eq!(heard("kind = 'platform', to = [0, 3], size = [2, 2], period = 2, wait = 0.6"), ["slam"]);
    assert_eq!(heard("kind = 'platform', to = [0, 3], period = 2, wait = 0.6"), [""; 0]);
    assert_eq!(heard("kind = 'sentry'"), ["aim"]);
}
