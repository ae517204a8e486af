//! Adds up the sounds that are playing.

use std::sync::Arc;

use super::Effect;

const MOST_VOICES: usize = 64;
/// Copies of one sound start at least this many samples apart, so that each is heard, however few the frames.
const STAGGER: isize = Effect::SAMPLE_RATE as isize / 40;

struct Voice {
    samples: Arc<[f32]>,
    volume: f32,
    /// The next sample; negative while it waits to start.
    next: isize,
}

/// Turns [`Effect::Sound`]s into one stream of samples that never clips.
#[derive(Default)]
pub struct Mixer(Vec<Voice>);

impl Mixer {
    /// Starts a sound. With too many playing, it is the new one that is dropped, since cutting an old one would click.
    pub fn play(&mut self, samples: Arc<[f32]>, volume: f32) {
        let copies = self.0.iter().filter(|voice| Arc::ptr_eq(&voice.samples, &samples));
        let next = copies.map(|copy| copy.next - STAGGER).fold(0, isize::min);
        if self.0.len() < MOST_VOICES {
            self.0.push(Voice { samples, volume, next });
        }
    }

    /// Writes the next samples.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.0.retain_mut(|voice| {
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
