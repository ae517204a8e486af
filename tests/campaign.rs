//! Every built-in level can be won by hand, and is worth playing.

mod common;

use std::collections::BTreeSet;

use boxhop::check::{Options, Target, check};
use boxhop::format::built_in_levels;
use boxhop::rules::Level;
use boxhop::screens::Campaign;
use boxhop::{Buttons, GameState, Status, kinds, step_with};

fn campaign() -> Campaign {
    Campaign::build(&kinds::built_in()).unwrap()
}

fn reachable(start: &GameState, target: Target) -> Result<(), String> {
    let report =
        check(start, &Options { target, hold: 8, time: None, states: Some(3_000_000), ..Options::default() }).unwrap();
    report.tape().map(drop).ok_or(report.reason)
}

#[test]
fn every_built_in_level_loads_with_nothing_to_note() {
    for (name, text) in built_in_levels() {
        let start = boxhop::start(text).unwrap_or_else(|problem| panic!("{name}: {problem}"));
        assert_eq!(start.level().notes().next(), None, "{name}");
    }
}

#[test]
fn every_level_is_beatable_with_buttons_held_for_eight_ticks() {
    for (name, text) in built_in_levels().iter().filter(|(name, _)| *name != "sandbox") {
        assert_eq!(reachable(&boxhop::start(text).unwrap(), Target::Win), Ok(()), "{name}");
    }
}

/// These replays also pin the rules: their checksums were written by a release build.
#[test]
fn the_kept_replay_of_each_level_still_wins_and_is_the_same_run() {
    for stop in campaign().stops {
        let playback = stop.proof.play(stop.level, |_| {});
        assert_eq!(playback.report, [""; 0], "{}: run scripts/ghosts after changing a level", stop.key);
        assert_eq!(
            (playback.end.status(), playback.end.deaths(), stop.proof.is_whole()),
            (Status::Won, 0, true),
            "{}",
            stop.key
        );
        let holds: Vec<u32> = stop.proof.tape.runs().map(|(_, ticks)| ticks).collect();
        assert!(holds[..holds.len() - 1].iter().all(|&ticks| ticks >= 8), "{}", stop.key);
    }
}

#[test]
fn every_start_and_checkpoint_is_a_safe_place_to_rest() {
    let mut deadly = Vec::new();
    for (name, text) in built_in_levels() {
        let start = boxhop::start(text).unwrap();
        for feet in start.of_kind("checkpoint").chain([start.guy()]).map(|it| it.body().feet()) {
            let resting = GameState::starting_at(start.level().clone(), feet);
            let died = (0..1200).fold(resting, |state, _| step_with(&state, Buttons::NONE)).deaths() > 0;
            deadly.extend(died.then(|| format!("{name} {}", boxhop::rules::cell_of(feet))));
        }
    }
    assert_eq!(deadly, [""; 0]);
}

#[test]
fn every_coin_can_be_had() {
    let mut missing = Vec::new();
    for stop in campaign().stops {
        let start = GameState::new(stop.level);
        assert!(start.level().coins() >= 5, "{}", stop.key);
        for coin in start.of_kind("coin") {
            let cell = boxhop::rules::cell_of(coin.position);
            missing.extend(
                reachable(&start, Target::Entity(coin.id)).err().map(|reason| format!("{} {cell}: {reason}", stop.key)),
            );
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn holding_right_wins_nothing_past_the_first_level_with_or_without_jumping() {
    let wins = |start: &GameState, (period, held): (u32, u32)| {
        let buttons = |tick: u32| if tick % period < held { Buttons::RIGHT | Buttons::JUMP } else { Buttons::RIGHT };
        (0..7200).fold(start.clone(), |state, tick| step_with(&state, buttons(tick))).status() == Status::Won
    };
    let rhythms = || {
        (2..70)
            .step_by(3)
            .flat_map(|period| [(period, 1), (period, period / 2), (period, period - 1)])
            .chain([(1, 0), (1, 1)])
    };
    for (index, stop) in campaign().stops.into_iter().enumerate() {
        let start = GameState::new(stop.level);
        assert_eq!(rhythms().any(|rhythm| wins(&start, rhythm)), index == 0, "{}", stop.key);
    }
}

fn kinds_in(level: &Level) -> BTreeSet<String> {
    level.spec().things.iter().chain(&level.spec().materials).map(|thing| thing.kind.clone()).collect()
}

fn built_in(name: &str) -> &'static str {
    built_in_levels().iter().find(|level| level.0 == name).unwrap().1
}

#[test]
fn the_playground_and_the_workshop_together_have_every_kind() {
    let all: BTreeSet<String> = kinds::built_in().placeable().map(|kind| kind.name().into()).collect();
    let [playground, workshop] =
        ["playground", "workshop"].map(|name| kinds_in(boxhop::start(built_in(name)).unwrap().level()));
    assert_eq!(&playground | &workshop, all);
}

#[test]
fn the_campaign_uses_every_kind_of_the_playground() {
    let used: BTreeSet<String> = campaign().stops.iter().flat_map(|stop| kinds_in(&stop.level)).collect();
    let playground = kinds_in(boxhop::start(built_in("playground")).unwrap().level());
    assert_eq!(&playground - &used, BTreeSet::new());
}

#[test]
fn the_workshop_is_not_won_without_any_one_of_its_things() {
    let (settings, grid) = built_in("workshop").rsplit_once("+++").unwrap();
    let is_won = |grid: &str| {
        let start = boxhop::start(&format!("{settings}+++{grid}")).unwrap();
        check(&start, &Options { hold: 8, ..Options::states(100_000) }).unwrap().tape().is_some()
    };
    assert!(is_won(grid) && !is_won(&grid.replace('>', "#")));
    for glyph in "sX_SOTK~o12r34".chars() {
        assert!(!is_won(&grid.replace(glyph, ".")), "{glyph}");
    }
}

#[test]
fn each_world_has_its_own_palette_and_adds_a_move() {
    let of = |stop: &boxhop::screens::Stop| {
        let spec = stop.level.spec();
        (stop.world, spec.look.palette.name, spec.tuning.wall_jump, spec.tuning.dash)
    };
    let worlds: BTreeSet<_> = campaign().stops.iter().map(of).collect();
    assert_eq!(worlds, [(0, "meadow", false, false), (1, "dusk", true, false), (2, "night", true, true)].into());
}
