//! Guesses which single tile, added or removed, might let the player get past the place where they are stopped.
//!
//! # How it works
//!
//! 1. It finds the cheapest path from somewhere that the player can stand to somewhere that they can't get, for an
//!    imaginary player who can fly, and can dig at a cost.
//! 2. The solid tiles and spikes on that path are candidates for removal.
//! 3. The cells between the path's start and its next footing are candidates for a stepping stone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::budget::Budget;
use crate::check::playtest::findings::Fix;
use crate::check::proof::Prover;
use crate::check::proof::grid::SIDES;
use crate::check::report::{Report, Verdict};
use crate::check::target::Target;
use crate::rules::{Area, GameState, Terrain, Tile, cell_of};

const MAX_FIXES_PER_PATH: usize = 20;
/// The most tiles on one path that are tried for removal.
const MAX_REMOVALS_PER_PATH: usize = 4;
/// This many stepping stones are tried before any removal.
const STONES_BEFORE_REMOVALS: usize = 2;
/// The search for a path gives up after looking at this many cells.
const MAX_PATH_SEARCH_CELLS: usize = 200_000;

/// Guesses which single tiles, added or removed, might make a level winnable. The likeliest come first, and none has
/// been tested.
///
/// `report` comes from the check that found no win from `start`, and says where the player is stopped.
pub async fn candidate_tile_fixes(start: &GameState, report: &Report, budget: Budget<'_>) -> Vec<Fix> {
    let terrain = start.level().terrain();
    let goal_cell = Target::Win.areas(start).first().map(|goal| cell_of(goal.centre()));
    let footings: FxHashSet<IVec2>;
    let destinations;
    if report.verdict == Verdict::Unbeatable {
        // A proof's cell is the next place that the player can't get to.
        footings = reachable_footings(start, budget).await;
        destinations = [report.cell, goal_cell];
    } else {
        // A failed search's cell is the furthest place that the player did get to.
        footings = report.cell.into_iter().collect();
        destinations = [None, goal_cell];
    }

    let mut fixes = Vec::new();
    for destination in destinations.into_iter().flatten() {
        let Some(path) = cheapest_digging_path(terrain, &footings, destination) else { continue };
        for fix in fixes_along(terrain, &path) {
            if !fixes.contains(&fix) && is_allowed(&fix, start) {
                fixes.push(fix);
            }
        }
    }
    fixes
}

/// Returns the changes of one tile that may open up `path`, likeliest first: the best stepping stones, then the removal of
/// tiles that block the path, then the other stepping stones.
fn fixes_along(terrain: &Terrain, path: &[IVec2]) -> Vec<Fix> {
    let mut fixes = stepping_stones(terrain, path);
    let later_stones = fixes.split_off(fixes.len().min(STONES_BEFORE_REMOVALS));
    let blocking_cells = path.iter().filter(|&&cell| matches!(terrain.get(cell), Tile::Solid | Tile::Spikes));
    fixes.extend(blocking_cells.take(MAX_REMOVALS_PER_PATH).map(|&cell| Fix::Empty(cell)));
    fixes.extend(later_stones);
    fixes.truncate(MAX_FIXES_PER_PATH);
    fixes
}

/// Returns changes that would give the player somewhere to stand between the start of `path` and the next ground on it.
/// Those nearest to the middle of that gap, at the height of the ground, come first.
fn stepping_stones(terrain: &Terrain, path: &[IVec2]) -> Vec<Fix> {
    // The tiles that sort before spikes are air and scenery.
    let can_stand_in = |cell: IVec2| terrain.get(cell) < Tile::Spikes && terrain.is_safe_ground(cell + IVec2::Y);
    let near_side = path[0];
    let far_side = path[1..].iter().copied().find(|&cell| can_stand_in(cell)).unwrap_or(path[path.len() - 1]);

    // The gap takes in the row of the ground under both sides, and one more column at each end.
    let ground_row = Area::of_cell(near_side.max(far_side) + IVec2::Y);
    let gap = Area::of_cell(near_side).union(Area::of_cell(far_side)).union(ground_row).grown(ivec2(1, 0));
    let mut cells: Vec<IVec2> = gap.cells().filter(|&cell| terrain.has_cell(cell)).collect();
    // The positions are doubled so that the middle needn't be rounded.
    let doubled_middle = (near_side + IVec2::Y) + (far_side + IVec2::Y);
    cells.sort_by_key(|&cell| (2 * cell).manhattan_distance(doubled_middle));

    let mut fixes = Vec::new();
    for cell in cells {
        let is_on_ground = terrain.get(cell + IVec2::Y) == Tile::Solid;
        match terrain.get(cell) {
            Tile::Empty | Tile::Decor => fixes.push(Fix::Solid(cell)),
            // Clearing spikes gives a place to stand only if there is ground under them, so only then is it tried
            // first.
            Tile::Spikes if is_on_ground => fixes.extend([Fix::Empty(cell), Fix::Solid(cell)]),
            Tile::Spikes => fixes.extend([Fix::Solid(cell), Fix::Empty(cell)]),
            _ => {}
        }
    }
    fixes
}

/// Returns whether a designer could make `fix`. Ground can't go where an entity, a slope or the start is, and the space
/// between joined rooms can't be cleared.
fn is_allowed(fix: &Fix, start: &GameState) -> bool {
    let level = start.level();
    match *fix {
        Fix::Solid(cell) => {
            let area = Area::of_cell(cell);
            let has_entity = start.entities().any(|entity| entity.body().overlaps(area));
            !has_entity && !level.terrain().has_shaped_ground(area) && cell != level.start()
        }
        Fix::Empty(cell) => !level.terrain().is_between_rooms(cell),
        Fix::Tuning(_) | Fix::Tiles(_) => true,
    }
}

/// Returns the cells in which the player may be able to stand safely, or hold on as to a ladder. They come from a proof
/// that overestimates where the player can get. The set is empty if there isn't enough budget for a proof.
async fn reachable_footings(start: &GameState, budget: Budget<'_>) -> FxHashSet<IVec2> {
    // `Some(1)` is the lowest and quickest precision of the fine proof.
    let Ok((prover, reachable)) = Prover::tight_proof(start, Some(1), budget).await else {
        return FxHashSet::default();
    };
    let footings = (0..prover.grid.len()).filter(|&spot| reachable.is_footing(spot)).map(|spot| prover.grid.spot(spot));
    footings.filter(|&cell| start.level().terrain().get(cell) != Tile::Spikes).collect()
}

/// Returns the cells of the cheapest path to `destination` from any of `footings`, the cells where the player can
/// already stand. The path is for an imaginary player who can fly and dig, so it shows which tiles are in the real
/// player's way.
///
/// This is Dijkstra's algorithm, run backward from the destination until it meets one of `footings`.
fn cheapest_digging_path(terrain: &Terrain, footings: &FxHashSet<IVec2>, destination: IVec2) -> Option<Vec<IVec2>> {
    // For each finished cell, the next cell on the way to the destination.
    let mut next_cell: FxHashMap<IVec2, Option<IVec2>> = FxHashMap::default();
    // Each entry is a cost, a cell and its next cell. Cells are stored as arrays, since vectors have no order.
    let mut queue = BinaryHeap::from([Reverse((0, destination.to_array(), None))]);
    while next_cell.len() < MAX_PATH_SEARCH_CELLS {
        let Reverse((cost, cell, next)) = queue.pop()?;
        let cell = IVec2::from(cell);
        if next_cell.contains_key(&cell) {
            continue;
        }
        next_cell.insert(cell, next.map(IVec2::from));
        if footings.contains(&cell) {
            return Some(std::iter::successors(Some(cell), |cell| next_cell[cell]).collect());
        }
        for side in SIDES {
            let neighbour = cell + side;
            let is_in_level = terrain.has_cell(neighbour) && !terrain.is_between_rooms(neighbour);
            if is_in_level && !next_cell.contains_key(&neighbour) {
                let total_cost = cost + cost_to_enter(terrain.get(neighbour));
                queue.push(Reverse((total_cost, neighbour.to_array(), Some(cell.to_array()))));
            }
        }
    }
    None
}

/// Returns what it costs a digging path to pass through `tile`. Digging is dear, so that the path makes a long detour
/// through open air before it goes through a wall.
fn cost_to_enter(tile: Tile) -> i32 {
    match tile {
        Tile::Solid => 40,
        Tile::Spikes => 2,
        _ => 1,
    }
}
