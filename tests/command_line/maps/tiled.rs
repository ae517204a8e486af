//! Tiled's files, in every form.

use std::{fs, io::Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use boxhop::format::{Files, LevelName};
use boxhop::kinds;
use proptest::prelude::*;

use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, load, savings, seeded};
use crate::common::{Home, Ran};
use crate::maps::{fixture, object_layer, read, read_on_floor, things, tile_layer, tmx};

const CAVE: &str = "............ ............ ...H==...... ...H........ ...H........ ######^^^###";
const CAVE_THINGS: [&str; 4] = [
    "goal 11,3 1x2",
    "coin 4,1 1x1",
    "platform 6,2 2x0.5 path=[[2,0],[2,-1]] period=2.5 size=[2,0.5]",
    r#"director 0,4 1x1 script="say Grüße & welcome\nwait 1""#,
];
const EXPORTS: [&str; 6] = ["xml.tmx", "base64.tmx", "gzip.tmx", "zstd.tmx", "array.tmj", "zlib-embedded.json"];

fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn folder_with_parts() -> Folder {
    let folder = Folder::new();
    ["parts/rock.tsx", "parts/gem.tx"].iter().for_each(|name| _ = folder.write(name, text(name)));
    folder
}

fn cave_digest() -> u64 {
    load(&LevelName::new(fixture("cave.tmx"))).unwrap().digest()
}

fn packed_layer(side: usize, compression: &str, bytes: &[u8]) -> String {
    let data =
        format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, BASE64_STANDARD.encode(bytes));
    format!(r#"<layer name="Ground" width="{side}" height="{side}">{data}</layer>"#)
}

#[test]
fn every_syntax_and_encoding_gives_one_level() {
    for name in EXPORTS.map(|name| format!("from-tiled/{name}")).into_iter().chain(["cave.tmx".into()]) {
        let level = load(&LevelName::new(fixture(&name))).unwrap();
        assert_eq!((grid(&level).as_str(), level.start().to_array()), (CAVE, [1, 4]), "{name}");
        assert_eq!(things(&level), CAVE_THINGS, "{name}");
    }
}

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    let folder = folder_with_parts();
    for (from, to) in [("cave.tmx", "Höhle 1.TMX"), ("from-tiled/array.tmj", "in/cave.Json")] {
        for bytes in savings(&text(from)) {
            assert_eq!(folder.load(to, bytes).unwrap().digest(), cave_digest(), "{to}");
        }
    }
}

#[test]
fn a_tool_may_rewrite_whole_numbers_as_decimals_or_text() {
    for rewritten in [":6.0,", ":\"6\","] {
        let json = text("from-tiled/infinite.tmj").replace(":6,", rewritten);
        let as_xml = load(&LevelName::new(fixture("from-tiled/infinite.tmx"))).unwrap();
        assert_eq!(folder_with_parts().load("in/cave.tmj", json).unwrap().digest(), as_xml.digest());
    }
    assert!(grid(&read(&tile_layer("Ground", "1.0,0.0,0,0,0,1"), "").unwrap()).ends_with(" #....#"));
}

#[test]
fn tilesets_and_templates_may_be_json() {
    let folder = Folder::new();
    folder.write("parts/rock.tsj", text("from-tiled/rock.tsj"));
    let template = r#"{"type":"template","tileset":{"firstgid":1,"source":"rock.tsj"},"object":{"gid":4}}"#;
    folder.write("parts/gem.tj", template);
    let map = text("cave.tmx").replace("rock.tsx", "rock.tsj").replace("gem.tx", "gem.tj");
    assert_eq!(folder.load("cave.tmx", map).unwrap().digest(), cave_digest());
}

#[test]
fn an_object_overrides_its_template_whose_tile_has_the_maps_number() {
    let folder = folder_with_parts();
    let map = text("cave.tmx").replace(r#"gem.tx" x="64""#, r#"gem.tx" width="32" x="64""#);
    folder.write("cave.legend.toml", "[legend]\n'tile:6' = 'key'");
    assert_eq!(things(&folder.load("cave.tmx", map).unwrap())[1], "key 4,1 2x1");
}

#[test]
fn a_layer_without_data_is_empty() {
    for blank in ["", "<data/>", "<data encoding=\"csv\">\n</data>", "<data encoding=\"base64\" compression=\"zlib\"/>"]
    {
        let level = read_on_floor(&format!(r#"<layer name="Walls" width="6" height="4">{blank}</layer>"#), "").unwrap();
        assert_eq!(grid(&level), "...... ...... ...... ######", "{blank}");
    }
    let json = r#"{"width":1,"height":2,"tilewidth":8,"tileheight":8,"layers":[{"type":"tilelayer","name":"Walls"},
        {"type":"tilelayer","name":"Lava","data":null},{"type":"tilelayer","name":"Ground","width":1,"height":2,"data":[0,1]}]}"#;
    assert_eq!(grid(&Folder::new().load("map.tmj", json).unwrap()), ". #");
}

#[test]
fn a_point_with_no_members_is_zero() {
    let across = r#"<item type="class"><properties><property name="x" value="2"/></properties></item>"#;
    let platform = |items: &str| {
        let ways = format!(r#"<property name="Path" type="list">{items}</property><property name="to" type="class"/>"#);
        let object = format!(r#"<object type="platform"><properties>{ways}</properties></object>"#);
        read_on_floor(&object_layer("a", &object), "")
    };
    let level = platform(&format!(r#"{across}<item type="class"/>{across}"#)).unwrap();
    assert_eq!(things(&level), ["platform 0,0 1x1 path=[[2,0],[0,0],[2,0]] to=[0,0]"]);
    assert_refused(platform(&format!(r#"{across}<item value="1,1"/>"#)), &["`path` mixes text with points"]);
}

#[test]
fn no_output_replaces_a_file_that_the_map_or_its_parts_name() {
    let home = Home::new();
    home.write("parts/set.tsj", r#"{"image": "..\\art\\sheet.png", "tiles": [{"id": 0, "image": "tile.png"}]}"#);
    home.write("parts/gem.tx", r#"<template><tileset firstgid="1" source="gems.tsx"/><object gid="1"/></template>"#);
    home.write("parts/gems.tsx", r#"<tileset><image source="gems.gif"/></tileset>"#);
    let parts = r#"<tileset firstgid="1" source="parts/set.tsj"/><group><imagelayer><image source="sky.png"/></imagelayer>
        <imagelayer><image source="unmade.png"/></imagelayer></group><objectgroup><object template="parts/gem.tx"/></objectgroup>"#;
    home.write("map.tmx", tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + parts)));
    home.write("run.replay", "1");
    for (command, image) in [
        ("render map.tmx -o", "art/sheet.png"),
        ("render map.tmx -o", "parts/../parts/tile.png"),
        ("check map.tmx --map", "sky.png"),
        ("render run.replay --level map.tmx -o", "parts/gems.gif"),
    ] {
        home.write(image, "art");
        home.run(&format!("{command} {image}")).fails_with("one of the inputs");
        assert_eq!(home.read(image), "art");
    }
    home.run("check map.tmx --save-replay unmade.png").fails_with("the map names this file");
}

#[test]
#[cfg(unix)]
fn a_tileset_is_found_from_a_linked_folder_by_either_of_its_paths() {
    for tileset in ["game/set.tsx", "disk/set.tsx"] {
        let home = Home::new();
        home.write(tileset, "<tileset/>");
        home.write("game/.keep", "");
        let parts = r#"<tileset firstgid="1" source="../set.tsx"/>"#;
        home.write("disk/maps/map.tmx", tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + parts)));
        home.write("disk/maps/map.legend.toml", "goal = 'right-edge'");
        let link = home.path("game/maps");
        std::os::unix::fs::symlink("../disk/maps", &link).unwrap();
        for replay in ["run.replay", "game/maps/run.replay"] {
            home.run(&format!("check game/maps/map.tmx --save-replay {replay}")).ok();
            home.run(&format!("replay {replay} --headless")).ok();
        }
        Ran::from(home.command("check map.tmx").current_dir(&link).env("PWD", &link).output().unwrap()).ok();
    }
}

#[test]
fn early_maps_read() {
    let json = r#"{"version":1,"width":3,"height":2,"tilewidth":8,"tileheight":8,"properties":{"music":"a"},
        "tilesets":[{"firstgid":1,"tiles":{"0":{"type":"ladder"}},"tileproperties":{"1":{"solid":"true"}}}],
        "layers":[{"type":"tilelayer","name":"a","width":3,"height":2,"data":[0,0,1,2,2,2]},
        {"type":"objectgroup","name":"b","objects":[{"type":"walker","x":8,"y":0,"width":8,"height":8,"properties":{"speed":"2"}}]}]}"#;
    let level = Folder::new().load("map.json", json).unwrap();
    assert_eq!((grid(&level), things(&level)), ("..H ###".into(), vec!["walker 1,0 1x1 speed=2".into()]));
    assert_noted(&level, &["map's own properties", "`music`"]);
    let xml = format!(r#"<!DOCTYPE map SYSTEM "map.dtd">{}"#, tmx(&tile_layer("Ground", "1,0,0,0,0,1")));
    assert!(grid(&Folder::new().load("map.tmx", xml).unwrap()).ends_with(" #....#"));
}

#[test]
fn the_later_of_two_tilesets_owns_an_id_and_four_bits_are_flags() {
    let tilesets = r#"<tileset firstgid="1"><tile id="0" type="lava"/></tileset><tileset firstgid="1"><tile id="0" class="wall"/></tileset>"#;
    let level = read(&format!("{tilesets}{}", tile_layer("a", "1,268435457,4026531841,4026531840,0,0")), "").unwrap();
    assert!(grid(&level).ends_with(" ###..."));
}

#[test]
fn every_file_is_watched_even_when_it_is_missing() {
    let folder = Folder::new();
    let name = LevelName::new(folder.write("cave.tmx", text("cave.tmx")));
    for (missing, place) in [("parts/rock.tsx", "cave.tmx:6:24"), ("parts/gem.tx", "cave.tmx:27:18")] {
        let mut files = Files::default();
        assert_refused(name.load(&kinds::built_in(), &mut files), &[place, "can't read", missing]);
        assert!(files.paths.contains(&folder.write(missing, text(missing))));
    }
    assert!(load(&name).is_ok());
}

#[test]
fn near_misses_name_the_place_and_the_cause() {
    let folder = folder_with_parts();
    let cases = [
        (",0,3,3,3\n", "\n", &["cave.tmx:8:3", "`Höhle` is too short", "68 of its 12 x 6"][..]),
        (",3,3,3\n", ",3,3,3,3\n", &["too long"]),
        ("0,4,5,5", "0,4,x,5", &["`x` as its cell 29"]),
        ("\"csv\"", "\"hex\"", &["encoding `hex`"]),
        ("\"csv\"", "\"base64\"", &["isn't base64"]),
        ("orthogonal", "isometric", &["cave.tmx:2:20", "isometric", "`Höhle`", "legend"]),
        ("tilewidth=\"16\" tileheight=\"16\" inf", "tilewidth=\"0\" tileheight=\"16\" inf", &["`tilewidth` must be"]),
        ("x=\"176\"", "x=\"far\"", &["cave.tmx:26:30", "`x` must be a number"]),
        ("</map>", "", &["bad XML"]),
        ("</group>\n <obj", "</grp>\n <obj", &["cave.tmx:23:2", "bad XML"]),
        ("rock.tsx", "gem.tx", &["gem.tx:2:1", "isn't one"]),
    ];
    for (from, to, parts) in cases {
        assert_refused(folder.load("cave.tmx", text("cave.tmx").replace(from, to)), parts);
    }
    assert_refused(folder.load("half.tmj", "{\n \"layers\": [1,"), &["half.tmj:2:", "bad JSON", "the file ends"]);
    assert_refused(folder.load("empty.tmx", ""), &["empty.tmx", "empty"]);
    assert_refused(folder.load("package.json", "{}"), &["neither a Tiled map nor an LDtk project"]);
    for compression in ["zlib", "gzip", "zstd"] {
        assert_refused(read(&packed_layer(4, compression, b"not packed at all"), ""), &["damaged", compression]);
    }
    let room = LevelName { room: Some("Top".into()), ..LevelName::new(fixture("cave.tmx")) };
    assert_refused(load(&room), &["or a Tiled world has rooms"]);
}

#[test]
fn limits_are_kept_before_anything_is_unpacked() {
    let sized =
        |size: &str, body: &str| Folder::new().load("map.tmx", tmx(body).replacen(r#"width="6" height="4""#, size, 1));
    assert_refused(sized(r#"width="4001" height="4000""#, ""), &["16 million cells"]);
    assert_refused(sized(r#"width="100001" height="1""#, ""), &["100,000 a side"]);
    let apart = r#"<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk>
        <chunk x="9000" y="9000" width="1" height="1">1</chunk></data></layer>"#;
    assert_refused(sized(r#"infinite="1""#, apart), &["16 million cells"]);
    assert_refused(read(&packed_layer(4001, "zlib", b"x"), ""), &["16 million cells"]);
    assert_refused(sized(r#"width="4000" height="4000""#, &packed_layer(4000, "zlib", b"x").repeat(9)), &["512 MiB"]);

    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![0; 1 << 20]).unwrap();
    assert_refused(read(&packed_layer(4, "zlib", &packer.finish().unwrap()), ""), &["too long"]);

    let coins = |count| read_on_floor(&object_layer("Coins", &r#"<object x="5" y="5"/>"#.repeat(count)), "");
    assert_eq!(coins(10_000).unwrap().coins(), 10_000);
    assert_refused(coins(10_001), &["10,000"]);
    assert_refused(coins(200_001), &["map.tmx", "too many objects", "200,000"]);
    let crowd = format!(r#"{{"layers": [{{"type": "objectgroup", "objects": [{}{{}}]}}]}}"#, "{},".repeat(200_000));
    assert_refused(Folder::new().load("map.tmj", crowd), &["map.tmj", "too many objects"]);
    assert_refused(read(&("<group>".repeat(50_000) + &"</group>".repeat(50_000)), ""), &["nested too deeply"]);
    let entities = format!(r#"<!DOCTYPE map [<!ENTITY a "aaaa">]>{}"#, tmx(""));
    assert_refused(Folder::new().load("map.tmx", entities), &["bad XML"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_damaged_map_panics(
        xml in prop_oneof![damaged(text("from-tiled/xml.tmx")), damaged(text("from-tiled/infinite.tmx"))],
        json in prop_oneof![damaged(text("from-tiled/array.tmj")), damaged(text("from-tiled/zlib-embedded.json"))],
    ) {
        let folder = folder_with_parts();
        assert_sound(folder.load("in/map.tmx", xml));
        assert_sound(folder.load("in/map.tmj", json));
    }

    #[test]
    fn no_damaged_tileset_or_template_panics(tileset in damaged(text("parts/rock.tsx")), template in damaged(text("parts/gem.tx"))) {
        for (name, content) in [("parts/rock.tsx", tileset), ("parts/gem.tx", template)] {
            let folder = folder_with_parts();
            folder.write(name, content);
            assert_sound(folder.load("cave.tmx", text("cave.tmx")));
        }
    }

    #[test]
    fn no_damaged_compression_panics(flips in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let folder = folder_with_parts();
        for map in ["zstd.tmx", "gzip.tmx", "infinite.tmx"].map(|name| text(&format!("from-tiled/{name}"))) {
            let packed = map.lines().map(str::trim).find(|line| !line.starts_with('<')).unwrap();
            let mut bytes = BASE64_STANDARD.decode(packed).unwrap();
            flips.iter().for_each(|(index, bits)| *index.get_mut(&mut bytes) ^= bits);
            assert_sound(folder.load("in/map.tmx", map.replace(packed, &BASE64_STANDARD.encode(bytes))));
        }
    }
}
