//! Health, the two attacks, and the other settings that a game with enemies needs.

use boxhop::Status;

use super::{after, first, start, state_of, with_thing};

#[test]
fn health_is_how_many_hits_kill_but_a_pit_always_does() {
    for health in 1..=3 {
        let story =
            boxhop::play(&start(&format!("tuning.health = {health}"), "", "##### @..^^ #####"), "400,R").unwrap();
        let first_death = story.ticks_of("death")[0];
        assert_eq!(story.ticks_of("ouch").into_iter().filter(|&tick| tick < first_death).count(), health - 1);
    }
    assert_eq!(after(&start("tuning.health = 9", "", "@.. #.."), "45,R").deaths(), 1);
}

#[test]
fn every_enemy_answers_to_both_attacks() {
    let legend = "E = { kind = 'walker', speed = 0 }\nS = { kind = 'sentry', aim = 9 }";
    let enemies = [
        ("E", "walker", "dead"),
        ("S", "sentry", "dead"),
        ("s", "spiny", "gone"),
        ("h", "hopper", "gone"),
        ("f", "flyer", "gone"),
        ("B", "brick", "gone"),
    ];
    for attack in ["sword", "shot"] {
        for (glyph, kind, end) in enemies {
            let level = start(&format!("tuning.attack = '{attack}'"), legend, &format!("@{glyph}....... #########"));
            assert_eq!(state_of(&after(&level, "5,A"), kind), end, "{attack}");
        }
        let level =
            start(&format!("tuning.attack = '{attack}'"), "W = { kind = 'swarm', speed = 0 }", "@.W..... ########");
        assert!(first(&after(&level, "8,A"), "swarm").position.x > first(&level, "swarm").position.x);
    }
}

#[test]
fn an_attack_counts_once_and_stops_at_a_wall_and_a_shot_at_its_first_target() {
    for attack in ["sword", "shot"] {
        let keys =
            format!("[tuning]\nattack = '{attack}'\n[kinds.thing]\nstates = ['a: hit -> b', 'b: hit -> c', 'c:']");
        let level = start(&keys, "X = 'thing'", "@X...... ########");
        assert_eq!(["1,A 40,", "25,A"].map(|inputs| state_of(&after(&level, inputs), "thing")), ["b", "c"], "{attack}");
        assert_eq!(state_of(&after(&start(&keys, "X = 'thing'", "@#X..... ########"), "60,R,A"), "thing"), "a");
    }
    let end = after(&start("tuning.attack = 'shot'", "", "@......s.s........ ##################"), "1,A 40,");
    assert_eq!(end.of_kind("spiny").filter(|spiny| spiny.mode.to_string() == "gone").count(), 1);
    assert_eq!(state_of(&after(&with_thing("a: hit -> gone", "", "@X.. ####"), "30,A"), "thing"), "a");
}

#[test]
fn a_power_gives_an_attack() {
    let level = start("", "p = { kind = 'power', attack = 'shot' }", "@..p...B....... ###############");
    assert_eq!(["40,A", "40,R 20,A"].map(|inputs| state_of(&after(&level, inputs), "brick")), ["whole", "gone"]);
}

#[test]
fn dropping_through_a_ledge_can_be_switched_off() {
    for (drops, setting) in [(true, ""), (false, "tuning.drop_through = false")] {
        let level = start(setting, "", "@ = . #");
        assert_eq!(after(&level, "1,D,J 60,").guy().position.y > level.guy().position.y, drops);
    }
}

#[test]
fn a_goal_is_locked_until_its_tag_is_set_and_its_coins_are_collected() {
    let level = start("", "g = { kind = 'goal', tag = 'red', coins = 1 }", "L..@..g..o ##########");
    let wins = |inputs| after(&level, inputs).status() == Status::Won;
    assert_eq!([wins("60,R 30,L"), wins("30,L 30,R 10,"), wins("30,L 70,R 40,L")], [false, false, true]);
}

#[test]
fn a_walker_comes_back_after_its_time() {
    let level = start("", "E = { kind = 'walker', speed = 0, back = 2 }", "@... .... E... ####");
    assert_eq!(
        ["20, 30,R 60,", "20, 30,R 100,"].map(|inputs| state_of(&after(&level, inputs), "walker")),
        ["stomped", "walk"]
    );
}
