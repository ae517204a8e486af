//! The role that each piece of a map gets, from its names or from a legend.

use boxhop::format::{Files, LevelName};
use boxhop::kinds;
use proptest::{prelude::*, sample::select};

use crate::common::folder::{Folder, assert_noted, assert_refused, grid};
use crate::common::seeded;
use crate::maps::{object_layer, properties, read, read_on_floor, things, tile_layer, tmx};

/// Returns an object that fills the top cell of `column`, with properties given as `name=value`.
fn object(column: usize, class: &str, name: &str, pairs: &[&str]) -> String {
    let x = column * 10;
    let properties = properties(pairs);
    format!(r#"<object type="{class}" name="{name}" x="{x}" y="0" width="10" height="10">{properties}</object>"#)
}

/// Returns the top row of the grid of the level that is read from `body` on a floor, with the lines of a `legend`.
fn top_row(body: &str, legend: &str) -> String {
    grid(&read_on_floor(body, legend).unwrap())[..6].into()
}

#[test]
fn class_beats_name_then_properties_then_layer_then_group() {
    let objects = [
        object(0, "wall", "ladder", &["lethal=true"]),
        object(1, "x", "ladder", &["lethal=true"]),
        object(2, "x", "x", &["lethal="]),
        object(3, "x", "x", &["lethal=false", "ladder=3"]),
    ];
    let layers = object_layer("One way", &objects.concat()) + &object_layer("x", &object(4, "", "", &[]));
    assert_eq!(top_row(&format!(r#"<group name="Ladders">{layers}</group>"#), ""), "#H^=H.");
}

#[test]
fn nothing_in_a_decor_or_moving_layer_is_terrain() {
    let objects = object(0, "wall", "", &[]) + &object(1, "gem", "", &[]);
    let grouped = format!(r#"<group name="Parallax">{}</group>"#, object_layer("Walls", &objects));
    for body in [object_layer("BG walls", &objects), object_layer("Moving", &objects), grouped] {
        let level = read_on_floor(&body, "").unwrap();
        assert_eq!((&grid(&level)[..6], level.coins()), ("......", 1), "{body}");
    }
}

#[test]
fn a_layers_class_and_properties_also_suggest_roles() {
    let with_property = object_layer("a", &(properties(&["collidable=true", "music=on"]) + &object(0, "", "", &[])));
    let with_class =
        object_layer("b", &object(1, "", "", &[])).replace("<objectgroup ", r#"<objectgroup class="Lava" "#);
    let body = with_property + &with_class;
    assert_eq!(top_row(&body, ""), "#^....");
    assert_eq!(top_row(&body, "'prop:music=on' = 'ladder'\n'layer:lava' = 'oneway'"), "H=....");
    assert_noted(&read_on_floor(&body, "").unwrap(), &["`a`", "properties left out: `music`"]);
}

#[test]
fn collides_false_stops_a_guess_of_solid_but_not_a_legend_key() {
    let layer = object_layer("Walls", &(object(0, "", "", &["collides=false"]) + &object(1, "", "", &[])));
    assert_eq!(top_row(&layer, ""), ".#....");
    assert_eq!(top_row(&layer, "'layer:walls' = 'solid'"), "##....");
    assert_eq!(top_row(&layer, "'prop:collides' = 'ladder'"), ".#....");
}

#[test]
fn platforms_are_one_way_only_if_a_word_or_a_key_makes_something_else_solid() {
    let shaped = r#"<tileset firstgid="1"><tile id="1"><objectgroup><object width="1" height="1"/></objectgroup></tile></tileset>"#;
    let body = format!("{shaped}{}{}", tile_layer("Platforms", "1,0,0,0,0,0"), tile_layer("x", "0,2,1,0,0,0"));
    assert!(grid(&read(&body, "").unwrap()).ends_with("##...."));
    assert!(grid(&read(&body, "'layer:x' = 'solid'").unwrap()).ends_with("=##..."));
    assert!(grid(&read(&body.replace("\"x\"", "\"Dirt\""), "").unwrap()).ends_with("=##..."));
}

#[test]
fn legend_keys_win_in_order_of_strength_and_ignore_letter_case() {
    let tile = format!(r#"<tileset firstgid="1"><tile id="6" type="C">{}</tile></tileset>"#, properties(&["P=1.0"]));
    let body = tile + &object_layer("Étage", r#"<object gid="7" name="N" x="0" y="10" width="10" height="10"/>"#);
    let keys = ["tile:7", "class:c", "NAME: n", "prop:p=1", "prop:p", "layer:éTAGE"];
    for first in 0..keys.len() {
        let losers: String = keys[first + 1..].iter().map(|key| format!("'{key}' = 'spikes'\n")).collect();
        assert_eq!(top_row(&body, &format!("{losers}'{}' = 'ladder'", keys[first])), "H.....", "{}", keys[first]);
    }
}

#[test]
fn only_the_starts_and_goals_with_the_strongest_reason_are_kept() {
    let spawns = object(0, "", "bat", &[]) + &object(1, "", "Player", &[]) + &object(2, "", "Player", &[]);
    let goals = object(3, "", "flag", &[]) + &object(4, "exit", "", &[]) + &object(5, "goal", "", &[]);
    let level = read_on_floor(&(object_layer("SpawnPoints", &spawns) + &object_layer("x", &goals)), "").unwrap();
    assert_eq!(level.start().to_array(), [1, 0]);
    assert_eq!(things(&level), ["goal 4,0 1x1", "goal 5,0 1x1"]);
    assert_noted(&level, &["`bat`", "more likely to be the start"]);
    assert_noted(&level, &["start after the first"]);
    assert_noted(&level, &["`flag`", "more likely to be the goal"]);
}

#[test]
fn all_that_is_guessed_or_left_out_is_noted() {
    let objects = object(0, "Chest", "", &[]) + &object(1, "Slime", "", &["loot=gold"]);
    let body = object_layer("Things", &objects) + r#"<imagelayer name="Sky"/>"# + &tile_layer("Vines", "1,1,0,0,0,0");
    let level = read_on_floor(&body, "'layer:Grund' = 'solid'\nX = 'solid'").unwrap();
    assert_noted(&level, &["`Things`", "`Chest`", "left out"]);
    assert_noted(&level, &["`Things`", "`Slime`", "walker"]);
    assert_noted(&level, &["`loot`", "left out"]);
    assert_noted(&level, &["`Sky`", "left out"]);
    assert_noted(&level, &["`Vines`", "2 tiles left out"]);
    assert_noted(&level, &["`layer:Grund` selects nothing"]);
    assert_noted(&level, &["`X` selects nothing"]);

    let told =
        read_on_floor(&object_layer("x", &object(0, "", "", &[])), "'layer:ground' = 'solid'\n'layer:x' = 'start'");
    assert_eq!(told.unwrap().notes().count(), 0);
}

#[test]
fn a_map_that_cannot_be_played_says_what_it_holds_and_what_to_write() {
    let body = tile_layer("Background", "1,1,1,0,0,0") + &object_layer("Things", &object(0, "gem", "", &[]));
    let parts = ["map.tmx", "`Background` (3 tiles", "`Things` (1 object: coin)", r#""layer:Background" = "solid""#];
    assert_refused(read(&body, ""), &parts);
    assert_refused(read("", ""), &["no ground", "no layers"]);
    let filled = object_layer("Ground", r#"<object width="60" height="40"/>"#);
    assert_refused(read(&filled, ""), &["every cell is solid", "`Ground`", "decor"]);
}

/// Generates object layers with random known and unknown words in their names, classes and properties.
fn any_layer() -> impl Strategy<Value = String> {
    let names =
        || select(&["", "", "wall", "Platform", "bg", "lava", "gem", "hero", "exit", "spring", "a&quot;\\&#10;b"][..]);
    let pair = select(&["", "", "solid=true", "solid=false", "ladder="][..]);
    let objects = prop::collection::vec((0..6_usize, names(), names(), pair), 1..5);
    (names(), objects).prop_map(|(layer, objects)| {
        let objects = objects.into_iter().map(|(column, class, name, pair)| object(column, class, name, &[pair]));
        object_layer(layer, &objects.collect::<String>())
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_printed_legend_reads_a_map_as_the_guesses_did(
        layers in prop::collection::vec(any_layer(), 1..4),
        own in select(&["", "bottom = 'floor'", "[tuning]\ndash = true\n[legend] # mine\n'name:gem' = 'ladder'"][..]),
    ) {
        let folder = Folder::new();
let map = tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + &layers.concat()));
        folder.write("map.legend.toml", own);
        let guessed = folder.load("map.tmx", &map).unwrap();
        let name = LevelName::new(folder.write("map.tmx", &map));
        let legend = name.guessed_legend(&kinds::built_in(), &mut Files::default()).unwrap();
        prop_assert!(legend.contains("\n# \"layer:Ground\" = \"solid\""));
        folder.write("map.legend.toml", &legend);
        prop_assert_eq!(folder.load("map.tmx", &map).unwrap().digest(), guessed.digest(), "{}", legend);
    }
}
