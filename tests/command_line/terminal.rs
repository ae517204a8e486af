//! Runs the real program in a pseudo-terminal, with and without the kitty keyboard protocol, and checks what it shows
//! and what it does to the player's files.
#![cfg(unix)]

use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread;

use crate::common::{Home, eventually};
use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use rustix::termios::{LocalModes, tcgetattr};

/// The environment in which the game draws glyphs with no colours.
const PLAIN: &[(&str, &str)] = &[("NO_COLOR", "1")];
/// What a terminal sends for the right arrow key.
const RIGHT: &str = "\x1b[C";
const LEVEL: &str = "..............\n..............\n..............\n..............\n@....^.......G\n##############";
/// A level that is won by running right.
const RUNWAY: &str = "@...G\n#####";

/// A process in a pseudo-terminal, and everything that it has written.
struct Game {
    pty: Arc<Pty>,
    child: Child,
    output: Arc<Mutex<TerminalOutput>>,
}

/// What a process has written, both as raw bytes and as a terminal would show it.
#[derive(Default)]
struct TerminalOutput {
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

/// Starts boxhop with `arguments` and extra environment `variables`, in a new pseudo-terminal.
fn spawn(home: &Home, arguments: &str, variables: &[(&str, &str)]) -> (Pty, Child) {
    let plain = home.command(arguments);
    spawn_at_home(Command::new(plain.get_program()).args(plain.get_args()), home, variables)
}

/// Starts `command` in a new pseudo-terminal of 80 x 24, in the folder and environment of `home` plus `variables`.
fn spawn_at_home(command: Command, home: &Home, variables: &[(&str, &str)]) -> (Pty, Child) {
    let (pty, pts) = open().unwrap();
    pty.resize(Size::new(24, 80)).unwrap();
    let mut command = command.current_dir(home.path(""));
    for (name, value) in home.command("").get_envs() {
        command = match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    (pty, command.envs(variables.iter().copied()).spawn(pts).unwrap())
}

impl Game {
    /// Starts boxhop with `arguments` and extra environment `variables`, and waits for its first frame.
    fn start(home: &Home, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let game = Self::watch(spawn(home, arguments, variables));
        game.wrote("\x1b[?2026l");
        game
    }

    /// Starts a thread that collects what the `child` process writes to `pty`.
    fn watch((pty, child): (Pty, Child)) -> Self {
        let game = Self { pty: Arc::new(pty), child, output: Arc::default() };
        let pty = game.pty.clone();
        let output = game.output.clone();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = (&*pty).read(&mut buffer) {
                let mut output = output.lock().unwrap();
                output.emulator.process(&buffer[..count]);
                output.bytes.extend(&buffer[..count]);
            }
        });
        game
    }

    /// Starts an interactive shell, types `line` at it, and waits for the level to show. In `line`, `$GAME` is boxhop.
    fn in_shell(line: &str) -> (Home, Self) {
        let home = Home::new();
        home.write("level.txt", LEVEL);
        let variables = [PLAIN[0], ("GAME", env!("CARGO_BIN_EXE_boxhop")), ("PS1", "ready> "), ("ENV", "")];
        let shell = Self::watch(spawn_at_home(Command::new("sh").arg("-i"), &home, &variables));
        shell.shows("ready>").types(&format!("{line}\n")).shows("@....^");
        (home, shell)
    }

    /// Writes the text `level` to a new home folder, and starts playing it with extra `arguments` and `variables`.
    fn of_level(level: &str, arguments: &str, variables: &[(&str, &str)]) -> (Home, Self) {
        let home = Home::new();
        home.write("level.txt", level);
        let game = Self::start(&home, &format!("play level.txt {arguments}"), variables);
        (home, game)
    }

    /// Sends `keys` to the process as if they were typed.
    fn types(&self, keys: &str) -> &Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Returns what the terminal is showing now.
    fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().emulator.screen().clone()
    }

    /// Returns everything that the process has written so far, escape sequences included.
    fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().bytes).into()
    }

    /// Waits until `text` is on the screen.
    fn shows(&self, text: &str) -> &Self {
        eventually(text, || self.screen().contents().contains(text).then_some(self))
    }

    /// Waits until `text` is no longer on the screen.
    fn hides(&self, text: &str) -> &Self {
        eventually(&format!("{text} go"), || (!self.screen().contents().contains(text)).then_some(self))
    }

    /// Waits until the process has written `text`, which may be an escape sequence.
    fn wrote(&self, text: &str) -> &Self {
        eventually(&format!("{text:?}"), || self.bytes().contains(text).then_some(self))
    }

    /// Resizes the terminal, as dragging its window would.
    fn resize(&self, rows: u16, columns: u16) -> &Self {
        self.output
            .lock()
            .unwrap()
            .emulator
            .screen_mut()
            .set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    fn signal(&self, signal: Signal) -> &Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// Returns whether the terminal is as a shell expects it: every mode that the game turned on is off again.
    fn is_given_back(&self) -> bool {
        let is_cooked = tcgetattr(&*self.pty).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO);
        let screen = self.screen();
        let bytes = self.bytes();
        let undone = |on: &str, off: &str| bytes.matches(on).count() == bytes.matches(off).count();
        let is_plain = !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None;
        is_cooked && is_plain && undone("\x1b[22;0t", "\x1b[23;0t") && undone("\x1b[>", "\x1b[<u")
    }

    /// Waits for the process to end, and asserts that it succeeded, said goodbye and restored the terminal.
    fn ends_well(&mut self) -> &Self {
        assert_eq!(eventually("the end", || self.child.try_wait().unwrap()).code(), Some(0));
        assert!(self.shows("Thank you for playing!").is_given_back());
        self
    }

    /// Quits with Q, asserts that the game ends well, and returns everything that it wrote.
    fn quit(mut self) -> String {
        self.types("q");
        self.ends_well();
        eventually("the last of its output", || (Arc::strong_count(&self.pty) == 1).then(|| self.bytes()))
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn with_no_display_plain_boxhop_plays_the_whole_game_in_the_terminal() {
    let home = Home::new();
    let game = Game::start(&home, "", &[]);
    game.shows("> Play").types("\r").shows("Meadow").types("\r").shows("Run with Left and Right.").shows("down: stop");
    assert!(
        game.screen().hide_cursor() && game.screen().alternate_screen() && game.bytes().contains("\x1b]2;boxhop\x07")
    );
    game.types("d").shows("Space").types("\x1b").shows("Paused");
    let bytes = game.quit();
    assert!(bytes.contains(";5;") && !bytes.contains("8;2;") && !bytes.contains("\x1b[2J"));
}

#[test]
fn without_key_releases_a_direction_stays_held_and_r_toggles_rewind() {
    let (home, game) = Game::of_level(LEVEL, "--record run.replay", &[("NO_COLOR", "1")]);
    game.shows("@....^.......G")
        .types(RIGHT)
        .hides("@....^")
        .types("r")
        .shows("<< rewind")
        .shows("@....^")
        .shows("0:00*");
    game.types("r").hides("<< rewind");
    game.quit();
    assert!(home.run("replay run.replay --headless --json").ok().json()[0]["deaths"] == 0);

    let (home, game) = Game::of_level(RUNWAY, "--record run.replay", PLAIN);
    game.types("d").shows("Level won");
    game.quit();
    assert!(home.run("replay run.replay --headless").ok().out.starts_with("won"));
}

#[test]
fn a_run_with_no_press_does_not_replace_a_recording() {
    let home = Home::new();
    home.write("level.txt", RUNWAY);
    home.run("check level.txt --save-replay run.replay").ok();
    let good = home.read("run.replay");
    let game = Game::start(&home, "play level.txt --record run.replay", PLAIN);
    game.shows("@...G");
    assert!(game.quit().contains("left as it is"));
    assert_eq!(home.read("run.replay"), good);
}

#[test]
fn with_the_kitty_protocol_keys_are_held_and_released_as_in_the_window() {
    let (home, game) =
        Game::of_level(&format!("{}.@\n{}", ".\n".repeat(6), "#".repeat(70)), "--record run.replay", PLAIN);
    game.wrote("\x1b[>3u\x1b[?u").shows("down: stop").types("\x1b[?3u").hides("down: stop");
    // A tap of jump, which must last under ten ticks, then Left held with repeats and let go at the wall.
    game.types("\x1b[32u\x1b[32;1:3u\x1b[1;1:1D\x1b[1;1:2D")
        .hides(".@")
        .shows("@.")
        .types("\x1b[1;1:3D")
        .shows("0:03")
        .types("\x1b[113u");
    let mut game = game;
    game.ends_well();
    let replay = home.read("run.replay");
    let inputs: Vec<&str> =
        replay.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())).collect();
    assert!(inputs.iter().filter(|line| line.contains('J')).all(|line| line.find(',') == Some(1)), "{inputs:?}");
    assert!(
        inputs.iter().any(|line| line.contains('J')) && inputs.iter().any(|line| line.ends_with('L')),
        "{inputs:?}"
    );
    assert!(!inputs[inputs.len() - 1].contains(','), "{inputs:?}");
}

#[test]
fn tab_switches_from_half_blocks_to_glyphs_with_the_player_in_bold_blue() {
    let (_home, game) = Game::of_level(LEVEL, "--terminal", &[("COLORTERM", "truecolor")]);
    game.shows("▀").wrote("8;2;").types("\t").shows("@....^.......G").hides("▀");
    let screen = game.screen();
    let guy = (0..24)
        .flat_map(|row| (0..80).map(move |column| (row, column)))
        .filter_map(|(row, column)| screen.cell(row, column))
        .find(|cell| cell.contents() == "@")
        .unwrap();
    assert!(guy.bold() && matches!(guy.fgcolor(), vt100::Color::Rgb(red, _, 255) if red < 128));
}

#[test]
fn no_color_writes_no_colours_and_escapes_in_a_levels_name_are_harmless() {
    let (_home, game) =
        Game::of_level(&format!("+++\nname = \"A\\u001b[31m\\u0007 \u{4e16}\u{754c}\"\n+++\n{LEVEL}"), "", PLAIN);
    game.types("\t").shows("[31m").shows("\u{4e16}\u{754c}");
    let bytes = game.quit();
    assert!(!bytes.contains("8;5;") && !bytes.contains("\x1b[31m") && !bytes.contains('▀'));
}

#[test]
fn the_game_follows_a_resize_and_says_when_the_terminal_is_too_small() {
    let (_home, game) = Game::of_level(LEVEL, "", PLAIN);
    game.resize(10, 30).shows("too small").resize(40, 120).shows("Paused").types("\r").hides("Paused");
    assert!(game.shows("@....^").screen().rows(0, 120).nth(39).unwrap().contains("q: quit"));
}

#[test]
fn only_changed_cells_are_written() {
    let (_home, game) = Game::of_level("@....\n#####", "", &[("COLORTERM", "truecolor")]);
    let before = game.shows("0:03").bytes().len();
    assert!(game.shows("0:05").bytes().len() - before < 1000);
}

#[test]
fn saving_the_level_reloads_it_in_the_terminal() {
    let (home, game) = Game::of_level(LEVEL, "", PLAIN);
    game.shows("beatable in");
    home.write("level.txt", "@.#.G\n#####");
    game.shows("@.#.G").shows("unbeatable");
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_or_a_signal() {
    let endings: [fn(&Game) -> &Game; 4] = [
        |game| game.types("\x03"),
        |game| game.types("\x1b[99;5u"),
        |game| game.signal(Signal::TERM),
        |game| game.signal(Signal::INT),
    ];
    for ending in endings {
        let (_home, mut game) = Game::of_level(LEVEL, "", &[]);
        assert!(!game.is_given_back());
        ending(&game);
        game.ends_well();
    }
}

/// The test starts a copy of itself in a pseudo-terminal, and that copy panics.
#[test]
fn a_panic_gives_the_terminal_back() {
    if std::env::var_os("BOXHOP_TEST_PANIC").is_some() {
        let _terminal = boxhop::frontend::Terminal::open("test").unwrap();
        panic!("on purpose");
    }
    let (mut pty, pts) = open().unwrap();
    let test = Command::new(std::env::current_exe().unwrap()).args(["a_panic_gives_the_terminal_back", "--nocapture"]);
    let mut child = test.env("BOXHOP_TEST_PANIC", "1").spawn(pts).unwrap();
    let mut bytes = Vec::new();
    _ = pty.read_to_end(&mut bytes);
    assert!(!child.wait().unwrap().success() && tcgetattr(&pty).unwrap().local_modes.contains(LocalModes::ICANON));
    let bytes = String::from_utf8_lossy(&bytes);
    assert!(bytes.find("\x1b[?25h\x1b[?1049l").unwrap() < bytes.find("on purpose").unwrap());
}

#[test]
fn ctrl_z_restores_the_terminal_and_fg_resumes_the_game_paused() {
    let (_home, game) = Game::of_level(LEVEL, "", PLAIN);
    game.types("\x1a");
    assert!(waitpid(Some(Pid::from_child(&game.child)), WaitOptions::UNTRACED).unwrap().unwrap().1.stopped());
    eventually("the terminal given back", || game.is_given_back().then_some(()));
    game.signal(Signal::CONT).shows("Paused");
    game.quit();
}

#[test]
fn ctrl_z_stops_the_whole_of_a_pipeline_or_a_script() {
    for line in [r#""$GAME" play level.txt | cat"#, r#"sh -c '"$GAME" play level.txt; true'"#] {
        let (_home, shell) = Game::in_shell(line);
        shell.types("\x1a").shows("Stopped").types("fg\n").shows("Paused").types("\r").hides("Paused");
        shell.types("q").shows("Thank you for playing!");
    }
}

#[test]
fn an_unfinished_escape_sequence_does_not_swallow_the_next_key() {
    for start in ["\x1b]", "\x1bP", "\x1b[", "\x1bO", "\x1b[<", "\x1b[200~", "\x1b]11;"] {
        let (_home, mut game) = Game::of_level(LEVEL, "", PLAIN);
        game.types(start).types(RIGHT).hides("@....^").types(start).types("\x03");
        game.ends_well();
    }
    let (_home, game) = Game::of_level(LEVEL, "", PLAIN);
    game.types("\x1b]11;");
    eventually("a key count again", || (!game.types("d").screen().contents().contains("@....^")).then_some(()));
}

#[test]
fn with_the_kitty_protocol_keys_work_by_position_on_any_layout() {
    // Russian's D, and then its Q, its Ctrl-C, and Q with Shift.
    for ending in ["\x1b[1081::113u", "\x1b[1089::99;5u", "\x1b[1081:1049:113;2u"] {
        let (_home, mut game) = Game::of_level(RUNWAY, "", PLAIN);
        game.wrote("\x1b[>15u").types("\x1b[?3u\x1b[1074::100u").shows("Level won").types(ending);
        game.ends_well();
    }
    // AZERTY's Q lies where A does, and runs left. Its A doesn't quit either.
    let (_home, game) = Game::of_level("G...@\n#####", "", PLAIN);
    game.types("\x1b[?3u\x1b[97::113u\x1b[113::97u").shows("Level won");
}

#[test]
fn a_release_that_is_on_its_way_at_the_end_is_not_typed_at_the_shell() {
    for (key, after) in [("\x1b[113u", "Thank you"), ("\x1b[122;5u", "Stopped")] {
        let (_home, shell) = Game::in_shell(r#""$GAME" play level.txt"#);
        shell.types("\x1b[?3u\x1b[?62c").hides("down: stop").types(key).wrote("\x1b[?1004l\x1b[c");
        shell.types("\x1b[113;1:3u\x1b[?62c").shows(after).types("echo $((6 * 7))\n").shows("42");
        assert!(!shell.bytes().contains("113;1:3u"));
    }
}

#[test]
fn q_tab_and_delete_can_be_bound_and_the_help_line_follows() {
    let (_home, mut game) = Game::of_level(RUNWAY, "", &[]);
    game.types("\x1b").shows("Paused").types("ss\r").shows("Volume").types("ww\r").shows("keyboard");
    game.types("\r\x1b[3~s\rqs\r\t").shows("Up/climb   Tab");
    for next in ["Volume", "Paused"] {
        game.types("\x1b").shows(next);
    }
    game.types("ww\r").shows("delete/q: run  down: stop  tab/space: jump").shows("ctrl-c: quit");
    game.types("q").shows("Level won").types("\x03");
    game.ends_well();
}

#[test]
fn a_terminal_that_reads_nothing_delays_no_key_and_a_hang_up_ends_the_process() {
    let home = Home::new();
    home.write("level.txt", format!("{}@{}G\n{}", "o.#.\n".repeat(9), ".o".repeat(15), "#".repeat(32)));
    let (mut pty, mut child) = spawn(&home, "play level.txt --record run.replay", &[("COLORTERM", "truecolor")]);
    eventually("raw mode", || (!tcgetattr(&pty).unwrap().local_modes.contains(LocalModes::ICANON)).then_some(()));
    pty.write_all(b"d").unwrap();
    eventually("the win", || home.path("data/boxhop").exists().then_some(()));
    drop(pty);
    eventually("the end", || child.try_wait().unwrap());
    assert!(home.run("replay run.replay --headless").ok().out.starts_with("won"));
}

mod saves {
    use super::*;

    /// Returns the sorted names of the files in `folder` of `home`, apart from hidden ones.
    fn files(home: &Home, folder: &str) -> Vec<String> {
        let names = std::fs::read_dir(home.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// Starts the game, turns the volume from 70% to 50% in its settings, and quits. Returns everything that it wrote.
    fn turn_the_volume_down(home: &Home) -> String {
        let game = Game::start(home, "", PLAIN);
        game.shows("Settings").types("s\r").shows("70%").types("a").shows("60%").types("a").shows("50%");
        game.quit()
    }

    #[test]
    fn settings_progress_and_replays_from_version_1_all_open() {
        let home = Home::new();
        home.write("config/boxhop/settings.toml", include_str!("../stored/v1/settings.toml"));
        home.write("data/boxhop/progress.toml", include_str!("../stored/v1/progress.toml"));
        let game = Game::start(&home, "", PLAIN);
        game.shows("Play").types("\r").shows("won    2/2      2").shows("done*").types("\x1b").shows("Quit");
        game.types("s\r").shows("40%").shows("144").shows("80%").types("ww\r").shows("K             North");
        assert!(!game.quit().contains("note:"));

        let best = include_str!("../stored/v1/run.replay");
        let digest = best.lines().find_map(|line| line.strip_prefix("digest ")).unwrap();
        home.write("level.txt", include_str!("../stored/v1/level.txt"));
        home.write("run.replay", best);
        assert!(home.run("replay run.replay --headless").ok().out.starts_with("won"));
        home.write(&format!("data/boxhop/best-{digest}.replay"), best);
        Game::start(&home, "play level.txt", PLAIN).shows("&");
    }

    #[test]
    fn two_copies_at_once_keep_the_better_run() {
        let (home, slow) = Game::of_level(RUNWAY, "", PLAIN);
        let fast = Game::start(&home, "play level.txt --record fast.replay", PLAIN);
        fast.types("d").shows("first win");
        fast.quit();
        slow.types("d").shows("first win");
        slow.quit();
        let [best] = &files(&home, "data/boxhop")[..] else { panic!("one level has one best run") };
        let ticks = |file: &str| home.run(&format!("replay {file} --headless --json")).ok().json()[0]["ticks"].clone();
        assert_eq!(ticks(&format!("data/boxhop/{best}")), ticks("fast.replay"));
    }

    #[test]
    fn a_bad_settings_line_is_reported_and_kept_while_the_other_settings_still_work() {
        let home = Home::new();
        home.write("config/boxhop/settings.toml", "version = 1\nvolume = 45 # mine\nghost = maybe\n");
        let game = Game::start(&home, "", PLAIN);
        game.shows("Settings").types("s\r").shows("45%").types("a").shows("40%");
        assert!(game.quit().contains("settings.toml:3: this line is bad TOML"));
        assert_eq!(home.read("config/boxhop/settings.toml"), "version = 1\nvolume = 40 # mine\nghost = maybe\n");
    }

    #[test]
    fn a_file_with_the_name_of_a_campaign_level_doesnt_take_its_place() {
        let home = Home::new();
        home.write("first-steps", RUNWAY);
        let game = Game::start(&home, "play --record run.replay", PLAIN);
        game.shows("> Play").types("\r").shows("Meadow").types("\r").shows("Run with Left and Right.");
        game.quit();
        assert!(home.read("run.replay").contains("built-in \"first-steps\""));
    }

    #[test]
    fn a_damaged_file_is_set_aside_and_reported() {
        let home = Home::new();
        home.write("config/boxhop/settings.toml", "<html>\n</html>");
        home.write("config/boxhop/settings.toml.damaged-1", "older");
        home.write("data/boxhop/progress.toml", [0xff, 0, 7]);
        assert_eq!(turn_the_volume_down(&home).matches("note:").count(), 2);
        assert_eq!(home.read("config/boxhop/settings.toml.damaged-2"), "<html>\n</html>");
        assert!(home.read("config/boxhop/settings.toml").contains("volume = 50"));
        assert_eq!(files(&home, "data/boxhop"), ["progress.toml.damaged-1"]);
    }

    #[test]
    fn a_file_from_a_newer_version_is_left_untouched() {
        let home = Home::new();
        home.write("config/boxhop/settings.toml", "version = 2\nvolume = 'loud'");
        assert_eq!(turn_the_volume_down(&home).matches("note:").count(), 1);
        assert_eq!(
            (files(&home, "config/boxhop").len(), home.read("config/boxhop/settings.toml").as_str()),
            (1, "version = 2\nvolume = 'loud'")
        );
    }

    #[test]
    fn a_folder_that_cant_be_written_is_reported_once() {
        let home = Home::new();
        home.write("config", "a file where the folder should be");
        assert_eq!(turn_the_volume_down(&home).matches("note: can't save in").count(), 1);
    }
}

#[test]
fn a_game_keeps_its_own_progress_and_shows_a_save_at_once() {
    let home = Home::new();
    let game =
        |name: &str| format!("name = '{name}'\nid = 'well'\n[[world]]\nname = 'Depths'\nlevels = ['first-steps.txt']");
    home.write("well/game.toml", game("The well"));
    home.write("well/first-steps.txt", LEVEL);
    let mut playing = Game::start(&home, "play well", PLAIN);
    playing.shows("The well");
    home.write("well/game.toml", game("The spring"));
    playing.shows("The spring").types("\r").shows("Depths").types("\r").shows("@....^");
    home.write("well/first-steps.txt", LEVEL.replace('^', "o"));
    playing.hides("@....^").types(RIGHT).shows("Play again").types("q");
    playing.ends_well();
    assert!(home.read("data/boxhop/games/well/progress.toml").contains("first-steps"));
    assert!(!home.path("data/boxhop/progress.toml").exists());
}
