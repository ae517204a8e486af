//! No verdict rests on a doubt, and one that can't matter costs nothing.

use boxhop::GameState;
use boxhop::check::{CoinVerdict, Options, Verdict, check, survey};

use crate::maps::{drawn, mark, object_layer, read};

const OPEN: &str = "...... ...... ...... 111111";
const WALLED: &str = "...1.. ...1.. ...1.. 111111";
const PLAYER: (&str, [i32; 2]) = ("Player", [0, 2]);

fn start(ground: &str, objects: &[(&str, [i32; 2])], legend: &str) -> GameState {
    let marks: String = objects
        .iter()
        .chain(&[("Goal", [5, 2])])
        .map(|(name, cell)| mark(&format!(r#"name="{name}""#), *cell))
        .collect();
    GameState::new(read(&(drawn(r#"name="Ground""#, ground) + &object_layer("a", &marks)), legend).unwrap())
}

/// The verdict in a word or, if it is unknown, the reason. A survey gives the same.
fn verdict(start: &GameState) -> String {
    let [checked, surveyed] = [check(start, &Options::states(20_000)), survey(start, &Options::states(20_000)).report]
        .map(|report| {
            let report = report.unwrap();
            match report.verdict {
                Verdict::Beatable(_) => "beatable".into(),
                Verdict::Unbeatable => "unbeatable".into(),
                Verdict::Unknown(_) => report.reason,
            }
        });
    assert_eq!(checked, surveyed);
    checked
}

#[test]
fn a_thing_with_no_role_that_he_can_get_to_may_be_the_way_on() {
    let near = [PLAYER, ("Warp", [1, 2]), ("Coin", [4, 2])];
    let reason = verdict(&start(WALLED, &near, ""));
    assert!(
        reason.contains("walled off")
            && reason.contains("`Warp` at [1, 2]")
            && reason.contains(r#""name:Warp" = "empty""#)
    );
    assert_eq!(verdict(&start(WALLED, &near, "'name:Warp' = 'empty'")), "unbeatable");
    assert_eq!(verdict(&start(WALLED, &[PLAYER, ("Warp", [5, 0])], "")), "unbeatable");
    assert_eq!(verdict(&start(WALLED, &[PLAYER, ("Camera", [1, 2])], "")), "unbeatable");
    assert!(verdict(&start(WALLED, &[PLAYER, ("Moving thing", [5, 0])], "")).contains("the way on"));

    let coin = |legend| survey(&start(WALLED, &near, legend), &Options::states(500)).coins[0].1;
    assert_eq!(["", "'name:Warp' = 'empty'"].map(coin), [CoinVerdict::Unknown, CoinVerdict::OutOfReach]);
}

#[test]
fn a_win_keeps_clear_of_every_such_thing() {
    let level = start(OPEN, &[PLAYER, ("Goomba", [3, 2])], "");
    let (report, goomba) =
        (check(&level, &Options::states(20_000)).unwrap(), level.level().spec().doubts[0].area.unwrap());
    let mut state = level.clone();
    for buttons in report.tape().unwrap().inputs() {
        state = boxhop::step_with(&state, buttons);
        assert!(!state.guy_touches(goomba));
    }
    assert_eq!(verdict(&level), "beatable");
    let barred = [PLAYER, ("Beam", [3, 0]), ("Beam", [3, 1]), ("Beam", [3, 2])];
    assert!(verdict(&start(OPEN, &barred, "")).contains("none was found that keeps clear of the `Beam`"));
}

#[test]
fn a_guessed_start_counts_only_if_every_ledge_gives_the_same_answer() {
    assert_eq!(verdict(&start("...... 11.... ...... 111111", &[], "")), "beatable");
    let reason = verdict(&start(WALLED, &[], ""));
    assert!(reason.contains("can't be won from [0, 2]") && reason.contains("no start is marked"), "{reason}");
}

#[test]
fn a_door_parts_a_ledge_and_a_thing_with_no_role_may_be_the_start() {
    let door = r#"<object class="door" x="30" width="10" height="30"/>"#;
    let ends = |goal| object_layer("a", &(mark(r#"name="Goal""#, goal) + door));
    for goal in [[1, 2], [5, 2]] {
        let level = read(&(drawn(r#"name="Ground""#, OPEN) + &ends(goal)), "").unwrap();
        assert!(verdict(&GameState::new(level)).contains("no start is marked"));
    }
    let chute = "...1.. ...1.. ...1.. 1111..";
    assert_eq!(verdict(&start(chute, &[], "")), "unbeatable");
    assert!(verdict(&start(chute, &[("Bob", [5, 0])], "")).contains("no start is marked"));
}

#[test]
fn of_several_starts_each_must_give_the_answer_and_another_things_spawn_is_none() {
    assert!(verdict(&start(WALLED, &[("Spawn", [4, 0]), PLAYER], "")).contains("several starts are marked"));
    assert_eq!(verdict(&start(OPEN, &[("Spawn", [4, 0]), PLAYER], "")), "beatable");
    assert_eq!(verdict(&start(WALLED, &[("BossSpawn", [4, 0]), PLAYER], "")), "unbeatable");
}

#[test]
fn a_lone_spawn_of_some_other_name_is_his_but_in_doubt() {
    let lone = start(WALLED, &[("PenguinSpawn", [4, 2])], "");
    assert_eq!(lone.guy().body().standing_cell().x, 4);
    assert!(verdict(&lone).contains("no start is marked"));
}

#[test]
fn a_layer_of_tiles_with_no_role_may_be_a_wall_or_a_bridge() {
    let with = |ground, other, legend| {
        let marks = mark(r#"name="Player""#, PLAYER.1) + &mark(r#"name="Goal""#, [5, 2]);
        let layers = drawn(r#"name="Ground""#, ground) + &drawn(r#"name="Bars""#, other);
        verdict(&GameState::new(read(&(layers + &object_layer("a", &marks)), legend).unwrap()))
    };
    assert!(with(OPEN, WALLED, "").contains("keeps clear of the tile of layer `Bars`"));
    assert_eq!(with(OPEN, WALLED, "'layer:Bars' = 'decor'"), "beatable");
    assert_eq!(with(OPEN, "111111 111111 111111 111111", ""), "beatable");
    assert!(with(WALLED, "...... .22... ...... ......", "").contains("is the way on"));
}

#[test]
fn what_he_starts_inside_is_not_in_his_way() {
    let things = mark(r#"name="Player""#, PLAYER.1)
        + &mark(r#"name="Goal""#, [5, 2])
        + r#"<object name="Room1" width="60" height="40"/>"#;
    assert_eq!(
        verdict(&GameState::new(read(&(drawn(r#"name="Ground""#, OPEN) + &object_layer("a", &things)), "").unwrap())),
        "beatable"
    );
}

#[test]
fn so_does_ground_that_nothing_stands_on() {
    let body = drawn(r#"name="main""#, "...... ...... ...... ..11..")
        + &object_layer("a", &(mark(r#"name="Player""#, [0, 0]) + &mark(r#"name="Goal""#, [5, 0])));
    let with = |legend| verdict(&GameState::new(read(&body, legend).unwrap()));
    assert!(with("").contains(r#""layer:main" = "solid""#), "{}", with(""));
    assert_eq!(with("'layer:main' = 'solid'"), "beatable");
}
