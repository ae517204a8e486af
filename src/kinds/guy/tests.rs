//! Tests of how the player moves. Each is a small level and a few replay lines, such as `"20,R"` to hold right for 20 ticks.

use glam::DVec2;

use crate::rules::{Buttons, GameState, Level, Scene, Status, TILE, tiles, units};
use crate::testing::{end, play};
use crate::{format, kinds, update_guy};

/// Returns a level that is an empty room, `width` tiles wide and 20 high, with the given `tuning` lines. The player stands on
/// its floor near the left.
fn open_room(width: usize, tuning: &str) -> String {
    let air = format!("{}\n", ".".repeat(width)).repeat(19);
    format!("+++\nbottom = 'floor'\n[tuning]\n{tuning}\n+++\n{air}.@")
}

/// Returns a level that has the given `tuning` lines above its `grid`.
fn level_with_tuning(tuning: &str, grid: &str) -> String {
    format!("+++\n[tuning]\n{tuning}\n+++\n{grid}")
}

/// Returns the x of the player's left side, in tiles.
fn left_edge(state: &GameState) -> f64 {
    tiles(state.guy().position.x)
}

/// Returns the x of the player's right side, in tiles.
fn right_edge(state: &GameState) -> f64 {
    tiles(state.guy().body().max.x)
}

/// Returns the y of the player's feet, in tiles from the top of the level.
fn feet_y(state: &GameState) -> f64 {
    tiles(state.guy().body().max.y)
}

/// Returns the player's velocity in tiles a second.
fn speed(state: &GameState) -> DVec2 {
    let velocity = state.guy().velocity;
    DVec2::new(tiles(velocity.x), tiles(velocity.y)) * 60.0
}

/// The highest point of a run.
struct Apex {
    /// Tiles above where the player began.
    height: f64,
    /// The first tick at that height.
    tick: u32,
}

/// Finds the highest point that the player reaches in `states`.
fn apex(states: &[GameState]) -> Apex {
    let top = states.iter().min_by_key(|state| state.guy().position.y).unwrap();
    Apex { height: feet_y(&states[0]) - feet_y(top), tick: top.tick() }
}

/// Counts the ticks in `states` at which the player begins a jump or a wall jump.
fn count_jumps(states: &[GameState]) -> usize {
    let begins_a_jump = |[before, after]: &&[GameState; 2]| {
        after.guy().since != before.guy().since && after.guy().mode.to_string().ends_with("jump")
    };
    states.array_windows().filter(begins_a_jump).count()
}

/// Returns the first tick after the start at which `condition` holds, and panics if it never does.
fn first_tick_where(states: &[GameState], condition: impl Fn(&GameState) -> bool) -> u32 {
    states.iter().skip(1).find(|state| condition(state)).expect("the condition never holds").tick()
}

mod running {
    use super::*;

    #[test]
    fn the_player_starts_centred_on_the_bottom_of_their_cell() {
        let start = end("..\n.@\n##", "0");
        assert_eq!(left_edge(&start), 1.125);
        assert_eq!(right_edge(&start), 1.875);
        assert_eq!(feet_y(&start), 2.0);
    }

    #[test]
    fn reaching_run_speed_and_stopping_each_take_a_tenth_of_a_second() {
        let states = play(&open_room(40, ""), "20,R 6");
        assert!(speed(&states[4]).x < 11.25);
        assert_eq!(speed(&states[6]).x, 11.25);
        assert_eq!(speed(&states[26]).x, 0.0);
    }

    #[test]
    fn acceleration_in_the_air_is_two_thirds_of_that_on_the_ground() {
        let ground = end(&open_room(9, ""), "2,R");
        let air = end(&open_room(9, ""), "5,J 2,R,J");
        assert_eq!(speed(&air).x * 3.0, speed(&ground).x * 2.0);
    }

    #[test]
    fn holding_left_and_right_together_doesnt_move_the_player() {
        assert_eq!(left_edge(&end(&open_room(9, ""), "30,L,R")), 1.125);
    }

    #[test]
    fn a_running_player_stays_grounded_and_never_snags_between_floor_tiles() {
        let states = play(&format!("@\n{}", "#".repeat(40)), "5 120,R");
        assert!(states[1..].iter().all(|state| state.guy().grounded));
        assert!(states[12..].iter().all(|state| state.guy().moved.x == units(11.25 / 60.0)));
    }

    #[test]
    fn the_player_never_snags_between_ceiling_tiles_or_wall_tiles() {
        let under = play(&format!("{0}\n.\n@\n{0}", "#".repeat(40)), "10,R 15,R,J 5,R 15,R,J");
        assert!(under[7..].iter().all(|state| speed(state).x == 11.25));
        let beside = play(&format!("@#\n{}", ".#\n".repeat(30)), "60,R");
        let falling_free = play(&format!("@.\n{}", "..\n".repeat(30)), "60");
        assert!(beside.iter().zip(&falling_free).all(|(one, other)| feet_y(one) == feet_y(other)));
    }

    #[test]
    fn a_level_with_a_floor_stops_the_player_at_all_four_edges() {
        let small = "+++\nbottom = 'floor'\n[tuning]\nbody = [1, 2]\n+++\n.....\n.....\n.....\n..@..";
        assert_eq!(left_edge(&end(small, "60,L")), 0.0);
        assert_eq!(right_edge(&end(small, "60,R")), 5.0);
        assert_eq!(apex(&play(small, "60,J")).height, 2.0);
        assert_eq!(feet_y(&end(small, "90,J")), 4.0);
    }

    #[test]
    fn at_any_speed_the_player_stops_flush_against_a_wall_or_floor_one_tile_thick() {
        let fast = "run_speed = 60\nmax_fall = 60\ndash = true\nbody = [0.25, 0.25]";
        for inputs in ["60,R", "3,R 40,R,X"] {
            assert_eq!(
                right_edge(&end(&level_with_tuning(fast, "@.............#....\n###################"), inputs)),
                14.0
            );
        }
        assert_eq!(feet_y(&end(&level_with_tuning(fast, &format!("@\n{}#\n.\n.", ".\n".repeat(200))), "400")), 201.0);
    }
}

mod jumping {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_held_jump_is_as_high_and_as_long_as_the_tuning_says() {
        let Apex { height, tick: ticks } = apex(&play(&open_room(9, ""), "60,J"));
        assert!((3.25..3.26).contains(&height), "{height}");
        assert_eq!(ticks, 21);
    }

    #[test]
    fn a_longer_press_jumps_higher_and_a_tap_hops_about_a_tile() {
        let heights = [1, 4, 8, 12, 30].map(|held| apex(&play(&open_room(9, ""), &format!("{held},J 40"))).height);
        assert!(heights.is_sorted_by(|lower, higher| lower < higher), "{heights:?}");
        assert!((0.8..1.2).contains(&heights[0]), "{heights:?}");
    }

    #[test]
    fn a_running_jump_goes_about_eight_tiles() {
        let states = play(&open_room(40, ""), "10,R 60,R,J");
        let landing = states[11..].iter().find(|state| state.guy().grounded).unwrap();
        assert!((7.5..8.5).contains(&(left_edge(landing) - left_edge(&states[10]))));
    }

    #[test]
    fn update_guy_gives_the_same_jump_at_a_60th_and_at_a_120th_of_a_second() {
        let (height_at_60, seconds_at_60) = measure_jump_at_tick_rate(60);
        let (height_at_120, seconds_at_120) = measure_jump_at_tick_rate(120);
        assert!((height_at_60 - height_at_120).abs() < 1.0 / 64.0, "{height_at_60} {height_at_120}");
        assert!((seconds_at_60 - seconds_at_120).abs() < 2.0 / 60.0, "{seconds_at_60} {seconds_at_120}");
    }

    /// Builds a level for `rate` ticks a second, and makes a held jump by calling `update_guy` directly. Returns the jump's
    /// height in tiles, and its time in the air in seconds.
    fn measure_jump_at_tick_rate(rate: u32) -> (f64, f64) {
        let kinds = kinds::built_in();
        let spec = format::parse_level(&open_room(9, ""), &kinds).unwrap();
        let start = GameState::new(Level::build_at(rate, spec, &kinds).unwrap());
        assert_eq!(start.delta_time(), std::time::Duration::from_secs(1) / rate);

        let mut guy = update_guy(*start.guy(), &mut Scene::new(&start, Buttons::JUMP));
        let holding_jump = crate::step_with(&start, Buttons::JUMP);
        let mut heights = Vec::new();
        while !guy.grounded {
            heights.push(start.guy().position.y - guy.position.y);
            guy = update_guy(guy, &mut Scene::new(&holding_jump, Buttons::JUMP));
        }
        (tiles(*heights.iter().max().unwrap()), heights.len() as f64 / f64::from(rate))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn the_measured_jump_run_and_fall_match_any_tuning_in_the_promised_range(height in 1.0..=8.0_f64, time in 0.2..=0.6_f64, run in 1.0..=60.0_f64, fall in 1.0..=60.0_f64) {
            let settings = format!("jump_height = {height}\njump_time = {time}\nrun_speed = {run}\nmax_fall = {fall}");
            let Apex { height: reached, tick: ticks } = apex(&play(&open_room(40, &settings), "60,J"));
            prop_assert!((reached - height).abs() <= 1.0 / 16.0);
            prop_assert!((f64::from(ticks) - time * 60.0).abs() <= 2.0);
            prop_assert!((speed(&end(&open_room(40, &settings), "12,R")).x - run).abs() <= 0.02);
            prop_assert!(play(&open_room(9, &settings), "90,J").iter().all(|state| speed(state).y <= fall + 0.02));
        }
    }

    #[test]
    fn an_impossible_jump_height_and_time_is_an_error() {
        let refusal = crate::start(&open_room(9, "jump_height = 0.25\njump_time = 3")).unwrap_err();
        assert!(refusal.cause.as_str().contains("0.2 to 0.6"), "{refusal}");
    }

    #[test]
    fn a_fall_is_never_faster_than_max_fall() {
        assert!((speed(&end(&format!("@\n{}", ".\n".repeat(60)), "90")).y - 20.0).abs() < 0.01);
    }

    const LEDGE: &str =
        "..........\n..........\n@.........\n##........\n..........\n..........\n..........\n##########";

    #[test]
    fn the_player_can_jump_for_a_tenth_of_a_second_after_leaving_a_ledge() {
        let left_at = first_tick_where(&play(LEDGE, "30,R"), |state| !state.guy().grounded);
        let jumps_if_late_by =
            |level: &str, ticks: u32| count_jumps(&play(level, &format!("{},R 1,R,J", left_at + ticks - 1)));
        assert_eq!([0, 1, 6, 7].map(|late| jumps_if_late_by(LEDGE, late)), [1, 1, 1, 0]);
        assert_eq!([0, 1].map(|late| jumps_if_late_by(&level_with_tuning("coyote = 0", LEDGE), late)), [1, 0]);
    }

    const DROP: &str = "@\n.\n.\n.\n.\n.\n#";

    #[test]
    fn a_press_of_jump_up_to_a_tenth_of_a_second_before_landing_still_jumps() {
        let landing = first_tick_where(&play(DROP, "60"), |state| state.guy().grounded);
        let jumps_if_early_by =
            |level: &str, ticks: u32| count_jumps(&play(level, &format!("{} 20,J", landing - ticks)));
        assert_eq!([0, 6, 7].map(|early| jumps_if_early_by(DROP, early)), [1, 1, 0]);
        assert_eq!([0, 1].map(|early| jumps_if_early_by(&level_with_tuning("jump_buffer = 0", DROP), early)), [1, 0]);
    }

    #[test]
    fn a_tap_of_jump_that_ends_before_landing_gives_a_short_hop() {
        let landing = first_tick_where(&play(DROP, "60"), |state| state.guy().grounded) as usize;
        let states = play(DROP, &format!("{} 1,J 40", landing - 3));
        assert!((0.5..1.2).contains(&apex(&states[landing..]).height));
    }

    #[test]
    fn one_press_is_one_jump() {
        let generous = "coyote = 0.5\njump_buffer = 0.5";
        assert_eq!(count_jumps(&play(&open_room(9, generous), "200,J")), 1);
        assert_eq!(count_jumps(&play(&open_room(9, generous), "1,J 100")), 1);
        // A second press in the air finds no coyote time left over from the first.
        assert_eq!(count_jumps(&play(&open_room(9, "coyote = 0.5"), "3,J 1 60,J")), 1);
        // A key that is held through a death doesn't jump again after the respawn.
        assert_eq!(count_jumps(&play(".....\n.....\n@^^^^\n#####", "20,R,J 90,J")), 1);
    }
}

mod corners {
    use super::*;

    #[test]
    fn a_head_that_clips_a_corner_slides_round_it() {
        let level = "....\n....\n..#.\n....\n.@..\n####";
        let states = play(level, "3,R 6 30,J");
        assert!(right_edge(&states[9]) > 2.0, "the player is under the block's edge");
        assert!(apex(&states).height >= 3.25);
        assert_eq!(right_edge(&states[39]), 2.0);
    }

    #[test]
    fn a_head_that_hits_a_block_squarely_stops() {
        assert_eq!(apex(&play("...\n.#.\n...\n.@.\n###", "30,J")).height, 1.125);
    }

    #[test]
    fn a_player_who_falls_past_a_corner_while_pushing_into_it_never_sticks_there() {
        for wait in 0..30 {
            let last = end("@..\n...\n...\n.##\n...\n...\n###", &format!("{wait} 90,R"));
            assert!(last.guy().grounded, "{wait}: {last:?}");
            assert!([3.0, 6.0].contains(&feet_y(&last)), "{wait}: {last:?}");
        }
    }

    #[test]
    fn the_player_passes_through_a_gap_of_exactly_their_own_size() {
        let square = |grid| level_with_tuning("body = [1, 1]", grid);
        assert_eq!(right_edge(&end(&square("..####\n@.....\n######"), "60,R")), 6.0, "a tunnel");
        assert_eq!(feet_y(&end(&square("@.....\n###.##\n###.##\n######"), "60,R")), 3.0, "a hole in the floor");
        assert_eq!(
            right_edge(&end(&square("@###\n.###\n.###\n....\n.###\n.###\n####"), "60,R")),
            4.0,
            "a hole in a wall"
        );
        assert!(
            apex(&play(&square("...\n...\n#.#\n...\n.@.\n###"), "2,R 6 30,J")).height >= 3.25,
            "a hole in the roof"
        );
    }

    #[test]
    fn a_start_inside_a_solid_moves_to_the_nearest_free_place_with_a_note() {
        let start = end("+++\nstart = [1, 1]\n+++\n###.\n##..\n####", "0");
        assert_eq!(left_edge(&start), 2.0);
        assert_eq!(feet_y(&start), 2.0);
        assert!(start.level().notes().any(|note| note.contains("nearest free place, [2, 1]")));
    }
}

mod terrain {
    use super::*;

    const SHELF: &str = "...\n...\n...\n===\n...\n.@.\n###";

    #[test]
    fn the_player_jumps_up_through_a_one_way_tile_and_drops_through_it_with_down_and_jump() {
        assert_eq!(feet_y(&end(SHELF, "60,J")), 3.0);
        assert_eq!(feet_y(&end(SHELF, "60,J 30,D")), 3.0);
        assert_eq!(feet_y(&end(SHELF, "60,J 1 60,D,J")), 6.0);
    }

    #[test]
    fn a_jump_half_way_through_a_one_way_tile_doesnt_put_the_player_on_top() {
        let states = play(SHELF, "9,J 60");
        assert!((2.2..3.0).contains(&apex(&states).height));
        assert_eq!(feet_y(&states[69]), 6.0);
    }

    #[test]
    fn down_and_jump_on_solid_ground_is_a_jump() {
        assert_eq!(count_jumps(&play(SHELF, "5,D,J")), 1);
    }

    #[test]
    fn spikes_kill_only_in_their_middle() {
        let states = play("@.^.\n####", "30,R");
        let death = &states[first_tick_where(&states, |state| state.status() == Status::Dead) as usize];
        assert!(right_edge(death) > 2.05);
        assert_eq!(end("@\n^\n#", "0").status(), Status::Playing);
        let falling = play("@\n^\n#", "30");
        assert!(feet_y(&falling[first_tick_where(&falling, |state| state.status() == Status::Dead) as usize]) > 1.6);
    }

    #[test]
    fn a_pit_kills_below_the_levels_bottom_and_the_player_respawns_within_half_a_second() {
        let states = play("@..\n#..", "40,R 40");
        let died = first_tick_where(&states, |state| state.status() == Status::Dead) as usize;
        assert!(states[died - 1].guy().position.y < 2 * TILE);
        assert!(states[died].guy().position.y >= 2 * TILE);
        assert_eq!(states[died + 24].status(), Status::Playing);
        assert_eq!(left_edge(&states[died + 24]), 0.125);
        assert_eq!(states[80].deaths(), 1);
    }

    const LADDER: &str = "+++\nstart = [1, 7]\n+++\n...\n...\n...\n...\n#H#\n.H.\n.H.\n.H.\n###";

    #[test]
    fn the_player_can_climb_a_ladder_hang_on_it_and_jump_off_it() {
        assert_eq!(feet_y(&end(LADDER, "16,U")), 6.0);
        assert_eq!(feet_y(&end(LADDER, "16,U 60")), 6.0);
        assert_eq!(feet_y(&end(LADDER, "16,U 8,D")), 7.0);
        assert!(apex(&play(LADDER, "16,U 5 30,J")[21..]).height >= 3.25);
    }

    #[test]
    fn the_player_can_stand_on_a_ladders_top_and_climb_down_from_it() {
        let on_top = end(LADDER, "90,U");
        assert_eq!(feet_y(&on_top), 4.0);
        assert!(on_top.guy().grounded);
        assert_eq!(feet_y(&end(LADDER, "90,U 30")), 4.0);
        let back_down = end(LADDER, "90,U 3,R 9 60,D");
        assert_eq!(feet_y(&back_down), 8.0);
        assert_eq!(back_down.guy().mode.to_string().as_str(), "stand");
    }

    #[test]
    fn a_climbing_player_is_guided_into_any_shaft_that_they_fit() {
        for (width, shaft) in [(0.75, "##HH##"), (1.0, "##H###"), (1.5, "##HH##"), (2.0, "##HH##")] {
            let level =
                level_with_tuning(&format!("body = [{width}, 0.875]"), &format!("..@...\n{shaft}\n{shaft}\n######"));
            for step in ["0", "3,R", "4,R"] {
                assert_eq!(feet_y(&end(&level, &format!("{step} 10 60,D"))), 3.0, "{width} {step}");
            }
        }
    }

    #[test]
    fn the_player_is_grounded_from_the_tick_of_a_respawn() {
        let states = play("@.C..^\n######", "80,R");
        assert!(states[80].deaths() > 0);
        assert!(states[1..].iter().all(|state| state.guy().grounded));
    }

    #[test]
    fn the_up_button_never_jumps() {
        assert_eq!(apex(&play(SHELF, "30,U")).height, 0.0);
    }
}

mod moves {
    use super::*;

    /// Returns a level with the given `settings` in which the player stands at the bottom of a shaft two tiles wide.
    fn shaft(settings: &str) -> String {
        level_with_tuning(settings, &format!("{}#.@#\n####", "#..#\n".repeat(20)))
    }

    /// Inputs that jump from wall to wall.
    const CLIMB: &str = "15,R,J 1,R 12,L,J 1,L 12,R,J 1,R 12,L,J 1,L 12,R,J";

    #[test]
    fn the_player_jumps_off_walls_only_when_the_tuning_allows_it() {
        assert!(apex(&play(&shaft("wall_jump = true"), CLIMB)).height > 12.0);
        assert!(apex(&play(&shaft(""), CLIMB)).height < 3.3);
        assert_eq!(speed(&end(&shaft("wall_jump = true"), "15,R,J 1,R 1,J")).x.round(), -16.0);
    }

    #[test]
    fn the_levels_edges_give_no_wall_jump() {
        assert_eq!(count_jumps(&play(&open_room(2, "wall_jump = true"), "15,R,J 1,R 12,R,J")), 1);
    }

    #[test]
    fn pushing_into_a_wall_slows_a_fall() {
        let wall = level_with_tuning("wall_jump = true", &format!("@#\n{}", ".#\n".repeat(40)));
        assert_eq!(speed(&end(&wall, "60,R")).y.round(), 5.0);
    }

    #[test]
    fn a_dash_goes_four_and_a_half_tiles_without_falling_and_only_when_the_tuning_allows_it() {
        let states = play(&open_room(40, "dash = true"), "10,J 9,X");
        assert_eq!(left_edge(&states[19]) - left_edge(&states[10]), 4.5);
        assert_eq!(feet_y(&states[19]), feet_y(&states[10]));
        assert_eq!(left_edge(&end(&open_room(40, ""), "10,J 9,X")), 1.125);
    }

    #[test]
    fn a_dash_comes_back_on_landing() {
        let dashing = |inputs| end(&open_room(40, "dash = true"), inputs).guy().mode.to_string() == "dash";
        assert!(!dashing("20,J 1,X 20 1,X"));
        assert!(dashing("20,J 1,X 60 1,X"));
    }
}
