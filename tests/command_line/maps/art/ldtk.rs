//! Rooms of 4 x 2 pixels, in cells of 2.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{drawn, letters, png, read_png, render, studio};
use crate::common::folder::{damaged, seeded};

fn with(mut value: Value, more: Value) -> Value {
    value.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    value
}

fn layer(more: Value) -> Value {
    with(json!({"__identifier": "Rock", "__type": "AutoLayer", "__gridSize": 2, "__tilesetDefUid": 1}), more)
}

fn tile(x: i32, more: Value) -> Value {
    with(json!({"px": [x, 0], "src": [0, 0], "t": 0}), more)
}

fn room(layers: &[Value], more: Value) -> Value {
    let layers = [layers, &[layer(json!({}))]].concat();
    with(json!({"identifier": "Cave", "pxWid": 4, "pxHei": 2, "layerInstances": layers}), more)
}

fn project(rooms: &[Value]) -> String {
    let tilesets = json!([
        {"uid": 1, "relPath": "quarters.png", "tileGridSize": 2},
        {"uid": 2, "relPath": "Art/Dots.png", "tileGridSize": 1},
        {"uid": 3, "relPath": null, "embedAtlas": "LdtkIcons", "tileGridSize": 16},
    ]);
    let layers = json!([{"uid": 9, "tilePivotX": 1, "tilePivotY": 1}]);
    json!({"defs": {"tilesets": tilesets, "layers": layers}, "levels": rooms}).to_string()
}

#[track_caller]
fn assert_drawn(room: Value, expected: &str) {
    let home = studio();
    home.write("art/dots.png", png("RY"));
    assert_eq!(drawn(&home, "game.ldtk", project(&[room])), expected);
}

#[test]
fn tiles_are_flipped_faded_and_moved() {
    let one = |more| json!([tile(0, more)]);
    let grid = json!({"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 1]});
    let cases = [
        (json!({"__type": "Tiles", "gridTiles": [tile(0, json!({"f": 1})), tile(2, json!({"f": 2}))]}), "GRBW WBRG"),
        (with(grid, json!({"autoLayerTiles": one(json!({"f": 3}))})), "WB.. GR.."),
        (json!({"autoLayerTiles": one(json!({})), "visible": false}), ".... ...."),
        (json!({"autoLayerTiles": one(json!({})), "__pxTotalOffsetX": 3, "__pxTotalOffsetY": 1}), ".... ...R"),
        (json!({"autoLayerTiles": one(json!({"a": 0.8})), "__opacity": 0.627, "__tilesetDefUid": 2}), "r... ...."),
        (json!({"autoLayerTiles": one(json!({"f": 1, "src": [1, 0]})), "__tilesetDefUid": 2}), ".Y.. ...."),
        (json!({"autoLayerTiles": one(json!({})), "layerDefUid": 9, "__tilesetDefUid": 2}), ".... .R.."),
    ];
    for (more, expected) in cases {
        assert_drawn(room(&[layer(more)], json!({})), expected);
    }
}

#[test]
fn the_first_layer_is_on_top_and_so_is_its_last_tile() {
    let at =
        |places: &[i32]| layer(json!({"autoLayerTiles": Vec::from_iter(places.iter().map(|&x| tile(x, json!({}))))}));
    assert_drawn(room(&[at(&[0]), at(&[1])], json!({})), "RGG. BWW.");
    assert_drawn(room(&[at(&[0, 1])], json!({})), "RRG. BBW.");
}

fn backed(mode: &str, crop: [f64; 4], scale: [u32; 2]) -> Value {
    let position = json!({"topLeftPx": [1, 0], "scale": scale, "cropRect": crop});
    json!({"__bgColor": "#000000", "bgRelPath": "quarters.png", "bgPos": mode, "__bgPos": position})
}

#[test]
fn a_background_is_cropped_scaled_and_repeated() {
    assert_drawn(room(&[], backed("Cover", [0.5, 1.0, 1.5, 1.0], [2, 2])), "KBWW KBWW");
    assert_drawn(room(&[], backed("Repeat", [0.0, 0.0, 2.0, 2.0], [1, 1])), "GRGR WBWB");
}

#[test]
fn a_room_may_be_chosen_and_in_a_file_of_its_own() {
    let (home, tiles) = (studio(), json!({"autoLayerTiles": [tile(0, json!({}))]}));
    home.write("game/Top.ldtkl", room(&[layer(tiles.clone())], json!({})).to_string());
    let icons = room(&[layer(with(tiles, json!({"__tilesetDefUid": 3})))], json!({}));
    let top = json!({"identifier": "Top", "externalRelPath": "game/Top.ldtkl"});
    let notes = render(&home, "game.ldtk", project(&[icons, top])).ok().err;
    assert!(notes.contains("only the room `Cave`") && notes.contains("has no image file"), "{notes}");
    assert_eq!(home.run("render game.ldtk --room top -o out.png --art").ok().err, "");
    assert_eq!(letters(&read_png(&home, "out.png")), "RG.. BW..");
}

fn whole_project() -> String {
    let tiles = json!({"autoLayerTiles": [tile(0, json!({"f": 1, "a": 0.5}))], "layerDefUid": 9, "__opacity": 1});
    project(&[room(&[layer(tiles)], backed("Repeat", [0.0, 0.0, 2.0, 2.0], [1, 1]))])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_project_is_drawn_or_refused(project in damaged(whole_project())) {
        let ran = render(&studio(), "game.ldtk", project);
        prop_assert!(matches!(ran.code, Some(0 | 2)), "{ran:?}");
    }
}
