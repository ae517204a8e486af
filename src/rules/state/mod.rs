//! One moment of one run, as a small value.
//!
//! This file has the fields and the run's totals. `store` holds the entities, `guy` answers questions about the player,
//! `rooms` follows the player between rooms, and `copying` and `checksum` copy and compare states.

mod checksum;
mod copying;
mod debug;
mod entity;
mod future_key;
mod guy;
mod mail;
mod rooms;
mod shared_list;
mod store;
mod trial;

use std::sync::Arc;
use std::time::Duration;

use glam::IVec2;
use thin_vec::ThinVec;

use super::ability::number::AWAITS_INPUT;
use super::{AbilityMemory, Area, Buttons, Controls, Cue, Level, Moveset, Part};
pub use entity::{Entity, Id, LastUpdate, Mode, Solidity, Stamp};
pub use mail::{Bounce, Mail};
use rooms::CurrentRooms;
pub(crate) use rooms::with_all_solids_active;
pub(super) use shared_list::SharedList;
pub(super) use store::EntityStore;
pub use trial::TrialStart;

/// Whether the player is alive, dead or finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The player is alive.
    Playing,
    /// The player has died, and is waiting to respawn.
    Dead,
    /// The player has reached a goal.
    Won,
}

/// Everything that decides what happens next in a run. It is cheap to clone, and a clone is a moment to go back to.
///
/// ```
/// use boxhop::{Buttons, step_with};
///
/// let start = boxhop::start("@o..\n####")?;
/// let mut state = start.clone();
/// for _ in 0..20 {
///     state = step_with(&state, Buttons::RIGHT);
/// }
/// assert_eq!((state.tick(), state.coins()), (20, 1));
/// assert_eq!((start.tick(), start.coins()), (0, 0));
/// # Ok::<(), boxhop::Problem>(())
/// ```
// The lists are nearly always empty, and a `ThinVec` is the size of one pointer.
#[derive(Clone)]
pub struct GameState {
    pub(super) level: Arc<Level>,
    pub(super) tick: u32,
    /// The keys that the player holds. When going back to an old state, carry these over from the present one.
    pub controls: Controls,
    /// The buttons that were held in the last tick.
    pub(super) buttons: Buttons,
    pub(super) entities: EntityStore,
    pub(super) rooms: CurrentRooms,
    /// Mail that was posted after its receiver's update, so that it is read in the next tick.
    pub(super) mail: ThinVec<(Id, Mail)>,
    /// The numbers that the player's abilities keep.
    pub(crate) memory: AbilityMemory,
    /// The player's tuning and abilities, once a power has made them differ from the level's.
    pub(super) moveset: Option<Arc<Moveset>>,
    /// The cues that updates gave in the last tick, each with the entity that gave it.
    pub(super) cues: ThinVec<(Cue, Id)>,
    /// Whether the player was warped in the last tick.
    pub(super) has_warped: bool,
    /// The boxes that the player swept in the last tick. It is empty unless they moved further than their own size,
    /// which is the only way to pass right through something between two ticks.
    pub(super) trail: ThinVec<Area>,
    /// Where the player's feet are put after a death.
    pub(super) respawn: IVec2,
    /// The respawn points to fall back on, from the most recent to the level's start.
    pub(super) earlier_respawns: Option<Arc<Vec<IVec2>>>,
    pub(super) deaths: u32,
}

impl GameState {
    /// Starts a run of `level`.
    pub fn new(level: Arc<Level>) -> Self {
        let mut state = Self {
            tick: 0,
            controls: Controls::default(),
            buttons: Buttons::NONE,
            entities: EntityStore::new(&level),
            rooms: CurrentRooms::default(),
            mail: ThinVec::new(),
            memory: AbilityMemory::default(),
            moveset: None,
            cues: ThinVec::new(),
            has_warped: false,
            trail: ThinVec::new(),
            respawn: level.part(level.guy).entity.body().feet(),
            earlier_respawns: None,
            deaths: 0,
            level,
        };
        state.activate_guys_room();
        state.move_view_to_guy();
        state
    }

    /// Starts a run of `level` with the player at rest and their `feet` at that point, or as near to it as they fit.
    pub fn starting_at(level: Arc<Level>, feet: IVec2) -> Self {
        let feet = feet.clamp(IVec2::ZERO, level.terrain().bounds().max);
        let mut state = Self::new(level);
        state.place_guy(feet);
        state
    }

    /// Returns a copy of this state in which `entity` replaces the one with the same id, so that a test can begin in any
    /// situation.
    ///
    /// ```
    /// use boxhop::rules::TILE;
    /// use boxhop::{Entity, glam::ivec2};
    ///
    /// let start = boxhop::start("....\n....\n@..^\n####")?;
    /// let over_spikes = start.with(Entity { position: ivec2(3 * TILE, 0), grounded: false, ..*start.guy() });
    /// assert_eq!(boxhop::play(&over_spikes, "30")?.count("death"), 1);
    /// # Ok::<(), boxhop::Problem>(())
    /// ```
    ///
    /// # Panics
    /// If the level has no entity with that id.
    #[must_use]
    pub fn with(&self, entity: Entity) -> Self {
        let mut state = self.clone();
        // An entity that is switched off in a far room can't be changed until it is active.
        if state.entities.is_dormant(entity.id) {
            state.activate_all();
        }
        state.entities.set(Entity { last_update: LastUpdate::default(), ..entity });
        state.entities.tags_may_have_changed = true;
        let is_block = self.level.blocks.contains(entity.id);
        if is_block {
            state.entities.busy_blocks.push(entity.id);
        } else if state.entities.is_sleeper(entity.id) {
            return state;
        }

        // A platform or a door that is put outside its declared range can't be found by the level's index.
        let is_unpushable_solid = is_block || entity.id.index() < self.level.loose.start;
        if is_unpushable_solid && !self.level.part(entity.id).bounds.contains(entity.body()) {
            state.entities.note_stray_solid();
        }
        state.activate_guys_room();
        if entity.id == self.level.guy {
            state.move_view_to_guy();
        }
        state
    }

    /// Returns the level being played.
    #[inline]
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Returns the number of ticks since the run began.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Returns the length of one tick.
    pub fn delta_time(&self) -> Duration {
        Duration::from_secs(1) / self.level.tuning().ticks_per_second
    }

    /// Returns the game time since the run began.
    pub fn elapsed(&self) -> Duration {
        Duration::from_secs(self.tick.into()) / self.level.tuning().ticks_per_second
    }

    /// Returns the number of ticks since `stamp`, the tick at which something happened.
    #[inline]
    pub fn age(&self, stamp: Stamp) -> u32 {
        stamp.age_at(self.tick)
    }

    /// Returns the buttons that were held in the tick that led to this state.
    #[inline]
    pub fn buttons(&self) -> Buttons {
        self.buttons
    }

    /// Returns the entity `id`.
    #[inline]
    pub fn entity(&self, id: Id) -> &Entity {
        self.entities.get(id)
    }

    /// Yields every entity in the level.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.level.parts.iter().map(|part| self.entity(part.entity.id))
    }

    /// Yields every entity of the kind called `kind`.
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Entity> {
        let is_of_kind = move |part: &Part| part.kind == kind && !part.stands_for_tag_or_coin();
        self.entities().filter(move |entity| is_of_kind(self.level.part(entity.id)))
    }

    /// Returns whether the game is frozen until a button is pressed. That happens after a respawn that would otherwise
    /// kill the player within a second.
    #[inline]
    pub fn awaits_input(&self) -> bool {
        self.memory.flag(AWAITS_INPUT)
    }

    /// Returns whether any entity has yet to read a message that was sent to it in the last tick.
    pub(crate) fn has_pending_mail(&self) -> bool {
        !self.mail.is_empty()
    }

    /// Returns how many times the player has died.
    pub fn deaths(&self) -> u32 {
        self.deaths
    }

    /// Returns how many coins the player has collected.
    pub fn coins(&self) -> usize {
        let is_collected_coin = |entity: &&Entity| entity.mode == Mode::TAKEN && self.level.part(entity.id).is_coin;
        self.active().iter().chain(self.changed()).filter(is_collected_coin).count()
    }

    /// Returns the score. Each entity adds its points while it is in the state that earns them, as a key does once
    /// taken.
    pub fn score(&self) -> u64 {
        let mut score = 0;
        for entity in self.entities() {
            if let Some((scoring_mode, points)) = self.level.part(entity.id).points
                && entity.mode == scoring_mode
            {
                score += u64::from(points);
            }
        }
        score
    }

    /// Returns whether a cutscene is running, so that the player can only watch the next tick.
    pub(crate) fn is_in_cutscene(&self) -> bool {
        let runs_cutscene = |entity: &Entity| match &self.level.part(entity.id).appearance.cutscene {
            Some(is_running) => is_running(entity),
            None => false,
        };
        self.status() == Status::Playing && !self.awaits_input() && self.active().iter().any(runs_cutscene)
    }

    /// Returns the cues of the tick that led from `before` to this state, each with the entity that it happened to. A
    /// cue is an event that the player hears or sees, such as a coin's sound and sparks.
    pub fn cues_since(&self, before: &Self) -> Vec<(Cue, Entity)> {
        let active = before.active().iter().map(|old| (old, self.entity(old.id)));
        let sleepers = self.entities.sleeper_changes_since(&before.entities);

        let mut cues = Vec::new();
        // Some cues are derived by comparing an entity's old and new values.
        for (old, new) in active.chain(sleepers) {
            for event in &self.level.part(new.id).appearance.cues {
                if let Some(cue) = event.between(old, new) {
                    cues.push((cue, *new));
                }
            }
        }
        // The rest were given by the updates themselves.
        for &(cue, id) in &self.cues {
            cues.push((cue, *self.entity(id)));
        }
        cues
    }
}
