//! Records the cells and coins that searches reach on their way.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::rules::{Entity, GameState, Id, Mode, Status};

/// A set of a level's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    /// The level's columns and rows.
    size: IVec2,
    /// Whether each cell is in the set, row by row.
    members: Vec<bool>,
}

impl Cells {
    /// Makes the set of the cells for which `is_member` is true, in a level with `size` columns and rows.
    pub(in crate::check) fn new(size: IVec2, is_member: impl Fn(IVec2) -> bool) -> Self {
        let cells = (0..size.y).flat_map(|row| (0..size.x).map(move |column| ivec2(column, row)));
        Self { size, members: cells.map(is_member).collect() }
    }

    /// Returns whether the cell at this column and row is in the set.
    pub fn contains(&self, cell: IVec2) -> bool {
        self.index(cell).is_some_and(|index| self.members[index])
    }

    /// Returns the cells of the set, row by row.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        let members = (0..).zip(&self.members).filter(|&(_, &is_member)| is_member);
        members.map(|(index, _)| ivec2(index % self.size.x, index / self.size.x))
    }

    /// Adds `cell` to the set, and returns whether it is new. A cell outside the level is ignored.
    fn insert(&mut self, cell: IVec2) -> bool {
        let Some(index) = self.index(cell) else { return false };
        let is_new = !self.members[index];
        self.members[index] = true;
        is_new
    }

    /// Returns where `cell` is in `members`, or `None` if it is outside the level.
    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_in_level = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_in_level.then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

/// The cells that searches have taken the player to alive, and the coins that they have taken.
pub struct Sightings {
    pub seen: Cells,
    pub coins: FxHashSet<Id>,
    /// How many cells and coins have been recorded. A search can watch this to tell whether it still finds anything
    /// new.
    pub count: usize,
}

impl Sightings {
    /// Makes a record that holds only the player's cells in the state `start`, and the coins that are already taken.
    pub fn new(start: &GameState) -> Self {
        let coins = start.entities().filter(|entity| is_taken_coin(start, entity)).map(|coin| coin.id).collect();
        let seen = Cells::new(start.level().terrain().size(), |_| false);
        let mut sightings = Self { seen, coins, count: 0 };
        sightings.record(start);
        sightings
    }

    /// Records the cells that the player covers in `state`, and any coin that they have just taken. A dead player
    /// counts for nothing.
    pub fn record(&mut self, state: &GameState) {
        if state.status() == Status::Dead {
            return;
        }
        let body = state.guy().body();
        for cell in body.cells() {
            if self.seen.insert(cell) {
                self.count += 1;
            }
        }
        let swept = body.union(body.moved(-state.guy().moved));
        for entity in state.near(swept) {
            if is_taken_coin(state, entity) && self.coins.insert(entity.id) {
                self.count += 1;
            }
        }
    }
}

fn is_taken_coin(state: &GameState, entity: &Entity) -> bool {
    entity.mode == Mode::TAKEN && state.level().part(entity.id).is_coin
}
