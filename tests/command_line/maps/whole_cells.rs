//! Which whole cells a drawn shape takes, how ladders open floors, and where things are placed.

use crate::common::folder::{Folder, assert_noted, grid};
use crate::maps::{object_layer, read, read_on_floor, things, tile_layer, tmx};

/// Reads the level of a map that holds `body`, with `shapes = false` so that all its terrain takes whole cells.
fn read_as_steps(body: &str) -> std::sync::Arc<boxhop::rules::Level> {
    let folder = Folder::new();
    folder.write("map.legend.toml", "shapes = false");
    folder.load("map.tmx", tmx(body)).unwrap()
}

#[test]
fn shapes_take_the_cells_whose_centres_they_cover() {
    let cases = [
        (r#"x="10" y="20" width="20" height="10">"#, "...... ...... .##... ......", None),
        (r#"x="6" y="14" width="21" height="13">"#, "...... .##... .##... ......", Some("off the grid")),
        (r#"x="0" y="21" width="30" height="2">"#, "...... ...... ###... ......", Some("off the grid")),
        (r#"x="10" y="20" width="30" height="0">"#, "...... ...... .###.. ......", Some("off the grid")),
        (r#"x="-20" y="30" width="40" height="90">"#, "...... ...... ...... ##....", Some("outside the map")),
        (r#"x="30" y="10" width="20" height="10" rotation="90">"#, "...... ..#... ..#... ......", None),
        (r#"x="30" y="9" width="22" height="22" rotation="45">"#, "...... ..##.. .####. ..##..", Some("steps")),
        (r#"x="10" y="10" width="40" height="30"><ellipse/>"#, "...... ..##.. .####. ..##..", Some("steps")),
        (r#"x="0" y="20" width="60" height="20"><capsule/>"#, "...... ...... ###### ######", Some("steps")),
        (r#"x="0" y="40"><polygon points="0,0 60,-30 60,0"/>"#, "...... .....# ...### .#####", Some("steps")),
        (r#"x="0" y="31"><polygon points="0,0 30,0 30,2"/>"#, "...... ...... ...... ###...", Some("steps")),
        (r#"x="0" y="30"><polyline points="0,0 30,0 30,-20"/>"#, "...... ...#.. ...#.. ###...", Some("off the grid")),
        (r#"x="0" y="40"><polyline points="0,0 60,-30"/>"#, "...... ....## ..##.. ##....", Some("steps")),
    ];
    for (object, expected, loss) in cases {
        let level = read_as_steps(&object_layer("Solid", &format!("<object {object}</object>")));
        assert_eq!(grid(&level), expected, "{object}");
        match loss {
            Some(loss) => assert_noted(&level, &["`Solid`", loss]),
            None => assert_eq!(level.spec().notes.len(), 0, "{object}"),
        }
    }
}

#[test]
fn a_tile_object_is_placed_and_rotated_by_its_anchor() {
    let cases = [
        ("", "", "...... ..##.. ...... ......"),
        ("", r#"rotation="90""#, "...... ...... ..#... ..#..."),
        ("", r#"width="30" height="10""#, "...... ..###. ...... ......"),
        (r#"objectalignment="topleft""#, "", "...... ...... ..##.. ......"),
        (r#"objectalignment="bottom""#, "", "...... .##... ...... ......"),
        (r#"objectalignment="right""#, r#"height="20""#, "...... ##.... ##.... ......"),
    ];
    for (alignment, more, expected) in cases {
        let tileset = format!(r#"<tileset firstgid="1" tilewidth="20" tileheight="10" {alignment}/>"#);
        let object = format!(r#"<object gid="2147483649" x="20" y="20" {more}/>"#);
        assert_eq!(
            grid(&read(&(tileset + &object_layer("Solid", &object)), "").unwrap()),
            expected,
            "{alignment} {more}"
        );
    }
}

#[test]
fn a_layers_offset_moves_its_tiles() {
    let layer = tile_layer("Ground", "1,1,0,0,0,0").replace("<layer ", r#"<layer offsetx="18" offsety="-10" "#);
    let level = read_as_steps(&layer);
    assert_eq!(grid(&level), "...... ...... ..##.. ......");
    assert_noted(&level, &["off the grid"]);
}

#[test]
fn where_tiles_meet_solid_wins_then_oneway_ladder_and_spikes() {
    let layers =
        [("Wall", "1,0,0,0,0,0"), ("Ladder", "1,1,1,0,0,0"), ("Lava", "1,1,1,1,0,0"), ("OneWay", "1,1,0,0,0,0")];
    assert!(grid(&read(&layers.map(|(name, row)| tile_layer(name, row)).concat(), "").unwrap()).ends_with("#=H^.."));
}

#[test]
fn a_floor_that_a_ladder_goes_through_can_be_stood_on_and_climbed_down() {
    let object = |class, y, height| format!(r#"<object type="{class}" y="{y}" width="10" height="{height}"/>"#);
    let objects = [object("wall", 10, 10), object("wall", 30, 10), object("ladder", 0, 30), object("player", 0, 10)];
    let level = read(&format!("<objectgroup>{}</objectgroup>", objects.concat()), "").unwrap();
    let feet_after = |buttons| {
        let end = (0..60).fold(boxhop::GameState::new(level.clone()), |state, _| boxhop::step_with(&state, buttons));
        end.guy().body().max.y / boxhop::rules::TILE
    };
    assert_eq!(feet_after(boxhop::Buttons::NONE), 1);
    assert_eq!(feet_after(boxhop::Buttons::DOWN), 3);
}

#[test]
fn a_ladder_opens_the_floors_that_it_goes_right_through() {
    // Each is a column of cells from the top: the floors, the ladder, and what comes of them.
    let cases = [
        (".=.#", ".HH.", ".HH#"),
        (".#.#", "HHHH", "HHH#"),
        ("##.#", "HHH.", "HHH#"),
        (".#.#", ".H..", ".H.#"),
        (".#.#", "HH..", "H#.#"),
        (".=.#", "HH..", "H=.#"),
        ("..##", "HHHH", "HH##"),
        (".##.", "HHH.", "H##."),
        ("##.#", ".HH.", "##H#"),
    ];
    for (floors, ladder, expected) in cases {
        let cells = |class: &str, glyph: char, column: &str| -> String {
            let cell = |(row, _)| format!(r#"<object type="{class}" y="{row}0" width="10" height="10"/>"#);
            column.match_indices(glyph).map(cell).collect()
        };
        let layers = [cells("wall", '#', floors) + &cells("oneway", '=', floors), cells("ladder", 'H', ladder)];
        for order in [[0, 1], [1, 0]] {
            let level = read(&order.map(|index| object_layer("a", &layers[index])).concat(), "").unwrap();
            let first_column: String = grid(&level).split(' ').map(|row| &row[..1]).collect();
            assert_eq!(first_column, expected, "{floors} {ladder}");
        }
    }
}

#[test]
fn things_stand_where_they_were_drawn() {
    let objects = r#"<object type="start" x="22" y="5" width="20" height="25"/>
        <object type="goal" x="50" y="-10" width="30" height="30"/>
        <object type="coin" x="10" y="10"><point/></object>
        <object type="walker" x="0" y="22" width="10" height="10"/>
        <object type="coin" x="70" y="0" width="10" height="10"/>"#;
    let level = read_on_floor(&object_layer("a", objects), "").unwrap();
    assert_eq!(level.start().to_array(), [3, 2]);
    assert_eq!(things(&level)[..2], ["goal 5,0 1x2", "coin 1,0 1x1"]);
    assert_eq!(level.spec().things[2].area.max.y, 3 * boxhop::rules::TILE, "a walker is lifted out of the ground");
    assert_eq!(level.coins(), 1);
    assert_noted(&level, &["coin lies outside the map"]);
}
