//! `boxhop export LEVEL -o FILE.tmx` writes a Tiled map that is the same level.

use boxhop::format::{LevelName, built_in_levels};

use crate::common::folder::load;
use crate::common::{Home, text};

/// A level with a slope, a pool, a kind of its own, paths, and text that XML must escape.
fn varied_level() -> String {
    let settings = "bottom = 'floor'\ngoal = 'right-edge'\ntuning.dash = true\nkinds.bat.states = 'a: hurts'\n[legend]\nb = 'bat'\n\
                    w = 'water'\nP = { kind = 'platform', path = [[2, 0], [2, -1]], size = [2, 0.5] }\n\
                    i = { kind = 'sign', text = \"<a & \\\"b\\\">\\nc\" }\n'>' = { kind = 'conveyor', speed = 2 }\n\
                    c = { kind = 'slope', left = 1, right = 0.25, ceiling = true }";
    text(settings, r"..c.P....b.. @.i../#\.... ###>>###wow# ########wHw#")
}

fn digest(home: &Home, name: &str) -> u64 {
    load(&LevelName::new(home.path(name))).unwrap().digest()
}

#[test]
fn each_built_in_level_reads_back_from_its_map_with_nothing_assumed() {
    let home = Home::new();
    for (name, text) in built_in_levels() {
        home.write("level.txt", text);
        home.run(&format!("export level.txt -o {name}.tmx")).ok();
        let map = load(&LevelName::new(home.path(format!("{name}.tmx")))).unwrap();
        assert_eq!(map.digest(), digest(&home, "level.txt"), "{name}");
        assert_eq!(map.spec().doubts, [], "{name}");
    }
    assert!(home.run("check first-steps.tmx --strict").ok().err.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn tiled_itself_opens_the_map_and_saves_the_same_level() {
    let home = Home::new();
    home.write("level.txt", varied_level());
    home.run("export level.txt -o cave.tmx").ok();
    let mut tiled = std::process::Command::new("tiled");
    tiled.args(["--export-map", "json", "--embed-tilesets", "cave.tmx", "cave.tmj"]).current_dir(home.path(""));
    crate::common::Ran::from(tiled.env("QT_QPA_PLATFORM", "offscreen").env("HOME", home.path("")).output().unwrap())
        .ok();
    assert_eq!(digest(&home, "cave.tmj"), digest(&home, "level.txt"));
    assert!(home.read("cave.tmx").contains(r#"type="platform""#));
}

#[test]
fn a_map_beside_its_text_level_leaves_that_level_alone() {
    let home = Home::new();
    home.write("cave.txt", text("tuning.run_speed = 5", "@.G ###"));
    home.run("export cave.txt -o cave.tmx").ok();
    assert_eq!(digest(&home, "cave.tmx"), digest(&home, "cave.txt"));
    home.write("cave.txt", text("tuning.run_speed = 7", "@.G ###"));
    assert_eq!(home.run("moves cave.txt --tile 60 --json").json()[0]["run_speed"].as_f64().unwrap().round(), 420.0);
}

#[test]
fn no_file_is_written_if_one_would_replace_other_work() {
    let home = Home::new();
    home.write("level.txt", "@.G\n###");
    home.write("cave.png", "my art");
    home.run("export level.txt -o cave.tmx").fails_with("may hold your own changes");
    assert!(!home.path("cave.tmx").exists() && home.read("cave.png") == "my art");
    home.run("export level.txt -o cave.tmx --force").ok();
    home.run("export level.txt -o cave.tmx").ok();
    home.run("export cave.tmx -o again.tmx").fails_with("is a map already");
    home.run("export -o game.tmx").fails_with("name one text level");
}
