//! Powers and refills.

use super::*;

/// Plays `inputs` in a level where a power with the parameters `gives` lies between the player and some spikes.
fn with_power(gives: &str, inputs: &str) -> Story {
    play_with_usual_legend(
        &format!("p = {{ kind = 'power', {gives} }}"),
        &format!("{} @p..^ #####", "..... ".repeat(12)),
        inputs,
    )
}

#[test]
fn each_power_gives_its_move_which_lasts_through_a_death() {
    let has =
        |gives, inputs: &str, cue| [0, 25].map(|run| with_power(gives, &format!("{run},R 40 {inputs}")).count(cue));
    assert_eq!(has("air_jumps = 2", "9,J 1 9,J 1 9,J 1 9,J", "air jump"), [0, 2]);
    assert_eq!(has("dash = true", "1,L,X", "dash"), [0, 1]);
    assert_eq!(has("dashes = 2", "20,J 1,L,X 17 1,L,X", "dash"), [0, 2]);
    let jumped = with_power("jump_height = 7.5", "25,R 40 70,J");
    assert_eq!(jumped.end().deaths(), 1);
    assert!((13.0 - highest_feet_y(&jumped.states) - 7.5).abs() < 1.0 / 16.0);
    assert!(with_power("wall_jump = true", "25,R 40").end().tuning().wall_jump);
}

#[test]
fn a_higher_jump_leaves_springs_as_they_were() {
    let bounced = play_with_usual_legend(
        "p = { kind = 'power', jump_height = 9 }\nS = 'spring'",
        &format!("{} @p.S# #####", ". ".repeat(9)),
        "70,R",
    );
    assert!((highest_feet_y(&bounced.states) - (10.0 - 0.375 - 6.0)).abs() < 0.01);
}

#[test]
fn a_power_that_gives_nothing_is_an_error() {
    for gives in ["", ", dash = false", ", ability = 'flight'"] {
        assert!(boxhop::start(&text(&format!("legend.p = {{ kind = 'power'{gives} }}"), "@p ##")).is_err(), "{gives}");
    }
}

#[test]
fn collected_powers_and_keys_are_shown_on_screen() {
    let taken = play_with_usual_legend(
        "p = { kind = 'power', dash = true }\nb = { kind = 'key', tag = 'Blue' }",
        "@.....p.b...................... ###############################",
        "200,R",
    );
    assert!(!text_on_screen(&taken.states[0]).contains("key"), "{}", text_on_screen(taken.end()));
    assert!(text_on_screen(taken.end()).contains("+ dash|blue key|"), "{}", text_on_screen(taken.end()));
}

#[test]
fn a_refill_gives_back_used_moves_and_returns_after_its_time() {
    let hovering = |inputs: &str| {
        play_with_usual_legend(
            "[tuning]\nair_jumps = 1\ndash = true\nmax_fall = 1",
            &format!("# @ r {}", ". ".repeat(31)),
            inputs,
        )
    };
    assert_eq!(hovering("90").count("refill"), 0);
    let spent = hovering(&"20 1,X ".repeat(5));
    assert_eq!(spent.ticks_of("dash").len(), 3);
    assert_eq!(spent.ticks_of("refill"), vec![22, 82]);
    assert_eq!(hovering("20 1,J 9 1,J 9 1,J").count("air jump"), 2);
}
