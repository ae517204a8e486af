//! Text levels, legends and replays, as people save, type and mistype them.

mod typed;

use std::fs::File;

use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, load, savings, seeded};
use boxhop::engine::Image;
use boxhop::format::{Files, LevelName, Replay, encode_png};
use boxhop::kinds;
use proptest::prelude::*;

const SETTINGS: &str = r#"name = "Höhle 洞"
start = [1, 1]

[tuning]
jump_height = 3.0
body = [0.75, 0.875]

[legend]
"█" = "solid"
"❤" = { kind = "spring", height = 4.0 }
P = { kind = "platform", to = [2.0, 0.0], period = 4.0, size = [1.0, 0.5] }
"#;
const GRID: &str = "..P....G\n.@.o.e..\n...❤....\n██=H^^##\n";
const INPUTS: &str = "20\n30,R\n12,R,J\n";

fn level_text() -> String {
    format!("+++\n{SETTINGS}+++\n{GRID}")
}

fn recorded() -> String {
    let start = boxhop::start(&level_text()).unwrap();
    let tape = INPUTS.parse::<Replay>().unwrap().tape;
    Replay::record(&LevelName::new("höhle #1.txt"), &start, &tape).to_string() + "start 1.5 2\n"
}

/// `text` as it may be saved, and as it may be typed with each of `changes`.
fn variants(text: &str, changes: &[(&str, &str)]) -> Vec<Vec<u8>> {
    let typed = changes.iter().chain(&[("\n", " \t\n")]).map(|(from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to).into_bytes()
    });
    savings(text).into_iter().chain(typed).collect()
}

#[test]
fn a_level_reads_the_same_however_it_is_saved_or_typed() {
    let folder = Folder::new();
    let clean = folder.load("level.txt", level_text()).unwrap();
    assert_eq!(grid(&clean), "........ ........ ........ ##=H^^##");
    let changes = [
        (".0", ""),
        ("❤....", "❤"),
        (".@.o.e..", " @ o e"),
        ("❤", "❤\u{fe0f}"),
        ("\"solid\"", "'Solid'"),
        ("+++\n..", "+++\n\n.."),
    ];
    for bytes in variants(&level_text(), &changes) {
        let level = folder.load("Höhle 1.TXT", &bytes).unwrap();
        assert_eq!((level.digest(), &*level.spec().name), (clean.digest(), "Höhle 洞"), "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_line_of_spaces_as_wide_as_the_grid_is_a_row() {
    for (text, expected) in [
        ("\n  \n   \n\n@\n###\n", "... ... ... ###"),
        ("+++\n+++\n    \r\n@\r\n###\r\n   ", "... ... ### ..."),
        ("  \n @\n###\n  \n\n", "... ###"),
    ] {
        assert_eq!(grid(boxhop::start(text).unwrap().level()), expected, "{text:?}");
    }
}

#[test]
fn an_image_is_decoded_once_and_a_levels_pixels_are_limited() {
    let folder = Folder::new();
    let png = |side: u32| encode_png(&Image::from_picture(&Default::default(), [side, side].into(), 1.0)).unwrap();
    folder.write("a.png", png(2));
    folder.write("level.legend.toml", "backdrop = 'a.png'\nsprites.coin.image = './a.png'");
    let level = folder.load("level.txt", "@\n#").unwrap();
    let look = &level.spec().look;
    assert!(std::sync::Arc::ptr_eq(look.backdrop.as_ref().unwrap(), &look.sprites["coin"].image));

    // With only its first bytes, an image can be measured but not decoded.
    let (largest, kinds) = (&png(4096)[..200], ["guy", "coin", "goal", "key", "door"]);
    let measured = |count: usize| {
        kinds.iter().for_each(|kind| _ = folder.write(&format!("{kind}.png"), largest));
        let sprites = kinds[..count].iter().map(|kind| format!("sprites.{kind}.image = '{kind}.png'\n"));
        folder.write("level.legend.toml", String::from_iter(sprites));
        LevelName::new(folder.write("level.txt", "@\n#")).load(&kinds::built_in(), &mut Files::without_pixels())
    };
    assert!(measured(4).unwrap().spec().look.sprites.is_empty());
    assert_refused(measured(5), &["level.legend.toml:5:", "67 million pixels"]);
    assert_refused(folder.load("level.txt", "@\n#"), &["guy.png", "damaged"]);
}

#[test]
fn a_recording_that_is_cut_anywhere_or_lacks_a_line_says_so() {
    let start = boxhop::start("@\n#").unwrap();
    let whole =
        Replay::record(&LevelName::new("a"), &start, &"40\n30,L\n20".parse::<Replay>().unwrap().tape).to_string();
    let play = |text: &str| text.parse::<Replay>().unwrap().play(start.level().clone(), |_| ());
    let cut = ("boxhop replay 1".len()..whole.len() - 1).map(|length| whole[..length].to_owned());
    let needed = whole.lines().filter(|line| line.starts_with("check") || line.starts_with(char::is_numeric));
    for text in cut.chain(needed.map(|line| whole.replace(&format!("\n{line}\n"), "\n"))) {
        let playback = play(&text);
        assert!(playback.differs && playback.report[0].starts_with("this recording"), "{text}\n{:?}", playback.report);
        assert!(!playback.report.concat().contains("has changed"), "{text}\n{:?}", playback.report);
    }
    assert!(play("").differs);
    for sound in [whole.trim_end(), INPUTS, "boxhop replay 1\nlevel \"a\"\n5,R"] {
        assert!(!play(sound).differs, "{sound}");
    }
}

#[test]
fn a_legend_reads_the_same_however_it_is_saved_or_named() {
    let expected = Folder::new().load("level.txt", level_text()).unwrap().digest();
    let names = ["level.legend.toml", "level.LEGEND.TOML", "level.legend.TOML"].into_iter().cycle();
    for (bytes, name) in variants(SETTINGS, &[(".0", "")]).into_iter().zip(names) {
        let folder = Folder::new();
        folder.write(name, bytes);
        assert_eq!(folder.load("level.txt", GRID).unwrap().digest(), expected);
    }
}

#[test]
fn a_replay_reads_the_same_however_it_is_saved_or_typed() {
    let folder = Folder::new();
    let read = |bytes: &[u8]| Replay::read(&folder.write("run.REPLAY", bytes), &mut Files::default()).unwrap();
    let changes = [("R,J", "j , r"), ("30,R", "  30 R # run"), ("20\n", "5,\n\n# wait\n15\n0,L\n")];
    for text in [INPUTS.into(), recorded()] {
        for bytes in variants(&text, &changes) {
            assert_eq!(read(&bytes), read(text.as_bytes()), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn near_misses_in_a_level_name_the_place_and_the_cause() {
    let cases = [
        (".@.o", "\t@.o", &["level.txt:15:1", "tab"][..]),
        ("██=", "██?", &["level.txt:17:3", "unknown glyph `?`", "# . / = @"]),
        ("██=", "█\u{a0}=", &["level.txt:17:2", "U+00A0"]),
        ("jump_height", "jump_hieght", &["level.txt:6:1", "did you mean `jump_height`"]),
        ("= 3.0", "= 3,5", &["level.txt:6:", "bad TOML"]),
        ("= 3.0", "= \"3\"", &["level.txt:6:15", "without quotes"]),
        ("= 3.0", "= nan", &["level.txt:6:15", "jump_height"]),
        ("[tuning]\n", "", &["`jump_height` belongs under a `[tuning]` line"]),
        ("[legend]\n", "[legend]\ngoal = 'right-edge'\n", &["level.txt:10:1", "`goal` belongs at the top"]),
        ("\"█\" =", "█ =", &["level.txt:10:1", "in quotes"]),
        ("\"solid\"", "\"soild\"", &["level.txt:10:7", "did you mean `solid`"]),
        ("period", "perod", &["did you mean `period`"]),
        ("P = {", "'layer:a' = 'solid'\n'layer:A' = 'coin'\nP = {", &["level.txt:13:1", "select the same things"]),
        ("[1, 1]", "[8, 1]", &["level.txt:3:9", "[0, 0] to [7, 3]"]),
        ("+++\n..", "..", &["level.txt:1:1", "closing `+++`"]),
        ("+++\nname", "name", &["level.txt:1:1", "between two `+++` lines"]),
    ];
    let folder = Folder::new();
    for (from, to, parts) in cases {
        assert_refused(folder.load("level.txt", level_text().replace(from, to)), parts);
    }
    assert_refused(folder.load("level.txt", "\n.@\n@.\n##"), &["level.txt:3:1", "first is at line 2, column 2"]);
    assert_refused(folder.load("level.txt", b"@.\n#\xe9"), &["level.txt:2:2", "UTF-8"]);
    assert_refused(folder.load("level.txt", " \n"), &["level.txt", "no grid"]);
    let lost = LevelName { legend: Some("lost.toml".into()), ..LevelName::new(folder.write("level.txt", "@\n#")) };
    assert_refused(load(&lost), &["lost.toml"]);
    folder.write("level.legend.toml", "+++\nname = 'a'\n+++\n");
    assert_refused(folder.load("level.txt", "@\n#"), &["level.legend.toml:1:1", "without the `+++` lines"]);
}

#[test]
fn near_misses_in_a_replay_name_the_place_and_the_cause() {
    let cases =
        [("20\n3,Left", "replay:2:3"), ("R,20", "replay:1:1"), ("1\n\n-5,R", "replay:3:1"), ("1.5,R", "replay:1:2")];
    for (text, place) in cases {
        assert_refused(text.parse::<Replay>(), &[place, "as in `12,R,J`"]);
    }
    assert_refused("boxhop replay 99".parse::<Replay>(), &["newer boxhop"]);
    assert_refused("start nan 1e99".parse::<Replay>(), &["replay:1:1", "damaged"]);
}

#[test]
fn a_maps_key_in_a_text_level_is_noted() {
    assert_noted(
        boxhop::start("+++\n[legend]\n'layer:A' = 'solid'\n+++\n@\n#").unwrap().level(),
        &["`layer:A` selects nothing"],
    );
}

#[test]
fn the_printed_legend_lets_any_grid_be_read() {
    let folder = Folder::new();
    let name = LevelName::new(folder.write("level.txt", "@\"\\\u{1b}\n####"));
    let legend = name.guessed_legend(&kinds::built_in(), &mut Files::default()).unwrap();
    assert!(legend.contains("\"#\" = \"solid\"") && !legend.contains('\u{1b}'), "{legend}");
    folder.write("level.legend.toml", legend);
    assert_eq!(grid(&load(&name).unwrap()), "..#. ####");
}

#[test]
fn limits_are_named() {
    let folder = Folder::new();
    assert_refused(folder.load("level.txt", "#".repeat(100_001)), &["100,000 a side"]);
    assert_refused(folder.load("level.txt", "#\n".repeat(100_001)), &["100,000 a side"]);
    assert_refused(folder.load("level.txt", "#".repeat(4001) + &"\n#".repeat(3999)), &["16 million cells"]);
    assert_refused(folder.load("level.txt", "o".repeat(10_001)), &["level.txt:1:10001", "10,000"]);
    let huge = folder.write("huge.txt", "");
    File::create(&huge).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_refused(load(&LevelName::new(&huge)), &["huge.txt", "64 MiB"]);
    assert!("5184000,R".parse::<Replay>().is_ok());
    assert_refused("5184000,R\n1".parse::<Replay>(), &["replay:2:1", "24 hours"]);
    assert_refused("99999999999999999999".parse::<Replay>(), &["24 hours"]);
    assert_refused(boxhop::start(&format!("+++\nname = {}\n+++\n@\n#", "[".repeat(100_000))), &["bad TOML"]);
}

#[test]
fn a_file_that_goes_with_levels_is_refused_as_what_it_is() {
    let folder = Folder::new();
    assert_refused(folder.load("a.tsx", "<tileset/>"), &["a.tsx", "this is a tileset, not a level"]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_damaged_level_panics(text in damaged(level_text()), bytes: Vec<u8>) {
        let folder = Folder::new();
        assert_sound(folder.load("level.txt", text));
        assert_sound(folder.load("level.txt", bytes));
    }

    #[test]
    fn a_damaged_replay_is_refused_or_plays_and_can_be_written_again(text in damaged(recorded())) {
        match text.parse::<Replay>() {
            Ok(mut replay) => {
                prop_assert_eq!(replay.to_string().parse::<Replay>().unwrap().tape, replay.tape.clone());
                replay.tape.truncate(100);
                replay.play(boxhop::start(&level_text()).unwrap().level().clone(), |_| ());
            }
            Err(problem) => assert_sound(Err(problem)),
        }
    }
}
