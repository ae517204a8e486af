//! Watching a replay: it can pause, step and rewind.

use glam::{Vec2, vec2};

use crate::engine::{Color, Effect, Input, Key, Model, PadButton, Picture, Viewport};
use crate::format::saves::{Action, Preferences};
use crate::rules::{Buttons, GameState, Status, step_with};
use crate::screens::play::hud;
use crate::screens::shared::colors::{DIM, WARNING};
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help as help;
use crate::screens::shared::play_input::Tool;
use crate::screens::shared::run::Run;
use crate::screens::shared::stopwatch;
use crate::show::text_box::TextBox;
use crate::timeline::Tape;

/// A replay being watched.
pub struct ReplayViewer {
    run: Run,
    tape: Tape<Buttons>,
    /// How the run differs from the one that was recorded.
    report: Vec<String>,
    paused: bool,
    rewinding: bool,
    context: Context,
}

impl ReplayViewer {
    /// Plays `tape` from `start`, under the lines of `report`.
    pub fn new(preferences: Preferences, start: GameState, tape: Tape<Buttons>, report: Vec<String>) -> Self {
        let context = Context::new(preferences);
        Self { run: Run::new(start, &context), tape, report, paused: false, rewinding: false, context }
    }

    /// Steps of play so far.
    pub fn ticks_played(&self) -> u64 {
        self.context.ticks_played
    }

    fn next_buttons(&self) -> Option<Buttons> {
        self.tape.input_after(self.run.state.tick()).filter(|_| self.run.state.status() != Status::Won)
    }

    fn rewinds(&self, key: Key) -> bool {
        self.context.preferences.keys.action(key, &self.context.hands.layout) == Some(Action::Rewind)
    }

    fn help(&self) -> String {
        let (rewind, [on, back]) = (help::name(Action::Rewind, &self.context), help::step_names(&self.context));
        let confirm = if self.rewinds(Key::Enter) { "Space" } else { "Enter" };
        match self.next_buttons() {
            None => format!("The end.   {confirm}: again   {rewind}: rewind   Esc: quit"),
            Some(_) if self.paused => {
                format!("Paused.   {confirm}: go on   {back} {on}: step   {rewind}: rewind   Esc: quit")
            }
            Some(_) => format!("{confirm}: pause   {rewind}: rewind   F3: hitboxes"),
        }
    }

    fn forward(&mut self) {
        let Some(buttons) = self.next_buttons() else { return self.run.stage.update(&self.run.state, &[]) };
        self.context.ticks_played += 1;
        self.context.sounds(self.run.advance(step_with(&self.run.state, buttons)));
    }
}

impl Model for ReplayViewer {
    fn handle(mut self, input: Input) -> Self {
        self.context.hands.note(input);
        let [on, back] = help::step_keys(&self.context);
        let (sticky, ended) = (self.context.hands.sticky.is_some(), self.next_buttons().is_none());
        match input {
            Input::Press(key) if self.rewinds(key) => self.rewinding = !(sticky && self.rewinding),
            Input::Release(key) if self.rewinds(key) && !sticky => self.rewinding = false,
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
            Input::Press(key) if [on, Key::Right, Key::Pad(PadButton::Right)].contains(&key) => {
                self.paused = true;
                self.forward();
            }
            Input::Press(key) if [back, Key::Left, Key::Pad(PadButton::Left)].contains(&key) => {
                self.paused = true;
                self.run.go_back(1);
            }
            _ if Tool::of(input) == Some(Tool::Hitboxes) => self.run.show_hitboxes ^= true,
            _ => {}
        }
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        if self.rewinding {
            self.context.sounds(self.run.rewind());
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
        let place = format!("tick {}/{}  {:<7}", state.tick(), self.tape.ticks(), state.buttons());
        hud::label(&mut picture, viewport, &place, Color::WHITE, Vec2::ZERO);
        hud::label(&mut picture, viewport, &stopwatch::display(self.run.time()), Color::WHITE, Vec2::X);
        hud::label(&mut picture, viewport, &self.help(), DIM, vec2(0.5, 1.0));
        if !self.report.is_empty() {
            let lines = self.report.iter().map(|line| (line.as_str(), WARNING));
            TextBox::new(viewport, 70, lines).draw(
                &mut picture,
                viewport.size * vec2(0.5, 1.0) - vec2(0.0, 32.0),
                vec2(0.5, 1.0),
            );
        }
        picture
    }

    fn claims_key(&self, key: Key) -> bool {
        self.rewinds(key)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
