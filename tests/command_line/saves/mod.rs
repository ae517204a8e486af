//! The player's files: as people edit them, as two copies of the game share them, and as other builds leave them alone.

mod games;
mod retries;

use std::fs;
use std::sync::Arc;

use crate::common::{Home, seeded};
use boxhop::engine::{Key, KeyboardLayout};
use boxhop::format::saves::{Action, Preferences, Progress, SaveDocument, WinRecord};
use boxhop::format::{LevelName, Replay};
use boxhop::frontend::{SaveFolders, SaveStore};
use boxhop::rules::{Kind, Kinds, Level, Part, RULES_VERSION};
use boxhop::{Entity, Scene, kinds, update_guy};
use proptest::prelude::*;

const SETTINGS: &str = "config/boxhop/settings.toml";
const PROGRESS: &str = "data/boxhop/progress.toml";

fn store_of(home: &Home, kinds: &Kinds) -> SaveStore {
    SaveStore::new(Some(SaveFolders { config: home.path("config"), data: home.path("data") }), kinds)
}

fn store(home: &Home) -> SaveStore {
    store_of(home, &kinds::built_in())
}

fn home_with(name: &str, content: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    home.write(name, content);
    home
}

/// Starts the game, changes its settings, and gives what it reported.
fn change(home: &Home, change: impl FnOnce(&mut Preferences)) -> Vec<String> {
    let mut store = store(home);
    let mut preferences = store.preferences();
    change(&mut preferences);
    store.save_preferences(&preferences);
    store.take_reports()
}

fn win_of(name: &str) -> Progress {
    Progress { won: [(name.into(), WinRecord { coins: 3, deaths: 1, assisted: false })].into(), ..Progress::default() }
}

mod settings {
    use super::*;

    #[test]
    fn two_copies_keep_each_others_changes() {
        let home = Home::new();
        let [mut first, mut second] = [store(&home), store(&home)];
        let [mut one, mut other] = [first.preferences(), second.preferences()];
        (one.volume, one.frame_cap) = (20, Some(30));
        one.keys.bind(Action::Jump, Key::Tab, &KeyboardLayout::default());
        first.save_preferences(&one);
        other.ghost = false;
        other.keys.bind(Action::Dash, Key::Control, &KeyboardLayout::default());
        second.save_preferences(&other);
        one.frame_cap = None;
        first.save_preferences(&one);

        one.ghost = false;
        one.keys.bind(Action::Dash, Key::Control, &KeyboardLayout::default());
        assert_eq!(store(&home).preferences(), one);
    }

    #[test]
    fn a_change_touches_only_its_own_value() {
        let typed = "# mine\nversion = 1\n\nvolume   = 40  # at night\ntheme = 'dark'\nghost: no\n\n[keys]\n# left hand\n\
                     jump = [\n  'tab', # easy\n]\n# the end\n";
        for typed in [typed.to_owned(), typed.replace('\n', "\r\n")] {
            let home = home_with(SETTINGS, &typed);
            assert_eq!(change(&home, |preferences| preferences.volume = 90).len(), 2);
            assert_eq!(home.read(SETTINGS), typed.replace("40", "90"));
        }
    }

    #[test]
    fn a_setting_that_goes_leaves_its_comments() {
        let reset = |typed: &str| {
            let home = home_with(SETTINGS, typed);
            change(&home, |preferences| *preferences = Preferences::default());
            home.read(SETTINGS)
        };
        let typed = "version = 1\n# old screen\nframe_cap = 50 # PAL\n[keys]\n# mine\njump = [\n'tab', # easy\n]\n";
        assert_eq!(reset(typed), "version = 1\n# old screen\n# PAL\n[keys]\n# mine\n# easy\n");
        assert_eq!(reset("version = 1\nkeys = {jump = ['tab']} # mine\n"), "version = 1\nkeys = {} # mine\n");
    }

    #[test]
    fn a_slip_is_named_with_its_line_and_costs_nothing_else() {
        let slips = [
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
        for slip in slips {
            let home = home_with(SETTINGS, format!("version = 1\ngame_speed = 80\n{slip}\nshake = false\n"));
            let expected = Preferences { game_speed: 80, shake: false, ..Preferences::default() };
            let reports = change(&home, |preferences| {
                assert_eq!(*preferences, expected, "{slip}");
                preferences.full_screen = true;
            });
            assert!(matches!(&reports[..], [only] if only.contains("settings.toml:3: ")), "{slip}: {reports:?}");
            assert!(home.read(SETTINGS).contains(&format!("\n{slip}\n")), "{slip}");

            change(&home, |preferences| preferences.volume = 10);
            assert_eq!(store(&home).preferences(), Preferences { volume: 10, full_screen: true, ..expected }, "{slip}");
        }
    }

    #[test]
    fn a_key_in_other_letters_is_named_used_and_changed_in_place() {
        let home = home_with(SETTINGS, "version = 1\nVolume = 40\nfull-screen = true\n[Keys]\nJump = ['tab']\n");
        let reports = change(&home, |preferences| {
            assert_eq!((preferences.volume, preferences.full_screen), (40, true));
            assert_eq!(preferences.keys.keys(Action::Jump, &KeyboardLayout::default()), [Key::Tab]);
            preferences.volume = 50;
        });
        assert!(reports.len() == 4 && reports[0].ends_with(":2: `Volume` is taken to be `volume`"), "{reports:?}");
        assert!(home.read(SETTINGS).starts_with("version = 1\nVolume = 50\nfull-screen = true\n[Keys]"));
    }

    #[test]
    fn a_value_in_quotes_or_with_a_point_is_named_and_used() {
        let stored =
            SaveDocument::<Preferences>::parse("volume = '40'\ngame_speed = 80.0\nghost = 'False'\nframe_cap = 59.9");
        let SaveDocument { value, warnings: slips, .. } = stored.unwrap();
        assert_eq!(value, Preferences { volume: 40, game_speed: 80, ghost: false, ..Preferences::default() });
        assert_eq!(slips.len(), 4);
    }

    #[test]
    fn no_break_spaces_are_spaces() {
        assert_eq!(SaveDocument::<Preferences>::parse("volume\u{a0}=\u{a0}40").unwrap().value.volume, 40);
    }

    #[test]
    fn a_bad_key_costs_neither_its_neighbours_nor_its_move() {
        let typed = "[keys]\njump = [\n'tab',\n'nonesuch',\n]\ndash = [7]\nfly = ['up']\nleft = ['control']\n";
        let stored = SaveDocument::<Preferences>::parse(typed).unwrap();
        assert_eq!(stored.warnings.iter().map(|slip| slip.line).collect::<Vec<_>>(), [4, 6, 7]);
        let keys = [Action::Jump, Action::Dash, Action::Left]
            .map(|action| stored.value.keys.keys(action, &KeyboardLayout::default()));
        assert_eq!(
            keys,
            [
                vec![Key::Tab],
                Preferences::default().keys.keys(Action::Dash, &KeyboardLayout::default()),
                vec![Key::Control]
            ]
        );
    }

    #[test]
    fn a_file_opens_as_any_editor_saves_it() {
        let typed = "# leise, für abends\nvolume = 40\nghost = false";
        let utf_16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{typed}").encode_utf16().flat_map(bytes).collect();
        let texts = [typed.into(), format!("\u{feff}{typed}"), typed.replace('\n', "\r\n"), typed.replace('\n', "\r")];
        for bytes in texts.map(String::into_bytes).into_iter().chain([u16::to_le_bytes, u16::to_be_bytes].map(utf_16)) {
            let home = home_with(SETTINGS, bytes);
            assert_eq!(change(&home, |preferences| preferences.volume += 10), [""; 0]);
            assert!(home.read(SETTINGS).lines().take(3).eq(typed.replace("40", "50").lines()));
        }
    }

    #[test]
    fn bytes_that_arent_utf_8_are_kept_in_a_copy() {
        let typed = b"# f\xfcr abends\nvolume = 40\n";
        let home = home_with(SETTINGS, typed);
        assert_eq!(change(&home, |preferences| preferences.volume += 10).len(), 1);
        assert_eq!(store(&home).preferences().volume, 50);
        assert_eq!(fs::read(home.path(format!("{SETTINGS}.damaged-1"))).unwrap(), typed);
    }

    #[test]
    fn a_change_that_couldnt_be_saved_goes_with_the_next() {
        let home = home_with(SETTINGS, "version = 1");
        let mut game = store(&home);
        let quiet = Preferences { volume: 0, ..game.preferences() };
        fs::create_dir(home.path("config/boxhop/.lock")).unwrap();
        game.save_preferences(&quiet);
        assert_eq!(game.take_reports().len(), 1);
        fs::remove_dir(home.path("config/boxhop/.lock")).unwrap();
        let calm = Preferences { shake: false, ..quiet };
        game.save_preferences(&calm);
        assert_eq!(store(&home).preferences(), calm);
    }

    #[rustfmt::skip]
    const LINES: [&str; 24] = [
        "", "# note", "version = 1", "volume = 40", "Volume = 30", "volume = loud", "volume = 'x'", "frame_cap = 60",
        "[keys]", "[Keys]", "[keys", "[[keys]]", "[volume]", "[keys.jump]", "keys = { dash = ['tab'] }", "keys = 1",
        "keys.jump = ['tab']", "jump = ['up', 3]", "jump = [", "]", "'tab',", "name = '''", "[other]", "volume.x = 1",
    ];

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn whatever_was_typed_a_change_is_read_back_and_comments_stay(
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
}

mod progress {
    use super::*;

    #[test]
    fn one_bad_entry_loses_no_other_and_what_is_unknown_stays() {
        let typed = "version = 1\nplayer = 'Ada'\n\n[won.springs] # at last\ncoins = 'six'\ndeaths = 2\nstars = 3\n\n\
                     [won.ferry\ncoins = 9\nassisted = false\n\n[won.watch]\ncoins = 4\ndeaths = 0\nassisted = false\n";
        let home = home_with(PROGRESS, typed);
        let mut game = store(&home);
        let mut progress = game.progress();
        assert_eq!(progress.won["springs"], WinRecord { coins: 0, deaths: 2, assisted: true });
        assert_eq!((progress.won["watch"].coins, progress.won.len(), game.take_reports().len()), (4, 2, 4));

        game.save_progress(&win_of("dash"));
        assert!(
            home.read(PROGRESS).starts_with(&typed.replace("version = 1", "version = 2")),
            "{}",
            home.read(PROGRESS)
        );
        game.save_progress(&win_of("springs"));
        game.save_progress(&win_of("ferry"));
        ["dash", "springs", "ferry"].into_iter().for_each(|name| progress.merge(&win_of(name)));
        assert_eq!(store(&home).progress(), progress);
    }

    #[test]
    fn a_win_is_added_however_the_tables_are_typed() {
        for typed in ["won = { swarm = { coins = 1 } }", "won.swarm.coins = 1", "[won]\nswarm = { coins = 1 }"] {
            let home = home_with(PROGRESS, typed);
            let mut earned = win_of("dash");
            earned.merge(&win_of("swarm"));
            store(&home).save_progress(&earned);
            assert_eq!(store(&home).progress(), earned, "{typed}");
        }
    }
}

fn level() -> Arc<Level> {
    boxhop::start("@...G\n#####").unwrap().level().clone()
}

fn run(inputs: &str) -> Replay {
    let tape = inputs.parse::<Replay>().unwrap().tape;
    Replay::record(&LevelName::new("level.txt"), &boxhop::GameState::new(level()), &tape)
}

fn best_name(extension: &str) -> String {
    format!("data/boxhop/best-{:016x}.{extension}", level().digest())
}

fn best_ticks(store: &mut SaveStore) -> Option<u32> {
    store.best(&level()).map(|best| best.tape.ticks())
}

mod bests {
    use super::*;

    #[test]
    fn one_from_other_rules_stays_the_best_while_its_checksums_agree() {
        let old = run("60,R").to_string().replace(&format!("rules {RULES_VERSION}"), "rules 0");
        let home = home_with(&best_name("replay"), &old);
        store(&home).save_best(&level(), &run("9\n60,R"));
        assert_eq!(best_ticks(&mut store(&home)), Some(run("60,R").tape.ticks()));
        assert_eq!(home.read(&best_name("replay")), old);
    }

    #[test]
    fn one_that_no_longer_replays_is_not_raced_blocks_no_other_and_is_kept() {
        let (home, slow) = (Home::new(), run("9\n60,R"));
        let win = run("60,R").to_string();
        let stale = [win.replace(",R", ",L"), win.replace(",R", ",R,D"), run("5,R").to_string()];
        for (number, old) in (1..).zip(&stale) {
            home.write(&best_name("replay"), old);
            let mut game = store(&home);
            assert_eq!((best_ticks(&mut game), &home.read(&best_name("replay"))), (None, old));
            game.save_best(&level(), &slow);
            assert_eq!(best_ticks(&mut game), Some(slow.tape.ticks()));
            assert!(game.take_reports()[0].ends_with(&format!(".old-{number}.replay")));
        }
        assert_eq!([1, 2, 3].map(|number| home.read(&best_name(&format!("old-{number}.replay")))), stale);
    }
}

#[cfg(unix)]
#[test]
fn links_stay_whether_they_lead_to_a_file_to_nothing_or_to_rubbish() {
    for content in [None, Some(""), Some("\0\0rubbish")] {
        let (home, names) = (Home::new(), [SETTINGS.into(), PROGRESS.into(), best_name("replay")]);
        for folder in ["config/boxhop", "data/boxhop", "synced"] {
            fs::create_dir_all(home.path(folder)).unwrap();
        }
        for (number, name) in names.iter().enumerate() {
            content.into_iter().for_each(|content| home.write(&format!("synced/{number}"), content));
            std::os::unix::fs::symlink(format!("../../synced/{number}"), home.path(name)).unwrap();
        }
        change(&home, |preferences| preferences.volume = 10);
        store(&home).save_progress(&win_of("dash"));
        store(&home).save_best(&level(), &run("60,R"));

        let mut game = store(&home);
        assert_eq!((game.preferences().volume, game.progress()), (10, win_of("dash")));
        assert!(game.best(&level()).is_some() && names.iter().all(|name| home.path(name).is_symlink()));
        if let Some(rubbish) = content.filter(|content| !content.is_empty()) {
            assert!(names.iter().all(|name| home.read(&format!("{name}.damaged-1")) == rubbish));
        }
    }
}

mod builds {
    use super::*;

    pub fn shielded(guy: Entity, scene: &mut Scene) -> Entity {
        scene.mail.hurt = false;
        update_guy(guy, scene)
    }

    fn heavy(guy: Entity, scene: &mut Scene) -> Entity {
        scene.mail.bounce = None;
        update_guy(guy, scene)
    }

    fn inert(name: &'static str) -> Kind {
        Kind::new(name, &[], |place| Ok(Part::new(place.standing([1.0, 1.0]), |it, _| it, |_, _| {})))
    }

    #[test]
    fn one_that_replaces_the_guy_or_a_kind_has_its_own_wins_and_the_players_settings() {
        let home = Home::new();
        change(&home, |preferences| preferences.volume = 10);
        let replaced = [kinds::guy(shielded), kinds::guy(heavy), inert("walker"), inert("sentry")];
        let builds = || [kinds::built_in()].into_iter().chain(replaced.clone().map(|it| kinds::built_in().with(it)));
        let own_run = |number: usize| run(&format!("{}\n60,R", number + 1));
        for (number, kinds) in builds().enumerate() {
            store_of(&home, &kinds).save_progress(&win_of(&number.to_string()));
            store_of(&home, &kinds).save_best(&level(), &own_run(number));
        }
        for (number, kinds) in builds().enumerate() {
            let mut game = store_of(&home, &kinds);
            assert_eq!((game.progress(), game.preferences().volume), (win_of(&number.to_string()), 10));
            assert_eq!(best_ticks(&mut game), Some(own_run(number).tape.ticks()));
        }
    }

    #[test]
    fn the_name_of_its_folder_is_part_of_the_stored_format() {
        let home = Home::new();
        store_of(&home, &kinds::built_in().with(kinds::guy(shielded))).save_progress(&win_of("dash"));
        let folder = fs::read_dir(home.path("data/boxhop/builds")).unwrap().next().unwrap().unwrap();
        assert!(folder.file_name().to_string_lossy().starts_with("command_line-"), "{folder:?}");
    }

    #[test]
    fn one_that_only_adds_a_kind_shares_the_stock_games() {
        let home = home_with(PROGRESS, include_str!("../../stored/v1/progress.toml"));
        assert!(store_of(&home, &kinds::built_in().with(inert("statue"))).progress().won.contains_key("first-steps"));
    }
}

#[test]
fn a_replay_says_whether_its_level_is_built_in_whatever_files_there_are() {
    let home = home_with("dash", "@.G\n###");
    home.write("built-in.replay", include_str!("../../../assets/ghosts/dash.replay"));
    assert!(home.run("replay built-in.replay --headless").ok().out.starts_with("won"));

    home.run("check dash --save-replay file.replay").ok();
    home.run("replay file.replay --headless").ok();
    fs::remove_file(home.path("dash")).unwrap();
    home.run("replay file.replay --headless").fails_with("no such file");

    home.write("lost.replay", "built-in \"dsah\"\n1,R");
    home.run("replay lost.replay --headless").fails_with("unknown built-in level");
}
