//! `check` proves that walls, ledges, gaps, spikes and doors make a level unbeatable, and blames the right one.

use boxhop::check::{DoorFault, JumpEnd, JumpFault, Landmark, ObstacleKind, Options, Verdict, check};
use boxhop::glam::ivec2;

use super::{STATES, assert_beatable, assert_unbeatable, level, level_with_gap, level_with_ledge};

#[test]
fn walls_high_ledges_and_wide_gaps_are_proved_impassable() {
    assert_unbeatable(&level("", "....#.. ...#G#. @...#.. #######"), "walled off", ivec2(4, 1));
    assert_unbeatable(&level("", "...#... @..#..G #######"), "walled off", ivec2(6, 1));
    assert_unbeatable(&level("[tuning]\nbody = [1, 2]", "...#... .@....G #######"), "1 x 2", ivec2(6, 1));
    assert_beatable(&level_with_ledge("", 3));
    assert_unbeatable(&level_with_ledge("", 4), "4 tiles above", ivec2(6, 1));
    assert_unbeatable(&level_with_gap("", 11, "."), "gap of 11 tiles", ivec2(17, 5));
    assert_unbeatable(&level_with_gap("", 14, "^"), "spikes at [6, 6]", ivec2(20, 5));
    assert_unbeatable(&level_with_gap("[tuning]\ndash = true", 26, "."), "too wide", ivec2(32, 5));
    assert_unbeatable(&level("", "@.............G ... ... ..............#"), "nothing safe to land on", ivec2(0, 0));
}

#[test]
fn spikes_on_a_wall_are_proved_to_prevent_wall_jumps() {
    let cliff = |face: &str| {
        let grid = format!(".\n.\n.\n......G\n{}@....##\n#######", format!("....{face}##\n").repeat(9));
        check(&boxhop::start(&format!("+++\ntuning.wall_jump = true\n+++\n{grid}")).unwrap(), &Options::states(100_000))
            .unwrap()
    };
    assert!(cliff(".").tape().is_some());
    assert_eq!(cliff("^").verdict, Verdict::Unbeatable);
}

#[test]
fn a_wall_a_floor_and_a_corridor_of_spikes_are_proved_impassable() {
    let wall = format!("{}@..^..G #######", "...^... ".repeat(6));
    let corridor = "############### ............... @..^^^^^^^^...G ###############";
    for start in
        [level("", &wall), level("[tuning]\ndash = true", &wall), level_with_gap("", 11, "^"), level("", corridor)]
    {
        let report = check(&start, &Options::states(STATES)).unwrap();
        assert!(report.verdict == Verdict::Unbeatable && report.reason.contains("spikes"), "{report:?}");
    }
}

/// Gaps come in whole tiles, so the test narrows the player by half a tile instead of widening the gap.
#[test]
fn a_gap_half_a_tile_wider_than_one_that_can_be_crossed_is_proved_too_wide() {
    for (tuning, width, body) in [("", 10, 1.0), ("jump_height = 4.5", 10, 1.125), ("dash = true", 19, 1.375)] {
        let air = ".".repeat(width);
        let grid = format!("{}.@........{air}...G ##########{air}####", ". ".repeat(10));
        let verdict = |body: f64| {
            let start = level(&format!("[tuning]\n{tuning}\nbody = [{body}, 1]"), &grid);
            check(&start, &Options::states(2_000_000)).unwrap().verdict
        };
        assert!(matches!(verdict(body), Verdict::Beatable(_)), "{tuning}");
        assert_eq!(verdict(body - 0.5), Verdict::Unbeatable, "{tuning}");
    }
}

#[test]
fn the_default_jump_crosses_nine_tiles_and_is_proved_not_to_cross_ten() {
    let grid = |width| format!("{}.@..{1}...G ####{1}####", ". ".repeat(5), ".".repeat(width));
    let verdict = |width| check(&level("", &grid(width)), &Options::states(2_000_000)).unwrap().verdict;
    assert!(matches!(verdict(9), Verdict::Beatable(_)) && verdict(10) == Verdict::Unbeatable);
}

#[test]
fn a_wall_and_a_high_ledge_are_proved_in_a_huge_level() {
    let air = ".".repeat(600);
    let floor = "#".repeat(1203);
    let halves = |middle: &str| format!("{} @{air}{middle}{air}G {floor}", format!(".{air}{middle} ").repeat(500));
    assert_unbeatable(&level("", &halves("#")), "walled off", ivec2(1202, 500));
    assert_unbeatable(&level("", &format!(". {}", halves("#"))), "501 tiles above", ivec2(601, 0));
}

#[test]
fn a_ledge_is_proved_too_high_although_every_kind_is_elsewhere_in_the_level() {
    let legend = r#"[legend]
        P = { kind = "platform", to = [3, -1] }
        S = "spring"
        c = "crumble"
        k = "key"
        D = "door"
        T = "sentry"
        W = "swarm"
        f = { kind = "flock", to = [3, 0] }
        i = "sign"
        d = { kind = "director", script = ["steer right", "wait 1"] }"#;
    let air = ".".repeat(40);
    let cliff = format!("{}##### ", ".".repeat(60));
    let grid = format!(
        "{air}.....................e..G {} P...{air}................##### .S.c.kD.TWfidoC.@{}e...##### {}",
        cliff.repeat(5),
        ".".repeat(39),
        "#".repeat(65)
    );
    assert_unbeatable(&level(legend, &grid), "too high", ivec2(60, 0));
}

#[test]
fn a_door_is_proved_shut_if_its_key_is_behind_it_or_missing() {
    let legend = "[legend]\nk = \"key\"\nD = \"door\"";
    assert_unbeatable(&level(legend, "@...D..k..G ###########"), "key at [7, 0]", ivec2(4, 0));
    assert_unbeatable(&level(legend, "@...D.....G ###########"), "the level has no key or switch for it", ivec2(4, 0));
}

#[test]
fn a_thin_door_or_a_trapdoor_counts_as_a_wall_in_a_proof() {
    for size in ["0.0625, 5", "0.75, 5", "1, 4.5"] {
        let legend = format!("[legend]\nk = 'key'\nD = {{ kind = 'door', size = [{size}] }}");
        let grid = |key| format!(". . ....D.... . . . @{key}......G #########");
        assert_eq!(check(&level(&legend, &grid('.')), &Options::states(0)).unwrap().verdict, Verdict::Unbeatable);
        assert_beatable(&level(&legend, &grid('k')));
    }
    let trapdoor = "[legend]\nD = { kind = 'door', size = [2, 0.25] }";
    assert_unbeatable(
        &level(trapdoor, "@.... ##D.# ....G #####"),
        "the level has no key or switch for it",
        ivec2(2, 1),
    );
    assert_beatable(&level(trapdoor, "@.... #D..# ....G #####"));
}

#[test]
fn the_reason_blames_the_jump_that_keeps_the_player_from_a_key_and_not_the_door() {
    let legend = "[legend]\nk = 'key'\nD = 'door'\nb = { kind = 'key', tag = 'b' }\nB = { kind = 'door', tag = 'b' }";
    let high = level(legend, "k.###### #.###### ..###### ..###### ..###### @...D..G ########");
    assert_unbeatable(&high, "the key at [0, 0] is too high", ivec2(0, 0));
    assert_unbeatable(&high, "the key at [0, 0], which is needed for the goal", ivec2(0, 0));
    let far = level(legend, &format!("b{0}@.B.k.D.G #{0}#########", ".".repeat(15)));
    assert_unbeatable(&far, "the gap of 15 tiles", ivec2(0, 0));
}

#[test]
fn a_report_gives_its_obstacle_as_data() {
    let obstacle = |start| check(&start, &Options::states(0)).unwrap().obstacle().unwrap().kind.clone();

    let too_high = ObstacleKind::ImpossibleJump {
        from: ivec2(5, 5),
        to: ivec2(6, 1),
        end: JumpEnd::Ledge,
        fault: JumpFault::TooHigh { height: 4.0, max_rise: 3.25, counts_air_moves: false },
        has_steep_slope: false,
    };
    assert_eq!(obstacle(level_with_ledge("", 4)), too_high);

    let key_behind_its_door = ObstacleKind::ClosedDoor {
        target: Landmark { kind: "goal", cell: ivec2(10, 0) },
        door: Landmark { kind: "door", cell: ivec2(4, 0) },
        fault: DoorFault::KeyOutOfReach(Landmark { kind: "key", cell: ivec2(7, 0) }),
    };
    assert_eq!(obstacle(level("[legend]\nk = 'key'\nD = 'door'", "@...D..k..G ###########")), key_behind_its_door);
}

#[test]
fn the_ledge_beyond_spikes_is_a_cell_without_spikes() {
    let start = level("", "########### .@..^^...G. ###########");
    let report = check(&start, &Options::states(200_000)).unwrap();
    assert!(report.reason.contains("no jump gets past them to the ledge at [6, 1]"), "{report:?}");
}

#[test]
fn a_ledge_that_a_spring_falls_short_of_names_the_spring() {
    let grid = format!("...........G {} .@.....S.### ############", ".........### ".repeat(5));
    let start = level("legend.S = { kind = 'spring', height = 3 }", &grid);
    assert_unbeatable(&start, "too high, even from the spring at [7, 6]", ivec2(9, 0));
}
