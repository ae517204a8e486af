//! A run that is drawn over the level, and can be played back or scrubbed.

use std::sync::Arc;

use crate::engine::Rect;
use crate::rules::{Buttons, GameState, Level, Status, TICKS_PER_SECOND, state_after, states_along};
use crate::timeline::Tape;

/// Only this much of the end of the designer's own run is kept, so that it can be played again within a frame.
const MAX_OWN_RUN_TICKS: u32 = 60 * TICKS_PER_SECOND;
/// A state is kept this often, so that any moment of a long run is quick to find.
const TICKS_PER_KEYFRAME: u32 = 120;

/// Where the player is at one tick.
#[derive(Clone, Copy, PartialEq)]
pub struct TrailPoint {
    /// In level pixels.
    pub body: Rect,
    pub status: Status,
}

/// The buttons of a run, and where they take the player.
pub struct Trail {
    tape: Tape<Buttons>,
    keyframes: Vec<GameState>,
    /// One for the start, and one for each tick.
    pub points: Vec<TrailPoint>,
    /// The tick that is shown.
    pub position: u32,
}

impl Trail {
    /// Plays `tape` from `start`, as far as a win.
    pub fn new(start: &GameState, tape: Tape<Buttons>) -> Self {
        let mut trail = Self { keyframes: Vec::new(), points: Vec::new(), position: 0, tape: Tape::default() };
        for (tick, state) in (0..).zip(states_along(start, tape.inputs())) {
            trail.points.push(TrailPoint { body: state.guy().body().rect(), status: state.status() });
            let has_won = state.status() == Status::Won;
            if tick % TICKS_PER_KEYFRAME == 0 {
                trail.keyframes.push(state);
            }
            if has_won {
                break;
            }
        }
        trail.tape = tape;
        trail
    }

    /// Makes the trail of the designer's own run. Returns `None` if they pressed nothing.
    pub fn of_own_run(start: &GameState, tape: &Tape<Buttons>) -> Option<Self> {
        let inputs: Vec<Buttons> = tape.inputs().collect();
        let last_press = inputs.iter().rposition(|&buttons| buttons != Buttons::NONE)?;
        // The player may still be in the air after the last press, but not for long.
        let end = inputs.len().min(last_press + 3 * TICKS_PER_SECOND as usize);
        let (skipped, kept) = inputs[..end].split_at(end.saturating_sub(MAX_OWN_RUN_TICKS as usize));
        Some(Self::new(
            &state_after(start, skipped.iter().copied()),
            kept.iter().map(|&buttons| (buttons, 1)).collect(),
        ))
    }

    pub fn ticks(&self) -> u32 {
        self.points.len() as u32 - 1
    }

    /// Returns the state at the tick that is shown.
    pub fn state(&self) -> GameState {
        let keyframe = self.position / TICKS_PER_KEYFRAME;
        let inputs = self.tape.inputs().take(self.position as usize).skip((keyframe * TICKS_PER_KEYFRAME) as usize);
        state_after(&self.keyframes[keyframe as usize], inputs)
    }

    /// Plays the same buttons again in `level`, an edited version of the trail's level.
    pub fn replay_in(&mut self, level: &Arc<Level>) {
        let replayed = Self::new(&self.keyframes[0].carried_into(level), self.tape.clone());
        *self = Self { position: self.position.min(replayed.ticks()), ..replayed };
    }
}
