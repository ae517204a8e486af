//! Reading LDtk's projects.

use boxhop::format::{Files, LevelName};
use boxhop::kinds;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::Home;
use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, load};
use crate::common::seeded;
use crate::maps::things;

/// Returns the JSON for a layer of a room of 64 x 32 pixels. `content` goes in the field called `field`.
fn layer(name: &str, layer_type: &str, grid_size: u32, field: &str, content: Value) -> Value {
    json!({
        "__identifier": name, "__type": layer_type, "__gridSize": grid_size, "__cWid": 64 / grid_size, "__cHei": 32 / grid_size,
        "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": grid_size, "__tilesetDefUid": 5, field: content,
    })
}

/// Returns the JSON for an entity that fills one cell of the top row. Its pivot is the middle of its bottom edge.
fn entity(name: &str, column: i32, fields: &[(&str, Value)]) -> Value {
    let fields: Vec<Value> =
        fields.iter().map(|(name, value)| json!({"__identifier": name, "__value": value})).collect();
    json!({
        "__identifier": name, "iid": name, "__grid": [column, 0], "__pivot": [0.5, 1], "px": [column * 16 + 8, 16],
        "width": 16, "height": 16, "fieldInstances": fields,
    })
}

/// Returns the JSON for a room of 4 x 2 cells. Its bottom row is ground, ground, lava and a ladder.
fn room(name: &str, entities: &[Value]) -> Value {
    let layers = [
        layer("Entities", "Entities", 16, "entityInstances", entities.into()),
        layer("Wall_shadows", "AutoLayer", 16, "autoLayerTiles", json!([{"px": [0, 0], "t": 1}])),
        layer("Grid", "IntGrid", 16, "intGridCsv", json!([0, 0, 0, 0, 1, 1, 2, 3])),
    ];
    json!({"identifier": name, "pxWid": 64, "pxHei": 32, "externalRelPath": null, "layerInstances": layers})
}

/// Returns the JSON for a project that has these rooms, and the definitions that they need.
pub fn project(rooms: &[Value]) -> Value {
    let values = json!([{"value": 3, "identifier": "ladder"}, {"value": 1, "identifier": null}, {"value": 2, "identifier": "Lava"}]);
    let layers = json!([{"uid": 16, "intGridValues": values}, {"uid": 8, "intGridValues": [{"value": 1, "identifier": "one_way"}]}]);
    let tilesets = json!([{"uid": 5, "enumTags": [{"enumValueId": "Spike", "tileIds": [0]}]}]);
    json!({"jsonVersion": "1.5.3", "defs": {"layers": layers, "tilesets": tilesets}, "levels": rooms, "worlds": []})
}

/// Returns the JSON for a room that has both a start and a goal.
pub fn whole_room(name: &str) -> Value {
    room(name, &[entity("Player", 1, &[]), entity("Exit", 3, &[])])
}

/// Returns the JSON for a project whose entities use every type of field.
fn project_with_every_field_type() -> Value {
    let entities = [
        entity("Player", 0, &[("key", Value::Null)]),
        entity("Platform", 1, &[("Path", json!([{"cx": 3, "cy": 0}, {"cx": 3, "cy": 1}])), ("period", json!(2))]),
        entity("Flock", 2, &[("to", json!({"entityIid": "Player"})), ("count", Value::Null)]),
        entity("Director", 3, &[("script", json!(["say Hi", "wait 1"]))]),
        entity("Door", 3, &[("size", json!([1, 0.5])), ("tag", json!("Red"))]),
    ];
    project(&[room("Only", &entities)])
}

#[test]
fn a_start_or_goal_setting_that_names_a_room_applies_only_in_that_room() {
    let folder = Folder::new();
    let path = folder.write("p.ldtk", project(&[room("A", &[entity("Player", 0, &[])]), whole_room("B")]).to_string());
    let load_room = |legend: &str, room: &str| {
        folder.write("p.legend.toml", legend);
        load(&LevelName { room: Some(room.into()), ..LevelName::new(&path) })
    };
    let goals = |legend| ["A", "B"].map(|room| things(&load_room(legend, room).unwrap()).join(""));
    assert_eq!(goals("goal = { room = 'a', at = [2, 0] }"), ["goal 2,0 1x1", "goal 3,0 1x1"]);
    assert_eq!(goals("goal = [{ at = [0, 0] }, { room = 'A', at = [2, 0] }]"), ["goal 2,0 1x1", "goal 0,0 1x1"]);
    assert_eq!(load_room("start = { room = 'A', at = [2, 0] }", "B").unwrap().start().x, 1);
    assert_refused(load_room("goal = { room = 'C', at = [2, 0] }", "A"), &["room", "`C`"]);
    assert_refused(load_room("goal = { room = 'A', cell = [2, 0] }", "A"), &["`cell`"]);
}

#[test]
fn ldtk_int_grids_become_terrain_and_entities_become_things() {
    let level = Folder::new().load("game.LDTK", project_with_every_field_type().to_string()).unwrap();
    assert_eq!(grid(&level), ".... ##^H");
    assert_eq!(level.spec().name, "Only");
    let expected = [
        "platform 1,0 1x1 path=[[2,0],[2,1]] period=2 size=[1,1]",
        "flock 2,0 1x1 to=[-2,0]",
        r#"director 3,0 1x1 script="say Hi\nwait 1""#,
        r#"door 3,0 1x1 size=[1,0.5] tag="Red""#,
    ];
    assert_eq!(things(&level), expected);
    assert_noted(&level, &["`Wall_shadows`", "left out"]);
    assert_noted(&level, &["`Grid`", "2 cells of value 1 guessed to be `solid`"]);
    assert_noted(&level, &["`Door`", "guessed to be `door`"]);
}

#[test]
fn int_grid_values_are_kinds_of_terrain_and_fields_may_be_enums_numbers_and_points() {
    let entities = [
        entity("Portal", 0, &[("to", json!({"cx": 1, "cy": 0}))]),
        entity("Spring", 1, &[("direction", json!("Right"))]),
        entity("Switch", 2, &[("tag", json!(3)), ("held", json!(false))]),
        entity("Portal", 3, &[("to", json!({"entityIid": "in another room"}))]),
    ];
    let mut project = project(&[room("Only", &entities)]);
    project["defs"]["layers"][0]["intGridValues"][0]["identifier"] = "Water".into();
    let folder = Folder::new();
    folder.write("game.legend.toml", "[legend]\n'intgrid:2' = { kind = 'conveyor', speed = -2 }");
    let level = folder.load("game.ldtk", project.to_string()).unwrap();
    let expected =
        ["portal 0,0 1x1 to=[1,0]", r#"spring 1,0 1x1 direction="Right""#, r#"switch 2,0 1x1 held=false tag="3""#];
    assert_eq!(things(&level)[..3], expected);
    assert_eq!(things(&level)[3..], ["goal 3,0 1x1"], "a portal to another level is the way out of this one");
    assert_eq!(grid(&level), ".... ###.");
    assert_eq!(level.terrain().materials().count(), 2);
    assert_noted(&level, &["`Portal` guessed to be `goal`"]);
}

#[test]
fn the_finest_int_grid_sets_the_cell_size_and_each_layer_keeps_its_own_values_and_offset() {
    let mut room = room("Only", &[entity("Gem", 0, &[])]);
    let mut fine = vec![0; 32];
    fine[7] = 1;
    let layers = room["layerInstances"].as_array_mut().unwrap();
    layers[0]["__pxTotalOffsetX"] = 8.into();
    layers.push(layer("Fine", "IntGrid", 8, "intGridCsv", fine.into()));
    layers.push(layer("Art", "Tiles", 16, "gridTiles", json!([{"px": [32, 0], "t": 0}, {"px": [0, 0], "t": 1}])));
    let folder = Folder::new();
    folder.write("game.legend.toml", "[legend]\n'intgrid:2' = 'empty'");
    let level = folder.load("game.json", project(&[room]).to_string()).unwrap();
    assert_eq!(grid(&level), "....^^.= ....^^.. ####..HH ####..HH");
    assert_eq!(things(&level), ["coin 1,0 2x2"]);
}

#[test]
fn a_project_opens_at_the_named_room_or_else_the_first_with_a_start_or_else_the_first() {
    let folder = Folder::new();
    let path =
        folder.write("game.ldtk", project(&[room("Hall", &[]), whole_room("Cave"), whole_room("Top")]).to_string());
    let named = |room: Option<&str>| load(&LevelName { room: room.map(String::from), ..LevelName::new(&path) });
    assert_eq!(named(None).unwrap().spec().name, "Cave");
    assert_noted(&named(None).unwrap(), &["from `Cave`", "`Hall`, `Top`"]);
    assert_eq!(named(Some("top")).unwrap().spec().name, "Top");
    assert_refused(named(Some("Cav")), &["game.ldtk", "did you mean `Cave`"]);
    folder.write("game.ldtk", project(&[room("Hall", &[]), room("Attic", &[])]).to_string());
    assert_eq!(named(None).unwrap().spec().name, "Hall");
}

#[test]
fn a_projects_levels_are_its_rooms_that_have_a_start_in_any_world_or_level_file() {
    let folder = Folder::new();
    let room_in_own_file = |name: &str| json!({"identifier": name, "worldX": 900 * name.len(), "pxWid": 64, "pxHei": 32, "layerInstances": null, "externalRelPath": format!("game/{name}.ldtkl")});
    let mut project = project(&[]);
    project["worlds"] = json!([
        {"identifier": "Day", "levels": [room("Hall", &[entity("Exit", 0, &[])]), whole_room("Cave")]},
        {"identifier": "Night", "levels": [whole_room("Cave"), room_in_own_file("Top"), room_in_own_file("Lost")]},
    ]);
    let top = folder.write("game/Top.ldtkl", whole_room("Top").to_string());
    let name = LevelName::new(folder.write("game.ldtk", project.to_string()));
    let mut files = Files::default();
    let found = name.find_levels(&kinds::built_in(), Files::default());
    assert_eq!(found.skipped_rooms, ["Hall"]);
    let loaded = found.levels.iter().map(|room| (room.name.clone(), room.load(&kinds::built_in(), &mut files)));
    let mut rooms: Vec<_> = loaded.collect();
    assert!(files.paths.contains(&top) && files.paths.contains(&top.with_file_name("Lost.ldtkl")));

    let (_, lost_room) = rooms.pop().unwrap();
    assert_refused(lost_room, &["game.ldtk:1:", "can't read the level file", "Lost.ldtkl"]);
    assert_eq!(
        rooms.iter().map(|(name, _)| name.room.as_deref().unwrap()).collect::<Vec<_>>(),
        ["Day/Cave", "Night/Cave", "Top"]
    );
    for (name, level) in rooms {
        assert_eq!(load(&name).unwrap().digest(), level.unwrap().digest());
    }
}

#[test]
fn a_project_with_no_start_has_its_first_room_as_its_only_level() {
    let folder = Folder::new();
    let name = LevelName::new(folder.write("game.ldtk", project(&[room("Hall", &[]), room("Top", &[])]).to_string()));
    let names = || -> Vec<Option<String>> {
        let found = name.find_levels(&kinds::built_in(), Files::default());
        found.levels.into_iter().map(|level| level.name.room).collect()
    };
    assert_eq!(names(), [Some("Hall".into())]);
    folder.write("game.legend.toml", "start = [0, 0]\ngoal = 'right-edge'");
    assert_eq!(names(), [Some("Hall".into()), Some("Top".into())]);
}

#[test]
fn check_reports_an_error_for_a_room_with_a_start_and_no_goal_and_names_every_skipped_room() {
    let home = Home::new();
    let mut rooms = vec![room("Cave", &[entity("Player", 0, &[]), entity("Exit", 1, &[])])];
    rooms.push(room("Loft", &[entity("Player", 0, &[])]));
    rooms.extend((0..20).map(|number| room(&format!("Spare{number}"), &[])));
    home.write("game.ldtk", project(&rooms).to_string());
    let ran = home.run("check game.ldtk --json");
    let verdicts: Vec<String> = ran.json().iter().map(|line| format!("{} {}", line["room"], line["verdict"])).collect();
    assert_eq!(ran.code, Some(2));
    assert_eq!(verdicts, [r#""Cave" "beatable""#, r#""Loft" "error""#]);

    let mut expected_words: Vec<String> = (0..20).map(|number| format!("`Spare{number}`")).collect();
    expected_words.push("game.ldtk --room Loft: there is no goal".into());
    for words in expected_words {
        assert!(ran.err.contains(&words), "{ran:?}\nlacks {words}");
    }
}

#[test]
fn no_command_overwrites_an_image_that_any_room_of_a_project_names() {
    let home = Home::new();
    let mut far = whole_room("Far");
    far["bgRelPath"] = "art/far.png".into();
    home.write("game/Far.ldtkl", far.to_string());
    let mut project = project(&[whole_room("Near"), json!({"identifier": "Far", "externalRelPath": "game/Far.ldtkl"})]);
    project["defs"]["tilesets"][0]["relPath"] = "art/tiles.png".into();
    home.write("game.ldtk", project.to_string());
    for image in ["art/far.png", "art/tiles.png"] {
        home.write(image, "art");
        home.run(&format!("render game.ldtk -o {image}")).fails_with("the map names this file");
        home.run(&format!("check game.ldtk --room Near --map {image}")).fails_with("the map names this file");
        assert_eq!(home.read(image), "art");
    }
    home.run("render game.ldtk -o art/new.png").ok();
}

#[test]
fn a_ladder_entity_leads_through_a_floor_in_another_layer() {
    let mut room = room("Only", &[]);
    let walls = [[0; 8], [1; 8], [0; 8], [1; 8]].concat();
    let ladder = json!({"__identifier": "Ladder", "__pivot": [0, 0], "px": [8, 8], "width": 8, "height": 24});
    room["layerInstances"] = json!([
        layer("Things", "Entities", 8, "entityInstances", json!([ladder])),
        layer("Walls", "IntGrid", 8, "intGridCsv", walls.into()),
    ]);
    let level = Folder::new().load("game.ldtk", project(&[room]).to_string()).unwrap();
    assert_eq!(grid(&level), "........ =H====== .H...... ========");
}

#[test]
fn a_click_in_the_editor_picks_the_front_layer_which_ldtk_lists_first() {
    let mut room = whole_room("Cave");
    room["layerInstances"][1] = layer("Front", "IntGrid", 16, "intGridCsv", json!([0, 0, 0, 0, 1, 0, 0, 0]));
    let folder = Folder::new();
    let name = LevelName::new(folder.write("cave.ldtk", project(&[room]).to_string()));
    let roles = name.role_map(&kinds::built_in(), &mut Files::default()).unwrap();
    let pieces = roles.pieces_at([0, 1].into());
    assert_eq!(pieces.len(), 2);
    assert!(roles.describe(pieces[0]).contains("`Front`"), "{}", roles.describe(pieces[0]));
}

#[test]
fn ldtks_simplified_export_is_refused_with_advice_to_open_the_project() {
    let export = json!({"identifier": "Cave", "uniqueIdentifer": "1", "layers": ["Walls.png"], "entities": {}});
    assert_refused(Folder::new().load("data.json", export.to_string()), &["simplified export", "`.ldtk`"]);
}

#[test]
fn a_mistake_or_a_passed_limit_in_an_ldtk_project_is_reported_with_its_cause() {
    let load_with_change = |from: &str, to: &str| {
        Folder::new().load("game.ldtk", project_with_every_field_type().to_string().replace(from, to))
    };
    assert_refused(load_with_change("1,1,2,3]", "1]"), &["game.ldtk:1:", "`Grid` is too short"]);
    assert_refused(load_with_change("\"pxWid\":64", "\"pxWid\":1600016"), &["100,000 a side"]);
    assert_refused(load_with_change("\"__cWid\":4", "\"__cWid\":4000000000"), &["the limit"]);
    assert_refused(load_with_change("\"__gridSize\":16", "\"__gridSize\":0"), &["`__gridSize` must be"]);
    assert_refused(load_with_change("\"value\":", "\"color\":"), &["older than LDtk 0.8"]);
    let crowd = format!(r#"{{"defs": {{}}, "entityInstances": [{}{{}}]}}"#, r#"{"__pivot":0},"#.repeat(200_001));
    assert_refused(Folder::new().load("game.ldtk", crowd), &["too many objects", "200,000"]);
    assert_refused(Folder::new().load("game.ldtk", project(&[]).to_string()), &["no levels"]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_ldtk_project_never_causes_a_panic(text in damaged(project_with_every_field_type().to_string())) {
        assert_sound(Folder::new().load("game.ldtk", text));
    }
}
