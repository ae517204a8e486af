//! A level in play inside the editor: the game's own controls, sounds and rewind, without its menus.

use std::fmt;
use std::sync::Arc;

use super::playing::PlayingScreen;
use super::session::PlaySession;
use crate::engine::{Effect, Input, Picture, Viewport};
use crate::format::LevelName;
use crate::format::saves::{Action, Preferences};
use crate::rules::{Buttons, GameState, Level};
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help;
use crate::screens::shared::run::Run;
use crate::timeline::Tape;

/// Plays any state with the player's own key bindings. Give it every input, even while nothing is in play, so that it
/// knows which keys are down when play begins.
pub struct TrialPlayer {
    context: Context,
    session: Option<PlaySession>,
}

impl TrialPlayer {
    /// Creates a player that has nothing in play.
    pub fn new(preferences: Preferences) -> Self {
        let mut context = Context::new(preferences);
        // The editor's window has a size and a frame rate of its own.
        context.effects.clear();
        Self { context, session: None }
    }

    /// Begins a run at `state`.
    pub fn start(&mut self, state: GameState) {
        let mut session = PlaySession::alone(LevelName::default(), state.level().clone(), &mut self.context);
        session.run = Run::new(state, &self.context);
        session.began_at_start = false;
        session.resume(&mut self.context);
        self.session = Some(session);
    }

    /// Ends the run.
    pub fn stop(&mut self) {
        self.session = None;
    }

    /// Goes on in `level`, an edited version of the level in play. A new run begins from the present moment.
    pub fn switch_level(&mut self, level: &Arc<Level>) {
        let Some(session) = &mut self.session else { return };
        let new_run = Run::new(session.run.state.carried_into(level), &self.context);
        let old_run = std::mem::replace(&mut session.run, new_run);
        session.run.view_state = old_run.view_state;
        session.run.view_state.switch_level(&session.run.state);
        session.run.show_hitboxes = old_run.show_hitboxes;
    }

    /// Passes `input` to the run, if there is one. Returns whether the player has asked to restart.
    pub fn handle(&mut self, input: Input) -> bool {
        self.context.input.track(input);
        let Some(session) = &mut self.session else { return false };
        // There is no pause menu to go to, so the keys are only brought up to date.
        if PlayingScreen::handle(input, session, &mut self.context).is_some() {
            session.sync_held_keys(&mut self.context);
        }
        matches!(input, Input::Press(key) if self.context.action_for(key) == Some(Action::Restart))
    }

    /// Plays one tick, or rewinds one. Returns the sounds to play.
    pub fn tick(&mut self) -> Vec<Effect> {
        self.context.uptime += 1;
        match &mut self.session {
            Some(session) if session.is_won() && !session.is_rewinding => session.run.animate_without_stepping(),
            Some(session) => _ = PlayingScreen::tick(session, &mut self.context),
            None => {}
        }
        std::mem::take(&mut self.context.effects)
    }

    /// Returns the present state, or `None` if nothing is in play.
    pub fn state(&self) -> Option<&GameState> {
        self.session.as_ref().map(|session| &session.run.state)
    }

    /// Returns the state in which the run began, and the buttons since then.
    pub fn run(&self) -> Option<(&GameState, &Tape<Buttons>)> {
        self.session.as_ref().map(|session| (session.run.start(), session.run.tape()))
    }

    /// Returns the name of the key for `action`, such as "Space".
    pub fn key_name(&self, action: Action) -> String {
        key_help::key_name(action, &self.context)
    }

    /// Draws the run as the game would. Also returns the transform from the level to the picture.
    pub fn view(&self, viewport: Viewport, tick_fraction: f32) -> Option<(Picture, crate::show::ViewTransform)> {
        let session = self.session.as_ref()?;
        let transform = session.run.view_state.transform(&session.run.state, viewport, tick_fraction);
        Some((session.view(&self.context, viewport, tick_fraction, None), transform))
    }
}

impl fmt::Debug for TrialPlayer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TrialPlayer").field("state", &self.state()).finish_non_exhaustive()
    }
}
