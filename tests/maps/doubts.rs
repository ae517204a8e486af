//! No verdict rests on a doubt, and one that can't matter costs nothing.

use boxhop::GameState;
use boxhop::check::{Finding, Options, Verdict, check, survey};

use crate::{drawn, mark, object_layer, read};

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
    assert_eq!(["", "'name:Warp' = 'empty'"].map(coin), [Finding::Unknown, Finding::OutOfReach]);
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
fn so_does_ground_that_nothing_stands_on() {
    let body = drawn(r#"name="main""#, "...... ...... ...... ..11..")
        + &object_layer("a", &(mark(r#"name="Player""#, [0, 0]) + &mark(r#"name="Goal""#, [5, 0])));
    let with = |legend| verdict(&GameState::new(read(&body, legend).unwrap()));
    assert!(with("").contains(r#""layer:main" = "solid""#), "{}", with(""));
    assert_eq!(with("'layer:main' = 'solid'"), "beatable");
}
