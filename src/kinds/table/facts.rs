//! Works out from a table what its things can and can't do, and declares that to `check`.

use std::sync::Arc;

use glam::{IVec2, ivec2};

use super::states::{Action, Event, GONE, Motion, State, Switching};
use super::update::Machine;
use super::{Table, TableNote};
use crate::rules::{
    Aid, Area, Entity, Horizon, MAX_STEP_HEIGHT, Mode, Part, Placement, Range, Solidity, StateFacts, Terrain, Wake,
    units,
};

/// Returns the least and the greatest offset from its home that a thing with these `states` can have.
pub fn roaming(states: &[State], leash: i32, terrain: &Terrain) -> Area {
    let mut offsets = Area::default();
    for motion in states.iter().filter_map(|state| state.motion) {
        let (across, up, down) = match motion {
            // A fall slides off a steep slope.
            Motion::Fall => (terrain.has_steep_shapes(), false, true),
            Motion::Fly { forward, down } => (forward != 0.0, down < 0.0, down > 0.0),
            Motion::Walk { .. } | Motion::Hop { .. } | Motion::Chase { .. } => (true, true, true),
            Motion::Home => continue,
        };
        let reach = |vertical: bool| ivec2(across.into(), vertical.into()) * leash;
        offsets = offsets.union(Area { min: -reach(up), max: reach(down) });
    }
    offsets
}

/// Adds to `part` every declaration that follows from the states of `machine`.
pub fn declare(mut part: Part, machine: &Arc<Machine>, place: &Placement) -> Part {
    let states = &machine.states;
    let entity = part.entity;
    part = if machine.is_solid {
        part.solid(entity.solidity, machine.range)
    } else {
        part.range(Range::Within(machine.range))
    };
    part = part.aid(match states.iter().filter_map(|state| state.bounce).map(units).max() {
        Some(height) => Aid::Lift(height),
        None if machine.is_solid => Aid::Footing,
        None => Aid::Nothing,
    });
    let helps = |state: &State| state.solidity != Solidity::None || state.bounce.is_some();
    let may_kill = |state: &State| state.hurts || (state.solidity != Solidity::None && state.travels());
    part = if states.iter().any(may_kill) { part.hurts_by_touch() } else { part.harmless() };

    let wake = wake_condition(machine, &entity);
    if let Some(tag) = awaited_tag(machine, &entity) {
        part = part.opened_by(tag);
    }
    let is_still = !states.iter().any(State::travels);
    part = match wake.as_ref().filter(|_| is_still) {
        _ if machine.is_solid && is_still && entity.mode != GONE && states[0].only_waits() => block(part, machine),
        Some(wake) => {
            // It must also be awake in the tick after the player has left it.
            let zones = wake.zones.iter().copied().fold(entity.body(), Area::union);
            part.dozes([entity.mode, GONE], zones.grown(place.tuning.body + 1))
        }
        None => part.dozes([GONE; 2], Area::default()),
    };

    let ticks_of = |state: &State| (state.mode, state.timer().map_or(0, |(seconds, _)| machine.ticks(seconds)));
    let timers: Vec<(Mode, u32)> = states.iter().map(ticks_of).collect();
    let horizon = move |entity: &Entity| {
        Horizon::Until(timers.iter().find(|(mode, _)| *mode == entity.mode).map_or(0, |&(_, ticks)| ticks))
    };
    let stops_shots = |state: &&State| state.hurts || state.exits.iter().any(|exit| exit.event == Event::Hit);
    let target_modes: Vec<Mode> = states.iter().filter(stops_shots).map(|state| state.mode).collect();
    part.meets_only_the_guy()
        .mode_horizon(horizon)
        .stamp_horizon(Horizon::Until(2))
        .target(move |entity| target_modes.contains(&entity.mode))
        .state_facts(StateFacts {
            wake,
            routine_modes: routine_modes(states, entity.mode),
            spent_modes: modes_done_with(helps, states, entity.mode),
            harmless_modes: modes_done_with(may_kill, states, entity.mode),
            max_rise: max_rise(machine).filter(|_| entity.mode != GONE && place.terrain.is_free(entity.body())),
            tags_read: tags_read(states),
        })
}

/// Makes `part`, a solid that never moves, a block that is updated only when it may change.
fn block(part: Part, machine: &Arc<Machine>) -> Part {
    let body = part.entity.body();
    let mut zones = Vec::new();
    if machine.feels_touch {
        zones.push(body.grown(IVec2::ONE));
    }
    for exit in machine.states.iter().flat_map(|state| &state.exits) {
        match exit.event {
            Event::Near(tiles) => zones.push(body.grown(IVec2::splat(units(tiles) + 1))),
            Event::Bumped => zones.push(body.strip_below()),
            _ => {}
        }
    }
    let machine = machine.clone();
    part.block(zones.into_iter().reduce(Area::union), move |entity| {
        // A block that the player is inside is waiting to become solid.
        machine.state_of(entity).is_none_or(|state| state.only_waits() && state.solidity == entity.solidity)
    })
}

/// Returns what the player must do before a body that begins as `entity` can leave its first state. Returns `None` if it
/// may leave that state wherever they are.
fn wake_condition(machine: &Machine, entity: &Entity) -> Option<Wake> {
    let first = machine.state_of(entity)?;
    let area = if first.travels() { machine.range } else { entity.body() };
    let is_fixed_solid = first.solidity == Solidity::Solid && !first.travels();
    let mut wake = Wake { zones: Vec::new(), hit_area: None, stays_in_place: !first.travels() };
    for exit in &first.exits {
        match exit.event {
            Event::Hit => wake.hit_area = Some(area),
            Event::Near(tiles) => wake.zones.push(area.grown(IVec2::splat(units(tiles) + 1))),
            Event::Bumped if is_fixed_solid => wake.zones.push(area.strip_below()),
            Event::Stomped | Event::Stood if is_fixed_solid => {
                wake.zones.push(Area { min: area.min - IVec2::Y, max: area.max.with_y(area.min.y) })
            }
            Event::Touched | Event::Stomped | Event::Stood | Event::Bumped => wake.zones.push(area.grown(IVec2::ONE)),
            _ => return None,
        }
    }
    Some(wake)
}

/// Returns the place that a search should head for in order to set off a body that begins as `entity`.
pub fn place_to_head_for(machine: &Machine, entity: &Entity) -> Area {
    let wake = wake_condition(machine, entity).filter(|wake| wake.stays_in_place);
    wake.and_then(|wake| wake.zones.first().copied()).unwrap_or(entity.body())
}

/// Returns the tag that a solid which begins as `entity` waits for, if it stays as it is until that one tag is set.
fn awaited_tag<'a>(machine: &'a Machine, entity: &Entity) -> Option<&'a str> {
    let first = machine.state_of(entity).filter(|first| machine.is_solid && !first.travels())?;
    let Event::If(tag) = &first.exits.first()?.event else { return None };
    first.exits.iter().all(|exit| exit.event == first.exits[0].event).then_some(tag)
}

/// Returns how far a thing can rise above the ground that it last stood on, or `None` if it can fly.
fn max_rise(machine: &Machine) -> Option<i32> {
    let mut rise = 0;
    for motion in machine.states.iter().filter_map(|state| state.motion) {
        match motion {
            Motion::Chase { .. } | Motion::Fly { .. } => return None,
            Motion::Hop { height, .. } => rise = rise.max(units(height)),
            Motion::Fall | Motion::Walk { .. } | Motion::Home => {}
        }
    }
    // It can step up on to a low edge, even at the top of a hop.
    Some(rise + 2 * MAX_STEP_HEIGHT)
}

fn tags_read(states: &[State]) -> Vec<String> {
    let tag_of = |event: &Event| if let Event::If(tag) | Event::Unless(tag) = event { Some(tag.clone()) } else { None };
    states.iter().flat_map(|state| &state.exits).filter_map(|exit| tag_of(&exit.event)).collect()
}

/// Returns, for each of `states`, whether exits whose events pass `can_take` lead to it from the state at index `from`.
fn reachable_from(states: &[State], from: usize, can_take: impl Fn(&Event) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; states.len()];
    let mut to_visit = vec![from];
    while let Some(index) = to_visit.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            to_visit.extend(states[index].exits.iter().filter(|exit| can_take(&exit.event)).filter_map(|exit| exit.to));
        }
    }
    is_reached
}

/// Lists the modes that a thing which begins in `first_mode` goes through whatever the player does to it.
fn routine_modes(states: &[State], first_mode: Mode) -> Vec<Mode> {
    let is_routine = reachable_from(states, 0, |event| first_mode == GONE || event.is_automatic());
    states.iter().zip(is_routine).filter(|&(_, is_routine)| is_routine).map(|(state, _)| state.mode).collect()
}

/// Lists the modes from which a thing that begins in `first_mode` can never again be in a state that passes `test`.
fn modes_done_with(test: impl Fn(&State) -> bool, states: &[State], first_mode: Mode) -> Vec<Mode> {
    // What is emitted can be emitted again.
    if first_mode == GONE {
        return Vec::new();
    }
    let is_done = |&index: &usize| {
        let is_reached = reachable_from(states, index, |_| true);
        !states.iter().zip(is_reached).any(|(state, is_reached)| is_reached && test(state))
    };
    (0..states.len()).filter(is_done).map(|index| states[index].mode).chain([GONE]).collect()
}

/// Lists each mode from which `machine` can go on to set `tag`, with how many times the player must act on it before then.
pub fn steps_to_set(tag: &str, machine: &Machine) -> Vec<(Mode, u32)> {
    let states = &machine.states;
    let sets_tag =
        |action: &Action| matches!(action, Action::Switch(how, name) if name == tag && *how != Switching::Clear);
    let mut steps: Vec<Option<u32>> = vec![None; states.len()];
    // A shortest path has at most as many exits as there are states.
    for _ in 0..states.len() {
        for (index, state) in states.iter().enumerate() {
            let through_exits = state.exits.iter().filter_map(|exit| {
                let next = exit.to?;
                let after = if states[next].actions.iter().any(sets_tag) { 0 } else { steps[next]? };
                Some(after + u32::from(exit.event.needs_the_player()))
            });
            steps[index] = through_exits.min();
        }
    }
    states.iter().zip(steps).filter_map(|(state, steps)| Some((state.mode, steps?))).collect()
}

/// Returns whether any exit leads to the state at `index`, so that its actions may be done.
pub fn is_ever_entered(states: &[State], index: usize) -> bool {
    let used = states.iter().zip(reachable_from(states, 0, |_| true)).filter(|&(_, is_reached)| is_reached);
    used.flat_map(|(state, _)| &state.exits).any(|exit| exit.to == Some(index))
}

/// Returns a note for each part of `table` that can have no effect.
pub fn notes_about(table: &Table) -> Vec<TableNote> {
    let kind = table.name;
    let mut notes = Vec::new();
    for (index, state) in table.states.iter().enumerate() {
        let name = || state.name.clone();
        let is_entered = is_ever_entered(&table.states, index);
        if !is_entered && index > 0 {
            notes.push(TableNote::UnreachableState { kind, state: name() });
        } else if !is_entered && !state.actions.is_empty() {
            notes.push(TableNote::ActionsNeverDone { kind, state: name() });
        }
        for exit in &state.exits {
            let event = match exit.event {
                Event::Stood if state.solidity == Solidity::None => "stood",
                Event::Landed if !state.travels() => "landed",
                Event::Blocked if !state.travels() => "blocked",
                _ => continue,
            };
            notes.push(TableNote::ImpossibleEvent { kind, state: name(), event });
        }
    }
    notes
}
