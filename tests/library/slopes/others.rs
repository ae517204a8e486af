//! Walkers, crates, shots, riders, dashes and springs meet the same shapes as he does.

use boxhop::rules::{Entity, Mode, TILE, tiles};
use boxhop::{GameState, Status};

use crate::common::drawn::Drawn;
use crate::slopes::{assert_smooth, end, feet, play, room, start};

fn first(state: &GameState, kind: &str) -> Entity {
    *state.of_kind(kind).next().unwrap()
}

/// The least and the greatest x of a walker's middle.
fn beat(start: &GameState) -> [f64; 2] {
    let walkers: Vec<Entity> = play(start, "1500").iter().map(|state| first(state, "walker")).collect();
    assert!(walkers[5..].iter().all(|it| it.grounded && it.mode.to_string() == "walk"));
    let places = walkers.iter().map(|it| tiles(it.body().centre().x));
    [places.clone().fold(f64::MAX, f64::min), places.fold(0.0, f64::max)].map(|x| (x * 2.0).round() / 2.0)
}

#[test]
fn a_walker_takes_a_slope_as_neither_a_wall_nor_a_ledge() {
    assert_eq!(
        beat(&start("", r"@............... #..../\...abcd.. #.e./##\./####\. ################", &[])),
        [1.5, 15.5]
    );
    // It still turns at a ledge that a slope leads to, at a step of half a tile, and at a steep slope.
    assert_eq!(beat(&start("", r"@......... #...e..... ../###\... .......... ##########", &[])), [2.5, 6.5]);
    assert_eq!(beat(&start("", "@......... #._..e.._. ##########", &[])), [3.5, 7.5]);
    let steep = Drawn::polygon(&[[6.0, 2.0], [7.0, 0.0], [7.0, 2.0]]);
    assert_eq!(beat(&start("", "@......... #..e...... ##########", &[steep])), [1.5, 5.5]);
}

#[test]
fn a_crate_is_pushed_over_a_hill_and_stays_where_it_is_left() {
    for hill in [r"............... ......./\...... .@.X../##\.....", "............... ............... .@.X.ab#cd....."]
    {
        let states = play(&start("", &format!("............... {hill} ###############"), &[]), "200,R");
        assert!(states[1..].iter().all(|state| first(state, "crate").grounded && state.guy().grounded), "{hill}");
        assert_eq!(first(&states[199], "crate").position.x, 14 * TILE, "{hill}");
        let left = end(&states[55], "20");
        assert!(first(&left, "crate").position.y < 3 * TILE);
        assert_eq!(first(&end(&left, "60"), "crate").position, first(&left, "crate").position);
    }
}

#[test]
fn a_slope_stops_a_shot_and_hides_him() {
    let is_shot = |middle: &str| {
        let level = start("Y = 'sentry'", &format!("........ .@.{middle}..Y ########"), &[]);
        play(&level, "300").iter().any(|state| state.status() == Status::Dead)
    };
    assert_eq!(["..", r"/\"].map(is_shot), [true, false]);
}

#[test]
fn a_platform_that_carries_or_pushes_him_into_a_slope_takes_him_up_it() {
    let ferry = "P = { kind = 'platform', to = [9, 0], size = [3, 0.5], period = 6, oneway = true }";
    let carried = play(&start(ferry, "............ ......./#### .@..../##### P..../###### ############", &[]), "170");
    assert!(carried.iter().all(|state| state.guy().grounded) && feet(&carried[169])[1] < 3.0);

    let ram = "P = { kind = 'platform', to = [9, 0], size = [1, 2], period = 4 }";
    let pushed = play(&start(ram, "............ ............ P......ab### ..@..ab##### ############", &[]), "110");
    assert!(pushed.iter().all(|state| state.status() == Status::Playing && state.guy().grounded));
    assert_eq!(feet(&pushed[109])[1], 2.0);
}

#[test]
fn a_dash_keeps_its_speed_over_a_hill() {
    let hill = start("[tuning]\ndash = true", r"........... ........... ..../\..... .@./##\.... ###########", &[]);
    let states = play(&hill, "9,R,X");
    assert_smooth(&states);
    assert_eq!(feet(&states[8])[0], 6.0);
}

#[test]
fn a_spring_on_a_slope_stands_on_it_and_throws_him() {
    let hill = Drawn::polygon(&[[3.0, 11.0], [9.0, 9.0], [9.0, 11.0]]);
    let level = start("S = { kind = 'spring', height = 5 }", &room(1).replacen("@....", "@...S", 1), &[hill]);
    let spring = first(&level, "spring").body();
    assert!(level.level().terrain().is_free(spring) && level.level().terrain().is_sloped_under(spring));
    let states = play(&level, "25,R 40");
    assert!(states.iter().any(|state| state.guy().mode == Mode::BOUNCE));
    assert_eq!(states.iter().map(|state| (spring.min.y - state.guy().body().max.y) * 10 / TILE).max(), Some(50));
}

#[test]
fn a_portal_puts_him_on_top_of_a_slope() {
    let level = start("O = { kind = 'portal', to = [4, 0] }", "......... .@.O.#.ab #########", &[]);
    let out = end(&level, "15,R 10");
    assert!(feet(&out)[0] > 6.5 && out.guy().grounded && level.level().notes().next().is_none());
}
