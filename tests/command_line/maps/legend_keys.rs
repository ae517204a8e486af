//! A legend key changes only what it selects, and selects the same thing in every map.

use serde_json::json;

use crate::common::Home;
use crate::common::folder::{Folder, assert_noted, grid};
use crate::common::rooms::project;
use crate::maps::{drawn, mark, object_layer, read, tmx};

/// Returns an object layer with a start in the cell `start`, and a goal at the right end of the floor.
fn start_and_goal(start: [i32; 2]) -> String {
    object_layer("Things", &(mark(r#"name="Player""#, start) + &mark(r#"name="Goal""#, [5, 2])))
}

#[test]
fn a_key_for_a_plank_keeps_the_guessed_ground_wherever_the_player_starts() {
    let tiles = drawn(r#"name="main""#, "...... ..22.. ...... 111111");
    for start in [[0, 2], [2, 0]] {
        for (role, glyph) in [("oneway", "="), ("solid", "#"), ("ice", "#"), ("spikes", "^"), ("empty", ".")] {
            let level = read(&(tiles.clone() + &start_and_goal(start)), &format!("'tile:2' = '{role}'")).unwrap();
            assert_eq!(grid(&level), format!("...... ..{glyph}{glyph}.. ...... ######"), "{role} from {start:?}");
        }
    }
}

#[test]
fn a_key_for_a_second_layer_keeps_the_first_layer_as_ground() {
    let layers = drawn(r#"name="main""#, "...... ...... ...... 111111")
        + &drawn(r#"name="extra""#, "...... ..22.. ...... ......")
        + &start_and_goal([0, 2]);
    assert_eq!(grid(&read(&layers, "'layer:extra' = 'oneway'").unwrap()), "...... ..==.. ...... ######");
    assert_eq!(grid(&read(&layers, "'layer:extra' = 'solid'").unwrap()), "...... ..##.. ...... ######");
}

#[test]
fn a_key_that_makes_the_floor_icy_keeps_the_walls_solid() {
    let map = drawn(r#"name="main""#, "...... ...2.. ...2.. 111111") + &start_and_goal([0, 2]);
    assert_eq!(grid(&read(&map, "'tile:1' = 'ice'").unwrap()), "...... ...#.. ...#.. ######");
}

#[test]
fn a_key_for_one_block_does_not_make_a_floor_of_platforms_one_way() {
    let map = drawn(r#"name="Platforms""#, "...... ..2... ...... 111111") + &start_and_goal([0, 2]);
    assert_eq!(grid(&read(&map, "'tile:2' = 'solid'").unwrap()), "...... ..#... ...... ######");
}

#[test]
fn a_legend_that_names_the_main_ground_replaces_the_guess() {
    let flowers = drawn(r#"name="main""#, "...... ...... ..33.. 111222") + &start_and_goal([0, 2]);
    let level = read(&flowers, "'tile:1' = 'solid'\n'tile:2' = 'solid'").unwrap();
    assert_eq!(grid(&level), "...... ...... ...... ######");
    // The goal stands on tile 2, so tile 1 alone isn't the main ground.
    assert_eq!(grid(&read(&flowers, "'tile:1' = 'solid'").unwrap()), "...... ...... ..##.. ######");
}

#[test]
fn a_key_for_a_plank_leaves_the_rest_of_its_layer_in_doubt() {
    let map = drawn(r#"name="Ground""#, "...... ...... ...... 111111")
        + &drawn(r#"name="Bars""#, "2..3.. ...3.. ...3.. ......")
        + &start_and_goal([0, 2]);
    let level = read(&map, "'tile:2' = 'oneway'").unwrap();
    assert!(level.spec().doubts.iter().any(|doubt| doubt.subject.as_str().contains("`Bars`")));
}

/// Writes two maps that list the tilesets `rock` and `barbs` in opposite orders, and a legend with the lines `legend`.
fn world(legend: &str) -> Folder {
    let folder = Folder::new();
    for name in ["rock", "barbs"] {
        folder.write(&format!("{name}.tsx"), r#"<tileset name="copy" tilewidth="10" tileheight="10"/>"#);
    }
    let map = |first: &str, second: &str, rows: &str, things: &str| {
        let tilesets =
            format!(r#"<tileset firstgid="1" source="{first}.tsx"/><tileset firstgid="2" source="{second}.tsx"/>"#);
        tmx(&(tilesets + &drawn(r#"name="Ground""#, rows) + &object_layer("Things", things)))
    };
    folder.write("west.tmx", map("rock", "barbs", "...... ...... ...2.. 111111", &mark(r#"name="Player""#, [0, 2])));
    folder.write("east.tmx", map("barbs", "rock", "...... ...... .1.... 222222", &mark(r#"name="Goal""#, [5, 2])));
    folder.write("all.legend.toml", format!("[legend]\n{legend}"));
    folder
}

const WORLD: &str = r#"{"maps": [{"fileName": "west.tmx"}, {"fileName": "east.tmx", "x": 60}]}"#;

#[test]
fn a_tile_key_means_one_tile_in_every_map_of_a_world() {
    for key in ["tile:2", "tile:barbs/0", "TILE: Barbs / 0"] {
        let level = world(&format!("'{key}' = 'spikes'")).load("all.world", WORLD).unwrap();
        assert!(grid(&level).ends_with("...^...^.... ############"), "{key}: {}", grid(&level));
    }
    assert_noted(&world("'tile:2' = 'spikes'").load("all.world", WORLD).unwrap(), &["`west`", "`tile:barbs/0`"]);
}

#[test]
fn a_tile_key_means_the_same_in_a_room_that_is_read_alone() {
    let mut name = boxhop::format::LevelName::default();
    let folder = world("'tile:2' = 'spikes'");
    name.path = folder.write("all.world", WORLD);
    name.room = Some("east".into());
    assert!(grid(&crate::common::folder::load(&name).unwrap()).ends_with(".^.... ######"));
}

#[test]
fn a_map_outside_a_world_keeps_its_own_tile_numbers() {
    let folder = world("");
    let path = folder.write("east.legend.toml", "[legend]\n'tile:1' = 'spikes'").with_file_name("east.tmx");
    let level = crate::common::folder::load(&boxhop::format::LevelName::new(path)).unwrap();
    assert!(grid(&level).ends_with(".^.... ######"));
}

#[test]
fn ldtk_keys_tell_apart_the_values_of_two_layers_and_the_tiles_of_two_tilesets() {
    let mut project = project(&[("Hall", [0, 0], "...... .@..G. ######")]);
    project["defs"]["tilesets"] = json!([{"uid": 7, "identifier": "Plants"}, {"uid": 8, "identifier": "Traps"}]);
    let tiles = |tileset: u32, x: u32| {
        json!({"__identifier": format!("T{tileset}"), "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": tileset,
            "gridTiles": [{"t": 4, "px": [x * 16, 0]}]})
    };
    let mut cells = [0; 18];
    cells[0] = 1;
    let values = json!({"__identifier": "Extras", "__type": "IntGrid", "__gridSize": 16, "__cWid": 6, "__cHei": 3,
        "layerDefUid": 2, "intGridCsv": cells});
    project["levels"][0]["layerInstances"].as_array_mut().unwrap().extend([values, tiles(7, 2), tiles(8, 3)]);
    let home = Home::new();
    home.write("game.ldtk", project.to_string());
    assert!(home.run("inspect game.ldtk --print-legend").ok().out.contains("intgrid:Extras/1"));
    home.write("game.legend.toml", "[legend]\n'intgrid:Extras/1' = 'ladder'\n'tile:Traps/4' = 'spikes'");
    assert_eq!(home.run("inspect game.ldtk --json").ok().json()[0]["grid"], json!(["H..^..", "......", "######"]));
}
