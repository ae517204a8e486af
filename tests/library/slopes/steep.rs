//! Slopes that are too steep to be ground.

use boxhop::GameState;
use boxhop::glam::ivec2;
use boxhop::rules::{Mode, TILE, units};

use super::{FLOOR, assert_runs_smoothly, empty_room, end, feet, play, start};
use crate::common::drawn::Drawn;

/// Returns a cliff that rises 8 tiles over 4, from the floor of an empty room.
fn cliff() -> Drawn {
    Drawn::polygon(&[[6.0, 11.0], [10.0, 3.0], [30.0, 3.0], [30.0, 11.0]])
}

/// Starts the level of `state` again, with the player near the ceiling at `x`, in tiles.
fn dropped_at(state: &GameState, x: f64) -> GameState {
    GameState::starting_at(state.level().clone(), ivec2(units(x), TILE))
}

#[test]
fn the_player_slides_down_a_steep_slope_and_can_neither_stand_on_it_nor_jump_up_it() {
    let at_the_foot = start("[tuning]\ndash = true", &empty_room(2), &[cliff()]);
    for inputs in ["90", "20 70,R"] {
        let states = play(&dropped_at(&at_the_foot, 7.0), inputs);
        assert!(states.iter().all(|state| state.guy().grounded == (feet(state).y == FLOOR)), "{inputs}");
        assert!(states[1..].iter().all(|state| state.guy().moved.y >= 0), "{inputs}");
        assert!(states[89].guy().grounded, "{inputs}");
    }
    let jumping_and_dashing = play(&at_the_foot, &"9,R,J 1,R,X ".repeat(60));
    assert!(jumping_and_dashing.iter().all(|state| feet(state).y > 7.5));
}

#[test]
fn the_bottom_of_a_steep_valley_is_ground() {
    let other_sides = [
        Drawn::polygon(&[[2.0, 2.0], [6.0, 10.7], [2.0, 11.0]]),
        Drawn::polygon(&[[0.0, 2.0], [5.8, 2.0], [5.8, 11.0], [0.0, 11.0]]),
        Drawn::polygon(&[[0.0, 7.0], [7.0, 10.0], [0.0, 11.0]]),
    ];
    for other_side in other_sides {
        let valley = start("", &empty_room(20), &[cliff(), other_side]);
        let settled = end(&dropped_at(&valley, 8.5), "120");
        assert!(feet(&settled).y < FLOOR);
        assert!(play(&settled, "30").iter().all(|state| state.guy().grounded && state.guy().moved.y == 0));
        assert!(feet(&settled).y - feet(&end(&settled, "20,J")).y > 3.2);
    }
}

#[test]
fn the_player_can_wall_jump_off_a_steep_slope_but_not_off_a_walkable_one() {
    let allows_wall_jump = |slope: Drawn| {
        let at_the_foot = start("[tuning]\nwall_jump = true", &empty_room(2), &[slope]);
        (1..=40).any(|delay| {
            let states = play(&at_the_foot, &format!("15,R 6,R,J {delay},R 1,R,J"));
            states.iter().any(|state| state.guy().mode == Mode::new("walljump"))
        })
    };
    assert!(allows_wall_jump(cliff()));
    assert!(!allows_wall_jump(Drawn::polygon(&[[6.0, 11.0], [16.0, 1.0], [30.0, 1.0], [30.0, 11.0]])));
}

#[test]
fn a_wall_that_overhangs_a_little_does_not_cut_a_jump_short() {
    let wall = Drawn::polygon(&[[5.0, 11.0], [4.6, 2.0], [9.0, 2.0], [9.0, 11.0]]);
    let at_the_wall = end(&start("", &empty_room(2), &[wall]), "30,R");
    assert!(FLOOR - feet(&end(&at_the_wall, "20,R,J")).y > 3.2);
}

#[test]
fn a_steep_bevel_lower_than_a_quarter_tile_is_walked_over_at_any_speed() {
    let kerb = [Drawn::polygon(&[[4.0, 11.0], [4.1, 10.78], [5.0, 10.78], [5.1, 11.0]])];
    for speed in [1, 11, 40] {
        let before_the_kerb = start(&format!("[tuning]\nrun_speed = {speed}"), &empty_room(2), &kerb);
        assert_runs_smoothly(&play(&before_the_kerb, &format!("{},R", 300 / speed + 8)));
    }
}
