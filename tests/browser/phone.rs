//! The page on a touch screen.

use boxhop::engine::{Input, Key, Medium, Rect, Viewport};
use boxhop::format::LevelName;
use boxhop::glam::{Vec2, vec2};
use boxhop::screens::{App, PageLayout};

use super::*;
use crate::common::player::Player;

/// In CSS pixels, each with a ratio of the screen's own pixels to those.
const PHONES: [([u32; 2], u32); 7] = [
    ([750, 340], 3),
    ([375, 553], 2),
    ([390, 390], 3),
    ([390, 219], 1),
    ([320, 454], 2),
    ([390, 844], 1),
    ([844, 390], 2),
];
/// CSS pixels to a unit on all of those, which makes a letter 12 high.
const UNIT: f32 = 1.5;

/// The same game with no browser, which shows where the page has written each word. A tap finds the word only if the
/// page's units have the size that is assumed here.
struct Twin {
    player: Player,
    viewport: Viewport,
}

impl Twin {
    fn new(level: &str, size: Vec2) -> Self {
        let level = boxhop::start(level).unwrap().level().clone();
        let mut app = App::for_level(Default::default(), LevelName::new("level.txt"), level, None).in_browser();
        let viewport = Viewport { size: (size / UNIT).round(), medium: Medium::Pixels };
        app.set_touch_mode(true);
        app.set_page_layout(PageLayout {
            min_button_size: Some(44.0 * (viewport.size / size).max_element()),
            ..Default::default()
        });
        let mut player = Player { model: Some(app) };
        player.send(Input::Resized(viewport));
        Self { player, viewport }
    }

    /// Taps the first text that is `label`, off its middle by `miss` CSS pixels, here and in the `browser`.
    fn tap(&mut self, browser: &mut Browser, label: &str, miss: Vec2) {
        let text = self.player.texts_in(self.viewport).into_iter().find(|text| text.text == label).expect(label);
        assert!(text.scale >= 1.0);
        self.player.send(Input::MouseMoved(text.area().centre())).tap(&[Key::Mouse]);
        browser.tap(text.area().centre() * UNIT + miss);
    }
}

fn on_a_phone(level: &str, (size, ratio): ([u32; 2], u32)) -> (Browser, Home) {
    let home = Home::new();
    home.write("level.txt", level);
    let (page, mut browser) = (export(&home, "level.txt"), Browser::start(&home));
    browser.be_a_phone(size, ratio);
    browser.open(&page);
    browser.until_screen("playing");
    (browser, home)
}

fn resize(browser: &mut Browser, (size, ratio): ([u32; 2], u32)) -> Vec2 {
    browser.be_a_phone(size, ratio);
    browser.until(&format!("innerWidth == {} && innerHeight == {}", size[0], size[1]));
    browser.frames(3);
    vec2(size[0] as f32, size[1] as f32)
}

#[test]
fn the_stick_has_eight_equal_sectors() {
    let room = text("", &format!("{0} {0} {1}@{1} {2}", ".".repeat(9), ".".repeat(4), "#".repeat(9)));
    let (mut browser, _home) = on_a_phone(&room, PHONES[3]);
    let stick = browser.area("stick");
    let [left, right, up, down] = [Buttons::LEFT, Buttons::RIGHT, Buttons::UP, Buttons::DOWN];
    let sectors = [right, right | up, up, left | up, left, left | down, down, right | down];
    browser.touch_at("touchStart", &[stick.centre()]);
    // Each differs from the last, so a stale one is never taken for it.
    for (off_centre, reach) in [(0.0, 0.8), (-20.0, 0.5), (20.0, 1.0)] {
        for (number, held) in sectors.into_iter().enumerate() {
            let way = Vec2::from_angle(-(45.0 * number as f32 + off_centre).to_radians());
            browser.touch_at("touchMove", &[stick.centre() + way * reach * stick.size() / 2.0]);
            until_holding(&mut browser, held);
        }
    }
    browser.touch_at("touchMove", &[stick.centre()]);
    until_holding(&mut browser, Buttons::NONE);
}

#[test]
fn at_every_size_the_menus_answer_to_a_tap_that_is_20_pixels_off() {
    let level = level("");
    let (mut browser, _home) = on_a_phone(&level, PHONES[0]);
    browser.touch("touchStart", &["stick"]);
    until_holding(&mut browser, Buttons::RIGHT);
    browser.touch("touchEnd", &[]);
    for (number, phone) in PHONES.into_iter().enumerate() {
        let mut twin = Twin::new(&level, resize(&mut browser, phone));
        let pause = browser.area("pause").centre();
        browser.tap(pause);
        browser.until_screen("paused");
        twin.player.tap(&[Key::Escape]);
        twin.tap(&mut browser, "Settings", vec2(0.0, -20.0));
        browser.until_screen("settings");
        twin.tap(&mut browser, "<", vec2(19.0, 19.0));
        let volume = 60 - 10 * number;
        browser.until(&format!("!!localStorage['boxhop/settings.toml']?.includes('volume = {volume}\\n')"));
        let has_pages = twin.player.texts_in(twin.viewport).iter().any(|text| text.text == "×");
        twin.tap(&mut browser, if has_pages { "×" } else { "Back" }, Vec2::ZERO);
        twin.tap(&mut browser, "Resume", vec2(0.0, 20.0));
        browser.until_screen("playing");
        assert!(buttons(&mut browser).contains(&Buttons::RIGHT), "the run was lost at {phone:?}");
    }
}

/// The box round all of the canvas that has this colour, in CSS pixels.
fn area_of_color(browser: &mut Browser, [red, green, blue]: [u8; 3]) -> Rect {
    let script = format!(
        "{{ const {{ data, width }} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height); \
         const [min, max, scale] = [[1e9, 1e9], [0, 0], canvas.clientWidth / width]; \
         for (let at = 0; at < data.length; at += 4) \
         if (data[at] == {red} && data[at + 1] == {green} && data[at + 2] == {blue}) \
         [at / 4 % width, Math.floor(at / 4 / width)].forEach((it, axis) => {{ \
         min[axis] = Math.min(min[axis], it * scale); max[axis] = Math.max(max[axis], (it + 1) * scale) }}); \
         ({{ min, max }}) }}"
    );
    serde_json::from_value(browser.eval(&script)).unwrap()
}

#[test]
fn at_every_size_the_controls_are_apart_and_cover_neither_the_player_nor_a_sign() {
    // The player and the sign's letters have this colour, and nothing else has once the level's name has gone.
    let settings = "name = ''\npalette = 'mine'\npalettes.mine = { like = 'plain', guy = '#ff00ff' }\ntuning.dash = true\n\
                    legend.s = { kind = 'sign', text = 'Hold the stick to run, and tap to jump.' }";
    let (sky, air) = (". ".repeat(30), ".".repeat(70));
    for row in [format!("@{air}"), format!("{air}@"), format!("@s{air}")] {
        let has_a_sign = row.contains('s');
        let (mut browser, _home) =
            on_a_phone(&text(settings, &format!("{sky} {row} {}", "#".repeat(row.len()))), PHONES[0]);
        for phone in PHONES {
            let screen = Rect { min: Vec2::ZERO, max: resize(&mut browser, phone) };
            let controls = ["stick", "jump", "dash", "rewind", "pause"].map(|id| browser.area(id));
            for (number, control) in controls.iter().enumerate() {
                assert!(control.size().min_element() >= 44.0 && screen.contains(control.min), "{phone:?}");
                assert!(screen.contains(control.max), "{phone:?}");
                assert!(!controls[..number].iter().any(|other| other.overlaps(*control)), "{phone:?} {controls:?}");
            }
            let level_height = browser.eval("measurePage(1).panel_top ?? innerHeight").as_f64().unwrap();
            assert!(level_height >= 219.0, "{phone:?}");

            let seen = area_of_color(&mut browser, [255, 0, 255]);
            assert!(seen.size().min_element() >= 10.0 && f64::from(seen.max.y) <= level_height, "{phone:?} {seen:?}");
            if has_a_sign {
                assert!(seen.size().x > 150.0, "{phone:?} {seen:?}");
            }
            for control in controls {
                let covered = format!(
                    "{{ const scale = canvas.width / canvas.clientWidth, [x, y, width, height] = {:?}.map((it) => it * scale); \
                     new Uint32Array(canvas.getContext('2d').getImageData(x, y, width, height).data.buffer).includes(0xffff00ff) }}",
                    [control.min.x, control.min.y, control.size().x, control.size().y]
                );
                assert_eq!(browser.eval(&covered), false, "{phone:?} {control:?}");
            }
        }
    }
}

#[test]
fn touch_buttons_keep_their_meaning_when_the_pads_are_rebound() {
    let (mut browser, _home) = opened(|browser| {
        browser.be_a_phone([390, 219], 1);
        browser.prepare("localStorage['boxhop/settings.toml'] = \"[keys]\\nleft = [{ pad = 'south' }]\\njump = [{ pad = 'right' }]\"");
    });
    browser.touch("touchStart", &["jump"]);
    until_holding(&mut browser, Buttons::JUMP);
    browser.touch("touchEnd", &[]);
    browser.touch("touchStart", &["stick"]);
    until_holding(&mut browser, Buttons::RIGHT);
}
