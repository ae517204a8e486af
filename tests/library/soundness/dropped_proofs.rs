//! A proof that real play contradicts is never reported. False declarations stand in here for faults in the proof.

use boxhop::check::playtest::{FindingKind, playtest};
use boxhop::check::{Claim, CoinVerdict, Options, Verdict, audit, check, survey};
use boxhop::glam::ivec2;
use boxhop::rules::{Aid, Kind, Mail, Part, TILE};
use boxhop::{Entity, GameState, Scene};

use crate::common::text;

/// Returns a kind that declares that it does nothing, but sends `mail` to a player who is moving sideways. The quick
/// test before a proof uses a player who is standing still, so it doesn't notice.
fn falsely_declared(name: &'static str, mail: fn(&Entity, &Scene) -> Mail) -> Kind {
    Kind::new(name, &[], move |place| {
        let update = move |entity: Entity, scene: &mut Scene| {
            if scene.guy().velocity.x != 0 {
                scene.post_to_guy(mail(&entity, scene));
            }
            entity
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).asleep().aid(Aid::Nothing).harmless())
    })
}

/// Starts a level in which `g` bounces the player, `t` warps them and `p` kills them, all without declaring it.
fn start(grid: &str) -> GameState {
    let kinds = boxhop::kinds::built_in()
        .with(falsely_declared("geyser", |geyser, scene| {
            Mail::bounce(scene.tuning().launch_speed(7 * TILE), geyser.position.y)
        }))
        .with(falsely_declared("tunnel", |_, scene| Mail::warp(scene.guy().body().feet() + ivec2(4 * TILE, 0))))
        .with(falsely_declared("poison", |_, _| Mail::HURT));
    boxhop::start_with(&kinds, &text("[legend]\ng = 'geyser'\nt = 'tunnel'\np = 'poison'", grid)).unwrap()
}

/// Starts a level with a geyser at the foot of a cliff that is too high to jump, and the glyphs `on_top` of the cliff.
fn cliff(on_top: &str) -> GameState {
    start(&format!("........ ......{on_top} {} .@.g.### ########", ".....### ".repeat(5)))
}

#[test]
fn the_search_answers_where_play_leaves_the_reachable_set() {
    let report = check(&cliff(".G"), &Options::states(100_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
    assert!(report.contradiction.is_some());
}

#[test]
fn the_search_answers_where_play_passes_a_wall() {
    let report = check(&start("....#.... @.t.#...G #########"), &Options::states(100_000)).unwrap();
    assert!(report.tape().is_some(), "{report:?}");
    assert_eq!(report.contradiction.unwrap().claim, Claim::Target);
}

#[test]
fn a_level_is_unknown_and_says_why_if_its_proof_is_dropped_and_no_run_is_found() {
    let grid = format!("G....... {} .@.g.... ########", "........ ".repeat(16));
    let report = check(&start(&grid), &Options::states(5_000)).unwrap();
    assert!(matches!(report.verdict, Verdict::Unknown(_)), "{report:?}");
    assert!(report.reason.contains("nothing is proved") && report.reason.contains("check_laws"), "{}", report.reason);
}

#[test]
fn a_contradiction_comes_with_buttons_that_show_it() {
    let start = start("........ .@..p..G ########");
    let contradiction = audit(&start, 5_000, 0).unwrap_err();
    assert_eq!(contradiction.claim, Claim::Survival);
    let end = contradiction.inputs.unwrap().inputs().fold(start, |state, buttons| boxhop::step_with(&state, buttons));
    assert_eq!(end.deaths(), 1);
}

#[test]
fn no_coin_or_cell_is_ruled_out_by_a_proof_that_was_dropped() {
    let start = cliff("o.");
    let found = survey(&start, &Options::states(20_000));
    assert_eq!(found.coins[0].1, CoinVerdict::Reached);
    assert!(found.seen.iter().all(|cell| found.allowed.contains(cell)));
}

#[test]
fn a_trap_is_not_proved_if_play_gets_out_of_it() {
    let pit = "###...### ".repeat(5);
    let start = start(&format!("......... ......... @.......G {pit} ###..p### #########"));
    let found = playtest(start.level(), &Options::states(200_000)).unwrap();
    let is_proved = |kind: &FindingKind| matches!(kind, FindingKind::Trap { proved: true, .. });
    assert!(!found.findings.iter().any(|finding| is_proved(&finding.kind)), "{:?}", found.findings);
}
