//! Plays the engine's mixer on SDL's sound device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::engine::{Effect, Mixer};

/// The size of the device's buffer, which is about 12 ms of sound.
const BUFFER_SAMPLES: u16 = 512;

/// Lets SDL's audio thread pull samples from a mixer.
struct MixerCallback(Mixer);

impl AudioCallback for MixerCallback {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        self.0.fill(out);
    }
}

/// An open sound device that plays whatever is in its mixer.
pub struct Speaker {
    device: AudioDevice<MixerCallback>,
}

impl Speaker {
    /// Opens the default sound device in mono, and starts it. An error is SDL's own message.
    pub fn open() -> Result<Self, String> {
        let format = AudioSpecDesired {
            freq: Some(Effect::SAMPLE_RATE as i32),
            channels: Some(1),
            samples: Some(BUFFER_SAMPLES),
        };
        // If there is no device, ALSA prints a page of its own to stderr.
        #[cfg(unix)]
        let _silenced_stderr = gag::Gag::stderr();
        let audio = sdl2::init()?.audio()?;
        match audio.open_playback(None, &format, |_| MixerCallback(Mixer::default())) {
            Ok(device) => {
                device.resume();
                Ok(Self { device })
            }
            Err(cause) => {
                // Shutting the audio system down would delay the first frame by 100 ms, for SDL's hot-plug thread.
                std::mem::forget(audio);
                Err(cause)
            }
        }
    }

    /// Plays `effect` if it is a sound or a note of music.
    pub fn play(&mut self, effect: &Effect) {
        match effect {
            Effect::Sound(samples, volume) => self.device.lock().0.play(samples.clone(), *volume),
            Effect::MusicNote(samples, volume, time) => self.device.lock().0.play_at(samples.clone(), *volume, *time),
            _ => {}
        }
    }
}
