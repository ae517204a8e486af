//! Slopes that the player walks on, sloping roofs, and one-way slopes.

use boxhop::glam::ivec2;
use boxhop::rules::{TILE, Tile};
use boxhop::{GameState, Status};

use super::{BODY, FLOOR, JUMP_HEIGHT, assert_runs_smoothly, empty_room, end, feet, play, start};
use crate::common::drawn::Drawn;

const HILLS: &str = r"
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ....../\.......abcd...........
    ...../##\.../\/####\..........
    .@../####\./########\.........
    ##############################";
const LONG_SLOPE: &str = r"
    ................
    ................
    ................
    ................
    ............/###
    .........../####
    ........../#####
    ........./######
    ......../#######
    ......./########
    ....../#########
    .@.../##########
    ################";
const ONE_WAY_STAIRS: &str = "
    ............
    ............
    ............
    ............
    .......u==n.
    ......u....n
    .@...u......
    ############";
/// The y of the floor under the [`ONE_WAY_STAIRS`], in tiles.
const UNDER_THE_STAIRS: f64 = 7.0;

/// Returns each state of a run from left to right over the whole of [`HILLS`].
fn run_over_hills() -> Vec<GameState> {
    play(&start("", HILLS, &[]), "135,R")
}

/// Returns the least y, in tiles, that the player's feet reach in `states`.
fn highest_point(states: &[GameState]) -> f64 {
    states.iter().map(|state| feet(state).y).fold(f64::MAX, f64::min)
}

/// Lets the player stop after the last of `states`, and returns each state of running back to the left for `ticks`.
fn run_back(states: &[GameState], ticks: u32) -> Vec<GameState> {
    let stopped = end(states.last().unwrap(), "10");
    play(&stopped, &format!("{ticks},L"))
}

#[test]
fn the_player_runs_over_peaks_and_seams_both_ways_on_the_ground_at_full_speed() {
    let states = run_over_hills();
    assert_runs_smoothly(&states);
    assert_eq!(highest_point(&states), 5.0);
    assert!(feet(&states[134]).x > 25.0);
    assert_runs_smoothly(&run_back(&states, 130));
}

#[test]
fn a_jump_works_in_any_tick_of_a_run_over_hills() {
    for state in run_over_hills() {
        assert!(end(&state, "1,R,J").guy().velocity.y < 0, "{}", feet(&state));
    }
}

#[test]
fn the_player_stands_still_wherever_they_stop_on_a_hill() {
    for running in run_over_hills() {
        let stopped = end(&running, "10");
        for later in play(&stopped, "60") {
            assert!(later.guy().grounded);
            assert_eq!(later.guy().position, stopped.guy().position);
        }
    }
}

#[test]
fn the_players_box_rests_on_a_slope_by_one_corner() {
    let corner = end(&start("", LONG_SLOPE, &[]), "40,R 20").guy().body().max;
    // The slope's surface is the line on which x and y add up to 17 tiles.
    assert_eq!(corner.x + corner.y, 17 * TILE);
}

#[test]
fn a_jump_that_meets_a_slope_lands_and_keeps_its_speed() {
    let mut landings_while_rising = 0;
    let mut landings_while_falling = 0;
    for run_up in 8..40 {
        let take_off = end(&start("", LONG_SLOPE, &[]), &format!("{run_up},R"));
        for ticks_held in [2, 40] {
            let states = play(&take_off, &format!("{ticks_held},R,J 40,R"));
            let landing = states.iter().position(|state| state.guy().grounded).unwrap();
            assert!(states[..=landing].iter().all(|state| state.guy().moved.x == state.tuning().run_speed));
            if states[landing - 1].guy().velocity.y < 0 {
                landings_while_rising += 1;
            } else {
                landings_while_falling += 1;
            }
        }
    }
    assert!(landings_while_rising > 5, "{landings_while_rising}");
    assert!(landings_while_falling > 5, "{landings_while_falling}");
}

#[test]
fn a_player_in_the_air_is_never_pulled_down_to_a_slope() {
    let on_top = end(&start("", LONG_SLOPE, &[]), "70,R 10");
    for pair in play(&on_top, "6,L 3,L,J 30,L").windows(2) {
        let before = pair[0].guy();
        if !before.grounded {
            let free_fall = on_top.tuning().fall(before.velocity.y).max(0);
            assert!(pair[1].guy().moved.y <= free_fall);
        }
    }
}

#[test]
fn a_jump_while_running_uphill_is_a_full_jump() {
    let hill = [Drawn::polygon(&[[6.0, 11.0], [9.0, 8.0], [30.0, 8.0], [30.0, 11.0]])];
    let jump_height_from = |climbing: GameState, inputs: &str| {
        assert!(climbing.guy().moved.y < 0, "the player is going uphill");
        feet(&climbing).y - highest_point(&play(&climbing, inputs))
    };
    let height = jump_height_from(end(&start("", &empty_room(2), &hill), "32,R"), "40,R,J");
    assert!((JUMP_HEIGHT..3.32).contains(&height), "{height}");

    // At this speed the slope rises faster than the jump, which then goes on from the top.
    let fast = start("[tuning]\nrun_speed = 40\nrun_up = 0", &empty_room(2), &hill);
    assert!(jump_height_from(end(&fast, "7,R"), "30,R,J") >= JUMP_HEIGHT);
}

#[test]
fn a_slope_of_fifty_degrees_is_walked_up_and_a_steeper_one_is_a_wall() {
    let run_at_ramp = |degrees: f64| {
        let top = FLOOR - 4.0 * degrees.to_radians().tan();
        let ramp = Drawn::polygon(&[[6.0, FLOOR], [10.0, top], [30.0, top], [30.0, FLOOR]]);
        play(&start("", &empty_room(2), &[ramp]), "70,R")
    };
    for degrees in [1.0, 10.0, 30.0, 49.0, 50.0] {
        let states = run_at_ramp(degrees);
        assert_runs_smoothly(&states);
        assert_runs_smoothly(&run_back(&states, 65));
    }
    for degrees in [51.0, 60.0] {
        let states = run_at_ramp(degrees);
        assert!(highest_point(&states) > FLOOR - 0.01, "{degrees}");
        assert!(feet(&states[69]).x < 6.0, "{degrees}");
        assert!(states.iter().all(|state| state.guy().grounded), "{degrees}");
    }
}

#[test]
fn the_player_walks_over_a_step_of_a_quarter_tile_and_no_higher() {
    let still_platform = "P = { kind = 'platform', size = [4, 0.5], to = [0, 0] }";
    for (height, can_pass) in [(0.0625, true), (0.25, true), (0.27, false), (0.5, false)] {
        let block = Drawn::block(6.3, FLOOR - height, 9.3, FLOOR);
        let over_terrain = play(&start("", &empty_room(2), &[block]), "60,R");
        assert_eq!(feet(&over_terrain[59]).x > 10.0, can_pass, "{height}");
        if can_pass {
            assert_runs_smoothly(&over_terrain);
        }

        // This ground ends at the platform, and its top is `height` below the platform's.
        let ground = Drawn::block(0.0, 1.0 + height, 7.0, 2.0);
        let over_platform = end(&start(still_platform, "......... .@.....P. #########", &[ground]), "60,R");
        assert_eq!(feet(&over_platform).x > 8.0, can_pass, "{height}");
    }
}

#[test]
fn the_player_walks_on_to_a_slope_that_begins_a_quarter_tile_up() {
    let level = start("q = { kind = 'slope', left = 0.25, right = 1 }", "......... .@..q#### #########", &[]);
    assert_runs_smoothly(&play(&level, "35,R"));
}

#[test]
fn stepping_up_does_not_help_a_jump_on_to_a_ledge() {
    let gets_on_ledge = |height: f64| {
        let ledge = Drawn::block(6.0, FLOOR - height, 30.0, FLOOR);
        feet(&end(&start("", &empty_room(4), &[ledge]), "60,R,J")).y < FLOOR
    };
    assert!(gets_on_ledge(3.24));
    assert!(!gets_on_ledge(3.35));
}

#[test]
fn the_player_never_gets_stuck_in_the_wedge_under_a_sloping_roof() {
    let wedges = [
        start("", "######### ...v##### .@..v#### .....v### #########", &[]),
        start("", "######### .....v### ...../### .@../#### #########", &[]),
        start("", &empty_room(2), &[Drawn::polygon(&[[0.0, 8.0], [20.0, 11.0], [20.0, 0.0], [0.0, 0.0]])]),
    ];
    for wedge in wedges {
        for inputs in ["90,R", "20,R 5,R,J 5,R 5,R,J 5,R 5,R,J 60,R", "90,R,J"] {
            let wedged = end(&wedge, inputs);
            assert!(wedged.guy().grounded && wedged.guy().moved.x == 0, "{inputs} {wedged:?}");
            assert_runs_smoothly(&play(&wedged, "15,L"));
        }
    }
}

#[test]
fn a_jump_straight_up_into_a_sloping_roof_stops_without_sliding() {
    let under_the_roof = start("", "##### .v### ..v## ..... .@... #####", &[]);
    assert!(play(&under_the_roof, "40,J").iter().all(|state| state.guy().moved.x == 0));
}

#[test]
fn the_player_runs_through_a_sloping_tunnel_that_is_only_just_high_enough() {
    let run_into_tunnel = |clearance: f64| {
        // The floor rises 1 in 2, so the body's rear is half of the body's width above it.
        let roof_y = FLOOR - BODY.y - BODY.x / 2.0 - clearance;
        let floor = Drawn::polygon(&[[6.0, 11.0], [14.0, 7.0], [30.0, 7.0], [30.0, 11.0]]);
        let roof = Drawn::polygon(&[[6.0, roof_y], [14.0, roof_y - 4.0], [14.0, 0.0], [6.0, 0.0]]);
        play(&start("", &empty_room(2), &[floor, roof]), "80,R")
    };
    let through = run_into_tunnel(0.02);
    assert_runs_smoothly(&through);
    assert_runs_smoothly(&run_back(&through, 75));

    let blocked = run_into_tunnel(-0.02);
    assert!(feet(&blocked[79]).x < 7.0);
}

#[test]
fn a_one_way_slope_is_walked_up_from_its_foot_and_passed_under_from_behind() {
    let climb = play(&start("", ONE_WAY_STAIRS, &[]), "45,R");
    assert_runs_smoothly(&climb);
    assert_eq!(highest_point(&climb), 4.0);
    assert_runs_smoothly(&run_back(&climb, 42));

    let behind = start("", &ONE_WAY_STAIRS.replace(".@...u......", ".....u....@."), &[]);
    assert!(play(&behind, "50,L").iter().all(|state| feet(state).y == UNDER_THE_STAIRS));
}

#[test]
fn a_one_way_slope_catches_a_player_who_jumps_up_along_it() {
    let slope = Drawn::line(&[[5.0, 11.0], [14.0, 2.0], [30.0, 2.0]], Tile::OneWay);
    let first = start("", &empty_room(2), &[slope]);
    for run_up in 1..50 {
        for ticks_held in [1, 8, 30] {
            let last = end(&first, &format!("{run_up},R {ticks_held},R,J 110,R"));
            assert_eq!(feet(&last).y, 2.0, "{run_up} {ticks_held}");
        }
    }
}

/// Starts the level [`ONE_WAY_STAIRS`] with the player on its floor, this many `eighths` of a tile from its left edge.
fn under_the_stairs(eighths: i32) -> GameState {
    let level = start("", ONE_WAY_STAIRS, &[]).level().clone();
    GameState::starting_at(level, ivec2(eighths * TILE / 8, 7 * TILE))
}

#[test]
fn the_player_jumps_up_through_a_one_way_slope_and_drops_down_through_it() {
    let on_the_slope = end(&under_the_stairs(52), "60,J");
    assert_eq!(feet(&on_the_slope).y, 5.125);
    assert_eq!(feet(&end(&on_the_slope, "1 1,D,J 40")).y, UNDER_THE_STAIRS);
}

#[test]
fn the_seams_of_a_one_way_slope_are_not_ledges() {
    for eighths in 42..64 {
        for ticks_held in 1..20 {
            let landed = feet(&end(&under_the_stairs(eighths), &format!("{ticks_held},J 60")));
            let slope_under_front_corner = (12.0 - landed.x - BODY.x / 2.0).max(4.0);
            assert!(landed.y == UNDER_THE_STAIRS || landed.y == slope_under_front_corner, "{landed}");
        }
    }
}

/// Returns a hill of four lines of `tile`. Each begins `across` and `down` from where the one before it ends, in tiles.
fn hill_with_bad_joins(tile: Tile, across: f64, down: f64) -> [Drawn; 4] {
    [
        Drawn::line(&[[5.0, 11.0 + down], [8.0, 8.0]], tile),
        Drawn::line(&[[8.0 + across, 8.0 + down], [11.0, 6.0]], tile),
        Drawn::line(&[[11.0 + across, 6.0 + down], [14.0, 6.0]], tile),
        Drawn::line(&[[14.0 + across, 6.0 + down], [19.0, 11.0 - down]], tile),
    ]
}

#[test]
fn shapes_whose_corners_miss_by_a_pixel_or_two_make_neither_snags_nor_cracks() {
    const PIXEL: f64 = 1.0 / 16.0;
    for tile in [Tile::Solid, Tile::OneWay] {
        for across in [-2.0, 0.0, 2.0] {
            for down in [-2.0, 1.0, 2.0] {
                let hill = hill_with_bad_joins(tile, across * PIXEL, down * PIXEL);
                let there = play(&start("", &empty_room(2), &hill), "120,R");
                let back = run_back(&there, 115);
                for states in [there, back] {
                    assert_runs_smoothly(&states);
                    assert!(highest_point(&states) < 6.2, "{tile:?} {across} {down}");
                }
            }
        }
    }
}

#[test]
fn the_player_falls_into_a_hole_off_the_grid_that_is_exactly_their_width() {
    let shelf_with_hole = [Drawn::block(0.0, 8.3, 10.1, 8.6), Drawn::block(10.1 + BODY.x, 8.3, 30.0, 8.6)];
    let level = start("", &empty_room(2), &shelf_with_hole).level().clone();
    let on_the_shelf = GameState::starting_at(level, ivec2(2 * TILE, 8 * TILE));
    assert_eq!(feet(&end(&on_the_shelf, "30 90,R")).y, FLOOR);
}

#[test]
fn the_player_jumps_into_a_slot_off_the_grid_that_is_exactly_their_height() {
    let wall_with_slot = [Drawn::block(5.0, 0.0, 9.0, 8.25 - BODY.y), Drawn::block(5.0, 8.25, 9.0, 11.0)];
    assert!(feet(&end(&start("", &empty_room(4), &wall_with_slot), "80,R,J")).x > 6.0);
}

#[test]
fn a_jump_that_clips_a_corner_off_the_grid_is_slid_round_it() {
    let corner_x = 4.3;
    let states = play(&start("", &empty_room(4), &[Drawn::block(0.0, 9.2, corner_x, 9.6)]), "40,J");
    assert!((FLOOR - highest_point(&states) - JUMP_HEIGHT).abs() < 0.07);
    assert!((feet(&states[39]).x - (corner_x + BODY.x / 2.0)).abs() < 0.001);
}

#[test]
fn a_shape_of_spikes_kills_exactly_where_it_is() {
    let spikes = Drawn { tile: Tile::Spikes, ..Drawn::polygon(&[[6.0, 11.0], [6.5, 9.0], [7.0, 11.0]]) };
    let states = play(&start("[tuning]\nrun_speed = 1", &empty_room(5), &[spikes]), "20,R");
    let death = states.iter().position(|state| state.status() == Status::Dead).unwrap();
    assert!(states[death - 1].guy().body().max.x <= 6 * TILE);
    assert!(states[death].guy().body().max.x > 6 * TILE);
}

#[test]
fn a_start_inside_a_slope_puts_the_player_on_its_surface() {
    let hill = Drawn::polygon(&[[0.0, 11.0], [6.0, 9.0], [30.0, 9.0], [30.0, 11.0]]);
    let marked = start("", &empty_room(2), &[hill]);
    assert!(marked.guy().grounded);
    assert_eq!(feet(&marked).x, 2.5);
    assert_eq!(marked.level().notes().next(), None);

    let elsewhere = GameState::starting_at(marked.level().clone(), ivec2(4 * TILE, 10 * TILE));
    assert!(elsewhere.guy().grounded);
    assert_eq!(feet(&elsewhere).x, 4.0);
}

#[test]
fn a_mistake_in_the_parameters_of_a_slope_is_reported_with_its_line() {
    let cases = [
        ("left = 0, right = 1.5", "from 0 to 1"),
        ("left = 0.5", "both heights"),
        ("left = 0, right = 0", "can't both be 0"),
        ("ceiling = true, oneway = true", "can't be `oneway`"),
        ("lfet = 1", "left"),
    ];
    for (parameters, cause) in cases {
        let level = format!("+++\nlegend.s = {{ kind = 'slope', {parameters} }}\n+++\n@s\n##");
        let message = boxhop::start(&level).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(":2:"), "{message}");
    }
}

#[test]
fn settings_can_turn_the_slashes_of_a_text_level_into_whole_tiles() {
    let digest = |text: &str| boxhop::start(text).unwrap().level().digest();
    let with_whole_tile = digest("@.#\n###");
    for settings in ["legend.'/' = 'solid'", "shapes = false", "legend.'/' = { kind = 'slope', left = 1, right = 1 }"] {
        assert_eq!(digest(&format!("+++\n{settings}\n+++\n@./\n###")), with_whole_tile, "{settings}");
    }

    let with_rising_slope = digest("@./\n###");
    assert_ne!(with_rising_slope, with_whole_tile);
    assert_ne!(with_rising_slope, digest("@.\\\n###"));
}
