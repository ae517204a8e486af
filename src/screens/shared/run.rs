//! One run of a level with its past: what playing and watching a replay have in common.

use std::sync::Arc;

use crate::engine::{Picture, Viewport};
use crate::rules::{Buttons, Cue, GameState, Level, Status, step_with};
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help as help;
use crate::screens::shared::stopwatch::Stopwatch;
use crate::show::{ViewState, ViewTransform, hitboxes, sound, view};
use crate::timeline::{History, Tape};

/// Rewind keeps as many states as fit in this, within the bounds below.
const HISTORY_BYTES: usize = 4 << 20;
const HISTORY_STATES: (usize, usize) = (128, 1024);
/// A rewind gains one times play speed after each of these, up to three.
const REWIND_GEAR_TICKS: u32 = 30;
/// The most bytes of states that are stepped through to carry a run over: about a quarter of a second's work.
const MOST_BYTES_RERUN: usize = 128 << 20;

pub struct Run {
    pub state: GameState,
    pub stage: ViewState,
    pub show_hitboxes: bool,
    history: History<GameState, Buttons>,
    stopwatch: Stopwatch,
    /// How long the rewind now under way has lasted.
    rewound_for: u32,
}

impl Run {
    pub fn new(state: GameState, context: &Context) -> Self {
        let mut run = Self {
            stage: ViewState::new(&state),
            show_hitboxes: false,
            history: rewind_history(&state),
            stopwatch: Stopwatch::default(),
            rewound_for: 0,
            state,
        };
        run.heed(context);
        run
    }

    /// Takes up the player's settings, keys and touch controls, as they are now.
    pub fn heed(&mut self, context: &Context) {
        (self.stage.reduce_motion, self.stage.key_names) = (!context.preferences.shake, help::key_names(context));
        self.stage.controls.clone_from(&context.page.touch_controls);
    }

    pub fn start(&self) -> &GameState {
        self.history.start()
    }

    pub fn tape(&self) -> &Tape<Buttons> {
        self.history.tape()
    }

    /// In ticks, less those of cutscenes.
    pub fn time(&self) -> u32 {
        self.stopwatch.at(self.tape().ticks())
    }

    /// Moves on to `next`, which must be one step after the present, and says what was heard, and how loudly.
    pub fn advance(&mut self, next: GameState) -> Vec<(Cue, f32)> {
        self.stopwatch.note(&self.state);
        self.history.record(next.buttons(), &next);
        self.rewound_for = 0;
        self.show(next)
    }

    /// Makes this the same run of `level`, and says whether it has. That must differ in nothing but its look, or in
    /// nothing that he has met on his way to where he is.
    pub fn carry_over(&mut self, level: &Arc<Level>) -> bool {
        let (old, work) = (self.start(), self.state.bytes_per_copy().saturating_mul(self.tape().ticks() as usize));
        let is_same = level.digest() == old.level().digest();
        let is_under_way = self.state.status() == Status::Playing && self.state.guy().position != old.guy().position;
        if !(is_same || is_under_way) || work > MOST_BYTES_RERUN {
            return false;
        }
        let relocate = |feet| level.relocate(old.level(), feet);
        let mut state = match old.guy() == GameState::new(old.level().clone()).guy() {
            true => GameState::new(level.clone()),
            false => GameState::starting_at(level.clone(), relocate(old.guy().body().feet())),
        };
        let mut again = rewind_history(&state);
        for buttons in self.tape().inputs() {
            state = step_with(&state, buttons);
            again.record(buttons, &state);
        }
        let places = |it: &GameState| [it.guy().body().feet(), it.respawn()];
        let outcome = |it: &GameState| (it.guy().size, it.guy().velocity, it.score(), it.deaths());
        let has_ended_alike =
            places(&state) == places(&self.state).map(relocate) && outcome(&state) == outcome(&self.state);
        if !is_same && !has_ended_alike {
            return false;
        }
        state.controls = self.state.controls;
        (self.state, self.history) = (state, again);
        self.stage.switch_level(&self.state);
        true
    }

    /// Lets the world go on after the run is over, unrecorded.
    pub fn idle(&mut self) {
        self.show(step_with(&self.state, Buttons::NONE));
    }

    fn show(&mut self, next: GameState) -> Vec<(Cue, f32)> {
        let cues = next.cues_since(&self.state);
        self.stage.update(&next, &cues);
        self.state = next;
        cues.into_iter().map(|(cue, entity)| (cue, sound::loudness(cue, &entity, &self.state))).collect()
    }

    /// One tick's worth of holding rewind. Its sound quickens with it.
    pub fn rewind(&mut self) -> Option<(Cue, f32)> {
        let gear = (1 + self.rewound_for / REWIND_GEAR_TICKS).min(3);
        let whirs = self.state.tick() > 0 && self.rewound_for.is_multiple_of(12 - 2 * gear);
        self.go_back(gear);
        self.rewound_for += 1;
        whirs.then_some((sound::REWIND, 1.0))
    }

    pub fn go_back(&mut self, ticks: u32) {
        let controls = self.state.controls.held_only();
        self.state = self.history.rewind_to(self.tape().ticks().saturating_sub(ticks));
        self.state.controls = controls;
        self.stage.update(&self.state, &[]);
    }

    /// The world, and how it maps to the picture.
    pub fn view(&self, viewport: Viewport, fraction: f32) -> (Picture, ViewTransform) {
        let mut picture = view(&self.state, &self.stage, viewport, fraction);
        let lens = self.stage.transform(&self.state, viewport, fraction);
        if self.show_hitboxes {
            hitboxes::draw(&mut picture, &self.state, &self.stage, lens);
        }
        (picture, lens)
    }
}

/// An empty history for a run from `start`, with the game's own bound on memory.
pub fn rewind_history(start: &GameState) -> History<GameState, Buttons> {
    let capacity = (HISTORY_BYTES / start.bytes_per_copy()).clamp(HISTORY_STATES.0, HISTORY_STATES.1);
    History::new(start.clone(), step_with, capacity)
}
