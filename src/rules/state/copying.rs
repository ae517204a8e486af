//! How a state is copied and compared, and what a copy costs.

use std::sync::Arc;

use thin_vec::ThinVec;

use super::GameState;

impl GameState {
    /// Returns a copy of this state for a tick to work on. The cues (sounds and sparks) and the trail (the boxes that a
    /// fast player swept through) describe one tick only, so they start empty.
    #[inline(always)]
    pub(in crate::rules) fn copy_for_next_tick(&self) -> Self {
        Self {
            level: self.level.clone(),
            entities: self.entities.clone(),
            mail: self.mail.clone(),
            memory: self.memory.clone(),
            moveset: self.moveset.clone(),
            earlier_respawns: self.earlier_respawns.clone(),
            cues: ThinVec::new(),
            trail: ThinVec::new(),
            ..*self
        }
    }

    /// Makes this state equal to `other.copy_for_next_tick()`, reusing its memory.
    #[inline]
    pub(in crate::rules) fn overwrite_for_next_tick(&mut self, other: &Self) {
        // There is no `..` here, so the compiler rejects a field that is missing, and warns of one that is unused.
        let Self {
            level,
            tick,
            controls,
            buttons,
            entities,
            rooms,
            mail,
            memory,
            moveset,
            cues: _,
            has_warped,
            trail: _,
            respawn,
            earlier_respawns,
            deaths,
        } = other;
        if !Arc::ptr_eq(&self.level, level) {
            self.level = level.clone();
        }
        self.tick = *tick;
        self.controls = *controls;
        self.buttons = *buttons;
        self.entities.overwrite(entities);
        self.rooms = *rooms;
        self.mail.clear();
        if !mail.is_empty() {
            self.mail.extend_from_slice(mail);
        }
        share_arc(&mut self.memory.entries, &memory.entries);
        share_arc(&mut self.moveset, moveset);
        self.cues.clear();
        self.has_warped = *has_warped;
        self.trail.clear();
        self.respawn = *respawn;
        share_arc(&mut self.earlier_respawns, earlier_respawns);
        self.deaths = *deaths;
    }

    /// Estimates the memory that this state's inactive entities, such as coins and those in far rooms, add to that of
    /// older states. States share those entities until they change.
    pub(crate) fn unshared_bytes(&self) -> usize {
        self.entities.unshared_bytes()
    }

    /// Estimates the memory that each clone of this state takes.
    pub(crate) fn bytes_per_copy(&self) -> usize {
        size_of::<Self>() + size_of_val(self.active())
    }
}

/// Makes `copy` point to the same value as `original`, without touching a reference count if it does already.
#[inline]
pub(super) fn share_arc<T>(copy: &mut Option<Arc<T>>, original: &Option<Arc<T>>) {
    if copy.as_ref().map(Arc::as_ptr) != original.as_ref().map(Arc::as_ptr) {
        copy.clone_from(original);
    }
}

/// Two states are equal if the same things have happened in them. The keys that are down, the cues, and which `Level`
/// value they point to don't count.
impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        // There is no `..` here, so that a new field can't be forgotten.
        let Self {
            level: _,
            tick,
            controls: _,
            buttons,
            entities,
            rooms,
            mail,
            memory,
            moveset: _,
            cues: _,
            has_warped,
            trail,
            respawn,
            earlier_respawns,
            deaths,
        } = self;
        *tick == other.tick
            && *buttons == other.buttons
            && *respawn == other.respawn
            && *deaths == other.deaths
            && *entities == other.entities
            && *rooms == other.rooms
            && *mail == other.mail
            && *memory == other.memory
            && self.moveset().power == other.moveset().power
            && *has_warped == other.has_warped
            && *trail == other.trail
            && *earlier_respawns == other.earlier_respawns
    }
}
