//! What a page keeps in the browser's storage.

use super::*;

const SETTINGS: &str = "boxhop/settings.toml";
const PROGRESS: &str = "boxhop/games/mine/progress.toml";

/// Exports a game of two levels, and opens its page with `script` run first. Returns when the title is showing.
fn open_sample_game(script: &str) -> (Browser, Home) {
    let home = Home::new();
    home.write(
        "mine/game.toml",
        "name = 'Mine'\nid = 'mine'\n[[world]]\nname = 'All'\nlevels = ['one.txt', 'two.txt']",
    );
    home.write("mine/one.txt", "@.G\n###");
    home.write("mine/two.txt", "@..G\n####");
    let page = export(&home, "mine");
    let mut browser = Browser::start(&home);
    browser.run_before_page(script);
    browser.open(&page);
    browser.wait_for_screen("title");
    (browser, home)
}

/// Waits until the text under `key` in the browser's storage contains `words`.
fn wait_until_stored(browser: &mut Browser, key: &str, words: &str) {
    browser.wait_until(&format!("!!localStorage['{key}']?.includes({words:?})"));
}

/// From the title screen, wins the first level that isn't won yet. Returns that level's key.
fn win_next(browser: &mut Browser) -> String {
    browser.tap_keys("Enter Enter");
    browser.send_key("keyDown", "ArrowRight");
    browser.wait_for_screen("won");
    browser.send_key("keyUp", "ArrowRight");
    browser.recording().split("level-name \"").nth(1).unwrap().split('"').next().unwrap().into()
}

#[test]
fn two_tabs_keep_each_others_settings_and_see_each_others_wins() {
    let (mut browser, home) = open_sample_game("");
    let mut other = browser.new_tab();
    browser.open(&home.path("game.html"));
    browser.wait_for_screen("title");
    browser.tap_keys("ArrowDown Enter ArrowUp ArrowUp Enter Enter KeyR Escape Escape ArrowUp");
    wait_until_stored(&mut browser, SETTINGS, "left = ");
    assert_eq!(win_next(&mut browser), "one");
    wait_until_stored(&mut browser, PROGRESS, "one");

    browser.switch_tab(&mut other);
    wait_until_stored(&mut browser, PROGRESS, "one");
    browser.tap_keys("ArrowDown Enter ArrowLeft Escape ArrowUp");
    wait_until_stored(&mut browser, SETTINGS, "volume = 60");
    wait_until_stored(&mut browser, SETTINGS, "left = ");
    assert_eq!(win_next(&mut browser), "two");
}

#[test]
fn progress_of_version_1_is_migrated() {
    let home = Home::new();
    home.write("mine/game.toml", "name = 'Mine'\n[[world]]\nname = 'All'\nlevels = ['well/1.txt', 'well/2.txt']");
    home.write("mine/well/1.txt", "@.G\n###");
    home.write("mine/well/2.txt", "@..G\n####");
    let page = export(&home, "mine");
    let mut browser = Browser::start(&home);
    browser.run_before_page(&format!("localStorage['{PROGRESS}'] = 'version = 1\\n[won.1]\\ndeaths = 7'"));
    browser.open(&page);
    wait_until_stored(&mut browser, PROGRESS, "well/1");
    wait_until_stored(&mut browser, PROGRESS, "deaths = 7");
    assert_eq!(win_next(&mut browser), "well/2");
}

#[test]
fn saving_a_setting_keeps_a_stored_change_that_the_page_was_not_told_about() {
    let (mut browser, _home) = open_sample_game("");
    browser.eval(&format!("localStorage['{SETTINGS}'] = 'music = 20 # mine'"));
    browser.tap_keys("ArrowDown Enter ArrowLeft");
    wait_until_stored(&mut browser, SETTINGS, "volume = 60");
    wait_until_stored(&mut browser, SETTINGS, "music = 20 # mine");
}

#[test]
fn a_save_that_fails_is_tried_again() {
    let (mut browser, _home) = open_sample_game(
        "window.failures = 0; window.isFull = true; const { setItem } = Storage.prototype; \
         Storage.prototype.setItem = function (...all) { if (isFull) throw new Error(++failures); setItem.apply(this, all) }",
    );
    win_next(&mut browser);
    browser.wait_until("failures > 0 && localStorage.length == 0");
    browser.eval("isFull = false");
    wait_until_stored(&mut browser, PROGRESS, "one");
    browser.wait_until("Object.keys(localStorage).some((key) => key.includes('best-'))");
}

#[test]
fn storage_that_cant_be_read_at_first_is_read_later_and_not_set_aside() {
    let (mut browser, _home) = open_sample_game(&format!(
        "window.real = localStorage; real['{PROGRESS}'] = '[won.one]'; real['{SETTINGS}'] = 'music = 20'; window.isLocked = true; \
         Object.defineProperty(window, 'localStorage', {{ get() {{ if (isLocked) throw new Error(); return real }} }})"
    ));
    browser.tap_keys("ArrowDown Enter ArrowLeft Escape ArrowUp");
    browser.eval("isLocked = false");
    wait_until_stored(&mut browser, SETTINGS, "volume = 60");
    wait_until_stored(&mut browser, SETTINGS, "music = 20");
    assert_eq!(browser.eval("localStorage.length"), 2);
    assert_eq!(win_next(&mut browser), "two");
}

#[test]
fn each_damaged_text_gets_a_backup_of_its_own_and_a_newer_one_is_left_alone() {
    let (mut browser, home) = open_sample_game("");
    for number in [1, 2] {
        browser.eval(&format!(
            "localStorage['{PROGRESS}'] = 'rubbish {number}'; localStorage['{SETTINGS}'] = 'version = 99'"
        ));
        browser.open(&home.path("game.html"));
        wait_until_stored(&mut browser, &format!("{PROGRESS}.damaged-{number}"), &format!("rubbish {number}"));
    }
    browser.tap_keys("ArrowDown Enter ArrowLeft Escape ArrowUp");
    win_next(&mut browser);
    wait_until_stored(&mut browser, PROGRESS, "one");
    wait_until_stored(&mut browser, &format!("{PROGRESS}.damaged-1"), "rubbish 1");
    assert_eq!(browser.eval(&format!("localStorage['{SETTINGS}']")), "version = 99");
}

#[test]
fn a_keyboard_layout_that_was_learnt_is_known_after_a_reload() {
    let (mut browser, home) = open_sample_level(|_| {});
    browser.press("KeyY");
    wait_until_stored(&mut browser, "boxhop/keyboard.toml", "y = \"z\"");
    let stored: toml::Table = browser.eval("localStorage['boxhop/keyboard.toml']").as_str().unwrap().parse().unwrap();
    assert_eq!(stored, include_str!("../stored/v3/keyboard.toml").parse::<toml::Table>().unwrap());
    browser.open(&home.path("game.html"));
    browser.wait_for_screen("playing");
    // With Ctrl held, the page can't learn what the key types.
    browser.send_key_with_modifiers("keyDown", "KeyY", 2);
    wait_until_holding(&mut browser, Buttons::JUMP);
}
