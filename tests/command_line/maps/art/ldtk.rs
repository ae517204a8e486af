//! The exact pixels that `render --art` gives for LDtk projects. Each room is 4 x 2 pixels, in cells of 2 pixels.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{home_with_image, letters, png, read_png, render, rendered_letters};
use crate::common::folder::damaged;
use crate::common::seeded;

/// Returns the JSON object `value` with the fields of `more` added or replaced.
fn with_fields(mut value: Value, more: Value) -> Value {
    value.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    value
}

/// Returns an auto-layer that uses `quarters.png`, with the fields of `more` added or replaced.
fn layer(more: Value) -> Value {
    with_fields(json!({"__identifier": "Rock", "__type": "AutoLayer", "__gridSize": 2, "__tilesetDefUid": 1}), more)
}

/// Returns the first tile of a tileset, placed `x` pixels from the left, with the fields of `more` added or replaced.
fn tile(x: i32, more: Value) -> Value {
    with_fields(json!({"px": [x, 0], "src": [0, 0], "t": 0}), more)
}

/// Returns a room that has `layers` in front of an empty one, with the fields of `more` added or replaced.
fn room(layers: &[Value], more: Value) -> Value {
    let layers = [layers, &[layer(json!({}))]].concat();
    with_fields(json!({"identifier": "Cave", "pxWid": 4, "pxHei": 2, "layerInstances": layers}), more)
}

/// Returns the text of a project of `rooms`. Its tilesets are 1: `quarters.png`, 2: one-pixel tiles, and 3: LDtk's
/// icons.
fn project(rooms: &[Value]) -> String {
    let tilesets = json!([
        {"uid": 1, "relPath": "quarters.png", "tileGridSize": 2},
        {"uid": 2, "relPath": "Art/Dots.png", "tileGridSize": 1},
        {"uid": 3, "relPath": null, "embedAtlas": "LdtkIcons", "tileGridSize": 16},
    ]);
    let layers = json!([{"uid": 9, "tilePivotX": 1, "tilePivotY": 1}]);
    json!({"defs": {"tilesets": tilesets, "layers": layers}, "levels": rooms}).to_string()
}

/// Asserts that `render --art` draws `room` as the letters `expected`.
#[track_caller]
fn assert_drawn(room: Value, expected: &str) {
    let home = home_with_image();
    home.write("art/dots.png", png("RY"));
    assert_eq!(rendered_letters(&home, "game.ldtk", project(&[room])), expected);
}

#[test]
fn ldtk_tiles_are_flipped_faded_and_offset() {
    let one_tile = |more| json!([tile(0, more)]);
    let grid = json!({"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 1]});
    let cases = [
        (json!({"__type": "Tiles", "gridTiles": [tile(0, json!({"f": 1})), tile(2, json!({"f": 2}))]}), "GRBW WBRG"),
        (with_fields(grid, json!({"autoLayerTiles": one_tile(json!({"f": 3}))})), "WB.. GR.."),
        (json!({"autoLayerTiles": one_tile(json!({})), "visible": false}), ".... ...."),
        (json!({"autoLayerTiles": one_tile(json!({})), "__pxTotalOffsetX": 3, "__pxTotalOffsetY": 1}), ".... ...R"),
        (json!({"autoLayerTiles": one_tile(json!({"a": 0.8})), "__opacity": 0.627, "__tilesetDefUid": 2}), "r... ...."),
        (json!({"autoLayerTiles": one_tile(json!({"f": 1, "src": [1, 0]})), "__tilesetDefUid": 2}), ".Y.. ...."),
        (json!({"autoLayerTiles": one_tile(json!({})), "layerDefUid": 9, "__tilesetDefUid": 2}), ".... .R.."),
    ];
    for (more, expected) in cases {
        assert_drawn(room(&[layer(more)], json!({})), expected);
    }
}

#[test]
fn ldtks_first_layer_is_in_front_and_so_is_a_layers_last_tile() {
    let tiles_at = |positions: &[i32]| {
        let tiles: Vec<Value> = positions.iter().map(|&x| tile(x, json!({}))).collect();
        layer(json!({"autoLayerTiles": tiles}))
    };
    assert_drawn(room(&[tiles_at(&[0]), tiles_at(&[1])], json!({})), "RGG. BWW.");
    assert_drawn(room(&[tiles_at(&[0, 1])], json!({})), "RRG. BBW.");
}

/// Returns the fields that give a room a black background, with `quarters.png` over it from one pixel in.
fn background_fields(mode: &str, crop: [f64; 4], scale: [u32; 2]) -> Value {
    let position = json!({"topLeftPx": [1, 0], "scale": scale, "cropRect": crop});
    json!({"__bgColor": "#000000", "bgRelPath": "quarters.png", "bgPos": mode, "__bgPos": position})
}

#[test]
fn an_ldtk_background_image_is_cropped_scaled_and_repeated() {
    assert_drawn(room(&[], background_fields("Cover", [0.5, 1.0, 1.5, 1.0], [2, 2])), "KBWW KBWW");
    assert_drawn(room(&[], background_fields("Repeat", [0.0, 0.0, 2.0, 2.0], [1, 1])), "GRGR WBWB");
}

#[test]
fn render_art_draws_the_chosen_room_even_from_a_separate_level_file() {
    let home = home_with_image();
    let tiles = json!({"autoLayerTiles": [tile(0, json!({}))]});
    home.write("game/Top.ldtkl", room(&[layer(tiles.clone())], json!({})).to_string());
    let icons = room(&[layer(with_fields(tiles, json!({"__tilesetDefUid": 3})))], json!({}));
    let top = json!({"identifier": "Top", "externalRelPath": "game/Top.ldtkl"});
    let notes = render(&home, "game.ldtk", project(&[icons, top])).ok().err;
    assert!(notes.contains("only the room `Cave`") && notes.contains("has no image file"), "{notes}");
    assert_eq!(home.run("render game.ldtk --room top -o out.png --art").ok().err, "");
    assert_eq!(letters(&read_png(&home, "out.png")), "RG.. BW..");
}

/// Returns a project that has both tiles and a background image.
fn sample_project() -> String {
    let tiles = json!({"autoLayerTiles": [tile(0, json!({"f": 1, "a": 0.5}))], "layerDefUid": 9, "__opacity": 1});
    project(&[room(&[layer(tiles)], background_fields("Repeat", [0.0, 0.0, 2.0, 2.0], [1, 1]))])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn render_art_draws_or_refuses_a_damaged_ldtk_project_without_a_panic(project in damaged(sample_project())) {
        let ran = render(&home_with_image(), "game.ldtk", project);
        prop_assert!(matches!(ran.code, Some(0 | 2)), "{ran:?}");
    }
}
