//! Reads a tune: a tempo, and voices whose notes are typed one step at a time.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::toml_tree::{self, Expected, TomlEntry, pick_fields};
use crate::rules::{Detail, FilePosition, Problem, SourceText, TICKS_PER_SECOND, Waveform};

const WAVEFORMS: [(&str, Waveform); 3] = [("sine", Waveform::Sine), ("reed", Waveform::Reed), ("hiss", Waveform::Hiss)];
const DEFAULT_TEMPO: f64 = 120.0;
const DEFAULT_STEPS_PER_BEAT: f64 = 2.0;
const DEFAULT_VOLUME_PERCENT: f64 = 12.0;
const MAX_VOICES: usize = 8;
const MAX_STEPS: usize = 4_096;
const MAX_NOTES_IN_CHORD: usize = 4;
/// By this time a note has died away, however long it is held.
const MAX_NOTE_MILLISECONDS: f64 = 4_000.0;
const BAR_LINE: &str = "|";

/// A piece of music that repeats. What is heard depends only on the game's tick, so the tune can pause and rewind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tune {
    ticks_per_step: f64,
    voices: Vec<TuneVoice>,
}

/// One instrument of a tune.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct TuneVoice {
    /// For each step, the notes that begin on it. There is at least one step.
    steps: Vec<Vec<Tone>>,
}

/// One note of a tune.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tone {
    pub wave: Waveform,
    /// The pitch as a MIDI note number: in semitones, with middle C at 60.
    pub key: u8,
    /// How long the note lasts.
    pub milliseconds: u16,
    /// The volume.
    pub percent: u8,
}

/// A mistake in a tune's file, other than in its TOML.
#[derive(Debug)]
pub enum TuneError {
    NoVoices,
    TooManyVoices,
    NoNotes,
    TooManySteps,
    UnevenBar { steps: usize, steps_in_first_bar: usize },
    UnknownStep { word: String },
}

impl Detail for TuneError {}

impl Tune {
    /// Parses a tune's TOML file.
    pub fn parse(source: &Arc<SourceText>) -> Result<Self, Problem> {
        let entries = toml_tree::parse(source)?;
        let [tempo, steps, voices] = pick_fields(&entries, "part of a tune", ["tempo", "steps", "voice"])?;
        let beats_per_minute = number_or_default(tempo, DEFAULT_TEMPO, 20.0..=400.0)?;
        let steps_per_beat = number_or_default(steps, DEFAULT_STEPS_PER_BEAT, 1.0..=8.0)?;
        let steps_per_second = beats_per_minute / 60.0 * steps_per_beat;

        let sections = voices.ok_or_else(|| Problem::new(TuneError::NoVoices).at(source.position_at(0)))?.tables();
        if let Some(extra) = sections.get(MAX_VOICES) {
            return Err(Problem::new(TuneError::TooManyVoices).at(extra.place.clone()));
        }
        let mut voices = Vec::new();
        for section in sections {
            voices.push(TuneVoice::read(section, source, 1000.0 / steps_per_second)?);
        }
        Ok(Self { ticks_per_step: f64::from(TICKS_PER_SECOND) / steps_per_second, voices })
    }

    /// Lists the notes that begin during `tick`. Each comes with how far into the tick it begins, from 0 to 1.
    pub(crate) fn tones_starting_in(&self, tick: u32) -> impl Iterator<Item = (Tone, f64)> {
        let tick = f64::from(tick);
        // A step is one word of a voice's notes. Steps are evenly spaced, and needn't begin on a whole tick.
        let first_step_from = |tick: f64| (tick / self.ticks_per_step).ceil() as usize;
        let steps = first_step_from(tick)..first_step_from(tick + 1.0);
        steps.flat_map(move |step| {
            let delay = (step as f64 * self.ticks_per_step - tick).max(0.0);
            // Each voice repeats at its own length.
            let tones = self.voices.iter().flat_map(move |voice| &voice.steps[step % voice.steps.len()]);
            tones.map(move |&tone| (tone, delay))
        })
    }
}

impl TuneVoice {
    /// Reads one `[[voice]]` section of the tune in `source`, in which each step lasts `step_milliseconds`.
    fn read(section: &TomlEntry, source: &Arc<SourceText>, step_milliseconds: f64) -> Result<Self, Problem> {
        let fields = section.table()?;
        toml_tree::refuse_top_level_keys(fields, &["tempo", "steps"], "tune", "voice")?;
        let [wave, volume, notes] = pick_fields(fields, "part of a voice", ["wave", "volume", "notes"])?;
        // A volume such as 0.5 is meant as a fraction, and would be rounded down to silence.
        if let Some(volume) = volume
            && volume.number().is_ok_and(|percent| percent.fract() != 0.0)
        {
            return Err(volume.must_be(Expected::WholePercent));
        }
        let wave = match wave {
            Some(wave) => wave.choice(WAVEFORMS)?,
            None => Waveform::Sine,
        };
        let percent = number_or_default(volume, DEFAULT_VOLUME_PERCENT, 0.0..=100.0)? as u8;
        let notes = notes.ok_or_else(|| Problem::new(TuneError::NoNotes).at(section.place.clone()))?;

        let mut builder = VoiceBuilder::new(wave, percent, step_milliseconds);
        let words = notes.text()?.lines().flat_map(split_into_words);
        // A bar line is added at the end, so that the last bar's length is checked too.
        for (index, word) in words.clone().chain([BAR_LINE]).enumerate() {
            if let Err(error) = builder.add_word(word) {
                let position = position_of_last_word(source, notes.place.offset(), words.take(index + 1));
                return Err(Problem::new(error).at(position));
            }
        }
        if builder.steps.is_empty() {
            return Err(notes.must_be(Expected::Notes));
        }
        Ok(Self { steps: builder.steps })
    }
}

/// A voice whose `notes` are being read, one word at a time.
struct VoiceBuilder {
    wave: Waveform,
    percent: u8,
    step_milliseconds: f64,
    steps: Vec<Vec<Tone>>,
    /// The index of the last step that wasn't a `-`. Each `-` lengthens that step's notes.
    held_step: usize,
    /// The index of the first step of the current bar.
    bar_start: usize,
    steps_in_first_bar: Option<usize>,
}

impl VoiceBuilder {
    fn new(wave: Waveform, percent: u8, step_milliseconds: f64) -> Self {
        Self {
            wave,
            percent,
            step_milliseconds,
            steps: Vec::new(),
            held_step: 0,
            bar_start: 0,
            steps_in_first_bar: None,
        }
    }

    /// Adds one word of a voice's `notes`: a bar line, a `-` that holds the last notes, a rest, a note or a chord.
    fn add_word(&mut self, word: &str) -> Result<(), TuneError> {
        if word == BAR_LINE {
            return self.end_bar();
        }
        if self.steps.len() == MAX_STEPS {
            return Err(TuneError::TooManySteps);
        }
        if word == "-" {
            self.steps.push(Vec::new());
        } else {
            let pitches = parse_chord(word).ok_or_else(|| TuneError::UnknownStep { word: word.into() })?;
            let tone = |key| Tone { wave: self.wave, key, milliseconds: 0, percent: self.percent };
            let tones = pitches.into_iter().map(tone).collect();
            self.held_step = self.steps.len();
            self.steps.push(tones);
        }
        let steps_held = self.steps.len() - self.held_step;
        let milliseconds = (steps_held as f64 * self.step_milliseconds).min(MAX_NOTE_MILLISECONDS);
        for tone in &mut self.steps[self.held_step] {
            tone.milliseconds = milliseconds as u16;
        }
        Ok(())
    }

    /// Ends the current bar. Fails if it has a different number of steps from the first bar. An empty bar is ignored.
    fn end_bar(&mut self) -> Result<(), TuneError> {
        let steps = self.steps.len() - self.bar_start;
        if steps == 0 {
            return Ok(());
        }
        let steps_in_first_bar = *self.steps_in_first_bar.get_or_insert(steps);
        if steps != steps_in_first_bar {
            return Err(TuneError::UnevenBar { steps, steps_in_first_bar });
        }
        self.bar_start = self.steps.len();
        Ok(())
    }
}

/// Splits one line of a voice's `notes` into words, and stops at a word that begins with `#`. A bar line is a word of
/// its own, even with no spaces around it.
fn split_into_words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let pieces = line.split_whitespace().flat_map(|piece| piece.split_inclusive(BAR_LINE));
    let words = pieces.flat_map(|piece| match piece.strip_suffix(BAR_LINE) {
        Some(step) => [step, BAR_LINE],
        None => [piece, ""],
    });
    words.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with('#'))
}

/// Finds the `words` one after another in `source`, from the offset `start`, and returns the position of the last. This
/// lets an error point at one word inside a long TOML string.
///
/// A word that was typed with a TOML escape isn't in the text. The position of the word before it is then returned.
fn position_of_last_word<'a>(
    source: &Arc<SourceText>,
    start: usize,
    words: impl Iterator<Item = &'a str>,
) -> FilePosition {
    let mut last_found = start;
    let mut search_from = start;
    for word in words {
        let Some(distance) = source.text[search_from..].find(word) else { break };
        last_found = search_from + distance;
        search_from = last_found + word.len();
    }
    source.position_at(last_found)
}

/// Parses a note, or a chord such as `C4+E4`, into MIDI note numbers. A rest, `.`, gives an empty list.
fn parse_chord(word: &str) -> Option<Vec<u8>> {
    if word == "." {
        return Some(Vec::new());
    }
    let pitches: Vec<u8> = word.split('+').map(parse_note).collect::<Option<_>>()?;
    (pitches.len() <= MAX_NOTES_IN_CHORD).then_some(pitches)
}

/// Parses a note from `C0` to `B8`, such as `F#3` or `Bb5`, into its MIDI note number.
fn parse_note(note: &str) -> Option<u8> {
    let mut characters = note.chars();
    let letter = characters.next()?.to_ascii_uppercase();
    let octave = characters.next_back()?.to_digit(10).filter(|&octave| octave <= 8)? as i32;
    let semitones_above_c = match letter {
        'C' => 0,
        'D' => 2,
        'E' => 4,
        'F' => 5,
        'G' => 7,
        'A' => 9,
        'B' => 11,
        _ => return None,
    };
    let accidental = match characters.as_str() {
        "" => 0,
        "#" | "♯" => 1,
        "b" | "♭" => -1,
        _ => return None,
    };
    u8::try_from(12 * (octave + 1) + semitones_above_c + accidental).ok()
}

/// Returns the number in `entry`, which must be in `range`, or `default` if there is no entry.
fn number_or_default(entry: Option<&TomlEntry>, default: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
    let Some(entry) = entry else { return Ok(default) };
    let expected = Expected::NumberInRange { min: *range.start(), max: *range.end() };
    entry.number_where(|number| range.contains(number), expected)
}
