//! Everything that an entity's update can see and do.
//!
//! This file has the queries and the mail. The others add [`Scene`]'s methods for movement (`physics/`), for meeting the
//! player (`touch`), for pools (`spawning`), for looking ahead (`forecast`) and for unit tests (`standalone`).

mod forecast;
mod loose_grid;
mod physics;
mod spawning;
mod standalone;
mod touch;

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use glam::IVec2;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::ability::number::IS_STEERED;
use super::state::EntityStore;
use super::{
    AbilityMemory, Area, Buttons, Cue, Entity, GameState, Guy, Id, Level, Mail, Moveset, Numbers, Stamp, Terrain,
    Tuning,
};
pub(super) use loose_grid::LooseGrid;
pub use physics::Ride;
pub(crate) use physics::{Gait, MovePath};

/// The world as one entity sees it during its update.
///
/// Entities of earlier [phases](super::Phase) appear as they are in this tick, and all others as the last tick left them.
///
/// ```
/// use boxhop::rules::Mail;
/// use boxhop::{Entity, Scene};
///
/// /// An enemy that walks to and fro, and hurts the player on contact.
/// fn update_guard(guard: Entity, scene: &mut Scene) -> Entity {
///     if scene.guy_meets(&guard) {
///         scene.post_to_guy(Mail::HURT);
///     }
///     scene.patrol(guard, 128)
/// }
/// ```
pub struct Scene<'a> {
    pub(super) level: &'a Level,
    /// The state before this tick.
    pub(super) before: &'a GameState,
    /// The active entities of earlier phases, with this tick's values, by slot.
    updated: &'a [Entity],
    /// The blocks that have changed earlier in this tick, with their new values, in order of id.
    pub(super) changed_blocks: &'a [Entity],
    /// For each of the level's loose solids, whether it has yet to move in this tick. It is empty outside their phase.
    pub(super) waiting_loose_solids: &'a [bool],
    /// An index of the loose solids. Without one, every loose solid is tested.
    loose_grid: Option<&'a LooseGrid>,
    /// Whether a solid has left its declared range, so that the level's index may not find it.
    has_stray_solid: bool,
    /// Whether a unit test made this scene with [`Scene::new`], outside a real tick.
    pub(crate) is_standalone: bool,
    pub(super) moveset: &'a Moveset,
    buttons: Buttons,
    /// The entity being updated.
    pub(super) current: Id,
    /// The mail of the entity being updated. A wrapper around another update can change it before passing the scene on.
    pub mail: Mail,
    /// The mail that has been posted through this scene, each piece with its receiver.
    pub(super) outbox: ThinVec<(Id, Mail)>,
    /// The cues that have been given through this scene, each with the entity that gave it.
    pub(super) cues: ThinVec<(Cue, Id)>,
    /// The numbers that the player's abilities keep. Only the player's update changes them.
    pub(super) memory: Cow<'a, AbilityMemory>,
    /// The boxes that the player has swept in this tick, if they moved further than their own size.
    pub(super) trail: ThinVec<Area>,
    /// How far a warp has moved the player in this tick, if one has.
    pub(crate) warp: Option<IVec2>,
}

impl<'a> Scene<'a> {
    /// Makes the scene of the tick after `state` with `buttons` held, for calling one update by itself in a test.
    ///
    /// An entity that such an update has returned can be updated again, and each time counts as one tick later. The rest
    /// of the level stands still meanwhile. To move everything, use [`step_with`](super::step_with).
    pub fn new(state: &'a GameState, buttons: Buttons) -> Self {
        Self { is_standalone: true, ..Self::in_tick(&[], state, buttons, state.entities.has_stray_solid(), None) }
    }

    /// Makes the view of the world that entities get while they are updated, in the tick after `before`.
    ///
    /// `updated` holds the entities that have already been updated in this tick, in its earlier phases.
    /// `has_stray_solid` says that some solid has left its declared range, so the level's index may miss it.
    /// `loose_grid` indexes crates.
    #[inline]
    pub(super) fn in_tick(
        updated: &'a [Entity],
        before: &'a GameState,
        buttons: Buttons,
        has_stray_solid: bool,
        loose_grid: Option<&'a LooseGrid>,
    ) -> Self {
        Self {
            level: &before.level,
            before,
            updated,
            changed_blocks: &[],
            waiting_loose_solids: &[],
            loose_grid,
            has_stray_solid,
            is_standalone: false,
            moveset: before.moveset(),
            buttons,
            current: before.level.guy,
            mail: Mail::NONE,
            outbox: ThinVec::new(),
            cues: ThinVec::new(),
            memory: Cow::Borrowed(&before.memory),
            trail: ThinVec::new(),
            warp: None,
        }
    }

    /// Makes a scene that shows every solid as it is in `next`, and all other entities as they were in `before`.
    #[inline]
    pub(super) fn after_solids(
        before: &'a GameState,
        next: &'a EntityStore,
        buttons: Buttons,
        loose_grid: Option<&'a LooseGrid>,
    ) -> Self {
        let solids = &next.active()[..next.loose_slots().end];
        Self::in_tick(solids, before, buttons, next.has_stray_solid(), loose_grid)
    }

    /// Runs `entity`'s own update closure in this scene, and returns the entity's next value.
    pub fn update(&mut self, mut entity: Entity) -> Entity {
        if self.is_standalone {
            return self.update_standalone(entity, |entity, scene| scene.update(entity));
        }
        self.update_in_place(&mut entity);
        entity
    }

    /// Runs `entity`'s own update closure in this scene, and replaces the entity with its next value.
    #[inline]
    pub(super) fn update_in_place(&mut self, entity: &mut Entity) {
        self.current = entity.id;
        let update = &self.level.part(entity.id).update;
        update(entity, self);
    }

    /// Returns the level's tiles and shapes.
    #[inline]
    pub fn terrain(&self) -> &'a Terrain {
        self.level.terrain()
    }

    /// Returns the level's tuning, as changed by the powers that the player has collected.
    #[inline]
    pub fn tuning(&self) -> &'a Tuning {
        &self.moveset.tuning
    }

    /// Returns the length of one tick.
    pub fn delta_time(&self) -> Duration {
        self.before.delta_time()
    }

    /// Returns this tick as a `Stamp`. An entity stores that instead of a timer, and later asks `age` how long ago it
    /// was.
    #[inline]
    pub fn now(&self) -> Stamp {
        Stamp(self.before.tick + 1)
    }

    /// Returns the number of ticks since `stamp`. That is 0 in the tick that made the stamp.
    #[inline]
    pub fn age(&self, stamp: Stamp) -> u32 {
        stamp.age_at(self.before.tick + 1)
    }

    /// Returns the buttons that the player holds in this tick.
    #[inline]
    pub fn buttons(&self) -> Buttons {
        self.buttons
    }

    /// Returns the buttons that the player's character obeys. If a script steered it in the last tick, they are the
    /// script's. Otherwise they are the ones that are held.
    #[inline]
    pub fn guys_buttons(&self) -> Buttons {
        if self.before.memory.flag(IS_STEERED) {
            Buttons::from_bits_retain(self.guy().memo[Guy::STEERED_BUTTONS_MEMO] as u8)
        } else {
            self.buttons
        }
    }

    /// Returns the buttons that went down in this tick.
    #[inline]
    pub fn pressed(&self) -> Buttons {
        self.buttons - self.before.buttons
    }

    /// Returns the entity `id`. A tick updates entities in phases, such as solids first and the player last. An entity
    /// of an earlier phase has this tick's value, and any other has the last tick's.
    #[inline]
    pub fn entity(&self, id: Id) -> &'a Entity {
        // `updated` is the start of the list of active entities, so any other entity's index is out of its bounds.
        match self.updated.get(self.before.entities.slot(id)) {
            Some(entity) => entity,
            None if self.changed_blocks.is_empty() => self.before.entity(id),
            None => self.changed_block(id).unwrap_or_else(|| self.before.entity(id)),
        }
    }

    /// Returns the new value of the entity `id`, if it is a block that has changed earlier in this tick.
    #[cold]
    fn changed_block(&self, id: Id) -> Option<&'a Entity> {
        let position = self.changed_blocks.binary_search_by_key(&id, |block| block.id).ok()?;
        Some(&self.changed_blocks[position])
    }

    /// Returns the player's entity, as the last tick left it.
    #[inline]
    pub fn guy(&self) -> &'a Entity {
        self.before.guy()
    }

    /// Returns the integer variables that the ability called `name` keeps, such as a count of dashes used. They are the
    /// last tick's until the player is updated in this scene.
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        self.memory.numbers_of(name)
    }

    /// Returns whether the player has used a dash, an air jump or the like that they haven't yet got back.
    pub fn guy_needs_refill(&self) -> bool {
        self.memory.spent_air_moves() > 0
    }

    /// Returns where a teleport put the player's body in the last tick, if there was one.
    pub fn guy_warp_destination(&self) -> Option<Area> {
        self.before.has_warped.then(|| self.guy().previous_body())
    }

    /// Returns how many coins the player had after the last tick.
    pub fn coins(&self) -> usize {
        self.before.coins()
    }

    /// Yields the entities that overlap `area`, except the player and the one being updated.
    /// Their order must not matter to the caller.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = &'a Entity> {
        let others = self.before.near(area).filter(|entity| entity.id != self.current && entity.id != self.level.guy);
        others.map(|entity| self.entity(entity.id)).filter(move |entity| entity.body().overlaps(area))
    }

    /// Yields every loose solid, such as a crate, in the level.
    pub fn loose(&self) -> impl Iterator<Item = &'a Entity> {
        self.level.parts[self.level.loose.clone()].iter().map(|part| self.entity(part.entity.id))
    }

    /// Yields the loose solids, such as crates, that overlap `area`. Their order must not matter to the caller.
    pub fn loose_in(&self, area: Area) -> impl Iterator<Item = &'a Entity> {
        let candidates: SmallVec<_> = match self.loose_grid {
            Some(grid) => grid.near(area),
            None => self.level.loose.clone().map(|index| Id(index as u16)).collect(),
        };
        candidates.into_iter().map(|id| self.entity(id)).filter(move |solid| solid.body().overlaps(area))
    }

    /// Returns whether `id` is a loose solid, such as a crate, whose turn to move in this tick is still to come. Loose
    /// solids move one at a time.
    #[inline]
    fn is_waiting_to_move(&self, id: Id) -> bool {
        let Some(index) = id.index().checked_sub(self.level.loose.start) else { return false };
        self.waiting_loose_solids.get(index) == Some(&true)
    }

    /// Returns whether any of `area` is in the room that the player sees. An enemy should attack only from there.
    /// In a level of one room, this is always true.
    pub fn is_in_view(&self, area: Area) -> bool {
        self.before.room_in_view().is_none_or(|room| room.overlaps(area))
    }

    /// Returns the name of `entity`'s kind.
    pub fn kind_of(&self, entity: &Entity) -> &'static str {
        self.level.kind_of(entity)
    }

    /// Returns the entity that reserved the one being updated with [`Part::with`](super::Part::with), as a sentry
    /// reserves its shot. An entity that was not reserved is its own owner.
    pub fn owner(&self) -> &'a Entity {
        self.entity(self.level.part(self.current).owner)
    }

    /// Yields the entities that the one being updated has reserved with [`Part::with`](super::Part::with), in that order.
    pub fn reserved(&self) -> impl Iterator<Item = &'a Entity> {
        self.level.part(self.current).reserved_ids.iter().map(|&id| self.entity(id))
    }

    /// Returns whether `entity` changes only by the mail of a kind that is written as a table.
    pub(crate) fn is_controlled(&self, entity: &Entity) -> bool {
        self.level.part(entity.id).declared.is_controlled
    }

    /// Returns whether the level's tuning has switched off the ability called `name`, and no power has given it since.
    pub(crate) fn is_ability_locked(&self, name: &str) -> bool {
        self.level.abilities().iter().any(|ability| ability.name == name && !ability.is_unlocked_by(self.moveset.power))
    }

    /// Returns whether the player began a jump of any sort in the last tick.
    pub fn guy_has_just_jumped(&self) -> bool {
        self.moveset.is_jump(self.guy().mode) && self.age(self.guy().since) == 1
    }

    /// Returns whether anything with `tag` is in [`Mode::TAKEN`](super::Mode::TAKEN), as a collected key or a pressed switch is.
    pub fn is_tag_set(&self, tag: &str) -> bool {
        self.tagged(tag).any(|trigger| trigger.mode == super::Mode::TAKEN)
    }

    /// Hurts every entity that overlaps `area`, other than the player and the one being updated. Returns whether any of
    /// them is a [target](super::Part::target), which should stop a shot.
    pub fn attack(&mut self, area: Area) -> bool {
        // A sleeper that meets only the player has promised that no mail changes it.
        let ignores_mail = |part: &super::Part| part.phase == super::Phase::Asleep && part.declared.meets_only_the_guy;
        let level = self.level;
        let hit: SmallVec<[&Entity; 4]> =
            self.overlapping(area).filter(|entity| !ignores_mail(level.part(entity.id))).collect();
        for entity in &hit {
            self.post(entity.id, Mail::HURT);
        }
        hit.iter().any(|entity| level.part(entity.id).is_target.as_ref().is_some_and(|is_target| is_target(entity)))
    }

    /// Yields the entities that were given `tag`. Their order must not matter to the caller.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = &'a Entity> {
        self.level.tagged(tag).iter().map(|&id| self.entity(id))
    }

    /// Yields the entities of the kind called `kind`. It looks through the whole level, so prefer
    /// [`tagged`](Self::tagged).
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &'a Entity> {
        self.level.parts.iter().filter(move |part| part.kind == kind).map(|part| self.entity(part.entity.id))
    }

    /// Sends `mail`, a message such as "you are hurt", to the entity `to`, which reads it at its next update. It is
    /// dropped if that entity is switched off for being in a far room.
    pub fn post(&mut self, to: Id, mail: Mail) {
        if !self.before.entities.is_dormant(to) {
            self.outbox.push((to, mail));
        }
    }

    /// Sends `mail`, a message such as "you are hurt", to the player. They are updated last, and so read it in this
    /// same tick.
    pub fn post_to_guy(&mut self, mail: Mail) {
        self.post(self.level.guy, mail);
    }

    /// Announces that something has happened to the entity being updated, which plays the cue's sound and sparks there.
    pub fn cue(&mut self, cue: Cue) {
        self.cues.push((cue, self.current));
    }

    /// Returns all the mail that has been sent to the player through this scene, merged, for a test to look at.
    pub fn posted_to_guy(&self) -> Mail {
        Mail::merged_for(self.guy(), &self.outbox)
    }
}

impl fmt::Debug for Scene<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Scene")
            .field("now", &self.now())
            .field("buttons", &self.buttons)
            .field("current", &self.current)
            .field("mail", &self.mail)
            .finish_non_exhaustive()
    }
}
