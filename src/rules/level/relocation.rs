//! Where a place is after its level has been edited. Adding a room on the left, for one, moves every other place.

use glam::IVec2;

use crate::rules::{Area, Level, TILE, cell_of};

/// The terrain this far round a place is what it is recognised by.
const SURROUNDINGS: IVec2 = IVec2::splat(24 * TILE);

impl Level {
    /// Where `feet`, a place to stand in the `old` version of this level, is now.
    pub(crate) fn relocate(&self, old: &Self, feet: IVec2) -> IVec2 {
        let cell = cell_of(feet - IVec2::Y);
        let old_room = old.terrain().room_at(cell).map(|index| &old.terrain().rooms()[index]);
        let old_area = old.terrain().room_around(cell);
        let name = old_room.map_or(&old.spec().name, |room| &room.name);
        let with_the_start = self.start() - old.start();

        // Each shift that the place may have made, in cells, the likeliest first.
        let shifts = match self.terrain().rooms().iter().find(|room| room.name == *name) {
            Some(room) => {
                let corners = [room.area.min - old_area.min, room.area.max - old_area.max].map(cell_of);
                let mixed = [corners[0].with_y(corners[1].y), corners[1].with_y(corners[0].y)];
                let stays_in_it = |shift: &IVec2| room.area.contains(Area::of_cell(cell + *shift));
                let others = [corners[1], mixed[0], mixed[1], with_the_start].into_iter().filter(stays_in_it);
                Vec::from_iter([corners[0]].into_iter().chain(others))
            }
            None if old_room.is_some() || !self.terrain().rooms().is_empty() => vec![with_the_start, IVec2::ZERO],
            None => vec![IVec2::ZERO, with_the_start],
        };
        let around = Area::new(feet, IVec2::ZERO).grown(SURROUNDINGS);
        let around = Area { min: around.min.max(old_area.min), max: around.max.min(old_area.max) };
        let differences = |shift: &IVec2| {
            around.cells().filter(|&it| old.terrain().get(it) != self.terrain().get(it + *shift)).count()
        };
        feet + shifts.into_iter().min_by_key(differences).unwrap_or_default() * TILE
    }
}
