//! A level in play: held keys, rewinding, stepping, cutscenes, sounds, and watching a replay.

use boxhop::screens::ReplayViewer;

use super::*;

#[test]
fn resuming_with_space_does_not_jump_but_a_held_arrow_runs() {
    let mut player = Player::in_first_level();
    player.tap(&[Escape]).send(Input::Press(Right)).send(Input::Press(Space)).wait(3);
    assert_eq!(player.inputs(), "3R ");
}

#[test]
fn an_action_with_two_keys_is_held_until_both_are_released() {
    let mut player = Player::in_first_level();
    player.send(Input::Press(Left)).hold(Char('a'), 2).wait(2).send(Input::Release(Left)).wait(1);
    assert_eq!(player.inputs(), "4L 1 ");
}

#[test]
fn rewind_undoes_deaths_speeds_up_to_three_times_and_marks_the_run_as_assisted() {
    let mut player = Player::in_first_level();
    player.wait(10).die().wait(200);
    assert_eq!(player.hold(Char('r'), 10).replayed_state().tick(), 250);
    // It undoes one tick at a time for 30 ticks, then two at a time for 30, and then three at a time.
    assert_eq!(player.wait(1).hold(Char('r'), 70).replayed_state().tick(), 251 - 30 - 60 - 30);
    player.sounds();
    assert_eq!((player.hold(Char('r'), 500).replayed_state().deaths(), player.inputs()), (0, String::new()));
    assert!(player.sounds() > 0 && player.hold(Char('r'), 50).sounds() == 0, "it whirs only while there is a past");
    assert!(player.win().sees("with rewind").saved_results().progress.won["first-steps"].assisted);
    assert!(player.replay().assisted && player.click("Levels").text().contains('*'));
}

#[test]
fn after_a_rewind_the_keys_that_are_held_now_apply() {
    let mut player = Player::in_first_level();
    player.hold(Left, 6).send(Input::Press(Char('r'))).wait(3);
    player.send(Input::Press(Right)).send(Input::Release(Char('r'))).wait(2);
    assert_eq!(player.inputs(), "3L 2R ");
}

#[test]
fn while_paused_a_key_steps_one_tick_and_f3_shows_the_numbers() {
    let mut player = Player::in_first_level();
    player.hold(Space, 30).wait(30).tap(&[Escape, Char('.')]);
    player.send(Input::Press(Right)).tap(&[Char('.'), Char('.'), Char(',')]);
    assert_eq!(player.is_at("paused").inputs(), "30J 31 1R ");
    player.tap(&[Key::Function(3)]).sees("tick 62 run").sees("vx 2.11").sees("jump 1.12 high");
    player.tap(&[Enter]).is_at("playing");
}

#[test]
fn no_sound_is_lost_however_many_ticks_a_frame_holds() {
    let mut player = Player::in_single_level("@o.o.o.o\n########");
    assert_eq!(player.hold(Right, 60).sounds(), 4);
}

#[test]
fn without_key_releases_a_direction_stays_on_and_a_jump_is_full() {
    let mut player = Player::in_single_level(&format!("{}@\n{}", ".\n".repeat(5), "#".repeat(60)));
    player.send(Input::ReportsKeyReleases(false)).sees("down: stop");
    player.tap(&[Right]).wait(5).tap(&[Up]).wait(60);
    player.tap(&[Char('a')]).wait(4).tap(&[Down]).wait(9);
    assert_eq!(player.inputs(), "5R 28R,J 32R 4L 9 ");
    assert_eq!(player.tap(&[Char('r')]).wait(9).tap(&[Char('r')]).wait(1).inputs(), "5R 28R,J 32R 4L 1 ");
}

#[test]
fn a_replay_being_watched_can_pause_step_and_rewind() {
    let tape = "60\n40,R".parse::<Replay>().unwrap().tape;
    let mut viewer = Player {
        model: Some(ReplayViewer::new(Preferences::default(), start(LEVEL), tape, vec!["it changed".into()])),
    };
    viewer.wait(10).sees("it changed");
    viewer.tap(&[Enter]).wait(10).sees("tick 10/");
    viewer.tap(&[Char('.'), Char('.'), Char(',')]).sees("tick 11/");
    viewer.tap(&[Enter]).hold(Char('r'), 5).sees("tick 6/").wait(200).sees("The end").tap(&[Enter]).sees("tick 0/");
    assert!(!viewer.tap(&[Escape]).has_quit() && viewer.tap(&[Escape]).has_quit());
}

#[test]
fn the_clock_follows_a_save_that_shortens_a_cutscene() {
    let level = |seconds: u32| {
        let director = format!("legend.D = {{ kind = 'director', script = ['steer', 'wait {seconds}'] }}");
        format!("+++\n{director}\n+++\nD.......\n@......G\n########")
    };
    let mut player = Player::in_single_level(&level(5));
    player.wait(300).hold(Right, 6).wait(24).sees("0:00.5");
    player.send_event(reloaded(&level(3))).sees("0:02.5");
}

#[test]
fn a_cutscene_is_not_timed_and_can_be_skipped() {
    let level = format!("+++\nlegend.D = {{ kind = 'director', script = ['steer', 'wait 5'] }}\n+++\nD{}", &LEVEL[1..]);
    let mut watcher = Player::in_single_level(&level);
    let mut skipper = Player::in_single_level(&level);
    watcher.wait(200).sees("0:00.0").sees("[Enter] skips").wait(100).wait(30).sees("0:00.5");
    skipper.wait(3).tap(&[Enter]).wait(30).sees("0:00.5");
    assert_eq!(skipper.replayed_state(), watcher.replayed_state());
    skipper.hold(Char('r'), 50).sees("0:00.0").tap(&[Space]).wait(12).sees("0:00.2");
    assert!(!watcher.tap(&[Key::Backspace]).text().contains("skips"));
    watcher.win().sees("0:00.").click("Play again").wait(60).win().sees("best is 0:00.");
}
