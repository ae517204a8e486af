//! A tune's file: a tempo, and voices whose notes are typed a step at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::toml_tree::{self, TomlEntry, pick_fields};
use crate::rules::{Problem, SourceText, TICKS_PER_SECOND, Waveform};

const WAVES: [(&str, Waveform); 3] = [("sine", Waveform::Sine), ("reed", Waveform::Reed), ("hiss", Waveform::Hiss)];
const MOST_VOICES: usize = 8;
const MOST_STEPS: u32 = 4_096;
const MOST_IN_A_CHORD: usize = 4;
/// In milliseconds, after which a note has died away.
const LONGEST_NOTE: f64 = 4_000.0;

/// Music that goes round. What is heard follows from the tick alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tune {
    ticks_per_step: f64,
    voices: Vec<TuneVoice>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct TuneVoice {
    /// What begins on each step.
    steps: Vec<Vec<Tone>>,
}

/// One note of a tune.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tone {
    pub wave: Waveform,
    /// In semitones, where middle C is 60.
    pub key: u8,
    pub milliseconds: u16,
    pub percent: u8,
}

impl Tune {
    /// Reads a tune's file.
    pub fn parse(source: &Arc<SourceText>) -> Result<Self, Problem> {
        let entries = toml_tree::parse(source)?;
        let [tempo, steps, voices] = pick_fields(&entries, "part of a tune", ["tempo", "steps", "voice"])?;
        let steps_a_second = within(tempo, 120.0, 20.0, 400.0)? / 60.0 * within(steps, 2.0, 1.0, 8.0)?;
        let none = || Problem::new("a tune needs a `[[voice]]`, with its `notes`").at(source.position_at(0));
        let listed = voices.ok_or_else(none)?.tables();
        if let Some(extra) = listed.get(MOST_VOICES) {
            return Err(Problem::new("too many voices; the limit is 8").at(extra.place.clone()));
        }
        let voices = listed.iter().map(|it| TuneVoice::read(it, source, 1e3 / steps_a_second));
        let voices = voices.collect::<Result<Vec<_>, _>>()?;
        Ok(Self { ticks_per_step: f64::from(TICKS_PER_SECOND) / steps_a_second, voices })
    }

    /// The notes that begin during `tick`, each with the share of it that has gone by then.
    pub(crate) fn tones_starting_in(&self, tick: u32) -> impl Iterator<Item = (Tone, f64)> {
        let first_from = |tick: f64| (tick / self.ticks_per_step).ceil() as usize;
        (first_from(tick.into())..first_from(f64::from(tick) + 1.0)).flat_map(move |step| {
            let late = (step as f64 * self.ticks_per_step - f64::from(tick)).max(0.0);
            let tones = self.voices.iter().flat_map(move |voice| &voice.steps[step % voice.steps.len()]);
            tones.map(move |&tone| (tone, late))
        })
    }
}

impl TuneVoice {
    fn read(entry: &TomlEntry, source: &Arc<SourceText>, step_milliseconds: f64) -> Result<Self, Problem> {
        toml_tree::refuse_strays(entry.table()?, &["tempo", "steps"], "tune", "voice")?;
        let [wave, volume, notes] = pick_fields(entry.table()?, "part of a voice", ["wave", "volume", "notes"])?;
        if let Some(share) = volume.filter(|it| it.number().is_ok_and(|it| it.fract() != 0.0)) {
            return Err(share.must_be("a whole percent, from 0 to 100"));
        }
        let (wave, percent) =
            (wave.map_or(Ok(Waveform::Sine), |it| it.choice(WAVES))?, within(volume, 12.0, 0.0, 100.0)? as u8);
        let notes = notes.ok_or_else(|| Problem::new("this voice has no `notes`").at(entry.place.clone()))?;
        let (mut steps, mut bars, mut sounding) = (Vec::<Vec<Tone>>::new(), Vec::new(), 0);
        let typed = notes.text()?.lines().flat_map(words);
        // The last bar needs no line of its own.
        for (index, word) in typed.clone().chain(["|"]).enumerate() {
            let place =
                || source.position_at(last_offset(&source.text, notes.place.offset(), typed.clone().take(index + 1)));
            let mistake = |cause: String| Problem::new(cause).at(place());
            match word {
                "|" if bars.last().unwrap_or(&0) == &steps.len() => {}
                "|" => {
                    let (length, usual) =
                        (steps.len() - bars.last().unwrap_or(&0), *bars.first().unwrap_or(&steps.len()));
                    if length != usual {
                        return Err(mistake(format!("this bar has {length} steps, and the voice's first has {usual}")));
                    }
                    bars.push(steps.len());
                }
                _ if steps.len() == MOST_STEPS as usize => {
                    return Err(mistake("too many steps; the limit is 4,096".into()));
                }
                "-" => steps.push(Vec::new()),
                _ => {
                    let unread = || {
                        mistake(format!(
                            "`{word:.20}` is no step: try `C4`, `F#3`, `Bb5`, a chord of up to 4 such as `C4+E4`, `-` or `.`"
                        ))
                    };
                    let keys = if word == "." { Some(Vec::new()) } else { word.split('+').map(key_of).collect() };
                    let keys = keys.filter(|keys| keys.len() <= MOST_IN_A_CHORD).ok_or_else(unread)?;
                    sounding = steps.len();
                    steps.push(keys.into_iter().map(|key| Tone { wave, key, milliseconds: 0, percent }).collect());
                }
            }
            if word != "|" {
                let length = ((steps.len() - sounding) as f64 * step_milliseconds).min(LONGEST_NOTE);
                steps[sounding].iter_mut().for_each(|tone| tone.milliseconds = length as u16);
            }
        }
        if steps.is_empty() { Err(notes.must_be("some notes, such as \"C4 E4 G4 -\"")) } else { Ok(Self { steps }) }
    }
}

/// A bar line is a word too, and one that begins with `#` begins a comment.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let pieces = line.split_whitespace().flat_map(|it| it.split_inclusive('|'));
    let words = pieces.flat_map(|it| it.strip_suffix('|').map_or([it, ""], |step| [step, "|"]));
    words.filter(|it| !it.is_empty()).take_while(|it| !it.starts_with('#'))
}

/// Where the last of `words` is in `text`, from `end` on. One that was typed with an escape ends the search.
fn last_offset<'a>(text: &str, mut end: usize, words: impl Iterator<Item = &'a str>) -> usize {
    let first = end;
    let offsets = words.map_while(|word| {
        end += text[end..].find(word)? + word.len();
        Some(end - word.len())
    });
    offsets.last().unwrap_or(first)
}

/// From C0 to B8.
fn key_of(note: &str) -> Option<u8> {
    let mut signs = note.chars();
    let (letter, octave) = (signs.next()?.to_ascii_uppercase(), signs.next_back()?.to_digit(9)?);
    let natural = "C D EF G A B".find(letter)? as i32;
    let raised = match signs.as_str() {
        "" => 0,
        "#" | "♯" => 1,
        "b" | "♭" => -1,
        _ => return None,
    };
    u8::try_from(12 * (octave as i32 + 1) + natural + raised).ok()
}

fn within(entry: Option<&TomlEntry>, usual: f64, least: f64, most: f64) -> Result<f64, Problem> {
    let what = format!("a number from {least} to {most}");
    entry.map_or(Ok(usual), |entry| entry.number_where(|it| (least..=most).contains(it), &what))
}
