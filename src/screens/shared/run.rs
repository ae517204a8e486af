//! One run of a level, with its history and its camera. Play, replays, the title screen and the tour of findings all
//! use it.

use std::sync::Arc;

use super::context::Context;
use super::key_help;
use super::stopwatch::{RunTime, Stopwatch};
use crate::engine::{Picture, Viewport};
use crate::rules::{Buttons, Cue, GameState, Level, Palette, Status, step_with};
use crate::show::{KeyNames, ViewState, ViewTransform, hitboxes, sound, view};
use crate::timeline::{History, Tape};

/// The memory that the history aims to use for saved states.
const HISTORY_BYTES: usize = 4 << 20;
/// The history has room for at least this many states, however large they are.
const MIN_HISTORY_STATES: usize = 128;
/// The history has room for at most this many states, however small they are.
const MAX_HISTORY_STATES: usize = 1024;
/// A rewind gets faster each time it has lasted this many more ticks.
const REWIND_SPEED_UP_TICKS: u32 = 30;
/// The most ticks that a rewind undoes in one tick.
const MAX_REWIND_SPEED: u32 = 3;
/// The limit on replaying a run in a reloaded level, as the size of a state times the number of ticks. It comes to
/// about a quarter of a second's work.
const MAX_REPLAYED_BYTES: usize = 128 << 20;

/// One attempt at a level, which can be advanced, rewound and drawn.
pub struct Run {
    /// The current state.
    pub state: GameState,
    /// The camera, the sparks and the other things that are drawn but do not affect the game.
    pub view_state: ViewState,
    pub show_hitboxes: bool,
    history: History<GameState, Buttons>,
    stopwatch: Stopwatch,
    /// How long the current rewind has lasted. It is 0 during normal play.
    rewind_ticks: u32,
}

impl Run {
    /// Starts a run at `state`, with no history.
    pub fn new(state: GameState, context: &Context) -> Self {
        let mut run = Self {
            view_state: ViewState::new(&state),
            show_hitboxes: false,
            history: rewind_history(&state),
            stopwatch: Stopwatch::default(),
            rewind_ticks: 0,
            state,
        };
        run.apply_settings(context);
        run
    }

    /// Copies into the run the settings that affect how it is drawn: whether the screen may shake, the names of the
    /// player's keys for signs to show, and where the touch controls are.
    pub fn apply_settings(&mut self, context: &Context) {
        self.view_state.reduce_motion = !context.preferences.shake;
        self.view_state.key_names = KeyNames::new(|action| key_help::key_name(action, context));
        self.view_state.touch_controls.clone_from(&context.page_layout.touch_controls);
    }

    /// Returns the state in which the run began.
    pub fn start(&self) -> &GameState {
        self.history.start()
    }

    /// Returns the buttons that were held in each tick so far.
    pub fn tape(&self) -> &Tape<Buttons> {
        self.history.tape()
    }

    /// Returns the run's time so far, not counting cutscenes.
    pub fn time(&self) -> RunTime {
        self.stopwatch.time_at(self.tape().ticks())
    }

    /// Returns the colours of the run's level.
    pub fn palette(&self) -> &Palette {
        &self.state.level().spec().look.palette
    }

    /// Records `next`, which must be one step after the current state, and makes it the current state. Returns the cues
    /// (sound effects) of that step, each with a loudness from 0 to 1.
    pub fn advance_to(&mut self, next: GameState) -> Vec<(Cue, f32)> {
        self.stopwatch.record_tick(&self.state);
        self.history.record(next.buttons(), &next);
        self.rewind_ticks = 0;
        self.show_next(next)
    }

    /// Steps the level with no buttons held, and without recording the tick. It keeps a level moving after the run is
    /// over.
    pub fn idle(&mut self) {
        self.show_next(step_with(&self.state, Buttons::NONE));
    }

    /// Moves the camera and the sparks on by one tick, while the level itself stands still.
    pub fn animate_without_stepping(&mut self) {
        self.view_state.update(&self.state, &[]);
    }

    /// Makes `next` the current state, and moves the camera and the sparks on to it. Returns the cues (sound effects)
    /// of the step that led to it, each with a loudness from 0 to 1.
    fn show_next(&mut self, next: GameState) -> Vec<(Cue, f32)> {
        let cues = next.cues_since(&self.state);
        self.view_state.update(&next, &cues);
        self.state = next;
        cues.into_iter().map(|(cue, entity)| (cue, sound::loudness(cue, &entity, &self.state))).collect()
    }

    /// Tries to continue this run in `level`, a new version of its level, by replaying all of the inputs there.
    ///
    /// That succeeds if the new version plays identically, or if the replay leaves the player in the same place with
    /// the same score. Returns `false`, and changes nothing, if it does not succeed or if the run is too long to replay
    /// quickly.
    pub fn try_continue_in(&mut self, level: &Arc<Level>) -> bool {
        let old_start = self.start();
        // The digest is a hash of everything in a level that affects play.
        let plays_identically = level.digest() == old_start.level().digest();
        // A changed level is worth replaying only if the player is in play and has left the starting place.
        let is_under_way =
            self.state.status() == Status::Playing && self.state.guy().position != old_start.guy().position;
        let replayed_bytes = self.state.bytes_per_copy().saturating_mul(self.tape().ticks() as usize);
        if !(plays_identically || is_under_way) || replayed_bytes > MAX_REPLAYED_BYTES {
            return false;
        }

        let mut state = equivalent_start(old_start, level);
        let mut history = rewind_history(&state);
        let mut stopwatch = Stopwatch::default();
        for buttons in self.tape().inputs() {
            stopwatch.record_tick(&state);
            state = step_with(&state, buttons);
            history.record(buttons, &state);
        }
        if !plays_identically && !is_player_unchanged(&self.state, &state) {
            return false;
        }
        state.controls = self.state.controls;
        self.state = state;
        self.history = history;
        self.stopwatch = stopwatch;
        self.view_state.switch_level(&self.state);
        true
    }

    /// Does one tick of rewinding. The rewind speeds up the longer it lasts. Returns a whirring sound every few ticks,
    /// more often at higher speeds, with its loudness.
    pub fn rewind(&mut self) -> Option<(Cue, f32)> {
        let speed = (1 + self.rewind_ticks / REWIND_SPEED_UP_TICKS).min(MAX_REWIND_SPEED);
        let ticks_between_sounds = 12 - 2 * speed;
        let makes_sound = self.state.tick() > 0 && self.rewind_ticks.is_multiple_of(ticks_between_sounds);
        self.go_back(speed);
        self.rewind_ticks += 1;
        makes_sound.then_some((sound::REWIND, 1.0))
    }

    /// Undoes the last `ticks` ticks, or all of them if there are fewer. The controls stay as the player is holding
    /// them now.
    pub fn go_back(&mut self, ticks: u32) {
        let controls = self.state.controls.held_only();
        self.state = self.history.rewind_to(self.tape().ticks().saturating_sub(ticks));
        self.state.controls = controls;
        self.view_state.update(&self.state, &[]);
    }

    /// Draws the level, with hitboxes if they are switched on. Also returns the transform from the level to the
    /// picture, so that the caller can draw more on top.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, viewport: Viewport, tick_fraction: f32) -> (Picture, ViewTransform) {
        let mut picture = view(&self.state, &self.view_state, viewport, tick_fraction);
        let transform = self.view_state.transform(&self.state, viewport, tick_fraction);
        if self.show_hitboxes {
            hitboxes::draw(&mut picture, &self.state, &self.view_state, transform);
        }
        (picture, transform)
    }
}

/// Returns the first state of a run in `level` that corresponds to `old_start` in an older version of that level. If
/// the old run began in the middle of the level, the new one begins at the same place.
fn equivalent_start(old_start: &GameState, level: &Arc<Level>) -> GameState {
    let began_at_level_start = old_start.guy() == GameState::new(old_start.level().clone()).guy();
    if began_at_level_start {
        GameState::new(level.clone())
    } else {
        let feet = level.relocate(old_start.level(), old_start.guy().body().feet());
        GameState::starting_at(level.clone(), feet)
    }
}

/// Returns whether the player has the same place, respawn point, size, velocity, score and deaths in two states. The
/// states belong to an `old` and a `new` version of one level, so places are converted from the old version to the new.
fn is_player_unchanged(old: &GameState, new: &GameState) -> bool {
    let relocate = |point| new.level().relocate(old.level(), point);
    new.guy().body().feet() == relocate(old.guy().body().feet())
        && new.respawn() == relocate(old.respawn())
        && new.guy().size == old.guy().size
        && new.guy().velocity == old.guy().velocity
        && new.score() == old.score()
        && new.deaths() == old.deaths()
}

/// Creates the empty history that the game uses to rewind a run from `start`. It has room for about 4 MiB of saved
/// states, but never for fewer than 128 or more than 1,024 of them.
pub fn rewind_history(start: &GameState) -> History<GameState, Buttons> {
    let capacity = (HISTORY_BYTES / start.bytes_per_copy()).clamp(MIN_HISTORY_STATES, MAX_HISTORY_STATES);
    History::new(start.clone(), step_with, capacity)
}
