//! Brings an entity into play from a pool, since none can be created.

use glam::IVec2;

use super::Scene;
use crate::rules::{Entity, Id, Mail, Mode, Number};

/// The signal to appear. Its value is the way to face, and the mail's `warp` is where to appear.
const APPEAR: Number = Number::new("appear");

impl Scene<'_> {
    /// Asks a free entity of the [pool](crate::rules::Part::with_pool) of the one being updated to appear with its top left
    /// corner at `position`, facing right if `facing` is positive and otherwise left. An entity is free while its mode is
    /// [`Mode::GONE`]. Returns whether one was free.
    pub fn spawn(&mut self, position: IVec2, facing: i32) -> bool {
        let free = self.reserved().find(|entity| self.is_free_to_spawn(entity)).map(|entity| entity.id);
        if let Some(id) = free {
            self.spawn_entity(id, position, facing);
        }
        free.is_some()
    }

    /// If its owner has asked the free `entity` to [spawn](Self::spawn), returns it in its new place. The caller must begin
    /// a mode other than [`Mode::GONE`].
    pub fn spawned(&self, entity: &Entity) -> Option<Entity> {
        let facing = self.mail.numbers.get(APPEAR).signum() as i8;
        let position = self.mail.warp.filter(|_| facing != 0 && entity.mode == Mode::GONE)?;
        Some(Entity { position, facing, grounded: false, velocity: IVec2::ZERO, ..*entity })
    }

    /// Returns whether `entity` is gone, and hasn't yet been asked to appear.
    pub(crate) fn is_free_to_spawn(&self, entity: &Entity) -> bool {
        let mut unread = self.outbox.iter().chain(&self.before.mail);
        entity.mode == Mode::GONE && !unread.any(|(to, mail)| *to == entity.id && mail.numbers.get(APPEAR) != 0)
    }

    /// Asks the entity `id` to appear, as [`spawn`](Self::spawn) does.
    pub(crate) fn spawn_entity(&mut self, id: Id, position: IVec2, facing: i32) {
        self.post(id, Mail { warp: Some(position), ..Mail::number(APPEAR, if facing > 0 { 1 } else { -1 }) });
    }
}
