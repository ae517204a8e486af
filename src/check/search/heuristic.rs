//! Chooses what to head for: the target if there is a way to it, and otherwise the nearest thing that may open one.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHasher};

use super::crates::{self, Pushing};
use super::distances::DistanceField;
use super::graph::Graph;
use super::places::WaypointMap;
use crate::check::budget::Budget;
use crate::check::declared::pushable_solids;
use crate::check::options::Limit;
use crate::check::proof::Lock;
use crate::rules::{Area, Entity, GameState, Id, Mode, Part, Plate, Power, Solidity};

/// A step toward opening a lock is worth this many ticks, which is more than a walk across most levels.
const ERRAND: u64 = 1 << 16;
/// The distance of a guy whom the field doesn't know.
const LOST: u64 = 1 << 15;
/// Added while a crate isn't yet where it is needed, and for each tile that it has to go.
const UNPUSHED: u64 = 1 << 13;
const PUSH: u64 = 40;
/// Only so many crates, the nearest, are thought about.
const MOST_CRATES: usize = 6;

/// What he heads for at one point of his progress.
struct Plan<'a> {
    field: DistanceField<'a>,
    /// Ticks for what is left to do once he is there.
    then: u64,
}

pub struct Heuristic<'a> {
    pub places: &'a WaypointMap<'a>,
    budget: Budget<'a>,
    target: Vec<Area>,
    powers: Vec<(Id, Power)>,
    crates: Vec<Id>,
    /// By his progress. It is `None` if there was no time to make it.
    plans: FxHashMap<u64, Option<Plan<'a>>>,
    bytes: usize,
}

impl<'a> Heuristic<'a> {
    pub fn new(places: &'a WaypointMap, target: Vec<Area>, budget: Budget<'a>) -> Self {
        let level = places.prover.start.level();
        let granted = |part: &Part| Some((part.entity.id, part.granted_power()?));
        let (powers, crates) = (
            level.parts().iter().filter_map(granted).collect(),
            pushable_solids(level).map(|it| it.entity.id).collect(),
        );
        Self { places, budget, target, powers, crates, plans: FxHashMap::default(), bytes: places.bytes() }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// About how many ticks are left, and a number for his progress. With no target, every state is as good as another.
    pub fn distance(&mut self, state: &GameState) -> (u64, u64) {
        let (progress, errands) = self.progress(state);
        if self.target.is_empty() {
            return (0, progress);
        }
        if !self.plans.contains_key(&progress) {
            let plan = self.plan(state).ok();
            self.bytes += plan.as_ref().map_or(0, |plan| plan.field.bytes());
            self.plans.insert(progress, plan);
        }
        let ticks = |plan: &Plan| Some(plan.then + u64::from(plan.field.distance(state)?.ticks));
        (errands * ERRAND + self.plans[&progress].as_ref().and_then(ticks).unwrap_or(LOST), progress)
    }

    /// The square of the distance from `body` to the first of the target's places.
    pub fn straight_distance(&self, body: Area) -> u64 {
        self.target.first().map_or(0, |area| (area.centre() - body.centre()).as_i64vec2().length_squared() as u64)
    }

    /// A number for how he stands with locks, powers and crates; and how many errands are left.
    fn progress(&self, state: &GameState) -> (u64, u64) {
        let (mut progress, mut errands, start) = (FxHasher::default(), 0, self.places.prover.start);
        for lock in &self.places.prover.locks {
            let is_done = self.is_done(lock, state);
            is_done.hash(&mut progress);
            if !is_done {
                let is_stirred = |&&key: &&Id| state.entity(key).mode != start.entity(key).mode && !is_held(key, state);
                let stirred = lock
                    .keys()
                    .iter()
                    .filter(is_stirred)
                    .inspect(|&&key| (key, state.entity(key).mode).hash(&mut progress));
                errands += if stirred.count() > 0 { 1 } else { 2 };
            }
            if !is_done && lock.coins > 0 {
                state
                    .changed()
                    .filter(|it| state.level().part(it.id).is_coin)
                    .for_each(|coin| coin.id.hash(&mut progress));
                errands += lock.coins.saturating_sub(state.coins()) as u64;
            }
        }
        errands += 2 * self.missing_powers(state).inspect(|id| id.hash(&mut progress)).count() as u64;
        // One that is falling is on its way to the same place as another.
        let resting = |it: &Entity| (it.grounded || state.tick() == 0).then(|| crates::cell(it));
        self.crates.iter().for_each(|&id| resting(state.entity(id)).hash(&mut progress));
        (progress.finish(), errands)
    }

    /// Whether a lock will stay open when he walks away.
    fn is_done(&self, lock: &Lock, state: &GameState) -> bool {
        if !lock.shuts_again {
            let has_gone = |&door: &Id| state.entity(door).mode != self.places.prover.start.entity(door).mode;
            return lock.is_open(state)
                || lock.keys().iter().any(|&key| is_held(key, state)) && lock.doors.iter().any(has_gone);
        }
        let has_crate = |key: Id| self.crates(state).any(|it| it.body().overlaps(state.entity(key).body()));
        let stays =
            |&key: &Id| if is_held(key, state) { has_crate(key) } else { state.entity(key).mode == Mode::TAKEN };
        lock.keys().iter().any(stays) && state.coins() >= lock.coins
    }

    fn missing_powers(&self, state: &GameState) -> impl Iterator<Item = Id> {
        let had = state.moveset().power;
        self.powers.iter().filter(move |(_, power)| power.union(had) != had).map(|&(id, _)| id)
    }

    fn crates<'s>(&self, state: &'s GameState) -> impl Iterator<Item = &'s Entity> {
        self.crates.iter().map(|&id| state.entity(id)).filter(|it| it.solidity == Solidity::Solid)
    }

    fn plan(&self, state: &GameState) -> Result<Plan<'a>, Limit> {
        let (level, locks) = (state.level(), &self.places.prover.locks);
        let is_shut: Vec<bool> = locks.iter().map(|lock| !self.is_done(lock, state)).collect();
        let graph = Rc::new(Graph::new(self.places, state, &is_shut, self.budget)?);
        let is_honest = |field: &DistanceField| field.distance(state).is_some_and(|distance| !distance.cheats);
        let direct = DistanceField::new(&graph, &self.target, self.budget)?;
        if is_honest(&direct) {
            return Ok(Plan { field: direct, then: 0 });
        }

        let shut = || locks.iter().zip(&is_shut).filter(|(_, shut)| **shut).map(|(lock, _)| lock);
        let needs_crate = |lock: &Lock, key: Id| lock.shuts_again && is_held(key, state) && !self.crates.is_empty();
        let keys = shut().flat_map(|lock| lock.keys().iter().copied().filter(move |&key| !needs_crate(lock, key)));
        let wants_coins = shut().any(|lock| lock.coins > state.coins());
        let coins = level.parts().iter().filter(|part| wants_coins && part.is_coin).map(|part| part.entity.id);
        let wanted = keys
            .chain(coins)
            .chain(self.missing_powers(state))
            .filter(|&id| state.entity(id).mode != Mode::TAKEN || is_held(id, state));
        let errands: Vec<Area> = wanted.map(|id| (level.part(id).declared.errand)(state.entity(id))).collect();
        let errand = (!errands.is_empty()).then(|| DistanceField::new(&graph, &errands, self.budget)).transpose()?;
        if !errand.as_ref().is_some_and(is_honest) {
            let plates = shut().flat_map(Lock::keys).filter(|&&key| level.part(key).declared.plate.is_some());
            let plates: Vec<Area> = plates.map(|&key| state.entity(key).body()).collect();
            for pushing in self.useful_pushings(state, &plates, [Some(&direct), errand.as_ref()]) {
                let field = DistanceField::new(&graph, &[pushing.behind], self.budget)?;
                if is_honest(&field) {
                    return Ok(Plan { field, then: UNPUSHED + PUSH * u64::from(pushing.tiles) });
                }
            }
        }
        let rank = |field: &DistanceField| field.distance(state).map(std::cmp::Reverse);
        let field = errand.filter(|errand| rank(errand) > rank(&direct)).unwrap_or(direct);
        Ok(Plan { then: if self.crates.is_empty() || is_honest(&field) { 0 } else { 2 * UNPUSHED }, field })
    }

    /// For each crate near him, the shortest way to push it on to one of `plates`, or else to where a jump from its top
    /// leads honestly on in one of `fields`.
    fn useful_pushings(&self, state: &GameState, plates: &[Area], fields: [Option<&DistanceField>; 2]) -> Vec<Pushing> {
        let held: Vec<Area> = self
            .places
            .prover
            .locks
            .iter()
            .flat_map(Lock::keys)
            .filter(|&&key| is_held(key, state))
            .map(|&key| state.entity(key).body())
            .collect();
        let mut crates: Vec<&Entity> = self.crates(state).collect();
        crates.sort_by_key(|it| (it.position - state.guy().position).abs().element_sum());
        let presses = |pushing: &&Pushing| plates.iter().any(|plate| plate.overlaps(pushing.end));
        let lifts = |pushing: &&Pushing| {
            let on_top = pushing.end.moved(IVec2::NEG_Y * pushing.end.size().y).standing(state.guy().size);
            fields.iter().flatten().any(|field| field.with_a_jump(on_top).is_some_and(|distance| !distance.cheats))
        };
        let useful = |it: &&Entity| {
            let (pushings, is_needed) =
                (crates::pushings(it, state), held.iter().any(|plate| plate.overlaps(it.body())));
            let pressing = pushings.iter().find(presses).map(|pushing| (is_needed, false, *pushing));
            pressing.or_else(|| pushings.iter().find(lifts).map(|pushing| (is_needed, true, *pushing)))
        };
        let mut found: Vec<_> = crates.iter().take(MOST_CRATES).filter_map(useful).collect();
        found.sort_by_key(|&(is_needed, only_lifts, pushing)| (is_needed, only_lifts, pushing.tiles));
        found.into_iter().map(|(.., pushing)| pushing).collect()
    }
}

fn is_held(key: Id, state: &GameState) -> bool {
    state.level().part(key).declared.plate == Some(Plate::Held)
}
