//! The game as one [`Model`]: the screen that is showing, and what all screens share.

use std::sync::Arc;

use glam::vec2;

use super::context::Context;
use super::live::Discovery;
use super::page_layout::PageLayout;
use super::paused::Paused;
use super::play_mode::PlayMode;
use super::playing::Playing;
use super::request::{Recording, Request};
use super::roles::Roles;
use super::{Campaign, Screen, title::Title};
use crate::check::has_goal;
use crate::engine::{Color, Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::{Preferences, Progress};
use crate::format::{Chart, LevelName, Replay, Tune, is_editors};
use crate::rules::{GameState, Level, Problem, TICKS_PER_SECOND};
use crate::show::text_box::{Obstacle, TextBox};

const NOTICE_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// More at once would hide the game.
const MOST_NOTICES: usize = 2;

/// What the game hears from files and threads.
pub enum News {
    /// The campaign is ready, with what the player has earned in it.
    Loaded(Box<Campaign>),
    /// The level's files were saved.
    Reloaded(Result<Arc<Level>, Problem>),
    /// One of the game's files was saved.
    Edited(Result<Box<Campaign>, Problem>),
    /// The search has learnt something about this level.
    Found(Arc<Level>, Discovery),
    /// The map has been read for the roles view.
    Charted(Result<Box<Chart>, Problem>),
    /// Progress that was stored elsewhere, or that could not be read before.
    Progress(Progress),
    /// A best run that was stored elsewhere, and the digest of its level.
    Best(u64, Box<Replay>),
    /// The settings, as they are after a change that was made elsewhere.
    Preferences(Box<Preferences>),
    /// Something that the player should know.
    Notice(String),
}

/// The whole game. It touches no device and no file: it returns effects and requests, and is told the news.
pub struct App {
    screen: Screen,
    context: Context,
    /// Each with the uptime when it came.
    notices: Vec<(String, u32)>,
}

impl App {
    /// The game from its title screen, which shows once it hears [`News::Loaded`].
    pub fn new(preferences: Preferences) -> Self {
        Self { screen: Screen::Loading, context: Context::new(preferences), notices: Vec::new() }
    }

    /// One level at once, with its `best` run to race. Leaving the level quits. A map with no goal opens at its roles.
    pub fn of_level(preferences: Preferences, name: LevelName, level: Arc<Level>, best: Option<Replay>) -> Self {
        let mut context = Context::new(preferences);
        context.campaign.bests.extend(best.map(|best| (level.digest(), best)));
        let notices = Vec::from_iter(art_notice(&level).map(|text| (text, 0)));
        let lacks_goal = is_editors(&name.path) && !has_goal(&level);
        let playing = Playing::begin(name.clone(), level, PlayMode::Alone, &mut context);
        let screen = if lacks_goal { Roles::open(name, Some(playing), &mut context) } else { playing.into() };
        Self { screen, context, notices }
    }

    /// The roles of a map that makes no level yet.
    pub fn of_map(preferences: Preferences, name: LevelName) -> Self {
        let mut context = Context::new(preferences);
        Self { screen: Roles::open(name, None, &mut context), context, notices: Vec::new() }
    }

    /// Sets the tune of a level that is played alone.
    pub fn with_tune(mut self, tune: Option<Tune>) -> Self {
        self.context.lone_tune = tune;
        self
    }

    /// The same game in a browser's page.
    pub fn in_a_page(mut self) -> Self {
        self.context.is_a_page = true;
        self
    }

    /// Says whether it is being played by touch.
    pub fn use_touch(&mut self, is_touch: bool) {
        if std::mem::replace(&mut self.context.hands.is_touch, is_touch) != is_touch {
            self.update_run();
        }
    }

    /// Says how large a menu's buttons must be, and where the touch controls are.
    pub fn use_layout(&mut self, layout: PageLayout) {
        if self.context.page != layout {
            self.context.page = layout;
            self.update_run();
        }
    }

    /// Tells the level in play that the player's settings or controls have changed.
    fn update_run(&mut self) {
        if let Some(playing) = self.screen.playing_mut() {
            playing.run.heed(&self.context);
        }
    }

    /// Opens the pause menu, if a level is in play.
    pub fn pause(&mut self) {
        self.screen = match std::mem::replace(&mut self.screen, Screen::Loading) {
            Screen::Playing(playing) => Paused::at_menu(playing),
            other => other,
        };
    }

    /// The player's settings.
    pub fn preferences(&self) -> &Preferences {
        &self.context.preferences
    }

    /// Takes in the news.
    pub fn hear(&mut self, news: News) {
        if matches!((&news, &self.screen), (News::Reloaded(_), Screen::Roles(_))) {
            self.context.corrector.refresh(&mut self.context.requests);
        }
        match news {
            News::Charted(chart) => {
                self.context.corrector.hear(chart, &mut self.context.requests);
                if let Screen::Roles(roles) = &mut self.screen {
                    roles.take_chart(self.context.corrector.chart.as_deref());
                }
            }
            News::Loaded(campaign) => {
                self.context.campaign = *campaign;
                self.screen = Title::open(&self.context);
            }
            News::Edited(Ok(edited)) => {
                let new = self.context.campaign.edited(*edited);
                let old = std::mem::replace(&mut self.context.campaign, new);
                self.notices.clear();
                let courses = &self.context.campaign.courses;
                let still_there = self.screen.playing_mut().and_then(|playing| {
                    let was = &old.courses[playing.mode.course()?];
                    let course = courses.iter().position(|it| it.key == was.key)?;
                    playing.mode = playing.mode.at(course);
                    Some(courses[course].level.clone())
                });
                match still_there {
                    Some(level) => self.hear(News::Reloaded(Ok(level))),
                    None if old.is_laid_out_as(&self.context.campaign) => {}
                    None => self.screen = Title::open(&self.context),
                }
            }
            News::Reloaded(Ok(level)) => {
                let known = self.screen.playing_mut().and_then(|playing| art_notice(playing.run.state.level()));
                let mended = self.screen.playing_mut().and_then(|playing| playing.live.problem.clone());
                self.notices.retain(|(text, _)| Some(text) != known.as_ref() && Some(text) != mended.as_ref());
                self.notices.extend(
                    art_notice(&level).filter(|text| Some(text) != known.as_ref()).map(|it| (it, self.context.uptime)),
                );
                self.screen = std::mem::replace(&mut self.screen, Screen::Loading).reload(level, &mut self.context);
            }
            News::Reloaded(Err(problem)) | News::Edited(Err(problem)) => {
                self.screen = std::mem::replace(&mut self.screen, Screen::Loading).end_tour();
                if !matches!(self.screen, Screen::Playing(_) | Screen::Paused(_) | Screen::Roles(_)) {
                    self.notices = vec![(problem.to_string(), self.context.uptime)];
                }
                self.screen
                    .playing_mut()
                    .into_iter()
                    .for_each(|playing| playing.live.problem = Some(problem.to_string()));
            }
            News::Found(level, discovery) => {
                let playing =
                    self.screen.playing_mut().filter(|playing| Arc::ptr_eq(playing.run.state.level(), &level));
                if let Some(playing) = playing {
                    playing.live.learn(&level, discovery);
                }
            }
            News::Progress(progress) => self.context.campaign.add_progress(&progress),
            News::Best(digest, run) => {
                let bests = &mut self.context.campaign.bests;
                if bests.get(&digest).is_none_or(|best| run.beats(best)) {
                    bests.insert(digest, *run);
                }
                if let Screen::Select(select) = &mut self.screen {
                    select.update_times(&self.context);
                }
            }
            News::Preferences(preferences) => {
                self.context.preferences = *preferences;
                self.update_run();
            }
            News::Notice(text) => self.notices.push((text, self.context.uptime)),
        }
    }

    /// Hands over what it wants done with files and threads.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.context.requests)
    }

    /// The latest run of a level, if there has been one.
    pub fn recording(&mut self) -> Option<Recording> {
        self.screen.playing_mut().map(|playing| playing.recording()).or_else(|| self.context.last_run.clone())
    }

    /// The present state of the level in play, if one is.
    pub fn state(&mut self) -> Option<&GameState> {
        self.screen.playing_mut().map(|playing| &playing.run.state)
    }

    /// What `--record` writes: the latest run in which a button was pressed or the level won, or else just the latest.
    pub fn latest_played_run(mut self) -> Option<Recording> {
        if let Some(run) = self.recording() {
            self.context.keep(run);
        }
        self.context.last_run
    }

    /// Steps of play so far.
    pub fn ticks_played(&self) -> u64 {
        self.context.ticks_played
    }

    /// The name of the screen that is showing.
    pub fn screen(&self) -> &'static str {
        self.screen.name()
    }
}

/// The first thing that is missing from a map's art.
fn art_notice(level: &Level) -> Option<String> {
    level.spec().look.art.notes().first().cloned()
}

impl Model for App {
    fn handle(mut self, input: Input) -> Self {
        let context = &mut self.context;
        context.hands.note(input);
        match input {
            Input::Resized(viewport) => context.viewport = viewport,
            // A terminal reports the pointer's place with each turn of the wheel, which would undo the last turn.
            Input::MouseMoved(point) if point == context.mouse => return self,
            Input::MouseMoved(point) => context.mouse = point,
            Input::FullScreen(on) => {
                context.preferences.full_screen = on;
                context.save_preferences();
            }
            _ => {}
        }
        self.screen = self.screen.handle(input, context);
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        self.context.uptime += 1;
        self.notices.retain(|(_, since)| self.context.uptime - since < NOTICE_TICKS);
        self.screen = self.screen.tick(&mut self.context);
        self
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        let mut picture = self.screen.view(&self.context, viewport, fraction);
        if !self.notices.is_empty() {
            let has_more = self.notices.len() > MOST_NOTICES && !self.context.is_a_page;
            let more = has_more.then_some("There are more, which are listed when you quit.");
            let lines = self.notices.iter().take(MOST_NOTICES).map(|(text, _)| text.as_str()).chain(more);
            let text_box = TextBox::new(viewport, 72, lines.map(|line| (line, Color::WHITE)));
            let obstacles = Obstacle::of_boxes_and_controls(&picture, &self.context.page.controls);
            let place = text_box.place(vec2(viewport.size.x / 2.0, 32.0), vec2(0.5, 0.0), &obstacles);
            text_box.draw_in(&mut picture, place.area);
        }
        picture
    }

    /// The slower-game assist runs fewer ticks a second, so the physics stay the same.
    fn ticks_per_second(&self) -> u32 {
        let percent = if matches!(self.screen, Screen::Playing(_)) { self.context.preferences.game_speed } else { 100 };
        TICKS_PER_SECOND * percent.clamp(25, 100) / 100
    }

    fn claims(&self, key: Key) -> bool {
        let is_in_use = key == Key::Tab && matches!(self.screen, Screen::Roles(_));
        is_in_use
            || self.context.is_bound(key)
            || matches!(&self.screen, Screen::Controls(controls) if controls.wants_a_key())
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
