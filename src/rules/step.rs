//! One tick, whole.

use super::scene::merged;
use super::{Buttons, Entity, GameState, Id, Scene, Stamp, Status};

/// Raised whenever the same level and buttons would give another run. Replays record it.
pub const RULES_VERSION: u32 = 1;
/// How long the guy lies dead.
pub const RESPAWN_TICKS: u32 = 24;

/// The next state, with the buttons that [`process_input`](super::process_input) has gathered.
pub fn step(state: &GameState) -> GameState {
    let guy = state.guy();
    let at_ladder = state.level.terrain().ladder_at(guy.body(), guy.forward()).is_some();
    let (buttons, controls) = state.controls.resolve(state.buttons, at_ladder);
    GameState { controls, ..step_with(state, buttons) }
}

/// The next state, with exactly `buttons` held: the form that replays and the search use.
pub fn step_with(before: &GameState, buttons: Buttons) -> GameState {
    let mut next = before.clone();
    advance(before, buttons, &mut next);
    next
}

/// [`step_with`] into a spare state of the same level, which saves making a new one.
pub(crate) fn step_into(before: &GameState, buttons: Buttons, next: &mut GameState) {
    next.overwrite(before);
    advance(before, buttons, next);
}

/// The next state if only the solids moved, for looking ahead along their paths.
pub(crate) fn step_solids(before: &GameState) -> GameState {
    let mut next = GameState { tick: before.tick + 1, mail: Vec::new(), ..before.clone() };
    run_phase(before, &mut next, 0..before.level.solid_count);
    next
}

/// Steps `next`, which begins as a copy of `before`.
fn advance(before: &GameState, buttons: Buttons, next: &mut GameState) {
    let (solids, guy) = (before.level.solid_count, before.level.guy.index());
    (next.tick, next.buttons) = (before.tick + 1, buttons);

    run_phase(before, next, 0..solids);
    wake_sleepers(before, next);
    run_phase(before, next, solids..guy);
    next.respawn = merged(&next.mail, before.guy()).respawn.unwrap_or(next.respawn);
    run_phase(before, next, guy..guy + 1);

    match (before.status(), next.status()) {
        (Status::Playing, Status::Dead) => next.deaths += 1,
        (_, Status::Dead) if next.age(next.guy().since) >= RESPAWN_TICKS => respawn(next),
        _ => {}
    }
}

/// Runs each closure of one phase. None sees what another in the phase does, so their order can't matter.
#[inline]
fn run_phase(before: &GameState, next: &mut GameState, phase: std::ops::Range<usize>) {
    let (done, rest) = next.awake.split_at_mut(phase.start);
    let mut scene = Scene::after(done, before, next.buttons);
    for entity in &mut rest[..phase.len()] {
        scene.mail = merged(&next.mail, entity);
        scene.update_in_place(entity);
    }
    if !next.mail.is_empty() || !scene.outbox.is_empty() {
        next.mail.retain(|(to, _)| !phase.contains(&to.index()));
        next.mail.append(&mut scene.outbox);
    }
}

/// Runs the closures of the sleepers that the guy touches, or that have mail.
fn wake_sleepers(before: &GameState, next: &mut GameState) {
    let (level, awake) = (&*before.level, before.awake.len());
    let mut scene = Scene::after(&next.awake[..level.solid_count], before, next.buttons);
    let mut woken: Vec<Id> = next.mail.iter().map(|&(to, _)| to).filter(|to| to.index() >= awake).collect();
    level.sleepers.visit(before.guy().body(), |id| {
        if scene.guy_touches(before.entity(id).body()) {
            woken.push(id);
        }
    });
    if woken.is_empty() {
        return;
    }
    woken.sort_unstable();
    woken.dedup();
    for id in woken {
        scene.mail = merged(&next.mail, before.entity(id));
        next.sleepers.set(id.index() - awake, scene.update(*before.entity(id)));
    }
    next.mail.retain(|(to, _)| to.index() < awake);
    next.mail.append(&mut scene.outbox);
}

/// Puts the guy at the last checkpoint, and every entity that doesn't outlast a death back as it was placed.
fn respawn(state: &mut GameState) {
    let level = state.level.clone();
    let resets = |entity: &Entity| entity.id == level.guy || !(level.part(entity.id).outlasts_death)(entity);
    let sleepers: Vec<Id> = state.woken().filter(|entity| resets(entity)).map(|entity| entity.id).collect();
    for id in sleepers {
        state.sleepers.set(id.index() - level.awake_count(), level.part(id).entity);
    }
    for entity in state.awake.iter_mut().filter(|entity| resets(entity)) {
        *entity = Entity { since: Stamp(state.tick), ..level.part(entity.id).entity };
    }
    state.mail.clear();
    state.put_guy(state.respawn);
    state.awake[level.guy.index()].grounded = Scene::new(state, Buttons::NONE).is_supported(state.guy().body());
}
