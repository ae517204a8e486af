//! Random play seldom makes the very longest jump. So this test tries every take-off tick, with jump released for one
//! tick or not at all, and then puts the far side of a gap where the best of those jumps only just lands.

use boxhop::check::{Options, survey};
use boxhop::rules::TILE;
use boxhop::{Buttons, GameState, Status, step_with};

use super::{check_survey_against_play, fine_rooms, run_seed, user_kinds};
use crate::common::dice::Dice;

const TUNINGS_PER_RUN: u64 = 25;
/// The x at which the ground under the start ends.
const EDGE: i32 = 6 * TILE;
const MAX_FLIGHT_TICKS: u32 = 100;
/// The player's width, in tiles, before it is narrowed to make the gap harder.
const WIDEST_BODY: f64 = 1.25;

/// Jumps to the right from the state `take_off`, with jump released only at `release_tick`. Returns the state in which
/// the player lands beyond the edge, if they do.
fn land_beyond_the_edge(take_off: &GameState, release_tick: u32) -> Option<GameState> {
    let mut state = take_off.clone();
    for tick in 0..MAX_FLIGHT_TICKS {
        let buttons = if tick == release_tick { Buttons::RIGHT } else { Buttons::RIGHT | Buttons::JUMP };
        state = step_with(&state, buttons);
        if state.status() != Status::Playing {
            return None;
        }
        if state.guy().grounded && state.guy().body().min.x > EDGE {
            return Some(state);
        }
    }
    None
}

/// Runs right from `start` and tries a jump at each tick near the edge. Returns the first landing on the far side.
fn cross_the_gap(start: &GameState) -> Option<GameState> {
    let run = std::iter::successors(Some(start.clone()), |state| Some(step_with(state, Buttons::RIGHT))).take(200);
    let near_the_edge = run.filter(|state| state.guy().body().max.x > EDGE && state.deaths() == 0).take(30);
    for take_off in near_the_edge {
        // The last of these ticks never comes, so that jump is held all the way.
        for release_tick in (8..30).chain([MAX_FLIGHT_TICKS]) {
            if let Some(landing) = land_beyond_the_edge(&take_off, release_tick) {
                return Some(landing);
            }
        }
    }
    None
}

#[test]
fn proofs_allow_the_longest_jump_that_the_player_can_make() {
    let kinds = user_kinds::kinds();
    for seed in run_seed() * TUNINGS_PER_RUN..(run_seed() + 1) * TUNINGS_PER_RUN {
        let dice = &mut Dice::new(seed);
        let tuning = fine_rooms::tuning_without_abilities(dice);
        let step_on_far_side = dice.pick(&["...", "...", "###"]);
        let level = |gap: usize, body_width: f64| {
            let air = ".".repeat(gap);
            let sky = ".\n".repeat(7);
            let grid = format!("{sky}......{air}..G\n.@....{air}{step_on_far_side}\n######{air}###");
            let text = format!("+++\n{tuning}body = [{body_width:?}, 1]\n+++\n{grid}");
            boxhop::start_with(&kinds, &text).unwrap_or_else(|problem| panic!("{problem}"))
        };
        let can_cross = |gap: usize, body_width: f64| cross_the_gap(&level(gap, body_width)).is_some();

        let Some(gap) = (2..20).take_while(|&gap| can_cross(gap, WIDEST_BODY)).last() else { continue };
        // Gaps come in whole tiles, so bisect the player's width to leave the jump nothing to spare.
        let mut body_width = WIDEST_BODY;
        for narrower_by in [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625] {
            if can_cross(gap, body_width - narrower_by) {
                body_width -= narrower_by;
            }
        }
        let start = level(gap, body_width);
        let landing = cross_the_gap(&start).unwrap();
        let result = check_survey_against_play(&survey(&start, &Options::states(400_000)), &[landing]);
        assert_eq!(result, Ok(()), "a gap of {gap} with a body of {body_width} and {tuning}");
    }
}
