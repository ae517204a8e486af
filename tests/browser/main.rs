//! Exported pages in headless Chromium. The first export of each sort builds its program, which takes a few minutes.
#![cfg(all(feature = "sdl", target_os = "linux"))]

mod browser;
#[path = "../common/mod.rs"]
mod common;
mod editor;
mod limits;
mod phone;
mod storage;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base64::{Engine, prelude::BASE64_STANDARD};
use boxhop::Buttons;
use boxhop::format::Replay;
use browser::Browser;
use common::{Home, Ran, eventually, text};
use serde_json::json;

/// A level that is won by holding right and jumping, with any timing. Its other entities only give the checksums
/// something to differ in.
const GRID: &str = "..e..P......f.. ############### ............... ............... ............... ........o...... @.o...#../#...G ###############";

/// Returns the text of the sample level, with these extra `settings`.
fn sample_level(settings: &str) -> String {
    text(&format!("{settings}\n[legend]\ne = 'walker'\nP = 'platform'\nf = 'flock'"), GRID)
}

/// Runs `command` with the real user's Rust, although its home folder is the test's. All the tests share one build of
/// the page's program.
fn run_with_rust(mut command: Command) -> Ran {
    for (name, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        command.env(name, env::var_os(name).map_or(env::home_dir().unwrap().join(usual), PathBuf::from));
    }
    if let Some(path) = env::var_os("BOXHOP_TEST_PATH") {
        command.env("PATH", path);
    }
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).output().unwrap().into()
}

/// Exports the level or game `input`, and returns the path of the page.
fn export(home: &Home, input: &str) -> PathBuf {
    run_with_rust(home.command(&format!("export {input} -o game.html"))).ok();
    home.path("game.html")
}

/// Exports the sample level, and opens its page once `prepare` has set the browser up. Returns when play has begun.
fn open_sample_level(prepare: impl FnOnce(&mut Browser)) -> (Browser, Home) {
    let home = Home::new();
    home.write("level.txt", sample_level("name = 'Hop'"));
    let page = export(&home, "level.txt");
    let mut browser = Browser::start(&home);
    prepare(&mut browser);
    browser.open(&page);
    browser.wait_for_screen("playing");
    (browser, home)
}

/// Holds right and keeps jumping, until the script `is_won` gives `true` in the page.
fn win_until(browser: &mut Browser, is_won: &str) {
    browser.send_key("keyDown", "ArrowRight");
    eventually("a win", || {
        if browser.eval(is_won) == true {
            return Some(());
        }
        browser.send_key("keyDown", "Space");
        browser.wait_frames(12);
        browser.send_key("keyUp", "Space");
        browser.wait_frames(20);
        None
    });
    browser.send_key("keyUp", "ArrowRight");
}

/// Wins the sample level.
fn win(browser: &mut Browser) {
    win_until(browser, "boxhop.screen != 'playing'");
}

/// Returns the buttons that were held on each tick of the current run.
fn buttons_so_far(browser: &mut Browser) -> Vec<Buttons> {
    browser.recording().parse::<Replay>().unwrap().tape.inputs().collect()
}

/// Waits until exactly these buttons are `held` on the game's latest tick.
fn wait_until_holding(browser: &mut Browser, held: Buttons) {
    eventually(&format!("{held:?} held"), || (buttons_so_far(browser).last() == Some(&held)).then_some(()));
}

/// Asserts that a page's `recording` wins `level` in the desktop program too, with every checksum the same.
fn assert_wins_on_the_desktop(home: &Home, recording: &str, level: &str) {
    assert!(recording.contains("\ncheck ") && !recording.contains(home.path("").to_str().unwrap()), "{recording}");
    home.write("friend.replay", recording);
    let ran = home.run(&format!("replay friend.replay --headless --level {level}")).ok();
    assert!(ran.out.starts_with("won") && ran.err.is_empty(), "{ran:?}");
}

/// Returns the decoded bytes of the data that has this `id` in a `page`, which is `module` or `pack`.
fn embedded_bytes(page: &Path, id: &str) -> Vec<u8> {
    let page = fs::read_to_string(page).unwrap();
    let packed = page.split_once(&format!("id=\"{id}\">")).unwrap().1.split_once('<').unwrap().0;
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_level_is_won_by_real_keys_and_the_run_replays_natively() {
    let (mut browser, home) = open_sample_level(|_| {});
    win(&mut browser);
    assert_wins_on_the_desktop(&home, &browser.recording(), "level.txt");
    assert!(
        browser.requests.iter().all(|url| url.ends_with("game.html") || url.starts_with("data:")),
        "{:?}",
        browser.requests
    );
    let colours = "new Set(new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size";
    assert!(browser.eval(colours).as_u64() > Some(8));
}

#[test]
fn a_game_keeps_its_progress_and_its_runs_name_their_level() {
    let home = Home::new();
    home.write("mine/game.toml", "name = 'Mine'\n[[world]]\nname = 'All'\nlevels = ['one.txt', 'two.txt']");
    home.write("mine/one.txt", sample_level(""));
    home.write("mine/two.txt", sample_level("[tuning]\nrun_speed = 12"));
    let page = export(&home, "mine");
    let mut browser = Browser::start(&home);
    for key in ["one", "two"] {
        browser.open(&page);
        browser.wait_for_screen("title");
        // The list opens on the first level that isn't won.
        browser.press("Enter");
        browser.press("Enter");
        browser.wait_for_screen("playing");
        win(&mut browser);
        let recording = browser.recording();
        assert!(recording.contains(&format!("game \"Mine\"\nlevel-name \"{key}\"")), "{recording}");
        assert_wins_on_the_desktop(&home, &recording, "mine");
    }
}

/// A fake pad plays each ghost. The test drives the clock, so that each frame is exactly one tick.
#[test]
fn the_built_in_ghosts_have_the_same_checksums_in_a_page() {
    let home = Home::new();
    let mut browser = Browser::start(&home);
    let tiny = json!({"width": 64, "height": 36, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", tiny);
    browser.run_before_page(
        "{ let clock = 0, waiting = [], held = []; window.requestAnimationFrame = (call) => waiting.push(call); \
         const buttons = () => Array.from({ length: 17 }, (_, number) => ({ pressed: held.includes(number) })); \
         navigator.getGamepads = () => [{ buttons: buttons(), axes: [0, 0] }]; \
         window.holdEach = async (ticks) => { for (held of ticks) { clock += 1000 / 60; \
         waiting.splice(0).forEach((call) => call(clock)); for (let turn = 0; turn < 4; turn++) await null } } }",
    );
    let pad = [
        (Buttons::JUMP, 0),
        (Buttons::DASH, 2),
        (Buttons::UP, 12),
        (Buttons::DOWN, 13),
        (Buttons::LEFT, 14),
        (Buttons::RIGHT, 15),
    ];
    let checks =
        |replay: &str| Vec::from_iter(replay.lines().filter(|line| line.starts_with("check ")).map(String::from));
    for listed in boxhop::screens::Campaign::built_in(&boxhop::kinds::built_in()).unwrap().levels {
        browser.open(&export(&home, &listed.key));
        browser.wait_until("window.boxhop?.screen == 'loading'");
        browser.eval("holdEach([[]])");
        let numbers = |held: Buttons| {
            Vec::from_iter(pad.iter().filter(|(button, _)| held.has(*button)).map(|(_, number)| number))
        };
        browser.eval(&format!("holdEach({})", json!(Vec::from_iter(listed.ghost.tape.inputs().map(numbers)))));
        let kept = checks(&listed.ghost.to_string());
        assert!(kept.len() > 10 && checks(&browser.recording()) == kept, "{}: {}", listed.key, browser.recording());
    }
}

#[test]
fn the_pause_menu_saves_the_run_as_a_file_and_rewind_takes_it_back() {
    let (mut browser, home) = open_sample_level(|_| {});
    browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": home.path("")}));
    browser.press("ArrowRight");
    assert!(buttons_so_far(&mut browser).contains(&Buttons::RIGHT));
    browser.send_key("keyDown", "KeyR");
    eventually("the run undone", || (!buttons_so_far(&mut browser).contains(&Buttons::RIGHT)).then_some(()));
    browser.send_key("keyUp", "KeyR");
    for key in ["Space", "Escape", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"] {
        browser.press(key);
    }
    let saved =
        eventually("the file", || fs::read_to_string(home.path("hop.replay")).ok().filter(|text| !text.is_empty()));
    assert_eq!(saved, browser.recording());
    browser.wait_until("isDialogOpen() && byId('message').textContent.startsWith('Saved as hop.replay')");
    browser.tap_keys("Escape");
    browser.wait_until("!isDialogOpen() && boxhop.screen == 'paused'");
}

#[test]
fn a_page_is_small_and_holds_none_of_its_authors_paths_comments_or_other_files() {
    let home = Home::new();
    home.write("mine/game.toml", "name = 'Mine' # a secret\n[[world]]\nname = 'All'\nlevels = ['one.txt']");
    home.write("mine/one.txt", sample_level(""));
    home.write("mine/diary.txt", sample_level("name = 'a secret'"));
    let page = export(&home, home.path("mine").to_str().unwrap());
    let all = [fs::read(&page).unwrap(), embedded_bytes(&page, "module"), embedded_bytes(&page, "pack")].concat();
    let all = String::from_utf8_lossy(&all);
    let own = home.path("");
    let paths =
        [own.to_str().unwrap(), env!("CARGO_MANIFEST_DIR"), env!("CARGO_TARGET_TMPDIR"), ".cargo/", "registry/src"];
    assert_eq!(paths.into_iter().chain(["a secret"]).find(|private| all.contains(private)), None);
    assert!(fs::metadata(export(&home, "")).unwrap().len() < 1_500_000, "the whole campaign");
}

#[test]
fn html_in_a_levels_name_or_on_a_sign_is_not_interpreted() {
    let home = Home::new();
    let name = "</title></script><script>broken=1</script>&amp;{{pack}}";
    home.write(
        "level.txt",
        text(&format!("name = '{name}'\n[legend]\ni = {{ kind = 'sign', text = '{name}' }}"), "@i.G ####"),
    );
    let page = export(&home, "level.txt");
    let mut browser = Browser::start(&home);
    browser.open(&page);
    browser.wait_for_screen("playing");
    assert_eq!(browser.eval("[document.title, typeof broken, document.scripts.length]"), json!([name, "undefined", 3]));
}

#[test]
fn sound_starts_on_the_first_key() {
    let count = "window.started = 0; const { start } = AudioBufferSourceNode.prototype; \
                 AudioBufferSourceNode.prototype.start = function (at) { started += this.buffer.getChannelData(0).some(Boolean); start.call(this, at) }";
    let (mut browser, _home) = open_sample_level(|browser| browser.run_before_page(&format!("{{ {count} }}")));
    assert_eq!(browser.eval("!speaker"), true);
    browser.press("Space");
    browser.wait_until("speaker.context.state == 'running' && started > 0");
}

/// A sandboxed frame is the strictest that a host can use. It also has no storage.
#[test]
fn in_a_frame_a_click_starts_the_game_keys_do_not_scroll_and_refused_storage_is_reported_once() {
    let home = Home::new();
    home.write("level.txt", sample_level(""));
    let spy = "<script>let refusals = 0; const { encode } = TextEncoder.prototype; \
               TextEncoder.prototype.encode = function (text) { refusals += text.split('\"refused\"').length - 1; return encode.call(this, text) }; \
               setInterval(() => top.postMessage({ screen: window.boxhop?.screen, status: byId('status').textContent, refusals }, '*'), 20)</script>";
    home.write("game.html", fs::read_to_string(export(&home, "level.txt")).unwrap() + spy);
    let frame = "<iframe sandbox='allow-scripts' src='game.html' width=640 height=360></iframe>";
    home.write(
        "host.html",
        format!(
            "<body style='height: 9000px'>{frame}<script>onmessage = (message) => window.game = message.data</script>"
        ),
    );
    let mut browser = Browser::start(&home);
    browser.open(&home.path("host.html"));
    browser.wait_until("window.game?.status == 'Click to play'");
    browser.click(300, 200);
    browser.wait_until("game.status == '' && game.screen == 'playing'");
    browser.press("ArrowDown");
    win_until(&mut browser, "game.screen != 'playing'");
    assert_eq!(browser.eval("[scrollY, game.refusals]"), json!([0, 1]));

    browser.click(700, 420);
    browser.press("ArrowDown");
    browser.wait_until("scrollY > 0");
}

#[test]
fn a_second_is_60_ticks_at_any_refresh_rate() {
    let screen = "let clock = 0, waiting = []; window.requestAnimationFrame = (call) => waiting.push(call); \
                  window.show = async (rate, seconds) => { for (let n = 0; n < rate * seconds; n++) { \
                  clock += 1000 / rate; waiting.splice(0).forEach((call) => call(clock)); \
                  for (let turn = 0; turn < 4; turn++) await null } }; \
                  const loading = setInterval(() => window.boxhop?.screen == 'playing' ? clearInterval(loading) : show(1, 1), 20)";
    let (mut browser, _home) = open_sample_level(|browser| browser.run_before_page(&format!("{{ {screen} }}")));
    for rate in [144, 60, 30, 240] {
        let before = buttons_so_far(&mut browser).len();
        browser.eval(&format!("show({rate}, 2)"));
        let ticks = buttons_so_far(&mut browser).len() - before;
        assert!(ticks.abs_diff(120) <= 1, "{ticks} ticks at {rate} Hz");
    }
}

#[test]
fn a_hidden_tab_pauses_and_lets_go_of_the_keys() {
    let (mut browser, _home) = open_sample_level(|_| {});
    browser.send_key("keyDown", "ArrowDown");
    wait_until_holding(&mut browser, Buttons::DOWN);
    browser.call("Target.createTarget", json!({"url": "about:blank"}));
    browser.wait_until("document.hidden");
    let before = buttons_so_far(&mut browser).len();
    browser.eval("new Promise((done) => setTimeout(done, 500))");
    browser.call("Target.activateTarget", browser.tab.clone());
    browser.wait_for_screen("paused");
    assert_eq!(buttons_so_far(&mut browser).len(), before);
    browser.press("Enter");
    wait_until_holding(&mut browser, Buttons::NONE);
}

#[test]
fn on_a_phone_two_thumbs_play_and_a_cancelled_touch_is_a_release() {
    let (mut browser, _home) = open_sample_level(|browser| {
        browser.emulate_phone([390, 844], 1);
    });
    browser.touch_controls("touchStart", &["stick", "jump"]);
    wait_until_holding(&mut browser, Buttons::RIGHT | Buttons::JUMP);
    browser.touch_controls("touchCancel", &[]);
    wait_until_holding(&mut browser, Buttons::NONE);
    browser.touch_controls("touchStart", &["pause"]);
    browser.touch_controls("touchEnd", &[]);
    browser.wait_for_screen("paused");
}

#[test]
fn a_pads_stick_and_buttons_control_the_game() {
    let pad = "window.pad = { buttons: Array.from({ length: 17 }, () => ({})), axes: [0, 0] }; navigator.getGamepads = () => [null, pad]";
    let (mut browser, _home) = open_sample_level(|browser| browser.run_before_page(pad));
    browser.eval("pad.axes[0] = -1; pad.buttons[0].pressed = true");
    wait_until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
    browser.eval("pad.buttons[9].pressed = true");
    browser.wait_for_screen("paused");
}

#[test]
fn a_program_with_its_own_kinds_exports_them_once_it_is_told_where_its_crate_is() {
    let home = Home::new();
    home.write("level.txt", text("legend.F = 'fan'", "..G ..# ..# ..# ..# ..# @F# ###"));
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args(["build", "--locked", "--example", "fan"]).current_dir(env!("CARGO_MANIFEST_DIR")).output();
    Ran::from(built.unwrap()).ok();
    let fan = |arguments: &str| {
        let mut fan = Command::new(Path::new(env!("CARGO_BIN_EXE_boxhop")).with_file_name("examples/fan"));
        fan.args(arguments.split(' ')).current_dir(home.path("")).env_remove("CARGO_MANIFEST_DIR");
        // `export` passes a user's own flags on to Rust. This one makes the build much quicker.
        fan.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", "-Copt-level=0");
        run_with_rust(fan)
    };
    fan("export level.txt -o game.html").fails_with("`--crate`");
    fan(concat!("export level.txt -o game.html --crate ", env!("CARGO_MANIFEST_DIR"))).ok();

    let mut browser = Browser::start(&home);
    browser.open(&home.path("game.html"));
    browser.wait_for_screen("playing");
    browser.send_key("keyDown", "ArrowRight");
    browser.wait_for_screen("won");
    home.write("run.replay", browser.recording());
    assert!(fan("replay run.replay --headless --level level.txt").ok().out.starts_with("won"));
}
