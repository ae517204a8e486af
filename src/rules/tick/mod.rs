//! The phases of a tick. `step.rs` lists them in order.
//!
//! An entity's update sees the entities of earlier phases as they are now, and all others as they were before the tick.
//! It returns only its own next value, and talks to other entities by mail. So the order of the entities within a phase
//! can't change the outcome.

mod blocks;
mod loose;
pub(super) mod respawn;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::ability::number::AWAITS_INPUT;
use super::scene::LooseGrid;
use super::{Cue, Entity, GameState, Id, Mail, Scene, Status};

/// The number of ticks between the player's death and the respawn.
pub const RESPAWN_TICKS: u32 = 24;

/// A function that is called after each entity's update, with the entity's id and the mail that it posted. Each piece of
/// mail is paired with its receiver.
pub(super) type MailObserver<'a> = dyn FnMut(Id, &[(Id, Mail)]) + 'a;

/// A tick in progress.
pub(super) struct Tick<'a, 'o> {
    /// The state before the tick.
    before: &'a GameState,
    /// The state that the tick produces. It starts as a copy of `before`.
    next: &'a mut GameState,
    /// An index of the loose solids, if the level has enough of them to need one.
    loose_grid: Option<LooseGrid>,
    /// The new value of each block that has changed in this tick, in order of id.
    changed_blocks: Vec<Entity>,
    observer: Option<&'a mut MailObserver<'o>>,
}

impl<'a, 'o> Tick<'a, 'o> {
    /// Begins a tick that turns `next`, a copy of `before`, into the following state.
    #[inline]
    pub fn new(before: &'a GameState, next: &'a mut GameState, observer: Option<&'a mut MailObserver<'o>>) -> Self {
        Self { before, next, loose_grid: LooseGrid::if_needed(before), changed_blocks: Vec::new(), observer }
    }

    /// Begins a tick without building the spatial index of crates and other loose solids. Building it is wasted work if
    /// few entities will be updated.
    pub fn without_loose_grid(
        before: &'a GameState,
        next: &'a mut GameState,
        observer: Option<&'a mut MailObserver<'o>>,
    ) -> Self {
        Self { before, next, loose_grid: None, changed_blocks: Vec::new(), observer }
    }

    /// Updates the solids that nothing can push, such as platforms and doors.
    #[inline]
    pub fn update_solids(&mut self) {
        let slots = 0..self.before.entities.loose_slots().start;
        if !slots.is_empty() {
            self.update_phase(slots, true);
        }
    }

    /// Updates the active entities that are neither solids nor the player, such as enemies and traps.
    #[inline]
    pub fn update_others(&mut self) {
        let guy_slot = self.before.active().len() - 1;
        let slots = self.before.entities.loose_slots().end..guy_slot;
        if !slots.is_empty() {
            self.update_phase(slots, false);
        }
    }

    /// Runs one phase of the tick: it updates the entities at the indexes `slots` of the active list. None of them sees
    /// the others' new values, so their order can't matter.
    ///
    /// If they `are_solids`, it also notes any that leaves the box that it declared, since the level's index may then
    /// miss it.
    fn update_phase(&mut self, slots: Range<usize>, are_solids: bool) {
        let before = self.before;
        let next = &mut *self.next;
        let guy_area = before.guy_swept_area();
        let had_stray_solid = next.entities.has_stray_solid();
        let mut has_stray_solid = had_stray_solid;

        let (updated, remaining) = next.entities.active_mut().split_at_mut(slots.start);
        let mut scene = Scene::in_tick(updated, before, next.buttons, had_stray_solid, self.loose_grid.as_ref());
        scene.changed_blocks = &self.changed_blocks;
        let inbox = &next.mail[..];
        for entity in &mut remaining[..slots.len()] {
            let part = before.level.part(entity.id);
            if part.doze.is_met(entity, guy_area) && !has_mail(inbox, entity.id) {
                continue;
            }
            update_entity(entity, &mut scene, inbox, &mut self.observer);
            if are_solids && !part.bounds.contains(entity.body()) {
                has_stray_solid = true;
            }
        }
        let was_read = |receiver| slots.contains(&before.entities.slot(receiver));
        finish_phase(&mut scene, was_read, &mut next.mail, &mut next.cues);
        drop(scene);

        if has_stray_solid {
            next.entities.note_stray_solid();
        }
    }

    /// Updates the sleepers that the player touches, or that have been sent a message. Sleepers are entities, such as
    /// coins, that aren't updated otherwise.
    #[inline]
    pub fn update_disturbed_sleepers(&mut self) {
        let before = self.before;
        let mut disturbed = SmallVec::<[Id; 8]>::new();
        for &(receiver, _) in &self.next.mail {
            if is_asleep(before, receiver) {
                disturbed.push(receiver);
            }
        }
        before.level.sleeper_index.visit(before.guy_swept_area(), |id| {
            if before.guy_touches(before.entity(id).body()) {
                disturbed.push(id);
            }
        });
        if !disturbed.is_empty() {
            disturbed.sort_unstable();
            disturbed.dedup();
            self.update_sleepers(&disturbed);
        }
    }

    /// Runs the update of each of `ids`, and stores their new values. They are sleepers: entities, such as coins, that
    /// are updated only when touched or sent a message.
    fn update_sleepers(&mut self, ids: &[Id]) {
        let before = self.before;
        let next = &mut *self.next;
        let mut sleepers: SmallVec<[Entity; 8]> = ids.iter().map(|&id| *before.entity(id)).collect();

        let mut scene = Scene::after_solids(before, &next.entities, next.buttons, self.loose_grid.as_ref());
        scene.changed_blocks = &self.changed_blocks;
        for sleeper in &mut sleepers {
            update_entity(sleeper, &mut scene, &next.mail, &mut self.observer);
        }
        finish_phase(&mut scene, |receiver| is_asleep(before, receiver), &mut next.mail, &mut next.cues);
        drop(scene);

        for sleeper in sleepers {
            next.entities.set(sleeper);
        }
    }

    /// Updates the player, and with that the parts of the state that only the player's update changes.
    #[inline]
    pub fn update_guy(&mut self) {
        self.apply_checkpoints_and_powers();

        let before = self.before;
        let next = &mut *self.next;
        let has_stray_solid = next.entities.has_stray_solid();
        let (guy, updated) = next.entities.active_mut().split_last_mut().expect("the guy is always active");
        let mut scene = Scene::in_tick(updated, before, next.buttons, has_stray_solid, self.loose_grid.as_ref());
        scene.changed_blocks = &self.changed_blocks;
        if before.awaits_input() {
            scene.memory.to_mut().set_flag(AWAITS_INPUT, false);
        }
        update_entity(guy, &mut scene, &next.mail, &mut self.observer);

        // A warp doesn't count as motion, so that nothing is drawn or touched along the way.
        guy.moved -= scene.warp.unwrap_or_default();
        next.has_warped = scene.warp.is_some();
        std::mem::swap(&mut next.trail, &mut scene.trail);
        if let Cow::Owned(changed_memory) = &mut scene.memory {
            std::mem::swap(&mut next.memory, changed_memory);
        }
        finish_phase(&mut scene, |receiver| receiver == before.level.guy, &mut next.mail, &mut next.cues);
    }

    /// Acts on the messages to the player that move the respawn point, or that give them new moves from a pick-up.
    #[inline]
    fn apply_checkpoints_and_powers(&mut self) {
        if !self.next.mail.iter().any(|(_, mail)| mail.respawn.is_some() || mail.grant.is_some()) {
            return;
        }
        let mail = Mail::merged_for(self.before.guy(), &self.next.mail);
        if let Some(feet) = mail.respawn {
            respawn::move_respawn_point(self.next, feet);
        }
        if let Some(granted) = mail.grant {
            let old_power = self.before.moveset().power;
            let new_power = granted.union(old_power);
            if new_power != old_power {
                self.next.moveset = Some(Arc::new(self.before.level.moveset_with(new_power)));
            }
        }
    }

    /// In a level of joined rooms, makes the active entities, the view and the respawn point follow the player.
    #[inline]
    pub fn follow_guy_between_rooms(&mut self) {
        if self.before.entities.may_have_dormant() && self.next.guy().is_playing() {
            self.next.activate_guys_room();
            self.next.move_view_if_guy_has_settled();
            respawn::save_first_footing_in_room(self.next);
        }
    }

    /// Counts a death that happened in this tick, or respawns a player who has been dead for long enough.
    #[inline]
    pub fn handle_death(&mut self) {
        let next = &mut *self.next;
        match (self.before.status(), next.status()) {
            (Status::Playing, Status::Dead) => next.deaths += 1,
            // The player passed through the goal on the way to that death, so it doesn't count.
            (Status::Dead, Status::Won) => next.deaths -= 1,
            (_, Status::Dead) if next.age(next.guy().since) >= RESPAWN_TICKS => *next = respawn::respawned(next),
            _ => {}
        }
    }
}

/// Returns whether the entity `id` is a sleeper other than a block.
#[inline]
fn is_asleep(state: &GameState, id: Id) -> bool {
    state.entities.is_sleeper(id) && !state.level.blocks.contains(id)
}

/// Returns whether any of `inbox` is addressed to the entity `id`.
#[inline]
fn has_mail(inbox: &[(Id, Mail)], id: Id) -> bool {
    inbox.iter().any(|(receiver, _)| *receiver == id)
}

/// Hands `entity` its mail from `inbox`, runs its update, and shows `observer` the mail that it posted.
#[inline(always)]
fn update_entity(
    entity: &mut Entity,
    scene: &mut Scene,
    inbox: &[(Id, Mail)],
    observer: &mut Option<&mut MailObserver>,
) {
    // This is set even when there is no mail, because the previous entity's update may have written to it.
    if has_mail(inbox, entity.id) {
        scene.mail = Mail::merged_for(entity, inbox);
    } else {
        scene.mail.clear();
    }
    let posted_earlier = scene.outbox.len();
    scene.update_in_place(entity);
    if let Some(observer) = observer {
        observer(entity.id, &scene.outbox[posted_earlier..]);
    }
}

/// Tidies up after one group of entities has been updated. It discards the messages in `pending_mail` that they have
/// read: those whose receiver's id `was_read` accepts. It then moves the messages that they sent from `scene` to
/// `pending_mail`, and their sounds and sparks to `cues`.
#[inline]
fn finish_phase(
    scene: &mut Scene,
    was_read: impl Fn(Id) -> bool,
    pending_mail: &mut ThinVec<(Id, Mail)>,
    cues: &mut ThinVec<(Cue, Id)>,
) {
    if !pending_mail.is_empty() {
        pending_mail.retain(|&(receiver, _)| !was_read(receiver));
    }
    if !scene.outbox.is_empty() {
        move_items(&mut scene.outbox, pending_mail);
    }
    if !scene.cues.is_empty() {
        move_items(&mut scene.cues, cues);
    }
}

/// Moves every item of `from` to the end of `to`. If `to` is empty, the lists are swapped to save an allocation.
fn move_items<T>(from: &mut ThinVec<T>, to: &mut ThinVec<T>) {
    if to.is_empty() {
        std::mem::swap(from, to);
    } else {
        to.append(from);
    }
}
