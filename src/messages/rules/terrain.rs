//! Mistakes in a level's size, rooms and shapes, and the naming of rooms in other messages.

use std::fmt;

use glam::{IVec2, ivec2};

use crate::messages::phrases;
use crate::rules::{Terrain, TerrainError, cell_of};

/// What to do about any level that has too many shapes.
const USE_STEPS: &str = "To turn the shapes into whole tiles, add the setting `shapes = false`";

impl fmt::Display for TerrainError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::SideTooLong { width, height } => {
                write!(out, "the level is too long: it is {width} x {height} cells, and the limit is 100,000 a side")
            }
            Self::TooManyCells { width, height } => {
                write!(out, "the level is too large: it is {width} x {height} cells, and the limit is 16 million cells")
            }
            Self::NoCells { width, height } => {
                write!(out, "the level is empty: it is {width} x {height} cells, and needs at least one")
            }
            Self::TooManyRooms => write!(out, "too many rooms are joined; the limit is 2,000"),
            Self::TooManyShapes => {
                write!(out, "too many shapes in the level; the limit is a million pieces. {USE_STEPS}")
            }
            Self::TooManyShapesInCell { cell } => write!(
                out,
                "too many shapes in the cell {}; the limit is 1,000 pieces in a cell. {USE_STEPS}",
                phrases::cell(cell)
            ),
            Self::ShapesCoverTooManyCells => write!(
                out,
                "too many shapes across the level; together they may cut through 4 million cells and fill 256 million. \
                 {USE_STEPS}"
            ),
            Self::PolygonTooTangled => write!(
                out,
                "a polygon is too tangled; split it into simpler ones. The limit is 4 million pairs of an edge and a \
                 corner above or below it"
            ),
        }
    }
}

impl Terrain {
    /// Returns a finished message with the room's name added after each cell that it mentions: `[43, 7]` becomes
    /// `[43, 7] (Cellar [3, 7])`. The name isn't repeated for a cell in the same room as the previous one.
    pub fn with_room_names(&self, text: &str) -> String {
        let mut named = String::new();
        let mut previous_room = None;
        for piece in text.split_inclusive(']') {
            named.push_str(piece);
            if let Some(cell) = cell_at_end_of(piece)
                && let Some(room_index) = self.room_at(cell)
                && previous_room != Some(room_index)
            {
                let room = &self.rooms()[room_index];
                named += &format!(" ({} {})", room.name, phrases::cell(cell - cell_of(room.area.min)));
                previous_room = Some(room_index);
            }
        }
        named
    }
}

/// Reads the cell that `text` ends with, if it ends with one in the form `[3, 7]`.
fn cell_at_end_of(text: &str) -> Option<IVec2> {
    let (_, numbers) = text.strip_suffix(']')?.rsplit_once('[')?;
    let (column, row) = numbers.split_once(", ")?;
    Some(ivec2(column.parse().ok()?, row.parse().ok()?))
}
