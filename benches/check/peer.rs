//! The search that one would write first: A* by straight-line distance over the same step function.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::{Duration, Instant};

use boxhop::rules::{PIXEL, TILE};
use boxhop::{Buttons, GameState, Status, step_with};

/// It counts a tick to go as three spent, as `check` does.
const GREED: u32 = 3;

/// Whether it finds a win within `time`. Buttons are held 8 ticks, and guys within 4 pixels are merged.
pub fn wins(start: &GameState, time: Duration) -> bool {
    let began = Instant::now();
    let goals: Vec<_> = start.of_kind("goal").map(|goal| goal.body()).collect();
    let ticks_left = |state: &GameState| {
        let guy = state.guy().body().centre();
        let distances = goals.iter().map(|goal| (guy.clamp(goal.min, goal.max) - guy).as_vec2().length() as u32);
        distances.min().unwrap_or(0) / state.level().tuning().run_speed as u32
    };
    let upright = [Buttons::NONE, Buttons::JUMP, Buttons::UP, Buttons::DOWN, Buttons::DOWN | Buttons::JUMP];
    let mut states = vec![Some(start.clone())];
    let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::new());
    while let Some(Reverse((_, index))) = queue.pop().filter(|_| began.elapsed() < time) {
        let Some(before) = states[index].take() else { continue };
        for buttons in
            [Buttons::RIGHT, Buttons::LEFT, Buttons::NONE].into_iter().flat_map(|it| upright.map(|up| it | up))
        {
            let mut state = step_with(&before, buttons);
            while state.status() == Status::Playing && state.tick() < before.tick() + 8 {
                state = step_with(&state, buttons);
            }
            let guy = state.guy();
            let key = (guy.position / (4 * PIXEL), guy.velocity / (TILE / 16), buttons.has(Buttons::JUMP));
            match state.status() {
                Status::Won => return true,
                Status::Playing if seen.insert(key) => {
                    queue.push(Reverse((state.tick() + GREED * ticks_left(&state), states.len())));
                    states.push(Some(state));
                }
                _ => {}
            }
        }
    }
    false
}
