//! A small synthesiser, which turns sound cues and the notes of tunes into samples.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::noise::noise;
use crate::engine::Effect;
use crate::format::Tone;
use crate::rules::{Cue, Entity, GameState, Note, TILE, Waveform};

/// Each note fades in over this long, so that it does not start with a click.
const ATTACK_SECONDS: f32 = 0.004;
/// A pitched note of a tune rings on for this long after its written end.
const RING_MILLIS: u16 = 120;
/// A local sound is at full volume within this many tiles of the player.
const FULL_VOLUME_TILES: f32 = 4.0;
/// A local sound cannot be heard beyond this many tiles from the player.
const AUDIBLE_TILES: f32 = 24.0;

/// The sound of moving a menu's cursor or changing a value.
pub const MENU_MOVE: Cue = Cue::new("menu move", &[Note::sine(660, 660, 50)]);
/// The sound of choosing a menu's row.
pub const MENU_ACCEPT: Cue = Cue::new("menu accept", &[Note::sine(660, 660, 110), Note::sine(990, 990, 110).after(50)]);
/// The sound of leaving a menu.
pub const MENU_BACK: Cue = Cue::new("menu back", &[Note::sine(520, 520, 100), Note::sine(390, 390, 100).after(50)]);
/// The whirr that is repeated for as long as a rewind lasts.
pub const REWIND: Cue = Cue::new("rewind", &[Note::sine(330, 880, 130).loud(11), Note::hiss(1500, 5000, 130).loud(5)]);

/// Mixes all the notes of `cue`, the sound effect of an event such as a jump, into one mono sound, at
/// [`Effect::SAMPLE_RATE`].
pub fn synthesize_cue(cue: Cue) -> Arc<[f32]> {
    let range_of = |note: &Note| {
        let start = sample_count(note.start_millis);
        start..start + sample_count(note.length_millis)
    };
    let length = cue.notes.iter().map(|note| range_of(note).end).max().unwrap_or(0);
    // Two silent samples at the end keep even a cue with no notes from being empty.
    let mut samples = vec![0.0; length + 2];
    for note in cue.notes {
        let [start_hertz, end_hertz] = note.pitches.map(|hertz| f32::from(hertz.max(1)));
        add_note(&mut samples[range_of(note)], note.wave, start_hertz, end_hertz, note.volume_percent);
    }
    samples.into()
}

/// Makes the mono samples of one note of a tune, at [`Effect::SAMPLE_RATE`]. A pitched note rings on a little into the
/// next one.
pub fn synthesize_tone(tone: Tone) -> Arc<[f32]> {
    let ring_millis = if tone.wave == Waveform::Hiss { 0 } else { RING_MILLIS };
    // Keys are MIDI note numbers: 69 is the A at 440 Hz, and twelve keys make an octave.
    let hertz = 440.0 * ((f32::from(tone.key) - 69.0) / 12.0).exp2();
    let mut samples = vec![0.0; sample_count(tone.milliseconds + ring_millis)];
    add_note(&mut samples, tone.wave, hertz, hertz, tone.percent);
    samples.into()
}

/// Returns how loud the sound effect `cue` is when `entity` makes it, from 0 to 1. A cue that is marked as local fades
/// with the entity's distance from the player. Any other cue is at full volume everywhere.
pub fn loudness(cue: Cue, entity: &Entity, state: &GameState) -> f32 {
    if !cue.is_local {
        return 1.0;
    }
    let distance_in_tiles = (entity.body().centre() - state.guy().body().centre()).as_vec2().length() / TILE as f32;
    let nearness = (AUDIBLE_TILES - distance_in_tiles) / (AUDIBLE_TILES - FULL_VOLUME_TILES);
    nearness.clamp(0.0, 1.0).powi(2)
}

/// Converts a duration in milliseconds to a number of samples.
fn sample_count(millis: u16) -> usize {
    usize::from(millis) * Effect::SAMPLE_RATE as usize / 1000
}

/// Adds one note to `samples`, lasting for all of them. Its pitch glides from `start_hertz` to `end_hertz`. Its volume
/// rises quickly, and then dies away to nothing at the end.
fn add_note(samples: &mut [f32], waveform: Waveform, start_hertz: f32, end_hertz: f32, volume_percent: u8) {
    let sample_rate = Effect::SAMPLE_RATE as f32;
    let length = samples.len() as f32;
    let glide_per_sample = f64::from(end_hertz / start_hertz).powf(1.0 / f64::from(length));
    let mut cycles_per_sample = f64::from(start_hertz / sample_rate);
    let mut cycles = 0.0;
    for (index, sample) in samples.iter_mut().enumerate() {
        cycles += cycles_per_sample;
        cycles_per_sample *= glide_per_sample;
        let attack = (index as f32 / sample_rate / ATTACK_SECONDS).min(1.0);
        let decay = (1.0 - index as f32 / length).powi(2);
        *sample += wave_value(waveform, cycles) * (attack * decay) * f32::from(volume_percent) / 100.0;
    }
}

/// Returns the value of `waveform`, from about -1 to 1, after it has gone through the given number of `cycles`.
fn wave_value(waveform: Waveform, cycles: f64) -> f32 {
    let phase = cycles.fract() as f32;
    let harmonic = |number: f32| (TAU * phase * number).sin() / number;
    match waveform {
        Waveform::Sine => harmonic(1.0),
        // The first three harmonics of a square wave sound bright, but not harsh.
        Waveform::Reed => harmonic(1.0) + harmonic(3.0) + harmonic(5.0),
        // Noise gets a pitch by moving in a straight line to a new random value once in each cycle.
        Waveform::Hiss => {
            let random_value = |cycle: i32| 2.0 * noise(cycle, 0) - 1.0;
            random_value(cycles as i32) * (1.0 - phase) + random_value(cycles as i32 + 1) * phase
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Mixer;

    /// Synthesises every built-in cue.
    fn built_in_sounds() -> impl Iterator<Item = Arc<[f32]>> {
        let moves = [Cue::Jump, Cue::Land, Cue::Dash, Cue::Stomp, Cue::Spring, Cue::Death, Cue::Win];
        let objects = [Cue::Coin, Cue::Checkpoint, Cue::Key, Cue::Door, Cue::Crumble, Cue::Shot];
        moves.into_iter().chain(objects).chain([MENU_MOVE, MENU_ACCEPT, MENU_BACK, REWIND]).map(synthesize_cue)
    }

    #[test]
    fn each_built_in_sound_is_short_and_audible_and_begins_and_ends_in_silence() {
        for samples in built_in_sounds() {
            assert!(samples.len() < Effect::SAMPLE_RATE as usize && samples.iter().any(|sample| sample.abs() > 0.1));
            assert!(samples[0].abs() < 0.001 && samples[samples.len() - 1].abs() < 0.001);
        }
    }

    #[test]
    fn ten_copies_of_every_sound_at_once_do_not_clip() {
        let mut mixer = Mixer::default();
        for samples in built_in_sounds() {
            for _ in 0..10 {
                mixer.play(samples.clone(), 1.0);
            }
        }
        let mut output = vec![0.0; Effect::SAMPLE_RATE as usize];
        for buffer in output.chunks_mut(512) {
            mixer.fill(buffer);
        }
        assert!(output.iter().all(|sample| sample.abs() <= 0.95) && output.iter().any(|sample| sample.abs() > 0.5));
        assert_eq!(output.last(), Some(&0.0));
    }
}
