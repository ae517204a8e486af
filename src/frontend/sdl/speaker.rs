//! The sound device.

use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};

use crate::engine::{Effect, Mixer};

/// About 12 ms.
const BUFFER_SAMPLES: u16 = 512;

struct Callback(Mixer);

impl AudioCallback for Callback {
    type Channel = f32;

    fn callback(&mut self, out: &mut [f32]) {
        self.0.fill(out);
    }
}

pub struct Speaker(AudioDevice<Callback>);

impl Speaker {
    pub fn open() -> Result<Self, String> {
        let format = AudioSpecDesired {
            freq: Some(Effect::SAMPLE_RATE as i32),
            channels: Some(1),
            samples: Some(BUFFER_SAMPLES),
        };
        // With no device, ALSA prints a page of its own to stderr.
        #[cfg(unix)]
        let _quiet = gag::Gag::stderr();
        let audio = sdl2::init()?.audio()?;
        let device = audio.open_playback(None, &format, |_| Callback(Mixer::default()));
        // Shutting sound down again would wait 100 ms for SDL's hot-plug thread, before the first frame.
        let device = device.inspect_err(|_| std::mem::forget(audio))?;
        device.resume();
        Ok(Self(device))
    }

    pub fn with(&mut self, work: impl FnOnce(&mut Mixer)) {
        work(&mut self.0.lock().0);
    }
}
