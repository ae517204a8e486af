//! `check` on levels that need each of the guy's moves, and on levels that can't be won.

use std::sync::atomic::Ordering;

use boxhop::check::{CoinVerdict, Limit, Options, Report, Target, Verdict, check, survey};
use boxhop::glam::{IVec2, ivec2};
use boxhop::rules::{Aid, Area, Kind, Mail, Mode, Part, Placement, Solidity, TILE};
use boxhop::{Buttons, Entity, GameState, Scene, Status, kinds, start, start_with, step_with, update_guy};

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
fn changes_between_platforms_that_meet_only_twice_a_minute() {
    let legend = "[legend]
        A = { kind = 'platform', to = [12, 0], period = 5, size = [2, 0.5] }
        B = { kind = 'platform', to = [-12, 0], period = 4.3, size = [2, 0.5], phase = 0.5 }";
    assert_beatable(&level(legend, &format!("{}@{}G ####A{}B.####", ". ".repeat(5), ".".repeat(36), ".".repeat(27))));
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
    assert_unbeatable(&gap("", 14, "^"), "spikes at [6, 6]", ivec2(20, 5));
    assert_unbeatable(&gap("[tuning]\ndash = true", 26, "."), "too wide", ivec2(32, 5));
    assert_unbeatable(&level("", "@.............G ... ... ..............#"), "nothing safe to land on", ivec2(0, 0));
}

#[test]
fn proves_that_spikes_keep_him_from_jumping_up_a_wall() {
    let cliff = |face: &str| {
        let grid = format!(".\n.\n.\n......G\n{}@....##\n#######", format!("....{face}##\n").repeat(9));
        check(&boxhop::start(&format!("+++\ntuning.wall_jump = true\n+++\n{grid}")).unwrap(), &Options::states(100_000))
            .unwrap()
    };
    assert!(cliff(".").tape().is_some());
    assert_eq!(cliff("^").verdict, Verdict::Unbeatable);
}

#[test]
fn proves_a_wall_a_floor_and_a_corridor_of_spikes() {
    let wall = format!("{}@..^..G #######", "...^... ".repeat(6));
    let corridor = "############### ............... @..^^^^^^^^...G ###############";
    for start in [level("", &wall), level("[tuning]\ndash = true", &wall), gap("", 11, "^"), level("", corridor)] {
        let report = check(&start, &Options::states(STATES)).unwrap();
        assert!(report.verdict == Verdict::Unbeatable && report.reason.contains("spikes"), "{report:?}");
    }
}

/// A body that is half a tile narrower makes the gap as much wider.
#[test]
fn proves_a_gap_that_is_half_a_tile_wider_than_one_that_is_crossed() {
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
fn proves_the_gap_that_is_one_tile_too_wide() {
    let grid = |width| format!("{}.@..{1}...G ####{1}####", ". ".repeat(5), ".".repeat(width));
    let verdict = |width| check(&level("", &grid(width)), &Options::states(2_000_000)).unwrap().verdict;
    assert!(matches!(verdict(9), Verdict::Beatable(_)) && verdict(10) == Verdict::Unbeatable);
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
fn a_thin_door_or_trapdoor_is_a_wall_as_a_thick_one_is() {
    for size in ["0.0625, 5", "0.75, 5", "1, 4.5"] {
        let legend = format!("[legend]\nk = 'key'\nD = {{ kind = 'door', size = [{size}] }}");
        let grid = |key| format!(". . ....D.... . . . @{key}......G #########");
        assert_eq!(check(&level(&legend, &grid('.')), &Options::states(0)).unwrap().verdict, Verdict::Unbeatable);
        assert_beatable(&level(&legend, &grid('k')));
    }
    let trapdoor = "[legend]\nD = { kind = 'door', size = [2, 0.25] }";
    assert_unbeatable(&level(trapdoor, "@.... ##D.# ....G #####"), "nothing in the level has its tag", ivec2(2, 1));
    assert_beatable(&level(trapdoor, "@.... #D..# ....G #####"));
}

#[test]
fn blames_the_jump_that_keeps_him_from_a_key_and_not_its_door() {
    let legend = "[legend]\nk = 'key'\nD = 'door'\nb = { kind = 'key', tag = 'b' }\nB = { kind = 'door', tag = 'b' }";
    let high = level(legend, "k.###### #.###### ..###### ..###### ..###### @...D..G ########");
    assert_unbeatable(&high, "the key at [0, 0] is too high", ivec2(0, 0));
    assert_unbeatable(&high, "the key at [0, 0], which is needed for the goal", ivec2(0, 0));
    let far = level(legend, &format!("b{0}@.B.k.D.G #{0}#########", ".".repeat(15)));
    assert_unbeatable(&far, "the gap of 15 tiles", ivec2(0, 0));
}

mod deaths {
    use super::*;

    #[track_caller]
    fn assert_won_by_dying(start: &GameState, words: &str) {
        let found = survey(start, &Options::states(STATES));
        assert!(found.coins.iter().all(|&(_, finding)| finding != CoinVerdict::OutOfReach));
        let report = found.report.unwrap();
        assert!(matches!(report.verdict, Verdict::Unknown(_)) && report.reason.contains(words), "{report:?}");
        let end = report.dying.unwrap().inputs().fold(start.clone(), |state, buttons| step_with(&state, buttons));
        assert!(end.status() == Status::Won && end.deaths() > 0);
    }

    #[test]
    fn a_checkpoint_that_only_his_head_can_touch_is_a_way_up() {
        let room = |floor| level("", &format!("......G ....... C...o.. ======= . . @...... {floor}"));
        assert_won_by_dying(&room("####.##"), "only with a death");
        assert_unbeatable(&room("#######"), "too high", ivec2(6, 2));
    }

    #[test]
    fn a_key_is_kept_through_a_death() {
        let well = format!("....D.. @.....G {}#k^#### #######", "#..#### ".repeat(5));
        assert_won_by_dying(
            &level("[legend]\nk = 'key'\nD = { kind = 'door', size = [1, 2] }", &well),
            "comes back at [0, 1]",
        );
    }

    #[test]
    fn from_a_pit_with_spikes_he_can_begin_again_and_from_one_without_he_cannot() {
        let fallen = |bottom| {
            let start = level("", &format!("@....G {}#{bottom}## ######", "#...## ".repeat(5)));
            (0..70).fold(start, |state, tick| step_with(&state, [Buttons::RIGHT, Buttons::NONE][usize::from(tick > 9)]))
        };
        assert_won_by_dying(&fallen("..^"), "comes back at [0, 0]");
        assert_eq!(check(&fallen("..."), &Options::states(0)).unwrap().verdict, Verdict::Unbeatable);
    }
}

mod declarations {
    use super::*;

    type Make = fn(&Placement) -> Part;

    fn verdict(make: &[(&'static str, Make)], grid: &str) -> Verdict {
        let (mut kinds, mut legend) = (kinds::built_in(), String::from("D = 'door'\n"));
        for &(name, make) in make {
            kinds = kinds.with(Kind::new(name, &[], move |place| Ok(make(place))));
            legend += &format!("{name} = '{name}'\n");
        }
        let start = start_with(&kinds, &format!("+++\n[legend]\n{legend}+++\n{}", grid.replace(' ', "\n"))).unwrap();
        check(&start, &Options::states(5_000)).unwrap().verdict
    }

    fn idle(place: &Placement) -> Part {
        Part::new(Entity::new(place.area()), |it, _| it, |_, _| {})
    }

    #[test]
    fn only_an_aid_turns_proofs_on() {
        let is_proved = |make| verdict(&[("x", make)], "@.x#G #####") == Verdict::Unbeatable;
        assert!(!is_proved(|place| idle(place).solid(Solidity::Solid, place.area())));
        assert!(!is_proved(|place| idle(place).bystander()));
        assert!(is_proved(|place| idle(place).aid(Aid::Footing).solid(Solidity::Solid, place.area())));
    }

    #[test]
    fn one_that_is_seen_to_be_false_at_a_touch_turns_them_off() {
        let bed = |place: &Placement| {
            let update = |it: Entity, scene: &mut Scene| {
                scene.post_to_guy(Mail::respawn(it.body().feet() + IVec2::X * 2 * TILE));
                it
            };
            Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing)
        };
        assert!(matches!(verdict(&[("x", bed)], "^@x#.G ######"), Verdict::Unknown(_)));
    }

    #[test]
    fn a_sleeping_switch_that_he_cant_touch_may_be_woken_by_mail_if_anything_can_post_it() {
        let switch = |place: &Placement| {
            let update = |it: Entity, scene: &mut Scene| it.keep(Mode::TAKEN, scene.now());
            Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing).tag("")
        };
        let gun = |place: &Placement| {
            let update = |it: Entity, scene: &mut Scene| {
                let switches: Vec<_> = scene.tagged("").map(|switch| switch.id).collect();
                switches.into_iter().for_each(|switch| scene.post(switch, Mail::HURT));
                it
            };
            Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing)
        };
        assert!(matches!(verdict(&[("s", switch), ("g", gun)], "s#@g.D.G ########"), Verdict::Beatable(_)));
        assert_eq!(verdict(&[("s", switch)], "s#@..D.G ########"), Verdict::Unbeatable);
    }
}

#[test]
fn the_furthest_place_is_the_edge_that_he_cant_get_on_from() {
    let walls = format!("#{} ", ".".repeat(29)).repeat(9);
    let grid = format!("{walls} .@{}G #####{}## {}", ".".repeat(27), "^".repeat(23), "#".repeat(30));
    let report = check(&level("[tuning]\nwall_jump = true\ndash = true", &grid), &Options::states(20_000)).unwrap();
    assert!(report.cell.is_some_and(|cell| (4..=5).contains(&cell.x) && cell.y == 9), "{report:?}");
}

#[test]
fn where_no_way_leads_on_the_furthest_place_is_the_nearest_to_the_goal() {
    let legend = "[legend]\nX = 'crate'\n_ = { kind = 'switch', held = true }\nD = { kind = 'door', size = [1, 1] }";
    let report = check(&level(legend, ".X..._. ####### @....DG #######"), &Options::states(2_000)).unwrap();
    assert!(report.cell.is_some_and(|cell| cell.x >= 4), "{report:?}");
}

#[test]
fn a_cancelled_check_stops_within_the_proof_of_huge_doors() {
    let doors = format!("....{} {} @{}G", "D".repeat(2000), ". ".repeat(1000), ".".repeat(3000));
    let start = level("bottom = 'floor'\n[legend]\nD = { kind = 'door', size = [1000, 1000] }", &doors);
    let cancelled = Options::states(u64::MAX);
    cancelled.cancel.store(true, Ordering::Relaxed);
    assert_eq!(check(&start, &cancelled).unwrap().verdict, Verdict::Unknown(Limit::Cancelled));
}

#[test]
fn says_how_far_he_got_when_it_cannot_decide() {
    let start = level("[legend]\nw = 'saw'", "########## @...w....G ##########");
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
    assert!(check(&level("", "@.. ###"), &Options::default()).unwrap_err().cause.as_str().contains("goal = "));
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
    assert!(check(&start, &Options::states(0)).unwrap().reason.contains("the fan may help the player anywhere"));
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
        "[legend]\nw = 'saw'",
        "o...#................... ....#...........######## ....#..o........#....... ....#...........######## ....#G@...........wwww.o ########################",
    );
    let found = survey(&start, &Options::states(STATES));
    assert!(found.report.unwrap().tape().is_some());
    let findings: Vec<CoinVerdict> = found.coins.iter().map(|&(_, finding)| finding).collect();
    assert_eq!(findings, [CoinVerdict::OutOfReach, CoinVerdict::Reached, CoinVerdict::Unknown]);
    assert!(found.seen.contains(ivec2(17, 4)) && !found.seen.contains(ivec2(23, 4)));
    assert!(found.seen.iter().all(|cell| found.allowed.contains(cell)));
    assert!(!found.allowed.contains(ivec2(1, 4)) && !found.allowed.contains(ivec2(20, 2)));
}

#[test]
fn a_run_past_a_thousand_walkers_takes_few_states() {
    let grid = format!(".\n.\n.\n@{}G\n{}", "..#.e".repeat(1_000), "#".repeat(5_002));
    let report = check(&boxhop::start(&grid).unwrap(), &Options::states(200_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
}

#[test]
fn a_level_that_is_too_large_for_the_limits_is_refused_before_any_search() {
    // Ledges all the way up put all of its 1.4 million cells within reach.
    let (air, ledge) = (".".repeat(1_200) + "\n", "=".repeat(1_200) + "\n");
    let text = format!("G{}{}@{}{ledge}", &air[1..], format!("{ledge}{air}").repeat(600), &air[1..]);
    let start = start(&text).unwrap();

    let report = check(&start, &Options { memory: 8 << 20, ..Options::states(STATES) }).unwrap();
    assert_eq!((report.verdict, report.states), (Verdict::Unknown(Limit::Memory), 0));
    assert_eq!(report.reason, "the level is too large to check within the limit of 8 MiB of memory");

    let report = check(&start, &Options::states(1_000)).unwrap();
    assert_eq!((report.verdict, report.states), (Verdict::Unknown(Limit::States), 0));
    assert_eq!(report.reason, "the level is too large to check within the limit of 1000 states");
}

#[test]
fn a_goal_that_is_walled_off_stays_proved_beside_a_thing_that_can_bounce_the_player_anywhere() {
    let drifter = Kind::new("drifter", &[], |place| {
        Ok(Part::new(Entity::new(place.area()), |it, _| it, |_, _| {}).aid(Aid::Lift(3 * TILE)))
    });
    let start =
        start_with(&kinds::built_in().with(drifter), "+++\nlegend.d = 'drifter'\n+++\n@.d.#.G\n#######").unwrap();
    assert_unbeatable(&start, "walled off", ivec2(6, 0));
}
