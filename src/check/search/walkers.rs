//! Lets the search wait for a walking enemy to bounce on, as it waits for a platform.

use glam::IVec2;

use crate::rules::{Aid, Buttons, Entity, GameState, Range, Status, TILE, states_along};

/// A walker within this distance of the player is near enough to jump on.
const MEETING_DISTANCE: IVec2 = IVec2::new(2 * TILE, 4 * TILE);
/// Only a walker within this distance is waited for.
const MAX_DISTANCE: IVec2 = IVec2::new(60 * TILE, 8 * TILE);
/// The most ticks to wait.
const MAX_WAIT: usize = 3_600;

/// Returns whether a walker that the player could bounce on is passing close by in `state`.
pub fn is_walker_near(state: &GameState) -> bool {
    has_walker_within(MEETING_DISTANCE, state)
}

/// Returns how many ticks a player who stands still in `state` must wait until a walker comes close. Returns `None` if
/// one is close already, or if none comes.
pub fn ticks_until_walker_comes(state: &GameState) -> Option<u32> {
    if is_walker_near(state) {
        return None;
    }
    let is_worth_waiting =
        |later: &GameState| later.status() == Status::Playing && has_walker_within(MAX_DISTANCE, later);
    let waiting = states_along(state, std::iter::repeat_n(Buttons::NONE, MAX_WAIT));
    let meeting = waiting.take_while(is_worth_waiting).find(is_walker_near)?;
    Some(meeting.tick() - state.tick())
}

/// Returns whether a living walker that can bounce the player is within `distance` of them.
fn has_walker_within(distance: IVec2, state: &GameState) -> bool {
    let surroundings = state.guy().body().grown(distance);
    state.active().iter().any(|entity: &Entity| {
        if !entity.body().overlaps(surroundings) {
            return false;
        }
        let part = state.level().part(entity.id);
        part.declared.range == Range::Walks
            && matches!(part.declared.aid, Aid::Lift(_))
            && entity.mode == part.entity.mode
    })
}
