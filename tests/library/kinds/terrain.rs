//! Ice, conveyors and water.

use super::*;

#[test]
fn the_player_slides_further_on_ice() {
    let slide = |ground: &str| {
        let stopping = play_with_usual_legend("", &format!("@ {}", ground.repeat(40)), "60,R 90");
        left_edge(stopping.end().guy()) - left_edge(stopping.states[60].guy())
    };
    assert!(slide("#") < 0.5);
    assert!(slide("I") > 3.5);
}

#[test]
fn a_conveyor_carries_the_player_at_its_speed_which_a_jump_keeps() {
    let carried = |belt: &str, inputs| {
        left_edge(
            play_with_usual_legend("", &format!(". . . . {}@ {}", ".".repeat(20), belt.repeat(40)), inputs).end().guy(),
        ) - 20.125
    };
    assert!((carried(">", "60") - 4.0).abs() < 0.01);
    assert!((carried("<", "60") + 9.0).abs() < 0.01);
    assert!((carried(">", "60,J") - 4.0).abs() < 0.1);
    assert_eq!(play_with_usual_legend("", "@..#. >>>>>", "90").end().guy().body().max.x, 3 * TILE);
}

const POOL: &str = "....... ....... ....... ....... @...... #~~~~## #~~~~## #~~~~## #~~~~## #~~~~## #~~~~## #######";

#[test]
fn in_water_the_player_sinks_slowly_and_each_press_of_jump_is_a_stroke() {
    let sinking = play_with_usual_legend("", POOL, "12,R 50");
    assert!((tiles(sinking.end().guy().velocity.y) * 60.0 - 3.0).abs() < 0.05);
    assert_eq!(sinking.count("splash"), 1);
    let stroking = play_with_usual_legend("", POOL, "14,R 200 9,J 9 9,J 9");
    assert_eq!(bottom_edge(stroking.states[214].guy()), 11.0);
    assert!(bottom_edge(stroking.end().guy()) < 8.0);
    assert_eq!(stroking.count("stroke"), 1);
}

#[test]
fn a_coin_or_spikes_under_water_leave_no_dry_cell() {
    let start = play_with_usual_legend("", "@.o....... #~oo~.o.C~ #~o^~##### ##########", "0");
    let is_wet = |cell: [i32; 2]| start.end().level().terrain().material(cell.into()) != 0;
    assert_eq!([[2, 1], [3, 1], [2, 2], [3, 2]].map(is_wet), [true; 4]);
    assert_eq!([[0, 0], [2, 0], [6, 1], [8, 1]].map(is_wet), [false; 4]);
    let under_a_rock = play_with_usual_legend("", "@... #~## #^^# ####", "0");
    assert_ne!(under_a_rock.end().level().terrain().material([2, 2].into()), 0);
}

#[test]
fn the_player_can_leap_out_of_water_on_to_a_bank() {
    let out = play_with_usual_legend("", POOL, &format!("14,R 200 {} 60,R", "12,R,J 1,R ".repeat(5)));
    assert_eq!(bottom_edge(out.end().guy()), 5.0);
    assert!(out.end().guy().grounded);
    assert!(highest_feet_y(&out.states[214..]) < 4.0);
}

#[test]
fn water_makes_no_entities_and_each_cell_of_it_counts_in_the_digest() {
    let lake = |first: &str| {
        play_with_usual_legend("", &format!("@ {first}{}", format!("{} ", "~".repeat(500)).repeat(100)), "0")
            .end()
            .clone()
    };
    assert_eq!(lake("~").entities().count(), 1);
    assert_ne!(lake("~").level().digest(), lake(".").level().digest());
}
