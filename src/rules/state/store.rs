//! Where a state keeps its entities, so that a tick costs only as much as what is going on near the player.
//!
//! At any moment, each entity is one of these:
//!
//! | it is | when | it is updated | copying a state |
//! | --- | --- | --- | --- |
//! | active | by default | in every tick | copies it |
//! | asleep | it only waits to be touched, as a coin does | when it is touched or has mail | shares it |
//! | a block | it is a sleeper that is solid, as a brick is | when it may change | shares it |
//! | dormant | it would be active, but is far from the player's room | never, and it gets no mail | shares it |
//!
//! A dormant entity stays as it is, solid or not, while the clock goes on.
//!
//! Code outside the rules lists entities with [`GameState::active`], [`GameState::changed`] and [`GameState::near`].

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::copying::share_arc;
use super::{GameState, SharedList};
use crate::rules::{Area, Entity, Id, Level, Part, Phase};

/// The slot of a dormant entity.
const DORMANT_SLOT: u16 = u16::MAX;

/// The present value of every entity in a level.
#[derive(Clone)]
pub struct EntityStore {
    /// The active entities in order of id, which is also the order of their phases. The player is last.
    /// An index into this list is called a *slot*.
    active: Vec<Entity>,
    /// The sleepers in order of id. Their ids come straight after the player's.
    sleepers: SharedList,
    /// `None` until an entity may be dormant, as in any level of a single room. Until then, each slot equals the id.
    dormancy: Option<Arc<Dormancy>>,
    /// The slots of the loose solids. The other solids come before them.
    loose_slots: Range<u16>,
    guy: Id,
    /// Whether a solid has ever left the range that it declared, so that the level's index can't be trusted to find it.
    has_stray_solid: bool,
    /// The blocks that the next tick must update wherever the player is.
    pub busy_blocks: ThinVec<Id>,
    /// Whether the next tick must update every block that tests a tag.
    pub tags_may_have_changed: bool,
}

/// Which entities are dormant, and their values. It changes only when the player changes rooms.
#[derive(PartialEq, Eq)]
struct Dormancy {
    /// By id, the slot of each entity that isn't a sleeper, or [`DORMANT_SLOT`].
    slots: Vec<u16>,
    /// By id, the value of each dormant entity. For an active entity, it holds the value that the level placed.
    values: SharedList,
    /// The dormant entities that have changed in a way that can matter outside their own room.
    lasting: Vec<Id>,
}

impl EntityStore {
    /// Makes a store with every entity as `level` placed it, and none yet switched off for being in a far room.
    pub fn new(level: &Level) -> Self {
        let unpushable_solids = &level.parts[..level.loose.start];
        Self {
            active: level.non_sleepers().iter().map(|part| part.entity).collect(),
            sleepers: level.placed_sleepers.clone(),
            dormancy: None,
            loose_slots: level.loose.start as u16..level.loose.end as u16,
            guy: level.guy,
            has_stray_solid: unpushable_solids.iter().any(|part| !part.bounds.contains(part.entity.body())),
            busy_blocks: ThinVec::new(),
            tags_may_have_changed: true,
        }
    }

    /// Makes this store equal to `other`, reusing its memory.
    #[inline]
    pub fn overwrite(&mut self, other: &Self) {
        // No `..` here, so that a new field can't be forgotten.
        let Self { active, sleepers, dormancy, loose_slots, guy, has_stray_solid, busy_blocks, tags_may_have_changed } =
            other;
        self.active.clone_from(active);
        self.sleepers.share_with(sleepers);
        share_arc(&mut self.dormancy, dormancy);
        self.loose_slots = loose_slots.clone();
        self.guy = *guy;
        self.has_stray_solid = *has_stray_solid;
        if !(self.busy_blocks.is_empty() && busy_blocks.is_empty()) {
            self.busy_blocks.clone_from(busy_blocks);
        }
        self.tags_may_have_changed = *tags_may_have_changed;
    }

    /// Returns the entity `id`, whether it is active (updated in every tick), asleep (waiting to be touched) or dormant
    /// (switched off in a far room).
    #[inline]
    pub fn get(&self, id: Id) -> &Entity {
        match self.active.get(self.slot(id)) {
            Some(entity) => entity,
            None => self.get_inactive(id),
        }
    }

    /// Returns the entity `id`, which must not be in the active list. So it is either a sleeper, which waits to be
    /// touched as a coin does, or dormant, which is switched off in a far room.
    fn get_inactive(&self, id: Id) -> &Entity {
        if let Some(dormancy) = &self.dormancy
            && !self.is_sleeper(id)
        {
            return dormancy.values.get(id.index());
        }
        self.sleepers.get(self.sleeper_index(id))
    }

    /// Stores a new value for the entity with the same id. That entity must not be dormant (switched off in a far
    /// room), since it then has no place in the active list, and this panics.
    pub fn set(&mut self, entity: Entity) {
        if self.is_sleeper(entity.id) {
            self.sleepers.set(self.sleeper_index(entity.id), entity);
        } else {
            let slot = self.slot(entity.id);
            self.active[slot] = entity;
        }
    }

    /// Returns the active entities in order of phase. The player is last.
    #[inline]
    pub fn active(&self) -> &[Entity] {
        &self.active
    }

    /// Returns the active entities for changing in place.
    #[inline]
    pub fn active_mut(&mut self) -> &mut [Entity] {
        &mut self.active
    }

    /// Returns the index of the entity `id` in the list of active entities, which are those that every tick updates.
    /// For any other entity the index is out of bounds, so that `get` on the list gives `None`.
    #[inline]
    pub fn slot(&self, id: Id) -> usize {
        match &self.dormancy {
            None => id.index(),
            Some(dormancy) => dormancy.slots.get(id.index()).map_or(usize::MAX, |&slot| slot.into()),
        }
    }

    /// Returns the indexes of the loose solids, such as crates, in the list of active entities. Platforms and doors
    /// come before them.
    #[inline]
    pub fn loose_slots(&self) -> Range<usize> {
        self.loose_slots.start.into()..self.loose_slots.end.into()
    }

    /// Returns whether the entity `id` is one that does nothing until it is touched or sent a message, as a coin does.
    #[inline]
    pub fn is_sleeper(&self, id: Id) -> bool {
        // Ids are given out by phase, and the sleepers come last, after the player.
        id > self.guy
    }

    /// Returns the index of `id` in the list of sleepers: the entities, such as coins, that are updated only when
    /// disturbed. Their ids come straight after the player's.
    #[inline]
    fn sleeper_index(&self, id: Id) -> usize {
        id.index() - self.guy.index() - 1
    }

    /// Returns whether the entity `id` is switched off for being far from the player.
    pub fn is_dormant(&self, id: Id) -> bool {
        self.slot(id) == usize::from(DORMANT_SLOT)
    }

    /// Returns whether some entities may be dormant: switched off for being far from the player. It is true once the
    /// active entities have been chosen by place, as they are in a level of joined rooms.
    #[inline]
    pub fn may_have_dormant(&self) -> bool {
        self.dormancy.is_some()
    }

    /// Returns whether any platform or door has ever left the box that it declared it would stay in. If so, the level's
    /// spatial index can't be trusted to find it.
    #[inline]
    pub fn has_stray_solid(&self) -> bool {
        self.has_stray_solid
    }

    /// Records that a solid has left the range that it declared. Play goes on unchanged, but more slowly: from now on,
    /// every collision test looks at every solid.
    pub fn note_stray_solid(&mut self) {
        self.has_stray_solid = true;
    }

    /// Chooses which entities every tick updates: those for which `should_be_active` is true. The rest become dormant,
    /// and keep their values in a list that copies of the state share. Sleepers, such as coins, aren't affected.
    pub fn choose_active(&mut self, level: &Level, should_be_active: impl Fn(&Self, &Part) -> bool) {
        let parts = level.non_sleepers();
        let mut active = Vec::new();
        let mut slots = vec![DORMANT_SLOT; parts.len()];
        let mut values = match &self.dormancy {
            Some(dormancy) => dormancy.values.clone(),
            None => level.placed_non_sleepers.clone(),
        };
        for part in parts {
            let id = part.entity.id;
            let entity = *self.get(id);
            let was_active = !self.is_dormant(id);
            if should_be_active(self, part) {
                slots[id.index()] = active.len() as u16;
                active.push(entity);
                if !was_active {
                    // Reset its entry, so that only dormant entities show up as changes in `values`.
                    values.set(id.index(), part.entity);
                }
            } else if was_active {
                values.set(id.index(), entity);
            }
        }

        let changed_ids = values.changes_since(&level.placed_non_sleepers).map(|(_, entity)| entity.id);
        let lasting = changed_ids.filter(|&id| matters_outside_its_room(level.part(id))).collect();
        let first_slot_of = |phase| active.partition_point(|entity| level.part(entity.id).phase < phase) as u16;
        self.loose_slots = first_slot_of(Phase::Loose)..first_slot_of(Phase::Others);
        self.active = active;
        self.dormancy = Some(Arc::new(Dormancy { slots, values, lasting }));
    }

    /// Yields the old value and the new value of each sleeper that differs between `older` and this store. A sleeper is
    /// an entity, such as a coin, that is updated only when disturbed.
    pub fn sleeper_changes_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = (&'a Entity, &'a Entity)> {
        self.sleepers.changes_since(&older.sleepers)
    }

    /// Estimates the memory that the inactive entities, such as coins and those in far rooms, add to that of older
    /// states. States share those entities until they change.
    pub fn unshared_bytes(&self) -> usize {
        let mut bytes = self.sleepers.unshared_bytes();
        // Two references are this state's and the previous state's.
        if let Some(dormancy) = &self.dormancy
            && Arc::strong_count(dormancy) <= 2
        {
            bytes += size_of_val(&dormancy.slots[..]) + dormancy.values.unshared_bytes();
        }
        bytes
    }
}

/// Two stores are equal if their entities are. The other fields change only how fast the game runs.
impl PartialEq for EntityStore {
    fn eq(&self, other: &Self) -> bool {
        self.active == other.active && self.sleepers == other.sleepers && self.dormancy == other.dormancy
    }
}

/// Returns whether a change to the entity that `part` defines can affect the game while the player is far from it. That
/// is so for coins, crates and whatever a respawn doesn't reset, such as a key.
fn matters_outside_its_room(part: &Part) -> bool {
    part.may_outlast_death() || part.is_coin || part.phase == Phase::Loose
}

/// The ways to list a state's entities.
impl GameState {
    /// Returns the entities that are updated in every tick, in order of phase. The player is last.
    #[inline]
    pub(crate) fn active(&self) -> &[Entity] {
        self.entities.active()
    }

    /// Yields the active entities and the blocks that differ from how the level placed them. Nothing else can be moving, or
    /// be about to change by itself.
    #[inline]
    pub(crate) fn awake(&self) -> impl Iterator<Item = &Entity> {
        self.active().iter().chain(self.changed_blocks())
    }

    /// Yields the blocks that differ from how the level placed them.
    #[inline]
    pub(crate) fn changed_blocks(&self) -> impl Iterator<Item = &Entity> {
        let blocks = &self.level.blocks;
        let changed = (!blocks.is_empty()).then(|| self.changed_sleepers());
        changed.into_iter().flatten().filter(|entity| blocks.contains(entity.id))
    }

    /// Yields the entities that aren't active but have changed in a way that still matters, such as a collected coin or
    /// a door that was opened in another room. With [`active`](Self::active), that is all that the run has affected.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &Entity> {
        self.changed_sleepers().chain(self.lasting_dormant())
    }

    /// Yields, once each, the entities in play that could overlap `area`. First come the nearby sleepers (entities that
    /// wait to be touched, such as coins), and then every entity that each tick updates, near or not.
    ///
    /// The caller must still test for overlap. Entities that are switched off in far rooms are left out.
    pub(crate) fn near(&self, area: Area) -> impl Iterator<Item = &Entity> {
        let mut sleeper_ids = SmallVec::<[Id; 16]>::new();
        self.level.sleeper_index.visit(area, |id| sleeper_ids.push(id));
        self.level.blocks.index.visit(area, |id| sleeper_ids.push(id));
        if sleeper_ids.len() > 1 {
            sleeper_ids.sort_unstable();
            sleeper_ids.dedup();
        }
        sleeper_ids.into_iter().map(|id| self.entity(id)).chain(self.active())
    }

    /// Yields the dormant entities (those switched off in far rooms) that overlap `area`, and then all of
    /// [`near`](Self::near). It reads every dormant entity, so it suits drawing a frame but not running a tick.
    pub(crate) fn near_including_dormant(&self, area: Area) -> impl Iterator<Item = &Entity> {
        self.dormant().filter(move |entity| entity.body().overlaps(area)).chain(self.near(area))
    }

    /// Yields the sleepers (entities that wait to be touched) that differ from how the level placed them, such as
    /// collected coins.
    pub(in crate::rules) fn changed_sleepers(&self) -> impl Iterator<Item = &Entity> {
        self.entities.sleepers.changes_since(&self.level.placed_sleepers).map(|(_, sleeper)| sleeper)
    }

    /// Yields every dormant entity: those that aren't being updated because they are far from the player's room.
    pub(super) fn dormant(&self) -> impl Iterator<Item = &Entity> {
        let non_sleepers = self.entities.dormancy.iter().flat_map(|dormancy| dormancy.values.iter());
        non_sleepers.filter(|entity| self.entities.is_dormant(entity.id))
    }

    /// Yields the dormant entities (those switched off in far rooms) that differ from how the level placed them.
    pub(super) fn changed_dormant(&self) -> impl Iterator<Item = &Entity> {
        let placed = &self.level.placed_non_sleepers;
        let changes = self.entities.dormancy.iter().flat_map(|dormancy| dormancy.values.changes_since(placed));
        changes.map(|(_, entity)| entity)
    }

    /// Yields the dormant entities (those switched off in far rooms) that have changed in a way that can matter outside
    /// their own room: coins, crates, and anything that a respawn doesn't reset.
    pub(super) fn lasting_dormant(&self) -> impl Iterator<Item = &Entity> {
        let ids = self.entities.dormancy.iter().flat_map(|dormancy| &dormancy.lasting);
        ids.map(|&id| self.entity(id))
    }
}
