//! Merges the maps of several rooms into one map.

use std::collections::BTreeSet;

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::room::PlacedRoom;
use crate::format::map::model::{ArtOnlyReason, EditorMap, JoinedLayer, JoinedRoom, MapLayer, PropertyValue};
use crate::rules::{Detail, Message, Problem, Terrain};

/// The error that the rectangle around the joined rooms is too large for a level.
pub struct JoinedLevelTooLarge {
    /// The size and the limit that it passes.
    pub cause: Message,
}

impl Detail for JoinedLevelTooLarge {}

/// Everything about a layer that can affect the roles of its pieces. Layers of different rooms merge if this is equal.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LayerSignature {
    has_parallax: bool,
    art_only: Option<ArtOnlyReason>,
    /// The names, classes and properties of the layer and its groups.
    labels: Vec<String>,
}

impl LayerSignature {
    /// Collects the names, classes, properties and settings of `layer`, by which it is matched with other rooms'
    /// layers.
    fn of(layer: &MapLayer) -> Self {
        let mut labels = Vec::new();
        for label in &layer.labels {
            labels.push(label.name.clone());
            labels.push(label.class.clone());
            for property in &label.properties {
                labels.push(property.name.clone());
                labels.extend(property.values.iter().filter_map(PropertyValue::text).map(String::from));
            }
        }
        Self { has_parallax: layer.has_parallax, art_only: layer.art_only, labels }
    }
}

/// Makes one map called `name` from `rooms`, just large enough to hold them all. Its notes are `notes` and the rooms'
/// own.
///
/// Layers that have the same name, class and properties in different rooms become one layer.
pub fn merge_rooms(name: String, rooms: Vec<PlacedRoom>, mut notes: BTreeSet<Message>) -> Result<EditorMap, Problem> {
    let min = rooms.iter().map(|room| room.cells().min).fold(I64Vec2::MAX, I64Vec2::min);
    let end = rooms.iter().map(|room| room.cells().end).fold(min, I64Vec2::max);
    let size = end - min;
    let terrain = Terrain::new(size.x as usize, size.y as usize)
        .map_err(|problem| Problem::new(JoinedLevelTooLarge { cause: problem.cause }))?;
    notes.extend(rooms.iter().flat_map(|room| room.map.notes.iter().cloned()));

    let mut merged = EditorMap::new(name, terrain, rooms[0].map.cell_size);
    merged.notes = notes.into_iter().collect();
    merged.is_room = true;
    merged.is_first_layer_in_front = rooms[0].map.is_first_layer_in_front;
    let mut merged_layer_indices = FxHashMap::default();
    for room in rooms {
        let corner = (room.cells().min - min).as_ivec2();
        let map = room.into_trimmed_map()?;
        // One room may have several layers with the same signature. Its second merges with other rooms' second.
        let mut times_seen: FxHashMap<LayerSignature, usize> = FxHashMap::default();
        let mut layers = Vec::new();
        for layer in &map.layers {
            let signature = LayerSignature::of(layer);
            let occurrence = times_seen.entry(signature.clone()).or_default();
            *occurrence += 1;
            let index = *merged_layer_indices.entry((signature, *occurrence)).or_insert_with(|| {
                merged.layers.push(empty_layer_like(layer));
                merged.layers.len() - 1
            });
            layers.push(JoinedLayer { index, first_piece: merged.layers[index].pieces.len() });
            append_layer(&mut merged.layers[index], layer, corner);
        }
        merged.rooms.push(JoinedRoom { map, corner, layers });
    }
    Ok(merged)
}

/// Returns a layer that has the labels and settings of `layer`, but none of its pieces or art.
fn empty_layer_like(layer: &MapLayer) -> MapLayer {
    MapLayer {
        labels: layer.labels.clone(),
        art_only: layer.art_only,
        has_parallax: layer.has_parallax,
        ..MapLayer::default()
    }
}

/// Copies the objects and tiles of one room's `layer` into `merged`, the matching layer of a map of several rooms.
///
/// They are moved so that the room's top left is at the cell `corner` of that map.
fn append_layer(merged: &mut MapLayer, layer: &MapLayer, corner: IVec2) {
    let offset = corner.as_dvec2();
    let first_piece = merged.pieces.len() as u32;
    for mut piece in layer.pieces.iter().cloned() {
        if let Some(object) = &mut piece.object {
            for point in &mut object.points {
                *point += offset;
            }
        }
        merged.pieces.push(piece);
    }
    for mut block in layer.blocks.iter().cloned() {
        block.corner += offset;
        // A filled cell refers to its piece by index, and the pieces have moved down the list.
        for cell in block.cells.iter_mut().filter(|cell| **cell != 0) {
            *cell += first_piece;
        }
        merged.blocks.push(block);
    }
}
