//! What each word of a table does.

use boxhop::check::check_laws;
use boxhop::format::{Bundle, Files, LevelName};
use boxhop::rules::{Solidity, TILE};
use boxhop::{GameState, Status, kinds};

use super::{after, first, start, state_of, with_thing};
use crate::common::dice::Dice;
use crate::soundness::random_tables::random_table;

const HALL: &str = "............ ............ ............ ............ @....X...... ############";

#[test]
fn each_event_takes_its_exit_only_when_it_holds() {
    let overhead = ".X.. .... .@.. ####";
    let below = "@ . X #";
    let cases = [
        ("after 0.5", HALL, "29,", "30,"),
        ("near 2", HALL, "10,R", "25,R"),
        ("far 5.5", HALL, "20,R", "70,R"),
        ("touched", HALL, "15,R", "40,R"),
        ("jumped", HALL, "30,R", "3,J"),
        ("stomped", below, "3,", "30,"),
        ("solid, stomped", below, "3,", "30,"),
        ("oneway, stood", below, "3,", "30,"),
        ("bumped", overhead, "30,", "20,J"),
        ("solid, bumped", overhead, "30,", "20,J"),
        ("fall, landed", ".X .. @. ##", "3,", "40,"),
        ("hop 2 0, landed", HALL, "10,", "70,"),
        ("fly 6 0, blocked", HALL, "40,", "60,"),
        ("unless red", HALL, "0,", "1,"),
    ];
    for (clauses, grid, too_little, enough) in cases {
        let start = with_thing(&format!("before: {clauses} -> later\nlater:"), "", grid);
        if too_little != "0," {
            assert_eq!(state_of(&after(&start, too_little), "thing"), "before", "{clauses}");
        }
        assert_eq!(state_of(&after(&start, enough), "thing"), "later", "{clauses}");
    }
    for event in ["stomped", "bumped", "stood", "hit", "if red"] {
        let start = with_thing(&format!("before: {event} -> gone"), "", HALL);
        assert_eq!(state_of(&after(&start, "60,R"), "thing"), "before", "{event}");
    }
}

#[test]
fn a_touch_counts_once_and_at_most_one_exit_is_taken_in_a_tick() {
    let start = with_thing("a: touched -> b\nb: touched -> c\nc:", "", HALL);
    assert_eq!(state_of(&after(&start, "27,R 60,"), "thing"), "b");
    assert_eq!(state_of(&after(&start, "45,R 45,L"), "thing"), "c");
    let start = with_thing("a: after 0 -> b, after 0 -> c\nb: after 0 -> c\nc: after 0 -> a", "", HALL);
    assert_eq!(["1,", "2,", "3,"].map(|ticks| state_of(&after(&start, ticks), "thing")), ["b", "c", "a"]);
}

#[test]
fn a_stomp_hurts_unless_the_state_bounces() {
    assert_eq!(after(&with_thing("a: hurts", "", "@ . X #"), "30,").deaths(), 1);
    let story =
        boxhop::play(&with_thing("a: hurts, bounce 2, stomped -> b\nb: hurts", "", ". . @ . X #"), "25,").unwrap();
    assert_eq!((story.end().deaths(), state_of(story.end(), "thing")), (0, "b".into()));
}

#[test]
fn a_thing_keeps_to_its_leash_and_goes_home_without_hurting_on_the_way() {
    for motion in ["fly 20 0", "chase 20", "walk 20"] {
        let start = with_thing(&format!("a: {motion}"), "leash = 2", HALL);
        let home = first(&start, "thing").position.x;
        let distances =
            (1..60).map(|ticks| (first(&after(&start, &format!("{ticks},")), "thing").position.x - home).abs());
        assert!((7 * TILE / 4..=2 * TILE).contains(&distances.max().unwrap()), "{motion}");
    }
    let start = with_thing("out: fly 20 0, after 0.4 -> back\nback: home, hurts, solid", "", "....@...X ##########");
    let end = after(&start, "40,");
    assert_eq!((first(&end, "thing").position, end.deaths()), (first(&start, "thing").position, 0));
    assert_eq!(end.guy().position, start.guy().position);
}

#[test]
fn a_state_changes_with_the_player_inside_and_only_its_solidity_waits() {
    let start = with_thing("open: after 1 -> shut\nshut: solid", "", HALL);
    let inside = after(&start, "27,R 60,");
    assert_eq!((state_of(&inside, "thing"), first(&inside, "thing").solidity), ("shut".into(), Solidity::None));
    assert_eq!(first(&after(&inside, "30,R"), "thing").solidity, Solidity::Solid);
}

#[test]
fn levers_share_a_tag_that_opens_and_shuts_a_door_and_a_death_clears_it() {
    let start = start("", "D = { kind = 'door', tag = 'red' }", "^..@.L....L..#D ###############");
    let states = ["20,R", "70,R", "20,R 55,L 30,"].map(|inputs| after(&start, inputs));
    assert_eq!(states.each_ref().map(|state| first(state, "door").solidity == Solidity::None), [true, false, false]);
    assert!(states[2].deaths() > 0);
}

#[test]
fn clearing_a_tag_does_not_undo_a_key() {
    let kind = "[kinds.thing]\nstates = ['a: after 1 -> b', 'b: clear red']";
    let start = start(kind, "X = 'thing'\nK = { kind = 'key', tag = 'red' }", "@K..#XR #######");
    assert_eq!(state_of(&after(&start, "120,R"), "red_block"), "open");
}

#[test]
fn a_coin_counts_once_across_lives_and_a_death_puts_the_thing_back() {
    let start = start("", "", "P.. ... @.^ ###");
    assert_eq!((start.level().coins(), after(&start, "30,J").coins()), (1, 1));
    let next_life = after(&start, "30,J 10, 20,R 40,");
    assert_eq!((next_life.deaths(), state_of(&next_life, "prize")), (1, "full".into()));
    let again = after(&next_life, "30,J");
    assert_eq!((again.coins(), state_of(&again, "prize")), (1, "empty".into()));
}

#[test]
fn emitted_things_appear_in_front_face_the_same_way_and_number_at_most_most() {
    let start = with_thing(
        "a: emit cannonball, after 0.1 -> a",
        "most = 3\nfacing = 'right'",
        &HALL.replace("@....X", "@X...."),
    );
    let flying = |state: &GameState| {
        Vec::from_iter(state.of_kind("cannonball").filter(|ball| ball.mode.to_string() == "fly").copied())
    };
    let balls = flying(&after(&start, "50,"));
    assert_eq!(balls.len(), 3);
    assert!(balls.iter().all(|ball| ball.facing == 1 && ball.position.x > 2 * TILE));
    assert!((100..600).step_by(50).all(|ticks| (1..=3).contains(&flying(&after(&start, &format!("{ticks},"))).len())));
}

#[test]
fn a_legend_line_overrides_a_tables_keys_and_a_table_replaces_a_ready_kind() {
    let legend = "b = { kind = 'lever', tag = 'Blue', size = [2, 1], facing = 'right', color = '#00ff00' }";
    let level = start("", &format!("{legend}\nu = {{ kind = 'red_block', tag = 'blue' }}"), "@..b..#Ru #########");
    let end = after(&level, "30,R");
    assert_eq!(Vec::from_iter(end.of_kind("red_block").map(|block| block.mode.to_string())), ["shut", "open"]);
    assert_eq!((first(&end, "lever").size.x, first(&end, "lever").facing), (2 * TILE, 1));
    assert_eq!(after(&start("[kinds.Spiny]\nstates = 'tame:'", "", "@.s.G #####"), "60,R").status(), Status::Won);
}

#[test]
fn the_digest_covers_the_tables_in_use_but_not_their_looks() {
    let digest = |states: &str, keys: &str| with_thing(states, keys, HALL).level().digest();
    assert_ne!(digest("a: walk 1", ""), digest("a: walk 2", ""));
    assert_eq!(digest("a: walk 1", ""), digest("a: walk 1", "color = 'red'\nshape = 'ball'"));
    assert_eq!(with_thing("a:", "", "@G ##").level().digest(), boxhop::start("@G\n##").unwrap().level().digest());
}

#[test]
fn a_games_tables_serve_its_levels_and_a_map_names_a_ready_kind_only_in_small_letters() {
    let object = |class: &str, x: i32| format!(r#"<object class="{class}" x="{x}0" y="0" width="10" height="10"/>"#);
    let objects =
        [object("Player", 0), object("Bat", 1), object("brick", 2), object("Brick", 3), object("Goal", 4)].concat();
    let map = format!(
        r#"<map width="5" height="2" tilewidth="10" tileheight="10"><objectgroup name="Things">{objects}</objectgroup>
        <objectgroup name="Ground"><object y="10" width="50" height="10"/></objectgroup></map>"#
    );
    let game =
        "name = 'Game'\n[kinds.bat]\nstates = 'a: chase 1'\n[[world]]\nname = 'One'\nlevels = ['a.txt', 'b.tmx']\n";
    let text = "+++\nlegend.b = 'bat'\n+++\n@bG\n###\n";
    let bundle = Bundle::from_iter(
        [("game.toml", game), ("a.txt", text), ("b.tmx", &map)].map(|(name, text)| (name, text.as_bytes().to_vec())),
    );
    for (name, bricks) in [("a.txt", 0), ("b.tmx", 1)] {
        let level = LevelName::new(name).load(&kinds::built_in(), &mut Files::from_bundle(bundle.clone())).unwrap();
        let state = GameState::new(level);
        assert_eq!((state.of_kind("bat").count(), state.of_kind("brick").count()), (1, bricks), "{name}");
    }
}

#[test]
fn the_ready_kinds_and_random_tables_keep_every_law() {
    let shelf =
        ".....f.....P.B...... .................... ..N.F............... @.L.R.U.t.h.s.c.Z..G ####################";
    check_laws(start("[tuning]\nhealth = 3\nattack = 'shot'", "", shelf).level(), &kinds::built_in()).unwrap();
    for seed in 0..30 {
        let dice = &mut Dice::new(seed);
        let tables = format!(
            "[kinds]\none = {{ {} }}\ntwo = {{ {} }}",
            random_table(dice, "two"),
            random_table(dice, "cannonball")
        );
        let level = start(&tables, "X = 'one'\nY = 'two'", "......... ....Y.... ......... @..X..L.G #########");
        if let Err(violation) = check_laws(level.level(), &kinds::built_in()) {
            panic!("{violation}\n{tables}");
        }
    }
}
