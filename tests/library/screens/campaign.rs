//! Winning levels, unlocking more, best runs, races, three lives and the ending.

use super::*;

#[test]
fn a_win_is_saved_at_once_and_opens_the_next_two_levels() {
    let mut player = Player::in_first_level();
    let SavedResults { progress, best_runs } = player.die().hold(Right, 30).is_at("won").saved_results();
    assert_eq!((progress.won["first-steps"].coins, progress.won["first-steps"].deaths, best_runs), (1, 1, 1));
    // The menu ignores keys at first, so that a late jump does not choose a row.
    player.tap(&[Space]).is_at("won").wait(60).sees("first win");
    player.click("Levels").is_at("select").sees("1/1 1 Level 1 -");
    player.tap(&[Right]).sees("Level 2 - Level 3 locked");
    player.click("Level 3").is_at("select");
    player.click("Level 2").is_at("playing");
}

#[test]
fn only_a_better_run_is_a_new_best_and_a_win_unlocks_the_race() {
    let mut player = Player::in_first_level();
    player.wait(30).win().click("Play again").wait(60).win().sees("best is 0:00.");
    player.click("Play again").wait(20).win().sees("a new best");
    player.click("Race the computer").is_at("playing").win().sees("you beat the computer").tap(&[Escape]).sees("!");
}

#[test]
fn no_race_is_offered_if_the_computers_run_does_not_win() {
    let level = CampaignLevel {
        key: "dash".into(),
        name: LevelName::built_in("dash"),
        world: 0,
        level: start(LEVEL).level().clone(),
        ghost: "2,R".parse().unwrap(),
    };
    let mut player =
        Player::at_title_of(Campaign { levels: vec![level], outline: outline(&["Meadow"]), ..Campaign::default() });
    assert!(!player.tap(&[Enter, Enter]).win().sees("Play again").text().contains("Race"));
}

#[test]
fn the_best_run_is_raced_as_a_ghost() {
    let mut player = Player::in_first_level();
    let without_ghost = player.wait(5).shape_count();
    assert!(player.win().click("Play again").wait(5).shape_count() > without_ghost);
}

#[test]
fn the_last_level_leads_to_the_ending_and_the_ending_to_the_title() {
    let mut player = Player::in_first_level();
    for level in 0..6 {
        player.is_at("playing").sees(&format!("Level {level}")).win().tap(&[Enter]);
    }
    player.is_at("ending").wait(10).sees("6 of 6 coins").tap(&[Enter]).is_at("title");
}

#[test]
fn ordinary_play_has_unlimited_lives() {
    let mut player = Player::in_first_level();
    for _ in 0..5 {
        player.die().is_at("playing");
    }
    assert_eq!(player.replayed_state().deaths(), 5);
}

#[test]
fn three_lives_last_a_world_and_then_it_is_game_over() {
    let mut player = Player::in_first_level();
    // The mode is locked until every level of the world has been won.
    player.tap(&[Escape]).click("Leave level").click("Three lives").is_at("select");
    player.click("Level 0").win().tap(&[Enter]).win().click("Levels").click("Three lives").sees("lives 3");

    // Neither the next level nor a restart gives a life back.
    player.die().win().tap(&[Enter]).sees("lives 2");
    player.die().tap(&[Escape]).click("Restart").sees("lives 1");
    player.die().is_at("game over");
    assert_eq!(player.replayed_state().status(), Status::Dead);

    // The game-over menu can try the world again, or leave.
    player.tap(&[Space]).is_at("game over");
    player.wait(40).tap(&[Enter]).sees("lives 3").sees("Level 0");
    player.die().die().die().is_at("game over");
    player.wait(40).tap(&[Escape]).is_at("select");

    player.click("Three lives").die().win().tap(&[Enter]).win().tap(&[Enter]).is_at("select").sees("Three lives done");
    assert_eq!(player.saved_results().progress.three_lives["Meadow"].deaths, 1);
}
