//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use clap::Args;

use super::output;
use crate::engine::{Effect, FrameStats, Input, Key, Model, Picture, Viewport, play_since};
use crate::format::{Bundle, Files, LevelName, RoomExtent};
use crate::frontend;
use crate::rules::{Kinds, Problem};
use crate::screens::Campaign;

/// Read first thing, so that `--stats` counts from the start of the process.
pub static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// For every command that reads a level.
#[derive(Args, Clone, Default)]
pub struct LevelArguments {
    /// Settings to lay over the level's own [default: NAME.legend.toml beside the level]
    #[arg(long, value_name = "FILE")]
    pub legend: Option<PathBuf>,
    /// One room alone: a level of an LDtk project, or a map of a Tiled world
    #[arg(long, value_name = "NAME")]
    pub room: Option<String>,
    /// One room, with those that are joined to it
    #[arg(long, value_name = "NAME", conflicts_with = "room")]
    pub from: Option<String>,
}

impl LevelArguments {
    pub fn name(&self, level: &Path) -> LevelName {
        self.over(LevelName::find(level, &Files::default()))
    }

    /// `name`, but for what these say.
    pub fn over(&self, name: LevelName) -> LevelName {
        let (room, extent) = match (&self.room, &self.from) {
            (None, None) => (name.room, name.extent),
            (None, from) => (from.clone(), RoomExtent::Joined),
            (room, _) => (room.clone(), RoomExtent::Automatic),
        };
        LevelName { legend: self.legend.clone().or(name.legend), room, extent, ..name }
    }

    pub fn are_given(&self) -> bool {
        self.legend.is_some() || self.room.is_some() || self.from.is_some()
    }
}

/// For every command that shows something moving.
#[derive(Args, Clone, Default)]
pub struct ScreenArguments {
    /// Draw in the terminal, as happens anyway where there is no display
    #[arg(long)]
    pub terminal: bool,
    /// The frame cap, or 0 for none [default: the display's rate]
    #[arg(long, value_name = "N")]
    pub fps: Option<u32>,
    /// No sound
    #[arg(long)]
    pub mute: bool,
    /// On exit, print a JSON line of frames, ticks and times
    #[arg(long)]
    pub stats: bool,
}

/// How long a model was shown for, and how the frames went.
pub struct Showing {
    stats: FrameStats,
    seconds: f64,
}

impl ScreenArguments {
    /// Runs `model` in a window or the terminal until it ends.
    pub fn show<M: Model>(&self, title: &str, model: M) -> Result<(M, Showing), Problem> {
        self.show_when_open(title, || Ok(model))
    }

    /// The same, for a model that is asked for only once the window is open.
    pub fn show_when_open<M: Model>(
        &self,
        title: &str,
        model: impl FnOnce() -> Result<M, Problem>,
    ) -> Result<(M, Showing), Problem> {
        let failed = |cause: std::io::Error| Problem::new(cause.to_string());
        let mut frontend = frontend::open(title, self.terminal, self.mute).map_err(failed)?;
        let capped = Capped { model: model()?, cap: self.fps, is_set: false };
        let (capped, stats) = play_since(*START, &mut *frontend, capped).map_err(failed)?;
        Ok((capped.model, Showing { stats, seconds: START.elapsed().as_secs_f64() }))
    }

    /// Prints the line for `--stats`, if that was given.
    pub fn report(&self, Showing { stats, seconds }: &Showing, ticks: u64) -> Result<(), Problem> {
        if !self.stats {
            return Ok(());
        }
        output::print(serde_json::json!({
            "frames": stats.frames,
            "ticks": ticks,
            "seconds": seconds,
            "first_frame_ms": stats.first_frame.as_micros() as f64 / 1000.0,
            "frame_ms_p99": stats.frame_time_percentile(99).as_micros() as f64 / 1000.0,
        }))
    }
}

/// A model whose own frame cap gives way to that of `--fps`.
struct Capped<M> {
    model: M,
    cap: Option<u32>,
    is_set: bool,
}

impl<M: Model> Model for Capped<M> {
    fn handle(self, input: Input) -> Self {
        Self { model: self.model.handle(input), ..self }
    }

    fn step(self, delta_time: f32) -> Self {
        Self { model: self.model.step(delta_time), ..self }
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        self.model.view(viewport, fraction)
    }

    fn ticks_per_second(&self) -> u32 {
        self.model.ticks_per_second()
    }

    fn claims_key(&self, key: Key) -> bool {
        self.model.claims_key(key)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        let mut effects = self.model.take_effects();
        if self.cap.is_some() {
            effects.retain(|effect| !matches!(effect, Effect::FrameCap(_)));
            effects.extend((!std::mem::replace(&mut self.is_set, true)).then_some(Effect::FrameCap(self.cap)));
        }
        effects
    }
}

/// The game that a program opens on.
pub fn own_campaign(carried: Option<&Bundle>, kinds: &Kinds) -> Result<Campaign, Problem> {
    carried.map_or_else(|| Campaign::built_in(kinds), |bundle| Campaign::from_bundle(bundle, kinds))
}

/// Fails if `command`, which takes one file, was given a pattern as its `input`, or any `extra_inputs` after it.
pub fn require_one_input(command: &str, input: &Path, extra_inputs: &[PathBuf]) -> Result<(), Problem> {
    let given = if !extra_inputs.is_empty() {
        (1 + extra_inputs.len()).to_string()
    } else if input.to_string_lossy().contains(['*', '?']) && !input.exists() {
        "a pattern".into()
    } else {
        return Ok(());
    };
    Err(Problem::new(format!("`{command}` takes one level, not {given}; run it once for each file")))
}
