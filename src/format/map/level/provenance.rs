//! Records which pieces of a map became which parts of a level, so that the map's art can be matched to them.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use crate::format::map::model::{CELL_PIXELS, EditorMap, JoinedRoom};
use crate::format::map::roles::ambiguous_names::AmbiguousKinds;
use crate::rules::Area;

/// What became of the pieces of a map when its level was built.
pub struct Provenance<'a> {
    pub map: &'a EditorMap,
    /// For each layer, whether each of its pieces became terrain that the player can touch.
    pub is_terrain: Vec<Vec<bool>>,
    /// The pieces that became the start or a thing.
    pub placements: Vec<PlacedPiece>,
    /// Whether classes such as `Crate` were read as kinds or as ordinary words.
    pub ambiguous_kinds: AmbiguousKinds,
}

/// The start or a thing, and where in the map it was drawn.
pub struct PlacedPiece {
    /// The index of its layer.
    pub layer: usize,
    pub locator: PieceLocation,
    /// The thing's kind and area, or `None` for the start.
    pub thing: Option<(String, Area)>,
}

/// Identifies one object, or one painted cell, within a layer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceLocation {
    /// The object's index among the layer's pieces.
    Object(usize),
    /// The top left corner of the cell, in the level's pixels, before any sky is added above the map.
    Cell(I64Vec2),
}

impl PieceLocation {
    /// Returns the location of the painted cell whose top left is at `corner`, which is measured in cells.
    pub fn of_cell(corner: DVec2) -> Self {
        // This keeps a corner that rounding has left just short of a pixel from falling into the pixel before.
        const ROUNDING_MARGIN: f64 = 0.01;
        Self::Cell((corner * CELL_PIXELS + ROUNDING_MARGIN).floor().as_i64vec2())
    }
}

impl Provenance<'_> {
    /// Narrows this record, of what a map's tiles and objects became in its level, to one `room` of a map that was
    /// joined from several.
    ///
    /// The result uses the room's own layer indices and coordinates, so that the room's art can be matched to it.
    pub fn within_room<'a>(&self, room: &'a JoinedRoom) -> Provenance<'a> {
        let mut is_terrain = Vec::new();
        for (room_layer, joined) in room.layers.iter().enumerate() {
            is_terrain.push(self.is_terrain[joined.index][joined_piece_range(room, room_layer)].to_vec());
        }
        let placements = self.placements.iter().filter_map(|placed| placed.within_room(room)).collect();
        Provenance { map: &room.map, is_terrain, placements, ambiguous_kinds: self.ambiguous_kinds }
    }
}

impl PlacedPiece {
    /// Converts this placement in a joined map to the layers and coordinates of `room`. Returns `None` if it was drawn
    /// in another room.
    fn within_room(&self, room: &JoinedRoom) -> Option<Self> {
        let layer = room.layers.iter().position(|joined| joined.index == self.layer)?;
        let locator = match self.locator {
            PieceLocation::Object(index) => {
                let pieces = joined_piece_range(room, layer);
                pieces.contains(&index).then(|| PieceLocation::Object(index - pieces.start))?
            }
            PieceLocation::Cell(pixel) => {
                let pixel_in_room = pixel - I64Vec2::from(room.corner) * CELL_PIXELS as i64;
                let room_size = I64Vec2::from(room.map.terrain.size()) * CELL_PIXELS as i64;
                let is_inside = pixel_in_room.cmpge(I64Vec2::ZERO).all() && pixel_in_room.cmplt(room_size).all();
                is_inside.then_some(PieceLocation::Cell(pixel_in_room))?
            }
        };
        let thing = self.thing.as_ref().map(|(kind, area)| (kind.clone(), area.moved(-room.area().min)));
        Some(Self { layer, locator, thing })
    }
}

/// Returns where one layer of `room` ended up when several rooms were merged into one map.
///
/// `room_layer` is the layer's index in the room. The result is the indices of its pieces (its tiles and objects) in
/// the merged layer.
fn joined_piece_range(room: &JoinedRoom, room_layer: usize) -> Range<usize> {
    let first = room.layers[room_layer].first_piece;
    first..first + room.map.layers[room_layer].pieces.len()
}
