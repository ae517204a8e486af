//! Rooms that touch are one level.

use boxhop::engine::Viewport;
use boxhop::glam::ivec2;
use boxhop::rules::cell_of;
use boxhop::show::ViewState;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::Home;
use crate::common::folder::{Folder, assert_noted, assert_refused, assert_sound, damaged, grid, savings, seeded};
use crate::common::rooms::{Room, joined, project};
use crate::maps::{mark, object_layer, tile_layer, tmx};

const HALL: Room = ("Hall", [0, 0], "........ ........ .@...... ########");
const YARD: Room = ("Yard", [8, 0], "........ ........ ......G. ########");
const BOOTS: &str = "[legend]\n'class:Boots' = { kind = 'power', jump_height = 6 }";

fn play(settings: &str, rooms: &[Room], inputs: &str) -> Vec<GameState> {
    boxhop::play(&GameState::new(joined(settings, rooms)), inputs).unwrap().states
}

fn names(settings: &str, rooms: &[Room]) -> Vec<String> {
    joined(settings, rooms).terrain().rooms().iter().map(|room| room.name.clone()).collect()
}

fn home_of(settings: &str, rooms: &[Room]) -> Home {
    let home = Home::new();
    home.write("world.ldtk", project(rooms).to_string());
    home.write("world.legend.toml", settings);
    home
}

/// The cell in which he is back after his first death.
fn comes_back_at(states: &[GameState]) -> [i32; 2] {
    let back = states.windows(2).find(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing);
    back.expect("no death")[1].guy().body().standing_cell().into()
}

#[test]
fn rooms_join_where_both_are_open_unless_each_is_a_level() {
    assert_eq!(names("", &[HALL, YARD]), ["Hall", "Yard"]);
    let (walled, corner) = (("Walled", [8, 0], "#....... #....... #.....G. ########"), ("Corner", [8, 4], YARD.2));
    assert!(names("", &[HALL, walled]).is_empty() && names("", &[HALL, corner]).is_empty());
    assert_eq!(names("rooms = 'joined'", &[HALL, walled]).len(), 2);
    assert!(names("rooms = 'apart'", &[HALL, YARD]).is_empty());
    let whole = [0, 8].map(|x| (if x == 0 { "One" } else { "Two" }, [x, 0], "........ ........ .@....G. ########"));
    assert_eq!((names("", &whole).len(), names("rooms = 'joined'", &whole).len()), (0, 2));
}

#[test]
fn inspect_gives_the_whole_grid_and_each_rooms_box_and_names_other_depths() {
    let home = home_of("", &[]);
    let mut project = project(&[YARD, HALL, ("Loft", [-4, -2], ".... .... .... ####"), ("Cellar", [16, 0], YARD.2)]);
    project["levels"][3]["worldDepth"] = json!(-1);
    home.write("world.ldtk", project.to_string());
    let report = &home.run("inspect world.ldtk --json").ok().json()[0];
    let rooms = json!([{"name": "Hall", "box": [4, 2, 8, 4]}, {"name": "Yard", "box": [12, 2, 8, 4]}, {"name": "Loft", "box": [0, 0, 4, 4]}]);
    assert_eq!(
        [&report["rooms"], &report["width"], &report["start"], &report["goal"]],
        [&rooms, &json!(20), &json!([5, 4]), &json!([18, 4])]
    );
    assert!(report["notes"].to_string().contains("Cellar"), "{report}");
    assert_eq!(home.run("inspect world.ldtk --json --room Yard").ok().json()[0]["width"], 8);
}

#[test]
fn a_start_and_a_goal_count_from_the_first_room_or_their_own() {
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
    fn a_seam_changes_no_move(column in 2..14usize, row in 1..6usize, presses in prop::collection::vec((any::<u8>(), 1..30u32), 30)) {
        let rows = ["................", "....#.....H.....", "....#..==.H..#..", "....#.....H..#..", "..........H.....", ".@....#...H...S.", "################"];
        let part = |rows: &[&str], columns: std::ops::Range<usize>| rows.iter().map(|it| format!("{} ", &it[columns.clone()])).collect::<String>();
        let parts = [part(&rows[row..], 0..column), part(&rows[row..], column..16), part(&rows[..row], 0..16), part(&rows, 0..16)];
        let (x, y, settings) = (column as i32, row as i32, "rooms = 'joined'\n[tuning]\nwall_jump = true\ndash = true");
        let cut = [("Left", [0, y], &*parts[0]), ("Right", [x, y], &parts[1]), ("Top", [0, 0], &parts[2])];
        let mut states = [joined(settings, &cut), joined(settings, &[("Whole", [0, 0], &parts[3])])].map(GameState::new);
        prop_assert_eq!(states[0].level().terrain().rooms().len(), 3);
        for buttons in presses.into_iter().flat_map(|(bits, ticks)| (0..ticks).map(move |_| Buttons::from_bits_retain(bits))) {
            states = states.map(|state| step_with(&state, buttons));
            prop_assert_eq!(states[0].guy().body(), states[1].guy().body());
        }
    }
}

#[test]
fn an_edge_with_no_room_beyond_is_a_lone_levels_edge() {
    let tall = ("Tall", [8, -4], "#... #... #... #... .... .... .... #... #... #... #..G ####");
    let hall = ("Hall", [0, 0], "........ ........ ......@. #...####");
    let highest = play("[tuning]\njump_height = 8", &[hall, tall], "60,J").iter().map(|it| it.guy().body().min.y).min();
    assert_eq!(highest.map(|top| cell_of(ivec2(0, top)).y), Some(4));
    assert_eq!(comes_back_at(&play("", &[hall, tall], "22,L 120")), [6, 6]);
    let floored = play("bottom = 'floor'", &[hall, tall], "22,L 120");
    assert!(floored.iter().all(|it| it.status() == Status::Playing) && floored.last().unwrap().guy().grounded);
}

#[test]
fn he_falls_into_the_room_below() {
    let rooms = [("Top", [0, 0], ".@.. ##.."), ("Well", [2, 2], ".. .. .. GG ##")];
    assert_eq!(play("", &rooms, "120,R").last().unwrap().status(), Status::Won);
}

#[test]
fn a_death_brings_him_to_his_first_footing_in_the_room_or_a_later_checkpoint() {
    let back = |first, second| comes_back_at(&play("", &[("One", [0, 0], first), ("Two", [8, 0], second)], "200,R"));
    let (plain, with_a_flag) = ("........ .@...... ########", "........ .@..!... ########");
    assert_eq!(back(plain, "........ .....^.G ########"), [8, 1]);
    assert_eq!(back(with_a_flag, "........ .....^.G ########"), [8, 1]);
    assert_eq!(back(plain, "........ ...!.^.G ########"), [11, 1]);
    assert_eq!(back(with_a_flag, "........ .......G ^^^^^###"), [4, 1]);
}

#[test]
fn a_key_and_a_power_carry_from_room_to_room_and_through_a_death() {
    let start = ("Start", [0, 0], &*format!("{}.@kp.... ########", "........ ".repeat(6)));
    let far = (
        "Far",
        [8, 0],
        &*format!("{}{}^ {}", format!("{} ", ".".repeat(40)).repeat(6), ".".repeat(39), "#".repeat(40)),
    );
    let end = ("End", [48, 0], "..###### ......DG ....#### ....#### ....#### ....#### ....#### ########");
    let dead = play(BOOTS, &[start, far, end], "400,R")
        .into_iter()
        .find(|it| it.deaths() == 1 && it.status() == Status::Playing);
    let report = boxhop::check::check(&dead.unwrap(), &boxhop::check::Options::states(200_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
}

#[test]
fn what_is_far_off_waits_until_he_comes() {
    let long = format!("{0}{0}{1}", ".".repeat(30) + " ", "#".repeat(30));
    let rooms = [
        ("Hall", [0, 0], "..#..e.. .@#===== ###....."),
        ("Long", [8, 0], &long),
        ("Far", [38, 0], "........ ...#..e# ########"),
    ];
    let start = GameState::new(joined("rooms = 'joined'\ngoal = [0, 0]", &rooms));
    let moved = |from: &GameState| {
        let end = boxhop::play(from, "10").unwrap().states.pop().unwrap();
        Vec::from_iter(
            end.of_kind("walker").zip(from.of_kind("walker")).map(|(now, then)| now.position != then.position),
        )
    };
    assert_eq!(moved(&start), [true, false]);
    let feet = boxhop::rules::Area::of_cell(ivec2(39, 1)).feet();
    assert_eq!(moved(&GameState::starting_at(start.level().clone(), feet)), [false, true]);
}

#[test]
fn the_camera_keeps_to_his_room_and_slides_to_the_next() {
    let room = |glyph| format!("{}{glyph:.^50} {}", format!("{} ", ".".repeat(50)).repeat(28), "#".repeat(50));
    let states = play("", &[("One", [0, 0], &room('@')), ("Two", [50, 0], &room('G'))], "200,R");
    let (mut stage, seam) = (ViewState::new(&states[0]), states[0].level().terrain().rooms()[1].area.rect());
    let mut seams = Vec::new();
    for pair in states.windows(2) {
        stage.update(&pair[1], &pair[1].cues_since(&pair[0]));
        let lens = stage.transform(&pair[1], Viewport::WINDOW, 1.0);
        let (guy, seam_at) = (pair[1].guy().body().rect(), lens.rect(seam).min.x);
        assert!((0.0..=Viewport::WINDOW.size.x).contains(&lens.rect(guy).centre().x));
        assert!(guy.max.x > seam.min.x || seam_at >= Viewport::WINDOW.size.x - 0.5, "the next room shows");
        seams.push(seam_at);
    }
    assert!(seams.last() <= Some(&0.5) && seams.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 100.0), "{seams:?}");
}

#[test]
fn check_says_that_a_power_lies_behind_the_wall_that_it_clears() {
    let air = "........ ".repeat(3);
    let hall = format!("{air}{air}{air}.@...... ########");
    let gate = |things| format!("{air}..{0} {1}{things} ########", "...... ..#.....", "..#..... ".repeat(4));
    let home = home_of(BOOTS, &[("Hall", [0, 0], &hall), ("Vault", [8, 0], &gate("..#.p..G"))]);
    let ran = home.run("check world.ldtk");
    assert!(
        ran.code == Some(1) && ran.out.contains("can't get to the power") && ran.out.contains("(Vault [2, 3])"),
        "{ran:?}"
    );
    let home = home_of(BOOTS, &[("Hall", [0, 0], &hall), ("Vault", [8, 0], &gate("p.#....G"))]);
    assert_eq!(home.run("check world.ldtk --save-replay win.replay").ok().out.lines().count(), 1);
    assert!(home.run("replay win.replay --headless").ok().out.starts_with("won"));
}

#[test]
fn playtest_finds_the_drop_that_strands_him_rooms_on() {
    let (plain, holed) = ("........ ........ ........ ########", "........ ........ .......G ###..###");
    let cellar = format!("{}########", "........ ".repeat(6));
    let rooms = [HALL, ("Two", [8, 0], plain), ("Three", [16, 0], holed), ("Cellar", [16, 4], &cellar)];
    let report = home_of("", &rooms).run("playtest world.ldtk --json --budget 60").json().remove(0);
    let traps = Vec::from_iter(report["findings"].as_array().unwrap().iter().filter(|it| it["kind"] == "trap"));
    assert!(
        matches!(&traps[..], [trap] if trap["room"] == "Cellar" && trap["text"].to_string().contains("(Cellar [")),
        "{report}"
    );
}

#[test]
fn a_run_from_one_room_alone_still_plays_there() {
    let home = home_of("", &[("Hall", [0, 0], "........ ........ .@.....G ########")]);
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

/// Two maps of 6 x 4, with the start in the first and the goal in the second.
fn maps(names: [&str; 2]) -> Folder {
    let folder = Folder::new();
    for (name, class) in names.into_iter().zip(["start", "goal"]) {
        let things = object_layer("Things", &mark(&format!("id='1' type='{class}'"), [2, 2]));
        folder.write(name, tmx(&(tile_layer("Ground", "1,1,1,1,1,1") + &things)));
    }
    folder
}

fn world() -> Value {
    json!({"type": "world", "maps": [{"fileName": "b.tmx", "x": 0, "y": -10}, {"fileName": "a.tmx", "x": -60, "y": 0}]})
}

#[test]
fn a_tiled_world_joins_its_maps_however_it_was_saved() {
    let folder = maps(["a.tmx", "b.tmx"]);
    for saving in savings(&format!("{:#}", world())) {
        let level = folder.load("all.world", saving).unwrap();
        assert_eq!(grid(&level), "######...... ............ ............ ......###### ############");
    }
}

#[test]
fn a_worlds_pattern_places_the_maps_that_it_matches() {
    let pattern = json!({"regexp": r"room-(\d+)-(\d+)\.tmx", "multiplierX": 60, "multiplierY": 40, "offsetX": -7});
    let folder = maps(["room-3-1.tmx", "room-4-1.tmx"]);
    folder.write("room-5-1.tmx~", "a backup");
    let level = folder.load("all.world", json!({"patterns": [pattern]}).to_string()).unwrap();
    assert_eq!(grid(&level), "............ ............ ............ ############");
}

#[test]
fn a_worlds_mistakes_are_named() {
    let folder = maps(["a.tmx", "c.tmx"]);
    assert_refused(Folder::new().load("all.world", format!("{:#}", world())), &["all.world:4", "b.tmx"]);
    assert_refused(folder.load("all.world", r#"{"type": "world", "maps": []}"#), &["no maps"]);
    assert_refused(folder.load("all.world", r#"{"patterns": [{"regexp": "a"}]}"#), &["two groups"]);
    let many = Vec::from_iter((0..2_001).map(|x| json!({"fileName": format!("{x}.tmx"), "x": x, "y": 0})));
    assert_refused(folder.load("all.world", json!({"maps": many}).to_string()), &["the limit is 2,000"]);
    folder.write("b.tmx", tmx(&tile_layer("Ground", "1,1,1,1,1,1")).replace("\"10\"", "\"20\""));
    assert_noted(&folder.load("all.world", world().to_string()).unwrap(), &["`b`", "another size"]);
}

#[test]
fn a_world_that_was_typed_gets_a_hint() {
    for (world, hint) in [
        (r#"{"maps": [{"fileName": "a.tmx"},]}"#, "a comma after the last"),
        ("{\n// mine\n\"maps\": []}", "no comments"),
        (r#"{"patterns": [{"regexp": "(\d)(\d)"}]}"#, "twice"),
        (r#"{"patterns": [{"regexp": "(\\d)(\\d)"}]}"#, "matches a pattern"),
    ] {
        assert_refused(maps(["a.tmx", "b.tmx"]).load("all.world", world), &["all.world:", hint]);
    }
}

#[test]
fn rooms_patterns_and_objects_are_limited() {
    let folder = maps(["a.tmx", "b.tmx"]);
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
    fn no_damage_to_a_world_panics(text in damaged(world().to_string()), rooms in damaged(project(&[HALL, YARD]).to_string())) {
        let folder = maps(["a.tmx", "b.tmx"]);
        assert_sound(folder.load("all.world", text));
        assert_sound(folder.load("all.ldtk", rooms));
    }
}

#[test]
fn a_goal_in_a_room_that_misses_by_a_tile_is_hinted_at() {
    let start = GameState::new(joined("", &[HALL, ("Yard", [9, 0], YARD.2)]));
    assert_refused(boxhop::check::check(&start, &Default::default()), &["there is no goal", "It may be in", "`Yard`"]);
}
