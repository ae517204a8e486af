//! `check` finds wins over slopes, and still proves that levels with slopes can't be won.

use boxhop::check::{Options, Verdict, check, check_laws};
use boxhop::rules::Tile;
use boxhop::{GameState, kinds};

use super::{empty_room, start};
use crate::common::drawn::Drawn;
use crate::common::text;

/// Checks the level, and returns "won", "unknown", or the reason why it can't be won.
fn verdict(start: &GameState) -> String {
    let report = check(start, &Options::states(20_000)).unwrap();
    match report.verdict {
        Verdict::Beatable(_) => "won".into(),
        Verdict::Unbeatable => report.reason.to_string(),
        _ => "unknown".into(),
    }
}

/// Returns the [`verdict`] on an empty room with the shapes `drawn`, and a goal in its top right corner.
fn verdict_with_high_goal(drawn: &[Drawn]) -> String {
    verdict(&start("", &empty_room(2).replacen(". ", "G ", 1), drawn))
}

/// Returns the [`verdict`] on an empty room with the shapes `drawn`, and a goal on the floor at its right end.
fn verdict_with_low_goal(drawn: &[Drawn]) -> String {
    verdict(&start("", &empty_room(2).replacen(". #", "G #", 1), drawn))
}

/// Asserts that `verdict` includes `words`.
#[track_caller]
fn assert_says(verdict: &str, words: &str) {
    assert!(verdict.contains(words), "expected `{words}` in: {verdict}");
}

#[test]
fn check_climbs_a_slope_and_proves_a_ledge_at_its_top_too_high() {
    let wall_after_slope = |height: usize| {
        let wall = ".........## ".repeat(height);
        start("", &format!("........... ..........G {wall} ...../##### ..../###### .@./####### ###########"), &[])
    };
    assert_eq!(verdict(&wall_after_slope(3)), "won");
    assert_says(&verdict(&wall_after_slope(4)), "too high: it is 4 tiles above");
}

#[test]
fn check_measures_a_ledge_from_the_top_of_half_tiles() {
    let wall_after =
        |approach: &str| start("", &format!("........G {} .@..{approach}## #########", ".......## ".repeat(3)), &[]);
    assert_eq!(verdict(&wall_after("ab_")), "won");
    assert_says(&verdict(&wall_after("a__")), "too high: it is 3.5 tiles above");
}

#[test]
fn check_wins_by_a_long_slope_and_proves_a_steep_one_impassable() {
    let hill_from = |foot_x: f64| Drawn::polygon(&[[foot_x, 11.0], [20.0, 1.0], [30.0, 1.0], [30.0, 11.0]]);
    for foot_x in [5.0, 11.5] {
        assert_eq!(verdict_with_high_goal(&[hill_from(foot_x)]), "won", "{foot_x}");
    }
    for foot_x in [12.0, 15.3, 19.0] {
        let reason = verdict_with_high_goal(&[hill_from(foot_x)]);
        assert_says(&reason, "too high: it is 10 tiles");
        assert_says(&reason, "too steep");
    }

    let gentle_line = Drawn::line(&[[5.0, 11.0], [20.0, 1.0], [30.0, 1.0]], Tile::OneWay);
    assert_eq!(verdict_with_high_goal(&[gentle_line]), "won");
    let steep_line = Drawn::line(&[[6.0, 11.0], [8.9, 6.0], [30.0, 6.0]], Tile::Solid);
    assert_says(&verdict_with_high_goal(&[steep_line]), "too steep");
}

#[test]
fn check_proves_that_walls_and_floors_off_the_grid_shut_the_player_in() {
    let one_block = [Drawn::block(9.5, 0.0, 10.5, 11.0)];
    let stacked_blocks: Vec<Drawn> =
        (0..11).map(|row| Drawn::block(9.0, row.into(), 9.5, f64::from(row + 1))).collect();
    let line = [Drawn::line(&[[9.0, 0.0], [9.0, 11.0]], Tile::Solid)];
    for wall in [&one_block[..], &stacked_blocks, &line] {
        assert_says(&verdict_with_low_goal(wall), "walled off");
    }
    assert_says(&verdict_with_low_goal(&stacked_blocks[5..]), "jump");

    let thin_ceiling = Drawn::block(0.0, 8.4, 30.0, 8.7);
    assert_says(&verdict_with_high_goal(&[thin_ceiling]), "walled off");
}

#[test]
fn check_wins_a_goal_that_only_the_top_of_the_player_can_reach() {
    let roofs = ["{ kind = 'slope', left = 0.5, right = 0.5, ceiling = true }", "{ kind = 'door', size = [1, 0.5] }"];
    for roof in roofs {
        let level = text(&format!("goal = [1, 1]\nlegend.Z = {roof}"), "... ZZZ ... .@. ###");
        assert_eq!(verdict(&boxhop::start(&level).unwrap()), "won", "{roof}");
    }
}

#[test]
fn check_pushes_a_crate_up_a_slope_to_reach_a_ledge() {
    let grid = format!("...........G {} .@.X./###### ############", "..........## ".repeat(4));
    assert_eq!(verdict(&start("", &grid, &[])), "won");
    assert_says(&verdict(&start("", &grid.replace('X', "."), &[])), "too high");
}

#[test]
fn the_built_in_kinds_keep_their_laws_on_slopes() {
    let grid = r"..v##w.......... ................ .....e....u=n... .@X./\ab#cd..._G ################";
    check_laws(start("[tuning]\ndash = true", grid, &[]).level(), &kinds::built_in()).unwrap();
}
