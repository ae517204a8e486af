//! What the designer sees of the background check: the verdict, the findings, the route, the reach map and the tour.

use boxhop::check::playtest::playtest;
use boxhop::check::{Options, survey};
use boxhop::engine::Drawable;
use boxhop::screens::SearchUpdate;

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
    player.send_event(AppEvent::LevelReloaded(Ok(level.clone()))).send_event(verdict()).sees("beatable in 0:00.");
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
fn findings_are_listed_and_marked_until_the_next_save() {
    let mut player = in_playtested_level();
    player.sees("#1 soft lock at [").sees("#2 skip: the player can win without the key").sees("F6 show");
    let marks = player.texts_in(Viewport::WINDOW);
    let column = |label: &str| marks.iter().find(|text| text.text == label).expect(label).area().centre().x;
    assert!(column("#1 soft lock") < column("#2 skip"));
    assert!(!player.send_event(reloaded(WIDE)).text().contains("soft lock"));
    player.tap(&[Key::Function(6)]).is_at("playing");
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
fn a_broken_save_ends_the_tour_and_no_text_covers_a_markers_label() {
    let mut player = in_playtested_level();
    player.tap(&[Key::Function(6)]).send_event(reloaded("@.?")).is_at("paused");
    player.sees("unknown glyph").sees("saves still show");
    for height in (200..400).step_by(10) {
        let texts = player.texts_in(Viewport { size: vec2(640.0, height as f32), ..Viewport::WINDOW });
        let Some(label) = texts.iter().find(|text| text.text == "#2 skip") else {
            // On the lowest screens the error and the list of findings leave no room for a label.
            assert!(height < 280, "no label at a height of {height}");
            continue;
        };
        let covers = |text: &&Text| *text != label && text.area().grown(-4.0).overlaps(label.area());
        assert_eq!(texts.iter().find(covers), None, "at a height of {height}");
    }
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
    let trap = player.texts_in(Viewport::WINDOW).into_iter().find(|text| text.text == "#1 soft lock").unwrap().area();
    let mut color_below = |keys: &[Key]| {
        let picture = player.tap(keys).model().view(Viewport::WINDOW, 1.0);
        let image = boxhop::engine::Image::from_picture(&picture, Viewport::WINDOW.size.as_uvec2(), 1.0);
        image.get((trap.centre() + vec2(0.0, 24.0)).as_uvec2()).0.map(i32::from)
    };
    let plain = color_below(&[]);
    let tinted = color_below(&[Key::Function(2)]);
    // The tint adds much more red than green.
    assert!(tinted[0] - plain[0] > 2 * (tinted[1] - plain[1]).max(10), "{plain:?} {tinted:?}");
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
