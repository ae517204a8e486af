//! `check` climbs slopes, and still proves.

use boxhop::GameState;
use boxhop::check::{Options, Verdict, check, check_laws};
use boxhop::rules::Tile;

use crate::common::drawn::Drawn;
use crate::slopes::{room, start};

/// "won", "unknown", or why it can't be won.
fn verdict(start: &GameState) -> String {
    let report = check(start, &Options::states(20_000)).unwrap();
    match report.verdict {
        Verdict::Beatable(_) => "won".into(),
        Verdict::Unbeatable => report.reason,
        _ => "unknown".into(),
    }
}

/// A goal in the top right corner of the [`room`].
fn climb(drawn: &[Drawn]) -> String {
    verdict(&start("", &room(2).replacen(". ", "G ", 1), drawn))
}

#[test]
fn it_climbs_a_slope_and_proves_a_ledge_too_high_at_the_top() {
    let level = |top: &str, height: usize| {
        let wall = ".........## ".repeat(height);
        start("", &format!("........... ..........G {wall} ...../{top}## ..../###### .@./####### ###########"), &[])
    };
    assert_eq!(verdict(&level("###", 3)), "won");
    assert!(verdict(&level("###", 4)).contains("too high: it is 4 tiles above"));

    let half = |height| start("", &format!("........G {} .@..ab_## #########", ".......## ".repeat(height)), &[]);
    assert_eq!(verdict(&half(3)), "won");
    let low = start("", &format!("........G {} .@..a__## #########", ".......## ".repeat(3)), &[]);
    assert!(verdict(&low).contains("too high: it is 3.5 tiles above"), "{}", verdict(&low));
}

#[test]
fn it_wins_by_a_long_slope_and_proves_a_steep_one_too_high() {
    let hill = |foot: f64| Drawn::polygon(&[[foot, 11.0], [20.0, 1.0], [30.0, 1.0], [30.0, 11.0]]);
    assert_eq!([climb(&[hill(5.0)]), climb(&[hill(11.5)])], ["won"; 2]);
    assert_eq!(climb(&[Drawn::line(&[[5.0, 11.0], [20.0, 1.0], [30.0, 1.0]], Tile::OneWay)]), "won");
    assert!(climb(&[Drawn::line(&[[6.0, 11.0], [8.9, 6.0], [30.0, 6.0]], Tile::Solid)]).contains("too steep"));
    for foot in [12.0, 15.3, 19.0] {
        let reason = climb(&[hill(foot)]);
        assert!(reason.contains("too high: it is 10 tiles") && reason.contains("too steep"), "{foot}: {reason}");
    }
}

#[test]
fn walls_and_floors_off_the_grid_still_shut_him_in() {
    let low_goal = |drawn: &[Drawn]| verdict(&start("", &room(2).replacen(". #", "G #", 1), drawn));
    let stacked: Vec<Drawn> = (0..11).map(|row| Drawn::block(9.0, row.into(), 9.5, f64::from(row + 1))).collect();
    let line = Drawn::line(&[[9.0, 0.0], [9.0, 11.0]], Tile::Solid);
    for wall in [&[Drawn::block(9.5, 0.0, 10.5, 11.0)][..], &stacked, &[line]] {
        assert!(low_goal(wall).contains("walled off"), "{}", low_goal(wall));
    }
    assert!(low_goal(&stacked[5..]).contains("jump"), "{}", low_goal(&stacked[5..]));
    assert!(climb(&[Drawn::block(0.0, 8.4, 30.0, 8.7)]).contains("walled off"));
}

#[test]
fn a_goal_that_only_his_head_can_get_to_is_won() {
    let roofs = ["{ kind = 'slope', left = 0.5, right = 0.5, ceiling = true }", "{ kind = 'door', size = [1, 0.5] }"];
    for roof in roofs {
        let level = crate::common::text(&format!("goal = [1, 1]\nlegend.Z = {roof}"), "... ZZZ ... .@. ###");
        assert_eq!(verdict(&boxhop::start(&level).unwrap()), "won", "{roof}");
    }
}

#[test]
fn it_pushes_a_crate_up_a_slope_to_a_ledge() {
    let grid = format!("...........G {} .@.X./###### ############", "..........## ".repeat(4));
    assert_eq!(verdict(&start("", &grid, &[])), "won");
    assert!(verdict(&start("", &grid.replace('X', "."), &[])).contains("too high"));
}

#[test]
fn the_built_in_kinds_keep_their_laws_on_slopes() {
    let grid = r"..v##w.......... ................ .....e....u=n... .@X./\ab#cd..._G ################";
    check_laws(start("[tuning]\ndash = true", grid, &[]).level(), &boxhop::kinds::built_in()).unwrap();
}
