//! Belts, and the crates that ride them.

use boxhop::glam::IVec2;
use boxhop::rules::{Aid, Entity, Kind, Part, Scene, Solidity, TILE, tiles};
use boxhop::{GameState, Story, kinds};

use crate::common::{play_with, text};

const LEGEND: &str = "[legend]\nX = 'crate'\nB = { kind = 'crate', size = [2, 1] }\nD = 'door'\n\
                      '>' = { kind = 'conveyor', speed = 4 }\n'<' = { kind = 'conveyor', speed = -4 }\n\
                      ')' = { kind = 'conveyor', speed = 57 }\n'(' = { kind = 'conveyor', speed = -9 }\n\
                      _ = { kind = 'slope', left = 0.25, right = 0.25 }";

fn story(more: &str, grid: &str, inputs: &str) -> Story {
    crate::common::story(&format!("{LEGEND}\n{more}"), grid, inputs)
}

fn is_still(states: &[GameState]) -> bool {
    states.iter().flat_map(GameState::entities).all(|entity| entity.moved == IVec2::ZERO)
}

fn the_crate(state: &GameState) -> &Entity {
    state.of_kind("crate").next().unwrap()
}

#[test]
fn the_player_and_crates_come_to_rest_where_two_belts_meet() {
    for belts in [">>>>>><<<<<<", ">>>>>>((((((", "))))))<<<<<<"] {
        for riders in [".@..........", "..........@.", ".X........@.", "@X.......XX."] {
            let carried = story("", &format!("............ {riders} {belts}"), "240");
            assert!(is_still(&carried.states[200..]), "{riders} {belts}");
            assert_eq!((carried.count("death"), carried.count("crumble")), (0, 0), "{riders} {belts}");
        }
        assert_eq!(story("", &format!(".@ {belts}"), "240").end().guy().body().centre().x, 6 * TILE);
    }
}

#[test]
fn a_wide_crate_comes_to_rest_over_a_gap_between_two_belts() {
    assert!(is_still(&story("", "@B......... #>>>>.<<<<<", "240").states[200..]));
}

#[test]
fn belts_that_part_carry_the_player_away_and_he_can_walk_out_of_two_that_meet() {
    assert!(story("", "....@....... <<<<<>>>>>>>", "60").end().guy().position.x < TILE);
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
        assert!(is_still(&squeezed.states[280..]), "{grid}");
    }
}

#[test]
fn the_stopped_crate_goes_on_once_the_player_jumps_out() {
    let freed = story("", ". . . . .X...@...#.. >>>>>>>>>###", "150 30,J 60");
    assert_eq!(the_crate(&freed.states[150]).body().max.x, freed.states[150].guy().position.x);
    assert_eq!((the_crate(freed.end()).position.x, freed.count("death")), (8 * TILE, 0));
}

#[test]
fn a_crate_that_rides_a_platform_stops_too_but_one_that_is_rammed_crushes() {
    let riding = story("P = { kind = 'platform', to = [6, 0], period = 4 }", "######## X....@#. P...====", "110");
    assert_eq!(riding.count("death"), 0);
    let rammed = story("P = { kind = 'platform', to = [5, 0], size = [1, 1] }", "######## PX...@#. ########", "110");
    assert_eq!(rammed.count("death"), 1);
}

/// The greatest rise, in tiles, of a jump that is begun at any of `ticks`.
fn highest_jump(play: impl Fn(&str) -> Vec<GameState>, ticks: std::ops::Range<usize>) -> f64 {
    let rise = |tick: usize| {
        let states = play(&format!("{tick} 30,J"));
        let first = states[tick + 1].guy();
        tiles(states[0].tuning().held_jump(-first.velocity.y).0 as i32)
    };
    ticks.map(rise).fold(0.0, f64::max)
}

#[test]
fn a_crates_step_up_a_lip_adds_nothing_to_a_jump() {
    let sky = ". ".repeat(8);
    for ground in [".X.._... >>>>####", ".X..__.. >>>>>>>>"] {
        let grid = format!("{sky} .@ {ground}");
        let carried = story("", &grid, "70");
        assert!(carried.states.iter().any(|state| state.guy().moved.y == -TILE / 4), "the crate climbs the lip");
        let highest = highest_jump(|inputs| story("", &grid, inputs).states, 2..70);
        assert!((highest - 3.25).abs() < 0.07, "{ground}: {highest}");
    }
}

#[test]
fn a_lift_adds_its_speed_to_a_jump_from_its_first_tick_and_through_a_crate() {
    let lift = "P = { kind = 'platform', to = [0, -8], period = 2.4, wait = 0.2 }";
    for stack in ["@", "@ X X"] {
        let grid = format!("{} {stack} P..", ". ".repeat(20));
        let lifted = story(lift, &grid, "20");
        let first = lifted.states.iter().position(|state| state.guy().moved.y < 0).unwrap();
        let highest = highest_jump(|inputs| story(lift, &grid, inputs).states, first - 1..first);
        assert!(highest > 6.0, "{stack}: {highest}");
    }
}

#[test]
fn a_solid_that_snaps_to_a_new_place_adds_nothing_to_a_jump() {
    let stepper = Kind::new("stepper", &[], |place| {
        let update = |block: Entity, scene: &mut Scene| {
            let step = if scene.age(block.since) == 10 { IVec2::new(TILE, -TILE) } else { IVec2::ZERO };
            Entity { position: block.position + step, ..block }
        };
        let range = place.area().grown(IVec2::splat(TILE));
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).solid(Solidity::Solid, range).aid(Aid::Footing))
    });
    let kinds = kinds::built_in().with(stepper);
    for stack in ["@", "@ X"] {
        let level = text("[legend]\nS = 'stepper'\nX = 'crate'", &format!("{} {stack} S.....", ". ".repeat(9)));
        let highest = highest_jump(|inputs| play_with(&kinds, &level, inputs), 5..15);
        assert!((highest - 3.25).abs() < 0.07, "{stack}: {highest}");
        assert_eq!(play_with(&kinds, &level, "9 3,J").last().unwrap().guy().velocity.x, 0);
    }
}

#[test]
fn a_crate_obeys_the_buttons_that_the_player_is_steered_with() {
    let pushed_to = |steer: &str, inputs: &str| {
        let director = format!("S = {{ kind = 'director', script = ['{steer}', 'wait 3', 'release'] }}");
        let pushed = story(&director, "S........... ..@X........ ############", inputs);
        tiles(the_crate(pushed.end()).position.x)
    };
    assert_eq!(["150", "150,L", "150,R"].map(|inputs| pushed_to("steer right", inputs)), [11.0; 3]);

    let script = "['steer right', 'wait 0.3', 'steer', 'wait 2', 'release']";
    let director = format!("S = {{ kind = 'director', script = {script} }}");
    let [idle, pressing] =
        ["120", "120,R"].map(|inputs| story(&director, "S........... ..@X........ ############", inputs));
    assert_eq!(the_crate(idle.end()), the_crate(pressing.end()));
}
