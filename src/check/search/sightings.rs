//! What searches come across on their way.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use crate::rules::{GameState, Id, Mode, Status};

/// A set of a level's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    size: IVec2,
    members: Vec<bool>,
}

impl Cells {
    pub(in crate::check) fn new(size: IVec2, is_member: impl Fn(IVec2) -> bool) -> Self {
        let cells = (0..size.y).flat_map(|row| (0..size.x).map(move |column| ivec2(column, row)));
        Self { size, members: cells.map(is_member).collect() }
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size)).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// Whether the cell at this column and row is in the set.
    pub fn contains(&self, cell: IVec2) -> bool {
        self.index(cell).is_some_and(|index| self.members[index])
    }

    /// Its cells, row by row.
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        let members = (0..).zip(&self.members).filter(|(_, member)| **member);
        members.map(|(index, _)| ivec2(index % self.size.x, index / self.size.x))
    }
}

/// What searches have come across.
pub struct Sightings {
    pub seen: Cells,
    pub coins: FxHashSet<Id>,
    /// How many cells and coins there are in all.
    pub count: usize,
}

impl Sightings {
    /// Just what is so in `start`.
    pub fn new(start: &GameState) -> Self {
        let taken = start.entities().filter(|it| it.mode == Mode::TAKEN && start.level().part(it.id).is_coin);
        let seen = Cells::new(start.level().terrain().size(), |_| false);
        let mut sightings = Self { seen, coins: taken.map(|coin| coin.id).collect(), count: 0 };
        sightings.note(start);
        sightings
    }

    pub fn note(&mut self, state: &GameState) {
        if state.status() == Status::Dead {
            return;
        }
        for cell in state.guy().body().cells() {
            if let Some(index) = self.seen.index(cell) {
                self.count += usize::from(!std::mem::replace(&mut self.seen.members[index], true));
            }
        }
        let near = state.guy().body().union(state.guy().body().moved(-state.guy().moved));
        for entity in state.near(near) {
            if entity.mode == Mode::TAKEN && state.level().part(entity.id).is_coin {
                self.count += usize::from(self.coins.insert(entity.id));
            }
        }
    }
}
