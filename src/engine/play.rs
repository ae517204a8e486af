//! The loop: poll, step, draw, wait.

use std::time::{Duration, Instant};
use std::{io, thread};

use super::time::{FrameCap, Timestep, nominal_rate};
use super::{Effect, FrameStats, Frontend, Input, Model};

/// Runs `model` until it quits or the frontend closes, and gives back its last value.
pub fn play<M: Model>(frontend: &mut dyn Frontend, model: M) -> io::Result<(M, FrameStats)> {
    play_since(Instant::now(), frontend, model)
}

/// [`play`], with its stats timed from `start`.
pub(crate) fn play_since<M: Model>(
    start: Instant,
    frontend: &mut dyn Frontend,
    model: M,
) -> io::Result<(M, FrameStats)> {
    let mut game = GameLoop::new(model, start.elapsed());
    loop {
        game = game.frame(start.elapsed(), frontend)?;
        if game.is_over() {
            return Ok(game.finish());
        }
        let due = game.schedule_next_frame(start.elapsed());
        thread::sleep(due.saturating_sub(start.elapsed()));
    }
}

/// A model between two frames. It reads no clock and never waits, so it suits a host that calls once a frame, as a
/// browser does. Every `now` is the time since one moment of the caller's choice.
pub struct GameLoop<M> {
    model: M,
    timestep: Timestep,
    frame_cap: FrameCap,
    /// The model's own, which overrules the display's rate.
    chosen_cap: Option<u32>,
    stats: FrameStats,
    is_over: bool,
}

impl<M: Model> GameLoop<M> {
    /// Before the first frame.
    pub fn new(model: M, now: Duration) -> Self {
        let (timestep, frame_cap) = (Timestep::new(now), FrameCap::new(now));
        Self { model, timestep, frame_cap, chosen_cap: None, stats: FrameStats::default(), is_over: false }
    }

    /// Takes the input, runs the ticks that are due by `now`, carries out the effects, and draws unless it is over.
    pub fn frame(mut self, now: Duration, frontend: &mut dyn Frontend) -> io::Result<Self> {
        for input in frontend.poll() {
            let input = match input {
                Input::Press(key) if !self.model.claims_key(key) => frontend.shortcut(key).unwrap_or(input),
                _ => input,
            };
            self.is_over |= input == Input::Close;
            self.model = self.model.handle(input);
        }

        let rate = self.model.ticks_per_second();
        for _ in 0..self.timestep.ticks_due(now, rate, self.frame_cap.period()) {
            self.model = self.model.step(1.0 / rate as f32);
        }

        for effect in self.model.take_effects() {
            frontend.perform(&effect);
            match effect {
                Effect::Quit => self.is_over = true,
                Effect::FrameCap(cap) => self.chosen_cap = cap,
                _ => {}
            }
        }

        if !self.is_over {
            frontend.draw(&self.model.view(frontend.viewport(), self.timestep.fraction()))?;
            // Asked in every frame, since a window can move to another display.
            self.frame_cap.set_rate(self.chosen_cap.unwrap_or_else(|| nominal_rate(frontend.refresh_rate())));
        }
        Ok(self)
    }

    /// Counts the frame that was drawn by `now`, and says when the next is due. A host that sets the pace itself, and
    /// wants no stats, needn't ask.
    pub fn schedule_next_frame(&mut self, now: Duration) -> Duration {
        self.stats.count_frame(now);
        self.frame_cap.next_deadline(now)
    }

    /// For a host that serves the model between frames.
    pub fn model_mut(&mut self) -> &mut M {
        &mut self.model
    }

    /// Whether the model has quit or the frontend has closed.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The model's last value, and how the frames went.
    pub fn finish(self) -> (M, FrameStats) {
        (self.model, self.stats)
    }
}
