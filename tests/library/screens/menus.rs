//! Menus and signs on screens of every size, worked by the mouse, its wheel and a finger.

use boxhop::engine::{Drawable, Rect};
use boxhop::glam::{IVec2, Vec2};
use boxhop::screens::PageLayout;

use super::*;

/// 44 CSS pixels, where a unit is 1.5 of them.
const FINGER: f32 = 44.0 / 1.5;
const PHONES: [[f32; 2]; 6] =
    [[750.0, 340.0], [375.0, 553.0], [390.0, 390.0], [390.0, 219.0], [320.0, 454.0], [390.0, 844.0]];

#[derive(Clone, Copy, Debug)]
struct Device {
    viewport: Viewport,
    is_a_phone: bool,
}

fn phones() -> impl Iterator<Item = Device> {
    let viewport = |size: [f32; 2]| Viewport { size: (Vec2::from(size) / 1.5).round(), medium: Medium::Pixels };
    PHONES.into_iter().map(move |size| Device { viewport: viewport(size), is_a_phone: true })
}

/// The usual and the smallest window and terminal, and each phone.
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
    fn new(mut player: Player, device: Device) -> Self {
        if device.is_a_phone {
            player.model = player.model.take().map(App::in_browser);
            player.model().set_page_layout(PageLayout { min_button_size: Some(FINGER), ..PageLayout::default() });
            player.model().set_touch_mode(true);
        }
        player.send(Input::Resized(device.viewport));
        Self { player, device }
    }

    fn texts(&mut self) -> Vec<Text> {
        self.player.texts_in(self.device.viewport)
    }

    fn find(&mut self, start: &str) -> Option<Vec2> {
        self.texts().into_iter().rfind(|text| text.text.starts_with(start)).map(|text| text.area().centre())
    }

    fn click_at(&mut self, point: Vec2) -> &mut Self {
        self.player.send(Input::MouseMoved(point)).tap(&[Key::Mouse]);
        self
    }

    /// Turns the pages, by clicks, until the text shows.
    #[track_caller]
    fn reach(&mut self, start: &str) -> Vec2 {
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

    #[track_caller]
    fn click(&mut self, start: &str) -> &mut Self {
        let point = self.reach(start);
        self.click_at(point)
    }

    /// All the words of the menu, from this page to its last. Each page's letters must be on the screen and apart.
    #[track_caller]
    fn read_all(&mut self) -> String {
        let (mut words, mut last_page) = (Vec::new(), Vec::new());
        loop {
            let shapes = self.player.model().view(self.device.viewport, 1.0).shapes;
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

/// The part of a text's area that has ink.
fn letters(text: &Text) -> Rect {
    text.area().part(0.0, 0.25, 1.0, 0.5)
}

/// At the title of a game of one world.
fn game(names: &[String], ending: &str) -> Player {
    let course = |(index, name): (usize, &String)| CampaignLevel {
        key: index.to_string(),
        name: LevelName::new("mine.txt"),
        world: 0,
        level: start(&format!("+++\nname = '{name}'\n+++\n{LEVEL}")).level().clone(),
        ghost: "5\n30,R".parse().unwrap(),
    };
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(Box::new(Campaign {
        levels: names.iter().enumerate().map(course).collect(),
        outline: GameOutline { ending: ending.into(), ..outline(&["All"]) },
        ..Campaign::default()
    })));
    Player { model: Some(app) }
}

#[test]
fn every_menu_can_be_read_whole_and_worked_by_clicks_alone_on_every_screen() {
    for device in devices() {
        let mut user = User::new(Player::new(), device);
        user.read_all();
        let settings = user.click("Settings").read_all();
        assert!(["Volume", "70%", "(assist)", "flashes"].iter().all(|it| settings.contains(it)), "{settings}");
        let controls = user.click("Controls").read_all();
        assert!(["Backspace", "LeftShoulder", "Reset all"].iter().all(|it| controls.contains(it)), "{controls}");
        user.click("Reset all");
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
            let mut user = User::new(Player::playing(), device);
            user.player.hold(Right, 3).tap(&[Escape]);
            let resume = user.reach("Resume");
            assert_eq!(user.click_at(resume + vec2(0.0, miss / 1.5)).player.is_at("playing").inputs(), "3R ");
        }
    }
}

#[test]
fn the_arrows_of_a_setting_and_of_the_worlds_answer_to_clicks() {
    for device in devices() {
        let mut user = User::new(Player::new(), device);
        let row = user.click("Settings").reach("Volume");
        let arrow = |user: &mut User, mark: &str| {
            let is_it = |text: &Text| text.text == mark && (text.area().centre().y - row.y).abs() < 8.0;
            user.texts().into_iter().filter(is_it).find(|text| text.at.x > row.x).unwrap().area().centre()
        };
        let (less, more) = (arrow(&mut user, "<"), arrow(&mut user, ">"));
        assert_eq!(user.click_at(less).click_at(less).click("Volume").player.preferences().volume, 50, "{device:?}");
        assert_eq!((0..9).fold(&mut user, |user, _| user.click_at(more)).player.preferences().volume, 100);

        user.click("Back").click("Play").click("<");
        assert!(user.find("Night").is_some(), "{device:?}");
        let next = user.texts().into_iter().find(|text| text.text == ">").unwrap().area().centre();
        assert!(user.click_at(next).find("Meadow").is_some(), "{device:?}");
    }
}

#[test]
fn the_wheel_changes_a_number_moves_the_cursor_or_turns_a_long_lists_page() {
    let mut player = Player::new();
    player.click("Settings").click("Music").send(Input::Wheel(1)).send(Input::Wheel(1)).send(Input::Wheel(-1));
    assert_eq!(player.preferences().music, 60);
    player.send(Input::MouseMoved(Vec2::ONE)).send(Input::Wheel(1)).sees("> Full screen");
    (0..5).fold(&mut player, |player, _| player.send(Input::Wheel(-1))).sees("> Volume");

    let names = Vec::from_iter((0..40).map(|number| format!("Cave {number}")));
    let mut player = game(&names, "");
    assert!(!player.tap(&[Enter]).text().contains("Cave 20"));
    player.send(Input::Wheel(1)).sees("Cave 20").send(Input::Wheel(-1)).sees("> Cave 0");
}

#[test]
fn a_swipe_turns_the_page_or_the_world() {
    let small = phones().nth(3).unwrap();
    let mut user = User::new(Player::new(), small);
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
        user.reach("The very");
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
        let (sky, ground) = (".\n".repeat(rows_above), format!("{}\n", "#".repeat(60)).repeat(30));
        let level = format!("+++\n{legend}\n+++\n{sky}{:.>21}{speaker}\n{ground}", "@");
        for device in devices() {
            let mut user = User::new(Player::alone(&level), device);
            let mut stage = boxhop::show::ViewState::new(&start(&level));
            user.player.send(Input::Press(Char('z')));
            for _ in 0..40 {
                let state = user.player.wait(1).model().state().unwrap().clone();
                stage.update(&state, &[]);
                let guy = stage.transform(&state, device.viewport, 1.0).rect(state.guy().body().rect());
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
    let mut user = User::new(Player::alone(&level), phones().nth(3).unwrap());
    let mut seen = String::new();
    for _ in 0..60 {
        user.player.wait(60);
        seen.extend(user.texts().into_iter().map(|text| text.text));
    }
    assert_eq!(words.iter().find(|word| !seen.contains(*word)), None);
}

#[test]
fn a_sign_names_the_touch_controls_as_soon_as_they_are_in_use() {
    let mut player = Player::alone("+++\nlegend.s = { kind = 'sign', text = 'press {jump}' }\n+++\n@s\n##");
    player.sees("press Space").model().set_touch_mode(true);
    player.sees("press JUMP").model().set_touch_mode(false);
    player.sees("press Space");
}

#[test]
fn touch_controls_are_never_rebound() {
    let (jump, mut player) = (PadButton::South, Player::playing());
    player.tap(&[Escape]).click("Settings").click("Controls").tap(&[Key::Touch(jump), Key::Touch(jump)]);
    assert!(player.model().take_requests().is_empty());
    player.tap(&[Key::Pad(jump), Key::Pad(jump), Escape, Escape, Escape]);
    assert_eq!(player.hold(Key::Touch(jump), 2).hold(Key::Pad(jump), 1).inputs(), "2J 1L ");
}

#[test]
fn after_the_focus_comes_back_a_click_anywhere_or_a_move_key_resumes() {
    for y in (0..360).step_by(8) {
        let mut player = Player::playing();
        player.hold(Right, 3).send(Input::Interrupted).send(Input::MouseMoved(vec2(320.0, y as f32)));
        assert_eq!(player.is_at("paused").tap(&[Key::Mouse]).is_at("playing").inputs(), "3R ");
    }
    for (key, inputs) in [(Right, "2R "), (Char('a'), "2L "), (Up, "2J "), (Down, "2D "), (Space, "2 ")] {
        assert_eq!(Player::playing().send(Input::Interrupted).hold(key, 2).is_at("playing").inputs(), inputs);
    }
    let mut player = Player::playing();
    player.send(Input::ReportsKeyReleases(false)).send(Input::Interrupted).tap(&[Key::Alt]).is_at("paused");
    assert_eq!(player.tap(&[Right]).wait(2).inputs(), "2R ");
}

#[test]
fn a_jump_key_on_the_win_screen_doesnt_move_to_quit() {
    for key in [Up, Char('w'), Key::Pad(PadButton::Up)] {
        let mut player = Player::alone(LEVEL);
        assert!(!player.win().tap(&[key, key, key, Enter]).is_at("playing").has_quit());
    }
}

#[test]
fn esc_on_the_last_win_leads_to_the_ending() {
    game(&["Last".into()], "Home again.").tap(&[Enter, Enter]).win().tap(&[Escape]).sees("Home again.");
}

#[test]
fn hitboxes_and_their_labels_are_whole_at_one_pixel_to_a_unit() {
    let mut player = Player::alone("@....e...e\n##########");
    let plain = player.wait(7).model().view(Viewport::WINDOW, 1.0);
    let shapes = player.tap(&[Key::Function(3)]).model().view(Viewport::WINDOW, 1.0).shapes;
    let added = Vec::from_iter(shapes.iter().filter(|shape| !plain.shapes.contains(shape)));
    assert!(added.len() > 12);
    for shape in added {
        match shape {
            Drawable::Rect(rect, _) => assert!(rect.size().min_element() > 0.99, "{rect:?}"),
            Drawable::Text(text) => assert!(text.scale >= 1.0, "{text:?}"),
            _ => {}
        }
    }
}
