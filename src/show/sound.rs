//! Synthesises a cue's notes.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::noise::noise;
use crate::engine::Effect;
use crate::format::Tone;
use crate::rules::{Cue, Entity, GameState, Note, TILE, Waveform};

/// Each note fades in and out over at least this long, so that it never clicks.
const RAMP_SECONDS: f32 = 0.004;
const RING_MILLISECONDS: u16 = 120;
/// In tiles.
const EARSHOT: f32 = 24.0;

pub const MENU_MOVE: Cue = Cue::new("menu move", &[Note::sine(660, 660, 50)]);
pub const MENU_ACCEPT: Cue = Cue::new("menu accept", &[Note::sine(660, 660, 110), Note::sine(990, 990, 110).after(50)]);
pub const MENU_BACK: Cue = Cue::new("menu back", &[Note::sine(520, 520, 100), Note::sine(390, 390, 100).after(50)]);

/// Given again and again, for as long as a rewind lasts.
pub const REWIND: Cue = Cue::new("rewind", &[Note::sine(330, 880, 130).loud(11), Note::hiss(1500, 5000, 130).loud(5)]);

/// Mono, at [`Effect::SAMPLE_RATE`].
pub fn samples(cue: Cue) -> Arc<[f32]> {
    let end = cue.notes.iter().map(|note| index_of(note.start_millis) + index_of(note.length_millis)).max();
    let mut samples = vec![0.0; end.unwrap_or(0) + 2];
    for note in cue.notes {
        let pitches = note.pitches.map(|pitch| f32::from(pitch.max(1)));
        add(
            &mut samples[index_of(note.start_millis)..][..index_of(note.length_millis)],
            note.wave,
            pitches,
            note.volume_percent,
        );
    }
    samples.into()
}

/// The same for a note of a tune. One with a pitch rings on a little into the next.
pub(crate) fn tone(Tone { wave, key, milliseconds, percent }: Tone) -> Arc<[f32]> {
    let mut samples = vec![0.0; index_of(milliseconds + if wave == Waveform::Hiss { 0 } else { RING_MILLISECONDS })];
    add(&mut samples, wave, [440.0 * ((f32::from(key) - 69.0) / 12.0).exp2(); 2], percent);
    samples.into()
}

/// How loud `cue` is, from 0 to 1, where it comes from `entity`.
pub(crate) fn loudness(cue: Cue, entity: &Entity, state: &GameState) -> f32 {
    let away = (entity.body().centre() - state.guy().body().centre()).as_vec2().length() / TILE as f32;
    if cue.is_local { ((EARSHOT - away) / (EARSHOT - 4.0)).clamp(0.0, 1.0).powi(2) } else { 1.0 }
}

fn index_of(milliseconds: u16) -> usize {
    usize::from(milliseconds) * Effect::SAMPLE_RATE as usize / 1000
}

/// One note, which fills `samples`.
fn add(samples: &mut [f32], shape: Waveform, [from, to]: [f32; 2], percent: u8) {
    let (rate, count) = (Effect::SAMPLE_RATE as f32, samples.len() as f32);
    let (mut cycles, mut pitch, glide) =
        (0.0, f64::from(from / rate), f64::from(to / from).powf(1.0 / f64::from(count)));
    for (index, sample) in samples.iter_mut().enumerate() {
        (cycles, pitch) = (cycles + pitch, pitch * glide);
        let envelope = (index as f32 / rate / RAMP_SECONDS).min(1.0) * (1.0 - index as f32 / count).powi(2);
        *sample += wave(shape, cycles) * envelope * f32::from(percent) / 100.0;
    }
}

fn wave(wave: Waveform, cycles: f64) -> f32 {
    let phase = cycles.fract() as f32;
    let partial = |number: f32| (TAU * phase * number).sin() / number;
    match wave {
        Waveform::Sine => partial(1.0),
        // A square wave's first three partials: bright, but not harsh.
        Waveform::Reed => partial(1.0) + partial(3.0) + partial(5.0),
        Waveform::Hiss => {
            let level = |step: i32| 2.0 * noise(step, 0) - 1.0;
            level(cycles as i32) * (1.0 - phase) + level(cycles as i32 + 1) * phase
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Mixer;

    fn all() -> impl Iterator<Item = Arc<[f32]>> {
        let of_moves = [Cue::Jump, Cue::Land, Cue::Dash, Cue::Stomp, Cue::Spring, Cue::Death, Cue::Win];
        let of_things = [Cue::Coin, Cue::Checkpoint, Cue::Key, Cue::Door, Cue::Crumble, Cue::Shot];
        of_moves.into_iter().chain(of_things).chain([MENU_MOVE, MENU_ACCEPT, MENU_BACK, REWIND]).map(samples)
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
