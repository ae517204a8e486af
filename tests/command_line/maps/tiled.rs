//! Reading Tiled's maps, tilesets and templates, in every syntax and encoding.

use std::{fs, io::Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use boxhop::format::{Files, LevelName};
use boxhop::kinds;
use proptest::prelude::*;

use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, load, savings};
use crate::common::seeded;
use crate::common::{Home, Ran};
use crate::maps::{fixture, object_layer, read, read_on_floor, things, tile_layer, tmx};

const CAVE_TERRAIN: &str = "............ ............ ...H==...... ...H........ ...H........ ######^^^###";
const CAVE_THINGS: [&str; 4] = [
    "goal 11,3 1x2",
    "coin 4,1 1x1",
    "platform 6,2 2x0.5 path=[[2,0],[2,-1]] period=2.5 size=[2,0.5]",
    r#"director 0,4 1x1 script="say Grüße & welcome\nwait 1""#,
];
const EXPORTS_FROM_TILED: [&str; 6] =
    ["xml.tmx", "base64.tmx", "gzip.tmx", "zstd.tmx", "array.tmj", "zlib-embedded.json"];

/// Returns the contents of a text file in the fixtures folder.
fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// Returns a folder that holds the tileset and the template that `cave.tmx` names, but not the map itself.
fn folder_with_tileset_and_template() -> Folder {
    let folder = Folder::new();
    for name in ["parts/rock.tsx", "parts/gem.tx"] {
        folder.write(name, fixture_text(name));
    }
    folder
}

/// Returns the digest of the level in `cave.tmx`. Any other form of that map must have the same one.
fn cave_digest() -> u64 {
    load(&LevelName::new(fixture("cave.tmx"))).unwrap().digest()
}

/// Returns a square tile layer whose data is `bytes` in base64, and which claims to use `compression`.
fn compressed_layer(side: usize, compression: &str, bytes: &[u8]) -> String {
    let data =
        format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, BASE64_STANDARD.encode(bytes));
    format!(r#"<layer name="Ground" width="{side}" height="{side}">{data}</layer>"#)
}

#[test]
fn a_tiled_map_gives_the_same_level_in_every_syntax_and_encoding() {
    let exports = EXPORTS_FROM_TILED.map(|name| format!("from-tiled/{name}"));
    for name in exports.iter().map(String::as_str).chain(["cave.tmx"]) {
        let level = load(&LevelName::new(fixture(name))).unwrap();
        assert_eq!(grid(&level), CAVE_TERRAIN, "{name}");
        assert_eq!(level.start().to_array(), [1, 4], "{name}");
        assert_eq!(things(&level), CAVE_THINGS, "{name}");
    }
}

#[test]
fn a_tiled_map_reads_the_same_in_any_text_encoding_and_with_any_line_endings() {
    let folder = folder_with_tileset_and_template();
    for (from, to) in [("cave.tmx", "Höhle 1.TMX"), ("from-tiled/array.tmj", "in/cave.Json")] {
        for bytes in savings(&fixture_text(from)) {
            assert_eq!(folder.load(to, bytes).unwrap().digest(), cave_digest(), "{to}");
        }
    }
}

#[test]
fn whole_numbers_in_a_tiled_map_may_be_written_as_decimals_or_as_text() {
    for rewritten in [":6.0,", ":\"6\","] {
        let json = fixture_text("from-tiled/infinite.tmj").replace(":6,", rewritten);
        let as_xml = load(&LevelName::new(fixture("from-tiled/infinite.tmx"))).unwrap();
        assert_eq!(folder_with_tileset_and_template().load("in/cave.tmj", json).unwrap().digest(), as_xml.digest());
    }
    assert!(grid(&read(&tile_layer("Ground", "1.0,0.0,0,0,0,1"), "").unwrap()).ends_with(" #....#"));
}

#[test]
fn tiled_tilesets_and_templates_may_be_json() {
    let folder = Folder::new();
    folder.write("parts/rock.tsj", fixture_text("from-tiled/rock.tsj"));
    let template = r#"{"type":"template","tileset":{"firstgid":1,"source":"rock.tsj"},"object":{"gid":4}}"#;
    folder.write("parts/gem.tj", template);
    let map = fixture_text("cave.tmx").replace("rock.tsx", "rock.tsj").replace("gem.tx", "gem.tj");
    assert_eq!(folder.load("cave.tmx", map).unwrap().digest(), cave_digest());
}

#[test]
fn an_object_overrides_its_template_and_a_legend_selects_it_by_the_maps_tile_number() {
    let folder = folder_with_tileset_and_template();
    let map = fixture_text("cave.tmx").replace(r#"gem.tx" x="64""#, r#"gem.tx" width="32" x="64""#);
    folder.write("cave.legend.toml", "[legend]\n'tile:6' = 'key'");
    assert_eq!(things(&folder.load("cave.tmx", map).unwrap())[1], "key 4,1 2x1");
}

#[test]
fn a_tile_layer_without_data_is_empty() {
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
fn a_point_property_with_no_members_is_the_point_zero() {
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
fn no_command_overwrites_an_image_that_a_map_tileset_or_template_names() {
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
fn a_tileset_is_found_from_a_symlinked_folder_by_the_links_path_or_the_targets() {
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
fn maps_from_early_versions_of_tiled_can_be_read() {
    let json = r#"{"version":1,"width":3,"height":2,"tilewidth":8,"tileheight":8,"properties":{"music":"a"},
        "tilesets":[{"firstgid":1,"tiles":{"0":{"type":"ladder"}},"tileproperties":{"1":{"solid":"true"}}}],
        "layers":[{"type":"tilelayer","name":"a","width":3,"height":2,"data":[0,0,1,2,2,2]},
        {"type":"objectgroup","name":"b","objects":[{"type":"walker","x":8,"y":0,"width":8,"height":8,"properties":{"speed":"2"}}]}]}"#;
    let level = Folder::new().load("map.json", json).unwrap();
    assert_eq!(grid(&level), "..H ###");
    assert_eq!(things(&level), ["walker 1,0 1x1 speed=2"]);
    assert_noted(&level, &["map's own properties", "`music`"]);
    let xml = format!(r#"<!DOCTYPE map SYSTEM "map.dtd">{}"#, tmx(&tile_layer("Ground", "1,0,0,0,0,1")));
    assert!(grid(&Folder::new().load("map.tmx", xml).unwrap()).ends_with(" #....#"));
}

#[test]
fn a_tile_id_belongs_to_the_later_of_two_tilesets_and_its_top_four_bits_are_ignored() {
    let tilesets = r#"<tileset firstgid="1"><tile id="0" type="lava"/></tileset><tileset firstgid="1"><tile id="0" class="wall"/></tileset>"#;
    let level = read(&format!("{tilesets}{}", tile_layer("a", "1,268435457,4026531841,4026531840,0,0")), "").unwrap();
    assert!(grid(&level).ends_with(" ###..."));
}

#[test]
fn a_missing_tileset_or_template_is_an_error_and_is_still_watched() {
    let folder = Folder::new();
    let name = LevelName::new(folder.write("cave.tmx", fixture_text("cave.tmx")));
    for (missing, place) in [("parts/rock.tsx", "cave.tmx:6:24"), ("parts/gem.tx", "cave.tmx:27:18")] {
        let mut files = Files::default();
        assert_refused(name.load(&kinds::built_in(), &mut files), &[place, "can't read", missing]);
        assert!(files.paths.contains(&folder.write(missing, fixture_text(missing))));
    }
    assert!(load(&name).is_ok());
}

#[test]
fn a_mistake_in_a_tiled_map_is_reported_with_its_position_and_cause() {
    let folder = folder_with_tileset_and_template();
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
    for (original, mistake, expected_words) in cases {
        assert_refused(folder.load("cave.tmx", fixture_text("cave.tmx").replace(original, mistake)), expected_words);
    }
    assert_refused(folder.load("half.tmj", "{\n \"layers\": [1,"), &["half.tmj:2:", "bad JSON", "the file ends"]);
    assert_refused(folder.load("empty.tmx", ""), &["empty.tmx", "empty"]);
    assert_refused(folder.load("package.json", "{}"), &["neither a Tiled map nor an LDtk project"]);
    for compression in ["zlib", "gzip", "zstd"] {
        assert_refused(read(&compressed_layer(4, compression, b"not packed at all"), ""), &["damaged", compression]);
    }
    let room = LevelName { room: Some("Top".into()), ..LevelName::new(fixture("cave.tmx")) };
    assert_refused(load(&room), &["or a Tiled world has rooms"]);
}

#[test]
fn a_map_that_is_too_large_is_refused_before_it_is_decompressed() {
    let load_with_size =
        |size: &str, body: &str| Folder::new().load("map.tmx", tmx(body).replacen(r#"width="6" height="4""#, size, 1));
    assert_refused(load_with_size(r#"width="4001" height="4000""#, ""), &["16 million cells"]);
    assert_refused(load_with_size(r#"width="100001" height="1""#, ""), &["100,000 a side"]);
    let distant_chunks = r#"<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk>
        <chunk x="9000" y="9000" width="1" height="1">1</chunk></data></layer>"#;
    assert_refused(load_with_size(r#"infinite="1""#, distant_chunks), &["16 million cells"]);
    assert_refused(read(&compressed_layer(4001, "zlib", b"x"), ""), &["16 million cells"]);
    assert_refused(
        load_with_size(r#"width="4000" height="4000""#, &compressed_layer(4000, "zlib", b"x").repeat(9)),
        &["512 MiB"],
    );

    // A megabyte of zeros compresses to very little, and is far more than a layer of 4 x 4 cells can hold.
    let mut compressor = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    compressor.write_all(&vec![0; 1 << 20]).unwrap();
    assert_refused(read(&compressed_layer(4, "zlib", &compressor.finish().unwrap()), ""), &["too long"]);
}

#[test]
fn a_map_with_too_many_objects_is_refused() {
    let coins = |count| read_on_floor(&object_layer("Coins", &r#"<object x="5" y="5"/>"#.repeat(count)), "");
    assert_eq!(coins(10_000).unwrap().coins(), 10_000);
    assert_refused(coins(10_001), &["10,000"]);
    assert_refused(coins(200_001), &["map.tmx", "too many objects", "200,000"]);
    let crowd = format!(r#"{{"layers": [{{"type": "objectgroup", "objects": [{}{{}}]}}]}}"#, "{},".repeat(200_000));
    assert_refused(Folder::new().load("map.tmj", crowd), &["map.tmj", "too many objects"]);
}

#[test]
fn a_map_with_deeply_nested_groups_or_xml_entities_is_refused() {
    assert_refused(read(&("<group>".repeat(50_000) + &"</group>".repeat(50_000)), ""), &["nested too deeply"]);
    let entities = format!(r#"<!DOCTYPE map [<!ENTITY a "aaaa">]>{}"#, tmx(""));
    assert_refused(Folder::new().load("map.tmx", entities), &["bad XML"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_tiled_map_never_causes_a_panic(
        xml in prop_oneof![damaged(fixture_text("from-tiled/xml.tmx")), damaged(fixture_text("from-tiled/infinite.tmx"))],
        json in prop_oneof![damaged(fixture_text("from-tiled/array.tmj")), damaged(fixture_text("from-tiled/zlib-embedded.json"))],
    ) {
        let folder = folder_with_tileset_and_template();
        assert_sound(folder.load("in/map.tmx", xml));
        assert_sound(folder.load("in/map.tmj", json));
    }

    #[test]
    fn a_damaged_tileset_or_template_never_causes_a_panic(tileset in damaged(fixture_text("parts/rock.tsx")), template in damaged(fixture_text("parts/gem.tx"))) {
        for (name, content) in [("parts/rock.tsx", tileset), ("parts/gem.tx", template)] {
            let folder = folder_with_tileset_and_template();
            folder.write(name, content);
            assert_sound(folder.load("cave.tmx", fixture_text("cave.tmx")));
        }
    }

    #[test]
    fn damaged_compressed_data_never_causes_a_panic(flips in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let folder = folder_with_tileset_and_template();
        for map in ["zstd.tmx", "gzip.tmx", "infinite.tmx"].map(|name| fixture_text(&format!("from-tiled/{name}"))) {
            let packed = map.lines().map(str::trim).find(|line| !line.starts_with('<')).unwrap();
            let mut bytes = BASE64_STANDARD.decode(packed).unwrap();
            for (index, bits) in &flips {
                *index.get_mut(&mut bytes) ^= bits;
            }
            assert_sound(folder.load("in/map.tmx", map.replace(packed, &BASE64_STANDARD.encode(bytes))));
        }
    }
}
