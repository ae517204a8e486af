//! Walkers, crates, shots, platforms, dashes, springs and portals all respect the shapes that the player does.

use boxhop::rules::{Entity, Mode, TILE, tiles};
use boxhop::{GameState, Status};

use super::{assert_runs_smoothly, empty_room, end, feet, play, start};
use crate::common::drawn::Drawn;

/// Returns the level's first entity of `kind`.
fn first_of(state: &GameState, kind: &str) -> Entity {
    *state.of_kind(kind).next().unwrap()
}

/// Returns the least and the greatest x that the middle of the walker in `grid` reaches, to the nearest half tile.
/// It also asserts that the walker never leaves the ground once it has settled.
fn patrol_range(grid: &str, drawn: &[Drawn]) -> [f64; 2] {
    let states = play(&start("", grid, drawn), "1500");
    let walker_by_tick: Vec<Entity> = states.iter().map(|state| first_of(state, "walker")).collect();
    assert!(walker_by_tick[5..].iter().all(|walker| walker.grounded && walker.mode == Mode::new("walk")));

    let xs = || walker_by_tick.iter().map(|walker| walker.body().centre().x);
    let to_half_tiles = |x: i32| (tiles(x) * 2.0).round() / 2.0;
    [to_half_tiles(xs().min().unwrap()), to_half_tiles(xs().max().unwrap())]
}

#[test]
fn a_walker_takes_a_slope_as_neither_a_wall_nor_a_ledge() {
    let hills = r"@............... #..../\...abcd.. #.e./##\./####\. ################";
    assert_eq!(patrol_range(hills, &[]), [1.5, 15.5]);
}

#[test]
fn a_walker_turns_at_a_ledge_after_a_slope_at_a_half_tile_and_at_a_steep_slope() {
    assert_eq!(patrol_range(r"@......... #...e..... ../###\... .......... ##########", &[]), [2.5, 6.5]);
    assert_eq!(patrol_range("@......... #._..e.._. ##########", &[]), [3.5, 7.5]);
    let steep = Drawn::polygon(&[[6.0, 2.0], [7.0, 0.0], [7.0, 2.0]]);
    assert_eq!(patrol_range("@......... #..e...... ##########", &[steep]), [1.5, 5.5]);
}

#[test]
fn a_crate_is_pushed_over_a_hill_and_stays_where_it_is_left() {
    let hills = [r"............... ......./\...... .@.X../##\.....", "............... ............... .@.X.ab#cd....."];
    for hill in hills {
        let states = play(&start("", &format!("............... {hill} ###############"), &[]), "200,R");
        assert!(states[1..].iter().all(|state| first_of(state, "crate").grounded && state.guy().grounded), "{hill}");
        assert_eq!(first_of(&states[199], "crate").position.x, 14 * TILE, "{hill}");

        let left_on_the_hill = end(&states[55], "20");
        let position = first_of(&left_on_the_hill, "crate").position;
        assert!(position.y < 3 * TILE);
        assert_eq!(first_of(&end(&left_on_the_hill, "60"), "crate").position, position);
    }
}

#[test]
fn a_slope_shields_the_player_from_a_sentry() {
    let is_shot_across = |middle: &str| {
        let level = start("Y = 'sentry'", &format!("........ .@.{middle}..Y ########"), &[]);
        play(&level, "300").iter().any(|state| state.status() == Status::Dead)
    };
    assert!(is_shot_across(".."));
    assert!(!is_shot_across(r"/\"));
}

#[test]
fn a_platform_that_carries_the_player_into_a_slope_takes_them_up_it() {
    let ferry = "P = { kind = 'platform', to = [9, 0], size = [3, 0.5], period = 6, oneway = true }";
    let carried = play(&start(ferry, "............ ......./#### .@..../##### P..../###### ############", &[]), "170");
    assert!(carried.iter().all(|state| state.guy().grounded));
    assert!(feet(&carried[169]).y < 3.0);
}

#[test]
fn a_platform_that_pushes_the_player_into_a_slope_takes_them_up_it() {
    let ram = "P = { kind = 'platform', to = [9, 0], size = [1, 2], period = 4 }";
    let pushed = play(&start(ram, "............ ............ P......ab### ..@..ab##### ############", &[]), "110");
    assert!(pushed.iter().all(|state| state.status() == Status::Playing && state.guy().grounded));
    assert_eq!(feet(&pushed[109]).y, 2.0);
}

#[test]
fn a_dash_keeps_its_speed_over_a_hill() {
    let hill = start("[tuning]\ndash = true", r"........... ........... ..../\..... .@./##\.... ###########", &[]);
    let states = play(&hill, "9,R,X");
    assert_runs_smoothly(&states);
    assert_eq!(feet(&states[8]).x, 6.0);
}

#[test]
fn a_spring_on_a_slope_stands_on_its_surface_and_throws_the_player_to_its_full_height() {
    let hill = Drawn::polygon(&[[3.0, 11.0], [9.0, 9.0], [9.0, 11.0]]);
    let first = start("S = { kind = 'spring', height = 5 }", &empty_room(1).replacen("@....", "@...S", 1), &[hill]);
    let spring = first_of(&first, "spring").body();
    assert!(first.level().terrain().is_free(spring));
    assert!(first.level().terrain().is_sloped_under(spring));

    let states = play(&first, "25,R 40");
    assert!(states.iter().any(|state| state.guy().mode == Mode::BOUNCE));
    let peak = states.iter().map(|state| state.guy().body().max.y).min().unwrap();
    let height_in_tenths_of_tiles = (spring.min.y - peak) * 10 / TILE;
    assert_eq!(height_in_tenths_of_tiles, 50);
}

#[test]
fn a_portal_that_leads_into_a_slope_puts_the_player_on_top_of_it() {
    let first = start("O = { kind = 'portal', to = [4, 0] }", "......... .@.O.#.ab #########", &[]);
    assert_eq!(first.level().notes().next(), None);
    let warped = end(&first, "15,R 10");
    assert!(feet(&warped).x > 6.5 && warped.guy().grounded);
}
