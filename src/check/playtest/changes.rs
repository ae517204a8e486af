//! Summarises how the player has changed the level: keys taken, crates pushed, enemies stomped, blocks crumbled.
//!
//! Along with the player's position, these changes decide where the player can go next. They are worked out from the
//! parts' declarations alone, so they cover users' kinds too.

use std::hash::{BuildHasher, Hash, Hasher};

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHasher};
use smallvec::SmallVec;

use crate::check::declared::moving_axes;
use crate::check::proof::Prover;
use crate::rules::{Aid, Area, Entity, GameState, Horizon, Id, Mode, Part, Phase, Power, Range, TILE};

/// Something that can differ between two players who are in the same place and have opened the same doors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Resource {
    /// An entity that can be moved or used up, such as a crate or an enemy to bounce on.
    Entity(Id),
    /// Where the player comes back after a death.
    RespawnPoint,
    /// The coins that the player has collected toward the price of a door.
    Coins,
}

/// The resources that a run depends on.
pub type Resources = SmallVec<[Resource; 4]>;

/// The state of every [`Resource`] at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Changes {
    /// Each entity that has been moved or used up, with a hash of what has become of it.
    entities: SmallVec<[(Id, u64); 2]>,
    respawn: IVec2,
    /// The coins that the player has, in order. It is empty once no door wants any more.
    coins: Vec<Id>,
}

impl Changes {
    /// Returns whether `resource` is as good for a player with these changes as for one with the changes `other`.
    pub fn matches(&self, other: &Self, resource: Resource) -> bool {
        match resource {
            Resource::Coins => other.coins.iter().all(|coin| self.coins.binary_search(coin).is_ok()),
            _ => self.value_of(resource) == other.value_of(resource),
        }
    }

    /// Returns a number that is the same for players who have about the same of `resource`.
    pub fn value_of(&self, resource: Resource) -> u64 {
        match resource {
            Resource::Entity(id) => self.entities.iter().find(|entry| entry.0 == id).map_or(0, |entry| entry.1),
            Resource::RespawnPoint => FxBuildHasher.hash_one(self.respawn),
            Resource::Coins => self.coins.len() as u64,
        }
    }

    /// Returns the entities that have been moved or used up.
    pub fn entities(&self) -> impl Iterator<Item = Id> {
        self.entities.iter().map(|&(id, _)| id)
    }
}

/// Knows which entities of one level open doors, and which can be moved or used up.
pub struct ChangeTracker {
    /// The keys and switches.
    triggers: Vec<Id>,
    /// The numbers of coins that doors ask for.
    coin_prices: Vec<usize>,
}

impl ChangeTracker {
    pub fn new(prover: &Prover) -> Self {
        let parts = prover.start.level().parts().iter();
        Self {
            triggers: parts.filter(|part| part.tag.is_some()).map(|part| part.entity.id).collect(),
            coin_prices: prover.locks.iter().map(|lock| lock.coins).filter(|&coins| coins > 0).collect(),
        }
    }

    /// Hashes the player's *progress*: their powers, and the keys, switches and coins that open doors.
    pub fn progress(&self, state: &GameState) -> u64 {
        self.progress_with(state.moveset().power, state)
    }

    /// Hashes the progress that the player would have in `state` if their powers were `power`.
    pub fn progress_with(&self, power: Power, state: &GameState) -> u64 {
        let mut hasher = FxHasher::default();
        power.hash(&mut hasher);
        for &id in &self.triggers {
            let mode = state.entity(id).mode;
            // A plate that has been released is the same as one that was never pressed.
            let is_released_plate = state.level().part(id).declared.plate.is_some() && mode != Mode::TAKEN;
            (!is_released_plate).then_some(mode).hash(&mut hasher);
        }
        for &price in &self.coin_prices {
            (state.coins() >= price).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Returns whether some door wants more coins than the player has in `state`.
    pub fn wants_coins(&self, state: &GameState) -> bool {
        self.coin_prices.iter().any(|&price| state.coins() < price)
    }

    pub fn changes(&self, state: &GameState) -> Changes {
        let mut coins = Vec::new();
        if self.wants_coins(state) {
            coins.extend(collected_coins(state));
            coins.sort_unstable();
        }
        let entities = lasting_changes(state).map(|(entity, hash)| (entity.id, hash)).collect();
        Changes { entities, respawn: state.respawn(), coins }
    }
}

/// Returns the coins that the player has collected.
pub fn collected_coins(state: &GameState) -> impl Iterator<Item = Id> {
    let coins = state.active().iter().chain(state.changed()).filter(|entity| state.level().part(entity.id).is_coin);
    coins.filter(|coin| coin.mode == Mode::TAKEN).map(|coin| coin.id)
}

/// Hashes what has been moved or used up within `area`, and which side of each crate there the player is on.
pub fn hash_of_changes_in(area: Area, state: &GameState) -> u64 {
    let mut hasher = FxHasher::default();
    for (entity, hash) in lasting_changes(state).filter(|(entity, _)| entity.body().overlaps(area)) {
        (entity.id, hash).hash(&mut hasher);
    }
    for entity in crates_in(area, state) {
        let guy = state.guy().body();
        (guy.min.x >= entity.body().max.x, guy.max.x <= entity.position.x).hash(&mut hasher);
    }
    hasher.finish()
}

/// Returns the crates that overlap `area`.
pub fn crates_in(area: Area, state: &GameState) -> impl Iterator<Item = &Entity> {
    let is_crate = |entity: &Entity| state.level().part(entity.id).phase == Phase::Loose;
    state.active().iter().filter(move |entity| is_crate(entity) && entity.body().overlaps(area))
}

/// Returns each entity that has been moved or used up for good, with a hash of what has become of it.
pub fn lasting_changes(state: &GameState) -> impl Iterator<Item = (&Entity, u64)> {
    state.active().iter().chain(state.changed()).filter_map(|entity| {
        let part = state.level().part(entity.id);
        if part.phase == Phase::Loose && entity.position.x != part.entity.position.x {
            // A crate that is flush against a wall can't be pushed back, so that differs from being nearly there.
            let is_at_wall = !state.level().terrain().is_free(entity.body().grown(IVec2::X));
            let cell = entity.grounded.then(|| entity.body().centre() / TILE);
            return Some((entity, FxBuildHasher.hash_one((entity.mode, cell, is_at_wall))));
        }
        let is_lasting = has_changed_mode(entity, part) && ticks_until_stable(entity, state) == 0;
        is_lasting.then(|| (entity, FxBuildHasher.hash_one(entity.mode)))
    })
}

/// Returns the entity that will take longest to change back by itself, such as a crumbled block, and the ticks left.
pub fn slowest_recovery(state: &GameState) -> Option<(Id, u32)> {
    let changed = state.awake().filter(|entity| has_changed_mode(entity, state.level().part(entity.id)));
    let recovering = changed.map(|entity| (entity.id, ticks_until_stable(entity, state)));
    recovering.filter(|&(_, ticks)| ticks > 0).max_by_key(|&(_, ticks)| ticks)
}

/// Returns whether `entity` has left its first mode in a way that may alter where the player can go. Keys and doors
/// don't count, since they are the player's progress.
#[inline]
fn has_changed_mode(entity: &Entity, part: &Part) -> bool {
    if entity.mode == part.entity.mode || part.declared.is_bystander || part.tag.is_some() || part.phase == Phase::Guy {
        return false;
    }
    if part.declared.states.as_ref().is_some_and(|facts| facts.routine_modes.contains(&entity.mode)) {
        return false;
    }
    match part.declared.aid {
        Aid::Footing => !is_door(part),
        Aid::Nothing => entity.mode == Mode::DEAD || (part.declared.is_harmless && !part.declared.meets_only_the_guy),
        Aid::Wins | Aid::Checkpoint | Aid::Grant(_) => false,
        _ => true,
    }
}

/// Returns whether `part` is a solid that stays in place and waits for a key or for coins.
pub fn is_door(part: &Part) -> bool {
    let is_locked = part.declared.needs_tag.is_some() || part.declared.needs_coins > 0;
    is_locked && matches!(part.declared.range, Range::Within(range) if !moving_axes(part, range).any())
}

/// Returns for how many more ticks `entity` may change by itself, by the [`Horizon`] that its kind declares. An entity
/// with no such limit, or one that moves in a cycle, gives 0, since waiting would never settle it.
fn ticks_until_stable(entity: &Entity, state: &GameState) -> u32 {
    match (state.level().part(entity.id).declared.mode_horizon)(entity) {
        Horizon::Until(ticks) => ticks.saturating_sub(state.age(entity.since)),
        Horizon::Forever | Horizon::Repeats(_) => 0,
    }
}

/// Returns the cell in which the player stands, kept within the level.
pub fn player_cell(state: &GameState) -> IVec2 {
    state.guy().body().standing_cell().clamp(IVec2::ZERO, state.level().terrain().size() - 1)
}
