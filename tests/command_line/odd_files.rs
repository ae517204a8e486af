//! The commands cope with pipes, full disks, little memory, and file names that aren't plain text.
#![cfg(unix)]

use std::process::Command;

use crate::common::{Home, Ran};

const LEVEL: &str = "@..G\n####\n";

/// Runs a line of bash in which `$0` is the program.
fn shell(home: &Home, line: &str) -> Ran {
    let arguments = ["-c", line, env!("CARGO_BIN_EXE_boxhop")];
    Command::new("bash").args(arguments).current_dir(home.path("")).output().unwrap().into()
}

#[test]
fn a_pipe_that_a_file_names_is_refused_without_waiting() {
    let home = Home::new();
    shell(&home, "mkfifo pipe beside.legend.toml").ok();
    let map = |body| format!(r#"<map width="1" height="1" tilewidth="1" tileheight="1">{body}</map>"#);
    for (command, name, content) in [
        ("check", "a.txt", format!("+++\nbackdrop = 'pipe'\n+++\n{LEVEL}")),
        ("inspect", "beside.txt", LEVEL.into()),
        ("inspect --legend pipe", "a.txt", LEVEL.into()),
        ("inspect", "a.tmx", map(r#"<tileset firstgid="1" source="pipe"/>"#)),
        ("inspect", "a.tmx", map(r#"<objectgroup><object template="pipe"/></objectgroup>"#)),
        ("inspect", "a.ldtk", r#"{"defs": {}, "levels": [{"externalRelPath": "pipe"}]}"#.into()),
        ("replay --headless", "a.replay", "level \"pipe\"\n1".into()),
        ("replay --headless", "a.replay", "built-in \"sandbox\"\nlegend \"/dev/stdin\"\n1".into()),
    ] {
        home.write(name, content);
        let ran = home.run(&format!("{command} {name}"));
        assert!(ran.code == Some(2) && ran.err.contains("a pipe or a device"), "{command} {name}: {ran:?}");
    }
}

#[test]
fn a_pipe_that_the_user_names_is_read() {
    let home = Home::new();
    home.write("level.txt", LEVEL);
    for line in [
        r#"cat level.txt | "$0" check /dev/stdin --legend <(echo "dark = true")"#,
        r#""$0" replay <(echo 60,R) --level <(cat level.txt) --headless | grep won"#,
        r#"mkfifo pipe; cat level.txt > pipe & "$0" render pipe -o level.png"#,
    ] {
        shell(&home, line).ok();
    }
}

#[test]
fn new_leaves_no_file_behind_if_the_disk_is_full() {
    let home = Home::new();
    shell(&home, r#"ulimit -f 0; "$0" new mine.txt"#).fails_with("can't write it");
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn check_keeps_in_memory_only_the_levels_that_it_is_working_on() {
    let home = Home::new();
    // It has no goal, so nothing is searched. Forty would take 640 MB.
    home.write("large.txt", format!("@\n{}{}", "#".repeat(4000), "\n#".repeat(3998)));
    let ran = shell(&home, &format!(r#"ulimit -d 300000; "$0" check --memory 256 {}"#, "large.txt ".repeat(40)));
    assert_eq!((ran.code, ran.err.matches("there is no goal").count()), (Some(2), 40), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_list_in_settings_takes_little_memory_even_with_a_long_key_or_deep_nesting() {
    let home = Home::new();
    let items = "1,".repeat(100_000);
    let nested = format!("key = {}{items}{}", "[".repeat(70), "]".repeat(70));
    for settings in [format!("{} = [{items}]", "k".repeat(100_000)), nested] {
        home.write("game.toml", settings);
        shell(&home, r#"ulimit -d 150000; "$0" export . -o a.html"#).fails_with("unknown setting");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_with_control_characters_is_printed_safely_and_its_replay_plays() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let names = ["a\nforged: beatable", "a\u{9b}2J", "a\u{202e}b", "a\u{2028}\u{1b}[1m\r"].map(str::as_bytes);
    for name in names.into_iter().chain([&b"caf\xe9"[..]]).map(OsStr::from_bytes) {
        let home = Home::new();
        let level = std::path::Path::new(name).join(name);
        std::fs::create_dir(home.path(name)).unwrap();
        std::fs::write(home.path(&level), ".X.G\n####").unwrap();
        std::fs::write(home.path(level.with_extension("legend.toml")), "legend.X = 'coin'\nbackdrop = 'a.png'")
            .unwrap();
        home.run("render sandbox -o a.png").ok();
        std::fs::rename(home.path("a.png"), home.path(name).join("a.png")).unwrap();

        let run = |command: &str| Ran::from(home.command(command).arg(&level).output().unwrap());
        let mut runs = Vec::new();
        for command in ["check --save-replay run.replay", "inspect", "inspect --json"] {
            runs.push(run(command).ok());
        }
        // These fail, and their errors may quote the name.
        for command in ["inspect sandbox", "new other.txt", "new", "check --room A"] {
            runs.push(run(command));
        }
        let checked = run("check --json");
        assert_eq!(checked.json()[0]["level"], *level.to_string_lossy());
        runs.push(checked);
        runs.push(home.run("replay run.replay --headless").ok());
        let all = String::from_iter(runs.iter().flat_map(|ran| [&*ran.out, &*ran.err])) + &home.read("run.replay");
        let can_control_terminal =
            |letter: char| (letter.is_control() && letter != '\n') || matches!(letter, '\u{202e}' | '\u{2028}');
        assert!(!all.contains(can_control_terminal) && !all.contains("\nforged"), "{all:?}");
    }
}
