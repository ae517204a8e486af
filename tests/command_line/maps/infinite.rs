//! The size of a level that is made from one of Tiled's infinite maps, and the sky that is added above it.

use std::sync::Arc;

use boxhop::format::LevelName;
use boxhop::rules::{Level, TILE};
use boxhop::{Buttons, GameState, step_with};

use crate::common::folder::{Folder, assert_noted, grid, load};
use crate::maps::{fixture, object_layer, properties, things, tmx};

/// Loads an infinite map that has the layers in `body`. `legend` is the text of its legend file.
fn load_infinite(body: &str, legend: &str) -> Arc<Level> {
    let folder = Folder::new();
    folder.write("map.legend.toml", legend);
    folder.load("map.tmx", tmx(body).replace("<map ", r#"<map infinite="1" "#)).unwrap()
}

/// Returns a layer with one chunk of 4 x 16 cells, whose top is the editor's row -16. The chunk's `row` is ground.
fn ground_at_row(row: usize) -> String {
    let cells = "0,0,0,0,".repeat(row) + "1,1,1,1," + &"0,0,0,0,".repeat(15 - row);
    let chunk = format!(r#"<chunk x="0" y="-16" width="4" height="16">{cells}</chunk>"#);
    format!(r#"<layer name="Ground"><data encoding="csv">{chunk}</data></layer>"#)
}

/// Returns an object of `class` that stands on the chunk's `row`. Each of `pairs` is a property, as `name=value`.
fn object_on_ground(class: &str, row: i32, pairs: &[&str]) -> String {
    let y = (row - 17) * 10;
    format!(r#"<object type="{class}" x="10" y="{y}" width="10" height="10">{}</object>"#, properties(pairs))
}

/// Returns how far the player gets above the start, in game units, by jumping again and again.
fn highest_rise(level: Arc<Level>) -> i32 {
    let mut state = GameState::new(level);
    let mut heights = Vec::new();
    for tick in 0..400 {
        heights.push(state.guy().position.y);
        state = step_with(&state, if tick % 60 < 50 { Buttons::JUMP } else { Buttons::NONE });
    }
    heights[0] - heights.iter().min().unwrap()
}

#[test]
fn the_player_rises_equally_high_whichever_row_of_an_infinite_map_the_ground_is_in() {
    for (kind, pairs, legend, min_tiles_risen) in [
        ("coin", &[][..], "", 2),
        ("coin", &[], "tuning = { jump_height = 8, body = [1, 3] }", 6),
        ("spring", &["height=30"], "", 28),
        ("platform", &["to=0,-20", "oneway=true"], "", 20),
    ] {
        let rises = [0, 1, 7, 15].map(|row| {
            let objects = object_on_ground("start", row - 1, &[]) + &object_on_ground(kind, row, pairs);
            highest_rise(load_infinite(&(ground_at_row(row as usize) + &object_layer("a", &objects)), legend))
        });
        assert!(rises[0] > min_tiles_risen * TILE && rises == [rises[0]; 4], "{kind} {legend}: {rises:?}");
    }
}

#[test]
fn the_player_cannot_reach_the_top_of_an_infinite_map_with_any_ability_or_help() {
    let jumps: fn(u32) -> Buttons = |tick| if tick % 25 < 22 { Buttons::JUMP } else { Buttons::NONE };
    let dashes = |tick| Buttons::UP | if tick % 20 == 19 { Buttons::DASH } else { Buttons::JUMP };
    let cases = [
        ("coin", &[][..], "tuning = { air_jumps = 4 }", jumps, 12),
        ("coin", &[], "tuning = { dash = true, dash_directions = 8, dashes = 3 }", dashes, 10),
        ("power", &["air_jumps=3", "jump_height=6"], "", jumps, 18),
        ("portal", &["to=0,-30"], "", jumps, 29),
        ("crate", &["size=3,9"], "", jumps, 2),
        ("water", &[], "", jumps, 2),
        ("spring", &["direction=left"], "", jumps, 1),
    ];
    for (kind, pairs, legend, buttons, min_tiles_risen) in cases {
        let objects = object_on_ground("start", 0, &[]) + &object_on_ground(kind, 0, pairs);
        let mut state = GameState::new(load_infinite(&(ground_at_row(0) + &object_layer("a", &objects)), legend));
        let start = state.guy().position.y;
        let mut top = i32::MAX;
        for tick in 0..600 {
            state = step_with(&state, buttons(tick));
            top = top.min(state.guy().position.y);
        }
        assert!(top > 0 && start - top > min_tiles_risen * TILE, "{kind} {legend}: from {start} to {top}");
    }
}

#[test]
fn moves_that_take_the_player_no_higher_add_no_sky() {
    let rows = |legend| load_infinite(&ground_at_row(0), legend).terrain().size().y;
    assert_eq!([rows(""), rows("tuning = { dash = true, wall_jump = true, run_up = 1 }")], [21, 21]);
}

#[test]
fn an_infinite_map_with_enough_sky_is_the_rectangle_around_its_chunks() {
    let level = load_infinite(&(ground_at_row(15) + &object_layer("Notes", r#"<object x="9e6" y="0"/>"#)), "");
    assert_eq!(level.terrain().size().to_array(), [4, 16]);
    assert_noted(&level, &["infinite", "tile [0, -16] is the level's [0, 0]"]);
    let cave = load(&LevelName::new(fixture("from-tiled/infinite.tmx"))).unwrap();
    assert!(grid(&cave).contains("...H==.......... ...H............ ...H............ ######^^^###...."));
}

#[test]
fn an_infinite_map_grows_to_hold_its_objects_and_offset_layers() {
    let objects = r#"<object type="wall" x="-30" y="-10" width="20" height="10"/><object type="goal" x="75" y="-10"/>"#;
    let level = load_infinite(
        &(ground_at_row(15).replace("<layer ", r#"<layer offsetx="20" "#) + &object_layer("a", objects)),
        "",
    );
    assert!(grid(&level).ends_with(" ##...####.."), "{}", grid(&level));
    assert_eq!(things(&level), ["goal 10,14 1x1"]);
    let far = load_infinite(&object_layer("Ground", r#"<object x="900000" y="-900000" width="30" height="10"/>"#), "");
    assert_eq!(grid(&far), "... ... ... ... ... ###");
}

#[test]
fn a_legends_start_counts_from_below_the_sky_and_a_right_edge_goal_reaches_the_top() {
    let level = load_infinite(&ground_at_row(1), "start = [2, 0]\ngoal = 'right-edge'");
    assert_eq!(level.start().to_array(), [2, 4]);
    assert_eq!(level.spec().things[0].area, level.spec().right_edge_goal_area());
    assert_noted(&level, &["count from row 4"]);
}
