//! A press of jump just before landing is a jump from the ground, even with an air jump to spend.

use boxhop::rules::{Ability, Mode, Moves, Number, When};
use boxhop::{GameState, Story, kinds};

use crate::common::{play_with, story, text};

const AIR_JUMP: &str = "[tuning]\nair_jumps = 1";
const DROP: &str = "@ . . . . . . .";

fn first_tick(story: &Story, is_so: impl Fn(&GameState) -> bool) -> u32 {
    story.states.iter().find(|state| is_so(state)).expect("it happens").tick()
}

#[test]
fn a_press_within_the_buffer_is_a_ground_jump_and_an_earlier_one_is_an_air_jump() {
    let legend = "[legend]\nP = { kind = 'platform', to = [0, -3], period = 1 }\nX = 'crate'\n\
                  '/' = { kind = 'slope', left = 0, right = 1 }";
    for ground in ["#", "=", "P", "X #", "/ #", "o #"] {
        let settings = format!("{AIR_JUMP}\n{legend}");
        let grid = format!("{DROP} {ground}");
        let landing = first_tick(&story(&settings, &grid, "60"), |state| state.guy().grounded);
        for early in 1..=8 {
            let pressed = story(&settings, &grid, &format!("{} 12,J", landing - early));
            let expected = if early <= 6 { (0, landing + 1) } else { (1, landing - early + 1) };
            assert_eq!((pressed.count("air jump"), pressed.ticks_of("jump")[0]), expected, "{ground} {early}");
        }
    }
}

#[test]
fn the_air_jump_is_still_there_after_the_buffered_jump() {
    let grid = format!("{DROP} #");
    let landing = first_tick(&story(AIR_JUMP, &grid, "60"), |state| state.guy().grounded);
    let jumped = story(AIR_JUMP, &grid, &format!("{} 20,J 1 5,J", landing - 2));
    assert_eq!(jumped.ticks_of("air jump"), [landing + 20]);
}

#[test]
fn a_press_just_above_something_deadly_is_an_air_jump_at_once() {
    for danger in ["^", "W"] {
        let settings = format!("{AIR_JUMP}\n[legend]\nW = 'saw'");
        let grid = format!("{DROP} {danger} #");
        let death = story(&settings, &grid, "45").ticks_of("death")[0];
        let saved = story(&settings, &grid, &format!("{} 12,J", death - 3));
        assert_eq!((saved.ticks_of("air jump"), saved.count("death")), (vec![death - 2], 0), "{danger}");
    }
}

#[test]
fn a_kept_press_becomes_an_air_jump_if_the_player_steers_away_from_the_ledge() {
    let settings = format!("{AIR_JUMP}\nrun_speed = 30");
    let grid = "@.... . . . . . . . #.... . . .";
    let landing = first_tick(&story(&settings, grid, "60"), |state| state.guy().grounded);
    let missed = story(&settings, grid, &format!("{} 1,J 8,R,J", landing - 6));
    assert_eq!(missed.ticks_of("air jump"), [landing - 4]);
}

#[test]
fn an_ability_of_ones_own_spends_nothing_just_before_landing() {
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
    let flaps = |early| {
        let states = play_with(&kinds, &level, &format!("{} 10,J", landing - early));
        states.last().unwrap().ability("flap").get(FLAPS)
    };
    assert_eq!([flaps(3), flaps(9)], [0, 1]);
}
