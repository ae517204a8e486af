//! Coming back after a death, and never where he must die again.
//!
//! Whether he can live somewhere depends on every kind in the level, so it is tried out on the real step.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::rules::ability::number::AWAITS_INPUT;
use crate::rules::{
    AbilityMemory, Area, Axis, Buttons, Entity, GameState, Guy, Id, Part, Passing, Stamp, Status, TILE, cell_of,
};

/// A place is safe if he can be on his feet this many seconds later.
const SAFE_SECONDS: u32 = 3;
/// Or if he is alive at all after this many, as on a spring.
const LONGEST_SECONDS: u32 = 20;
/// The ticks for which a try holds its buttons.
const MOVE_TICKS: u32 = 6;
/// The most updates of an entity that are spent on trying one place, so that a respawn is never a long wait.
const MOST_UPDATES: usize = 400_000;
/// Of his footings in earlier rooms, only so many are remembered.
const MOST_FOOTINGS: usize = 8;

type Step = fn(&GameState, Buttons) -> GameState;

/// Makes `feet` the place to come back to, and remembers the others.
pub fn move_respawn(state: &mut GameState, feet: IVec2) {
    if feet != state.respawn {
        let start = state.respawns().last();
        let earlier = state.respawns().filter(|&place| place != feet && Some(place) != start).chain(start);
        (state.earlier_respawns, state.respawn) = (Some(Arc::new(earlier.collect())), feet);
    }
}

/// Makes his first safe footing in a room the place to come back to. That is the middle of a cell of still ground, which
/// no solid will be in when all is put back.
pub fn note_first_footing(state: &mut GameState) {
    let (level, guy) = (&*state.level, state.guy());
    let (terrain, room) = (level.terrain(), level.terrain().room_at(cell_of(guy.body().centre())));
    if !guy.grounded || room.is_none() || room == terrain.room_at(cell_of(state.respawn - IVec2::Y)) {
        return;
    }
    let middle = Area::of_cell(guy.body().standing_cell()).standing(guy.size);
    let body = if terrain.has_shaped_ground(middle.grown(IVec2::splat(TILE))) { guy.body() } else { middle };
    let (way, mut is_clear) = (body.union(guy.body()), true);
    let mut keep_clear_of = |part: &Part| {
        is_clear &= !if part.may_outlast_death() { part.bounds } else { part.entity.body() }.overlaps(way);
    };
    level.solid_index.visit(way, |id| keep_clear_of(level.part(id)));
    level.parts[level.loose.clone()].iter().for_each(keep_clear_of);
    let stands = body.max.y == guy.body().max.y && terrain.sweep(body, Axis::Y, 1, Passing::Nothing) == 0;
    let is_inside = room == terrain.room_at(body.standing_cell()) && !terrain.is_in_pit(body);
    if is_clear && stands && is_inside && terrain.is_free(way) && !terrain.has_spikes(way) {
        move_respawn(state, body.feet());
        let start = state.respawns().last();
        let earlier = state.respawns().skip(1).take(MOST_FOOTINGS).filter(|&place| Some(place) != start);
        state.earlier_respawns = Some(Arc::new(earlier.chain(start).collect()));
    }
}

/// The state in which he is back. If he would die there within a second with no buttons, it waits for the player.
pub fn respawn(dead: &GameState, step: Step) -> GameState {
    let mut back = latest_livable(dead, step);
    let second = back.level.tuning().ticks_per_second;
    let is_in_danger = hold(&back, Buttons::NONE, second, step).status() == Status::Dead;
    back.memory.set_flag(AWAITS_INPUT, is_in_danger);
    back
}

/// Makes `next`, whose clock has gone on by a tick, a state in which nothing has moved or aged.
pub fn stand_still(next: &mut GameState) {
    next.trail.clear();
    next.has_warped = false;
    let has_dormant = next.roster.is_some();
    if has_dormant {
        next.wake(None, |_, _| true);
    }
    for entity in &mut next.active {
        entity.moved = IVec2::ZERO;
        for stamp in entity.stamps.iter_mut().chain([&mut entity.since]) {
            // `Stamp::NEVER` is the greatest, and stays.
            stamp.0 = stamp.0.saturating_add(1);
        }
    }
    if has_dormant {
        next.wake_room(next.guy().body().centre());
    }
}

/// The state in which he is back at the latest of his places where he can live.
fn latest_livable(dead: &GameState, step: Step) -> GameState {
    let mut dead = dead.clone();
    loop {
        let back = come_back(&dead, step);
        let Some([feet, earlier @ ..]) = dead.earlier_respawns.as_deref().map(Vec::as_slice) else { return back };
        if can_live(&back, step) {
            return back;
        }
        (dead.respawn, dead.earlier_respawns) = (*feet, Some(Arc::new(earlier.into())));
    }
}

/// Scripts begin again with all the rest, unless that would march him to his death. Then they go on from where they
/// were or, if that would too, from the end of what they were waiting out.
fn come_back(dead: &GameState, step: Step) -> GameState {
    let afresh = reset(dead, |_| false);
    let restarts = |it: &Entity| dead.level.part(it.id).is_script && afresh.entity(it.id) != it;
    if !dead.active.iter().any(restarts) || !dies_at_rest(&afresh, step) {
        return afresh;
    }
    let going_on = reset(dead, |part| part.is_script);
    if !dies_at_rest(&going_on, step) {
        return going_on;
    }
    let mut skipping = going_on;
    skipping.active.iter_mut().filter(|it| dead.level.part(it.id).is_script).for_each(|it| it.since = Stamp::NEVER);
    if dies_at_rest(&skipping, step) && can_live(&afresh, step) { afresh } else { skipping }
}

/// Puts the guy at his place, and every entity back as it was placed unless it outlasts a death or `is_spared`.
fn reset(dead: &GameState, is_spared: fn(&Part) -> bool) -> GameState {
    let (mut state, level) = (dead.clone(), &dead.level);
    let resets = |entity: &Entity| {
        let part = level.part(entity.id);
        entity.id == level.guy || !(is_spared(part) || part.is_kept_on_respawn(entity))
    };
    let sleepers: Vec<Id> = dead.changed_sleepers().filter(|entity| resets(entity)).map(|entity| entity.id).collect();
    for id in sleepers {
        state.sleepers.set(id.index() - level.stepped_count(), level.part(id).entity);
    }
    if state.roster.is_some() {
        state.wake(None, |_, _| true);
    }
    for entity in state.active.iter_mut().filter(|entity| resets(entity)) {
        *entity = Entity { since: Stamp(dead.tick), ..level.part(entity.id).entity };
    }
    state.mail.clear();
    state.memory = AbilityMemory::default();
    state.place_guy(state.respawn);
    state
}

fn dies_at_rest(back: &GameState, step: Step) -> bool {
    let ticks = LONGEST_SECONDS * back.level.tuning().ticks_per_second;
    hold(back, Buttons::NONE, ticks, step).status() == Status::Dead
}

/// A depth-first search for buttons that keep him alive. Resting comes first, and nearly always does.
fn can_live(back: &GameState, step: Step) -> bool {
    let second = back.level.tuning().ticks_per_second;
    let own =
        Buttons::NAMES.map(|(button, ..)| button).into_iter().filter(|&button| back.ability_buttons().has(button));
    let extras = [Buttons::NONE, Buttons::JUMP, Buttons::UP].into_iter().chain(own);
    let (ahead, behind) =
        if back.guy().facing > 0 { (Buttons::RIGHT, Buttons::LEFT) } else { (Buttons::LEFT, Buttons::RIGHT) };
    let moves: Vec<Buttons> =
        extras.flat_map(|extra| [Buttons::NONE, ahead, behind].map(|across| across | extra)).collect();
    let (mut stack, mut seen, mut has_stood) = (vec![(back.clone(), 0)], FxHashSet::default(), false);
    for _ in 0..(MOST_UPDATES / back.active.len()).max(4 * second as usize) / MOVE_TICKS as usize {
        let Some((state, tried)) = stack.pop() else { return false };
        let next = hold(&state, moves[tried], MOVE_TICKS, step);
        stack.extend((tried + 1 < moves.len()).then_some((state, tried + 1)));
        let (guy, age) = (next.guy(), next.tick - back.tick);
        let is_steered = guy.memo[Guy::STEERED_BUTTONS_MEMO] != 0;
        let stands = !is_steered && (guy.grounded || guy.moved == IVec2::ZERO && guy.velocity == IVec2::ZERO);
        match next.status() {
            Status::Dead => continue,
            Status::Won => return true,
            Status::Playing if age >= if stands { SAFE_SECONDS } else { LONGEST_SECONDS } * second => return true,
            Status::Playing => has_stood |= stands && age >= second / 2,
        }
        // From the place itself, so that left mirrors right.
        let place = (guy.position - back.guy().position) / (TILE / 2);
        if seen.insert((age, place, guy.velocity.signum(), guy.mode, next.memory.spent_air_moves())) {
            stack.push((next, 0));
        }
    }
    // With so much left to try, a moment on his feet is enough.
    has_stood
}

/// The state after `ticks`, or as soon as he has died or won.
fn hold(from: &GameState, buttons: Buttons, ticks: u32, step: Step) -> GameState {
    let mut state = step(from, buttons);
    while state.status() == Status::Playing && state.tick < from.tick + ticks {
        state = step(&state, buttons);
    }
    state
}
