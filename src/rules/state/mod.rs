//! One moment of one run, as a small value.

pub(super) mod checksum;
pub(super) mod debug;
pub(super) mod entity;
pub(super) mod mail;
pub(super) mod rooms;
pub(super) mod shared_list;
pub(super) mod store;

use std::{sync::Arc, time::Duration};

use glam::IVec2;
use thin_vec::ThinVec;

use crate::rules::ability::number::AWAITS_INPUT;
use crate::rules::level::start::{is_supported, nearest_free, solid_bodies};
use crate::rules::state::shared_list::Sleepers;
use crate::rules::state::store::Roster;
use crate::rules::{
    AbilityInstance, AbilityMemory, Area, Buttons, Controls, Cue, Entity, Guy, Id, Level, Mail, Mode, Moveset, Numbers,
    Stamp, Tuning,
};

/// How a run stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The guy is alive.
    Playing,
    /// He is waiting to respawn.
    Dead,
    /// He has reached a goal.
    Won,
}

/// Everything that decides what happens next. Keep a copy to go back to it.
// Its lists are nearly always empty, and thin ones keep it small enough to be moved without a call.
#[derive(Clone)]
pub struct GameState {
    pub(in crate::rules) level: Arc<Level>,
    pub(in crate::rules) tick: u32,
    /// What the player holds. When going back to an old state, carry these over from the present one.
    pub controls: Controls,
    pub(in crate::rules) buttons: Buttons,
    /// In order of phase, so the guy is last.
    pub(in crate::rules) active: Vec<Entity>,
    pub(in crate::rules) sleepers: Sleepers,
    /// With none, no one is dormant.
    pub(in crate::rules) roster: Option<Arc<Roster>>,
    /// Posted too late in the last tick to be read in it.
    pub(in crate::rules) mail: ThinVec<(Id, Mail)>,
    /// What the guy's abilities remember.
    pub(crate) memory: AbilityMemory,
    /// What he can do, once a power has changed it.
    pub(in crate::rules) moveset: Option<Arc<Moveset>>,
    /// Those that updates gave in the last tick.
    pub(in crate::rules) cues: ThinVec<(Cue, Id)>,
    pub(in crate::rules) has_warped: bool,
    /// Whether a solid has ever left the range that it gave, so that it must be looked for everywhere.
    pub(in crate::rules) has_strays: bool,
    /// What the guy swept in the last tick, if he was fast enough to pass through things.
    pub(in crate::rules) trail: ThinVec<Area>,
    pub(in crate::rules) respawn: IVec2,
    /// Where he would have come back before that, the latest first.
    pub(in crate::rules) earlier_respawns: Option<Arc<Vec<IVec2>>>,
    pub(in crate::rules) deaths: u32,
}

impl GameState {
    /// The start of a run.
    pub fn new(level: Arc<Level>) -> Self {
        let mut state = Self {
            tick: 0,
            controls: Controls::default(),
            buttons: Buttons::NONE,
            active: level.parts[..level.stepped_count()].iter().map(|part| part.entity).collect(),
            sleepers: level.placed_sleepers.clone(),
            roster: None,
            mail: ThinVec::new(),
            memory: AbilityMemory::default(),
            moveset: None,
            cues: ThinVec::new(),
            has_warped: false,
            has_strays: level.parts[..level.loose.start].iter().any(|part| !part.bounds.contains(part.entity.body())),
            trail: ThinVec::new(),
            respawn: level.part(level.guy).entity.body().feet(),
            earlier_respawns: None,
            deaths: 0,
            level,
        };
        state.wake_room(state.guy().body().centre());
        state.cut_view_to_guy();
        state
    }

    /// The start of a run with the guy at rest and his `feet` there, or as near as he fits.
    pub fn starting_at(level: Arc<Level>, feet: IVec2) -> Self {
        let mut state = Self::new(level);
        state.place_guy(feet.clamp(IVec2::ZERO, state.level.terrain().bounds().max));
        state
    }

    /// A copy to step, without what a step sets anew.
    #[inline(always)]
    pub(in crate::rules) fn successor(&self) -> Self {
        Self {
            level: self.level.clone(),
            active: self.active.clone(),
            sleepers: self.sleepers.clone(),
            roster: self.roster.clone(),
            mail: self.mail.clone(),
            memory: self.memory.clone(),
            moveset: self.moveset.clone(),
            earlier_respawns: self.earlier_respawns.clone(),
            cues: ThinVec::new(),
            trail: ThinVec::new(),
            ..*self
        }
    }

    /// Makes this the [`successor`](Self::successor) of `other`, which is of the same level.
    #[inline]
    pub(in crate::rules) fn overwrite(&mut self, other: &Self) {
        let Self { tick, controls, buttons, active: awake, sleepers, mail, memory, moveset, has_strays, .. } = other;
        (self.tick, self.controls, self.buttons, self.has_strays) = (*tick, *controls, *buttons, *has_strays);
        (self.respawn, self.deaths) = (other.respawn, other.deaths);
        self.active.clone_from(awake);
        self.cues.clear();
        self.sleepers.share(sleepers);
        self.mail.clear();
        mail.iter().for_each(|&posted| self.mail.push(posted));
        share(&mut self.memory.0, &memory.0);
        share(&mut self.moveset, moveset);
        share(&mut self.roster, &other.roster);
        share(&mut self.earlier_respawns, &other.earlier_respawns);
    }

    pub(in crate::rules) fn place_guy(&mut self, feet: IVec2) {
        let guy = *self.guy();
        let wanted = Area::new(feet, IVec2::ZERO).standing(guy.size);
        let others = Vec::from_iter(self.active.iter().chain(self.dormant()).copied());
        let body = nearest_free(self.level.terrain(), &solid_bodies(&others), wanted, guy.forward());
        let body = body.unwrap_or(guy.body());
        let grounded = is_supported(self.level.terrain(), &others, body);
        *self.guy_mut() = Entity { position: body.min, grounded, ..guy };
        self.wake_room(body.centre());
        self.cut_view_to_guy();
    }

    fn guy_mut(&mut self) -> &mut Entity {
        self.active.last_mut().expect("the guy is always awake")
    }

    /// Puts the guy at rest in `body`, whatever is there, to see what things do at his touch.
    pub(crate) fn force_guy_to(&mut self, body: Area) {
        let guy = self.level.part(self.level.guy).entity;
        *self.guy_mut() = Entity { position: body.min, grounded: true, ..guy };
    }

    /// The level being played.
    #[inline]
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Steps taken since the run began.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The length of one step.
    pub fn delta_time(&self) -> Duration {
        Duration::from_secs(1) / self.level.tuning().ticks_per_second
    }

    /// Game time since the run began.
    pub fn elapsed(&self) -> Duration {
        Duration::from_secs(self.tick.into()) / self.level.tuning().ticks_per_second
    }

    /// Ticks since `stamp`.
    #[inline]
    pub fn age(&self, stamp: Stamp) -> u32 {
        stamp.age_at(self.tick)
    }

    /// The buttons of the step that led here.
    #[inline]
    pub fn buttons(&self) -> Buttons {
        self.buttons
    }

    /// The guy.
    #[inline]
    pub fn guy(&self) -> &Entity {
        self.active.last().expect("the guy is always awake")
    }

    /// The level's tuning, with the powers that he has.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.moveset().tuning
    }

    /// The numbers of his ability called `name`.
    pub fn ability(&self, name: &str) -> Numbers<'_> {
        self.memory.numbers_of(name)
    }

    /// The buttons that his abilities read, besides left, right, down and jump.
    pub fn ability_buttons(&self) -> Buttons {
        self.moveset().buttons
    }

    #[inline]
    pub(crate) fn moveset(&self) -> &Moveset {
        self.moveset.as_deref().unwrap_or(&self.level.moveset)
    }

    /// Each ability that he has, with its numbers.
    pub(crate) fn abilities(&self) -> impl Iterator<Item = (&AbilityInstance, Numbers<'_>)> {
        let had = self.moveset().ability_indexes.iter().map(|&index| &self.level.abilities()[index]);
        had.map(|learnt| (learnt, self.memory.numbers_of(learnt.name)))
    }

    /// One entity.
    #[inline]
    pub fn entity(&self, id: Id) -> &Entity {
        self.active.get(self.slot(id)).unwrap_or_else(|| self.resting(id))
    }

    /// Every entity.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.level.parts.iter().map(|part| self.entity(part.entity.id))
    }

    /// Every entity of the kind called `kind`.
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Entity> {
        self.entities().filter(move |entity| self.level.kind_of(entity) == kind)
    }

    /// The entities that are stepped in this tick. The guy is last.
    pub(crate) fn active(&self) -> &[Entity] {
        &self.active
    }

    /// The sleepers near `area`, then all who are awake.
    pub(crate) fn near(&self, area: Area) -> impl Iterator<Item = &Entity> {
        self.level.sleeper_index.near(area).into_iter().map(|id| self.entity(id)).chain(&self.active)
    }

    /// The same, and the dormant ones in it.
    pub(crate) fn near_including_dormant(&self, area: Area) -> impl Iterator<Item = &Entity> {
        self.dormant().filter(move |it| it.body().overlaps(area)).chain(self.near(area))
    }

    /// Calls `visit` with each of [`entities_for`](Self::entities_for), and some twice, without allocating.
    pub(crate) fn visit_near(&self, area: Area, mut visit: impl FnMut(&Entity)) {
        self.level.sleeper_index.visit(area, |id| visit(self.entity(id)));
        self.active.iter().for_each(visit);
    }

    /// The sleepers that are no longer as they were placed, and those of the dormant whose change may count elsewhere.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &Entity> {
        self.changed_sleepers().chain(self.lasting())
    }

    pub(in crate::rules) fn changed_sleepers(&self) -> impl Iterator<Item = &Entity> {
        self.sleepers.changes_since(&self.level.placed_sleepers).map(|(_, now)| now)
    }

    /// Where the guy's feet go after a death.
    pub fn respawn(&self) -> IVec2 {
        self.respawn
    }

    /// That, and then each place where they go if he couldn't live at the one before. The last is the level's start.
    pub fn respawns(&self) -> impl Iterator<Item = IVec2> {
        std::iter::once(self.respawn).chain(self.earlier_respawns.iter().flat_map(|places| places.iter().copied()))
    }

    /// Playing, dead or won.
    #[inline]
    pub fn status(&self) -> Status {
        match self.guy().mode {
            Mode::DEAD => Status::Dead,
            Mode::WON => Status::Won,
            _ => Status::Playing,
        }
    }

    /// Whether everything stands still until a button is held. It does after a respawn that would otherwise kill the guy
    /// within a second.
    #[inline]
    pub fn awaits_input(&self) -> bool {
        self.memory.flag(AWAITS_INPUT)
    }

    /// Whether anything was posted too late in the last tick to be read in it.
    pub(crate) fn has_pending_mail(&self) -> bool {
        !self.mail.is_empty()
    }

    /// Whether a press of jump now would be a jump from the ground, in coyote time or not.
    #[inline]
    pub(crate) fn can_jump(&self) -> bool {
        self.guy().grounded || self.age(self.guy().stamps[Guy::FOOTING_STAMP]) < self.tuning().coyote
    }

    /// Whether a press of jump is still waiting to be used.
    pub(crate) fn has_buffered_jump(&self) -> bool {
        self.age(self.guy().stamps[Guy::JUMP_PRESS_STAMP]) < self.tuning().jump_buffer
    }

    /// Whether he has stood still for a tick, in the middle of no move.
    pub(crate) fn is_guy_at_rest(&self) -> bool {
        let guy = self.guy();
        let is_still = guy.velocity == IVec2::ZERO && guy.moved == IVec2::ZERO && self.trail.is_empty();
        guy.grounded
            && is_still
            && [Mode::STAND, Mode::LAND].contains(&guy.mode)
            && !self.has_warped
            && !self.has_pending_mail()
    }

    /// How often the guy has died.
    pub fn deaths(&self) -> u32 {
        self.deaths
    }

    /// How many coins he has.
    pub fn coins(&self) -> usize {
        let is_taken_coin = |entity: &&Entity| entity.mode == Mode::TAKEN && self.level.part(entity.id).is_coin;
        self.active.iter().chain(self.changed()).filter(is_taken_coin).count()
    }

    /// The sum of every entity's points.
    pub fn score(&self) -> u64 {
        let earned = |it: &Entity| self.level.part(it.id).points.filter(|&(mode, _)| mode == it.mode);
        self.entities().filter_map(earned).map(|(_, points)| u64::from(points)).sum()
    }

    /// Whether the player can only watch the next step.
    pub(crate) fn is_in_cutscene(&self) -> bool {
        let is_on = |it: &Entity| self.level.part(it.id).appearance.cutscene.as_ref().is_some_and(|is_on| is_on(it));
        self.status() == Status::Playing && !self.awaits_input() && self.active.iter().any(is_on)
    }

    /// What was worth a sound in the step from `before` to this state, each with the entity that it happened to.
    pub fn cues_since(&self, before: &Self) -> Vec<(Cue, Entity)> {
        let pairs = before
            .active
            .iter()
            .map(|it| (it, self.entity(it.id)))
            .chain(self.sleepers.changes_since(&before.sleepers));
        let cues = pairs.flat_map(|(before, after)| {
            let events = self.level.part(after.id).appearance.cues.iter();
            events.filter_map(|event| Some((event.between(before, after)?, *after)))
        });
        cues.chain(self.cues.iter().map(|&(cue, id)| (cue, *self.entity(id)))).collect()
    }

    /// About how much memory goes to sleepers that it doesn't share with older states.
    pub(crate) fn unshared_bytes(&self) -> usize {
        let roster = self.roster.as_ref().filter(|it| Arc::strong_count(it) <= 2);
        self.sleepers.unshared_bytes() + roster.map_or(0, |it| it.bytes())
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes_per_copy(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.active[..])
    }
}

/// Makes `copy` the same as `original`, at no cost if it is already.
#[inline]
fn share<T: ?Sized>(copy: &mut Option<Arc<T>>, original: &Option<Arc<T>>) {
    if copy.as_ref().map(|it| Arc::as_ptr(it).cast::<()>()) != original.as_ref().map(|it| Arc::as_ptr(it).cast()) {
        copy.clone_from(original);
    }
}

/// Two moments are equal if all that has happened in them is; what the player's fingers are doing doesn't count.
impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        (self.tick, self.buttons, self.respawn, self.deaths) == (other.tick, other.buttons, other.respawn, other.deaths)
            && (&self.active, &self.sleepers, &self.mail) == (&other.active, &other.sleepers, &other.mail)
            && (&self.memory, self.moveset().power, self.has_warped)
                == (&other.memory, other.moveset().power, other.has_warped)
            && (&self.trail, &self.earlier_respawns, &self.roster)
                == (&other.trail, &other.earlier_respawns, &other.roster)
    }
}
