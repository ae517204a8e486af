//! Menus and signs on screens of every size, worked by the mouse, its wheel and a finger.

use boxhop::engine::{Drawable, Rect};
use boxhop::glam::{IVec2, Vec2};
use boxhop::screens::PageLayout;

use super::*;

/// The least size of a button for a finger, in picture units. That is 44 CSS pixels, with 1.5 of those to a unit.
const FINGER: f32 = 44.0 / 1.5;
/// The sizes of some phone screens, in CSS pixels.
const PHONES: [[f32; 2]; 6] =
    [[750.0, 340.0], [375.0, 553.0], [390.0, 390.0], [390.0, 219.0], [320.0, 454.0], [390.0, 844.0]];

/// A screen to play on.
#[derive(Clone, Copy, Debug)]
struct Device {
    viewport: Viewport,
    is_a_phone: bool,
}

/// Lists a device for each of [`PHONES`].
fn phones() -> impl Iterator<Item = Device> {
    let viewport = |size: [f32; 2]| Viewport { size: (Vec2::from(size) / 1.5).round(), medium: Medium::Pixels };
    PHONES.into_iter().map(move |size| Device { viewport: viewport(size), is_a_phone: true })
}

/// Lists the default and the smallest window and terminal, and each phone.
fn devices() -> impl Iterator<Item = Device> {
    let others = [
        Viewport::WINDOW,
        Viewport { size: vec2(480.0, 270.0), medium: Medium::Pixels },
        Viewport { size: vec2(640.0, 384.0), medium: Medium::Glyphs },
        Viewport { size: vec2(480.0, 256.0), medium: Medium::Blocks },
    ];
    others.into_iter().map(|viewport| Device { viewport, is_a_phone: false }).chain(phones())
}

/// A player who sees only what is on one device's screen.
struct User {
    player: Player,
    device: Device,
}

impl User {
    /// Sets the game up for `device`. A phone gets touch controls and menus of buttons.
    fn new(mut player: Player, device: Device) -> Self {
        if device.is_a_phone {
            player.model = player.model.take().map(App::in_browser);
            player.model().set_page_layout(PageLayout { min_button_size: Some(FINGER), ..PageLayout::default() });
            player.model().set_touch_mode(true);
        }
        player.send(Input::Resized(device.viewport));
        Self { player, device }
    }

    /// Lists the lines of text that are on the device's screen.
    fn texts(&mut self) -> Vec<Text> {
        self.player.texts_in(self.device.viewport)
    }

    /// Returns the centre of the topmost text that begins with `start`.
    fn find(&mut self, start: &str) -> Option<Vec2> {
        self.texts().into_iter().rfind(|text| text.text.starts_with(start)).map(|text| text.area().centre())
    }

    /// Moves the pointer to `point`, and clicks there.
    fn click_at(&mut self, point: Vec2) -> &mut Self {
        self.player.send(Input::MouseMoved(point)).tap(&[Key::Mouse]);
        self
    }

    /// Clicks the arrows that turn the pages until a text that begins with `start` is showing, and returns its centre.
    #[track_caller]
    fn scroll_to(&mut self, start: &str) -> Vec2 {
        for arrow in ["▼", "▲"] {
            for _ in 0..20 {
                match (self.find(start), self.find(arrow)) {
                    (Some(point), _) => return point,
                    (None, Some(arrow)) => _ = self.click_at(arrow),
                    (None, None) => break,
                }
            }
        }
        let texts = self.texts();
        panic!("no `{start}` on {:?}: {texts:?}", self.device);
    }

    /// Clicks the text that begins with `start`, first turning to its page if necessary.
    #[track_caller]
    fn click(&mut self, start: &str) -> &mut Self {
        let point = self.scroll_to(start);
        self.click_at(point)
    }

    /// Returns all the words of the menu, from this page to its last. It checks that no text is off the screen or
    /// overlaps other text.
    #[track_caller]
    fn read_all(&mut self) -> String {
        let mut words = Vec::new();
        let mut last_page = Vec::new();
        loop {
            let shapes = self.player.model().view(self.device.viewport, 1.0).shapes;
            // The menu's frame is the last rectangle that has the opacity of a text box.
            let frame = shapes.iter().rposition(|shape| matches!(shape, Drawable::Rect(_, color) if color.0[3] == 215));
            let texts = shapes[frame.unwrap()..].iter().filter_map(|shape| match shape {
                Drawable::Text(text) => Some((text.text.clone(), letters(text))),
                _ => None,
            });
            let texts = Vec::from_iter(texts);
            if texts == last_page {
                return words.join(" ");
            }
            let screen = self.device.viewport.area().grown(0.01);
            for (number, (text, area)) in texts.iter().enumerate() {
                assert!(screen.contains(area.min) && screen.contains(area.max), "`{text}` is off {:?}", self.device);
                let covered = texts[..number].iter().find(|(_, other)| other.overlaps(*area));
                assert_eq!(covered, None, "`{text}` on {:?}", self.device);
                words.extend(text.split_whitespace().map(String::from));
            }
            last_page = texts;
            self.player.tap(&[Key::PageDown]);
        }
    }
}

/// Returns the part of a text's area that its letters cover, without the blank space above and below them.
fn letters(text: &Text) -> Rect {
    text.area().part(0.0, 0.25, 1.0, 0.5)
}

/// Starts at the title screen of a game of one world, whose levels have these `names`.
fn game(names: &[String], ending: &str) -> Player {
    let level = |(index, name): (usize, &String)| CampaignLevel {
        key: index.to_string(),
        name: LevelName::new("mine.txt"),
        world: 0,
        level: start(&format!("+++\nname = '{name}'\n+++\n{LEVEL}")).level().clone(),
        ghost: "5\n30,R".parse().unwrap(),
    };
    Player::at_title_of(Campaign {
        levels: names.iter().enumerate().map(level).collect(),
        outline: GameOutline { ending: ending.into(), ..outline(&["All"]) },
        ..Campaign::default()
    })
}

#[test]
fn every_menu_can_be_read_whole_and_worked_by_clicks_alone_on_every_screen() {
    for device in devices() {
        let mut user = User::new(Player::at_title(), device);
        user.read_all();
        let settings = user.click("Settings").read_all();
        assert!(["Volume", "70%", "(assist)", "flashes"].iter().all(|word| settings.contains(word)), "{settings}");
        let controls = user.click("Controls").read_all();
        assert!(["Backspace", "LeftShoulder", "Reset all"].iter().all(|word| controls.contains(word)), "{controls}");
        user.click("Reset all");
        // The key "Backspace" also begins with "Back", so the row is looked for by its whole text.
        let back = user.texts().into_iter().rfind(|text| text.text == "Back").map(|text| text.area().centre());
        match back {
            Some(point) => user.click_at(point),
            None => user.click("▼").click("Back"),
        };
        user.player.is_at("settings");
        user.click("Back").click("Play").read_all();
        user.click("Level 0").player.is_at("playing").tap(&[Escape]);
        user.read_all();
        user.click("Resume").player.win();
        assert!(user.read_all().contains("deaths 0"), "{device:?}");
        assert!(user.click("Levels").read_all().contains("1/1"), "{device:?}");
    }
}

#[test]
fn on_a_phone_a_tap_within_21_pixels_of_a_label_chooses_its_row() {
    for device in phones() {
        for miss in [-21.0, 9.0, 21.0] {
            let mut user = User::new(Player::in_first_level(), device);
            user.player.hold(Right, 3).tap(&[Escape]);
            let resume = user.scroll_to("Resume");
            assert_eq!(user.click_at(resume + vec2(0.0, miss / 1.5)).player.is_at("playing").inputs(), "3R ");
        }
    }
}

#[test]
fn the_arrows_of_a_setting_and_of_the_worlds_answer_to_clicks() {
    for device in devices() {
        let mut user = User::new(Player::at_title(), device);
        let row = user.click("Settings").scroll_to("Volume");
        let arrow = |user: &mut User, mark: &str| {
            let is_arrow_in_row = |text: &Text| text.text == mark && (text.area().centre().y - row.y).abs() < 8.0;
            user.texts().into_iter().filter(is_arrow_in_row).find(|text| text.at.x > row.x).unwrap().area().centre()
        };
        let less = arrow(&mut user, "<");
        let more = arrow(&mut user, ">");
        assert_eq!(
            user.click_at(less).click_at(less).click("Volume").player.saved_preferences().volume,
            50,
            "{device:?}"
        );
        for _ in 0..9 {
            user.click_at(more);
        }
        assert_eq!(user.player.saved_preferences().volume, 100);

        user.click("Back").click("Play").click("<");
        assert!(user.find("Night").is_some(), "{device:?}");
        let next = user.texts().into_iter().find(|text| text.text == ">").unwrap().area().centre();
        assert!(user.click_at(next).find("Meadow").is_some(), "{device:?}");
    }
}

#[test]
fn the_wheel_changes_a_number_moves_the_cursor_or_turns_a_long_lists_page() {
    let mut player = Player::at_title();
    player.click("Settings").click("Music").send(Input::Wheel(1)).send(Input::Wheel(1)).send(Input::Wheel(-1));
    assert_eq!(player.saved_preferences().music, 60);
    player.send(Input::MouseMoved(Vec2::ONE)).send(Input::Wheel(1)).sees("> Full screen");
    for _ in 0..5 {
        player.send(Input::Wheel(-1));
    }
    player.sees("> Volume");

    let names = Vec::from_iter((0..40).map(|number| format!("Cave {number}")));
    let mut player = game(&names, "");
    assert!(!player.tap(&[Enter]).text().contains("Cave 20"));
    player.send(Input::Wheel(1)).sees("Cave 20").send(Input::Wheel(-1)).sees("> Cave 0");
}

#[test]
fn a_swipe_turns_the_page_or_the_world() {
    let small = phones().nth(3).unwrap();
    let mut user = User::new(Player::at_title(), small);
    user.click("Play").player.send(Input::Swipe(IVec2::NEG_X));
    assert!(user.find("Dusk").is_some());
    assert!(user.click("Back").click("Settings").find("Back").is_none());
    user.player.send(Input::Swipe(IVec2::NEG_Y));
    assert!(user.find("Back").is_some());
    user.click("×").player.is_at("title");
}

#[test]
fn long_level_names_are_shown_whole() {
    let names = ["north", "south"].map(|end| format!("The very long and winding road that leads at last to the {end}"));
    for device in devices() {
        let mut user = User::new(game(&names, ""), device);
        user.player.tap(&[Enter, Enter]).win().tap(&[Escape]);
        user.scroll_to("The very");
        let words = user.read_all();
        assert!(names.iter().all(|name| words.contains(name)), "{device:?}: {words}");
    }
}

#[test]
fn every_line_of_a_long_ending_is_shown_before_the_title_comes_back() {
    for count in [16, 60] {
        let lines = Vec::from_iter((0..count).map(|number| format!("Verse{number}: and so it went on and on.")));
        for device in devices() {
            let mut user = User::new(game(&["Last".into()], &lines.join("\n")), device);
            user.player.tap(&[Enter, Enter]).win().tap(&[Enter]).is_at("ending");
            let mut seen = Vec::new();
            while user.player.model().screen_name() == "ending" {
                seen.extend(user.texts().into_iter().filter(|text| text.text.starts_with("Verse")));
                user.player.tap(&[Enter]);
            }
            assert_eq!(seen.len(), count, "{device:?}");

            user.player.tap(&[Enter, Enter]).win().tap(&[Enter]);
            assert!(user.read_all().contains("Thank you"));
        }
    }
}

#[test]
fn a_sign_or_a_director_never_covers_the_player() {
    let words = "Mind the gap, and keep well away from the edge of the platform.";
    let legend = format!(
        "legend.s = {{ kind = 'sign', text = '{words}' }}\nlegend.D = {{ kind = 'director', script = ['say {words}', 'wait 99'] }}"
    );
    for (speaker, rows_above) in [('s', 0), ('s', 2), ('s', 30), ('D', 1), ('D', 3)] {
        let sky = ".\n".repeat(rows_above);
        let ground = format!("{}\n", "#".repeat(60)).repeat(30);
        let level = format!("+++\n{legend}\n+++\n{sky}{:.>21}{speaker}\n{ground}", "@");
        for device in devices() {
            let mut user = User::new(Player::in_single_level(&level), device);
            let mut view_state = boxhop::show::ViewState::new(&start(&level));
            user.player.send(Input::Press(Char('z')));
            for _ in 0..40 {
                let state = user.player.wait(1).model().state().unwrap().clone();
                view_state.update(&state, &[]);
                let guy = view_state.transform(&state, device.viewport, 1.0).rect(state.guy().body().rect());
                let texts = user.texts();
                let first = texts.iter().position(|text| text.text.starts_with("Mind"));
                let last = texts.iter().position(|text| text.text.ends_with("platform."));
                assert!(state.tick() > 3 || state.tick() < 2 || first.is_some(), "{device:?}");
                if let Some((first, last)) = first.zip(last) {
                    assert!(!texts[first..=last].iter().any(|text| letters(text).overlaps(guy)), "{device:?} {level}");
                }
            }
        }
    }
}

#[test]
fn a_sign_that_is_too_long_for_the_screen_is_shown_a_part_at_a_time() {
    let words = Vec::from_iter((100..200).map(|number| format!("w{number}")));
    let level = format!("+++\nlegend.s = {{ kind = 'sign', text = '{}' }}\n+++\n@s\n##", words.join(" "));
    let mut user = User::new(Player::in_single_level(&level), phones().nth(3).unwrap());
    let mut seen = String::new();
    for _ in 0..60 {
        user.player.wait(60);
        seen.extend(user.texts().into_iter().map(|text| text.text));
    }
    assert_eq!(words.iter().find(|word| !seen.contains(*word)), None);
}

#[test]
fn a_sign_names_the_touch_controls_as_soon_as_they_are_in_use() {
    let mut player = Player::in_single_level("+++\nlegend.s = { kind = 'sign', text = 'press {jump}' }\n+++\n@s\n##");
    player.sees("press Space").model().set_touch_mode(true);
    player.sees("press JUMP").model().set_touch_mode(false);
    player.sees("press Space");
}

#[test]
fn esc_on_the_last_win_leads_to_the_ending() {
    game(&["Last".into()], "Home again.").tap(&[Enter, Enter]).win().tap(&[Escape]).sees("Home again.");
}
