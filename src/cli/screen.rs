//! Runs a model in a window or a terminal, for the commands that show something moving.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::console;
use crate::engine::{Effect, FrameStats, Input, Key, Model, Picture, Viewport, play_since};
use crate::frontend;
use crate::rules::Problem;

/// When the process began. It is set first thing, so that the times in `--stats` include starting up.
pub static PROCESS_START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The options of every command that shows something moving.
#[derive(clap::Args, Clone, Default)]
pub struct ScreenArguments {
    /// Draw in the terminal. This happens anyway if there is no display
    #[arg(long)]
    pub terminal: bool,
    /// The highest frame rate, or 0 for no limit [default: the display's refresh rate]
    #[arg(long, value_name = "N")]
    pub fps: Option<u32>,
    /// Play no sound
    #[arg(long)]
    pub mute: bool,
    /// When you quit, print a line of JSON with the number of frames and ticks, and their timing
    #[arg(long)]
    pub stats: bool,
}

/// The measurements that `--stats` prints about one session on the screen.
pub struct SessionStats {
    frames: FrameStats,
    /// The time from the start of the process to the end of the session.
    duration: Duration,
}

impl ScreenArguments {
    /// Runs `model` in a window or the terminal until it ends, and returns it in its final state.
    pub fn show<M: Model>(&self, title: &str, model: M) -> Result<(M, SessionStats), Problem> {
        self.open_and_show(title, || Ok(model))
    }

    /// Opens a window or the terminal, then calls `make_model` and runs that model until it ends.
    ///
    /// The model is asked for late so that another thread can load it while the window opens.
    pub fn open_and_show<M: Model>(
        &self,
        title: &str,
        make_model: impl FnOnce() -> Result<M, Problem>,
    ) -> Result<(M, SessionStats), Problem> {
        let to_problem = |cause: std::io::Error| Problem::new(cause.to_string());
        let mut frontend = frontend::open(title, self.terminal, self.mute).map_err(to_problem)?;
        let wrapped = FrameCapOverride { model: make_model()?, cap: self.fps, has_sent_cap: false };
        let (wrapped, frames) = play_since(*PROCESS_START, &mut *frontend, wrapped).map_err(to_problem)?;
        Ok((wrapped.model, SessionStats::ending_now(frames)))
    }

    /// Prints a session's measurements as a line of JSON, if `--stats` was given.
    pub fn print_stats(&self, session: &SessionStats, ticks_played: u64) -> Result<(), Problem> {
        if self.stats { session.print(ticks_played) } else { Ok(()) }
    }
}

impl SessionStats {
    pub fn ending_now(frames: FrameStats) -> Self {
        Self { frames, duration: PROCESS_START.elapsed() }
    }

    /// Prints the measurements as a line of JSON.
    pub fn print(&self, ticks_played: u64) -> Result<(), Problem> {
        console::print_line(serde_json::json!({
            "frames": self.frames.frames,
            "ticks": ticks_played,
            "seconds": self.duration.as_secs_f64(),
            "first_frame_ms": self.frames.first_frame.as_micros() as f64 / 1000.0,
            "frame_ms_p99": self.frames.frame_time_percentile(99).as_micros() as f64 / 1000.0,
        }))
    }
}

/// Wraps a model so that the frame rate given with `--fps` overrides any that the model asks for.
struct FrameCapOverride<M> {
    model: M,
    /// The value of `--fps`, if it was given.
    cap: Option<u32>,
    has_sent_cap: bool,
}

impl<M: Model> Model for FrameCapOverride<M> {
    fn handle(self, input: Input) -> Self {
        Self { model: self.model.handle(input), ..self }
    }

    fn step(self, delta_time: f32) -> Self {
        Self { model: self.model.step(delta_time), ..self }
    }

    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        self.model.view(viewport, tick_fraction)
    }

    fn ticks_per_second(&self) -> u32 {
        self.model.ticks_per_second()
    }

    fn claims_key(&self, key: Key) -> bool {
        self.model.claims_key(key)
    }

    /// Passes on the model's effects, which are its requests to the frontend. With `--fps`, it drops the model's
    /// requests to limit the frame rate, and sends the limit from `--fps` once instead.
    fn take_effects(&mut self) -> Vec<Effect> {
        let mut effects = self.model.take_effects();
        if self.cap.is_some() {
            effects.retain(|effect| !matches!(effect, Effect::FrameCap(_)));
            if !self.has_sent_cap {
                effects.push(Effect::FrameCap(self.cap));
                self.has_sent_cap = true;
            }
        }
        effects
    }
}
