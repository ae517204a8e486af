//! Says in a designer's words why a target is outside the bound. But for `walled_off`, a mistake here can give only
//! a wrong reason.

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::bound::ReachableSet;
use super::flight::{MovementLimits, TakeOff};
use super::grid::{FAR, LADDER, SAFE_GROUND, STEEP, SpotGrid};
use super::locks::Lock;
use crate::check::budget::Budget;
use crate::check::declared::{moving_axes, solids_with_ranges};
use crate::check::options::Limit;
use crate::rules::{Aid, Area, Entity, GameState, Plate, TILE, Tile, cell_of, tiles};

/// The quick proof gives up on a target with more room than this round it.
const QUICK_SPOTS: usize = 200_000;
/// How many keys deep the cause is looked for, when each is behind another's door.
const MOST_KEYS: u32 = 8;

/// What is in the way, and a cell to point at.
#[derive(Clone)]
pub struct Obstacle {
    pub reason: String,
    pub cell: IVec2,
}

/// An obstacle, and whether it is a jump that he can't make.
type Cause = (Obstacle, bool);

/// The question of whether he can touch any of `areas`.
pub struct Inquiry<'a> {
    pub start: &'a GameState,
    pub grid: &'a SpotGrid<'a>,
    pub locks: &'a [Lock],
    pub areas: Vec<Area>,
    /// Of what is there.
    pub kind: &'static str,
}

impl<'a> Inquiry<'a> {
    /// A wall, if no way leads to the target from any of `origins`, even for someone with wings.
    pub fn walled_off(&self, origins: &FxHashSet<usize>, budget: Budget) -> Result<Option<Obstacle>, Limit> {
        let mut spots = 0..QUICK_SPOTS;
        // His head may be in a cell that his feet are barred from.
        let seeds = self.seeds().chain(self.areas.iter().flat_map(|&area| self.grid.touching(area)));
        let (end, _) = self.grid.steps_from(seeds, budget, |spot| origins.contains(&spot) || spots.next().is_none())?;
        Ok(end.is_none().then(|| self.wall()))
    }

    fn wall(&self) -> Obstacle {
        let (name, cell, body) = (self.name(), self.cell(), self.grid.body);
        let reason = if self.grid.spot_size == IVec2::ONE {
            format!("{name} is walled off from {}", if self.start.tick() == 0 { "the start" } else { "him" })
        } else {
            let (width, height) = (rounded(body.x.into()), rounded(body.y.into()));
            format!("{name} is walled off: no way there fits a body of {width} x {height} tiles")
        };
        Obstacle { reason, cell }
    }

    /// For when there is no time to say more.
    pub fn plain(&self) -> Obstacle {
        Obstacle { reason: format!("{} is beyond every jump that he can make", self.name()), cell: self.cell() }
    }

    pub fn explain(&self, bound: &ReachableSet, budget: Budget) -> Option<Obstacle> {
        let (mut obstacle, is_jump) = self.cause(bound, MOST_KEYS, budget).ok()??;
        let is_missed = |aid| matches!(aid, Aid::Grant(power) if power.union(bound.power) != bound.power);
        if let Some(part) = self.start.level().parts().iter().find(|part| is_jump && is_missed(part.declared.aid)) {
            obstacle.reason +=
                &format!("; he can't get to the {} at {}", part.kind, cell_of(part.entity.body().centre()));
        }
        Some(obstacle)
    }

    fn cause(&self, bound: &ReachableSet, depth: u32, budget: Budget) -> Result<Option<Cause>, Limit> {
        let (grid, start) = (self.grid, self.start);
        let is_steep = |spot: usize| grid.facts(spot) & STEEP != 0;
        let (footing, steps) =
            grid.steps_from(self.seeds(), budget, |spot| bound.is_footing(spot) && !is_steep(spot))?;
        let Some(footing) = footing else {
            let cell = grid.spot_of(start.guy().body());
            let reason = format!("from the start at {cell} he falls, with nothing safe to land on");
            if (0..grid.len()).any(|spot| bound.contains(spot) && steps[spot] != FAR) {
                return Ok(Some((Obstacle { reason, cell }, true)));
            }
            return match self.door_in_the_way(bound, &steps, budget)? {
                Some((lock, door)) if depth == 0 || bound.touches(grid, door.body().grown(IVec2::ONE)) => {
                    self.locked(lock, door, bound, depth, budget).map(Some)
                }
                // He gets to no door, so something else stops him first.
                Some(_) => {
                    let doors = self.locks.iter().flat_map(|lock| &lock.doors).map(|&door| start.entity(door));
                    doors.for_each(|door| grid.lock(door.body(), false));
                    self.cause(bound, 0, budget)
                }
                None => Ok(Some((self.wall(), false))),
            };
        };
        let still = solids_with_ranges(start.level())
            .filter(|&(part, range)| !moving_axes(part, range).any())
            .map(|(_, range)| range);
        let tops: FxHashSet<usize> = still.flat_map(|it| grid.with_feet(it, it.min.y, it.min.y)).collect();
        // The next footing on the way to the target, or else the target.
        let is_next = |spot: usize| {
            let stands = grid.facts(spot) & (SAFE_GROUND | LADDER) != 0 && !is_steep(spot) || tops.contains(&spot);
            !bound.contains(spot) && steps[spot] != FAR && (stands || steps[spot] == 1)
        };
        let Some(next) = grid.steps_from([footing].into_iter(), budget, is_next)?.0 else { return Ok(None) };
        let (from, to) = (grid.spot(footing), grid.spot(next));
        let what = match steps[next] {
            1 => &format!("the {}", self.kind),
            _ if grid.facts(next) & LADDER != 0 => "the ladder",
            _ => "the ledge",
        };
        let (rise, gap) = (from.y - to.y, (to.x - from.x).abs() - 1 + grid.spot_size.x - 1);
        let (most, how) = self.best_rise(bound);
        let height = rounded((grid.highest_feet(from) - grid.highest_feet(to)).into());
        let between = Area::of_cell(from).union(Area::of_cell(to));
        let around = between.grown(IVec2::Y * TILE).cells().filter(|&cell| grid.terrain.get(cell) == Tile::Spikes);
        let spikes = around.min_by_key(|&cell| ((cell - from).abs().element_sum(), cell.to_array()));
        let reason = if let Some(spikes) = spikes.filter(|_| height <= most) {
            format!("the spikes at {spikes} are in the way: no jump gets past them to {what} at {to}")
        } else if height > most {
            format!("{what} at {to} is too high: it is {height} tiles above the footing at {from}, and {how} {most}")
        } else if gap > rise.abs() {
            format!("the gap of {gap} tiles between the footing at {from} and {what} at {to} is too wide to jump")
        } else {
            format!("no jump or fall leads from the footing at {from} to {what} at {to}")
        };
        let has_slope = grid.terrain.has_steep_shapes() && grid.overlapping(between).any(is_steep);
        let reason = if has_slope { reason + "; the slope there is too steep to stand on" } else { reason };
        Ok(Some((Obstacle { reason, cell: to }, true)))
    }

    /// In tiles, and how he does it.
    fn best_rise(&self, bound: &ReachableSet) -> (f64, &'static str) {
        let level = self.start.level();
        let envelope = MovementLimits::as_far_as_declared(level, bound.power);
        if envelope.reach.air_moves.iter().all(|leap| leap.speed.y + leap.exit_speed.y == 0) {
            return (level.spec().tuning.jump_height.max(rounded(bound.power.jump_height.into())), "a jump rises");
        }
        let flight = envelope.flight_envelope(TakeOff {
            upward_speed: envelope.tuning.jump_speed,
            may_drift: false,
            may_be_mid_move: false,
        });
        (rounded(-flight.peak_depth()), "all his moves together rise at most")
    }

    /// If a door that stays shut borders the target's side, a shut door that he gets to: if possible, that one.
    fn door_in_the_way(
        &self,
        bound: &ReachableSet,
        steps: &[u32],
        budget: Budget,
    ) -> Result<Option<(&'a Lock, &'a Entity)>, Limit> {
        let mut doors = Vec::new();
        for (lock, _) in self.locks.iter().zip(&bound.shut_locks).filter(|(_, shut)| **shut) {
            for door in lock.doors.iter().map(|&door| self.start.entity(door)) {
                budget.poll()?;
                let around = door.body().grown(IVec2::ONE);
                let borders = self.grid.overlapping(around).any(|spot| steps[spot] != FAR);
                doors.push((bound.touches(self.grid, around), borders, lock, door));
            }
        }
        let best = doors.iter().max_by_key(|(is_reached, borders, ..)| (*is_reached, *borders));
        Ok(best.filter(|_| doors.iter().any(|(_, borders, ..)| *borders)).map(|&(.., lock, door)| (lock, door)))
    }

    /// Blames the jump that keeps him from the key, if there is one, and otherwise the door.
    fn locked(
        &self,
        lock: &Lock,
        door: &Entity,
        bound: &ReachableSet,
        depth: u32,
        budget: Budget,
    ) -> Result<Cause, Limit> {
        let (level, cell) = (self.start.level(), cell_of(door.position));
        let behind = |why: String| {
            let reason = format!("{} is behind the {} at {cell}, and {why}", self.name(), level.kind_of(door));
            Ok((Obstacle { reason, cell }, false))
        };
        if lock.is_underfoot {
            return behind("that gives way only under his feet".into());
        }
        let is_reached = |it: &Entity| bound.touches(self.grid, it.body());
        let coins = self.start.entities().filter(|it| level.part(it.id).is_coin && is_reached(it)).count();
        if coins < lock.coins {
            let plural = if lock.coins == 1 { "" } else { "s" };
            return behind(format!("that needs {} coin{plural}, where he can get at most {coins}", lock.coins));
        }
        let Some(key) = lock
            .keys()
            .iter()
            .map(|&key| self.start.entity(key))
            .max_by_key(|key| (is_reached(key), std::cmp::Reverse(key.id)))
        else {
            let tag = level.part(door.id).declared.needs_tag.as_deref().unwrap_or_default();
            return behind(format!(
                "nothing in the level has its tag{}",
                if tag.is_empty() { tag.into() } else { format!(", `{tag}`") }
            ));
        };
        let to_key = Self { areas: vec![key.body()], kind: level.kind_of(key), ..*self };
        if level.part(key.id).declared.plate == Some(Plate::Held) && is_reached(key) {
            return behind(format!("that shuts when he leaves {}, which no crate can get to", to_key.name()));
        }
        if depth > 0
            && let Some((jump, true)) = to_key.cause(bound, depth - 1, budget)?
        {
            let reason = format!("{} needs {}, and {}", self.name(), to_key.name(), jump.reason);
            return Ok((Obstacle { reason, ..jump }, true));
        }
        behind(format!("he can't get to its {} at {}", to_key.kind, to_key.cell()))
    }

    fn seeds(&self) -> impl Iterator<Item = usize> {
        self.areas.iter().flat_map(|&area| self.grid.overlapping(area))
    }

    fn cell(&self) -> IVec2 {
        cell_of(self.areas[0].centre())
    }

    fn name(&self) -> String {
        format!("the {} at {}", self.kind, self.cell())
    }
}

/// In tiles, as a designer would write it.
fn rounded(units: i64) -> f64 {
    (tiles(units as i32) * 100.0).round() / 100.0
}
