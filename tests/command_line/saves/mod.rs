//! The player's files: settings, progress and best runs.

mod best_runs;
mod builds;
mod games;
mod progress;
mod retries;
mod settings;

use std::fs;
use std::sync::Arc;

use boxhop::format::saves::{Preferences, Progress, WinRecord};
use boxhop::format::{LevelName, Replay};
use boxhop::frontend::{SaveFolders, SaveStore};
use boxhop::kinds;
use boxhop::rules::{Kinds, Level};

use crate::common::Home;

const SETTINGS: &str = "config/boxhop/settings.toml";
const PROGRESS: &str = "data/boxhop/progress.toml";

/// Opens the files in `home` as a program with these `kinds` would.
fn store_for_build(home: &Home, kinds: &Kinds) -> SaveStore {
    SaveStore::new(Some(SaveFolders { config: home.path("config"), data: home.path("data") }), kinds)
}

/// Opens the files in `home` as the stock program would.
fn new_store(home: &Home) -> SaveStore {
    store_for_build(home, &kinds::built_in())
}

/// Creates a home folder that holds one file.
fn home_with(name: &str, content: impl AsRef<[u8]>) -> Home {
    let home = Home::new();
    home.write(name, content);
    home
}

/// Starts the game, applies `edit` to its settings and saves them. Returns what the game reported to the player.
fn change_settings(home: &Home, edit: impl FnOnce(&mut Preferences)) -> Vec<String> {
    let mut store = new_store(home);
    let mut preferences = store.preferences();
    edit(&mut preferences);
    store.save_preferences(&preferences);
    store.take_reports()
}

/// Returns progress that holds one win, of the level whose key is `name`.
fn win_of(name: &str) -> Progress {
    Progress { won: [(name.into(), WinRecord { coins: 3, deaths: 1, assisted: false })].into(), ..Progress::default() }
}

/// Returns a level that is won by running right.
fn sample_level() -> Arc<Level> {
    boxhop::start("@...G\n#####").unwrap().level().clone()
}

/// Records a run of the sample level, from the input lines of a replay.
fn recorded_run(inputs: &str) -> Replay {
    let tape = inputs.parse::<Replay>().unwrap().tape;
    Replay::record(&LevelName::new("level.txt"), &boxhop::GameState::new(sample_level()), &tape)
}

/// Returns the path of the sample level's best run, with this `extension`.
fn best_run_path(extension: &str) -> String {
    format!("data/boxhop/best-{:016x}.{extension}", sample_level().digest())
}

/// Returns the length in ticks of the sample level's stored best run, if it has one.
fn best_run_ticks(store: &mut SaveStore) -> Option<u32> {
    store.best(&sample_level()).map(|best| best.tape.ticks())
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_symbolic_link_whether_its_target_is_missing_empty_or_damaged() {
    for content in [None, Some(""), Some("\0\0rubbish")] {
        let home = Home::new();
        let names = [SETTINGS.into(), PROGRESS.into(), best_run_path("replay")];
        for folder in ["config/boxhop", "data/boxhop", "synced"] {
            fs::create_dir_all(home.path(folder)).unwrap();
        }
        for (number, name) in names.iter().enumerate() {
            if let Some(content) = content {
                home.write(&format!("synced/{number}"), content);
            }
            std::os::unix::fs::symlink(format!("../../synced/{number}"), home.path(name)).unwrap();
        }
        change_settings(&home, |preferences| preferences.volume = 10);
        new_store(&home).save_progress(&win_of("dash"));
        new_store(&home).save_best(&sample_level(), &recorded_run("60,R"));

        let mut store = new_store(&home);
        assert_eq!((store.preferences().volume, store.progress()), (10, win_of("dash")));
        assert!(store.best(&sample_level()).is_some() && names.iter().all(|name| home.path(name).is_symlink()));
        if let Some(rubbish) = content.filter(|content| !content.is_empty()) {
            assert!(names.iter().all(|name| home.read(&format!("{name}.damaged-1")) == rubbish));
        }
    }
}

#[test]
fn a_replay_tells_a_built_in_level_from_a_file_of_the_same_name() {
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
