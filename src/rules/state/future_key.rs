//! Hashes of the parts of a state that decide its future, by which a search recognises states that it has already seen.
//!
//! These hashes are never stored, so they are free to change.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::rules::{Entity, GameState, Horizon, Id, Stamp};

impl GameState {
    /// Returns a hash of everything that decides this state's future, up to the player's next death. Two states with
    /// the same key play on alike, so a search need explore only one of them.
    ///
    /// It leaves out the clock, and every [bystander](crate::rules::Part::bystander): an entity that affects nothing
    /// else. It also ignores differences in how long ago something happened, where the entity's [`Horizon`] declares
    /// that they don't matter.
    pub fn future_key(&self) -> u64 {
        self.future_key_including(self.dormant())
    }

    /// Returns a hash like [`future_key`](Self::future_key), except that it leaves out the entities in far rooms, unless
    /// their state can matter outside their own room.
    pub(crate) fn nearby_future_key(&self) -> u64 {
        self.future_key_including(self.lasting_dormant())
    }

    /// Hashes what decides this state's future, so that a search can recognise states that it has seen. That is the
    /// buttons, unread messages, the player's pick-ups and abilities' variables, and the entities that can affect
    /// others.
    ///
    /// Of the entities that are switched off in far rooms, it hashes only those in `dormant`.
    fn future_key_including<'a>(&'a self, dormant: impl Iterator<Item = &'a Entity>) -> u64 {
        let mut key = FxHasher::default();
        self.hash_buttons_and_mail().hash(&mut key);
        (self.moveset().power, self.has_warped).hash(&mut key);
        if let Some(room) = self.room_in_view() {
            room.hash(&mut key);
        }
        for entry in self.memory.entries() {
            (entry.owner, entry.number.key, entry.value).hash(&mut key);
        }
        for segment in &self.trail {
            (segment.min, segment.max).hash(&mut key);
        }

        let matters = |entity: &&Entity| !self.level.part(entity.id).declared.is_bystander;
        for entity in self.active().iter().chain(dormant).filter(matters) {
            hash_entity(&self.with_reduced_ages(entity), &mut key);
        }
        for sleeper in self.changed_sleepers().filter(matters) {
            // A sleeping entity that differs from its first value only in old ages acts like one that was never woken.
            let reduced = self.with_reduced_ages(sleeper);
            if reduced != self.with_reduced_ages(&self.level.part(sleeper.id).entity) {
                hash_entity(&reduced, &mut key);
            }
        }
        key.finish()
    }

    /// Returns a copy of `entity` for hashing, so that two entities which will act alike hash alike at any time.
    ///
    /// Each tick that the entity has recorded (`since` and `stamps`) is replaced by how long ago it was. That age is
    /// then cut to the least one that the entity declares to act the same: all ages from 10 ticks on may become 10, for
    /// example.
    #[inline]
    fn with_reduced_ages(&self, entity: &Entity) -> Entity {
        let declared = &self.level.part(entity.id).declared;
        Entity {
            since: Stamp((declared.mode_horizon)(entity).reduce(self.age(entity.since))),
            stamps: entity.stamps.map(|stamp| Stamp(declared.stamp_horizon.reduce(self.age(stamp)))),
            ..*entity
        }
    }

    /// Returns a twin of this state for testing what entities declare about themselves. In the twin, those that
    /// `is_chosen` accepts have lost every detail that they declare not to matter.
    ///
    /// An entity that claims to affect nothing else (a bystander) is reset. In any other, each recorded time is moved
    /// to the most recent that is declared to act the same.
    ///
    /// The twin has the same [`future_key`](Self::future_key). If the declarations are true, both states play on alike,
    /// which `check_laws` tests.
    pub(crate) fn with_ignored_details_erased(&self, is_chosen: impl Fn(Id) -> bool) -> Self {
        let reduce = |stamp: Stamp, horizon: Horizon| {
            if stamp == Stamp::NEVER { stamp } else { Stamp(self.tick - horizon.reduce(self.age(stamp))) }
        };
        let mut twin = self.clone();
        for entity in self.active().iter().chain(self.changed_sleepers()).filter(|entity| is_chosen(entity.id)) {
            let part = self.level.part(entity.id);
            if part.declared.is_bystander {
                twin.entities.set(part.entity);
                continue;
            }
            let since = reduce(entity.since, (part.declared.mode_horizon)(entity));
            let stamps = entity.stamps.map(|stamp| reduce(stamp, part.declared.stamp_horizon));
            twin.entities.set(Entity { since, stamps, ..*entity });
        }
        twin
    }
}

/// Feeds the fields of `entity` into the hash `key`.
#[inline]
fn hash_entity(entity: &Entity, key: &mut FxHasher) {
    (entity.id, entity.position, entity.size, entity.velocity, entity.moved, entity.facing, entity.grounded).hash(key);
    (entity.solidity as u8, entity.mode, entity.since.0, entity.stamps.map(|stamp| stamp.0), entity.memo).hash(key);
}
