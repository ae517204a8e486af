//! Summarises how the player has changed the level: keys taken, crates pushed, enemies stomped, blocks crumbled.
//!
//! Along with the player's position, these changes decide where the player can go next. They are worked out from the
//! parts' declarations alone, so they cover users' kinds too.

use std::hash::{BuildHasher, Hash, Hasher};

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::check::declared::pushable_solids;
use crate::check::proof::Prover;
use crate::rules::{Area, Entity, GameState, Horizon, Id, Part, Phase, TILE};

/// A changed entity within this distance of the player counts as part of the player's situation.
const NEARBY_DISTANCE: IVec2 = IVec2::splat(4 * TILE);

/// Computes hashes of the player's progress through one level, so that states can be compared by it.
pub struct ProgressHasher {
    /// The keys and switches, and the doors that can shut again.
    lock_entities: Vec<Id>,
    pub crates: Vec<Id>,
    /// The numbers of coins that doors ask for.
    coin_prices: Vec<usize>,
}

impl ProgressHasher {
    /// Lists the entities and the coin counts that matter to progress in the level of `prover`.
    pub fn new(prover: &Prover) -> Self {
        let level = prover.start.level();
        let affects_a_lock = |part: &&Part| part.tag.is_some() || part.declared.shuts_again;
        Self {
            lock_entities: level.parts().iter().filter(affects_a_lock).map(|part| part.entity.id).collect(),
            crates: pushable_solids(level).map(|part| part.entity.id).collect(),
            coin_prices: prover.locks.iter().map(|lock| lock.coins).filter(|&coins| coins > 0).collect(),
        }
    }

    /// Hashes the player's powers and everything that opens doors: keys, switches, and having enough coins.
    ///
    /// Two states with the same hash count as equally far through the level, wherever the player is.
    pub fn progress_hash(&self, state: &GameState) -> u64 {
        let mut hasher = FxHasher::default();
        state.moveset().power.hash(&mut hasher);
        for &id in &self.lock_entities {
            state.entity(id).mode.hash(&mut hasher);
        }
        for &price in &self.coin_prices {
            (state.coins() >= price).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Hashes the player's progress together with the positions of all the crates that have been moved.
    pub fn world_hash(&self, state: &GameState) -> u64 {
        self.hash_with_crates_in(state, state.level().terrain().bounds())
    }

    /// Hashes the player's progress together with the positions of the moved crates that are near the player.
    pub fn nearby_world_hash(&self, state: &GameState) -> u64 {
        self.hash_with_crates_in(state, area_near_player(state))
    }

    /// Hashes the player's progress together with the cell of each moved crate that overlaps `area`.
    fn hash_with_crates_in(&self, state: &GameState, area: Area) -> u64 {
        let mut hasher = FxHasher::default();
        self.progress_hash(state).hash(&mut hasher);
        for &id in &self.crates {
            let entity = state.entity(id);
            let has_moved = entity.position != state.level().part(id).entity.position;
            if has_moved && entity.body().overlaps(area) {
                // A crate that is flush against a wall can't be pushed back, so that differs from being nearly there.
                let is_on_grid_line = entity.position.x % TILE == 0;
                (id, entity.mode, entity.position / TILE, is_on_grid_line).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

/// Returns the cell in which the player stands.
pub fn player_cell(state: &GameState) -> IVec2 {
    state.guy().body().standing_cell()
}

/// Returns the box around the player within which a changed entity counts as nearby.
pub fn area_near_player(state: &GameState) -> Area {
    state.guy().body().grown(NEARBY_DISTANCE)
}

/// Returns the entities near the player that have changed and won't change back, such as a stomped enemy.
pub fn nearby_permanent_changes(state: &GameState) -> impl Iterator<Item = &Entity> {
    nearby_changes(state).filter(|entity| ticks_until_stable(entity, state) == 0)
}

/// Hashes what the player has used up, such as stomped enemies, so that states can be compared by it. The result is 0
/// if nothing has changed.
///
/// It covers the permanent changes near the player, and any change to the `watched` entities, however far away.
pub fn permanent_changes_hash(state: &GameState, watched: &[Id]) -> u64 {
    let unwatched = nearby_permanent_changes(state).filter(|entity| !watched.contains(&entity.id));
    let mut hash = 0;
    for entity in unwatched.chain(changed_among(state, watched)) {
        // XOR gives the same result in any order.
        hash ^= FxBuildHasher.hash_one((entity.id, entity.mode));
    }
    hash
}

/// Hashes which entities near the player have changed, permanently or not. The result is 0 if none has.
pub fn nearby_changes_hash(state: &GameState) -> u64 {
    nearby_changes(state).fold(0, |hash, entity| hash ^ FxBuildHasher.hash_one(entity.id))
}

/// Returns those of the entities `ids` that have left their starting mode. A mode is what an entity is doing: an enemy
/// goes from "walk" to "stomped", for example.
pub fn changed_among<'a>(state: &'a GameState, ids: &[Id]) -> impl Iterator<Item = &'a Entity> {
    ids.iter().map(|&id| state.entity(id)).filter(|entity| entity.mode != state.level().part(entity.id).entity.mode)
}

/// Returns how many ticks must pass before every temporary change is over, such as a crumbled block growing back.
pub fn ticks_until_settled(state: &GameState) -> u32 {
    changed_entities(state).map(|entity| ticks_until_stable(entity, state)).max().unwrap_or(0)
}

/// Returns the entities near the player that have changed, permanently or not.
fn nearby_changes(state: &GameState) -> impl Iterator<Item = &Entity> {
    let nearby = area_near_player(state);
    changed_entities(state).filter(move |entity| entity.body().overlaps(nearby))
}

/// Returns the entities that have left their starting mode, such as a block that has crumbled or an enemy that has been
/// stomped.
///
/// It leaves out the player, and bystanders, which are entities whose state can't affect a win. It also leaves out
/// keys, doors and the like, which `ProgressHasher` tracks instead.
fn changed_entities(state: &GameState) -> impl Iterator<Item = &Entity> {
    state.active().iter().filter(|entity| {
        let part = state.level().part(entity.id);
        entity.mode != part.entity.mode
            && part.phase != Phase::Guy
            && !part.declared.is_bystander
            && part.tag.is_none()
            && !part.may_outlast_death()
    })
}

/// Returns for how many more ticks `entity` may change by itself. For a crumbled block, that covers the time until it
/// grows back.
///
/// This is read from the `Horizon` that its kind declares: the number of ticks after which more time in the same mode
/// makes no difference. An entity with no such limit, or one that moves in a cycle, gives 0, since waiting would never
/// settle it.
fn ticks_until_stable(entity: &Entity, state: &GameState) -> u32 {
    match (state.level().part(entity.id).declared.mode_horizon)(entity) {
        Horizon::Until(ticks) => ticks.saturating_sub(state.age(entity.since)),
        Horizon::Forever | Horizon::Repeats(_) => 0,
    }
}
