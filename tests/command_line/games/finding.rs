//! How commands find levels: those that a replay, a ghost, a pattern or a folder stands for.

use boxhop::format::Files;
use boxhop::kinds;
use boxhop::screens::Campaign;

use super::export_without_rust;
use crate::common::Home;

/// Creates a home folder with a game whose two levels are both called `1.txt`. Running right wins both, at different
/// ticks.
fn game_with_levels_of_one_file_name() -> Home {
    let home = Home::new();
    list_levels(&home, "'well/1.txt', 'sky/1.txt'");
    home.write("g/well/1.txt", "@.G\n###");
    home.write("g/sky/1.txt", "@......G\n########");
    home
}

/// Writes the game's `game.toml`, whose list of levels is `levels`.
fn list_levels(home: &Home, levels: &str) {
    home.write("g/game.toml", format!("name = 'Mine'\n[[world]]\nname = 'All'\nlevels = [{levels}]"));
}

/// Reads the game in the folder `g`.
fn read_game(home: &Home) -> Campaign {
    Campaign::read(&home.path("g/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap()
}

#[test]
fn a_replay_is_played_on_the_level_that_has_its_digest() {
    let home = game_with_levels_of_one_file_name();
    home.run("check g/sky/1.txt --save-replay win.replay").ok();
    let from_an_old_page = home.read("win.replay").replace("level \"g/sky/1.txt\"", "game \"Mine\"\nlevel-name \"1\"");
    home.write("page.replay", from_an_old_page);
    let assert_both_replays_match = || {
        for name in ["win", "page"] {
            assert_eq!(home.run(&format!("replay {name}.replay --level g --headless")).ok().err, "");
        }
    };
    assert_both_replays_match();
    home.write("g/last.txt", home.read("g/sky/1.txt"));
    home.write("g/sky/1.txt", "@..G\n####");
    list_levels(&home, "'well/1.txt', 'sky/1.txt', 'last.txt'");
    assert_both_replays_match();
}

#[test]
fn a_replay_with_no_digest_is_matched_by_its_levels_name_unless_that_is_ambiguous() {
    let home = game_with_levels_of_one_file_name();
    let play = |header: &str, level: &str| {
        home.write("typed.replay", format!("{header}\n200,R"));
        home.run(&format!("replay typed.replay --level {level} --headless"))
    };
    for header in ["level-name \"sky/1\"", "level-name \"sky-1\"", "level \"g/sky/1.txt\"", "level \"far/sky/1.txt\""] {
        assert_eq!(play(header, "g").ok().out, play("", "g/sky/1.txt").out, "{header}");
    }
    for header in ["level-name \"1\"", "level \"1.txt\""] {
        play(header, "g").fails_with("any of `well/1`, `sky/1`");
    }
}

#[test]
fn a_ghost_goes_to_the_level_that_it_was_recorded_on_when_levels_share_a_file_name() {
    for name in ["1", "sky-1", "sky/1"] {
        let home = game_with_levels_of_one_file_name();
        home.write(&format!("g/ghosts/{name}.replay"), "");
        home.run(&format!("check g/sky/1.txt --save-replay g/ghosts/{name}.replay")).ok();
        let game = read_game(&home);
        assert_eq!(game.levels[0].ghost.tape.ticks(), 0, "{name}");
        assert!(game.levels[1].ghost.still_wins(&game.levels[1].level), "{name}");
    }
}

#[test]
fn a_damaged_ghost_is_the_same_note_in_every_command() {
    for damaged in [&b"<<<<<<< HEAD\n"[..], b"\xff\x00", b"", b"boxhop replay 1\ndigest 0\n30,R\n"] {
        let home = game_with_levels_of_one_file_name();
        home.write("g/ghosts/sky-1.replay", damaged);
        let game = read_game(&home);
        assert_eq!((game.notes.len(), game.levels[1].ghost.tape.ticks()), (1, 0));
        let note = home.run("check g").ok().err;
        assert!(note.starts_with("note: a damaged ghost") && note.contains("sky-1.replay"), "{note}");
        assert_eq!(home.run("playtest g --budget 600").ok().err, note);
        // These two go on until they find no terminal and no Rust.
        home.run("play g").fails_with(&note);
        export_without_rust(&home, "g -o g.html").fails_with(&note);
    }
}

#[test]
fn a_pattern_or_a_plain_folder_stands_for_its_levels() {
    let home = Home::new();
    for name in ["levels/b.txt", "levels/a.txt", "levels/.hidden.txt", "levels/old/c.txt", "[new]/x/d.txt", "e.txt"] {
        home.write(name, "@G\n##");
    }
    home.write("levels/a.legend.toml", "name = 'A'");
    for (arguments, expected) in [
        ("levels/*", "a b"),
        ("levels/?.txt", "a b"),
        ("levels", "a b"),
        ("levels/a.txt levels/old", "a c"),
        ("levels/a.legend.toml levels/a.txt levels/b.txt levels/old", "a b"),
        ("[new] e.txt", "d e"),
        ("[new]/*/*.txt", "d"),
    ] {
        for command in ["check", "playtest"] {
            let lines = home.run(&format!("{command} {arguments} --json --budget 600")).ok().json();
            let paths = lines.iter().map(|line| std::path::Path::new(line["level"].as_str().unwrap()));
            let stems: Vec<&str> = paths.map(|path| path.file_stem().unwrap().to_str().unwrap()).collect();
            assert_eq!(stems.join(" "), expected, "{command} {arguments}");
        }
    }
    home.write("art/hero.png", "");
    home.run("check art").fails_with("no level in it");
    home.run("check levels/*.tmx").fails_with("no file matches");
}

#[test]
fn a_folder_that_is_given_for_a_replay_or_a_legend_is_called_a_folder() {
    let home = Home::new();
    home.write("runs/a.txt", "@G\n##");
    for command in ["replay runs --headless", "inspect runs/a.txt --legend runs"] {
        home.run(command).fails_with("runs: this is a folder, not a file");
    }
}
