//! One tick of the game, from start to finish.

use super::tick::{MailObserver, Tick, respawn};
use super::{Buttons, ControlEvent, GameState, Id, Mail};

/// The version of the rules, which replays record. It is raised whenever the same level and buttons would give a
/// different run.
pub const RULES_VERSION: u32 = 6;

/// Advances `next`, which starts as a copy of `before`, by one tick with `buttons` held.
fn run_tick(before: &GameState, buttons: Buttons, next: &mut GameState, observer: Option<&mut MailObserver>) {
    next.tick = before.tick + 1;
    next.buttons = buttons;
    // After a respawn in a dangerous place, everything stands still until a button is pressed.
    if respawn::keeps_waiting(before, buttons) {
        respawn::freeze_for_a_tick(next);
        return;
    }

    let mut tick = Tick::new(before, next, observer);
    tick.update_solids();
    tick.update_blocks();
    tick.update_loose_solids();
    tick.update_disturbed_sleepers();
    tick.update_others();
    tick.update_guy();
    tick.note_changed_tags();
    tick.follow_guy_between_rooms();
    tick.handle_death();
}

/// Records a press or a release in the state's [`Controls`](super::Controls). It takes effect in the next [`step`].
pub fn process_input(state: GameState, event: ControlEvent) -> GameState {
    GameState { controls: state.controls.after(event), ..state }
}

/// Returns the state one tick later, using the presses that [`process_input`] has recorded.
pub fn step(state: &GameState) -> GameState {
    let guy = state.guy();
    let is_at_ladder = state.level.terrain().ladder_at(guy.body(), guy.forward()).is_some();
    // The Up key jumps, unless it is needed to climb or to aim a dash.
    let up_key_means_up = is_at_ladder || state.tuning().has_eight_way_dash;
    let (buttons, controls) = state.controls.resolve(state.buttons, up_key_means_up);
    GameState { controls, ..step_with(state, buttons) }
}

/// Returns the state one tick later, with exactly `buttons` held. Replays and the search use this form.
pub fn step_with(before: &GameState, buttons: Buttons) -> GameState {
    let mut next = before.copy_for_next_tick();
    run_tick(before, buttons, &mut next, None);
    next
}

/// Works like [`step_with`], and also calls `observer` after each entity's update. It is given the entity's id, and the
/// messages that the entity sent, each with its receiver's id.
pub(crate) fn step_with_observer(
    before: &GameState,
    buttons: Buttons,
    mut observer: impl FnMut(Id, &[(Id, Mail)]),
) -> GameState {
    let mut next = before.copy_for_next_tick();
    run_tick(before, buttons, &mut next, Some(&mut observer));
    next
}

/// Works like [`step_with`], but writes the result over `next` to reuse its memory.
pub(crate) fn step_into(before: &GameState, buttons: Buttons, next: &mut GameState) {
    next.overwrite_for_next_tick(before);
    run_tick(before, buttons, next, None);
}

/// Returns the state one tick later if only platforms and doors moved. This is for looking ahead along their paths.
pub(crate) fn step_solids(before: &GameState) -> GameState {
    let mut next = before.copy_for_next_tick();
    next.tick = before.tick + 1;
    next.mail.clear();
    Tick::without_loose_grid(before, &mut next, None).update_solids();
    next
}

/// Yields `first`, and then the state after each of `inputs` in turn.
pub(crate) fn states_along<I: IntoIterator<Item = Buttons>>(
    first: &GameState,
    inputs: I,
) -> impl Iterator<Item = GameState> + use<I> {
    let mut inputs = inputs.into_iter();
    std::iter::successors(Some(first.clone()), move |state| Some(step_with(state, inputs.next()?)))
}

/// Plays all of `inputs` from `first`, one to a tick, and returns the last state.
pub(crate) fn state_after(first: &GameState, inputs: impl IntoIterator<Item = Buttons>) -> GameState {
    let mut state = first.clone();
    for buttons in inputs {
        state = step_with(&state, buttons);
    }
    state
}
