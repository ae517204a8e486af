//! A tile's collision shapes can have roles of their own, and lie where the editor shows them.

use boxhop::glam::ivec2;
use boxhop::rules::{Area, Level, TILE, Tile};

use crate::common::folder::grid;
use crate::maps::{drawn, object_layer, properties, read_on_floor, things};

const TOP: &str = r#"width="10" height="4""#;
const BOTTOM: &str = r#"y="4" width="10" height="6""#;

/// Returns a tileset in which the tile with the global id 2 has these XML `attributes` and collision `shapes`.
fn tileset(attributes: &str, shapes: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="10" tileheight="10"><tile id="1" {attributes}><objectgroup>{shapes}</objectgroup></tile></tileset>"#
    )
}

/// Returns a tile layer called `layer` that has the tile 2 in the cell [2, 1].
fn painted(layer: &str) -> String {
    drawn(&format!(r#"name="{layer}""#), "...... ..2... ...... ......")
}

/// Returns two glyphs: that of the terrain at the top of the cell [2, 1], and that of the terrain at its bottom.
fn top_and_bottom(level: &Level) -> String {
    let glyph = |y: i32, height: i32| {
        let area = Area::new(ivec2(2 * TILE + TILE / 2, y), ivec2(1, height));
        let tiles = [Tile::Solid, Tile::OneWay, Tile::Spikes, Tile::Ladder];
        tiles.into_iter().find(|&tile| level.terrain().touches(area, tile)).map_or('.', Tile::glyph)
    };
    [glyph(TILE - TILE / 8, TILE / 4), glyph(2 * TILE - TILE / 8, 1)].iter().collect()
}

/// Paints one tile with these `attributes` and collision `shapes` in a layer called `layer`, and returns the glyphs of
/// the terrain at its top and its bottom.
fn terrain_of_tile(attributes: &str, shapes: &str, layer: &str, legend: &str) -> String {
    top_and_bottom(&read_on_floor(&(tileset(attributes, shapes) + &painted(layer)), legend).unwrap())
}

#[test]
fn a_shapes_class_name_or_property_gives_its_role() {
    let flagged = |pair| format!("<object {TOP}>{}</object>", properties(&[pair]));
    for (shape, expected) in [
        (format!(r#"<object type="spikes" {TOP}/>"#), "^."),
        (format!(r#"<object class="Hazard" {TOP}/>"#), "^."),
        (format!(r#"<object name="lava" {TOP}/>"#), "^."),
        (flagged("deadly=true"), "^."),
        (flagged("collides=false"), ".."),
        (format!(r#"<object name="unheard of" {TOP}/>"#), "#."),
    ] {
        for layer in ["main", "Walls"] {
            assert_eq!(terrain_of_tile("", &shape, layer, ""), expected, "{shape} in {layer}");
        }
    }
    for shape in [format!(r#"<object type="oneway" {TOP}/>"#), flagged("one_way=true")] {
        let level = read_on_floor(&(tileset("", &shape) + &painted("main")), "").unwrap();
        assert_eq!(grid(&level), "...... ..=... ...... ######");
    }
}

#[test]
fn one_tile_can_be_both_ground_and_spikes_in_a_layer_or_as_an_object() {
    let shapes = format!(r#"<object {BOTTOM}/><object type="spikes" {TOP}/>"#);
    assert_eq!(terrain_of_tile("", &shapes, "main", ""), "^#");
    let object = object_layer("Props", r#"<object gid="2" x="20" y="20"/>"#);
    assert_eq!(top_and_bottom(&read_on_floor(&(tileset("", &shapes) + &object), "").unwrap()), "^#");
    let with_a_base = format!(r#"<object {TOP}/><object type="solid" {BOTTOM}/>"#);
    assert_eq!(terrain_of_tile(r#"type="spikes""#, &with_a_base, "main", ""), "^#");
}

#[test]
fn a_lone_hitbox_keeps_the_role_of_its_tile() {
    assert_eq!(terrain_of_tile(r#"type="spikes""#, &format!(r#"<object name="hitbox" {TOP}/>"#), "main", ""), "^.");
}

#[test]
fn a_legend_can_select_a_shape_by_its_class() {
    let shapes = format!(r#"<object {BOTTOM}/><object type="sensor" {TOP}/>"#);
    assert_eq!(terrain_of_tile("", &shapes, "main", ""), "##");
    assert_eq!(terrain_of_tile("", &shapes, "main", "'class:sensor' = 'empty'"), ".#");
}

#[test]
fn a_thing_with_several_shapes_is_placed_once() {
    let shapes = format!(r#"<object name="one" {BOTTOM}/><object type="spikes" {TOP}/>"#);
    for (attributes, legend) in [(r#"type="coin""#, ""), ("", "'tile:2' = 'coin'")] {
        let level = read_on_floor(&(tileset(attributes, &shapes) + &painted("main")), legend).unwrap();
        assert_eq!(things(&level), ["coin 2,1 1x1"]);
        assert_eq!(top_and_bottom(&level), "..");
    }
}

#[test]
fn a_point_or_a_text_object_is_never_solid() {
    let point = r#"<object name="flame" x="25" y="15"><point/></object>"#;
    assert_eq!(terrain_of_tile("", point, "main", ""), "..");
    let caption = r#"<object x="20" y="10" width="10" height="10"><text>Mind the gap</text></object>"#;
    for object in [point, caption] {
        assert_eq!(top_and_bottom(&read_on_floor(&object_layer("Collisions", object), "").unwrap()), "..");
    }
}

#[test]
fn collision_shapes_keep_their_proportions_when_the_tiles_image_does() {
    let slab = |attributes: &str| {
        format!(
            r#"<tileset firstgid="2" tilewidth="30" tileheight="10" fillmode="preserve-aspect-fit" {attributes}>
            <tile id="0"><objectgroup><object width="30" height="10"/></objectgroup></tile></tileset>"#
        )
    };
    let object = object_layer("Props", r#"<object gid="2" x="10" y="30" width="30" height="30"/>"#);
    assert_eq!(grid(&read_on_floor(&(slab("") + &object), "").unwrap()), "...... .###.. ...... ######");

    let level = read_on_floor(&(slab(r#"tilerendersize="grid""#) + &painted("main")), "").unwrap();
    assert_eq!(top_and_bottom(&level), "..");
    assert!(level.terrain().touches(Area::new(Area::of_cell(ivec2(2, 1)).centre(), ivec2(1, 1)), Tile::Solid));
}
