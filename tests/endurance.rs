//! Long play causes no panic, and memory grows only by the rewind history, one copy of each sound, and a best run for
//! each version of a level that was won.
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
use boxhop::format::{LevelName, built_in_levels};
use boxhop::glam::vec2;
use boxhop::rules::{Kinds, Level, cell_of};
use boxhop::screens::{App, AppEvent, Campaign, SearchUpdate, rewind_history};
use boxhop::{Buttons, GameState, kinds, step_with};
use common::{dice::Dice, rooms};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;
/// The tests measure the same allocator, so each holds this lock while it runs.
static ALLOCATOR_LOCK: Mutex<()> = Mutex::new(());

const TICKS_PER_MINUTE: u32 = 3600;
/// The keys that move the player.
const PLAY_KEYS: [Key; 8] = [Left, Right, Right, Up, Down, Space, Char('x'), Key::Pad(PadButton::South)];
/// The keys that work menus, rewind and restart. They are pressed seldom during play.
const MENU_KEYS: [Key; 10] = [Escape, Escape, Enter, Char('r'), Char('r'), Char('.'), Char(','), Mouse, Backspace, Tab];

/// The settings and the grid of a level that uses every move within a few steps.
const ALL_MOVES_SETTINGS: &str = "[tuning]\ndash = true\ndash_directions = 8\nair_jumps = 1\n\
                                  [legend]\nX = 'crate'\n'~' = 'water'\nS = 'spring'\n\
                                  O = { kind = 'portal', to = [9, 0] }\nP = { kind = 'power', wall_jump = true }";
const ALL_MOVES_GRID: &str =
    "................. ................. O.X.@.P....C...SG ########~~####### ########~~####### #################";
/// The rooms of the map that the designer has open.
const MAP: [rooms::Room; 2] = [("West", [0, 0], "...... @.o.X. ######"), ("East", [6, 0], "...... .e.!.G ###^##")];

/// A version of a level that a designer saves, with the playtester's report on it if there is one.
#[derive(Clone)]
struct Draft {
    level: Arc<Level>,
    playtest: Option<Playtest>,
}

impl Draft {
    /// Makes a draft of the text level `text`, with no report.
    fn untested(text: &str) -> Self {
        Self { level: boxhop::start(text).unwrap().level().clone(), playtest: None }
    }

    /// Makes a draft of the text level `text`, and playtests it with a budget of `states`.
    fn tested(text: &str, states: u64) -> Self {
        let Self { level, .. } = Self::untested(text);
        Self { playtest: playtest(&level, &Options::states(states)).ok(), level }
    }
}

/// Returns the drafts that a random save picks from. The three that have reports are listed ten times each.
fn drafts(campaign: &Campaign) -> Vec<Draft> {
    // The last level has several rooms. Its ghost stands in for a long search, so that F7 goes from room to room.
    let last_level = campaign.levels.last().unwrap();
    let mut report_with_win = playtest(&last_level.level, &Options::states(1)).unwrap();
    report_with_win.report.verdict = Verdict::Beatable(last_level.ghost.tape.clone());
    let with_a_trap = format!("......\n@....G\n{}######", "##..##\n".repeat(4));
    let with_reports = [
        Draft { level: last_level.level.clone(), playtest: Some(report_with_win) },
        Draft::tested(&common::text(ALL_MOVES_SETTINGS, ALL_MOVES_GRID), 20_000),
        Draft::tested(&with_a_trap, 100_000),
    ];

    let mut drafts: Vec<Draft> = with_reports.into_iter().cycle().take(30).collect();
    for (_, text) in built_in_levels() {
        drafts.push(Draft::untested(text));
    }
    drafts.extend([Draft::untested("^@G\n###"), Draft::untested("G\n.\n@\n^")]);
    drafts
}

/// Returns the name of the room that the player is in, if the level has several.
fn room_name(state: &GameState) -> Option<&str> {
    let terrain = state.level().terrain();
    let index = terrain.room_at(cell_of(state.guy().body().centre()))?;
    Some(&terrain.rooms()[index].name)
}

/// Stands in for a user and a frontend: it does random things to an [`App`], and records what it sees.
struct RandomUser<'a> {
    dice: Dice,
    kinds: Kinds,
    drafts: &'a [Draft],
    viewport: Viewport,
    /// Each sound that has been played, by its address. Holding them means that a sound made twice has two addresses.
    sounds: BTreeMap<usize, Arc<[f32]>>,
    /// The names of the screens, rooms and cues that have come up.
    seen: &'a mut BTreeSet<String>,
}

impl RandomUser<'_> {
    /// Does at most one random thing to `app`: mostly nothing, often a press or a release of a key, and rarely anything
    /// else that a frontend can report. Returns the app, and whether a tick should follow.
    fn act(&mut self, mut app: App) -> (App, bool) {
        let dice = &mut self.dice;
        let menu_key_odds = if app.screen_name() == "playing" { 25 } else { 3 };
        let keys = if dice.below(menu_key_odds) == 0 { &MENU_KEYS[..] } else { &PLAY_KEYS };
        match dice.below(6000) {
            0..400 => app = app.handle(Input::Press(dice.pick(keys))),
            400..1200 => {
                app = app.handle(Input::Release(dice.pick(keys)));
                app = app.handle(Input::Release(dice.pick(&MENU_KEYS)));
            }
            1200..1230 => {
                let percent = vec2(dice.below(100) as f32, dice.below(100) as f32);
                app = app.handle(Input::MouseMoved(self.viewport.size * percent / 100.0));
            }
            1230..1245 => app = app.handle(Input::Press(Function(dice.pick(&[1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8])))),
            1245 => app = app.handle(Input::Interrupted),
            1246 => app = app.handle(Input::ReportsKeyReleases(dice.below(3) > 0)),
            1247 => {
                let medium = dice.pick(&[Medium::Pixels, Medium::Blocks, Medium::Glyphs]);
                let size = vec2(8.0 + dice.below(1200) as f32, 16.0 + dice.below(700) as f32);
                self.viewport = Viewport { size, medium };
                app = app.handle(Input::Resized(self.viewport));
            }
            1248 => {
                let with_a_mistake = boxhop::start("@?").map(|start| start.level().clone());
                app.handle_event(AppEvent::LevelReloaded(with_a_mistake));
            }
            1249..1252 => self.save_a_draft(&mut app),
            1252 if app.state().is_none() => return (app, false),
            1252 => self.save_the_present_level(&mut app),
            _ => {}
        }
        (app, true)
    }

    /// Tells `app` that its level has been saved as a random draft, and gives it that draft's report.
    fn save_a_draft(&mut self, app: &mut App) {
        let draft = &self.drafts[self.dice.below(self.drafts.len())];
        let level = Level::build(draft.level.spec().clone(), &self.kinds).unwrap();
        app.handle_event(AppEvent::LevelReloaded(Ok(level.clone())));
        if let Some(playtest) = &draft.playtest {
            app.handle_event(AppEvent::Search(level, SearchUpdate::PlaytestFinished(Ok(playtest.clone().into()))));
        }
    }

    /// Tells `app` that the level being played has been saved, half the time with one setting changed.
    fn save_the_present_level(&mut self, app: &mut App) {
        let state = app.state().expect("a level is being played");
        if let Some(room) = room_name(state) {
            self.seen.insert(format!("a save in {room}"));
        }
        let mut spec = state.level().spec().clone();
        spec.tuning.wall_jump ^= self.dice.below(2) == 0;
        app.handle_event(AppEvent::LevelReloaded(Level::build(spec, &self.kinds)));
    }

    /// Advances `app` by one tick, records the screen, the room, the cues and the sounds.
    fn tick(&mut self, mut app: App) -> App {
        let before = app.state().cloned();
        app = app.step(1.0 / 60.0);
        self.seen.insert(app.screen_name().into());
        if let Some(before) = &before
            && let Some(after) = app.state()
        {
            self.record_tick(before, after);
            // Random keys seldom rewind so soon after a seam.
            if room_name(after) != room_name(before) && self.dice.below(8) == 0 {
                app = app.handle(Input::Press(Char('r')));
            }
        }
        for effect in app.take_effects() {
            match effect {
                Effect::Sound(samples, _) => {
                    self.sounds.insert(samples.as_ptr().addr(), samples);
                }
                Effect::MusicNote(..) => {
                    self.seen.insert("music".into());
                }
                _ => {}
            }
        }
        app.take_requests();
        app
    }

    /// Records the room and the cues of the tick from `before` to `after`, and whether it rewound into another room.
    fn record_tick(&mut self, before: &GameState, after: &GameState) {
        if let Some(room) = room_name(after) {
            self.seen.insert(room.into());
        }
        if after.tick() < before.tick() && room_name(after) != room_name(before) {
            self.seen.insert("a rewind over a seam".into());
        }
        for (cue, _) in after.cues_since(before) {
            self.seen.insert(cue.name().into());
        }
    }

    /// Returns the memory that the sounds heard so far take.
    fn sound_bytes(&self) -> usize {
        self.sounds.values().map(|samples| size_of_val(&**samples)).sum()
    }
}

/// Uses `app` at random for `ticks`, and adds the screens, rooms and cues that come up to `seen`.
///
/// Returns the least growth in memory within each tenth of that time. Sounds don't count, since each is kept once it has
/// been heard. Taking the least leaves out the rewind history, which is freed whenever a run ends.
fn use_at_random(mut app: App, ticks: u32, drafts: &[Draft], seen: &mut BTreeSet<String>) -> [usize; 10] {
    let mut user = RandomUser {
        dice: Dice::new(1),
        kinds: kinds::built_in(),
        drafts,
        viewport: Viewport::WINDOW,
        sounds: BTreeMap::new(),
        seen,
    };
    let bytes_at_start = MEMORY.current_usage();
    let mut least_growth = [usize::MAX; 10];
    for tick in 0..ticks {
        let should_tick;
        (app, should_tick) = user.act(app);
        if !should_tick {
            continue;
        }
        app = user.tick(app);
        if tick % 20 == 0 {
            app.view(user.viewport, 0.5);
            let growth = MEMORY.current_usage().saturating_sub(bytes_at_start + user.sound_bytes());
            let tenth = (u64::from(tick) * 10 / u64::from(ticks)) as usize;
            least_growth[tenth] = least_growth[tenth].min(growth);
        }
    }
    println!("{} sounds take {} bytes", user.sounds.len(), user.sound_bytes());
    println!("the least growth of the rest in each tenth is {least_growth:?}");
    assert!(user.sounds.len() < 60, "some sounds are made more than once");
    least_growth
}

#[test]
fn an_hour_of_random_input_with_rewinds_and_reloads_neither_panics_nor_leaks() {
    let _lock = ALLOCATOR_LOCK.lock();
    let minutes: u32 = std::env::var("BOXHOP_ENDURANCE_MINUTES").map_or(60, |minutes| minutes.parse().unwrap());
    let mut campaign = Campaign::built_in(&kinds::built_in()).unwrap();
    // Winning every level unlocks them all.
    for level in &campaign.levels {
        campaign.progress.won.insert(level.key.clone(), WinRecord { coins: 0, deaths: 0, assisted: false });
    }
    let drafts = drafts(&campaign);

    let mut players_app = App::new(Preferences::default());
    players_app.handle_event(AppEvent::CampaignLoaded(Box::new(campaign)));
    // In a browser, no key quits.
    let designers_app =
        App::for_level(Preferences::default(), LevelName::new("map.ldtk"), rooms::joined("", &MAP), None).in_browser();

    let mut seen = BTreeSet::new();
    for app in [players_app, designers_app] {
        let growth = use_at_random(app, minutes * TICKS_PER_MINUTE / 2, &drafts, &mut seen);
        assert!(growth.iter().all(|&bytes| bytes < 100_000), "{growth:?}");
    }

    // The test means little unless the random input got everywhere.
    let screens = ["title", "select", "settings", "controls", "playing", "paused", "won", "tour"];
    let sounds = ["music", "air jump", "dash", "power", "scrape", "warp", "stroke"];
    let rooms = ["well", "cellar", "crypt", "a rewind over a seam", "a save in crypt"];
    for name in screens.into_iter().chain(sounds).chain(rooms) {
        assert!(seen.contains(name), "`{name}` never came up, among {seen:?}");
    }
}

/// Plays a level of 500 coins and this many `walkers` for `ticks` with its rewind history kept, and checks a rewind to the
/// middle. Returns the most memory that was in use for that, and the number of coins collected.
fn peak_bytes_and_coins(walkers: usize, ticks: u32) -> (usize, usize) {
    let level =
        format!("{}\n{}\n@{}\n{}", "e.".repeat(walkers), "##".repeat(walkers), "o".repeat(500), "#".repeat(700));
    let mut state = boxhop::start(&level).unwrap();
    MEMORY.reset_peak_usage();
    let bytes_at_start = MEMORY.current_usage();

    let mut history = rewind_history(&state);
    let middle_tick = ticks / 2 + 7;
    let mut middle_checksum = None;
    for tick in 0..ticks {
        // Between short runs, the buttons change on every tick, which is the worst case for the tape.
        let idle_buttons = if tick % 2 == 0 { Buttons::NONE } else { Buttons::UP };
        let buttons = if tick % 400 < 6 { Buttons::RIGHT } else { idle_buttons };
        state = step_with(&state, buttons);
        history.record(buttons, &state);
        if state.tick() == middle_tick {
            middle_checksum = Some(state.checksum());
        }
    }
    assert_eq!(Some(history.rewind_to(middle_tick).checksum()), middle_checksum);
    (MEMORY.peak_usage() - bytes_at_start, state.coins())
}

#[test]
fn the_rewind_history_of_an_hour_with_50_walkers_and_500_coins_takes_under_10_mb() {
    let _lock = ALLOCATOR_LOCK.lock();
    let (bytes, coins) = peak_bytes_and_coins(50, 60 * TICKS_PER_MINUTE);
    println!("an hour: {bytes} bytes");
    assert!(bytes < 10_000_000, "{bytes} bytes");
    assert_eq!(coins, 500);
}

#[test]
fn the_rewind_history_of_a_level_with_1000_walkers_is_bounded() {
    let _lock = ALLOCATOR_LOCK.lock();
    let (bytes, _) = peak_bytes_and_coins(1000, 5 * TICKS_PER_MINUTE);
    assert!(bytes < 12_000_000, "{bytes} bytes");
}

#[test]
fn a_playtest_of_many_rooms_keeps_to_its_limit_of_memory() {
    const LIMIT: usize = 16 << 20;
    let _lock = ALLOCATOR_LOCK.lock();
    let grid = |left: char, right: char| {
        format!("{}{left}..#....e....#.{right} #####^^#########", "................ ".repeat(5))
    };
    let names_and_grids: Vec<(String, String)> = (0..24)
        .map(|index| {
            (format!("Room{index}"), grid(if index == 0 { '@' } else { '.' }, if index == 23 { 'G' } else { '.' }))
        })
        .collect();
    let placed: Vec<rooms::Room> = (0..)
        .zip(&names_and_grids)
        .map(|(index, (name, grid))| (name.as_str(), [16 * index, 0], grid.as_str()))
        .collect();
    let level = rooms::joined("", &placed);

    let bytes_before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    let found = playtest(&level, &Options { memory: LIMIT, ..Options::states(400_000) }).unwrap();
    let bytes = MEMORY.peak_usage() - bytes_before;
    assert!(found.slack.is_some(), "{:?}", found.unfinished);
    assert!(bytes < LIMIT, "{bytes} bytes");
}
