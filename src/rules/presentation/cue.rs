//! Something that happened, with the sound and the sparks that tell the player of it. It never changes the outcome.

use std::fmt;

/// The loudness of a [`Note`] that isn't given one, in percent.
const DEFAULT_VOLUME_PERCENT: u8 = 20;

/// An event that is worth a sound and a few sparks. Make your own as a `const`:
///
/// ```
/// use boxhop::rules::{Burst, Cue, Hue, Note};
///
/// const ZAP: Cue = Cue::new("zap", &[Note::reed(900, 200, 120)]).with(Burst::sparks(Hue::Accent, 6, 20));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cue {
    name: &'static str,
    pub(crate) notes: &'static [Note],
    pub(crate) burst: Option<Burst>,
    /// How hard it shakes the screen, in percent.
    pub(crate) jolt: u8,
    /// Whether it grows fainter with distance from the player.
    pub(crate) is_local: bool,
}

impl Cue {
    /// Makes a cue called `name` that plays all of `notes` together.
    pub const fn new(name: &'static str, notes: &'static [Note]) -> Self {
        Self { name, notes, burst: None, jolt: 0, is_local: false }
    }

    /// Returns the name of what happened, such as `"jump"`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Adds a `burst` of dust or sparks to this cue.
    pub const fn with(self, burst: Burst) -> Self {
        Self { burst: Some(burst), ..self }
    }

    /// Makes this cue fainter the further it is from the player, and silent when it is off the screen.
    pub const fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    /// Makes this cue shake the screen. A death shakes it by 100 `percent`.
    pub const fn jolt(self, percent: u8) -> Self {
        Self { jolt: percent, ..self }
    }
}

impl fmt::Debug for Cue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name)
    }
}

/// The tone colour of a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Waveform {
    /// A soft, round tone.
    Sine,
    /// A bright tone.
    Reed,
    /// Noise.
    Hiss,
}

/// One tone of a [`Cue`], which glides from one pitch to another and dies away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub(crate) wave: Waveform,
    /// The pitch at the start and at the end, in hertz.
    pub(crate) pitches: [u16; 2],
    pub(crate) start_millis: u16,
    pub(crate) length_millis: u16,
    pub(crate) volume_percent: u8,
}

impl Note {
    /// Makes a soft, round tone that glides between two pitches over `millis` milliseconds.
    pub const fn sine(from_hertz: u16, to_hertz: u16, millis: u16) -> Self {
        Self {
            wave: Waveform::Sine,
            pitches: [from_hertz, to_hertz],
            start_millis: 0,
            length_millis: millis,
            volume_percent: DEFAULT_VOLUME_PERCENT,
        }
    }

    /// Makes a bright tone that glides between two pitches over `millis` milliseconds.
    pub const fn reed(from_hertz: u16, to_hertz: u16, millis: u16) -> Self {
        Self { wave: Waveform::Reed, ..Self::sine(from_hertz, to_hertz, millis) }
    }

    /// Makes a noise that glides between two pitches over `millis` milliseconds.
    pub const fn hiss(from_hertz: u16, to_hertz: u16, millis: u16) -> Self {
        Self { wave: Waveform::Hiss, ..Self::sine(from_hertz, to_hertz, millis) }
    }

    /// Delays this note until `millis` milliseconds after its cue begins.
    pub const fn after(self, millis: u16) -> Self {
        Self { start_millis: millis, ..self }
    }

    /// Sets this note's loudness, in `percent`. The default is 20.
    pub const fn loud(self, percent: u8) -> Self {
        Self { volume_percent: percent, ..self }
    }
}

/// Names one of a [`Palette`](crate::rules::Palette)'s colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hue {
    /// The colour of the top of the ground.
    Edge,
    /// The colour of what kills.
    Danger,
    /// The colour of coins, keys and the goal.
    Gold,
    /// The colour of what helps, such as springs.
    Accent,
    /// The colour of the player.
    Guy,
}

/// A few particles that fly out from an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Burst {
    /// The colour of sparks, or `None` for dust.
    pub(crate) hue: Option<Hue>,
    pub(crate) count: u8,
    /// Their speed, in tenths of a pixel a tick.
    pub(crate) speed: u8,
    /// The downward speed that they gain in each tick, in hundredths of a pixel a tick.
    pub(crate) weight: i8,
}

impl Burst {
    /// Makes a puff of `count` grains of dust at the entity's feet. `speed` is in tenths of a pixel a tick.
    pub const fn dust(count: u8, speed: u8) -> Self {
        Self { hue: None, count, speed, weight: -2 }
    }

    /// Makes a ring of `count` sparks from the entity's middle. `speed` is in tenths of a pixel a tick.
    pub const fn sparks(hue: Hue, count: u8, speed: u8) -> Self {
        Self { hue: Some(hue), count, speed, weight: 3 }
    }

    /// Sets the gravity on the particles: the downward speed that they gain in each tick, in hundredths of a pixel a tick.
    /// With a negative `weight`, they rise.
    pub const fn weight(self, weight: i8) -> Self {
        Self { weight, ..self }
    }
}

/// The built-in cues, which any kind may give.
#[expect(missing_docs, non_upper_case_globals, reason = "the names say it, and read as a list of cases")]
#[rustfmt::skip]
impl Cue {
    pub const Jump: Self = Self::new("jump", &[Note::reed(260, 560, 110)]).with(Burst::dust(5, 10));
    pub const Land: Self = Self::new("land", &[Note::sine(150, 60, 70).loud(35), Note::hiss(1800, 600, 50).loud(10)])
        .with(Burst::dust(8, 17));
    pub const Dash: Self = Self::new("dash", &[Note::hiss(6000, 900, 180).loud(30), Note::sine(500, 200, 100).loud(15)])
        .with(Burst::sparks(Hue::Accent, 8, 16).weight(0)).jolt(40);
    pub const Coin: Self = Self::new("coin", &[
        Note::reed(1047, 1047, 160).loud(15), Note::reed(1568, 1568, 160).after(55).loud(15),
    ]).with(Burst::sparks(Hue::Gold, 8, 22));
    pub const Stomp: Self = Self::new("stomp", &[Note::reed(380, 110, 120).loud(30), Note::hiss(3000, 800, 60)])
        .with(Burst::sparks(Hue::Danger, 12, 28).weight(12)).jolt(40);
    pub const Spring: Self = Self::new("spring", &[
        Note::sine(170, 900, 260).loud(35), Note::reed(255, 1350, 200).after(20).loud(8),
    ]).with(Burst::dust(8, 20));
    pub const Death: Self = Self::new("death", &[Note::reed(420, 70, 320).loud(28), Note::hiss(4000, 300, 250).loud(25)])
        .with(Burst::sparks(Hue::Guy, 22, 50).weight(6)).jolt(100);
    pub const Win: Self = Self::new("win", &[
        Note::reed(523, 523, 400).loud(15), Note::reed(659, 659, 400).after(90).loud(15),
        Note::reed(784, 784, 400).after(180).loud(15), Note::reed(1047, 1047, 400).after(270).loud(15),
        Note::reed(1319, 1319, 400).after(360).loud(15),
    ]).with(Burst::sparks(Hue::Gold, 48, 60).weight(5));
    pub const Checkpoint: Self = Self::new("checkpoint", &[
        Note::sine(587, 587, 250).loud(25), Note::sine(880, 880, 250).after(70).loud(25),
    ]).with(Burst::sparks(Hue::Accent, 12, 22).weight(-3));
    pub const Key: Self = Self::new("key", &[
        Note::sine(784, 784, 250), Note::sine(988, 988, 250).after(60),
        Note::sine(1175, 1175, 250).after(120), Note::sine(1568, 1568, 250).after(180),
    ]).with(Burst::sparks(Hue::Gold, 18, 30));
    pub const Door: Self = Self::new("door", &[Note::reed(90, 180, 250).loud(25), Note::hiss(500, 1500, 250).loud(15)])
        .with(Burst::sparks(Hue::Gold, 18, 30)).jolt(40);
    pub const Crumble: Self = Self::new("crumble", &[Note::hiss(1400, 300, 200).loud(25)])
        .with(Burst::sparks(Hue::Edge, 6, 12).weight(15));
    pub const Shot: Self = Self::new("shot", &[Note::reed(1100, 260, 130).loud(16)])
        .with(Burst::sparks(Hue::Danger, 5, 18).weight(0));
}
