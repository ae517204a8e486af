//! Ground that he walks on, roofs, and one-way slopes.

use boxhop::rules::{TILE, Tile};
use boxhop::{GameState, Status};

use crate::common::drawn::Drawn;
use crate::slopes::{assert_smooth, end, feet, play, room, start};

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
const LONG: &str = r"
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

fn hills() -> GameState {
    start("", HILLS, &[])
}

fn top(states: &[GameState]) -> f64 {
    states.iter().map(|state| feet(state)[1]).fold(f64::MAX, f64::min)
}

#[test]
fn he_runs_over_peaks_and_seams_both_ways_on_the_ground_at_full_speed() {
    let there = play(&hills(), "135,R");
    assert_smooth(&there);
    assert!(top(&there) == 5.0 && feet(&there[134])[0] > 25.0);
    assert_smooth(&play(&end(&there[134], "10"), "130,L"));
}

#[test]
fn a_jump_works_in_any_tick_of_that_run() {
    for state in play(&hills(), "135,R") {
        assert!(end(&state, "1,R,J").guy().velocity.y < 0, "{:?}", feet(&state));
    }
}

#[test]
fn he_stands_still_wherever_he_stops() {
    for state in play(&hills(), "135,R") {
        let stopped = end(&state, "10");
        assert!(play(&stopped, "60").iter().all(|it| it.guy().grounded && it.guy().position == stopped.guy().position));
    }
}

#[test]
fn his_box_rests_on_a_slope_by_one_corner() {
    let guy = *end(&start("", LONG, &[]), "40,R 20").guy();
    assert_eq!(guy.body().max.x + guy.body().max.y, 17 * TILE);
}

#[test]
fn a_jump_that_meets_a_slope_lands_and_keeps_its_speed() {
    let (mut rising, mut falling) = (0, 0);
    for (ticks, held) in (8..40).flat_map(|ticks| [(ticks, 2), (ticks, 40)]) {
        let states = play(&end(&start("", LONG, &[]), &format!("{ticks},R")), &format!("{held},R,J 40,R"));
        let landing = states.iter().position(|state| state.guy().grounded).unwrap();
        assert!(states[..=landing].iter().all(|state| state.guy().moved.x == state.tuning().run_speed));
        *if states[landing - 1].guy().velocity.y < 0 { &mut rising } else { &mut falling } += 1;
    }
    assert!(rising > 5 && falling > 5, "{rising} {falling}");
}

#[test]
fn he_is_drawn_down_only_to_ground_that_he_was_on() {
    let on_top = end(&start("", LONG, &[]), "70,R 10");
    for pair in play(&on_top, "6,L 3,L,J 30,L").windows(2).filter(|pair| !pair[0].guy().grounded) {
        assert!(pair[1].guy().moved.y <= pair[0].tuning().fall(pair[0].guy().velocity.y).max(0));
    }
}

#[test]
fn a_jump_while_running_uphill_is_a_full_jump() {
    let hill = [Drawn::polygon(&[[6.0, 11.0], [9.0, 8.0], [30.0, 8.0], [30.0, 11.0]])];
    let before = end(&start("", &room(2), &hill), "32,R");
    let height = feet(&before)[1] - top(&play(&before, "40,R,J"));
    assert!(before.guy().moved.y < 0 && (3.25..3.32).contains(&height), "{height}");

    // At this speed the slope rises faster than his jump, which goes on from the top.
    let before = end(&start("[tuning]\nrun_speed = 40\nrun_up = 0", &room(2), &hill), "7,R");
    assert!(before.guy().moved.y < 0 && feet(&before)[1] - top(&play(&before, "30,R,J")) >= 3.25);
}

#[test]
fn ground_of_fifty_degrees_is_walked_and_steeper_is_a_wall() {
    let ramp = |degrees: f64| {
        let top = 11.0 - 4.0 * degrees.to_radians().tan();
        start("", &room(2), &[Drawn::polygon(&[[6.0, 11.0], [10.0, top], [30.0, top], [30.0, 11.0]])])
    };
    for degrees in [1.0, 10.0, 30.0, 49.0, 50.0] {
        let up = play(&ramp(degrees), "70,R");
        assert_smooth(&up);
        assert_smooth(&play(&end(&up[69], "10"), "65,L"));
    }
    for degrees in [51.0, 60.0] {
        let states = play(&ramp(degrees), "70,R");
        assert!(top(&states) > 10.99 && feet(&states[69])[0] < 6.0 && states.iter().all(|it| it.guy().grounded));
    }
}

#[test]
fn he_walks_over_a_lip_of_a_quarter_tile_and_no_more() {
    let platform = |height| format!("P = {{ kind = 'platform', size = [4, {height}], to = [0, 0] }}");
    for (height, passes) in [(0.0625, true), (0.25, true), (0.27, false), (0.5, false)] {
        let of_terrain = start("", &room(2), &[Drawn::block(6.3, 11.0 - height, 9.3, 11.0)]);
        // This platform's top is that far above the half tiles.
        let of_a_platform =
            start(&platform(0.5), "......... .@.....P. #########", &[Drawn::block(0.0, 1.0 + height, 7.0, 2.0)]);
        let states = play(&of_terrain, "60,R");
        assert_eq!([feet(&states[59])[0] > 10.0, feet(&end(&of_a_platform, "60,R"))[0] > 8.0], [passes; 2], "{height}");
        if passes {
            assert_smooth(&states);
        }
    }
    let onto_a_slope = start("q = { kind = 'slope', left = 0.25, right = 1 }", "......... .@..q#### #########", &[]);
    assert_smooth(&play(&onto_a_slope, "35,R"));
}

#[test]
fn a_lip_is_no_help_in_the_air() {
    let ledge = |height: f64| start("", &room(4), &[Drawn::block(6.0, 11.0 - height, 30.0, 11.0)]);
    assert_eq!([3.24, 3.35].map(|height| feet(&end(&ledge(height), "60,R,J"))[1] < 11.0), [true, false]);
}

#[test]
fn a_sloping_roof_and_the_wedge_under_it_never_hold_him() {
    let wedges = [
        start("", "######### ...v##### .@..v#### .....v### #########", &[]),
        start("", "######### .....v### ...../### .@../#### #########", &[]),
        start("", &room(2), &[Drawn::polygon(&[[0.0, 8.0], [20.0, 11.0], [20.0, 0.0], [0.0, 0.0]])]),
    ];
    for wedge in wedges {
        for inputs in ["90,R", "20,R 5,R,J 5,R 5,R,J 5,R 5,R,J 60,R", "90,R,J"] {
            let held = end(&wedge, inputs);
            assert!(held.guy().grounded && held.guy().moved.x == 0, "{inputs} {held:?}");
            assert_smooth(&play(&held, "15,L"));
        }
    }
    // Straight up under one, he stops as under any roof.
    let under = start("", "##### .v### ..v## ..... .@... #####", &[]);
    assert!(play(&under, "40,J").iter().all(|state| state.guy().moved.x == 0));
}

#[test]
fn he_runs_through_a_low_sloping_tunnel() {
    let tunnel = |clearance: f64| {
        let roof = 11.0 - 0.875 - 0.375 - clearance;
        let floor = Drawn::polygon(&[[6.0, 11.0], [14.0, 7.0], [30.0, 7.0], [30.0, 11.0]]);
        start("", &room(2), &[floor, Drawn::polygon(&[[6.0, roof], [14.0, roof - 4.0], [14.0, 0.0], [6.0, 0.0]])])
    };
    let up = play(&tunnel(0.02), "80,R");
    assert_smooth(&up);
    assert_smooth(&play(&end(&up[79], "10"), "75,L"));
    assert!(feet(&end(&tunnel(-0.02), "80,R"))[0] < 7.0);
}

const STAIRS: &str =
    "............ ............ ............ ............ .......u==n. ......u....n .@...u...... ############";

#[test]
fn a_one_way_slope_is_walked_up_from_its_foot_and_passed_under_from_behind() {
    let up = play(&start("", STAIRS, &[]), "45,R");
    assert_smooth(&up);
    assert_eq!(top(&up), 4.0);
    assert_smooth(&play(&end(&up[44], "10"), "42,L"));
    let behind = start("", &STAIRS.replace('@', ".").replace("u...... #", "u....@. #"), &[]);
    assert!(play(&behind, "50,L").iter().all(|state| feet(state)[1] == 7.0));
}

#[test]
fn it_catches_him_from_above_even_while_he_rises_along_it() {
    let rising = start("", &room(2), &[Drawn::line(&[[5.0, 11.0], [14.0, 2.0], [30.0, 2.0]], Tile::OneWay)]);
    for (ticks, held) in (1..50).flat_map(|ticks| [(ticks, 1), (ticks, 8), (ticks, 30)]) {
        assert_eq!(feet(&end(&rising, &format!("{ticks},R {held},R,J 110,R")))[1], 2.0, "{ticks} {held}");
    }
}

#[test]
fn he_jumps_up_through_it_drops_through_it_and_finds_no_ledge_at_its_seams() {
    let under = |column: i32| {
        GameState::starting_at(start("", STAIRS, &[]).level().clone(), [column * TILE / 8, 7 * TILE].into())
    };
    let on_it = end(&under(52), "60,J");
    assert_eq!(feet(&on_it)[1], 5.125);
    assert_eq!(feet(&end(&on_it, "1 1,D,J 40"))[1], 7.0);
    for (column, held) in (42..64).flat_map(|column| (1..20).map(move |held| (column, held))) {
        let landed = end(&under(column), &format!("{held},J 60"));
        let [x, y] = feet(&landed);
        assert!(y == 7.0 || y == (12.0 - x - 0.375).max(4.0), "{x} {y}");
    }
}

#[test]
fn corners_that_miss_by_a_pixel_or_two_are_neither_snags_nor_cracks() {
    const PIXEL: f64 = 1.0 / 16.0;
    for tile in [Tile::Solid, Tile::OneWay] {
        for [across, down] in
            [-2.0, 0.0, 2.0].into_iter().flat_map(|x| [-2.0, 1.0, 2.0].map(|y| [x * PIXEL, y * PIXEL]))
        {
            let lines = [
                [[5.0, 11.0 + down], [8.0, 8.0]],
                [[8.0 + across, 8.0 + down], [11.0, 6.0]],
                [[11.0 + across, 6.0 + down], [14.0, 6.0]],
                [[14.0 + across, 6.0 + down], [19.0, 11.0 - down]],
            ];
            let there = play(&start("", &room(2), &lines.map(|line| Drawn::line(&line, tile))), "120,R");
            assert_smooth(&there);
            let back = play(&end(&there[119], "10"), "115,L");
            assert_smooth(&back);
            assert!(top(&there) < 6.2 && top(&back) < 6.2, "{tile:?} {across} {down}");
        }
    }
}

#[test]
fn a_gap_exactly_as_wide_or_as_high_as_he_is_passes_off_the_grid_too() {
    let hole = [Drawn::block(0.0, 8.3, 10.1, 8.6), Drawn::block(10.1 + 0.75, 8.3, 30.0, 8.6)];
    let above = start("", &room(2), &hole);
    let above = GameState::starting_at(above.level().clone(), [2 * TILE, 8 * TILE].into());
    assert_eq!(feet(&end(&above, "30 90,R"))[1], 11.0);

    let slot = [Drawn::block(5.0, 0.0, 9.0, 8.25 - 0.875), Drawn::block(5.0, 8.25, 9.0, 11.0)];
    assert!(feet(&end(&start("", &room(4), &slot), "80,R,J"))[0] > 6.0);
}

#[test]
fn his_head_is_slid_round_a_corner_off_the_grid() {
    let states = play(&start("", &room(4), &[Drawn::block(0.0, 9.2, 4.3, 9.6)]), "40,J");
    assert!((11.0 - top(&states) - 3.25).abs() < 0.07 && (feet(&states[39])[0] - 4.675).abs() < 0.001);
}

#[test]
fn spikes_with_a_shape_kill_just_where_it_is() {
    let spikes = Drawn { tile: Tile::Spikes, ..Drawn::polygon(&[[6.0, 11.0], [6.5, 9.0], [7.0, 11.0]]) };
    let states = play(&start("[tuning]\nrun_speed = 1", &room(5), &[spikes]), "20,R");
    let death = states.iter().position(|state| state.status() == Status::Dead).unwrap();
    assert!(states[death - 1].guy().body().max.x <= 6 * TILE && states[death].guy().body().max.x > 6 * TILE);
}

#[test]
fn a_start_or_a_checkpoint_on_a_slope_puts_him_on_it() {
    let hill = [Drawn::polygon(&[[0.0, 11.0], [6.0, 9.0], [30.0, 9.0], [30.0, 11.0]])];
    let first = start("", &room(2), &hill);
    assert!(first.guy().grounded && feet(&first)[0] == 2.5 && first.level().notes().next().is_none());
    let moved = GameState::starting_at(first.level().clone(), [4 * TILE, 10 * TILE].into());
    assert!(moved.guy().grounded && feet(&moved)[0] == 4.0);
}

#[test]
fn a_mistake_in_a_slope_is_named() {
    let cases = [
        ("left = 0, right = 1.5", "from 0 to 1"),
        ("left = 0.5", "both heights"),
        ("left = 0, right = 0", "can't both be 0"),
        ("ceiling = true, oneway = true", "can't be `oneway`"),
        ("lfet = 1", "left"),
    ];
    for (parameters, cause) in cases {
        let problem =
            boxhop::start(&format!("+++\nlegend.s = {{ kind = 'slope', {parameters} }}\n+++\n@s\n##")).unwrap_err();
        assert!(problem.to_string().contains(cause) && problem.to_string().contains(":2:"), "{problem}");
    }
}

#[test]
fn a_legend_can_give_the_slashes_another_meaning_or_make_steps_of_them() {
    let digest = |text: &str| boxhop::start(text).unwrap().level().digest();
    let whole = digest("@.#\n###");
    for settings in ["legend.'/' = 'solid'", "shapes = false", "legend.'/' = { kind = 'slope', left = 1, right = 1 }"] {
        assert_eq!(digest(&format!("+++\n{settings}\n+++\n@./\n###")), whole, "{settings}");
    }
    let [rising, falling] = ["@./\n###", "@.\\\n###"].map(digest);
    assert!(rising != whole && rising != falling);
}
