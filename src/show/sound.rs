//! Every sound effect, synthesised from a few notes each.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::noise::noise;
use crate::engine::Effect;
use crate::rules::Cue;

/// Each note fades in and out over at least this long, so that it never clicks.
const RAMP_SECONDS: f32 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    Cue(Cue),
    MenuMove,
    MenuAccept,
    MenuBack,
}

#[derive(Clone, Copy)]
enum Wave {
    Sine,
    /// A square wave's first three partials: bright, but not harsh.
    Reed,
    Hiss,
}

/// A wave, when it starts and how long it lasts in seconds, its first and last pitch in hertz, and its loudness.
type Note = (Wave, f32, f32, f32, f32, f32);

fn notes(sound: Sound) -> Vec<Note> {
    use Wave::{Hiss, Reed, Sine};
    let run = |wave, gap: f32, length, pitches: &[f32], loudness| -> Vec<Note> {
        pitches.iter().enumerate().map(|(at, &pitch)| (wave, at as f32 * gap, length, pitch, pitch, loudness)).collect()
    };
    match sound {
        Sound::Cue(Cue::Jump) => vec![(Reed, 0.0, 0.11, 260.0, 560.0, 0.2)],
        Sound::Cue(Cue::Land) => vec![(Sine, 0.0, 0.07, 150.0, 60.0, 0.35), (Hiss, 0.0, 0.05, 1800.0, 600.0, 0.1)],
        Sound::Cue(Cue::Dash) => vec![(Hiss, 0.0, 0.18, 6000.0, 900.0, 0.3), (Sine, 0.0, 0.1, 500.0, 200.0, 0.15)],
        Sound::Cue(Cue::Coin) => run(Reed, 0.055, 0.16, &[1046.5, 1568.0], 0.15),
        Sound::Cue(Cue::Stomp) => vec![(Reed, 0.0, 0.12, 380.0, 110.0, 0.3), (Hiss, 0.0, 0.06, 3000.0, 800.0, 0.2)],
        Sound::Cue(Cue::Spring) => vec![(Sine, 0.0, 0.26, 170.0, 900.0, 0.35), (Reed, 0.02, 0.2, 255.0, 1350.0, 0.08)],
        Sound::Cue(Cue::Death) => vec![(Reed, 0.0, 0.32, 420.0, 70.0, 0.28), (Hiss, 0.0, 0.25, 4000.0, 300.0, 0.25)],
        Sound::Cue(Cue::Win) => run(Reed, 0.09, 0.4, &[523.3, 659.3, 784.0, 1046.5, 1318.5], 0.15),
        Sound::Cue(Cue::Checkpoint) => run(Sine, 0.07, 0.25, &[587.3, 880.0], 0.25),
        Sound::Cue(Cue::Key) => run(Sine, 0.06, 0.25, &[784.0, 987.8, 1174.7, 1568.0], 0.2),
        Sound::Cue(Cue::Door) => vec![(Reed, 0.0, 0.25, 90.0, 180.0, 0.25), (Hiss, 0.0, 0.25, 500.0, 1500.0, 0.15)],
        Sound::Cue(Cue::Crumble) => vec![(Hiss, 0.0, 0.2, 1400.0, 300.0, 0.25)],
        Sound::Cue(Cue::Shot) => vec![(Reed, 0.0, 0.13, 1100.0, 260.0, 0.16)],
        Sound::MenuMove => run(Sine, 0.0, 0.05, &[660.0], 0.2),
        Sound::MenuAccept => run(Sine, 0.05, 0.11, &[660.0, 990.0], 0.22),
        Sound::MenuBack => run(Sine, 0.05, 0.1, &[520.0, 390.0], 0.2),
    }
}

impl Sound {
    /// Mono, at [`Effect::SAMPLE_RATE`].
    pub fn samples(self) -> Arc<[f32]> {
        let (notes, rate) = (notes(self), Effect::SAMPLE_RATE as f32);
        let seconds = notes.iter().map(|note| note.1 + note.2).fold(0.0, f32::max);
        let mut samples = vec![0.0; (seconds * rate) as usize + 2];
        for (wave, start, length, from, to, loudness) in notes {
            let mut cycles = 0.0_f32;
            for (index, sample) in
                samples[(start * rate) as usize..].iter_mut().take((length * rate) as usize).enumerate()
            {
                let time = index as f32 / rate;
                cycles += from * (to / from).powf(time / length) / rate;
                let envelope = (time / RAMP_SECONDS).min(1.0) * (1.0 - time / length).powi(2);
                *sample += wave.at(cycles) * envelope * loudness;
            }
        }
        samples.into()
    }
}

impl Wave {
    fn at(self, cycles: f32) -> f32 {
        let partial = |number: f32| (TAU * cycles.fract() * number).sin() / number;
        match self {
            Self::Sine => partial(1.0),
            Self::Reed => partial(1.0) + partial(3.0) + partial(5.0),
            Self::Hiss => {
                let level = |step: i32| 2.0 * noise(step, 0) - 1.0;
                level(cycles as i32) * (1.0 - cycles.fract()) + level(cycles as i32 + 1) * cycles.fract()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Mixer;

    fn all() -> impl Iterator<Item = Arc<[f32]>> {
        use Cue::{Checkpoint, Coin, Crumble, Dash, Death, Door, Jump, Key, Land, Shot, Spring, Stomp, Win};
        let cues = [Jump, Land, Dash, Coin, Stomp, Spring, Death, Win, Checkpoint, Key, Door, Crumble, Shot];
        cues.map(Sound::Cue)
            .into_iter()
            .chain([Sound::MenuMove, Sound::MenuAccept, Sound::MenuBack])
            .map(Sound::samples)
    }

    #[test]
    fn each_is_short_audible_and_begins_and_ends_in_silence() {
        for samples in all() {
            assert!(samples.len() < Effect::SAMPLE_RATE as usize && samples.iter().any(|sample| sample.abs() > 0.1));
            assert!(samples[0].abs() < 0.001 && samples[samples.len() - 1].abs() < 0.001);
        }
    }

    #[test]
    fn all_at_once_and_many_times_over_they_dont_clip() {
        let (mut mixer, mut out) = (Mixer::default(), vec![0.0; Effect::SAMPLE_RATE as usize]);
        all().for_each(|samples| (0..10).for_each(|_| mixer.play(samples.clone(), 1.0)));
        out.chunks_mut(512).for_each(|buffer| mixer.fill(buffer));
        assert!(out.iter().all(|sample| sample.abs() <= 0.95) && out.iter().any(|sample| sample.abs() > 0.5));
        assert_eq!(out.last(), Some(&0.0));
    }
}
