//! Carries out a legend's `{ from = "Field" }`, which takes a parameter from a property with some other name.

use std::collections::BTreeSet;

use super::selectors::{layer_selectors, piece_selectors};
use crate::format::legend::{Legend, LegendNote};
use crate::format::map::model::{EditorMap, Property};

/// Copies properties of the tiles and objects in `map` to the parameter names that boxhop expects, where `legend` asks.
///
/// For example, if a legend line has `speed = { from = "Velocity" }`, each piece that the line selects gets a `speed`
/// that is a copy of its `Velocity`. If none of those pieces has a `Velocity`, the map gets a note.
pub fn copy_fields_to_parameters(mut map: EditorMap, legend: &Legend) -> EditorMap {
    if legend.values().all(|entry| entry.parameter_sources.is_empty()) {
        return map;
    }
    // Both sets hold pairs of a legend key and a field's name.
    let mut wanted = BTreeSet::new();
    let mut found = BTreeSet::new();
    for layer in &mut map.layers {
        let layer_entry = layer_selectors(layer).find_map(|selector| legend.get(&selector));
        for piece in &mut layer.pieces {
            let piece_entry = piece_selectors(piece).find_map(|selector| legend.get(&selector));
            let Some(entry) = piece_entry.or(layer_entry) else { continue };
            let mut copies = Vec::new();
            for (parameter, field) in &entry.parameter_sources {
                wanted.insert((&entry.key, field));
                if let Some(property) = piece.properties.iter().find(|property| is_named(property, field)) {
                    found.insert((&entry.key, field));
                    copies.push(Property { name: parameter.clone(), ..property.clone() });
                }
            }
            // A property that happens to have the parameter's own name must mean something else.
            piece.properties.retain(|own| !entry.parameter_sources.contains_key(&own.name.trim().to_lowercase()));
            piece.properties.extend(copies);
        }
    }
    for &(key, field) in wanted.difference(&found) {
        map.notes.push(LegendNote::FieldNotFound { key: key.clone(), field: field.clone() }.into());
    }
    map
}

/// Returns whether some line of `legend` takes a parameter from `property`, with `{ from = ".." }`.
pub fn is_parameter_source(property: &Property, legend: &Legend) -> bool {
    legend.values().flat_map(|entry| entry.parameter_sources.values()).any(|field| is_named(property, field))
}

/// Returns whether `property` has this `name`, ignoring letter case and surrounding spaces.
fn is_named(property: &Property, name: &str) -> bool {
    property.name.trim().eq_ignore_ascii_case(name)
}
