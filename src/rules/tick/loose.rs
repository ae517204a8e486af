//! The order in which loose solids move. They block each other, so they go one by one, in an order that depends only on
//! where they are: a stack from the bottom, a row that is carried from the front, a row that is shoved from the back.

use std::cmp::Reverse;

use glam::IVec2;
use smallvec::{SmallVec, smallvec};

use crate::rules::scene::loose_grid::LooseGrid;
use crate::rules::{Entity, GameState, Id, Scene};

/// Calls `update` for each loose solid, with a flag for each that is still to come. Until then each stands still.
pub fn in_order(
    before: &GameState,
    next: &mut GameState,
    grid: &mut Option<LooseGrid>,
    mut update: impl FnMut(&mut GameState, Id, &[bool], Option<&LooseGrid>),
) {
    let loose = &mut next.active[before.loose_slots()];
    loose.iter_mut().for_each(|it| it.moved = IVec2::ZERO);
    // The next to go is last.
    let mut waiting: Vec<Id> = loose.iter().map(|it| it.id).collect();
    let flag_of = |id: Id| id.index() - before.level.loose.start;
    let mut is_waiting: SmallVec<[bool; 32]> = smallvec![false; before.level.loose.len()];
    for &id in &waiting {
        is_waiting[flag_of(id)] = true;
    }
    let bottom = |id: &Id| before.entity(*id).body().max.y;
    waiting.sort_by_key(bottom);
    let mut row = None;
    while let Some(lowest) = waiting.last().map(bottom) {
        if row.is_none_or(|row| lowest < row) {
            row = Some(lowest);
            let first = waiting.iter().rposition(|id| bottom(id) != lowest).map_or(0, |last| last + 1);
            if first + 1 < waiting.len() {
                let scene = scene_of(before, next, grid);
                waiting[first..].sort_by_cached_key(|&id| Reverse(rank(scene.entity(id), &scene)));
            }
        }
        while let Some(id) = waiting.pop() {
            is_waiting[flag_of(id)] = false;
            update(next, id, &is_waiting, grid.as_ref());
            let it = next.entity(id);
            if let Some(grid) = grid {
                grid.note_move(it);
            }
            if it.moved == IVec2::ZERO {
                break;
            }
            // What it has run into must give way before anything else moves.
            let swept = it.body().union(it.body().moved(-it.moved));
            if !scene_of(before, next, grid).loose_in(swept).any(|other| is_waiting[flag_of(other.id)]) {
                break;
            }
            let Some(hit) = waiting.iter().rposition(|&other| next.entity(other).body().overlaps(swept)) else { break };
            waiting[hit..].rotate_left(1);
        }
    }
}

fn scene_of<'a>(before: &'a GameState, next: &'a GameState, grid: &'a Option<LooseGrid>) -> Scene<'a> {
    Scene::of(&next.active[..before.loose_slots().end], before, next.buttons, next.has_strays, grid.as_ref())
}

/// The least goes first.
fn rank(it: &Entity, scene: &Scene) -> (bool, i32, i32) {
    let (body, mut shove) = (it.body(), 0);
    scene.visit_solids(body, |solid| {
        let swept = solid.body().union(solid.body().moved(-solid.moved));
        if solid.id != it.id && swept.overlaps(body) && !body.rests_on(solid.body().moved(-solid.moved)) {
            shove += solid.moved.x.signum();
        }
    });
    let ways = [-shove.signum(), scene.carrier(it).motion.x.signum(), scene.guy().forward()];
    (shove == 0, -body.centre().x * ways.into_iter().find(|&way| way != 0).unwrap_or(1), it.size.y)
}
