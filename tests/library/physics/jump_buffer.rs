//! A press of jump just before landing becomes a jump from the ground, even if there is an air jump to spend.

use boxhop::kinds;
use boxhop::rules::{Ability, Mode, Moves, Number, When};

use crate::common::{play_with, story, text};

const ONE_AIR_JUMP: &str = "[tuning]\nair_jumps = 1";
/// The top of a level that is one column wide: the player, and a long drop.
const DROP: &str = "@ . . . . . . .";
/// The number of ticks for which a press of jump is kept, with the default tuning.
const JUMP_BUFFER: u32 = 6;

/// Returns the tick in which the player lands if nothing is pressed.
fn landing_tick(settings: &str, grid: &str) -> u32 {
    story(settings, grid, "60").states.iter().find(|state| state.guy().grounded).expect("the player lands").tick()
}

#[test]
fn a_press_within_the_buffer_is_a_ground_jump_and_an_earlier_one_is_an_air_jump() {
    let legend = "[legend]\nP = { kind = 'platform', to = [0, -3], period = 1 }\nX = 'crate'\n\
                  '/' = { kind = 'slope', left = 0, right = 1 }";
    let settings = format!("{ONE_AIR_JUMP}\n{legend}");
    for ground in ["#", "=", "P", "X #", "/ #", "o #"] {
        let grid = format!("{DROP} {ground}");
        let landing = landing_tick(&settings, &grid);
        for ticks_early in 1..=JUMP_BUFFER + 2 {
            let press = landing - ticks_early;
            let run = story(&settings, &grid, &format!("{press} 12,J"));
            let (air_jumps, jump_tick) = if ticks_early <= JUMP_BUFFER { (0, landing + 1) } else { (1, press + 1) };
            assert_eq!(run.count("air jump"), air_jumps, "{ground} {ticks_early}");
            assert_eq!(run.ticks_of("jump")[0], jump_tick, "{ground} {ticks_early}");
        }
    }
}

#[test]
fn the_air_jump_is_still_available_after_a_buffered_jump() {
    let grid = format!("{DROP} #");
    let landing = landing_tick(ONE_AIR_JUMP, &grid);
    let run = story(ONE_AIR_JUMP, &grid, &format!("{} 20,J 1 5,J", landing - 2));
    assert_eq!(run.ticks_of("air jump"), [landing + 20]);
}

#[test]
fn a_press_just_above_something_deadly_is_an_air_jump_at_once() {
    let settings = format!("{ONE_AIR_JUMP}\n[legend]\nW = 'saw'");
    for danger in ["^", "W"] {
        let grid = format!("{DROP} {danger} #");
        let death = story(&settings, &grid, "45").ticks_of("death")[0];
        let saved = story(&settings, &grid, &format!("{} 12,J", death - 3));
        assert_eq!(saved.ticks_of("air jump"), [death - 2], "{danger}");
        assert_eq!(saved.count("death"), 0, "{danger}");
    }
}

#[test]
fn a_buffered_press_becomes_an_air_jump_if_the_player_steers_away_from_the_ledge() {
    let settings = format!("{ONE_AIR_JUMP}\nrun_speed = 30");
    let grid = "@.... . . . . . . . #.... . . .";
    let landing = landing_tick(&settings, grid);
    let missed = story(&settings, grid, &format!("{} 1,J 8,R,J", landing - JUMP_BUFFER));
    assert_eq!(missed.ticks_of("air jump"), [landing - 4]);
}

#[test]
fn a_users_own_air_move_is_not_spent_just_before_landing() {
    const FLAPS: Number = Number::spent("flaps");
    let flap = Ability::new("flap", &[], |_| {
        Ok(Moves::new().on(When::Jump, |guy| {
            guy.add(FLAPS, 1);
            guy.leap(Mode::JUMP, guy.tuning.jump_speed);
        }))
    });
    let kinds = kinds::built_in().with_ability(flap);
    let level = text("", &format!("{DROP} #"));
    let landing = play_with(&kinds, &level, "60").iter().position(|state| state.guy().grounded).unwrap();
    let flaps_spent = |ticks_early| {
        let states = play_with(&kinds, &level, &format!("{} 10,J", landing - ticks_early));
        states.last().unwrap().ability("flap").get(FLAPS)
    };
    assert_eq!(flaps_spent(3), 0);
    assert_eq!(flaps_spent(9), 1);
}
