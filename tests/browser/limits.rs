//! How the page copes when a browser reserves a key, refuses a feature or lacks one.

use super::*;

#[test]
fn ctrl_and_alt_can_be_bound_and_other_keys_work_while_they_are_held() {
    for (code, bit) in [("ControlLeft", 2), ("AltLeft", 1)] {
        let (mut browser, _home) = open_sample_level(|_| {});
        browser.send_key_with_modifiers("keyDown", "ArrowLeft", bit);
        wait_until_holding(&mut browser, Buttons::LEFT);
        browser.send_key("keyUp", "ArrowLeft");
        browser.tap_keys(
            "Escape ArrowDown ArrowDown Enter ArrowUp ArrowUp Enter ArrowDown ArrowDown ArrowDown ArrowDown Enter",
        );
        browser.send_key_with_modifiers("keyDown", code, bit);
        browser.send_key("keyUp", code);
        browser.tap_keys("Escape Escape Escape");
        browser.send_key_with_modifiers("keyDown", code, bit);
        browser.send_key_with_modifiers("keyDown", "ArrowLeft", bit);
        wait_until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
        browser.send_key("keyUp", code);
    }
}

#[test]
fn leaving_full_screen_pauses() {
    let (mut browser, _home) = open_sample_level(|_| {});
    browser.tap_keys("Escape ArrowDown ArrowDown Enter ArrowDown ArrowDown Enter");
    browser.wait_until("!!document.fullscreenElement");
    browser.tap_keys("Escape Escape");
    browser.wait_for_screen("playing");
    browser.eval("document.exitFullscreen()");
    browser.wait_for_screen("paused");
}

#[test]
fn the_wheel_works_a_menu() {
    let (mut browser, _home) = open_sample_level(|_| {});
    browser.tap_keys("Escape");
    for _ in 0..2 {
        browser.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": 5, "y": 5, "deltaX": 0, "deltaY": 120}),
        );
        browser.wait_frames(6);
    }
    browser.tap_keys("Enter");
    browser.wait_for_screen("settings");
}

#[test]
fn a_pad_alone_starts_the_sound_and_an_unknown_axis_counts_once_it_has_been_at_rest() {
    let pad = "window.pad = { mapping: '', buttons: [{}], axes: [-1, -1] }; navigator.getGamepads = () => [pad]";
    let (mut browser, _home) = open_sample_level(|browser| browser.run_before_page(pad));
    browser.eval("pad.buttons[0].pressed = true");
    wait_until_holding(&mut browser, Buttons::JUMP);
    assert!(buttons_so_far(&mut browser).iter().all(|held| !held.has(Buttons::LEFT) && !held.has(Buttons::UP)));
    assert_eq!(browser.eval("!!speaker"), true);
    browser.eval("pad.axes[0] = 0");
    browser.wait_frames(3);
    browser.eval("pad.axes[0] = -1");
    wait_until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
}

#[test]
fn in_a_sandbox_nothing_runs_before_the_click_and_what_is_refused_is_explained() {
    let home = Home::new();
    home.write("level.txt", sample_level("name = 'Hop'"));
    let spy = "<script>let frames = 0; const count = () => { frames++; requestAnimationFrame(count) }; count(); \
               setInterval(() => top.postMessage({ frames, run: window.boxhop?.recording(), status: byId('status').textContent, \
               message: isDialogOpen() ? byId('message').textContent : '', offered: byId('run').value }, '*'), 20)</script>";
    home.write("game.html", fs::read_to_string(export(&home, "level.txt")).unwrap() + spy);
    let frame = "<iframe sandbox='allow-scripts' src='game.html' width=640 height=360></iframe>";
    home.write("host.html", format!("{frame}<script>onmessage = (message) => window.game = message.data</script>"));
    let mut browser = Browser::start(&home);
    browser.open(&home.path("host.html"));
    browser.wait_until("window.game?.status == 'Click to play'");
    let frames = browser.eval("game.frames");
    browser.wait_until(&format!("game.frames > {frames} + 30"));
    assert_eq!(browser.eval("game.run").as_str().unwrap().parse::<Replay>().unwrap().tape.ticks(), 0);

    browser.click(300, 200);
    browser.wait_until("game.status == ''");
    browser.press("ArrowRight");
    browser.tap_keys("Escape ArrowUp Enter");
    browser.wait_until("game.message.includes('may block downloads') && game.offered == game.run");
    browser.tap_keys("Escape ArrowUp Enter ArrowDown ArrowDown Enter");
    browser.wait_until("game.message.includes(\"doesn't allow the game to use full screen\")");
}

#[test]
fn a_browser_that_cant_run_the_game_says_what_to_do() {
    let home = Home::new();
    home.write("level.txt", sample_level(""));
    let page = export(&home, "level.txt");
    let whole = fs::read(&page).unwrap();
    home.write("cut.html", &whole[..whole.len() / 2]);
    for (script, file, advice) in [
        (Some("delete window.DecompressionStream"), "game.html", "Update it"),
        (Some("delete window.WebAssembly"), "game.html", "another browser"),
        (Some(""), "cut.html", "a new copy"),
        (None, "game.html", "ask the sender for a link"),
    ] {
        let mut browser = Browser::start(&home);
        match script {
            Some(script) => browser.run_before_page(script),
            None => _ = browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true})),
        }
        browser.open(&home.path(file));
        browser
            .wait_until(&format!("document.readyState == 'complete' && document.body.innerText.includes('{advice}')"));
        assert_eq!(browser.eval("document.body.innerText.includes('Loading')"), false);
    }
}
