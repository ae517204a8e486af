//! What of a state, besides the guy's place, decides where he can go from it. Only declarations are asked.

use std::hash::{BuildHasher, Hash, Hasher};

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::check::declared::pushable_solids;
use crate::check::proof::Prover;
use crate::rules::{Area, Entity, GameState, Horizon, Id, Part, Phase, TILE};

/// How far off something that has changed still counts as part of where he is.
const NEAR: IVec2 = IVec2::splat(4 * TILE);

pub struct Reader {
    /// What opens a lock, and the doors that may shut again.
    tagged: Vec<Id>,
    pub crates: Vec<Id>,
    /// The counts of coins that open something.
    prices: Vec<usize>,
}

impl Reader {
    pub fn new(proof: &Prover) -> Self {
        let level = proof.start.level();
        let is_of_a_lock = |part: &&Part| part.tag.is_some() || part.declared.shuts_again;
        Self {
            tagged: level.parts().iter().filter(is_of_a_lock).map(|part| part.entity.id).collect(),
            crates: pushable_solids(level).map(|part| part.entity.id).collect(),
            prices: proof.locks.iter().map(|lock| lock.coins).filter(|&coins| coins > 0).collect(),
        }
    }

    /// His powers, and what he has that opens locks.
    pub fn progress(&self, state: &GameState) -> u64 {
        let mut key = FxHasher::default();
        state.moveset().power.hash(&mut key);
        self.tagged.iter().for_each(|&id| state.entity(id).mode.hash(&mut key));
        self.prices.iter().for_each(|&price| (state.coins() >= price).hash(&mut key));
        key.finish()
    }

    /// That, and where each crate is that is `within` a box.
    pub fn world(&self, state: &GameState, within: Area) -> u64 {
        let mut key = FxHasher::default();
        self.progress(state).hash(&mut key);
        for it in self.crates.iter().map(|&id| state.entity(id)).filter(|it| it.body().overlaps(within)) {
            // Against a wall is not the same as nearly so.
            let is_placed = it.position == state.level().part(it.id).entity.position;
            (!is_placed)
                .then(|| (it.id, it.mode, it.position / TILE, it.position.x % TILE == 0))
                .into_iter()
                .for_each(|it| it.hash(&mut key));
        }
        key.finish()
    }
}

/// What is near him and has changed for good, such as an enemy that was stomped.
pub fn scarred(state: &GameState) -> impl Iterator<Item = &Entity> {
    changed(state).filter(|it| it.body().overlaps(near(state)) && ticks_left(it, state) == 0)
}

/// A number for that and for those of `helps` that have changed, wherever they are; or 0.
pub fn scars(state: &GameState, helps: &[Id]) -> u64 {
    let others = scarred(state).filter(|it| !helps.contains(&it.id));
    others.chain(spent(state, helps)).fold(0, |all, it| all ^ FxBuildHasher.hash_one((it.id, it.mode)))
}

pub fn spent<'a>(state: &'a GameState, helps: &[Id]) -> impl Iterator<Item = &'a Entity> {
    helps.iter().map(|&id| state.entity(id)).filter(|it| it.mode != state.level().part(it.id).entity.mode)
}

pub fn near(state: &GameState) -> Area {
    state.guy().body().grown(NEAR)
}

/// A number for what is near him and has changed, for good or not.
pub fn stirred(state: &GameState) -> u64 {
    changed(state).filter(|it| it.body().overlaps(near(state))).fold(0, |all, it| all ^ FxBuildHasher.hash_one(it.id))
}

/// Entities that matter, that open or wait for no lock, and whose mode isn't the one that they were placed in.
fn changed(state: &GameState) -> impl Iterator<Item = &Entity> {
    state.active().iter().filter(|it| {
        let part = state.level().part(it.id);
        it.mode != part.entity.mode
            && part.phase != Phase::Guy
            && !part.declared.is_bystander
            && part.tag.is_none()
            && !part.may_outlast_death()
    })
}

/// For how long it may yet change by itself.
fn ticks_left(it: &Entity, state: &GameState) -> u32 {
    match (state.level().part(it.id).declared.mode_horizon)(it) {
        Horizon::Until(ticks) => ticks.saturating_sub(state.age(it.since)),
        Horizon::Forever | Horizon::Repeats(_) => 0,
    }
}

/// How long until all that has crumbled, or the like, is over.
pub fn unrest(state: &GameState) -> u32 {
    changed(state).map(|it| ticks_left(it, state)).max().unwrap_or(0)
}
