//! One run of a level with its past: what playing and watching a replay have in common.

use crate::engine::{Picture, Viewport};
use crate::rules::{Buttons, Cue, GameState, step_with};
use crate::show::{Lens, Stage, hitboxes, view};
use crate::timeline::{History, Tape};

/// Rewind keeps as many states as fit in this, within the bounds below.
const HISTORY_BYTES: usize = 4 << 20;
const HISTORY_STATES: (usize, usize) = (128, 1024);
/// A rewind gains one times play speed after each of these, up to three.
const REWIND_GEAR_TICKS: u32 = 30;

pub struct Run {
    pub state: GameState,
    pub stage: Stage,
    pub show_hitboxes: bool,
    history: History<GameState, Buttons>,
    /// How long the rewind now under way has lasted.
    rewound_for: u32,
}

impl Run {
    pub fn new(state: GameState) -> Self {
        Self { stage: Stage::new(&state), show_hitboxes: false, history: history(&state), rewound_for: 0, state }
    }

    pub fn start(&self) -> &GameState {
        self.history.start()
    }

    pub fn tape(&self) -> &Tape<Buttons> {
        self.history.tape()
    }

    /// Moves on to `next`, which must be one step after the present, and says what was heard in that step.
    pub fn advance(&mut self, next: GameState) -> Vec<Cue> {
        self.history.record(next.buttons(), &next);
        self.rewound_for = 0;
        self.show(next)
    }

    /// Lets the world go on after the run is over, unrecorded.
    pub fn idle(&mut self) {
        self.show(step_with(&self.state, Buttons::NONE));
    }

    fn show(&mut self, next: GameState) -> Vec<Cue> {
        let cues = next.cues_since(&self.state);
        self.stage.watch(&next, &cues);
        self.state = next;
        cues.into_iter().map(|(cue, _)| cue).collect()
    }

    /// One tick's worth of holding rewind.
    pub fn rewind(&mut self) {
        self.go_back((1 + self.rewound_for / REWIND_GEAR_TICKS).min(3));
        self.rewound_for += 1;
    }

    pub fn go_back(&mut self, ticks: u32) {
        let controls = self.state.controls.settled();
        self.state = self.history.rewind_to(self.tape().ticks().saturating_sub(ticks));
        self.state.controls = controls;
        self.stage.watch(&self.state, &[]);
    }

    /// The world, and how it maps to the picture.
    pub fn view(&self, viewport: Viewport, fraction: f32) -> (Picture, Lens) {
        let mut picture = view(&self.state, &self.stage, viewport, fraction);
        let lens = self.stage.lens(&self.state, viewport, fraction);
        if self.show_hitboxes {
            hitboxes::draw(&mut picture, &self.state, &self.stage, lens);
        }
        (picture, lens)
    }
}

/// An empty history for a run from `start`, with the game's own bound on memory.
pub fn history(start: &GameState) -> History<GameState, Buttons> {
    let capacity = (HISTORY_BYTES / start.bytes()).clamp(HISTORY_STATES.0, HISTORY_STATES.1);
    History::new(start.clone(), step_with, capacity)
}
