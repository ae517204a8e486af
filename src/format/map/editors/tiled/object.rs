//! Reads Tiled's objects.
//!
//! An object inherits whatever it doesn't set itself: first from its template, then from its tile, then from its class.

use glam::DVec2;

use super::classes::{ClassDefaults, ClassUsage};
use super::geometry::ObjectGeometry;
use super::properties::{read_class, read_properties, with_inherited};
use super::tileset::{MapTilesets, TileRef, is_empty_gid};
use crate::format::map::editors::node::{DocumentNode, parse_number};
use crate::format::map::model::art::{PieceArt, TileObjectArt};
use crate::format::map::model::{MapObject, Piece, Property};
use crate::rules::Problem;

/// Everything about a Tiled object that a template can supply, which is all but its id and its position.
#[derive(Clone, Default)]
pub struct ObjectSettings {
    name: String,
    class: String,
    properties: Vec<Property>,
    tile: Option<TileRef>,
    geometry: ObjectGeometry,
    is_hidden: bool,
    opacity: Option<f64>,
}

impl ObjectSettings {
    /// Reads the settings of the Tiled object `node`, taking any that it doesn't have from `self`, its template.
    pub fn overridden_by(
        &self,
        node: &DocumentNode,
        tilesets: &MapTilesets,
        classes: &ClassDefaults,
    ) -> Result<Self, Problem> {
        let gid = if node.has("gid")? { node.whole_number("gid", 0)? } else { 0 };
        let tile = if is_empty_gid(gid) { self.tile.clone() } else { Some(tilesets.tile(gid)) };

        let mut properties = read_properties(node, classes)?;
        // The words of a text object become the property `text`, so that the object can be a sign.
        if let Some(text) = node.get("text")? {
            let words = if text.is_json_object() { text.text("text")? } else { text.content()?.into() };
            properties.push(Property::with_text("text", words, text.place()));
        }
        let own_or_inherited = |own: String, inherited: &str| if own.is_empty() { inherited.to_owned() } else { own };
        Ok(Self {
            name: own_or_inherited(node.text("name")?, &self.name),
            class: own_or_inherited(read_class(node)?, &self.class),
            properties: with_inherited(properties, &self.properties),
            tile,
            geometry: self.geometry.overridden_by(node)?,
            is_hidden: node.visibility()?.map_or(self.is_hidden, |is_visible| !is_visible),
            opacity: parse_number(&node.text("opacity")?).or(self.opacity),
        })
    }

    /// Returns the picture of an object that has these settings and is at `position`, in pixels.
    ///
    /// Returns `None` if the object is hidden or shows no tile.
    pub fn art_at(&self, position: DVec2) -> Option<PieceArt> {
        if self.is_hidden {
            return None;
        }
        Some(PieceArt::TileObject(TileObjectArt {
            tile: self.tile.as_ref()?.art(),
            position,
            size: self.geometry.size,
            degrees: self.geometry.degrees,
            opacity: self.opacity,
        }))
    }
}

/// Converts the Tiled object `node` to pieces, the units that are each given one role, such as ground or coin.
///
/// Most objects are one piece. An object that shows a tile is several if the tile's collision shapes differ in class,
/// name or properties. `settings` are the object's own, merged with its template's. The object's points are converted
/// from pixels to cells of `cell_size`, and then moved by `offset` cells.
pub fn make_pieces(
    node: &DocumentNode,
    settings: &ObjectSettings,
    tilesets: &MapTilesets,
    classes: &ClassDefaults,
    cell_size: DVec2,
    offset: DVec2,
) -> Result<Vec<Piece>, Problem> {
    let size = settings.geometry.size;
    let tile_box = settings.tile.as_ref().map(|tile| tile.drawn_box_as_object(size));
    let (form, pixel_points) = settings.geometry.outline(node.point("x", "y")?, tile_box);
    let object = MapObject {
        id: node.id("id")?,
        form,
        points: pixel_points.into_iter().map(|point| point / cell_size + offset).collect(),
        is_text: node.has("text")?,
        place: node.place(),
    };

    let mut pieces = match &settings.tile {
        Some(tile) => tile.pieces(tilesets.gid_of(tile)),
        None => vec![Piece { pixels_high: size.y, ..Piece::default() }],
    };
    let has_own_class = !settings.class.is_empty();
    for piece in &mut pieces {
        if has_own_class {
            piece.class = settings.class.clone();
        }
        // For each name, the object's own property wins, then its tile's, and then the default of its class.
        let mut properties = with_inherited(settings.properties.clone(), &piece.properties);
        properties = with_inherited(properties, classes.defaults(&piece.class, ClassUsage::Object));
        if !has_own_class {
            properties = with_inherited(properties, classes.defaults(&piece.class, ClassUsage::Tile));
        }
        piece.properties = properties;
        piece.name = settings.name.clone();
        piece.count = 1;
        piece.object = Some(object.clone());
    }
    Ok(pieces)
}
