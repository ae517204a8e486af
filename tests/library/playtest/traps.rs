use boxhop::check::playtest::{FindingKind, Playtest};

use crate::playtest::{common, end_of, released, test, test_from, texts};

const LEGEND: &str = "[legend]
K = 'key'
D = { kind = 'door', size = [1, 3] }
B = 'crate'
S = 'spring'
J = { kind = 'power', air_jumps = 1 }
'%' = 'crumble'";

/// Whether each is proved, and its cell.
fn traps(found: &Playtest) -> Vec<(bool, [i32; 2])> {
    let trap = |kind: &FindingKind| if let FindingKind::Trap { proved, .. } = kind { Some(*proved) } else { None };
    found.findings.iter().filter_map(|it| Some((trap(&it.kind)?, it.cell.into()))).collect()
}

#[track_caller]
fn one_trap(grid: &str, words: &str) -> [i32; 2] {
    let found = test(LEGEND, grid);
    let [(true, cell)] = traps(&found)[..] else { panic!("{:?}", texts(&found)) };
    assert!(found.findings[0].is_error() && found.findings[0].text.contains(words), "{:?}", texts(&found));
    cell
}

#[track_caller]
fn no_trap(settings: &str, grid: &str) {
    let found = test(&format!("{settings}\n{LEGEND}"), grid);
    assert!(found.report.tape().is_some() && traps(&found).is_empty(), "{:?}", texts(&found));
}

/// A pit of five columns between the start and the goal, with this `floor` row.
fn pit(depth: usize, floor: &str) -> String {
    format!("{0} {0} @..........G {1}###{floor}#### ############", ".".repeat(12), "###.....#### ".repeat(depth - 1))
}

#[test]
fn a_pit_with_no_way_out_is_one_trap() {
    let [column, row] = one_trap(&pit(4, "....."), "with nothing to die of");
    assert!((3..8).contains(&column) && row == 6);
}

#[test]
fn one_that_he_can_leave_is_none() {
    no_trap("", &pit(3, "....."));
    no_trap("", &pit(5, "....S"));
    no_trap("", &pit(5, "J...."));
    no_trap("[tuning]\nwall_jump = true", &pit(8, "....."));
    no_trap("[tuning]\njump_height = 5.25", &pit(5, "....."));
    no_trap("", &pit(6, "....H").replace("###.....####", "###....H####"));
}

#[test]
fn nor_is_one_that_he_can_die_in() {
    no_trap("", &pit(6, "....^"));
}

#[test]
fn unless_he_can_stomp_all_that_would_kill_him() {
    let found = test("", &pit(6, "..e.."));
    assert!(matches!(traps(&found)[..], [(_, [3..8, 8])]), "{:?}", texts(&found));
    assert!(found.findings[0].text.contains("with the walker stomped"), "{:?}", texts(&found));
}

#[test]
fn or_a_checkpoint_brings_him_back_into_it() {
    one_trap(&pit(6, ".C..^"), "a death only brings him back to [4, 8]");
}

#[test]
fn a_checkpoint_that_he_cant_live_at_sends_him_back_out() {
    no_trap("", &pit(6, "^^C^^").replace("############", "#####.######"));
}

#[test]
fn two_pits_are_two_traps() {
    let grid = format!("................ @..............G {}################", "###...###...#### ".repeat(5));
    let mut found = traps(&test("", &grid));
    found.sort();
    assert!(matches!(found[..], [(true, [3..6, 6]), (true, [9..12, 6])]), "{found:?}");
}

#[test]
fn a_pit_that_takes_an_exact_jump_to_get_to_is_found() {
    let grid = "........................ ........................ ........................ ........................
        G.@..................... #####.........#...###### #####.........#...###### #####.........#...######
        #####.........#...###### #####.........#...###### #####.........##########";
    assert!(one_trap(grid, "too high")[0] > 14);
}

#[test]
fn a_drop_that_leaves_the_key_behind_is_a_trap() {
    let grid = |floor: &str| {
        format!(
            ".........#... K..@.....#... #####....#... #####....#... #####....D... #####........ #####{floor}...G #############"
        )
    };
    assert_eq!(one_trap(&grid("...."), "key")[1], 6);
    no_trap("", &grid("^..."));
    one_trap(&grid("^.C."), "brings him back");
}

#[test]
fn a_crate_that_is_pushed_the_wrong_way_is_a_trap() {
    let grid =
        &format!("............... ..............G {}....B.@.....### ###############", "............### ".repeat(3));
    let found = test(LEGEND, grid);
    let [(true, _)] = traps(&found)[..] else { panic!("{:?}", texts(&found)) };
    assert!(found.findings[0].text.contains("with the crate at [0, 5]"), "{:?}", texts(&found));
    assert_eq!(end_of(&found.findings[0]).of_kind("crate").next().unwrap().position.x, 0);

    no_trap("", &grid.replacen("............###", "........^...###", 1));
}

#[test]
fn so_is_a_room_whose_door_shuts_behind_him() {
    let legend = "[legend]\nS = { kind = 'switch', held = true }\nD = { kind = 'door', size = [1, 2] }";
    let found = test(legend, "#######..... #....D...... #.o...S..@.G ############");
    assert!(matches!(traps(&found)[..], [(_, [1..5, 2])]), "{:?}", texts(&found));
}

#[test]
fn and_a_stomp_far_from_the_ledge_that_he_needs_it_for() {
    let grid = format!(
        "{0} {0} ...................G {1}.@........e...###### {2}",
        ".",
        "..............###### ".repeat(3),
        "#".repeat(20)
    );
    let found = test("[legend]\ne = { kind = 'walker', bounce = 4 }", &grid);
    assert!(traps(&found).len() == 1 && texts(&found)[0].contains("walker stomped"), "{:?}", texts(&found));
}

#[test]
fn a_crate_in_a_corner_is_reported_once() {
    let found = test(
        LEGEND,
        &format!(
            "{0} {0} {1}G {2}#..B..@{3}#### {4}",
            "#",
            "#".to_owned() + &".".repeat(20),
            format!("#{}#### ", ".".repeat(17)).repeat(3),
            ".".repeat(11),
            "#".repeat(22)
        ),
    );
    assert_eq!(traps(&found).len(), 1, "{:?}", texts(&found));
}

#[test]
fn stones_that_grow_back_over_him_are_a_trap() {
    one_trap("........ @......G ###%%### ###..### ###..### ########", "gives way only when the player stands on it");
    no_trap("", "........ @......G ###%.### ###..### ###..### ########");
}

#[test]
fn the_released_campaign_has_one_under_its_crumbling_bridge() {
    let found = test_from(&released("crumble"));
    assert!(matches!(traps(&found)[..], [(true, [10..20, 15])]), "{:?}", texts(&found));
}

#[test]
fn where_nothing_can_be_proved_it_is_a_question() {
    let kinds = boxhop::kinds::built_in().with(boxhop::kinds::guy(boxhop::update_guy));
    let found = test_from(&boxhop::start_with(&kinds, &common::text("", &pit(5, "....."))).unwrap());
    assert!(matches!(traps(&found)[..], [(false, [3..8, 7])]), "{:?}", texts(&found));
    assert!(found.findings[0].text.starts_with("is he stuck") && !found.findings[0].is_error());
}
