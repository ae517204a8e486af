//! Turns cues and tunes into sound effects, synthesising each cue once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::Effect;
use crate::format::{Tone, Tune};
use crate::rules::{Cue, TICKS_PER_SECOND};
use crate::show::sound;

/// A rewind passes over notes so fast that they must be this short, in milliseconds.
const BACKWARD: u16 = 90;

#[derive(Default)]
pub struct Jukebox {
    cues: BTreeMap<Cue, Arc<[f32]>>,
}

impl Jukebox {
    pub fn cue(&mut self, cue: Cue, volume: f32) -> Effect {
        Effect::Sound(self.cues.entry(cue).or_insert_with(|| sound::samples(cue)).clone(), volume)
    }

    /// What `tune` has between two ticks, in either direction. `uptime` is the game's, in ticks. Each note is made afresh,
    /// as those of one tune would take megabytes to keep.
    pub fn tune(tune: &Tune, [from, to]: [u32; 2], uptime: u32, volume: f32) -> Vec<Effect> {
        let beat = |(tone, late): (Tone, f64)| {
            let tone = if to < from { Tone { milliseconds: BACKWARD, ..tone } } else { tone };
            let time = Duration::from_secs_f64((f64::from(uptime) + late) / f64::from(TICKS_PER_SECOND));
            Effect::MusicNote(sound::tone(tone), volume, time)
        };
        (from.min(to)..from.max(to)).flat_map(|tick| tune.tones_starting_in(tick)).map(beat).collect()
    }
}
