//! Kinds of terrain in a map: ice, conveyors, water, and a program's own.

use boxhop::format::{Files, LevelName};
use boxhop::kinds;
use boxhop::rules::{Kind, Level, Material, Tile};
use glam::ivec2;

use crate::common::Home;
use crate::common::folder::{Folder, grid};
use crate::maps::{object_layer, properties, read, tile_layer, tmx};

const TILESET: &str = r#"<tileset firstgid="1"><tile id="1" type="Ice"/><tile id="2" type="water"/>
    <tile id="3" type="ladder"/><tile id="4" type="spikes"/></tileset>"#;

/// Returns the first letter of the material in each cell of a `row` of `level`, or a dot where there is none.
fn materials(level: &Level, row: i32) -> String {
    let letter = |column| match level.terrain().material(ivec2(column, row)) {
        0 => ".",
        number => &level.spec().materials[usize::from(number) - 1].kind[..1],
    };
    (0..level.terrain().size().x).map(letter).collect()
}

#[test]
fn ice_replaces_ground_and_water_does_not_in_any_order_of_layers() {
    let mut layers = [tile_layer("Ground", "1,1,1,4,5,0"), tile_layer("Water", "0,2,3,3,3,3")];
    for _ in 0..2 {
        let level = read(&(TILESET.to_owned() + &layers.concat()), "").unwrap();
        assert_eq!((&grid(&level)[21..], &*materials(&level, 3)), ("###H^.", ".i.www"));
        layers.reverse();
    }
}

#[test]
fn a_layer_named_water_is_decor_and_a_background_layer_holds_no_materials() {
    let in_layer = |name: &str, row: &str, legend: &str| {
        let layers = tile_layer("Ground", "1,0,0,0,0,0") + &tile_layer(name, row);
        materials(&read(&(TILESET.to_owned() + &layers), legend).unwrap(), 3)
    };
    assert_eq!(in_layer("Water", "1,1,1,0,0,0", ""), "......");
    assert_eq!(in_layer("Water", "1,1,1,0,0,0", "'layer:water' = 'water'"), ".ww...");
    assert_eq!(in_layer("Background", "0,2,3,0,0,0", ""), "......");
}

#[test]
fn boxes_and_polygons_are_terrain_with_their_own_parameters() {
    let belt = |x: u32, speed: &str| {
        format!(r#"<object type="conveyor" x="{x}" y="30" width="20" height="10">{}</object>"#, properties(&[speed]))
    };
    let pool = r#"<object name="pool"><polygon points="0,0 60,0 30,40"/></object>"#;
    let objects = [&belt(0, "speed=2"), &belt(20, "speed=-3"), &belt(40, "speed=2"), pool].concat();
    let level = read(&object_layer("Things", &objects), "'name:pool' = 'water'").unwrap();
    assert_eq!([1, 3].map(|row| materials(&level, row)), [".wwww.", "cccccc"]);
    assert_eq!([0, 2, 4].map(|column| level.terrain().material(ivec2(column, 3))), [1, 2, 1]);
    assert!(level.spec().things.is_empty());
}

#[test]
fn a_programs_own_terrain_is_ground_and_does_not_count_as_entities() {
    let kinds = kinds::built_in().with(Kind::terrain("mud", &[], Tile::Solid, |_| Ok(Material::new(|_, _, _| {}))));
    let mud = object_layer("Things", r#"<object type="Mud" y="10" width="300" height="90"/>"#);
    let folder = Folder::new();
    let path =
        folder.write("map.tmx", format!(r#"<map width="300" height="100" tilewidth="1" tileheight="1">{mud}</map>"#));
    let level = LevelName::new(path).load(&kinds, &mut Files::default()).unwrap();
    assert_eq!((level.terrain().materials().count(), level.start().y), (27_000, 9));
}

#[test]
fn a_ladder_through_ice_removes_the_ice_from_its_cells() {
    let objects =
        r#"<object type="ice" y="10" width="60" height="10"/><object type="ladder" x="20" width="10" height="40"/>"#;
    let level = read(&object_layer("Things", objects), "").unwrap();
    assert_eq!((&grid(&level)[7..13], &*materials(&level, 1)), ("##H###", "ii.iii"));
}

#[test]
fn inspect_shows_kinds_of_terrain_and_suggests_them_for_the_legend() {
    let home = Home::new();
    home.write("level.txt", "+++\n[legend]\n'≈' = 'water'\n_ = 'ice'\n+++\n@≈≈G\n#__#");
    let shown = home.run("inspect level.txt").ok().out;
    assert!(shown.contains("\n@≈≈G\n#__#\n") && shown.contains("terrain 2 ice (_), 2 water (≈)"), "{shown}");
    let reading = &home.run("inspect level.txt --json").ok().json()[0];
    assert!(
        reading["grid"][0] == "...." && reading["grid"][1] == "####" && reading["terrain"]["ice"] == 2,
        "{reading}"
    );

    home.write(
        "map.tmx",
        tmx(&[TILESET, &tile_layer("Ground", "2,2,0,0,0,0"), &tile_layer("Water", "0,0,1,1,1,1")].concat()),
    );
    let legend = home.run("inspect map.tmx --print-legend").ok().out;
    assert!(
        legend.contains("\n\"class:Ice\" = \"ice\"")
            && legend.contains("because of the layer's name; you may mean \"water\""),
        "{legend}"
    );
}
