//! What was stored with a release goes on playing. `tests/stored` is that record, and is never edited.

use std::fs;
use std::path::Path;

use crate::common;
use boxhop::format::saves::{Action, Preferences, Progress, SaveDocument};
use boxhop::format::{Files, Replay};
use boxhop::frontend::{SaveFolders, SaveStore};
use boxhop::screens::Campaign;
use boxhop::{Status, engine::Key, kinds};

/// The name, level and ghost of each level of the first release's campaign.
fn released_campaign() -> Vec<(String, String, Replay)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1/campaign");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let ghosts = paths.filter(|path| path.extension().is_some_and(|extension| extension == "replay"));
    let name = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    ghosts.map(|path| (name(&path), read(&path.with_extension("txt")), read(&path).parse().unwrap())).collect()
}

#[test]
fn the_released_ghosts_win_the_released_levels_with_the_same_checksums_unless_they_meet_a_mended_rule() {
    let campaign = released_campaign();
    assert_eq!(campaign.len(), 15);
    for (name, level, ghost) in campaign {
        let playback = ghost.play(boxhop::start(&level).unwrap().level().clone(), |_| {});
        if name == "works" {
            // Its dash at tick 457 stopped dead under a ledge, on to which he is now lifted.
            assert!(playback.report.iter().any(|line| line.contains("first differs after tick 450")));
        } else {
            assert!(!playback.differs && playback.end.status() == Status::Won, "{name}: {:?}", playback.report);
        }
    }
}

fn v2(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v2").join(name)
}

#[test]
fn a_game_opens_with_its_tune_its_palette_and_its_world_of_maps() {
    let game = Campaign::read(&v2("game/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap();
    let ([rim, caves], worlds) = (&game.levels[..], &game.outline.worlds) else { panic!("it has two levels") };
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
    let (kinds, files) = (kinds::built_in(), &mut Files::default());
    for name in ["game/ghosts/caves-west.replay", "rim.replay"] {
        assert!(fs::read_to_string(v2(name)).unwrap().starts_with("boxhop replay 2"));
        let replay = Replay::read(&v2(name), files).unwrap();
        assert!(replay.still_wins(&replay.level.as_ref().unwrap().load(&kinds, files).unwrap()), "{name}");
    }
}

#[test]
fn a_games_progress_and_the_later_settings_are_read_with_no_slip() {
    let progress = SaveDocument::<Progress>::parse(include_str!("../stored/v2/games/well/progress.toml")).unwrap();
    let settings = SaveDocument::<Preferences>::parse(include_str!("../stored/v2/settings.toml")).unwrap();
    assert!(progress.warnings.is_empty() && settings.warnings.is_empty());
    assert_eq!((progress.value.won["caves-west"].coins, progress.value.three_lives["The well"].deaths), (1, 2));
    assert_eq!(settings.value.music, 30);
    assert_eq!(settings.value.keys.keys(Action::A, &Default::default())[0], Key::Char('j'));
}

/// The game of version 2, opened by a player who has this `progress`.
fn opened_with(progress: &str) -> (common::Home, Campaign) {
    let (home, kinds) = (common::Home::new(), kinds::built_in());
    home.write("boxhop/games/well/progress.toml", progress);
    let mut game = Campaign::read(&v2("game/game.toml"), &kinds, &mut Files::default()).unwrap();
    let mut store = SaveStore::new(Some(SaveFolders { config: home.path(""), data: home.path("") }), &kinds);
    store.open_campaign(&mut game);
    assert_eq!(store.take_reports(), [""; 0]);
    (home, game)
}

#[test]
fn a_games_progress_opens_whole_before_and_after_it_is_migrated() {
    let (home, from_v2) = opened_with(include_str!("../stored/v2/games/well/progress.toml"));
    let migrated = home.read("boxhop/games/well/progress.toml");
    assert!(migrated.starts_with("version = 2"), "{migrated}");
    let (_, again) = opened_with(&migrated);
    let (_, from_v3) = opened_with(include_str!("../stored/v3/games/well/progress.toml"));
    for game in [from_v2, again, from_v3] {
        let deaths = game.levels.iter().map(|course| game.progress.won[&course.key].deaths);
        assert_eq!((Vec::from_iter(deaths), game.progress.won.len()), (vec![0, 3], 2));
        assert_eq!(game.progress.three_lives["The well"].deaths, 2);
    }
}

#[cfg(unix)]
#[test]
fn a_replay_of_format_3_finds_its_level_in_the_home_folder() {
    let home = common::Home::new();
    home.write("rim.replay", include_str!("../stored/v3/rim.replay"));
    let ran = common::Ran::from(home.command("replay rim.replay --headless").env("HOME", v2("")).output().unwrap());
    assert!(ran.ok().out.starts_with("won"));
}
