//! Finds where the run of a skip gets round the obstacle that the skipped help was there for.

use glam::IVec2;

use super::helps::{LevelHelp, solids_opened_by};
use crate::check::obstacle::Landmark;
use crate::check::playtest::changes::{is_door, player_cell};
use crate::check::playtest::findings::Bypass;
use crate::check::playtest::graph::gap_between;
use crate::rules::{Area, Buttons, GameState, Part, Range, TILE, states_along};
use crate::timeline::Tape;

/// A flight that passes within this distance of a skipped entity is the one that does without it.
const NEARBY_DISTANCE: i32 = 3 * TILE;

/// One stretch of a run from a take-off to the next landing.
struct Flight {
    /// The tick of the take-off.
    tick: u32,
    take_off: IVec2,
    landing: IVec2,
    /// A box round the player all through it.
    extent: Area,
}

impl Flight {
    /// Returns a rough measure of how hard the flight is. Rising a tile is about as hard as crossing two.
    fn difficulty(&self) -> i32 {
        (self.landing.x - self.take_off.x).abs() + 2 * (self.take_off.y - self.landing.y).max(0)
    }
}

/// Returns the cell at which `run`, played from `played_from`, gets round the obstacle of `help`, and how it does. That
/// is a help in the level of `start`.
pub fn locate(help: &LevelHelp, start: &GameState, played_from: &GameState, run: &Tape<Buttons>) -> (IVec2, Bypass) {
    let level = start.level();
    let states: Vec<GameState> = states_along(played_from, run.inputs()).collect();
    let parts = || help.entities.iter().map(|&id| level.part(id));
    let opened: Vec<&Part> = parts().flat_map(|part| solids_opened_by(part, level)).collect();
    if let Some(passing) = passing_of_a_door(&opened, &states) {
        return passing;
    }

    // A power is used far from where it is picked up, so only the other entities mark the obstacle.
    let markers =
        if opened.is_empty() { parts().filter(|part| part.granted_power().is_none()).collect() } else { opened };
    let area_of =
        |part: &&Part| if let Range::Within(range) = part.declared.range { range } else { part.entity.body() };
    let is_near_marker = |flight: &Flight| {
        markers.iter().map(area_of).any(|area| gap_between(area, flight.extent).max_element() <= NEARBY_DISTANCE)
    };
    let flights = flights_in(&states);
    let is_real = |flight: &&Flight| crosses_an_obstacle(flight, start);
    // A power can't have been meant for a flight that comes before the player is anywhere near it.
    let powers: Vec<Area> =
        parts().filter(|part| part.granted_power().is_some()).map(|part| part.entity.body()).collect();
    let distance_to_power =
        |state: &&GameState| powers.iter().map(|&power| gap_between(power, state.guy().body()).element_sum()).min();
    let first_tick = states.iter().min_by_key(distance_to_power).map_or(0, GameState::tick);
    let rank = |flight: &&Flight| (is_near_marker(flight), flight.tick >= first_tick, flight.difficulty());
    match flights.iter().filter(is_real).max_by_key(rank) {
        Some(flight) => (flight.take_off, Bypass::Flight(flight.landing)),
        None => {
            let cell = markers
                .first()
                .copied()
                .or(parts().next())
                .map_or(level.start(), |part| part.entity.body().standing_cell());
            (cell.clamp(IVec2::ZERO, level.terrain().size() - 1), Bypass::Walk)
        }
    }
}

/// Returns where `states` come nearest to a door among `opened`, and on which side they pass it.
fn passing_of_a_door(opened: &[&Part], states: &[GameState]) -> Option<(IVec2, Bypass)> {
    let doors = opened.iter().filter(|part| is_door(part));
    let pairs = doors.flat_map(|door| states.iter().map(move |state| (door, state)));
    let remoteness = |(door, state): &(&&Part, &GameState)| {
        let (door, guy) = (door.entity.body(), state.guy().body());
        // Being straight above or below the door counts for more than being beside it.
        let is_in_line = (door.min.x..door.max.x).contains(&guy.centre().x);
        (!is_in_line, gap_between(door, guy).element_sum())
    };
    let (door, state) = pairs.min_by_key(remoteness)?;
    let (is_beside, _) = remoteness(&(door, state));
    let landmark = Landmark { kind: door.kind, cell: door.entity.body().standing_cell() };
    let bypass = match state.guy().position.y < door.entity.position.y {
        _ if state.guy().body().overlaps(door.entity.body()) => Bypass::Through(landmark),
        _ if is_beside => Bypass::AwayFrom(landmark),
        true => Bypass::Over(landmark),
        false => Bypass::Under(landmark),
    };
    Some((player_cell(state), bypass))
}

/// Returns whether the player could not simply have walked from the take-off of `flight` to its landing.
fn crosses_an_obstacle(flight: &Flight, start: &GameState) -> bool {
    let terrain = start.level().terrain();
    let columns = flight.take_off.x.min(flight.landing.x)..=flight.take_off.x.max(flight.landing.x);
    let can_walk_in = |cell: IVec2| {
        let body = Area::of_cell(cell).standing(start.guy().size);
        terrain.is_free(body) && terrain.supports(body) && !terrain.kills(body)
    };
    flight.take_off.y != flight.landing.y || !columns.map(|column| flight.take_off.with_x(column)).all(can_walk_in)
}

fn flights_in(states: &[GameState]) -> Vec<Flight> {
    let mut flights = Vec::new();
    let mut take_off = &states[0];
    let mut extent = take_off.guy().body();
    for (index, state) in states.iter().enumerate() {
        extent = extent.union(state.guy().body());
        if state.guy().grounded || index + 1 == states.len() {
            if state.tick() > take_off.tick() + 1 {
                flights.push(Flight {
                    tick: take_off.tick(),
                    take_off: player_cell(take_off),
                    landing: player_cell(state),
                    extent,
                });
            }
            take_off = state;
            extent = state.guy().body();
        }
    }
    flights
}
