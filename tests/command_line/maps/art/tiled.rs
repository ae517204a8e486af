//! The exact pixels that `render --art` gives for Tiled maps, above all for features that an installed `tmxrasterizer`
//! may be too old to compare with.

use proptest::prelude::*;
use serde_json::json;

use super::{home_with_image, image_layer, png, render, rendered_letters, tmx};
use crate::common::folder::damaged;
use crate::common::seeded;

/// Returns a tileset whose tiles of 2 x 2 pixels are cut from `quarters.png`.
fn tileset(attributes: &str, body: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="2" tileheight="2" {attributes}><image source="quarters.png"/>{body}</tileset>"#
    )
}

/// Returns a tile layer of one cell, which holds the tile `gid`.
fn one_cell_layer(gid: u32) -> String {
    format!(r#"<layer name="Rock" width="1" height="1"><data encoding="csv">{gid}</data></layer>"#)
}

#[test]
fn a_tile_object_is_stretched_flipped_and_turned() {
    let home = home_with_image();
    home.write("set.tsx", tileset("", ""));
    home.write(
        "wide.tx",
        r#"<template><tileset firstgid="5" source="set.tsx"/><object gid="5" width="4" height="2"/></template>"#,
    );
    let cases = [
        ("", r#"gid="1" x="1" y="2""#, ".RG. .BW."),
        ("", r#"gid="1" y="2" width="4" height="2""#, "RRGG BBWW"),
        ("", r#"gid="2147483649" y="2""#, "GR.. WB.."),
        ("", r#"gid="1" rotation="90""#, "BR.. WG.."),
        ("", r#"gid="1" y="2" visible="0""#, ".... ...."),
        ("", r#"gid="1" x="3" y="3" opacity="0.5""#, ".... ...r"),
        ("", r#"template="wide.tx" y="2""#, "RRGG BBWW"),
        ("", r#"width="4" height="2""#, ".... ...."),
        (r#"objectalignment="topright""#, r#"gid="1" x="4""#, "..RG ..BW"),
        (r#"fillmode="preserve-aspect-fit""#, r#"gid="1" y="2" width="4" height="2""#, ".RG. .BW."),
    ];
    for (set, object, expected) in cases {
        let map = tmx([4, 2], &format!("{}<objectgroup><object {object}/></objectgroup>", tileset(set, "")));
        assert_eq!(rendered_letters(&home, "map.tmx", map), expected, "{set} {object}");
    }
}

#[test]
fn lower_tile_objects_are_drawn_in_front_unless_the_layers_draw_order_is_manual() {
    for (order, expected) in [("", "RG RG BW"), (r#"draworder="index""#, "RG BW BW")] {
        let objects = format!(r#"<objectgroup {order}><object gid="1" y="3"/><object gid="1" y="2"/></objectgroup>"#);
        assert_eq!(
            rendered_letters(&home_with_image(), "map.tmx", tmx([2, 3], &(tileset("", "") + &objects))),
            expected
        );
    }
}

#[test]
fn an_image_layer_is_placed_repeated_and_blended() {
    let cases = [
        (r#"offsetx="1" offsety="1" parallaxx="0.5""#, "... .RG .BW"),
        (r#"x="1" y="1""#, "... .RG .BW"),
        (r#"offsetx="1" repeatx="1""#, "GRG WBW ..."),
        (r#"offsetx="0" offsety="-7" repeaty="1""#, "BW. RG. BW."),
        (r##"tintcolor="#ffff00""##, "RG. KY. ..."),
    ];
    for (attributes, expected) in cases {
        assert_eq!(
            rendered_letters(&home_with_image(), "map.tmx", tmx([3, 3], &image_layer(attributes, "quarters.png"))),
            expected
        );
    }
    for (mode, expected) in [("normal", "RG BW"), ("multiply", "RK KR"), ("add", "RY [255, 0, 255, 255]W")] {
        let map = tmx([2, 2], &image_layer(&format!(r#"mode="{mode}""#), "quarters.png"));
        assert_eq!(
            rendered_letters(&home_with_image(), "map.tmx", map.replace("<map", r##"<map backgroundcolor="#ff0000""##)),
            expected
        );
    }
}

#[test]
fn a_tile_may_be_scaled_to_the_grid_cropped_from_an_image_or_animated() {
    let home = home_with_image();
    assert_eq!(
        rendered_letters(
            &home,
            "map.tmx",
            tmx([4, 2], &(tileset(r#"tilerendersize="grid""#, "") + &one_cell_layer(1)))
        ),
        "RRGG BBWW"
    );
    // The tileset's paths lead from its own folder.
    let part = r#"<tile id="7" x="1" y="0" width="1" height="2"><image source="../quarters.png"/></tile>"#;
    home.write("sets/parts.tsx", format!("<tileset>{part}</tileset>"));
    let map = tmx([2, 2], &format!(r#"<tileset firstgid="1" source="sets/parts.tsx"/>{}"#, one_cell_layer(8)));
    assert_eq!(rendered_letters(&home, "map.tmx", map), "G. W.");
    home.write("quarters.png", png("RRGB RRWK"));
    let animated = tileset("", r#"<tile id="0"><animation><frame tileid="1"/><frame tileid="0"/></animation></tile>"#);
    assert_eq!(rendered_letters(&home, "map.tmx", tmx([2, 2], &(animated + &one_cell_layer(1)))), "GB WK");
    let ran = render(&home, "map.tmx", tmx([2, 2], &(tileset("", "") + &one_cell_layer(3)))).ok();
    assert!(ran.err.contains("layer `Rock`: tiles that are in no tileset's image"), "{ran:?}");
}

/// Returns an infinite map in JSON that has every type of layer.
fn infinite_json() -> String {
    let chunk = |x: i32, gid: u32| json!({"x": x, "y": -1, "width": 1, "height": 1, "data": [gid]});
    let layers = json!([
        {"type": "tilelayer", "chunks": [chunk(-2, 1), chunk(0, 0x2000_0001)]},
        {"type": "group", "visible": false, "layers": [{"type": "imagelayer", "image": "lost.png"}]},
        {"type": "imagelayer", "image": "quarters.png", "offsetx": -2, "offsety": -1, "opacity": 1},
        {"type": "objectgroup", "objects": [{"gid": 1, "x": 9, "y": 9, "width": 2, "height": 2, "rotation": 30}]},
    ]);
    let tileset = json!({
        "firstgid": 1, "tilewidth": 2, "tileheight": 2, "margin": 0, "spacing": 0,
        "image": "quarters.png", "transparentcolor": "#ffffff",
    });
    let map = json!({
        "infinite": true, "tilewidth": 2, "tileheight": 2, "backgroundcolor": "#80ff0000",
        "tilesets": [tileset], "layers": layers,
    });
    map.to_string()
}

#[test]
fn the_art_of_an_infinite_map_is_the_rectangle_around_its_chunks() {
    assert_eq!(rendered_letters(&home_with_image(), "map.tmj", infinite_json()), "RGrrRB BrRGGr");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn render_art_draws_or_refuses_a_damaged_tiled_map_without_a_panic(map in damaged(infinite_json())) {
        let ran = render(&home_with_image(), "map.tmj", map);
        prop_assert!(matches!(ran.code, Some(0 | 2)), "{ran:?}");
    }
}
