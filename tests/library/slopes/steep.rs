//! Slopes that are too steep to be ground.

use boxhop::GameState;
use boxhop::rules::TILE;

use crate::common::drawn::Drawn;
use crate::slopes::{assert_smooth, end, feet, play, room, start};

fn cliff() -> Drawn {
    Drawn::polygon(&[[6.0, 11.0], [10.0, 3.0], [30.0, 3.0], [30.0, 11.0]])
}

fn dropped(start: &GameState, x: f64) -> GameState {
    GameState::starting_at(start.level().clone(), [boxhop::rules::units(x), TILE].into())
}

#[test]
fn he_slides_down_one_and_can_neither_stand_on_it_nor_jump_up_it() {
    let level = start("[tuning]\ndash = true", &room(2), &[cliff()]);
    for inputs in ["90", "20 70,R"] {
        let states = play(&dropped(&level, 7.0), inputs);
        assert!(states.iter().all(|state| state.guy().grounded == (feet(state)[1] == 11.0)), "{inputs}");
        assert!(states[89].guy().grounded && states.windows(2).all(|pair| pair[1].guy().moved.y >= 0));
    }
    let hopping = play(&level, &"9,R,J 1,R,X ".repeat(60));
    assert!(hopping.iter().all(|state| feet(state)[1] > 7.5));
}

#[test]
fn the_bottom_of_a_steep_valley_is_ground() {
    let sides = [
        Drawn::polygon(&[[2.0, 2.0], [6.0, 10.7], [2.0, 11.0]]),
        Drawn::polygon(&[[0.0, 2.0], [5.8, 2.0], [5.8, 11.0], [0.0, 11.0]]),
        Drawn::polygon(&[[0.0, 7.0], [7.0, 10.0], [0.0, 11.0]]),
    ];
    for side in sides {
        let rest = end(&dropped(&start("", &room(20), &[cliff(), side]), 8.5), "120");
        assert!(feet(&rest)[1] < 11.0 && play(&rest, "30").iter().all(|it| it.guy().grounded && it.guy().moved.y == 0));
        assert!(feet(&rest)[1] - feet(&end(&rest, "20,J"))[1] > 3.2);
    }
}

#[test]
fn he_jumps_off_one_as_off_a_wall_but_not_off_ground_that_slopes() {
    let jumps_off = |drawn: Drawn| {
        let level = start("[tuning]\nwall_jump = true", &room(2), &[drawn]);
        let jumps = (20..60).map(|ticks| play(&level, &format!("15,R 6,R,J {},R 1,R,J", ticks - 19)));
        jumps.flatten().any(|state| state.guy().mode.to_string() == "walljump")
    };
    assert!(jumps_off(cliff()));
    assert!(!jumps_off(Drawn::polygon(&[[6.0, 11.0], [16.0, 1.0], [30.0, 1.0], [30.0, 11.0]])));
}

#[test]
fn a_wall_that_overhangs_a_little_doesnt_cut_a_jump_short() {
    let wall = Drawn::polygon(&[[5.0, 11.0], [4.6, 2.0], [9.0, 2.0], [9.0, 11.0]]);
    let states = play(&end(&start("", &room(2), &[wall]), "30,R"), "20,R,J");
    assert!(11.0 - feet(&states[19])[1] > 3.2);
}

#[test]
fn a_bevel_no_higher_than_a_lip_is_walked_over_at_any_speed() {
    let kerb = Drawn::polygon(&[[4.0, 11.0], [4.1, 10.78], [5.0, 10.78], [5.1, 11.0]]);
    for speed in [1, 11, 40] {
        let level = start(&format!("[tuning]\nrun_speed = {speed}"), &room(2), std::slice::from_ref(&kerb));
        assert_smooth(&play(&level, &format!("{},R", 300 / speed + 8)));
    }
}
