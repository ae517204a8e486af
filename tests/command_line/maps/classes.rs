//! The default values of classes, which Tiled keeps in its project file.

use boxhop::format::{Files, LevelName};
use serde_json::{Value, json};

use crate::common::folder::{Folder, assert_noted, grid};
use crate::maps::{mark, object_layer, properties, things, tile_layer, tmx};

/// Returns the JSON for a custom class in a Tiled project. `usage` is what it can be applied to, such as `tile`.
fn class(name: &str, usage: &str, members: Value) -> Value {
    json!({"name": name, "type": "class", "useAs": [usage], "members": members})
}

/// Returns a list of class members that has just `deadly = true`.
fn deadly_member() -> Value {
    json!([{"name": "deadly", "type": "bool", "value": true}])
}

/// Returns the text of a Tiled project that includes `folders` and defines `classes`.
fn project(folders: &[&str], classes: &[Value]) -> String {
    json!({"folders": folders, "propertyTypes": classes}).to_string()
}

/// Returns a map whose floor is the tiles 1, 2, 2, 3, 1, 1. Tiles 2 and 3 have the class `Plant`, and 3 has
/// `deadly = false`.
fn map_with_plants() -> String {
    let safe = properties(&["deadly=false"]);
    let tiles = format!(r#"<tile id="1" type="Plant"/><tile id="2" type="Plant">{safe}</tile>"#);
    tmx(&format!(r#"<tileset firstgid="1">{tiles}</tileset>{}"#, tile_layer("Ground", "1,2,2,3,1,1")))
}

/// Saves `map` as the file `name` in `folder`, loads it, and draws the bottom row of its terrain.
fn load_bottom_row(folder: &Folder, name: &str, map: String) -> String {
    let terrain = grid(&folder.load(name, map).unwrap());
    terrain.rsplit(' ').next().unwrap().into()
}

#[test]
fn a_tile_has_the_defaults_of_its_class_unless_it_overrides_them() {
    let folder = Folder::new();
    let path = folder.write("game.tiled-project", project(&["."], &[class("Plant", "tile", deadly_member())]));
    assert_eq!(load_bottom_row(&folder, "map.tmx", map_with_plants()), "#^^###");
    assert_eq!(load_bottom_row(&folder, "maps/cave/map.tmx", map_with_plants()), "#^^###");

    let mut files = Files::default();
    LevelName::new(path.with_file_name("map.tmx")).load(&boxhop::kinds::built_in(), &mut files).unwrap();
    assert!(files.paths.contains(&path), "the project isn't watched: {:?}", files.paths);
}

#[test]
fn class_defaults_do_not_apply_to_another_usage_or_to_maps_outside_the_projects_folders() {
    let folder = Folder::new();
    folder.write("game.tiled-project", project(&["."], &[class("Plant", "layer", deadly_member())]));
    assert_eq!(load_bottom_row(&folder, "map.tmx", map_with_plants()), "######");
    folder.write("game.tiled-project", project(&["ours"], &[class("Plant", "tile", deadly_member())]));
    assert_eq!(load_bottom_row(&folder, "ours/map.tmx", map_with_plants()), "#^^###");
    assert_eq!(load_bottom_row(&folder, "theirs/map.tmx", map_with_plants()), "######");
}

#[test]
fn class_defaults_apply_to_objects_layers_and_properties() {
    let folder = Folder::new();
    let members =
        json!([{"name": "height", "type": "float", "value": 9}, {"name": "direction", "type": "string", "value": ""}]);
    let classes = [
        class("spring", "object", members),
        class("Goo", "layer", deadly_member()),
        class("Stuff", "property", deadly_member()),
    ];
    folder.write("game.tiled-project", project(&["."], &classes));
    let stuff = r#"<properties><property name="made of" type="class" propertytype="Stuff"/></properties>"#;
    let objects = mark(r#"type="spring""#, [1, 2])
        + &format!(
            r#"<object type="spring" x="20" y="20" width="10" height="10">{}</object>"#,
            properties(&["height=2"])
        )
        + &format!(r#"<object x="50" y="30" width="10" height="10">{stuff}</object>"#);
    let goo = tile_layer("pool", "0,0,0,1,0,0").replace("<layer", r#"<layer class="Goo""#);
    let level =
        folder.load("map.tmx", tmx(&(tile_layer("Ground", "1,1,1,0,1,0") + &goo + &object_layer("a", &objects))));
    let level = level.unwrap();
    assert!(grid(&level).ends_with("###^#^"), "{}", grid(&level));
    assert_eq!(things(&level), ["spring 1,2 1x1 height=9", "spring 2,2 1x1 height=2"]);
}

#[test]
fn defaults_are_read_from_the_object_types_file_of_an_old_project() {
    let xml = r#"<objecttypes><objecttype name="Plant"><property name="deadly" type="bool" default="true"/></objecttype></objecttypes>"#;
    for types in [xml.into(), json!([{"name": "Plant", "properties": deadly_member()}]).to_string()] {
        let folder = Folder::new();
        folder.write("game.tiled-project", r#"{"folders": ["."], "objectTypesFile": "types"}"#);
        folder.write("types", types);
        assert_eq!(load_bottom_row(&folder, "map.tmx", map_with_plants()), "#^^###");
    }
}

#[test]
fn a_damaged_tiled_project_file_gives_a_note_and_the_map_still_loads() {
    let folder = Folder::new();
    folder.write("game.tiled-project", r#"{"folders": ["#);
    assert_noted(&folder.load("map.tmx", map_with_plants()).unwrap(), &["game.tiled-project", "bad JSON"]);
}
