//! How a tune is read, and what the player hears.

use std::sync::Arc;
use std::time::Duration;

use crate::common;
use crate::common::folder::{assert_refused, damaged, savings};
use crate::common::player::Player;
use boxhop::engine::{Effect, Key, Mixer, Model};
use boxhop::format::saves::Preferences;
use boxhop::format::{Bundle, Files};
use boxhop::screens::{App, AppEvent, Campaign};
use boxhop::{Problem, kinds};
use proptest::prelude::*;

const RATE: usize = Effect::SAMPLE_RATE as usize;
/// A short tune, in which each step takes 15 ticks.
const SCALE: &str = "tempo = 120\n[[voice]]\nnotes = '''\nA3 B3 C#4 -| # up\nd4 . Eb4 A1 |\n'''\n";

/// Reads a game of one level, whose world has this `tune`.
fn game_with_tune(tune: impl Into<Vec<u8>>) -> Result<Campaign, Problem> {
    let game = "name = 'Mine'\n[[world]]\nname = 'All'\nmusic = 'tune.toml'\nlevels = ['one.txt']";
    let files: [(&str, Vec<u8>); 3] =
        [("game.toml", game.into()), ("one.txt", "@.G\n###".into()), ("tune.toml", tune.into())];
    Campaign::read("game.toml".as_ref(), &kinds::built_in(), &mut Files::from_bundle(Bundle::from_iter(files)))
}

/// Opens `game` with these `preferences`, starts its first level, and discards the menus' sounds.
fn start_playing(game: Campaign, preferences: Preferences) -> Player {
    let mut app = App::new(preferences);
    app.handle_event(AppEvent::CampaignLoaded(game.into()));
    let mut player = Player { model: Some(app) };
    player.tap(&[Key::Enter, Key::Enter]).model().take_effects();
    player
}

/// A note of music that the game has asked to be played.
struct Note {
    samples: Arc<[f32]>,
    volume: f32,
    time: Duration,
}

/// Returns the notes that the game has started since the last call.
fn take_notes(player: &mut Player) -> Vec<Note> {
    let mut notes = Vec::new();
    for effect in player.model().take_effects() {
        if let Effect::MusicNote(samples, volume, time) = effect {
            notes.push(Note { samples, volume, time });
        }
    }
    notes
}

/// Measures the pitch of a note as a MIDI note number, from how often its `samples` rise through 0.
fn pitch(samples: &[f32]) -> f32 {
    let rises: Vec<usize> =
        (1..samples.len()).filter(|&index| samples[index - 1] < 0.0 && samples[index] >= 0.0).collect();
    let hertz = (rises.len() - 1) as f32 * RATE as f32 / (rises[rises.len() - 1] - rises[0]) as f32;
    69.0 + 12.0 * (hertz / 440.0).log2()
}

/// Returns the largest magnitude among `samples`.
fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max)
}

/// Returns the MIDI number of each note since the last call, and asserts that each is in tune to within three cents.
fn notes_heard(player: &mut Player) -> Vec<i32> {
    let mut numbers = Vec::new();
    for note in take_notes(player) {
        let pitch = pitch(&note.samples);
        assert!((pitch - pitch.round()).abs() < 0.03, "{pitch}");
        numbers.push(pitch.round() as i32);
    }
    numbers
}

#[test]
fn a_tunes_notes_have_the_right_pitch_and_repeat_however_its_file_was_saved() {
    for saving in savings(SCALE) {
        assert_eq!(
            notes_heard(start_playing(game_with_tune(saving).unwrap(), Preferences::default()).wait(130)),
            [57, 59, 61, 62, 63, 33, 57]
        );
    }
}

#[test]
fn music_pauses_and_rewinds_with_the_game_and_carries_on_through_a_restart() {
    let mut player = start_playing(game_with_tune(SCALE).unwrap(), Preferences::default());
    assert_eq!(notes_heard(player.wait(20)), [57, 59]);
    assert_eq!(notes_heard(player.tap(&[Key::Escape]).wait(100)), [0; 0]);
    assert_eq!(notes_heard(player.tap(&[Key::Escape]).wait(15)), [61]);
    assert_eq!(notes_heard(player.hold(Key::Char('r'), 25)), [61, 59]);
    assert_eq!(notes_heard(player.wait(10)), [59]);
    assert_eq!(notes_heard(player.tap(&[Key::Backspace]).wait(15)), [61]);
    assert!(player.wait(30).hold(Key::Char('r'), 25).sounds() >= 2, "a rewind has a sound of its own");
}

#[test]
fn a_level_that_is_played_alone_has_the_tune_that_it_is_given() {
    let game = game_with_tune(SCALE).unwrap();
    let listed = &game.levels[0];
    let tune = game.outline.worlds[0].music.clone();
    let app = App::for_level(Preferences::default(), listed.name.clone(), listed.level.clone(), None).with_tune(tune);
    assert_eq!(notes_heard(Player { model: Some(app) }.wait(35)), [57, 59, 61]);
}

#[test]
fn the_music_setting_scales_the_overall_volume() {
    for (volume, music, expected) in [(100, 50, Some(0.5)), (50, 50, Some(0.25)), (100, 0, None), (0, 100, None)] {
        let preferences = Preferences { volume, music, ..Preferences::default() };
        let notes = take_notes(start_playing(game_with_tune(SCALE).unwrap(), preferences).wait(1));
        assert_eq!(notes.first().map(|note| note.volume), expected, "volume {volume}, music {music}");
    }
}

#[test]
fn notes_keep_time_however_late_the_frames_are() {
    let mut mixer = Mixer::default();
    let click = Arc::<[f32]>::from([1.0]);
    let mut heard = Vec::new();
    // A click is due every quarter of a second, but each is handed to the mixer this many samples late.
    for (number, lateness) in [0, 900, 100, 1_400, 0, 700].into_iter().enumerate() {
        let from = heard.len();
        heard.resize(number * RATE / 4 + lateness, 0.0);
        mixer.fill(&mut heard[from..]);
        mixer.play_at(click.clone(), 1.0, Duration::from_millis(5_000 + 250 * number as u64));
    }
    let clicks = Vec::from_iter((0..heard.len()).filter(|&index| heard[index] != 0.0));
    assert!(clicks.len() == 5 && clicks.windows(2).all(|pair| pair[1] - pair[0] == RATE / 4), "{clicks:?}");
}

#[test]
fn a_mistake_in_a_tune_is_reported_with_its_line_and_cause() {
    let mistakes = [
        ("Eb4", "H4", "tune.toml:5:6", "`H4` isn't a note"),
        ("B3", "B", "tune.toml:4:4", "`B` isn't a note"),
        ("d4 .", "d4", "tune.toml:5:11", "3 steps, but the voice's first bar has 4"),
        ("A1 |", "", "tune.toml:5:6", "3 steps, but the voice's first bar has 4"),
        ("120", "9", "tune.toml:1", "20 to 400"),
        ("120", "'120'", "tune.toml:1", "without quotes"),
        ("notes", "wave = 'rede'\nnotes", "tune.toml:3", "unknown wave"),
        ("notes", "volume = 0.5\nnotes", "tune.toml:3", "a whole percent"),
        ("notes", "steps = 4\nnotes", "tune.toml:3", "above the first"),
        ("notes", "note", "tune.toml:3", "`notes`"),
        ("d4 . Eb4 A1 |", &". ".repeat(5_000), "tune.toml:5", "the limit is 4,096"),
    ];
    for (right, wrong, place, cause) in mistakes {
        assert_refused(game_with_tune(SCALE.replace(right, wrong)), &[place, cause]);
    }
    assert_refused(game_with_tune(""), &["needs a `[[voice]]`"]);
    assert_refused(game_with_tune("[[voice]]\nnotes = 'C4'\n".repeat(9)), &["the limit is 8"]);
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn no_damaged_tune_causes_a_panic(tune in damaged(SCALE.into())) {
        if let Ok(game) = game_with_tune(tune) {
            start_playing(game, Preferences::default()).wait(20);
        }
    }
}

/// The name of each built-in tune, with the notes of its scale.
const BUILT_IN_TUNES: [(&str, &str); 4] = [
    ("meadow", "G A B C D E F#"),
    ("dusk", "D E F G A Bb C C#"),
    ("night", "E F# G A B C D D#"),
    ("roots", "A B C D E F G"),
];

/// Reads the file of the built-in tune `name`.
fn built_in_tune(name: &str) -> String {
    std::fs::read_to_string(format!("assets/music/{name}.toml")).unwrap()
}

#[test]
fn each_built_in_tune_uses_only_the_notes_of_its_scale() {
    for (name, scale) in BUILT_IN_TUNES {
        for word in built_in_tune(name).split(['"', '+', ' ', '\n']) {
            let Some(note) = word.strip_suffix(|octave: char| octave.is_ascii_digit()) else { continue };
            if note.starts_with(char::is_uppercase) {
                assert!(scale.split(' ').any(|allowed| allowed == note), "{name} has {word}");
            }
        }
    }
}

#[test]
fn no_built_in_tune_clips_clicks_or_falls_silent() {
    for (name, _) in BUILT_IN_TUNES {
        let loudest = Preferences { volume: 100, music: 100, ..Default::default() };
        let mut player = start_playing(game_with_tune(built_in_tune(name)).unwrap(), loudest);
        let mut mixer = Mixer::default();
        let mut heard = vec![0.0; 36 * RATE];
        for tick in heard.chunks_mut(RATE / 60) {
            for Note { samples, volume, time } in take_notes(player.wait(1)) {
                assert!(samples[0].abs() < 1e-3 && samples[samples.len() - 1].abs() < 1e-3, "{name} clicks");
                mixer.play_at(samples, volume, time);
            }
            mixer.fill(tick);
        }
        assert!(peak(&heard) < 0.6, "{name} peaks at {}", peak(&heard));
        assert!(heard.chunks(RATE).all(|second| peak(second) > 0.03), "{name} falls silent");
    }
}
