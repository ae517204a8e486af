//! Tiled's objects. Each takes what it doesn't say from its template, then from its tile, and then from its class.

use glam::DVec2;

use super::classes::{Classes, Usage};
use super::geometry::Geometry;
use super::properties::{self, class_of};
use super::tileset::{TileRef, Tilesets, is_blank};
use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::{MapObject, Piece, Property, PropertyValue};
use crate::rules::Problem;

/// All of an object that a template can give it.
#[derive(Clone, Default)]
pub struct Draft {
    name: String,
    class: String,
    properties: Vec<Property>,
    pub tile: Option<TileRef>,
    pub geometry: Geometry,
    pub is_hidden: bool,
    pub opacity: Option<f64>,
}

/// The object's piece, followed by any more that its tile's collision shapes make.
pub fn read(
    node: &DocumentNode,
    template: &Draft,
    tilesets: &Tilesets,
    classes: &Classes,
    cell: DVec2,
    shift: DVec2,
) -> Result<Vec<Piece>, Problem> {
    let draft = template.overridden_by(node, tilesets, classes)?;

    let size = draft.geometry.size;
    let tile_box = draft.tile.as_ref().map(|tile| {
        // Early maps give a tile object no size.
        let size = DVec2::select(size.cmpeq(DVec2::ZERO), tile.size(), size);
        tile.drawn_box(tile.size().max(DVec2::ONE), -tile.set.anchor * size, size)
    });
    let (form, points) = draft.geometry.points(node, tile_box)?;
    let points = points.into_iter().map(|pixels| pixels / cell + shift).collect();
    let object =
        MapObject { id: node.id("id")?, form, points, is_text: node.get("text")?.is_some(), place: node.place() };
    let pieces = match &draft.tile {
        Some(tile) => tile.pieces(tilesets.gid_of(tile)),
        None => vec![Piece { pixels_high: size.y, ..Piece::default() }],
    };
    let as_object = |tile: Piece| {
        let class = if draft.class.is_empty() { tile.class } else { draft.class.clone() };
        let mut properties = properties::over(draft.properties.clone(), &tile.properties);
        properties = properties::over(properties, classes.defaults(&class, Usage::Object));
        if draft.class.is_empty() {
            properties = properties::over(properties, classes.defaults(&class, Usage::Tile));
        }
        Piece { class, name: draft.name.clone(), properties, count: 1, object: Some(object.clone()), ..tile }
    };
    Ok(pieces.into_iter().map(as_object).collect())
}

impl Draft {
    pub fn overridden_by(&self, node: &DocumentNode, tilesets: &Tilesets, classes: &Classes) -> Result<Self, Problem> {
        let or = |own: String, inherited: &str| if own.is_empty() { inherited.into() } else { own };
        let gid = node.get("gid")?.map(|_| node.whole("gid", 0)).transpose()?;
        let mut own = properties::read(node, classes)?;
        // The words of a text object are a sign's `text`.
        if let Some(text) = node.get("text")? {
            let words = if text.is_json_object() { text.text("text")? } else { text.content()?.into() };
            own.push(Property { name: "text".into(), values: vec![PropertyValue::Text(words)], place: text.place() });
        }
        Ok(Self {
            name: or(node.text("name")?, &self.name),
            class: or(class_of(node)?, &self.class),
            properties: properties::over(own, &self.properties),
            tile: gid.filter(|&gid| !is_blank(gid)).map(|gid| tilesets.tile(gid)).or_else(|| self.tile.clone()),
            geometry: self.geometry.overridden_by(node)?,
            is_hidden: node.is_visible()?.map_or(self.is_hidden, |is_visible| !is_visible),
            opacity: parse_number(&node.text("opacity")?).or(self.opacity),
        })
    }

    /// Without its words and points, which may be long to copy.
    pub fn only_its_look(&self) -> Self {
        let Self { is_hidden, opacity, .. } = *self;
        Self { tile: self.tile.clone(), geometry: self.geometry.as_box(), is_hidden, opacity, ..Self::default() }
    }
}
