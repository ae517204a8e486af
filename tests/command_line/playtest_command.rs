//! `boxhop playtest`, as a designer's scripts see it.

use serde_json::json;

use crate::common::{Home, text};

const DOOR: &str = "[legend]\nK = 'key'\nD = 'door'";

/// Returns a home folder with a level for each outcome of a playtest.
fn home_with_levels() -> Home {
    let home = Home::new();
    let low_door = "......... ......... @.K..D..G #########";
    let sky = "................... ".repeat(5);
    // No findings.
    home.write("sound.txt", "@...G\n#####");
    // A soft lock.
    home.write("pit.txt", text("", &format!("........ @......G {}########", "##...### ".repeat(4))));
    // A skip that is a warning, and one that is an error.
    home.write("door.txt", text(DOOR, low_door));
    home.write("needed.txt", text(&format!("needs = ['key']\n{DOOR}"), low_door));
    // A tight jump.
    home.write("leap.txt", text("", &format!("{sky}.@................G ######.........####")));
    // A fix.
    home.write("walled.txt", "@..#..G\n#######");
    home
}

#[test]
fn playtest_exits_with_the_code_of_its_worst_finding() {
    let home = home_with_levels();
    let cases = [
        ("sound.txt door.txt leap.txt", 0),
        ("sound.txt leap.txt --strict --threads 1", 0),
        ("door.txt --strict", 1),
        ("leap.txt --slack 1", 0),
        ("leap.txt --slack 10", 1),
        ("pit.txt", 1),
        ("needed.txt sound.txt", 1),
        ("walled.txt", 1),
        ("pit.txt missing.txt", 2),
        ("sound.txt --slack 99", 2),
        ("first-steps --memory 1 --budget 0", 3),
        ("first-steps --states 100", 3),
        ("first-steps --states 1000000", 0),
    ];
    for (arguments, code) in cases {
        let budget = if arguments.contains("--budget") || arguments.contains("--states") { "" } else { "--budget 600" };
        let ran = home.run(&format!("playtest {arguments} {budget}"));
        assert_eq!((ran.code, ran.out.contains("not complete")), (Some(code), code == 3), "{arguments}: {ran:?}");
    }
}

#[test]
fn each_finding_in_json_has_its_fields_and_inputs_that_can_be_replayed() {
    let home = home_with_levels();
    let lines = home.run("playtest pit.txt door.txt walled.txt leap.txt sound.txt --json --budget 600").json();
    let [pit, door, walled, leap, sound] = &lines[..] else { panic!("{lines:?}") };
    let trap = &pit["findings"][0];
    assert!(trap["kind"] == "trap" && trap["proved"] == true && trap["cell"][1] == 5, "{trap}");
    let skip = &door["findings"][0];
    assert!(skip["kind"] == "skip" && skip["without"] == "key" && skip["cell"][0] == 5, "{skip}");
    assert!(trap["severity"] == "error" && skip["severity"] == "warning");
    let fix = &walled["findings"][0];
    assert!(fix["kind"] == "fix" && fix["empty"] == json!([3, 0]), "{fix}");
    assert_eq!(walled.get("slack"), None);
    assert!(leap["slack"].is_u64() && leap["tightest"].is_array(), "{leap}");
    assert_eq!(sound.get("slack"), Some(&json!(null)));
    assert_eq!(sound["findings"], json!([]));
    assert!(lines.iter().all(|line| line["complete"] == true && line["verdict"].is_string()));

    let runs = [(&trap["inputs"], "pit", "playing"), (&skip["inputs"], "door", "won"), (&leap["route"], "leap", "won")];
    for (inputs, level, status) in runs {
        home.write("shown.replay", inputs.as_str().unwrap());
        let replayed = home.run(&format!("replay shown.replay --level {level}.txt --headless --json")).json();
        assert_eq!(replayed[0]["status"], status);
    }
}

#[test]
fn a_finding_in_a_text_level_begins_with_its_line_and_column_in_the_file() {
    let home = home_with_levels();
    let out = home.run("playtest door.txt --budget 600").out;
    let place = out.lines().nth(1).and_then(|line| line.split_once(": warning: skip: ")).expect(&out).0;
    let door_line = home.read("door.txt").lines().position(|line| line.contains("@.K")).unwrap() + 1;
    assert!([1, 2].iter().any(|rows_above| place == format!("door.txt:{}:6", door_line - rows_above)), "{out}");
}

#[test]
fn the_starter_level_and_the_starter_game_have_no_findings() {
    let home = Home::new();
    home.run("new start.txt").ok();
    home.run("new starter/").ok();
    let lines = home.run("playtest start.txt starter --strict --json --budget 600").ok().json();
    assert!(lines.len() > 2 && lines.iter().all(|line| line["findings"] == json!([])), "{lines:?}");
}

#[test]
fn a_games_ghost_proves_that_its_level_can_be_won() {
    let home = Home::new();
    home.run("new starter/").ok();
    let first_result = || home.run("check starter --states 1 --json").json().swap_remove(0);
    assert_eq!(first_result()["verdict"], "unknown");
    let level = std::path::PathBuf::from(first_result()["level"].as_str().unwrap());
    std::fs::create_dir_all(home.path("starter/ghosts")).unwrap();
    let ghost = format!("starter/ghosts/{}.replay", level.file_stem().unwrap().display());
    home.run(&format!("check {} --save-replay {ghost} --budget 600", level.display())).ok();
    assert_eq!(first_result()["verdict"], "beatable");
}

#[test]
fn the_replays_that_playtest_saves_play_and_never_replace_a_typed_one() {
    let home = home_with_levels();
    home.write("other/pit.txt", home.read("pit.txt"));
    home.run("playtest pit.txt other/pit.txt door.txt --save-replays found --budget 600");
    for name in ["pit-1-trap", "pit-2-route", "pit-3-trap", "door-1-skip"] {
        home.run(&format!("replay found/{name}.replay --headless")).ok();
    }
    home.write("found/door-1-skip.replay", "30,R");
    assert_eq!(home.run("playtest door.txt --save-replays found").code, Some(2));
    assert_eq!(home.read("found/door-1-skip.replay"), "30,R");
    home.run("playtest door.txt --save-replays pit.txt").fails_with("takes a folder");
}

#[test]
fn playtest_draws_its_findings_on_a_map_of_one_level() {
    let home = home_with_levels();
    let map_drawn_by = |command: &str| {
        home.run(&format!("{command} pit.txt --map {command}.png --budget 600"));
        std::fs::read(home.path(format!("{command}.png"))).unwrap()
    };
    assert!(map_drawn_by("playtest").starts_with(b"\x89PNG") && map_drawn_by("playtest") != map_drawn_by("check"));
    home.run("playtest pit.txt door.txt --map both.png").fails_with("one level, not 2");
}

#[test]
fn saving_replays_keeps_those_of_another_level_with_the_same_file_name() {
    let home = Home::new();
    home.write("a/one.txt", "@...G\n#####");
    home.write("b/one.txt", "@.....G\n#######");
    for level in ["a/one.txt", "b/one.txt", "b/one.txt", "a/one.txt"] {
        home.run(&format!("playtest {level} --save-replays found --states 100000")).ok();
        assert!(home.read("found/one-1-route.replay").contains("a/one.txt"), "after {level}");
    }
    assert!(home.read("found/one-2-route.replay").contains("b/one.txt"));
    assert_eq!(std::fs::read_dir(home.path("found")).unwrap().count(), 2);
}

#[test]
fn every_command_that_loads_a_level_names_a_misspelt_need() {
    let home = Home::new();
    home.write("slip.txt", text(&format!("needs = ['kye']\n{DOOR}"), "@.K.D.G #######"));
    home.write("run.replay", "5");
    let cases = [
        ("playtest slip.txt", 2),
        ("check slip.txt --states 100000", 0),
        ("inspect slip.txt", 0),
        ("render slip.txt -o slip.png", 0),
        ("replay run.replay --level slip.txt --headless", 0),
        // This fails only afterwards, because there is no display.
        ("play slip.txt", 2),
    ];
    for (command, code) in cases {
        let ran = home.run(command);
        assert_eq!((ran.code, ran.err.matches("did you mean `key`").count()), (Some(code), 1), "{command}: {ran:?}");
        assert!(ran.err.contains("slip.txt:2:"), "{command}: {ran:?}");
    }
}
