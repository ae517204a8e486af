//! What a page keeps in the browser's storage.

use super::*;

const SETTINGS: &str = "boxhop/settings.toml";
const PROGRESS: &str = "boxhop/games/mine/progress.toml";

/// A game of two levels, at its title.
fn opened_game(script: &str) -> (Browser, Home) {
    let home = Home::new();
    home.write(
        "mine/game.toml",
        "name = 'Mine'\nid = 'mine'\n[[world]]\nname = 'All'\nlevels = ['one.txt', 'two.txt']",
    );
    home.write("mine/one.txt", "@.G\n###");
    home.write("mine/two.txt", "@..G\n####");
    let (page, mut browser) = (export(&home, "mine"), Browser::start(&home));
    browser.prepare(script);
    browser.open(&page);
    browser.until_screen("title");
    (browser, home)
}

fn until_stored(browser: &mut Browser, key: &str, words: &str) {
    browser.until(&format!("!!localStorage['{key}']?.includes({words:?})"));
}

/// From the title, wins the first level that isn't won, and says which that was.
fn win_next(browser: &mut Browser) -> String {
    browser.press_each("Enter Enter");
    browser.key("keyDown", "ArrowRight");
    browser.until_screen("won");
    browser.key("keyUp", "ArrowRight");
    browser.recording().split("level-name \"").nth(1).unwrap().split('"').next().unwrap().into()
}

#[test]
fn two_tabs_keep_each_others_settings_and_see_each_others_wins() {
    let (mut browser, home) = opened_game("");
    let mut other = browser.new_tab();
    browser.open(&home.path("game.html"));
    browser.until_screen("title");
    browser.press_each("ArrowDown Enter ArrowUp ArrowUp Enter Enter KeyR Escape Escape ArrowUp");
    until_stored(&mut browser, SETTINGS, "left = ");
    assert_eq!(win_next(&mut browser), "one");
    until_stored(&mut browser, PROGRESS, "one");

    browser.switch_tab(&mut other);
    until_stored(&mut browser, PROGRESS, "one");
    browser.press_each("ArrowDown Enter ArrowLeft Escape ArrowUp");
    until_stored(&mut browser, SETTINGS, "volume = 60");
    until_stored(&mut browser, SETTINGS, "left = ");
    assert_eq!(win_next(&mut browser), "two");
}

#[test]
fn progress_of_version_1_is_migrated() {
    let home = Home::new();
    home.write("mine/game.toml", "name = 'Mine'\n[[world]]\nname = 'All'\nlevels = ['well/1.txt', 'well/2.txt']");
    home.write("mine/well/1.txt", "@.G\n###");
    home.write("mine/well/2.txt", "@..G\n####");
    let (page, mut browser) = (export(&home, "mine"), Browser::start(&home));
    browser.prepare(&format!("localStorage['{PROGRESS}'] = 'version = 1\\n[won.1]\\ndeaths = 7'"));
    browser.open(&page);
    until_stored(&mut browser, PROGRESS, "well/1");
    until_stored(&mut browser, PROGRESS, "deaths = 7");
    assert_eq!(win_next(&mut browser), "well/2");
}

#[test]
fn a_change_that_no_event_told_of_is_kept_too() {
    let (mut browser, _home) = opened_game("");
    browser.eval(&format!("localStorage['{SETTINGS}'] = 'music = 20 # mine'"));
    browser.press_each("ArrowDown Enter ArrowLeft");
    until_stored(&mut browser, SETTINGS, "volume = 60");
    until_stored(&mut browser, SETTINGS, "music = 20 # mine");
}

#[test]
fn a_save_that_fails_is_tried_again() {
    let (mut browser, _home) = opened_game(
        "window.failures = 0; window.isFull = true; const { setItem } = Storage.prototype; \
         Storage.prototype.setItem = function (...all) { if (isFull) throw new Error(++failures); setItem.apply(this, all) }",
    );
    win_next(&mut browser);
    browser.until("failures > 0 && localStorage.length == 0");
    browser.eval("isFull = false");
    until_stored(&mut browser, PROGRESS, "one");
    browser.until("Object.keys(localStorage).some((key) => key.includes('best-'))");
}

#[test]
fn storage_that_cant_be_read_at_first_is_read_later_and_not_set_aside() {
    let (mut browser, _home) = opened_game(&format!(
        "window.real = localStorage; real['{PROGRESS}'] = '[won.one]'; real['{SETTINGS}'] = 'music = 20'; window.isLocked = true; \
         Object.defineProperty(window, 'localStorage', {{ get() {{ if (isLocked) throw new Error(); return real }} }})"
    ));
    browser.press_each("ArrowDown Enter ArrowLeft Escape ArrowUp");
    browser.eval("isLocked = false");
    until_stored(&mut browser, SETTINGS, "volume = 60");
    until_stored(&mut browser, SETTINGS, "music = 20");
    assert_eq!(browser.eval("localStorage.length"), 2);
    assert_eq!(win_next(&mut browser), "two");
}

#[test]
fn each_damaged_text_gets_a_backup_of_its_own_and_a_newer_one_is_left_alone() {
    let (mut browser, home) = opened_game("");
    for number in [1, 2] {
        browser.eval(&format!(
            "localStorage['{PROGRESS}'] = 'rubbish {number}'; localStorage['{SETTINGS}'] = 'version = 99'"
        ));
        browser.open(&home.path("game.html"));
        until_stored(&mut browser, &format!("{PROGRESS}.damaged-{number}"), &format!("rubbish {number}"));
    }
    browser.press_each("ArrowDown Enter ArrowLeft Escape ArrowUp");
    win_next(&mut browser);
    until_stored(&mut browser, PROGRESS, "one");
    until_stored(&mut browser, &format!("{PROGRESS}.damaged-1"), "rubbish 1");
    assert_eq!(browser.eval(&format!("localStorage['{SETTINGS}']")), "version = 99");
}

#[test]
fn a_keyboard_layout_that_was_learnt_is_known_after_a_reload() {
    let (mut browser, home) = opened(|_| {});
    browser.press("KeyY");
    until_stored(&mut browser, "boxhop/keyboard.toml", "y = \"z\"");
    let stored: toml::Table = browser.eval("localStorage['boxhop/keyboard.toml']").as_str().unwrap().parse().unwrap();
    assert_eq!(stored, include_str!("../stored/v3/keyboard.toml").parse::<toml::Table>().unwrap());
    browser.open(&home.path("game.html"));
    browser.until_screen("playing");
    // With Ctrl held, the page can't learn what the key types.
    browser.key_with("keyDown", "KeyY", 2);
    until_holding(&mut browser, Buttons::JUMP);
}
