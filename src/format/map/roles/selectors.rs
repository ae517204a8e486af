//! The legend keys that would select a piece or a layer.

use crate::format::legend::Selector;
use crate::format::map::model::{Heading, Item, Layer, Piece, Property};

/// Every key that would select `piece` itself, from the strongest. They all beat [`layer_selectors`].
pub fn selectors(piece: &Piece) -> impl Iterator<Item = Selector> {
    let named = |name: &str| Some(Selector::fold(name)).filter(|name| !name.is_empty());
    let numbers = piece.tile.map(Selector::Tile).into_iter().chain(piece.int_grid.map(Selector::IntGrid));
    let names = named(&piece.class).map(Selector::Class).into_iter().chain(named(&piece.name).map(Selector::Name));
    let object = piece.object.as_ref().and_then(|object| named(&object.id)).map(Selector::Object);
    object.into_iter().chain(numbers).chain(names).chain(property_selectors(&piece.properties))
}

/// Every key that would select all of `layer`, from the strongest.
pub fn layer_selectors(layer: &Layer) -> impl Iterator<Item = Selector> {
    let of_heading = |heading: &Heading| {
        let class = Some(Selector::fold(&heading.class)).filter(|class| !class.is_empty()).map(Selector::Layer);
        [Selector::Layer(Selector::fold(&heading.name))].into_iter().chain(class)
    };
    let properties = layer.headings.iter().flat_map(|heading| property_selectors(&heading.properties));
    properties.chain(layer.headings.iter().flat_map(move |heading| of_heading(heading)))
}

pub fn property_selectors(properties: &[Property]) -> impl Iterator<Item = Selector> {
    let with_values = properties.iter().flat_map(|property| {
        property.items.iter().filter_map(Item::text).map(|value| Selector::property_value(&property.name, value))
    });
    let set = properties.iter().filter(|property| !property.items.is_empty() && !property.is_off());
    with_values.chain(set.map(|property| Selector::Property(Selector::fold(&property.name))))
}
