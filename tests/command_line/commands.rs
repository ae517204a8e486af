//! `replay`, `render` and `new`, and what every command does with bad input, as a user runs them.

use std::fs::File;

use crate::common::Home;
use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use boxhop::glam::uvec2;
use serde_json::json;

const LEVEL: &str = "..........\n@...o....G\n##########\n";

/// Returns a home folder with `level.txt`, and a typed `run.replay` that wins it.
fn home_with_level_and_replay() -> Home {
    let home = Home::new();
    home.write("level.txt", LEVEL);
    home.write("run.replay", "5\n200,R\n");
    home
}

/// Reads the PNG file called `name`, and returns its width, its height and its pixels.
fn read_png(home: &Home, name: &str) -> (u32, u32, Vec<[u8; 4]>) {
    let file = std::io::BufReader::new(File::open(home.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let (pixels, _) = bytes.as_chunks();
    (frame.width, frame.height, pixels.to_vec())
}

#[test]
fn a_trace_has_a_line_for_each_tick_up_to_the_win() {
    let trace = home_with_level_and_replay().run("replay run.replay --level level.txt --trace").ok().json();
    let first = json!({ "tick": 1, "x": 0.125, "y": 1.125, "w": 0.75, "h": 0.875, "vx": 0.0, "vy": 0.0, "grounded": true, "status": "playing", "state": "stand" });
    assert_eq!(trace[0], first);
    assert_eq!((&trace[20]["vx"], &trace[20]["state"]), (&json!(11.25), &json!("run")));
    assert_eq!((trace.len(), &trace[51]["status"]), (52, &json!("won")));
}

#[test]
fn a_headless_replay_gives_one_json_line() {
    let result = home_with_level_and_replay().run("replay run.replay --level level.txt --headless --json").ok().json();
    let checksum = &result[0]["checksum"];
    assert_eq!(
        result,
        [json!({ "ticks": 52, "status": "won", "deaths": 0, "coins": 1, "score": 1100, "checksum": checksum })]
    );
    assert_eq!(checksum.as_str().unwrap().len(), 16);
}

#[test]
fn a_saved_replay_finds_its_level_and_legend_from_anywhere() {
    let home = home_with_level_and_replay();
    home.write("game/levels/a #1.txt", "@..Z\n####");
    home.write("game/z.toml", "legend.Z = 'goal'");
    home.write("game/runs/.keep", "");
    let saved = home
        .command("check --legend game/z.toml --save-replay game/runs/a.replay")
        .arg("game/levels/a #1.txt")
        .output();
    assert!(saved.unwrap().status.success());
    std::fs::rename(home.path("game"), home.path("moved")).unwrap();
    let ran = home.run("replay moved/runs/a.replay --headless").ok();
    assert!(ran.out.starts_with("won") && ran.err.is_empty(), "{ran:?}");
}

#[test]
fn a_replay_still_plays_in_a_changed_level_and_says_what_changed_and_when_the_run_differs() {
    let home = home_with_level_and_replay();
    let long = format!("{}\n@{}G\n{}", ".".repeat(40), ".".repeat(38), "#".repeat(40));
    home.write("level.txt", &long);
    home.run("check level.txt --save-replay won.replay").ok();
    // Replaces the level, and returns the exit code and the notes of the saved replay in it.
    let replay_in = |text: &str| {
        home.write("level.txt", text);
        let ran = home.run("replay won.replay --headless --json");
        assert_eq!(ran.json().len(), 1);
        (ran.code.unwrap(), ran.err)
    };
    assert_eq!(
        replay_in(&format!("+++\r\nname = 'Renamed'\r\npalette = 'dusk'\r\n+++\r\n{long}  \r\n")),
        (0, String::new())
    );

    let (code, report) = replay_in(&long.replacen('.', "o", 1));
    assert!(code == 1 && report.contains("the level has changed") && report.contains("still agrees"), "{report}");
    let (code, report) = replay_in(&long.replace("....G", "#...G"));
    assert!(code == 1 && report.contains("first differs between tick 180 and tick 20"), "{report}");
    let (code, report) = replay_in(&format!("+++\n[tuning]\nrun_speed = 9\n+++\n{long}"));
    assert!(
        code == 1 && report.contains("run_speed was 11.25 and is now 9") && report.contains("between tick 0 and"),
        "{report}"
    );
}

#[test]
fn a_recording_whose_inputs_were_edited_is_reported_as_a_different_run() {
    let home = home_with_level_and_replay();
    home.run("check level.txt --save-replay saved.replay").ok();
    let saved = home.read("saved.replay");
    let without_inputs: Vec<&str> =
        saved.lines().filter(|line| !line.starts_with(|first: char| first.is_ascii_digit())).collect();
    for edited in [format!("3\n{saved}"), without_inputs.join("\n")] {
        home.write("saved.replay", edited);
        let ran = home.run("replay saved.replay --headless");
        assert!(ran.code == Some(1) && ran.err.contains("first differs"), "{ran:?}");
    }
    home.write("saved.replay", saved.replace("\nrules ", "\nrules 9"));
    assert!(home.run("replay saved.replay --headless").ok().err.contains("the rules have changed"));
}

#[test]
fn a_level_is_drawn_whole_with_its_backdrop_and_sprites() {
    let home = home_with_level_and_replay();
    let png_of_one_row = |colors: &[u32]| {
        encode_png(&Image {
            size: uvec2(colors.len() as u32, 1),
            pixels: colors.iter().copied().map(Color::hex).collect(),
        })
    };
    home.write("art/sky.png", png_of_one_row(&[0x123456]).unwrap());
    home.write("art/guy.png", png_of_one_row(&[0xaa0000, 0x00bb00]).unwrap());
    let settings = "backdrop = 'sky.png'\n[sprites]\nguy = { image = 'guy.png', frame = [1, 1], stand = [1] }";
    home.write("art/level.txt", format!("+++\n{settings}\n+++\n{LEVEL}"));
    home.run("render art/level.txt -o level.PNG").ok();
    let (width, height, pixels) = read_png(&home, "level.PNG");
    let count = |color| pixels.iter().filter(|&&pixel| pixel == Color::hex(color).0).count();
    assert_eq!((width, height), (320, 96));
    assert_eq!(pixels[0], Color::hex(0x123456).0);
    // The player is drawn with the second frame of the sprite, and not the first.
    assert_eq!((count(0x00bb00), count(0xaa0000)), (4, 0));

    home.run("render art/level.txt -o art/sky.png").fails_with("one of the inputs");
    home.write("art/guy.png", "not a picture");
    home.run("render art/level.txt -o level.png").fails_with("guy.png: it isn't a PNG");
    std::fs::remove_file(home.path("art/sky.png")).unwrap();
    home.run("render art/level.txt -o level.png").fails_with("level.txt:2:12: can't use the image");
}

#[test]
fn a_replay_is_drawn_as_a_small_gif_that_lasts_as_long_as_the_run() {
    let home = home_with_level_and_replay();
    home.write("run.replay", "120,J");
    home.run("render run.replay --level level.txt -o run.gif").ok();
    let frames: Vec<_> =
        gif::Decoder::new(File::open(home.path("run.gif")).unwrap()).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(
        (frames[0].width, frames[0].height, frames.iter().map(|frame| frame.delay).sum::<u16>()),
        (640, 360, 204)
    );
    assert!(home.path("run.gif").metadata().unwrap().len() < 100_000);
}

#[test]
fn new_creates_a_winnable_level_and_never_replaces_a_file() {
    let home = home_with_level_and_replay();
    home.run("new mine.txt").ok();
    home.run("check mine.txt --hold 8").ok();
    home.run("new level.txt").fails_with("exists");
    assert_eq!(home.read("level.txt"), LEVEL);
}

#[test]
fn a_mistake_in_a_file_is_shown_with_its_line_its_column_and_its_cause() {
    let home = home_with_level_and_replay();
    home.write("bad.txt", "+++\nname = 'Bad'\n+++\n@.\u{1b}[2J\n####");
    let ran = home.run("play bad.txt");
    ran.fails_with("bad.txt:4:3: unknown glyph");
    assert!(ran.err.ends_with(" 4 | @.\u{fffd}[2J\n   |   ^\n") && !ran.err.contains('\u{1b}'), "{ran:?}");
    home.write("bad.replay", "5\n\n7,Q");
    home.run("replay bad.replay --level level.txt --headless").fails_with("bad.replay:3:3");
}

#[test]
fn a_command_that_cannot_work_is_refused_with_advice() {
    let home = home_with_level_and_replay();
    for (arguments, words) in [
        ("", "no terminal to play in"),
        ("play sandbox", "no terminal to play in"),
        ("play sandbox --terminal", "no terminal to play in"),
        ("play sandbx", "sandbox"),
        ("play --room A", "need a LEVEL"),
        ("play level.txt --record level.txt", "one of the inputs"),
        ("play sandbox --record level.txt", "isn't a replay"),
        ("play sandbox --record nowhere/run.replay", "no such folder"),
        ("replay run.replay --headless", "--level"),
        ("render level.txt -o level.jpg", "`.png` or `.gif`"),
        ("render level.txt -o level.gif", "needs a replay"),
        ("render run.replay -o run.png", "`.gif`"),
    ] {
        home.run(arguments).fails_with(words);
    }
    assert_eq!(home.read("level.txt"), LEVEL);
}

#[test]
fn every_command_has_help_with_an_example_and_appears_in_the_shell_completions() {
    let home = home_with_level_and_replay();
    let completions = home.run("completions bash").ok().out;
    for command in ["play", "new", "check", "playtest", "export", "replay", "render", "inspect", "flock", "completions"]
    {
        let help = home.run(&format!("{command} --help")).ok().out;
        assert!(help.contains("Example") && help.contains(&format!("  boxhop {command}")), "{help}");
        assert!(completions.contains(command));
    }
}

#[test]
fn new_refuses_a_name_that_is_a_pattern() {
    let home = Home::new();
    for name in ["*.txt", "level?.txt", "games*/", "a*/game/"] {
        home.run(&format!("new {name}")).fails_with("without `*` or `?`");
    }
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 0);
}

#[test]
fn inspect_and_render_say_that_they_take_one_level_when_given_a_pattern() {
    let home = home_with_level_and_replay();
    for command in ["inspect", "render -o level.png"] {
        home.run(&format!("{command} *.txt")).fails_with("takes one level, not a pattern");
        // This is what the command receives if the shell expands the pattern.
        home.run(&format!("{command} level.txt other.txt")).fails_with("takes one level, not 2");
    }
}
