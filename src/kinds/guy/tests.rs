//! The guy, described. Each test is a small level and a few lines of input.

use crate::rules::{Buttons, GameState, Level, Scene, Status, TILE, tiles, units};
use crate::testing::{end, play};
use crate::{format, kinds, update_guy};

/// A room `width` tiles wide and 20 high, with the guy on the floor near its left, under these settings.
fn room(width: usize, settings: &str) -> String {
    let air = format!("{}\n", ".".repeat(width)).repeat(19);
    format!("+++\nbottom = 'floor'\n[tuning]\n{settings}\n+++\n{air}.@")
}

fn tuned(settings: &str, grid: &str) -> String {
    format!("+++\n[tuning]\n{settings}\n+++\n{grid}")
}

fn left(state: &GameState) -> f64 {
    tiles(state.guy().position.x)
}

fn right(state: &GameState) -> f64 {
    tiles(state.guy().body().max.x)
}

fn feet(state: &GameState) -> f64 {
    tiles(state.guy().body().max.y)
}

/// Tiles a second.
fn speed(state: &GameState) -> (f64, f64) {
    (tiles(state.guy().velocity.x) * 60.0, tiles(state.guy().velocity.y) * 60.0)
}

/// How far the feet rise, and the first tick at the top.
fn apex(states: &[GameState]) -> (f64, u32) {
    let top = states.iter().min_by_key(|state| state.guy().position.y).unwrap();
    (feet(&states[0]) - feet(top), top.tick())
}

fn jumps(states: &[GameState]) -> usize {
    let began = |pair: &&[GameState]| pair[1].guy().since != pair[0].guy().since;
    states.windows(2).filter(began).filter(|pair| pair[1].guy().mode.to_string().ends_with("jump")).count()
}

fn first_tick(states: &[GameState], when: impl Fn(&GameState) -> bool) -> u32 {
    states.iter().skip(1).find(|state| when(state)).expect("it happens").tick()
}

mod running {
    use super::*;

    #[test]
    fn he_starts_centred_in_his_cell_with_his_feet_on_its_bottom() {
        let start = end("..\n.@\n##", "0");
        assert_eq!((left(&start), right(&start), feet(&start)), (1.125, 1.875, 2.0));
    }

    #[test]
    fn he_reaches_his_run_speed_and_stops_again_in_a_tenth_of_a_second() {
        let states = play(&room(40, ""), "20,R 6");
        assert!(speed(&states[4]).0 < 11.25);
        assert_eq!(speed(&states[6]).0, 11.25);
        assert_eq!(speed(&states[26]).0, 0.0);
    }

    #[test]
    fn he_has_two_thirds_of_that_grip_in_the_air() {
        let (ground, air) = (end(&room(9, ""), "2,R"), end(&room(9, ""), "5,J 2,R,J"));
        assert_eq!(speed(&air).0 * 3.0, speed(&ground).0 * 2.0);
    }

    #[test]
    fn left_and_right_together_cancel() {
        assert_eq!(left(&end(&room(9, ""), "30,L,R")), 1.125);
    }

    #[test]
    fn he_is_grounded_on_every_tick_and_never_snags_on_the_floors_seams() {
        let states = play(&format!("@\n{}", "#".repeat(40)), "5 120,R");
        assert!(states[1..].iter().all(|state| state.guy().grounded));
        assert!(states[12..].iter().all(|state| state.guy().moved.x == units(11.25 / 60.0)));
    }

    #[test]
    fn he_never_snags_on_a_ceilings_seams_or_a_walls() {
        let under = play(&format!("{0}\n.\n@\n{0}", "#".repeat(40)), "10,R 15,R,J 5,R 15,R,J");
        assert!(under[7..].iter().all(|state| speed(state).0 == 11.25));
        let beside = play(&format!("@#\n{}", ".#\n".repeat(30)), "60,R");
        let falling_free = play(&format!("@.\n{}", "..\n".repeat(30)), "60");
        assert!(beside.iter().zip(&falling_free).all(|(one, other)| feet(one) == feet(other)));
    }

    #[test]
    fn the_sandbox_clamps_him_on_all_four_sides() {
        let small = "+++\nbottom = 'floor'\n[tuning]\nbody = [1, 2]\n+++\n.....\n.....\n.....\n..@..";
        assert_eq!((left(&end(small, "60,L")), right(&end(small, "60,R"))), (0.0, 5.0));
        assert_eq!(apex(&play(small, "60,J")).0, 2.0);
        assert_eq!(feet(&end(small, "90,J")), 4.0);
    }

    #[test]
    fn at_any_speed_he_stops_flush_against_a_wall_or_floor_one_tile_thick() {
        let fast = "run_speed = 60\nmax_fall = 60\ndash = true\nbody = [0.25, 0.25]";
        for inputs in ["60,R", "3,R 40,R,X"] {
            assert_eq!(right(&end(&tuned(fast, "@.............#....\n###################"), inputs)), 14.0);
        }
        assert_eq!(feet(&end(&tuned(fast, &format!("@\n{}#\n.\n.", ".\n".repeat(200))), "400")), 201.0);
    }
}

mod jumping {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_held_jump_is_as_high_and_as_long_as_the_tuning_says() {
        let (height, ticks) = apex(&play(&room(9, ""), "60,J"));
        assert!((3.25..3.26).contains(&height), "{height}");
        assert_eq!(ticks, 21);
    }

    #[test]
    fn its_height_follows_the_key_down_to_a_hop_of_about_a_tile() {
        let heights = [1, 4, 8, 12, 30].map(|held| apex(&play(&room(9, ""), &format!("{held},J 40"))).0);
        assert!(heights.is_sorted_by(|lower, higher| lower < higher), "{heights:?}");
        assert!((0.8..1.2).contains(&heights[0]), "{heights:?}");
    }

    #[test]
    fn a_running_jump_goes_about_eight_tiles() {
        let states = play(&room(40, ""), "10,R 60,R,J");
        let landing = states[11..].iter().find(|state| state.guy().grounded).unwrap();
        assert!((7.5..8.5).contains(&(left(landing) - left(&states[10]))));
    }

    #[test]
    fn update_guy_gives_the_same_jump_at_a_60th_and_at_a_120th_of_a_second() {
        let jump_at = |rate: u32| {
            let kinds = kinds::built_in();
            let spec = format::parse_level(&room(9, ""), &kinds).unwrap();
            let state = GameState::new(Level::build_at(rate, spec, &kinds).unwrap());
            assert_eq!(state.delta_time(), std::time::Duration::from_secs(1) / rate);
            let pressing = update_guy(*state.guy(), &mut Scene::new(&state, Buttons::JUMP));
            let holding = crate::step_with(&state, Buttons::JUMP);
            let flight = std::iter::successors(Some(pressing), |&guy| {
                Some(update_guy(guy, &mut Scene::new(&holding, Buttons::JUMP)))
            });
            let rises: Vec<i32> =
                flight.take_while(|guy| !guy.grounded).map(|guy| state.guy().position.y - guy.position.y).collect();
            (tiles(*rises.iter().max().unwrap()), rises.len() as f64 / f64::from(rate))
        };
        let (slow, fast) = (jump_at(60), jump_at(120));
        assert!((slow.0 - fast.0).abs() < 1.0 / 64.0, "{slow:?} {fast:?}");
        assert!((slow.1 - fast.1).abs() < 2.0 / 60.0, "{slow:?} {fast:?}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn every_promised_tuning_is_true(height in 1.0..=8.0_f64, time in 0.2..=0.6_f64, run in 1.0..=60.0_f64, fall in 1.0..=60.0_f64) {
            let settings = format!("jump_height = {height}\njump_time = {time}\nrun_speed = {run}\nmax_fall = {fall}");
            let (reached, ticks) = apex(&play(&room(40, &settings), "60,J"));
            prop_assert!((reached - height).abs() <= 1.0 / 16.0 && (f64::from(ticks) - time * 60.0).abs() <= 2.0);
            prop_assert!((speed(&end(&room(40, &settings), "12,R")).0 - run).abs() <= 0.02);
            prop_assert!(play(&room(9, &settings), "90,J").iter().all(|state| speed(state).1 <= fall + 0.02));
        }
    }

    #[test]
    fn a_jump_that_cant_be_made_true_is_refused() {
        let refusal = crate::start(&room(9, "jump_height = 0.25\njump_time = 3")).unwrap_err();
        assert!(refusal.cause.as_str().contains("0.2 to 0.6"), "{refusal}");
    }

    #[test]
    fn a_fall_is_never_faster_than_max_fall() {
        assert!((speed(&end(&format!("@\n{}", ".\n".repeat(60)), "90")).1 - 20.0).abs() < 0.01);
    }

    const LEDGE: &str =
        "..........\n..........\n@.........\n##........\n..........\n..........\n..........\n##########";

    #[test]
    fn he_can_jump_for_a_tenth_of_a_second_after_leaving_a_ledge() {
        let left_at = first_tick(&play(LEDGE, "30,R"), |state| !state.guy().grounded);
        let jumps_if_late_by =
            |level: &str, ticks: u32| jumps(&play(level, &format!("{},R 1,R,J", left_at + ticks - 1)));
        assert_eq!([0, 1, 6, 7].map(|late| jumps_if_late_by(LEDGE, late)), [1, 1, 1, 0]);
        assert_eq!([0, 1].map(|late| jumps_if_late_by(&tuned("coyote = 0", LEDGE), late)), [1, 0]);
    }

    const DROP: &str = "@\n.\n.\n.\n.\n.\n#";

    #[test]
    fn a_press_up_to_a_tenth_of_a_second_before_he_can_jump_is_kept() {
        let landing = first_tick(&play(DROP, "60"), |state| state.guy().grounded);
        let jumps_if_early_by = |level: &str, ticks: u32| jumps(&play(level, &format!("{} 20,J", landing - ticks)));
        assert_eq!([0, 6, 7].map(|early| jumps_if_early_by(DROP, early)), [1, 1, 0]);
        assert_eq!([0, 1].map(|early| jumps_if_early_by(&tuned("jump_buffer = 0", DROP), early)), [1, 0]);
    }

    #[test]
    fn a_tap_that_is_over_before_he_lands_is_a_short_hop() {
        let landing = first_tick(&play(DROP, "60"), |state| state.guy().grounded) as usize;
        let states = play(DROP, &format!("{} 1,J 40", landing - 3));
        assert!((0.5..1.2).contains(&apex(&states[landing..]).0));
    }

    #[test]
    fn one_press_is_one_jump() {
        let generous = "coyote = 0.5\njump_buffer = 0.5";
        assert_eq!(jumps(&play(&room(9, generous), "200,J")), 1);
        assert_eq!(jumps(&play(&room(9, generous), "1,J 100")), 1);
        // A second press in the air finds no coyote time left over from the first.
        assert_eq!(jumps(&play(&room(9, "coyote = 0.5"), "3,J 1 60,J")), 1);
        // Nor does a key that is held through a death.
        assert_eq!(jumps(&play(".....\n.....\n@^^^^\n#####", "20,R,J 90,J")), 1);
    }
}

mod corners {
    use super::*;

    #[test]
    fn a_head_that_clips_a_corner_slides_round_it() {
        let level = "....\n....\n..#.\n....\n.@..\n####";
        let states = play(level, "3,R 6 30,J");
        assert!(right(&states[9]) > 2.0, "he is under the block's edge");
        assert!(apex(&states).0 >= 3.25);
        assert_eq!(right(&states[39]), 2.0);
    }

    #[test]
    fn a_head_that_hits_a_block_squarely_stops() {
        assert_eq!(apex(&play("...\n.#.\n...\n.@.\n###", "30,J")).0, 1.125);
    }

    #[test]
    fn falling_past_a_corner_while_pushing_into_it_he_lands_or_falls() {
        for wait in 0..30 {
            let last = end("@..\n...\n...\n.##\n...\n...\n###", &format!("{wait} 90,R"));
            assert!(last.guy().grounded && [3.0, 6.0].contains(&feet(&last)), "{wait}: {last:?}");
        }
    }

    #[test]
    fn a_gap_exactly_his_size_lets_him_through() {
        let square = |grid| tuned("body = [1, 1]", grid);
        assert_eq!(right(&end(&square("..####\n@.....\n######"), "60,R")), 6.0, "a tunnel");
        assert_eq!(feet(&end(&square("@.....\n###.##\n###.##\n######"), "60,R")), 3.0, "a hole in the floor");
        assert_eq!(right(&end(&square("@###\n.###\n.###\n....\n.###\n.###\n####"), "60,R")), 4.0, "a hole in a wall");
        assert!(apex(&play(&square("...\n...\n#.#\n...\n.@.\n###"), "2,R 6 30,J")).0 >= 3.25, "a hole in the roof");
    }

    #[test]
    fn a_start_inside_a_solid_moves_to_the_nearest_free_place_with_a_note() {
        let start = end("+++\nstart = [1, 1]\n+++\n###.\n##..\n####", "0");
        assert_eq!((left(&start), feet(&start)), (2.0, 2.0));
        assert!(start.level().notes().any(|note| note.contains("nearest free place, [2, 1]")));
    }
}

mod terrain {
    use super::*;

    const SHELF: &str = "...\n...\n...\n===\n...\n.@.\n###";

    #[test]
    fn he_goes_up_through_a_one_way_tile_lands_on_it_and_drops_through_with_down_and_jump() {
        assert_eq!(feet(&end(SHELF, "60,J")), 3.0);
        assert_eq!(feet(&end(SHELF, "60,J 30,D")), 3.0);
        assert_eq!(feet(&end(SHELF, "60,J 1 60,D,J")), 6.0);
    }

    #[test]
    fn a_jump_half_way_through_one_doesnt_snap_him_up() {
        let states = play(SHELF, "9,J 60");
        assert!((2.2..3.0).contains(&apex(&states).0));
        assert_eq!(feet(&states[69]), 6.0);
    }

    #[test]
    fn down_and_jump_on_solid_ground_is_a_jump() {
        assert_eq!(jumps(&play(SHELF, "5,D,J")), 1);
    }

    #[test]
    fn spikes_kill_but_their_edges_forgive() {
        let states = play("@.^.\n####", "30,R");
        let death = &states[first_tick(&states, |state| state.status() == Status::Dead) as usize];
        assert!(right(death) > 2.05);
        assert_eq!(end("@\n^\n#", "0").status(), Status::Playing);
        let falling = play("@\n^\n#", "30");
        assert!(feet(&falling[first_tick(&falling, |state| state.status() == Status::Dead) as usize]) > 1.6);
    }

    #[test]
    fn a_pit_kills_once_he_is_below_the_bottom_and_he_is_back_within_half_a_second() {
        let states = play("@..\n#..", "40,R 40");
        let died = first_tick(&states, |state| state.status() == Status::Dead) as usize;
        assert!(states[died - 1].guy().position.y < 2 * TILE && states[died].guy().position.y >= 2 * TILE);
        assert_eq!(
            (states[died + 24].status(), left(&states[died + 24]), states[80].deaths()),
            (Status::Playing, 0.125, 1)
        );
    }

    const LADDER: &str = "+++\nstart = [1, 7]\n+++\n...\n...\n...\n...\n#H#\n.H.\n.H.\n.H.\n###";

    #[test]
    fn on_a_ladder_he_climbs_hangs_and_jumps_off() {
        assert_eq!(feet(&end(LADDER, "16,U")), 6.0);
        assert_eq!(feet(&end(LADDER, "16,U 60")), 6.0);
        assert_eq!(feet(&end(LADDER, "16,U 8,D")), 7.0);
        assert!(apex(&play(LADDER, "16,U 5 30,J")[21..]).0 >= 3.25);
    }

    #[test]
    fn a_ladders_top_is_ground_that_down_climbs_from() {
        let on_top = end(LADDER, "90,U");
        assert_eq!((feet(&on_top), on_top.guy().grounded), (4.0, true));
        assert_eq!(feet(&end(LADDER, "90,U 30")), 4.0);
        let back_down = end(LADDER, "90,U 3,R 9 60,D");
        assert_eq!((feet(&back_down), back_down.guy().mode.to_string().as_str()), (8.0, "stand"));
    }

    #[test]
    fn he_is_guided_into_any_ladders_shaft_that_he_fits() {
        for (width, shaft) in [(0.75, "##HH##"), (1.0, "##H###"), (1.5, "##HH##"), (2.0, "##HH##")] {
            let level = tuned(&format!("body = [{width}, 0.875]"), &format!("..@...\n{shaft}\n{shaft}\n######"));
            for step in ["0", "3,R", "4,R"] {
                assert_eq!(feet(&end(&level, &format!("{step} 10 60,D"))), 3.0, "{width} {step}");
            }
        }
    }

    #[test]
    fn he_is_grounded_from_the_tick_of_a_respawn() {
        let states = play("@.C..^\n######", "80,R");
        assert!(states[80].deaths() > 0 && states[1..].iter().all(|state| state.guy().grounded));
    }

    #[test]
    fn up_never_jumps() {
        assert_eq!(apex(&play(SHELF, "30,U")).0, 0.0);
    }
}

mod moves {
    use super::*;

    fn shaft(settings: &str) -> String {
        tuned(settings, &format!("{}#.@#\n####", "#..#\n".repeat(20)))
    }

    const CLIMB: &str = "15,R,J 1,R 12,L,J 1,L 12,R,J 1,R 12,L,J 1,L 12,R,J";

    #[test]
    fn he_jumps_off_walls_only_when_the_tuning_says_so() {
        assert!(apex(&play(&shaft("wall_jump = true"), CLIMB)).0 > 12.0);
        assert!(apex(&play(&shaft(""), CLIMB)).0 < 3.3);
        assert_eq!(speed(&end(&shaft("wall_jump = true"), "15,R,J 1,R 1,J")).0.round(), -16.0);
    }

    #[test]
    fn the_levels_edges_give_no_wall_jump() {
        assert_eq!(jumps(&play(&room(2, "wall_jump = true"), "15,R,J 1,R 12,R,J")), 1);
    }

    #[test]
    fn pushing_into_a_wall_slows_a_fall() {
        let wall = tuned("wall_jump = true", &format!("@#\n{}", ".#\n".repeat(40)));
        assert_eq!(speed(&end(&wall, "60,R")).1.round(), 5.0);
    }

    #[test]
    fn a_dash_is_four_and_a_half_level_tiles_and_only_when_the_tuning_says_so() {
        let states = play(&room(40, "dash = true"), "10,J 9,X");
        assert_eq!((left(&states[19]) - left(&states[10]), feet(&states[19])), (4.5, feet(&states[10])));
        assert_eq!(left(&end(&room(40, ""), "10,J 9,X")), 1.125);
    }

    #[test]
    fn a_dash_comes_back_on_landing() {
        let dashing = |inputs| end(&room(40, "dash = true"), inputs).guy().mode.to_string() == "dash";
        assert!(!dashing("20,J 1,X 20 1,X"));
        assert!(dashing("20,J 1,X 60 1,X"));
    }
}
