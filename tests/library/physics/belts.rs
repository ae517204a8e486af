//! Conveyor belts, the crates that ride them, and the speed that moving ground adds to a jump.

use std::ops::Range;

use boxhop::glam::IVec2;
use boxhop::rules::{Aid, Entity, Kind, Part, Scene, Solidity, TILE, tiles};
use boxhop::{GameState, Story, kinds};

use crate::common::{self, play_with, text};

const LEGEND: &str = "[legend]\nX = 'crate'\nB = { kind = 'crate', size = [2, 1] }\nD = 'door'\n\
                      '>' = { kind = 'conveyor', speed = 4 }\n'<' = { kind = 'conveyor', speed = -4 }\n\
                      ')' = { kind = 'conveyor', speed = 57 }\n'(' = { kind = 'conveyor', speed = -9 }\n\
                      _ = { kind = 'slope', left = 0.25, right = 0.25 }";
/// The height of a jump from still ground with the default tuning, in tiles.
const USUAL_JUMP_HEIGHT: f64 = 3.25;

/// Plays `inputs` in `grid`, under this file's legend with `more_legend` added.
fn story(more_legend: &str, grid: &str, inputs: &str) -> Story {
    common::story(&format!("{LEGEND}\n{more_legend}"), grid, inputs)
}

/// Returns whether no entity moves in any of `states`.
fn is_everything_still(states: &[GameState]) -> bool {
    states.iter().flat_map(GameState::entities).all(|entity| entity.moved == IVec2::ZERO)
}

/// Returns the level's first crate.
fn first_crate(state: &GameState) -> &Entity {
    state.of_kind("crate").next().unwrap()
}

#[test]
fn the_player_and_crates_come_to_rest_where_two_belts_meet() {
    for belts in [">>>>>><<<<<<", ">>>>>>((((((", "))))))<<<<<<"] {
        for riders in [".@..........", "..........@.", ".X........@.", "@X.......XX."] {
            let carried = story("", &format!("............ {riders} {belts}"), "240");
            assert!(is_everything_still(&carried.states[200..]), "{riders} {belts}");
            assert_eq!((carried.count("death"), carried.count("crumble")), (0, 0), "{riders} {belts}");
        }
        let alone = story("", &format!(".@ {belts}"), "240");
        assert_eq!(alone.end().guy().body().centre().x, 6 * TILE);
    }
}

#[test]
fn a_wide_crate_comes_to_rest_over_a_gap_between_two_belts() {
    assert!(is_everything_still(&story("", "@B......... #>>>>.<<<<<", "240").states[200..]));
}

#[test]
fn belts_that_run_apart_carry_the_player_away() {
    assert!(story("", "....@....... <<<<<>>>>>>>", "60").end().guy().position.x < TILE);
}

#[test]
fn the_player_can_walk_away_from_where_two_belts_meet() {
    assert!(story("", "...@........ >>>><<<<<<<<", "60 60,R").end().guy().position.x > 9 * TILE);
}

#[test]
fn a_crate_on_a_belt_stops_where_it_would_crush_the_player() {
    for grid in [
        ".X...@...#.. >>>>>>>>>###",
        "..#...@...X. ###<<<<<<<<<",
        ".X...@...#.. )))))))))###",
        ".X...@...D.. >>>>>>>>>###",
        "XXX..@..X#.. >>>>>>>>>###",
        ".X...@....X. ))))))((((((",
        ".X.......@#. >>>>>>>>>>##",
    ] {
        let squeezed = story("", &format!("############ {grid}"), "300");
        assert_eq!((squeezed.count("death"), squeezed.count("crumble")), (0, 0), "{grid}");
        assert!(is_everything_still(&squeezed.states[280..]), "{grid}");
    }
}

#[test]
fn a_crate_that_stopped_for_the_player_goes_on_once_they_jump_out() {
    let freed = story("", ". . . . .X...@...#.. >>>>>>>>>###", "150 30,J 60");
    let before_the_jump = &freed.states[150];
    assert_eq!(first_crate(before_the_jump).body().max.x, before_the_jump.guy().position.x);
    assert_eq!(first_crate(freed.end()).position.x, 8 * TILE);
    assert_eq!(freed.count("death"), 0);
}

#[test]
fn a_crate_that_rides_a_platform_spares_the_player_but_one_that_is_rammed_crushes_them() {
    let riding = story("P = { kind = 'platform', to = [6, 0], period = 4 }", "######## X....@#. P...====", "110");
    assert_eq!(riding.count("death"), 0);
    let rammed = story("P = { kind = 'platform', to = [5, 0], size = [1, 1] }", "######## PX...@#. ########", "110");
    assert_eq!(rammed.count("death"), 1);
}

/// Tries a jump at each of `ticks`, and returns the greatest height in tiles that any take-off speed would reach.
/// `play` turns replay lines into the states of a run.
fn highest_jump(play: impl Fn(&str) -> Vec<GameState>, ticks: Range<usize>) -> f64 {
    let mut highest: f64 = 0.0;
    for tick in ticks {
        let states = play(&format!("{tick} 30,J"));
        let take_off_speed = -states[tick + 1].guy().velocity.y;
        let (height, _) = states[0].tuning().held_jump(take_off_speed);
        highest = highest.max(tiles(height as i32));
    }
    highest
}

#[test]
fn a_crate_that_steps_up_a_lip_adds_nothing_to_a_jump_from_it() {
    let sky = ". ".repeat(8);
    for ground in [".X.._... >>>>####", ".X..__.. >>>>>>>>"] {
        let grid = format!("{sky} .@ {ground}");
        let carried = story("", &grid, "70");
        assert!(carried.states.iter().any(|state| state.guy().moved.y == -TILE / 4), "the crate climbs the lip");
        let highest = highest_jump(|inputs| story("", &grid, inputs).states, 2..70);
        assert!((highest - USUAL_JUMP_HEIGHT).abs() < 0.07, "{ground}: {highest}");
    }
}

#[test]
fn a_lift_adds_its_speed_to_a_jump_from_its_first_tick_and_through_crates() {
    let lift = "P = { kind = 'platform', to = [0, -8], period = 2.4, wait = 0.2 }";
    for stack in ["@", "@ X X"] {
        let grid = format!("{} {stack} P..", ". ".repeat(20));
        let first_rise = story(lift, &grid, "20").states.iter().position(|state| state.guy().moved.y < 0).unwrap();
        let highest = highest_jump(|inputs| story(lift, &grid, inputs).states, first_rise - 1..first_rise);
        assert!(highest > 6.0, "{stack}: {highest}");
    }
}

#[test]
fn a_solid_that_snaps_to_a_new_place_adds_nothing_to_a_jump() {
    let snapping_block = Kind::new("snapper", &[], |place| {
        let update = |block: Entity, scene: &mut Scene| {
            let offset = if scene.age(block.since) == 10 { IVec2::new(TILE, -TILE) } else { IVec2::ZERO };
            Entity { position: block.position + offset, ..block }
        };
        let range = place.area().grown(IVec2::splat(TILE));
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).solid(Solidity::Solid, range).aid(Aid::Footing))
    });
    let kinds = kinds::built_in().with(snapping_block);
    for stack in ["@", "@ X"] {
        let level = text("[legend]\nS = 'snapper'\nX = 'crate'", &format!("{} {stack} S.....", ". ".repeat(9)));
        let highest = highest_jump(|inputs| play_with(&kinds, &level, inputs), 5..15);
        assert!((highest - USUAL_JUMP_HEIGHT).abs() < 0.07, "{stack}: {highest}");
        assert_eq!(play_with(&kinds, &level, "9 3,J").last().unwrap().guy().velocity.x, 0);
    }
}

#[test]
fn a_crate_is_pushed_by_the_buttons_of_a_script_that_steers_and_not_by_those_that_are_held() {
    let crate_after = |script: &str, inputs: &str| {
        let director = format!("S = {{ kind = 'director', script = {script} }}");
        *first_crate(story(&director, "S........... ..@X........ ############", inputs).end())
    };
    for inputs in ["150", "150,L", "150,R"] {
        assert_eq!(crate_after("['steer right', 'wait 3', 'release']", inputs).position.x, 11 * TILE, "{inputs}");
    }

    let push_and_stop = "['steer right', 'wait 0.3', 'steer', 'wait 2', 'release']";
    assert_eq!(crate_after(push_and_stop, "120"), crate_after(push_and_stop, "120,R"));
}
