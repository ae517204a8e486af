//! A player keeps every win while the designer changes the game.

use boxhop::format::saves::{Progress, SaveDocument};
use boxhop::format::{Files, Replay};
use boxhop::rules::Kinds;
use boxhop::screens::Campaign;
use boxhop::{GameState, kinds};

use super::{builds::shielded, store_of, win_of};
use crate::common::Home;

const PROGRESS: &str = "data/boxhop/games/mine/progress.toml";

/// Writes a game of one world. Each level is a file name and the length of its walk, which decides its digest.
fn design(home: &Home, levels: &[(&str, usize)]) {
    for (name, length) in levels {
        home.write(&format!("mine/{name}"), format!("@{}G\n{}", ".".repeat(*length), "#".repeat(length + 2)));
    }
    let names: Vec<&str> = levels.iter().map(|(name, _)| *name).collect();
    home.write("mine/game.toml", format!("name = 'Mine'\nid = 'mine'\n[[world]]\nname = 'All'\nlevels = {names:?}"));
}

fn read(home: &Home) -> Campaign {
    Campaign::read(&home.path("mine/game.toml"), &kinds::built_in(), &mut Files::default()).unwrap()
}

fn winning_run(game: &Campaign, index: usize) -> Replay {
    let course = &game.levels[index];
    Replay::record(&course.name, &GameState::new(course.level.clone()), &"300,R".parse::<Replay>().unwrap().tape)
}

fn win(home: &Home, index: usize) {
    let (mut store, mut game) = (store_of(home, &kinds::built_in()), read(home));
    store.open_campaign(&mut game);
    store.save_progress(&win_of(&game.levels[index].key));
    store.save_best(&game.levels[index].level, &winning_run(&game, index));
}

fn open(home: &Home, kinds: &Kinds) -> Campaign {
    let (mut store, mut game) = (store_of(home, kinds), read(home));
    store.open_campaign(&mut game);
    game
}

fn won_keys(game: &Campaign) -> Vec<String> {
    game.levels.iter().map(|course| course.key.clone()).filter(|key| game.progress.won.contains_key(key)).collect()
}

/// The levels that are shown as won, which must be the same when the game is opened again.
fn won(home: &Home) -> Vec<String> {
    let [first, second] = [(); 2].map(|()| won_keys(&open(home, &kinds::built_in())));
    assert_eq!(first, second);
    first
}

/// A game with its first level won.
fn played(levels: &[(&str, usize)]) -> Home {
    let home = Home::new();
    design(&home, levels);
    win(&home, 0);
    home
}

/// Stores what version 0.2 did for a win of the level at `index`, which it called `key`.
fn win_in_version_1(home: &Home, folder: &str, index: usize, key: &str) {
    let game = read(home);
    let best = format!("{folder}/best-{:016x}.replay", game.levels[index].level.digest());
    home.write(&best, winning_run(&game, index).to_string());
    let progress = format!("{folder}/progress.toml");
    let earlier = std::fs::read_to_string(home.path(&progress)).unwrap_or("version = 1\n".into());
    home.write(&progress, format!("{earlier}\n[won.{key}]\ncoins = 0\ndeaths = 4\nassisted = false\n"));
}

#[test]
fn a_win_stays_when_a_level_with_the_same_file_name_is_added() {
    let home = played(&[("well/1.txt", 1)]);
    design(&home, &[("sky/1.txt", 2), ("well/1.txt", 1), ("1.txt", 3)]);
    assert_eq!(won(&home), ["well/1"]);
}

#[test]
fn another_level_with_the_same_file_name_is_not_won() {
    let home = played(&[("well/1.txt", 1)]);
    design(&home, &[("sky/1.txt", 2)]);
    assert_eq!(won(&home), [""; 0]);
    design(&home, &[("sky/1.txt", 2), ("well/1.txt", 1)]);
    assert_eq!(won(&home), ["well/1"]);
}

#[test]
fn a_win_follows_its_level_through_renames_and_edits() {
    let home = played(&[("a.txt", 1)]);
    for (name, length) in [("b.txt", 1), ("b.txt", 2), ("deep/c.txt", 2), ("deep/c.txt", 3)] {
        design(&home, &[("new.txt", 9), (name, length)]);
        assert_eq!(won(&home), [name.trim_end_matches(".txt")]);
    }
}

#[test]
fn wins_follow_levels_that_are_renumbered_to_make_room_for_a_new_one() {
    let home = played(&[("1.txt", 1), ("2.txt", 2), ("3.txt", 3)]);
    win(&home, 1);
    design(&home, &[("1.txt", 9), ("2.txt", 1), ("3.txt", 2), ("4.txt", 3)]);
    assert_eq!(won(&home), ["2", "3"]);
    win(&home, 0);
    assert_eq!(won(&home), ["1", "2", "3"]);
}

#[test]
fn the_win_of_a_level_that_lost_its_name_to_another_comes_back_with_it() {
    let home = played(&[("1.txt", 1), ("2.txt", 2)]);
    win(&home, 1);
    design(&home, &[("1.txt", 2)]);
    assert_eq!(won(&home), ["1"]);
    design(&home, &[("1.txt", 2), ("bonus.txt", 1)]);
    assert_eq!(won(&home), ["1", "bonus"]);
}

#[test]
fn a_copy_of_a_won_level_is_not_won_even_when_the_original_is_edited() {
    let home = played(&[("a.txt", 1)]);
    design(&home, &[("copy.txt", 1), ("a.txt", 1)]);
    assert_eq!(won(&home), ["a"]);
    design(&home, &[("copy.txt", 1), ("a.txt", 2)]);
    assert_eq!(won(&home), ["a"]);
}

#[test]
fn a_level_that_is_redrawn_in_an_editor_stays_won() {
    let home = played(&[("a.txt", 1)]);
    design(&home, &[("a.ldtk", 1)]);
    home.write("mine/a.ldtk", crate::common::rooms::project(&[("Hall", [0, 0], "@...G #####")]).to_string());
    assert_eq!(won(&home), ["a.ldtk"]);
}

#[test]
fn a_renamed_world_keeps_its_three_lives() {
    let home = played(&[("a.txt", 1)]);
    let mut store = store_of(&home, &kinds::built_in());
    store.open_campaign(&mut read(&home));
    store.save_progress(&Progress { three_lives: win_of("All").won, ..Progress::default() });
    home.write("mine/game.toml", home.read("mine/game.toml").replace("'All'", "'Some'"));
    assert_eq!(open(&home, &kinds::built_in()).progress.three_lives, win_of("Some").won);
}

#[test]
fn a_win_follows_a_level_that_is_renamed_during_play() {
    let home = Home::new();
    design(&home, &[("a.txt", 1)]);
    let mut game = read(&home);
    game.progress = win_of("a");
    design(&home, &[("new.txt", 2), ("b.txt", 1)]);
    assert_eq!(won_keys(&game.carry_progress_to(read(&home))), ["b"]);
}

#[test]
fn an_unplayed_level_that_takes_a_removed_levels_file_name_does_not_take_its_win() {
    let all_three = [("1.txt", 1), ("2.txt", 2), ("3.txt", 3)];
    let home = played(&all_three);
    win(&home, 1);
    design(&home, &[("1.txt", 1), ("2.txt", 3)]);
    assert_eq!(won(&home), ["1"]);
    design(&home, &all_three);
    assert_eq!(won(&home), ["1", "2"]);
}

#[test]
fn two_levels_that_have_shared_a_file_name_each_keep_their_own_win() {
    let all_three = [("1.txt", 1), ("2.txt", 2), ("3.txt", 3)];
    let home = played(&all_three);
    win(&home, 1);
    design(&home, &[("1.txt", 1), ("2.txt", 3)]);
    win(&home, 1);
    design(&home, &all_three);
    assert_eq!(won(&home), ["1", "2", "3"]);
}

#[test]
fn a_won_level_that_was_overwritten_by_a_new_one_is_still_won_when_it_comes_back() {
    let home = played(&[("a.txt", 1)]);
    design(&home, &[("a.txt", 2)]);
    assert_eq!(won(&home), ["a"]);
    design(&home, &[("a.txt", 2), ("old.txt", 1), ("new.txt", 3)]);
    assert_eq!(won(&home), ["a", "old"]);
}

#[test]
fn a_level_that_is_copied_and_edited_in_one_step_shares_its_win_with_the_copy() {
    let home = played(&[("a.txt", 1)]);
    let game_in_play = open(&home, &kinds::built_in());
    design(&home, &[("a.txt", 2), ("copy.txt", 1)]);
    assert_eq!(won(&home), ["a", "copy"]);
    assert_eq!(won_keys(&game_in_play.carry_progress_to(read(&home))), ["a", "copy"]);
}

/// Changes the tuning of the whole game, and so the digest of every level.
fn retune(home: &Home) {
    home.write("mine/game.toml", format!("tuning.jump_height = 5\n{}", home.read("mine/game.toml")));
}

#[test]
fn a_win_follows_a_level_that_is_renamed_while_the_tuning_changes() {
    let home = played(&[("1.txt", 1), ("2.txt", 2)]);
    design(&home, &[("1.txt", 2), ("last.txt", 1)]);
    retune(&home);
    assert_eq!(won(&home), ["last"]);
}

#[test]
fn a_win_is_not_guessed_between_identical_grids_that_are_renamed_while_the_tuning_changes() {
    let home = played(&[("a.txt", 1), ("b.txt", 1)]);
    design(&home, &[("c.txt", 1), ("d.txt", 1)]);
    retune(&home);
    assert_eq!(won(&home), [""; 0]);
}

#[test]
fn an_old_record_goes_to_the_level_that_the_best_run_is_of() {
    for (levels, expected) in [
        (&[("well/1.txt", 1)][..], "well/1"),
        (&[("well/1.txt", 5)], "well/1"),
        (&[("sky/1.txt", 2), ("1.txt", 3), ("well/1.txt", 1)], "well/1"),
        (&[("well/1.txt", 2), ("well/2.txt", 1)], "well/2"),
    ] {
        let home = Home::new();
        design(&home, &[("well/1.txt", 1)]);
        win_in_version_1(&home, "data/boxhop/games/mine", 0, "1");
        design(&home, levels);
        assert_eq!(won(&home), [expected], "{levels:?}");
    }
}

#[test]
fn a_win_that_the_old_keys_hid_is_shown_again() {
    let home = Home::new();
    design(&home, &[("sky/1.txt", 2), ("well/1.txt", 1)]);
    win_in_version_1(&home, "data/boxhop/games/mine", 1, "1");
    win_in_version_1(&home, "data/boxhop/games/mine", 0, "sky-1");
    assert_eq!(won(&home), ["sky/1", "well/1"]);
}

#[test]
fn a_record_that_moves_keeps_its_comments_and_unknown_keys() {
    for typed in ["# at last\n[won.1]\ncoins = 2\nstars = 3\n", "[Won]\n# at last\n1 = { coins = 2, stars = 3 }\n"] {
        let home = Home::new();
        design(&home, &[("well/1.txt", 1)]);
        home.write(PROGRESS, format!("version = 1\n{typed}"));
        assert_eq!(won(&home), ["well/1"]);
        let text = home.read(PROGRESS);
        let moved = typed.replace("won.1", "won.\"well/1\"").replace("1 = {", "\"well/1\" = {");
        assert!(text.starts_with(&format!("version = 2\n{moved}")), "{text}");
        assert_eq!(SaveDocument::<Progress>::parse(&text).unwrap().value.won["well/1"].coins, 2);
    }
}

#[test]
fn a_game_keeps_its_wins_in_a_build_with_another_guy() {
    let home = played(&[("a.txt", 1)]);
    let game = open(&home, &kinds::built_in().with(kinds::guy(shielded)));
    assert_eq!((won_keys(&game), game.best_runs.len()), (vec!["a".into()], 1));
}

#[test]
fn wins_that_were_stored_apart_for_each_build_are_brought_together_once() {
    let home = Home::new();
    design(&home, &[("a/1.txt", 1), ("a/2.txt", 2), ("a/3.txt", 3), ("a/4.txt", 4)]);
    win_in_version_1(&home, "data/boxhop/games/mine", 0, "1");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000001/games/mine", 1, "2");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000002/games/mine", 2, "3");
    win_in_version_1(&home, "data/boxhop/builds/mine-00000002/games/other", 3, "4");
    assert_eq!(won(&home), ["a/1", "a/2", "a/3"]);
    assert_eq!(open(&home, &kinds::built_in()).best_runs.len(), 3);

    std::fs::remove_file(home.path(PROGRESS)).unwrap();
    assert_eq!(won(&home), [""; 0]);
    assert!(home.read("data/boxhop/builds/mine-00000001/games/mine/progress.toml.moved-1").contains("[won.2]"));
}

#[test]
fn two_new_games_of_one_name_have_different_ids_which_outlast_a_rename() {
    let [one, other] = [(); 2].map(|()| {
        let home = Home::new();
        home.run("new mine/").ok();
        let id = read(&home).outline.id;
        home.write("mine/game.toml", home.read("mine/game.toml").replace("name = \"mine\"", "name = 'Ours'"));
        let renamed = read(&home).outline;
        assert_eq!((renamed.name.as_str(), &renamed.id), ("Ours", &id));
        id
    });
    assert_ne!(one, other);
}
