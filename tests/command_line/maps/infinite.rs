//! Tiled's infinite maps.

use std::sync::Arc;

use boxhop::format::LevelName;
use boxhop::rules::{Level, TILE};
use boxhop::{Buttons, GameState, step_with};

use crate::common::folder::{Folder, assert_noted, grid, load};
use crate::maps::{fixture, object_layer, properties, things, tmx};

fn read(body: &str, legend: &str) -> Arc<Level> {
    let folder = Folder::new();
    folder.write("map.legend.toml", legend);
    folder.load("map.tmx", tmx(body).replace("<map ", r#"<map infinite="1" "#)).unwrap()
}

/// One chunk of 4 x 16 tiles, whose top is the editor's row -16, with ground along `row`.
fn ground(row: usize) -> String {
    let cells = "0,0,0,0,".repeat(row) + "1,1,1,1," + &"0,0,0,0,".repeat(15 - row);
    let chunk = format!(r#"<chunk x="0" y="-16" width="4" height="16">{cells}</chunk>"#);
    format!(r#"<layer name="Ground"><data encoding="csv">{chunk}</data></layer>"#)
}

/// An object that stands on that ground.
fn standing(class: &str, row: i32, pairs: &[&str]) -> String {
    let y = (row - 17) * 10;
    format!(r#"<object type="{class}" x="10" y="{y}" width="10" height="10">{}</object>"#, properties(pairs))
}

/// How far the guy rises, jumping again and again.
fn highest_rise(level: Arc<Level>) -> i32 {
    let (mut state, mut heights) = (GameState::new(level), Vec::new());
    for tick in 0..400 {
        heights.push(state.guy().position.y);
        state = step_with(&state, if tick % 60 < 50 { Buttons::JUMP } else { Buttons::NONE });
    }
    heights[0] - heights.iter().min().unwrap()
}

#[test]
fn he_rises_as_high_wherever_the_map_is_painted() {
    for (kind, pairs, legend, least) in [
        ("coin", &[][..], "", 2),
        ("coin", &[], "tuning = { jump_height = 8, body = [1, 3] }", 6),
        ("spring", &["height=30"], "", 28),
        ("platform", &["to=0,-20", "oneway=true"], "", 20),
    ] {
        let rises = [0, 1, 7, 15].map(|row| {
            let objects = standing("start", row - 1, &[]) + &standing(kind, row, pairs);
            highest_rise(read(&(ground(row as usize) + &object_layer("a", &objects)), legend))
        });
        assert!(rises[0] > least * TILE && rises == [rises[0]; 4], "{kind} {legend}: {rises:?}");
    }
}

#[test]
fn the_sky_allows_for_every_way_up() {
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
    for (kind, pairs, legend, buttons, least) in cases {
        let objects = standing("start", 0, &[]) + &standing(kind, 0, pairs);
        let mut state = GameState::new(read(&(ground(0) + &object_layer("a", &objects)), legend));
        let (start, mut top) = (state.guy().position.y, i32::MAX);
        for tick in 0..600 {
            state = step_with(&state, buttons(tick));
            top = top.min(state.guy().position.y);
        }
        assert!(top > 0 && start - top > least * TILE, "{kind} {legend}: from {start} to {top}");
    }
}

#[test]
fn moves_that_take_him_no_higher_add_no_sky() {
    let rows = |legend| read(&ground(0), legend).terrain().size().y;
    assert_eq!([rows(""), rows("tuning = { dash = true, wall_jump = true, run_up = 1 }")], [21, 21]);
}

#[test]
fn the_grid_is_the_box_round_the_chunks_where_that_has_sky_enough() {
    let level = read(&(ground(15) + &object_layer("Notes", r#"<object x="9e6" y="0"/>"#)), "");
    assert_eq!(level.terrain().size().to_array(), [4, 16]);
    assert_noted(&level, &["infinite", "tile [0, -16] is the level's [0, 0]"]);
    let cave = load(&LevelName::new(fixture("from-tiled/infinite.tmx"))).unwrap();
    assert!(grid(&cave).contains("...H==.......... ...H............ ...H............ ######^^^###...."));
}

#[test]
fn objects_and_offset_layers_widen_it() {
    let objects = r#"<object type="wall" x="-30" y="-10" width="20" height="10"/><object type="goal" x="75" y="-10"/>"#;
    let level = read(&(ground(15).replace("<layer ", r#"<layer offsetx="20" "#) + &object_layer("a", objects)), "");
    assert!(grid(&level).ends_with(" ##...####.."), "{}", grid(&level));
    assert_eq!(things(&level), ["goal 10,14 1x1"]);
    let far = read(&object_layer("Ground", r#"<object x="900000" y="-900000" width="30" height="10"/>"#), "");
    assert_eq!(grid(&far), "... ... ... ... ... ###");
}

#[test]
fn a_legends_cells_count_from_below_the_sky_and_the_right_edge_reaches_its_top() {
    let level = read(&ground(1), "start = [2, 0]\ngoal = 'right-edge'");
    assert_eq!((level.start().to_array(), level.spec().things[0].area), ([2, 4], level.spec().right_edge_goal_area()));
    assert_noted(&level, &["count from row 4"]);
}
