//! The page on a touch screen.

use boxhop::engine::{Input, Key, Medium, Rect, Viewport};
use boxhop::format::LevelName;
use boxhop::glam::{Vec2, vec2};
use boxhop::screens::{App, PageLayout};

use super::*;
use crate::common::player::Player;

/// The size of each phone in CSS pixels, with how many of its own pixels make one of those.
const PHONES: [([u32; 2], u32); 7] = [
    ([750, 340], 3),
    ([375, 553], 2),
    ([390, 390], 3),
    ([390, 219], 1),
    ([320, 454], 2),
    ([390, 844], 1),
    ([844, 390], 2),
];
/// The CSS pixels in one unit of the game's picture, on all those phones. It makes a letter 12 pixels high.
const UNIT: f32 = 1.5;

/// A copy of the game that runs in the test, to find where the page has drawn each word. A tap in the browser hits the
/// word only if the page uses the size of unit that is assumed here.
struct LocalCopy {
    player: Player,
    viewport: Viewport,
}

impl LocalCopy {
    /// Starts the text `level` as a page of this `size` in CSS pixels would.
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

    /// Taps the first text that is `label`, both in this copy and in the `browser`. In the browser, the tap is `miss`
    /// CSS pixels off centre.
    fn tap(&mut self, browser: &mut Browser, label: &str, miss: Vec2) {
        let text = self.player.texts_in(self.viewport).into_iter().find(|text| text.text == label).expect(label);
        assert!(text.scale >= 1.0);
        self.player.send(Input::MouseMoved(text.area().centre())).tap(&[Key::Mouse]);
        browser.tap(text.area().centre() * UNIT + miss);
    }
}

/// Exports the text `level`, and opens its page on a phone. Returns when play has begun.
fn open_on_phone(level: &str, (size, ratio): ([u32; 2], u32)) -> (Browser, Home) {
    let home = Home::new();
    home.write("level.txt", level);
    let page = export(&home, "level.txt");
    let mut browser = Browser::start(&home);
    browser.emulate_phone(size, ratio);
    browser.open(&page);
    browser.wait_for_screen("playing");
    (browser, home)
}

/// Turns the browser into another phone, waits for the page to adapt, and returns the new size in CSS pixels.
fn resize(browser: &mut Browser, (size, ratio): ([u32; 2], u32)) -> Vec2 {
    browser.emulate_phone(size, ratio);
    browser.wait_until(&format!("innerWidth == {} && innerHeight == {}", size[0], size[1]));
    browser.wait_frames(3);
    vec2(size[0] as f32, size[1] as f32)
}

#[test]
fn the_stick_has_eight_equal_sectors() {
    let room = text("", &format!("{0} {0} {1}@{1} {2}", ".".repeat(9), ".".repeat(4), "#".repeat(9)));
    let (mut browser, _home) = open_on_phone(&room, PHONES[3]);
    let stick = browser.element_area("stick");
    let [left, right, up, down] = [Buttons::LEFT, Buttons::RIGHT, Buttons::UP, Buttons::DOWN];
    let sectors = [right, right | up, up, left | up, left, left | down, down, right | down];
    browser.touch_at("touchStart", &[stick.centre()]);
    // Each sector differs from the one before, so buttons that are left over from that can't pass the test.
    for (off_centre, reach) in [(0.0, 0.8), (-20.0, 0.5), (20.0, 1.0)] {
        for (number, held) in sectors.into_iter().enumerate() {
            let way = Vec2::from_angle(-(45.0 * number as f32 + off_centre).to_radians());
            browser.touch_at("touchMove", &[stick.centre() + way * reach * stick.size() / 2.0]);
            wait_until_holding(&mut browser, held);
        }
    }
    browser.touch_at("touchMove", &[stick.centre()]);
    wait_until_holding(&mut browser, Buttons::NONE);
}

#[test]
fn at_every_size_the_menus_answer_to_a_tap_that_is_20_pixels_off() {
    let level = sample_level("");
    let (mut browser, _home) = open_on_phone(&level, PHONES[0]);
    browser.touch_controls("touchStart", &["stick"]);
    wait_until_holding(&mut browser, Buttons::RIGHT);
    browser.touch_controls("touchEnd", &[]);
    for (number, phone) in PHONES.into_iter().enumerate() {
        let mut local_copy = LocalCopy::new(&level, resize(&mut browser, phone));
        let pause = browser.element_area("pause").centre();
        browser.tap(pause);
        browser.wait_for_screen("paused");
        local_copy.player.tap(&[Key::Escape]);
        local_copy.tap(&mut browser, "Settings", vec2(0.0, -20.0));
        browser.wait_for_screen("settings");
        local_copy.tap(&mut browser, "<", vec2(19.0, 19.0));
        let volume = 60 - 10 * number;
        browser.wait_until(&format!("!!localStorage['boxhop/settings.toml']?.includes('volume = {volume}\\n')"));
        let has_pages = local_copy.player.texts_in(local_copy.viewport).iter().any(|text| text.text == "×");
        local_copy.tap(&mut browser, if has_pages { "×" } else { "Back" }, Vec2::ZERO);
        local_copy.tap(&mut browser, "Resume", vec2(0.0, 20.0));
        browser.wait_for_screen("playing");
        assert!(buttons_so_far(&mut browser).contains(&Buttons::RIGHT), "the run was lost at {phone:?}");
    }
}

/// Returns the smallest rectangle around all the pixels of the canvas that have this colour, in CSS pixels.
fn area_of_color(browser: &mut Browser, [red, green, blue]: [u8; 3]) -> Rect {
    let script = format!(
        "{{ const {{ data, width }} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height); \
         const [min, max, scale] = [[1e9, 1e9], [0, 0], canvas.clientWidth / width]; \
         for (let at = 0; at < data.length; at += 4) \
         if (data[at] == {red} && data[at + 1] == {green} && data[at + 2] == {blue}) \
         [at / 4 % width, Math.floor(at / 4 / width)].forEach((pixel, axis) => {{ \
         min[axis] = Math.min(min[axis], pixel * scale); max[axis] = Math.max(max[axis], (pixel + 1) * scale) }}); \
         ({{ min, max }}) }}"
    );
    serde_json::from_value(browser.eval(&script)).unwrap()
}

#[test]
fn at_every_size_the_controls_are_apart_and_cover_neither_the_player_nor_a_sign() {
    // The player and the sign's letters have this colour, and nothing else has once the level's name has gone.
    let settings = "name = ''\npalette = 'mine'\npalettes.mine = { like = 'plain', guy = '#ff00ff' }\ntuning.dash = true\n\
                    legend.s = { kind = 'sign', text = 'Hold the stick to run, and tap to jump.' }";
    let sky = ". ".repeat(30);
    let air = ".".repeat(70);
    for row in [format!("@{air}"), format!("{air}@"), format!("@s{air}")] {
        let has_a_sign = row.contains('s');
        let (mut browser, _home) =
            open_on_phone(&text(settings, &format!("{sky} {row} {}", "#".repeat(row.len()))), PHONES[0]);
        for phone in PHONES {
            let screen = Rect { min: Vec2::ZERO, max: resize(&mut browser, phone) };
            let controls = ["stick", "jump", "dash", "rewind", "pause"].map(|id| browser.element_area(id));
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
                    "{{ const scale = canvas.width / canvas.clientWidth, [x, y, width, height] = {:?}.map((length) => length * scale); \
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
    let (mut browser, _home) = open_sample_level(|browser| {
        browser.emulate_phone([390, 219], 1);
        browser.run_before_page("localStorage['boxhop/settings.toml'] = \"[keys]\\nleft = [{ pad = 'south' }]\\njump = [{ pad = 'right' }]\"");
    });
    browser.touch_controls("touchStart", &["jump"]);
    wait_until_holding(&mut browser, Buttons::JUMP);
    browser.touch_controls("touchEnd", &[]);
    browser.touch_controls("touchStart", &["stick"]);
    wait_until_holding(&mut browser, Buttons::RIGHT);
}
