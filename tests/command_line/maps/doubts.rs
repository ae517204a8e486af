//! `check` gives no verdict that depends on a doubtful guess about a map, and ignores doubts that can't matter.

use boxhop::GameState;
use boxhop::check::{CoinVerdict, Options, Report, Verdict, check, survey};

use crate::maps::{drawn, mark, object_layer, read};

const OPEN: &str = "...... ...... ...... 111111";
const WALLED: &str = "...1.. ...1.. ...1.. 111111";
const BARS: &str = "...1.. ...1.. ...1.. ......";
const PLAYER: (&str, [i32; 2]) = ("Player", [0, 2]);

/// Returns the first state of a map with these rows of `ground`, the named `objects`, and a goal at the right.
fn start(ground: &str, objects: &[(&str, [i32; 2])], legend: &str) -> GameState {
    let marks: String = objects
        .iter()
        .chain(&[("Goal", [5, 2])])
        .map(|(name, cell)| mark(&format!(r#"name="{name}""#), *cell))
        .collect();
    GameState::new(read(&(drawn(r#"name="Ground""#, ground) + &object_layer("a", &marks)), legend).unwrap())
}

/// Returns `"beatable"`, `"unbeatable"`, or the reason why the verdict is unknown. Asserts that a survey agrees.
fn verdict(start: &GameState) -> String {
    let in_words = |report: Report| match report.verdict {
        Verdict::Beatable(_) => "beatable".to_owned(),
        Verdict::Unbeatable => "unbeatable".to_owned(),
        Verdict::Unknown(_) => report.reason.to_string(),
    };
    let checked = in_words(check(start, &Options::states(20_000)).unwrap());
    let surveyed = in_words(survey(start, &Options::states(20_000)).report.unwrap());
    assert_eq!(checked, surveyed);
    checked
}

#[test]
fn a_reachable_object_with_no_role_turns_unbeatable_into_unknown() {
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
    assert!(verdict(&start(WALLED, &[PLAYER, ("Moving thing", [5, 0])], "")).contains("may open a way"));

    let coin = |legend| survey(&start(WALLED, &near, legend), &Options::states(500)).coins[0].1;
    assert_eq!(["", "'name:Warp' = 'empty'"].map(coin), [CoinVerdict::Unknown, CoinVerdict::OutOfReach]);
}

#[test]
fn a_winning_run_must_avoid_every_object_with_no_role() {
    let level = start(OPEN, &[PLAYER, ("Goomba", [3, 2])], "");
    let report = check(&level, &Options::states(20_000)).unwrap();
    let goomba = level.level().spec().doubts[0].area.unwrap();
    let mut state = level.clone();
    for buttons in report.tape().unwrap().inputs() {
        state = boxhop::step_with(&state, buttons);
        assert!(!state.guy_touches(goomba));
    }
    assert_eq!(verdict(&level), "beatable");
    let barred = [PLAYER, ("Beam", [3, 0]), ("Beam", [3, 1]), ("Beam", [3, 2])];
    let reason = verdict(&start(OPEN, &barred, ""));
    assert!(reason.contains("depends on the `Beam`") && reason.contains("none was found that keeps clear"), "{reason}");
}

#[test]
fn several_starts_must_give_the_same_verdict_but_an_enemys_spawn_is_no_start() {
    assert!(verdict(&start(WALLED, &[("Spawn", [4, 0]), PLAYER], "")).contains("several starts are marked"));
    assert_eq!(verdict(&start(OPEN, &[("Spawn", [4, 0]), PLAYER], "")), "beatable");
    assert_eq!(verdict(&start(WALLED, &[("BossSpawn", [4, 0]), PLAYER], "")), "unbeatable");
}

#[test]
fn a_layer_of_tiles_with_no_role_may_be_a_wall_or_a_bridge() {
    let with = |ground, other, legend| {
        let marks = mark(r#"name="Player""#, PLAYER.1) + &mark(r#"name="Goal""#, [5, 2]);
        let layers = drawn(r#"name="Ground""#, ground) + &drawn(r#"name="Bars""#, other);
        verdict(&GameState::new(read(&(layers + &object_layer("a", &marks)), legend).unwrap()))
    };
    let reason = with(OPEN, BARS, "");
    assert!(reason.contains("depends on the tile of layer `Bars`") && reason.contains("keeps clear"), "{reason}");
    assert_eq!(with(OPEN, BARS, "'layer:Bars' = 'decor'"), "beatable");
    assert_eq!(with(OPEN, "...... ...... .2..2. 222222", ""), "beatable", "it is a picture of the ground");
    assert_eq!(with(OPEN, "111111 111111 111111 111111", ""), "beatable");
    assert!(with(WALLED, "...... .22... ...... ......", "").contains("may open a way"));
}

#[test]
fn an_object_that_the_player_starts_inside_does_not_hold_up_the_verdict() {
    let things = mark(r#"name="Player""#, PLAYER.1)
        + &mark(r#"name="Goal""#, [5, 2])
        + r#"<object name="Room1" width="60" height="40"/>"#;
    assert_eq!(
        verdict(&GameState::new(read(&(drawn(r#"name="Ground""#, OPEN) + &object_layer("a", &things)), "").unwrap())),
        "beatable"
    );
}

#[test]
fn ground_that_is_called_breakable_may_open_a_way() {
    let objects = mark(r#"name="Player""#, PLAYER.1) + &mark(r#"name="Goal""#, [5, 2]);
    let body = drawn(r#"name="Ground""#, OPEN) + &drawn(r#"name="Cracked walls""#, BARS) + &object_layer("a", &objects);
    let with = |legend| verdict(&GameState::new(read(&body, legend).unwrap()));
    assert!(with("").contains(r#""layer:Cracked walls" = "brick""#), "{}", with(""));
    assert_eq!(with("'layer:Cracked walls' = 'solid'"), "unbeatable");
    assert_eq!(with("'layer:Cracked walls' = 'brick'\n[tuning]\nattack = 'sword'"), "beatable");
}
