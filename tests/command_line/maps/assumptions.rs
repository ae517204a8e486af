//! A verdict that rests on a guess about a map is given, and says what it assumed.

use crate::common::folder::{Folder, assert_refused, grid};
use crate::common::{Home, Ran};
use crate::maps::{drawn, mark, object_layer, properties, read, tmx};

const OPEN: &str = "...... ...... ...... 111111";
const WALLED: &str = "...1.. ...1.. ...1.. 111111";

/// Returns a map's layers: these rows of `ground`, and objects with these names in these cells.
fn layers(ground: &str, objects: &[(&str, [i32; 2])]) -> String {
    let marks: String = objects.iter().map(|(name, cell)| mark(&format!(r#"name="{name}""#), *cell)).collect();
    drawn(r#"name="Ground""#, ground) + &object_layer("Things", &marks)
}

/// Runs `command` on a map that holds `body` and has these `settings` in its legend file.
fn run(command: &str, body: &str, settings: &str) -> Ran {
    let home = Home::new();
    home.write("map.tmx", tmx(body));
    home.write("map.legend.toml", settings);
    home.run(&format!("{command} map.tmx"))
}

/// Returns the verdict of `check`, and then each assumption after a semicolon.
fn answer(body: &str, settings: &str) -> String {
    let report = run("check --json --states 20000", body, settings).json().remove(0);
    let mut parts = vec![report["verdict"].as_str().unwrap()];
    parts.extend(report["assumed"].as_array().unwrap().iter().map(|statement| statement.as_str().unwrap()));
    parts.join("; ")
}

#[test]
fn a_clean_map_assumes_nothing_and_prints_no_note() {
    let text = r#"<object x="20" y="10" width="20" height="20"><text>Run right</text></object>"#;
    let body = layers(OPEN, &[("Player", [0, 2]), ("Goal", [5, 2])]) + &object_layer("Signs", text);
    assert_eq!(answer(&body, ""), "beatable");
    let ran = run("check --strict", &body, "");
    assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""));
}

#[test]
fn an_unmarked_start_is_assumed_and_fails_only_a_strict_check() {
    let body = layers(OPEN, &[("Goal", [5, 2])]);
    assert_eq!(answer(&body, ""), "beatable; the start is at [0, 2], since none is marked");
    assert_eq!(answer(&body, "start = [1, 2]"), "beatable");
    for command in ["check", "playtest"] {
        let ran = run(command, &body, "");
        assert!(ran.code == Some(0) && ran.out.contains("since none is marked"), "{ran:?}");
        assert_eq!(run(&format!("{command} --strict"), &body, "").code, Some(3));
    }
}

#[test]
fn a_guessed_start_is_in_the_goals_space_and_far_from_the_goal() {
    let start = |ground, goal| read(&layers(ground, &[("Goal", goal)]), "").unwrap().start().to_array();
    assert_eq!(start(OPEN, [0, 2]), [5, 2]);
    assert_eq!(start("...... 111111 ...... 111111", [5, 2]), [0, 2], "the roof is another space");
}

#[test]
fn a_start_or_a_goal_that_is_taken_from_a_weak_word_is_assumed() {
    let spawn = layers(OPEN, &[("PenguinSpawn", [1, 2]), ("Goal", [5, 2])]);
    assert_eq!(answer(&spawn, ""), "beatable; `PenguinSpawn` is the player's start, and not an enemy's");
    let gate = layers(OPEN, &[("Player", [0, 2]), ("Gate", [5, 2])]);
    assert_eq!(answer(&gate, ""), "beatable; `Gate` at [5, 2] is the goal");
    assert_eq!(answer(&gate, "[legend]\n'name:Gate' = 'goal'"), "beatable");
}

#[test]
fn ground_that_nothing_stands_on_is_assumed_until_a_legend_confirms_it() {
    let objects = mark(r#"name="Player""#, [0, 0]) + &mark(r#"name="Goal""#, [5, 0]);
    let body = drawn(r#"name="main""#, "...... ...... ...... ..11..") + &object_layer("a", &objects);
    assert_eq!(answer(&body, ""), "beatable; the layer `main` is ground, though nothing names it so");
    assert_eq!(answer(&body, "[legend]\n'layer:main' = 'solid'"), "beatable");
}

#[test]
fn a_key_with_no_door_is_assumed_to_unlock_the_goal() {
    let body = layers(WALLED, &[("Player", [0, 2]), ("Goal", [2, 2]), ("Key", [5, 2])]);
    assert!(answer(&body, "").starts_with("unbeatable; the exit is locked until the player has the key"));
    assert_eq!(answer(&body, "goal_needs = 'nothing'"), "beatable");
    assert_eq!(answer(&body, "goal_needs = 'key'\n[tuning]\ndash = true"), "unbeatable");
}

#[test]
fn a_goal_whose_property_suggests_a_lock_is_assumed_to_be_open() {
    let exit =
        format!(r#"<object name="Exit" x="20" y="20" width="10" height="10">{}</object>"#, properties(&["required=1"]));
    let body = layers(WALLED, &[("Player", [0, 2]), ("Coin", [5, 2])]) + &object_layer("More", &exit);
    assert_eq!(answer(&body, ""), "beatable; the exit is open, though it has the property `required`");
    assert!(answer(&body, "goal_needs = 'coins'").starts_with("unbeatable"));
}

#[test]
fn keys_and_locks_that_nothing_pairs_are_assumed_to_be_alike() {
    let things =
        [("Player", [0, 2]), ("Key", [1, 2]), ("Lock", [2, 2]), ("Key", [3, 0]), ("Lock", [4, 2]), ("Goal", [5, 2])];
    assert_eq!(answer(&layers(OPEN, &things), ""), "beatable; any one key opens all the doors");
}

#[test]
fn a_layer_that_is_left_out_for_the_legends_ground_is_named_if_no_win_is_found() {
    let body = layers(WALLED, &[("Player", [0, 2]), ("Goal", [5, 2])])
        + &drawn(r#"name="Stairs""#, "..2... ..2... ..2... ......");
    let settings = "[tuning]\ndash = true\n[legend]\n'layer:Ground' = 'solid'";
    assert_eq!(answer(&body, settings), "unbeatable; the layer `Stairs` is only a picture");
}

#[test]
fn a_map_that_the_default_moves_cannot_win_names_the_least_moves_that_do() {
    let body = layers("...... .....1 .....1 111111", &[("Player", [0, 2]), ("Goal", [5, 0])]);
    let home = Home::new();
    home.write(
        "map.tmx",
        tmx(&body)
            .replace(r#"height="4""#, r#"height="6""#)
            .replace("1,1,1,1,1,1<", "0,0,0,0,0,1,0,0,0,0,0,1,1,1,1,1,1,1<"),
    );
    let report = home.run("playtest --json map.tmx").json().remove(0);
    assert_eq!(report["verdict"], "unbeatable");
    assert!(report["assumed"][0].as_str().unwrap().contains("default moves"), "{report}");
    assert!(report["findings"][0]["tuning"]["jump_height"].as_f64().unwrap() <= 4.25, "{report}");
    assert!(home.run("check map.tmx").out.contains("can be won with jump_height = "));

    home.write("map.legend.toml", "[tuning]\njump_height = 2");
    assert_eq!(home.run("check --json map.tmx").json()[0]["assumed"], serde_json::json!([]));
}

#[test]
fn a_map_with_no_goal_lists_what_it_may_be() {
    let ran = run("check", &layers(OPEN, &[("Player", [0, 2]), ("Totem", [5, 2])]), "");
    assert!(ran.err.contains("the `Totem` at [5, 2]") && ran.err.contains(r#""name:Totem" = "goal""#), "{ran:?}");
}

#[test]
fn a_deadly_row_is_filled_with_spikes_wherever_it_has_no_ground() {
    let level =
        |row: &str| Folder::new().load("level.txt", format!("+++\ndeadly_row = {row}\n+++\n@...G\n##.##\n#####\n"));
    assert_eq!(grid(&level("1").unwrap()), "..... ##^## #####");
    assert_refused(level("3"), &["level.txt:2", "deadly_row"]);
    assert_refused(level("0.5"), &["the number of a row"]);
}
