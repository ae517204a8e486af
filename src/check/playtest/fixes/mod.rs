//! Looks for a small change that makes a level winnable, and that leaves all its `needs` needed.
//!
//! One tile near the place where the player is stopped is tried first. The tuning belongs to the whole game, so where the
//! designer has chosen one, a few more tiles are tried next. A stronger tuning comes last.

mod tiles;

use glam::IVec2;

use super::analysis::halt_if_stopped;
use super::findings::{Bypass, Finding, FindingKind, Fix};
use super::skips::skips_of_needs;
use crate::check::budget::Budget;
use crate::check::fit;
use crate::check::jobs::{BoxedJob, in_parallel};
use crate::check::report::{Report, Verdict};
use crate::check::target::Target;
use crate::check::verdict::verdict_from;
use crate::rules::{GameState, Level, LevelSpec, Terrain, Tile, Topic, cell_of};

/// A changed tile within this many cells of where a skip gets round its obstacle may be the cause of the skip.
const SKIP_DISTANCE: i32 = 6;
/// The stall limit of the search that tests each candidate fix. It is low on purpose: a fix that needs a longer search
/// leaves a jump that few people could make.
const QUICK_STALL_LIMIT: u32 = 250;
/// The stall limit for a second round, which is tried if the first found only a fix that changes several settings.
const LONG_STALL_LIMIT: u32 = 2_500;
/// The most tiles that one fix may change.
const MAX_TILES: usize = 4;

/// A changed copy of the level, and what a short check found in it.
struct Trial {
    fix: Fix,
    start: GameState,
    report: Report,
    /// Whether the copy can be won, and only with everything that its `needs` lists.
    works: bool,
}

/// Tests candidate fixes for one level.
#[derive(Clone, Copy)]
struct FixTester<'a> {
    level: &'a Level,
    budget: Budget<'a>,
    /// How many candidates are tested at once.
    width: usize,
}

/// Returns a finding with a small change that lets the player win the level of `start`, if it finds one. `report` is the
/// result of the search that failed to win it.
pub async fn find_fix(start: &GameState, report: &Report, budget: Budget<'_>, width: usize) -> Option<Finding> {
    // If the verdict hangs on a guess about the map, the designer should settle the guess, and not change the level.
    // Moves that nobody chose are a likelier cause, though.
    let level = start.level();
    if report.doubt().is_some() && !(report.is_blocked_as_read() && level.spec().assumes(Topic::Moves)) {
        return None;
    }
    let has_chosen_tuning = !level.spec().tuning.typed.is_empty();
    let tester =
        FixTester { level, budget: Budget { stall_limit: QUICK_STALL_LIMIT, ..budget.for_deathless_win() }, width };
    let max_tiles = match has_chosen_tuning {
        true => MAX_TILES,
        // A map that was drawn for another game lacks that game's moves, and not a tile.
        false if level.spec().assumes(Topic::Moves) => 0,
        false => 1,
    };
    let mut working = tester.fewest_tiles(start, report, max_tiles).await;
    // Without a proof, the level may be fine as it is, which is no reason to change a tuning that was chosen.
    if working.is_none() && (report.verdict == Verdict::Unbeatable || !has_chosen_tuning) {
        working = tester.weakest_tuning().await;
    }
    // A fix of several settings is a big change. Longer searches may show that a smaller one is enough.
    if matches!(&working, Some(Trial { fix: Fix::Tuning(changes), .. }) if changes.len() > 1) {
        let patient = FixTester { budget: Budget { stall_limit: LONG_STALL_LIMIT, ..tester.budget }, ..tester };
        working = match patient.fewest_tiles(start, report, max_tiles.min(1)).await {
            Some(smaller) => Some(smaller),
            None => patient.weakest_tuning().await.or(working),
        };
    }

    let Trial { fix, start: fixed_start, report: fixed_report, .. } = working?;
    let (cell, replaced_tile) = match first_tile(&fix) {
        Some(cell) => (cell, Some(level.terrain().get(cell))),
        None => (report.cell.unwrap_or(level.start()), None),
    };
    Some(Finding {
        kind: FindingKind::Fix(fix),
        cell,
        start: fixed_start,
        tape: fixed_report.tape()?.clone(),
        replaced_tile,
    })
}

impl FixTester<'_> {
    /// Returns a working fix of up to `max_tiles`. Each tile is the first that wins the level, or else the first that gets
    /// the player nearer to the goal than the failed `report` on `start` did.
    async fn fewest_tiles(self, start: &GameState, report: &Report, max_tiles: usize) -> Option<Trial> {
        let goal = cell_of(Target::Win.areas(start).first()?.centre());
        let distance_left = |report: &Report| report.cell.map_or(u32::MAX, |cell| cell.manhattan_distance(goal));
        let mut so_far =
            Trial { fix: Fix::Tiles(Vec::new()), start: start.clone(), report: report.clone(), works: false };
        for _ in 0..max_tiles {
            let candidates = tiles::candidate_tile_fixes(&so_far.start, &so_far.report, self.budget).await;
            let mut partial = None;
            for batch in candidates.chunks(self.width) {
                let trials = batch
                    .iter()
                    .map(|tile| -> BoxedJob<Option<Trial>> { Box::pin(self.try_fix(with_tile(&so_far.fix, tile))) });
                for trial in in_parallel(self.width, trials.collect()).await.into_iter().flatten() {
                    if trial.works {
                        return Some(trial);
                    }
                    if partial.is_none()
                        && distance_left(&trial.report).saturating_add(1) < distance_left(&so_far.report)
                    {
                        partial = Some(trial);
                    }
                }
            }
            so_far = partial?;
        }
        None
    }

    /// Returns the weakest change to the tuning that works. It takes the first series of ever stronger changes whose last
    /// one wins the level, and does a binary search in it.
    async fn weakest_tuning(self) -> Option<Trial> {
        for series in fit::retunings_from_small_steps(self.level) {
            let mut weakest_that_wins: Option<Trial> = None;
            let mut untested = &series[..];
            while !untested.is_empty() {
                let index = if weakest_that_wins.is_some() { untested.len() / 2 } else { untested.len() - 1 };
                match self
                    .try_fix(Fix::Tuning(untested[index].clone()))
                    .await
                    .filter(|trial| trial.report.tape().is_some())
                {
                    Some(trial) => {
                        weakest_that_wins = Some(trial);
                        untested = &untested[..index];
                    }
                    None => untested = &untested[index + 1..],
                }
            }
            if let Some(trial) = weakest_that_wins.filter(|trial| trial.works) {
                return Some(trial);
            }
        }
        None
    }

    /// Applies `fix` to a copy of the level, and searches the copy for a win without a death.
    async fn try_fix(self, fix: Fix) -> Option<Trial> {
        let start = GameState::new(self.level.rebuilt_with(|spec| apply_fix(spec, &fix)).ok()?);
        let report = verdict_from(&start, self.budget).await;
        halt_if_stopped(self.budget).await;
        let works = match report.tape() {
            Some(win) => !skips_of_needs(&start, win, self.budget).await.iter().any(|skip| may_cause(&fix, skip)),
            None => false,
        };
        Some(Trial { fix, start, report, works })
    }
}

/// Returns whether `fix` may be what makes `skip` possible. A skip that gets round its obstacle far from the changed tiles
/// is a mistake of its own.
fn may_cause(fix: &Fix, skip: &Finding) -> bool {
    let other_end = match skip.kind {
        FindingKind::Skip { bypass: Bypass::Flight(landing), .. } => landing,
        FindingKind::Skip { bypass: Bypass::Walk, .. } => return true,
        _ => skip.cell,
    };
    let (min, max) = (skip.cell.min(other_end) - SKIP_DISTANCE, skip.cell.max(other_end) + SKIP_DISTANCE);
    match fix {
        Fix::Tuning(_) => true,
        Fix::Solid(cell) | Fix::Empty(cell) => cell.clamp(min, max) == *cell,
        Fix::Tiles(tiles) => tiles.iter().any(|tile| may_cause(tile, skip)),
    }
}

/// Returns the fix that makes the changes of `earlier`, and then changes one more `tile`.
fn with_tile(earlier: &Fix, tile: &Fix) -> Fix {
    match earlier {
        Fix::Tiles(tiles) if tiles.is_empty() => tile.clone(),
        Fix::Tiles(tiles) => Fix::Tiles(tiles.iter().chain([tile]).cloned().collect()),
        _ => Fix::Tiles(vec![earlier.clone(), tile.clone()]),
    }
}

/// Returns the first cell that `fix` changes, if it changes any.
fn first_tile(fix: &Fix) -> Option<IVec2> {
    match fix {
        Fix::Solid(cell) | Fix::Empty(cell) => Some(*cell),
        Fix::Tiles(tiles) => first_tile(tiles.first()?),
        Fix::Tuning(_) => None,
    }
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
        Fix::Tiles(tiles) => {
            for tile in tiles {
                apply_fix(spec, tile);
            }
        }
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
