//! Finds a place again after its level has been edited. Adding a room on the left, for example, moves every other place.

use glam::IVec2;

use super::Level;
use crate::rules::{Area, TILE, cell_of};

/// A place is recognised by the tiles within this distance of it.
const SURROUNDINGS: IVec2 = IVec2::splat(24 * TILE);

impl Level {
    /// Finds a place again after the level has been edited, which may have shifted everything. `feet` is a point to
    /// stand on in the `old` version, and the result is the matching point in this version.
    ///
    /// Of the few shifts that an edit is likely to have caused, it picks the one under which the fewest nearby tiles
    /// differ.
    pub(crate) fn relocate(&self, old: &Self, feet: IVec2) -> IVec2 {
        let cell = cell_of(feet - IVec2::Y);
        let old_room = old.terrain().room_around(cell);
        let nearby =
            Area { min: (feet - SURROUNDINGS).max(old_room.min), max: (feet + SURROUNDINGS).min(old_room.max) };
        let count_differences = |shift: &IVec2| {
            nearby.cells().filter(|&cell| old.terrain().get(cell) != self.terrain().get(cell + *shift)).count()
        };
        let shift = self.likely_shifts(old, cell).into_iter().min_by_key(count_differences).unwrap_or_default();
        feet + shift * TILE
    }

    /// Guesses how an edit may have moved `cell` between the `old` version of this level and this one. Returns offsets
    /// in cells, likeliest first.
    fn likely_shifts(&self, old: &Self, cell: IVec2) -> Vec<IVec2> {
        let shift_of_start = self.start() - old.start();
        let old_room = old.terrain().room_at(cell).map(|index| &old.terrain().rooms()[index]);
        // A level of one room has that room's name, which finds the room again once others are joined to it.
        let room_name = old_room.map_or(&old.spec().name, |room| &room.name);

        let Some(room) = self.terrain().rooms().iter().find(|room| room.name == *room_name) else {
            let involves_rooms = old_room.is_some() || !self.terrain().rooms().is_empty();
            return if involves_rooms { vec![shift_of_start, IVec2::ZERO] } else { vec![IVec2::ZERO, shift_of_start] };
        };

        // If the room was resized, its contents may have stayed with any one of its corners.
        let old_area = old.terrain().room_around(cell);
        let top_left = cell_of(room.area.min - old_area.min);
        let bottom_right = cell_of(room.area.max - old_area.max);
        let bottom_left = top_left.with_y(bottom_right.y);
        let top_right = bottom_right.with_y(top_left.y);
        let mut shifts = vec![top_left];
        for shift in [bottom_right, bottom_left, top_right, shift_of_start] {
            if room.area.contains(Area::of_cell(cell + shift)) {
                shifts.push(shift);
            }
        }
        shifts
    }
}
