//! A legend's `{ from = "Field" }`: a parameter that each thing takes from a property of its author's own.

use std::collections::BTreeSet;

use super::selectors::{layer_selectors, selectors};
use crate::format::legend::Legend;
use crate::format::map::model::{EditorMap, Property};
use crate::format::map::wording::quoted;

/// `map`, in which each thing has such a property again under the parameter's name.
pub fn copy_fields_to_parameters(mut map: EditorMap, legend: &Legend) -> EditorMap {
    if legend.values().all(|entry| entry.parameter_sources.is_empty()) {
        return map;
    }
    let (mut asked, mut found) = (BTreeSet::new(), BTreeSet::new());
    for layer in &mut map.layers {
        let of_layer = layer_selectors(layer).find_map(|selector| legend.get(&selector));
        for piece in &mut layer.pieces {
            let Some(entry) = selectors(piece).find_map(|it| legend.get(&it)).or(of_layer) else { continue };
            let mut lent = Vec::new();
            for (parameter, field) in &entry.parameter_sources {
                let given = piece.properties.iter().find(|it| it.name.trim().eq_ignore_ascii_case(field));
                asked.insert((&entry.key, field));
                found.extend(given.map(|_| (&entry.key, field)));
                lent.extend(given.map(|given| Property { name: parameter.clone(), ..given.clone() }));
            }
            // One that only shares the parameter's name means something else.
            piece.properties.retain(|it| !entry.parameter_sources.contains_key(&it.name.trim().to_lowercase()));
            piece.properties.extend(lent);
        }
    }
    let note = |(key, field): &(&String, &String)| {
        format!("nothing that the legend key {} selects has a field {}", quoted(key), quoted(field))
    };
    map.notes.extend(asked.difference(&found).map(note).map(Into::into));
    map
}

/// Whether the legend takes any parameter from it.
pub fn is_lent(property: &Property, legend: &Legend) -> bool {
    legend
        .values()
        .flat_map(|entry| entry.parameter_sources.values())
        .any(|it| it.eq_ignore_ascii_case(property.name.trim()))
}
