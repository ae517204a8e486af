//! The game as one [`Model`]: the current screen, what all screens share, and the notices on top.

use std::fmt;
use std::sync::Arc;

use super::Campaign;
use super::event::{AppEvent, SearchUpdate};
use super::notices::{NoticeSource, Notices};
use super::play::session::PlaySession;
use super::request::{Recording, Request};
use super::router::Router;
use super::shared::context::{Context, EditorOffer};
use super::shared::page_layout::PageLayout;
use super::transition::{PauseReason, Transition};
use crate::engine::{Effect, Input, Key, Model, Picture, Viewport};
use crate::format::saves::Preferences;
use crate::format::{LevelName, Replay, Tune};
use crate::rules::{GameState, Level, Problem, TICKS_PER_SECOND};

/// The whole game, from its title screen to its ending. See the [module's page](super) for an example.
///
/// It touches no device and no file. Its host passes it input, ticks and [`AppEvent`]s, and collects its pictures, its
/// effects and its [`Request`]s.
pub struct App {
    router: Router,
    context: Context,
    notices: Notices,
}

impl App {
    /// Creates a game that shows a loading screen, and then its title once it gets [`AppEvent::CampaignLoaded`].
    pub fn new(preferences: Preferences) -> Self {
        Self { router: Router::loading(), context: Context::new(preferences), notices: Notices::default() }
    }

    /// Creates a game that plays one level by itself, and quits when the player leaves it.
    ///
    /// The `best` run, if there is one, is shown as a ghost to race.
    pub fn for_level(preferences: Preferences, name: LevelName, level: Arc<Level>, best: Option<Replay>) -> Self {
        let mut app = Self::new(preferences);
        if let Some(best) = best {
            app.context.campaign.best_runs.insert(level.digest(), best);
        }
        if let Some(note) = first_art_note(&level) {
            app.notices.add(NoticeSource::LevelFiles, note, 0);
        }
        app.router = Router::playing(PlaySession::alone(name, level, &mut app.context));
        app
    }

    /// Lets the game offer to open the editor. It quits if the offer is taken up, and [`wants_editor`](Self::wants_editor)
    /// then says so.
    pub fn with_editor(mut self, offer: EditorOffer) -> Self {
        self.context.editor_offer = Some(offer);
        self
    }

    /// Returns whether the player has quit in order to open the editor.
    pub fn wants_editor(&self) -> bool {
        self.context.wants_editor
    }

    /// Sets the music for a level that is played by itself.
    pub fn with_tune(mut self, tune: Option<Tune>) -> Self {
        self.context.single_level_tune = tune;
        self
    }

    /// Adapts the game to a browser's page: menus offer no way to quit, and the pause menu can download the run.
    pub fn in_browser(mut self) -> Self {
        self.context.is_in_browser = true;
        self
    }

    /// Tells the game whether the player is using touch controls, so that help can name the right buttons.
    pub fn set_touch_mode(&mut self, is_touch: bool) {
        if self.context.input.is_touch != is_touch {
            self.context.input.is_touch = is_touch;
            self.apply_settings_to_run();
        }
    }

    /// Tells the game how large a menu's buttons must be, and where the touch controls are.
    pub fn set_page_layout(&mut self, layout: PageLayout) {
        if self.context.page_layout != layout {
            self.context.page_layout = layout;
            self.apply_settings_to_run();
        }
    }

    /// Passes a change in the player's settings or controls on to the level in play, if there is one.
    fn apply_settings_to_run(&mut self) {
        if let Some(session) = &mut self.router.session {
            session.run.apply_settings(&self.context);
        }
    }

    /// Opens the pause menu if a level is running. On any other screen, it does nothing.
    pub fn pause(&mut self) {
        if self.router.is_playing() {
            self.router.go_to(Transition::Pause(PauseReason::Menu), &mut self.context);
        }
    }

    /// Returns the player's current settings.
    pub fn preferences(&self) -> &Preferences {
        &self.context.preferences
    }

    /// Updates the game with something that has happened outside it, such as a file being saved.
    pub fn handle_event(&mut self, event: AppEvent) {
        let context = &mut self.context;
        match event {
            AppEvent::CampaignLoaded(campaign) => {
                context.campaign = *campaign;
                self.router.go_to(Transition::Title, context);
            }
            AppEvent::LevelReloaded(Ok(level)) => self.reload_level(level),
            AppEvent::CampaignReloaded(Ok(campaign)) => self.reload_campaign(*campaign),
            AppEvent::LevelReloaded(Err(problem)) | AppEvent::CampaignReloaded(Err(problem)) => {
                self.show_file_error(problem)
            }
            AppEvent::Search(level, update) => self.show_search_update(&level, update),
            AppEvent::ProgressRead(progress) => context.campaign.add_progress(&progress),
            AppEvent::BestRunRead(digest, run) => {
                let best_runs = &mut context.campaign.best_runs;
                if best_runs.get(&digest).is_none_or(|best| run.beats(best)) {
                    best_runs.insert(digest, *run);
                }
                self.router.best_runs_changed(context);
            }
            AppEvent::PreferencesChanged(preferences) => {
                context.preferences = *preferences;
                self.apply_settings_to_run();
            }
            AppEvent::Notice(text) => self.notices.add(NoticeSource::Host, text, context.uptime),
        }
    }

    /// Replaces the campaign with an `edited` version of it, keeping the player's progress. The level in play is
    /// reloaded if it is still in the campaign. Otherwise, if the list of levels has changed, the game returns to its
    /// title screen.
    fn reload_campaign(&mut self, edited: Campaign) {
        let edited = self.context.campaign.carry_progress_to(edited);
        let old = std::mem::replace(&mut self.context.campaign, edited);
        let new = &self.context.campaign;
        self.notices.clear();

        if let Some(session) = &mut self.router.session
            && let Some(old_index) = session.mode.level_index()
            && let Some(new_index) = new.levels.iter().position(|level| level.key == old.levels[old_index].key)
        {
            session.mode = session.mode.with_level_index(new_index);
            self.reload_level(new.levels[new_index].level.clone());
        } else if !old.has_same_levels_as(new) {
            self.router.go_to(Transition::Title, &mut self.context);
        }
    }

    /// Swaps in a new version of the level in play, and removes the notices about the old version. If the new version
    /// has a problem with its art that the old one did not, a notice reports it.
    fn reload_level(&mut self, level: Arc<Level>) {
        self.notices.remove_from(NoticeSource::LevelFiles);
        let old_art_note = self.state().and_then(|state| first_art_note(state.level()));
        if let Some(note) = first_art_note(&level)
            && Some(&note) != old_art_note.as_ref()
        {
            self.notices.add(NoticeSource::LevelFiles, note, self.context.uptime);
        }
        self.router.reload_level(level, &mut self.context);
    }

    /// Shows the `problem` with a file that was just saved. The last version that could be read stays in play.
    fn show_file_error(&mut self, problem: Problem) {
        self.router.end_tour(&mut self.context);
        if !self.router.shows_file_errors() {
            self.notices.clear();
            self.notices.add(NoticeSource::LevelFiles, problem.to_string(), self.context.uptime);
        }
        if let Some(session) = &mut self.router.session {
            session.overlay.file_error = Some(problem);
        }
    }

    /// Shows a result from the background check of whether `level` can be won. The result is ignored if that level has
    /// since been replaced.
    fn show_search_update(&mut self, level: &Arc<Level>, update: SearchUpdate) {
        if let Some(session) = &mut self.router.session
            && Arc::ptr_eq(session.run.state.level(), level)
        {
            session.overlay.apply_update(level, update);
        }
    }

    /// Takes the requests, such as to save a file, that the game has made since the last call. The program that hosts
    /// the game should carry them out in order.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.context.requests)
    }

    /// Returns the run of the level in play. If no level is in play, it returns the last run that ended, if there is
    /// one.
    pub fn recording(&self) -> Option<Recording> {
        match &self.router.session {
            Some(session) => Some(session.recording()),
            None => self.context.last_run.clone(),
        }
    }

    /// Returns the current state of the level in play, even if it is paused or behind a menu.
    pub fn state(&self) -> Option<&GameState> {
        self.router.state()
    }

    /// Ends the game, and returns the run that `--record` should write. That is the latest run in which a button was
    /// pressed or the level was won. If there was no such run, it is simply the latest run.
    pub fn latest_played_run(mut self) -> Option<Recording> {
        if let Some(run) = self.recording() {
            self.context.remember_run(run);
        }
        self.context.last_run
    }

    /// Returns the number of ticks that have been played in all levels. Time in menus and rewinds is not counted.
    pub fn ticks_played(&self) -> u64 {
        self.context.ticks_played
    }

    /// Returns the name of the current screen: `loading`, `title`, `select`, `settings`, `controls`, `playing`,
    /// `paused`, `won`, `game over`, `ending` or `tour`.
    pub fn screen_name(&self) -> &'static str {
        self.router.screen_name()
    }
}

impl fmt::Debug for App {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("App").field("screen", &self.screen_name()).finish_non_exhaustive()
    }
}

/// Returns the first note about art that `level`'s map refers to but that could not be shown, such as a missing image.
fn first_art_note(level: &Level) -> Option<String> {
    level.spec().look.art.notes().first().map(ToString::to_string)
}

impl Model for App {
    fn handle(mut self, input: Input) -> Self {
        let context = &mut self.context;
        context.input.track(input);
        match input {
            Input::Resized(viewport) => context.viewport = viewport,
            // A terminal repeats the pointer's position with each turn of the wheel. Passing that on would move a
            // menu's cursor back under the pointer, and so undo the previous turn.
            Input::MouseMoved(point) if point == context.mouse => return self,
            Input::MouseMoved(point) => context.mouse = point,
            Input::FullScreen(is_on) => {
                context.preferences.full_screen = is_on;
                context.save_preferences();
            }
            _ => {}
        }
        self.router.handle(input, context);
        self
    }

    fn step(mut self, _delta_time: f32) -> Self {
        self.context.uptime += 1;
        self.notices.remove_expired(self.context.uptime);
        self.router.tick(&mut self.context);
        self
    }

    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        let mut picture = self.router.view(&self.context, viewport, tick_fraction);
        self.notices.draw(&mut picture, &self.context, viewport);
        picture
    }

    /// Returns the tick rate. The "game speed" setting slows play by lowering this rate, so the physics stay the same.
    fn ticks_per_second(&self) -> u32 {
        let percent = if self.router.is_playing() { self.context.preferences.game_speed } else { 100 };
        TICKS_PER_SECOND * percent.clamp(25, 100) / 100
    }

    /// Returns whether the game needs `key`, so that the window or terminal must not use it as a shortcut of its own.
    fn claims_key(&self, key: Key) -> bool {
        self.context.is_bound(key) || self.router.claims_all_keys()
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }
}
