//! The rooms of a level that has several. What lies beyond them all is as a lone level's edges are: it stops him at the
//! sides and above, gives no wall jump, and below it is a pit. It is laid as solid tiles, so that no sweep knows of it.

use std::sync::Arc;

use glam::{IVec2, ivec2};

use crate::rules::terrain::Rooms;
use crate::rules::{Area, Passing, Problem, Room, TILE, Terrain, Tile, cell_of};

/// The most rooms that are joined.
pub const MAX_ROOMS: usize = 2_000;

impl Terrain {
    /// Divides it into `rooms`. Where two overlap, the cells are the earlier one's.
    pub fn divide_into_rooms(&mut self, rooms: Vec<Room>) -> Result<(), Problem> {
        if rooms.len() > MAX_ROOMS {
            return Err(Problem::new("too many rooms; the limit is 2,000"));
        }
        let mut numbers = vec![0; self.size().element_product() as usize];
        for (index, room) in rooms.iter().enumerate().rev() {
            room.area.cells().filter_map(|cell| self.index(cell)).for_each(|at| numbers[at] = index as u16 + 1);
        }
        let rooms = Arc::new(Rooms { all: rooms, numbers });
        let wall_in = |terrain: &mut Self| {
            let beyond = terrain.bounds().cells().zip(&rooms.numbers).filter(|(_, number)| **number == 0);
            beyond.for_each(|(cell, _)| terrain.set(cell, Tile::Solid));
            terrain.rooms = Some(rooms.clone());
        };
        wall_in(self);
        self.stepped.iter_mut().for_each(|stepped| wall_in(stepped));
        Ok(())
    }

    /// Empty in a lone room.
    #[inline]
    pub fn rooms(&self) -> &[Room] {
        self.rooms.as_ref().map_or(&[], |rooms| &rooms.all)
    }

    /// The index among [`rooms`](Self::rooms) of the one that `cell` is in.
    #[inline]
    pub fn room_at(&self, cell: IVec2) -> Option<usize> {
        usize::from(self.rooms.as_ref()?.numbers[self.index(cell)?]).checked_sub(1)
    }

    /// The box of the room that `cell` is in, or else of the whole level.
    pub fn room_around(&self, cell: IVec2) -> Area {
        self.room_at(cell).map_or(self.bounds(), |index| self.rooms()[index].area)
    }

    /// Whether `cell` is in the grid, and between its rooms.
    #[inline]
    pub fn is_between_rooms(&self, cell: IVec2) -> bool {
        self.rooms.is_some() && self.has_cell(cell) && self.room_at(cell).is_none()
    }

    /// Whether the top of `cell` is ground that he can live on, and not the bottom of a pit.
    #[inline]
    pub(crate) fn is_safe_ground(&self, cell: IVec2) -> bool {
        self.is_ground(cell, Passing::Nothing) && (self.floor || !self.is_between_rooms(cell))
    }

    /// Whether `area` overlaps a solid tile or shape of a room.
    #[inline]
    pub(crate) fn has_wall(&self, area: Area) -> bool {
        let is_wall = |cell| self.get(cell) == Tile::Solid && !self.is_between_rooms(cell);
        self.touches(area, Tile::Solid)
            && (self.rooms.is_none() || area.cells().any(is_wall) || self.touches_shape(area, Tile::Solid))
    }

    /// Whether `body` has gone down a pit: it is below the level, or has come to the bottom of a room with none under it.
    #[inline]
    pub fn is_in_pit(&self, body: Area) -> bool {
        cell_of(body.min).y >= self.size().y || self.rooms.is_some() && self.rests_on_nothing(body.spare())
    }

    fn rests_on_nothing(&self, body: Area) -> bool {
        let soles = || Area::new(ivec2(body.min.x, body.max.y), ivec2(body.size().x, 1)).cells();
        body.max.y % TILE == 0
            && soles().any(|cell| self.is_between_rooms(cell))
            && !soles().any(|cell| self.is_safe_ground(cell))
            && self.shapes_under(body).next().is_none()
    }

    /// `text`, in which a `[column, row]` is followed by its room and its place there, unless the last was in that room.
    pub fn with_room_names(&self, text: &str) -> String {
        let mut last = None;
        let name = |piece: &str| {
            let (column, row) = piece.strip_suffix(']')?.rsplit_once('[')?.1.split_once(", ")?;
            let cell = ivec2(column.parse().ok()?, row.parse().ok()?);
            Some((cell, self.room_at(cell)?))
        };
        let named = |piece: &str| match name(piece).filter(|&(_, room)| last.replace(room) != Some(room)) {
            Some((cell, room)) => {
                let Room { name, area } = &self.rooms()[room];
                format!("{piece} ({name} {})", cell - cell_of(area.min))
            }
            None => piece.into(),
        };
        text.split_inclusive(']').map(named).collect()
    }
}
