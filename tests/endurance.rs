//! Long play: no panic, and no growth in memory beyond the rewind history, one copy of each sound, and a best run
//! for each version of a level that was won.
//!
//! `BOXHOP_ENDURANCE_MINUTES=600 cargo test --test endurance -- --nocapture` plays for ten hours.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use Key::{Backspace, Char, Down, Enter, Escape, Function, Left, Mouse, Right, Space, Tab, Up};
use boxhop::check::playtest::{Playtest, playtest};
use boxhop::check::{Options, Verdict};
use boxhop::engine::{Effect, Input, Key, Medium, Model, PadButton, Viewport};
use boxhop::format::saves::{Preferences, WinRecord};
use boxhop::format::{Bundle, Files, LevelName, built_in_levels};
use boxhop::glam::vec2;
use boxhop::rules::{Level, cell_of};
use boxhop::screens::{App, AppEvent, Campaign, Request, SearchUpdate, rewind_history};
use boxhop::{Buttons, GameState, kinds, step_with};
use common::{dice::Dice, rooms};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;
/// The tests share the allocator, so they take turns.
static TURN: Mutex<()> = Mutex::new(());

const MINUTE: u32 = 3600;
const PLAY: [Key; 8] = [Left, Right, Right, Up, Down, Space, Char('x'), Key::Pad(PadButton::South)];
const RARE: [Key; 10] = [Escape, Escape, Enter, Char('r'), Char('r'), Char('.'), Char(','), Mouse, Backspace, Tab];

/// All the moves, within a few steps.
const MOVES: (&str, &str) = (
    "[tuning]\ndash = true\ndash_directions = 8\nair_jumps = 1\n[legend]\nX = 'crate'\n'~' = 'water'\nS = 'spring'\n\
     O = { kind = 'portal', to = [9, 0] }\nP = { kind = 'power', wall_jump = true }",
    "................. ................. O.X.@.P....C...SG ########~~####### ########~~####### #################",
);
const MAP: [rooms::Room; 2] = [("West", [0, 0], "...... @.o.X. ######"), ("East", [6, 0], "...... .e.!.G ###^##")];

/// What a designer saves, each with what the playtester makes of it.
fn drafts(campaign: &Campaign) -> Vec<(Arc<Level>, Option<Playtest>)> {
    let tested = |text: &str, states| {
        let level = boxhop::start(text).unwrap().level().clone();
        (level.clone(), playtest(&level, &Options::states(states)).ok())
    };
    let pit = format!("......\n@....G\n{}######", "##..##\n".repeat(4));
    // Its ghost stands in for a long search, so that F7 goes from room to room.
    let roots = campaign.levels.last().unwrap();
    let mut found = playtest(&roots.level, &Options::states(1)).unwrap();
    found.report.verdict = Verdict::Beatable(roots.ghost.tape.clone());
    let favourites =
        [(roots.level.clone(), Some(found)), tested(&common::text(MOVES.0, MOVES.1), 20_000), tested(&pit, 100_000)];
    let others = built_in_levels().iter().map(|level| level.1).chain(["^@G\n###", "G\n.\n@\n^"]);
    let others = others.map(|text| (boxhop::start(text).unwrap().level().clone(), None));
    favourites.into_iter().cycle().take(30).chain(others).collect()
}

/// Makes the change that the roles view asks for, in the `legend` of a map in memory.
fn serve(app: &mut App, legend: &mut Option<String>) {
    for request in app.take_requests() {
        let Request::ReadRoleMap(change) = request else { continue };
        let is_saved = change.map(|change| *legend = change.after).is_some();
        let map = [("map.ldtk", rooms::project(&MAP).to_string().into_bytes())].into_iter();
        let mut files = Files::from_bundle(Bundle::from_iter(
            map.chain(legend.clone().map(|it| ("map.legend.toml", it.into_bytes()))),
        ));
        let (name, kinds) = (LevelName::new("map.ldtk"), kinds::built_in());
        app.handle_event(AppEvent::RoleMapRead(name.role_map(&kinds, &mut files).map(Box::new)));
        if is_saved {
            app.handle_event(AppEvent::LevelReloaded(name.load(&kinds, &mut files)));
        }
    }
}

fn room(state: &GameState) -> Option<&str> {
    let terrain = state.level().terrain();
    Some(&terrain.rooms()[terrain.room_at(cell_of(state.guy().body().centre()))?].name)
}

/// Plays at random, and notes the screens, rooms and cues that it has `seen`. Gives the least growth in memory in each
/// tenth of the time, not counting the sounds: each is kept once it has been heard.
fn endure(
    mut app: App,
    ticks: u32,
    drafts: &[(Arc<Level>, Option<Playtest>)],
    seen: &mut BTreeSet<String>,
) -> [usize; 10] {
    let (mut dice, kinds, before) = (Dice::new(1), kinds::built_in(), MEMORY.current_usage());
    let (mut viewport, mut legend, mut sounds, mut floors) =
        (Viewport::WINDOW, None, BTreeMap::new(), [usize::MAX; 10]);
    let mut sound_bytes = 0;
    for tick in 0..ticks {
        let keys = if dice.below(if app.screen_name() == "playing" { 25 } else { 3 }) == 0 { &RARE[..] } else { &PLAY };
        match dice.below(6000) {
            0..400 => app = app.handle(Input::Press(dice.pick(keys))),
            400..1200 => app = app.handle(Input::Release(dice.pick(keys))).handle(Input::Release(dice.pick(&RARE))),
            1200..1230 => {
                app = app.handle(Input::MouseMoved(
                    viewport.size * vec2(dice.below(100) as f32, dice.below(100) as f32) / 100.0,
                ))
            }
            1230..1245 => app = app.handle(Input::Press(Function(dice.pick(&[1, 2, 3, 4, 5, 6, 6, 7, 7, 7])))),
            1245 => app = app.handle(Input::Interrupted),
            1246 => app = app.handle(Input::ReportsKeyReleases(dice.below(3) > 0)),
            1247 => {
                let medium = dice.pick(&[Medium::Pixels, Medium::Blocks, Medium::Glyphs]);
                viewport =
                    Viewport { size: vec2(8.0 + dice.below(1200) as f32, 16.0 + dice.below(700) as f32), medium };
                app = app.handle(Input::Resized(viewport));
            }
            1248 => app.handle_event(AppEvent::LevelReloaded(boxhop::start("@?").map(|start| start.level().clone()))),
            1249..1252 => {
                let (draft, found) = &drafts[dice.below(drafts.len())];
                let level = Level::build(draft.spec().clone(), &kinds).unwrap();
                app.handle_event(AppEvent::LevelReloaded(Ok(level.clone())));
                found.iter().for_each(|it| {
                    app.handle_event(AppEvent::Search(
                        level.clone(),
                        SearchUpdate::PlaytestFinished(Ok(it.clone().into())),
                    ))
                });
            }
            1252 => {
                let Some(state) = app.state() else { continue };
                seen.extend(room(state).map(|room| format!("a save in {room}")));
                let mut spec = state.level().spec().clone();
                spec.tuning.wall_jump ^= dice.below(2) == 0;
                app.handle_event(AppEvent::LevelReloaded(Level::build(spec, &kinds)));
            }
            // A legend that is edited elsewhere ends the list of undos, which has an entry for each correction.
            1253 => legend = None,
            _ => {}
        }
        let last = app.state().cloned();
        app = app.step(1.0 / 60.0);
        seen.insert(app.screen_name().into());
        if let Some((last, now)) = last.as_ref().zip(app.state()) {
            seen.extend(room(now).map(String::from));
            seen.extend((now.tick() < last.tick() && room(now) != room(last)).then(|| "a rewind over a seam".into()));
            seen.extend(now.cues_since(last).iter().map(|(cue, _)| format!("{cue:?}")));
        }
        for effect in app.take_effects() {
            match effect {
                // Held here too, so that a sound that was made twice would have two addresses.
                Effect::Sound(samples, _) if sounds.insert(samples.as_ptr().addr(), samples.clone()).is_none() => {
                    sound_bytes += size_of_val(&*samples)
                }
                Effect::MusicNote(..) => _ = seen.insert("music".into()),
                _ => {}
            }
        }
        serve(&mut app, &mut legend);
        if tick % 20 == 0 {
            app.view(viewport, 0.5);
            let floor = &mut floors[(u64::from(tick) * 10 / u64::from(ticks)) as usize];
            *floor = MEMORY.current_usage().saturating_sub(before + sound_bytes).min(*floor);
        }
    }
    println!("{} sounds take {sound_bytes} bytes; the least of the rest in each tenth is {floors:?}", sounds.len());
    assert!(sounds.len() < 60, "sounds are made again");
    floors
}

#[test]
fn random_input_through_the_screens_with_rewinds_and_reloads() {
    let _turn = TURN.lock();
    let minutes: u32 = std::env::var("BOXHOP_ENDURANCE_MINUTES").map_or(60, |minutes| minutes.parse().unwrap());
    let mut campaign = Campaign::built_in(&kinds::built_in()).unwrap();
    let won = |key: &String| (key.clone(), WinRecord { coins: 0, deaths: 0, assisted: false });
    campaign.progress.won.extend(campaign.levels.iter().map(|course| won(&course.key)));
    let (drafts, mut player, mut seen) = (drafts(&campaign), App::new(Preferences::default()), BTreeSet::new());
    player.handle_event(AppEvent::CampaignLoaded(Box::new(campaign)));
    // In a page, no key quits.
    let designer =
        App::for_level(Preferences::default(), LevelName::new("map.ldtk"), rooms::joined("", &MAP), None).in_browser();

    let all = [player, designer].map(|app| endure(app, minutes * MINUTE / 2, &drafts, &mut seen));
    println!("{seen:?}");
    let wanted = "title, select, settings, controls, playing, paused, won, roles, tour, music, \
                  air jump, dash, power, scrape, warp, stroke, well, cellar, crypt, a rewind over a seam, a save in crypt";
    assert_eq!(wanted.split(", ").find(|&it| !seen.contains(it)), None);
    assert!(all.as_flattened().iter().all(|&bytes| bytes < 100_000), "{all:?}");
}

/// The most that is held while `level` is played for `ticks` with its history kept, and the coins taken.
fn peak_of_history(level: &str, ticks: u32) -> (usize, usize) {
    let mut state = boxhop::start(level).unwrap();
    MEMORY.reset_peak_usage();
    let (before, mut history) = (MEMORY.current_usage(), rewind_history(&state));
    let mut halfway = None;
    for tick in 0..ticks {
        // The worst case for the tape: the buttons change on every tick.
        let buttons = if tick % 400 < 6 { Buttons::RIGHT } else { Buttons::from_bits_retain(4 * (tick % 2) as u8) };
        state = step_with(&state, buttons);
        history.record(buttons, &state);
        halfway = halfway.or_else(|| (state.tick() == ticks / 2 + 7).then(|| state.checksum()));
    }
    assert_eq!(Some(history.rewind_to(ticks / 2 + 7).checksum()), halfway);
    (MEMORY.peak_usage() - before, state.coins())
}

#[test]
fn an_hour_with_50_moving_things_and_500_coins_takes_under_10_mb_and_a_huge_level_is_bounded() {
    let _turn = TURN.lock();
    let level = |walkers: usize| {
        format!("{}\n{}\n@{}\n{}", "e.".repeat(walkers), "##".repeat(walkers), "o".repeat(500), "#".repeat(700))
    };
    let (bytes, coins) = peak_of_history(&level(50), 60 * MINUTE);
    println!("an hour: {bytes} bytes");
    assert!(bytes < 10_000_000 && coins == 500, "{bytes} bytes, {coins} coins");
    let (bytes, _) = peak_of_history(&level(1000), 5 * MINUTE);
    assert!(bytes < 12_000_000, "{bytes}");
}
