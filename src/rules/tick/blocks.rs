//! The phase of the blocks: solids that never move, and that mostly wait, as a brick does.
//!
//! A tick updates only the blocks that may change in it. Updating any other would have no effect, so the choice alters
//! nothing but the speed of the game.

use smallvec::SmallVec;

use super::{Tick, finish_phase, update_entity};
use crate::rules::{Id, Scene};

impl Tick<'_, '_> {
    /// Updates each block that may change in this tick.
    #[inline]
    pub fn update_blocks(&mut self) {
        if self.before.level.blocks.is_empty() {
            return;
        }
        let ids = self.blocks_that_may_change();
        if !ids.is_empty() {
            self.update_these_blocks(&ids);
        }
    }

    /// Lists, in order, the blocks that are busy, that have mail, that the player is close to, or whose tag may have changed.
    fn blocks_that_may_change(&self) -> SmallVec<[Id; 8]> {
        let level = &self.before.level;
        let mut ids = SmallVec::from_slice(&self.before.entities.busy_blocks);
        if self.before.entities.tags_may_have_changed {
            ids.extend_from_slice(&level.blocks.tag_readers);
        }
        for &(receiver, _) in &self.next.mail {
            if level.blocks.contains(receiver) {
                ids.push(receiver);
            }
        }
        let guy_area = self.before.guy_swept_area();
        level.blocks.index.visit(guy_area, |id| {
            if level.part(id).is_block_woken_from(guy_area) {
                ids.push(id);
            }
        });
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Runs the update of each of the blocks `ids`. They see the whole level as the last tick left it, as other solids do.
    fn update_these_blocks(&mut self, ids: &[Id]) {
        let before = self.before;
        let next = &mut *self.next;
        let has_stray_solid = before.entities.has_stray_solid();
        let mut scene = Scene::in_tick(&[], before, next.buttons, has_stray_solid, self.loose_grid.as_ref());
        next.entities.busy_blocks.clear();
        for &id in ids {
            let mut block = *before.entity(id);
            update_entity(&mut block, &mut scene, &next.mail, &mut self.observer);
            let has_changed = block != *before.entity(id);
            if has_changed {
                next.entities.set(block);
                self.changed_blocks.push(block);
            }
            if has_changed || !before.level.part(id).is_block_idle(&block) {
                next.entities.busy_blocks.push(id);
            }
        }
        finish_phase(&mut scene, |receiver| before.level.blocks.contains(receiver), &mut next.mail, &mut next.cues);
    }

    /// Records whether this tick has set or cleared a tag that some block tests, so that the next tick updates those blocks.
    #[inline]
    pub fn note_changed_tags(&mut self) {
        let setters = &self.before.level.blocks.tag_setters;
        let has_changed = |&id: &Id| self.before.entity(id).mode != self.next.entity(id).mode;
        self.next.entities.tags_may_have_changed = setters.iter().any(has_changed);
    }
}
