//! Upward and sideways springs.

use super::*;

#[test]
fn a_spring_throws_the_player_to_one_height_however_they_arrive() {
    let air = "...\n".repeat(9);
    let arrivals = [
        ("...\n...\n@S#", "60,R"),
        ("...\n...\n@S#", "5,R 55,R,J"),
        (".@.\n...\n.S.", "70"),
        (".@.\n...\n.S.", "12 58,J"),
    ];
    for (grid, inputs) in arrivals {
        let states = play(&level_with_legend("S = 'spring'", &format!("{air}{grid}\n###")), inputs);
        assert!((highest_feet_y(&states) - (12.0 - 0.375 - 6.0)).abs() < 0.01, "{grid} {inputs}");
    }
}

#[test]
fn a_sideways_spring_throws_the_player_the_same_distance_however_they_arrive_or_steer() {
    for (rows, inputs) in
        [("S.@ ###", "12,L 30"), ("S.@ ###", "40,L"), ("@ . S #", "40,L,J"), ("S..@ ####", "1,L,X 39,L")]
    {
        let thrown = play_with_usual_legend(
            "S = { kind = 'spring', direction = 'right' }\n[tuning]\ndash = true",
            &format!("{} . . {rows}{}", ".".repeat(20), "#".repeat(15)),
            inputs,
        );
        let last = *thrown.ticks_of("spring").last().unwrap() as usize;
        assert!(
            (left_edge(thrown.states[last + 14].guy()) - left_edge(thrown.states[last - 1].guy()) - 6.0).abs() < 0.01,
            "{rows} {inputs}"
        );
    }
}
