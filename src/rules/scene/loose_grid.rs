//! Finds the loose solids near a place. They can be anywhere, so this index is made anew in each tick.

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::rules::{Area, Entity, Id, TILE};

/// Up to this many loose solids, it is quicker to look at them all.
pub const FEW: usize = 24;
const CELL: i32 = 2 * TILE;
/// A box that covers more cells than this isn't looked up cell by cell.
const MOST_CELLS: i64 = 256;

pub struct LooseGrid {
    /// For each loose solid, a box round everywhere that it has been since the last tick began.
    boxes: Vec<Area>,
    cells: FxHashMap<IVec2, SmallVec<[Id; 8]>>,
    /// Those whose boxes are too large for `cells`.
    large: Vec<Id>,
    all: Vec<Id>,
}

impl LooseGrid {
    /// The grid of all a level's `loose` solids, which come in order of id.
    pub fn new<'a>(loose: impl ExactSizeIterator<Item = &'a Entity>) -> Self {
        let mut grid = Self {
            boxes: Vec::with_capacity(loose.len()),
            cells: FxHashMap::with_capacity_and_hasher(loose.len(), Default::default()),
            large: Vec::new(),
            all: Vec::with_capacity(loose.len()),
        };
        for entity in loose {
            grid.all.push(entity.id);
            grid.boxes.push(swept(entity));
            grid.list(entity.id, None);
        }
        grid
    }

    /// Notes the place that `entity` has just moved to.
    pub fn note_move(&mut self, entity: &Entity) {
        let area = &mut self.boxes[entity.id.index() - self.all[0].index()];
        let listed = Span::of(*area);
        *area = area.union(swept(entity));
        if !listed.is_large() && listed != Span::of(*area) {
            self.list(entity.id, Some(listed));
        }
    }

    /// Lists `id` in each cell of its box, except those where it is `listed` already.
    fn list(&mut self, id: Id, listed: Option<Span>) {
        let span = Span::of(self.box_of(id));
        if span.is_large() {
            return self.large.push(id);
        }
        for cell in span.cells().filter(|&cell| listed.is_none_or(|listed| !listed.has(cell))) {
            self.cells.entry(cell).or_default().push(id);
        }
    }

    fn box_of(&self, id: Id) -> Area {
        self.boxes[id.index() - self.all[0].index()]
    }

    /// Each loose solid whose box overlaps or touches `area`, once.
    pub fn near(&self, area: Area) -> SmallVec<[Id; 16]> {
        let area = area.grown(IVec2::ONE);
        let is_near = |id: &&Id| self.box_of(**id).overlaps(area);
        let span = Span::of(area);
        if span.is_large() {
            return self.all.iter().filter(is_near).copied().collect();
        }
        let mut found: SmallVec<_> = self.large.iter().filter(is_near).copied().collect();
        for cell in span.cells() {
            for &id in self.cells.get(&cell).into_iter().flatten().filter(is_near) {
                // It is taken only from the first cell that it shares with the area.
                let own = Span::of(self.box_of(id));
                if cell == own.first.max(span.first) && !own.is_large() {
                    found.push(id);
                }
            }
        }
        found
    }
}

fn swept(entity: &Entity) -> Area {
    entity.body().union(entity.body().moved(-entity.moved))
}

/// The cells that a box covers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    first: IVec2,
    last: IVec2,
}

impl Span {
    fn of(area: Area) -> Self {
        let first = area.min >> CELL.trailing_zeros();
        Self { first, last: first.max((area.max - 1) >> CELL.trailing_zeros()) }
    }

    fn is_large(self) -> bool {
        (self.last - self.first + 1).as_i64vec2().element_product() > MOST_CELLS
    }

    fn has(self, cell: IVec2) -> bool {
        cell.clamp(self.first, self.last) == cell
    }

    fn cells(self) -> impl Iterator<Item = IVec2> {
        let Self { first, last } = self;
        (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| IVec2::new(column, row)))
    }
}
