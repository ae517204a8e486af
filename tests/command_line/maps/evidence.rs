//! A map is read by its layout and its properties, where its names say too little or mislead.

use serde_json::json;

use crate::common::folder::{Folder, assert_noted, grid};
use crate::maps::{drawn, ldtk, mark, object_layer, properties, read, things};

const FLOOR: &str = "...... ...... ...... 111111";
const WALL: &str = "...2.. ...2.. ...2.. ......";
/// The grid of a level that has only the floor.
const FLOOR_ONLY: &str = "...... ...... ...... ######";

/// Returns an object layer with a start at the left end of the floor.
fn player() -> String {
    object_layer("Things", &mark(r#"name="Player""#, [0, 2]))
}

/// Returns the grid of the level that is read from `layers` and a start, with the lines of a `legend`.
fn terrain(layers: &[String], legend: &str) -> String {
    grid(&read(&(layers.concat() + &player()), legend).unwrap())
}

/// Returns a tileset whose tile `id` has one property, given as `name=value`.
fn flagged(id: u32, pair: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="10" tileheight="10"><tile id="{id}">{}</tile></tileset>"#,
        properties(&[pair])
    )
}

#[test]
fn a_layer_that_is_a_background_has_parallax_or_is_called_not_solid_is_no_wall() {
    let ground = drawn(r#"name="Ground""#, FLOOR);
    for name in [r#"name="walls_back""#, r#"name="NoCollision""#, r#"name="Walls" parallaxx="0.5""#] {
        assert_eq!(terrain(&[ground.clone(), drawn(name, WALL)], ""), FLOOR_ONLY, "{name}");
    }
    let in_a_group =
        |inner: &str| format!(r#"<group parallaxy="0.5">{}</group>"#, drawn(&format!(r#"name="Walls" {inner}"#), WALL));
    assert_eq!(terrain(&[ground.clone(), in_a_group("")], ""), FLOOR_ONLY);
    assert_ne!(terrain(&[ground, in_a_group(r#"parallaxy="2""#)], ""), FLOOR_ONLY);
}

#[test]
fn a_tiles_own_flag_beats_its_layers_name() {
    let both = drawn(r#"name="Ground""#, "...2.. ...2.. ...2.. 111111");
    assert_eq!(terrain(&[flagged(1, "collides=false"), both], ""), FLOOR_ONLY);
    let behind = [drawn(r#"name="Ground""#, FLOOR), drawn(r#"name="Background""#, "...... ..22.. ..33.. ......")];
    assert_eq!(terrain(&[flagged(1, "oneway=true"), behind.concat()], ""), "...... ..==.. ...... ######");
    assert_eq!(terrain(&[flagged(1, "collides=true"), behind.concat()], ""), FLOOR_ONLY);
}

#[test]
fn a_disabled_class_property_or_an_unset_property_gives_no_role() {
    let with = |property: &str| {
        let object =
            format!(r#"<object x="30" y="20" width="10" height="10"><properties>{property}</properties></object>"#);
        terrain(&[drawn(r#"name="Ground""#, FLOOR), object_layer("a", &object)], "")[14..20].to_owned()
    };
    let body =
        |member: &str| format!(r#"<property name="collision" type="class">{}</property>"#, properties(&[member]));
    assert_eq!([with(&body("enabled=false")), with(&body("mass=2"))], ["......", "...#.."]);
    assert_eq!(
        with(&format!(r#"<property name="body" type="class">{}</property>"#, properties(&["lethal=true"]))),
        "...^.."
    );
    assert_eq!(
        [with(r#"<property name="deathSound" value=""/>"#), with(r#"<property name="death" value=""/>"#)],
        ["......", "...^.."]
    );
}

#[test]
fn the_unnamed_layer_that_the_player_stands_on_is_the_ground() {
    let sky = drawn(r#"name="Tile Layer 1""#, "333333 333333 333333 333333");
    let trees = drawn(r#"name="trees""#, WALL);
    let stray = drawn(r#"name="platform""#, ".....1 ...... ...... ......");
    for name in [r#"name="main""#, r#"name="Foreground""#] {
        assert_eq!(terrain(&[sky.clone(), trees.clone(), drawn(name, FLOOR)], ""), FLOOR_ONLY);
        assert_eq!(terrain(&[stray.clone(), drawn(name, FLOOR)], ""), ".....= ...... ...... ######");
    }
    let spiked = drawn(r#"name="Tile Layer 1""#, "...... ...... ...... 112211");
    assert!(terrain(&[flagged(1, "spike=true"), spiked], "").ends_with("##^^##"));
    assert_noted(
        &read(&(drawn(r#"name="main""#, FLOOR) + &player()), "").unwrap(),
        &["`main`", "things stand on this layer"],
    );
}

#[test]
fn an_unnamed_layer_is_not_made_ground_if_a_word_or_the_legend_already_names_the_ground() {
    let picture = drawn(r#"name="main""#, "...2.. ...2.. ...2.. 222222");
    assert_eq!(terrain(&[picture.clone(), drawn(r#"name="Collisions""#, FLOOR)], ""), FLOOR_ONLY);
    assert_eq!(terrain(&[picture, drawn(r#"name="mask""#, FLOOR)], "'layer:mask' = 'solid'"), FLOOR_ONLY);
}

#[test]
fn plain_boxes_over_tiles_are_the_ground_and_the_tiles_only_a_picture() {
    let picture = drawn(r#"name="art""#, "...2.. ...2.. ...2.. 111111");
    let floor = r#"<object y="30" width="60" height="10"/>"#;
    let zone = r#"<object width="30" height="40"/>"#;
    assert_eq!(terrain(&[picture, object_layer("a", floor), object_layer("b", zone)], ""), FLOOR_ONLY);
}

#[test]
fn a_layer_that_is_called_ground_is_only_a_picture_if_it_lies_on_collision_shapes() {
    let picture = drawn(r#"name="Ground""#, "...... ...... ...2.. 111111");
    let boxes = object_layer("Walls", r#"<object y="30" width="60" height="10"/>"#);
    assert_eq!(terrain(&[picture.clone(), drawn(r#"name="Collision""#, FLOOR)], ""), FLOOR_ONLY);
    assert_eq!(terrain(&[picture.clone(), boxes], ""), FLOOR_ONLY);
    let one_box = object_layer("Walls", r#"<object y="30" width="10" height="10"/>"#);
    assert_eq!(terrain(&[picture, one_box], ""), "...... ...... ...#.. ######");
}

#[test]
fn a_layer_that_is_mostly_sky_may_hold_the_ground_too() {
    assert_eq!(terrain(&[drawn(r#"name="world""#, "333333 333333 333333 111111")], ""), FLOOR_ONLY);
}

#[test]
fn a_property_called_type_counts_as_the_class() {
    let ground = drawn(r#"name="Ground""#, "...... ...... ...... 112211");
    assert!(terrain(&[flagged(1, "type=lava"), ground], "").ends_with("##^^##"));
}

#[test]
fn the_furthest_door_that_nothing_opens_is_the_goal() {
    let kinds = |objects: &[&str]| {
        let marks: String =
            (1..).zip(objects).map(|(column, class)| mark(&format!(r#"type="{class}""#), [column, 2])).collect();
        let level = read(&(drawn(r#"name="Ground""#, FLOOR) + &object_layer("a", &marks)), "").unwrap();
        let kinds: Vec<&str> = level.spec().things.iter().map(|thing| thing.kind.as_str()).collect();
        kinds.join(" ")
    };
    assert_eq!(kinds(&["Door"]), "goal");
    assert_eq!(kinds(&["Door", "Exit"]), "goal");
    assert_eq!(kinds(&["Door", "Coin", "Coin", "Door"]), "coin coin goal");
    assert_eq!(kinds(&["Door", "Key"]), "goal key");
    assert_eq!(kinds(&["Door", "Key", "Exit"]), "door key goal");
    assert_eq!(kinds(&["door"]), "goal");
    assert_eq!(kinds(&["door", "Exit"]), "door goal");
    for class in ["LevelEnd", "win", "Gate", "Target", "teleporter"] {
        assert_eq!(kinds(&[class]), "goal", "{class}");
        assert_eq!(kinds(&[class, "Coin", "Coin", "Exit"]), "coin coin goal", "{class}");
    }
}

#[test]
fn the_start_in_a_layer_of_spawn_tiles_is_a_tile_that_occurs_once() {
    let level = read(
        &(drawn(r#"name="Ground""#, FLOOR) + &drawn(r#"name="Entity Spawns""#, "...... ...... 2.3.24 ......")),
        "",
    );
    assert_eq!(level.unwrap().start().to_array(), [2, 2]);
}

#[test]
fn ldtk_value_groups_tags_parallax_and_extra_int_grids_affect_roles() {
    let with = |change: fn(&mut serde_json::Value)| {
        let mut project = ldtk::project(&[ldtk::whole_room("Only")]);
        change(&mut project);
        Folder::new().load("game.ldtk", project.to_string()).unwrap()
    };
    /// Adds an IntGrid layer with cells of `size` pixels, which has `value` in its first cell and is otherwise empty.
    fn add_layer(project: &mut serde_json::Value, size: usize, value: u32) {
        let mut layer = project["levels"][0]["layerInstances"][2].clone();
        let mut cells = vec![0; 64 * 32 / size / size];
        cells[0] = value;
        layer["__identifier"] = json!("More");
        layer["layerDefUid"] = json!(7);
        layer["__gridSize"] = json!(size);
        layer["__cWid"] = json!(64 / size);
        layer["__cHei"] = json!(32 / size);
        layer["intGridCsv"] = json!(cells);
        project["levels"][0]["layerInstances"].as_array_mut().unwrap().push(layer);
    }
    let grouped = with(|project| {
        project["defs"]["layers"][0]["intGridValuesGroups"] = json!([{"uid": 4, "identifier": "Hazards"}]);
        project["defs"]["layers"][0]["intGridValues"][0] = json!({"value": 3, "identifier": "goo", "groupUid": 4});
        let entity = &mut project["levels"][0]["layerInstances"][0]["entityInstances"][1];
        entity["__identifier"] = json!("Bat");
        entity["__tags"] = json!(["flying", "enemy"]);
    });
    assert!(grid(&grouped) == ".... ##^^" && things(&grouped)[0].starts_with("walker"));

    let plain = ".... ##^H";
    assert_eq!(grid(&with(|project| add_layer(project, 8, 0))), plain);
    assert_eq!(grid(&with(|project| add_layer(project, 16, 1))), "#... ##^H");
    let distant = with(|project| {
        add_layer(project, 16, 1);
        project["defs"]["layers"].as_array_mut().unwrap().push(json!({"uid": 7, "parallaxFactorX": 0.5}));
    });
    assert_eq!(grid(&distant), plain);
}
