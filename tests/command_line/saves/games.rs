//! A player keeps every win while the designer changes the game.

use boxhop::format::saves::{Progress, SaveDocument};
use boxhop::format::{Files, Replay};
use boxhop::rules::Kinds;
use boxhop::screens::Campaign;
use boxhop::{GameState, kinds};

use super::{builds::shielded, store_for_build, win_of};
use crate::common::Home;

const PROGRESS: &str = "data/boxhop/games/mine/progress.toml";

/// Writes a game of one world. Each level is given as a file name and a length. Levels of the same length have the
/// same contents.
fn write_game(home: &Home, levels: &[(&str, usize)]) {
    for (name, length) in levels {
        home.write(&format!("mine/{name}"), format!("@{}G\n{}", ".".repeat(*length), "#".repeat(length + 2)));
    }
    let names: Vec<&str> = levels.iter().map(|(name, _)| *name).collect();
    home.write("mine/game.toml", format!("name = 'Mine'\nid = 'mine'\n[[world]]\nname = 'All'\nlevels = {names:?}"));
}

/// Reads the game, without any stored progress.
fn read_game(home: &Home) -> Campaign {
    Campaign::read(&home.path("mine/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap()
}

/// Records a win of the level at `index`, by running right.
fn winning_run(game: &Campaign, index: usize) -> Replay {
    let listed = &game.levels[index];
    Replay::record(&listed.name, &GameState::new(listed.level.clone()), &"300,R".parse::<Replay>().unwrap().tape)
}

/// Opens the game and saves a win of the level at `index`, with its best run.
fn win_level(home: &Home, index: usize) {
    let mut store = store_for_build(home, &kinds::built_in());
    let mut game = read_game(home);
    store.open_campaign(&mut game);
    store.save_progress(&win_of(&game.levels[index].key));
    store.save_best(&game.levels[index].level, &winning_run(&game, index));
}

/// Reads the game with its stored progress, as a program with these `kinds` would.
fn open_game(home: &Home, kinds: &Kinds) -> Campaign {
    let mut store = store_for_build(home, kinds);
    let mut game = read_game(home);
    store.open_campaign(&mut game);
    game
}

/// Lists the keys of the levels that `game` shows as won, in the order of play.
fn won_keys(game: &Campaign) -> Vec<String> {
    game.levels.iter().map(|listed| listed.key.clone()).filter(|key| game.progress.won.contains_key(key)).collect()
}

/// Opens the game and lists the keys of its won levels. Opening it a second time must give the same list.
fn won_levels(home: &Home) -> Vec<String> {
    let first = won_keys(&open_game(home, &kinds::built_in()));
    let second = won_keys(&open_game(home, &kinds::built_in()));
    assert_eq!(first, second);
    first
}

/// Writes a game of these `levels` in a new home folder, and wins the first.
fn game_with_first_level_won(levels: &[(&str, usize)]) -> Home {
    let home = Home::new();
    write_game(&home, levels);
    win_level(&home, 0);
    home
}

/// Writes into `folder` what version 0.2 stored for a win of the level at `index`, which it called `key`.
fn win_in_version_1(home: &Home, folder: &str, index: usize, key: &str) {
    let game = read_game(home);
    let best = format!("{folder}/best-{:016x}.replay", game.levels[index].level.digest());
    home.write(&best, winning_run(&game, index).to_string());
    let progress = format!("{folder}/progress.toml");
    let earlier = std::fs::read_to_string(home.path(&progress)).unwrap_or("version = 1\n".into());
    home.write(&progress, format!("{earlier}\n[won.{key}]\ncoins = 0\ndeaths = 4\nassisted = false\n"));
}

#[test]
fn a_win_stays_when_a_level_with_the_same_file_name_is_added() {
    let home = game_with_first_level_won(&[("well/1.txt", 1)]);
    write_game(&home, &[("sky/1.txt", 2), ("well/1.txt", 1), ("1.txt", 3)]);
    assert_eq!(won_levels(&home), ["well/1"]);
}

#[test]
fn another_level_with_the_same_file_name_is_not_won() {
    let home = game_with_first_level_won(&[("well/1.txt", 1)]);
    write_game(&home, &[("sky/1.txt", 2)]);
    assert_eq!(won_levels(&home), [""; 0]);
    write_game(&home, &[("sky/1.txt", 2), ("well/1.txt", 1)]);
    assert_eq!(won_levels(&home), ["well/1"]);
}

#[test]
fn a_win_follows_its_level_through_renames_and_edits() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    for (name, length) in [("b.txt", 1), ("b.txt", 2), ("deep/c.txt", 2), ("deep/c.txt", 3)] {
        write_game(&home, &[("new.txt", 9), (name, length)]);
        assert_eq!(won_levels(&home), [name.trim_end_matches(".txt")]);
    }
}

#[test]
fn wins_follow_levels_that_are_renumbered_to_make_room_for_a_new_one() {
    let home = game_with_first_level_won(&[("1.txt", 1), ("2.txt", 2), ("3.txt", 3)]);
    win_level(&home, 1);
    write_game(&home, &[("1.txt", 9), ("2.txt", 1), ("3.txt", 2), ("4.txt", 3)]);
    assert_eq!(won_levels(&home), ["2", "3"]);
    win_level(&home, 0);
    assert_eq!(won_levels(&home), ["1", "2", "3"]);
}

#[test]
fn the_win_of_a_level_that_lost_its_name_to_another_comes_back_with_it() {
    let home = game_with_first_level_won(&[("1.txt", 1), ("2.txt", 2)]);
    win_level(&home, 1);
    write_game(&home, &[("1.txt", 2)]);
    assert_eq!(won_levels(&home), ["1"]);
    write_game(&home, &[("1.txt", 2), ("bonus.txt", 1)]);
    assert_eq!(won_levels(&home), ["1", "bonus"]);
}

#[test]
fn a_copy_that_the_player_has_seen_unplayed_stays_unplayed_when_the_original_is_edited() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    write_game(&home, &[("copy.txt", 1), ("a.txt", 1)]);
    assert_eq!(won_levels(&home), ["a"]);
    write_game(&home, &[("copy.txt", 1), ("a.txt", 2)]);
    assert_eq!(won_levels(&home), ["a"]);
}

#[test]
fn a_level_that_is_redrawn_in_an_editor_stays_won() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    write_game(&home, &[("a.ldtk", 1)]);
    home.write("mine/a.ldtk", crate::common::rooms::project(&[("Hall", [0, 0], "@...G #####")]).to_string());
    assert_eq!(won_levels(&home), ["a.ldtk"]);
}

#[test]
fn a_renamed_world_keeps_its_three_lives() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    let mut store = store_for_build(&home, &kinds::built_in());
    store.open_campaign(&mut read_game(&home));
    store.save_progress(&Progress { three_lives: win_of("All").won, ..Progress::default() });
    home.write("mine/game.toml", home.read("mine/game.toml").replace("'All'", "'Some'"));
    assert_eq!(open_game(&home, &kinds::built_in()).progress.three_lives, win_of("Some").won);
}

#[test]
fn a_win_follows_a_level_that_is_renamed_during_play() {
    let home = Home::new();
    write_game(&home, &[("a.txt", 1)]);
    let mut game = read_game(&home);
    game.progress = win_of("a");
    write_game(&home, &[("new.txt", 2), ("b.txt", 1)]);
    assert_eq!(won_keys(&game.carry_progress_to(read_game(&home))), ["b"]);
}

#[test]
fn an_unplayed_level_that_takes_a_removed_levels_file_name_does_not_take_its_win() {
    let all_three = [("1.txt", 1), ("2.txt", 2), ("3.txt", 3)];
    let home = game_with_first_level_won(&all_three);
    win_level(&home, 1);
    write_game(&home, &[("1.txt", 1), ("2.txt", 3)]);
    assert_eq!(won_levels(&home), ["1"]);
    write_game(&home, &all_three);
    assert_eq!(won_levels(&home), ["1", "2"]);
}

#[test]
fn two_levels_that_have_shared_a_file_name_each_keep_their_own_win() {
    let all_three = [("1.txt", 1), ("2.txt", 2), ("3.txt", 3)];
    let home = game_with_first_level_won(&all_three);
    win_level(&home, 1);
    write_game(&home, &[("1.txt", 1), ("2.txt", 3)]);
    win_level(&home, 1);
    write_game(&home, &all_three);
    assert_eq!(won_levels(&home), ["1", "2", "3"]);
}

#[test]
fn a_won_level_that_was_overwritten_by_a_new_one_is_still_won_when_it_comes_back() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    write_game(&home, &[("a.txt", 2)]);
    assert_eq!(won_levels(&home), ["a"]);
    write_game(&home, &[("a.txt", 2), ("old.txt", 1), ("new.txt", 3)]);
    assert_eq!(won_levels(&home), ["a", "old"]);
}

#[test]
fn a_level_that_is_copied_and_edited_in_one_step_shares_its_win_with_the_copy() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    let game_in_play = open_game(&home, &kinds::built_in());
    write_game(&home, &[("a.txt", 2), ("copy.txt", 1)]);
    assert_eq!(won_levels(&home), ["a", "copy"]);
    assert_eq!(won_keys(&game_in_play.carry_progress_to(read_game(&home))), ["a", "copy"]);
}

/// Changes the tuning of the whole game, and so the digest of every level.
fn retune(home: &Home) {
    home.write("mine/game.toml", format!("tuning.jump_height = 5\n{}", home.read("mine/game.toml")));
}

#[test]
fn a_win_follows_a_level_that_is_renamed_while_the_tuning_changes() {
    let home = game_with_first_level_won(&[("1.txt", 1), ("2.txt", 2)]);
    write_game(&home, &[("1.txt", 2), ("last.txt", 1)]);
    retune(&home);
    assert_eq!(won_levels(&home), ["last"]);
}

#[test]
fn a_win_is_not_guessed_between_identical_grids_that_are_renamed_while_the_tuning_changes() {
    let home = game_with_first_level_won(&[("a.txt", 1), ("b.txt", 1)]);
    write_game(&home, &[("c.txt", 1), ("d.txt", 1)]);
    retune(&home);
    assert_eq!(won_levels(&home), [""; 0]);
}

#[test]
fn a_win_from_version_1_goes_to_the_level_that_its_best_run_was_recorded_on() {
    for (levels, expected) in [
        (&[("well/1.txt", 1)][..], "well/1"),
        (&[("well/1.txt", 5)], "well/1"),
        (&[("sky/1.txt", 2), ("1.txt", 3), ("well/1.txt", 1)], "well/1"),
        (&[("well/1.txt", 2), ("well/2.txt", 1)], "well/2"),
    ] {
        let home = Home::new();
        write_game(&home, &[("well/1.txt", 1)]);
        win_in_version_1(&home, "data/boxhop/games/mine", 0, "1");
        write_game(&home, levels);
        assert_eq!(won_levels(&home), [expected], "{levels:?}");
    }
}

#[test]
fn two_wins_from_version_1_go_to_the_right_levels_when_the_levels_share_a_file_name() {
    let home = Home::new();
    write_game(&home, &[("sky/1.txt", 2), ("well/1.txt", 1)]);
    win_in_version_1(&home, "data/boxhop/games/mine", 1, "1");
    win_in_version_1(&home, "data/boxhop/games/mine", 0, "sky-1");
    assert_eq!(won_levels(&home), ["sky/1", "well/1"]);
}

#[test]
fn a_record_that_moves_keeps_its_comments_and_unknown_keys() {
    for typed in ["# at last\n[won.1]\ncoins = 2\nstars = 3\n", "[Won]\n# at last\n1 = { coins = 2, stars = 3 }\n"] {
        let home = Home::new();
        write_game(&home, &[("well/1.txt", 1)]);
        home.write(PROGRESS, format!("version = 1\n{typed}"));
        assert_eq!(won_levels(&home), ["well/1"]);
        let text = home.read(PROGRESS);
        let moved = typed.replace("won.1", "won.\"well/1\"").replace("1 = {", "\"well/1\" = {");
        assert!(text.starts_with(&format!("version = 2\n{moved}")), "{text}");
        assert_eq!(SaveDocument::<Progress>::parse(&text).unwrap().value.won["well/1"].coins, 2);
    }
}

#[test]
fn a_game_keeps_its_wins_in_a_build_with_another_guy() {
    let home = game_with_first_level_won(&[("a.txt", 1)]);
    let game = open_game(&home, &kinds::built_in().with(kinds::guy(shielded)));
    assert_eq!((won_keys(&game), game.best_runs.len()), (vec!["a".into()], 1));
}

#[test]
fn wins_that_were_stored_apart_for_each_build_are_brought_together_once() {
    let home = Home::new();
    write_game(&home, &[("a/1.txt", 1), ("a/2.txt", 2), ("a/3.txt", 3), ("a/4.txt", 4)]);
    win_in_version_1(&home, "data/boxhop/games/mine", 0, "1");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000001/games/mine", 1, "2");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000002/games/mine", 2, "3");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000002/games/other", 3, "4");
    assert_eq!(won_levels(&home), ["a/1", "a/2", "a/3"]);
    assert_eq!(open_game(&home, &kinds::built_in()).best_runs.len(), 3);

    std::fs::remove_file(home.path(PROGRESS)).unwrap();
    assert_eq!(won_levels(&home), [""; 0]);
    assert!(home.read("data/boxhop/builds/mine-00000001/games/mine/progress.toml.moved-1").contains("[won.2]"));
}

#[test]
fn two_new_games_of_one_name_have_different_ids_which_outlast_a_rename() {
    let id_of_a_new_game = || {
        let home = Home::new();
        home.run("new mine/").ok();
        let id = read_game(&home).outline.id;
        home.write("mine/game.toml", home.read("mine/game.toml").replace("name = \"mine\"", "name = 'Ours'"));
        let renamed = read_game(&home).outline;
        assert_eq!((renamed.name.as_str(), &renamed.id), ("Ours", &id));
        id
    };
    assert_ne!(id_of_a_new_game(), id_of_a_new_game());
}
