//! Walkers, saws, swarms and sentries.

use super::*;

#[test]
fn a_walker_turns_at_walls_and_at_ledges() {
    let states = play("@.#..e..\n#.#####.", "400");
    let walked = states.iter().map(|state| first_of_kind("walker", state).body());
    let whole = walked.reduce(|all, body| all.union(body)).unwrap();
    assert_eq!(whole.min.x, 3 * TILE);
    assert!((6.9..=7.0).contains(&tiles(whole.max.x)));
    assert_eq!(whole.max.y, TILE);
}

#[test]
fn a_walker_kills_from_the_side() {
    assert_eq!(end("@..e\n####", "50").deaths(), 1);
}

#[test]
fn a_stomp_from_any_height_gives_the_same_bounce() {
    for drop in [1, 2, 5, 40] {
        let grid = format!("{}@\n{}e\n#", ".\n".repeat(4), ".\n".repeat(drop));
        let states = play(
            &format!("+++\n[tuning]\nmax_fall = 60\n[legend]\ne = {{ kind = 'walker', speed = 0 }}\n+++\n{grid}"),
            "150",
        );
        let stomp = states.iter().position(|state| mode_of("walker", state) == "stomped").unwrap();
        let top = tiles(first_of_kind("walker", &states[stomp]).position.y);
        assert!((top - highest_feet_y(&states[stomp..]) - 2.5).abs() < 0.01, "from {drop}");
        assert_eq!(states[150].deaths(), 0);
        assert_eq!(states[150].score(), 200);
    }
}

#[test]
fn a_saw_follows_its_path_and_kills_at_any_speed() {
    for period in [4.0, 0.3, 0.05] {
        let sawn = play_with_usual_legend(
            &format!("W = {{ kind = 'saw', to = [-30, 0], period = {period} }}"),
            &format!("...........@{}W {}", ".".repeat(18), "#".repeat(31)),
            "100",
        );
        assert!(sawn.count("death") > 0, "{period}");
    }
    let above = play_with_usual_legend("W = { kind = 'saw', to = [-4, 0], period = 2 }", "....W ..@.. #####", "60");
    assert_eq!(left_edge(first_of_kind("saw", above.end())), 0.0);
    assert_eq!(above.count("death"), 0);
}

#[test]
fn a_swarm_sleeps_until_the_player_is_near_and_then_hunts_through_walls() {
    let hunted = level_with_legend("W = { kind = 'swarm', range = 4 }", "@.....#..W\n##########");
    assert_eq!(mode_of("swarm", &end(&hunted, "200")), "idle");
    assert_eq!(end(&hunted, "75,R").deaths(), 1);
}

#[test]
fn a_swarm_with_a_leash_keeps_up_with_the_player() {
    let behind = |leash: &str| {
        let state = end(
            &level_with_legend(
                &format!("W = {{ kind = 'swarm', speed = 2{leash} }}"),
                &format!("W..@\n{}", "#".repeat(99)),
            ),
            "300,R",
        );
        tiles(state.guy().position.x - state.of_kind("swarm").next().unwrap().position.x)
    };
    assert!(behind("") > 40.0);
    assert!((9.0..11.0).contains(&behind(", leash = 9")));
}

#[test]
fn a_sentry_shoots_only_at_a_player_that_it_can_see() {
    let sentry = |grid| level_with_legend("Y = 'sentry'", grid);
    let seen = play(&sentry("@.....Y\n#######"), "90");
    assert_eq!(mode_of("sentry", &seen[5]).as_str(), "aim");
    assert_eq!(seen[90].deaths(), 1);
    assert!(all_cues(&seen).contains(&Cue::Shot));
    for unseen in ["@..#..Y\n#######", "@.............Y\n###############"] {
        assert_eq!(mode_of("sentry", &end(&sentry(unseen), "90")), "idle");
    }
    assert_eq!(end(&sentry(".\n.\n.\n@.....Y\n#######"), "60 40,J").deaths(), 0, "a shot can be jumped");
}
