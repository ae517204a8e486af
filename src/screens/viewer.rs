//! Watching a replay: it can pause, step and rewind.

use glam::{Vec2, vec2};

use super::context::Context;
use super::run::Run;
use super::{hud, menu};
use crate::engine::{Color, Effect, Input, Key, Model, PadButton, Picture, Viewport};
use crate::format::saves::{Action, Preferences};
use crate::rules::{Buttons, GameState, Status, step_with};
use crate::show::{panel::Panel, sound::Sound};
use crate::timeline::Tape;

/// A replay being watched.
pub struct Viewer {
    run: Run,
    tape: Tape<Buttons>,
    /// How the run differs from the one that was recorded.
    report: Vec<String>,
    paused: bool,
    rewinding: bool,
    context: Context,
}

impl Viewer {
    /// Plays `tape` from `start`, under the lines of `report`.
    pub fn new(preferences: Preferences, start: GameState, tape: Tape<Buttons>, report: Vec<String>) -> Self {
        let mut run = Run::new(start);
        run.stage.calm = !preferences.shake;
        Self { run, tape, report, paused: false, rewinding: false, context: Context::new(preferences) }
    }

    /// Steps of play so far.
    pub fn ticks_played(&self) -> u64 {
        self.context.ticks_played
    }

    fn next_buttons(&self) -> Option<Buttons> {
        self.tape.after(self.run.state.tick()).filter(|_| self.run.state.status() != Status::Won)
    }

    fn forward(&mut self) {
        let Some(buttons) = self.next_buttons() else { return self.run.stage.watch(&self.run.state, &[]) };
        self.context.ticks_played += 1;
        for cue in self.run.advance(step_with(&self.run.state, buttons)) {
            self.context.sound(Sound::Cue(cue));
        }
    }
}

impl Model for Viewer {
    fn handle(mut self, input: Input) -> Self {
        self.context.hands.note(input);
        let rewinds = |key| self.context.preferences.keys.action(key) == Some(Action::Rewind);
        let (sticky, ended) = (self.context.hands.sticky.is_some(), self.next_buttons().is_none());
        match input {
            Input::Press(key) if rewinds(key) => self.rewinding = !(sticky && self.rewinding),
            Input::Release(key) if rewinds(key) && !sticky => self.rewinding = false,
            Input::Press(Key::Escape | Key::Pad(PadButton::Start)) if self.paused || ended => {
                self.context.effects.push(Effect::Quit)
            }
            Input::Press(Key::Escape | Key::Pad(PadButton::Start)) | Input::Interrupted => {
                (self.paused, self.rewinding) = (true, false)
            }
            Input::Press(Key::Enter | Key::Space | Key::Pad(PadButton::South)) if ended => {
                self.paused = false;
                self.run.go_back(u32::MAX);
            }
            Input::Press(Key::Enter | Key::Space | Key::Pad(PadButton::South)) => self.paused ^= true,
            Input::Press(Key::Char('.') | Key::Right | Key::Pad(PadButton::Right)) => {
                self.paused = true;
                self.forward();
            }
            Input::Press(Key::Char(',') | Key::Left | Key::Pad(PadButton::Left)) => {
                self.paused = true;
                self.run.go_back(1);
            }
            Input::Press(Key::Function(3)) => self.run.show_hitboxes ^= true,
            _ => {}
        }
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        if self.rewinding {
            self.run.rewind();
        } else if !self.paused {
            self.forward();
        }
        self
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        let state = &self.run.state;
        let (mut picture, _) = self.run.view(viewport, if self.paused && !self.rewinding { 1.0 } else { fraction });
        if self.rewinding {
            hud::rewinding(&mut picture, state, viewport);
        }
        let help = match self.next_buttons() {
            None => "The end.   Enter: again   R: rewind   Esc: quit",
            Some(_) if self.paused => "Paused.   Enter: go on   [,] [.]: step   R: rewind   Esc: quit",
            Some(_) => "Enter: pause   R: rewind   F3: hitboxes",
        };
        let place = format!("tick {}/{}  {:<7}", state.tick(), self.tape.ticks(), state.buttons());
        hud::label(&mut picture, viewport, &place, Color::WHITE, Vec2::ZERO);
        hud::label(&mut picture, viewport, &menu::time(state.tick()), Color::WHITE, Vec2::X);
        hud::label(&mut picture, viewport, help, menu::DIM, vec2(0.5, 1.0));
        if !self.report.is_empty() {
            let lines = self.report.iter().map(|line| (line.as_str(), Color::hex(0xffd54a)));
            Panel::new(viewport, 70, lines).draw(
                &mut picture,
                viewport.size * vec2(0.5, 1.0) - vec2(0.0, 32.0),
                vec2(0.5, 1.0),
            );
        }
        picture
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
