//! Where the player could push a crate, and how long to wait for one that is being carried.

use std::collections::VecDeque;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::rules::{Area, Axis, Buttons, Entity, GameState, Passing, Range, Scene, Status, TILE, states_along};

/// The search for places to push one crate to stops once it has found this many.
const MAX_DESTINATIONS: usize = 400;
/// The most ticks to wait for crates to come to rest.
const MAX_WAIT: usize = 1_200;

/// A way to push a crate somewhere.
#[derive(Clone, Copy)]
pub struct CratePush {
    /// Where the crate comes to rest.
    pub destination: Area,
    /// How many tiles it is pushed.
    pub tiles: u32,
    /// Where the player stands to begin pushing.
    pub player_start: Area,
}

/// Returns the column and row that are nearest to the top left corner of `entity`.
pub fn nearest_cell(entity: &Entity) -> IVec2 {
    (entity.position + TILE / 2).div_euclid(IVec2::splat(TILE))
}

/// Returns the places that the crate `entity` can be pushed to in `state`, the nearest first. It is a breadth-first
/// search in which each step pushes the crate one tile left or right and lets it fall.
pub fn possible_pushes(entity: &Entity, state: &GameState) -> Vec<CratePush> {
    let scene = Scene::new(state, Buttons::NONE);
    let terrain = state.level().terrain();
    let level_bottom = terrain.bounds().max.y;
    let player_size = state.guy().size;
    let after_falling = |body: Area| body.moved(Axis::Y.by(scene.sweep(body, Axis::Y, level_bottom, Passing::Nothing)));

    let on_the_grid = entity.body().moved(ivec2(nearest_cell(entity).x * TILE - entity.position.x, 0));
    let origin = after_falling(if terrain.is_free(on_the_grid) { on_the_grid } else { entity.body() });
    let mut pushes = Vec::new();
    let mut visited = FxHashSet::from_iter([origin.min]);
    // Each entry is the push that got the crate to a place. The crate's own place needs none.
    let mut queue: VecDeque<Option<CratePush>> = VecDeque::from([None]);
    while pushes.len() < MAX_DESTINATIONS
        && let Some(so_far) = queue.pop_front()
    {
        let body = so_far.map_or(origin, |push| push.destination);
        for direction in [1, -1] {
            let behind = body.standing(player_size).moved(ivec2(-direction * (body.size().x + player_size.x) / 2, 0));
            let behind = terrain.lifted_out_of_slopes(behind);
            // Follow the ground if it leads a whole tile on, as up a slope. Otherwise try straight ahead.
            let along_ground = scene.walk(body, direction * TILE);
            let ahead = body.moved(if along_ground.x == direction * TILE {
                along_ground
            } else {
                Axis::X.by(direction * TILE)
            });
            // The scene still has the crate in its old place, which isn't really in the way.
            let has_room = scene.is_free(ahead) || (terrain.is_free(ahead) && ahead.overlaps(entity.body()));
            let destination = after_falling(ahead);
            let falls_out_of_level = destination.min.y >= level_bottom;
            if has_room && terrain.is_free(behind) && !falls_out_of_level && visited.insert(destination.min) {
                let push = match so_far {
                    Some(so_far) => CratePush { destination, tiles: so_far.tiles + 1, ..so_far },
                    None => CratePush { destination, tiles: 1, player_start: behind },
                };
                pushes.push(push);
                queue.push_back(Some(push));
            }
        }
    }
    pushes
}

/// Returns how many ticks it takes for every moving crate to come to rest, if the player is at rest and some crate
/// isn't. The search tries that wait as one move, because it would never string so many short waits together.
pub fn ticks_until_crates_rest(state: &GameState) -> Option<u32> {
    let is_moving_crate =
        |entity: &Entity| entity.moved != IVec2::ZERO && state.level().part(entity.id).declared.range == Range::Pushed;
    let has_moving_crate = |state: &GameState| state.active().iter().any(is_moving_crate);
    if !state.is_guy_at_rest() || !has_moving_crate(state) {
        return None;
    }
    for later in states_along(state, std::iter::repeat_n(Buttons::NONE, MAX_WAIT)) {
        if later.status() != Status::Playing {
            return None;
        }
        if !has_moving_crate(&later) {
            return Some(later.tick() - state.tick());
        }
    }
    None
}
