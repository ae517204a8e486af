//! The built-in levels can be won by a person, have no design mistakes, and get harder from world to world.

use std::collections::BTreeSet;

use crate::common;
use crate::common::player;
use boxhop::check::playtest::{EASY_WINDOW_TICKS, Slack, playtest};
use boxhop::check::{Options, Target, check};
use boxhop::format::built_in_levels;
use boxhop::format::saves::{Preferences, Progress, SaveDocument};
use boxhop::rules::Level;
use boxhop::screens::{App, AppEvent, Campaign, CampaignLevel};
use boxhop::{Buttons, GameState, Status, kinds, step_with};

const FIRST_RELEASE_LEVEL_COUNT: usize = 15;

fn campaign() -> Campaign {
    Campaign::built_in(&kinds::built_in()).unwrap()
}

/// Calls `work` on each level of the campaign, each on its own thread, and returns the levels with their results in order.
fn for_each_level_in_parallel<T: Send>(work: impl Fn(&CampaignLevel) -> T + Sync) -> Vec<(CampaignLevel, T)> {
    let levels = campaign().levels;
    let results: Vec<T> = std::thread::scope(|scope| {
        let threads: Vec<_> = levels.iter().map(|entry| scope.spawn(|| work(entry))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    levels.into_iter().zip(results).collect()
}

/// Searches for a run to `target` that holds its buttons for 8 ticks, as a person can. Fails with the reason if there is none.
fn reach_by_hand(start: &GameState, target: Target) -> Result<(), String> {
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
fn each_level_outside_the_campaign_can_be_won_with_buttons_held_for_eight_ticks() {
    // The campaign's levels are covered by the test of their ghosts.
    for (name, text) in
        built_in_levels().iter().filter(|(name, _)| ["playground", "heavy", "floaty", "tight"].contains(name))
    {
        assert_eq!(reach_by_hand(&boxhop::start(text).unwrap(), Target::Win), Ok(()), "{name}");
    }
}

/// These replays also pin the rules: their checksums were written by a release build.
#[test]
fn the_ghost_of_each_level_still_wins_and_matches_its_checksums() {
    for entry in campaign().levels {
        let playback = entry.ghost.play(entry.level, |_| {});
        assert_eq!(playback.report, [""; 0], "{}: run scripts/ghosts after changing a level", entry.key);
        assert_eq!(
            (playback.end.status(), playback.end.deaths(), entry.ghost.is_complete()),
            (Status::Won, 0, true),
            "{}",
            entry.key
        );
        let holds: Vec<u32> = entry.ghost.tape.runs().map(|(_, ticks)| ticks).collect();
        assert!(holds[..holds.len() - 1].iter().all(|&ticks| ticks >= 8), "{}", entry.key);
    }
}

#[test]
fn every_start_and_checkpoint_is_a_safe_place_to_rest() {
    let mut starts: Vec<(String, GameState)> =
        built_in_levels().iter().map(|&(name, text)| (name.to_owned(), boxhop::start(text).unwrap())).collect();
    // The campaign's last level is a map, so it isn't among the built-in text levels.
    let map = campaign().levels.pop().unwrap();
    starts.push((map.key, GameState::new(map.level)));

    let mut deadly_places = Vec::new();
    for (name, start) in starts {
        for feet in start.of_kind("checkpoint").chain([start.guy()]).map(|entity| entity.body().feet()) {
            let resting = GameState::starting_at(start.level().clone(), feet);
            let after_20_seconds = (0..1200).fold(resting, |state, _| step_with(&state, Buttons::NONE));
            if after_20_seconds.deaths() > 0 {
                deadly_places.push(format!("{name} {}", boxhop::rules::cell_of(feet)));
            }
        }
    }
    assert_eq!(deadly_places, [""; 0]);
}

#[test]
fn every_level_has_at_least_two_coins_and_the_player_can_get_each() {
    let results = for_each_level_in_parallel(|entry| {
        let start = GameState::new(entry.level.clone());
        assert!(start.level().coins() >= 2, "{}", entry.key);
        let mut failures = Vec::new();
        for coin in start.of_kind("coin") {
            if let Err(reason) = reach_by_hand(&start, Target::Entity(coin.id)) {
                failures.push(format!("{}: {reason}", entry.key));
            }
        }
        failures
    });
    let failures: Vec<String> = results.into_iter().flat_map(|(_, failures)| failures).collect();
    assert_eq!(failures, [""; 0]);
}

#[test]
fn the_direct_routes_collect_too_few_coins_to_open_the_last_world() {
    let game = campaign();
    let coins_taken: usize =
        game.levels.iter().map(|entry| entry.ghost.play(entry.level.clone(), |_| {}).end.coins()).sum();
    assert!(coins_taken <= 3 && coins_taken < game.outline.worlds[3].coins as usize, "{coins_taken}");
}

#[test]
fn playtest_finds_no_mistakes_and_each_of_the_first_three_worlds_has_less_slack_than_the_one_before() {
    let level_slacks = for_each_level_in_parallel(|entry| {
        let found = playtest(&entry.level, &Options::states(4_000_000)).unwrap();
        let findings: Vec<String> = found.findings.iter().map(ToString::to_string).collect();
        assert_eq!(findings, [""; 0], "{}", entry.key);
        assert!(found.complete && found.route.is_some(), "{}", entry.key);
        assert_eq!(entry.level.spec().needs.is_empty(), entry.key == "first-steps", "{}", entry.key);
        match found.slack.unwrap() {
            Slack::Tight(ticks, _) => ticks,
            Slack::Easy => EASY_WINDOW_TICKS + 1,
        }
    });

    let mut final_level_slacks = Vec::new();
    let mut mean_slacks = Vec::new();
    // The fourth world is one level of exploring, which isn't meant to be the hardest.
    for world in 0..3 {
        let slacks: Vec<u32> =
            level_slacks.iter().filter(|(entry, _)| entry.world == world).map(|&(_, slack)| slack).collect();
        assert_eq!(slacks.iter().min(), slacks.last(), "world {world} should end with its hardest level: {slacks:?}");
        final_level_slacks.push(slacks[slacks.len() - 1]);
        mean_slacks.push(f64::from(slacks.iter().sum::<u32>()) / slacks.len() as f64);
    }
    assert!(final_level_slacks[0] >= 10 && final_level_slacks[2] >= 5, "{final_level_slacks:?}");
    assert!(final_level_slacks.is_sorted_by(|earlier, later| earlier > later), "{final_level_slacks:?}");
    assert!(mean_slacks.is_sorted_by(|earlier, later| earlier > later), "{mean_slacks:?}");
}

#[test]
fn each_ghost_of_the_first_release_reports_that_its_level_has_changed() {
    for entry in &campaign().levels[..FIRST_RELEASE_LEVEL_COUNT] {
        let ghost = format!("{}/tests/stored/v1/campaign/{}.replay", env!("CARGO_MANIFEST_DIR"), entry.key);
        let ran = common::Ran::from(common::Home::new().command("replay --headless").arg(ghost).output().unwrap());
        assert!(ran.code == Some(1) && ran.err.contains("the level has changed since this was recorded"), "{ran:?}");
    }
}

#[test]
fn a_player_who_finished_the_first_release_keeps_every_win() {
    let mut game = campaign();
    let mut stored = String::from("version = 1\n");
    for entry in &game.levels[..FIRST_RELEASE_LEVEL_COUNT] {
        stored += &format!("[won.{}]\ncoins = 6\ndeaths = 0\nassisted = false\n", entry.key);
    }
    game.progress = SaveDocument::<Progress>::parse(&stored).unwrap().value;
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(game.into()));
    let mut player = player::Player { model: Some(app) };
    player.click("Play").sees("< Roots >").sees("> Roots -");
    for _ in 0..3 {
        assert_eq!(player.click("Next world").text().matches(" won ").count(), 5);
    }
}

#[test]
fn running_right_and_jumping_in_a_fixed_rhythm_wins_only_the_first_level() {
    // A rhythm is a period in ticks, and how many of those ticks the jump button is held for.
    let mut rhythms = vec![(1, 0), (1, 1)];
    for period in (2..70).step_by(3) {
        rhythms.extend([(period, 1), (period, period / 2), (period, period - 1)]);
    }
    let wins = |start: &GameState, period: u32, held: u32| {
        let buttons = |tick: u32| if tick % period < held { Buttons::RIGHT | Buttons::JUMP } else { Buttons::RIGHT };
        (0..7200).fold(start.clone(), |state, tick| step_with(&state, buttons(tick))).status() == Status::Won
    };
    for (index, entry) in campaign().levels.into_iter().enumerate() {
        let start = GameState::new(entry.level);
        assert_eq!(rhythms.iter().any(|&(period, held)| wins(&start, period, held)), index == 0, "{}", entry.key);
    }
}

/// Returns the names of the kinds of entity and terrain that `level` uses.
fn kinds_in(level: &Level) -> BTreeSet<String> {
    level.spec().things.iter().chain(&level.spec().materials).map(|thing| thing.kind.clone()).collect()
}

/// Returns the text of the built-in level called `name`.
fn built_in_text(name: &str) -> &'static str {
    built_in_levels().iter().find_map(|&(level_name, text)| (level_name == name).then_some(text)).unwrap()
}

#[test]
fn the_playground_and_the_workshop_together_have_every_kind_in_rust() {
    let kinds_in_built_in = |name| kinds_in(boxhop::start(built_in_text(name)).unwrap().level());
    assert_eq!(&kinds_in_built_in("playground") | &kinds_in_built_in("workshop"), kinds_in_rust());
}

#[test]
fn the_campaign_uses_every_kind_in_rust() {
    let used: BTreeSet<String> = campaign().levels.iter().flat_map(|entry| kinds_in(&entry.level)).collect();
    assert_eq!(used, kinds_in_rust());
}

/// Returns the names of the built-in kinds that aren't written as tables.
fn kinds_in_rust() -> BTreeSet<String> {
    kinds::built_in().placeable().filter(|kind| !kind.is_table()).map(|kind| kind.name().into()).collect()
}

#[test]
fn the_workshop_cannot_be_won_if_any_one_of_its_entities_is_removed() {
    let (settings, grid) = built_in_text("workshop").rsplit_once("+++").unwrap();
    let is_won = |grid: &str| {
        let start = boxhop::start(&format!("{settings}+++{grid}")).unwrap();
        check(&start, &Options { hold: 8, ..Options::states(30_000) }).unwrap().tape().is_some()
    };
    assert!(is_won(grid) && !is_won(&grid.replace('>', "#")));
    for glyph in "sX_SOTK~o12r34".chars() {
        assert!(!is_won(&grid.replace(glyph, ".")), "{glyph}");
    }
}

#[test]
fn each_world_has_its_own_palette_moves_and_tune() {
    let game = campaign();
    let world_and_moves =
        |entry: &CampaignLevel| (entry.world, entry.level.spec().tuning.wall_jump, entry.level.spec().tuning.dash);
    // Each entry is a world, whether it has the wall jump, and whether it has the dash.
    let moves = [(0, false, false), (1, true, false), (2, true, true), (3, false, false)];
    assert_eq!(BTreeSet::from_iter(game.levels.iter().map(world_and_moves)), moves.into());
    let skies =
        BTreeSet::from_iter(game.levels.iter().map(|entry| format!("{:?}", entry.level.spec().look.palette.sky)));
    assert!(skies.len() == 4 && game.outline.worlds.iter().all(|world| world.music.is_some()));
}
