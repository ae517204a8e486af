//! Runs the real program in a real window, under Xvfb or under a Wayland compositor inside Xvfb, with real key presses.
#![cfg(all(feature = "sdl", target_os = "linux"))]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::{fs, thread::sleep, time::Duration};

use crate::common;
use crate::common::{Home, Ran, eventually};
use boxhop::engine::{Color, Image};
use boxhop::format::encode_png;
use boxhop::glam::{UVec2, uvec2};
use rustix::process::{Pid, Signal, kill_process};

const WHITE: [u8; 3] = [255; 3];
const MENU_TITLE: [u8; 3] = [0xff, 0xe0, 0x40];
/// X's keycodes for the keys that are A and D on a US keyboard.
const A_KEYCODE: u32 = 38;
const D_KEYCODE: u32 = 40;

/// Returns whether a player whose top left pixel is `corner` is against the right wall of the sandbox.
fn at_right_wall(corner: UVec2, _: UVec2) -> bool {
    corner.x == 1280 - 32 - 32
}

/// A child process that is terminated when this is dropped.
struct Process(Option<Child>);

impl Process {
    /// Starts `command` with its output captured.
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        Self(Some(
            child.unwrap_or_else(|cause| panic!("{command:?}: {cause}; scripts/test installs what the tests need")),
        ))
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(self.0.as_ref().unwrap()), signal).unwrap();
    }

    /// Returns whether the process has loaded a shared library whose path contains `library`.
    fn has_loaded(&self, library: &str) -> bool {
        fs::read_to_string(format!("/proc/{}/maps", self.0.as_ref().unwrap().id())).unwrap().contains(library)
    }

    /// Waits for the process to end, and returns its exit code and output.
    fn finish(mut self) -> Ran {
        eventually("the process end", || self.0.as_mut().unwrap().try_wait().unwrap());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            _ = kill_process(Pid::from_child(&child), Signal::TERM);
            _ = child.wait();
        }
    }
}

/// Returns the command for an X tool. It gets no `LD_LIBRARY_PATH`, which selects the SDL under test for the game
/// alone.
fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// A virtual X display with a window manager, and a home folder for the game.
struct Desktop {
    home: Home,
    display: String,
    _servers: [Process; 2],
}

impl Desktop {
    fn new() -> Self {
        Self::of_depth(24)
    }

    /// Starts Xvfb with this many `bits` to a pixel, and waits for a window manager to run on it.
    fn of_depth(bits: u32) -> Self {
        let arguments = format!("-displayfd 1 -noreset -screen 0 1400x800x{bits}");
        let mut server = Process::start(tool("Xvfb").args(arguments.split(' ')));
        let mut number = String::new();
        BufReader::new(server.0.as_mut().unwrap().stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let home = Home::new();
        let display = format!(":{}", number.trim());
        let ready = home.path("ready");
        let mut manager = tool("openbox");
        manager
            .env("DISPLAY", &display)
            .env("HOME", home.path(""))
            .arg("--startup")
            .arg(format!("touch {}", ready.display()));
        let manager = Process::start(&mut manager);
        eventually("the window manager", || ready.exists().then_some(()));
        Self { home, display, _servers: [manager, server] }
    }

    /// Runs the command `line` on this display, for at most ten seconds, and returns its stdout.
    fn run_tool(&self, line: &str) -> Vec<u8> {
        // Given a window that has just gone, `import` waits for a click for ever.
        let output = tool("timeout").arg("10").args(line.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.unwrap();
        assert_ne!(output.status.code(), Some(127), "{line}: not found; scripts/test installs what the tests need");
        output.stdout
    }

    /// Runs xdotool with `commands`, which press keys, move the mouse or change the window.
    fn xdotool(&self, commands: &str) {
        self.run_tool(&format!("xdotool {commands}"));
    }

    /// Waits until the game's or the compositor's window has the focus, and returns its X id.
    fn window(&self) -> String {
        eventually("a focused window", || {
            let name = String::from_utf8(self.run_tool("xdotool getactivewindow getwindowname")).unwrap();
            (name.contains("boxhop") || name.starts_with("Weston"))
                .then(|| String::from_utf8(self.run_tool("xdotool getactivewindow")).unwrap().trim().to_owned())
        })
    }

    /// Starts boxhop with `arguments`, and waits for its first frame.
    fn start(&self, arguments: &str) -> Process {
        self.start_with(arguments, None)
    }

    /// Starts boxhop with `arguments` and, if one is given, the named SDL `renderer`. Waits for its first frame.
    fn start_with(&self, arguments: &str, renderer: Option<&str>) -> Process {
        let mut command = self.home.command(arguments);
        let game = Process::start(
            command.env("DISPLAY", &self.display).envs(renderer.map(|name| ("SDL_RENDER_DRIVER", name))),
        );
        eventually("the first frame", || self.find(WHITE));
        let library = std::env::var("BOXHOP_TEST_LIBRARY").unwrap_or("libSDL2".into());
        assert!(game.has_loaded(&library), "the game isn't running on {library}");
        game
    }

    /// Closes the window of `game` as its close button would, and asserts that it exits successfully.
    fn close(&self, game: Process) -> Ran {
        self.run_tool("wmctrl -c boxhop");
        game.finish().ok()
    }

    /// Returns the size of the focused window and its RGB pixels, row by row.
    fn screenshot(&self) -> (UVec2, Vec<[u8; 3]>) {
        let take = || self.run_tool(&format!("import -silent -window {} ppm:-", self.window()));
        let file = eventually("a screenshot", || Some(take()).filter(|file| !file.is_empty()));
        let mut parts = file.splitn(5, |byte| byte.is_ascii_whitespace()).skip(1);
        let mut number = || parts.next().map_or(0, |digits| str::from_utf8(digits).unwrap().parse().unwrap());
        let size = uvec2(number(), number());
        let channel_bytes = if number() > 255 { 2 } else { 1 };
        let channels: Vec<u8> = parts.next().unwrap_or_default().iter().copied().step_by(channel_bytes).collect();
        (size, channels.as_chunks().0.to_vec())
    }

    /// Returns the corner and the size of the box round all the pixels of `color` in the window, if there are any.
    fn find(&self, color: [u8; 3]) -> Option<(UVec2, UVec2)> {
        let (size, pixels) = self.screenshot();
        let mut min = UVec2::MAX;
        let mut max = UVec2::ZERO;
        for (index, pixel) in (0..).zip(pixels) {
            if pixel == color {
                let position = uvec2(index % size.x, index / size.x);
                min = min.min(position);
                max = max.max(position);
            }
        }
        (min != UVec2::MAX).then(|| (min, max - min + 1))
    }

    /// Holds the key with this X `keycode` until the corner and the size of the player satisfy `done`.
    fn hold(&self, keycode: u32, done: impl Fn(UVec2, UVec2) -> bool) {
        self.xdotool(&format!("keydown {keycode}"));
        self.wait_for_player(done);
        self.xdotool(&format!("keyup {keycode}"));
    }

    /// Waits until the only white in the window is the player's rectangle, with a corner and a size that are `wanted`.
    /// Returns the corner.
    fn wait_for_player(&self, wanted: impl Fn(UVec2, UVec2) -> bool) -> UVec2 {
        let is_wanted = |&(corner, size): &(UVec2, UVec2)| size.y == 2 * size.x && wanted(corner, size);
        let (corner, _) = eventually("the player", || self.find(WHITE).filter(is_wanted));
        corner
    }
}

#[test]
fn the_sandbox_is_a_white_rectangle_that_the_arrows_move_and_the_walls_stop() {
    let desktop = Desktop::new();
    let game = desktop.start("play sandbox --record run.replay --stats");
    desktop.wait_for_player(|_, size| size == uvec2(32, 64));
    desktop.xdotool("keydown Right");
    let floor = desktop.wait_for_player(at_right_wall).y;
    desktop.xdotool("keyup Right keydown Left keydown Up sleep 0.5 keyup Up");
    assert_eq!(desktop.wait_for_player(|corner, _| corner.x == 32).y, floor);
    desktop.xdotool("keyup Left");

    let stats = desktop.close(game).json().remove(0);
    let trace = desktop.home.run("replay run.replay --trace").ok().json();
    assert_eq!(stats["ticks"], trace.len());
    assert!(
        ["frames", "seconds", "first_frame_ms", "frame_ms_p99"]
            .iter()
            .all(|field| stats[field].as_f64().unwrap() > 0.0)
    );
    assert!(trace.iter().any(|tick| tick["x"] == 37.0) && trace.iter().any(|tick| tick["state"] == "jump"));
}

#[test]
fn the_window_resizes_and_fills_the_screen_and_stays_sharp() {
    let desktop = Desktop::new();
    let game = desktop.start("play sandbox");
    for (keys, wanted) in [
        ("getactivewindow windowsize 701 433", uvec2(701, 433)),
        ("key F11", uvec2(1400, 800)),
        ("key F11", uvec2(701, 433)),
    ] {
        desktop.xdotool(keys);
        eventually(&format!("a picture of {wanted} in just the sandbox's four colours after `{keys}`"), || {
            let (size, pixels) = desktop.screenshot();
            (size == wanted && pixels.iter().collect::<std::collections::BTreeSet<_>>().len() == 4).then_some(())
        });
    }
    game.signal(Signal::TERM);
    game.finish().ok();
}

#[test]
fn sdls_renderer_and_the_software_painter_draw_the_same_picture() {
    let desktop = Desktop::new();
    let sheet = Image { size: uvec2(4, 1), pixels: [0x111111, 0x222222, 0x2080ff, 0xff8020].map(Color::hex).into() };
    desktop.home.write("sheet.png", encode_png(&sheet).unwrap());
    // The player faces left, so the frame is mirrored.
    let settings = "palette = 'plain'\nbackdrop = 'sheet.png'\nsprites.guy = { image = 'sheet.png', frame = [2, 1], frames = [1] }";
    desktop.home.write("level.txt", format!("+++\n{settings}\n+++\n.=H...\n.^H.@.\n######"));
    desktop.home.write("run.replay", "1");
    let shot = |driver: Option<&str>| {
        let game = desktop.start_with("replay run.replay --level level.txt", driver);
        let mut last = Vec::new();
        eventually("a still picture", || (std::mem::replace(&mut last, desktop.screenshot().1) == last).then_some(()));
        desktop.close(game);
        last
    };
    let painted = shot(None);
    let rendered = shot(Some("software"));
    // Blending may round differently.
    let differs = |(one, other): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| one[channel].abs_diff(other[channel]) > 2);
    assert_eq!((painted.len(), painted.iter().zip(&rendered).filter(differs).count()), (rendered.len(), 0));
}

#[test]
fn with_a_gpu_renderer_the_game_starts_unpaused_and_losing_focus_still_pauses() {
    let desktop = Desktop::new();
    // Naming no renderer leaves the choice to SDL, as on a machine with a GPU.
    let game = desktop.start_with("play sandbox", Some(""));
    assert!(game.has_loaded("libGL"), "there is no OpenGL; scripts/test installs what the tests need");
    desktop.hold(D_KEYCODE, at_right_wall);
    desktop.xdotool("getactivewindow windowminimize --sync");
    desktop.run_tool("wmctrl -a boxhop");
    eventually("the pause menu", || desktop.find(MENU_TITLE));
    desktop.close(game);
}

#[test]
fn the_game_plays_on_displays_of_16_and_30_bits() {
    for (bits, renderer) in [(16, None), (30, None), (30, Some(""))] {
        let desktop = Desktop::of_depth(bits);
        let game = desktop.start_with("play sandbox", renderer);
        desktop.hold(D_KEYCODE, at_right_wall);
        desktop.close(game);
    }
}

#[test]
fn wasd_follow_key_positions_and_z_follows_its_label_when_the_layout_changes() {
    const Y_KEYCODE: u32 = 29;
    const Z_KEYCODE: u32 = 52;
    let desktop = Desktop::new();
    for (before, after, jumps) in [("de", "de", Y_KEYCODE), ("fr", "de", Y_KEYCODE), ("de", "ru", Z_KEYCODE)] {
        desktop.run_tool(&format!("setxkbmap {before}"));
        let game = desktop.start("play sandbox --record run.replay");
        desktop.hold(D_KEYCODE, at_right_wall);
        desktop.run_tool(&format!("setxkbmap {after}"));
        desktop.hold(A_KEYCODE, |corner, _| corner.x == 32);
        desktop.xdotool(&format!("key {jumps}"));
        desktop.hold(D_KEYCODE, at_right_wall);
        desktop.close(game);
        let trace = desktop.home.run("replay run.replay --trace").ok().json();
        assert!(trace.iter().any(|tick| tick["state"] == "jump"), "{before}, then {after}");
    }
}

#[test]
fn keys_of_every_sort_can_be_bound() {
    let desktop = Desktop::new();
    let game = desktop.start("play sandbox");
    desktop.xdotool("key Escape Down Down Return Up Up Return");
    // X's keycodes for the keypad's 0, and the key beside left Shift.
    for key in ["90", "Alt_L", "Delete", "Next", "F11", "94", "XF86AudioPlay"] {
        desktop.xdotool(&format!("key Return {key} Down"));
    }
    let wanted =
        [r#"keypad = "0""#, r#""alt""#, r#""delete""#, r#""page-down""#, "function = 11", r#""<""#, "other = "];
    eventually("the bindings", || {
        let settings = fs::read_to_string(desktop.home.path("config/boxhop/settings.toml")).ok()?;
        (wanted.iter().all(|key| settings.contains(key)) && !settings.contains("full_screen = true")).then_some(())
    });
    desktop.close(game);
}

#[test]
fn losing_focus_pauses_the_game() {
    let desktop = Desktop::new();
    let game = desktop.start("play sandbox");
    desktop.wait_for_player(|_, _| true);
    assert_eq!(desktop.find(MENU_TITLE), None);
    desktop.xdotool("getactivewindow windowminimize --sync");
    desktop.run_tool("wmctrl -a boxhop");
    eventually("the pause menu", || desktop.find(MENU_TITLE));
    desktop.xdotool("key Escape");
    eventually("the game go on", || desktop.find(MENU_TITLE).is_none().then_some(()));
    desktop.close(game);
}

#[test]
fn each_save_shows_with_its_verdict_however_the_editor_writes() {
    let good = [0x6c, 0xf0, 0x8c];
    let bad = [0xff, 0x6b, 0x6b];
    let spikes = [0xff, 0x45, 0x60];
    let desktop = Desktop::new();
    let shows =
        |wanted, not| eventually("the verdict", || desktop.find(wanted).filter(|_| desktop.find(not).is_none()));
    desktop.home.write("level.txt", "......\n@....G\n######");
    let game = desktop.start("play level.txt");
    shows(good, bad);
    desktop.home.write("level.txt", "...#..\n@..#.G\n######");
    shows(bad, good);
    desktop.home.write("level.tmp", "......\n@....G\n######");
    fs::rename(desktop.home.path("level.tmp"), desktop.home.path("level.txt")).unwrap();
    shows(good, bad);
    desktop.home.write("level.txt", "......\n@..X.G\n######");
    eventually("the error, over the last good level", || desktop.find(bad).and(desktop.find(good)));
    desktop.home.write("level.legend.toml", "legend.X = 'spikes'");
    shows(spikes, bad);
    desktop.close(game);
}

#[test]
#[cfg(has_editor)]
fn the_editor_paints_with_the_mouse_keeps_unsaved_work_through_a_kill_and_saves() {
    // A stroke across the middle of the window is the only thing that can put ground in the upper rows.
    let has_stroke = |text: &str| text.lines().take(15).any(|row| row.contains("####"));
    for renderer in [None, Some("opengl")] {
        let desktop = Desktop::new();
        let editor = desktop.start_with("edit new.txt", renderer);
        let drafts = desktop.home.path("data/boxhop/drafts");
        // A drag that comes while the window is still being placed or given the focus is lost.
        eventually("a draft of the stroke", || {
            let window = desktop.window();
            desktop.xdotool(&format!("mousemove --window {window} 580 300 mousedown 1 sleep 0.1"));
            desktop.xdotool(&format!("mousemove --window {window} 700 300 sleep 0.1 mouseup 1 sleep 0.3"));
            let mut files = fs::read_dir(&drafts).ok()?.filter_map(|entry| fs::read(entry.ok()?.path()).ok());
            files.any(|draft| has_stroke(&String::from_utf8_lossy(&draft))).then_some(())
        });
        editor.signal(Signal::KILL);
        editor.finish();
        assert!(!desktop.home.path("new.txt").exists());

        let editor = desktop.start_with("edit new.txt", renderer);
        eventually("the save", || {
            desktop.xdotool("key ctrl+s sleep 0.2");
            desktop.home.path("new.txt").exists().then_some(())
        });
        assert!(has_stroke(&desktop.home.read("new.txt")));
        desktop.close(editor);
        assert_eq!(fs::read_dir(&drafts).unwrap().count(), 0);
    }
}

#[test]
#[cfg(has_editor)]
fn create_on_the_title_and_f4_in_play_open_the_editor() {
    let desktop = Desktop::new();
    desktop.home.write("cave.txt", "@..G\n####\n");
    for (arguments, keys, title) in
        [("", "key Down Down Return", "my-level.txt"), ("play cave.txt", "key F4", "cave.txt")]
    {
        let program = desktop.start(arguments);
        desktop.xdotool(keys);
        eventually("the editor's window", || {
            let name = String::from_utf8(desktop.run_tool("xdotool getactivewindow getwindowname")).unwrap();
            name.contains(&format!("{title} - boxhop editor")).then_some(())
        });
        desktop.close(program);
    }
}

#[test]
fn progress_from_winning_the_first_level_survives_a_kill() {
    let desktop = Desktop::new();
    let game = desktop.start("");
    desktop.xdotool("key Return key Return keydown Right");
    let progress = desktop.home.path("data/boxhop/progress.toml");
    let mut waits = [230, 90, 410, 150, 320].into_iter().cycle().take(300);
    while !progress.exists() {
        desktop.xdotool("keydown Up sleep 0.4 keyup Up");
        sleep(Duration::from_millis(waits.next().expect("the first level is won by running and jumping")));
    }
    desktop.xdotool("keyup Right");
    game.signal(Signal::KILL);
    game.finish();
    assert!(desktop.home.read("data/boxhop/progress.toml").contains("[won.first-steps]"));

    // Level select now begins on the second level.
    let game = desktop.start("play --record next.replay");
    desktop.xdotool("key Return key Return sleep 0.5");
    desktop.close(game);
    assert!(desktop.home.read("next.replay").contains("built-in \"neighbours\""));
}

#[test]
fn a_level_is_won_under_wayland() {
    let desktop = Desktop::new();
    let runtime = desktop.home.path("runtime");
    fs::create_dir(&runtime).unwrap();
    fs::set_permissions(&runtime, fs::Permissions::from_mode(0o700)).unwrap();
    let arguments = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config --socket=desk --width=1280 --height=720";
    let mut weston = tool("weston");
    let _weston = Process::start(
        weston.args(arguments.split(' ')).env("DISPLAY", &desktop.display).env("XDG_RUNTIME_DIR", &runtime),
    );
    eventually("the compositor", || runtime.join("desk").exists().then_some(()));

    desktop.home.write("level.txt", common::text("palette = 'plain'", ". . . @...#....G ##########"));
    let mut command = desktop.home.command("play level.txt --record run.replay");
    let game = Process::start(command.env("XDG_RUNTIME_DIR", &runtime).env("WAYLAND_DISPLAY", "desk"));
    eventually("the first frame", || desktop.find(WHITE));
    desktop.xdotool("keydown Right");
    eventually("a win", || {
        desktop.xdotool("keydown space sleep 0.3 keyup space sleep 0.3");
        desktop.home.path("data/boxhop").exists().then_some(())
    });
    game.signal(Signal::TERM);
    game.finish().ok();
    assert!(desktop.home.run("replay run.replay --headless").ok().out.starts_with("won"));
}
