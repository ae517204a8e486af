//! Finds the obstacle to blame for a target that is out of reach.
//!
//! Only [`ObstacleFinder::find_enclosing_wall`] is part of a proof. A mistake in the rest of this file can give a
//! misleading reason, but not a wrong verdict.

use std::cmp::Reverse;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::flight::{MovementLimits, TakeOff};
use super::grid::{SpotFacts, SpotGrid, StepCounts};
use super::locks::Lock;
use super::reachable::ReachableSet;
use crate::check::budget::Budget;
use crate::check::declared::fixed_solids;
use crate::check::obstacle::{DoorFault, JumpEnd, JumpFault, Landmark, Obstacle, ObstacleKind};
use crate::check::options::Limit;
use crate::rules::{Aid, Area, Entity, GameState, Id, Plate, Solidity, TILE, Tile, cell_of, tiles};

/// The search for an enclosing wall gives up on a target that has more spots than this around it.
const MAX_ENCLOSED_SPOTS: usize = 200_000;
/// Where each key is behind another door, the cause is followed through at most this many keys.
const MAX_KEY_DEPTH: u32 = 8;

/// Works out what keeps the player from touching any of a target's areas.
pub struct ObstacleFinder<'a> {
    pub start: &'a GameState,
    pub grid: &'a SpotGrid<'a>,
    pub locks: &'a [Lock],
    /// Never empty.
    pub target_areas: Vec<Area>,
    /// The name of the target's kind, such as `goal`.
    pub target_kind: &'static str,
}

/// A door that never opens, as a candidate for the blame.
struct ShutDoor<'a> {
    lock: &'a Lock,
    door: &'a Entity,
    /// Whether the player can get to it.
    is_reached: bool,
    /// Whether it borders the open space around the target.
    borders_target_side: bool,
}

impl<'a> ObstacleFinder<'a> {
    /// Returns a wall to blame if even a player who could fly couldn't get to the target. `origins` holds the grid
    /// index of each place where the player may start or respawn. Returns `None` if open space joins the target to one
    /// of them, or if that space is too large to search.
    pub fn find_enclosing_wall(&self, origins: &FxHashSet<usize>, budget: Budget) -> Result<Option<Obstacle>, Limit> {
        // The player's head may be in a cell that their feet can't enter, so start from those spots too.
        let touching = self.target_areas.iter().flat_map(|&area| self.grid.touching(area));
        let mut spots_visited = 0;
        let search = self.grid.breadth_first(self.target_spots().chain(touching), budget, |spot| {
            spots_visited += 1;
            origins.contains(&spot) || spots_visited > MAX_ENCLOSED_SPOTS
        })?;
        Ok(search.stopped_at.is_none().then(|| self.wall()))
    }

    /// Returns the obstacle that says only that the target is out of reach, for when no exact cause is found.
    pub fn out_of_reach(&self) -> Obstacle {
        let target = self.target();
        Obstacle::new(ObstacleKind::OutOfReach { target }, target.cell)
    }

    /// Finds the jump, door or wall that keeps the target outside the `reachable` set. For a jump, it also names a
    /// power that the player can't get to. Returns `None` if it finds no cause within the budget.
    pub fn explain(&self, reachable: &ReachableSet, budget: Budget) -> Option<Obstacle> {
        let Ok(Some(mut obstacle)) = self.find_cause(reachable, MAX_KEY_DEPTH, budget) else { return None };
        if obstacle.kind.is_about_a_jump() {
            let grants_missing_power =
                |aid: Aid| matches!(aid, Aid::Grant(power) if power.union(reachable.power) != reachable.power);
            let pickup = self.start.level().parts().iter().find(|part| grants_missing_power(part.declared.aid));
            obstacle.unreachable_power =
                pickup.map(|part| Landmark { kind: part.kind, cell: cell_of(part.entity.body().centre()) });
        }
        Some(obstacle)
    }

    /// Finds what keeps the player from the target, to name it in the report. `reachable` holds everywhere that the
    /// player may get to. If the cause is a door, this may ask in turn what keeps the player from its key, at most
    /// `key_depth` keys deep.
    ///
    /// 1. Spread out from the target through open space, as if the player could fly.
    /// 2. If that meets a footing (a place to jump from) that the player can get to, blame the jump from there.
    /// 3. If it meets only reachable places with nothing to jump from, the player falls from the start.
    /// 4. Otherwise the target is shut in. Blame a door if one borders its side, and the walls if none does.
    fn find_cause(&self, reachable: &ReachableSet, key_depth: u32, budget: Budget) -> Result<Option<Obstacle>, Limit> {
        let grid = self.grid;
        let from_target =
            grid.breadth_first(self.target_spots(), budget, |spot| reachable.is_footing(spot) && !self.is_steep(spot))?;
        if let Some(footing) = from_target.stopped_at {
            return self.blame_jump(footing, &from_target, reachable, budget);
        }
        if (0..grid.len()).any(|spot| reachable.contains(spot) && from_target.has_reached(spot)) {
            let start = grid.spot_of(self.start.guy().body());
            return Ok(Some(Obstacle::new(ObstacleKind::FallsFromStart { start }, start)));
        }
        match self.door_in_the_way(reachable, &from_target, budget)? {
            Some(shut) if shut.is_reached || key_depth == 0 => {
                self.blame_door(&shut, reachable, key_depth, budget).map(Some)
            }
            Some(_) => {
                // The player gets to no door, so something else stops them first. Look again with the doors open.
                for &door in self.locks.iter().flat_map(|lock| &lock.doors) {
                    grid.set_door(self.start.entity(door).body(), false);
                }
                // A depth of 0 takes the arm above for any door that is found, so this recurses only once.
                self.find_cause(reachable, 0, budget)
            }
            None => Ok(Some(self.wall())),
        }
    }

    /// Describes the jump that the player can't make, for the report of an unbeatable level.
    ///
    /// The jump begins at the grid index `footing`: of the places that the player can get to and jump from, the nearest
    /// to the target. It ends at the next place to stand on the way, or else at the target itself. `from_target` is a
    /// search of the open space around the target, whose seeds are the target's own places.
    fn blame_jump(
        &self,
        footing: usize,
        from_target: &StepCounts,
        reachable: &ReachableSet,
        budget: Budget,
    ) -> Result<Option<Obstacle>, Limit> {
        let grid = self.grid;
        let tops_of_solids: FxHashSet<usize> = fixed_solids(self.start.level())
            .flat_map(|(_, body)| grid.with_feet(body, body.min.y, body.min.y))
            .collect();
        let is_jump_end = |spot: usize| {
            let has_terrain = grid.facts(spot).intersects(SpotFacts::SAFE_GROUND | SpotFacts::LADDER);
            // The player may stand with a toe in a cell of spikes, but a designer wouldn't call that cell a ledge.
            let is_spikes = grid.terrain.get(grid.spot(spot)) == Tile::Spikes;
            let can_stand = (has_terrain && !is_spikes && !self.is_steep(spot)) || tops_of_solids.contains(&spot);
            !reachable.contains(spot) && from_target.has_reached(spot) && (can_stand || from_target.is_seed(spot))
        };
        let Some(end_spot) = grid.breadth_first(std::iter::once(footing), budget, is_jump_end)?.stopped_at else {
            return Ok(None);
        };
        let end = if from_target.is_seed(end_spot) {
            JumpEnd::Target(self.target_kind)
        } else if grid.facts(end_spot).contains(SpotFacts::LADDER) {
            JumpEnd::Ladder
        } else {
            JumpEnd::Ledge
        };

        let from = grid.spot(footing);
        let to = grid.spot(end_spot);
        let between = Area::of_cell(from).union(Area::of_cell(to));
        let fault = self.jump_fault(from, to, reachable);
        let has_steep_slope =
            grid.terrain.has_steep_shapes() && grid.overlapping(between).any(|spot| self.is_steep(spot));
        Ok(Some(Obstacle::new(ObstacleKind::ImpossibleJump { from, to, end, fault, has_steep_slope }, to)))
    }

    /// Chooses the likeliest reason why a jump fails, for the report: its height, then spikes on the way, then its
    /// width. `from` and `to` are the columns and rows of its two ends.
    fn jump_fault(&self, from: IVec2, to: IVec2, reachable: &ReachableSet) -> JumpFault {
        let grid = self.grid;
        let height = rounded_tiles((grid.highest_feet(from) - grid.highest_feet(to)).into());
        let level = self.start.level();
        let limits = MovementLimits::as_far_as_declared(level, reachable.power);
        let counts_air_moves = limits.has_rising_air_move();
        let max_rise = if counts_air_moves {
            rounded_tiles(-limits.flight_envelope(TakeOff::plain(limits.tuning.jump_speed)).peak_depth())
        } else {
            level.spec().tuning.jump_height.max(rounded_tiles(reachable.power.jump_height.into()))
        };
        if height > max_rise {
            if let Some(helper) = self.lifting_entity_beside(from) {
                return JumpFault::TooHighFromHelper { helper };
            }
            return JumpFault::TooHigh { height, max_rise, counts_air_moves };
        }

        let around = Area::of_cell(from).union(Area::of_cell(to)).grown(IVec2::Y * TILE);
        let spikes = around.cells().filter(|&cell| grid.terrain.get(cell) == Tile::Spikes);
        if let Some(cell) = spikes.min_by_key(|&cell| ((cell - from).abs().element_sum(), cell.to_array())) {
            return JumpFault::Spikes { cell };
        }

        // A wide player's spot overhangs the ground by all but one of its columns.
        let gap = (to.x - from.x).abs() - 1 + (grid.spot_size.x - 1);
        if gap > (from.y - to.y).abs() { JumpFault::TooWide { gap } } else { JumpFault::NoPath }
    }

    /// Returns a spring or the like that is next to `cell`, if the player takes off from it there and not from ground.
    fn lifting_entity_beside(&self, cell: IVec2) -> Option<Landmark> {
        if self.grid.facts(self.grid.index(cell)?).intersects(SpotFacts::GROUND | SpotFacts::LADDER) {
            return None;
        }
        let around = Area::of_cell(cell).grown(IVec2::splat(TILE));
        let parts = self.start.level().parts();
        let part = parts.iter().find(|part| {
            matches!(part.declared.aid, Aid::Lift(_) | Aid::Push(_)) && part.entity.body().overlaps(around)
        })?;
        Some(Landmark { kind: part.kind, cell: cell_of(part.entity.body().centre()) })
    }

    /// Returns the door to blame, if any door that stays shut borders the open space around the target. It prefers a
    /// door that the player can get to, and among those one that borders that space.
    ///
    /// `from_target` is a search that has covered all of that open space. A door elsewhere may be blamed, because it is
    /// the first that stops the player.
    fn door_in_the_way(
        &self,
        reachable: &ReachableSet,
        from_target: &StepCounts,
        budget: Budget,
    ) -> Result<Option<ShutDoor<'a>>, Limit> {
        let mut doors = Vec::new();
        for (lock, &is_shut) in self.locks.iter().zip(&reachable.shut_locks) {
            if !is_shut {
                continue;
            }
            for &id in &lock.doors {
                budget.poll()?;
                let door = self.start.entity(id);
                if door.solidity == Solidity::None {
                    continue;
                }
                let around = door.body().grown(IVec2::ONE);
                doors.push(ShutDoor {
                    lock,
                    door,
                    is_reached: reachable.touches(self.grid, around),
                    borders_target_side: self.grid.overlapping(around).any(|spot| from_target.has_reached(spot)),
                });
            }
        }
        if !doors.iter().any(|door| door.borders_target_side) {
            return Ok(None);
        }
        Ok(doors.into_iter().max_by_key(|door| (door.is_reached, door.borders_target_side)))
    }

    /// Says why `goal`, which the player can get to, is never unlocked.
    pub fn blame_locked_goal(
        &self,
        lock: &Lock,
        goal: Id,
        reachable: &ReachableSet,
        budget: Budget,
    ) -> Option<Obstacle> {
        let shut = ShutDoor { lock, door: self.start.entity(goal), is_reached: true, borders_target_side: true };
        self.blame_door(&shut, reachable, MAX_KEY_DEPTH, budget).ok()
    }

    /// Says why the door `shut` never opens. If an impossible jump keeps the player from its key, this blames that
    /// jump, because that is the thing to change.
    ///
    /// `key_depth` is how many more keys may be followed in this way, where one key lies behind another door.
    fn blame_door(
        &self,
        shut: &ShutDoor,
        reachable: &ReachableSet,
        key_depth: u32,
        budget: Budget,
    ) -> Result<Obstacle, Limit> {
        let level = self.start.level();
        let lock = shut.lock;
        let target = self.target();
        let door = Landmark { kind: level.kind_of(shut.door), cell: cell_of(shut.door.position) };
        let closed_door = |fault: DoorFault| Obstacle::new(ObstacleKind::ClosedDoor { target, door, fault }, door.cell);
        if lock.opens_by_contact {
            let is_crumbling = level.part(shut.door.id).declared.waits_for_feet;
            return Ok(closed_door(if is_crumbling { DoorFault::OpensOnlyUnderfoot } else { DoorFault::NeverSetOff }));
        }

        let is_reached = |entity: &Entity| reachable.touches(self.grid, entity.body());
        let available =
            self.start.entities().filter(|entity| level.part(entity.id).is_coin && is_reached(entity)).count();
        if available < lock.coins {
            return Ok(closed_door(DoorFault::TooFewCoins { needed: lock.coins, available }));
        }

        let keys = lock.keys().iter().map(|&id| self.start.entity(id));
        let Some(key) = keys.max_by_key(|key| (is_reached(key), Reverse(key.id))) else {
            let tag = level.part(shut.door.id).declared.needs_tag.as_deref().unwrap_or_default();
            return Ok(closed_door(DoorFault::NoKey { tag: tag.to_string() }));
        };
        let key_finder = Self { target_areas: vec![key.body()], target_kind: level.kind_of(key), ..*self };
        if level.part(key.id).declared.plate == Some(Plate::Held) && is_reached(key) {
            return Ok(closed_door(DoorFault::SwitchNotHeld(key_finder.target())));
        }
        if key_depth > 0
            && let Some(obstacle) = key_finder.find_cause(reachable, key_depth - 1, budget)?
            && obstacle.kind.is_about_a_jump()
        {
            let kind = ObstacleKind::KeyBeyondJump { target, key: key_finder.target(), jump: Box::new(obstacle.kind) };
            return Ok(Obstacle::new(kind, obstacle.cell));
        }
        Ok(closed_door(DoorFault::KeyOutOfReach(key_finder.target())))
    }

    /// Returns the obstacle that says that walls enclose the target. For a player who is larger than one tile, it says
    /// that no opening is large enough.
    fn wall(&self) -> Obstacle {
        let target = self.target();
        let kind = if self.grid.spot_size == IVec2::ONE {
            ObstacleKind::WalledOff { target, is_from_start: self.start.tick() == 0 }
        } else {
            ObstacleKind::NoOpeningFits { target, body: self.grid.body }
        };
        Obstacle::new(kind, target.cell)
    }

    /// Returns whether the place with the grid index `spot` has a slope that the player may slide down.
    fn is_steep(&self, spot: usize) -> bool {
        self.grid.facts(spot).contains(SpotFacts::STEEP)
    }

    /// Returns the index of each grid spot that overlaps the target.
    fn target_spots(&self) -> impl Iterator<Item = usize> {
        self.target_areas.iter().flat_map(|&area| self.grid.overlapping(area))
    }

    /// Returns the target's kind and cell. If the target has several areas, the first stands for all.
    fn target(&self) -> Landmark {
        Landmark { kind: self.target_kind, cell: cell_of(self.target_areas[0].centre()) }
    }
}

/// Converts a length in the game's units to tiles, rounded to two decimal places.
fn rounded_tiles(length: i64) -> f64 {
    (tiles(length as i32) * 100.0).round() / 100.0
}
