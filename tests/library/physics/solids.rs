//! How moving solids carry, push and crush the player.

use boxhop::rules::TILE;
use boxhop::{GameState, Status};

use super::{platform_legend, player_column};
use crate::common::{end, play, text};

#[test]
fn a_platform_that_passes_level_with_still_ground_carries_nobody_off_it() {
    let walker_position = |state: &GameState| state.of_kind("walker").next().unwrap().position;
    let settings = platform_legend("to = [11, 0], period = 3") + "\ne = { kind = 'walker', speed = 0 }";
    for ground in ["#######", "=======", "DDDDDDD"] {
        let states = play(&text(&settings, &format!("......@.e..... P...{ground}")), "200");
        assert_eq!(states[200].guy().position, states[0].guy().position, "{ground}");
        assert_eq!(walker_position(&states[200]), walker_position(&states[0]), "{ground}");
        assert!(states.iter().all(|state| state.guy().moved.x == 0), "{ground}");
    }
}

#[test]
fn no_sideways_push_takes_the_player_through_a_door_however_far_off_it_is() {
    for (gap, period) in [(3, 2.0), (9, 0.1), (30, 0.05), (90, 0.05)] {
        let settings = platform_legend(&format!("to = [{}, 0], period = {period}, size = [1, 1]", 3 * gap));
        let air = ".".repeat(gap);
        let floor = "#".repeat(3 * gap + 5);
        let states = play(&text(&settings, &format!("P.@{air}D{air}{air}G {floor}")), "90");

        let door_column = 3 + gap as i32;
        assert!(states[90].deaths() > 0, "{gap}");
        assert!(states.iter().all(|state| player_column(state) < door_column), "{gap}");
    }
}

#[test]
fn no_lift_takes_the_player_up_through_a_door() {
    let shaft = ". ".repeat(30);
    let settings = platform_legend("to = [0, -63], period = 0.05, size = [1, 1]");
    let states = play(&text(&settings, &format!("G {shaft} D {shaft} @ P")), "20");
    let under_the_door = 32 * TILE;
    assert!(states.iter().all(|state| state.guy().position.y >= under_the_door));
}

#[test]
fn the_player_cannot_ride_out_of_the_bottom_of_the_level_and_jump_back_in_beyond_a_wall() {
    let legend = platform_legend("to = [0, 2], size = [4, 0.5], period = 1");
    let settings = format!("[tuning]\nrun_speed = 60\nbody = [0.125, 0.125]\n{legend}");
    for wall in ["#", "D"] {
        let level = text(&settings, &format!("...@{wall}. P...{wall}G"));
        for wait in 0..30 {
            let states = play(&level, &format!("{wait},R 9,R,J"));
            assert!(states.iter().all(|state| player_column(state) < 4 || state.status() == Status::Dead), "{wait}");
        }
    }
}

#[test]
fn a_player_who_would_be_crushed_by_a_corner_is_slid_clear_but_not_from_further_in() {
    let lift = text(&platform_legend("to = [0, -4], period = 4"), "...... . ...### . . .@.... P.....");
    let under_the_corner = end(&lift, "7,R 110");
    assert_eq!(under_the_corner.guy().body().max.x, 3 * TILE);
    assert_eq!(under_the_corner.deaths(), 0);
    assert_eq!(end(&lift, "10,R 110").deaths(), 1);

    let press = text(&platform_legend("to = [0, 2.5], period = 2"), "..P... ...... .@.... ######");
    assert_eq!(end(&press, "3,R 70").deaths(), 0);
    assert_eq!(end(&press, "8,R 70").deaths(), 1);
}
