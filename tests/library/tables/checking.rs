//! `check` and `playtest` win, prove and report by what a table says.

use boxhop::GameState;
use boxhop::check::playtest::playtest;
use boxhop::check::{Options, Verdict, check};

use super::start;

/// About as many states as a check gets through in a second.
const ONE_SECOND: u64 = 250_000;
const SKY: &str = "...................... ...................... ......................";

/// Returns the findings of a playtest of a level that can be won.
#[track_caller]
fn findings(level: &GameState) -> Vec<String> {
    let found = playtest(level.level(), &Options::states(3_000_000)).unwrap();
    assert!(found.report.tape().is_some() && found.complete, "{}", found.report.reason);
    found.findings.iter().map(|finding| format!("{}: {finding}", finding.kind.label())).collect()
}

#[test]
fn a_level_that_needs_each_ready_kind_is_won_quickly_and_has_no_false_findings() {
    let cliff = |floor_row: &str| {
        format!(
            "{SKY} .....................G ................###### ................###### ................###### {floor_row}###### ######################"
        )
    };
    let boss_door = "D = { kind = 'door', tag = 'boss', size = [1, 7] }";
    let levels = [
        ("flyer", "", "", format!("{SKY} ...................... @........f...........G #####..........#######")),
        ("hopper", "", "", cliff("@.........h.....")),
        (
            "spiny",
            "tuning.attack = 'sword'",
            "",
            "###################### @.........s..........G ######################".into(),
        ),
        (
            "cannon",
            "",
            "",
            format!(
                "{SKY} .....................G ................###### ................###### ................###### @..............c###### ######################"
            ),
        ),
        ("timed spikes", "", "", "###################### @.....tttt....tttt...G ######################".into()),
        (
            "brick",
            "",
            "",
            format!(
                "{SKY} ..........G........... ########BBB########### @..................... ######################"
            ),
        ),
        (
            "prize",
            "",
            "g = { kind = 'goal', coins = 2 }",
            format!(
                "{SKY} .....P......P......... ...................... @....................g ######################"
            ),
        ),
        ("blinking blocks", "", "", format!("{SKY} @....................G ###...NN...FF...NN..##")),
        ("red blocks", "", "", "###################### L.......@.......R....G ######################".into()),
        ("blue blocks", "", "", format!("{SKY} L...@................G ######..UU..UU..UU..##")),
        (
            "boss",
            "",
            boss_door,
            format!(
                "...................D.. {SKY} ...................... ...................... @...........Z........G ######################"
            ),
        ),
        (
            "boss, with a shot",
            "[tuning]\nattack = 'shot'\nhealth = 3",
            "g = { kind = 'goal', tag = 'boss' }",
            format!("{SKY} @...........Z........g ######################"),
        ),
    ];
    let mut failures = Vec::new();
    for (name, settings, legend, grid) in levels {
        let level = start(settings, legend, &grid);
        let report = check(&level, &Options::states(ONE_SECOND)).unwrap();
        println!("{name}: {} states", report.states);
        if report.tape().is_none() {
            failures.push(format!("{name}: {}", report.reason));
            continue;
        }
        let found = playtest(level.level(), &Options::states(1_000_000)).unwrap();
        // A stomp that doesn't get the player up the cliff wastes the only hopper.
        let is_right = |text: &String| text.starts_with("hopper: with the hopper gone, the player is stuck");
        failures
            .extend(found.findings.iter().map(|finding| format!("{name}: {finding}")).filter(|text| !is_right(text)));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn what_a_table_rules_out_is_proved_and_explained() {
    let tunnel = |row: &str| format!("########## {row} ##########");
    let high_cliff = format!(
        "{SKY} .....................G {} @.........h.....###### ######################",
        "................###### ".repeat(7)
    );
    let cases = [
        ("", tunnel("@...R....G"), "the red_block at [4, 1] blocks the way"),
        ("", tunnel("@...R..L.G"), "its lever at [7, 1]"),
        ("", tunnel("@...B....G"), "the brick at [4, 1] blocks the way"),
        ("", high_cliff, "too high"),
        ("", format!("{SKY} @....................G ####..UU..UU..UU..UU.#"), "too"),
        ("g = { kind = 'goal', tag = 'red' }", tunnel("@...g..#.L"), "the goal at [4, 1] is locked"),
        ("g = { kind = 'goal', coins = 2 }", tunnel("@.o.g....."), "the goal at [4, 1] is locked"),
    ];
    for (legend, grid, words) in cases {
        let report = check(&start("", legend, &grid), &Options::states(ONE_SECOND)).unwrap();
        assert!(report.verdict == Verdict::Unbeatable && report.reason.contains(words), "{grid}: {}", report.reason);
    }
    let with_a_sword = start("tuning.attack = 'sword'", "", &tunnel("@...B....G"));
    assert!(check(&with_a_sword, &Options::states(ONE_SECOND)).unwrap().tape().is_some());
}

#[test]
fn an_attack_breaks_only_what_is_in_line_with_the_player_and_only_once_they_have_it() {
    let verdict = |settings: &str, legend: &str, grid: &str| {
        check(&start(settings, legend, grid), &Options::states(ONE_SECOND)).unwrap().verdict
    };
    let target = "[kinds.target]\nstates = ['up: hit -> down', 'down: set red']";
    for (attack, row, can_be_won) in [
        ("shot", "X.#...@.R.G", false),
        ("shot", "X.R...@.R.G", false),
        ("shot", "X.^^^^@.R.G", true),
        ("sword", "X.^^^^@.R.G", false),
    ] {
        let grid = format!("########### {row} ###########");
        let found = verdict(&format!("tuning.attack = '{attack}'\n{target}"), "X = 'target'", &grid);
        // A proof doesn't know that a block stops a shot.
        let is_provable = !row.starts_with("X.R");
        assert_eq!(matches!(found, Verdict::Beatable(_)), can_be_won, "{attack} {row}");
        assert!(can_be_won || !is_provable || found == Verdict::Unbeatable, "{attack} {row}");
    }
    let sword = "S = { kind = 'power', attack = 'sword' }";
    assert_eq!(verdict("", sword, "######### @..B..S.G #########"), Verdict::Unbeatable);
    assert!(matches!(verdict("", sword, "######### S.@..B..G #########"), Verdict::Beatable(_)));
}

#[test]
fn breaking_the_only_step_is_a_soft_lock() {
    let grid = "......... ......... ......... ........G ......### ......### ...B..### ......### @.....### #########";
    let found = findings(&start("", "", grid));
    assert!(found.len() == 1 && found[0].starts_with("soft lock") && found[0].contains("brick"), "{found:#?}");
}

#[test]
fn a_lever_that_can_be_done_without_is_a_skip_by_the_designers_own_name() {
    let kinds = "[kinds.crank]\nstates = ['up: touched -> down', 'down: set red']";
    let found = findings(&start(kinds, "X = 'crank'", ".......... .......... .......... X..@..R..G ##########"));
    assert!(found.len() == 1 && found[0].starts_with("skip") && found[0].contains("crank"), "{found:#?}");
}

#[test]
fn a_kind_that_helps_only_by_what_it_emits_can_be_needed() {
    let tables = "needs = ['dock']\n[kinds]\ndock = { facing = 'right', most = 1, states = ['a: touched -> b', 'b: emit raft'] }\n\
                  raft = { size = [3, 0.25], leash = 20, states = 'a: oneway, fly 3 0' }";
    let grid = format!("{SKY} @..X.................G #####...............##");
    assert_eq!(findings(&start(tables, "X = 'dock'", &grid)), [""; 0]);
}
