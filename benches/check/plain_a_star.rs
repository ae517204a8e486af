//! The baseline that `check` is compared with: a weighted A* over the same step function, by straight-line distance.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::{Duration, Instant};

use boxhop::rules::{Area, PIXEL, TILE};
use boxhop::{Buttons, GameState, Status, step_with};

/// A tick that is still to go counts as this many ticks spent.
const HEURISTIC_WEIGHT: u32 = 3;
const TICKS_PER_MOVE: u32 = 8;
/// States count as the same if the player's position and velocity are equal when rounded to these steps.
const POSITION_STEP: i32 = 4 * PIXEL;
const VELOCITY_STEP: i32 = TILE / 16;

/// Estimates the ticks from `state` to the nearest of `goals`, in a straight line at running speed.
fn ticks_to_goal(state: &GameState, goals: &[Area]) -> u32 {
    let player = state.guy().body().centre();
    let distances = goals.iter().map(|goal| (player.clamp(goal.min, goal.max) - player).as_vec2().length() as u32);
    distances.min().unwrap_or(0) / state.level().tuning().run_speed as u32
}

/// Holds `buttons` from the state `before` for one move, or until the player wins or dies.
fn play_move(before: &GameState, buttons: Buttons) -> GameState {
    let mut state = step_with(before, buttons);
    while state.status() == Status::Playing && state.tick() < before.tick() + TICKS_PER_MOVE {
        state = step_with(&state, buttons);
    }
    state
}

/// Returns whether the plain search finds a win from `start` within `time_limit`.
pub fn wins(start: &GameState, time_limit: Duration) -> bool {
    let began = Instant::now();
    let goals: Vec<Area> = start.of_kind("goal").map(|goal| goal.body()).collect();
    let mut moves = Vec::new();
    for direction in [Buttons::RIGHT, Buttons::LEFT, Buttons::NONE] {
        for action in [Buttons::NONE, Buttons::JUMP, Buttons::UP, Buttons::DOWN, Buttons::DOWN | Buttons::JUMP] {
            moves.push(direction | action);
        }
    }

    // The queue holds a cost and an index into `states`. A state is taken out of that list when it is expanded.
    let mut states = vec![Some(start.clone())];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let mut seen = HashSet::new();
    while began.elapsed() < time_limit
        && let Some(Reverse((_, index))) = queue.pop()
    {
        let Some(before) = states[index].take() else { continue };
        for &buttons in &moves {
            let state = play_move(&before, buttons);
            let guy = state.guy();
            let key = (guy.position / POSITION_STEP, guy.velocity / VELOCITY_STEP, buttons.has(Buttons::JUMP));
            match state.status() {
                Status::Won => return true,
                Status::Playing if seen.insert(key) => {
                    let cost = state.tick() + HEURISTIC_WEIGHT * ticks_to_goal(&state, &goals);
                    queue.push(Reverse((cost, states.len())));
                    states.push(Some(state));
                }
                _ => {}
            }
        }
    }
    false
}
