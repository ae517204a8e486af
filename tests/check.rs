//! `check` on levels that need each of the guy's moves, and on levels that can't be won.

use std::sync::atomic::Ordering;

use boxhop::check::{Finding, Limit, Options, Report, Target, Verdict, check, survey};
use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Aid, Area, Kind, Mail, Part, TILE};
use boxhop::{Entity, GameState, Scene, Status, kinds, start, start_with, step_with, update_guy};

const STATES: u64 = 300_000;

fn level(settings: &str, grid: &str) -> GameState {
    let grid: Vec<&str> = grid.split_whitespace().collect();
    start(&format!("+++\n{settings}\n+++\n{}", grid.join("\n"))).unwrap_or_else(|problem| panic!("{problem}"))
}

fn end_of(start: &GameState, report: &Report) -> GameState {
    let tape = report.tape().unwrap_or_else(|| panic!("{report:?}"));
    tape.inputs().fold(start.clone(), |state, buttons| step_with(&state, buttons))
}

/// Wins it with any buttons, and with buttons held as a hand holds them.
#[track_caller]
fn assert_beatable(start: &GameState) {
    for hold in [1, 8] {
        let report = check(start, &Options { hold, ..Options::states(STATES) }).unwrap();
        let end = end_of(start, &report);
        assert_eq!((end.status(), end.deaths()), (Status::Won, 0));
        let runs: Vec<_> = report.tape().unwrap().runs().collect();
        assert!(runs[..runs.len() - 1].iter().all(|&(_, ticks)| ticks >= hold), "{runs:?}");
        println!("hold {hold}: {} states, {} ticks, {} moves", report.states, end.tick(), runs.len());
    }
}

#[track_caller]
fn assert_unbeatable(start: &GameState, words: &str, cell: IVec2) {
    let report = check(start, &Options::states(0)).unwrap();
    assert_eq!((&report.verdict, report.cell), (&Verdict::Unbeatable, Some(cell)), "{report:?}");
    assert!(report.reason.contains(words) && report.reason.contains(&cell.to_string()), "{report:?}");
}

fn gap(settings: &str, width: usize, floor: &str) -> GameState {
    let (air, floor) = (".".repeat(width), floor.repeat(width));
    let sky = format!("......{air}.... ").repeat(5);
    level(settings, &format!("{sky} @.....{air}...G ######{floor}#### ######{}####", floor.replace('^', "#")))
}

fn ledge(settings: &str, height: usize) -> GameState {
    level(settings, &format!("......... .......G. {} @.....### #########", "......### ".repeat(height - 1)))
}

#[test]
fn waits_for_platforms_of_different_periods() {
    let far = ".".repeat(36);
    assert_beatable(&level(
        r#"[legend]
        P = { kind = "platform", to = [20, 0], period = 7, phase = 0.3, wait = 0.5 }
        Q = { kind = "platform", to = [0, -12], period = 5, oneway = true }"#,
        &format!("{} {far}.......G. {far}.....#### {} @ ####P{}Q", ". ".repeat(3), ". ".repeat(10), ".".repeat(29)),
    ));
}

#[test]
fn climbs_ladders_both_ways_and_drops_through_floors() {
    assert_beatable(&level(
        "",
        "............... .H#######H#.... .H#.....#H#.... .H#.....#H#.... .H#.....#H#.... .H#.....#H#....
         .H#.......#.... @H#==######.... ###...........G ###############",
    ));
}

#[test]
fn fetches_keys_in_order_with_backtracking() {
    assert_beatable(&level(
        r#"[legend]
        a = { kind = "key", tag = "a" }
        A = { kind = "door", tag = "a", size = [1, 2] }
        b = { kind = "key", tag = "b" }
        B = { kind = "door", tag = "b", size = [1, 2] }"#,
        "###################################################### ...A........................................B.........
         b.........................@....e...................G. ##########H###########################################
         ..........H........................................... ..........H.......^........e.........^..............a.
         ######################################################",
    ));
}

#[test]
fn leads_fireflies_home_to_open_a_door() {
    assert_beatable(&level(
        "[legend]\nf = { kind = \"flock\", to = [-30, 0], speed = 5 }\nD = { kind = \"door\", size = [1, 3] }",
        ".....................................D.... ..................................f....... ...............@.........................G
         ##########################################",
    ));
}

#[test]
fn uses_springs_crumbling_blocks_and_a_stomp() {
    let legend =
        "[legend]\nS = { kind = \"spring\", height = 7 }\nc = \"crumble\"\nb = { kind = \"walker\", bounce = 6 }";
    assert_beatable(&level(
        legend,
        &format!(".......... ........G. {} @..S..#### ##########", "......#### ".repeat(6)),
    ));
    assert_beatable(&level(legend, "... ... ... ... @.............................G ##.....c.......c.......c.....##"));
    assert_beatable(&level(legend, "@.... ##c## ..... ....G #####"));
    assert_beatable(&level(legend, &format!("... ........G. {} @..b..#### ##########", "......#### ".repeat(5))));
}

#[test]
fn wall_jumps_and_dashes() {
    assert_beatable(&ledge("[tuning]\nwall_jump = true", 14));
    assert_beatable(&gap("[tuning]\ndash = true", 13, "."));
}

#[test]
fn outruns_a_swarm_past_sentries() {
    assert_beatable(&level(
        "[legend]\nW = { kind = \"swarm\", speed = 9 }\nT = { kind = \"sentry\", aim = 0.2, speed = 20 }",
        "...............T..............T............. ............................................ ...................#........................
         W.....@......#.....#......e..........#.....G ##########..######.####..#######...#########",
    ));
}

#[test]
fn sits_through_a_director_who_steers_and_gives_the_press_that_he_waits_for() {
    assert_beatable(&level(
        r#"[legend]
        D = { kind = "director", script = ["steer", "wait 3", "wait for down", "steer left", "wait 1", "release"] }"#,
        "D......... ...@.....G ##########",
    ));
}

#[test]
fn finds_a_jump_that_needs_coyote_time() {
    assert_beatable(&gap("", 9, "."));
}

#[test]
fn works_at_the_ends_of_the_tuning() {
    for tuning in ["run_speed = 1", "run_speed = 60", "max_fall = 1", "body = [2.5, 2.5]", "body = [0.125, 0.125]"] {
        assert_beatable(&level(
            &format!("[tuning]\n{tuning}"),
            "... ... ... ... ... ... .........G ......#### ..@...#### ##########",
        ));
    }
}

#[test]
fn proves_a_wall_a_ledge_and_a_gap() {
    assert_unbeatable(&level("", "....#.. ...#G#. @...#.. #######"), "walled off", ivec2(4, 1));
    assert_unbeatable(&level("", "...#... @..#..G #######"), "walled off", ivec2(6, 1));
    assert_unbeatable(&level("[tuning]\nbody = [1, 2]", "...#... .@....G #######"), "1 x 2", ivec2(6, 1));
    assert_beatable(&ledge("", 3));
    assert_unbeatable(&ledge("", 4), "4 tiles above", ivec2(6, 1));
    assert_unbeatable(&gap("", 11, "."), "gap of 11 tiles", ivec2(17, 5));
    assert_unbeatable(&gap("", 14, "^"), "too wide", ivec2(20, 5));
    assert_unbeatable(&gap("[tuning]\ndash = true", 26, "."), "too wide", ivec2(32, 5));
    assert_unbeatable(&level("", "@.............G ... ... ..............#"), "nothing safe to land on", ivec2(0, 0));
}

#[test]
fn proves_them_in_a_huge_level() {
    let (air, floor) = (".".repeat(600), "#".repeat(1203));
    let halves = |middle: &str| format!("{} @{air}{middle}{air}G {floor}", format!(".{air}{middle} ").repeat(500));
    assert_unbeatable(&level("", &halves("#")), "walled off", ivec2(1202, 500));
    assert_unbeatable(&level("", &format!(". {}", halves("#"))), "501 tiles above", ivec2(601, 0));
}

#[test]
fn proves_a_ledge_with_every_kind_elsewhere() {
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
    let (air, cliff) = (".".repeat(40), format!("{}##### ", ".".repeat(60)));
    let grid = format!(
        "{air}.....................e..G {} P...{air}................##### .S.c.kD.TWfidoC.@{}e...##### {}",
        cliff.repeat(5),
        ".".repeat(39),
        "#".repeat(65)
    );
    assert_unbeatable(&level(legend, &grid), "too high", ivec2(60, 0));
}

#[test]
fn proves_a_key_behind_its_own_door() {
    let legend = "[legend]\nk = \"key\"\nD = \"door\"";
    assert_unbeatable(&level(legend, "@...D..k..G ###########"), "key at [7, 0]", ivec2(4, 0));
    assert_unbeatable(&level(legend, "@...D.....G ###########"), "nothing in the level has its tag", ivec2(4, 0));
}

#[test]
fn says_how_far_he_got_when_it_cannot_decide() {
    let start = level("", "########## @...^^...G ##########");
    let report = check(&start, &Options::states(5_000)).unwrap();
    assert_eq!((report.verdict, report.cell), (Verdict::Unknown(Limit::States), Some(ivec2(3, 1))));
    assert!(report.reason.contains("[3, 1]"), "{}", report.reason);

    let small = Options { memory: 1 << 20, ..Options::states(u64::MAX) };
    assert_eq!(check(&start, &small).unwrap().verdict, Verdict::Unknown(Limit::Memory));
    let cancelled = Options::states(u64::MAX);
    cancelled.cancel.store(true, Ordering::Relaxed);
    assert_eq!(check(&start, &cancelled).unwrap().verdict, Verdict::Unknown(Limit::Cancelled));
}

#[test]
fn a_level_with_no_goal_is_an_error_that_names_the_setting() {
    assert!(check(&level("", "@.. ###"), &Options::default()).unwrap_err().cause.contains("goal = "));
}

#[test]
fn a_kind_that_declares_nothing_is_searched_and_never_proved() {
    let fan = |aid: Aid| {
        Kind::new("fan", &[], move |place| {
            let draught = Area { min: place.area().min - IVec2::Y * 9 * TILE, ..place.area() };
            let update = move |fan: Entity, scene: &mut Scene| {
                if scene.guy_touches(draught) {
                    scene.post_to_guy(Mail::bounce(TILE / 4, scene.guy().body().max.y));
                }
                fan
            };
            Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).aid(aid))
        })
    };
    let text = format!("+++\n[legend]\nF = \"fan\"\n+++\n.......G\n{}@..F.###\n########", ".....###\n".repeat(8));
    let start = start_with(&kinds::built_in().with(fan(Aid::Unknown)), &text).unwrap();
    assert_beatable(&start);
    assert!(check(&start, &Options::states(0)).unwrap().reason.contains("the fan may help him anywhere"));
}

#[test]
fn a_wrapped_guy_is_never_proved_stuck() {
    let ghost =
        |guy: Entity, scene: &mut Scene| update_guy(Entity { position: guy.position + IVec2::X * 600, ..guy }, scene);
    let start = start_with(&kinds::built_in().with(kinds::guy(ghost)), "@..#..G\n#######").unwrap();
    assert_beatable(&start);
}

#[test]
fn takes_any_entity_as_its_target_from_any_state() {
    let first =
        level("", ".o........ .......... .......... .......... .......... .......o.. .......... o...@....G ##########");
    let coins: Vec<_> = first.of_kind("coin").map(|coin| coin.id).collect();
    let reach =
        |start: &GameState, coin| check(start, &Options { target: Target::Entity(coin), ..Options::states(STATES) });
    assert_eq!(reach(&first, coins[0]).unwrap().verdict, Verdict::Unbeatable);
    let second = end_of(&first, &reach(&first, coins[1]).unwrap());
    let third = end_of(&second, &reach(&second, coins[2]).unwrap());
    assert_eq!(third.coins(), 2);
    assert_beatable(&third);
}

#[test]
fn a_survey_goes_on_after_the_win_and_settles_each_coin() {
    let start = level(
        "",
        "o...#................... ....#...........######## ....#..o........#....... ....#...........######## ....#G@...........^^^^.o ########################",
    );
    let found = survey(&start, &Options::states(STATES));
    assert!(found.report.unwrap().tape().is_some());
    let findings: Vec<Finding> = found.coins.iter().map(|&(_, finding)| finding).collect();
    assert_eq!(findings, [Finding::OutOfReach, Finding::Reached, Finding::Unknown]);
    assert!(found.seen.contains(ivec2(17, 4)) && !found.seen.contains(ivec2(23, 4)));
    assert!(found.seen.iter().all(|cell| found.allowed.contains(cell)));
    assert!(!found.allowed.contains(ivec2(1, 4)) && !found.allowed.contains(ivec2(20, 2)));
}
