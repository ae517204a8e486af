//! Long play: no panic, and no growth in memory beyond the rewind history.
//!
//! `BOXHOP_ENDURANCE_MINUTES=600 cargo test --release --test endurance -- --nocapture` plays for ten hours.

use std::collections::BTreeSet;
use std::sync::Mutex;

use boxhop::engine::{Input, Key, Medium, Model, PadButton, Viewport};
use boxhop::format::built_in_levels;
use boxhop::format::saves::{Preferences, Record};
use boxhop::glam::vec2;
use boxhop::screens::{App, Campaign, News, history};
use boxhop::{Buttons, kinds, step_with};
use peak_alloc::PeakAlloc;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;
/// The tests share the allocator, so they take turns.
static TURN: Mutex<()> = Mutex::new(());

const MINUTE: u32 = 3600;

#[test]
fn random_input_through_the_screens_with_rewinds_and_reloads() {
    let _turn = TURN.lock();
    let minutes: u32 = std::env::var("BOXHOP_ENDURANCE_MINUTES").map_or(60, |minutes| minutes.parse().unwrap());
    let mut generator = Pcg32::seed_from_u64(1);
    let mut below = |limit: usize| generator.next_u32() as usize % limit;
    let mut campaign = Campaign::build(&kinds::built_in()).unwrap();
    campaign.progress.won.extend(
        campaign.courses.iter().map(|course| (course.key.clone(), Record { coins: 0, deaths: 0, assisted: false })),
    );
    let mut app = App::new(Preferences::default());
    app.hear(News::Loaded(Box::new(campaign)));

    let levels: Vec<&str> =
        built_in_levels().iter().map(|level| level.1).chain(["^@G\n###", "@?", "G\n.\n@\n^"]).collect();
    let play =
        [Key::Left, Key::Right, Key::Right, Key::Up, Key::Down, Key::Space, Key::Char('x'), Key::Pad(PadButton::South)];
    let rare = [
        Key::Escape,
        Key::Escape,
        Key::Enter,
        Key::Char('r'),
        Key::Char('.'),
        Key::Char(','),
        Key::Mouse,
        Key::Function(3),
        Key::Backspace,
    ];
    let (mut viewport, mut screens, mut floors) = (Viewport::WINDOW, BTreeSet::new(), Vec::new());
    for tick in 0..minutes * MINUTE {
        let key = if below(if app.screen() == "playing" { 25 } else { 3 }) == 0 {
            rare[below(rare.len())]
        } else {
            play[below(8)]
        };
        match below(6000) {
            0..400 => app = app.handle(Input::Press(key)),
            400..1200 => app = app.handle(Input::Release(key)).handle(Input::Release(rare[below(rare.len())])),
            1200..1230 => {
                app = app.handle(Input::MouseMoved(viewport.size * vec2(below(100) as f32, below(100) as f32) / 100.0))
            }
            1230 => app = app.handle(Input::Interrupted),
            1231 => app = app.handle(Input::KeyReleases(below(3) > 0)),
            1232..1236 => {
                app.hear(News::Reloaded(boxhop::start(levels[below(levels.len())]).map(|start| start.level().clone())))
            }
            1236 => {
                let medium = [Medium::Pixels, Medium::Blocks, Medium::Glyphs][below(3)];
                viewport = Viewport { size: vec2(8.0 + below(1200) as f32, 16.0 + below(700) as f32), medium };
                app = app.handle(Input::Resized(viewport));
            }
            _ => {}
        }
        app = app.step(1.0 / 60.0);
        screens.insert(app.screen());
        _ = (app.take_effects(), app.take_requests(), (tick % 20 == 0).then(|| app.view(viewport, 0.5)));
        if tick % (minutes * MINUTE / 10) == 0 {
            floors.push(usize::MAX);
        }
        floors.last_mut().into_iter().for_each(|least| *least = MEMORY.current_usage().min(*least));
    }
    println!("screens {screens:?}; the least bytes held in each tenth of the time {floors:?}");
    assert!(screens.len() >= 7, "{screens:?}");
    // Each sound is kept once it has been heard, and some take long to come by.
    assert!(floors[9] < floors[4] + 300_000, "{floors:?}");
}

/// The most that is held while `level` is played for `ticks` with its history kept, and the coins taken.
fn peak_of_history(level: &str, ticks: u32) -> (usize, usize) {
    let mut state = boxhop::start(level).unwrap();
    MEMORY.reset_peak_usage();
    let (before, mut history) = (MEMORY.current_usage(), history(&state));
    let mut halfway = None;
    for tick in 0..ticks {
        // The worst case for the tape: the buttons change on every tick.
        let buttons = if tick % 400 < 6 { Buttons::RIGHT } else { Buttons::from_bits(4 * (tick % 2) as u8) };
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
