//! The real program in a real window under Xvfb, or under a Wayland compositor in that, with real key presses.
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
/// X's keycodes.
const A_PLACE: u32 = 38;
const D_PLACE: u32 = 40;

fn at_right_wall(corner: UVec2, _: UVec2) -> bool {
    corner.x == 1280 - 32 - 32
}

struct Process(Option<Child>);

impl Process {
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        Self(Some(
            child.unwrap_or_else(|cause| panic!("{command:?}: {cause}; scripts/test installs what the tests need")),
        ))
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(self.0.as_ref().unwrap()), signal).unwrap();
    }

    fn has_loaded(&self, library: &str) -> bool {
        fs::read_to_string(format!("/proc/{}/maps", self.0.as_ref().unwrap().id())).unwrap().contains(library)
    }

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

/// The libraries that are being tried are for the game alone.
fn tool(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// A display of its own, with a window manager.
struct Desk {
    home: Home,
    display: String,
    _servers: [Process; 2],
}

impl Desk {
    fn new() -> Self {
        Self::of_depth(24)
    }

    fn of_depth(bits: u32) -> Self {
        let arguments = format!("-displayfd 1 -noreset -screen 0 1400x800x{bits}");
        let mut server = Process::start(tool("Xvfb").args(arguments.split(' ')));
        let mut number = String::new();
        BufReader::new(server.0.as_mut().unwrap().stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let (home, display) = (Home::new(), format!(":{}", number.trim()));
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

    fn tool(&self, line: &str) -> Vec<u8> {
        // Given a window that has just gone, `import` waits for a click for ever.
        let output = tool("timeout").arg("10").args(line.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.unwrap();
        assert_ne!(output.status.code(), Some(127), "{line}: not found; scripts/test installs what the tests need");
        output.stdout
    }

    fn keys(&self, commands: &str) {
        self.tool(&format!("xdotool {commands}"));
    }

    fn window(&self) -> String {
        eventually("a focused window", || {
            let name = String::from_utf8(self.tool("xdotool getactivewindow getwindowname")).unwrap();
            (name.starts_with("boxhop") || name.starts_with("Weston"))
                .then(|| String::from_utf8(self.tool("xdotool getactivewindow")).unwrap().trim().to_owned())
        })
    }

    fn start(&self, arguments: &str) -> Process {
        self.start_with(arguments, None)
    }

    fn start_with(&self, arguments: &str, renderer: Option<&str>) -> Process {
        let mut command = self.home.command(arguments);
        let game =
            Process::start(command.env("DISPLAY", &self.display).envs(renderer.map(|it| ("SDL_RENDER_DRIVER", it))));
        eventually("the first frame", || self.find(WHITE));
        let library = std::env::var("BOXHOP_TEST_LIBRARY").unwrap_or("libSDL2".into());
        assert!(game.has_loaded(&library), "the game isn't running on {library}");
        game
    }

    fn close(&self, game: Process) -> Ran {
        self.tool("wmctrl -c boxhop");
        game.finish().ok()
    }

    fn screenshot(&self) -> (UVec2, Vec<[u8; 3]>) {
        let take = || self.tool(&format!("import -silent -window {} ppm:-", self.window()));
        let file = eventually("a screenshot", || Some(take()).filter(|file| !file.is_empty()));
        let mut parts = file.splitn(5, |byte| byte.is_ascii_whitespace()).skip(1);
        let mut number = || parts.next().map_or(0, |digits| str::from_utf8(digits).unwrap().parse().unwrap());
        let (size, channel_bytes) = (uvec2(number(), number()), if number() > 255 { 2 } else { 1 });
        let channels: Vec<u8> = parts.next().unwrap_or_default().iter().copied().step_by(channel_bytes).collect();
        (size, channels.as_chunks().0.to_vec())
    }

    /// The corner and the size of the box round every pixel of `color`.
    fn find(&self, color: [u8; 3]) -> Option<(UVec2, UVec2)> {
        let (size, pixels) = self.screenshot();
        let found = (0..)
            .zip(pixels)
            .filter(|&(_, pixel)| pixel == color)
            .map(|(index, _)| uvec2(index % size.x, index / size.x));
        found
            .map(|pixel| (pixel, pixel))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
            .map(|(min, max)| (min, max - min + 1))
    }

    /// Holds the key with this X keycode until `done`.
    fn hold(&self, keycode: u32, done: impl Fn(UVec2, UVec2) -> bool) {
        self.keys(&format!("keydown {keycode}"));
        self.guy(done);
        self.keys(&format!("keyup {keycode}"));
    }

    /// The white rectangle of a plain level, once its name has gone.
    fn guy(&self, wanted: impl Fn(UVec2, UVec2) -> bool) -> UVec2 {
        eventually("the guy", || {
            self.find(WHITE).filter(|&(corner, size)| size.y == 2 * size.x && wanted(corner, size))
        })
        .0
    }
}

#[test]
fn the_sandbox_is_a_white_rectangle_that_the_arrows_move_and_the_walls_stop() {
    let desk = Desk::new();
    let game = desk.start("play sandbox --record run.replay --stats");
    desk.guy(|_, size| size == uvec2(32, 64));
    desk.keys("keydown Right");
    let floor = desk.guy(at_right_wall).y;
    desk.keys("keyup Right keydown Left keydown Up sleep 0.5 keyup Up");
    assert_eq!(desk.guy(|corner, _| corner.x == 32).y, floor);
    desk.keys("keyup Left");

    let stats = desk.close(game).json().remove(0);
    let trace = desk.home.run("replay run.replay --trace").ok().json();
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
    let desk = Desk::new();
    let game = desk.start("play sandbox");
    for (keys, wanted) in [
        ("getactivewindow windowsize 701 433", uvec2(701, 433)),
        ("key F11", uvec2(1400, 800)),
        ("key F11", uvec2(701, 433)),
    ] {
        desk.keys(keys);
        eventually(&format!("a picture of {wanted} in just the sandbox's four colours after `{keys}`"), || {
            let (size, pixels) = desk.screenshot();
            (size == wanted && pixels.iter().collect::<std::collections::BTreeSet<_>>().len() == 4).then_some(())
        });
    }
    game.signal(Signal::TERM);
    game.finish().ok();
}

#[test]
fn sdls_renderer_draws_what_is_painted_without_it() {
    let desk = Desk::new();
    let sheet = Image { size: uvec2(4, 1), pixels: [0x111111, 0x222222, 0x2080ff, 0xff8020].map(Color::hex).into() };
    desk.home.write("sheet.png", encode_png(&sheet).unwrap());
    // He faces left, so his frame is mirrored.
    let settings = "palette = 'plain'\nbackdrop = 'sheet.png'\nsprites.guy = { image = 'sheet.png', frame = [2, 1], frames = [1] }";
    desk.home.write("level.txt", format!("+++\n{settings}\n+++\n.=H...\n.^H.@.\n######"));
    desk.home.write("run.replay", "1");
    let shot = |driver: Option<&str>| {
        let game = desk.start_with("replay run.replay --level level.txt", driver);
        let mut last = Vec::new();
        eventually("a still picture", || (std::mem::replace(&mut last, desk.screenshot().1) == last).then_some(()));
        desk.close(game);
        last
    };
    let (painted, rendered) = (shot(None), shot(Some("software")));
    // Blending may round differently.
    let differs = |(one, other): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| one[channel].abs_diff(other[channel]) > 2);
    assert_eq!((painted.len(), painted.iter().zip(&rendered).filter(differs).count()), (rendered.len(), 0));
}

#[test]
fn with_a_gpus_renderer_it_starts_unpaused_and_losing_focus_still_pauses() {
    let desk = Desk::new();
    // Naming no renderer leaves the choice to SDL, as on a machine with a GPU.
    let game = desk.start_with("play sandbox", Some(""));
    assert!(game.has_loaded("libGL"), "there is no OpenGL; scripts/test installs what the tests need");
    desk.hold(D_PLACE, at_right_wall);
    desk.keys("getactivewindow windowminimize --sync");
    desk.tool("wmctrl -a boxhop");
    eventually("the pause menu", || desk.find(MENU_TITLE));
    desk.close(game);
}

#[test]
fn it_plays_on_displays_of_16_and_30_bits() {
    for (bits, renderer) in [(16, None), (30, None), (30, Some(""))] {
        let desk = Desk::of_depth(bits);
        let game = desk.start_with("play sandbox", renderer);
        desk.hold(D_PLACE, at_right_wall);
        desk.close(game);
    }
}

#[test]
fn wasd_go_by_place_and_z_by_its_mark_as_the_layout_changes() {
    const Y_PLACE: u32 = 29;
    const Z_PLACE: u32 = 52;
    let desk = Desk::new();
    for (before, after, jumps) in [("de", "de", Y_PLACE), ("fr", "de", Y_PLACE), ("de", "ru", Z_PLACE)] {
        desk.tool(&format!("setxkbmap {before}"));
        let game = desk.start("play sandbox --record run.replay");
        desk.hold(D_PLACE, at_right_wall);
        desk.tool(&format!("setxkbmap {after}"));
        desk.hold(A_PLACE, |corner, _| corner.x == 32);
        desk.keys(&format!("key {jumps}"));
        desk.hold(D_PLACE, at_right_wall);
        desk.close(game);
        let trace = desk.home.run("replay run.replay --trace").ok().json();
        assert!(trace.iter().any(|tick| tick["state"] == "jump"), "{before}, then {after}");
    }
}

#[test]
fn keys_of_every_sort_can_be_bound() {
    let desk = Desk::new();
    let game = desk.start("play sandbox");
    desk.keys("key Escape Down Down Return Up Up Return");
    // X's keycodes for the keypad's 0, and the key beside left Shift.
    for key in ["90", "Alt_L", "Delete", "Next", "F11", "94", "XF86AudioPlay"] {
        desk.keys(&format!("key Return {key} Down"));
    }
    let wanted =
        [r#"keypad = "0""#, r#""alt""#, r#""delete""#, r#""page-down""#, "function = 11", r#""<""#, "other = "];
    eventually("the bindings", || {
        let settings = fs::read_to_string(desk.home.path("config/boxhop/settings.toml")).ok()?;
        (wanted.iter().all(|key| settings.contains(key)) && !settings.contains("full_screen = true")).then_some(())
    });
    desk.close(game);
}

#[test]
fn losing_focus_pauses_the_game() {
    let desk = Desk::new();
    let game = desk.start("play sandbox");
    desk.guy(|_, _| true);
    assert_eq!(desk.find(MENU_TITLE), None);
    desk.keys("getactivewindow windowminimize --sync");
    desk.tool("wmctrl -a boxhop");
    eventually("the pause menu", || desk.find(MENU_TITLE));
    desk.keys("key Escape");
    eventually("the game go on", || desk.find(MENU_TITLE).is_none().then_some(()));
    desk.close(game);
}

#[test]
fn each_save_shows_with_its_verdict_however_the_editor_writes() {
    let ([good, bad], spikes) = ([[0x6c, 0xf0, 0x8c], [0xff, 0x6b, 0x6b]], [0xff, 0x45, 0x60]);
    let desk = Desk::new();
    let shows = |wanted, not| eventually("the verdict", || desk.find(wanted).filter(|_| desk.find(not).is_none()));
    desk.home.write("level.txt", "......\n@....G\n######");
    let game = desk.start("play level.txt");
    shows(good, bad);
    desk.home.write("level.txt", "...#..\n@..#.G\n######");
    shows(bad, good);
    desk.home.write("level.tmp", "......\n@....G\n######");
    fs::rename(desk.home.path("level.tmp"), desk.home.path("level.txt")).unwrap();
    shows(good, bad);
    desk.home.write("level.txt", "......\n@..X.G\n######");
    eventually("the error, over the last good level", || desk.find(bad).and(desk.find(good)));
    desk.home.write("level.legend.toml", "legend.X = 'spikes'");
    shows(spikes, bad);
    desk.close(game);
}

#[test]
fn a_map_with_no_goal_gets_one_from_the_mouse_and_then_a_verdict() {
    let desk = Desk::new();
    let objects = r#"<object y="30" width="60" height="10"/><object name="Player" y="20" width="10" height="10"/>"#;
    let size = r#"width="6" height="4" tilewidth="10" tileheight="10""#;
    desk.home.write("map.tmx", format!(r#"<map {size}><objectgroup name="Ground">{objects}</objectgroup></map>"#));
    let game = desk.start("play map.tmx");
    // A click that comes while the window is still being placed or given the focus is lost.
    eventually("the list of roles", || {
        desk.keys(&format!("mousemove --window {} 880 380 sleep 0.2 click 1", desk.window()));
        (0..10).find_map(|_| desk.find([0x3c, 0x48, 0x68]))
    });
    desk.keys("key Return");
    eventually("the verdict", || desk.find([0x6c, 0xf0, 0x8c]));
    assert_eq!(desk.home.read("map.legend.toml"), "goal = [5, 2]\n");
    desk.close(game);
}

#[test]
fn from_the_title_to_the_first_levels_end_and_the_progress_is_there_after_a_kill() {
    let desk = Desk::new();
    let game = desk.start("");
    desk.keys("key Return key Return keydown Right");
    let (progress, mut waits) =
        (desk.home.path("data/boxhop/progress.toml"), [230, 90, 410, 150, 320].into_iter().cycle().take(300));
    while !progress.exists() {
        desk.keys("keydown Up sleep 0.4 keyup Up");
        sleep(Duration::from_millis(waits.next().expect("the first level is won by running and jumping")));
    }
    desk.keys("keyup Right");
    game.signal(Signal::KILL);
    game.finish();
    assert!(desk.home.read("data/boxhop/progress.toml").contains("[won.first-steps]"));

    // Level select now begins on the second level.
    let game = desk.start("play --record next.replay");
    desk.keys("key Return key Return sleep 0.5");
    desk.close(game);
    assert!(desk.home.read("next.replay").contains("built-in \"neighbours\""));
}

#[test]
fn a_level_is_won_under_wayland() {
    let desk = Desk::new();
    let runtime = desk.home.path("runtime");
    fs::create_dir(&runtime).unwrap();
    fs::set_permissions(&runtime, fs::Permissions::from_mode(0o700)).unwrap();
    let arguments = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config --socket=desk --width=1280 --height=720";
    let mut weston = tool("weston");
    let _weston = Process::start(
        weston.args(arguments.split(' ')).env("DISPLAY", &desk.display).env("XDG_RUNTIME_DIR", &runtime),
    );
    eventually("the compositor", || runtime.join("desk").exists().then_some(()));

    desk.home.write("level.txt", common::text("palette = 'plain'", ". . . @...#....G ##########"));
    let mut command = desk.home.command("play level.txt --record run.replay");
    let game = Process::start(command.env("XDG_RUNTIME_DIR", &runtime).env("WAYLAND_DISPLAY", "desk"));
    eventually("the first frame", || desk.find(WHITE));
    desk.keys("keydown Right");
    eventually("a win", || {
        desk.keys("keydown space sleep 0.3 keyup space sleep 0.3");
        desk.home.path("data/boxhop").exists().then_some(())
    });
    game.signal(Signal::TERM);
    game.finish().ok();
    assert!(desk.home.run("replay run.replay --headless").ok().out.starts_with("won"));
}
