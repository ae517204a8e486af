//! Everything that a bound says of real play, in a form that can be checked at each tick.
//!
//! A verdict rests only on the target being outside the bound. But the bound is built from all these other claims, so a
//! hole in any of them is a false verdict in some other level.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flight::MovementLimits;
use super::flood::launch_from_tiles;
use super::launches::Launch;
use super::speed::SpeedLimit;
use super::{Prover, ReachableSet};
use crate::check::declared::is_solid;
use crate::rules::{Aid, Area, Buttons, GameState, Guy, Id, Mode, Range, Scene, Status, cell_of};

/// A part of a proof that real play can contradict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// The player never gets to the target.
    Target,
    /// The player is never in a cell that is ruled out.
    Place,
    /// The player never moves further in a tick, or rises faster, than everything nearby can make them.
    Speed,
    /// Wherever the player stands, or is lifted by the ground, the proof begins a flight that is as good as theirs.
    Footing,
    /// A warp puts the player only where the proof has its exit.
    Exit,
    /// Nothing can kill the player.
    Survival,
    /// The player never gets a power that is out of reach.
    Power,
    /// A solid of this kind stays shut, or an entity of this kind is never set off.
    Unchanged(&'static str),
    /// An entity of this kind, which walks or is pushed, never leaves the cells that were worked out for it.
    Range(&'static str),
}

/// A claim that is false, and the cell where that shows.
pub type Refutation = (Claim, IVec2);

pub struct Claims<'a> {
    proof: &'a Prover<'a>,
    bound: &'a ReachableSet,
    envelope: MovementLimits,
    speed: SpeedLimit<'a>,
    /// The speed limit in each cell that has been asked about.
    steps: FxHashMap<IVec2, IVec2>,
    /// The cells that have been found to be within the bound.
    allowed: FxHashSet<IVec2>,
    shut_doors: Vec<Id>,
    crate_cells: FxHashSet<IVec2>,
    walker_cells: FxHashSet<IVec2>,
}

impl<'a> Claims<'a> {
    /// Returns `None` for a bound that claims nothing.
    pub fn new(proof: &'a Prover<'a>, bound: &'a ReachableSet) -> Option<Self> {
        if bound.is_whole_level {
            return None;
        }
        let level = proof.start.level();
        let envelope = MovementLimits::new(level, bound.power, &proof.shut_doors(&bound.shut_locks)).ok()?;
        let mut shut_doors = Vec::new();
        for (lock, &is_shut) in proof.locks.iter().zip(&bound.shut_locks) {
            // One that shuts again may open for as long as the player is too far off to get through it.
            if is_shut && !lock.shuts_again {
                shut_doors.extend(&lock.doors);
            }
        }
        let walker_areas = proof.roamers.walkers.iter().flat_map(|(_, areas)| areas);
        Some(Self {
            proof,
            bound,
            speed: SpeedLimit::new(level, &envelope, &proof.roamers),
            envelope,
            steps: FxHashMap::default(),
            allowed: FxHashSet::default(),
            shut_doors,
            crate_cells: proof.roamers.crates(bound.pushes_crates).iter().flat_map(|area| area.cells()).collect(),
            walker_cells: walker_areas.flat_map(|area| area.cells()).collect(),
        })
    }

    /// Checks one tick of a run from the proof's start.
    pub fn check_tick(&mut self, before: &GameState, after: &GameState) -> Result<(), Refutation> {
        let cell = after.guy().body().standing_cell();
        if before.status() == Status::Playing && !self.keeps_to_the_speed_limit(after) {
            return Err((Claim::Speed, cell));
        }
        self.check_entities(after)?;
        if let Some(arrival) =
            Scene::new(after, Buttons::NONE).guy_warp_destination().filter(|_| after.guy().is_playing())
            && !self.bound.launches.warps.iter().any(|warp| warp.exit.overlaps(arrival))
        {
            return Err((Claim::Exit, arrival.standing_cell()));
        }
        if before.status() == Status::Playing && after.status() == Status::Playing && !self.has_a_launch_for(after) {
            return Err((Claim::Footing, cell));
        }
        if after.status() == Status::Dead && !self.bound.may_die {
            return Err((Claim::Survival, cell));
        }
        if after.moveset().power.union(self.bound.power) != self.bound.power {
            return Err((Claim::Power, cell));
        }
        for cell in after.guy_swept_area().cells() {
            if after.guy_touches(Area::of_cell(cell)) {
                self.check_cell(cell)?;
            }
        }
        Ok(())
    }

    /// Checks a cell that the player's body has been in.
    pub fn check_cell(&mut self, cell: IVec2) -> Result<(), Refutation> {
        let grid = &self.proof.grid;
        if grid.terrain.has_cell(cell) && !self.allowed.contains(&cell) {
            if !self.bound.touches(grid, Area::of_cell(cell)) {
                return Err((Claim::Place, cell));
            }
            self.allowed.insert(cell);
        }
        Ok(())
    }

    fn keeps_to_the_speed_limit(&mut self, after: &GameState) -> bool {
        let guy = after.guy();
        let cell = cell_of(guy.position);
        let step = *self.steps.entry(cell).or_insert_with(|| self.speed.step_near(Area::of_cell(cell)));
        let swept = after.guy_swept_area().union(guy.body().moved(-guy.moved));
        -guy.velocity.y <= self.speed.rise && (swept.size() - guy.size).cmple(step).all()
    }

    /// Returns false if the ground holds the player, and the flights that the proof begins there fall short of theirs.
    fn has_a_launch_for(&self, state: &GameState) -> bool {
        let guy = state.guy();
        let body = guy.body();
        let is_lifted = guy.velocity.y < 0 && guy.moved.y < guy.velocity.y;
        // A player who has just respawned on a steep slope is marked as grounded, but can't jump from it.
        let is_held_by_ground = (guy.grounded || is_lifted) && Scene::new(state, Buttons::NONE).is_supported(body);
        if !is_held_by_ground {
            return true;
        }
        let grid = &self.proof.grid;
        // A move that began in this very tick, such as a knock-back, is allowed for by its own rule.
        let is_new_move = state.age(guy.since) == 0;
        let is_thrown = guy.mode == Mode::THROWN;
        let has_drift = guy.memo[Guy::INHERITED_SPEED_MEMO] != 0;
        let is_good_enough = |Launch { feet, start }: Launch| {
            let keeps_speed = start.upward_speed >= -guy.velocity.y
                && (start.may_drift || !has_drift)
                && (start.may_be_mid_move || !is_thrown);
            feet <= body.max.y && (keeps_speed || is_new_move)
        };
        grid.with_feet(body, body.max.y, body.max.y).any(|spot| {
            launch_from_tiles(grid, &self.envelope, spot).is_some_and(is_good_enough)
                || self.bound.launches.at(spot).is_some_and(is_good_enough)
        })
    }

    fn check_entities(&self, state: &GameState) -> Result<(), Refutation> {
        let start = self.proof.start;
        let level = start.level();
        let changed = |id: Id| Err((Claim::Unchanged(level.part(id).kind), start.entity(id).body().standing_cell()));
        for &door in &self.shut_doors {
            let (now, at_first) = (state.entity(door), start.entity(door));
            if now.solidity != at_first.solidity || now.position != at_first.position {
                return changed(door);
            }
        }
        if let Some(sleeper) = state.changed().find(|entity| !self.proof.may_stir(entity.id, self.bound)) {
            return changed(sleeper.id);
        }
        for entity in state.active().iter().filter(|entity| entity.moved != IVec2::ZERO) {
            let part = level.part(entity.id);
            let range = match (part.declared.range, part.declared.aid) {
                (Range::Pushed, _) if is_solid(part) => &self.crate_cells,
                (Range::Walks, Aid::Lift(_)) => &self.walker_cells,
                _ => continue,
            };
            let is_outside = |cell: &IVec2| level.terrain().has_cell(*cell) && !range.contains(cell);
            if let Some(cell) = entity.body().cells().find(is_outside) {
                return Err((Claim::Range(part.kind), cell));
            }
        }
        Ok(())
    }
}
