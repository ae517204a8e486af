//! Who is awake among joined rooms, so that a tick costs what is near him. In a lone room everyone is.
//!
//! As he comes into a room, all that may be in it or within [`MARGIN`] of it wakes. The rest is *dormant*: it stays as it
//! is, solid or not, and hears no mail, while the clock goes on. Where something may be is its declared range; what
//! declares none is awake whenever its owner is, which for most is always.

use std::{ops, sync::Arc};

use glam::IVec2;

use crate::rules::state::shared_list::Sleepers;
use crate::rules::{Area, Entity, GameState, Id, Mode, Part, Phase, Plate, Range, TILE, cell_of};

const MARGIN: IVec2 = IVec2::splat(8 * TILE);
const DORMANT: u16 = u16::MAX;

#[derive(Clone, PartialEq, Eq)]
pub struct Roster {
    /// The one that he was in when it was drawn up.
    pub room: Option<usize>,
    /// The one that the player sees, which follows a little later.
    pub in_view: Option<usize>,
    /// By id, each entity's index among those awake.
    slots: Vec<u16>,
    /// Those of the loose solids.
    loose: ops::Range<usize>,
    /// By id. One that is awake is here as it was placed.
    dormant: Sleepers,
    /// The dormant ones that have changed in a way that may count elsewhere.
    lasting: Vec<Id>,
}

impl Roster {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + self.dormant.unshared_bytes()
    }
}

impl GameState {
    /// The index of an entity among those awake. For any other it is past their end.
    #[inline(always)]
    pub(in crate::rules) fn slot(&self, id: Id) -> usize {
        match &self.roster {
            None => id.index(),
            Some(roster) => roster.slots.get(id.index()).map_or(usize::MAX, |&slot| slot.into()),
        }
    }

    /// The slots of the loose solids. The other solids come before them.
    #[inline(always)]
    pub(in crate::rules) fn loose_slots(&self) -> ops::Range<usize> {
        self.roster.as_ref().map_or(&self.level.loose, |roster| &roster.loose).clone()
    }

    /// An entity that isn't awake.
    #[inline]
    pub(in crate::rules) fn resting(&self, id: Id) -> &Entity {
        match (id.index().checked_sub(self.level.stepped_count()), &self.roster) {
            (None, Some(roster)) => roster.dormant.get(id.index()),
            (index, _) => self.sleepers.get(index.unwrap_or_default()),
        }
    }

    pub(in crate::rules) fn dormant(&self) -> impl Iterator<Item = &Entity> {
        let all = self.roster.iter().flat_map(|roster| roster.dormant.iter().zip(&roster.slots));
        all.filter(|(_, slot)| **slot == DORMANT).map(|(entity, _)| entity)
    }

    /// Those that are no longer as they were placed.
    pub(in crate::rules) fn dormant_changes(&self) -> impl Iterator<Item = &Entity> {
        self.roster.iter().flat_map(|it| it.dormant.changes_since(&self.level.placed_stepped)).map(|(_, now)| now)
    }

    pub(in crate::rules) fn lasting(&self) -> impl Iterator<Item = &Entity> {
        self.roster.iter().flat_map(|roster| roster.lasting.iter().map(|id| roster.dormant.get(id.index())))
    }

    /// Wakes what is round the room that `point` is in, if that is another than before.
    pub(in crate::rules) fn wake_room(&mut self, point: IVec2) {
        let Some(room) = self.level.terrain().room_at(cell_of(point)) else { return };
        if self.roster.as_ref().is_none_or(|roster| roster.room != Some(room)) {
            self.wake_near(self.level.terrain().rooms()[room].area.grown(MARGIN), Some(room));
        }
    }

    /// The same state with only what is near `area` awake, which is a cheap likeness of it for a while.
    pub(crate) fn culled_copy(&self, area: Area) -> Self {
        let mut state = self.clone();
        state.wake_near(area, self.roster.as_ref().and_then(|roster| roster.room));
        state
    }

    fn wake_near(&mut self, area: Area, room: Option<usize>) {
        let level = self.level.clone();
        let is_near = |state: &Self, id: Id| {
            let (part, entity) = (level.part(id), state.entity(id));
            // Or a door could be kept open by going away.
            let may_spring_back = part.declared.shuts_again || part.declared.plate == Some(Plate::Held);
            match part.declared.range {
                _ if may_spring_back && entity.solidity != part.entity.solidity => Some(true),
                _ if may_spring_back && entity.mode == Mode::TAKEN => Some(true),
                Range::Within(range) => Some(range.union(entity.body()).overlaps(area)),
                Range::Walks | Range::Pushed => Some(entity.body().overlaps(area)),
                Range::Anywhere => None,
            }
        };
        self.wake(room, |state, part| {
            part.phase == Phase::Guy
                || is_near(state, part.entity.id).or_else(|| is_near(state, part.owner)).unwrap_or(true)
        });
    }

    /// Makes those awake that `is_wanted`, and the rest dormant.
    pub(in crate::rules) fn wake(&mut self, room: Option<usize>, is_wanted: impl Fn(&Self, &Part) -> bool) {
        let parts = &self.level.parts[..self.level.stepped_count()];
        let mut dormant = self.roster.as_ref().map_or(&self.level.placed_stepped, |it| &it.dormant).clone();
        let (mut slots, mut awake) = (vec![DORMANT; parts.len()], Vec::new());
        for (index, part) in parts.iter().enumerate() {
            let (was_awake, entity) = (self.slot(part.entity.id) < self.active.len(), self.entity(part.entity.id));
            let is_awake = is_wanted(self, part);
            if is_awake {
                slots[index] = awake.len() as u16;
                awake.push(*entity);
            }
            if is_awake != was_awake {
                dormant.set(index, if is_awake { part.entity } else { *entity });
            }
        }
        let first_of = |phase| awake.partition_point(|it: &Entity| parts[it.id.index()].phase < phase);
        let lasts = |part: &&Part| part.may_outlast_death() || part.is_coin || part.phase == Phase::Loose;
        let changed = dormant.changes_since(&self.level.placed_stepped).map(|(_, now)| &parts[now.id.index()]);
        let (loose, lasting) = (first_of(Phase::Loose)..first_of(Phase::Others), changed.filter(lasts));
        let lasting = lasting.map(|part| part.entity.id).collect();
        let in_view = self.roster.as_ref().and_then(|roster| roster.in_view);
        (self.active, self.roster) = (awake, Some(Arc::new(Roster { room, in_view, slots, loose, dormant, lasting })));
        let mut mail = std::mem::take(&mut self.mail);
        mail.retain(|&(to, _)| !self.is_dormant(to));
        self.mail = mail;
    }

    pub(in crate::rules) fn is_dormant(&self, id: Id) -> bool {
        self.slot(id) == usize::from(DORMANT)
    }
}
