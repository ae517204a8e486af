//! The rooms of a level that has several.
//!
//! The space between the rooms acts as a single room's edges do. It stops the player at the sides and above, it gives no
//! wall jump, and below a room it is a pit. It is filled with solid tiles, so that movement needs no special case for it.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Passing, Terrain, TerrainError, Tile};
use crate::rules::{Area, Problem, TILE, cell_of};

/// The most rooms in one level.
pub const MAX_ROOMS: usize = 2_000;

/// One room of a level that has several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    /// The room's name in its map, for messages.
    pub name: String,
    /// The room's box, in units. Its edges are on the grid.
    pub area: Area,
}

/// A level's rooms, and which room each cell is in.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RoomGrid {
    rooms: Vec<Room>,
    /// For each cell, row by row, the index of its room plus one, or 0 if it is between the rooms.
    room_numbers: Vec<u16>,
}

impl Terrain {
    /// Divides the terrain into `rooms`, and fills the space between them with solid tiles. Where two rooms overlap, the
    /// cells belong to the earlier one.
    pub fn divide_into_rooms(&mut self, rooms: Vec<Room>) -> Result<(), Problem> {
        if rooms.len() > MAX_ROOMS {
            return Err(Problem::new(TerrainError::TooManyRooms));
        }
        let mut room_numbers = vec![0; self.tiles.len()];
        for (room_index, room) in rooms.iter().enumerate().rev() {
            for cell in room.area.cells() {
                if let Some(index) = self.index_of(cell) {
                    room_numbers[index] = room_index as u16 + 1;
                }
            }
        }

        let grid = Arc::new(RoomGrid { rooms, room_numbers });
        if let Some(stepped) = &mut self.stepped {
            stepped.wall_in_rooms(grid.clone());
        }
        self.wall_in_rooms(grid);
        Ok(())
    }

    /// Stores `grid` as the terrain's rooms, and makes every cell that is in no room solid.
    fn wall_in_rooms(&mut self, grid: Arc<RoomGrid>) {
        for (tile, &room_number) in self.tiles.iter_mut().zip(&grid.room_numbers) {
            if room_number == 0 {
                *tile = Tile::Solid;
            }
        }
        self.rooms = Some(grid);
    }

    /// Returns the level's rooms. The list is empty for a level that isn't divided into rooms.
    #[inline]
    pub fn rooms(&self) -> &[Room] {
        self.rooms.as_ref().map_or(&[], |grid| &grid.rooms)
    }

    /// Returns the index in [`rooms`](Self::rooms) of the room that `cell` is in, if it is in one.
    #[inline]
    pub fn room_at(&self, cell: IVec2) -> Option<usize> {
        let grid = self.rooms.as_ref()?;
        let room_number = grid.room_numbers[self.index_of(cell)?];
        usize::from(room_number).checked_sub(1)
    }

    /// Returns the box of the room that `cell` is in, or that of the whole level if it is in none.
    pub fn room_around(&self, cell: IVec2) -> Area {
        match self.room_at(cell) {
            Some(index) => self.rooms()[index].area,
            None => self.bounds(),
        }
    }

    /// Returns whether the level has rooms and `cell` is inside the grid but in none of them.
    #[inline]
    pub fn is_between_rooms(&self, cell: IVec2) -> bool {
        self.rooms.is_some() && self.has_cell(cell) && self.room_at(cell).is_none()
    }

    /// Returns whether the top of `cell` is ground that the player can stand on alive. The space between rooms is
    /// filled with solid tiles. Those stop a fall too, but count as a pit unless the level has a floor.
    #[inline]
    pub(crate) fn is_safe_ground(&self, cell: IVec2) -> bool {
        self.is_ground(cell, Passing::Nothing) && (self.floor || !self.is_between_rooms(cell))
    }

    /// Returns whether `area` overlaps a solid tile or shape. The solid tiles that only fill the space between rooms
    /// don't count.
    #[inline]
    pub(crate) fn has_wall(&self, area: Area) -> bool {
        if !self.touches(area, Tile::Solid) {
            return false;
        }
        let is_real_wall = |cell| self.get(cell) == Tile::Solid && !self.is_between_rooms(cell);
        self.rooms.is_none() || area.cells().any(is_real_wall) || self.touches_shape(area, Tile::Solid)
    }

    /// Returns whether `body` has fallen down a pit: it is below the level, or at the bottom of a room with no room below.
    #[inline]
    pub fn is_in_pit(&self, body: Area) -> bool {
        cell_of(body.min).y >= self.size.y || (self.rooms.is_some() && self.rests_only_on_filling(body))
    }

    /// Returns whether the only thing that holds `body` up is the solid filling between rooms.
    ///
    /// That is how a fall out of the bottom of a room is detected.
    fn rests_only_on_filling(&self, body: Area) -> bool {
        let below = body.strip_below();
        body.max.y % TILE == 0
            && below.cells().any(|cell| self.is_between_rooms(cell))
            && !below.cells().any(|cell| self.is_safe_ground(cell))
            && self.shapes_under(body).next().is_none()
    }
}
