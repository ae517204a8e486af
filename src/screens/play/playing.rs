//! The screen on which a level runs: it passes the player's input to the game, and steps or rewinds the game each tick.

use super::session::PlaySession;
use crate::engine::{Input, Key, PadButton};
use crate::screens::designer::tools;
use crate::screens::shared::context::Context;
use crate::screens::shared::menu::MenuInput;
use crate::screens::transition::{PauseReason, Transition};

/// The screen on which a level runs. It has no state of its own, because everything is in the [`PlaySession`].
pub struct PlayingScreen;

impl PlayingScreen {
    /// Handles one input during play. It may skip a cutscene, pause, use a designer's tool, or work the game's
    /// controls.
    pub fn handle(input: Input, session: &mut PlaySession, context: &mut Context) -> Option<Transition> {
        // Signs name the player's keys, and those names change with the keyboard's layout and with the device last
        // used.
        if matches!(input, Input::LayoutKey { .. } | Input::Press(_)) {
            session.run.apply_settings(context);
        }
        if session.run.state.is_in_cutscene() && MenuInput::from_input(input) == Some(MenuInput::Accept) {
            context.input.consume_last_press();
            session.skip_cutscene();
            return None;
        }
        if let Some(reason) = pause_reason(input, session) {
            return Some(Transition::Pause(reason));
        }
        if let Some(tool) = context.tool_for(input) {
            tools::use_tool(tool, session, context);
            return None;
        }
        for play_input in context.input.translate(input, &context.preferences.keys, &session.run.state) {
            session.apply_input(play_input);
        }
        None
    }

    /// Runs the level forward by one tick, or backward while rewind is on. Returns a transition if that ends the run.
    pub fn tick(session: &mut PlaySession, context: &mut Context) -> Option<Transition> {
        let previous_tick = session.run.state.tick();
        if session.is_rewinding {
            // Rewinding at the very start undoes nothing, so it does not count as an assist.
            session.is_assisted |= previous_tick > 0;
            context.play_sounds(session.run.rewind());
        } else {
            session.is_assisted |= context.preferences.game_speed < 100;
            session.step_once(context);
        }
        session.play_music_since(previous_tick, context);
        if session.is_rewinding { None } else { session.end_of_run() }
    }
}

/// Returns why `input` pauses the game, or `None` if it does not.
fn pause_reason(input: Input, session: &PlaySession) -> Option<PauseReason> {
    match input {
        Input::Press(Key::Escape | Key::Pad(PadButton::Start) | Key::Touch(PadButton::Start)) => {
            Some(PauseReason::Menu)
        }
        Input::Interrupted if session.overlay.is_active() => Some(PauseReason::Editing),
        Input::Interrupted => Some(PauseReason::Interrupted),
        _ => None,
    }
}
