//! Works out how long to wait for a platform or a saw that is taking a long rest.

use glam::IVec2;

use crate::rules::{Buttons, GameState, Horizon, Status, TILE, states_along};

/// The search gets through a cycle that is no longer than this with its ordinary waits.
const SHORT_CYCLE_TICKS: u32 = 600;
const MAX_WAIT: u32 = 3_600;
/// Only an entity within this distance of the player is waited for.
const NEARBY_DISTANCE: IVec2 = IVec2::splat(2 * TILE);

/// If an entity with a long cycle is at rest beside the player in `state`, returns the ticks until it moves again. It does
/// that only if `may_wait` agrees, since the wait is slow to play.
pub fn ticks_until_rest_ends(state: &GameState, may_wait: impl FnOnce() -> bool) -> Option<u32> {
    let nearby = state.guy().body().grown(NEARBY_DISTANCE);
    let resting = state.active().iter().find(|entity| {
        let horizon = || (state.level().part(entity.id).declared.mode_horizon)(entity);
        entity.moved == IVec2::ZERO
            && entity.body().overlaps(nearby)
            && matches!(horizon(), Horizon::Repeats(period) if period > SHORT_CYCLE_TICKS)
    })?;
    let waiting =
        states_along(state, std::iter::repeat_n(Buttons::NONE, if may_wait() { MAX_WAIT as usize } else { 0 }));
    let mut alive = waiting.take_while(|later| later.status() == Status::Playing);
    Some(alive.position(|later| later.entity(resting.id).position != resting.position)? as u32)
}
