//! Everything that a proof says about real play, in a form that can be checked at each tick.
//!
//! A verdict needs only the target to be outside the reachable set. But the set is built on all the other claims, so a
//! hole in any of them would be a false verdict in some other level. Checking them all finds such holes much sooner.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flight::MovementLimits;
use super::speed::SpeedLimit;
use super::take_offs::{TakeOffPoint, take_off_from_terrain};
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

/// A claim that real play has broken, and the cell where that showed.
pub struct FalseClaim {
    pub claim: Claim,
    pub cell: IVec2,
}

/// Checks real play against the claims of one proof.
pub struct ClaimChecker<'a> {
    prover: &'a Prover<'a>,
    reachable: &'a ReachableSet,
    limits: MovementLimits,
    speed_limit: SpeedLimit<'a>,
    /// A cache of the furthest that the player may move in one tick near each cell.
    max_step_by_cell: FxHashMap<IVec2, IVec2>,
    /// A cache of the cells that have been found to be within the reachable set.
    allowed_cells: FxHashSet<IVec2>,
    /// The doors that the proof says never open.
    shut_doors: Vec<Id>,
    crate_cells: FxHashSet<IVec2>,
    walker_cells: FxHashSet<IVec2>,
}

impl<'a> ClaimChecker<'a> {
    /// Makes a checker for the proof of the `reachable` set. Returns `None` if that set is the whole level, and so
    /// claims nothing.
    pub fn new(prover: &'a Prover<'a>, reachable: &'a ReachableSet) -> Option<Self> {
        if reachable.is_whole_level {
            return None;
        }
        let level = prover.start.level();
        let limits = MovementLimits::new(level, reachable.power, &prover.shut_doors(&reachable.shut_locks)).ok()?;
        let mut shut_doors = Vec::new();
        for (lock, &is_shut) in prover.locks.iter().zip(&reachable.shut_locks) {
            // A door that shuts again may really open, for as long as the player is too far away to get through it.
            if is_shut && !lock.shuts_again {
                shut_doors.extend(&lock.doors);
            }
        }
        let crate_areas = prover.roaming.crate_areas(reachable.pushes_crates);
        let walker_areas = prover.roaming.walkers.iter().flat_map(|walkers| &walkers.areas);
        Some(Self {
            prover,
            reachable,
            speed_limit: SpeedLimit::new(level, &limits, &prover.roaming),
            limits,
            max_step_by_cell: FxHashMap::default(),
            allowed_cells: FxHashSet::default(),
            shut_doors,
            crate_cells: crate_areas.iter().flat_map(|area| area.cells()).collect(),
            walker_cells: walker_areas.flat_map(|area| area.cells()).collect(),
        })
    }

    /// Checks every claim of the proof against one tick of real play, given the states `before` and `after` it.
    pub fn check_tick(&mut self, before: &GameState, after: &GameState) -> Result<(), FalseClaim> {
        let cell = after.guy().body().standing_cell();
        if before.status() == Status::Playing && !self.obeys_speed_limit(after) {
            return Err(FalseClaim { claim: Claim::Speed, cell });
        }
        self.check_entities(after)?;
        if let Some(destination) = Scene::new(after, Buttons::NONE).guy_warp_destination()
            && after.guy().is_playing()
            && !self.reachable.entity_take_offs.warps.iter().any(|warp| warp.exit.overlaps(destination))
        {
            return Err(FalseClaim { claim: Claim::Exit, cell: destination.standing_cell() });
        }
        if before.status() == Status::Playing && after.status() == Status::Playing && !self.covers_take_off(after) {
            return Err(FalseClaim { claim: Claim::Footing, cell });
        }
        if after.status() == Status::Dead && !self.reachable.may_die {
            return Err(FalseClaim { claim: Claim::Survival, cell });
        }
        if after.moveset().power.union(self.reachable.power) != self.reachable.power {
            return Err(FalseClaim { claim: Claim::Power, cell });
        }
        for cell in after.guy_swept_area().cells() {
            if after.guy_touches(Area::of_cell(cell)) {
                self.check_cell(cell)?;
            }
        }
        Ok(())
    }

    /// Checks that a `cell` that the player's body has been in is within the reachable set.
    pub fn check_cell(&mut self, cell: IVec2) -> Result<(), FalseClaim> {
        let grid = &self.prover.grid;
        if grid.terrain.has_cell(cell) && !self.allowed_cells.contains(&cell) {
            if !self.reachable.touches(grid, Area::of_cell(cell)) {
                return Err(FalseClaim { claim: Claim::Place, cell });
            }
            self.allowed_cells.insert(cell);
        }
        Ok(())
    }

    /// Tests the proof's speed limits against the tick of real play that led to the state `after`. Returns whether the
    /// player moved no further in that tick than the proof allows, and is rising no faster than it allows.
    fn obeys_speed_limit(&mut self, after: &GameState) -> bool {
        let guy = after.guy();
        let cell = cell_of(guy.position);
        let max_step =
            *self.max_step_by_cell.entry(cell).or_insert_with(|| self.speed_limit.max_step_near(Area::of_cell(cell)));
        let mut swept = after.guy_swept_area().union(guy.body().moved(-guy.moved));
        // A player who is wholly below the level is dead, so the proof sets no limit on how far they go there.
        swept.max.y = swept.max.y.min(after.level().terrain().bounds().max.y + guy.size.y);
        let step = swept.size() - guy.size;
        -guy.velocity.y <= self.speed_limit.max_rise_speed && step.cmple(max_step).all()
    }

    /// Tests that the proof allows for a jump from where the player really stands in `state`. The proof's take-off
    /// point there, its best case for leaving the ground, must be at least as high and as fast as the real player. A
    /// player in the air always passes.
    fn covers_take_off(&self, state: &GameState) -> bool {
        let guy = state.guy();
        let body = guy.body();
        let rose_faster_than_velocity = guy.velocity.y < 0 && guy.moved.y < guy.velocity.y;
        let is_on_ground =
            guy.grounded || (rose_faster_than_velocity && Scene::new(state, Buttons::NONE).is_supported(body));
        // A player who is waiting after a respawn hasn't moved yet, and the flood fill has its own seed for that place.
        if !is_on_ground || state.awaits_input() {
            return true;
        }
        // A move that began in this very tick, such as a knock-back, is allowed for by its own rule.
        let is_new_move = state.age(guy.since) == 0;
        let is_thrown = guy.mode == Mode::THROWN;
        let has_drift = guy.memo[Guy::INHERITED_SPEED_MEMO] != 0;
        let is_good_enough = |TakeOffPoint { feet, take_off }: TakeOffPoint| {
            let covers_speed = take_off.upward_speed >= -guy.velocity.y
                && (take_off.may_drift || !has_drift)
                && (take_off.may_be_mid_move || !is_thrown);
            feet <= body.max.y && (covers_speed || is_new_move)
        };
        let grid = &self.prover.grid;
        grid.with_feet(body, body.max.y, body.max.y).any(|spot| {
            take_off_from_terrain(grid, &self.limits, spot).is_some_and(is_good_enough)
                || self.reachable.entity_take_offs.at(spot).is_some_and(is_good_enough)
        })
    }

    /// Checks the proof's claims about other entities in `state`. Doors that it calls shut must stay shut. Things that
    /// wait for a touch, such as keys, must not change if they are out of reach. Crates, and walking enemies that
    /// bounce the player, must stay in the cells that were worked out for them.
    fn check_entities(&self, state: &GameState) -> Result<(), FalseClaim> {
        let start = self.prover.start;
        let level = start.level();
        let has_changed = |id: Id| FalseClaim {
            claim: Claim::Unchanged(level.part(id).kind),
            cell: start.entity(id).body().standing_cell(),
        };
        for &door in &self.shut_doors {
            let now = state.entity(door);
            let at_start = start.entity(door);
            if now.solidity != at_start.solidity || now.position != at_start.position {
                return Err(has_changed(door));
            }
        }
        if let Some(sleeper) = state.changed().find(|entity| !self.prover.may_trigger(entity.id, self.reachable)) {
            return Err(has_changed(sleeper.id));
        }
        for entity in state.active().iter().filter(|entity| entity.moved != IVec2::ZERO) {
            let part = level.part(entity.id);
            let allowed = match (part.declared.range, part.declared.aid) {
                (Range::Pushed, _) if is_solid(part) => &self.crate_cells,
                (Range::Walks, Aid::Lift(_)) => &self.walker_cells,
                _ => continue,
            };
            let is_outside = |cell: &IVec2| level.terrain().has_cell(*cell) && !allowed.contains(cell);
            if let Some(cell) = entity.body().cells().find(is_outside) {
                return Err(FalseClaim { claim: Claim::Range(part.kind), cell });
            }
        }
        Ok(())
    }
}
