//! Finds what could soon hurt the player from another room, so that the camera can show it in time.

use glam::{IVec2, ivec2};

use crate::rules::{Area, Buttons, Entity, GameState, Scene, Solidity, TILE, Tile};

/// A danger this near the player counts even if neither is moving.
const NEAR: IVec2 = ivec2(4 * TILE, 2 * TILE);
/// So does one that would be that near after this many ticks.
const WARNING_TICKS: i32 = 30;
/// However fast the two close, nothing counts from further off than this.
const FURTHEST: IVec2 = IVec2::splat(16 * TILE);

/// A box round the dangers that are in the player's sight and near or approaching, apart from those in the `shown` room.
pub fn dangers_near(state: &GameState, shown: Option<Area>) -> Option<Area> {
    let guy = state.guy();
    let terrain = state.level().terrain();
    if terrain.rooms().is_empty() || !guy.is_playing() {
        return None;
    }
    let mut heading = guy.moved.clamp(-FURTHEST, FURTHEST) * WARNING_TICKS;
    // A jump slows down, and doesn't go on rising.
    heading.y = heading.y.max(-state.tuning().launch_height(-guy.velocity.y));
    let reach = |speed_of_danger: IVec2| {
        let closing = heading - speed_of_danger.clamp(-FURTHEST, FURTHEST) * WARNING_TICKS;
        guy.body().union(guy.body().moved(closing.clamp(-FURTHEST, FURTHEST))).grown(NEAR)
    };
    let is_hidden = |area: Area| shown.is_none_or(|room| !room.contains(area));

    let mut dangers = Vec::new();
    let way = reach(IVec2::ZERO);
    if is_hidden(way) {
        dangers.extend(way.cells().map(Area::of_cell).filter(|&it| is_hidden(it) && terrain.touches(it, Tile::Spikes)));
    }
    for entity in state.near(way) {
        if is_hidden(entity.body()) && entity.body().overlaps(reach(entity.moved)) && may_hurt(entity, state) {
            dangers.push(entity.body());
        }
    }
    let scene = Scene::new(state, Buttons::NONE);
    let eye = guy.body().centre();
    // The line ends just short of a danger, which may itself be solid.
    let is_in_sight = |danger: &Area| scene.can_see(eye, eye.clamp(danger.min - 2, danger.max + 2));
    dangers.into_iter().filter(is_in_sight).reduce(Area::union)
}

/// A solid hurts only by moving. Anything else that is still counts while it glows, as a dead enemy doesn't.
fn may_hurt(entity: &Entity, state: &GameState) -> bool {
    let part = state.level().part(entity.id);
    let is_active =
        entity.moved != IVec2::ZERO || entity.solidity == Solidity::None && (part.appearance.glow)(entity) > 0;
    is_active && !part.declared.is_harmless && entity.id != state.guy().id
}
