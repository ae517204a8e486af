//! `boxhop check`, as a designer's scripts see it.

use crate::common::Home;
use serde_json::json;

fn home() -> Home {
    let home = Home::new();
    home.write("easy.txt", "o#.......\n##.......\n@..o....G\n####..###");
    home.write("walled.txt", "@..#..G\n#######");
    home.write("tight.txt", "+++\n[legend]\nw = 'saw'\n+++\n##########\n@...w....G\n##########");
    home.write("aimless.txt", "@..\n###");
    home
}

#[test]
fn each_level_gets_its_line_in_order_and_the_worst_gives_the_code() {
    let home = home();
    let all = home.run("check tight.txt easy.txt aimless.txt walled.txt missing.txt --json --budget 0.3");
    let lines = all.json();
    let verdicts: Vec<_> = lines.iter().map(|line| line["verdict"].as_str().unwrap()).collect();
    assert_eq!((verdicts, all.code), (vec!["unknown", "beatable", "error", "unbeatable", "error"], Some(2)));
    for line in &lines {
        let is_beatable = line["verdict"] == "beatable";
        assert_eq!((line["ticks"].is_u64(), line["reason"] == ""), (is_beatable, is_beatable), "{line}");
        assert!(line["states"].is_u64() && line["millis"].is_number() && line["level"].is_string(), "{line}");
    }
    assert_eq!(lines[3]["cell"], json!([6, 0]));
    assert!(all.err.contains("aimless.txt: there is no goal"), "{all:?}");

    for (levels, code) in [("easy.txt first-steps", 0), ("tight.txt walled.txt", 1), ("easy.txt tight.txt", 3)] {
        assert_eq!(home.run(&format!("check {levels} --memory 4")).code, Some(code), "{levels}");
    }
}

#[test]
fn a_saved_run_wins_when_replayed_and_keeps_to_the_hold() {
    let home = home();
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
fn draws_a_map_for_every_verdict() {
    let home = home();
    for level in ["easy", "walled", "tight"] {
        home.run(&format!("check {level}.txt --map {level}.png --memory 4"));
        assert!(std::fs::read(home.path(format!("{level}.png"))).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn lists_the_coins() {
    let coins = json!({"reached": [[3, 2]], "out_of_reach": [[0, 0]], "unknown": []});
    assert_eq!(home().run("check easy.txt --coins --json").ok().json()[0]["coins"], coins);
}

#[test]
fn skips_what_lies_beside_levels() {
    let home = home();
    home.write("easy.legend.toml", "name = \"Easy\"");
    home.write("old.replay", "3,R");
    home.write("art/empty", "");
    let ran = home.run("check easy.legend.toml art easy.txt old.replay").ok();
    assert_eq!((ran.out.lines().count(), ran.err.matches("skipped").count()), (1, 3), "{ran:?}");
    home.run("check art old.replay").fails_with("none of these files is a level");
}

#[test]
fn only_a_recording_or_an_empty_file_is_replaced_by_a_replay() {
    let home = home();
    for precious in ["002\n111\n", "30,R\n12,J\n", "#####\n", "boxhop replay 99\ndigest 0\n"] {
        home.write("old", precious);
        home.run("check easy.txt --save-replay old").fails_with("isn't a replay that boxhop recorded");
        home.run("play easy.txt --record old").fails_with("isn't a replay that boxhop recorded");
        assert_eq!(home.read("old"), precious);
    }
    home.write("old", "");
    (0..2).for_each(|_| _ = home.run("check easy.txt --save-replay old").ok());
    home.run("check easy.txt --save-replay both.png --map ./both.png").fails_with("a file each");
    home.run("check easy.txt --save-replay easy.legend.toml").fails_with("one of the inputs");
}

#[test]
fn refuses_bad_usage_before_any_work() {
    let home = home();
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
    let home = home();
    home.run("check easy.txt --save-replay ghosts/b/easy.replay").ok();
    assert!(home.run("replay ghosts/b/easy.replay --headless").ok().out.starts_with("won"));
}
