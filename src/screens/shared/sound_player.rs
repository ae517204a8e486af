//! Turns cues and tunes into effects that the frontend can play.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::Effect;
use crate::format::Tune;
use crate::rules::{Cue, TICKS_PER_SECOND};
use crate::show::sound;

/// The length of each note of music during a rewind, in milliseconds. A rewind is fast, so full-length notes would pile
/// up.
const REWOUND_NOTE_MILLIS: u16 = 90;

/// A cache of the samples of each cue that has been played.
#[derive(Default)]
pub struct SoundPlayer {
    samples: BTreeMap<Cue, Arc<[f32]>>,
}

impl SoundPlayer {
    /// Returns the request that makes the frontend play the sound `cue` at `volume`, from 0 to 1. The cue's samples are
    /// synthesised only the first time.
    pub fn effect_for(&mut self, cue: Cue, volume: f32) -> Effect {
        let samples = self.samples.entry(cue).or_insert_with(|| sound::synthesize_cue(cue));
        Effect::Sound(samples.clone(), volume)
    }
}

/// Returns an effect for each note of `tune` that starts between `from_tick` and `to_tick`. If `to_tick` is the earlier
/// one, the game is being rewound, and the notes are shortened. `uptime` is the game's clock in ticks, by which notes
/// are timed.
///
/// Notes are synthesised every time they are played, because caching those of one tune would take megabytes.
pub fn music_notes(tune: &Tune, from_tick: u32, to_tick: u32, uptime: u32, volume: f32) -> Vec<Effect> {
    let is_rewinding = to_tick < from_tick;
    let mut effects = Vec::new();
    for tick in from_tick.min(to_tick)..from_tick.max(to_tick) {
        for (mut tone, fraction_of_tick) in tune.tones_starting_in(tick) {
            if is_rewinding {
                tone.milliseconds = REWOUND_NOTE_MILLIS;
            }
            let start = Duration::from_secs_f64((f64::from(uptime) + fraction_of_tick) / f64::from(TICKS_PER_SECOND));
            effects.push(Effect::MusicNote(sound::synthesize_tone(tone), volume, start));
        }
    }
    effects
}
