//! The search's heuristic: an estimate of how many ticks the player is from the target.
//!
//! # How it works
//!
//! 1. A state's *progress* is which locks are open, which powers are taken, and where the crates are.
//! 2. For each progress that the search meets, a [`Plan`] says what to head for. That is the target if the navigation
//!    graph has a real way to it. Otherwise it is the nearest *errand* (a key, a coin or a power), or else a crate to
//!    push.
//! 3. The estimate is the distance to that place, plus a large amount for each errand that is left. So a state that has
//!    done an errand always looks better than one that hasn't.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHasher};

use super::crates::{self, CratePush};
use super::distances::DistanceField;
use super::graph::Layout;
use super::waypoints::WaypointMap;
use crate::check::budget::Budget;
use crate::check::declared::pushable_solids;
use crate::check::options::Limit;
use crate::check::proof::Lock;
use crate::check::target::Target;
use crate::rules::{Area, Entity, GameState, Id, Mode, Part, Plate, Power, Solidity};

/// Each step of an errand that is left counts as this many ticks, which is more than a walk across most levels.
const TICKS_PER_ERRAND_STEP: u64 = 1 << 16;
/// The estimate for a player who is somewhere that the distance field doesn't cover.
const TICKS_WHEN_LOST: u64 = 1 << 15;
/// Added to the estimate while a crate isn't yet where it is needed.
const TICKS_FOR_UNPUSHED_CRATE: u64 = 1 << 13;
/// Added to the estimate for each tile that the crate still has to be pushed.
const TICKS_PER_TILE_PUSHED: u64 = 40;
/// Only this many crates, the nearest to the player, are considered for pushing.
const MAX_CRATES_CONSIDERED: usize = 6;

/// What the player should head for at one point of their progress.
struct Plan {
    field: Arc<DistanceField>,
    /// The estimated ticks for what is left to do after arriving.
    ticks_afterwards: u64,
}

/// How far a state has got with the level's locks, powers and crates.
struct ErrandProgress {
    /// Equal for states that have got equally far.
    hash: u64,
    /// Two for each lock or power that is left, or one for a lock that is under way, and one for each missing coin.
    steps_left: u64,
}

/// The heuristic's estimate for one state.
pub struct HeuristicEstimate {
    /// About how many ticks are left to the target.
    pub ticks: u64,
    /// A hash of which locks are open, which powers are taken, and where the crates are.
    pub progress: u64,
}

/// A push that gets a crate somewhere useful.
struct UsefulPush {
    push: CratePush,
    /// Whether the crate is holding a switch down, which the push would release.
    releases_a_switch: bool,
    /// Whether the push only makes a step to jump from, and presses no switch.
    is_only_a_step: bool,
}

/// Estimates how far states are from a target, and caches a plan for each progress that it meets.
pub struct Heuristic<'a> {
    pub waypoints: &'a WaypointMap<'a>,
    budget: Budget<'a>,
    target_areas: Vec<Area>,
    /// Each entity that grants a power, with that power.
    power_pickups: Vec<(Id, Power)>,
    crates: Vec<Id>,
    /// The plan for each hash of progress. It is `None` if the budget ran out while it was being made.
    plans: FxHashMap<u64, Option<Plan>>,
    bytes: usize,
}

impl<'a> Heuristic<'a> {
    /// Makes a heuristic that leads to the nearest of `target_areas`.
    pub fn new(waypoints: &'a WaypointMap, target_areas: Vec<Area>, budget: Budget<'a>) -> Self {
        let level = waypoints.prover.start.level();
        let parts = level.parts().iter();
        Self {
            waypoints,
            budget,
            target_areas,
            power_pickups: parts.filter_map(|part| Some((part.entity.id, part.granted_power()?))).collect(),
            crates: pushable_solids(level).map(|part| part.entity.id).collect(),
            plans: FxHashMap::default(),
            bytes: waypoints.bytes(),
        }
    }

    /// Returns about how much memory the waypoints and the cached plans take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Estimates how many ticks `state` is from the target, so that the search can try the nearest states first. With
    /// no target, every state is 0 ticks away.
    ///
    /// What to head for depends on the state's *progress*: which doors are open, which powers are taken and where the
    /// crates are. A plan is made and cached for each new progress. Each key, coin or power that is left adds a large
    /// amount, so that fetching one always looks like a gain.
    pub fn estimate(&mut self, state: &GameState) -> HeuristicEstimate {
        let progress = self.progress(state);
        if self.target_areas.is_empty() {
            return HeuristicEstimate { ticks: 0, progress: progress.hash };
        }
        if !self.plans.contains_key(&progress.hash) {
            let plan = self.make_plan(state).ok();
            self.bytes += plan.as_ref().map_or(0, |plan| plan.field.bytes());
            self.plans.insert(progress.hash, plan);
        }
        let mut ticks = TICKS_WHEN_LOST;
        if let Some(plan) = &self.plans[&progress.hash]
            && let Some(distance) = plan.field.distance(self.waypoints, state)
        {
            ticks = u64::from(distance.ticks) + plan.ticks_afterwards;
        }
        HeuristicEstimate { ticks: ticks + progress.steps_left * TICKS_PER_ERRAND_STEP, progress: progress.hash }
    }

    /// Returns the square of the straight-line distance from `body` to the target's first area, or 0 if there is no
    /// target.
    pub fn squared_distance_to_target(&self, body: Area) -> u64 {
        self.target_areas.first().map_or(0, |area| (area.centre() - body.centre()).as_i64vec2().length_squared() as u64)
    }

    /// Measures how far `state` has got with the level's doors, power pickups and crates. Returns a hash that is equal
    /// for states that have got equally far, and a rough count of the keys, coins and powers that are left to fetch.
    fn progress(&self, state: &GameState) -> ErrandProgress {
        let prover = self.waypoints.prover;
        let mut hasher = FxHasher::default();
        let mut steps_left = 0;
        for lock in &prover.locks {
            let is_open = self.stays_open(lock, state);
            is_open.hash(&mut hasher);
            if is_open {
                continue;
            }
            // A key that has changed but isn't taken yet, such as fireflies that follow the player, is half the errand.
            let mut is_under_way = false;
            // A boss is beaten in several steps, which its table counts.
            if let Some(steps) = lock.keys().iter().filter_map(|&key| steps_to_trigger(key, state)).min() {
                steps.hash(&mut hasher);
                steps_left += u64::from(steps);
            }
            for &key in lock.keys() {
                let mode = state.entity(key).mode;
                if mode != prover.start.entity(key).mode && !is_held_switch(key, state) {
                    (key, mode).hash(&mut hasher);
                    is_under_way = true;
                }
            }
            steps_left += if is_under_way { 1 } else { 2 };
            if lock.coins > 0 {
                for coin in state.changed().filter(|entity| state.level().part(entity.id).is_coin) {
                    coin.id.hash(&mut hasher);
                }
                steps_left += lock.coins.saturating_sub(state.coins()) as u64;
            }
        }
        for pickup in self.missing_powers(state) {
            pickup.hash(&mut hasher);
            steps_left += 2;
        }
        for &id in &self.crates {
            // A falling crate's cell is left out, because it is only on its way to the same place as in other states.
            let entity = state.entity(id);
            let resting_cell = (entity.grounded || state.tick() == 0).then(|| crates::nearest_cell(entity));
            resting_cell.hash(&mut hasher);
        }
        ErrandProgress { hash: hasher.finish(), steps_left }
    }

    /// Returns whether `lock` is open in `state`, and will stay open when the player walks away.
    fn stays_open(&self, lock: &Lock, state: &GameState) -> bool {
        if !lock.shuts_again {
            // A held switch is released again, so only its door shows that it has been pressed.
            let has_held_switch = || lock.keys().iter().any(|&key| is_held_switch(key, state));
            let has_opened = |&door: &Id| state.entity(door).mode != self.waypoints.prover.start.entity(door).mode;
            return lock.is_open(state) || (has_held_switch() && lock.doors.iter().any(has_opened));
        }
        let stays_on = |&key: &Id| {
            if is_held_switch(key, state) {
                self.solid_crates(state).any(|entity| entity.body().overlaps(state.entity(key).body()))
            } else {
                state.entity(key).mode == Mode::TAKEN
            }
        };
        lock.keys().iter().any(stays_on) && state.coins() >= lock.coins
    }

    /// Returns the pickups that would give the player a power that they don't have in `state`.
    fn missing_powers(&self, state: &GameState) -> impl Iterator<Item = Id> {
        let owned = state.moveset().power;
        self.power_pickups.iter().filter(move |(_, power)| power.union(owned) != owned).map(|&(id, _)| id)
    }

    /// Returns the crates that are solid in `state`, which leaves out any that have been destroyed.
    fn solid_crates<'s>(&self, state: &'s GameState) -> impl Iterator<Item = &'s Entity> {
        self.crates.iter().map(|&id| state.entity(id)).filter(|entity| entity.solidity == Solidity::Solid)
    }

    /// Decides what the player should head for from `state`, and builds the distance field that leads there.
    ///
    /// 1. Head for the target, if the navigation graph has a real way to it.
    /// 2. If there is no real way to an errand either, head for a crate that is worth pushing and can be reached.
    /// 3. Otherwise head for the nearest errand or for the target, whichever looks nearer.
    ///
    /// An errand is a key, a coin or a power to fetch. A real way is one that needs no move which the graph thinks
    /// impossible.
    fn make_plan(&self, state: &GameState) -> Result<Plan, Limit> {
        let locks = &self.waypoints.prover.locks;
        let is_shut: Vec<bool> = locks.iter().map(|lock| !self.stays_open(lock, state)).collect();
        let layout = Layout::new(self.waypoints, state, is_shut.clone());
        let field_toward = |targets: &[Area]| self.waypoints.distance_field(&layout, targets, self.budget);
        let has_real_way =
            |field: &DistanceField| field.distance(self.waypoints, state).is_some_and(|distance| !distance.cheats);
        let open_targets = self.waypoints.prover.unlocked_areas(&self.target_areas, Target::Win, &is_shut);
        let is_locked = open_targets.is_empty();
        let to_target = field_toward(if is_locked { &self.target_areas } else { &open_targets })?;
        if has_real_way(&to_target) && !is_locked {
            return Ok(Plan { field: to_target, ticks_afterwards: 0 });
        }

        let shut_locks: Vec<&Lock> =
            locks.iter().zip(&is_shut).filter(|(_, is_shut)| **is_shut).map(|(lock, _)| lock).collect();
        let errand_areas = self.errand_areas(state, &shut_locks);
        let to_errand = if errand_areas.is_empty() { None } else { Some(field_toward(&errand_areas)?) };
        if !to_errand.as_deref().is_some_and(has_real_way) {
            let fields: Vec<&DistanceField> = std::iter::once(&*to_target).chain(to_errand.as_deref()).collect();
            for UsefulPush { push, .. } in self.useful_pushes(state, &shut_locks, &fields) {
                let to_crate = field_toward(&[push.player_start])?;
                if has_real_way(&to_crate) {
                    let ticks_afterwards = TICKS_FOR_UNPUSHED_CRATE + TICKS_PER_TILE_PUSHED * u64::from(push.tiles);
                    return Ok(Plan { field: to_crate, ticks_afterwards });
                }
            }
        }

        // A shorter distance is better, and any distance is better than none.
        let merit = |field: &DistanceField| field.distance(self.waypoints, state).map(Reverse);
        let field = match to_errand {
            Some(to_errand) if is_locked || merit(&to_errand) > merit(&to_target) => to_errand,
            _ => to_target,
        };
        // With no way on and no useful push, the crates have probably been pushed somewhere wrong.
        let are_crates_misplaced = !self.crates.is_empty() && !has_real_way(&field);
        Ok(Plan { field, ticks_afterwards: if are_crates_misplaced { 2 * TICKS_FOR_UNPUSHED_CRATE } else { 0 } })
    }

    /// Returns the places to go to for each thing that is still to be fetched in `state`: the keys and coins that the
    /// doors of `shut_locks` need, and the pickups of missing powers. A switch that a crate must hold down is left out,
    /// since it is the crate that must go there.
    fn errand_areas(&self, state: &GameState, shut_locks: &[&Lock]) -> Vec<Area> {
        let level = state.level();
        let mut wanted: Vec<Id> = Vec::new();
        for lock in shut_locks {
            let needs_a_crate = |key: Id| lock.shuts_again && is_held_switch(key, state) && !self.crates.is_empty();
            wanted.extend(lock.keys().iter().filter(|&&key| !needs_a_crate(key)));
        }
        if shut_locks.iter().any(|lock| lock.coins > state.coins()) {
            wanted.extend(level.parts().iter().filter(|part| part.is_coin).map(|part| part.entity.id));
        }
        wanted.extend(self.missing_powers(state));
        wanted.retain(|&id| state.entity(id).mode != Mode::TAKEN || is_held_switch(id, state));
        let place_of = |part: &Part| match part.declared.is_controlled && !part.is_coin {
            true => state.entity(part.owner).body().grown(IVec2::ONE),
            false => (part.declared.errand)(state.entity(part.entity.id)),
        };
        wanted.into_iter().map(|id| place_of(level.part(id))).collect()
    }

    /// Finds a worthwhile push for each crate near the player, with the best first.
    ///
    /// It looks for the shortest push on to a switch that opens one of `shut_locks`. Failing that, it looks for the
    /// shortest push that makes the crate a useful step. That is a place where one of the distance maps `fields` shows
    /// a way on from a jump off the crate, with no impossible move in it.
    fn useful_pushes(&self, state: &GameState, shut_locks: &[&Lock], fields: &[&DistanceField]) -> Vec<UsefulPush> {
        let body_of = |&key: &Id| state.entity(key).body();
        let is_switch = |key: &&Id| state.level().part(**key).declared.plate.is_some();
        let switches_to_press: Vec<Area> =
            shut_locks.iter().flat_map(|lock| lock.keys()).filter(is_switch).map(body_of).collect();
        let all_keys = self.waypoints.prover.locks.iter().flat_map(Lock::keys);
        let held_switches: Vec<Area> = all_keys.filter(|&&key| is_held_switch(key, state)).map(body_of).collect();

        let presses_a_switch =
            |push: &&CratePush| switches_to_press.iter().any(|switch| switch.overlaps(push.destination));
        let makes_a_step = |push: &&CratePush| {
            let above_crate = push.destination.moved(IVec2::NEG_Y * push.destination.size().y);
            let player_on_top = above_crate.standing(state.guy().size);
            fields.iter().any(|field| {
                field.distance_by_jumping_from(self.waypoints, player_on_top).is_some_and(|distance| !distance.cheats)
            })
        };

        let mut nearest_crates: Vec<&Entity> = self.solid_crates(state).collect();
        nearest_crates.sort_by_key(|entity| (entity.position - state.guy().position).abs().element_sum());
        nearest_crates.truncate(MAX_CRATES_CONSIDERED);
        let mut useful = Vec::new();
        for entity in nearest_crates {
            let pushes = crates::possible_pushes(entity, state);
            let releases_a_switch = held_switches.iter().any(|switch| switch.overlaps(entity.body()));
            if let Some(&push) = pushes.iter().find(presses_a_switch) {
                useful.push(UsefulPush { push, releases_a_switch, is_only_a_step: false });
            } else if let Some(&push) = pushes.iter().find(makes_a_step) {
                useful.push(UsefulPush { push, releases_a_switch, is_only_a_step: true });
            }
        }
        useful.sort_by_key(|useful| (useful.releases_a_switch, useful.is_only_a_step, useful.push.tiles));
        useful
    }
}

/// Returns whether the entity `key` is a switch that is on only while something rests on it.
fn is_held_switch(key: Id, state: &GameState) -> bool {
    state.level().part(key).declared.plate == Some(Plate::Held)
}

/// Returns how many more times the player must act on the owner of `key` before that triggers it, if that is known.
fn steps_to_trigger(key: Id, state: &GameState) -> Option<u32> {
    let part = state.level().part(key);
    let mode = state.entity(part.owner).mode;
    part.declared.steps_to_trigger.iter().find(|&&(listed, _)| listed == mode).map(|&(_, steps)| steps)
}
