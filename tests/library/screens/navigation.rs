//! Moving between the title, the menus, play and the pause screen.

use std::collections::BTreeSet;

use super::*;

#[test]
fn the_word_loading_shows_only_if_loading_takes_a_while() {
    let mut player = Player { model: Some(App::new(Preferences::default())) };
    assert_eq!(player.is_at("loading").text(), "");
    player.wait(30).tap(&[Enter]).sees("Loading");
    player
        .send_event(AppEvent::CampaignLoaded(Box::new(Campaign::built_in(&boxhop::kinds::built_in()).unwrap())))
        .is_at("title");
}

#[test]
fn the_title_menu_leads_to_the_levels_and_the_settings_and_can_quit() {
    let mut player = Player::at_title();
    player.tap(&[Space]).is_at("select").tap(&[Escape]).is_at("title");
    player.tap(&[Enter]).click("Back").is_at("title");
    player.tap(&[Down, Enter]).is_at("settings").click("Controls").is_at("controls");
    player.tap(&[Escape]).is_at("settings").tap(&[Escape]).is_at("title");
    assert!(!player.tap(&[Escape]).has_quit(), "one Esc too many must not quit");
    assert!(player.tap(&[Enter]).has_quit());
}

#[test]
fn a_gamepad_alone_can_work_the_menus_and_win_a_level() {
    let [south, east, start, right] =
        [PadButton::South, PadButton::East, PadButton::Start, PadButton::Right].map(Key::Pad);
    let mut player = Player::at_title();
    player.tap(&[south, right]).sees("Dusk").tap(&[east, south, south]).is_at("playing");
    player.tap(&[start]).is_at("paused").tap(&[south]);
    player.hold(Key::Pad(PadButton::Up), 3).hold(south, 2).hold(right, 90).is_at("won");
    assert!(player.inputs().starts_with("3U 2J"));
}

#[test]
fn pausing_stops_time_and_each_row_of_the_pause_menu_works() {
    let mut player = Player::in_first_level();
    player.hold(Right, 3).tap(&[Escape]).is_at("paused").wait(50).tap(&[Enter]).is_at("playing").wait(2);
    assert_eq!(player.inputs(), "3R 2 ");
    player.tap(&[Escape]).click("Settings").is_at("settings").tap(&[Escape]).is_at("paused");
    assert_eq!(player.click("Restart").is_at("playing").inputs(), "");
    player.tap(&[Escape, Escape]).is_at("playing").tap(&[Escape]).click("Leave level").is_at("select");
}

#[test]
fn losing_focus_pauses_and_releases_every_key() {
    let mut player = Player::in_first_level();
    player.send(Input::Press(Right)).wait(2).send(Input::Interrupted).is_at("paused").tap(&[Enter]).wait(3);
    assert_eq!(player.inputs(), "2R 3 ");
}

#[test]
fn after_the_focus_comes_back_a_click_anywhere_or_a_move_key_resumes() {
    for y in (0..360).step_by(8) {
        let mut player = Player::in_first_level();
        player.hold(Right, 3).send(Input::Interrupted).send(Input::MouseMoved(vec2(320.0, y as f32)));
        assert_eq!(player.is_at("paused").tap(&[Key::Mouse]).is_at("playing").inputs(), "3R ");
    }
    for (key, inputs) in [(Right, "2R "), (Char('a'), "2L "), (Up, "2J "), (Down, "2D "), (Space, "2 ")] {
        assert_eq!(Player::in_first_level().send(Input::Interrupted).hold(key, 2).is_at("playing").inputs(), inputs);
    }
    let mut player = Player::in_first_level();
    player.send(Input::ReportsKeyReleases(false)).send(Input::Interrupted).tap(&[Key::Alt]).is_at("paused");
    assert_eq!(player.tap(&[Right]).wait(2).inputs(), "2R ");
}

#[test]
fn each_setting_is_saved_and_takes_effect_at_once() {
    let mut player = Player::in_first_level();
    player.tap(&[Escape]).click("Settings");
    player.tap(&[Left, Left]); // Volume
    player.tap(&[Down, Right]); // Music
    player.tap(&[Down, Enter]); // Full screen
    player.tap(&[Down, Right]); // Frame cap
    player.tap(&[Down, Enter]); // Ghost of best run
    player.tap(&[Down, Left]); // Game speed
    player.tap(&[Down, Enter]); // Shake and flashes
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
    assert_eq!(player.saved_preferences(), expected);
    let effects = player.model().take_effects();
    assert!(effects.contains(&Effect::FullScreen(true)) && effects.contains(&Effect::FrameCap(Some(30))));
    assert!(matches!(effects.last(), Some(Effect::Sound(_, 0.5))));
    assert_eq!(player.tap(&[Escape]).click("Resume").model().ticks_per_second(), 54);
    assert!(player.win().replay().assisted);
}

#[test]
fn every_menu_fits_the_smallest_window_and_the_smallest_terminal() {
    let mut player = Player::at_title_of(Campaign::built_in(&boxhop::kinds::built_in()).unwrap());
    let mut screens_seen = BTreeSet::new();
    // These keys lead to the title, the list of levels, the pause menu, the settings and the key bindings.
    for keys in [&[][..], &[Enter], &[Enter, Escape], &[Down, Down, Enter], &[Up, Up, Enter]] {
        screens_seen.insert(player.tap(keys).model().screen_name());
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
    assert_eq!(screens_seen.len(), 5);
}

#[test]
fn a_single_level_can_be_played_again_and_leaving_it_quits() {
    let mut player = Player::in_single_level(LEVEL);
    assert_eq!(player.win().saved_results(), SavedResults { progress: Progress::default(), best_runs: 1 });
    assert!(player.tap(&[Enter]).is_at("playing").hold(Left, 2).tap(&[Escape]).click("Quit").has_quit());
    assert_eq!(player.inputs(), "2L ");
}

#[test]
fn the_restart_key_works_in_play_while_paused_and_after_a_win() {
    let mut player = Player::in_first_level();
    assert_eq!(player.hold(Right, 5).tap(&[Key::Backspace]).is_at("playing").inputs(), "");
    assert_eq!(player.hold(Right, 5).tap(&[Escape, Key::Pad(PadButton::Back)]).is_at("playing").inputs(), "");
    assert_eq!(player.win().tap(&[Key::Backspace]).is_at("playing").inputs(), "");
}

#[test]
fn a_jump_key_on_the_win_screen_does_not_move_the_cursor_to_quit() {
    for key in [Up, Char('w'), Key::Pad(PadButton::Up)] {
        let mut player = Player::in_single_level(LEVEL);
        assert!(!player.win().tap(&[key, key, key, Enter]).is_at("playing").has_quit());
    }
}
