//! The page where a browser keeps something for itself, refuses it or lacks it.

use super::*;

#[test]
fn ctrl_and_alt_can_be_bound_and_other_keys_work_while_they_are_held() {
    for (code, bit) in [("ControlLeft", 2), ("AltLeft", 1)] {
        let (mut browser, _home) = opened(|_| {});
        browser.key_with("keyDown", "ArrowLeft", bit);
        until_holding(&mut browser, Buttons::LEFT);
        browser.key("keyUp", "ArrowLeft");
        browser.press_each(
            "Escape ArrowDown ArrowDown Enter ArrowUp ArrowUp Enter ArrowDown ArrowDown ArrowDown ArrowDown Enter",
        );
        browser.key_with("keyDown", code, bit);
        browser.key("keyUp", code);
        browser.press_each("Escape Escape Escape");
        browser.key_with("keyDown", code, bit);
        browser.key_with("keyDown", "ArrowLeft", bit);
        until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
        browser.key("keyUp", code);
    }
}

#[test]
fn leaving_full_screen_pauses() {
    let (mut browser, _home) = opened(|_| {});
    browser.press_each("Escape ArrowDown ArrowDown Enter ArrowDown ArrowDown Enter");
    browser.until("!!document.fullscreenElement");
    browser.press_each("Escape Escape");
    browser.until_screen("playing");
    browser.eval("document.exitFullscreen()");
    browser.until_screen("paused");
}

#[test]
fn the_wheel_works_a_menu() {
    let (mut browser, _home) = opened(|_| {});
    browser.press_each("Escape");
    for _ in 0..2 {
        browser.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": 5, "y": 5, "deltaX": 0, "deltaY": 120}),
        );
        browser.frames(6);
    }
    browser.press_each("Enter");
    browser.until_screen("settings");
}

#[test]
fn a_pad_alone_starts_the_sound_and_an_unknown_axis_counts_once_it_has_been_at_rest() {
    let pad = "window.pad = { mapping: '', buttons: [{}], axes: [-1, -1] }; navigator.getGamepads = () => [pad]";
    let (mut browser, _home) = opened(|browser| browser.prepare(pad));
    browser.eval("pad.buttons[0].pressed = true");
    until_holding(&mut browser, Buttons::JUMP);
    assert!(buttons(&mut browser).iter().all(|held| !held.has(Buttons::LEFT) && !held.has(Buttons::UP)));
    assert_eq!(browser.eval("!!speaker"), true);
    browser.eval("pad.axes[0] = 0");
    browser.frames(3);
    browser.eval("pad.axes[0] = -1");
    until_holding(&mut browser, Buttons::LEFT | Buttons::JUMP);
}

#[test]
fn in_a_sandbox_nothing_runs_before_the_click_and_what_is_refused_is_explained() {
    let home = Home::new();
    home.write("level.txt", level("name = 'Hop'"));
    let spy = "<script>let frames = 0; const count = () => { frames++; requestAnimationFrame(count) }; count(); \
               setInterval(() => top.postMessage({ frames, run: window.boxhop?.recording(), status: byId('status').textContent, \
               message: isDialogOpen() ? byId('message').textContent : '', offered: byId('run').value }, '*'), 20)</script>";
    home.write("game.html", fs::read_to_string(export(&home, "level.txt")).unwrap() + spy);
    let frame = "<iframe sandbox='allow-scripts' src='game.html' width=640 height=360></iframe>";
    home.write("host.html", format!("{frame}<script>onmessage = (it) => window.game = it.data</script>"));
    let mut browser = Browser::start(&home);
    browser.open(&home.path("host.html"));
    browser.until("window.game?.status == 'Click to play'");
    let frames = browser.eval("game.frames");
    browser.until(&format!("game.frames > {frames} + 30"));
    assert_eq!(browser.eval("game.run").as_str().unwrap().parse::<Replay>().unwrap().tape.ticks(), 0);

    browser.click(300, 200);
    browser.until("game.status == ''");
    browser.press("ArrowRight");
    browser.press_each("Escape ArrowUp Enter");
    browser.until("game.message.includes('may block downloads') && game.offered == game.run");
    browser.press_each("Escape ArrowUp Enter ArrowDown ArrowDown Enter");
    browser.until("game.message.includes(\"doesn't allow the game to use full screen\")");
}

#[test]
fn a_browser_that_cant_run_the_game_says_what_to_do() {
    let home = Home::new();
    home.write("level.txt", level(""));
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
            Some(script) => browser.prepare(script),
            None => _ = browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true})),
        }
        browser.open(&home.path(file));
        browser.until(&format!("document.readyState == 'complete' && document.body.innerText.includes('{advice}')"));
        assert_eq!(browser.eval("document.body.innerText.includes('Loading')"), false);
    }
}
