//! Adds up the sounds that are playing.

use std::sync::Arc;
use std::time::Duration;

use super::Effect;

const MOST_VOICES: usize = 64;
/// Copies of one sound start at least this many samples apart, so that each is heard, however few the frames.
const STAGGER: isize = Effect::SAMPLE_RATE as isize / 40;
/// Music is played this much later than it comes, so that a late frame is still in time.
const LAG: i64 = Effect::SAMPLE_RATE as i64 / 20;

struct Voice {
    samples: Arc<[f32]>,
    volume: f32,
    /// The next sample; negative while it waits to start.
    next: isize,
}

/// Turns [`Effect::Sound`]s into one stream of samples that never clips.
#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// The time of the next sample on the music's clock, in samples.
    beat: i64,
}

impl Mixer {
    /// Starts a sound. With too many playing, it is the new one that is dropped, since cutting an old one would click.
    pub fn play(&mut self, samples: Arc<[f32]>, volume: f32) {
        let copies = self.voices.iter().filter(|voice| Arc::ptr_eq(&voice.samples, &samples));
        let next = copies.map(|copy| copy.next - STAGGER).fold(0, isize::min);
        self.start(Voice { samples, volume, next });
    }

    /// Starts a note of music at its `time`. If that has passed or is far off, the music's clock is set by it.
    pub fn play_at(&mut self, samples: Arc<[f32]>, volume: f32, time: Duration) {
        let time = (time.as_secs_f64() * f64::from(Effect::SAMPLE_RATE)) as i64;
        if !(0..=3 * LAG).contains(&(time - self.beat)) {
            self.beat = time - LAG;
        }
        self.start(Voice { samples, volume, next: (self.beat - time) as isize });
    }

    fn start(&mut self, voice: Voice) {
        self.voices.extend((self.voices.len() < MOST_VOICES).then_some(voice));
    }

    /// Writes the next samples.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.beat += out.len() as i64;
        self.voices.retain_mut(|voice| {
            let (wait, played) = (voice.next.min(0).unsigned_abs(), voice.next.max(0).unsigned_abs());
            for (sum, sample) in out.iter_mut().skip(wait).zip(voice.samples.iter().skip(played)) {
                *sum += sample * voice.volume;
            }
            voice.next += out.len() as isize;
            voice.next < voice.samples.len() as isize
        });
        // Quiet sums pass nearly as they are, and loud ones bend toward the limit.
        out.iter_mut().for_each(|sum| *sum = 0.95 * sum.tanh());
    }
}
