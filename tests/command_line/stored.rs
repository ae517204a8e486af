//! Files that a released version wrote must go on working. `tests/stored` holds samples of them, which are never
//! edited.

use std::fs;
use std::path::Path;

use crate::common;
use boxhop::format::saves::{Action, Preferences, Progress, SaveDocument};
use boxhop::format::{Files, Replay};
use boxhop::frontend::{SaveFolders, SaveStore};
use boxhop::screens::Campaign;
use boxhop::{Status, engine::Key, kinds};

/// One level of the first release's campaign.
struct ReleasedLevel {
    name: String,
    text: String,
    ghost: Replay,
}

/// Reads each level of the first release's campaign that has a ghost.
fn released_campaign() -> Vec<ReleasedLevel> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1/campaign");
    let mut levels = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "replay") {
            levels.push(ReleasedLevel {
                name: path.file_stem().unwrap().to_string_lossy().into_owned(),
                text: fs::read_to_string(path.with_extension("txt")).unwrap(),
                ghost: fs::read_to_string(&path).unwrap().parse().unwrap(),
            });
        }
    }
    levels
}

#[test]
fn the_released_ghosts_win_the_released_levels_with_the_same_checksums_unless_they_meet_a_mended_rule() {
    let campaign = released_campaign();
    assert_eq!(campaign.len(), 15);
    for ReleasedLevel { name, text, ghost } in campaign {
        let playback = ghost.play(boxhop::start(&text).unwrap().level().clone(), |_| {});
        if name == "works" {
            // The dash at tick 457 used to stop dead at a ledge. The player is now lifted on to it.
            assert!(playback.report.iter().any(|line| line.contains("first differs") && line.contains("tick 450")));
        } else {
            assert!(!playback.differs && playback.end.status() == Status::Won, "{name}: {:?}", playback.report);
        }
    }
}

/// Returns the path of the sample `name` in `tests/stored/v2`.
fn stored_v2(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v2").join(name)
}

#[test]
fn a_released_game_opens_with_its_tune_its_palette_and_its_world_of_maps() {
    let game = Campaign::read(&stored_v2("game/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap();
    let [rim, caves] = &game.levels[..] else { panic!("the game should have two levels") };
    let worlds = &game.outline.worlds;
    assert_eq!(
        [&game.outline.id, &game.outline.ending, &rim.key, &caves.key],
        ["well", "Wet, but out.", "rim", "caves/caves.world#west"]
    );
    assert!(worlds[0].music.is_some() && worlds[1].coins == 1);
    assert_eq!(rim.level.spec().look.palette.sky, boxhop::engine::Color::hex(0x102030));
    assert_eq!((rim.level.spec().needs.len(), rim.level.spec().optional.len()), (1, 1));
    assert_eq!((caves.level.terrain().rooms().len(), caves.level.coins()), (2, 1));
    assert!(caves.ghost.still_wins(&caves.level));
}

#[test]
fn replays_of_format_2_find_their_levels_and_win() {
    let kinds = kinds::built_in();
    let files = &mut Files::default();
    for name in ["game/ghosts/caves-west.replay", "rim.replay"] {
        assert!(fs::read_to_string(stored_v2(name)).unwrap().starts_with("boxhop replay 2"));
        let replay = Replay::read(&stored_v2(name), files).unwrap();
        assert!(replay.still_wins(&replay.level.as_ref().unwrap().load(&kinds, files).unwrap()), "{name}");
    }
}

#[test]
fn released_progress_and_settings_are_read_with_no_warning() {
    let progress = SaveDocument::<Progress>::parse(include_str!("../stored/v2/games/well/progress.toml")).unwrap();
    let settings = SaveDocument::<Preferences>::parse(include_str!("../stored/v2/settings.toml")).unwrap();
    assert!(progress.warnings.is_empty() && settings.warnings.is_empty());
    assert_eq!((progress.value.won["caves-west"].coins, progress.value.three_lives["The well"].deaths), (1, 2));
    assert_eq!(settings.value.music, 30);
    assert_eq!(settings.value.keys.keys(Action::A, &Default::default())[0], Key::Char('j'));
}

/// Opens the sample game for a player whose progress file holds `progress`, and asserts that nothing is reported.
fn open_v2_game_with(progress: &str) -> (common::Home, Campaign) {
    let home = common::Home::new();
    let kinds = kinds::built_in();
    home.write("boxhop/games/well/progress.toml", progress);
    let mut game = Campaign::read(&stored_v2("game/game.toml"), &kinds, &mut Files::default()).unwrap();
    let mut store = SaveStore::new(Some(SaveFolders { config: home.path(""), data: home.path("") }), &kinds);
    store.open_campaign(&mut game);
    assert_eq!(store.take_reports(), [""; 0]);
    (home, game)
}

#[test]
fn released_progress_keeps_every_win_before_and_after_it_is_migrated() {
    let (home, from_v2) = open_v2_game_with(include_str!("../stored/v2/games/well/progress.toml"));
    let migrated = home.read("boxhop/games/well/progress.toml");
    assert!(migrated.starts_with("version = 2"), "{migrated}");
    let (_, again) = open_v2_game_with(&migrated);
    let (_, from_v3) = open_v2_game_with(include_str!("../stored/v3/games/well/progress.toml"));
    for game in [from_v2, again, from_v3] {
        let deaths = game.levels.iter().map(|listed| game.progress.won[&listed.key].deaths);
        assert_eq!((Vec::from_iter(deaths), game.progress.won.len()), (vec![0, 3], 2));
        assert_eq!(game.progress.three_lives["The well"].deaths, 2);
    }
}

#[cfg(unix)]
#[test]
fn a_replay_of_format_3_finds_its_level_in_the_home_folder() {
    let home = common::Home::new();
    home.write("rim.replay", include_str!("../stored/v3/rim.replay"));
    let ran =
        common::Ran::from(home.command("replay rim.replay --headless").env("HOME", stored_v2("")).output().unwrap());
    assert!(ran.ok().out.starts_with("won"));
}
