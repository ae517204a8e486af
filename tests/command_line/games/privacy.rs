//! A page, a replay and a message hold nothing that their author didn't mean to send.

use boxhop::engine::{Color, Image};
use boxhop::format::{Files, encode_png};
use boxhop::kinds;
use boxhop::screens::Campaign;

use super::{export_without_rust, paint};
use crate::common::{Home, Ran, text};

const WALK: &str = "@..G\n####";

/// Returns a `game.toml` that has these `settings`, and one world with these further `lines`.
fn game_toml(settings: &str, lines: &str) -> String {
    format!("name = 'Mine'\n{settings}\n[[world]]\nname = 'All'\n{lines}")
}

/// Returns a numbered colour whose bytes occur in a packed game only if an image there has that colour.
fn marker_color(number: u8) -> Color {
    Color([0xa1, number, 0xc7, 0xff])
}

/// Encodes a PNG image of one row of tiles, each 16 x 16 pixels of one of the `colors`.
fn tileset_png(colors: &[Color]) -> Vec<u8> {
    let row = colors.iter().flat_map(|&color| [color; 16]);
    let pixels = row.cycle().take(256 * colors.len()).collect();
    encode_png(&Image { size: [16 * colors.len() as u32, 16].into(), pixels }).unwrap()
}

/// Reads the game in the folder `g`.
fn read_game(home: &Home) -> Campaign {
    Campaign::read(&home.path("g/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap()
}

/// Packs the game for a page, and returns the numbers of the marker colours that are in the pack. Also asserts that
/// each level still looks the same.
fn colors_in_page(home: &Home) -> Vec<u8> {
    let game = read_game(home);
    let pack = game.pack().unwrap();
    let unpacked = Campaign::unpack(&pack, &kinds::built_in()).unwrap();
    for (listed, packed) in game.levels.iter().zip(&unpacked.levels) {
        assert!(paint(listed) == paint(packed), "{}", listed.key);
    }
    (1..20).filter(|&number| pack.windows(3).any(|bytes| bytes == &marker_color(number).0[..3])).collect()
}

/// Returns a small Tiled map with these extra `layers`. It has 7 tiles, of which the sixth is animated with the
/// seventh.
fn tiled_map(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="all" tilewidth="16" tileheight="16" tilecount="7" columns="7">
        <image source="tiles.png" width="112" height="16"/>
        <tile id="5"><animation><frame tileid="5" duration="100"/><frame tileid="6" duration="100"/></animation></tile>
        </tileset>
        <layer name="ground" width="4" height="2"><data encoding="csv">0,0,0,0,1,1,1,1</data></layer>{layers}
        <objectgroup name="things"><object name="start" x="0" y="0" width="16" height="16"/>
        <object name="goal" x="48" y="0" width="16" height="16"/></objectgroup></map>"#
    )
}

#[test]
fn a_page_holds_no_sprite_that_is_never_shown() {
    let home = Home::new();
    let sprites = "sprites.walker.image = '../private.png'\n\
                   sprites.guy = { image = 'hero.png', frame = [16, 16], frames = [0], run = [2] }\n\
                   sprites.goal = { image = 'flag.png', frame = [16, 16] }";
    home.write("g/game.toml", game_toml(sprites, "levels = ['a.txt']"));
    home.write("g/a.txt", WALK);
    home.write("private.png", tileset_png(&[marker_color(1)]));
    home.write("g/hero.png", tileset_png(&[2, 3, 4].map(marker_color)));
    home.write("g/flag.png", tileset_png(&[marker_color(5), marker_color(6), marker_color(7).faded(0.0)]));
    assert_eq!(colors_in_page(&home), [2, 4, 5, 6]);
}

#[test]
fn a_page_holds_no_unplaced_tile_and_no_invisible_layer() {
    let home = Home::new();
    let layer = |attributes: &str, tile: u32| {
        let data = format!(r#"<data encoding="csv">0,{tile},0,0,0,0,0,0</data>"#);
        format!(r#"<layer name="decoration" width="4" height="2" {attributes}>{data}</layer>"#)
    };
    let images = r#"<imagelayer name="sketch" opacity="0"><image source="sketch.png"/></imagelayer>
                    <imagelayer name="aside" offsetx="900" offsety="0"><image source="sketch.png"/></imagelayer>"#;
    home.write("g/game.toml", game_toml("", "levels = ['a.tmx', 'b.tmx']"));
    home.write("g/a.tmx", tiled_map(&(layer("visible='0'", 2) + &layer("opacity='0'", 3) + images)));
    home.write("g/b.tmx", tiled_map(&(layer("", 5) + &layer("", 6))));
    home.write("g/tiles.png", tileset_png(&[1, 2, 3, 4, 5, 6, 7].map(marker_color)));
    home.write("g/sketch.png", tileset_png(&[marker_color(8)]));
    assert_eq!(colors_in_page(&home), [1, 5, 6, 7]);
}

#[test]
fn a_page_does_not_name_a_folder_outside_the_game() {
    let home = Home::new();
    home.write("unannounced/a.txt", WALK);
    home.write("unannounced/b.txt", WALK);
    let absolute = home.path("unannounced/b.txt");
    home.write("g/game.toml", game_toml("", &format!("levels = ['../unannounced/a.txt', '{}']", absolute.display())));
    assert!(!String::from_utf8_lossy(&read_game(&home).pack().unwrap()).contains("unannounced"));
}

#[test]
fn export_names_each_file_from_outside_the_games_folder() {
    let home = Home::new();
    let settings = "backdrop = 'art/sky.png'\nsprites.walker.image = '../Pictures/private.png'";
    home.write("g/game.toml", game_toml(settings, "levels = ['levels/a.txt', '../b.txt']"));
    home.write("g/levels/a.txt", WALK);
    home.write("b.txt", WALK);
    for name in ["g/art/sky.png", "Pictures/private.png"] {
        home.write(name, tileset_png(&[marker_color(1)]));
    }
    for (input, expected) in [("g", &["private.png", "b.txt"][..]), ("g/levels/a.txt", &["private.png"])] {
        let ran = export_without_rust(&home, &format!("{input} -o page.html"));
        let named: Vec<&str> = ran.err.lines().filter_map(|line| Some(line.split_once(" is outside")?.0)).collect();
        assert_eq!(named.len(), expected.len(), "{ran:?}");
        assert!(named.iter().zip(expected).all(|(path, name)| path.ends_with(name)), "{ran:?}");
    }
}

#[test]
fn export_fails_if_a_tilesets_image_is_missing_or_damaged() {
    let home = Home::new();
    home.write("g/game.toml", game_toml("", "levels = ['a.tmx']"));
    home.write("g/a.tmx", tiled_map(""));
    for input in ["g", "g/a.tmx"] {
        export_without_rust(&home, &format!("{input} -o page.html")).fails_with("would lack some of its art");
    }
    home.write("g/tiles.png", "not an image");
    export_without_rust(&home, "g -o page.html").fails_with("would lack some of its art");
    home.write("g/tiles.png", tileset_png(&[marker_color(1)]));
    export_without_rust(&home, "g -o page.html").fails_with("needs Rust");
}

#[test]
fn an_error_shows_nothing_of_a_private_file_that_another_file_names() {
    let secrets = ["TOKEN=hunter2\n", "hunter2 = 'hunter2'\n", "@ hunter2 @\n", "<hunter2>", "{\"hunter2\": hunter2}"];
    for secret in secrets {
        let home = Home::new();
        home.write("notes.env", secret);
        home.write("g/a.txt", WALK);
        home.write("g/a.tmx", r#"<map width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../notes.env"/></map>"#);
        home.write("g/run.replay", "level \"../notes.env\"\n1,R");
        let mut results = vec![home.run("replay g/run.replay --headless"), home.run("inspect g/a.tmx")];
        for lines in [
            "levels = ['../notes.env']",
            "levels = [{ file = 'a.txt', legend = '../notes.env' }]",
            "levels = ['a.txt']\nmusic = '../notes.env'",
        ] {
            home.write("g/game.toml", game_toml("", lines));
            for command in ["check g", "check g --json", "play g", "export g -o g.html"] {
                results.push(home.run(command));
            }
        }
        for ran in results {
            let all = format!("{}{}", ran.out, ran.err);
            assert!(all.contains("notes.env") && !all.contains("hunter2"), "{ran:?}");
        }
    }
}

#[test]
fn a_mistake_in_a_real_level_outside_the_game_is_still_shown() {
    for level in ["@.?G\n####".into(), text("name = 'Shared'", "@.?G ####")] {
        let home = Home::new();
        home.write("shared.txt", level);
        home.write("g/game.toml", game_toml("", "levels = ['../shared.txt']"));
        home.run("play g").fails_with("@.?G");
    }
}

#[cfg(unix)]
#[test]
fn a_replay_that_is_saved_outside_the_home_folder_does_not_hold_the_users_name() {
    let machine = Home::new();
    machine.write("users/annabel/g/game.toml", game_toml("", "levels = ['a.txt']"));
    machine.write("users/annabel/g/a.txt", WALK);
    machine.write("users/annabel/g/a.legend.toml", "name = 'A'");
    machine.write("stick/runs/.keep", "");
    let run = |arguments: &str| -> Ran {
        machine.command(arguments).env("HOME", machine.path("users/annabel")).output().unwrap().into()
    };
    for (replay, level) in
        [("stick/runs/a.replay", "~/g/a.txt"), ("users/a.replay", "~/g/a.txt"), ("users/annabel/a.replay", "g/a.txt")]
    {
        run(&format!("check users/annabel/g --save-replay {replay}")).ok();
        let saved = machine.read(replay);
        assert!(saved.contains(&format!("level \"{level}\"")) && !saved.contains("annabel"), "{saved}");
        assert_eq!(run(&format!("replay {replay} --headless")).ok().err, "");
    }
}
