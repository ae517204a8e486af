//! However fast things move, nothing passes through anything unnoticed.

use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Area, Mode, TILE, tiles};
use boxhop::{Buttons, GameState, Scene, Status};

use super::platform_legend;
use crate::common::{end, play, text};

/// A player who moves many times their own size in one tick.
const TINY_AND_FAST: &str = "[tuning]\nrun_speed = 60\nmax_fall = 60\nbody = [0.125, 0.125]";
/// A fast sentry, and a door that is one pixel thick.
const SENTRY_AND_THIN_DOOR: &str =
    "[legend]\nT = { kind = 'sentry', speed = 60, aim = 0.05 }\nD = { kind = 'door', size = [0.0625, 1] }";

/// Returns the y of the top of the player at their first death.
fn height_of_first_death(states: &[GameState]) -> i32 {
    let dead = states.iter().find(|state| state.status() == Status::Dead).expect("the player dies");
    dead.guy().position.y
}

/// Returns `count` empty rows of a level that is one column wide.
fn empty_rows(count: usize) -> String {
    ". ".repeat(count)
}

#[test]
fn spikes_kill_the_player_where_they_are_met_however_fast_the_rise_or_fall() {
    let strong_spring = "[tuning]\njump_time = 0.1\n[legend]\nS = { kind = 'spring', height = 60 }";
    for gap in 2..12 {
        let rising = play(&text(strong_spring, &format!("{} ^ {} @ S #", empty_rows(20), empty_rows(gap))), "40");
        assert!((19.5..21.0).contains(&tiles(height_of_first_death(&rising))), "{gap}");

        let falling = play(&text(TINY_AND_FAST, &format!("@ {} ^ . . #", empty_rows(40 + gap))), "99");
        assert_eq!(height_of_first_death(&falling) / TILE, 41 + gap as i32);
    }
}

#[test]
fn a_falling_player_collects_everything_that_they_pass_through() {
    let settings = format!("{TINY_AND_FAST}\n[legend]\nk = 'key'");
    for gap in 30..40 {
        let last = end(&text(&settings, &format!("@ {} o o k o C o G . . .", empty_rows(gap))), "99");
        assert_eq!((last.status(), last.coins(), last.score()), (Status::Won, 4, 1650), "{gap}");
    }
}

#[test]
fn a_rammed_player_collects_every_coin_on_the_way() {
    let ram = platform_legend("to = [30, 0], period = 0.05, size = [1, 1]");
    let level = text(&ram, &format!("P@{} {}", ".o".repeat(20), "#".repeat(42)));
    assert_eq!(end(&level, "2").coins(), 15);
}

#[test]
fn what_is_passed_on_the_way_to_spikes_counts_and_what_lies_beyond_them_does_not() {
    let ram = platform_legend("to = [40, 0], period = 0.1, size = [1, 1]");
    let status_deaths_and_coins = |row: &str| {
        let last = end(&text(&ram, &format!("{row} {}", "#".repeat(45))), "5");
        (last.status(), last.deaths(), last.coins())
    };
    assert_eq!(status_deaths_and_coins("P.@.o..G..^.o"), (Status::Won, 0, 1));
    assert_eq!(status_deaths_and_coins("P.@.o..^..G.o"), (Status::Dead, 1, 1));
}

#[test]
fn a_fast_walker_or_shot_never_passes_through_the_player() {
    let settings = "[tuning]\nrun_speed = 60\nbody = [0.125, 0.875]\n[legend]\ne = { kind = 'walker', speed = 60 }\n\
                    T = { kind = 'sentry', speed = 60, range = 40, aim = 0.05 }";
    for gap in 20..30 {
        for (enemy, inputs) in [('e', "20,R"), ('T', "40"), ('T', "1,L 44")] {
            let grid = format!("#@{}{enemy} {}", ".".repeat(gap), "#".repeat(gap + 3));
            assert!(end(&text(settings, &grid), inputs).deaths() > 0, "{gap} {enemy} {inputs}");
        }
    }
}

#[test]
fn a_sentry_does_not_see_through_a_thin_door_or_between_two_tiles_that_meet_at_a_corner() {
    let mut grids: Vec<String> = (0..6).map(|gap| format!("T.{}D..@ ###########", ".".repeat(gap))).collect();
    grids.extend(["T.#. .#.. #.@. ####".into(), "T#. #@. ###".into()]);
    for grid in grids {
        for state in play(&text(SENTRY_AND_THIN_DOOR, &grid), "60") {
            assert!(state.of_kind("sentry").all(|sentry| sentry.mode == Mode::IDLE), "{grid}");
        }
    }
}

#[test]
fn a_fast_shot_does_not_fly_through_a_thin_door() {
    let state = end(&text(SENTRY_AND_THIN_DOOR, "..D..@ ######"), "0");
    let shot = Area::new(ivec2(TILE, TILE / 2), IVec2::splat(9));
    let flown = Scene::new(&state, Buttons::NONE).fly(shot, ivec2(3 * TILE, 0));
    assert!((TILE / 2..TILE).contains(&flown.x));
}

#[test]
fn a_spring_that_is_entered_from_below_throws_the_player_smoothly_to_its_usual_height() {
    let top_of_spring = 17.0 - 0.375;
    for (height, body_height) in [(6.0, 0.875), (1.0, 0.875), (12.0, 0.125), (6.0, 2.0)] {
        let settings =
            format!("[tuning]\nbody = [0.75, {body_height}]\n[legend]\nS = {{ kind = 'spring', height = {height} }}");
        let states = play(&text(&settings, &format!("{} S = . @ #", empty_rows(16))), "70,J");
        let rising: Vec<_> = states[1..].iter().map(GameState::guy).take_while(|guy| guy.moved.y < 0).collect();
        assert!(rising.iter().all(|guy| guy.moved.y == guy.velocity.y), "{height} {body_height}");

        let peak = tiles(rising.last().unwrap().body().max.y);
        assert!((peak - (top_of_spring - height)).abs() < 0.02, "{height} {body_height}: {peak}");
    }
}
