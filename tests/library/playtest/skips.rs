use boxhop::Buttons;
use boxhop::check::Options;
use boxhop::check::playtest::{FindingKind, Playtest, playtest};
use boxhop::rules::Mode;

use crate::glide;
use crate::playtest::{common, end_of, released, test, test_from, texts};

const DOOR: &str = "[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }";

fn skips(found: &Playtest) -> Vec<&str> {
    let kinds = found.findings.iter().map(|it| &it.kind);
    kinds
        .filter_map(|kind| if let FindingKind::Skip { without, .. } = kind { Some(without.as_str()) } else { None })
        .collect()
}

fn gap(width: usize) -> String {
    let air = ".".repeat(width + 10);
    format!("{air} {air} {air} {air} {air} @{}G ######{}####", ".".repeat(width + 8), ".".repeat(width))
}

#[test]
fn a_door_that_can_be_jumped_is_a_skip_of_its_key() {
    let low = "......... ......... .....D... @.K.....G #########";
    let found = test(DOOR, low);
    assert_eq!(
        (skips(&found), found.findings[0].cell, found.findings[0].is_error()),
        (vec!["key"], [2, 3].into(), false)
    );
    assert_ne!(end_of(&found.findings[0]).of_kind("key").next().unwrap().mode, Mode::TAKEN);
    assert!(test(&format!("needs = ['Key']\n{DOOR}"), low).findings[0].is_error());

    let found = test(&format!("needs = ['key']\n{DOOR}"), ".....#... .....#... .....D... @.K.....G #########");
    assert_eq!(texts(&found), [""; 0]);
}

#[test]
fn a_move_is_skipped_only_if_he_can_do_without() {
    let found = test("[tuning]\ndash = true", &gap(9));
    assert_eq!(skips(&found), ["dash"]);
    assert!(found.findings[0].tape.inputs().all(|buttons| !buttons.has(Buttons::DASH)));
    assert_eq!(skips(&test("[tuning]\ndash = true", &gap(12))), [""; 0]);
    assert_eq!(skips(&test("[tuning]\nair_jumps = 1\nwall_jump = true", &gap(13))), ["wall_jump"]);
}

#[test]
fn so_is_a_power_a_switch_or_a_spring() {
    let legend = "[legend]\nP = { kind = 'power', dash = true }\nS = 'spring'\nW = { kind = 'switch', tag = 'red' }
        D = { kind = 'door', tag = 'red' }";
    let found = test(legend, "........... ........... ........... @.P.S.W.D.G ###########");
    assert_eq!(skips(&found), ["dash", "power", "spring", "switch"]);
    let found = test(legend, "......G ....### ....### ....### ....### @.S.### #######");
    assert_eq!(skips(&found), [""; 0]);
}

#[test]
fn of_two_keys_the_one_that_he_can_leave_is_named_by_its_tag() {
    let legend = "[legend]\nr = { kind = 'key', tag = 'red' }\nR = { kind = 'door', tag = 'red', size = [1, 4] }
        b = { kind = 'key', tag = 'blue' }\nB = { kind = 'door', tag = 'blue' }";
    let found = test(legend, "....R........ ............. ............. @.r....b..B.G #############");
    assert_eq!(texts(&found), ["he can win without the key tagged `blue`"]);
}

#[test]
fn a_users_ability_is_tried_like_any_other() {
    let kinds = boxhop::kinds::built_in().with_ability(glide::glide());
    let found =
        |width| test_from(&boxhop::start_with(&kinds, &common::text("needs = ['glide']", &gap(width))).unwrap());
    assert_eq!((skips(&found(8)), skips(&found(14))), (vec!["glide"], vec![]));
}

#[test]
fn a_need_that_names_nothing_is_refused_with_its_line() {
    let start = boxhop::start(&common::text(&format!("needs = ['kee']\n{DOOR}"), "@.K.G #####")).unwrap();
    let problem = playtest(start.level(), &Options::states(1_000)).unwrap_err().to_string();
    assert!(problem.contains("2:") && problem.contains("`kee`") && problem.contains("key"), "{problem}");
    for (need, words) in [("D", "a door is no help"), ("ladder", "`climb`")] {
        let start = boxhop::start(&common::text(&format!("needs = ['{need}']\n{DOOR}"), ". @KD.G #####")).unwrap();
        assert!(playtest(start.level(), &Options::states(1_000)).unwrap_err().cause.as_str().contains(words));
    }
    assert!(test("needs = ['spring']", "@.G ###").findings[0].text.contains("which the level doesn't have"));
}

#[test]
fn three_lessons_of_the_released_campaign_can_be_skipped() {
    for (level, lessons) in [("dash", &["dash"][..]), ("thin-air", &["S", "walker"]), ("neighbours", &["walker"])] {
        let found = test_from(&released(level));
        assert!(lessons.iter().all(|lesson| skips(&found).contains(lesson)), "{level}: {:?}", texts(&found));
    }
}

#[test]
fn a_kick_off_a_block_is_help_from_it() {
    let (settings, air) = ("needs = ['crumble']\ntuning.wall_jump = true\nlegend.c = 'crumble'", ".".repeat(22) + " ");
    let grid = format!("{}..........c........... .@........c..........G ####..............####", air.repeat(5));
    assert!(test(settings, &grid).findings.iter().all(|it| !it.is_error()));
}

#[test]
fn what_is_optional_is_no_news_unless_it_is_needed() {
    let found = |settings: &str| test(&format!("{settings}\n[tuning]\ndash = true\nwall_jump = true"), &gap(4));
    assert_eq!(skips(&found("optional = ['Dash', 'water', 'S']")), ["wall_jump"]);
    assert_eq!(skips(&found("optional = ['dash', 'wall_jump']\nneeds = 'dash'")), ["dash"]);
    let start = boxhop::start(&common::text("optional = ['dahs']", "@.G ###")).unwrap();
    assert!(
        playtest(start.level(), &Options::states(1_000)).unwrap_err().cause.as_str().contains("did you mean `dash`")
    );
}

#[test]
fn a_belt_is_a_help_to_him_and_to_a_crate() {
    let belt = "needs = ['conveyor']\nlegend.b = { kind = 'conveyor', speed = 12 }";
    let leap = |width| test(belt, &gap(width).replace("######", "bbbbbb"));
    assert_eq!(skips(&leap(13)), [""; 0]);
    assert_eq!(skips(&test(belt, "..... ..... @...G ##b##")), ["conveyor"]);

    let things = "legend.x = 'crate'\nlegend.s = 'switch'\nlegend.D = 'door'";
    let duct = |length| format!("x{}s# {}## @.D.G", ".".repeat(length), "b".repeat(length + 1));
    let found = test(&format!("bottom = 'floor'\n{belt}\n{things}"), &duct(40));
    assert_eq!((found.report.tape().is_some(), skips(&found)), (true, Vec::new()));
}
