//! A level as the proof and the distance field see it: spots, aids and locks, from one starting state.

use std::collections::BTreeMap;

use glam::IVec2;

use super::aids::{Aids, solids};
use super::flight::Pace;
use super::grid::Grid;
use super::options::{Budget, Limit};
use super::reach::Reach;
use crate::rules::{Area, GameState, Id, Mode, Phase, Solidity, TILE, cell_of};

/// After this many floods the bound takes every lock as open.
const MOST_FLOODS: usize = 16;

/// The solids that one tag opens, and the entities that have that tag.
#[derive(Default)]
pub struct Lock {
    pub doors: Vec<Id>,
    pub keys: Vec<Id>,
}

impl Lock {
    pub fn is_open(&self, state: &GameState) -> bool {
        self.keys.iter().any(|&key| state.entity(key).mode == Mode::TAKEN)
    }
}

pub struct Site<'a> {
    pub start: &'a GameState,
    pub grid: Grid<'a>,
    pub aids: Aids,
    pub pace: Pace<'a>,
    /// Those that are shut at the start.
    pub locks: Vec<Lock>,
}

impl<'a> Site<'a> {
    pub fn new(start: &'a GameState, budget: Budget) -> Result<Self, Limit> {
        let level = start.level();
        let pace = Pace::new(level);
        let grid = Grid::new(level, pace.skips_tiles);
        let mut locks: BTreeMap<&str, Lock> = BTreeMap::new();
        for (part, _) in solids(level).filter(|(part, _)| start.entity(part.entity.id).solidity == Solidity::Solid) {
            part.lock.iter().for_each(|tag| locks.entry(tag).or_default().doors.push(part.entity.id));
        }
        for part in level.parts() {
            if let Some(lock) = part.tag.as_deref().and_then(|tag| locks.get_mut(tag)) {
                lock.keys.push(part.entity.id);
            }
        }
        let locks = locks.into_values().filter(|lock| !lock.is_open(start)).collect();
        Ok(Self { start, aids: Aids::new(start, &grid, budget)?, grid, pace, locks })
    }

    /// Makes walls of the doors of the locks that `is_shut`, and of no others. Only cells that a door fills count.
    pub fn shut(&self, is_shut: impl Fn(usize) -> bool) {
        for shut in [false, true] {
            for (_, lock) in self.locks.iter().enumerate().filter(|&(index, _)| is_shut(index) == shut) {
                for body in lock.doors.iter().map(|&door| self.start.entity(door).body()) {
                    let filled = Area { min: cell_of(body.min + TILE - 1) * TILE, max: cell_of(body.max) * TILE };
                    if filled.size().cmpgt(IVec2::ZERO).all() {
                        self.grid.lock(filled, shut);
                    }
                }
            }
        }
    }

    /// The bound, and which locks it never opens. They are left shut on the grid.
    pub fn reach(&self, budget: Budget) -> Result<(Reach, Vec<bool>), Limit> {
        let mut shut = vec![self.aids.unbounded.is_none(); self.locks.len()];
        if self.aids.unbounded.is_some() {
            return Ok((Reach::everywhere(&self.grid), shut));
        }
        let mut floods = 0;
        loop {
            self.shut(|lock| shut[lock]);
            let reach = Reach::flood(self, budget)?;
            floods += 1;
            // Only a sleeper is sure to stay as it is until he touches it.
            let may_be_taken = |&key: &Id| {
                self.start.level().part(key).phase != Phase::Asleep
                    || reach.touches(&self.grid, self.start.entity(key).body())
            };
            let stays_shut = |(lock, &shut): (&Lock, &bool)| shut && !lock.keys.iter().any(may_be_taken);
            let still_shut: Vec<bool> = self.locks.iter().zip(&shut).map(stays_shut).collect();
            if still_shut == shut {
                return Ok((reach, shut));
            }
            shut = if floods < MOST_FLOODS { still_shut } else { vec![false; shut.len()] };
        }
    }
}
