//! Watching a replay, with keys to pause, step and rewind.

use std::fmt;

use glam::vec2;

use super::hud::{self, BOTTOM_CENTRE, TOP_LEFT, TOP_RIGHT};
use crate::engine::{Color, Effect, Input, Key, Model, PadButton, Picture, Viewport};
use crate::format::saves::{Action, Preferences};
use crate::rules::{Buttons, GameState, Status, step_with};
use crate::screens::shared::colors::{DIM, WARNING};
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help::{self, StepKeys};
use crate::screens::shared::play_input::Tool;
use crate::screens::shared::run::Run;
use crate::show::text_box::TextBox;
use crate::timeline::Tape;

/// The line of help at the foot of a replay. The strings are names of keys.
pub enum ReplayHelp {
    Running { confirm: &'static str, rewind: String },
    Paused { confirm: &'static str, rewind: String, step: StepKeys<String> },
    Ended { confirm: &'static str, rewind: String },
}

/// The [`Model`] behind `boxhop replay`, which shows a recorded run.
pub struct ReplayViewer {
    run: Run,
    tape: Tape<Buttons>,
    /// Lines that say how the run differs from the one that was recorded.
    warnings: Vec<String>,
    is_paused: bool,
    is_rewinding: bool,
    context: Context,
}

impl ReplayViewer {
    /// Creates a viewer that plays the inputs on `tape` from the state `start`. The `warnings` stay on the screen
    /// throughout.
    pub fn new(preferences: Preferences, start: GameState, tape: Tape<Buttons>, warnings: Vec<String>) -> Self {
        let context = Context::new(preferences);
        Self { run: Run::new(start, &context), tape, warnings, is_paused: false, is_rewinding: false, context }
    }

    /// Returns the number of ticks that have been played forward, including any that were played again after a rewind.
    pub fn ticks_played(&self) -> u64 {
        self.context.ticks_played
    }

    /// Returns the recorded buttons for the next tick, or `None` if the replay has ended or the level has been won.
    fn next_buttons(&self) -> Option<Buttons> {
        if self.run.state.status() == Status::Won {
            return None;
        }
        self.tape.input_after(self.run.state.tick())
    }

    /// Returns whether the player has bound `key` to rewind.
    fn is_rewind_key(&self, key: Key) -> bool {
        self.context.preferences.keys.action(key, &self.context.input.layout) == Some(Action::Rewind)
    }

    /// Chooses the line of help that suits whether the replay is running, paused or over.
    fn help(&self) -> ReplayHelp {
        let rewind = key_help::key_name(Action::Rewind, &self.context);
        let confirm = if self.is_rewind_key(Key::Enter) { "Space" } else { "Enter" };
        if self.next_buttons().is_none() {
            ReplayHelp::Ended { confirm, rewind }
        } else if self.is_paused {
            ReplayHelp::Paused { confirm, rewind, step: key_help::step_key_names(&self.context) }
        } else {
            ReplayHelp::Running { confirm, rewind }
        }
    }

    /// Plays the next tick of the replay. After its end, only the camera and the sparks go on moving.
    fn step_forward(&mut self) {
        let Some(buttons) = self.next_buttons() else {
            self.run.animate_without_stepping();
            return;
        };
        self.context.ticks_played += 1;
        let sounds = self.run.advance_to(step_with(&self.run.state, buttons));
        self.context.play_sounds(sounds);
    }

    /// Stops the replay, whether it is playing forward or being rewound.
    fn pause(&mut self) {
        self.is_paused = true;
        self.is_rewinding = false;
    }

    /// Handles a key press that rewinds, pauses, restarts, steps, quits or shows hitboxes.
    fn press(&mut self, key: Key) {
        let has_ended = self.next_buttons().is_none();
        let is_cancel = matches!(key, Key::Escape | Key::Pad(PadButton::Start));
        let is_confirm = matches!(key, Key::Enter | Key::Space | Key::Pad(PadButton::South));
        let step_keys = key_help::step_keys(&self.context);

        if self.is_rewind_key(key) {
            // Where key releases are not reported, a second press has to switch rewinding off.
            let switches_off = self.context.input.sticky_keys.is_some() && self.is_rewinding;
            self.is_rewinding = !switches_off;
        } else if is_cancel && (self.is_paused || has_ended) {
            self.context.effects.push(Effect::Quit);
        } else if is_cancel {
            self.pause();
        } else if is_confirm && has_ended {
            self.is_paused = false;
            self.run.go_back(u32::MAX);
        } else if is_confirm {
            self.is_paused = !self.is_paused;
        } else if [step_keys.forward, Key::Right, Key::Pad(PadButton::Right)].contains(&key) {
            self.is_paused = true;
            self.step_forward();
        } else if [step_keys.back, Key::Left, Key::Pad(PadButton::Left)].contains(&key) {
            self.is_paused = true;
            self.run.go_back(1);
        } else if Tool::from_input(Input::Press(key)) == Some(Tool::Hitboxes) {
            self.run.show_hitboxes = !self.run.show_hitboxes;
        }
    }
}

impl fmt::Debug for ReplayViewer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ReplayViewer").field("tick", &self.run.state.tick()).finish_non_exhaustive()
    }
}

impl Model for ReplayViewer {
    fn handle(mut self, input: Input) -> Self {
        self.context.input.track(input);
        let reports_releases = self.context.input.sticky_keys.is_none();
        match input {
            Input::Press(key) => self.press(key),
            Input::Release(key) if reports_releases && self.is_rewind_key(key) => self.is_rewinding = false,
            Input::Interrupted => self.pause(),
            _ => {}
        }
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        if self.is_rewinding {
            self.context.play_sounds(self.run.rewind());
        } else if !self.is_paused {
            self.step_forward();
        }
        self
    }

    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        let state = &self.run.state;
        let is_still = self.is_paused && !self.is_rewinding;
        let (mut picture, _) = self.run.view(viewport, if is_still { 1.0 } else { tick_fraction });
        if self.is_rewinding {
            hud::draw_rewind_effect(&mut picture, state, viewport);
        }
        let position = format!("tick {}/{}  {:<7}", state.tick(), self.tape.ticks(), state.buttons());
        hud::draw_label(&mut picture, viewport, &position, Color::WHITE, TOP_LEFT);
        hud::draw_label(&mut picture, viewport, &self.run.time().to_string(), Color::WHITE, TOP_RIGHT);
        hud::draw_label(&mut picture, viewport, &self.help().to_string(), DIM, BOTTOM_CENTRE);
        if !self.warnings.is_empty() {
            let above_help = viewport.size * BOTTOM_CENTRE - vec2(0.0, 32.0);
            let lines = self.warnings.iter().map(|line| (line, WARNING));
            TextBox::new(viewport, 70, lines).draw(&mut picture, above_help, BOTTOM_CENTRE);
        }
        picture
    }

    fn claims_key(&self, key: Key) -> bool {
        self.is_rewind_key(key)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
