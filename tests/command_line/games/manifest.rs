//! Reading `game.toml`: its settings, its levels' keys, its mistakes and its limits.

use boxhop::engine::Color;
use boxhop::format::Files;
use boxhop::kinds;
use boxhop::screens::Campaign;
use proptest::prelude::*;

use super::{GAME, digests, home_with_sample, read_sample};
use crate::common::folder::{assert_refused, assert_sound, damaged, savings};
use crate::common::{Home, seeded, text};

#[test]
fn a_level_has_its_games_settings_unless_it_overrides_them() {
    let game = read_sample(GAME).unwrap();
    let alone = |settings, grid| boxhop::start(&text(settings, grid)).unwrap().level().digest();
    assert_eq!(digests(&game)[0], alone("[tuning]\nair_jumps = 1\nrun_speed = 12", "...... o.@..G ######"));
    assert_eq!(digests(&game)[2], alone("[tuning]\nair_jumps = 1\nrun_speed = 8", "@...G #####"));
    assert_eq!(game.levels[0].level.spec().look.palette.sky, Color::hex(0x102030));
    assert_eq!((&*game.outline.id, game.levels[1].level.terrain().size().x), ("down-the-well", 4));
}

#[test]
fn a_game_reads_the_same_in_any_encoding_and_with_windows_paths() {
    let clean = read_sample(GAME).unwrap();
    for saving in savings(GAME).into_iter().chain([GAME.replace("\"deep/two.txt\"", r"'Deep\Two.txt'").into()]) {
        assert_eq!(digests(&read_sample(saving).unwrap()), digests(&clean));
    }
}

#[test]
fn a_mistake_in_game_toml_is_reported_with_its_line_and_cause() {
    let mistakes = [
        ("name = \"Down the well\"", "", "game.toml:1", "needs a `name"),
        ("ending =", "endng =", "game.toml:2", "`ending`"),
        ("air_jumps = 1", "air_jumps = 'one'", "game.toml:5", "air_jumps"),
        ("#102030", "blue", "game.toml:10", "a colour"),
        ("like = \"night\"", "like = \"nite\"", "game.toml:9", "unknown palette"),
        ("one.txt", "won.txt", "game.toml:14", "no file won.txt"),
        ("room = ", "rom = ", "game.toml:14", "`room`"),
        ("The sky", "The well", "game.toml:17", "another world"),
        ("coins = 1", "coins = 2", "game.toml:18", "never be opened"),
        ("ending = \"Wet, but out.\"", "music = 'a.toml'", "game.toml:2", "under a `[[world]]`"),
        ("\"Wet, but out.\"", "“Wet”", "game.toml:2", "straight quotes"),
        ("one.txt", "one", "game.toml:14", "did you mean one.txt"),
        ("deep/two", "deep\\two", "game.toml:19", "with `/`"),
        ("deep/two", "deep\\one", "game.toml:19", "with `/`"),
        ("coins = 1", "music = 'none.toml'", "game.toml:18", "can't read the tune"),
        ("coins = 1", "coins = -1", "game.toml:18", "whole number"),
        ("coins = 1", "palette = 'dusk'", "game.toml:18", "above the first `[[world]]`"),
        ("[\"deep/two.txt\"]", "[]", "game.toml:16", "no `levels`"),
        ("[\"deep/two.txt\"]", "[two.txt]", "game.toml:19", "quote"),
        ("ending = \"Wet, but out.\"", "id = '../up'", "game.toml:2", "letters, digits"),
        ("ending =", "ending\u{a0}=", "game.toml:2", "no-break space"),
        ("ending = ", "ending =\u{a0}", "game.toml:2", "no-break space"),
        ("[[world]]", "[world]", "game.toml:16", "double brackets"),
        ("coins = 1", "coins = '1'", "game.toml:18", "without quotes"),
        ("room = ", "from = 'Hall', room = ", "game.toml:14", "not both"),
    ];
    for (right, wrong, place, cause) in mistakes {
        assert_refused(read_sample(GAME.replace(right, wrong)), &[place, cause]);
    }
    assert_refused(read_sample(GAME.replace("\"deep/two.txt\"", &"'one.txt',".repeat(1_000))), &["the limit is 1,000"]);
}

#[test]
fn exceeding_a_limit_of_a_game_gives_an_error_that_states_the_limit() {
    let numbered_lines = |count, line: fn(usize) -> String| String::from_iter((0..count).map(line));
    for (game, limit) in [
        (format!("{GAME}#{}", " ".repeat(1 << 20)), "1 MiB"),
        (
            GAME.to_owned()
                + &numbered_lines(99, |number| format!("[[world]]\nname = '{number}'\nlevels = ['one.txt']\n")),
            "is 100",
        ),
        (GAME.to_owned() + &numbered_lines(256, |number| format!("[palettes.p{number}]\n")), "is 256"),
        (GAME.replace("Wet", &"o".repeat(2_000)), "2,000 characters"),
        (format!("needs = [{}]\n{GAME}", "'dash',".repeat(101)), "`needs`; the limit is 100"),
        (format!("optional = [{}]\n{GAME}", "'dash',".repeat(101)), "`optional`; the limit is 100"),
    ] {
        assert_refused(read_sample(game), &["game.toml:", limit]);
    }
    let run = format!("boxhop replay 2\ntuning {}\n1", "a=1 ".repeat(20_000));
    assert_refused(run.parse::<boxhop::format::Replay>(), &["replay:2", "64 KiB"]);
}

#[test]
fn an_images_path_may_have_backslashes_and_the_wrong_letter_case() {
    let home = home_with_sample();
    home.run("render sandbox -o well/deep/sky.png").ok();
    home.write("well/game.toml", format!("backdrop = 'Deep\\Sky.PNG'\n{GAME}"));
    home.run("inspect well/one.txt").ok();
}

#[test]
fn a_levels_key_depends_on_no_other_level() {
    let home = Home::new();
    for name in ["a/1.txt", "b/1.txt", "b/2.txt"] {
        home.write(name, "@G\n##");
    }
    let keys = |levels: &str| {
        home.write("game.toml", format!("name = 'Mine'\n[[world]]\nname = 'All'\nlevels = [{levels}]"));
        let game = Campaign::read(&home.path("game.toml"), &kinds::built_in(), &mut Files::default()).unwrap();
        Vec::from_iter(game.levels.into_iter().map(|listed| listed.key))
    };
    assert_eq!(keys(r"'./A\1.txt'"), ["a/1"]);
    assert_eq!(keys("'a/1.txt', 'b/1.txt', 'b/2.txt'"), ["a/1", "b/1", "b/2"]);
    assert_eq!(keys("'b/1.txt', 'b/2.txt', 'a/1.txt', 'b/2.txt'"), ["b/1", "b/2", "a/1", "b/2#2"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damaged_game_toml_causes_a_panic(game in damaged(GAME.into())) {
        assert_sound(read_sample(game).map(|game| game.levels[0].level.clone()));
    }
}
