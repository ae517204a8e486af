//! Lists the things near a place that a player might try to jump to.

use glam::{IVec2, ivec2};

use super::flight::Aim;
use crate::check::playtest::analysis::Analysis;
use crate::check::playtest::ledges::Footing;
use crate::rules::{Aid, Area, Entity, GameState, Mode, Range, Solidity, TILE, Tile, cell_of};

/// The most things that are aimed for from one place. The nearest come first.
const MAX_AIMS: usize = 12;
/// How far below the player things are aimed for.
const MAX_DROP: i32 = 14 * TILE;

/// Something to aim for, with the footing that it gives. A pick-up gives none.
pub struct Destination {
    pub aim: Aim,
    pub footing: Option<Footing>,
}

/// Returns roughly how far sideways and how far up one flight from `state` can take the player.
pub fn flight_range(state: &GameState) -> IVec2 {
    let tuning = state.tuning();
    let (jump_height, rise_ticks) = tuning.held_jump(tuning.jump_speed);
    let thrown_height = tuning.launch_height(-state.guy().velocity.y.min(0));
    let thrown_ticks = (-state.guy().velocity.y / tuning.gravity.max(1)).max(0) as u32;
    let flights = 1 + (tuning.air_jumps + if tuning.dash { tuning.dashes } else { 0 }).min(3) as i32;
    let length = tuning.run_speed.saturating_mul((2 * rise_ticks.max(thrown_ticks) + tuning.coyote) as i32);
    let one_flight = ivec2(length, (jump_height as i32).max(thrown_height)).min(IVec2::splat(30 * TILE));
    one_flight * flights + ivec2(2 * TILE, TILE / 2)
}

/// Returns the ledges, ladders and entities that the player might get to in one flight from the box `origin`.
pub fn destinations_near(origin: Area, state: &GameState, analysis: &Analysis) -> Vec<Destination> {
    let range = flight_range(state);
    let area = Area { min: origin.min - range, max: origin.max + ivec2(range.x, MAX_DROP) };
    let mut destinations = terrain_destinations(area, origin, analysis);
    for entity in state.near(area).filter(|entity| entity.body().overlaps(area)) {
        if let Some(destination) = entity_destination(entity, state, analysis)
            && destinations.iter().all(|known| known.aim != destination.aim)
        {
            destinations.push(destination);
        }
    }
    destinations.sort_by_key(|destination| gap_between(origin, destination.aim.area).element_sum());
    destinations.truncate(MAX_AIMS);
    destinations
}

/// Returns how far apart two boxes are along each axis. It is 0 where they overlap.
pub fn gap_between(first: Area, second: Area) -> IVec2 {
    (first.min - second.max).max(second.min - first.max).max(IVec2::ZERO)
}

/// Returns the ledges and the ladders in `area`. A ladder is aimed for at its cell that is nearest to `origin`.
fn terrain_destinations(area: Area, origin: Area, analysis: &Analysis) -> Vec<Destination> {
    let terrain = analysis.start.level().terrain();
    let mut destinations: Vec<Destination> = Vec::new();
    for cell in area.cells().filter(|&cell| terrain.has_cell(cell)) {
        if let Some(ledge) = analysis.ledges.ledge_at(cell) {
            let footing = Some(Footing::Ledge(ledge.bounds));
            if destinations.iter().rev().all(|known| known.footing != footing) {
                destinations.push(Destination {
                    aim: Aim { area: ledge.bounds, moving_entity: None, is_ladder: false },
                    footing,
                });
            }
        }
        if terrain.get(cell) == Tile::Ladder {
            let aim = Aim { area: Area::of_cell(cell), moving_entity: None, is_ladder: true };
            let footing = Some(Footing::Ladder(cell.x));
            match destinations.iter_mut().find(|known| known.footing == footing) {
                Some(known) if cell.y <= cell_of(origin.max - 1).y => known.aim = aim,
                Some(_) => {}
                None => destinations.push(Destination { aim, footing }),
            }
        }
    }
    destinations
}

/// Returns how to aim for `entity`, if it is something to stand on, bounce on or collect.
fn entity_destination(entity: &Entity, state: &GameState, analysis: &Analysis) -> Option<Destination> {
    let part = state.level().part(entity.id);
    let (row, area) = analysis.ledges.row_of(entity.id, state);
    let is_unused = entity.mode == part.entity.mode;
    let footing = match part.declared.aid {
        Aid::Footing if entity.solidity != Solidity::None => Some(Footing::Solid(row)),
        Aid::Lift(_) | Aid::Push(_) if is_unused || part.declared.range != Range::Walks => Some(Footing::Bounce(row)),
        Aid::Wins => Some(Footing::Goal),
        Aid::Warp(_) | Aid::Grant(_) | Aid::Checkpoint if is_unused => None,
        _ if (part.is_coin || part.tag.is_some()) && entity.mode != Mode::TAKEN => None,
        _ => return None,
    };
    let area = if footing.is_some() { Area { max: area.max.with_y(area.min.y), ..area } } else { area };
    let moving_entity = (entity.moved != IVec2::ZERO).then_some(entity.id);
    Some(Destination { aim: Aim { area, moving_entity, is_ladder: false }, footing })
}
