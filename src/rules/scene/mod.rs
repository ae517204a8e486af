//! All that an update closure can see and do.

pub(super) mod forecast;
pub(super) mod loose_grid;
pub(super) mod physics;
pub(super) mod standalone;
pub(super) mod touch;

use std::borrow::Cow;
use std::time::Duration;

use glam::IVec2;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::rules::ability::number::IS_STEERED;
use crate::rules::scene::loose_grid::LooseGrid;
use crate::rules::{
    AbilityMemory, Area, Buttons, Cue, Entity, GameState, Guy, Id, Level, Mail, Moveset, Numbers, Stamp, Terrain,
    Tuning,
};

/// The world as one entity sees it during a tick: earlier phases as they are now, and the rest as they were.
pub struct Scene<'a> {
    pub(in crate::rules) level: &'a Level,
    pub(in crate::rules) before: &'a GameState,
    /// The entities of earlier phases, already updated.
    done: &'a [Entity],
    /// For each of the level's loose solids, whether it has yet to move in this tick. Empty outside their phase.
    pub(in crate::rules) waiting: &'a [bool],
    /// With none, every loose solid is looked at.
    pub(in crate::rules) loose_grid: Option<&'a LooseGrid>,
    pub(in crate::rules) has_strays: bool,
    /// Whether a test made it, and not a step.
    pub(crate) is_standalone: bool,
    pub(in crate::rules) moveset: &'a Moveset,
    buttons: Buttons,
    /// The entity being updated.
    pub(in crate::rules) current: Id,
    /// What it has been told. A wrapper round a closure can change this before passing the scene on.
    pub mail: Mail,
    pub(in crate::rules) outbox: ThinVec<(Id, Mail)>,
    pub(in crate::rules) cues: ThinVec<(Cue, Id)>,
    // What only the guy's update changes.
    pub(in crate::rules) memory: Cow<'a, AbilityMemory>,
    pub(in crate::rules) trail: ThinVec<Area>,
    pub(crate) warp: Option<IVec2>,
}

impl<'a> Scene<'a> {
    /// The tick after `state` with `buttons` held, for calling one update by itself in a test.
    ///
    /// An entity that such an update has returned can be updated again, and each time is a tick later. The rest of the
    /// level stands still meanwhile; [`step_with`](crate::rules::step_with) moves it all.
    pub fn new(state: &'a GameState, buttons: Buttons) -> Self {
        Self { is_standalone: true, ..Self::of(&[], state, buttons, state.has_strays, None) }
    }

    #[inline]
    pub(in crate::rules) fn of(
        done: &'a [Entity],
        before: &'a GameState,
        buttons: Buttons,
        has_strays: bool,
        loose_grid: Option<&'a LooseGrid>,
    ) -> Self {
        Self {
            level: &before.level,
            before,
            done,
            waiting: &[],
            loose_grid,
            has_strays,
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

    /// Runs `entity`'s own update closure in this scene, and gives its next value.
    pub fn update(&mut self, mut entity: Entity) -> Entity {
        if self.is_standalone {
            return self.update_standalone(entity, |entity, scene| scene.update(entity));
        }
        self.update_in_place(&mut entity);
        entity
    }

    #[inline]
    pub(in crate::rules) fn update_in_place(&mut self, entity: &mut Entity) {
        self.current = entity.id;
        (self.level.part(entity.id).update)(entity, self);
    }

    /// The level's tiles.
    #[inline]
    pub fn terrain(&self) -> &'a Terrain {
        self.level.terrain()
    }

    /// The level's tuning, with the powers that the guy has.
    #[inline]
    pub fn tuning(&self) -> &'a Tuning {
        &self.moveset.tuning
    }

    /// The length of this tick.
    pub fn delta_time(&self) -> Duration {
        self.before.delta_time()
    }

    /// This tick, to remember.
    #[inline]
    pub fn now(&self) -> Stamp {
        Stamp(self.before.tick + 1)
    }

    /// Ticks since `stamp`: 0 in the tick that made it.
    #[inline]
    pub fn age(&self, stamp: Stamp) -> u32 {
        stamp.age_at(self.now().0)
    }

    /// The buttons that the player holds.
    #[inline]
    pub fn buttons(&self) -> Buttons {
        self.buttons
    }

    /// The buttons that the guy obeys: the player's or, if something steered him in the last tick, those of the steer.
    #[inline]
    pub fn guys_buttons(&self) -> Buttons {
        if self.before.memory.flag(IS_STEERED) {
            Buttons::from_bits(self.guy().memo[Guy::STEERED_BUTTONS_MEMO] as u8)
        } else {
            self.buttons
        }
    }

    /// The buttons that went down in this tick.
    pub fn pressed(&self) -> Buttons {
        self.buttons - self.before.buttons
    }

    /// One entity.
    #[inline]
    pub fn entity(&self, id: Id) -> &'a Entity {
        self.done.get(self.before.slot(id)).unwrap_or_else(|| self.before.entity(id))
    }

    /// The guy, as the last tick left him.
    #[inline]
    pub fn guy(&self) -> &'a Entity {
        self.before.guy()
    }

    /// The numbers of the guy's ability called `name`: as the last tick left them, until he is updated in this scene.
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        self.memory.numbers_of(name)
    }

    /// Whether the guy has spent anything in the air that a refill would give back.
    pub fn guy_needs_refill(&self) -> bool {
        self.memory.spent_air_moves() > 0
    }

    /// Where the guy's body was put by a warp in the last tick, if it was.
    pub fn guy_warp_destination(&self) -> Option<Area> {
        self.before.has_warped.then(|| self.guy().body().moved(-self.guy().moved))
    }

    /// How many coins he had after the last tick.
    pub fn coins(&self) -> usize {
        self.before.coins()
    }

    /// The entities that overlap `area`, but for the guy and this one. Their order must not matter to the caller.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = &'a Entity> {
        let ids = self.before.near(area).map(|it| it.id).filter(|&id| id != self.current && id != self.level.guy);
        ids.map(|id| self.entity(id)).filter(move |it| it.body().overlaps(area))
    }

    /// The loose solids, such as crates.
    pub fn loose(&self) -> impl Iterator<Item = &'a Entity> {
        self.level.parts[self.level.loose.clone()].iter().map(|part| self.entity(part.entity.id))
    }

    /// The loose solids that overlap `area`. Their order must not matter to the caller.
    pub fn loose_in(&self, area: Area) -> impl Iterator<Item = &'a Entity> {
        let (near, all) = match self.loose_grid {
            Some(grid) => (grid.near(area), 0..0),
            None => (SmallVec::new(), self.level.loose.clone()),
        };
        let ids = near.into_iter().chain(all.map(|index| Id(index as u16)));
        ids.map(|id| self.entity(id)).filter(move |it| it.body().overlaps(area))
    }

    /// Whether `id` is a loose solid that has yet to move in this tick.
    #[inline]
    pub(in crate::rules) fn is_waiting(&self, id: Id) -> bool {
        self.waiting.get(id.index().wrapping_sub(self.level.loose.start)) == Some(&true)
    }

    /// Whether any of `area` is in the room that the player sees. An enemy should attack only from there.
    pub fn is_in_view(&self, area: Area) -> bool {
        self.before.room_in_view().is_none_or(|room| room.overlaps(area))
    }

    /// The name of an entity's kind.
    pub fn kind_of(&self, entity: &Entity) -> &'static str {
        self.level.kind_of(entity)
    }

    /// The entity that reserved this one with [`Part::with`](crate::rules::Part::with); otherwise this one as it was.
    pub fn owner(&self) -> &'a Entity {
        self.entity(self.level.part(self.current).owner)
    }

    /// The entities that were given `tag`. Their order must not matter to the caller.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = &'a Entity> {
        self.level.tagged(tag).iter().map(|&id| self.entity(id))
    }

    /// The entities of the kind called `kind`. It looks through them all, so prefer [`tagged`](Self::tagged).
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &'a Entity> {
        self.level.parts.iter().filter(move |part| part.kind == kind).map(|part| self.entity(part.entity.id))
    }

    /// Tells an entity something. It reads it at its next update, unless it is dormant in a far room.
    pub fn post(&mut self, to: Id, mail: Mail) {
        self.outbox.extend((!self.before.is_dormant(to)).then_some((to, mail)));
    }

    /// Tells the guy something. He reads it in this tick.
    pub fn post_to_guy(&mut self, mail: Mail) {
        self.post(self.level.guy, mail);
    }

    /// Plays a sound at this entity, and says that something happened.
    pub fn cue(&mut self, cue: Cue) {
        self.cues.push((cue, self.current));
    }

    /// All that has been posted to the guy through this scene, for a test to look at.
    pub fn posted_to_guy(&self) -> Mail {
        merged(&self.outbox, self.guy())
    }
}

/// All of `mail` that is for `receiver`, as one.
pub(in crate::rules) fn merged(mail: &[(Id, Mail)], receiver: &Entity) -> Mail {
    let own = mail.iter().filter(|(to, _)| *to == receiver.id);
    own.map(|(_, mail)| *mail).reduce(|all, mail| all.merge(mail, receiver.forward())).unwrap_or(Mail::NONE)
}
