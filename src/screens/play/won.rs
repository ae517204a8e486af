//! The screen after a win. Opening it also records the win in the player's progress.

use super::MENU_DELAY_TICKS;
use super::mode::{PlayMode, ThreeLivesTotals};
use super::session::PlaySession;
use crate::engine::{Input, Picture, Viewport};
use crate::format::Replay;
use crate::format::saves::{Progress, WinRecord};
use crate::rules::Status;
use crate::screens::Campaign;
use crate::screens::request::Request;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::{Cursor, Menu, MenuEvent, Row};
use crate::screens::shared::stopwatch::{RunTime, Stopwatch};
use crate::screens::transition::Transition;

/// A row of the menu after a win.
#[derive(Clone, Copy)]
enum Choice {
    Next,
    Again,
    Race,
    Leave,
}

/// A line of the summary of a win.
#[derive(Clone, Copy)]
pub enum WinLine {
    /// This is the player's first win of the level.
    FirstWin,
    /// The run beat the player's previous best.
    NewBest,
    /// The run is a new best, and won the race against the computer's run.
    FasterThanComputer,
    /// The run did not beat the player's best, which has this time.
    NotBest(RunTime),
    /// The run began in the middle of the level after a reload, so it does not count.
    StartedMidLevel,
    /// The run's counts. `all_coins` is the number of coins in the level.
    Counts { coins: usize, all_coins: usize, deaths: u32, score: u64 },
    /// The run used rewind or another assist.
    Assisted,
}

/// The screen that shows the result of a won level, and what can be done next.
pub struct WonScreen {
    /// How the run compares with the player's best.
    comparison: WinLine,
    /// The time of the computer's run, if there is one to race.
    computer_time: Option<RunTime>,
    ticks_open: u32,
    cursor: Cursor,
}

impl WonScreen {
    /// Creates the screen for a `session` that has just been won, and at once asks for the win to be saved.
    pub fn new(session: &PlaySession, context: &mut Context) -> Self {
        context.remember_run(session.recording());
        let computer_time = session.mode.level_index().and_then(|index| computer_time(&context.campaign, index));
        let comparison = if session.began_at_start {
            save_progress(session, context);
            save_best_run(session, context)
        } else {
            WinLine::StartedMidLevel
        };
        Self { comparison, computer_time, ticks_open: 0, cursor: Cursor::default() }
    }

    /// Keeps the level and its music running behind the menu.
    pub fn tick(&mut self, session: &mut PlaySession, context: &mut Context) {
        self.ticks_open = self.ticks_open.saturating_add(1);
        let previous_tick = session.run.state.tick();
        session.run.idle();
        session.play_music_since(previous_tick, context);
    }

    /// Passes `input` to the menu, once it has appeared, and returns where the player's choice leads.
    pub fn handle(&mut self, input: Input, session: &PlaySession, context: &mut Context) -> Option<Transition> {
        if self.ticks_open < MENU_DELAY_TICKS {
            return None;
        }
        let level_index = session.mode.level_index();
        let is_last_level = level_index.is_some_and(|index| context.campaign.is_last_level(index));
        match self.menu(session, context).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Next) | MenuEvent::Back if is_last_level => Some(Transition::Ending),
            MenuEvent::Chosen(Choice::Next) => Some(after_level(level_index?, session, &context.campaign)),
            MenuEvent::Chosen(Choice::Race) => Some(Transition::StartLevel(PlayMode::Race(level_index?))),
            MenuEvent::Chosen(Choice::Again) => Some(Transition::Restart),
            MenuEvent::Chosen(Choice::Leave) | MenuEvent::Back => Some(Transition::LeaveLevel),
            MenuEvent::Adjusted(..) => None,
        }
    }

    /// Builds the menu, with a summary of the run above its rows.
    fn menu(&self, session: &PlaySession, context: &Context) -> Menu<Choice> {
        let state = &session.run.state;
        let counts = WinLine::Counts {
            coins: state.coins(),
            all_coins: state.level().coins(),
            deaths: state.deaths(),
            score: state.score(),
        };
        let mut summary = vec![format!("{}   {}", session.run.time(), self.comparison), counts.to_string()];
        if session.is_assisted {
            summary.push(WinLine::Assisted.to_string());
        }
        Menu::new("Level won", self.rows(session.mode, context)).with_text(summary).without_wrapping_upward()
    }

    /// Lists what the player can do after a win in the given `mode`.
    fn rows(&self, mode: PlayMode, context: &Context) -> Vec<(Row, Choice)> {
        let go_on = ("Go on".into(), Choice::Next);
        let play_again = ("Play again".into(), Choice::Again);
        match mode {
            PlayMode::Alone if context.is_in_browser => vec![play_again],
            PlayMode::Alone => vec![play_again, ("Quit".into(), Choice::Leave)],
            PlayMode::ThreeLives(..) => vec![go_on, ("Leave".into(), Choice::Leave)],
            PlayMode::Campaign(_) | PlayMode::Race(_) => {
                let mut rows = vec![go_on, play_again];
                if let Some(time) = self.computer_time {
                    rows.push((Row::new(&format!("Race the computer: {time}"), ""), Choice::Race));
                }
                rows.push(("Levels".into(), Choice::Leave));
                rows
            }
        }
    }

    /// Draws the won level, and after a short delay the menu over it.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, session: &PlaySession, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        let mut picture = session.view_level_only(context, viewport, tick_fraction);
        if self.ticks_open >= MENU_DELAY_TICKS {
            self.menu(session, context).draw(&mut picture, context, viewport, self.cursor, session.run.palette());
        }
        picture
    }
}

/// Returns the time of the computer's stored run of a campaign level, or `None` if that run does not win. It can fail
/// to win in a program that has changed how the player moves.
fn computer_time(campaign: &Campaign, level_index: usize) -> Option<RunTime> {
    let entry = &campaign.levels[level_index];
    let wins = entry.ghost.play(entry.level.clone(), |_| {}).end.status() == Status::Won;
    wins.then(|| Stopwatch::time_of_run(&entry.level, &entry.ghost.tape))
}

/// Adds the won level to the player's progress, and also the whole world if this win completes a three-lives run.
fn save_progress(session: &PlaySession, context: &mut Context) {
    let campaign = &context.campaign;
    let mut earned = Progress::default();
    if let Some(key) = progress_key(session, campaign) {
        let state = &session.run.state;
        let record = WinRecord { coins: state.coins() as u32, deaths: state.deaths(), assisted: session.is_assisted };
        earned.won.insert(key, record);
    }
    if let PlayMode::ThreeLives(level_index, earlier) = session.mode
        && campaign.is_last_level_of_world(level_index)
    {
        let ThreeLivesTotals { coins, deaths, assisted } = session.totals_with_this_run(earlier);
        let world = &campaign.outline.worlds[campaign.levels[level_index].world];
        earned.three_lives.insert(world.name.clone(), WinRecord { coins, deaths, assisted });
    }
    if earned != Progress::default() {
        context.save_progress(earned);
    }
}

/// Returns the key under which a win of the session's level is saved. Campaign levels and unmodified built-in levels
/// have one. A level file that was opened by itself does not.
fn progress_key(session: &PlaySession, campaign: &Campaign) -> Option<String> {
    if let Some(level_index) = session.mode.level_index() {
        return Some(campaign.levels[level_index].key.clone());
    }
    let is_unmodified_built_in = session.name.is_built_in && session.name.legend.is_none();
    is_unmodified_built_in.then(|| session.name.path.to_string_lossy().to_lowercase())
}

/// Offers the winning run to be saved as the level's best, and returns how it compares with the previous best.
fn save_best_run(session: &PlaySession, context: &mut Context) -> WinLine {
    let level = session.run.state.level();
    let recording = session.recording();
    // Comparing and racing need only the inputs, so the checksums of a full replay are not computed.
    let mut run = Replay::default();
    run.tape = recording.tape.clone();
    run.assisted = recording.assisted;
    context.requests.push(Request::SaveBest(Box::new(recording)));

    let campaign = &mut context.campaign;
    let won_the_race = matches!(session.mode, PlayMode::Race(index) if run.beats(&campaign.levels[index].ghost));
    let comparison = match campaign.best_runs.get(&level.digest()) {
        Some(best) if !run.beats(best) => return WinLine::NotBest(Stopwatch::time_of_run(level, &best.tape)),
        _ if won_the_race => WinLine::FasterThanComputer,
        Some(_) => WinLine::NewBest,
        None => WinLine::FirstWin,
    };
    campaign.best_runs.insert(level.digest(), run);
    comparison
}

/// Returns where "Go on" leads after winning the campaign's level `level_index`, which must not be its last.
///
/// It normally leads to the next level. It leads to the list of levels if the next is still locked, or if the player
/// has just won a whole world on three lives.
fn after_level(level_index: usize, session: &PlaySession, campaign: &Campaign) -> Transition {
    let next_index = level_index + 1;
    match session.mode {
        PlayMode::ThreeLives(..) if campaign.is_last_level_of_world(level_index) => {
            Transition::LevelSelect { level_index }
        }
        _ if !campaign.is_unlocked(next_index) => Transition::LevelSelect { level_index: next_index },
        PlayMode::ThreeLives(_, earlier) => {
            Transition::StartLevel(PlayMode::ThreeLives(next_index, session.totals_with_this_run(earlier)))
        }
        _ => Transition::StartLevel(PlayMode::Campaign(next_index)),
    }
}
