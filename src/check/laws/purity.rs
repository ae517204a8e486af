//! The laws that a run's future depends on nothing but its state.

use super::sample::{Law, LawViolation, Sample, first_difference};
use crate::rules::{Entity, GameState, Id, Status};

/// Every this many ticks a state is copied, and followed for `FOLLOW_TICKS`.
const COPY_INTERVAL: usize = 23;
const FOLLOW_TICKS: usize = 90;

pub fn rewind(run: &Sample) -> Result<(), Box<LawViolation>> {
    for from in (0..run.states.len()).step_by(COPY_INTERVAL) {
        let mut future = run.replay(from, run.states[from].clone()).take(FOLLOW_TICKS);
        if let Some((tick, original, again)) = future.find(|(_, original, again)| *original != again) {
            let detail = format!("a copy from tick {from} was stepped again later, and went another way");
            return Err(run.breach(Law::Rewindable, tick, first_difference(original, &again), detail));
        }
    }
    Ok(())
}

pub fn reorder(run: &Sample, reordered: GameState) -> Result<(), Box<LawViolation>> {
    let mut future = run.replay(0, reordered);
    let Some((tick, original, other)) = future.find(|(_, one, other)| one.checksum() != other.checksum()) else {
        return Ok(());
    };
    let has_twin = |entity: &&Entity| other.entities().any(|twin| Entity { id: entity.id, ..*twin } == **entity);
    let culprit = original.entities().find(|entity| !has_twin(entity)).map(|entity| entity.id);
    Err(run.breach(Law::Orderless, tick, culprit, "the run goes another way with the entities in another order"))
}

/// Makes twins of states, as unlike them as the search allows, and follows both up to a death.
pub fn horizons(run: &Sample) -> Result<(), Box<LawViolation>> {
    for (from, state) in run.states.iter().enumerate().step_by(COPY_INTERVAL) {
        let parts_at = |forgets: &dyn Fn(Id) -> bool| {
            let future = run.replay(from, state.with_ignored_details_erased(forgets)).take(FOLLOW_TICKS);
            let mut alive = future.take_while(|(tick, ..)| run.states[tick - 1].status() == Status::Playing);
            alive.find(|(_, original, twin)| original.future_key() != twin.future_key()).map(|(tick, ..)| tick)
        };
        if let Some(tick) = parts_at(&|_| true) {
            let culprit = state.entities().map(|it| it.id).find(|&id| parts_at(&|other| other == id).is_some());
            // If it takes several together, blame the last that is needed.
            let culprit = culprit
                .or_else(|| state.entities().map(|it| it.id).find(|&id| parts_at(&|other| other <= id).is_some()));
            let detail = format!("an age beyond its horizon, or a bystander's state, at tick {from} changed the run");
            return Err(run.breach(Law::Horizons, tick, culprit, detail));
        }
    }
    Ok(())
}
