//! A slip in a table gets its place, its cause and the nearest right word.

use proptest::prelude::*;

use super::{try_start, with_thing};
use crate::common::folder::{assert_noted, assert_refused, assert_sound, damaged};
use crate::common::seeded;

#[test]
fn a_slip_in_a_state_is_shown_where_it_was_typed() {
    let cases = [
        ("b: hurst", ":6:4:", "did you mean `hurts`?"),
        ("b: shoot cannonball", ":6:4:", "did you mean `emit`?"),
        ("b: tuched -> a", ":6:4:", "did you mean `touched`?"),
        ("b: touched -> sleeep", ":6:15:", "did you mean `sleep`?"),
        ("b: touched", ":6:4:", "`touched -> STATE`"),
        ("b: hurts touched -> b", ":6:4:", "is a comma missing"),
        ("b: walk 3 hurts", ":6:11:", "`walk SPEED`, with a comma"),
        ("b: hop 2", ":6:4:", "`hop HEIGHT SPEED`"),
        ("b: walk fast", ":6:9:", "a number from 0 to 60"),
        ("b: after NaN -> b", ":6:10:", "a number from 0 to 3600"),
        ("b: fall, walk 2", ":6:10:", "only one motion"),
        ("b: solid, oneway", ":6:11:", "not both"),
        ("b: sound stmop", ":6:10:", "did you mean `stomp`?"),
        ("b: emit canonball", ":6:9:", "did you mean `cannonball`?"),
        ("b: emit walker", ":6:9:", "can't be emitted"),
        ("b: emit thing", ":6:9:", "thing emits thing"),
        ("b: touched ->", ":6:14:", "one state's name"),
        ("hurts, solid", ":6:1:", "name and a colon"),
        ("gone: coin", ":6:1:", "built in"),
        ("Sleep:", ":6:1:", "already a state"),
    ];
    for (line, place, words) in cases {
        let settings = format!("[kinds.thing]\nstates = '''\n\nsleep: hurts, hit -> b # a comment\n{line}\n'''");
        assert_refused(try_start(&settings, "X = 'thing'", "@X ##"), &[place, words]);
    }
}

#[test]
fn a_slip_beside_the_states_or_past_a_limit_is_refused() {
    let many_states = Vec::from_iter((0..33).map(|index| format!("s{index}:")));
    let cases = [
        ("[kinds.thing]\nsize = [1, 1]".into(), "needs `states`"),
        ("[kinds.thing]\nstates = 'a:'\ncolour = 'red'".into(), "did you mean `color`?"),
        ("[kinds.thing]\nstates = 'a:'\ncolor = 'puce'".into(), "#ff8800"),
        ("[kinds.thing]\nstates = 'a:'\nmost = 99".into(), "most"),
        ("[kinds.thing]\nstates = ['charging1:', 'charging2:']".into(), "first eight letters"),
        ("[kinds.door]\nstates = 'a:'".into(), "already a kind"),
        ("[kinds.solid]\nstates = 'a:'".into(), "already a kind or a tile"),
        ("[kinds.'my bat']\nstates = 'a:'".into(), "one word"),
        (format!("[kinds.thing]\nstates = {many_states:?}"), "at most 32 states"),
        (
            "[kinds]\nthing = { most = 16, states = 'a: emit gun, hit -> a' }\ngun = { most = 16, states = 'a: emit brick, hit -> a' }"
                .into(),
            "at most 64",
        ),
    ];
    for (settings, words) in cases {
        assert_refused(try_start(&settings, "X = 'thing'", "@X ##"), &[words]);
    }
}

#[test]
fn what_can_have_no_effect_gets_a_note() {
    assert_noted(with_thing("a: hit -> b\nb:\nlost: hit -> a", "", "@X ##").level(), &["`thing`", "`lost`"]);
    assert_noted(with_thing("a: stood -> gone", "", "@X ##").level(), &["`stood` never holds"]);
    let pickup = with_thing("a: touched -> gone, coin", "", "@X ##");
    assert_noted(pickup.level(), &["move them to a later state"]);
    assert_eq!(pickup.level().coins(), 0);
    assert_eq!(with_thing("a: hit -> b\nb:", "", "@X ##").level().notes().count(), 0);
}

#[test]
fn states_mean_the_same_however_they_are_spaced_or_cased() {
    let typed = with_thing("  Attacking :WALK 3 ,, Hit\u{2192}GONE,\t# why\n\n", "", "@..X ####");
    let clean = with_thing("attacking: walk 3, hit -> gone", "", "@..X ####");
    assert_eq!(super::after(&typed, "20,").checksum(), super::after(&clean, "20,").checksum());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_the_ready_kinds_causes_a_panic(tables in damaged(include_str!("../../../assets/kinds.toml").into())) {
        assert_sound(try_start(&tables, "", "@fhsctBPNFLRUZG ###############").map(|start| start.level().clone()));
    }
}
