//! Where the guy could push a crate, a tile at a time, and how long he should wait for one that is carried.

use std::collections::VecDeque;

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::rules::{Area, Axis, Buttons, Entity, GameState, Passing, Range, Scene, Status, TILE, states_along};

/// The most places that are looked at for one crate.
const MOST_PLACES: usize = 400;
const LONGEST_WAIT: usize = 1_200;

/// A way to push a crate somewhere.
#[derive(Clone, Copy)]
pub struct Pushing {
    /// Where it comes to rest.
    pub end: Area,
    pub tiles: u32,
    /// Where he stands for the first push.
    pub behind: Area,
}

/// The column and row nearest to a crate.
pub fn cell(it: &Entity) -> IVec2 {
    (it.position + TILE / 2).div_euclid(IVec2::splat(TILE))
}

/// Every way to push `it`, the shortest first.
pub fn pushings(it: &Entity, state: &GameState) -> Vec<Pushing> {
    let (scene, terrain) = (Scene::new(state, Buttons::NONE), state.level().terrain());
    let dropped =
        |body: Area| body.moved(Axis::Y.by(scene.sweep(body, Axis::Y, terrain.bounds().max.y, Passing::Nothing)));
    let aligned = it.body().moved(ivec2(cell(it).x * TILE - it.position.x, 0));
    let first = dropped(if terrain.is_free(aligned) { aligned } else { it.body() });
    let (mut found, mut seen) = (Vec::new(), FxHashSet::from_iter([first.min]));
    let mut queue = VecDeque::from([(first, 0, None)]);
    while let Some((body, tiles, first_behind)) = queue.pop_front().filter(|_| found.len() < MOST_PLACES) {
        for way in [1, -1] {
            let size = state.guy().size;
            let behind = body.standing(size).moved(ivec2(-way * (body.size().x + size.x) / 2, 0));
            let (behind, walked) = (terrain.lifted_out_of_slopes(behind), scene.walk(body, way * TILE));
            // Its own old place isn't in its way.
            let ahead = body.moved(if walked.x == way * TILE { walked } else { Axis::X.by(way * TILE) });
            let is_free = scene.is_free(ahead) || terrain.is_free(ahead) && ahead.overlaps(it.body());
            let end = dropped(ahead);
            if is_free && terrain.is_free(behind) && end.min.y < terrain.bounds().max.y && seen.insert(end.min) {
                let behind = first_behind.unwrap_or(behind);
                found.push(Pushing { end, tiles: tiles + 1, behind });
                queue.push_back((end, tiles + 1, Some(behind)));
            }
        }
    }
    found
}

/// The ticks until the crates that are being carried have come to rest, if he is at rest himself.
/// Among short moves, so long a wait would be lost in all that he could do meanwhile.
pub fn wait_for_rest(state: &GameState) -> Option<u32> {
    let is_carried = |it: &Entity| it.moved != IVec2::ZERO && state.level().part(it.id).declared.range == Range::Pushed;
    let are_moving = |state: &GameState| state.active().iter().any(is_carried);
    if !(state.is_guy_at_rest() && are_moving(state)) {
        return None;
    }
    let later = states_along(state, std::iter::repeat_n(Buttons::NONE, LONGEST_WAIT));
    let end = later.take_while(|it| it.status() == Status::Playing).find(|it| !are_moving(it))?;
    Some(end.tick() - state.tick())
}
