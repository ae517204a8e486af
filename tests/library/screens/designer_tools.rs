//! What the designer sees of the background check: the verdict, the findings, the route, the reach map and the tour.

use boxhop::check::playtest::playtest;
use boxhop::check::{Options, survey};
use boxhop::engine::Drawable;
use boxhop::screens::{EditorOffer, SearchUpdate};

use super::*;

/// Starts playing the level that has the given `text`, and gives the game the results of playtesting it.
fn playtested(text: &str) -> Player {
    let state = start(text);
    let level = state.level().clone();
    let results = playtest(&level, &Options::states(500_000)).map(Box::new);
    let mut player = Player::starting_in(&state, Preferences::default());
    player.send_event(AppEvent::Search(level, SearchUpdate::PlaytestFinished(results)));
    player
}

/// Starts playing a level that has been playtested and surveyed. It has two findings: a pit that the player cannot
/// leave, and a spring that the player does not need.
fn in_playtested_level() -> Player {
    let mut player = playtested(&format!(
        "+++\n[legend]\nK = 'key'\nD = 'door'\n+++\n\n.\n.\n@...K.DG\n{}########",
        "##..####\n".repeat(4)
    ));
    let state = player.model().state().unwrap().clone();
    let reach = survey(&state, &Options::states(500_000));
    player.send_event(AppEvent::Search(state.level().clone(), SearchUpdate::SurveyReady(Box::new(reach))));
    player
}

#[test]
fn the_verdict_the_route_and_the_reach_map_are_shown_only_for_the_level_that_was_checked() {
    let state = start("@.o..G#o\n########");
    let level = state.level().clone();
    let mut player = Player::in_single_level(WIDE);
    let verdict = || {
        AppEvent::Search(
            level.clone(),
            SearchUpdate::PlaytestFinished(playtest(&level, &Options::default()).map(Box::new)),
        )
    };
    assert!(!player.send_event(verdict()).text().contains("beatable"));
    player
        .send_event(AppEvent::LevelReloaded(Ok(level.clone())))
        .send_event(verdict())
        .sees("beatable, with a finding");
    let without_route = player.shape_count();
    assert!(player.tap(&[Key::Function(1)]).shape_count() > without_route);
    assert!(matches!(player.tap(&[Key::Function(2)]).model().take_requests()[..], [Request::Survey]));
    player
        .send_event(AppEvent::Search(
            level.clone(),
            SearchUpdate::SurveyReady(Box::new(survey(&state, &Options::default()))),
        ))
        .sees("+ x");
}

#[test]
fn a_window_has_one_line_of_status_that_f8_hides_and_a_save_renews() {
    let mut player = in_playtested_level();
    player.sees("2 findings").sees("soft lock").sees("F6 show");
    let texts = player.texts_in(Viewport::WINDOW);
    let status = texts.iter().find(|text| text.text.contains("2 findings")).unwrap().area();
    let keys = texts.iter().find(|text| text.text.contains("F6 show")).unwrap().area();
    assert!(status.min.y == keys.min.y && status.max.x < keys.min.x && keys.max.x <= Viewport::WINDOW.size.x);
    assert!(!player.tap(&[Key::Function(8)]).text().contains("findings"));
    player.tap(&[Key::Function(8)]).sees("2 findings");
    assert!(!player.send_event(reloaded(WIDE)).text().contains("soft lock"));
    player.tap(&[Key::Function(6)]).is_at("playing");
}

#[test]
fn a_terminal_lists_the_findings() {
    let viewport = Viewport { size: vec2(200.0, 30.0) * Text::CELL, medium: Medium::Blocks };
    let lines = Vec::from_iter(in_playtested_level().texts_in(viewport).into_iter().map(|text| text.text)).join(" ");
    assert!(lines.contains("#1 soft lock at [") && lines.contains("#2 skip: the player can win"), "{lines}");
}

#[test]
fn f4_leaves_for_the_editor_only_where_there_is_one() {
    let mut player = in_playtested_level();
    assert!(!player.tap(&[Key::Function(4)]).is_at("playing").text().contains("F4"));
    assert!(!player.model().wants_editor());
    player.model = player.model.take().map(|app| app.with_editor(EditorOffer::LevelInPlay));
    assert!(player.sees("F4 edit").tap(&[Key::Function(4)]).model().wants_editor());
}

#[test]
fn f5_asks_for_the_suggested_tuning_to_be_written_to_the_legend() {
    let level = start("...#..\n...#..\n...#..\n@..#.G\n######").level().clone();
    let changes = vec![("jump_height", boxhop::rules::Value::Number(4.25))];
    let mut player = Player::in_single_level(WIDE);
    player.send_event(AppEvent::LevelReloaded(Ok(level.clone())));
    player.send_event(AppEvent::Search(level.clone(), SearchUpdate::Started));
    player.send_event(AppEvent::Search(level, SearchUpdate::TuningSuggested(changes))).model().take_requests();
    let requests = player.sees("with jump_height = 4.25").tap(&[Key::Function(5)]).model().take_requests();
    let [Request::EditLegend(edits)] = &requests[..] else { panic!("{requests:?}") };
    assert_eq!(boxhop::format::edits::apply_edits("", edits).unwrap(), "[tuning]\njump_height = 4.25\n");
}

#[test]
fn f7_goes_to_each_checkpoint_in_turn_with_what_the_winning_run_has_collected() {
    let text = "+++\n[legend]\nK = 'key'\nD = 'door'\n+++\n@.K..C...D..C....G\n##################";
    let mut player = playtested(text);
    for (respawn_column, score) in [(5, 250), (12, 250), (0, 0)] {
        let state = player.sees("F7 ahead").tap(&[Key::Function(7)]).replayed_state();
        assert_eq!((boxhop::rules::cell_of(state.respawn()).x, state.score()), (respawn_column, score));
    }
}

#[test]
fn f6_plays_each_finding_in_turn_and_leaves_the_designers_run_unchanged() {
    let mut player = in_playtested_level();
    let before = player.hold(Right, 3).replayed_state();
    player.tap(&[Key::Function(6)]).is_at("tour").sees("the player is stuck");
    let picture = |player: &mut Player| format!("{:?}", player.model().view(Viewport::WINDOW, 1.0).shapes);
    assert_ne!(picture(&mut player), picture(player.wait(20)));
    player.wait(600).tap(&[Key::Function(6)]).is_at("tour").sees("without the key");
    assert_eq!(player.tap(&[Key::Function(6)]).is_at("playing").replayed_state(), before);
    assert_eq!(player.tap(&[Key::Function(6), Escape]).is_at("playing").replayed_state(), before);
    player.tap(&[Key::Function(6)]).send_event(reloaded(WIDE)).is_at("paused");
}

#[test]
fn a_broken_save_ends_the_tour() {
    let mut player = in_playtested_level();
    player.tap(&[Key::Function(6)]).send_event(reloaded("@.?")).is_at("paused");
    player.sees("unknown glyph").sees("saves still show");
}

#[test]
fn a_sign_in_the_tour_names_the_players_own_key() {
    let text = format!(
        "+++\n[legend]\ns = {{ kind = 'sign', text = 'press {{jump}}' }}\n+++\n@s....G\n{}#######",
        "###..##\n".repeat(4)
    );
    let mut player = playtested(&text);
    player.model().set_touch_mode(true);
    player.tap(&[Key::Function(6)]).is_at("tour").wait(2).sees("press JUMP");
}

#[test]
fn the_reach_map_paints_a_soft_lock_orange_and_not_green() {
    let mut player = in_playtested_level();
    let mut pixels_after = |keys: &[Key]| {
        let picture = player.tap(keys).model().view(Viewport::WINDOW, 1.0);
        let image = boxhop::engine::Image::from_picture(&picture, Viewport::WINDOW.size.as_uvec2(), 1.0);
        Vec::from_iter(image.pixels.iter().map(|pixel| pixel.0.map(i32::from)))
    };
    let plain = pixels_after(&[]);
    let tinted = pixels_after(&[Key::Function(2)]);
    let adds_red = |(plain, tinted): &(&[i32; 4], [i32; 4])| tinted[0] - plain[0] > 2 * (tinted[1] - plain[1]).max(10);
    // The pit is two tiles wide, and each tile is 16 pixels square.
    assert!(plain.iter().zip(tinted).filter(adds_red).count() >= 2 * 16 * 16);
}

#[test]
fn hitbox_lines_and_labels_are_never_thinner_than_one_unit() {
    let mut player = Player::in_single_level("@....e...e\n##########");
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
