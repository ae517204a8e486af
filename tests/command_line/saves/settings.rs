//! The player's settings file, as people edit it and as two copies of the game share it.

use std::fs;

use boxhop::engine::{Key, KeyboardLayout};
use boxhop::format::saves::{Action, Preferences, SaveDocument};
use proptest::prelude::*;

use super::{SETTINGS, change_settings, home_with, new_store};
use crate::common::{Home, seeded};

#[test]
fn two_copies_of_the_game_keep_each_others_changes_to_the_settings() {
    let home = Home::new();
    let layout = KeyboardLayout::default();
    let mut first_store = new_store(&home);
    let mut second_store = new_store(&home);
    let mut first = first_store.preferences();
    let mut second = second_store.preferences();

    first.volume = 20;
    first.frame_cap = Some(30);
    first.keys.bind(Action::Jump, Key::Tab, &layout);
    first_store.save_preferences(&first);
    second.ghost = false;
    second.keys.bind(Action::Dash, Key::Control, &layout);
    second_store.save_preferences(&second);
    first.frame_cap = None;
    first_store.save_preferences(&first);

    let mut both = Preferences { ghost: false, ..first };
    both.keys.bind(Action::Dash, Key::Control, &layout);
    assert_eq!(new_store(&home).preferences(), both);
}

#[test]
fn saving_a_setting_changes_nothing_else_in_the_file() {
    let typed = "# mine\nversion = 1\n\nvolume   = 40  # at night\ntheme = 'dark'\nghost: no\n\n[keys]\n# left hand\n\
                 jump = [\n  'tab', # easy\n]\n# the end\n";
    for typed in [typed.to_owned(), typed.replace('\n', "\r\n")] {
        let home = home_with(SETTINGS, &typed);
        assert_eq!(change_settings(&home, |preferences| preferences.volume = 90).len(), 2);
        assert_eq!(home.read(SETTINGS), typed.replace("40", "90"));
    }
}

#[test]
fn removing_a_setting_keeps_the_comments_around_it() {
    let reset = |typed: &str| {
        let home = home_with(SETTINGS, typed);
        change_settings(&home, |preferences| *preferences = Preferences::default());
        home.read(SETTINGS)
    };
    let typed = "version = 1\n# old screen\nframe_cap = 50 # PAL\n[keys]\n# mine\njump = [\n'tab', # easy\n]\n";
    assert_eq!(reset(typed), "version = 1\n# old screen\n# PAL\n[keys]\n# mine\n# easy\n");
    assert_eq!(reset("version = 1\nkeys = {jump = ['tab']} # mine\n"), "version = 1\nkeys = {} # mine\n");
}

#[test]
fn a_mistake_in_the_settings_is_reported_with_its_line_and_the_other_lines_still_work() {
    let mistakes = [
        "colour = 'red'",
        "volume = 'loud'",
        "volume = loud",
        "volume = -1",
        "volume = 99999999999999999999",
        "volume = ",
        "volume: 40",
        "volume = \"40",
        "volume = [40,",
        "ghost = False",
        "game_speed = 70",
        "keys = 'wasd'",
        "; a comment of another sort",
        "\u{1a}",
    ];
    for mistake in mistakes {
        let home = home_with(SETTINGS, format!("version = 1\ngame_speed = 80\n{mistake}\nshake = false\n"));
        let expected = Preferences { game_speed: 80, shake: false, ..Preferences::default() };
        let reports = change_settings(&home, |preferences| {
            assert_eq!(*preferences, expected, "{mistake}");
            preferences.full_screen = true;
        });
        assert!(matches!(&reports[..], [only] if only.contains("settings.toml:3: ")), "{mistake}: {reports:?}");
        assert!(home.read(SETTINGS).contains(&format!("\n{mistake}\n")), "{mistake}");

        change_settings(&home, |preferences| preferences.volume = 10);
        assert_eq!(
            new_store(&home).preferences(),
            Preferences { volume: 10, full_screen: true, ..expected },
            "{mistake}"
        );
    }
}

#[test]
fn a_setting_with_capitals_or_hyphens_is_reported_but_used_and_keeps_its_spelling() {
    let home = home_with(SETTINGS, "version = 1\nVolume = 40\nfull-screen = true\n[Keys]\nJump = ['tab']\n");
    let reports = change_settings(&home, |preferences| {
        assert_eq!((preferences.volume, preferences.full_screen), (40, true));
        assert_eq!(preferences.keys.keys(Action::Jump, &KeyboardLayout::default()), [Key::Tab]);
        preferences.volume = 50;
    });
    assert!(reports.len() == 4 && reports[0].ends_with(":2: `Volume` is taken to be `volume`"), "{reports:?}");
    assert!(home.read(SETTINGS).starts_with("version = 1\nVolume = 50\nfull-screen = true\n[Keys]"));
}

#[test]
fn a_value_in_quotes_or_with_a_decimal_point_is_reported_but_used() {
    let stored =
        SaveDocument::<Preferences>::parse("volume = '40'\ngame_speed = 80.0\nghost = 'False'\nframe_cap = 59.9");
    let SaveDocument { value, warnings, .. } = stored.unwrap();
    assert_eq!(value, Preferences { volume: 40, game_speed: 80, ghost: false, ..Preferences::default() });
    assert_eq!(warnings.len(), 4);
}

#[test]
fn no_break_spaces_in_the_settings_are_read_as_spaces() {
    assert_eq!(SaveDocument::<Preferences>::parse("volume\u{a0}=\u{a0}40").unwrap().value.volume, 40);
}

#[test]
fn an_invalid_key_binding_is_skipped_and_an_action_with_no_valid_key_keeps_its_defaults() {
    let typed = "[keys]\njump = [\n'tab',\n'nonesuch',\n]\ndash = [7]\nfly = ['up']\nleft = ['control']\n";
    let stored = SaveDocument::<Preferences>::parse(typed).unwrap();
    assert_eq!(stored.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [4, 6, 7]);
    let layout = KeyboardLayout::default();
    let bindings = &stored.value.keys;
    assert_eq!(bindings.keys(Action::Jump, &layout), [Key::Tab]);
    assert_eq!(bindings.keys(Action::Dash, &layout), Preferences::default().keys.keys(Action::Dash, &layout));
    assert_eq!(bindings.keys(Action::Left, &layout), [Key::Control]);
}

#[test]
fn the_settings_are_read_in_any_common_encoding_and_with_any_line_endings() {
    let typed = "# leise, für abends\nvolume = 40\nghost = false";
    let with_byte_order_mark = format!("\u{feff}{typed}");
    let encodings: [Vec<u8>; 6] = [
        typed.into(),
        with_byte_order_mark.clone().into(),
        typed.replace('\n', "\r\n").into(),
        typed.replace('\n', "\r").into(),
        with_byte_order_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_byte_order_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encodings {
        let home = home_with(SETTINGS, bytes);
        assert_eq!(change_settings(&home, |preferences| preferences.volume += 10), [""; 0]);
        assert!(home.read(SETTINGS).lines().take(3).eq(typed.replace("40", "50").lines()));
    }
}

#[test]
fn a_settings_file_that_is_not_utf_8_is_backed_up_before_it_is_changed() {
    let typed = b"# f\xfcr abends\nvolume = 40\n";
    let home = home_with(SETTINGS, typed);
    assert_eq!(change_settings(&home, |preferences| preferences.volume += 10).len(), 1);
    assert_eq!(new_store(&home).preferences().volume, 50);
    assert_eq!(fs::read(home.path(format!("{SETTINGS}.damaged-1"))).unwrap(), typed);
}

#[test]
fn a_setting_that_could_not_be_saved_is_saved_with_the_next_change() {
    let home = home_with(SETTINGS, "version = 1");
    let mut store = new_store(&home);
    let quiet = Preferences { volume: 0, ..store.preferences() };
    fs::create_dir(home.path("config/boxhop/.lock")).unwrap();
    store.save_preferences(&quiet);
    assert_eq!(store.take_reports().len(), 1);
    fs::remove_dir(home.path("config/boxhop/.lock")).unwrap();
    let calm = Preferences { shake: false, ..quiet };
    store.save_preferences(&calm);
    assert_eq!(new_store(&home).preferences(), calm);
}

/// Valid and invalid lines, from which random settings files are put together.
#[rustfmt::skip]
const LINES: [&str; 24] = [
    "", "# note", "version = 1", "volume = 40", "Volume = 30", "volume = loud", "volume = 'x'", "frame_cap = 60",
    "[keys]", "[Keys]", "[keys", "[[keys]]", "[volume]", "[keys.jump]", "keys = { dash = ['tab'] }", "keys = 1",
    "keys.jump = ['tab']", "jump = ['up', 3]", "jump = [", "]", "'tab',", "name = '''", "[other]", "volume.x = 1",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_the_settings_file_holds_a_change_is_read_back_and_comments_are_kept(
        lines in prop::collection::vec(prop::sample::select(&LINES[..]), 0..8),
    ) {
        let typed = format!("ghost = false\n{}", lines.join("\n"));
        let stored = SaveDocument::<Preferences>::parse(&typed).unwrap();
        let mut wanted = Preferences { volume: 10, frame_cap: Some(30), ..stored.value.clone() };
        wanted.keys.bind(Action::Jump, Key::Control, &KeyboardLayout::default());
        let text = stored.text_with_changes(&stored.value, &wanted);
        prop_assert_eq!(SaveDocument::<Preferences>::parse(&text).unwrap().value, wanted, "{}", text);
        prop_assert_eq!(text.contains("# note"), typed.contains("# note"), "{}", text);
    }
}
