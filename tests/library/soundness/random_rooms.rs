//! Plays random rooms at random, and checks that the play never gets anywhere that the proofs rule out.

use std::cell::Cell;

use boxhop::check::{Options, check, survey};
use boxhop::glam::ivec2;
use boxhop::rules::Kinds;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{
    DEFAULT_SEED, by_run_size, check_survey_against_play, fine_rooms, is_unbeatable, joined_rooms, rooms, run_seed,
    shaped_rooms, user_kinds,
};
use crate::common;
use crate::common::dice::Dice;
use crate::common::drawn::{self, Drawn};

/// How many times random play goes back to an earlier state and tries a new move.
const MOVES_PER_ROOM: usize = 150;
/// How many earlier states are compared when one is chosen to go on from.
const CANDIDATE_STATES: usize = 12;

/// Plays at random from `start`, through deaths, and returns every state in which the player is alive. It mostly goes
/// on from the states that are furthest out in some direction, or that have changed the most.
fn play_at_random(start: &GameState, dice: &mut Dice) -> Vec<GameState> {
    let mut states = vec![start.clone()];
    for _ in 0..MOVES_PER_ROOM {
        let direction = ivec2(dice.pick(&[-1, 0, 1, 1]), dice.pick(&[-3, -1, 0, 1]));
        let prefers_change = dice.below(3) == 0;
        let merit = |state: &&GameState| {
            let change = (state.respawn() != start.respawn(), state.score());
            (prefers_change.then_some(change), state.guy().position.dot(direction))
        };
        let candidates = (0..CANDIDATE_STATES).map(|_| &states[dice.below(states.len())]);
        let mut state = candidates.max_by_key(merit).unwrap().clone();

        // Left, right and jump are each held half of the time, and the other buttons a quarter of the time.
        let any_buttons = Buttons::from_bits_retain(dice.below(256) as u8);
        let mask = Buttons::from_bits_retain(dice.below(256) as u8) | Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP;
        let buttons = any_buttons & mask;
        let last_tick = state.tick() + dice.pick(&[1, 1, 2, 5, 20, 40]);
        while state.status() == Status::Dead || (state.status() == Status::Playing && state.tick() < last_tick) {
            let next = step_with(&state, buttons);
            if state.status() == Status::Playing && next.status() == Status::Dead {
                // The last moment before a death is where a rule is likeliest to give way, so try jumping out of it.
                for direction in [Buttons::LEFT, Buttons::RIGHT] {
                    let escape = step_with(&state, direction | Buttons::JUMP);
                    if escape.status() != Status::Dead {
                        states.push(escape);
                    }
                }
            }
            state = next;
            if state.status() != Status::Dead {
                states.push(state.clone());
            }
        }
    }
    states
}

/// Asserts that the proofs hold in random text levels from `make_room`. A proof that ruled nothing out would hold too,
/// so more than `min_proved_share` of the rooms must be proved unbeatable, and some must be won.
fn assert_proofs_hold(make_room: fn(&mut Dice) -> String, min_proved_share: f64) {
    assert_proofs_hold_with_shapes(|dice| (make_room(dice), Vec::new()), min_proved_share);
}

/// Asserts that the proofs hold in random rooms from `make_room`, which returns a text level and shapes to draw over
/// it.
fn assert_proofs_hold_with_shapes(make_room: impl Fn(&mut Dice) -> (String, Vec<Drawn>), min_proved_share: f64) {
    assert_proofs_hold_when_altered(make_room, |start, _, _| start.clone(), min_proved_share);
}

/// Asserts that the proofs hold in random rooms from `make_room`, after `alter` has changed each. `alter` is given the
/// room's first state, the kinds and a seed.
fn assert_proofs_hold_when_altered(
    make_room: impl Fn(&mut Dice) -> (String, Vec<Drawn>),
    alter: fn(&GameState, &Kinds, u64) -> GameState,
    min_proved_share: f64,
) {
    let room_count: u32 = by_run_size(25, 100);
    let config = Config { max_shrink_iters: 0, rng_seed: RngSeed::Fixed(run_seed()), ..common::seeded(room_count) };
    let kinds = user_kinds::kinds();
    // A player with custom rules turns every proof off, even if they are the usual rules.
    let kinds_without_proofs = kinds.clone().with(boxhop::kinds::guy(boxhop::update_guy));
    let proved = Cell::new(0);
    let won = Cell::new(0);
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        let dice = &mut Dice::new(seed);
        let (text, shapes) = make_room(dice);
        let start_with = |kinds: &Kinds| {
            let start = drawn::start(kinds, &text, &shapes).unwrap_or_else(|problem| panic!("{problem} in\n{text}"));
            alter(&start, kinds, seed)
        };
        let start = start_with(&kinds);
        let room_names: Vec<&String> = start.level().terrain().rooms().iter().map(|room| &room.name).collect();
        let description = format!("{text}with {shapes:?} in {room_names:?}");

        let found = survey(&start, &Options::states(2_000));
        let states = play_at_random(&start, dice);
        if is_unbeatable(&found) {
            let report = check(&start_with(&kinds_without_proofs), &Options::states(2_000)).unwrap();
            prop_assert!(report.tape().is_none() && report.dying.is_none(), "{report:?} in\n{description}");
            proved.set(proved.get() + 1);
        }
        if found.report.as_ref().is_ok_and(|report| report.tape().is_some()) {
            won.set(won.get() + 1);
        }
        check_survey_against_play(&found, &states)
            .and_then(|()| check_proof_from_mid_run(&states, dice))
            .map_err(|failure| TestCaseError::fail(format!("{failure} in\n{description}")))
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));

    println!("of {room_count} rooms, {} were proved unbeatable and {} were won", proved.get(), won.get());
    // A fresh seed may fall short by chance.
    if run_seed() == DEFAULT_SEED {
        assert!(f64::from(proved.get()) > f64::from(room_count) * min_proved_share);
        assert!(won.get() > 0);
    }
}

/// Checks the proofs from a random one of `states`, as the playtester makes them for a trap. Half of the time the
/// player first rests for a second.
fn check_proof_from_mid_run(states: &[GameState], dice: &mut Dice) -> Result<(), String> {
    let chosen = &states[dice.below(states.len())];
    let mut rested = chosen.clone();
    for _ in 0..dice.pick(&[0, 60]) {
        rested = step_with(&rested, Buttons::NONE);
    }
    let start = if rested.status() == Status::Playing { &rested } else { chosen };
    let found = survey(start, &Options::states(300));
    check_survey_against_play(&found, &play_at_random(start, dice))
        .map_err(|failure| format!("from {start:?} {failure}"))
}

#[test]
fn proofs_hold_in_open_air_with_clutter_round_the_start() {
    assert_proofs_hold(rooms::open_air, 0.1);
}

#[test]
fn proofs_hold_for_a_wall_or_a_door_whatever_is_beside_it() {
    assert_proofs_hold(rooms::clutter_by_a_wall, 0.1);
}

#[test]
fn proofs_hold_when_a_platform_rams_the_player_into_a_wall() {
    assert_proofs_hold(rooms::ramming_platform, 0.1);
}

#[test]
fn proofs_hold_for_a_wall_at_the_edge_of_the_level() {
    assert_proofs_hold(rooms::wall_at_the_edge, 0.1);
}

#[test]
fn proofs_hold_with_crates_and_switches() {
    assert_proofs_hold(rooms::crates_and_switches, 0.1);
}

#[test]
fn proofs_hold_with_any_moves_in_mid_air() {
    assert_proofs_hold(rooms::lone_ledge, 0.1);
}

#[test]
fn proofs_hold_among_spikes_and_under_ceilings() {
    assert_proofs_hold(fine_rooms::spike_course, 0.2);
}

#[test]
fn proofs_hold_for_a_wall_that_is_lined_with_spikes() {
    assert_proofs_hold(fine_rooms::spiked_cliff, 0.1);
}

#[test]
fn proofs_hold_for_a_gap_that_is_only_just_too_wide() {
    assert_proofs_hold(fine_rooms::borderline_gap, 0.2);
}

#[test]
fn proofs_hold_in_a_cellar_with_crumbling_blocks_and_crates() {
    assert_proofs_hold(fine_rooms::cellar, 0.1);
}

#[test]
fn proofs_hold_when_the_player_can_die_and_respawn() {
    assert_proofs_hold(rooms::checkpoints_and_deaths, 0.1);
}

#[test]
fn proofs_hold_with_the_help_of_a_users_kinds() {
    assert_proofs_hold(rooms::user_kinds_by_a_wall, 0.05);
}

#[test]
fn proofs_hold_with_shapes_scattered_over_any_room() {
    assert_proofs_hold_with_shapes(shaped_rooms::scattered_shapes, 0.05);
}

#[test]
fn proofs_hold_for_a_wall_or_a_cliff_that_is_a_shape() {
    assert_proofs_hold_with_shapes(shaped_rooms::shaped_wall, 0.1);
}

#[test]
fn proofs_hold_when_the_player_slides_off_a_slope_or_along_a_ceiling() {
    assert_proofs_hold_with_shapes(shaped_rooms::slide_or_ceiling, 0.05);
}

#[test]
fn proofs_hold_for_a_goal_in_a_cell_that_a_shape_cuts() {
    assert_proofs_hold_with_shapes(shaped_rooms::tight_enclosure, 0.05);
}

/// In joined rooms, distant entities are paused and the player respawns in other places.
#[test]
fn proofs_hold_in_joined_rooms() {
    let generators = [
        rooms::open_air,
        rooms::clutter_by_a_wall,
        rooms::ramming_platform,
        rooms::checkpoints_and_deaths,
        rooms::crates_and_switches,
        rooms::user_kinds_by_a_wall,
        fine_rooms::spike_course,
        fine_rooms::cellar,
    ];
    let make_room = |dice: &mut Dice| {
        if dice.below(5) == 0 {
            return shaped_rooms::scattered_shapes(dice);
        }
        let generator = dice.pick(&generators);
        (generator(dice), Vec::new())
    };
    assert_proofs_hold_when_altered(make_room, joined_rooms::cut_into_rooms, 0.1);
}
