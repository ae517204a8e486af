//! Finds what could soon hurt the player from another room, so that the camera can show it in time.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Buttons, Entity, GameState, Scene, Solidity, TILE, Tile};

/// A danger that is this close to the player counts, even if neither of them is moving.
const NEAR_DISTANCE: IVec2 = ivec2(4 * TILE, 2 * TILE);
/// A danger also counts if it would come that close within this many ticks.
const WARNING_TICKS: i32 = 30;
/// However fast the player and a danger approach each other, the camera looks at most this far ahead.
const MAX_LOOK_AHEAD: IVec2 = IVec2::splat(16 * TILE);

/// Returns a box around the dangers that the camera should bring into view, or `None` if there are none.
///
/// A danger is a spike or an enemy that is near the player or approaching, and in the player's line of sight. Those
/// inside `shown_room` are left out, because the camera is already showing that room.
pub fn dangers_near(state: &GameState, shown_room: Option<Area>) -> Option<Area> {
    let terrain = state.level().terrain();
    // Only a room's edge holds the camera back, so a level with no rooms needs no warning.
    if terrain.rooms().is_empty() || !state.guy().is_playing() {
        return None;
    }
    let is_hidden = |area: Area| shown_room.is_none_or(|room| !room.contains(area));
    let zone_for_still_dangers = warning_zone(state, IVec2::ZERO);

    let mut dangers = Vec::new();
    if is_hidden(zone_for_still_dangers) {
        for cell in zone_for_still_dangers.cells().map(Area::of_cell) {
            if is_hidden(cell) && terrain.touches(cell, Tile::Spikes) {
                dangers.push(cell);
            }
        }
    }
    for entity in state.near(zone_for_still_dangers) {
        let body = entity.body();
        if is_hidden(body) && body.overlaps(warning_zone(state, entity.moved)) && may_hurt(entity, state) {
            dangers.push(body);
        }
    }

    let scene = Scene::new(state, Buttons::NONE);
    let eye = state.guy().body().centre();
    // The line of sight ends just short of the danger, because the danger may itself be solid and block the line.
    let is_in_sight = |danger: &Area| scene.can_see(eye, eye.clamp(danger.min - 2, danger.max + 2));
    dangers.into_iter().filter(is_in_sight).reduce(Area::union)
}

/// Returns the area in which a danger that moves by `danger_velocity` each tick deserves a warning. That is where it
/// would come close to the player within [`WARNING_TICKS`], if both kept moving as they are.
fn warning_zone(state: &GameState, danger_velocity: IVec2) -> Area {
    let guy = state.guy();
    let limited = |distance: IVec2| distance.clamp(-MAX_LOOK_AHEAD, MAX_LOOK_AHEAD);
    let mut guy_travel = limited(guy.moved) * WARNING_TICKS;
    // A jump does not keep rising at its present speed, so upward travel stops at the jump's peak.
    guy_travel.y = guy_travel.y.max(-state.tuning().launch_height(-guy.velocity.y));
    let relative_travel = guy_travel - limited(danger_velocity) * WARNING_TICKS;
    guy.body().union(guy.body().moved(limited(relative_travel))).grown(NEAR_DISTANCE)
}

/// Guesses whether `entity` could hurt the player at the moment, so that the camera can bring it into view.
///
/// The player, and anything that is declared harmless, never counts. Anything else counts if it is moving. If it is
/// still, it counts only if it is not solid and it gives off light. The test for light rules out dead enemies.
fn may_hurt(entity: &Entity, state: &GameState) -> bool {
    let part = state.level().part(entity.id);
    if part.declared.is_harmless || entity.id == state.guy().id {
        return false;
    }
    entity.moved != IVec2::ZERO || (entity.solidity == Solidity::None && (part.appearance.glow)(entity) > 0)
}
