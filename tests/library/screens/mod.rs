//! Every arrow of the screens' diagram in ARCHITECTURE.md, with no window.

mod menus;

use std::collections::BTreeSet;

use crate::common::player::Player;
use crate::common::rooms;
use Key::{Char, Down, Enter, Escape, Left, Right, Space, Up};
use boxhop::check::playtest::playtest;
use boxhop::check::{Options, survey};
use boxhop::engine::{Effect, Input, Key, KeyboardLayout, Medium, Model, PadButton, Text, Viewport};
use boxhop::format::saves::{Action, Preferences, Progress};
use boxhop::format::{GameOutline, GameWorld, LevelName, Replay};
use boxhop::glam::vec2;
use boxhop::rules::{Ability, Kinds, Moves};
use boxhop::screens::{App, AppEvent, Campaign, CampaignLevel, Recording, ReplayViewer, Request, SearchUpdate};
use boxhop::{Buttons, GameState, Status};

/// Right wins, and left dies.
const LEVEL: &str = "......\n^.@.oG\n######";

fn outline(worlds: &[&str]) -> GameOutline {
    let worlds = worlds.iter().map(|&name| GameWorld { name: name.into(), ..GameWorld::default() }).collect();
    GameOutline { name: "boxhop".into(), worlds, ..GameOutline::default() }
}

impl Player {
    /// At the title of a campaign of three worlds, with two levels each.
    fn new() -> Self {
        let course = |(index, name): (usize, &'static str)| {
            let text = format!("+++\nname = 'Level {index}'\n+++\n{LEVEL}{}", "#".repeat(index));
            CampaignLevel {
                key: name.into(),
                name: LevelName::built_in(name),
                world: index / 2,
                level: start(&text).level().clone(),
                ghost: "5\n30,R".parse().unwrap(),
            }
        };
        let names = ["first-steps", "neighbours", "chimneys", "crumble", "dash", "works"];
        let mut app = App::new(Preferences::default());
        app.handle_event(AppEvent::CampaignLoaded(Box::new(Campaign {
            levels: names.into_iter().enumerate().map(course).collect(),
            outline: outline(&["Meadow", "Dusk", "Night"]),
            ..Campaign::default()
        })));
        Self { model: Some(app) }
    }

    fn alone(level: &str) -> Self {
        Self {
            model: Some(App::for_level(
                Preferences::default(),
                LevelName::new("mine.txt"),
                start(level).level().clone(),
                None,
            )),
        }
    }

    fn playing() -> Self {
        let mut player = Self::new();
        player.tap(&[Enter, Enter]).is_at("playing");
        player
    }

    #[track_caller]
    fn is_at(&mut self, screen: &str) -> &mut Self {
        assert_eq!(self.model().screen_name(), screen);
        self
    }

    #[track_caller]
    fn win(&mut self) -> &mut Self {
        self.hold(Right, 90).is_at("won")
    }

    fn die(&mut self) -> &mut Self {
        self.hold(Left, 20).wait(30)
    }

    fn hear(&mut self, news: AppEvent) -> &mut Self {
        self.model().handle_event(news);
        self
    }

    fn replay(&mut self) -> Replay {
        self.model().recording().unwrap().replay()
    }

    fn inputs(&mut self) -> String {
        self.replay().tape.runs().map(|(buttons, ticks)| format!("{ticks}{buttons} ")).collect()
    }

    fn state(&mut self) -> GameState {
        let recording = self.model().recording().unwrap();
        recording.tape.inputs().fold(recording.start, |state, buttons| boxhop::step_with(&state, buttons))
    }

    /// The progress and the number of best runs that it has asked to save.
    fn saved(&mut self) -> (Progress, usize) {
        let (mut progress, mut bests) = (Progress::default(), 0);
        for request in self.model().take_requests() {
            match request {
                Request::SaveProgress(earned) => progress.merge(&earned),
                Request::SaveBest(_) => bests += 1,
                _ => {}
            }
        }
        (progress, bests)
    }

    fn preferences(&mut self) -> Preferences {
        let saves = self.model().take_requests().into_iter();
        saves
            .filter_map(|request| if let Request::SavePreferences(saved) = request { Some(saved) } else { None })
            .next_back()
            .unwrap()
    }
}

fn start(level: &str) -> GameState {
    boxhop::start(level).unwrap()
}

fn reloaded(level: &str) -> AppEvent {
    AppEvent::LevelReloaded(boxhop::start(level).map(|state| state.level().clone()))
}

#[test]
fn the_splash_shows_only_if_loading_takes_a_while() {
    let mut player = Player { model: Some(App::new(Preferences::default())) };
    assert_eq!(player.is_at("loading").text(), "");
    player.wait(30).tap(&[Enter]).sees("Loading");
    player
        .hear(AppEvent::CampaignLoaded(Box::new(Campaign::built_in(&boxhop::kinds::built_in()).unwrap())))
        .is_at("title");
}

#[test]
fn the_title_leads_to_the_levels_the_settings_and_out() {
    let mut player = Player::new();
    player.tap(&[Space]).is_at("select").tap(&[Escape]).is_at("title");
    player.tap(&[Enter]).click("Back").is_at("title");
    player.tap(&[Down, Enter]).is_at("settings").click("Controls").is_at("controls");
    player.tap(&[Escape]).is_at("settings").tap(&[Escape]).is_at("title");
    assert!(!player.tap(&[Escape]).has_quit(), "one Esc too many must not quit");
    assert!(player.tap(&[Enter]).has_quit());
}

#[test]
fn a_pad_works_every_menu_and_plays() {
    let [south, east, start, right] =
        [PadButton::South, PadButton::East, PadButton::Start, PadButton::Right].map(Key::Pad);
    let mut player = Player::new();
    player.tap(&[south, right]).sees("Dusk").tap(&[east, south, south]).is_at("playing");
    player
        .tap(&[start])
        .is_at("paused")
        .tap(&[south])
        .hold(Key::Pad(PadButton::Up), 3)
        .hold(south, 2)
        .hold(right, 90)
        .is_at("won");
    assert!(player.inputs().starts_with("3U 2J"));
}

#[test]
fn pausing_stops_time_and_each_entry_does_what_it_says() {
    let mut player = Player::playing();
    player.hold(Right, 3).tap(&[Escape]).is_at("paused").wait(50).tap(&[Enter]).is_at("playing").wait(2);
    assert_eq!(player.inputs(), "3R 2 ");
    player.tap(&[Escape]).click("Settings").is_at("settings").tap(&[Escape]).is_at("paused");
    assert_eq!(player.click("Restart").is_at("playing").inputs(), "");
    player.tap(&[Escape, Escape]).is_at("playing").tap(&[Escape]).click("Leave level").is_at("select");
}

#[test]
fn losing_focus_pauses_and_releases_every_key() {
    let mut player = Player::playing();
    player.send(Input::Press(Right)).wait(2).send(Input::Interrupted).is_at("paused").tap(&[Enter]).wait(3);
    assert_eq!(player.inputs(), "2R 3 ");
}

#[test]
fn the_space_that_resumes_doesnt_jump_but_a_held_arrow_runs() {
    let mut player = Player::playing();
    player.tap(&[Escape]).send(Input::Press(Right)).send(Input::Press(Space)).wait(3);
    assert_eq!(player.inputs(), "3R ");
}

#[test]
fn of_two_keys_for_one_move_either_holds_it() {
    let mut player = Player::playing();
    player.send(Input::Press(Left)).hold(Char('a'), 2).wait(2).send(Input::Release(Left)).wait(1);
    assert_eq!(player.inputs(), "4L 1 ");
}

#[test]
fn a_win_is_saved_at_once_and_opens_the_next_two_levels() {
    let mut player = Player::playing();
    let (progress, bests) = player.die().hold(Right, 30).is_at("won").saved();
    assert_eq!((progress.won["first-steps"].coins, progress.won["first-steps"].deaths, bests), (1, 1, 1));
    player
        .tap(&[Space])
        .is_at("won")
        .wait(60)
        .sees("first win")
        .click("Levels")
        .is_at("select")
        .sees("1/1 1 Level 1 -");
    player
        .tap(&[Right])
        .sees("Level 2 - Level 3 locked")
        .click("Level 3")
        .is_at("select")
        .click("Level 2")
        .is_at("playing");
}

#[test]
fn only_a_better_run_is_a_new_best_and_a_win_unlocks_the_race() {
    let mut player = Player::playing();
    player.wait(30).win().click("Play again").wait(60).win().sees("best is 0:00.");
    player.click("Play again").wait(20).win().sees("a new best");
    player.click("Race the computer").is_at("playing").win().sees("you beat the computer").tap(&[Escape]).sees("!");
}

#[test]
fn a_run_of_the_search_that_doesnt_win_in_this_build_is_no_race() {
    let course = CampaignLevel {
        key: "dash".into(),
        name: LevelName::built_in("dash"),
        world: 0,
        level: start(LEVEL).level().clone(),
        ghost: "2,R".parse().unwrap(),
    };
    let mut player = Player::new();
    player.hear(AppEvent::CampaignLoaded(Box::new(Campaign {
        levels: vec![course],
        outline: outline(&["Meadow"]),
        ..Campaign::default()
    })));
    assert!(!player.tap(&[Enter, Enter]).win().sees("Play again").text().contains("Race"));
}

#[test]
fn the_best_run_is_raced_as_a_ghost() {
    let mut player = Player::playing();
    let shapes = |player: &mut Player| player.wait(5).model().view(Viewport::WINDOW, 1.0).shapes.len();
    let alone = shapes(&mut player);
    assert!(shapes(player.win().click("Play again")) > alone);
}

#[test]
fn the_last_level_leads_to_the_ending_and_that_to_the_title() {
    let mut player = Player::playing();
    for level in 0..6 {
        player.is_at("playing").sees(&format!("Level {level}")).win().tap(&[Enter]);
    }
    player.is_at("ending").wait(10).sees("6 of 6 coins").tap(&[Enter]).is_at("title");
}

#[test]
fn ordinary_play_has_endless_tries() {
    let mut player = Player::playing();
    (0..5).for_each(|_| _ = player.die().is_at("playing"));
    assert_eq!(player.state().deaths(), 5);
}

#[test]
fn three_lives_last_a_world_and_then_it_is_game_over() {
    let mut player = Player::playing();
    player.tap(&[Escape]).click("Leave level").click("Three lives").is_at("select");
    player.click("Level 0").win().tap(&[Enter]).win().click("Levels").click("Three lives").sees("lives 3");
    player
        .die()
        .win()
        .tap(&[Enter])
        .sees("lives 2")
        .die()
        .tap(&[Escape])
        .click("Restart")
        .sees("lives 1")
        .die()
        .is_at("game over");
    assert_eq!(player.state().status(), Status::Dead);
    player
        .tap(&[Space])
        .is_at("game over")
        .wait(40)
        .tap(&[Enter])
        .sees("lives 3")
        .sees("Level 0")
        .die()
        .die()
        .die()
        .is_at("game over")
        .wait(40)
        .tap(&[Escape])
        .is_at("select");
    player.click("Three lives").die().win().tap(&[Enter]).win().tap(&[Enter]).is_at("select").sees("Three lives done");
    assert_eq!(player.saved().0.three_lives["Meadow"].deaths, 1);
}

#[test]
fn rewind_goes_through_deaths_at_up_to_three_times_speed_and_keeps_the_rest() {
    let mut player = Player::playing();
    player.wait(10).die().wait(200);
    assert_eq!(player.hold(Char('r'), 10).state().tick(), 250);
    assert_eq!(player.wait(1).hold(Char('r'), 70).state().tick(), 251 - 30 - 60 - 30);
    player.sounds();
    assert_eq!((player.hold(Char('r'), 500).state().deaths(), player.inputs()), (0, String::new()));
    assert!(player.sounds() > 0 && player.hold(Char('r'), 50).sounds() == 0, "it whirs only while there is a past");
    assert!(player.win().sees("with rewind").saved().0.won["first-steps"].assisted);
    assert!(player.replay().assisted && player.click("Levels").text().contains('*'));
}

#[test]
fn after_a_rewind_the_keys_are_those_held_now() {
    let mut player = Player::playing();
    player
        .hold(Left, 6)
        .send(Input::Press(Char('r')))
        .wait(3)
        .send(Input::Press(Right))
        .send(Input::Release(Char('r')))
        .wait(2);
    assert_eq!(player.inputs(), "3L 2R ");
}

#[test]
fn while_paused_a_key_steps_one_tick_and_f3_shows_the_numbers() {
    let mut player = Player::playing();
    player.hold(Space, 30).wait(30).tap(&[Escape, Char('.')]).send(Input::Press(Right)).tap(&[
        Char('.'),
        Char('.'),
        Char(','),
    ]);
    assert_eq!(player.is_at("paused").inputs(), "30J 31 1R ");
    player
        .tap(&[Key::Function(3)])
        .sees("tick 62 run")
        .sees("vx 2.11")
        .sees("jump 1.12 high")
        .tap(&[Enter])
        .is_at("playing");
}

#[test]
fn no_sound_is_lost_however_many_ticks_a_frame_holds() {
    let mut player = Player::alone("@o.o.o.o\n########");
    assert_eq!(player.hold(Right, 60).sounds(), 4);
}

#[test]
fn each_setting_is_saved_and_takes_effect_at_once() {
    let mut player = Player::playing();
    player
        .tap(&[Escape])
        .click("Settings")
        .tap(&[Left, Left, Down, Right, Down, Enter, Down, Right, Down, Enter, Down, Left, Down, Enter]);
    let expected = Preferences {
        volume: 50,
        music: 80,
        full_screen: true,
        frame_cap: Some(30),
        ghost: false,
        game_speed: 90,
        shake: false,
        ..Preferences::default()
    };
    assert_eq!(player.preferences(), expected);
    let effects = player.model().take_effects();
    assert!(effects.contains(&Effect::FullScreen(true)) && effects.contains(&Effect::FrameCap(Some(30))));
    assert!(matches!(effects.last(), Some(Effect::Sound(_, 0.5))));
    assert_eq!(player.tap(&[Escape]).click("Resume").model().ticks_per_second(), 54);
    assert!(player.win().replay().assisted);
}

#[test]
fn keys_can_be_rebound_and_no_binding_locks_the_menus() {
    let mut player = Player::playing();
    player.tap(&[Escape]).click("Settings").click("Controls");
    player
        .click("Jump")
        .sees("press a key")
        .tap(&[Char('k')])
        .click("Dash")
        .tap(&[Down])
        .click("Rewind")
        .tap(&[Escape]);
    player.click("Left").tap(&[Key::Mouse]).click("Right").tap(&[Key::Pad(PadButton::South)]).is_at("controls");
    let keys = player.preferences().keys;
    let action = |key| keys.action(key, &KeyboardLayout::default());
    assert_eq!((action(Key::Mouse), action(Escape), action(Space)), (None, None, None));
    assert_eq!(action(Key::Pad(PadButton::Right)), Some(Action::Jump), "jump took the button that right gave up");
    player
        .tap(&[Escape, Escape, Down, Down])
        .sees("> Resume")
        .tap(&[Key::Pad(PadButton::South)])
        .hold(Char('k'), 2)
        .hold(Down, 1);
    assert_eq!(player.inputs(), "2J 1X ");
    assert_eq!(
        player.tap(&[Escape]).click("Settings").click("Controls").click("Reset all").preferences(),
        Preferences::default()
    );
}

#[test]
fn every_menu_fits_the_smallest_window_and_the_smallest_terminal() {
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(Box::new(Campaign::built_in(&boxhop::kinds::built_in()).unwrap())));
    let (mut player, mut seen) = (Player { model: Some(app) }, BTreeSet::new());
    for keys in [&[][..], &[Enter], &[Enter, Escape], &[Down, Down, Enter], &[Up, Up, Enter]] {
        seen.insert(player.tap(keys).model().screen_name());
        for viewport in [
            Viewport { size: vec2(480.0, 270.0), ..Viewport::WINDOW },
            Viewport { size: vec2(480.0, 256.0), medium: Medium::Blocks },
        ] {
            let fits = |text: &Text| {
                viewport.area().grown(1.0).contains(text.area().min)
                    && viewport.area().grown(1.0).contains(text.area().max)
            };
            assert_eq!(player.texts_in(viewport).into_iter().find(|text| !fits(text)), None);
        }
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn one_level_by_itself_can_be_played_again_and_leaving_it_quits() {
    let mut player = Player::alone(LEVEL);
    assert_eq!(player.win().saved(), (Progress::default(), 1));
    assert!(player.tap(&[Enter]).is_at("playing").hold(Left, 2).tap(&[Escape]).click("Quit").has_quit());
    assert_eq!(player.inputs(), "2L ");
}

mod keys {
    use super::*;

    const SOUTH: Key = Key::Pad(PadButton::South);
    const GERMAN: (&str, &str) = ("yz;-/", "zyöß-");
    const FRENCH: (&str, &str) = ("qwaz;m,.1", "azqwm,;:&");
    const COLEMAK: (&str, &str) = ("ersdfp", "fprst;");
    const DVORAK: (&str, &str) = ("qwerasdozxb/,.", "',.paoer;qxzwv");
    const RUSSIAN: (&str, &str) = ("wasdzxr,.", "цфывячкбю");

    fn preferences(keys: &str) -> Result<Preferences, String> {
        toml::from_str(&format!("[keys]\n{keys}")).map_err(|error| error.message().into())
    }

    /// In a wide room, with these lines under `[keys]` in the settings.
    fn player(keys: &str) -> Player {
        in_level(&format!("{}..@\n{}", ".\n".repeat(8), "#".repeat(60)), keys)
    }

    fn in_level(level: &str, keys: &str) -> Player {
        let level = start(level).level().clone();
        Player { model: Some(App::for_level(preferences(keys).unwrap(), LevelName::new("mine.txt"), level, None)) }
    }

    impl<M: Model> Player<M> {
        fn has_layout(&mut self, (places, marks): (&str, &str)) -> &mut Self {
            places
                .chars()
                .zip(marks.chars())
                .fold(self, |player, (place, mark)| player.send(Input::LayoutKey { place, mark }))
        }
    }

    impl Player {
        fn opens_controls(&mut self) -> &mut Self {
            self.tap(&[Escape]).click("Settings").click("Controls")
        }

        /// Holds each of these places for a tick.
        fn tries(&mut self, places: &str) -> String {
            places.chars().fold(self, |player, place| player.hold(Char(place), 1)).inputs()
        }
    }

    #[test]
    fn the_key_that_confirms_does_nothing_in_play_whatever_it_is_bound_to() {
        for action in Action::ALL.map(|action| format!("{action:?}").to_lowercase()) {
            for (key, name) in [(Space, "'space'"), (Enter, "'enter'"), (SOUTH, "{ pad = 'south' }")] {
                for (moves, inputs) in [(&[][..], "8 "), (&[Down], "3 ")] {
                    let mut player = player(&format!("{action} = [{name}]"));
                    player.wait(5).tap(&[Escape]).tap(moves).hold(key, 3).is_at("playing");
                    assert_eq!(
                        (player.inputs().as_str(), player.replay().assisted),
                        (inputs, false),
                        "{action} {name}"
                    );
                    assert_ne!(player.hold(key, 1).inputs(), inputs, "its next press counts");
                }
            }
        }
    }

    /// A program with one more ability, which reads A and does nothing.
    fn with_glide() -> Kinds {
        boxhop::kinds::built_in().with_ability(Ability::new("glide", &[], |_| Ok(Moves::new().buttons(Buttons::A))))
    }

    /// In that program, `height` tiles above the floor of a wide room.
    fn glider(tuning: &str, height: usize) -> Player {
        let (above, below) = (".\n".repeat(8), ".\n".repeat(height));
        let text = format!("+++\n[tuning]\n{tuning}\n+++\n{above}{:.>30}\n{below}{}", "@", "#".repeat(60));
        let level = boxhop::start_with(&with_glide(), &text).unwrap().level().clone();
        Player { model: Some(App::for_level(Preferences::default(), LevelName::new("mine.txt"), level, None)) }
    }

    const AIMED: &str = "dash = true\ndash_directions = 8";

    #[test]
    fn a_and_b_have_usual_keys_which_give_way_to_the_players_own() {
        let [east, north] = [PadButton::East, PadButton::North].map(Key::Pad);
        let tried = |keys| {
            [Char('c'), Char('v'), east, north].into_iter().fold(&mut player(keys), |it, key| it.hold(key, 2)).inputs()
        };
        assert_eq!(tried(""), "2A 2B 2A 2B ");
        assert_eq!(tried("dash = ['c']\njump = [{ pad = 'north' }]"), "2X 2B 2A 2J ");
        assert_eq!(tried("b = ['c']"), "2B 2 2A 2 ");
        assert_eq!(player("").has_layout(("icv.", "cjkv")).tries("i."), "1A 1B ");

        let mut player = player("");
        player.opens_controls().click("Jump").tap(&[Char('c'), Escape, Escape]).click("Resume");
        assert_eq!(player.hold(Char('c'), 1).hold(Space, 1).inputs(), "1J 1 ");
    }

    #[test]
    fn a_and_b_are_shown_only_where_an_ability_reads_them() {
        let mut player = glider("", 0);
        player.send(Input::ReportsKeyReleases(false)).sees("c: glide left/right: run");
        player.tap(&[Escape]).sees("[C or East] glide").click("Settings").click("Controls").sees("Ability A C East");
        assert!(!player.text().contains("Ability B"));
        player.click("Ability A").tap(&[Char('g'), Escape, Escape]).sees("[G or East] glide");

        let mut player = glider("glide = false", 0);
        assert!(!player.send(Input::ReportsKeyReleases(false)).tap(&[Escape]).text().contains("glide"));
        assert!(!player.click("Settings").click("Controls").text().contains("Ability"));

        for (kinds, is_listed) in [(boxhop::kinds::built_in(), false), (with_glide(), true)] {
            let mut player = Player { model: Some(App::new(Preferences::default())) };
            player
                .hear(AppEvent::CampaignLoaded(Box::new(Campaign::built_in(&kinds).unwrap())))
                .click("Settings")
                .click("Controls");
            assert_eq!(player.text().contains("Ability A C East Ability B V North"), is_listed);
        }
    }

    #[test]
    fn without_releases_an_ability_is_held_until_he_lands_or_down_is_pressed() {
        let (c, typing) = (Char('c'), Input::ReportsKeyReleases(false));
        assert_eq!(glider("", 0).send(typing).tap(&[c]).wait(10).inputs(), "6A 4 ");
        let landed = glider("", 4).send(typing).tap(&[c]).wait(100).inputs();
        assert!(landed.split_once("A ").is_some_and(|(held, _)| (15..60).contains(&held.parse().unwrap())), "{landed}");

        let mut player = glider("", 60);
        player.send(typing).tap(&[Right, c]).wait(20).tap(&[c]).wait(20).tap(&[Down]).wait(5).tap(&[Down]).wait(5);
        assert_eq!(player.inputs(), "20R,A 1R 19R,A 5A 5D ");

        let mut player = glider("", 0);
        (0..10).fold(player.send(typing), |player, _| player.tap(&[c]).wait(2));
        assert_eq!(player.wait(10).inputs(), "24A 6 ", "a repeating key is one long press");
    }

    #[test]
    fn where_up_aims_it_never_jumps_and_help_says_so() {
        assert_eq!(glider(AIMED, 0).hold(Up, 2).inputs(), "2U ");
        glider(AIMED, 0).tap(&[Escape]).sees("[Up] aims and climbs [Space] jumps");
        glider(AIMED, 0).opens_controls().sees("Up/aim");
        let mut player = glider(AIMED, 0);
        player.send(Input::ReportsKeyReleases(false)).sees("up/down then x: aimed dash").sees("stop space: jump");
        assert_eq!(player.tap(&[Up]).wait(2).inputs(), "2 ");
    }

    #[test]
    fn without_releases_a_dash_can_be_aimed_all_eight_ways() {
        let dashed = |keys: &[Key], pause| {
            let mut player = glider(AIMED, 60);
            keys.iter()
                .fold(player.send(Input::ReportsKeyReleases(false)), |player, &key| player.tap(&[key]).wait(pause));
            let Recording { start, tape, .. } = player.tap(&[Char('x')]).wait(3).model().recording().unwrap();
            let end = tape.inputs().fold(start, |state, buttons| boxhop::step_with(&state, buttons));
            assert_eq!(end.guy().mode.to_string(), "dash");
            end.guy().velocity.signum().to_array()
        };
        for (across, x) in [(Left, -1), (Right, 1)] {
            assert_eq!(dashed(&[across], 8), [x, 0]);
            assert_eq!(dashed(&[across, Up], 8), [x, -1]);
            assert_eq!(dashed(&[across, Down, across], 8), [x, 1]);
            assert_eq!(dashed(&[across, Down, Up], 8), [0, -1]);
            assert_eq!(dashed(&[across, Down], 8), [0, 1]);
            assert_eq!(dashed(&[across, Up], 31), [x, 0], "the aim has lapsed");
        }
    }

    #[test]
    fn nor_does_a_key_that_moved_the_cursor_or_stepped() {
        let mut player = player("dash = ['.']");
        player.tap(&[Escape, Down]).send(Input::Press(Up)).tap(&[Enter]).wait(2).tap(&[Escape, Char('.')]);
        assert_eq!(player.inputs(), "3 ");
    }

    #[test]
    fn a_jump_held_through_a_pause_is_still_held_and_one_let_go_is_not() {
        for key in [Space, Up, Char('z'), SOUTH] {
            let mut player = player("");
            player.send(Input::Press(key)).wait(3).tap(&[Escape, Enter]).wait(3);
            player.tap(&[Escape]).send(Input::Release(key)).tap(&[Enter]).wait(2);
            assert_eq!(player.inputs(), "6J 2 ", "{key:?}");
        }
        let mut player = player("");
        player.send(Input::ReportsKeyReleases(false)).tap(&[Right, Space]).wait(3).tap(&[Escape, Enter]).wait(3);
        assert_eq!(player.inputs(), "3R,J 3J ");
    }

    #[test]
    fn up_held_through_a_pause_at_a_ladders_top_doesnt_leap_off() {
        let mut player = in_level("+++\nstart = [0, 3]\n+++\n.\n.\nH\nH\n#", "");
        assert_eq!(player.send(Input::Press(Up)).wait(40).tap(&[Escape, Enter]).wait(5).inputs(), "45U ");
    }

    #[test]
    fn a_new_run_begins_with_only_the_directions_that_are_held() {
        let mut player = player("");
        [Right, Char('z'), Char('x'), Char('r')].into_iter().for_each(|key| _ = player.send(Input::Press(key)));
        assert_eq!(player.tap(&[Escape]).click("Restart").wait(2).inputs(), "2R ");
    }

    #[test]
    fn any_key_can_be_bound_and_is_named_stored_and_claimed() {
        for (key, name) in [
            (Key::Keypad('0'), "Keypad 0"),
            (Key::Alt, "Alt"),
            (Key::PageDown, "PageDown"),
            (Key::Function(3), "F3"),
            (Key::Function(11), "F11"),
            (Key::Other(135), "Key 135"),
            (Enter, "Enter"),
            (Char('ф'), "Ф"),
        ] {
            let mut player = player("");
            assert!(!player.model().claims_key(key) && player.opens_controls().click("Jump").model().claims_key(key));
            let saved = player.tap(&[key]).sees(&format!("Jump {name} South")).preferences();
            assert_eq!(toml::from_str(&toml::to_string(&saved).unwrap()), Ok(saved));
            assert_eq!(player.tap(&[Escape, Escape]).click("Resume").hold(key, 2).inputs(), "2J ");
            assert!(player.model().claims_key(key));
        }
    }

    #[test]
    fn wasd_go_by_place_and_other_letters_by_their_mark_where_that_key_is_free() {
        // The places of jump, dash and rewind, and the names of left and those three.
        for (layout, [jump, dash, rewind], names) in [
            (GERMAN, ['y', 'x', 'r'], ["A", "Z", "X", "R"]),
            (FRENCH, ['z', 'x', 'r'], ["Q", "W", "X", "R"]),
            (COLEMAK, ['z', 'x', 'r'], ["A", "Z", "X", "P"]),
            (DVORAK, ['/', 'b', 'o'], ["A", "Z", "X", "R"]),
            (RUSSIAN, ['z', 'x', 'r'], ["A", "Z", "X", "R"]),
        ] {
            let mut player = player("");
            assert_eq!(
                player.has_layout(layout).tries(&format!("wasd{jump}{dash}{dash}{rewind}")),
                "1J 1L 1D 1R 1J 1X "
            );
            player.opens_controls();
            for (row, name) in ["Left Left,", "Jump Space,", "Dash", "Rewind"].into_iter().zip(names) {
                player.sees(&format!("{row} {name}"));
            }
        }
        assert_eq!(player("").has_layout(GERMAN).tries("z"), "1 ");
    }

    #[test]
    fn a_stored_binding_stays_on_its_key_and_a_usual_one_gives_way() {
        let keys = "dash = [{ char = 'y' }]\nleft = [{ char = 'Ö' }]";
        assert_eq!(player(keys).has_layout(GERMAN).tries("yz;"), "1X 1J 1L ");
        player(keys).has_layout(GERMAN).opens_controls().sees("Left Ö").sees("Jump Space, Y").sees("Dash Z");
        // A terminal has always stored what the key types.
        assert_eq!(player(keys).send(Input::KeysArriveAsText).has_layout(GERMAN).tries("yz;"), "1J 1X 1L ");
    }

    #[test]
    fn a_key_is_let_go_though_the_layout_changed_while_it_was_down() {
        let mut player = player("");
        player.send(Input::Press(Char('z'))).wait(1).has_layout(GERMAN).send(Input::Release(Char('z'))).wait(1);
        assert_eq!(player.inputs(), "1J 1 ");
    }

    #[test]
    fn help_names_the_keys_as_they_are_marked_and_bound() {
        let keys = "rewind = ['y']\njump = ['q']\nleft = ['j']\nright = ['l']";
        player(keys)
            .send(Input::ReportsKeyReleases(false))
            .sees("j/l: run down: stop up/q: jump y: rewind on/off ctrl-c: quit");
        player("").has_layout(FRENCH).tap(&[Escape]).sees("[:] [,] step").tap(&[Char('.'), Char('m')]).sees("[:] next");
        let sign = "+++\nlegend.1 = { kind = 'sign', text = 'Then hold {rewind} to rewind.' }\n+++\n@1\n##";
        in_level(sign, keys).sees("hold Y to").has_layout(GERMAN).sees("hold Z to");
        in_level(sign, "").sees("hold R to").tap(&[Key::Pad(PadButton::Up)]).sees("hold LeftShoulder to");
        let viewer = ReplayViewer::new(preferences(keys).unwrap(), start(LEVEL), Default::default(), Vec::new());
        Player { model: Some(viewer) }.has_layout(GERMAN).sees("Z: rewind");
    }

    #[test]
    fn a_typed_key_fires_in_either_case_and_a_misspelt_one_is_named() {
        for typed in ["{ char = 'K' }", "'k'", "'K', 'Page-Down', { pad = 'North' }"] {
            assert_eq!(player(&format!("dash = [{typed}]")).tries("k"), "1X ");
        }
        for (typed, words) in [
            ("'spcae'", "unknown key `spcae`: did you mean `space`?"),
            ("{ pad = 'nroth' }", "unknown pad button `nroth`: did you mean `north`?"),
            ("{ char = 'kk' }", "write a key as"),
            ("{ keypad = 'x' }", "write a key as"),
            ("{ function = 0 }", "write a key as"),
            ("'char'", "write a key as"),
            ("7", "write a key as"),
            ("'escape'", "can't be bound"),
        ] {
            let error = preferences(&format!("jump = [{typed}]")).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
    }
}

mod reloading {
    use super::*;

    const WIDE: &str = "........\n@......G\n########";

    #[test]
    fn keeps_the_guy_where_he_is_and_begins_a_run_that_replays_but_is_no_best() {
        let mut player = Player::alone(WIDE);
        let before = player.hold(Right, 15).state();
        let changed = format!("+++\n[tuning]\nrun_speed = 20\n+++\n{WIDE}");
        let after = player.hear(reloaded(&changed)).state();
        assert_eq!((after.tick(), after.guy().position, after.guy().velocity.x), (0, before.guy().position, 0));
        assert_eq!(player.win().sees("not a best").saved().1, 0);
        let playback =
            player.replay().to_string().parse::<Replay>().unwrap().play(start(&changed).level().clone(), |_| {});
        assert_eq!((playback.end.status(), playback.differs), (Status::Won, false));
        player.hear(reloaded(WIDE)).is_at("playing");
    }

    #[test]
    fn a_save_that_changes_no_play_restarts_nothing() {
        let mut player = Player::alone(WIDE);
        player.hold(Right, 15).hear(reloaded("@.?")).hear(reloaded(WIDE));
        player.hear(reloaded(&format!("+++\nname = 'Renamed'\n+++\n{WIDE}"))).sees("Renamed");
        assert_eq!((player.inputs(), player.text().contains("unknown")), ("15R ".into(), false));
        assert_eq!(player.hold(Char('r'), 5).inputs(), "10R ");
        assert_eq!(player.win().hear(reloaded(WIDE)).is_at("won").sees("first win").saved().1, 1);
    }

    #[test]
    fn he_keeps_what_he_has_through_a_save_that_changes_only_what_lies_ahead() {
        let level = |row: &str| format!("+++\n[legend]\nK = 'key'\n+++\n{row}\n##############");
        let mut player = Player::alone(&level("@K...........G"));
        let before = player.hold(Right, 20).wait(20).state();
        let after = player.hear(reloaded(&level("@K.........^.G"))).state();
        assert_eq!((after.tick(), after.score()), (before.tick(), 250));
        let anew = player.hear(reloaded(&level("@Ko........^.G"))).state();
        assert_eq!((anew.tick(), anew.score(), anew.guy().position), (0, 0, before.guy().position));
    }

    #[test]
    fn a_run_begun_at_a_reload_goes_on_through_such_a_save_too() {
        let (mut player, changed) = (Player::alone(WIDE), WIDE.replacen('.', "o", 1));
        let before = player.hold(Right, 15).hear(reloaded(&changed)).hold(Left, 4).state();
        assert_eq!(player.hear(reloaded(&changed)).state(), before);
    }

    #[test]
    fn idle_ticks_never_replace_a_run_in_the_recording() {
        let afterwards: [fn(&mut Player) -> &mut Player; 5] = [
            |player| player.hear(reloaded(WIDE)),
            |player| player.hear(reloaded(LEVEL)).wait(9).hear(reloaded(WIDE)),
            |player| player.click("Play again"),
            |player| player.click("Play again").wait(9).tap(&[Escape]).click("Restart"),
            |player| player.click("Play again").wait(9).tap(&[Escape]).click("Quit"),
        ];
        let recorded = |player: &mut Player| player.model.take().unwrap().latest_played_run().unwrap().replay();
        for then in afterwards {
            let mut player = Player::alone(WIDE);
            let win = player.win().replay();
            assert_eq!(recorded(then(&mut player).wait(30)), win);
        }
        assert_eq!(recorded(Player::alone(WIDE).win().click("Play again").hold(Left, 3)).tape.ticks(), 3);
        assert_eq!(recorded(Player::alone(WIDE).hold(Left, 3).hear(reloaded(LEVEL)).wait(30)).tape.ticks(), 3);
        assert_eq!(recorded(Player::alone(WIDE).wait(7)).tape.ticks(), 7);
        assert!(recorded(Player::playing().win().click("Race the computer").wait(5)).tape.ticks() > 5);
    }

    #[test]
    fn moves_him_clear_of_a_new_wall_and_into_a_smaller_level() {
        for changed in ["........\n@####..G\n########", "@G\n##"] {
            let after = Player::alone(WIDE).hold(Right, 15).hear(reloaded(changed)).state();
            assert!(after.level().terrain().is_free(after.guy().body()), "{changed}");
        }
    }

    #[test]
    fn going_to_the_editor_pauses_with_the_level_in_view() {
        let (level, mut player) = (start(WIDE).level().clone(), Player::alone(WIDE));
        player.hear(AppEvent::LevelReloaded(Ok(level.clone()))).hear(AppEvent::Search(level, SearchUpdate::Started));
        assert!(!player.send(Input::Interrupted).is_at("paused").text().contains("Restart"));
        player.send(Input::MouseMoved(vec2(320.0, 200.0))).is_at("paused").tap(&[Key::Mouse]).is_at("playing");
        player.send(Input::Interrupted).tap(&[Enter]).is_at("playing");
    }

    #[test]
    fn a_broken_file_shows_its_error_over_the_last_good_level() {
        let mut player = Player::alone(WIDE);
        player.hear(reloaded("@.?\n###")).sees("level:1:3: unknown glyph").hold(Right, 5);
        assert_eq!(player.inputs(), "5R ");
        assert!(!player.hear(reloaded(WIDE)).text().contains("unknown"));
    }

    #[test]
    fn the_verdict_the_proof_and_the_reach_belong_to_the_level_that_was_searched() {
        let state = start("@.o..G#o\n########");
        let (level, mut player) = (state.level().clone(), Player::alone(WIDE));
        let verdict = || {
            AppEvent::Search(
                level.clone(),
                SearchUpdate::PlaytestFinished(playtest(&level, &Options::default()).map(Box::new)),
            )
        };
        assert!(!player.hear(verdict()).text().contains("beatable"));
        player.hear(AppEvent::LevelReloaded(Ok(level.clone()))).hear(verdict()).sees("beatable in 0:00.");
        let shapes = |player: &mut Player| player.model().view(Viewport::WINDOW, 1.0).shapes.len();
        assert!(shapes(&mut player) < shapes(player.tap(&[Key::Function(1)])));
        assert!(matches!(player.tap(&[Key::Function(2)]).model().take_requests()[..], [Request::Survey]));
        player
            .hear(AppEvent::Search(
                level.clone(),
                SearchUpdate::SurveyReady(Box::new(survey(&state, &Options::default()))),
            ))
            .sees("+ x");
    }

    /// At a level with a pit that he can't leave and a spring that he doesn't need, which has been playtested.
    fn with_findings() -> Player {
        let text = format!("+++\n[legend]\nS = 'spring'\n+++\n\n.\n.\n@....S.G\n{}########", "##..####\n".repeat(4));
        let (level, mut player) = (start(&text).level().clone(), Player::alone(&text));
        let (options, state) = (Options::states(500_000), GameState::new(level.clone()));
        player.hear(AppEvent::LevelReloaded(Ok(level.clone())));
        player.hear(AppEvent::Search(
            level.clone(),
            SearchUpdate::PlaytestFinished(playtest(&level, &options).map(Box::new)),
        ));
        player.hear(AppEvent::Search(level, SearchUpdate::SurveyReady(Box::new(survey(&state, &options)))));
        player
    }

    #[test]
    fn findings_are_listed_and_marked_until_the_next_save() {
        let mut player = with_findings();
        player.sees("#1 trap at [").sees("#2 skip: he can win without the spring").sees("F6 show");
        let marks = player.texts_in(Viewport::WINDOW);
        let column = |label: &str| marks.iter().find(|it| it.text == label).expect(label).area().centre().x;
        assert!(column("#1 trap") < column("#2 skip"));
        assert!(!player.hear(reloaded(WIDE)).text().contains("trap"));
        player.tap(&[Key::Function(6)]).is_at("playing");
    }

    #[test]
    fn one_key_goes_on_from_each_checkpoint_with_what_the_winning_run_has() {
        let text = "+++\n[legend]\nK = 'key'\nD = 'door'\n+++\n@.K..C...D..C....G\n##################";
        let (level, mut player) = (start(text).level().clone(), Player::alone(text));
        let found = playtest(&level, &Options::states(500_000)).map(Box::new);
        player
            .hear(AppEvent::LevelReloaded(Ok(level.clone())))
            .hear(AppEvent::Search(level, SearchUpdate::PlaytestFinished(found)));
        let respawns = [(); 3].map(|()| {
            let state = player.sees("F7 ahead").tap(&[Key::Function(7)]).state();
            (boxhop::rules::cell_of(state.respawn()).x, state.score())
        });
        assert_eq!(respawns, [(5, 250), (12, 250), (0, 0)]);
    }

    #[test]
    fn one_key_plays_each_finding_in_turn_and_leaves_his_run_as_it_was() {
        let mut player = with_findings();
        let before = player.hold(Right, 3).state();
        player.tap(&[Key::Function(6)]).is_at("tour").sees("stuck for good");
        let picture = |player: &mut Player| format!("{:?}", player.model().view(Viewport::WINDOW, 1.0).shapes);
        assert_ne!(picture(&mut player), picture(player.wait(20)));
        player.wait(600).tap(&[Key::Function(6)]).is_at("tour").sees("without the spring");
        assert_eq!(player.tap(&[Key::Function(6)]).is_at("playing").state(), before);
        assert_eq!(player.tap(&[Key::Function(6), Escape]).is_at("playing").state(), before);
        player.tap(&[Key::Function(6)]).hear(reloaded(WIDE)).is_at("paused");
    }

    #[test]
    fn a_broken_save_ends_the_tour_and_no_line_covers_a_label() {
        let mut player = with_findings();
        player
            .tap(&[Key::Function(6)])
            .hear(reloaded("@.?"))
            .is_at("paused")
            .sees("unknown glyph")
            .sees("saves still show");
        for height in (200..400).step_by(10) {
            let texts = player.texts_in(Viewport { size: vec2(640.0, height as f32), ..Viewport::WINDOW });
            let label = texts.iter().find(|it| it.text == "#2 skip").expect("a label");
            let covers = |it: &&Text| *it != label && it.area().grown(-4.0).overlaps(label.area());
            assert_eq!(texts.iter().find(covers), None, "at a height of {height}");
        }
    }

    #[test]
    fn rewind_and_a_save_work_across_the_seam_of_two_rooms() {
        let world = |west, east| rooms::joined("", &[("West", [0, 0], west), ("East", [6, 0], east)]);
        let (west, east) = ("...... @.o... ######", "............ ...........G ############");
        let app = App::for_level(Preferences::default(), LevelName::new("world.ldtk"), world(west, east), None);
        let mut player = Player { model: Some(app) };
        let place = |player: &mut Player| {
            let (replayed, state) = (player.state(), player.model().state().unwrap());
            assert_eq!(state.checksum(), replayed.checksum());
            let room = state.level().terrain().room_at(boxhop::rules::cell_of(state.guy().body().centre()));
            (state.level().terrain().rooms()[room.unwrap()].name.clone(), state.tick(), state.coins())
        };
        assert_eq!(place(player.hold(Right, 55)), ("East".into(), 55, 1));
        assert_eq!(place(player.hold(Char('r'), 30)), ("West".into(), 25, 1));

        // A change ahead of him keeps the run, and its past.
        let ahead = world(west, "............ ..........oG ############");
        assert_eq!(place(player.hold(Right, 30).hear(AppEvent::LevelReloaded(Ok(ahead)))), ("East".into(), 55, 1));
        assert_eq!(place(player.hold(Char('r'), 30)), ("West".into(), 25, 1));

        // One to what he did in the last room begins a run where he stands.
        let behind = world("...... @..... ######", east);
        assert_eq!(place(player.hold(Right, 30).hear(AppEvent::LevelReloaded(Ok(behind)))), ("East".into(), 0, 0));
        assert_eq!(place(player.hold(Left, 30)), ("West".into(), 30, 0));
        assert_eq!(place(player.hold(Char('r'), 30)), ("East".into(), 0, 0));
        player.hold(Right, 130).is_at("won");
    }

    #[test]
    fn a_sign_in_the_tour_names_the_players_own_key() {
        let text = format!(
            "+++\n[legend]\ns = {{ kind = 'sign', text = 'press {{jump}}' }}\n+++\n@s....G\n{}#######",
            "###..##\n".repeat(4)
        );
        let (level, mut player) = (start(&text).level().clone(), Player::alone(&text));
        let found = playtest(&level, &Options::states(500_000)).map(Box::new);
        player
            .hear(AppEvent::LevelReloaded(Ok(level.clone())))
            .hear(AppEvent::Search(level, SearchUpdate::PlaytestFinished(found)));
        player.model().set_touch_mode(true);
        player.tap(&[Key::Function(6)]).is_at("tour").wait(2).sees("press JUMP");
    }

    #[test]
    fn the_reach_paints_a_trap_orange_and_not_green() {
        let mut player = with_findings();
        let trap = player.texts_in(Viewport::WINDOW).into_iter().find(|it| it.text == "#1 trap").unwrap().area();
        let mut color_below = |keys: &[Key]| {
            let picture = player.tap(keys).model().view(Viewport::WINDOW, 1.0);
            let image = boxhop::engine::Image::from_picture(&picture, Viewport::WINDOW.size.as_uvec2(), 1.0);
            image.get((trap.centre() + vec2(0.0, 24.0)).as_uvec2()).0.map(i32::from)
        };
        let (plain, tinted) = (color_below(&[]), color_below(&[Key::Function(2)]));
        assert!(tinted[0] - plain[0] > 2 * (tinted[1] - plain[1]).max(10), "{plain:?} {tinted:?}");
    }
}

#[test]
fn without_key_releases_a_direction_stays_on_and_a_jump_is_full() {
    let mut player = Player::alone(&format!("{}@\n{}", ".\n".repeat(5), "#".repeat(60)));
    player
        .send(Input::ReportsKeyReleases(false))
        .sees("down: stop")
        .tap(&[Right])
        .wait(5)
        .tap(&[Up])
        .wait(60)
        .tap(&[Char('a')])
        .wait(4)
        .tap(&[Down])
        .wait(9);
    assert_eq!(player.inputs(), "5R 28R,J 32R 4L 9 ");
    assert_eq!(player.tap(&[Char('r')]).wait(9).tap(&[Char('r')]).wait(1).inputs(), "5R 28R,J 32R 4L 1 ");
}

#[test]
fn a_replay_being_watched_can_pause_step_and_rewind() {
    let tape = "60\n40,R".parse::<Replay>().unwrap().tape;
    let mut viewer = Player {
        model: Some(ReplayViewer::new(Preferences::default(), start(LEVEL), tape, vec!["it changed".into()])),
    };
    viewer
        .wait(10)
        .sees("it changed")
        .tap(&[Enter])
        .wait(10)
        .sees("tick 10/")
        .tap(&[Char('.'), Char('.'), Char(',')])
        .sees("tick 11/");
    viewer.tap(&[Enter]).hold(Char('r'), 5).sees("tick 6/").wait(200).sees("The end").tap(&[Enter]).sees("tick 0/");
    assert!(!viewer.tap(&[Escape]).has_quit() && viewer.tap(&[Escape]).has_quit());
}

#[test]
fn one_press_restarts_from_play_a_pause_or_a_win() {
    let mut player = Player::playing();
    assert_eq!(player.hold(Right, 5).tap(&[Key::Backspace]).is_at("playing").inputs(), "");
    assert_eq!(player.hold(Right, 5).tap(&[Escape, Key::Pad(PadButton::Back)]).is_at("playing").inputs(), "");
    assert_eq!(player.win().tap(&[Key::Backspace]).is_at("playing").inputs(), "");
}

#[test]
fn a_cutscene_is_off_the_clock_and_can_be_skipped() {
    let level = format!("+++\nlegend.D = {{ kind = 'director', script = ['steer', 'wait 5'] }}\n+++\nD{}", &LEVEL[1..]);
    let (mut watcher, mut skipper) = (Player::alone(&level), Player::alone(&level));
    watcher.wait(200).sees("0:00.0").sees("[Enter] skips").wait(100).wait(30).sees("0:00.5");
    skipper.wait(3).tap(&[Enter]).wait(30).sees("0:00.5");
    assert_eq!(skipper.state(), watcher.state());
    skipper.hold(Char('r'), 50).sees("0:00.0").tap(&[Space]).wait(12).sees("0:00.2");
    assert!(!watcher.tap(&[Key::Backspace]).text().contains("skips"));
    watcher.win().sees("0:00.").click("Play again").wait(60).win().sees("best is 0:00.");
}
