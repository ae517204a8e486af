//! The game loop: poll for input, step, draw, wait.

use std::time::{Duration, Instant};
use std::{io, thread};

use super::time::{FrameCap, Timestep, nominal_refresh_rate};
use super::{Effect, FrameStats, Frontend, Input, Model};

/// Runs `model` on `frontend` until the model quits or the frontend closes. Returns the last model and the frame times.
pub fn play<M: Model>(frontend: &mut dyn Frontend, model: M) -> io::Result<(M, FrameStats)> {
    play_since(Instant::now(), frontend, model)
}

/// Runs the game loop as [`play`] does, but measures the time to the first frame from the earlier moment `start`.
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
        let next_frame = game.schedule_next_frame(start.elapsed());
        thread::sleep(next_frame.saturating_sub(start.elapsed()));
    }
}

/// The state of the game loop between two frames: a model, and the timers that pace it.
///
/// It reads no clock and never waits, so it suits a host that calls once a frame, as a browser does. Every `now`
/// parameter is the time since one fixed moment of the caller's choice.
#[derive(Debug)]
pub struct GameLoop<M> {
    model: M,
    timestep: Timestep,
    frame_cap: FrameCap,
    /// The frame rate that the model asked for, if any. It overrules the display's refresh rate.
    requested_frame_rate: Option<u32>,
    stats: FrameStats,
    is_over: bool,
}

impl<M: Model> GameLoop<M> {
    /// Makes a loop that is about to run the first frame of `model`.
    pub fn new(model: M, now: Duration) -> Self {
        Self {
            model,
            timestep: Timestep::new(now),
            frame_cap: FrameCap::new(now),
            requested_frame_rate: None,
            stats: FrameStats::default(),
            is_over: false,
        }
    }

    /// Runs one frame: handles the input, runs the ticks that are due by `now`, carries out the effects, and draws.
    ///
    /// Nothing is drawn if the game ended in this frame.
    pub fn frame(mut self, now: Duration, frontend: &mut dyn Frontend) -> io::Result<Self> {
        for input in frontend.poll() {
            let input = match input {
                Input::Press(key) if !self.model.claims_key(key) => frontend.shortcut(key).unwrap_or(input),
                _ => input,
            };
            self.is_over |= input == Input::Close;
            self.model = self.model.handle(input);
        }

        let tick_rate = self.model.ticks_per_second();
        for _ in 0..self.timestep.take_due_ticks(now, tick_rate, self.frame_cap.period()) {
            self.model = self.model.step(1.0 / tick_rate as f32);
        }

        for effect in self.model.take_effects() {
            frontend.perform(&effect);
            match effect {
                Effect::Quit => self.is_over = true,
                Effect::FrameCap(frame_rate) => self.requested_frame_rate = frame_rate,
                _ => {}
            }
        }

        if !self.is_over {
            frontend.draw(&self.model.view(frontend.viewport(), self.timestep.fraction()))?;
            // The refresh rate is read in every frame, since a window can move to another display.
            let frame_rate = self.requested_frame_rate.unwrap_or_else(|| nominal_refresh_rate(frontend.refresh_rate()));
            self.frame_cap.set_rate(frame_rate);
        }
        Ok(self)
    }

    /// Records in the statistics that a frame was finished at `now`, and returns the time at which the next should
    /// start.
    ///
    /// A host that paces frames itself and wants no statistics doesn't need to call this.
    pub fn schedule_next_frame(&mut self, now: Duration) -> Duration {
        self.stats.count_frame(now);
        self.frame_cap.next_deadline(now)
    }

    /// Returns the model, for a host that needs to change it between frames.
    pub fn model_mut(&mut self) -> &mut M {
        &mut self.model
    }

    /// Returns whether the model has quit or the frontend has closed.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Ends the loop, and returns the last model and the frame times.
    pub fn finish(self) -> (M, FrameStats) {
        (self.model, self.stats)
    }
}
