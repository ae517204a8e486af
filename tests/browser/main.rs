//! Exported pages in headless Chromium. The first export builds the page's program, which takes a minute or two.
#![cfg(all(feature = "sdl", target_os = "linux"))]

mod browser;
#[path = "../common/mod.rs"]
mod common;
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

/// Won by holding right and hopping, however the hops are timed. Others move meanwhile, for the checksums.
const GRID: &str = "..e..P......f.. ############### ............... ............... ............... ........o...... @.o...#../#...G ###############";

fn level(settings: &str) -> String {
    text(&format!("{settings}\n[legend]\ne = 'walker'\nP = 'platform'\nf = 'flock'"), GRID)
}

/// The home is the test's, but Rust stays where it is, and all the tests share one build.
fn with_rust(mut command: Command) -> Ran {
    for (name, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        command.env(name, env::var_os(name).map_or(env::home_dir().unwrap().join(usual), PathBuf::from));
    }
    command.envs(env::var_os("BOXHOP_TEST_PATH").map(|path| ("PATH", path)));
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).output().unwrap().into()
}

fn export(home: &Home, input: &str) -> PathBuf {
    with_rust(home.command(&format!("export {input} -o game.html"))).ok();
    home.path("game.html")
}

/// A lone level's page, in play.
fn opened(prepare: impl FnOnce(&mut Browser)) -> (Browser, Home) {
    let home = Home::new();
    home.write("level.txt", level("name = 'Hop'"));
    let (page, mut browser) = (export(&home, "level.txt"), Browser::start(&home));
    prepare(&mut browser);
    browser.open(&page);
    browser.until_screen("playing");
    (browser, home)
}

/// Runs right and hops, until `is_won` holds in the page.
fn win_until(browser: &mut Browser, is_won: &str) {
    browser.key("keyDown", "ArrowRight");
    eventually("a win", || {
        (browser.eval(is_won) == true).then_some(()).or_else(|| {
            browser.key("keyDown", "Space");
            browser.frames(12);
            browser.key("keyUp", "Space");
            browser.frames(20);
            None
        })
    });
    browser.key("keyUp", "ArrowRight");
}

fn win(browser: &mut Browser) {
    win_until(browser, "boxhop.screen != 'playing'");
}

/// What was held on each tick so far.
fn buttons(browser: &mut Browser) -> Vec<Buttons> {
    browser.recording().parse::<Replay>().unwrap().tape.inputs().collect()
}

fn until_holding(browser: &mut Browser, held: Buttons) {
    eventually(&format!("{held:?} held"), || (buttons(browser).last() == Some(&held)).then_some(()));
}

/// The run must be a win here too, with every checksum the same.
fn replay_natively(home: &Home, recording: &str, level: &str) {
    assert!(recording.contains("\ncheck ") && !recording.contains(home.path("").to_str().unwrap()), "{recording}");
    home.write("friend.replay", recording);
    let ran = home.run(&format!("replay friend.replay --headless --level {level}")).ok();
    assert!(ran.out.starts_with("won") && ran.err.is_empty(), "{ran:?}");
}

/// The module's bytes or the pack's.
fn part(page: &Path, id: &str) -> Vec<u8> {
    let page = fs::read_to_string(page).unwrap();
    let packed = page.split_once(&format!("id=\"{id}\">")).unwrap().1.split_once('<').unwrap().0;
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_level_is_won_by_real_keys_and_the_run_replays_natively() {
    let (mut browser, home) = opened(|_| {});
    win(&mut browser);
    replay_natively(&home, &browser.recording(), "level.txt");
    assert!(
        browser.requests.iter().all(|it| it.ends_with("game.html") || it.starts_with("data:")),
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
    home.write("mine/one.txt", level(""));
    home.write("mine/two.txt", level("[tuning]\nrun_speed = 12"));
    let (page, mut browser) = (export(&home, "mine"), Browser::start(&home));
    for key in ["one", "two"] {
        browser.open(&page);
        browser.until_screen("title");
        // The list opens on the first level that isn't won.
        (0..2).for_each(|_| browser.press("Enter"));
        browser.until_screen("playing");
        win(&mut browser);
        let recording = browser.recording();
        assert!(recording.contains(&format!("game \"Mine\"\nlevel-name \"{key}\"")), "{recording}");
        replay_natively(&home, &recording, "mine");
    }
}

/// A pad plays each, a tick to a frame, by a clock that the test turns.
#[test]
fn the_campaigns_kept_replays_have_the_same_checksums_here() {
    let home = Home::new();
    let mut browser = Browser::start(&home);
    let tiny = json!({"width": 64, "height": 36, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", tiny);
    browser.prepare(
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
    for course in boxhop::screens::Campaign::built_in(&boxhop::kinds::built_in()).unwrap().levels {
        browser.open(&export(&home, &course.key));
        browser.until("window.boxhop?.screen == 'loading'");
        browser.eval("holdEach([[]])");
        let numbers = |held: Buttons| Vec::from_iter(pad.iter().filter(|it| held.has(it.0)).map(|it| it.1));
        browser.eval(&format!("holdEach({})", json!(Vec::from_iter(course.ghost.tape.inputs().map(numbers)))));
        let kept = checks(&course.ghost.to_string());
        assert!(kept.len() > 10 && checks(&browser.recording()) == kept, "{}: {}", course.key, browser.recording());
    }
}

#[test]
fn the_pause_menu_saves_the_run_as_a_file_and_rewind_takes_it_back() {
    let (mut browser, home) = opened(|_| {});
    browser.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": home.path("")}));
    browser.press("ArrowRight");
    assert!(buttons(&mut browser).contains(&Buttons::RIGHT));
    browser.key("keyDown", "KeyR");
    eventually("the run undone", || (!buttons(&mut browser).contains(&Buttons::RIGHT)).then_some(()));
    browser.key("keyUp", "KeyR");
    for key in ["Space", "Escape", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"] {
        browser.press(key);
    }
    let saved = eventually("the file", || fs::read_to_string(home.path("hop.replay")).ok().filter(|it| !it.is_empty()));
    assert_eq!(saved, browser.recording());
    browser.until("isDialogOpen() && byId('message').textContent.startsWith('Saved as hop.replay')");
    browser.press_each("Escape");
    browser.until("!isDialogOpen() && boxhop.screen == 'paused'");
}

#[test]
fn the_page_is_small_and_holds_nothing_else_of_its_authors() {
    let home = Home::new();
    home.write("mine/game.toml", "name = 'Mine' # a secret\n[[world]]\nname = 'All'\nlevels = ['one.txt']");
    home.write("mine/one.txt", level(""));
    home.write("mine/diary.txt", level("name = 'a secret'"));
    let page = export(&home, home.path("mine").to_str().unwrap());
    let all = [fs::read(&page).unwrap(), part(&page, "module"), part(&page, "pack")].concat();
    let (all, own) = (String::from_utf8_lossy(&all), home.path(""));
    let paths =
        [own.to_str().unwrap(), env!("CARGO_MANIFEST_DIR"), env!("CARGO_TARGET_TMPDIR"), ".cargo/", "registry/src"];
    assert_eq!(paths.into_iter().chain(["a secret"]).find(|it| all.contains(it)), None);
    assert!(fs::metadata(export(&home, "")).unwrap().len() < 1_500_000, "the whole campaign");
}

#[test]
fn a_name_and_a_sign_stay_text() {
    let (home, name) = (Home::new(), "</title></script><script>broken=1</script>&amp;{{pack}}");
    home.write(
        "level.txt",
        text(&format!("name = '{name}'\n[legend]\ni = {{ kind = 'sign', text = '{name}' }}"), "@i.G ####"),
    );
    let (page, mut browser) = (export(&home, "level.txt"), Browser::start(&home));
    browser.open(&page);
    browser.until_screen("playing");
    assert_eq!(browser.eval("[document.title, typeof broken, document.scripts.length]"), json!([name, "undefined", 3]));
}

#[test]
fn sound_starts_on_the_first_key() {
    let count = "window.started = 0; const { start } = AudioBufferSourceNode.prototype; \
                 AudioBufferSourceNode.prototype.start = function (at) { started += this.buffer.getChannelData(0).some(Boolean); start.call(this, at) }";
    let (mut browser, _home) = opened(|browser| browser.prepare(&format!("{{ {count} }}")));
    assert_eq!(browser.eval("!speaker"), true);
    browser.press("Space");
    browser.until("speaker.context.state == 'running' && started > 0");
}

/// A sandboxed frame is as strict as a host's can be: it has no storage either.
#[test]
fn in_a_frame_a_click_takes_the_keys_nothing_scrolls_and_refused_storage_is_said_once() {
    let home = Home::new();
    home.write("level.txt", level(""));
    let spy = "<script>let refusals = 0; const { encode } = TextEncoder.prototype; \
               TextEncoder.prototype.encode = function (text) { refusals += text.split('\"refused\"').length - 1; return encode.call(this, text) }; \
               setInterval(() => top.postMessage({ screen: window.boxhop?.screen, status: byId('status').textContent, refusals }, '*'), 20)</script>";
    home.write("game.html", fs::read_to_string(export(&home, "level.txt")).unwrap() + spy);
    let frame = "<iframe sandbox='allow-scripts' src='game.html' width=640 height=360></iframe>";
    home.write(
        "host.html",
        format!("<body style='height: 9000px'>{frame}<script>onmessage = (it) => window.game = it.data</script>"),
    );
    let mut browser = Browser::start(&home);
    browser.open(&home.path("host.html"));
    browser.until("window.game?.status == 'Click to play'");
    browser.click(300, 200);
    browser.until("game.status == '' && game.screen == 'playing'");
    browser.press("ArrowDown");
    win_until(&mut browser, "game.screen != 'playing'");
    assert_eq!(browser.eval("[scrollY, game.refusals]"), json!([0, 1]));

    browser.click(700, 420);
    browser.press("ArrowDown");
    browser.until("scrollY > 0");
}

#[test]
fn a_second_is_60_ticks_at_any_refresh_rate() {
    let screen = "let clock = 0, waiting = []; window.requestAnimationFrame = (call) => waiting.push(call); \
                  window.show = async (rate, seconds) => { for (let n = 0; n < rate * seconds; n++) { \
                  clock += 1000 / rate; waiting.splice(0).forEach((call) => call(clock)); \
                  for (let turn = 0; turn < 4; turn++) await null } }; \
                  const loading = setInterval(() => window.boxhop?.screen == 'playing' ? clearInterval(loading) : show(1, 1), 20)";
    let (mut browser, _home) = opened(|browser| browser.prepare(&format!("{{ {screen} }}")));
    for rate in [144, 60, 30, 240] {
        let before = buttons(&mut browser).len();
        browser.eval(&format!("show({rate}, 2)"));
        let ticks = buttons(&mut browser).len() - before;
        assert!(ticks.abs_diff(120) <= 1, "{ticks} ticks at {rate} Hz");
    }
}

#[test]
fn a_hidden_tab_pauses_and_lets_go_of_the_keys() {
    let (mut browser, _home) = opened(|_| {});
    browser.key("keyDown", "ArrowDown");
    until_holding(&mut browser, Buttons::DOWN);
    browser.call("Target.createTarget", json!({"url": "about:blank"}));
    browser.until("document.hidden");
    let before = buttons(&mut browser).len();
    browser.eval("new Promise((done) => setTimeout(done, 500))");
    browser.call("Target.activateTarget", browser.tab.clone());
    browser.until_screen("paused");
    assert_eq!(buttons(&mut browser).len(), before);
    browser.press("Enter");
    until_holding(&mut browser, Buttons::NONE);
}

#[test]
fn on_a_phone_two_thumbs_play_and_a_cancelled_touch_is_a_release() {
    let (mut browser, _home) = opened(|browser| {
        browser.be_a_phone([390, 844], 1);
    });
    browser.touch("touchStart", &["stick", "jump"]);
    until_holding(&mut browser, Buttons::RIGHT | Buttons::JUMP);
    browser.touch("touchCancel", &[]);
    until_holding(&mut browser, Buttons::NONE);
    browser.touch("touchStart", &["pause"]);
    browser.touch("touchEnd", &[]);
    browser.until_screen("paused");
}

#[test]
fn a_pad_plays() {
    let pad = "window.pad = { buttons: Array.from({ length: 17 }, () => ({})), axes: [0, 0] }; navigator.getGamepads = () => [null, pad]";
    let (mut browser, _home) = opened(|browser| browser.prepare(pad));
    browser.eval("pad.axes[0] = -1; pad.buttons[0].pressed = true");
    until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
    browser.eval("pad.buttons[9].pressed = true");
    browser.until_screen("paused");
}

#[test]
fn a_build_with_its_own_kinds_exports_them_or_refuses() {
    let home = Home::new();
    home.write("level.txt", text("legend.F = 'fan'", "..G ..# ..# ..# ..# ..# @F# ###"));
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo.args(["build", "--locked", "--example", "fan"]).current_dir(env!("CARGO_MANIFEST_DIR")).output();
    Ran::from(built.unwrap()).ok();
    let fan = |arguments: &str| {
        let mut fan = Command::new(Path::new(env!("CARGO_BIN_EXE_boxhop")).with_file_name("examples/fan"));
        fan.args(arguments.split(' ')).current_dir(home.path("")).env_remove("CARGO_MANIFEST_DIR");
        with_rust(fan)
    };
    fan("export level.txt -o game.html").fails_with("`--crate`");
    fan(concat!("export level.txt -o game.html --crate ", env!("CARGO_MANIFEST_DIR"))).ok();

    let mut browser = Browser::start(&home);
    browser.open(&home.path("game.html"));
    browser.until_screen("playing");
    browser.key("keyDown", "ArrowRight");
    browser.until_screen("won");
    home.write("run.replay", browser.recording());
    assert!(fan("replay run.replay --headless --level level.txt").ok().out.starts_with("won"));
}
