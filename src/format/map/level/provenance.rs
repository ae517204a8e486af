//! What a level was made from, by which its art finds the pictures that go with its things and its terrain.

use glam::{DVec2, I64Vec2};

use crate::format::map::model::{CELL_PIXELS, EditorMap, JoinedRoom};
use crate::rules::Area;

/// What was made of a map's pieces.
pub struct Provenance<'a> {
    pub map: &'a EditorMap,
    /// For each layer, whether each of its pieces is terrain that he can touch.
    pub is_terrain: Vec<Vec<bool>>,
    pub placements: Vec<PlacedPiece>,
}

/// The start or a thing, and where in its map it was drawn.
pub struct PlacedPiece {
    pub layer: usize,
    pub locator: PieceLocation,
    /// The kind and the area of a thing.
    pub thing: Option<(String, Area)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceLocation {
    /// By its index in the layer.
    Object(usize),
    /// By the level's pixel at its top left, before any sky is added.
    Cell(I64Vec2),
}

impl PieceLocation {
    /// `corner` is in cells.
    pub fn of_cell(corner: DVec2) -> Self {
        Self::Cell((corner * CELL_PIXELS + 0.01).floor().as_i64vec2())
    }
}

impl Provenance<'_> {
    pub fn within_room<'a>(&self, room: &'a JoinedRoom) -> Provenance<'a> {
        let pieces = |number: usize| {
            room.layers[number].first_piece..room.layers[number].first_piece + room.map.layers[number].pieces.len()
        };
        let terrain =
            (0..room.layers.len()).map(|it| self.is_terrain[room.layers[it].index][pieces(it)].to_vec()).collect();
        let (corner, size) = (I64Vec2::from(room.corner) * 16, I64Vec2::from(room.map.terrain.size()) * 16);
        let own = |actor: &PlacedPiece| {
            let layer = room.layers.iter().position(|layer| layer.index == actor.layer)?;
            let locator = match actor.locator {
                PieceLocation::Object(index) => {
                    pieces(layer).contains(&index).then(|| PieceLocation::Object(index - pieces(layer).start))
                }
                PieceLocation::Cell(at) => {
                    (at.cmpge(corner) & at.cmplt(corner + size)).all().then(|| PieceLocation::Cell(at - corner))
                }
            };
            let thing = || actor.thing.as_ref().map(|(kind, area)| (kind.clone(), area.moved(-room.area().min)));
            locator.map(|locator| PlacedPiece { layer, locator, thing: thing() })
        };
        Provenance { map: &room.map, is_terrain: terrain, placements: self.placements.iter().filter_map(own).collect() }
    }
}
