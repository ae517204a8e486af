//! Mixes the sounds that are playing into one stream of samples.

use std::sync::Arc;
use std::time::Duration;

use super::Effect;

/// The most sounds that can play at once.
const MAX_VOICES: usize = 64;
/// Copies of one sound start at least this many samples apart, so that each is heard even if one frame starts several.
const MIN_REPEAT_GAP: isize = Effect::SAMPLE_RATE as isize / 40;
/// Music is delayed by this many samples, so that a note from a late frame still starts on time.
const MUSIC_DELAY: i64 = Effect::SAMPLE_RATE as i64 / 20;
/// The mixed samples never get further from zero than this.
const MAX_AMPLITUDE: f32 = 0.95;

/// A sound that is playing, or is waiting to start.
#[derive(Debug)]
struct Voice {
    samples: Arc<[f32]>,
    volume: f32,
    /// The index of the next sample to play. It is negative while the sound waits to start.
    position: isize,
}

/// Mixes [`Effect::Sound`]s and [`Effect::MusicNote`]s into one stream of samples that never clips.
#[derive(Debug, Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// The time of the next output sample, in samples, on the clock that the notes of music are timed by.
    music_clock: i64,
}

impl Mixer {
    /// Starts a sound. If a copy of the same sound has only just started, this one is delayed so that both are heard.
    pub fn play(&mut self, samples: Arc<[f32]>, volume: f32) {
        // A voice's position is the index of its next sample, so a negative position is a delay.
        let mut position = 0;
        for voice in &self.voices {
            if Arc::ptr_eq(&voice.samples, &samples) {
                position = position.min(voice.position - MIN_REPEAT_GAP);
            }
        }
        self.add_voice(Voice { samples, volume, position });
    }

    /// Schedules a note of music to start at `time` on the music's clock.
    ///
    /// If that time has already passed or is far ahead, the clock is reset so that the note starts shortly.
    pub fn play_at(&mut self, samples: Arc<[f32]>, volume: f32, time: Duration) {
        let start = (time.as_secs_f64() * f64::from(Effect::SAMPLE_RATE)) as i64;
        let wait = start - self.music_clock;
        if !(0..=3 * MUSIC_DELAY).contains(&wait) {
            self.music_clock = start - MUSIC_DELAY;
        }
        self.add_voice(Voice { samples, volume, position: (self.music_clock - start) as isize });
    }

    /// Adds a sound to the mix, unless too many are playing. Cutting off an old sound to make room would click.
    fn add_voice(&mut self, voice: Voice) {
        if self.voices.len() < MAX_VOICES {
            self.voices.push(voice);
        }
    }

    /// Fills `out` with the next samples of the mix, and drops the sounds that have finished.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.music_clock += out.len() as i64;
        for voice in &mut self.voices {
            let samples_to_wait = voice.position.min(0).unsigned_abs();
            let samples_played = voice.position.max(0).unsigned_abs();
            for (sum, sample) in out.iter_mut().skip(samples_to_wait).zip(voice.samples.iter().skip(samples_played)) {
                *sum += sample * voice.volume;
            }
            voice.position += out.len() as isize;
        }
        self.voices.retain(|voice| voice.position < voice.samples.len() as isize);
        // Soft clipping: quiet samples pass nearly unchanged, and loud ones are squeezed toward the limit.
        for sum in out {
            *sum = MAX_AMPLITUDE * sum.tanh();
        }
    }
}
