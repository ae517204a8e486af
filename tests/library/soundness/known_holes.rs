//! Regression tests: combinations of mechanics that are easy to prove wrongly.
//!
//! `check` discards a proof that its search contradicts, which would hide such a fault. So these tests also assert that
//! there is no contradiction.

use boxhop::check::playtest::{FindingKind, playtest};
use boxhop::check::{CoinVerdict, Options, Verdict, audit, check, check_laws, survey};
use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Area, Kind, Level, Material, Room, TILE, Tile};
use boxhop::{GameState, Status};

use crate::common::drawn::{self, Drawn};
use crate::common::text;
use crate::soundness::user_kinds;

const STATES: u64 = 300_000;

/// Audits the proofs of a text level against many states of real play, and returns the level's first state.
#[track_caller]
fn audited(settings: &str, grid: &str) -> GameState {
    let start = boxhop::start(&text(settings, grid)).unwrap();
    for seed in [0, 1, 3, 7] {
        audit(&start, 30_000, seed).unwrap();
    }
    start
}

/// Checks a level, and asserts that the search didn't contradict the proof.
#[track_caller]
fn verdict(start: &GameState) -> Verdict {
    let report = check(start, &Options::states(STATES)).unwrap();
    assert_eq!(report.contradiction, None);
    report.verdict
}

const STACK_BY_A_BLOCK: &str = "
    ............  ............  ?...........
    ##..........  ##..........  ##..........
    ##.....X#...  ##.....X...@  ############";

#[test]
fn a_crate_with_a_block_behind_it_rides_off_on_the_crate_below() {
    let start = audited("legend.X = 'crate'", &STACK_BY_A_BLOCK.replace('?', "G"));
    assert_ne!(verdict(&start), Verdict::Unbeatable);
}

#[test]
fn a_coin_that_a_stack_of_crates_leads_to_is_not_out_of_reach() {
    let start = audited("legend.X = 'crate'", &STACK_BY_A_BLOCK.replace('?', "o").replace(".@", "@G"));
    let found = survey(&start, &Options::states(20_000));
    assert_eq!(found.report.unwrap().contradiction, None);
    assert_ne!(found.coins[0].1, CoinVerdict::OutOfReach);
}

#[test]
fn a_jump_from_a_belt_keeps_its_speed_up_a_hill() {
    let mut rows = vec![String::new(); 4];
    for height in (0..7).rev() {
        let foot = if height == 0 { "@......" } else { "......." };
        rows.push(format!("{foot}{}/{}", ".".repeat(height), "#".repeat(6 - height)));
    }
    rows.push("##>>>>>#######".into());
    rows.extend(vec![String::new(); 7]);
    let grid: Vec<String> = rows.iter().map(|row| format!("{row:.<60}")).collect();
    audited("legend.'>' = { kind = 'conveyor', speed = 12 }", &grid.join(" "));
}

#[test]
fn a_crate_that_climbs_a_lip_gives_no_higher_jump() {
    let legend = "[legend]\nX = 'crate'\n'<' = 'conveyor'\n_ = { kind = 'slope', left = 0.2, right = 0.2 }";
    let sky = "............ ".repeat(7);
    let start = audited(legend, &format!("......G..... {sky} .@.......... .X...._..... <<<<<<<<####"));
    assert_eq!(verdict(&start), Verdict::Unbeatable);
}

#[test]
fn a_fast_platform_carries_the_player_past_the_exit_of_a_portal() {
    let legend = "[legend]
        P = { kind = 'platform', to = [-16, 0], period = 0.2, size = [1, 0.5], on_touch = true }
        O = { kind = 'portal', to = [0, 3] }";
    let grid = "...................  .................O@  ..................P
                ###################  ###########G....#.#  ###################";
    assert!(matches!(verdict(&audited(legend, grid)), Verdict::Beatable(_)));
}

#[test]
fn a_slow_platform_beside_a_portal_leaves_the_proof_standing() {
    let legend = "[legend]
        P = { kind = 'platform', to = [-16, 0], period = 16, size = [1, 0.5] }
        O = { kind = 'portal', to = [0, 5] }";
    let wall = "################### ".repeat(3);
    let grid =
        format!("...................  .................O@  ..................P {wall} ##G.......#######.# {wall}");
    assert_eq!(verdict(&audited(legend, &grid)), Verdict::Unbeatable);
}

#[test]
fn a_portal_that_leads_below_the_level_is_a_way_to_die_out_of_a_pit() {
    let shaft = "###...#### ".repeat(4);
    let grid = format!(".......... .......... G........@ {shaft} O.....#### ##########");
    let start = audited("legend.O = { kind = 'portal', to = [0, 9] }", &grid);
    let story = boxhop::play(&start, "26,L 60 60,L").unwrap();
    assert!(story.states.iter().any(|state| state.status() == Status::Dead));
    let found = playtest(start.level(), &Options::states(STATES)).unwrap();
    assert_eq!(found.report.contradiction, None);
    assert!(
        !found.findings.iter().any(|finding| matches!(finding.kind, FindingKind::Trap { .. })),
        "{:?}",
        found.findings
    );
}

#[test]
fn an_attack_opens_a_door_by_hitting_a_sleeper_behind_it() {
    let settings = "[tuning]\nglide = false\nhit_points = false\nshooting = false
        [legend]\nD = { kind = 'door', size = [1, 2] }\nz = 'target'";
    let kinds = user_kinds::kinds();
    let start = boxhop::start_with(&kinds, &text(settings, "...D.... @...z..G ########")).unwrap();
    assert!(matches!(verdict(&start), Verdict::Beatable(_)));
    check_laws(start.level(), &kinds).unwrap();
}

#[test]
fn terrain_that_is_only_a_picture_is_not_taken_for_an_attack() {
    let mud = Kind::terrain("mud", &[], Tile::Solid, |_| Ok(Material::new(|_, _, _| {})));
    let target = user_kinds::kinds().placeable().find(|kind| kind.name() == "target").unwrap().clone();
    let kinds = boxhop::kinds::built_in().with(mud).with(target);
    let settings = "[legend]\nD = { kind = 'door', size = [1, 2] }\nz = 'target'\nm = 'mud'";
    let start = boxhop::start_with(&kinds, &text(settings, "...D.... @...z..G #m######")).unwrap();
    assert_eq!(verdict(&start), Verdict::Unbeatable);
}

#[test]
fn a_fast_walker_steps_down_across_a_crack_to_a_slope() {
    let sky = ".......... ".repeat(6);
    let level = text("legend.e = { kind = 'walker', speed = 60 }", &format!("{sky} ..@.e....G .####..... {sky}"));
    audit_drawn(&level, Drawn::line(&[[5.226, 7.435], [9.9, 9.77]], Tile::OneWay));
}

#[test]
fn a_respawn_on_a_steep_slope_is_not_taken_for_standing() {
    let rock = "#########. ".repeat(4);
    let grid = format!("{rock} #.......#. #.......#. #.......#G #..A@...#. #.###...#. #########.");
    let level = text("legend.A = { kind = 'swarm', count = 1, range = 2 }", &grid);
    audit_drawn(&level, Drawn::line(&[[5.0, 9.0], [1.3515, 1.703]], Tile::Solid));
}

#[test]
fn a_player_who_respawns_at_the_bottom_of_a_pit_can_jump_out_of_it() {
    // The pit is too wide for one jump. Its bottom is the filling between rooms, which kills but is solid.
    let sky = "...................... ".repeat(5);
    let grid = format!("{sky} .@...................G ##.......C.....####### ######################");
    let kinds = boxhop::kinds::built_in();
    let mut spec = boxhop::format::parse_level(&text("legend.C = 'checkpoint'", &grid), &kinds).unwrap();
    let room = Room { name: "all but the last row".into(), area: Area::new(IVec2::ZERO, ivec2(22, 7) * TILE) };
    spec.terrain.divide_into_rooms(vec![room]).unwrap();
    let start = GameState::new(Level::build(spec, &kinds).unwrap());

    let report = check(&start, &Options::states(STATES)).unwrap();
    assert_eq!(report.contradiction, None);
    assert!(report.dying.is_some(), "{report:?}");
    audit(&start, 30_000, 0).unwrap();
}

#[test]
fn a_wall_slide_may_be_faster_than_a_fall() {
    let shaft = "..#. ".repeat(30);
    audited("[tuning]\nwall_jump = true\nwall_slide_speed = 60", &format!(".@#G {shaft} ####"));
}

#[test]
fn a_platform_may_take_the_player_further_below_the_level_than_the_level_is_high() {
    let settings = "[legend]\nV = { kind = 'platform', to = [0, 30], period = 0.05, size = [1, 0.5], on_touch = true }";
    audited(settings, "...#. .@.#G .V.##");
}

/// Audits the proofs of a text level that has a `shape` drawn over it.
#[track_caller]
fn audit_drawn(level: &str, shape: Drawn) {
    let start = drawn::start(&boxhop::kinds::built_in(), level, &[shape]).unwrap();
    for seed in [0, 1, 3, 7] {
        audit(&start, 30_000, seed).unwrap();
    }
}

#[test]
fn a_crate_that_slides_down_a_steep_slope_adds_its_speed_to_a_jump() {
    let air = format!("{} ", ".".repeat(50));
    let grid = format!("{}..X ..@ ..### {}", air.repeat(6), air.repeat(16));
    audit_drawn(&text("legend.X = 'crate'", &grid), Drawn::line(&[[3.0, 7.0], [1.0609, 4.653689]], Tile::Solid));
}
