//! What the designer's function keys do to a level in play.

use glam::IVec2;

use crate::rules::{Buttons, GameState, states_along, step_with};
use crate::screens::play::session::PlaySession;
use crate::screens::request::Request;
use crate::screens::shared::context::{Context, EditorOffer};
use crate::screens::shared::play_input::Tool;
use crate::screens::shared::run::Run;
use crate::screens::transition::Transition;
use crate::timeline::Tape;

/// Returns the transition to the screen that a level designer's `tool` opens. It is `None` if the tool has no screen of
/// its own, or has nothing to show for this `session`.
pub fn screen_opened_by(tool: Tool, session: &PlaySession, context: &Context) -> Option<Transition> {
    match tool {
        Tool::Editor if context.offers_editor(EditorOffer::LevelInPlay) => Some(Transition::Editor),
        Tool::Tour if !session.overlay.findings().is_empty() => Some(Transition::Tour { finding_index: 0 }),
        _ => None,
    }
}

/// Uses a `tool` that acts on the level in play without leaving the current screen. The tools that show the results of
/// the background check do nothing unless that check is running.
pub fn use_tool(tool: Tool, session: &mut PlaySession, context: &mut Context) {
    match tool {
        Tool::Route if session.overlay.is_active() => session.overlay.toggle_route(context),
        Tool::Reach if session.overlay.is_active() => session.overlay.toggle_reach(context),
        Tool::Hitboxes => session.run.show_hitboxes = !session.run.show_hitboxes,
        Tool::ApplySuggestedTuning => {
            let edits = session.overlay.take_suggested_edits();
            if !edits.is_empty() {
                context.requests.push(Request::EditLegend(edits));
            }
        }
        Tool::Status => session.overlay.is_hidden = !session.overlay.is_hidden,
        Tool::SkipAhead => skip_to_next_checkpoint(session, context),
        Tool::Route | Tool::Reach | Tool::Editor | Tool::Tour => {}
    }
}

/// Moves the player to the next respawn point on the winning run that the check found, or from the last one back to the
/// start. The winning run is replayed up to there, so the player arrives with the keys and coins that it had collected.
fn skip_to_next_checkpoint(session: &mut PlaySession, context: &mut Context) {
    let Some(winning_tape) = session.overlay.winning_tape() else { return };
    let start = GameState::new(session.run.state.level().clone());
    let stops = respawn_points_along(&start, winning_tape);
    let next_stop = match stops.iter().position(|stop| stop.respawn == session.run.state.respawn()) {
        Some(current) => &stops[(current + 1) % stops.len()],
        None => &stops[0],
    };

    let mut run = Run::new(start, context);
    for buttons in winning_tape.inputs().take(next_stop.tick as usize) {
        run.advance_to(step_with(&run.state, buttons));
    }
    run.state.controls = session.run.state.controls;
    run.show_hitboxes = session.run.show_hitboxes;

    context.remember_run(session.recording());
    // The computer played the ticks so far, so the run counts as assisted unless it is back at the start.
    session.is_assisted = run.state.tick() > 0;
    session.began_at_start = true;
    session.run = run;
}

/// A respawn point on a run, and the first tick at which the player is standing safely after reaching it.
struct RespawnStop {
    respawn: IVec2,
    tick: u32,
}

/// Plays the recorded inputs on `tape` from `start`, and lists each different respawn point that the player has along
/// the way. The first is that of the start.
///
/// Each comes with the first tick at which the player has it and is alive on the ground, where play can be handed over.
fn respawn_points_along(start: &GameState, tape: &Tape<Buttons>) -> Vec<RespawnStop> {
    let mut stops: Vec<RespawnStop> = Vec::new();
    for state in states_along(start, tape.inputs()) {
        let is_good_place_to_stop = state.tick() == 0 || (state.guy().grounded && state.guy().is_playing());
        if is_good_place_to_stop && stops.iter().all(|stop| stop.respawn != state.respawn()) {
            stops.push(RespawnStop { respawn: state.respawn(), tick: state.tick() });
        }
    }
    stops
}
