//! What happens to a run when the files of its level are saved.

use boxhop::screens::SearchUpdate;

use super::*;
use crate::common::rooms;

#[test]
fn a_change_of_tuning_starts_a_new_run_in_place_that_can_be_replayed_but_is_not_a_best() {
    let mut player = Player::in_single_level(WIDE);
    let before = player.hold(Right, 15).replayed_state();
    let changed = format!("+++\n[tuning]\nrun_speed = 20\n+++\n{WIDE}");
    let after = player.send_event(reloaded(&changed)).replayed_state();
    assert_eq!((after.tick(), after.guy().position, after.guy().velocity.x), (0, before.guy().position, 0));
    assert_eq!(player.win().sees("not a best").saved_results().best_runs, 0);
    let playback = player.replay().to_string().parse::<Replay>().unwrap().play(start(&changed).level().clone(), |_| {});
    assert_eq!((playback.end.status(), playback.differs), (Status::Won, false));
    player.send_event(reloaded(WIDE)).is_at("playing");
}

#[test]
fn a_save_that_does_not_affect_play_keeps_the_run_and_its_win() {
    let mut player = Player::in_single_level(WIDE);
    player.hold(Right, 15).send_event(reloaded("@.?")).send_event(reloaded(WIDE));
    player.send_event(reloaded(&format!("+++\nname = 'Renamed'\n+++\n{WIDE}"))).sees("Renamed");
    assert_eq!((player.inputs(), player.text().contains("unknown")), ("15R ".into(), false));
    assert_eq!(player.hold(Char('r'), 5).inputs(), "10R ");
    assert_eq!(player.win().send_event(reloaded(WIDE)).is_at("won").sees("first win").saved_results().best_runs, 1);
}

#[test]
fn the_run_goes_on_through_a_save_that_changes_only_what_lies_ahead() {
    let level = |row: &str| format!("+++\n[legend]\nK = 'key'\n+++\n{row}\n##############");
    let mut player = Player::in_single_level(&level("@K...........G"));
    let before = player.hold(Right, 20).wait(20).replayed_state();
    let after = player.send_event(reloaded(&level("@K.........^.G"))).replayed_state();
    assert_eq!((after.tick(), after.score()), (before.tick(), 250));
    let anew = player.send_event(reloaded(&level("@Ko........^.G"))).replayed_state();
    assert_eq!((anew.tick(), anew.score(), anew.guy().position), (0, 0, before.guy().position));
}

#[test]
fn a_run_that_began_at_a_reload_goes_on_through_a_save_that_changes_nothing() {
    let mut player = Player::in_single_level(WIDE);
    let changed = WIDE.replacen('.', "o", 1);
    let before = player.hold(Right, 15).send_event(reloaded(&changed)).hold(Left, 4).replayed_state();
    assert_eq!(player.send_event(reloaded(&changed)).replayed_state(), before);
}

#[test]
fn a_run_with_no_input_never_replaces_a_played_run_as_the_one_to_record() {
    let afterwards: [fn(&mut Player) -> &mut Player; 5] = [
        |player| player.send_event(reloaded(WIDE)),
        |player| player.send_event(reloaded(LEVEL)).wait(9).send_event(reloaded(WIDE)),
        |player| player.click("Play again"),
        |player| player.click("Play again").wait(9).tap(&[Escape]).click("Restart"),
        |player| player.click("Play again").wait(9).tap(&[Escape]).click("Quit"),
    ];
    let recorded = |player: &mut Player| player.model.take().unwrap().latest_played_run().unwrap().replay();
    for then in afterwards {
        let mut player = Player::in_single_level(WIDE);
        let win = player.win().replay();
        assert_eq!(recorded(then(&mut player).wait(30)), win);
    }
    assert_eq!(recorded(Player::in_single_level(WIDE).win().click("Play again").hold(Left, 3)).tape.ticks(), 3);
    assert_eq!(
        recorded(Player::in_single_level(WIDE).hold(Left, 3).send_event(reloaded(LEVEL)).wait(30)).tape.ticks(),
        3
    );
    assert_eq!(recorded(Player::in_single_level(WIDE).wait(7)).tape.ticks(), 7);
    assert!(recorded(Player::in_first_level().win().click("Race the computer").wait(5)).tape.ticks() > 5);
}

#[test]
fn a_reload_moves_the_player_out_of_a_new_wall_and_into_a_smaller_level() {
    for changed in ["........\n@####..G\n########", "@G\n##"] {
        let after = Player::in_single_level(WIDE).hold(Right, 15).send_event(reloaded(changed)).replayed_state();
        assert!(after.level().terrain().is_free(after.guy().body()), "{changed}");
    }
}

#[test]
fn switching_to_the_editor_pauses_without_a_menu_over_the_level() {
    let level = start(WIDE).level().clone();
    let mut player = Player::in_single_level(WIDE);
    player
        .send_event(AppEvent::LevelReloaded(Ok(level.clone())))
        .send_event(AppEvent::Search(level, SearchUpdate::Started));
    assert!(!player.send(Input::Interrupted).is_at("paused").text().contains("Restart"));
    player.send(Input::MouseMoved(vec2(320.0, 200.0))).is_at("paused").tap(&[Key::Mouse]).is_at("playing");
    player.send(Input::Interrupted).tap(&[Enter]).is_at("playing");
}

#[test]
fn a_broken_file_shows_its_error_over_the_last_good_level() {
    let mut player = Player::in_single_level(WIDE);
    player.send_event(reloaded("@.?\n###")).sees("level:1:3: unknown glyph").hold(Right, 5);
    assert_eq!(player.inputs(), "5R ");
    assert!(!player.send_event(reloaded(WIDE)).text().contains("unknown"));
}

#[test]
fn the_notice_of_a_broken_file_goes_when_the_file_is_mended_but_the_hosts_notices_stay() {
    let mut player = Player::in_single_level(WIDE);
    // The winning screen has no place of its own for an error, so the error becomes a notice.
    player.win().send_event(reloaded("@.?")).sees("level:1:3");
    player.send_event(AppEvent::Notice("the disk is full".into())).tap(&[Key::Backspace]).is_at("playing");
    player.send_event(reloaded("@..?")).send_event(reloaded(WIDE)).sees("the disk is full");
    assert!(!player.text().contains("level:1:"));
}

#[test]
fn rewinding_and_reloading_work_across_the_boundary_between_two_rooms() {
    let world = |west, east| rooms::joined("", &[("West", [0, 0], west), ("East", [6, 0], east)]);
    let west = "...... @.o... ######";
    let east = "............ ...........G ############";
    let app = App::for_level(Preferences::default(), LevelName::new("world.ldtk"), world(west, east), None);
    let mut player = Player { model: Some(app) };
    // Returns the player's room, the tick and the coins, and checks that the recording leads to the same state.
    let place = |player: &mut Player| {
        let replayed = player.replayed_state();
        let state = player.model().state().unwrap();
        assert_eq!(state.checksum(), replayed.checksum());
        let room = state.level().terrain().room_at(boxhop::rules::cell_of(state.guy().body().centre()));
        (state.level().terrain().rooms()[room.unwrap()].name.clone(), state.tick(), state.coins())
    };
    assert_eq!(place(player.hold(Right, 55)), ("East".into(), 55, 1));
    assert_eq!(place(player.hold(Char('r'), 30)), ("West".into(), 25, 1));

    // A change ahead of the player keeps the run, and it can still be rewound.
    let ahead = world(west, "............ ..........oG ############");
    assert_eq!(place(player.hold(Right, 30).send_event(AppEvent::LevelReloaded(Ok(ahead)))), ("East".into(), 55, 1));
    assert_eq!(place(player.hold(Char('r'), 30)), ("West".into(), 25, 1));

    // A change to what the player has already done starts a new run where they stand.
    let behind = world("...... @..... ######", east);
    assert_eq!(place(player.hold(Right, 30).send_event(AppEvent::LevelReloaded(Ok(behind)))), ("East".into(), 0, 0));
    assert_eq!(place(player.hold(Left, 30)), ("West".into(), 30, 0));
    assert_eq!(place(player.hold(Char('r'), 30)), ("East".into(), 0, 0));
    player.hold(Right, 130).is_at("won");
}
