//! Where the rooms of a project or a world lie, and what happens when some can't be read.

use std::sync::Arc;

use boxhop::rules::{Level, cell_of};
use serde_json::{Value, json};

use crate::common::Home;
use crate::common::folder::{Folder, assert_noted, assert_refused};
use crate::common::rooms::{Room, project};
use crate::maps::{mark, object_layer, tile_layer, tmx};

/// Describes each room of a joined level as `NAME [COLUMN, ROW] [WIDTH, HEIGHT]`.
fn describe_rooms(level: &Level) -> Vec<String> {
    let rooms = level.terrain().rooms().iter();
    rooms.map(|room| format!("{} {} {}", room.name, cell_of(room.area.min), cell_of(room.area.size()))).collect()
}

/// Returns an LDtk project with a linear `layout`, whose rooms A, B and C are drawn by `grids`.
fn linear_project(layout: &str, grids: &[&str]) -> Value {
    let rooms: Vec<Room> = ["A", "B", "C"].into_iter().zip(grids).map(|(name, &grid)| (name, [-1, -1], grid)).collect();
    let mut project = project(&rooms);
    project["worldLayout"] = layout.into();
    project
}

/// Loads an LDtk project, with `settings` as its legend file.
fn load_project(project: &Value, settings: &str) -> Arc<Level> {
    let folder = Folder::new();
    folder.write("game.legend.toml", settings);
    folder.load("game.ldtk", project.to_string()).unwrap()
}

#[test]
fn the_rooms_of_a_linear_layout_lie_in_list_order() {
    let grids = [".... .@.. ##.#", "..... ..... #.###", "... .G. ###"];
    let row = linear_project("LinearHorizontal", &grids);
    let expected = ["A [0, 0] [4, 3]", "B [4, 0] [5, 3]", "C [9, 0] [3, 3]"];
    assert_eq!(describe_rooms(&load_project(&row, "")), expected);
    assert_eq!(
        describe_rooms(&load_project(&linear_project("LinearVertical", &grids), ""))[1..],
        ["B [0, 3] [5, 3]", "C [0, 6] [3, 3]"]
    );

    let world = json!({"identifier": "World", "worldLayout": "LinearHorizontal", "levels": row["levels"]});
    assert_eq!(
        describe_rooms(&load_project(&json!({"defs": row["defs"], "worldLayout": null, "worlds": [world]}), "")),
        expected
    );
}

#[test]
fn separate_levels_in_a_linear_layout_join_only_when_asked() {
    for grids in [[".... .@G. ####"; 2], [".... .@.. ####"; 2], [".... .@G. ####", ".... .... ####"]] {
        let project = linear_project("LinearHorizontal", &grids);
        let apart = load_project(&project, "");
        assert!(describe_rooms(&apart).is_empty() && !apart.notes().any(|note| note.contains("lies on")), "{grids:?}");
        assert_eq!(describe_rooms(&load_project(&project, "rooms = 'joined'")).len(), 2, "{grids:?}");
    }
}

/// Returns an infinite map with the objects in `things`, and one chunk of 16 x 16 cells whose first column and row are
/// both `corner`. `is_ground` takes a column and a row.
fn infinite_map(corner: i32, is_ground: impl Fn(i32, i32) -> bool, things: &str) -> String {
    let cells = (0..256).map(|index| if is_ground(corner + index % 16, corner + index / 16) { "1" } else { "0" });
    let cells = cells.collect::<Vec<_>>().join(",");
    let chunk = format!(r#"<chunk x="{corner}" y="{corner}" width="16" height="16">{cells}</chunk>"#);
    let layer = format!(r#"<layer name="Ground"><data encoding="csv">{chunk}</data></layer>"#);
    tmx(&(layer + &object_layer("Things", things))).replace("<map", r#"<map infinite="1""#)
}

/// Returns the text of a Tiled world. Each of `maps` is a file's name without `.tmx`, and its position in cells.
fn world(maps: &[(&str, [i32; 2])]) -> String {
    let entry = |(name, [x, y]): &(&str, [i32; 2])| json!({"fileName": format!("{name}.tmx"), "x": x * 10, "y": y * 10, "width": 60, "height": 40});
    json!({"maps": Value::from_iter(maps.iter().map(entry))}).to_string()
}

#[test]
fn infinite_maps_whose_blank_padding_overlaps_are_trimmed_and_joined() {
    let folder = Folder::new();
    let floor = |x, y| (0..6).contains(&x) && y == 3;
    folder.write("a.tmx", infinite_map(0, floor, &mark(r#"name="Player""#, [0, 2])));
    folder.write("b.tmx", infinite_map(0, floor, &mark(r#"name="Goal""#, [5, 2])));
    let level = folder.load("all.world", world(&[("a", [0, 0]), ("b", [6, 0])])).unwrap();
    assert_eq!(describe_rooms(&level), ["a [0, 0] [6, 16]", "b [6, 0] [16, 16]"]);
    let level = folder.load("all.world", world(&[("b", [0, 4]), ("a", [0, 0])])).unwrap();
    assert_eq!(describe_rooms(&level), ["a [0, 0] [16, 4]", "b [0, 4] [16, 16]"]);

    folder.write("b.tmx", infinite_map(-8, floor, &mark(r#"name="Goal""#, [5, 2])));
    let level = folder.load("all.world", world(&[("a", [0, 0]), ("b", [6, 0])])).unwrap();
    assert_eq!(describe_rooms(&level), ["a [0, 8] [6, 16]", "b [6, 0] [8, 16]"]);
    assert_eq!(crate::maps::things(&level), ["goal 11,10 1x1"]);
}

#[test]
fn infinite_maps_whose_tiles_overlap_are_not_joined() {
    let folder = Folder::new();
    folder.write("a.tmx", infinite_map(0, |x, y| x < 9 && (3..9).contains(&y), &mark(r#"name="Player""#, [0, 2])));
    folder.write("b.tmx", infinite_map(0, |x, y| x < 9 && (3..9).contains(&y), ""));
    assert_noted(&folder.load("all.world", world(&[("a", [0, 0]), ("b", [4, 0])])).unwrap(), &["`b`", "lies on"]);
}

/// Returns a map that has a floor and one object called `name`.
fn room_with(name: &str) -> String {
    tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + &object_layer("Things", &mark(&format!(r#"name="{name}""#), [1, 2]))))
}

#[test]
fn a_worlds_missing_map_gives_a_note_wherever_it_is_in_the_list() {
    let home = Home::new();
    home.write("a.tmx", room_with("Player"));
    home.write("b.tmx", room_with("Goal"));
    let mut maps = [("gone", [90, 90]), ("a", [0, 0]), ("b", [6, 0])];
    for _ in 0..3 {
        maps.rotate_left(1);
        home.write("all.world", world(&maps));
        let checked = home.run("check all.world --states 5000").ok();
        assert!(checked.out.lines().count() == 1 && checked.out.contains(": beatable"), "{checked:?}");
        assert!(home.run("inspect all.world").ok().out.contains("files are missing: `gone.tmx`"));
    }
    home.run("inspect all.world --room gone").fails_with("can't read the map gone.tmx");
    home.write("all.world", world(&[("gone", [0, 0])]));
    home.run("inspect all.world").fails_with("can't read the map gone.tmx");
}

#[test]
fn a_worlds_damaged_map_is_an_error_only_if_it_touches_the_level() {
    let folder = Folder::new();
    folder.write("a.tmx", room_with("Player"));
    folder.write("b.tmx", "<map");
    assert_noted(&folder.load("all.world", world(&[("a", [0, 0]), ("b", [90, 0])])).unwrap(), &["`b`", "bad XML"]);
    assert_refused(folder.load("all.world", world(&[("a", [0, 0]), ("b", [6, 0])])), &["b.tmx", "bad XML"]);
}

#[test]
fn a_missing_level_file_of_an_ldtk_project_gives_a_note() {
    let mut project = project(&[("Gone", [0, 0], ".... .... ####"), ("Hall", [4, 0], ".... .@G. ####")]);
    project["levels"][0]["layerInstances"] = Value::Null;
    project["levels"][0]["externalRelPath"] = "game/Gone.ldtkl".into();
    assert_noted(&load_project(&project, ""), &["missing", "Gone.ldtkl"]);
}
