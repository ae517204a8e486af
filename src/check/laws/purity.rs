//! Tests that the future of a run depends only on its state and its buttons.

use super::sample_run::{ReplayedTick, SampleRun, first_differing_entity};
use super::violation::{LawResult, ViolationDetail};
use crate::rules::{Entity, GameState, Id, Status};

/// A run is restarted from a copy of its state once in this many ticks.
const COPY_INTERVAL_TICKS: usize = 23;
/// Each restarted run is compared with the original for this many ticks.
const COMPARED_TICKS: usize = 90;

/// Tests that going back to an earlier state of `run`, and playing on from it, gives the same states as the first time.
/// That fails if a part keeps something outside the game state, such as a flag in its closure.
pub fn check_rewinding(run: &SampleRun) -> LawResult {
    for (copied_at_tick, copy) in run.states.iter().enumerate().step_by(COPY_INTERVAL_TICKS) {
        let future = run.replay_from(copied_at_tick, copy.clone()).take(COMPARED_TICKS);
        for ReplayedTick { tick, original, replayed } in future {
            if *original != replayed {
                let culprit = first_differing_entity(original, &replayed);
                return Err(run.violation(tick, culprit, ViolationDetail::CopyDiverged { copied_at_tick }));
            }
        }
    }
    Ok(())
}

/// Tests that `run` goes the same way from `reordered_start`, the start of the same level with its entities in another
/// order. Checksums are compared, since they don't depend on the entities' ids.
pub fn check_order_does_not_matter(run: &SampleRun, reordered_start: GameState) -> LawResult {
    for ReplayedTick { tick, original, replayed } in run.replay_from(0, reordered_start) {
        if original.checksum() != replayed.checksum() {
            let has_counterpart =
                |entity: &Entity| replayed.entities().any(|other| Entity { id: entity.id, ..*other } == *entity);
            let culprit = original.entities().find(|entity| !has_counterpart(entity)).map(|entity| entity.id);
            return Err(run.violation(tick, culprit, ViolationDetail::OrderMatters));
        }
    }
    Ok(())
}

/// Tests that the details which the search ignores really make no difference to `run`. It erases them from states along
/// the run, and plays on to see whether anything changes.
///
/// Kinds declare two sorts of such detail. A bystander is an entity whose state affects nothing else. A horizon is a
/// number of ticks after which an entity's timer stops mattering.
pub fn check_horizons(run: &SampleRun) -> LawResult {
    for (erased_at, state) in run.states.iter().enumerate().step_by(COPY_INTERVAL_TICKS) {
        let Some(diverged_at) = divergence_after_erasing(run, erased_at, &|_| true) else { continue };

        let ids: Vec<Id> = state.entities().map(|entity| entity.id).collect();
        let matters_alone = |id: &&Id| divergence_after_erasing(run, erased_at, &|other| other == **id).is_some();
        // If only several entities together make a difference, blame the one that completes the group.
        let completes_group = |id: &&Id| divergence_after_erasing(run, erased_at, &|other| other <= **id).is_some();
        let culprit = ids.iter().find(matters_alone).or_else(|| ids.iter().find(completes_group)).copied();
        return Err(run.violation(diverged_at, culprit, ViolationDetail::IgnoredStateMatters { tick: erased_at }));
    }
    Ok(())
}

/// Tests whether details that the search ignores, such as timers that have run out, really don't matter. It erases them
/// from the state of `run` at `tick`, in the entities that `should_erase` accepts, and plays on.
///
/// Returns the first tick at which the run then differs from the original. Returns `None` if it doesn't within a short
/// while, or before the player dies or wins.
fn divergence_after_erasing(run: &SampleRun, tick: usize, should_erase: &dyn Fn(Id) -> bool) -> Option<usize> {
    let erased = run.states[tick].with_ignored_details_erased(should_erase);
    for ReplayedTick { tick, original, replayed } in run.replay_from(tick, erased).take(COMPARED_TICKS) {
        if run.states[tick - 1].status() != Status::Playing {
            break;
        }
        if original.future_key() != replayed.future_key() {
            return Some(tick);
        }
    }
    None
}
