//! A map as its editor saved it, in one form for both Tiled and LDtk. Nothing in it has a role yet.
//!
//! An [`EditorMap`] has [`MapLayer`]s, and a layer has [`Piece`]s, which are the things that get roles. Each of the
//! three also carries a description of its art. Lengths are in cells, except in the art, where they are in pixels.

pub mod art;
mod layer;
mod piece;

use std::sync::Arc;

use glam::{DVec2, IVec2, dvec2};

use crate::rules::{Area, Message, Problem, TILE, Terrain};
use art::MapArt;
pub use layer::{ArtOnlyReason, CellBlock, LayerLabel, MapLayer};
pub use piece::{MapObject, OutlineForm, Piece, Property, PropertyValue, ShapeLabel, TileId, TilesetId};

/// The side of a cell in a level's pixels, whatever its size was in the editor.
pub const CELL_PIXELS: f64 = 16.0;

/// One Tiled map, one LDtk level, or several of either that have been joined.
pub struct EditorMap {
    pub name: String,
    /// A blank terrain, which gives the map's size.
    pub terrain: Terrain,
    /// In the order of the editor's file.
    pub layers: Vec<MapLayer>,
    /// Whether the map's first layer is the front one, as in LDtk. In Tiled, it is the back one.
    pub is_first_layer_in_front: bool,
    /// What was left out or assumed while the map was read.
    pub notes: Vec<Message>,
    /// For an infinite map, the editor's column and row of the terrain's top left cell. `None` for a finite map.
    pub infinite_origin: Option<DVec2>,
    /// The size of a cell in the editor's pixels.
    pub cell_size: DVec2,
    /// The settings of the map's art, or the first fault in any of its art. Such a fault doesn't prevent play.
    pub art: Result<MapArt, Problem>,
    /// Whether the map comes from an LDtk project or a Tiled world.
    pub is_room: bool,
    /// The rooms that this map was joined from, beginning with the start's room. Empty if it wasn't joined.
    pub rooms: Vec<JoinedRoom>,
}

/// One room of a joined map.
pub struct JoinedRoom {
    /// The room as it was before it was joined.
    pub map: EditorMap,
    /// The room's top left cell in the joined map.
    pub corner: IVec2,
    /// Where each of the room's layers went in the joined map.
    pub layers: Vec<JoinedLayer>,
}

/// Where one layer of a room went when the room was joined to others.
#[derive(Clone, Copy)]
pub struct JoinedLayer {
    /// The index of the joined map's layer that holds it.
    pub index: usize,
    /// The index of its first piece in that layer.
    pub first_piece: usize,
}

/// Where a room lies in its project or world, in the editor's pixels.
pub struct RoomPosition {
    /// Identifies the room's LDtk world and depth. Only rooms in the same plane can join.
    pub plane: String,
    /// The top left corner.
    pub corner: DVec2,
    /// The room's size, if that is known without reading the room. It is known for LDtk, and not for Tiled.
    pub size: Option<DVec2>,
    /// The size that a Tiled world lists for the map, which may be out of date.
    pub listed_size: Option<DVec2>,
    /// Whether the position comes only from the room's order in a list, as in LDtk's horizontal and vertical layouts.
    pub is_in_linear_layout: bool,
}

impl JoinedRoom {
    /// Returns the area that the room takes up in the joined map.
    pub fn area(&self) -> Area {
        self.map.terrain.bounds().moved(self.corner * TILE)
    }
}

impl EditorMap {
    /// Returns each layer with its index, in the order in which they are drawn.
    pub fn layers_back_to_front(&self) -> Vec<(usize, &MapLayer)> {
        let mut layers: Vec<(usize, &MapLayer)> = self.layers.iter().enumerate().collect();
        if self.is_first_layer_in_front {
            layers.reverse();
        }
        layers
    }

    /// Makes a finite map that has the size of `terrain`, and no layers yet. `cell_size` is in the editor's pixels.
    pub fn new(name: String, terrain: Terrain, cell_size: DVec2) -> Self {
        Self {
            name,
            terrain,
            layers: Vec::new(),
            is_first_layer_in_front: false,
            notes: Vec::new(),
            infinite_origin: None,
            cell_size,
            art: Ok(MapArt::default()),
            is_room: false,
            rooms: Vec::new(),
        }
    }

    /// Returns the number of cells in the map. In a joined map, the gaps between the rooms don't count.
    pub fn cell_count(&self) -> usize {
        if self.rooms.is_empty() {
            self.terrain.size().element_product() as usize
        } else {
            self.rooms.iter().map(|room| room.map.cell_count()).sum()
        }
    }

    /// Returns the names of the rooms that the map was joined from, or just its own name if it wasn't joined.
    pub fn room_names(&self) -> Vec<&str> {
        if self.rooms.is_empty() {
            vec![&self.name]
        } else {
            self.rooms.iter().map(|room| room.map.name.as_str()).collect()
        }
    }

    /// Iterates over the pieces of all the map's layers.
    pub fn pieces_mut(&mut self) -> impl Iterator<Item = &mut Piece> {
        self.layers.iter_mut().flat_map(|layer| &mut layer.pieces)
    }
}

/// Returns the four corners of an upright box, clockwise from its top left `corner`.
pub fn box_corners(corner: DVec2, size: DVec2) -> Vec<DVec2> {
    let unit_corners = [dvec2(0.0, 0.0), dvec2(1.0, 0.0), dvec2(1.0, 1.0), dvec2(0.0, 1.0)];
    unit_corners.iter().map(|&unit| corner + unit * size).collect()
}

/// Rounds a point to the smallest length that the game uses, 1/256 pixel. Both it and the result are in cells.
///
/// This removes floating-point error, so that a box that was rotated by a right angle lies exactly on the grid again.
pub fn round_to_game_units(point: DVec2) -> DVec2 {
    // Adding zero turns a negative zero into a positive one.
    (point * f64::from(TILE)).round() / f64::from(TILE) + 0.0
}

/// Returns the top left and bottom right corners of the smallest upright box that holds `points`.
pub fn bounding_box(points: &[DVec2]) -> (DVec2, DVec2) {
    points.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}

/// Returns the smallest box that holds all of `boxes`, or `None` if there are none. Each box is its top left and bottom
/// right corners.
pub fn union_of_boxes(boxes: impl Iterator<Item = (DVec2, DVec2)>) -> Option<(DVec2, DVec2)> {
    boxes.reduce(|(min, max), (other_min, other_max)| (min.min(other_min), max.max(other_max)))
}

/// A collision shape of a tile: its form, and its points as if the tile were 1 x 1.
pub type TileOutline = (OutlineForm, Vec<DVec2>);

/// The collision shapes of a tile, shared by every piece that uses the tile.
pub type TileOutlines = Arc<[TileOutline]>;
