//! The things in a layer that get roles: tiles, IntGrid values and objects, with their properties.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::art::PieceArt;
use super::{TileOutlines, bounding_box};
use crate::rules::FilePosition;

/// Something in a map that gets one role: one object, or all the cells of a layer that hold one tile or IntGrid value.
#[derive(Clone, Default)]
pub struct Piece {
    /// The piece's own class, or else its tile's. In LDtk, this is the identifier of the entity or the IntGrid value.
    pub class: String,
    /// The class of the piece's tile. For an IntGrid value, this is the name of its group.
    pub tile_class: String,
    pub name: String,
    pub properties: Vec<Property>,
    pub tile: Option<TileId>,
    /// Set if the piece is an IntGrid value.
    pub int_grid: Option<u32>,
    /// The name of the piece's layer, if the piece is an IntGrid value.
    pub int_grid_layer: String,
    /// The collision shapes of the piece's tile, as if the tile were 1 x 1. Points don't count as shapes.
    pub outlines: TileOutlines,
    /// The class, name and properties of those shapes, if they have any.
    pub shape_label: Option<Arc<ShapeLabel>>,
    /// A tile whose shapes have different labels becomes one piece for each label. This is set in all but the first.
    pub is_extra_shape: bool,
    /// Applies the tile's flips, size and offset to `outlines`. The result treats the piece's cell or box as 1 x 1.
    pub outline_transform: DAffine2,
    /// The height of the piece's tile, or else of its box, in the editor's pixels.
    pub pixels_high: f64,
    /// Whether the piece is a tile with no collision shapes whose size differs from the map's cells.
    pub is_other_size_than_cell: bool,
    /// How many cells hold the piece. It is 1 for an object.
    pub count: usize,
    /// Set if the piece is a Tiled object or an LDtk entity.
    pub object: Option<MapObject>,
    /// The picture that the editor draws for the piece, if it has one and the map was read with its art.
    pub art: Option<Arc<PieceArt>>,
}

/// Identifies a tile.
#[derive(Clone)]
pub struct TileId {
    /// The number in the legend key `tile:NUMBER`: Tiled's global id, or LDtk's id. It is `None` if that number means a
    /// different tile in this map's world.
    pub number: Option<u32>,
    pub tileset: Arc<TilesetId>,
    /// The tile's id within its tileset.
    pub local: u32,
}

/// Identifies a tileset, in the same way in every map that uses it.
#[derive(Default, PartialEq, Eq)]
pub struct TilesetId {
    /// The name in the legend key `tile:TILESET/ID`. It may be empty.
    pub name: String,
    /// Tells apart tilesets that have the same name: the canonical path of the image, or else of the tileset's own
    /// file.
    pub file: Option<PathBuf>,
}

/// The class, name and properties of a tile's collision shape.
pub struct ShapeLabel {
    pub class: String,
    pub name: String,
    pub properties: Vec<Property>,
    /// Whether the tile also has shapes with a different label, or with none.
    pub has_others: bool,
}

/// The position and outline of a Tiled object or an LDtk entity.
#[derive(Clone)]
pub struct MapObject {
    /// The id by which a [`PropertyValue::Reference`] names the object.
    pub id: String,
    pub form: OutlineForm,
    pub points: Vec<DVec2>,
    /// Whether it is one of Tiled's text objects.
    pub is_text: bool,
    pub place: FilePosition,
}

/// What the points of an object or a collision shape describe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutlineForm {
    /// The four corners of a rectangle, which may be rotated. For a point object, all four are the same.
    Box,
    /// A closed outline.
    Polygon,
    /// An open line through the points.
    Line,
}

/// A Tiled custom property or an LDtk field.
#[derive(Clone)]
pub struct Property {
    pub name: String,
    /// A plain property has one value, a list has any number, and an unset property has none.
    pub values: Vec<PropertyValue>,
    pub place: FilePosition,
}

/// One value of a [`Property`].
#[derive(Clone)]
pub enum PropertyValue {
    /// A string, number or boolean, as it is written. They aren't told apart, since users often type numbers as text.
    Text(String),
    /// A point, as an offset from the object that has the property.
    Offset(DVec2),
    /// The id of another object.
    Reference(String),
}

impl Piece {
    /// Estimates the bytes of memory that the piece uses, with its names, points and properties.
    pub(super) fn bytes(&self) -> usize {
        let points = self.object.as_ref().map_or(0, |object| size_of_val(&object.points[..]));
        let names = self.class.len() + self.tile_class.len() + self.name.len() + self.int_grid_layer.len();
        let properties: usize = self.properties.iter().map(Property::bytes).sum();
        size_of::<Self>() + points + names + properties
    }

    /// Returns whether the piece's tile has collision shapes.
    pub fn has_collision_shapes(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// Returns whether the piece's tile has a collision shape that is a polygon or a line, and not just boxes.
    pub fn has_sloped_shapes(&self) -> bool {
        self.outlines.iter().any(|(form, _)| *form != OutlineForm::Box)
    }

    /// Returns the property by which a piece says what it is, in games that don't use Tiled's own class for that.
    pub fn type_property(&self) -> Option<&Property> {
        let is_word = |property: &&Property| property.text().is_some_and(|text| text.starts_with(char::is_alphabetic));
        self.property("type").filter(is_word)
    }

    /// Returns the piece's property with this name, in any letter case, unless it is unset or empty.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name.trim().eq_ignore_ascii_case(name) && !property.is_blank())
    }
}

impl TileId {
    /// Returns the tile's name in the form `TILESET/ID`, or `None` if its tileset has no name.
    pub fn full_name(&self) -> Option<String> {
        (!self.tileset.name.is_empty()).then(|| format!("{}/{}", self.tileset.name, self.local))
    }

    /// Returns whether two ids name the same tile of the same tileset, whatever numbers their maps give it.
    pub fn is_same_tile(&self, other: &Self) -> bool {
        self.tileset == other.tileset && self.local == other.local
    }
}

impl MapObject {
    /// Returns the top left and bottom right corners of the object's bounding box.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        bounding_box(&self.points)
    }

    /// Returns the centre of the object's bounding box.
    pub fn centre(&self) -> DVec2 {
        let (min, max) = self.bounds();
        min.midpoint(max)
    }

    /// Returns the transform that maps a 1 x 1 box onto the object.
    ///
    /// If the object is a box, that includes its rotation. For any other shape, it maps onto the bounding box.
    pub fn unit_box_transform(&self) -> DAffine2 {
        if self.form == OutlineForm::Box
            && let [top_left, top_right, _, bottom_left] = self.points[..]
        {
            return DAffine2::from_cols(top_right - top_left, bottom_left - top_left, top_left);
        }
        let (min, max) = self.bounds();
        DAffine2::from_scale_angle_translation(max - min, 0.0, min)
    }

    /// Returns whether the object is only a point or a text label, and so has no outline to collide with.
    pub fn is_point_or_text(&self) -> bool {
        self.is_text || self.points.iter().all(|&point| point == self.points[0])
    }
}

impl PropertyValue {
    /// Returns the value's text if it is a string, number or boolean, and `None` if it is a point or a reference.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Property {
    /// Makes a property whose one value is `text`. `place` is where the map's file defines it.
    pub fn with_text(name: impl Into<String>, text: impl Into<String>, place: FilePosition) -> Self {
        Self { name: name.into(), values: vec![PropertyValue::Text(text.into())], place }
    }

    /// Returns the property's value as text, if it has exactly one value and that is a string, number or boolean.
    pub fn text(&self) -> Option<&str> {
        if let [only] = &self.values[..] { only.text() } else { None }
    }

    /// Returns whether the property is a flag that is set. An empty value counts as true, since many authors add a
    /// property such as `solid` and type no value.
    pub fn is_true(&self) -> bool {
        self.has_text("true") || self.has_text("")
    }

    /// Returns whether the property's value is `false`, in any letter case.
    pub fn is_false(&self) -> bool {
        self.has_text("false")
    }

    /// Returns whether the property has no value, or only white space.
    pub fn is_blank(&self) -> bool {
        self.values.is_empty() || self.has_text("")
    }

    /// Estimates the bytes of memory that the property uses, with its name and values.
    pub fn bytes(&self) -> usize {
        let text_length = |value: &PropertyValue| match value {
            PropertyValue::Text(text) | PropertyValue::Reference(text) => text.len(),
            PropertyValue::Offset(_) => 0,
        };
        let text_bytes: usize = self.values.iter().map(text_length).sum();
        size_of::<Self>() + self.name.len() + size_of_val(&self.values[..]) + text_bytes
    }

    /// Returns whether the property's value is `expected`, ignoring letter case and surrounding white space.
    fn has_text(&self, expected: &str) -> bool {
        self.text().is_some_and(|text| text.trim().eq_ignore_ascii_case(expected))
    }
}
