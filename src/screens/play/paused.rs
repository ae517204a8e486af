//! The pause menu, and stepping through a level one tick at a time.

use super::mode::PlayMode;
use super::session::PlaySession;
use crate::engine::{Input, Key, Picture, Viewport};
use crate::format::saves::Action;
use crate::rules::ControlEvent;
use crate::screens::designer::tools;
use crate::screens::request::Request;
use crate::screens::shared::context::Context;
use crate::screens::shared::key_help::{self, StepKeys};
use crate::screens::shared::menu::{Cursor, Menu, MenuEvent, MenuInput};
use crate::screens::shared::play_input::{PlayInput, Tool};
use crate::screens::transition::{PauseReason, Transition};

/// A row of the pause menu.
#[derive(Clone, Copy)]
enum Choice {
    Resume,
    Restart,
    Settings,
    Download,
    Leave,
}

/// A line that tells the player what they can do while the game is paused. The strings are names of keys.
pub enum PauseHint {
    /// The keys that restart and step, shown at the foot of the pause menu.
    MenuKeys { restart: String, step: StepKeys<String> },
    /// The keys that step and resume, shown while stepping.
    Stepping(StepKeys<String>),
    /// Saved edits appear in the level even while it is paused.
    Editing,
    /// How to resume after the window lost the focus.
    HowToResume { is_touch: bool },
}

/// The screen that shows while a level is paused.
pub struct PausedScreen {
    reason: PauseReason,
    cursor: Cursor,
}

impl PausedScreen {
    /// Creates the pause screen. The `reason` decides whether it shows a menu or only a hint.
    pub fn new(reason: PauseReason) -> Self {
        Self { reason, cursor: Cursor::default() }
    }

    /// Handles one input while paused. The step keys and the designer's function keys always work. What other keys do
    /// depends on why the game is paused.
    pub fn handle(&mut self, input: Input, session: &mut PlaySession, context: &mut Context) -> Option<Transition> {
        let step_keys = key_help::step_keys(context);
        match input {
            Input::Press(key) if key == step_keys.forward => Some(step_forward(session, context)),
            Input::Press(key) if key == step_keys.back => {
                context.input.consume_last_press();
                self.reason = PauseReason::Stepping;
                session.is_assisted = true;
                session.run.go_back(1);
                None
            }
            // The way of tracking keys has changed, so nothing that was held can be trusted to be released later.
            Input::ReportsKeyReleases(_) => {
                session.apply_input(PlayInput::Control(ControlEvent::ReleaseAll));
                None
            }
            Input::Press(Key::Function(_)) => {
                tools::use_tool(Tool::from_input(input)?, session, context);
                None
            }
            _ => match self.reason {
                PauseReason::Menu => self.handle_menu(input, session, context),
                PauseReason::Stepping => self.handle_while_stepping(input, context),
                PauseReason::Editing | PauseReason::Interrupted => resume_after_interruption(input, session, context),
            },
        }
    }

    /// Passes `input` to the pause menu, and acts on the row that the player chooses.
    fn handle_menu(&mut self, input: Input, session: &PlaySession, context: &mut Context) -> Option<Transition> {
        match self.menu(session, context).handle(&mut self.cursor, input, context)? {
            MenuEvent::Chosen(Choice::Resume) | MenuEvent::Back => Some(Transition::Resume),
            MenuEvent::Chosen(Choice::Restart) => Some(Transition::Restart),
            MenuEvent::Chosen(Choice::Settings) => Some(Transition::Settings),
            MenuEvent::Chosen(Choice::Leave) => Some(Transition::LeaveLevel),
            MenuEvent::Chosen(Choice::Download) => {
                context.requests.push(Request::Download(Box::new(session.recording())));
                None
            }
            MenuEvent::Adjusted(..) => None,
        }
    }

    /// Handles input while the player is stepping tick by tick: Enter resumes, and Esc opens the pause menu. Other keys
    /// are ignored, so that the player can hold them down for the next step.
    fn handle_while_stepping(&mut self, input: Input, context: &mut Context) -> Option<Transition> {
        if input == Input::Press(Key::Enter) {
            context.input.consume_last_press();
            return Some(Transition::Resume);
        }
        if MenuInput::from_input(input) == Some(MenuInput::Back) {
            context.input.consume_last_press();
            self.reason = PauseReason::Menu;
        }
        None
    }

    /// Builds the pause menu. After an interruption it offers only "Resume", because the click that gives the window
    /// its focus back must not choose anything else.
    fn menu(&self, session: &PlaySession, context: &Context) -> Menu<Choice> {
        let is_touch = context.input.is_touch;
        if self.reason == PauseReason::Interrupted {
            let hint = PauseHint::HowToResume { is_touch };
            return Menu::new("Paused", [("Resume", Choice::Resume)]).with_text([hint]);
        }

        let mut rows = vec![("Resume", Choice::Resume), ("Restart", Choice::Restart), ("Settings", Choice::Settings)];
        if context.is_in_browser {
            rows.push(("Save this run", Choice::Download));
        }
        if session.mode != PlayMode::Alone {
            rows.push(("Leave level", Choice::Leave));
        } else if !context.is_in_browser {
            rows.push(("Quit", Choice::Leave));
        }
        let mut menu = Menu::new("Paused", rows).with_text(key_help::special_keys(&session.run.state, context));
        if !is_touch {
            let restart = key_help::key_name(Action::Restart, context);
            let hint = PauseHint::MenuKeys { restart, step: key_help::step_key_names(context) };
            for row in &mut menu.content.rows {
                row.note = hint.to_string();
            }
        }
        menu
    }

    /// Draws the paused level with the pause menu over it. While the player is stepping or editing, it draws only a
    /// line of help instead, so that the level stays visible.
    pub fn view(&self, session: &PlaySession, context: &Context, viewport: Viewport) -> Picture {
        let hint = match self.reason {
            PauseReason::Stepping => PauseHint::Stepping(key_help::step_key_names(context)),
            PauseReason::Editing => PauseHint::Editing,
            PauseReason::Menu | PauseReason::Interrupted => {
                let mut picture = session.view(context, viewport, 1.0, None);
                self.menu(session, context).draw(&mut picture, context, viewport, self.cursor, session.run.palette());
                return picture;
            }
        };
        session.view(context, viewport, 1.0, Some(&hint.to_string()))
    }
}

/// Advances a paused level by one tick, with the keys that are held. The game stays paused unless that tick ends the
/// run.
fn step_forward(session: &mut PlaySession, context: &mut Context) -> Transition {
    context.input.consume_last_press();
    session.sync_held_keys(context);
    session.is_assisted = true;
    session.is_rewinding = false;
    session.step_once(context);
    session.end_of_run().unwrap_or(Transition::Pause(PauseReason::Stepping))
}

/// Resumes a game that paused by itself, if `input` is a click, a key that confirms or cancels, or any key that is
/// bound to an action. A bound key also performs its action.
fn resume_after_interruption(input: Input, session: &mut PlaySession, context: &mut Context) -> Option<Transition> {
    if let Some(MenuInput::Accept | MenuInput::Back | MenuInput::Click) = MenuInput::from_input(input) {
        context.input.consume_last_press();
        return Some(Transition::Resume);
    }
    let Input::Press(key) = input else { return None };
    if !context.is_bound(key) {
        return None;
    }
    // The other keys are synced without this one, so that the game then gets it as a fresh press.
    context.input.consume_last_press();
    session.sync_held_keys(context);
    context.input.track(input);
    Some(Transition::ResumeWithKey(key))
}
