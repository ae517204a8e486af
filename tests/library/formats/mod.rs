//! Text levels and legend files, as people save, type and mistype them.

mod replays;
mod sprites;
mod typed;
mod writing;

use std::fs::File;

use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, load, savings};
use crate::common::seeded;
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

/// Returns the sample level. Tests of error messages depend on its line numbers.
fn level_text() -> String {
    format!("+++\n{SETTINGS}+++\n{GRID}")
}

/// Returns files that must all be read the same as `text`: it in other encodings, with white space at the ends of its
/// lines, and with each of the `changes` made.
fn equivalent_files(text: &str, changes: &[(&str, &str)]) -> Vec<Vec<u8>> {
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
    for bytes in equivalent_files(&level_text(), &changes) {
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
    let start_of_largest = &png(4096)[..200];
    let kinds = ["guy", "coin", "goal", "key", "door"];
    for kind in kinds {
        folder.write(&format!("{kind}.png"), start_of_largest);
    }
    let load_with_sprites = |count: usize| {
        let sprites = kinds[..count].iter().map(|kind| format!("sprites.{kind}.image = '{kind}.png'\n"));
        folder.write("level.legend.toml", String::from_iter(sprites));
        LevelName::new(folder.write("level.txt", "@\n#")).load(&kinds::built_in(), &mut Files::without_pixels())
    };
    assert!(load_with_sprites(4).unwrap().spec().look.sprites.is_empty());
    assert_refused(load_with_sprites(5), &["level.legend.toml:5:", "67 million pixels"]);
    assert_refused(folder.load("level.txt", "@\n#"), &["guy.png", "damaged"]);
}

#[test]
fn a_legend_reads_the_same_however_it_is_saved_or_named() {
    let expected = Folder::new().load("level.txt", level_text()).unwrap().digest();
    let names = ["level.legend.toml", "level.LEGEND.TOML", "level.legend.TOML"].into_iter().cycle();
    for (bytes, name) in equivalent_files(SETTINGS, &[(".0", "")]).into_iter().zip(names) {
        let folder = Folder::new();
        folder.write(name, bytes);
        assert_eq!(folder.load("level.txt", GRID).unwrap().digest(), expected);
    }
}

#[test]
fn a_mistake_in_a_level_is_reported_with_its_position_and_cause() {
    let cases = [
        (".@.o", "\t@.o", &["level.txt:15:1", "tab"][..]),
        ("██=", "██?", &["level.txt:17:3", "unknown glyph `?`", "# . / = @"]),
        ("██=", "█\u{a0}=", &["level.txt:17:2", "U+00A0"]),
        ("jump_height", "jump_hieght", &["level.txt:6:1", "did you mean `jump_height`"]),
        ("jump_height", "gravity", &["did you mean `jump_time`"]),
        ("jump_height", "double_jump", &["did you mean `air_jumps`"]),
        ("\"solid\"", "\"trampoline\"", &["did you mean `spring`"]),
        ("= 3.0", "= 3,5", &["level.txt:6:", "bad TOML"]),
        ("= 3.0", "= \"3\"", &["level.txt:6:15", "without quotes"]),
        ("= 3.0", "= 3\ndash = 'true'", &["level.txt:7:8", "true or false, without quotes"]),
        ("= 3.0", "= 3\nair_jumps = '1'", &["level.txt:7:13", "whole number", "without quotes"]),
        ("= 3.0", "= nan", &["level.txt:6:15", "jump_height"]),
        ("[tuning]\n", "", &["`jump_height` belongs under a `[tuning]` line"]),
        ("[legend]\n", "[legend]\ngoal = 'right-edge'\n", &["level.txt:10:1", "`goal` belongs at the top"]),
        ("\"█\" =", "█ =", &["level.txt:10:1", "put quotes round"]),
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
fn a_legend_key_for_maps_gets_a_note_in_a_text_level() {
    assert_noted(
        boxhop::start("+++\n[legend]\n'layer:A' = 'solid'\n+++\n@\n#").unwrap().level(),
        &["`layer:A` selects nothing"],
    );
}

#[test]
fn the_guessed_legend_makes_a_grid_of_unknown_glyphs_loadable() {
    let folder = Folder::new();
    let name = LevelName::new(folder.write("level.txt", "@\"\\\u{1b}\n####"));
    let legend = name.guessed_legend(&kinds::built_in(), &mut Files::default()).unwrap();
    assert!(legend.contains("\"#\" = \"solid\"") && !legend.contains('\u{1b}'), "{legend}");
    folder.write("level.legend.toml", legend);
    assert_eq!(grid(&load(&name).unwrap()), "..#. ####");
}

#[test]
fn exceeding_a_limit_gives_an_error_that_states_the_limit() {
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
fn a_level_that_is_named_without_its_extension_gets_its_full_name() {
    let folder = Folder::new();
    let path = folder.write("vault.txt", "@\n#");
    assert_refused(load(&LevelName::new(path.with_extension(""))), &["did you mean", "vault.txt"]);
}

#[test]
fn a_tileset_that_is_given_as_a_level_is_called_a_tileset() {
    let folder = Folder::new();
    assert_refused(folder.load("a.tsx", "<tileset/>"), &["a.tsx", "this is a tileset, not a level"]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_damaged_level_causes_a_panic(text in damaged(level_text()), bytes: Vec<u8>) {
        let folder = Folder::new();
        assert_sound(folder.load("level.txt", text));
        assert_sound(folder.load("level.txt", bytes));
    }
}
