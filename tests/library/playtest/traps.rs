//! The playtester finds traps: places where the player is alive but can no longer win, even by dying.

use boxhop::check::playtest::{FindingKind, Playtest};
use boxhop::check::{Options, check};
use boxhop::glam::IVec2;
use boxhop::rules::{Ability, Aid, Kind, Mode, Moves, Part, Reach, Solidity, TILE};
use boxhop::{Buttons, Entity, Scene};

use super::{descriptions, end_of_run, first_release_level, playtest_fully, playtest_grid, start_of};
use crate::common;

const LEGEND: &str = "[legend]
K = 'key'
D = { kind = 'door', size = [1, 3] }
B = 'crate'
S = 'spring'
J = { kind = 'power', air_jumps = 1 }
'%' = 'crumble'";

/// Returns, for each trap in `found`, whether it is proved, and its column and row.
fn traps(found: &Playtest) -> Vec<(bool, [i32; 2])> {
    let mut traps = Vec::new();
    for finding in &found.findings {
        if let FindingKind::Trap { proved, .. } = finding.kind {
            traps.push((proved, finding.cell.to_array()));
        }
    }
    traps
}

/// Asserts that `grid` has exactly one trap, that it is proved, and that its description has these `words`. Returns its
/// column and row.
#[track_caller]
fn assert_one_proved_trap(grid: &str, words: &str) -> [i32; 2] {
    let found = playtest_grid(LEGEND, grid);
    let texts = descriptions(&found);
    let [(true, cell)] = traps(&found)[..] else { panic!("{texts:?}") };
    assert!(found.findings[0].is_error() && texts[0].contains(words), "{texts:?}");
    cell
}

/// Asserts that a level can be won and has no trap.
#[track_caller]
fn assert_no_trap(settings: &str, grid: &str) {
    let found = playtest_grid(&format!("{settings}\n{LEGEND}"), grid);
    assert!(found.report.tape().is_some() && traps(&found).is_empty(), "{:?}", descriptions(&found));
}

/// Returns a grid with a pit between the start and the goal. The pit is five tiles wide and `depth` deep, and
/// `bottom_row` gives the five glyphs that stand on its floor.
fn pit(depth: usize, bottom_row: &str) -> String {
    let walls = "###.....#### ".repeat(depth - 1);
    format!("............ ............ @..........G {walls}###{bottom_row}#### ############")
}

#[test]
fn a_pit_with_no_way_out_is_one_trap() {
    let [column, row] = assert_one_proved_trap(&pit(4, "....."), "can't die to start again");
    assert!((3..8).contains(&column) && row == 6);
}

#[test]
fn a_pit_that_the_player_can_get_out_of_is_not_a_trap() {
    assert_no_trap("", &pit(3, "....."));
    assert_no_trap("", &pit(5, "....S"));
    assert_no_trap("", &pit(5, "J...."));
    assert_no_trap("[tuning]\nwall_jump = true", &pit(8, "....."));
    assert_no_trap("[tuning]\njump_height = 5.25", &pit(5, "....."));
    assert_no_trap("", &pit(6, "....H").replace("###.....####", "###....H####"));
}

#[test]
fn a_pit_that_the_player_can_die_in_is_not_a_trap() {
    assert_no_trap("", &pit(6, "....^"));
}

#[test]
fn a_pit_is_a_trap_once_its_only_enemy_is_stomped() {
    let found = playtest_grid("", &pit(6, "..e.."));
    let texts = descriptions(&found);
    assert!(matches!(traps(&found)[..], [(_, [3..8, 8])]), "{texts:?}");
    assert!(texts[0].contains("with the walker stomped"), "{texts:?}");
}

#[test]
fn a_pit_with_spikes_is_a_trap_if_it_also_has_a_checkpoint() {
    assert_one_proved_trap(&pit(6, ".C..^"), "after the checkpoint at [4, 8]");
}

#[test]
fn a_checkpoint_where_the_player_cannot_survive_makes_no_trap() {
    assert_no_trap("", &pit(6, "^^C^^").replace("############", "#####.######"));
}

#[test]
fn two_pits_are_two_traps() {
    let grid = format!("................ @..............G {}################", "###...###...#### ".repeat(5));
    let mut found = traps(&playtest_grid("", &grid));
    found.sort();
    assert!(matches!(found[..], [(true, [3..6, 6]), (true, [9..12, 6])]), "{found:?}");
}

#[test]
fn a_trap_that_only_an_exact_jump_reaches_is_found() {
    let grid = "
        ........................
        ........................
        ........................
        ........................
        G.@.....................
        #####.........#...######
        #####.........#...######
        #####.........#...######
        #####.........#...######
        #####.........#...######
        #####.........##########";
    let [column, _] = assert_one_proved_trap(grid, "too high");
    assert!(column > 14);
}

#[test]
fn a_drop_that_leaves_the_key_behind_is_a_trap_unless_dying_leads_back_to_the_key() {
    let grid_with_bottom_row = |bottom_row: &str| {
        format!(
            ".........#...
             K..@.....#...
             #####....#...
             #####....#...
             #####....D...
             #####........
             #####{bottom_row}...G
             #############"
        )
    };
    let [_, row] = assert_one_proved_trap(&grid_with_bottom_row("...."), "key");
    assert_eq!(row, 6);
    assert_no_trap("", &grid_with_bottom_row("^..."));
    assert_one_proved_trap(&grid_with_bottom_row("^.C."), "after the checkpoint");
}

#[test]
fn pushing_a_needed_crate_the_wrong_way_is_a_trap_unless_the_player_can_die() {
    let grid = "
        ...............
        ..............G
        ............###
        ............###
        ............###
        ....B.@.....###
        ###############";
    let found = playtest_grid(LEGEND, grid);
    let texts = descriptions(&found);
    assert!(matches!(traps(&found)[..], [(true, _)]), "{texts:?}");
    assert!(texts[0].contains("with the crate at [0, 5]"), "{texts:?}");
    assert_eq!(end_of_run(&found.findings[0]).of_kind("crate").next().unwrap().position.x, 0);

    assert_no_trap("", &grid.replacen("............###", "........^...###", 1));
}

#[test]
fn a_room_whose_door_shuts_behind_the_player_is_a_trap() {
    let legend = "[legend]\nS = { kind = 'switch', held = true }\nD = { kind = 'door', size = [1, 2] }";
    let found = playtest_grid(legend, "#######..... #....D...... #.o...S..@.G ############");
    assert!(matches!(traps(&found)[..], [(_, [1..5, 2])]), "{:?}", descriptions(&found));
}

#[test]
fn stomping_an_enemy_far_from_the_ledge_that_needs_its_bounce_is_one_trap() {
    let grid = "
        .
        .
        ...................G
        ..............######
        ..............######
        ..............######
        .@........e...######
        ####################";
    let found = playtest_grid("[legend]\ne = { kind = 'walker', bounce = 4 }", grid);
    let texts = descriptions(&found);
    assert!(traps(&found).len() == 1 && texts[0].contains("walker stomped"), "{texts:?}");
}

#[test]
fn a_crate_that_is_pushed_into_a_corner_is_reported_once() {
    let grid = "
        #
        #
        #....................G
        #.................####
        #.................####
        #.................####
        #..B..@...........####
        ######################";
    let found = playtest_grid(LEGEND, grid);
    assert_eq!(traps(&found).len(), 1, "{:?}", descriptions(&found));
}

#[test]
fn crumbling_blocks_that_grow_back_over_the_player_are_a_trap() {
    let sealed_pit = "........ @......G ###%%### ###..### ###..### ########";
    assert_one_proved_trap(sealed_pit, "gives way only when the player stands on it");
    assert_no_trap("", "........ @......G ###%.### ###..### ###..### ########");
}

#[test]
fn the_trap_under_the_crumbling_bridge_of_the_first_release_is_found() {
    let found = playtest_fully(&first_release_level("crumble"));
    assert!(matches!(traps(&found)[..], [(true, [10..20, 15])]), "{:?}", descriptions(&found));
}

#[test]
fn a_trap_is_only_a_possible_soft_lock_if_the_level_allows_no_proofs() {
    // A player with custom rules declares nothing, which turns all proofs off.
    let kinds = boxhop::kinds::built_in().with(boxhop::kinds::guy(boxhop::update_guy));
    let found = playtest_fully(&boxhop::start_with(&kinds, &common::text("", &pit(5, "....."))).unwrap());
    assert!(matches!(traps(&found)[..], [(false, [3..8, 7])]), "{:?}", descriptions(&found));
    let trap = &found.findings[0];
    assert_eq!(trap.kind.label(), "possible soft lock");
    assert!(trap.to_string().contains("the player may be stuck") && !trap.is_error());
}

#[test]
fn dropping_past_a_coin_that_the_door_needs_is_a_trap() {
    let legend = "legend.D = { kind = 'door', coins = 2, size = [1, 2] }";
    let grid = format!(
        "..o....#... .......#... @.o....#... ####...#... {}####...D... ####......G ###########",
        "####...#### ".repeat(4)
    );
    let found = playtest_grid(legend, &grid);
    assert!(descriptions(&found).iter().any(|text| text.contains("It needs 2 coins")), "{:?}", descriptions(&found));
}

#[test]
fn breaking_a_step_with_a_users_ability_is_a_trap() {
    let broken = Mode::new("broken");
    let step = Kind::new("step", &[], move |place| {
        let break_on_a = move |step: Entity, scene: &mut Scene| {
            let is_hit =
                scene.buttons().has(Buttons::A) && scene.guy().body().overlaps(step.body().grown(IVec2::splat(TILE)));
            if is_hit { Entity { solidity: Solidity::None, ..step.keep(broken, scene.now()) } } else { step }
        };
        let part = Part::new(Entity::new(place.area()), break_on_a, |_, _| {});
        Ok(part.solid(Solidity::Solid, place.area()).aid(Aid::Footing).harmless())
    });
    let punch = Ability::new("punch", &[], |_| Ok(Moves::new().buttons(Buttons::A).reach(|_| Reach::nothing())));
    let kinds = boxhop::kinds::built_in().with(step).with_ability(punch);
    let grid = "........ ........ .......G ......## ......## ......## @....s## ########";
    let found = playtest_fully(&boxhop::start_with(&kinds, &common::text("legend.s = 'step'", grid)).unwrap());
    assert!(
        descriptions(&found).iter().any(|text| text.starts_with("with the step broken")),
        "{:?}",
        descriptions(&found)
    );
}

#[test]
fn waiting_for_an_enemy_to_bounce_on_is_one_move_and_a_near_miss_says_how_near() {
    let cliff = |height: usize| {
        let grid = format!(
            ". . . ...............G {}@......e.....### ################",
            ".............### ".repeat(height - 1)
        );
        check(&start_of("legend.e = { kind = 'walker', speed = 1, bounce = 5 }", &grid), &Options::states(20_000))
            .unwrap()
    };
    assert!(cliff(5).tape().is_some(), "{:?}", cliff(5));
    assert!(cliff(6).reason.contains("tiles short of the ledge at [13, 3]"), "{}", cliff(6).reason);
}
