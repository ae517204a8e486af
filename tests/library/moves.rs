//! Each tuning setting has the effect that the manual describes, and each built-in ability does what the manual says.

use crate::common;
use crate::common::{story, text};
use boxhop::rules::tiles;
use boxhop::{GameState, Story};
use proptest::prelude::*;

/// Plays `inputs` with the given `tuning`, from the middle of a floor that is 600 tiles wide and has 80 tiles of air above it.
fn play_on_open_floor(tuning: &str, inputs: &str) -> Story {
    let grid = format!("{} {1}@{1}", ". ".repeat(79), ".".repeat(300));
    story(&format!("bottom = 'floor'\n[tuning]\n{tuning}"), &grid, inputs)
}

/// Returns the player's velocity in tiles a second, across and down.
fn speed(state: &GameState) -> [f64; 2] {
    state.guy().velocity.to_array().map(|speed| tiles(speed) * 60.0)
}

/// Returns how far the player is from their start at `tick`, in tiles across and up.
fn offset(story: &Story, tick: usize) -> [f64; 2] {
    let went = story.states[tick].guy().position - story.states[0].guy().position;
    [tiles(went.x), -tiles(went.y)]
}

/// Returns the greatest height that the player reaches above their start, in tiles.
fn apex(story: &Story) -> f64 {
    (0..story.states.len()).map(|tick| offset(story, tick)[1]).fold(0.0, f64::max)
}

/// Returns how many ticks after the tick `from` the condition first `holds`.
fn ticks_until(story: &Story, from: usize, holds: impl Fn(&GameState) -> bool) -> f64 {
    story.states[from..].iter().position(holds).expect("it happens") as f64
}

/// Asserts that `found` differs from `wanted` by no more than `within`.
#[track_caller]
fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}

proptest! {
    #![proptest_config(common::seeded(150))]

    #[test]
    fn run_up_and_stop_time_are_accurate_to_two_ticks(run in 1.0..=60.0_f64, up in 0.0..=2.0_f64, stop in 0.0..=2.0_f64) {
        let run = run.powi(2) / 60.0 + 0.99;
        let story = play_on_open_floor(&format!("run_speed = {}\nrun_up = {up}\nstop_time = {stop}", run.min(60.0)), "125,R 125");
        let top = story.states[125].guy().velocity.x;
        prop_assert!((ticks_until(&story, 0, |state| state.guy().velocity.x == top) - up * 60.0).abs() <= 2.0);
        prop_assert!((ticks_until(&story, 125, |state| state.guy().velocity.x == 0) - stop * 60.0).abs() <= 2.0);
    }

    #[test]
    fn jump_height_and_jump_time_are_accurate_with_any_other_jump_settings(
        height in 1.0..=8.0_f64, time in 0.2..=0.6_f64, hang in 0.0..=1.0_f64, fall in 0.1..=10.0_f64, cut in 1.0..=20.0_f64,
    ) {
        let tuning = format!("jump_height = {height}\njump_time = {time}\nhang = {hang}\nfall_gravity = {fall}\njump_cut = {cut}");
        let story = play_on_open_floor(&tuning, "45,J");
        prop_assert!((apex(&story) - height).abs() <= 1.0 / 16.0);
        prop_assert!((ticks_until(&story, 1, |state| state.guy().velocity.y >= 0) - time * 60.0).abs() <= 2.0);
    }
}

#[test]
fn stop_time_is_the_run_up_unless_it_is_given() {
    assert_near(
        ticks_until(&play_on_open_floor("run_up = 0.5", "40,R 40"), 40, |state| speed(state)[0] == 0.0),
        30.0,
        1.0,
    );
}

#[test]
fn air_control_multiplies_acceleration_in_the_air() {
    let gained =
        |share: f64| speed(play_on_open_floor(&format!("run_up = 1\nair_control = {share}"), "1,J 20,R,J").end())[0];
    for share in [0.0, 0.25, 1.0] {
        assert_near(gained(share), share * 11.25 / 3.0, 0.03);
    }
}

#[test]
fn fall_gravity_acts_only_on_the_way_down() {
    let gains = |share: f64| {
        let story = play_on_open_floor(&format!("fall_gravity = {share}\nhang = 1\nmax_fall = 60"), "28,J");
        [5, 27].map(|tick| speed(&story.states[tick])[1] - speed(&story.states[tick - 1])[1])
    };
    assert_near(gains(2.5)[0], gains(1.0)[0], 0.0);
    assert_near(gains(2.5)[1], 2.5 * gains(1.0)[1], 0.02);
}

#[test]
fn with_a_jump_cut_of_one_every_jump_is_full_and_a_greater_one_makes_a_lower_hop() {
    let hops = [1.0, 2.0, 4.0, 12.0].map(|cut| apex(&play_on_open_floor(&format!("jump_cut = {cut}"), "1,J 50")));
    assert_near(hops[0], apex(&play_on_open_floor("", "50,J")), 0.0);
    assert!(hops.is_sorted_by(|higher, lower| higher > lower), "{hops:?}");
}

#[test]
fn less_hang_gravity_keeps_the_player_near_the_top_for_longer() {
    let ticks_at_the_top = |hang: f64| {
        let story = play_on_open_floor(&format!("hang = {hang}"), "60,J");
        (0..60).filter(|&tick| offset(&story, tick)[1] > 3.2).count()
    };
    assert!([1.0, 0.5, 0.2].map(ticks_at_the_top).is_sorted_by(|fewer, more| fewer < more));
}

#[test]
fn down_makes_a_fall_as_fast_as_fast_fall_says() {
    let falling = |tuning, inputs| {
        speed(story(&format!("[tuning]\n{tuning}"), &format!("@ {}", ". ".repeat(99)), inputs).end())[1]
    };
    assert_near(falling("fast_fall = 32", "60,D"), 32.0, 0.02);
    assert_near(falling("fast_fall = 32", "60,D 2"), 20.0, 0.02);
    assert_near(falling("", "60,D"), 20.0, 0.02);
}

#[test]
fn the_wall_slide_wall_jump_and_climb_have_the_speeds_that_are_set() {
    let tuning = "[tuning]\nwall_jump = true\nwall_slide_speed = 2\nwall_jump_speed = 22\nclimb_speed = 12";
    let shaft = format!(".@# {} H.# H.#", "..# ".repeat(9));
    assert_near(speed(story(tuning, &shaft, "50,R").end())[1], 2.0, 0.02);
    assert_near(speed(story(tuning, &shaft, "50,R 1,J").end())[0], -22.0, 0.02);
    assert_near(speed(story(&format!("start = [0, 3]\n{tuning}"), "H H H H #", "5,U").end())[1], -12.0, 0.02);
}

#[test]
fn a_setting_at_its_default_changes_no_digest_and_any_other_value_does() {
    let digest =
        |tuning: &str| boxhop::start(&text(&format!("[tuning]\n{tuning}"), "@.G ###")).unwrap().level().digest();
    let settings = [
        ("run_up", 0.089),
        ("stop_time", 0.089),
        ("fall_gravity", 1.0),
        ("jump_cut", 4.0),
        ("fast_fall", 20.0),
        ("hang", 0.5),
        ("dash_speed", 30.0),
        ("dash_time", 0.15),
        ("wall_slide_speed", 5.0),
        ("wall_jump_speed", 16.0),
        ("climb_speed", 7.5),
    ];
    for (name, default) in settings {
        assert_eq!(digest(&format!("{name} = {default}")), digest(""), "{name}");
        assert_ne!(digest(&format!("{name} = {}", default * 1.5)), digest(""), "{name}");
    }
    assert_eq!(digest("air_jumps = 0\ndashes = 1\ndash_directions = 2"), digest(""));
}

#[test]
fn a_setting_that_is_wrong_is_named_with_its_place_and_what_would_be_right() {
    for (line, words) in [
        ("run_up = 3", "`run_up` must be a number from 0 to 2"),
        ("air_jumps = 1.5", "`air_jumps` must be a whole number from 0 to 100"),
        ("dash_directions = 4", "must be 2 or 8"),
        ("dash_speed = 'fast'", "`dash_speed` must be a number from 1 to 120"),
        ("air_jump = 1", "did you mean `air_jumps`?"),
    ] {
        let problem = boxhop::start(&text(&format!("[tuning]\n{line}"), "@ #")).unwrap_err().to_string();
        assert!(problem.starts_with("level:3:"), "{problem}");
        assert!(problem.contains(words), "{problem}");
    }
}

mod air_jumps {
    use super::*;

    #[test]
    fn each_air_jump_is_as_high_as_the_first_jump_and_all_come_back_on_landing() {
        let jumps = "21,J 1 ".repeat(4);
        for count in 0..3 {
            let story = play_on_open_floor(
                &format!("air_jumps = {count}"),
                &format!("{} 99 {jumps}", "21,J 1 ".repeat(count + 1) + "1,J"),
            );
            assert_near(apex(&story), 3.25 * (count + 1) as f64, 0.03);
            assert!(story.count("air jump") == 2 * count, "{:?}", story.ticks_of("air jump"));
        }
    }

    #[test]
    fn a_held_press_a_coyote_jump_and_a_wall_jump_use_no_air_jump() {
        assert_eq!(play_on_open_floor("air_jumps = 3\njump_buffer = 0.5", "200,J").count("jump"), 1);
        let late = story("[tuning]\nair_jumps = 1", ". . . @.... #.... . .", "11,R 5,J");
        assert_eq!(late.count("jump"), 1);
        assert_eq!(late.count("air jump"), 0);
        let walled = story(
            "[tuning]\nair_jumps = 1\nwall_jump = true",
            &format!("{} .@# ###", "..# ".repeat(9)),
            "15,R,J 1,R 5,J",
        );
        assert_eq!(walled.count("jump"), 2);
        assert_eq!(walled.count("air jump"), 0);
    }
}

mod dash {
    use super::*;

    #[test]
    fn a_dash_has_the_same_speed_and_duration_in_every_direction() {
        for (aim, way) in
            [("", [-1, 0]), (",R", [1, 0]), (",U", [0, 1]), (",D", [0, -1]), (",L,U", [-1, 1]), (",R,D", [1, -1])]
        {
            let tuning = "dash = true\ndash_directions = 8\ndash_speed = 24\ndash_time = 0.25\njump_height = 8";
            let story = play_on_open_floor(tuning, &format!("1,L 21,J 1,X{aim} 20"));
            let [x0, y0] = offset(&story, 22);
            let [x1, y1] = offset(&story, 37);
            let length = f64::hypot(way[0].into(), way[1].into());
            assert_near(x1 - x0, 6.0 * f64::from(way[0]) / length, 0.01);
            assert_near(y1 - y0, 6.0 * f64::from(way[1]) / length, 0.01);
            assert_ne!(story.states[38].guy().mode.to_string(), "dash");
        }
        assert_eq!(apex(&play_on_open_floor("dash = true", "20,X,U")), 0.0);
    }

    #[test]
    fn with_an_eight_way_dash_the_up_key_aims_and_never_jumps() {
        use boxhop::rules::{Control, ControlEvent};
        let pressed = |tuning| {
            let start = play_on_open_floor(tuning, "0").end().clone();
            boxhop::step(&boxhop::process_input(start, ControlEvent::Press(Control::JumpOrClimb))).buttons().to_string()
        };
        assert_eq!(["dash = true", "dash = true\ndash_directions = 8"].map(pressed), ["J", "U"]);
    }

    #[test]
    fn the_dashes_setting_limits_how_many_are_made_before_landing() {
        let dashes = |count| {
            play_on_open_floor(
                &format!("dash = true\ndashes = {count}\njump_height = 20"),
                &format!("21,J {}", "1,X 17 ".repeat(4)),
            )
            .count("dash")
        };
        assert_eq!([1, 2, 3].map(dashes), [1, 2, 3]);
    }

    #[test]
    fn a_press_of_dash_that_is_a_little_early_still_dashes() {
        let second = |early: u32| {
            play_on_open_floor("dash = true", &format!("1,X {} 1,X 20", 17 - early)).ticks_of("dash").get(1).copied()
        };
        assert_eq!([0, 2, 6, 7].map(second), [Some(19), Some(19), Some(19), None]);
    }

    #[test]
    fn a_dash_lifts_the_player_on_to_a_ledge_that_it_clips_by_up_to_half_a_tile() {
        for (ledge, settings) in [('#', ""), ('D', "legend.D = 'door'")] {
            let grid = format!(". . ..{0}{0}{0}{0}{0} ..#.... @.#.... #######", ledge);
            for held in 5..20 {
                let story = story(&format!("{settings}\n[tuning]\ndash = true"), &grid, &format!("{held},J 9,X"));
                let short_by = 3.0 - offset(&story, held)[1];
                assert_eq!(offset(&story, held + 9)[0] > 4.4, short_by <= 0.5, "{short_by}");
            }
        }
    }
}

mod settings_of_a_move_that_is_off {
    use boxhop::kinds;
    use boxhop::rules::{Entity, Kind, Kinds, Part};

    use super::*;

    /// Returns the notes about a small level that has the given `tuning`, and in which `p` is what `legend_entry` says.
    fn notes(kinds: &Kinds, legend_entry: &str, tuning: &str) -> Vec<String> {
        let level = text(&format!("legend.p = {legend_entry}\n[tuning]\n{tuning}"), "@pG ###");
        boxhop::start_with(kinds, &level).unwrap().level().notes().map(|note| note.to_string()).collect()
    }

    fn with_glide() -> Kinds {
        kinds::built_in().with_ability(crate::glide::glide())
    }

    #[test]
    fn a_setting_of_a_move_that_is_off_gets_a_note_that_says_what_to_add() {
        for (setting, other_lines, ability) in [
            ("dashes", "", "dash"),
            ("dash_directions", "", "dash"),
            ("dash_speed", "", "dash"),
            ("dash_time", "dash = false", "dash"),
            ("wall_slide_speed", "dash = true", "wall_jump"),
            ("wall_jump_speed", "", "wall_jump"),
            ("climb_speed", "climb = false", "climb"),
            ("glide_speed", "glide = false", "glide"),
        ] {
            let notes = notes(&with_glide(), "'coin'", &format!("{setting} = 2\n{other_lines}"));
            let [note] = &notes[..] else { panic!("{setting}: {notes:?}") };
            assert!(note.starts_with(&format!("add `{ability} = true`")), "{note}");
            assert!(note.contains(&format!("`{setting}` is set")), "{note}");
        }
    }

    #[test]
    fn several_settings_of_one_move_share_a_note_even_at_their_defaults() {
        let notes = notes(&with_glide(), "'coin'", "dashes = 1\ndash_speed = 30");
        assert_eq!(notes.len(), 1);
        assert!(notes[0].contains("`dashes` and `dash_speed` are set"), "{notes:?}");
    }

    #[test]
    fn there_is_no_note_if_the_tuning_or_a_power_gives_the_move() {
        for (legend_entry, tuning) in [
            ("'coin'", "dashes = 2\ndash = true"),
            ("'coin'", "glide_speed = 2"),
            // Climbing is on, although this level has no ladder.
            ("'coin'", "climb_speed = 2"),
            ("'coin'", "dash = false\nclimb = false"),
            ("{ kind = 'power', dash = true }", "dashes = 2"),
            ("{ kind = 'power', wall_jump = true }", "wall_slide_speed = 2"),
            ("{ kind = 'power', ability = 'glide' }", "glide = false\nglide_speed = 2"),
        ] {
            assert_eq!(notes(&with_glide(), legend_entry, tuning), [""; 0], "{tuning}");
        }
    }

    #[test]
    fn there_is_no_note_if_a_kind_that_declares_nothing_might_give_the_move() {
        let chest =
            Kind::new("chest", &[], |place| Ok(Part::new(Entity::new(place.area()), |chest, _| chest, |_, _| {})));
        assert_eq!(notes(&kinds::built_in().with(chest), "'chest'", "dashes = 2"), [""; 0]);
    }
}
