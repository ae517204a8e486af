//! Looks for a small change that makes a level winnable: one tile near the place where the player is stopped or, failing
//! that, a stronger tuning.

mod tiles;

use glam::IVec2;

use super::budget::PlaytestBudget;
use super::findings::{Finding, FindingKind, Fix};
use crate::check::fit::{self, Retuning};
use crate::check::report::Report;
use crate::check::verdict::verdict_from;
use crate::rules::{Buttons, GameState, Level, LevelSpec, Terrain, Tile};
use crate::timeline::Tape;

/// The stall limit of the search that tests each candidate fix. It is low on purpose: a fix that needs a longer search
/// leaves a jump that few people could make.
const QUICK_STALL_LIMIT: u32 = 250;
/// The stall limit for a second round, which is tried if the first found only a fix that changes several settings.
const LONG_STALL_LIMIT: u32 = 2_500;

/// A fix that has been seen to work.
struct WorkingFix {
    fix: Fix,
    /// The start of the changed level.
    start: GameState,
    /// A run that wins the changed level.
    win: Tape<Buttons>,
}

/// The changes that may make a level winnable.
struct FixCandidates {
    /// Changes of one tile, likeliest first.
    tiles: Vec<Fix>,
    /// Several series of tunings. Each series makes one ability of the player stronger by small steps.
    tunings: Vec<Vec<Retuning>>,
}

/// Returns a finding with a small change that lets the player win the level of `start`, if it finds one. `report` is the
/// result of the search that failed to win it.
pub fn find_fix(start: &GameState, report: &Report, budget: &PlaytestBudget) -> Option<Finding> {
    // If the verdict hangs on a guess about the map, the designer should settle the guess, and not change the level.
    if report.doubt().is_some() {
        return None;
    }
    let level = start.level();
    let candidates = FixCandidates {
        tiles: tiles::candidate_tile_fixes(start, report, budget),
        tunings: fit::retunings_from_small_steps(level),
    };
    let mut working = smallest_working_fix(level, &candidates, QUICK_STALL_LIMIT, budget)?;
    // A fix of several settings is a big change. Longer searches may show that a smaller one is enough.
    if matches!(&working.fix, Fix::Tuning(changes) if changes.len() > 1)
        && let Some(smaller) = smallest_working_fix(level, &candidates, LONG_STALL_LIMIT, budget)
    {
        working = smaller;
    }

    let (cell, replaced_tile) = match working.fix {
        Fix::Solid(cell) | Fix::Empty(cell) => (cell, Some(level.terrain().get(cell))),
        Fix::Tuning(_) => (report.cell.unwrap_or(level.start()), None),
    };
    Some(Finding { kind: FindingKind::Fix(working.fix), cell, start: working.start, tape: working.win, replaced_tile })
}

/// Returns the smallest of `candidates` with which a search wins `level`. Changes of one tile are tried first, in
/// order. If none works, it looks for the weakest change to the tuning, which is the settings for how the player moves.
///
/// Each search gives up after `stall_limit` turns in a row without progress.
fn smallest_working_fix(
    level: &Level,
    candidates: &FixCandidates,
    stall_limit: u32,
    budget: &PlaytestBudget,
) -> Option<WorkingFix> {
    for fix in &candidates.tiles {
        if let Some(working) = try_fix(level, fix.clone(), stall_limit, budget) {
            return Some(working);
        }
    }
    let try_tuning = |changes: &Retuning| try_fix(level, Fix::Tuning(changes.clone()), stall_limit, budget);
    let weakest = fit::weakest_sufficient(&candidates.tunings, |changes| try_tuning(changes).is_some())?;
    try_tuning(&weakest)
}

/// Applies `fix` to a copy of `level`, and searches the copy for a win without a death. Returns the fix and the win if
/// it finds one.
///
/// The search gets half of the time left, and gives up after `stall_limit` turns in a row without progress.
fn try_fix(level: &Level, fix: Fix, stall_limit: u32, budget: &PlaytestBudget) -> Option<WorkingFix> {
    let changed_level = level.rebuilt_with(|spec| apply_fix(spec, &fix)).ok()?;
    if budget.must_stop() {
        return None;
    }
    let start = GameState::new(changed_level);
    let share = budget.half_of_remaining_time();
    let report = budget.run_check(share, stall_limit, |limits| verdict_from(&start, limits.for_deathless_win()));
    Some(WorkingFix { fix, win: report.tape()?.clone(), start })
}

/// Makes the change that `fix` describes in the description of a level.
fn apply_fix(spec: &mut LevelSpec, fix: &Fix) {
    match fix {
        Fix::Tuning(changes) => {
            for (setting, value) in changes {
                spec.tuning.set(setting, value.clone());
            }
        }
        Fix::Solid(cell) => set_plain_tile(&mut spec.terrain, *cell, Tile::Solid),
        Fix::Empty(cell) => set_plain_tile(&mut spec.terrain, *cell, Tile::Empty),
    }
}

/// Puts `tile` in `cell`, and removes any material, such as ice or water, from that cell.
fn set_plain_tile(terrain: &mut Terrain, cell: IVec2, tile: Tile) {
    const NO_MATERIAL: u8 = 0;
    terrain.set(cell, tile);
    if terrain.material(cell) != NO_MATERIAL {
        terrain.set_material(cell, NO_MATERIAL);
    }
}
