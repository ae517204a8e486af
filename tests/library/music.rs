//! Tunes: how they are read, and what comes out.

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
/// A step is 15 ticks.
const SCALE: &str = "tempo = 120\n[[voice]]\nnotes = '''\nA3 B3 C#4 -| # up\nd4 . Eb4 A1 |\n'''\n";

fn game(tune: impl Into<Vec<u8>>) -> Result<Campaign, Problem> {
    let game = "name = 'Mine'\n[[world]]\nname = 'All'\nmusic = 'tune.toml'\nlevels = ['one.txt']";
    let files = [("game.toml", game.into()), ("one.txt", "@.G\n###".into()), ("tune.toml", tune.into())];
    Campaign::read(
        "game.toml".as_ref(),
        &kinds::built_in(),
        &mut Files::from_bundle(Bundle::from_iter::<[(_, Vec<u8>); 3]>(files)),
    )
}

fn playing(game: Campaign, preferences: Preferences) -> Player {
    let mut app = App::new(preferences);
    app.handle_event(AppEvent::CampaignLoaded(game.into()));
    let mut player = Player { model: Some(app) };
    player.tap(&[Key::Enter, Key::Enter]).model().take_effects();
    player
}

fn beats(player: &mut Player) -> Vec<(Arc<[f32]>, f32, Duration)> {
    let effects = player.model().take_effects().into_iter();
    effects
        .filter_map(|it| {
            if let Effect::MusicNote(samples, volume, time) = it { Some((samples, volume, time)) } else { None }
        })
        .collect()
}

/// In semitones, where middle C is 60. It is measured between the first and the last rise through 0.
fn pitch(samples: &[f32]) -> f32 {
    let rises = Vec::from_iter((1..samples.len()).filter(|&at| samples[at - 1] < 0.0 && samples[at] >= 0.0));
    let hertz = (rises.len() - 1) as f32 * RATE as f32 / (rises[rises.len() - 1] - rises[0]) as f32;
    69.0 + 12.0 * (hertz / 440.0).log2()
}

/// Each must be within three cents of its key.
fn keys(player: &mut Player) -> Vec<i32> {
    let pitches = beats(player).into_iter().map(|(samples, ..)| pitch(&samples));
    pitches
        .inspect(|pitch| assert!((pitch - pitch.round()).abs() < 0.03, "{pitch}"))
        .map(|it| it.round() as i32)
        .collect()
}

#[test]
fn its_notes_are_in_tune_and_go_round_however_it_was_saved() {
    for saving in savings(SCALE) {
        assert_eq!(
            keys(playing(game(saving).unwrap(), Preferences::default()).wait(130)),
            [57, 59, 61, 62, 63, 33, 57]
        );
    }
}

#[test]
fn it_follows_pause_and_rewind_and_goes_on_through_a_restart() {
    let mut player = playing(game(SCALE).unwrap(), Preferences::default());
    assert_eq!(keys(player.wait(20)), [57, 59]);
    assert_eq!(keys(player.tap(&[Key::Escape]).wait(100)), [0; 0]);
    assert_eq!(keys(player.tap(&[Key::Escape]).wait(15)), [61]);
    assert_eq!(keys(player.hold(Key::Char('r'), 25)), [61, 59]);
    assert_eq!(keys(player.wait(10)), [59]);
    assert_eq!(keys(player.tap(&[Key::Backspace]).wait(15)), [61]);
    assert!(player.wait(30).hold(Key::Char('r'), 25).sounds() >= 2, "a rewind has a sound of its own");
}

#[test]
fn a_level_that_is_played_alone_has_the_tune_that_it_is_given() {
    let game = game(SCALE).unwrap();
    let (course, tune) = (&game.levels[0], game.outline.worlds[0].music.clone());
    let app = App::for_level(Preferences::default(), course.name.clone(), course.level.clone(), None).with_tune(tune);
    assert_eq!(keys(Player { model: Some(app) }.wait(35)), [57, 59, 61]);
}

#[test]
fn it_has_its_own_share_of_the_volume() {
    let first = |volume, music| {
        beats(playing(game(SCALE).unwrap(), Preferences { volume, music, ..Preferences::default() }).wait(1))
            .first()
            .map(|it| it.1)
    };
    assert_eq!([first(100, 50), first(50, 50), first(100, 0), first(0, 100)], [Some(0.5), Some(0.25), None, None]);
}

#[test]
fn notes_keep_time_however_late_the_frames_are() {
    let (mut mixer, click, mut heard) = (Mixer::default(), Arc::<[f32]>::from([1.0]), Vec::new());
    for (number, lateness) in [0, 900, 100, 1_400, 0, 700].into_iter().enumerate() {
        let from = heard.len();
        heard.resize(number * RATE / 4 + lateness, 0.0);
        mixer.fill(&mut heard[from..]);
        mixer.play_at(click.clone(), 1.0, Duration::from_millis(5_000 + 250 * number as u64));
    }
    let clicks = Vec::from_iter((0..heard.len()).filter(|&at| heard[at] != 0.0));
    assert!(clicks.len() == 5 && clicks.windows(2).all(|pair| pair[1] - pair[0] == RATE / 4), "{clicks:?}");
}

#[test]
fn a_mistake_gets_its_line_and_cause() {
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
        assert_refused(game(SCALE.replace(right, wrong)), &[place, cause]);
    }
    assert_refused(game(""), &["needs a `[[voice]]`"]);
    assert_refused(game("[[voice]]\nnotes = 'C4'\n".repeat(9)), &["the limit is 8"]);
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn no_damage_to_its_file_panics(tune in damaged(SCALE.into())) {
        game(tune).into_iter().for_each(|game| _ = playing(game, Preferences::default()).wait(20));
    }
}

#[test]
fn the_campaigns_tunes_keep_to_their_keys_and_neither_clip_nor_click_nor_fall_silent() {
    let scales = [
        ("meadow", "G A B C D E F#"),
        ("dusk", "D E F G A Bb C C#"),
        ("night", "E F# G A B C D D#"),
        ("roots", "A B C D E F G"),
    ];
    for (name, scale) in scales {
        let text = std::fs::read_to_string(format!("assets/music/{name}.toml")).unwrap();
        let notes =
            text.split(['"', '+', ' ', '\n']).filter_map(|word| word.strip_suffix(|it: char| it.is_ascii_digit()));
        let stray =
            notes.filter(|it| it.starts_with(char::is_uppercase)).find(|note| !scale.split(' ').any(|it| it == *note));
        assert_eq!(stray, None, "{name}");

        let (mut player, mut mixer) = (
            playing(game(text).unwrap(), Preferences { volume: 100, music: 100, ..Default::default() }),
            Mixer::default(),
        );
        let mut heard = vec![0.0; 36 * RATE];
        for tick in heard.chunks_mut(RATE / 60) {
            for (samples, volume, time) in beats(player.wait(1)) {
                assert!(samples[0].abs() < 1e-3 && samples[samples.len() - 1].abs() < 1e-3, "{name} clicks");
                mixer.play_at(samples, volume, time);
            }
            mixer.fill(tick);
        }
        let peak = |samples: &[f32]| samples.iter().fold(0.0, |peak, it| it.abs().max(peak));
        assert!(peak(&heard) < 0.6 && heard.chunks(RATE).all(|second| peak(second) > 0.03), "{name}: {}", peak(&heard));
    }
}
