//! The phase of the loose solids: crates, and anything else that other solids can carry and push.
//!
//! Loose solids block each other, so they move one at a time. The order depends only on where they are, never on how
//! the level lists them. How it works:
//!
//! 1. They are grouped into rows by the height of their bottoms. The lowest row goes first, so a stack moves from the
//!    bottom up.
//! 2. Within a row, those that a solid is shoving go first, starting with the one nearest to the shove. The rest go
//!    from the front, so that a row that is being carried makes room for itself.
//! 3. If one runs into another that is still waiting, that other goes next, so that it gives way at once.

use std::cmp::Reverse;

use glam::IVec2;
use smallvec::{SmallVec, smallvec};

use super::{Tick, finish_phase, update_entity};
use crate::rules::{Entity, GameState, Id, Mail, Scene};

/// The loose solids that have yet to move in this tick.
struct LooseQueue {
    /// The one that moves next is last.
    ids: Vec<Id>,
    /// For each of the level's loose solids, in order of id, whether it is in `ids`.
    is_waiting: SmallVec<[bool; 32]>,
    /// The index of the level's first loose solid.
    first_index: usize,
}

impl LooseQueue {
    /// Queues the loose solids of `state`, which are crates and the like, for their turns to move. The lowest moves
    /// first, so a stack moves from the bottom up. Those that are switched off in far rooms are left out.
    fn new(state: &GameState) -> Self {
        let loose_solids = &state.active()[state.entities.loose_slots()];
        let mut queue = Self {
            ids: loose_solids.iter().map(|solid| solid.id).collect(),
            is_waiting: smallvec![false; state.level.loose.len()],
            first_index: state.level.loose.start,
        };
        for solid in loose_solids {
            queue.is_waiting[solid.id.index() - queue.first_index] = true;
        }
        queue.ids.sort_by_key(|&id| bottom_of(id, state));
        queue
    }

    /// Removes and returns the loose solid that moves next.
    fn pop(&mut self) -> Option<Id> {
        let id = self.ids.pop()?;
        self.is_waiting[id.index() - self.first_index] = false;
        Some(id)
    }

    /// Returns whether the loose solid `id` has yet to move.
    fn contains(&self, id: Id) -> bool {
        self.is_waiting[id.index() - self.first_index]
    }
}

impl Tick<'_, '_> {
    /// Updates the loose solids, such as crates, if any are active.
    #[inline]
    pub fn update_loose_solids(&mut self) {
        if !self.before.entities.loose_slots().is_empty() {
            self.update_loose_solids_in_order();
        }
    }

    /// Updates the loose solids, such as crates, one at a time, since they block each other. They go in rows of equal
    /// height, from the lowest. But if one runs into another that has yet to move, that other goes next, so that it
    /// gives way at once.
    fn update_loose_solids_in_order(&mut self) {
        let before = self.before;
        // The mail is set aside first, so what one posts to another arrives in the next tick, whichever moves first.
        let is_for_loose_solid = |(receiver, _): &mut (Id, Mail)| before.level.loose.contains(&receiver.index());
        let inbox: Vec<(Id, Mail)> = self.next.mail.extract_if(.., is_for_loose_solid).collect();
        // Until its turn comes, each looks to the others as if it stands still.
        for solid in &mut self.next.entities.active_mut()[before.entities.loose_slots()] {
            solid.moved = IVec2::ZERO;
        }

        let mut queue = LooseQueue::new(before);
        let mut sorted_row = None;
        while let Some(&upcoming) = queue.ids.last() {
            let row = bottom_of(upcoming, before);
            if sorted_row.is_none_or(|sorted_row| row < sorted_row) {
                self.sort_row(&mut queue, row);
                sorted_row = Some(row);
            }
            while let Some(id) = queue.pop() {
                self.update_loose_solid(id, &queue, &inbox);
                let Some(position) = self.find_waiting_solid_hit_by(id, &queue) else { break };
                let hit = queue.ids.remove(position);
                queue.ids.push(hit);
            }
        }
    }

    /// Decides the order in which one row of loose solids, such as crates, moves. The row is those that are next to be
    /// popped from `queue` and whose bottom edges are at the y `bottom_y`.
    fn sort_row(&self, queue: &mut LooseQueue, bottom_y: i32) {
        let row_length = queue.ids.iter().rev().take_while(|&&id| bottom_of(id, self.before) == bottom_y).count();
        if row_length > 1 {
            let scene = self.scene_of_solids();
            let row_start = queue.ids.len() - row_length;
            queue.ids[row_start..].sort_by_cached_key(|&id| Reverse(TurnInRow::of(scene.entity(id), &scene)));
        }
    }

    /// Runs the update of `id`, a loose solid such as a crate, and stores its new value so that those still waiting in
    /// `queue` see it. `inbox` holds the messages for all the loose solids.
    fn update_loose_solid(&mut self, id: Id, queue: &LooseQueue, inbox: &[(Id, Mail)]) {
        let next = &mut *self.next;
        let mut solid = *next.entity(id);
        let mut scene = Scene::after_solids(self.before, &next.entities, next.buttons, self.loose_grid.as_ref());
        scene.changed_blocks = &self.changed_blocks;
        scene.waiting_loose_solids = &queue.is_waiting;
        update_entity(&mut solid, &mut scene, inbox, &mut self.observer);
        finish_phase(&mut scene, |_| false, &mut next.mail, &mut next.cues);
        drop(scene);

        next.entities.set(solid);
        if let Some(grid) = &mut self.loose_grid {
            grid.record_move(&solid);
        }
    }

    /// Returns the position in `queue` of a crate or other loose solid that `mover` has just run into, and that has yet
    /// to move in this tick. Of several, it picks the one that is due to move soonest.
    fn find_waiting_solid_hit_by(&self, mover: Id, queue: &LooseQueue) -> Option<usize> {
        let mover = self.next.entity(mover);
        if mover.moved == IVec2::ZERO {
            return None;
        }
        let swept = mover.swept_area();
        // The scene's index answers this quickly, which usually saves searching the whole queue.
        let has_hit_any = self.scene_of_solids().loose_in(swept).any(|other| queue.contains(other.id));
        if !has_hit_any {
            return None;
        }
        queue.ids.iter().rposition(|&other| self.next.entity(other).body().overlaps(swept))
    }

    /// Returns a scene for asking where the solids are at this point in the tick.
    fn scene_of_solids(&self) -> Scene<'_> {
        let mut scene =
            Scene::after_solids(self.before, &self.next.entities, self.next.buttons, self.loose_grid.as_ref());
        scene.changed_blocks = &self.changed_blocks;
        scene
    }
}

/// Returns the y of the bottom edge of the entity `id` in `state`.
fn bottom_of(id: Id, state: &GameState) -> i32 {
    state.entity(id).body().max.y
}

/// The sort key of a loose solid within its row. The least moves first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TurnInRow {
    is_left_alone: bool,
    /// How far it is behind the end of the row that moves first.
    distance_behind: i32,
    height: i32,
}

impl TurnInRow {
    /// Makes the sort key that decides when `solid`, a crate or the like, moves among those at the same height.
    ///
    /// Those that another solid is shoving go first, starting nearest to the shove. The rest go from the front of the
    /// row, so that a row which is being carried along makes room for itself.
    fn of(solid: &Entity, scene: &Scene) -> Self {
        let body = solid.body();
        let mut shove = 0;
        scene.visit_solids(body, |other| {
            if other.id != solid.id && other.swept_area().overlaps(body) && !body.rests_on(other.previous_body()) {
                shove += other.moved.x.signum();
            }
        });
        let carried = scene.carrier(solid).motion.x;
        let leading_side = if shove != 0 {
            -shove.signum()
        } else if carried != 0 {
            carried.signum()
        } else if scene.guy().forward() != 0 {
            // Going by the player's facing makes a mirrored level play out mirrored.
            scene.guy().forward()
        } else {
            1
        };
        Self { is_left_alone: shove == 0, distance_behind: -body.centre().x * leading_side, height: solid.size.y }
    }
}
