//! Crates.

use super::*;

/// Returns the body of every crate.
fn bodies(state: &GameState) -> Vec<Area> {
    state.of_kind("crate").map(Entity::body).collect()
}

#[test]
fn a_crate_is_pushed_at_a_steady_speed_until_it_meets_a_wall_or_another_crate() {
    for (row, end) in [("@.X........#", 10.0), ("@.X.......X.", 9.0)] {
        let pushed = play_with_usual_legend("", &format!("{row} ############"), "200,R");
        assert!(
            pushed.states[20..70]
                .iter()
                .all(|state| state.guy().moved.x == 384 && first_of_kind("crate", state).moved.x == 384)
        );
        assert_eq!(left_edge(first_of_kind("crate", pushed.end())), end);
        assert_eq!(tiles(pushed.end().guy().body().max.x), end);
    }
}

#[test]
fn a_crate_falls_into_a_hole_of_its_own_size_and_the_player_walks_over_it() {
    for speed in [3.0, 7.0, 11.25, 60.0] {
        let filled =
            play_with_usual_legend(&format!("[tuning]\nrun_speed = {speed}"), "@.X.....G #####.### #########", "300,R");
        assert_eq!(filled.end().status(), Status::Won, "{speed}");
        assert_eq!(bodies(filled.end()), vec![Area::of_cell([5, 1].into())], "{speed}");
    }
}

#[test]
fn the_player_can_stand_on_a_crate_and_a_death_puts_the_crate_back() {
    assert_eq!(bottom_edge(play_with_usual_legend("", "@ . X . #", "60").end().guy()), 3.0);
    let lost = play_with_usual_legend("", "@.X.. ###..", "60,R 60");
    assert_eq!(lost.end().deaths(), 1);
    assert_eq!(bodies(lost.end()), bodies(&lost.states[0]));
}

#[test]
fn stacked_crates_with_the_player_on_top_ride_a_platform_in_any_direction_at_any_speed() {
    let air = format!("{} ", ".".repeat(44)).repeat(15);
    let indent = ".".repeat(18);
    let grid = format!("{air} {indent}.@ {indent}.XX {indent}XXX {indent}P {air}");
    for to in ["[12, 0]", "[-12, 0]", "[0, 12]", "[0, -12]", "[9, -7]", "[-5, 11]"] {
        for extra in ["period = 5", "period = 0.2", "period = 0.5, oneway = true"] {
            let riding =
                play_with_usual_legend(&format!("P = {{ kind = 'platform', to = {to}, {extra} }}"), &grid, "320");
            let seats = |state: &GameState| -> Vec<_> {
                state
                    .of_kind("crate")
                    .chain([state.guy()])
                    .map(|rider| rider.position - first_of_kind("platform", state).position)
                    .collect()
            };
            assert!(
                riding.states.iter().all(|state| state.guy().grounded && seats(state) == seats(&riding.states[0])),
                "{to} {extra}"
            );
        }
    }
}

#[test]
fn a_platform_pushes_a_row_of_crates_and_breaks_those_that_it_crushes() {
    let shoved = |row| {
        play_with_usual_legend(
            "P = { kind = 'platform', to = [4, 0], period = 2, size = [1, 1] }",
            &format!("{row} ############"),
            "60",
        )
    };
    assert_eq!(
        bodies(shoved("P.XXX......@").end()).iter().map(|body| body.min.x / TILE).collect::<Vec<_>>(),
        [5, 6, 7]
    );
    assert_eq!(shoved("P.XX.#.....@").count("crumble"), 2);
}

#[test]
fn a_conveyor_lines_crates_up_against_a_wall_without_breaking_them() {
    let lined = play_with_usual_legend("", "@.X.X..X..# #>>>>>>>>>#", "300");
    assert_eq!(lined.count("crumble"), 0);
    assert_eq!(bodies(lined.end()).iter().map(|body| tiles(body.min.x)).collect::<Vec<_>>(), vec![7.0, 8.0, 9.0]);
}

#[test]
fn a_big_crate_stands_on_the_floor_of_the_cell_where_it_was_typed() {
    let big = play_with_usual_legend("B = { kind = 'crate', size = [2, 2] }", "..... @.B.. #####", "9");
    assert_eq!(bodies(big.end()), [Area::new([2 * TILE, 0].into(), [2 * TILE; 2].into())]);
}
