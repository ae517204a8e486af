//! `boxhop check`, as a designer's scripts see it.

use crate::common::Home;
use serde_json::json;

/// Returns a home folder with a level for each verdict: `easy.txt` is beatable, `walled.txt` unbeatable, `tight.txt`
/// unknown, and `aimless.txt` an error, since it has no goal.
fn home_with_levels() -> Home {
    let home = Home::new();
    home.write("easy.txt", "o#.......\n##.......\n@..o....G\n####..###");
    home.write("walled.txt", "@..#..G\n#######");
    home.write("tight.txt", "+++\n[legend]\nw = 'saw'\n+++\n##########\n@...w....G\n##########");
    home.write("aimless.txt", "@..\n###");
    home
}

#[test]
fn check_prints_a_line_for_each_level_in_order_and_exits_with_the_worst_verdict() {
    let home = home_with_levels();
    let all = home.run("check tight.txt easy.txt aimless.txt walled.txt missing.txt --json --budget 0.3");
    let lines = all.json();
    let verdicts: Vec<_> = lines.iter().map(|line| line["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["unknown", "beatable", "error", "unbeatable", "error"]);
    assert_eq!(all.code, Some(2));
    for line in &lines {
        let is_beatable = line["verdict"] == "beatable";
        assert_eq!(line["ticks"].is_u64(), is_beatable, "{line}");
        assert_eq!(line["reason"] == "", is_beatable, "{line}");
        assert!(line["states"].is_u64() && line["millis"].is_number() && line["level"].is_string(), "{line}");
    }
    assert_eq!(lines[3]["cell"], json!([6, 0]));
    assert!(all.err.contains("aimless.txt: there is no goal"), "{all:?}");

    for (levels, code) in [("easy.txt first-steps", 0), ("tight.txt walled.txt", 1), ("easy.txt tight.txt", 3)] {
        assert_eq!(home.run(&format!("check {levels} --memory 4")).code, Some(code), "{levels}");
    }
}

#[test]
fn a_replay_that_check_saves_wins_and_holds_its_buttons_as_long_as_asked() {
    let home = home_with_levels();
    let checked = home.run("check easy.txt --hold 11 --save-replay won.replay --json").ok().json();
    let replayed = home.run("replay won.replay --headless --json").ok().json();
    assert_eq!((&replayed[0]["status"], &replayed[0]["ticks"]), (&json!("won"), &checked[0]["ticks"]));
    let text = home.read("won.replay");
    let holds: Vec<u32> = text.lines().filter_map(|line| line.split(',').next()?.parse().ok()).collect();
    assert!(holds.len() > 1 && holds[..holds.len() - 1].iter().all(|&ticks| ticks >= 11), "{text}");

    assert_eq!(home.run("check walled.txt --save-replay won.replay").code, Some(1));
    assert_eq!(home.read("won.replay"), text);
}

#[test]
fn check_draws_a_map_for_every_verdict() {
    let home = home_with_levels();
    for level in ["easy", "walled", "tight"] {
        home.run(&format!("check {level}.txt --map {level}.png --memory 4"));
        assert!(std::fs::read(home.path(format!("{level}.png"))).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn check_lists_the_reached_and_unreachable_coins_in_json() {
    let coins = json!({"reached": [[3, 2]], "out_of_reach": [[0, 0]], "unknown": []});
    assert_eq!(home_with_levels().run("check easy.txt --coins --json").ok().json()[0]["coins"], coins);
}

#[test]
fn check_skips_legends_replays_and_folders_among_its_arguments() {
    let home = home_with_levels();
    home.write("easy.legend.toml", "name = \"Easy\"");
    home.write("old.replay", "3,R");
    home.write("art/empty", "");
    let ran = home.run("check easy.legend.toml art easy.txt old.replay").ok();
    assert_eq!((ran.out.lines().count(), ran.err.matches("skipped").count()), (1, 3), "{ran:?}");
    home.run("check art old.replay").fails_with("none of these files is a level");
}

#[test]
fn only_a_recording_or_an_empty_file_is_replaced_by_a_replay() {
    let home = home_with_levels();
    for users_text in ["002\n111\n", "30,R\n12,J\n", "#####\n", "boxhop replay 99\ndigest 0\n"] {
        home.write("old", users_text);
        home.run("check easy.txt --save-replay old").fails_with("isn't a replay that boxhop recorded");
        home.run("play easy.txt --record old").fails_with("isn't a replay that boxhop recorded");
        assert_eq!(home.read("old"), users_text);
    }
    home.write("old", "");
    // The first run replaces an empty file, and the second a recording.
    home.run("check easy.txt --save-replay old").ok();
    home.run("check easy.txt --save-replay old").ok();
    home.run("check easy.txt --save-replay both.png --map ./both.png").fails_with("a file each");
    home.run("check easy.txt --save-replay easy.legend.toml").fails_with("one of the inputs");
}

#[test]
fn check_refuses_bad_options_and_unsafe_outputs_before_it_searches() {
    let home = home_with_levels();
    home.run("check easy.txt --save-replay easy.txt").fails_with("one of the inputs");
    home.run("check easy.txt --save-replay walled.txt").fails_with("isn't a replay");
    home.run("check easy.txt --map walled.txt").fails_with(".png");
    home.run("check easy.txt walled.txt --map both.png").fails_with("one level");
    for flag in ["--budget=-1", "--budget nan", "--budget 1e30", "--hold 0", "--memory 0"] {
        home.run(&format!("check easy.txt {flag}")).fails_with("invalid value");
    }
}

#[test]
fn save_replay_creates_the_folders_of_its_file() {
    let home = home_with_levels();
    home.run("check easy.txt --save-replay ghosts/b/easy.replay").ok();
    assert!(home.run("replay ghosts/b/easy.replay --headless").ok().out.starts_with("won"));
}

#[test]
fn save_replay_creates_no_folder_if_there_is_no_win_to_save() {
    let home = home_with_levels();
    assert_eq!(home.run("check walled.txt --save-replay unused/walled.replay").code, Some(1));
    assert!(!home.path("unused").exists());
}

#[test]
fn save_replay_refuses_a_path_that_leads_through_a_new_folder_back_to_an_existing_file() {
    let home = home_with_levels();
    let level = home.read("walled.txt");
    assert_eq!(home.run("check easy.txt --save-replay new/../walled.txt").code, Some(2));
    assert_eq!(home.read("walled.txt"), level);
}
