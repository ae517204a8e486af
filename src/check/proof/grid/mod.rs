//! The grid of places where the player's body fits, and what each place offers.
//!
//! A *spot* is the smallest block of cells that holds the player's body. It is named by its bottom left cell, or by its
//! index in the grid. Wherever the player is, their body covers one or two spots side by side in the row of their feet,
//! and those spots are free of solid tiles. So a flood fill over spots misses no way through, for a body of any size.
//!
//! As everywhere in boxhop, y grows downward: the *highest* position has the least y.

mod doors;
mod shapes;
mod tiles;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};

use bitflags::bitflags;
use glam::{IVec2, ivec2};

use crate::check::budget::Budget;
use crate::check::options::Limit;
use crate::rules::{Area, Level, Moveset, TILE, Terrain, cell_of};

bitflags! {
    /// What is true of one spot.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SpotFacts: u32 {
        /// The player fits here.
        const FREE = 1;
        /// There is terrain to stand on, though it may be covered in spikes.
        const GROUND = 1 << 1;
        /// There is terrain that the player can stand on and live.
        const SAFE_GROUND = 1 << 2;
        /// There is a ladder within the player's reach.
        const LADDER = 1 << 3;
        /// There is a wall to jump off, which spikes may not keep the player from. This is only set in a level where
        /// the player can get the wall jump.
        const WALL = 1 << 4;
        /// There are spikes in the spot.
        const SPIKES = 1 << 5;
        /// An entity may give the player a take-off point here.
        const AIDED = 1 << 6;
        /// There is a material to swim in.
        const SWIM = 1 << 7;
        /// The ground is a conveyor belt.
        const BELT = 1 << 8;
        /// There are spikes in the spot or where the player's head may be. This is only set in a level where the player
        /// can survive being hurt.
        const SPIKES_ABOUT = 1 << 9;
        /// The spot is inside a shut door, which takes `FREE` away.
        const LOCKED = 1 << 10;
        /// The terrain's facts have been worked out. That is put off until a spot is asked about, as a level can be
        /// huge.
        const KNOWN = 1 << 11;
        /// A shut door stands between this spot and the one to its right.
        const DOOR_RIGHT = 1 << 12;
        /// A shut door lies between this spot and the one below.
        const DOOR_BELOW = 1 << 13;
        /// The door to the right is set back within its cell, so part of the player's body can be in that cell.
        const LEANS_RIGHT = 1 << 14;
        /// The door to the left is set back within its cell, so part of the player's body can be in that cell.
        const LEANS_LEFT = 1 << 15;
        /// Some of the ground is a shape such as a slope, so it may be at any height in the row.
        const SHAPED_GROUND = 1 << 16;
        /// There is a slope that the player may slide down.
        const STEEP = 1 << 17;
        /// Shapes block the way to the spot on the right.
        const SHAPE_RIGHT = 1 << 18;
        /// Shapes block the way to the spot below.
        const SHAPE_BELOW = 1 << 19;
    }
}

/// The steps from a spot to its four neighbours: left, right, up and down.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// The facts of one spot, which are filled in when first asked for. Threads that ask at once store the same value.
#[derive(Default)]
struct SharedFacts(AtomicU32);

impl SharedFacts {
    #[inline]
    fn get(&self) -> SpotFacts {
        SpotFacts::from_bits_retain(self.0.load(Ordering::Relaxed))
    }

    #[inline]
    fn set(&self, facts: SpotFacts) {
        self.0.store(facts.bits(), Ordering::Relaxed);
    }

    /// Changes the facts. Only a grid that no other thread is using may be changed.
    fn update(&self, change: impl FnOnce(SpotFacts) -> SpotFacts) {
        self.set(change(self.get()));
    }
}

impl Clone for SharedFacts {
    fn clone(&self) -> Self {
        Self(AtomicU32::new(self.get().bits()))
    }
}

/// Every spot of a level, with its facts.
#[derive(Clone)]
pub struct SpotGrid<'a> {
    pub terrain: &'a Terrain,
    /// The size of the player's body.
    pub body: IVec2,
    /// How many columns and rows of cells one spot covers.
    pub spot_size: IVec2,
    /// The grid's columns and rows. Over a pit, the rows go on down for as long as the player's head is in the level.
    pub size: IVec2,
    /// How far from a wall the player can be and still jump off it, if they can ever get the wall jump.
    wall_jump_distance: Option<i32>,
    /// Whether the player can ever survive being hurt.
    survives_harm: bool,
    /// The facts that each of the level's materials gives a spot. Material number 1 comes first.
    material_facts: Vec<SpotFacts>,
    facts: Vec<SharedFacts>,
}

/// The result of [`SpotGrid::breadth_first`].
pub struct StepCounts {
    /// The spot that ended the search, or `None` if the search ran out of spots.
    pub stopped_at: Option<usize>,
    /// For each spot: 0 if it wasn't reached, 1 if it is a seed, and one more for each step from a seed.
    steps: Vec<u32>,
}

impl StepCounts {
    pub fn has_reached(&self, spot: usize) -> bool {
        self.steps[spot] != 0
    }

    pub fn is_seed(&self, spot: usize) -> bool {
        self.steps[spot] == 1
    }
}

impl<'a> SpotGrid<'a> {
    /// Makes the grid of the places in `level` where the player's body may fit. Each place, or *spot*, is the smallest
    /// block of cells that holds the body. `best_moveset` is everything that the player may ever be able to do in the
    /// level, which decides whether walls, water and spikes can help them.
    pub fn new(level: &'a Level, best_moveset: &Moveset) -> Self {
        let terrain = level.terrain();
        let body = level.tuning().body;
        let spot_size = cell_of(body - 1) + 1;
        let rows_below_level = if terrain.floor { 0 } else { spot_size.y - 1 };
        let size = terrain.size() + ivec2(0, rows_below_level);

        let mut material_facts = Vec::new();
        for material in level.materials() {
            material_facts.push(if material.conveyor_speed == 0 { SpotFacts::empty() } else { SpotFacts::BELT });
        }
        let mut wall_jump_distance = None;
        let mut survives_harm = false;
        for (ability, reach) in best_moveset.declared_reaches(level.abilities()) {
            if let Some((distance, _)) = reach.wall_jump {
                wall_jump_distance = wall_jump_distance.max(Some(distance));
            }
            if ability.material != 0 && reach.swims {
                material_facts[usize::from(ability.material) - 1] |= SpotFacts::SWIM;
            }
            survives_harm |= reach.survives_harm;
        }
        let facts = vec![SharedFacts::default(); size.element_product() as usize];
        Self { terrain, body, spot_size, size, wall_jump_distance, survives_harm, material_facts, facts }
    }

    /// Returns the number of spots in the grid.
    pub fn len(&self) -> usize {
        self.facts.len()
    }

    /// Converts a spot's column and row to its index, or returns `None` if it is outside the grid.
    #[inline]
    pub fn index(&self, spot: IVec2) -> Option<usize> {
        // A negative coordinate wraps to a huge one, so one comparison checks both ends.
        let is_inside = (spot.x as u32) < self.size.x as u32 && (spot.y as u32) < self.size.y as u32;
        is_inside.then(|| (spot.y * self.size.x + spot.x) as usize)
    }

    /// Converts a spot's index to its column and row.
    #[inline]
    pub fn spot(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Returns the column and row on this grid of a player whose body is in the box `body`. That is normally the cell
    /// of the body's bottom left corner. If that corner only pokes into a cell that a thin door shuts off, it is the
    /// next cell to the right, on the player's side of the door.
    pub fn spot_of(&self, body: Area) -> IVec2 {
        let spot = cell_of(ivec2(body.min.x, body.max.y - 1)).clamp(IVec2::ZERO, self.size - 1);
        let reaches_next_column = cell_of(body.max - 1).x > spot.x;
        if reaches_next_column
            && let Some(next) = self.index(spot + IVec2::X)
            && self.facts[next].get().contains(SpotFacts::LEANS_LEFT)
        {
            return spot + IVec2::X;
        }
        spot
    }

    /// Returns the index of `spot`, if it is in the grid and the player fits there.
    #[inline]
    pub fn free_index(&self, spot: IVec2) -> Option<usize> {
        self.index(spot).filter(|&index| self.facts(index).contains(SpotFacts::FREE))
    }

    /// Returns the index of the spot one step to the `side` of `spot`, if the player fits there and no door or shape is
    /// in between.
    #[inline(always)]
    pub fn neighbour(&self, spot: IVec2, side: IVec2) -> Option<usize> {
        let neighbour = self.free_index(spot + side)?;
        let barriers = if side.x == 0 {
            SpotFacts::DOOR_BELOW | SpotFacts::SHAPE_BELOW
        } else {
            SpotFacts::DOOR_RIGHT | SpotFacts::SHAPE_RIGHT
        };
        // A barrier is recorded in the upper or left one of the two spots.
        let is_blocked = self.index(spot.min(spot + side)).is_some_and(|first| self.facts(first).intersects(barriers));
        if is_blocked { None } else { Some(neighbour) }
    }

    /// Returns the indexes of the left and right neighbours of the spot `index` that the player can lean into. Such a
    /// neighbour has a thin shut door set back within it. The player can't pass the door, but part of their body can be
    /// in the gap before it, and touch things there.
    #[inline]
    pub fn leans_into(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let facts = self.facts[index].get();
        let left = facts.contains(SpotFacts::LEANS_LEFT).then(|| index - 1);
        let right = facts.contains(SpotFacts::LEANS_RIGHT).then(|| index + 1);
        left.into_iter().chain(right)
    }

    /// Returns what is true of the place with this `index`, such as whether the player fits and whether it has ground
    /// or a ladder. A level can be huge, so the terrain's facts are worked out the first time that they are asked for.
    #[inline]
    pub fn facts(&self, index: usize) -> SpotFacts {
        let mut facts = self.facts[index].get();
        if !facts.contains(SpotFacts::KNOWN) {
            facts |= SpotFacts::KNOWN | self.facts_from_terrain(self.spot(index));
            self.facts[index].set(facts);
        }
        if facts.contains(SpotFacts::LOCKED) { facts - SpotFacts::FREE } else { facts }
    }

    /// Adds `facts` to the spot `index`.
    pub(super) fn add_facts(&self, index: usize, facts: SpotFacts) {
        self.facts[index].update(|known| known | facts);
    }

    /// Allows a wall jump from the spots that `body` touches, if it is in spikes. A player who starts or respawns in
    /// spikes has one tick to jump before they die.
    pub(super) fn allow_wall_jump_from_spikes(&self, body: Area) {
        if self.wall_jump_distance.is_some() && self.terrain.has_spikes(body) {
            for index in self.touching(body) {
                self.add_facts(index, SpotFacts::WALL);
            }
        }
    }

    /// Returns the greatest y at which the player's feet still count as being in `row`. Above a pit, the last row
    /// stands for the whole fall out of the level.
    pub(super) fn lowest_feet(&self, row: i32) -> i32 {
        let is_above_pit = row == self.size.y - 1 && !self.terrain.floor;
        if is_above_pit { self.terrain.bounds().max.y + self.body.y - 1 } else { (row + 1) * TILE }
    }

    /// Returns the box of the smallest block of cells that holds the player's body, with the column and row `spot` as
    /// its bottom left cell.
    pub(super) fn cells_of(&self, spot: IVec2) -> Area {
        let top_left = spot - ivec2(0, self.spot_size.y - 1);
        Area::new(top_left * TILE, self.spot_size * TILE)
    }

    /// Returns the index of each spot whose cells overlap `area`. A spot is a block of cells that holds the player's
    /// body, and is named by its bottom row. So for a tall player, spots below the area count too.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        self.with_feet(area, area.min.y + 1, area.max.y + (self.spot_size.y - 1) * TILE)
    }

    /// Returns the index of each spot (place on this grid) from which the player's body can overlap `area`. It can give
    /// more than `overlapping`, because a player whose feet are high in a row may have their head above the spot's
    /// cells.
    pub fn touching(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        self.with_feet(area, area.min.y + 1, area.max.y + self.body.y - 1)
    }

    /// Returns the index of each spot (place on this grid) that shares a column with `area`, and in which the player's
    /// feet can be at a y from `highest` to `lowest`. Only the sides of `area` matter. For example,
    /// `with_feet(solid, solid.min.y, solid.min.y)` gives the places on top of a solid.
    pub fn with_feet(&self, area: Area, highest: i32, lowest: i32) -> impl Iterator<Item = usize> + use<> {
        let top_left = cell_of(ivec2(area.min.x, highest - 1));
        let first_column = (top_left.x - (self.spot_size.x - 1)).max(0);
        // The last row stands for everything that is deeper.
        let first_row = top_left.y.clamp(0, self.size.y - 1);
        let last = cell_of(ivec2(area.max.x, lowest) - 1).min(self.size - 1);
        let width = self.size.x;
        (first_row..=last.y)
            .flat_map(move |row| (first_column..=last.x).map(move |column| (row * width + column) as usize))
    }

    /// Does a breadth-first search over free spots from `seeds`, as if the player could fly. It stops at the first spot
    /// for which `should_stop` is true.
    ///
    /// Seeds and spots are grid indexes, and a spot is free if the player fits there. The result says which spots were
    /// reached, and where the search stopped.
    pub fn breadth_first(
        &self,
        seeds: impl Iterator<Item = usize>,
        budget: Budget,
        mut should_stop: impl FnMut(usize) -> bool,
    ) -> Result<StepCounts, Limit> {
        let mut steps = vec![0; self.len()];
        let mut queue = VecDeque::new();
        for seed in seeds {
            if self.facts(seed).contains(SpotFacts::FREE) && steps[seed] == 0 {
                steps[seed] = 1;
                queue.push_back(seed);
            }
        }
        for iteration in 0.. {
            budget.poll_occasionally(iteration)?;
            let Some(index) = queue.pop_front() else { break };
            if should_stop(index) {
                return Ok(StepCounts { stopped_at: Some(index), steps });
            }
            let spot = self.spot(index);
            for side in SIDES {
                if let Some(next) = self.neighbour(spot, side)
                    && steps[next] == 0
                {
                    steps[next] = steps[index] + 1;
                    queue.push_back(next);
                }
            }
        }
        Ok(StepCounts { stopped_at: None, steps })
    }
}
