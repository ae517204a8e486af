//! The only place that knows every screen. It passes input, ticks and drawing to the current screen, and carries out
//! the [`Transition`]s that screens return.
//!
//! To add a screen, give it a variant of [`Screen`] and one of [`Transition`], and add an arm for it to `handle`,
//! `tick`, `view`, `go_to` and `screen_name`.

use std::sync::Arc;

use super::designer::tools;
use super::designer::tour::TourScreen;
use super::menus::controls::ControlsScreen;
use super::menus::ending::EndingScreen;
use super::menus::level_select::LevelSelectScreen;
use super::menus::loading::LoadingScreen;
use super::menus::settings::SettingsScreen;
use super::menus::title::TitleScreen;
use super::play::game_over::GameOverScreen;
use super::play::paused::PausedScreen;
use super::play::playing::PlayingScreen;
use super::play::session::PlaySession;
use super::play::won::WonScreen;
use super::shared::context::Context;
use super::shared::menu::MenuInput;
use super::transition::{PauseReason, Transition};
use crate::engine::{Effect, Input, Picture, Viewport};
use crate::format::saves::Action;
use crate::rules::{GameState, Level, Status};

/// One screen of the game, with its own state.
enum Screen {
    Loading,
    Title(Box<TitleScreen>),
    LevelSelect(LevelSelectScreen),
    Settings(SettingsScreen),
    Controls(ControlsScreen),
    Ending(EndingScreen),
    Playing,
    Paused(PausedScreen),
    Won(WonScreen),
    GameOver(GameOverScreen),
    Tour(Box<TourScreen>),
}

/// The current screen, and the level in play behind it.
pub struct Router {
    screen: Screen,
    /// The screens that [`Transition::Back`] returns to, with the most recent last.
    screens_underneath: Vec<Screen>,
    /// The level in play. It lasts through pauses, the settings and the designer's tools, until the player leaves it.
    pub session: Option<PlaySession>,
}

impl Router {
    /// Creates a router that shows the loading screen.
    pub fn loading() -> Self {
        Self { screen: Screen::Loading, screens_underneath: Vec::new(), session: None }
    }

    /// Creates a router that goes straight into playing `session`.
    pub fn playing(session: PlaySession) -> Self {
        Self { screen: Screen::Playing, session: Some(session), ..Self::loading() }
    }

    /// Passes `input` to the current screen, unless it is a shortcut, and goes to whichever screen that leads to.
    pub fn handle(&mut self, input: Input, context: &mut Context) {
        if let Some(shortcut) = self.shortcut(input, context) {
            self.go_to(shortcut, context);
            return;
        }
        let transition = match (&mut self.screen, &mut self.session) {
            (Screen::Title(screen), _) => screen.handle(input, context),
            (Screen::LevelSelect(screen), _) => screen.handle(input, context),
            (Screen::Settings(screen), _) => screen.handle(input, context),
            (Screen::Controls(screen), _) => screen.handle(input, context),
            (Screen::Ending(screen), _) => screen.handle(input, context),
            (Screen::Tour(screen), _) => screen.handle(input, context),
            (Screen::Loading, _) | (_, None) => None,
            (Screen::Playing, Some(session)) => PlayingScreen::handle(input, session, context),
            (Screen::Paused(screen), Some(session)) => screen.handle(input, session, context),
            (Screen::Won(screen), Some(session)) => screen.handle(input, session, context),
            (Screen::GameOver(screen), Some(session)) => screen.handle(input, session, context),
        };
        if let Some(transition) = transition {
            self.go_to(transition, context);
        }
    }

    /// Recognises the keys that work the same way during play, while paused and after a win: the restart key, and the
    /// function keys that open a designer's screen.
    fn shortcut(&self, input: Input, context: &Context) -> Option<Transition> {
        let Input::Press(key) = input else { return None };
        let session = self.session.as_ref()?;
        // If restart is bound to a key that also works menus, the menu gets that key.
        let is_menu_key = MenuInput::from_input(input).is_some();
        let can_restart = match self.screen {
            Screen::Playing => true,
            Screen::Paused(_) => !is_menu_key,
            // In a three-lives run, a level that has been won cannot be played again.
            Screen::Won(_) => !is_menu_key && session.lives().is_none(),
            _ => return None,
        };
        if can_restart && context.action_for(key) == Some(Action::Restart) {
            return Some(Transition::Restart);
        }
        tools::screen_opened_by(context.tool_for(input)?, session, context)
    }

    /// Advances the current screen by one tick, and plays the music of a menu.
    pub fn tick(&mut self, context: &mut Context) {
        if let Some(world) = self.world_for_menu_music(context) {
            context.play_music(Some(world), context.uptime.saturating_sub(1), context.uptime);
        }
        let mut transition = None;
        match (&mut self.screen, &mut self.session) {
            (Screen::Title(screen), _) => screen.tick(context),
            (Screen::Ending(screen), _) => screen.tick(),
            (Screen::Tour(screen), _) => screen.tick(context),
            (Screen::Playing, Some(session)) => transition = PlayingScreen::tick(session, context),
            (Screen::Won(screen), Some(session)) => screen.tick(session, context),
            (Screen::GameOver(screen), Some(session)) => screen.tick(session),
            _ => {}
        }
        if let Some(transition) = transition {
            self.go_to(transition, context);
        }
    }

    /// Returns the index of the world whose music plays behind the current menu. It is `None` on silent screens, and on
    /// screens where the music follows the level in play.
    fn world_for_menu_music(&self, context: &Context) -> Option<usize> {
        let campaign = &context.campaign;
        let level_index = match (&self.screen, &self.session) {
            (Screen::LevelSelect(screen), _) => return Some(screen.world()),
            (Screen::Title(_) | Screen::Settings(_), None) => campaign.first_unwon_level(),
            (Screen::Settings(_), Some(session)) => session.mode.level_index()?,
            (Screen::Ending(_), _) => 0,
            _ => return None,
        };
        campaign.levels.get(level_index).map(|level| level.world)
    }

    /// Draws the current screen.
    ///
    /// `tick_fraction`, from 0 to 1, is how much of a tick has passed since the last one, for smooth motion between
    /// ticks.
    pub fn view(&self, context: &Context, viewport: Viewport, tick_fraction: f32) -> Picture {
        match (&self.screen, &self.session) {
            (Screen::Title(screen), _) => screen.view(context, viewport, tick_fraction),
            (Screen::LevelSelect(screen), _) => screen.view(context, viewport, tick_fraction),
            (Screen::Settings(screen), _) => screen.view(context, viewport, tick_fraction),
            (Screen::Controls(screen), _) => screen.view(context, viewport, tick_fraction),
            (Screen::Ending(screen), _) => screen.view(context, viewport, tick_fraction),
            (Screen::Tour(screen), _) => screen.view(viewport, tick_fraction),
            (Screen::Loading, _) | (_, None) => LoadingScreen::view(context, viewport, tick_fraction),
            (Screen::Playing, Some(session)) => session.view(context, viewport, tick_fraction, None),
            (Screen::Paused(screen), Some(session)) => screen.view(session, context, viewport),
            (Screen::Won(screen), Some(session)) => screen.view(session, context, viewport, tick_fraction),
            (Screen::GameOver(screen), Some(session)) => screen.view(session, context, viewport),
        }
    }

    /// Carries out `transition`: makes the next screen, and starts or ends the level in play if necessary. A transition
    /// that needs a level in play does nothing if there is none.
    pub fn go_to(&mut self, transition: Transition, context: &mut Context) {
        match (transition, &mut self.session) {
            (Transition::Title, _) => self.start_afresh_at(Screen::Title(Box::new(TitleScreen::new(context)))),
            (Transition::LevelSelect { level_index }, _) => {
                self.start_afresh_at(Screen::LevelSelect(LevelSelectScreen::new(level_index, context)));
            }
            (Transition::Ending, _) => self.start_afresh_at(Screen::Ending(EndingScreen::new())),
            (Transition::Settings, _) => self.open_on_top(Screen::Settings(SettingsScreen::default())),
            (Transition::Controls, _) => self.open_on_top(Screen::Controls(ControlsScreen::new(self.state(), context))),
            (Transition::Back, _) => {
                if let Some(screen) = self.screens_underneath.pop() {
                    self.screen = screen;
                }
            }
            (Transition::StartLevel(mode), _) => {
                self.session = PlaySession::for_campaign_level(mode, context);
                self.go_to(Transition::Resume, context);
            }
            (Transition::Editor, _) => {
                context.wants_editor = true;
                context.effects.push(Effect::Quit);
            }

            (_, None) => {}
            (Transition::Pause(reason), Some(_)) => self.screen = Screen::Paused(PausedScreen::new(reason)),
            (Transition::Resume, Some(session)) => {
                session.resume(context);
                self.screen = Screen::Playing;
            }
            (Transition::ResumeWithKey(key), Some(session)) => {
                self.screen = Screen::Playing;
                if let Some(next) = PlayingScreen::handle(Input::Press(key), session, context) {
                    self.go_to(next, context);
                }
            }
            (Transition::ResumeOrRestart, Some(session)) => {
                let next = if session.is_won() { Transition::Restart } else { Transition::Resume };
                self.go_to(next, context);
            }
            (Transition::Restart, Some(session)) => {
                session.restart(context);
                self.go_to(Transition::Resume, context);
            }
            (Transition::LeaveLevel, Some(_)) => self.leave_level(context),
            (Transition::Won, Some(session)) => self.screen = Screen::Won(WonScreen::new(session, context)),
            (Transition::GameOver, Some(session)) => {
                self.screen = Screen::GameOver(GameOverScreen::new(session, context))
            }
            (Transition::Tour { finding_index }, Some(session)) => {
                match TourScreen::new(session.overlay.findings(), finding_index, context) {
                    Some(tour) => self.screen = Screen::Tour(Box::new(tour)),
                    None => self.go_to(Transition::ResumeOrRestart, context),
                }
            }
        }
    }

    /// Shows `screen`, and forgets the level in play and any screens underneath.
    fn start_afresh_at(&mut self, screen: Screen) {
        *self = Self { screen, ..Self::loading() };
    }

    /// Shows `screen`, and keeps the current screen for [`Transition::Back`] to return to.
    fn open_on_top(&mut self, screen: Screen) {
        let previous = std::mem::replace(&mut self.screen, screen);
        self.screens_underneath.push(previous);
    }

    /// Leaves the level in play. A campaign level leads to the list of levels. A level that was opened by itself quits
    /// the program, except in a browser, where there is nothing to quit to.
    fn leave_level(&mut self, context: &mut Context) {
        let Some(session) = &self.session else { return };
        context.remember_run(session.recording());
        match session.mode.level_index() {
            Some(level_index) => self.go_to(Transition::LevelSelect { level_index }, context),
            None if context.is_in_browser => self.go_to(Transition::ResumeOrRestart, context),
            None => {
                context.effects.push(Effect::Quit);
                self.start_afresh_at(Screen::Loading);
            }
        }
    }

    /// Swaps in a `level` whose files have just been saved.
    ///
    /// The current screen stays, with two exceptions. The winning screen goes back to play if the run no longer wins.
    /// The tour that demonstrates the playtest's findings ends, because they may be out of date.
    pub fn reload_level(&mut self, level: Arc<Level>, context: &mut Context) {
        if let Some(session) = &mut self.session {
            session.reload(level, context);
        }
        let is_won = self.state().is_some_and(|state| state.status() == Status::Won);
        if matches!(self.screen, Screen::Won(_)) && !is_won {
            self.go_to(Transition::Resume, context);
        }
        self.end_tour(context);
    }

    /// Pauses the game if it is showing the tour, the screen that demonstrates what the automatic playtest found. It is
    /// called after a level's file is saved, when those findings may be out of date.
    pub fn end_tour(&mut self, context: &mut Context) {
        if matches!(self.screen, Screen::Tour(_)) {
            self.go_to(Transition::Pause(PauseReason::Editing), context);
        }
    }

    /// Lets the list of levels, if it is showing, catch up with a new best run.
    pub fn best_runs_changed(&mut self, context: &Context) {
        if let Screen::LevelSelect(level_select) = &mut self.screen {
            level_select.update_best_times(context);
        }
    }

    /// Returns the current state of the level in play, if there is one.
    pub fn state(&self) -> Option<&GameState> {
        self.session.as_ref().map(|session| &session.run.state)
    }

    /// Returns whether a level is running, with no menu or other screen in front of it.
    pub fn is_playing(&self) -> bool {
        matches!(self.screen, Screen::Playing)
    }

    /// Returns whether the current screen has its own place to show an error in the level's files.
    pub fn shows_file_errors(&self) -> bool {
        matches!(self.screen, Screen::Playing | Screen::Paused(_))
    }

    /// Returns whether the current screen needs every key, so that the window or terminal must use none as a shortcut.
    pub fn claims_all_keys(&self) -> bool {
        matches!(&self.screen, Screen::Controls(controls) if controls.is_waiting_for_key())
    }

    /// Returns a short, fixed name for the current screen.
    pub fn screen_name(&self) -> &'static str {
        match self.screen {
            Screen::Loading => "loading",
            Screen::Title(_) => "title",
            Screen::LevelSelect(_) => "select",
            Screen::Settings(_) => "settings",
            Screen::Controls(_) => "controls",
            Screen::Ending(_) => "ending",
            Screen::Playing => "playing",
            Screen::Paused(_) => "paused",
            Screen::Won(_) => "won",
            Screen::GameOver(_) => "game over",
            Screen::Tour(_) => "tour",
        }
    }
}
