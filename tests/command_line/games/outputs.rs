//! No output destroys a file that a game uses, or anything else of the user's.

use std::fs;

use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;

use super::export_without_rust;
use crate::common::{Home, text};

const WALK: &str = "@..G\n####";
/// A level with a pit that the player can't get out of.
const PIT: &str = "@........G\n####...###\n####...###\n####...###\n####...###\n####...###\n####...###\n##########";

/// Encodes a small white image.
fn white_png() -> Vec<u8> {
    encode_png(&Image { size: [16, 16].into(), pixels: vec![Color::WHITE; 256] }).unwrap()
}

/// Returns a `game.toml` of one world, whose list of levels is `levels`.
fn game_toml(levels: &str) -> String {
    format!("name = 'Mine'\n[[world]]\nname = 'All'\nlevels = [{levels}]")
}

#[test]
fn an_image_that_another_level_uses_is_replaced_only_by_force() {
    let with_hero = |path: &str| text(&format!("sprites.guy.image = '{path}'"), "@G ##");
    let map = r#"<map><tileset firstgid="1" source="../../../../sets/x/y/cave.tsx"/></map>"#;
    let tileset = r#"<tileset><image source="../../../g/art/hero.png"/></tileset>"#;
    // Each set of files uses `g/art/hero.png` in a different way.
    let users: [&[(&str, String)]; 6] = [
        &[("g/b.txt", with_hero("art/hero.png"))],
        &[("g/b.txt", with_hero(r"Art\Hero.PNG").replace("@G", "@?"))],
        &[("g/more/b.txt", with_hero("../art/hero.png"))],
        &[("g/game.toml", game_toml("'w/x/y/b.level'")), ("g/w/x/y/b.level", with_hero("../../../art/hero.png"))],
        &[
            ("g/game.toml", game_toml("'w/x/y/b.txt'")),
            ("g/w/x/y/b.txt", WALK.into()),
            ("g/w/x/y/b.legend.toml", "backdrop = '../../../art/hero.png'".into()),
        ],
        &[
            ("g/game.toml", game_toml("'w/x/y/b.tmx'")),
            ("g/w/x/y/b.tmx", map.into()),
            ("sets/x/y/cave.tsx", tileset.into()),
        ],
    ];
    for files in users {
        let home = Home::new();
        home.write("g/a.txt", WALK);
        home.write("g/art/hero.png", white_png());
        for (name, content) in files {
            home.write(name, content);
        }
        for command in ["check g/a.txt --map", "playtest g/a.txt --map", "render g/a.txt -o"] {
            home.run(&format!("{command} g/art/hero.png")).fails_with("uses this file");
        }
        assert_eq!(fs::read(home.path("g/art/hero.png")).unwrap(), white_png());
        home.run("check g/a.txt --map g/art/hero.png --force").ok();
        assert_ne!(fs::read(home.path("g/art/hero.png")).unwrap(), white_png());
    }
}

#[test]
fn an_image_that_is_only_mentioned_is_replaced_and_an_input_never_is() {
    let home = Home::new();
    home.write("a.txt", text("backdrop = 'sky.png' # Draw this with --map 'map.png'", "@G ##"));
    home.write("notes.txt", "See \"map.png\".");
    home.write("map.png", white_png());
    home.write("sky.png", white_png());
    home.run("check a.txt --map map.png").ok();
    home.run("check a.txt --map sky.png --force").fails_with("one of the inputs");
}

#[test]
fn a_read_only_file_is_replaced_only_by_force() {
    for (command, name) in [
        ("check a.txt --map", "out.png"),
        ("render a.txt -o", "out.png"),
        ("check a.txt --save-replay", "out.replay"),
        ("play a.txt --record", "out.replay"),
        ("export a.txt -o", "out.html"),
        ("inspect a.txt --write-legend --legend", "out.toml"),
    ] {
        let home = Home::new();
        home.write("a.txt", WALK);
        home.write(name, "");
        let mut permissions = home.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(home.path(name), permissions).unwrap();
        home.run(&format!("{command} {name}")).fails_with("read-only");
        assert_eq!(home.read(name), "");
        if cfg!(unix) && command.starts_with("check") {
            home.run(&format!("{command} {name} --force")).ok();
            assert_ne!(fs::read(home.path(name)).unwrap(), b"");
        }
    }
}

#[test]
fn export_replaces_its_own_page_but_not_one_that_was_written_by_hand() {
    let home = Home::new();
    home.write("a.txt", WALK);
    home.write("index.html", "<h1>My games</h1>");
    home.write("game.html", include_str!("../../../src/page/page.html"));
    let export = |arguments: &str| export_without_rust(&home, &format!("a.txt -o {arguments}"));
    export("index.html").fails_with("isn't a page that boxhop exported");
    export("index.html --force").fails_with("needs Rust");
    export("game.html").fails_with("needs Rust");
}

#[test]
fn a_levels_ghost_is_replaced_by_its_own_run_but_not_by_another_levels() {
    let home = Home::new();
    home.write("g/game.toml", game_toml("'a.txt', 'b.txt'"));
    home.write("g/a.txt", WALK);
    home.write("g/b.txt", WALK);
    home.write("g/ghosts/a.replay", "");
    // The second time, the file is already this level's ghost.
    for _ in 0..2 {
        home.run("check g/a.txt --save-replay g/ghosts/a.replay").ok();
    }
    home.run("check g/b.txt --save-replay g/ghosts/a.replay").fails_with("is the ghost of");
    let refusal = home.run("check g/b.txt --save-replay g/ghosts/a.replay").err;
    assert!(refusal.contains("a.txt") && !refusal.contains(".."), "{refusal}");
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_play() {
    let home = Home::new();
    home.run(&format!("play sandbox --record {}.replay", "long".repeat(100))).fails_with("can't write it");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("gone/run.replay", home.path("link.replay")).unwrap();
        home.run("play sandbox --record link.replay").fails_with("can't write it");
    }
}

#[test]
fn saving_replays_removes_the_stale_ones_of_that_level_and_no_others() {
    let home = Home::new();
    home.write("pit.txt", PIT);
    home.write("other/pit.txt", PIT);
    home.run("playtest pit.txt other/pit.txt --save-replays found --budget 600");
    home.write("found/pit-1-keep.replay", home.read("found/pit-1-trap.replay"));
    home.write("found/pit-9-trap.replay", "30,R");
    home.write("pit.txt", WALK);
    home.run("playtest pit.txt --save-replays found --budget 600").ok();
    let mut left: Vec<_> = fs::read_dir(home.path("found")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    let expected = ["1-keep", "1-route", "3-trap", "4-route", "9-trap"].map(|name| format!("pit-{name}.replay"));
    assert_eq!(left, expected.map(std::ffi::OsString::from));
}
