//! Lists the legend keys that would select a piece or a layer, and chooses the best key to suggest for a piece.

use super::decision::{RoleDecision, RoleReason};
use crate::format::legend::Selector;
use crate::format::map::model::{EditorMap, MapLayer, Piece, Property, PropertyValue, ShapeLabel};

/// Returns every legend key, such as `object:12` or `class:bat`, that would match the tile or object `piece` itself.
///
/// They are in order of priority: the first that the legend has decides what the piece is. All of them beat a key for
/// its layer.
pub fn piece_selectors(piece: &Piece) -> impl Iterator<Item = Selector> + use<> {
    let mut selectors = Vec::new();
    if let Some(object) = &piece.object
        && let Some(id) = normalize_unless_blank(&object.id)
    {
        selectors.push(Selector::Object(id));
    }
    if let Some(tile) = &piece.tile {
        if let Some(tileset) = normalize_unless_blank(&tile.tileset.name) {
            selectors.push(Selector::TileInTileset(tileset, tile.local));
        }
        if let Some(number) = tile.number {
            selectors.push(Selector::Tile(number));
        }
    }
    if let Some(value) = piece.int_grid {
        selectors.push(Selector::IntGridInLayer(Selector::normalize(&piece.int_grid_layer), value));
        selectors.push(Selector::IntGrid(value));
    }
    selectors.extend(shape_selectors(piece));
    selectors.extend(label_selectors(&piece.class, &piece.name, &piece.properties));
    selectors.into_iter()
}

/// Returns the legend keys that would select `piece` by the class, name or properties of its collision shapes.
pub fn shape_selectors(piece: &Piece) -> impl Iterator<Item = Selector> {
    piece.shape_label.iter().flat_map(|label| label_selectors(&label.class, &label.name, &label.properties))
}

/// Returns the legend keys that would select something with this `class`, `name` and `properties`, strongest first.
fn label_selectors(class: &str, name: &str, properties: &[Property]) -> impl Iterator<Item = Selector> {
    let by_class = normalize_unless_blank(class).map(Selector::Class);
    let by_name = normalize_unless_blank(name).map(Selector::Name);
    by_class.into_iter().chain(by_name).chain(property_selectors(properties))
}

/// Returns every legend key that would select the whole of `layer`, strongest first.
///
/// The properties of the layer and of its groups come first, and then their names and classes, from the layer outward.
pub fn layer_selectors(layer: &MapLayer) -> impl Iterator<Item = Selector> + use<> {
    let mut selectors = Vec::new();
    for label in &layer.labels {
        selectors.extend(property_selectors(&label.properties));
    }
    for label in &layer.labels {
        selectors.push(Selector::Layer(Selector::normalize(&label.name)));
        if let Some(class) = normalize_unless_blank(&label.class) {
            selectors.push(Selector::Layer(class));
        }
    }
    selectors.into_iter()
}

/// Returns the legend keys that `properties` match: first every `prop:NAME=VALUE`, and then `prop:NAME` for each
/// property that is set and isn't false.
pub fn property_selectors(properties: &[Property]) -> impl Iterator<Item = Selector> {
    let by_value = properties.iter().flat_map(|property| {
        let texts = property.values.iter().filter_map(PropertyValue::text);
        texts.map(|text| Selector::property_value(&property.name, text))
    });
    let set_properties = properties.iter().filter(|property| !property.values.is_empty() && !property.is_false());
    let by_name = set_properties.map(|property| Selector::Property(Selector::normalize(&property.name)));
    by_value.chain(by_name)
}

/// Returns `name` trimmed and in lower case, as a selector holds it, or `None` if nothing is left of it.
fn normalize_unless_blank(name: &str) -> Option<String> {
    Some(Selector::normalize(name)).filter(|name| !name.is_empty())
}

/// Returns a legend key, such as `class:Bat`, by which the designer can confirm or correct the guess `decision`. Its
/// tile or object is in `layer` of `map`.
///
/// Where possible the key selects by whatever the role was guessed from, so that it covers the pieces guessed alike.
pub fn key_for_decision(map: &EditorMap, layer: &MapLayer, decision: &RoleDecision) -> String {
    let piece = decision.piece;
    let key_by_reason = match &decision.reason {
        RoleReason::ShapeLabel => piece.shape_label.as_deref().and_then(key_for_shape),
        RoleReason::CollisionShapes | RoleReason::Floating => tile_key_id(map, piece).map(|id| format!("tile:{id}")),
        RoleReason::Property(name) => Some(format!("prop:{name}")),
        RoleReason::FalseProperty(name) => Some(format!("prop:{name}=false")),
        RoleReason::Name => Some(format!("name:{}", piece.name)),
        _ => None,
    };
    if let Some(key) = key_by_reason {
        key
    } else if !piece.class.is_empty() {
        format!("class:{}", piece.class)
    } else if let Some(id) = int_grid_key_id(map, piece) {
        format!("intgrid:{id}")
    } else if !piece.name.is_empty() && !decision.reason.is_by_layer() {
        format!("name:{}", piece.name)
    } else {
        format!("layer:{}", layer.name())
    }
}

/// Returns a legend key that selects the collision shapes with this `label`: by class, by name, or by a true property.
pub fn key_for_shape(label: &ShapeLabel) -> Option<String> {
    if !label.class.is_empty() {
        return Some(format!("class:{}", label.class));
    }
    if !label.name.is_empty() {
        return Some(format!("name:{}", label.name));
    }
    let property = label.properties.iter().find(|property| property.is_true())?;
    Some(format!("prop:{}", property.name))
}

/// Returns the text to put after `tile:` in a legend key for `piece`, or `None` if it isn't a tile.
///
/// `TILESET/ID` is preferred, because Tiled's global ids differ between maps and change when a tileset grows. The
/// global id is used only if the tileset has no name, or shares its name with another tileset of a lone map.
pub fn tile_key_id(map: &EditorMap, piece: &Piece) -> Option<String> {
    let tile = piece.tile.as_ref()?;
    let global_id = tile.number.map(|number| number.to_string());
    let mut all_tiles = map.layers.iter().flat_map(|layer| &layer.pieces).filter_map(|piece| piece.tile.as_ref());
    // A room of a project or a world keeps the name even so, because its global ids may not hold in the other rooms.
    let is_name_shared =
        !map.is_room && all_tiles.any(|other| other.tileset.name == tile.tileset.name && other.tileset != tile.tileset);
    if is_name_shared { global_id } else { tile.full_name().or(global_id) }
}

/// Returns the text to put after `intgrid:` in a legend key for `piece`, or `None` if it isn't an IntGrid value.
///
/// Each IntGrid layer has its own numbering, so the layer is named too if the map has more than one.
pub fn int_grid_key_id(map: &EditorMap, piece: &Piece) -> Option<String> {
    let value = piece.int_grid?;
    let is_in_another_grid = |other: &Piece| other.int_grid.is_some() && other.int_grid_layer != piece.int_grid_layer;
    if map.layers.iter().filter_map(|layer| layer.pieces.first()).any(is_in_another_grid) {
        Some(format!("{}/{value}", piece.int_grid_layer))
    } else {
        Some(value.to_string())
    }
}
