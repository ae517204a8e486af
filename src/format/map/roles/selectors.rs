//! The legend keys that would select a piece or a layer.

use crate::format::legend::Selector;
use crate::format::map::model::{EditorMap, LayerLabel, MapLayer, Piece, Property, PropertyValue, TileId};

/// Every key that would select `piece` itself, from the strongest. They all beat [`layer_selectors`].
pub fn selectors(piece: &Piece) -> impl Iterator<Item = Selector> {
    let mut by_id = Vec::new();
    if let Some(object) = &piece.object {
        by_id.extend(folded(&object.id).map(Selector::Object));
    }
    if let Some(tile) = &piece.tile {
        by_id.extend(folded(&tile.tileset.name).map(|tileset| Selector::TileInTileset(tileset, tile.local)));
        by_id.extend(tile.number.map(Selector::Tile));
    }
    if let Some(value) = piece.int_grid {
        by_id.extend([
            Selector::IntGridInLayer(Selector::normalize(&piece.int_grid_layer), value),
            Selector::IntGrid(value),
        ]);
    }
    by_id.into_iter().chain(shape_selectors(piece)).chain(word_selectors(&piece.class, &piece.name, &piece.properties))
}

/// The keys that would select `piece` by what its collision shapes are called.
pub fn shape_selectors(piece: &Piece) -> impl Iterator<Item = Selector> {
    piece.shape_label.iter().flat_map(|label| word_selectors(&label.class, &label.name, &label.properties))
}

fn word_selectors(class: &str, name: &str, properties: &[Property]) -> impl Iterator<Item = Selector> {
    let names = [folded(class).map(Selector::Class), folded(name).map(Selector::Name)];
    names.into_iter().flatten().chain(property_selectors(properties))
}

fn folded(name: &str) -> Option<String> {
    Some(Selector::normalize(name)).filter(|name| !name.is_empty())
}

/// What follows `tile:` in the best key for `piece`. Tiled's global ids differ from map to map and change when a
/// tileset grows, so one is used only where the tileset's name won't do.
pub fn tile_name(map: &EditorMap, piece: &Piece) -> Option<String> {
    let tile = piece.tile.as_ref()?;
    let is_namesake = |other: &TileId| other.tileset.name == tile.tileset.name && other.tileset != tile.tileset;
    let mut tiles = map.layers.iter().flat_map(|layer| &layer.pieces).filter_map(|piece| piece.tile.as_ref());
    let number = tile.number.map(|number| number.to_string());
    if !map.is_room && tiles.any(is_namesake) { number } else { tile.full_name().or(number) }
}

/// What follows `intgrid:` in the best key for `piece`. Each IntGrid layer numbers its values afresh.
pub fn value_name(map: &EditorMap, piece: &Piece) -> Option<String> {
    let value = piece.int_grid?;
    let is_of_another_grid = |other: &Piece| other.int_grid.is_some() && other.int_grid_layer != piece.int_grid_layer;
    if map.layers.iter().filter_map(|layer| layer.pieces.first()).any(is_of_another_grid) {
        Some(format!("{}/{value}", piece.int_grid_layer))
    } else {
        Some(value.to_string())
    }
}

/// Every key that would select all of `layer`, from the strongest.
pub fn layer_selectors(layer: &MapLayer) -> impl Iterator<Item = Selector> {
    let of_heading = |heading: &LayerLabel| {
        let class = Some(Selector::normalize(&heading.class)).filter(|class| !class.is_empty()).map(Selector::Layer);
        [Selector::Layer(Selector::normalize(&heading.name))].into_iter().chain(class)
    };
    let properties = layer.labels.iter().flat_map(|heading| property_selectors(&heading.properties));
    properties.chain(layer.labels.iter().flat_map(move |heading| of_heading(heading)))
}

pub fn property_selectors(properties: &[Property]) -> impl Iterator<Item = Selector> {
    let with_values = properties.iter().flat_map(|property| {
        property
            .values
            .iter()
            .filter_map(PropertyValue::text)
            .map(|value| Selector::property_value(&property.name, value))
    });
    let set = properties.iter().filter(|property| !property.values.is_empty() && !property.is_false());
    with_values.chain(set.map(|property| Selector::Property(Selector::normalize(&property.name))))
}
