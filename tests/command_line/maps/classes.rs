//! The default values of classes, which Tiled keeps in its project file.

use boxhop::format::{Files, LevelName};
use serde_json::{Value, json};

use crate::common::folder::{Folder, assert_noted, grid};
use crate::maps::{mark, object_layer, properties, things, tile_layer, tmx};

fn class(name: &str, usage: &str, members: Value) -> Value {
    json!({"name": name, "type": "class", "useAs": [usage], "members": members})
}

fn deadly() -> Value {
    json!([{"name": "deadly", "type": "bool", "value": true}])
}

fn project(folders: &[&str], classes: &[Value]) -> String {
    json!({"folders": folders, "propertyTypes": classes}).to_string()
}

/// A floor in which tiles 2 and 3 are plants, and tile 3 says that it is safe.
fn plants() -> String {
    let safe = properties(&["deadly=false"]);
    let tiles = format!(r#"<tile id="1" type="Plant"/><tile id="2" type="Plant">{safe}</tile>"#);
    tmx(&format!(r#"<tileset firstgid="1">{tiles}</tileset>{}"#, tile_layer("Ground", "1,2,2,3,1,1")))
}

fn floor(folder: &Folder, name: &str, map: String) -> String {
    grid(&folder.load(name, map).unwrap()).split_off(21)
}

#[test]
fn a_tile_has_the_defaults_of_its_class_unless_it_overrides_them() {
    let folder = Folder::new();
    let path = folder.write("game.tiled-project", project(&["."], &[class("Plant", "tile", deadly())]));
    assert_eq!(floor(&folder, "map.tmx", plants()), "#^^###");
    assert_eq!(floor(&folder, "maps/cave/map.tmx", plants()), "#^^###");

    let mut files = Files::default();
    LevelName::new(path.with_file_name("map.tmx")).load(&boxhop::kinds::built_in(), &mut files).unwrap();
    assert!(files.paths.contains(&path), "the project isn't watched: {:?}", files.paths);
}

#[test]
fn a_class_for_something_else_and_a_project_of_other_folders_give_nothing() {
    let folder = Folder::new();
    folder.write("game.tiled-project", project(&["."], &[class("Plant", "layer", deadly())]));
    assert_eq!(floor(&folder, "map.tmx", plants()), "######");
    folder.write("game.tiled-project", project(&["ours"], &[class("Plant", "tile", deadly())]));
    assert_eq!(floor(&folder, "ours/map.tmx", plants()), "#^^###");
    assert_eq!(floor(&folder, "theirs/map.tmx", plants()), "######");
}

#[test]
fn objects_layers_and_class_properties_have_defaults_too() {
    let folder = Folder::new();
    let members =
        json!([{"name": "height", "type": "float", "value": 9}, {"name": "direction", "type": "string", "value": ""}]);
    let classes =
        [class("spring", "object", members), class("Goo", "layer", deadly()), class("Stuff", "property", deadly())];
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
fn the_object_types_of_an_old_project_are_read() {
    let xml = r#"<objecttypes><objecttype name="Plant"><property name="deadly" type="bool" default="true"/></objecttype></objecttypes>"#;
    for types in [xml.into(), json!([{"name": "Plant", "properties": deadly()}]).to_string()] {
        let folder = Folder::new();
        folder.write("game.tiled-project", r#"{"folders": ["."], "objectTypesFile": "types"}"#);
        folder.write("types", types);
        assert_eq!(floor(&folder, "map.tmx", plants()), "#^^###");
    }
}

#[test]
fn a_damaged_project_is_a_note() {
    let folder = Folder::new();
    folder.write("game.tiled-project", r#"{"folders": ["#);
    assert_noted(&folder.load("map.tmx", plants()).unwrap(), &["game.tiled-project", "bad JSON"]);
}
