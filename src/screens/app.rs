//! The game as one [`Model`]: the screen that is showing, and what all screens share.

use std::sync::Arc;

use glam::vec2;

use crate::check::has_goal;
use crate::engine::{Color, Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::{Preferences, Progress};
use crate::format::{LevelName, Replay, RoleMap, Tune, is_map_file};
use crate::rules::{GameState, Level, Problem, TICKS_PER_SECOND};
use crate::screens::Campaign;
use crate::screens::Screen;
use crate::screens::designer::overlay::SearchUpdate;
use crate::screens::designer::roles::Roles;
use crate::screens::menus::title::Title;
use crate::screens::play::mode::PlayMode;
use crate::screens::play::paused::Paused;
use crate::screens::play::playing::Playing;
use crate::screens::request::{Recording, Request};
use crate::screens::shared::context::Context;
use crate::screens::shared::page_layout::PageLayout;
use crate::show::text_box::{Obstacle, TextBox};

const NOTICE_TICKS: u32 = 8 * TICKS_PER_SECOND;
/// More at once would hide the game.
const MOST_NOTICES: usize = 2;

/// What the game hears from files and threads.
pub enum AppEvent {
    /// The campaign is ready, with what the player has earned in it.
    CampaignLoaded(Box<Campaign>),
    /// The level's files were saved.
    LevelReloaded(Result<Arc<Level>, Problem>),
    /// One of the game's files was saved.
    CampaignReloaded(Result<Box<Campaign>, Problem>),
    /// The search has learnt something about this level.
    Search(Arc<Level>, SearchUpdate),
    /// The map has been read for the roles view.
    RoleMapRead(Result<Box<RoleMap>, Problem>),
    /// Progress that was stored elsewhere, or that could not be read before.
    ProgressRead(Progress),
    /// A best run that was stored elsewhere, and the digest of its level.
    BestRunRead(u64, Box<Replay>),
    /// The settings, as they are after a change that was made elsewhere.
    PreferencesChanged(Box<Preferences>),
    /// Something that the player should know.
    Notice(String),
}

/// The whole game. It touches no device and no file: it returns effects and requests, and is told the news.
pub struct App {
    screen_name: Screen,
    context: Context,
    /// Each with the uptime when it came.
    notices: Vec<(String, u32)>,
}

impl App {
    /// The game from its title screen, which shows once it hears [`News::Loaded`].
    pub fn new(preferences: Preferences) -> Self {
        Self { screen_name: Screen::Loading, context: Context::new(preferences), notices: Vec::new() }
    }

    /// One level at once, with its `best` run to race. Leaving the level quits. A map with no goal opens at its roles.
    pub fn for_level(preferences: Preferences, name: LevelName, level: Arc<Level>, best: Option<Replay>) -> Self {
        let mut context = Context::new(preferences);
        context.campaign.best_runs.extend(best.map(|best| (level.digest(), best)));
        let notices = Vec::from_iter(art_notice(&level).map(|text| (text, 0)));
        let lacks_goal = is_map_file(&name.path) && !has_goal(&level);
        let playing = Playing::begin(name.clone(), level, PlayMode::Alone, &mut context);
        let screen = if lacks_goal { Roles::open(name, Some(playing), &mut context) } else { playing.into() };
        Self { screen_name: screen, context, notices }
    }

    /// The roles of a map that makes no level yet.
    pub fn for_unplayable_map(preferences: Preferences, name: LevelName) -> Self {
        let mut context = Context::new(preferences);
        Self { screen_name: Roles::open(name, None, &mut context), context, notices: Vec::new() }
    }

    /// Sets the tune of a level that is played alone.
    pub fn with_tune(mut self, tune: Option<Tune>) -> Self {
        self.context.lone_tune = tune;
        self
    }

    /// The same game in a browser's page.
    pub fn in_browser(mut self) -> Self {
        self.context.is_a_page = true;
        self
    }

    /// Says whether it is being played by touch.
    pub fn set_touch_mode(&mut self, is_touch: bool) {
        if std::mem::replace(&mut self.context.hands.is_touch, is_touch) != is_touch {
            self.update_run();
        }
    }

    /// Says how large a menu's buttons must be, and where the touch controls are.
    pub fn set_page_layout(&mut self, layout: PageLayout) {
        if self.context.page != layout {
            self.context.page = layout;
            self.update_run();
        }
    }

    /// Tells the level in play that the player's settings or controls have changed.
    fn update_run(&mut self) {
        if let Some(playing) = self.screen_name.playing_mut() {
            playing.run.heed(&self.context);
        }
    }

    /// Opens the pause menu, if a level is in play.
    pub fn pause(&mut self) {
        self.screen_name = match std::mem::replace(&mut self.screen_name, Screen::Loading) {
            Screen::Playing(playing) => Paused::at_menu(playing),
            other => other,
        };
    }

    /// The player's settings.
    pub fn preferences(&self) -> &Preferences {
        &self.context.preferences
    }

    /// Takes in the news.
    pub fn handle_event(&mut self, news: AppEvent) {
        if matches!((&news, &self.screen_name), (AppEvent::LevelReloaded(_), Screen::Roles(_))) {
            self.context.corrector.refresh(&mut self.context.requests);
        }
        match news {
            AppEvent::RoleMapRead(chart) => {
                self.context.corrector.hear(chart, &mut self.context.requests);
                if let Screen::Roles(roles) = &mut self.screen_name {
                    roles.take_chart(self.context.corrector.chart.as_deref());
                }
            }
            AppEvent::CampaignLoaded(campaign) => {
                self.context.campaign = *campaign;
                self.screen_name = Title::open(&self.context);
            }
            AppEvent::CampaignReloaded(Ok(edited)) => {
                let new = self.context.campaign.carry_progress_to(*edited);
                let old = std::mem::replace(&mut self.context.campaign, new);
                self.notices.clear();
                let courses = &self.context.campaign.levels;
                let still_there = self.screen_name.playing_mut().and_then(|playing| {
                    let was = &old.levels[playing.mode.course()?];
                    let course = courses.iter().position(|it| it.key == was.key)?;
                    playing.mode = playing.mode.at(course);
                    Some(courses[course].level.clone())
                });
                match still_there {
                    Some(level) => self.handle_event(AppEvent::LevelReloaded(Ok(level))),
                    None if old.is_laid_out_as(&self.context.campaign) => {}
                    None => self.screen_name = Title::open(&self.context),
                }
            }
            AppEvent::LevelReloaded(Ok(level)) => {
                let known = self.screen_name.playing_mut().and_then(|playing| art_notice(playing.run.state.level()));
                let mended = self.screen_name.playing_mut().and_then(|playing| playing.live.problem.clone());
                self.notices.retain(|(text, _)| Some(text) != known.as_ref() && Some(text) != mended.as_ref());
                self.notices.extend(
                    art_notice(&level).filter(|text| Some(text) != known.as_ref()).map(|it| (it, self.context.uptime)),
                );
                self.screen_name =
                    std::mem::replace(&mut self.screen_name, Screen::Loading).reload(level, &mut self.context);
            }
            AppEvent::LevelReloaded(Err(problem)) | AppEvent::CampaignReloaded(Err(problem)) => {
                self.screen_name = std::mem::replace(&mut self.screen_name, Screen::Loading).end_tour();
                if !matches!(self.screen_name, Screen::Playing(_) | Screen::Paused(_) | Screen::Roles(_)) {
                    self.notices = vec![(problem.to_string(), self.context.uptime)];
                }
                self.screen_name
                    .playing_mut()
                    .into_iter()
                    .for_each(|playing| playing.live.problem = Some(problem.to_string()));
            }
            AppEvent::Search(level, discovery) => {
                let playing =
                    self.screen_name.playing_mut().filter(|playing| Arc::ptr_eq(playing.run.state.level(), &level));
                if let Some(playing) = playing {
                    playing.live.learn(&level, discovery);
                }
            }
            AppEvent::ProgressRead(progress) => self.context.campaign.add_progress(&progress),
            AppEvent::BestRunRead(digest, run) => {
                let bests = &mut self.context.campaign.best_runs;
                if bests.get(&digest).is_none_or(|best| run.beats(best)) {
                    bests.insert(digest, *run);
                }
                if let Screen::Select(select) = &mut self.screen_name {
                    select.update_times(&self.context);
                }
            }
            AppEvent::PreferencesChanged(preferences) => {
                self.context.preferences = *preferences;
                self.update_run();
            }
            AppEvent::Notice(text) => self.notices.push((text, self.context.uptime)),
        }
    }

    /// Hands over what it wants done with files and threads.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.context.requests)
    }

    /// The latest run of a level, if there has been one.
    pub fn recording(&mut self) -> Option<Recording> {
        self.screen_name.playing_mut().map(|playing| playing.recording()).or_else(|| self.context.last_run.clone())
    }

    /// The present state of the level in play, if one is.
    pub fn state(&mut self) -> Option<&GameState> {
        self.screen_name.playing_mut().map(|playing| &playing.run.state)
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
    pub fn screen_name(&self) -> &'static str {
        self.screen_name.name()
    }
}

/// The first thing that is missing from a map's art.
fn art_notice(level: &Level) -> Option<String> {
    level.spec().look.art.notes().first().map(ToString::to_string)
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
        self.screen_name = self.screen_name.handle(input, context);
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        self.context.uptime += 1;
        self.notices.retain(|(_, since)| self.context.uptime - since < NOTICE_TICKS);
        self.screen_name = self.screen_name.tick(&mut self.context);
        self
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        let mut picture = self.screen_name.view(&self.context, viewport, fraction);
        if !self.notices.is_empty() {
            let has_more = self.notices.len() > MOST_NOTICES && !self.context.is_a_page;
            let more = has_more.then_some("There are more, which are listed when you quit.");
            let lines = self.notices.iter().take(MOST_NOTICES).map(|(text, _)| text.as_str()).chain(more);
            let text_box = TextBox::new(viewport, 72, lines.map(|line| (line, Color::WHITE)));
            let obstacles = Obstacle::of_boxes_and_controls(&picture, &self.context.page.touch_controls);
            let place = text_box.place(vec2(viewport.size.x / 2.0, 32.0), vec2(0.5, 0.0), &obstacles);
            text_box.draw_in(&mut picture, place.area);
        }
        picture
    }

    /// The slower-game assist runs fewer ticks a second, so the physics stay the same.
    fn ticks_per_second(&self) -> u32 {
        let percent =
            if matches!(self.screen_name, Screen::Playing(_)) { self.context.preferences.game_speed } else { 100 };
        TICKS_PER_SECOND * percent.clamp(25, 100) / 100
    }

    fn claims_key(&self, key: Key) -> bool {
        let is_in_use = key == Key::Tab && matches!(self.screen_name, Screen::Roles(_));
        is_in_use
            || self.context.is_bound(key)
            || matches!(&self.screen_name, Screen::Controls(controls) if controls.wants_a_key())
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
