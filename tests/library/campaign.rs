//! Every built-in level can be won by hand, and is worth playing.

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

fn campaign() -> Campaign {
    Campaign::built_in(&kinds::built_in()).unwrap()
}

/// What `work` makes of each level of the campaign, in order.
fn of_each<T: Send>(work: impl Fn(&CampaignLevel) -> T + Sync) -> Vec<(CampaignLevel, T)> {
    let (courses, work) = (campaign().levels, &work);
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(courses.iter().map(|course| scope.spawn(move || (course.clone(), work(course)))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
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
    // The campaign's kept replays show it for the rest.
    for (name, text) in
        built_in_levels().iter().filter(|(name, _)| ["playground", "heavy", "floaty", "tight"].contains(name))
    {
        assert_eq!(reachable(&boxhop::start(text).unwrap(), Target::Win), Ok(()), "{name}");
    }
}

/// These replays also pin the rules: their checksums were written by a release build.
#[test]
fn the_kept_replay_of_each_level_still_wins_and_is_the_same_run() {
    for course in campaign().levels {
        let playback = course.ghost.play(course.level, |_| {});
        assert_eq!(playback.report, [""; 0], "{}: run scripts/ghosts after changing a level", course.key);
        assert_eq!(
            (playback.end.status(), playback.end.deaths(), course.ghost.is_complete()),
            (Status::Won, 0, true),
            "{}",
            course.key
        );
        let holds: Vec<u32> = course.ghost.tape.runs().map(|(_, ticks)| ticks).collect();
        assert!(holds[..holds.len() - 1].iter().all(|&ticks| ticks >= 8), "{}", course.key);
    }
}

#[test]
fn every_start_and_checkpoint_is_a_safe_place_to_rest() {
    let mut deadly = Vec::new();
    let texts = built_in_levels().iter().map(|&(name, text)| (name.to_owned(), boxhop::start(text).unwrap()));
    for (name, start) in texts.chain(campaign().levels.pop().map(|map| (map.key, GameState::new(map.level)))) {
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
    let missing = of_each(|course| {
        let start = GameState::new(course.level.clone());
        assert!(start.level().coins() >= 2, "{}", course.key);
        let why_not = |coin: &boxhop::Entity| reachable(&start, Target::Entity(coin.id)).err();
        Vec::from_iter(start.of_kind("coin").filter_map(why_not).map(|reason| format!("{}: {reason}", course.key)))
    });
    assert_eq!(Vec::from_iter(missing.into_iter().flat_map(|it| it.1)), [""; 0]);
}

#[test]
fn coins_lie_off_the_route_and_open_the_last_world() {
    let (game, mut taken) = (campaign(), 0);
    game.levels.iter().for_each(|course| taken += course.ghost.play(course.level.clone(), |_| {}).end.coins());
    assert!(taken <= 3 && taken < game.outline.worlds[3].coins as usize, "{taken}");
}

#[test]
fn playtest_finds_nothing_wrong_and_the_game_gets_harder() {
    let slacks = of_each(|course| {
        let found = playtest(&course.level, &Options::states(4_000_000)).unwrap();
        let wrong = Vec::from_iter(found.findings.iter().map(|it| &it.text));
        assert_eq!((found.complete, wrong, found.route.is_some()), (true, Vec::new(), true), "{}", course.key);
        assert_eq!(course.level.spec().needs.is_empty(), course.key == "first-steps", "{}", course.key);
        if let Slack::Tight(ticks, _) = found.slack.unwrap() { ticks } else { EASY_WINDOW_TICKS + 1 }
    });
    let world = |number| Vec::from_iter(slacks.iter().filter(|(course, _)| course.world == number).map(|it| it.1));
    let worlds = [0, 1, 2, 3].map(world);
    let exams = worlds.each_ref().map(|slacks| slacks[slacks.len() - 1]);
    let means = worlds.each_ref().map(|slacks| slacks.iter().sum::<u32>() / slacks.len() as u32);
    assert!(worlds.iter().zip(&exams).all(|(slacks, exam)| slacks.iter().min() == Some(exam)), "{worlds:?}");
    assert!(exams[0] >= 10 && exams[3] >= 5, "{worlds:?}");
    assert!([exams, means].iter().all(|slacks| slacks.is_sorted_by(|one, next| one > next)), "{worlds:?}");
}

#[test]
fn one_who_finished_the_first_release_keeps_it_all_and_an_old_run_says_that_its_level_has_changed() {
    let (mut game, mut stored) = (campaign(), String::from("version = 1\n"));
    for course in &game.levels[..15] {
        stored += &format!("[won.{}]\ncoins = 6\ndeaths = 0\nassisted = false\n", course.key);
        let ghost = format!("{}/tests/stored/v1/campaign/{}.replay", env!("CARGO_MANIFEST_DIR"), course.key);
        let ran = common::Ran::from(common::Home::new().command("replay --headless").arg(ghost).output().unwrap());
        assert!(ran.code == Some(1) && ran.err.contains("the level has changed since this was recorded"), "{ran:?}");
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
    for (index, course) in campaign().levels.into_iter().enumerate() {
        let start = GameState::new(course.level);
        assert_eq!(rhythms().any(|rhythm| wins(&start, rhythm)), index == 0, "{}", course.key);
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
fn the_campaign_uses_every_kind() {
    let used: BTreeSet<String> = campaign().levels.iter().flat_map(|course| kinds_in(&course.level)).collect();
    let kinds = kinds::built_in();
    assert_eq!(Vec::from_iter(kinds.placeable().map(|kind| kind.name()).filter(|it| !used.contains(*it))), [""; 0]);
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
fn each_world_has_its_own_palette_moves_and_tune() {
    let game = campaign();
    let of =
        |course: &CampaignLevel| (course.world, course.level.spec().tuning.wall_jump, course.level.spec().tuning.dash);
    let moves = [(0, false, false), (1, true, false), (2, true, true), (3, false, false)];
    assert_eq!(BTreeSet::from_iter(game.levels.iter().map(of)), moves.into());
    let skies =
        BTreeSet::from_iter(game.levels.iter().map(|course| format!("{:?}", course.level.spec().look.palette.sky)));
    assert!(skies.len() == 4 && game.outline.worlds.iter().all(|world| world.music.is_some()));
}
