//! Terrain lies exactly where it was drawn: collision shapes under every flip, objects of any form, and ramps.

use boxhop::rules::{Area, Axis, Level, Passing, TILE, Tile, tiles, units};
use boxhop::{Buttons, GameState, glam::IVec2, step_with};
use serde_json::json;

use crate::common::folder::{Folder, assert_noted, assert_refused, grid};
use crate::maps::{ldtk, object_layer, properties, read, read_on_floor, tile_layer, tmx};

/// Samples 4 x 4 points of a `cell`, and draws `#` for each that is in terrain of the sort `tile`. A space ends a row.
///
/// No point lies on a diagonal of the cell, where a slope would be ambiguous.
fn sample_cell(level: &Level, cell: [i32; 2], tile: Tile) -> String {
    let point =
        |x: i32, y: i32| IVec2::from(cell) * TILE + IVec2::new(x, y) * TILE / 4 + IVec2::new(TILE / 8, TILE / 7);
    let mark = |x, y| if level.terrain().touches(Area::new(point(x, y), IVec2::ONE), tile) { '#' } else { '.' };
    (0..4).map(|y| (0..4).map(|x| mark(x, y)).collect::<String>()).collect::<Vec<_>>().join(" ")
}

/// Returns the y of the highest ground at `x`, in tiles, to two decimal places.
fn surface(level: &Level, x: f64) -> f64 {
    let speck = Area::new(IVec2::new(units(x), -1), IVec2::ONE);
    (tiles(level.terrain().sweep(speck, Axis::Y, 4 * TILE, Passing::Nothing)) * 100.0).round() / 100.0
}

/// Returns a tileset with these XML `attributes`. `tile` is the rest of the element of the tile with the global id 2.
fn tileset(attributes: &str, tile: &str) -> String {
    format!(r#"<tileset firstgid="1" {attributes}><tile id="1" {tile}</tile></tileset>"#)
}

/// Returns a tileset in which the tile with the global id 2 has the XML `objects` as its collision shapes.
fn shaped(objects: &str) -> String {
    tileset(r#"tilewidth="10" tileheight="10""#, &format!("><objectgroup>{objects}</objectgroup>"))
}

/// A collision shape with no symmetry: it runs along the top from the left, and a little way down the left side.
const HOOK: &str = r#"<object><polygon points="0,0 7.5,0 7.5,2.5 2.5,2.5 2.5,5 0,5"/></object>"#;

#[test]
fn a_tiles_collision_shapes_follow_each_of_its_flips() {
    let cases: [(u32, &str); 8] = [
        (0x0, "###. #... .... ...."),
        (0x8, ".### ...# .... ...."),
        (0x4, ".... .... #... ###."),
        (0xc, ".... .... ...# .###"),
        (0x2, "##.. #... #... ...."),
        (0xa, "..## ...# ...# ...."),
        (0x6, ".... #... #... ##.."),
        (0xf, ".... ...# ...# ..##"),
    ];
    for (flags, expected) in cases {
        let gid = flags << 28 | 2;
        let level = read(&(shaped(HOOK) + &tile_layer("Ground", &format!("1,0,{gid},0,0,0"))), "").unwrap();
        assert_eq!(sample_cell(&level, [2, 3], Tile::Solid), expected, "{flags:x}");
        assert!(grid(&level).ends_with("#.#..."));
        if flags & 2 == 0 {
            let object =
                object_layer("Solid", &format!(r#"<object gid="{gid}" x="20" y="20" width="10" height="10"/>"#));
            assert_eq!(
                sample_cell(&read_on_floor(&(shaped(HOOK) + &object), "").unwrap(), [2, 1], Tile::Solid),
                expected
            );
        }
    }
}

#[test]
fn a_tiles_collision_shapes_follow_its_size_offset_and_rotation() {
    let big = |attributes: &str, offset: &str| {
        let shapes = r#"<objectgroup><object x="10" width="10" height="5"/></objectgroup>"#;
        let set = format!(
            r#"<tileset firstgid="1" tilewidth="20" tileheight="20" {attributes}>{offset}<tile id="1">{shapes}</tile></tileset>"#
        );
        read(&(set + &tile_layer("Ground", "1,0,2,0,0,0")), "").unwrap()
    };
    assert_eq!(sample_cell(&big("", ""), [3, 2], Tile::Solid), "#### #### .... ....");
    assert_eq!(sample_cell(&big("", r#"<tileoffset x="-5" y="5"/>"#), [3, 2], Tile::Solid), ".... .... ##.. ##..");
    assert_eq!(sample_cell(&big(r#"tilerendersize="grid""#, ""), [2, 3], Tile::Solid), "..## .... .... ....");

    let object = |more: &str| {
        let layer = object_layer("Solid", &format!(r#"<object gid="2" x="20" y="20" {more}/>"#));
        read_on_floor(&(shaped(HOOK) + &layer), "").unwrap()
    };
    assert_eq!(sample_cell(&object(r#"width="20" height="20""#), [3, 0], Tile::Solid), "##.. ##.. .... ....");
    assert_eq!(sample_cell(&object(r#"rotation="90""#), [2, 2], Tile::Solid), "..## ...# ...# ....");
    let turned =
        shaped(r#"<object x="10" width="10" height="5" rotation="90"/>"#) + &tile_layer("Ground", "1,0,2,0,0,0");
    assert_eq!(sample_cell(&read(&turned, "").unwrap(), [2, 3], Tile::Solid), "..## ..## ..## ..##");
}

#[test]
fn a_shape_within_a_sixteenth_of_a_whole_cell_becomes_that_cell() {
    let digest = |body: &str| read(body, "").unwrap().digest();
    let with_tile = |objects| digest(&(shaped(objects) + &tile_layer("Ground", "1,2,2,1,1,1")));
    let whole = digest(&tile_layer("Ground", "1,1,1,1,1,1"));
    let nearly = [
        r#"<object x="-0.5" y="0.6" width="10.2" height="9.1"/>"#,
        r#"<object><polygon points="0.4,0 10,0.3 10,5 9.5,10.6 0,10 0,0.5"/></object>"#,
        r#"<object width="4" height="10"/><object x="4" width="6" height="10"/>"#,
        r#"<object x="3" y="3"><point/></object>"#,
    ];
    assert_eq!(nearly.map(with_tile), [whole; 4]);
    assert_ne!(with_tile(r#"<object y="1" width="10" height="9"/>"#), whole);
    assert_eq!(digest(&object_layer("Ground", r#"<object x="-0.3" y="30.5" width="60" height="9.6"/>"#)), whole);
}

#[test]
fn objects_are_solid_where_they_are_drawn() {
    let cases = [
        (r#"x="13" y="14" width="21" height="3">"#, [(1.25, 3.0), (1.35, 1.4), (3.35, 1.4), (3.45, 3.0)]),
        (r#"x="0" y="30"><polygon points="0,0 40,-20 40,0"/>"#, [(0.5, 2.75), (2.0, 2.0), (3.9, 1.05), (4.1, 3.0)]),
        (r#"x="0" y="30"><polygon points="40,0 40,-20 0,0"/>"#, [(0.5, 2.75), (2.0, 2.0), (3.9, 1.05), (4.1, 3.0)]),
        (r#"x="5" y="25"><polyline points="0,0 10,-10 30,-10"/>"#, [(0.4, 3.0), (1.0, 2.0), (3.0, 1.5), (3.6, 3.0)]),
        (r#"x="5" y="15" width="30" height="0">"#, [(0.4, 3.0), (0.6, 1.5), (3.4, 1.5), (3.6, 3.0)]),
        (r#"x="30" y="10" width="10" height="10" rotation="45">"#, [(2.2, 3.0), (2.5, 1.5), (3.0, 1.0), (3.5, 1.5)]),
        (r#"x="10" y="10" width="40" height="20"><ellipse/>"#, [(0.9, 3.0), (2.0, 1.13), (3.0, 1.0), (4.5, 1.34)]),
    ];
    for (object, heights) in cases {
        let level = read_on_floor(&object_layer("Solid", &format!("<object {object}</object>")), "").unwrap();
        for (x, y) in heights {
            assert!((surface(&level, x) - y).abs() <= 1.0 / 16.0, "{object} at {x}: {}", surface(&level, x));
        }
        assert!(level.notes().all(|note| !note.contains("steps") && !note.contains("off the grid")), "{object}");
    }
    let moved = tile_layer("Ground", "0,1,1,0,0,0").replace("<layer ", r#"<layer offsetx="3" offsety="-15" "#);
    assert_eq!([1.2, 1.4, 3.2].map(|x| surface(&read_on_floor(&moved, "").unwrap(), x)), [3.0, 1.5, 1.5]);
}

#[test]
fn spikes_kill_in_their_collision_shape_or_else_in_the_usual_hitbox() {
    let spikes = |set: &str| {
        read_on_floor(
            &(set.to_owned() + &tile_layer("Spikes", "0,0,2,0,0,0").replace("<layer ", r#"<layer offsety="-10" "#)),
            "",
        )
        .unwrap()
    };
    let level = spikes(&shaped(HOOK));
    assert_eq!(sample_cell(&level, [2, 2], Tile::Spikes), "###. #... .... ....");
    let is_deadly =
        |level: &Level, y: f64| level.terrain().kills(Area::new(IVec2::new(units(2.5), units(y)), IVec2::ONE));
    assert!(is_deadly(&level, 2.1) && !is_deadly(&level, 2.9));
    assert!(!is_deadly(&spikes(""), 2.1) && is_deadly(&spikes(""), 2.9));
    assert_eq!(grid(&level), grid(&spikes("")));
}

#[test]
fn a_ramp_tile_may_give_its_heights() {
    let ramp = |pairs: &[&str], gid: u32, legend: &str| {
        let set = tileset(r#"tilewidth="10" tileheight="10""#, &format!(r#"type="Slope">{}"#, properties(pairs)));
        let level = read(&(set + &tile_layer("Ground", &format!("1,0,{gid},0,0,0"))), legend).unwrap();
        assert!(level.notes().all(|note| !note.contains("left out")), "{pairs:?}");
        sample_cell(&level, [2, 3], Tile::Solid)
    };
    assert_eq!(ramp(&["LeftTop=0", "RightTop=5"], 2, ""), ".... .... ...# .###");
    assert_eq!(ramp(&["left=0", "right=0.5"], 2, ""), ".... .... ...# .###");
    assert_eq!(ramp(&["LeftTop=0", "RightTop=5"], 0xc000_0002, ""), "###. #... .... ....");
    assert_eq!(ramp(&[], 2, ""), "...# ..## .### ####");
    assert_eq!(ramp(&[], 0x8000_0002, ""), "#... ##.. ###. ####");
    assert_eq!(ramp(&["LeftTop=10", "RightTop=5"], 2, "'layer:Ground' = 'solid'"), "#... ###. #### ####");
    assert_eq!(ramp(&[], 2, "'class:Slope' = { kind = 'slope', left = 0.5, right = 0.5 }"), ".... .... #### ####");
}

#[test]
fn a_ramp_with_no_heights_is_oriented_by_the_ground_beside_it_or_else_by_its_name() {
    let ramp = |layer: &str, ground: &[[i32; 2]]| {
        let block = |[x, y]: &[i32; 2]| format!(r#"<object x="{x}0" y="{y}0" width="10" height="10"/>"#);
        let body =
            object_layer(layer, &block(&[2, 1])) + &object_layer("Wall", &ground.iter().map(block).collect::<String>());
        read_on_floor(&body, "").unwrap()
    };
    let rising = "...# ..## .### ####";
    let falling = "#... ##.. ###. ####";
    let cases: [(&str, &[[i32; 2]], &str); 7] = [
        ("Ramps", &[[3, 1], [2, 2]], rising),
        ("slope_right", &[[1, 1], [2, 2]], falling),
        ("Ramps", &[[1, 1], [2, 0]], "###. ##.. #... ...."),
        ("Ramps", &[[3, 1], [1, 1], [2, 0], [2, 2]], "#### #### #### ####"),
        ("slope_topleft", &[], rising),
        ("slope_topright", &[], falling),
        ("RampLeft", &[], falling),
    ];
    for (layer, ground, expected) in cases {
        assert_eq!(sample_cell(&ramp(layer, ground), [2, 1], Tile::Solid), expected, "{layer} {ground:?}");
    }
    let tall = read_on_floor(&object_layer("Ramps", r#"<object x="10" y="10" width="20" height="20"/>"#), "").unwrap();
    assert_eq!([[1, 1], [2, 1], [1, 2], [2, 2]].map(|cell| tall.terrain().glyph(cell.into())), ['.', '/', '/', '#']);
    assert_noted(&ramp("Ramps", &[]), &["so it rises to the right"]);
}

#[test]
fn ldtks_entities_and_int_grid_values_can_be_ramps() {
    let mut project = ldtk::project(&[ldtk::whole_room("Only")]);
    project["defs"]["layers"][0]["intGridValues"][2]["identifier"] = json!("Slope");
    let layers = &mut project["levels"][0]["layerInstances"];
    layers[2]["intGridCsv"] = json!([0, 0, 0, 0, 0, 2, 2, 1]);
    layers[0]["entityInstances"][0]["px"] = json!([8, 16]);
    layers[0]["entityInstances"][1]["__identifier"] = json!("Ramp");
    layers[0]["entityInstances"][1]["height"] = json!(8);
    let level = Folder::new().load("game.ldtk", project.to_string()).unwrap();
    assert_eq!([1.5, 2.5, 3.5].map(|x| surface(&level, x)), [1.75, 1.25, 0.75]);
}

#[test]
fn a_polygon_can_be_one_way_or_a_conveyor() {
    let hill = r#"<object type="start" x="30" y="0" width="10" height="10"/><object name="hill" y="30"><polygon points="0,0 60,-20 60,0"/></object>"#;
    let on = |role: &str, buttons: Buttons| {
        let start = GameState::new(read_on_floor(&object_layer("a", hill), &format!("'name:hill' = {role}")).unwrap());
        let rested = (0..30).fold(start, |state, _| step_with(&state, Buttons::NONE));
        (0..30).fold(rested, |state, _| step_with(&state, buttons))
    };
    assert_eq!(on("'oneway'", Buttons::DOWN | Buttons::JUMP).guy().body().max.y, 3 * TILE);
    assert!(on("'solid'", Buttons::DOWN | Buttons::JUMP).guy().body().max.y < 2 * TILE);
    for speed in [-2, 2] {
        let guy = *on(&format!("{{ kind = 'conveyor', speed = {speed} }}"), Buttons::NONE).guy();
        assert!(guy.grounded && guy.moved.x.signum() == speed / 2 && guy.moved.y.signum() == -speed / 2, "{guy:?}");
    }
}

#[test]
fn a_ladder_opens_a_floor_that_is_off_the_grid() {
    let objects = r#"<object type="wall" y="13" width="60" height="8"/><object type="ladder" x="20" width="10" height="30"/>
        <object type="start" x="20" width="10" height="10"/>"#;
    let level = read_on_floor(&object_layer("a", objects), "").unwrap();
    let end = (0..60).fold(GameState::new(level.clone()), |state, _| step_with(&state, Buttons::DOWN));
    assert_eq!((end.guy().body().max.y, [1.9, 3.1].map(|x| surface(&level, x))), (3 * TILE, [1.3; 2]));
}

#[test]
fn shapes_false_turns_slopes_into_the_same_steps_that_inspect_shows() {
    let folder = Folder::new();
    let hill = object_layer("Solid", r#"<object y="40"><polygon points="0,0 60,-30 60,0"/></object>"#);
    let shaped = folder.load("map.tmx", tmx(&hill)).unwrap();
    folder.write("map.legend.toml", "shapes = false");
    let stepped = folder.load("map.tmx", tmx(&hill)).unwrap();
    assert!(grid(&shaped) == grid(&stepped) && stepped.terrain().shapes().is_empty() && surface(&stepped, 3.2) == 2.0);
    assert_noted(&stepped, &["become steps"]);
    let at_the_edge = read_on_floor(&object_layer("Wall", r#"<object><polyline points="0,0 0,30"/></object>"#), "");
    assert_eq!(grid(&at_the_edge.unwrap()), "#..... #..... #..... ######");
}

#[test]
fn a_hundred_thousand_shapes_load_and_too_many_are_refused() {
    let map = |side: usize| {
        let cells = "0,".repeat(side) + &"2,".repeat(side * (side - 1));
        let layer = format!(
            r#"<layer name="Ground" width="{side}" height="{side}"><data encoding="csv">{cells}</data></layer>"#
        );
        format!(r#"<map width="{side}" height="{side}" tilewidth="10" tileheight="10">{}{layer}</map>"#, shaped(HOOK))
    };
    assert!(Folder::new().load("map.tmx", map(320)).unwrap().terrain().shapes().len() > 200_000);
    assert_refused(Folder::new().load("map.tmx", map(720)), &["a million pieces", "shapes = false"]);

    let piled = (0..1100)
        .map(|index| format!(r#"<object x="22" y="12" width="{}" height="5"/>"#, 1.0 + f64::from(index) / 200.0));
    assert_refused(read_on_floor(&object_layer("Solid", &piled.collect::<String>()), ""), &["[2, 1]", "1,000 pieces"]);
    let zigzag: String =
        (0..9000).map(|index| format!("{},{} ", f64::from(index % 2 * 30) + f64::from(index) / 300.0, index)).collect();
    let tangled = object_layer("Solid", &format!(r#"<object><polygon points="{zigzag}"/></object>"#));
    assert_refused(read_on_floor(&tangled, ""), &["too tangled"]);
}
