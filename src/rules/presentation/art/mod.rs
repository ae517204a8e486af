//! The art of a Tiled or LDtk map, ready to be drawn. Lengths are in the level's pixels.

mod layer;
mod tile;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::engine::{Color, Rect};
use crate::rules::{Area, Message, Thing, pixels};
pub(crate) use layer::{ArtLayer, Parallax};
pub(crate) use tile::{AnimatedTile, PlacedTile, TileFrame};

/// The tiles and images that a designer placed in a map. The default is no art at all, as in a text level.
#[derive(Default, Serialize, Deserialize)]
pub struct Art {
    /// One for each room that has any art. A level that wasn't joined counts as one room.
    pub(crate) rooms: Vec<RoomArt>,
    /// The tiles of entities. They move with their entities, and so are in no layer.
    pub(crate) entity_sprites: BTreeMap<EntityKey, Arc<[PlacedTile]>>,
    /// For each cell, row by row, whether it has terrain that the art doesn't show. It is empty if no cell has.
    pub(crate) unpainted_terrain: Vec<bool>,
    #[serde(skip)]
    pub(crate) notes: Vec<Message>,
}

/// The art of one room.
#[derive(Serialize, Deserialize)]
pub(crate) struct RoomArt {
    /// The room's top left corner in the level. The other fields' positions are relative to it.
    pub corner: Vec2,
    /// The room's rectangle. Nothing is drawn outside it.
    pub bounds: Rect,
    pub background: Color,
    /// From back to front.
    pub layers: Vec<ArtLayer>,
}

/// Identifies an entity by its kind and the area where it was placed. Unlike an index, that stays the same when other
/// entities are added or removed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct EntityKey {
    pub kind: String,
    min: [i32; 2],
    max: [i32; 2],
}

/// The tiles that a map gives one entity.
pub(crate) struct EntitySprites {
    /// The tiles, where they were drawn in the map.
    pub pictures: Arc<[PlacedTile]>,
    /// Where the entity was placed in the map.
    pub area: Area,
}

impl EntityKey {
    /// Makes the key for the entity of this `kind` that was placed in `area`.
    pub fn new(kind: &str, area: Area) -> Self {
        Self { kind: kind.into(), min: area.min.into(), max: area.max.into() }
    }

    /// Returns the key that the same entity has after its room is moved by `offset`, in game units.
    fn moved(self, offset: IVec2) -> Self {
        let move_corner = |corner: [i32; 2]| (IVec2::from(corner) + offset).into();
        Self { kind: self.kind, min: move_corner(self.min), max: move_corner(self.max) }
    }
}

impl Art {
    /// Returns whether the art has no tiles or images to draw. A background colour alone doesn't count.
    pub fn is_empty(&self) -> bool {
        self.rooms.iter().all(|room| room.layers.is_empty()) && self.entity_sprites.is_empty()
    }

    /// Returns notes on the parts of the art that were left out, such as an image that is missing.
    ///
    /// They are kept apart from the level's own notes, so that those are the same whether or not the level is drawn.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// Combines the art of several rooms into the art of a joined level of `level_size` cells.
    ///
    /// Each item of `rooms` is a room's area in the level, and its art relative to its own top left corner.
    pub(crate) fn from_rooms(rooms: impl Iterator<Item = (Area, Self)>, level_size: IVec2) -> Self {
        let mut joined = Self::default();
        let mut unpainted_terrain = vec![false; level_size.element_product() as usize];
        for (area, art) in rooms {
            // All the terrain of a room that has no art must be drawn in boxhop's own style.
            let has_no_art = art.is_empty();
            for (index_in_room, cell) in area.cells().enumerate() {
                let is_unpainted = has_no_art || art.unpainted_terrain.get(index_in_room) == Some(&true);
                unpainted_terrain[(cell.y * level_size.x + cell.x) as usize] |= is_unpainted;
            }

            let corner = pixels(area.min);
            joined.rooms.extend(art.rooms.into_iter().map(|room| RoomArt { corner, ..room }));
            for (key, tiles) in art.entity_sprites {
                let moved_tiles = tiles.iter().map(|tile| PlacedTile { area: tile.area.moved(corner), ..tile.clone() });
                joined.entity_sprites.insert(key.moved(area.min), moved_tiles.collect());
            }
            for note in art.notes {
                if !joined.notes.contains(&note) {
                    joined.notes.push(note);
                }
            }
        }
        if unpainted_terrain.contains(&true) {
            joined.unpainted_terrain = unpainted_terrain;
        }
        joined
    }

    /// Returns the tiles that the map gives to the entity `thing`, or `None` if it has none.
    pub(crate) fn sprites_of(&self, thing: &Thing) -> Option<Box<EntitySprites>> {
        let pictures = self.entity_sprites.get(&EntityKey::new(&thing.kind, thing.area))?.clone();
        Some(Box::new(EntitySprites { pictures, area: thing.area }))
    }
}

impl fmt::Debug for Art {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Art").field("rooms", &self.rooms.len()).field("notes", &self.notes).finish_non_exhaustive()
    }
}
