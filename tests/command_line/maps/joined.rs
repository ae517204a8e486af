//! Rooms that touch are joined into one level, which is played and checked as a whole.

use boxhop::engine::Viewport;
use boxhop::glam::ivec2;
use boxhop::rules::cell_of;
use boxhop::show::ViewState;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::Home;
use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, savings};
use crate::common::rooms::{Room, joined, project};
use crate::common::seeded;
use crate::maps::{mark, object_layer, tile_layer, tmx};

const HALL: Room = ("Hall", [0, 0], "........ ........ .@...... ########");
const YARD: Room = ("Yard", [8, 0], "........ ........ ......G. ########");
/// A legend that makes the rooms' `p` a power that gives a much higher jump.
const HIGH_JUMP_LEGEND: &str = "[legend]\n'class:Boots' = { kind = 'power', jump_height = 6 }";

/// Loads `rooms` as one project, and returns every state of a run with the replay lines `inputs`.
fn play(settings: &str, rooms: &[Room], inputs: &str) -> Vec<GameState> {
    boxhop::play(&GameState::new(joined(settings, rooms)), inputs).unwrap().states
}

/// Loads `rooms` as one project, and returns the names of the rooms that were joined. It is empty if none were.
fn joined_room_names(settings: &str, rooms: &[Room]) -> Vec<String> {
    joined(settings, rooms).terrain().rooms().iter().map(|room| room.name.clone()).collect()
}

/// Returns a home folder that has `rooms` as the project `world.ldtk`, and `settings` as its legend.
fn home_with_project(settings: &str, rooms: &[Room]) -> Home {
    let home = Home::new();
    home.write("world.ldtk", project(rooms).to_string());
    home.write("world.legend.toml", settings);
    home
}

/// Returns the cell in which the player comes back after the first death among `states`.
fn first_respawn_cell(states: &[GameState]) -> [i32; 2] {
    let back = states.windows(2).find(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing);
    back.expect("no death")[1].guy().body().standing_cell().into()
}

#[test]
fn rooms_join_through_an_opening_unless_each_has_its_own_start_and_goal() {
    assert_eq!(joined_room_names("", &[HALL, YARD]), ["Hall", "Yard"]);
    assert!(joined_room_names("rooms = 'apart'", &[HALL, YARD]).is_empty());

    let walled = ("Walled", [8, 0], "#....... #....... #.....G. ########");
    assert!(joined_room_names("", &[HALL, walled]).is_empty());
    assert_eq!(joined_room_names("rooms = 'joined'", &[HALL, walled]).len(), 2);

    let touching_at_a_corner = ("Corner", [8, 4], YARD.2);
    assert!(joined_room_names("", &[HALL, touching_at_a_corner]).is_empty());

    let playable = "........ ........ .@....G. ########";
    let two_levels = [("One", [0, 0], playable), ("Two", [8, 0], playable)];
    assert!(joined_room_names("", &two_levels).is_empty());
    assert_eq!(joined_room_names("rooms = 'joined'", &two_levels).len(), 2);
}

#[test]
fn inspect_reports_the_joined_grid_and_each_rooms_box_and_names_rooms_at_other_depths() {
    let home = home_with_project("", &[]);
    let mut project = project(&[YARD, HALL, ("Loft", [-4, -2], ".... .... .... ####"), ("Cellar", [16, 0], YARD.2)]);
    project["levels"][3]["worldDepth"] = json!(-1);
    home.write("world.ldtk", project.to_string());
    let report = &home.run("inspect world.ldtk --json").ok().json()[0];
    let rooms = json!([{"name": "Hall", "box": [4, 2, 8, 4]}, {"name": "Yard", "box": [12, 2, 8, 4]}, {"name": "Loft", "box": [0, 0, 4, 4]}]);
    assert_eq!(report["rooms"], rooms);
    assert_eq!(report["width"], 20);
    assert_eq!(report["start"], json!([5, 4]));
    assert_eq!(report["goal"], json!([18, 4]));
    assert!(report["notes"].to_string().contains("Cellar"), "{report}");
    assert_eq!(home.run("inspect world.ldtk --json --room Yard").ok().json()[0]["width"], 8);
}

#[test]
fn start_and_goal_settings_count_from_the_first_room_unless_they_name_another() {
    let level = joined(
        "start = [3, 2]\ngoal = { room = 'Loft', at = [1, 2] }",
        &[HALL, YARD, ("Loft", [-4, -2], ".... .... .... ####")],
    );
    let start = GameState::new(level);
    assert_eq!(start.guy().body().standing_cell(), ivec2(7, 4));
    assert!(start.of_kind("goal").any(|goal| cell_of(goal.body().centre()) == ivec2(1, 2)));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn cutting_a_level_into_rooms_does_not_change_how_the_player_moves(
        seam_column in 2..14usize,
        seam_row in 1..6usize,
        presses in prop::collection::vec((any::<u8>(), 1..30u32), 30),
    ) {
        let rows = [
            "................",
            "....#.....H.....",
            "....#..==.H..#..",
            "....#.....H..#..",
            "..........H.....",
            ".@....#...H...S.",
            "################",
        ];
        let crop = |rows: &[&str], columns: std::ops::Range<usize>| -> String {
            rows.iter().map(|row| format!("{} ", &row[columns.clone()])).collect()
        };
        let left = crop(&rows[seam_row..], 0..seam_column);
        let right = crop(&rows[seam_row..], seam_column..16);
        let top = crop(&rows[..seam_row], 0..16);
        let rooms = [
            ("Left", [0, seam_row as i32], left.as_str()),
            ("Right", [seam_column as i32, seam_row as i32], &right),
            ("Top", [0, 0], &top),
        ];
        let settings = "rooms = 'joined'\n[tuning]\nwall_jump = true\ndash = true";
        let mut in_rooms = GameState::new(joined(settings, &rooms));
        let mut in_one_piece = GameState::new(joined(settings, &[("Whole", [0, 0], &crop(&rows, 0..16))]));
        prop_assert_eq!(in_rooms.level().terrain().rooms().len(), 3);

        for (bits, ticks) in presses {
            let buttons = Buttons::from_bits_retain(bits);
            for _ in 0..ticks {
                in_rooms = step_with(&in_rooms, buttons);
                in_one_piece = step_with(&in_one_piece, buttons);
                prop_assert_eq!(in_rooms.guy().body(), in_one_piece.guy().body());
            }
        }
    }
}

#[test]
fn a_rooms_edge_with_no_room_beyond_is_a_ceiling_or_a_pit_as_in_any_level() {
    let tall = ("Tall", [8, -4], "#... #... #... #... .... .... .... #... #... #... #..G ####");
    let hall = ("Hall", [0, 0], "........ ........ ......@. #...####");
    let highest =
        play("[tuning]\njump_height = 8", &[hall, tall], "60,J").iter().map(|state| state.guy().body().min.y).min();
    assert_eq!(highest.map(|top| cell_of(ivec2(0, top)).y), Some(4));
    assert_eq!(first_respawn_cell(&play("", &[hall, tall], "22,L 120")), [6, 6]);
    let floored = play("bottom = 'floor'", &[hall, tall], "22,L 120");
    assert!(floored.iter().all(|state| state.status() == Status::Playing) && floored.last().unwrap().guy().grounded);
}

#[test]
fn the_player_can_fall_into_the_room_below() {
    let rooms = [("Top", [0, 0], ".@.. ##.."), ("Well", [2, 2], ".. .. .. GG ##")];
    assert_eq!(play("", &rooms, "120,R").last().unwrap().status(), Status::Won);
}

#[test]
fn the_player_respawns_where_they_first_stood_in_the_room_or_at_a_later_checkpoint() {
    let respawn_cell =
        |first, second| first_respawn_cell(&play("", &[("One", [0, 0], first), ("Two", [8, 0], second)], "200,R"));
    let plain = "........ .@...... ########";
    let with_checkpoint = "........ .@..!... ########";
    assert_eq!(respawn_cell(plain, "........ .....^.G ########"), [8, 1]);
    assert_eq!(respawn_cell(with_checkpoint, "........ .....^.G ########"), [8, 1]);
    assert_eq!(respawn_cell(plain, "........ ...!.^.G ########"), [11, 1]);
    assert_eq!(respawn_cell(with_checkpoint, "........ .......G ^^^^^###"), [4, 1]);
}

#[test]
fn the_player_keeps_a_key_and_a_power_from_room_to_room_and_after_a_death() {
    let start = ("Start", [0, 0], &*format!("{}.@kp.... ########", "........ ".repeat(6)));
    let far = (
        "Far",
        [8, 0],
        &*format!("{}{}^ {}", format!("{} ", ".".repeat(40)).repeat(6), ".".repeat(39), "#".repeat(40)),
    );
    let end = ("End", [48, 0], "..###### ......DG ....#### ....#### ....#### ....#### ....#### ########");
    let respawned = play(HIGH_JUMP_LEGEND, &[start, far, end], "400,R")
        .into_iter()
        .find(|state| state.deaths() == 1 && state.status() == Status::Playing);
    let report = boxhop::check::check(&respawned.unwrap(), &boxhop::check::Options::states(200_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
}

#[test]
fn an_enemy_in_a_distant_room_is_frozen_until_the_player_is_near() {
    let long = format!("{0}{0}{1}", ".".repeat(30) + " ", "#".repeat(30));
    let rooms = [
        ("Hall", [0, 0], "..#..e.. .@#===== ###....."),
        ("Long", [8, 0], &long),
        ("Far", [38, 0], "........ ...#..e# ########"),
    ];
    let start = GameState::new(joined("rooms = 'joined'\ngoal = [0, 0]", &rooms));
    let which_walkers_move = |from: &GameState| -> Vec<bool> {
        let end = boxhop::play(from, "10").unwrap().states.pop().unwrap();
        end.of_kind("walker").zip(from.of_kind("walker")).map(|(now, then)| now.position != then.position).collect()
    };
    assert_eq!(which_walkers_move(&start), [true, false]);
    let feet = boxhop::rules::Area::of_cell(ivec2(39, 1)).feet();
    assert_eq!(which_walkers_move(&GameState::starting_at(start.level().clone(), feet)), [false, true]);
}

#[test]
fn the_camera_stays_in_the_players_room_and_slides_to_the_next() {
    let room = |glyph| format!("{}{glyph:.^50} {}", format!("{} ", ".".repeat(50)).repeat(28), "#".repeat(50));
    let states = play("", &[("One", [0, 0], &room('@')), ("Two", [50, 0], &room('G'))], "200,R");
    let mut view_state = ViewState::new(&states[0]);
    let second_room = states[0].level().terrain().rooms()[1].area.rect();
    let screen_width = Viewport::WINDOW.size.x;
    // Where on the screen the edge between the rooms is, in each tick.
    let mut seam_positions = Vec::new();
    for pair in states.windows(2) {
        let state = &pair[1];
        view_state.update(state, &state.cues_since(&pair[0]));
        let transform = view_state.transform(state, Viewport::WINDOW, 1.0);
        let player = state.guy().body().rect();
        assert!((0.0..=screen_width).contains(&transform.rect(player).centre().x));

        let seam_x = transform.rect(second_room).min.x;
        let is_in_second_room = player.max.x > second_room.min.x;
        assert!(is_in_second_room || seam_x >= screen_width - 0.5, "the next room shows");
        seam_positions.push(seam_x);
    }
    assert!(seam_positions.last() <= Some(&0.5), "{seam_positions:?}");
    assert!(seam_positions.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 100.0), "{seam_positions:?}");
}

#[test]
fn check_names_the_room_of_a_power_that_is_behind_the_wall_that_it_is_needed_for() {
    let air = "........ ".repeat(3);
    let hall = format!("{air}{air}{air}.@...... ########");
    let gate = |things| format!("{air}..{0} {1}{things} ########", "...... ..#.....", "..#..... ".repeat(4));
    let home = home_with_project(HIGH_JUMP_LEGEND, &[("Hall", [0, 0], &hall), ("Vault", [8, 0], &gate("..#.p..G"))]);
    let ran = home.run("check world.ldtk");
    assert!(
        ran.code == Some(1) && ran.out.contains("can't get to the power") && ran.out.contains("(Vault [2, 3])"),
        "{ran:?}"
    );
    let home = home_with_project(HIGH_JUMP_LEGEND, &[("Hall", [0, 0], &hall), ("Vault", [8, 0], &gate("p.#....G"))]);
    assert_eq!(home.run("check world.ldtk --save-replay win.replay").ok().out.lines().count(), 1);
    assert!(home.run("replay win.replay --headless").ok().out.starts_with("won"));
}

#[test]
fn playtest_finds_a_pit_several_rooms_from_the_start_that_the_player_cannot_leave() {
    let plain = "........ ........ ........ ########";
    let holed = "........ ........ .......G ###..###";
    let cellar = format!("{}########", "........ ".repeat(6));
    let rooms = [HALL, ("Two", [8, 0], plain), ("Three", [16, 0], holed), ("Cellar", [16, 4], &cellar)];
    let report = home_with_project("", &rooms).run("playtest world.ldtk --json --budget 60").json().remove(0);
    let traps =
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "trap").collect::<Vec<_>>();
    assert!(
        matches!(&traps[..], [trap] if trap["room"] == "Cellar" && trap["text"].to_string().contains("(Cellar [")),
        "{report}"
    );
}

#[test]
fn a_replay_of_one_room_still_plays_after_another_room_is_joined_to_it() {
    let home = home_with_project("", &[("Hall", [0, 0], "........ ........ .@.....G ########")]);
    home.run("check world.ldtk --save-replay alone.replay").ok();
    assert!(home.read("alone.replay").starts_with("boxhop replay 1\n"));
    home.write(
        "world.ldtk",
        project(&[("Hall", [0, 0], "........ ........ .@.....G ########"), ("Loft", [0, -1], "........")]).to_string(),
    );
    home.run("check world.ldtk --save-replay joined.replay").ok();
    assert!(home.read("joined.replay").starts_with("boxhop replay 2\n"));
    for name in ["alone", "joined"] {
        let ran = home.run(&format!("replay {name}.replay --headless")).ok();
        assert!(ran.out.starts_with("won") && !ran.err.contains("changed"), "{ran:?}");
    }
}

/// Returns a folder that has two Tiled maps of 6 x 4 cells, with the start in the first and the goal in the second.
fn folder_with_two_maps(names: [&str; 2]) -> Folder {
    let folder = Folder::new();
    for (name, class) in names.into_iter().zip(["start", "goal"]) {
        let things = object_layer("Things", &mark(&format!("id='1' type='{class}'"), [2, 2]));
        folder.write(name, tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + &things)));
    }
    folder
}

/// Returns a Tiled world in which `b.tmx` is to the right of `a.tmx`, and one cell higher.
fn world() -> Value {
    json!({"type": "world", "maps": [{"fileName": "b.tmx", "x": 0, "y": -10}, {"fileName": "a.tmx", "x": -60, "y": 0}]})
}

#[test]
fn a_tiled_world_joins_its_maps_in_any_text_encoding_and_with_any_line_endings() {
    let folder = folder_with_two_maps(["a.tmx", "b.tmx"]);
    for saving in savings(&format!("{:#}", world())) {
        let level = folder.load("all.world", saving).unwrap();
        assert_eq!(grid(&level), "######...... ............ ............ ......###### ############");
    }
}

#[test]
fn a_worlds_pattern_places_the_maps_that_it_matches() {
    let pattern = json!({"regexp": r"room-(\d+)-(\d+)\.tmx", "multiplierX": 60, "multiplierY": 40, "offsetX": -7});
    let folder = folder_with_two_maps(["room-3-1.tmx", "room-4-1.tmx"]);
    folder.write("room-5-1.tmx~", "a backup");
    let level = folder.load("all.world", json!({"patterns": [pattern]}).to_string()).unwrap();
    assert_eq!(grid(&level), "............ ............ ............ ############");
}

#[test]
fn a_mistake_in_a_tiled_world_is_reported_with_its_cause() {
    let folder = folder_with_two_maps(["a.tmx", "c.tmx"]);
    assert_refused(Folder::new().load("all.world", format!("{:#}", world())), &["all.world:4", "b.tmx"]);
    assert_refused(folder.load("all.world", r#"{"type": "world", "maps": []}"#), &["no maps"]);
    assert_refused(folder.load("all.world", r#"{"patterns": [{"regexp": "a"}]}"#), &["two groups"]);
    let many: Vec<Value> = (0..2_001).map(|x| json!({"fileName": format!("{x}.tmx"), "x": x, "y": 0})).collect();
    assert_refused(folder.load("all.world", json!({"maps": many}).to_string()), &["the limit is 2,000"]);
    folder.write("b.tmx", tmx(&tile_layer("Ground", "1,1,1,1,1,1")).replace("\"10\"", "\"20\""));
    assert_noted(&folder.load("all.world", world().to_string()).unwrap(), &["`b`", "another size"]);
}

#[test]
fn a_common_mistake_in_a_hand_typed_world_gets_a_hint() {
    for (world, hint) in [
        (r#"{"maps": [{"fileName": "a.tmx"},]}"#, "a comma after the last"),
        ("{\n// mine\n\"maps\": []}", "no comments"),
        (r#"{"patterns": [{"regexp": "(\d)(\d)"}]}"#, "twice"),
        (r#"{"patterns": [{"regexp": "(\\d)(\\d)"}]}"#, "matches a pattern"),
    ] {
        assert_refused(folder_with_two_maps(["a.tmx", "b.tmx"]).load("all.world", world), &["all.world:", hint]);
    }
}

#[test]
fn too_many_rooms_patterns_or_objects_are_refused() {
    let folder = folder_with_two_maps(["a.tmx", "b.tmx"]);
    let levels = json!({"defs": {}, "levels": vec![json!({}); 10_001]});
    assert_refused(folder.load("all.ldtk", levels.to_string()), &["the limit is 10,000"]);
    let patterns = |regexp: &str, count| json!({"patterns": vec![json!({"regexp": regexp}); count]}).to_string();
    assert_refused(folder.load("all.world", patterns("(1)(2)", 33)), &["the limit is 32"]);
    assert_refused(folder.load("all.world", patterns("(.{900})(2)", 1)), &["size limit"]);
    folder.write("b.tmx", tmx(&object_layer("Many", &"<object/>".repeat(200_000))));
    let world = json!({"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 60}]});
    assert_refused(folder.load("all.world", world.to_string()), &["200,000 in all the rooms"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_world_or_project_of_rooms_never_causes_a_panic(text in damaged(world().to_string()), rooms in damaged(project(&[HALL, YARD]).to_string())) {
        let folder = folder_with_two_maps(["a.tmx", "b.tmx"]);
        assert_sound(folder.load("all.world", text));
        assert_sound(folder.load("all.ldtk", rooms));
    }
}

#[test]
fn the_error_for_a_missing_goal_names_a_room_that_was_not_joined() {
    let start = GameState::new(joined("", &[HALL, ("Yard", [9, 0], YARD.2)]));
    assert_refused(boxhop::check::check(&start, &Default::default()), &["there is no goal", "It may be in", "`Yard`"]);
}
