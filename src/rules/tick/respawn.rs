//! Brings the player back after a death, and never at a place where another death is certain.
//!
//! Whether a place can be survived depends on every kind in the level, so it is tried out with the real step function.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::rules::ability::number::AWAITS_INPUT;
use crate::rules::{
    AbilityMemory, Area, Buttons, Entity, GameState, Guy, Level, Part, Stamp, Status, TILE, cell_of, step_with,
};

/// A respawn point is safe if the player can be alive and standing this many seconds later.
const SAFE_SECONDS_STANDING: u32 = 3;
/// A respawn point is also safe if the player can be alive this many seconds later without standing, as on a spring.
const SAFE_SECONDS_AIRBORNE: u32 = 20;
/// The number of ticks for which the survival search holds each set of buttons.
const TICKS_PER_MOVE: u32 = 6;
/// The most entity updates that are spent on testing one respawn point, so that a respawn is never a long wait.
const MAX_SEARCH_UPDATES: usize = 400_000;
/// However crowded the level is, the survival search may play this many seconds.
const MIN_SEARCH_SECONDS: u32 = 4;
/// The most respawn points in earlier rooms that are remembered, not counting the level's start.
const MAX_EARLIER_FOOTINGS: usize = 8;

/// Makes `feet` the respawn point. The old one is kept as a fallback, and the level's start stays the last fallback.
pub fn move_respawn_point(state: &mut GameState, feet: IVec2) {
    if feet == state.respawn {
        return;
    }
    let start = state.respawns().last();
    let fallbacks = state.respawns().filter(|&point| point != feet && Some(point) != start);
    state.earlier_respawns = Some(Arc::new(fallbacks.chain(start).collect()));
    state.respawn = feet;
}

/// Moves the respawn point to where the player stands, if this is the first safe ground that they have stood on in a
/// new room. Only the most recent few of the older points are kept as fallbacks, along with the level's start.
pub fn save_first_footing_in_room(state: &mut GameState) {
    let Some(feet) = safe_footing_in_new_room(state) else { return };
    move_respawn_point(state, feet);

    let start = state.respawns().last();
    let recent = state.respawns().skip(1).take(MAX_EARLIER_FOOTINGS).filter(|&point| Some(point) != start);
    state.earlier_respawns = Some(Arc::new(recent.chain(start).collect()));
}

/// Returns a respawn point under the player, if they stand on safe terrain in a room that doesn't hold the present
/// respawn point.
fn safe_footing_in_new_room(state: &GameState) -> Option<IVec2> {
    let guy = state.guy();
    let terrain = state.level.terrain();
    if !guy.grounded {
        return None;
    }
    let room = terrain.room_at(cell_of(guy.body().centre()))?;
    if terrain.room_at(cell_of(state.respawn - IVec2::Y)) == Some(room) {
        return None;
    }

    // The middle of the cell is tidier, but near a slope it might be in the ground or in the air.
    let mid_cell = Area::of_cell(guy.body().standing_cell()).standing(guy.size);
    let is_near_slope = terrain.has_shaped_ground(mid_cell.grown(IVec2::splat(TILE)));
    let body = if is_near_slope { guy.body() } else { mid_cell };
    let way_there = body.union(guy.body());

    let is_on_terrain = body.max.y == guy.body().max.y && terrain.supports(body);
    let is_in_room = terrain.room_at(body.standing_cell()) == Some(room) && !terrain.is_in_pit(body);
    let is_way_clear = terrain.is_free(way_there)
        && !terrain.has_spikes(way_there)
        && !may_hold_solid_after_respawn(&state.level, way_there);
    (is_on_terrain && is_in_room && is_way_clear).then(|| body.feet())
}

/// Returns whether a solid entity could overlap `area` just after a respawn has put the level's entities back.
fn may_hold_solid_after_respawn(level: &Level, area: Area) -> bool {
    let may_overlap = |part: &Part| {
        let whereabouts = if part.may_outlast_death() { part.bounds } else { part.entity.body() };
        whereabouts.overlaps(area)
    };
    let mut found = level.parts[level.loose.clone()].iter().any(may_overlap);
    level.solid_index.visit(area, |id| found |= may_overlap(level.part(id)));
    level.blocks.index.visit(area, |id| found |= may_overlap(level.part(id)));
    found
}

/// Returns the state in which the `dead` player is back in play.
///
/// If pressing nothing would kill them again within a second, the game is frozen until they press a button.
pub fn respawned(dead: &GameState) -> GameState {
    let mut state = respawn_at_latest_survivable_point(dead);
    let one_second = state.tuning().ticks_per_second;
    let is_in_danger = hold_buttons(&state, Buttons::NONE, one_second).status() == Status::Dead;
    state.memory.set_flag(AWAITS_INPUT, is_in_danger);
    state
}

/// Returns whether the game is frozen after a dangerous respawn, and `buttons` don't set it going again.
#[inline]
pub fn keeps_waiting(state: &GameState, buttons: Buttons) -> bool {
    // Left and right together cancel out, here as everywhere.
    state.awaits_input() && (buttons == Buttons::NONE || buttons == Buttons::LEFT | Buttons::RIGHT)
}

/// Makes the tick that led to `next` count for nothing, while the game waits for a button after a respawn.
///
/// The clock has gone on, so each time that an entity has recorded is moved one tick later, and its timers stand still.
/// Entities that only wait to be touched, such as coins, are left alone.
pub fn freeze_for_a_tick(next: &mut GameState) {
    next.trail.clear();
    next.has_warped = false;
    // Dormant entities must not age either, and only active ones can be changed.
    let may_have_dormant = next.entities.may_have_dormant();
    if may_have_dormant {
        next.activate_all();
    }
    for entity in next.entities.active_mut() {
        entity.moved = IVec2::ZERO;
        entity.since = entity.since.one_tick_later();
        entity.stamps = entity.stamps.map(Stamp::one_tick_later);
    }
    if may_have_dormant {
        next.activate_guys_room();
    }
}

/// Respawns the player at the most recent respawn point that they can survive, or else at the level's start.
/// Points that can't be survived are forgotten.
fn respawn_at_latest_survivable_point(dead: &GameState) -> GameState {
    let mut dead = dead.clone();
    loop {
        let respawned = respawn_with_safe_scripts(&dead);
        let fallbacks = dead.earlier_respawns.as_deref().map(Vec::as_slice);
        // With no fallback left, this is the level's start, which is used whether or not it is safe.
        let Some(&[fallback, ref older_fallbacks @ ..]) = fallbacks else { return respawned };
        if can_survive(&respawned) {
            return respawned;
        }
        dead.respawn = fallback;
        dead.earlier_respawns = Some(Arc::new(older_fallbacks.to_vec()));
    }
}

/// Respawns the player, and makes sure that no script (an entity that steers them, as in a cutscene) marches them to
/// the same death again.
///
/// It takes the first of these that is safe with no button pressed: scripts restart, scripts carry on, scripts skip
/// their present wait. If none is, scripts restart provided that the player can then save themselves, and otherwise
/// skip their wait.
fn respawn_with_safe_scripts(dead: &GameState) -> GameState {
    let is_script = |entity: &Entity| dead.level.part(entity.id).is_script;

    let restarted = reset_after_death(dead, Scripts::Restart);
    let restarts_a_script =
        dead.active().iter().any(|entity| is_script(entity) && restarted.entity(entity.id) != entity);
    if !restarts_a_script || !dies_without_input(&restarted) {
        return restarted;
    }

    let carried_on = reset_after_death(dead, Scripts::CarryOn);
    if !dies_without_input(&carried_on) {
        return carried_on;
    }

    let mut wait_skipped = carried_on;
    for entity in wait_skipped.entities.active_mut() {
        if is_script(entity) {
            // This is older than any stamp, so whatever the script was waiting out is over.
            entity.since = Stamp::NEVER;
        }
    }
    if dies_without_input(&wait_skipped) && can_survive(&restarted) { restarted } else { wait_skipped }
}

/// What a respawn does with the entities that steer the player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scripts {
    Restart,
    CarryOn,
}

/// Returns the state just after the `dead` player respawns. They are at the respawn point, and entities are back as the
/// level placed them, except for those that outlast a death, such as a collected key.
///
/// `scripts` says whether the entities that steer the player, as in a cutscene, are reset too.
fn reset_after_death(dead: &GameState, scripts: Scripts) -> GameState {
    let level = &dead.level;
    let must_reset = |entity: &Entity| {
        let part = level.part(entity.id);
        let is_kept = (part.is_script && scripts == Scripts::CarryOn) || part.is_kept_on_respawn(entity);
        entity.id == level.guy || !is_kept
    };

    let mut state = dead.clone();
    for sleeper in dead.changed_sleepers() {
        if must_reset(sleeper) {
            state.entities.set(level.part(sleeper.id).entity);
        }
    }
    if state.entities.may_have_dormant() {
        state.activate_all();
    }
    for entity in state.entities.active_mut() {
        if must_reset(entity) {
            *entity = Entity { since: Stamp(dead.tick), ..level.part(entity.id).entity };
        }
    }
    state.entities.tags_may_have_changed = true;
    state.mail.clear();
    state.memory = AbilityMemory::default();
    state.place_guy(state.respawn);
    state
}

/// Returns whether the player dies within [`SAFE_SECONDS_AIRBORNE`] of `start` if no button is pressed.
fn dies_without_input(start: &GameState) -> bool {
    let ticks = SAFE_SECONDS_AIRBORNE * start.tuning().ticks_per_second;
    hold_buttons(start, Buttons::NONE, ticks).status() == Status::Dead
}

/// Searches depth first for buttons that keep the player alive from `start` for long enough to call it safe.
///
/// Pressing nothing is tried first, and nearly always works.
fn can_survive(start: &GameState) -> bool {
    let one_second = start.tuning().ticks_per_second;
    let moves = survival_moves(start);
    let tick_budget = (MAX_SEARCH_UPDATES / start.active().len()).max((MIN_SEARCH_SECONDS * one_second) as usize);

    // Each entry is a state, and the index of the next move to try from it.
    let mut stack = vec![(start.clone(), 0)];
    let mut seen = FxHashSet::default();
    let mut has_stood_briefly = false;
    for _ in 0..tick_budget / TICKS_PER_MOVE as usize {
        let Some((state, move_index)) = stack.pop() else { return false };
        let next = hold_buttons(&state, moves[move_index], TICKS_PER_MOVE);
        if move_index + 1 < moves.len() {
            stack.push((state, move_index + 1));
        }
        match next.status() {
            Status::Dead => continue,
            Status::Won => return true,
            Status::Playing => {}
        }

        let guy = next.guy();
        let ticks_alive = next.tick - start.tick;
        let is_standing = is_standing_freely(guy);
        let seconds_needed = if is_standing { SAFE_SECONDS_STANDING } else { SAFE_SECONDS_AIRBORNE };
        if ticks_alive >= seconds_needed * one_second {
            return true;
        }
        has_stood_briefly |= is_standing && ticks_alive >= one_second / 2;

        // Measuring from the start makes a mirrored level give the same answer.
        let rough_offset = (guy.position - start.guy().position) / (TILE / 2);
        if seen.insert((ticks_alive, rough_offset, guy.velocity.signum(), guy.mode, next.memory.spent_air_moves())) {
            stack.push((next, 0));
        }
    }
    // The budget ran out with moves left to try, so a moment of standing has to be evidence enough.
    has_stood_briefly
}

/// Lists the button combinations to try when testing whether the player can survive at a respawn point, starting with
/// no buttons at all.
fn survival_moves(state: &GameState) -> Vec<Buttons> {
    let forward = if state.guy().facing > 0 { Buttons::RIGHT } else { Buttons::LEFT };
    let backward = (Buttons::LEFT | Buttons::RIGHT) - forward;
    let actions = [Buttons::NONE, Buttons::JUMP, Buttons::UP].into_iter().chain(state.ability_buttons());
    let mut moves = Vec::new();
    for action in actions {
        moves.extend([action, action | forward, action | backward]);
    }
    moves
}

/// Returns whether the player is on the ground or holding still, as on a ladder, and no script is steering them.
///
/// A player who can get into such a state after a respawn is taken to be safe sooner than one who is still in the air.
fn is_standing_freely(guy: &Entity) -> bool {
    let is_steered = guy.memo[Guy::STEERED_BUTTONS_MEMO] != 0;
    let is_still = guy.moved == IVec2::ZERO && guy.velocity == IVec2::ZERO;
    !is_steered && (guy.grounded || is_still)
}

/// Holds `buttons` for `ticks` and returns the last state. It stops early if the player dies or wins.
fn hold_buttons(start: &GameState, buttons: Buttons, ticks: u32) -> GameState {
    let mut state = step_with(start, buttons);
    while state.status() == Status::Playing && state.tick < start.tick + ticks {
        state = step_with(&state, buttons);
    }
    state
}
