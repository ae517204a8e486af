//! A map's own art, ready to be shown. Every length is in the level's pixels.

mod layer;
mod motif;

use std::{collections::BTreeMap, fmt, sync::Arc};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::engine::{Color, Rect};
use crate::rules::{Area, Thing, pixels};
pub(crate) use layer::{ArtLayer, Parallax};
pub(crate) use motif::{AnimatedTile, PlacedTile};

/// The pictures that a map's author placed in it. The default is none.
#[derive(Default, Serialize, Deserialize)]
pub struct Art {
    /// One for each room that has any.
    pub(crate) rooms: Vec<RoomArt>,
    /// The pictures that go with a thing, and so are in no layer.
    pub(crate) entity_sprites: BTreeMap<EntityKey, Arc<[PlacedTile]>>,
    /// For each cell in reading order, whether it has terrain that the art doesn't show. Empty if none has.
    pub(crate) unpainted_terrain: Vec<bool>,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

/// The layers of one room.
#[derive(Serialize, Deserialize)]
pub(crate) struct RoomArt {
    /// The point of the level that all its lengths count from.
    pub corner: Vec2,
    /// The room, which the art is cut off at.
    pub bounds: Rect,
    pub background: Color,
    /// From back to front.
    pub layers: Vec<ArtLayer>,
}

/// A thing's kind and corners. Unlike its place in a list, these outlast changes to the other things.
pub(crate) type EntityKey = (String, [[i32; 2]; 2]);

/// A thing's own pictures, and its area, both where they were drawn.
pub(crate) struct EntitySprites {
    pub pictures: Arc<[PlacedTile]>,
    pub area: Area,
}

impl Art {
    /// Whether there is nothing to draw. A background colour alone counts as nothing.
    pub fn is_empty(&self) -> bool {
        self.rooms.iter().all(|panel| panel.layers.is_empty()) && self.entity_sprites.is_empty()
    }

    /// What was left out, such as an image that is missing. They aren't among a level's own notes, which are the same
    /// whether or not it is drawn.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// That of each room in its box, as the art of a level of `size` cells.
    pub(crate) fn joined(rooms: impl Iterator<Item = (Area, Self)>, size: IVec2) -> Self {
        let mut whole = Self { unpainted_terrain: vec![false; size.element_product() as usize], ..Self::default() };
        for (area, art) in rooms {
            let (corner, is_blank) = (pixels(area.min), art.is_empty());
            for (index, cell) in area.cells().enumerate() {
                whole.unpainted_terrain[(cell.y * size.x + cell.x) as usize] |=
                    is_blank || art.unpainted_terrain.get(index) == Some(&true);
            }
            whole.rooms.extend(art.rooms.into_iter().map(|panel| RoomArt { corner, ..panel }));
            whole.entity_sprites.extend(art.entity_sprites.into_iter().map(|((kind, corners), pictures)| {
                let pictures = pictures.iter().map(|it| PlacedTile { area: it.area.moved(corner), ..it.clone() });
                ((kind, corners.map(|it| (IVec2::from(it) + area.min).into())), pictures.collect())
            }));
            let new = Vec::from_iter(art.notes.into_iter().filter(|note| !whole.notes.contains(note)));
            whole.notes.extend(new);
        }
        whole.unpainted_terrain.truncate(if whole.unpainted_terrain.contains(&true) { usize::MAX } else { 0 });
        whole
    }

    pub(crate) fn entity_key(kind: &str, area: Area) -> EntityKey {
        (kind.into(), [area.min.into(), area.max.into()])
    }

    pub(crate) fn sprites_of(&self, thing: &Thing) -> Option<Box<EntitySprites>> {
        let pictures = self.entity_sprites.get(&Self::entity_key(&thing.kind, thing.area))?.clone();
        Some(EntitySprites { pictures, area: thing.area }.into())
    }
}

impl fmt::Debug for Art {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Art").field("panels", &self.rooms.len()).field("notes", &self.notes).finish_non_exhaustive()
    }
}
