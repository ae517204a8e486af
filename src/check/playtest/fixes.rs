//! Looks for a small change that wins a level: one tile near where he is stopped, or else the tuning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Finding, FindingKind, Fix};
use super::purse::PlaytestBudget;
use crate::check::fit::{self, Retuning, describe_retuning};
use crate::check::options::Deaths;
use crate::check::proof::Prover;
use crate::check::proof::grid::SIDES;
use crate::check::report::{Report, Verdict};
use crate::check::target::Target;
use crate::check::verdict::verdict_from;
use crate::rules::{Area, GameState, LevelSpec, Terrain, Tile, cell_of};

/// Turns of getting no nearer that each try has. A fix that needs more than the first leaves a jump that few could make,
/// so it is looked for only if the other takes several settings.
const PATIENCE: [u32; 2] = [250, 2_500];
const MOST_TILES: usize = 40;
/// The most cells that the way to the goal is looked for in.
const MOST_CELLS: usize = 200_000;

pub fn find(start: &GameState, report: &Report, purse: &PlaytestBudget) -> Option<Finding> {
    let level = start.level();
    // What is in doubt has to be settled, and not mended.
    if report.doubt().is_some() {
        return None;
    }
    let attempt = |fix: Fix, patience| {
        let mended = GameState::new(level.rebuilt_with(|spec| mend(spec, &fix)).ok().filter(|_| !purse.is_empty())?);
        let report = purse.verdict(patience, 2, |budget| verdict_from(&mended, budget.for_deathless_win()));
        Some((fix, report.tape()?.clone(), mended))
    };
    let (tiles, steps) = (tiles(start, report, purse), fit::retunings_from_small_steps(level));
    let least = |patience| {
        let retuned = |changes: &Retuning| attempt(Fix::Tuning(changes.clone()), patience);
        let by_a_tile = tiles.iter().find_map(|fix| attempt(fix.clone(), patience));
        by_a_tile.or_else(|| retuned(&fit::weakest_sufficient(&steps, |changes| retuned(changes).is_some())?))
    };
    let quick = least(PATIENCE[0])?;
    let is_large = matches!(&quick.0, Fix::Tuning(changes) if changes.len() > 1);
    let (fix, tape, mended) = is_large.then(|| least(PATIENCE[1])).flatten().unwrap_or(quick);
    let (cell, change) = match &fix {
        Fix::Tuning(changes) => (report.cell.unwrap_or(level.start()), format!("with {}", describe_retuning(changes))),
        &Fix::Solid(cell) if level.terrain().get(cell) == Tile::Spikes => {
            (cell, format!("with ground for the spikes at {cell}"))
        }
        &Fix::Solid(cell) => (cell, format!("with ground at {cell}")),
        &Fix::Empty(cell) if level.terrain().get(cell) == Tile::Spikes => {
            (cell, format!("without the spikes at {cell}"))
        }
        &Fix::Empty(cell) => (cell, format!("without the solid tile at {cell}")),
    };
    Some(Finding {
        kind: FindingKind::Fix(fix),
        cell,
        text: level.terrain().with_room_names(&format!("he wins {change}")),
        start: mended,
        tape,
    })
}

fn mend(spec: &mut LevelSpec, fix: &Fix) {
    match *fix {
        Fix::Tuning(ref changes) => changes.iter().for_each(|(name, value)| spec.tuning.set(name, value.clone())),
        Fix::Solid(cell) | Fix::Empty(cell) => {
            spec.terrain.set(cell, if *fix == Fix::Solid(cell) { Tile::Solid } else { Tile::Empty });
            if spec.terrain.material(cell) != 0 {
                spec.terrain.set_material(cell, 0);
            }
        }
    }
}

/// The changes of one tile that are worth trying, from the likeliest.
fn tiles(start: &GameState, report: &Report, purse: &PlaytestBudget) -> Vec<Fix> {
    let (level, terrain) = (start.level(), start.level().terrain());
    let goals = Target::Win.areas(start).into_iter().take(1).map(|goal| cell_of(goal.centre()));
    // A proof names the next place that he can't get to, and a search the last that he did.
    let (ends, footings): (Vec<IVec2>, FxHashSet<IVec2>) = match report.verdict {
        Verdict::Unbeatable => (report.cell.into_iter().chain(goals).collect(), footings(start, purse)),
        _ => (goals.collect(), report.cell.into_iter().collect()),
    };
    let mut fixes: Vec<Fix> = Vec::new();
    for way in ends.into_iter().filter_map(|end| way(terrain, &footings, end)) {
        let stands = |cell: IVec2| terrain.get(cell) < Tile::Spikes && terrain.is_safe_ground(cell + IVec2::Y);
        let beyond = way.iter().skip(1).position(|&cell| stands(cell)).map_or(way.len() - 1, |at| at + 1);
        let (from, to) = (way[0], way[beyond]);
        let around = Area::of_cell(from).union(Area::of_cell(to)).union(Area::of_cell(from.max(to) + IVec2::Y));
        let mut cells: Vec<IVec2> = around.grown(ivec2(1, 0)).cells().filter(|&cell| terrain.has_cell(cell)).collect();
        // Halfway there, and level with the ground.
        cells.sort_by_key(|&cell| (2 * cell - from - to - ivec2(0, 2)).abs().element_sum());
        let in_the_way = way.iter().filter(|&&cell| [Tile::Solid, Tile::Spikes].contains(&terrain.get(cell))).take(4);
        let near = cells.into_iter().flat_map(|cell| match terrain.get(cell) {
            Tile::Empty | Tile::Decor => [Some(Fix::Solid(cell)), None],
            Tile::Spikes if terrain.get(cell + IVec2::Y) == Tile::Solid => {
                [Some(Fix::Empty(cell)), Some(Fix::Solid(cell))]
            }
            Tile::Spikes => [Some(Fix::Solid(cell)), Some(Fix::Empty(cell))],
            _ => [None, None],
        });
        let mut near = near.flatten();
        let first: Vec<Fix> = near.by_ref().take(2).collect();
        for fix in first.into_iter().chain(in_the_way.map(|&cell| Fix::Empty(cell))).chain(near).take(MOST_TILES / 2) {
            fixes.extend((!fixes.contains(&fix)).then_some(fix));
        }
    }
    let is_taken = |cell: IVec2| {
        start.entities().any(|it| it.body().overlaps(Area::of_cell(cell)))
            || terrain.has_shaped_ground(Area::of_cell(cell))
    };
    fixes.retain(|fix| !matches!(*fix, Fix::Solid(cell) if is_taken(cell) || level.start() == cell));
    fixes.retain(|fix| !matches!(*fix, Fix::Empty(cell) if terrain.is_between_rooms(cell)));
    fixes
}

/// The cells that he may stand in.
fn footings(start: &GameState, purse: &PlaytestBudget) -> FxHashSet<IVec2> {
    let tight = Prover::tight_proof(start, Some(1), purse.budget().for_proof());
    let coarse = || {
        let proof = Prover::new(start, purse.budget())?;
        proof.reachable_set(Deaths::Respawn, purse.budget()).map(|bound| (proof, bound))
    };
    let Ok((proof, bound)) = tight.or_else(|_| coarse()) else { return FxHashSet::default() };
    let cells = (0..proof.grid.len()).filter(|&spot| bound.is_footing(spot)).map(|spot| proof.grid.spot(spot));
    cells.filter(|&cell| start.level().terrain().get(cell) != Tile::Spikes).collect()
}

/// The cheapest way from one of `footings` to `end` for someone who can fly and dig.
fn way(terrain: &Terrain, footings: &FxHashSet<IVec2>, end: IVec2) -> Option<Vec<IVec2>> {
    let (mut next, mut queue) = (FxHashMap::default(), BinaryHeap::from([Reverse((0, end.to_array(), None))]));
    while let Some(Reverse((cost, cell, toward))) = queue.pop().filter(|_| next.len() < MOST_CELLS) {
        let cell = IVec2::from(cell);
        if next.contains_key(&cell) {
            continue;
        }
        next.insert(cell, toward.map(IVec2::from));
        if footings.contains(&cell) {
            return Some(std::iter::successors(Some(cell), |cell| next[cell]).collect());
        }
        for other in SIDES
            .map(|side| cell + side)
            .into_iter()
            .filter(|&it| terrain.has_cell(it) && !terrain.is_between_rooms(it) && !next.contains_key(&it))
        {
            let toll =
                if terrain.get(other) == Tile::Solid { 40 } else { 1 + i32::from(terrain.get(other) == Tile::Spikes) };
            queue.push(Reverse((cost + toll, other.to_array(), Some(cell.to_array()))));
        }
    }
    None
}
