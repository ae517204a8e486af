//! Reads Tiled's tilesets, and turns their tiles into pieces.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine2, DVec2, dvec2};

use super::classes::{ClassDefaults, ClassUsage};
use super::collision_shapes::{ShapeGroup, read_collision_shapes};
use super::properties::{read_class, read_properties, read_property_table, with_inherited};
use super::{TiledError, art};
use crate::format::map::editors::node::{DocumentNode, FieldError, parse_whole_number};
use crate::format::map::model::art::{PixelBox, TileArt, TileFlips, TilesetArt};
use crate::format::map::model::{Piece, Property, TileId, TilesetId};
use crate::format::map::words::role_word;
use crate::rules::Problem;

/// The bits of a gid that say which tile it is. The top four bits say how the tile is flipped or turned.
const GID_TILE_BITS: u32 = u32::MAX >> 4;

/// Returns whether a Tiled global tile id stands for no tile, whatever its flip bits are.
pub fn is_empty_gid(gid: u32) -> bool {
    gid & GID_TILE_BITS == 0
}

/// The tilesets of one map or template, by which its gids are resolved.
#[derive(Default)]
pub struct MapTilesets {
    /// Each tileset with the gid of its first tile, sorted by that gid.
    by_first_gid: Vec<(u32, Rc<Tileset>)>,
}

/// A parsed Tiled tileset.
#[derive(Default)]
pub struct Tileset {
    pub id: Arc<TilesetId>,
    pub art: Arc<TilesetArt>,
    /// The tiles that the tileset has an entry for, by their id. The others have no class, properties or shapes.
    tiles: BTreeMap<u32, TileDetails>,
}

/// What a tileset says about one tile that matters to play.
#[derive(Default)]
struct TileDetails {
    class: String,
    properties: Vec<Property>,
    /// In a collection of separate images, each tile has its own size in pixels.
    size: Option<DVec2>,
    shapes: Vec<ShapeGroup>,
}

/// What a gid stands for: a tile of a tileset, and how it is flipped.
#[derive(Clone)]
pub struct TileRef {
    tileset: Rc<Tileset>,
    /// The tile's id within the tileset.
    id: u32,
    flips: TileFlips,
}

impl MapTilesets {
    /// Makes the list from each of a map's tilesets with its `firstgid`, in any order.
    pub fn new(mut by_first_gid: Vec<(u32, Rc<Tileset>)>) -> Self {
        by_first_gid.sort_by_key(|&(first_gid, _)| first_gid);
        Self { by_first_gid }
    }

    /// Returns the tile that a Tiled global id stands for, with the flips in the id's top bits.
    ///
    /// If two tilesets start at the same id, the later one has the tile. An id below every tileset gives a tile of an
    /// empty tileset.
    pub fn tile(&self, gid: u32) -> TileRef {
        let flips = TileFlips::from_bits_truncate(gid);
        let gid = gid & GID_TILE_BITS;
        let tilesets_up_to_gid = self.by_first_gid.partition_point(|&(first_gid, _)| first_gid <= gid);
        match self.by_first_gid[..tilesets_up_to_gid].last() {
            Some((first_gid, tileset)) => TileRef { tileset: tileset.clone(), id: gid - first_gid, flips },
            None => TileRef { tileset: Rc::default(), id: gid, flips },
        }
    }

    /// Returns the global id that `tile` has in this map, or `None` if the map doesn't list the tile's tileset.
    pub fn gid_of(&self, tile: &TileRef) -> Option<u32> {
        let (first_gid, _) = self.by_first_gid.iter().find(|(_, tileset)| Rc::ptr_eq(tileset, &tile.tileset))?;
        first_gid.checked_add(tile.id)
    }

    /// Describes the tile with the global id `gid` as it lies in a tile layer whose cells are `cell_size` pixels.
    ///
    /// The result is usually one piece. It is several if the tile's collision shapes differ in class, name or
    /// properties, so that one tile can be both ground and spikes. Each piece gets the defaults of its class from
    /// `classes`.
    pub fn pieces_for_cell(&self, gid: u32, cell_size: DVec2, classes: &ClassDefaults) -> Vec<Piece> {
        let tile = self.tile(gid);
        let tile_size = if tile.size().min_element() <= 0.0 { cell_size } else { tile.size() };
        let given = tile.tileset.art.box_in_cell(tile_size, cell_size);
        let drawn = tile.tileset.art.drawn_box(tile_size, tile.flips, given);
        let place_in_cell =
            DAffine2::from_scale_angle_translation(drawn.size / cell_size, 0.0, drawn.corner / cell_size);

        let mut pieces = tile.pieces(Some(gid & GID_TILE_BITS));
        for piece in &mut pieces {
            piece.outline_transform = place_in_cell * tile.flips.transform();
            piece.is_other_size_than_cell = piece.outlines.is_empty() && given.size != cell_size;
            let defaults = classes.defaults(&piece.class, ClassUsage::Tile);
            piece.properties = with_inherited(std::mem::take(&mut piece.properties), defaults);
        }
        pieces
    }
}

impl Tileset {
    /// Reads a Tiled tileset, from its own file or from inside a map. Its `id` is left blank for the caller to set.
    pub fn read(node: &DocumentNode, classes: &ClassDefaults) -> Result<Self, Problem> {
        if node.tag().is_some_and(|tag| tag != "tileset") || node.has("layers")? {
            return Err(node.problem(TiledError::NotATileset));
        }
        // A fault in an image or an animation only leaves that out. It must not stop a level from being played.
        let mut art = TilesetArt {
            sheet: art::read_tile_sheet(node).unwrap_or_default(),
            tile_size: node.point("tilewidth", "tileheight")?,
            anchor: object_anchor(&node.text("objectalignment")?),
            offset: node.get("tileoffset")?.map_or(Ok(DVec2::ZERO), |offset| offset.point("x", "y"))?,
            is_scaled_to_grid: node.text("tilerendersize")? == "grid",
            keeps_aspect_ratio: node.text("fillmode")? == "preserve-aspect-fit",
            ..TilesetArt::default()
        };
        let mut tiles = BTreeMap::new();
        for_each_tile_entry(node, |id, tile| {
            tiles.insert(id, TileDetails::read(tile, art.tile_size, classes)?);
            if let Ok(Some(image)) = art::read_tile_image(tile) {
                art.tile_images.insert(id, image);
            }
            if let Ok(frames) = art::read_animation(tile)
                && !frames.is_empty()
            {
                art.animations.insert(id, frames);
            }
            Ok(())
        })?;
        // Before Tiled 1.2, JSON kept the properties of tiles in a separate object, keyed by id.
        if let Some(table) = node.get("tileproperties")?.filter(DocumentNode::is_json_object) {
            for (key, properties) in table.entries()? {
                let details: &mut TileDetails = tiles.entry(parse_tile_id(&key, &properties)?).or_default();
                details.properties = read_property_table(&properties)?;
            }
        }
        Ok(Self { id: Arc::default(), art: Arc::new(art), tiles })
    }
}

/// Calls `visit` with the id and the node of each tile that a Tiled tileset has an entry for. Stops at the first error.
fn for_each_tile_entry(
    tileset: &DocumentNode,
    mut visit: impl FnMut(u32, &DocumentNode) -> Result<(), Problem>,
) -> Result<(), Problem> {
    // Before Tiled 1.2, JSON kept the tiles in an object, keyed by id.
    if let Some(table) = tileset.get("tiles")?.filter(DocumentNode::is_json_object) {
        for (key, tile) in table.entries()? {
            visit(parse_tile_id(&key, &tile)?, &tile)?;
        }
    } else {
        for tile in tileset.list("tiles", &["tile"])? {
            visit(tile.whole_number("id", 0)?, &tile)?;
        }
    }
    Ok(())
}

/// Parses the `key` of a JSON object as a tile's id. An error points at the key's `value`.
fn parse_tile_id(key: &str, value: &DocumentNode) -> Result<u32, Problem> {
    parse_whole_number(key).ok_or_else(|| value.problem(FieldError::NotATileId))
}

/// Converts a Tiled tileset's `objectalignment`, such as `topleft`, to a point from 0 to 1 across a tile object.
///
/// The object's position refers to that point. The default is the bottom left corner.
fn object_anchor(alignment: &str) -> DVec2 {
    if matches!(alignment, "" | "unspecified") {
        return dvec2(0.0, 1.0);
    }
    let coordinate = |start_word, end_word| match (alignment.contains(start_word), alignment.contains(end_word)) {
        (true, false) => 0.0,
        (false, true) => 1.0,
        _ => 0.5,
    };
    dvec2(coordinate("left", "right"), coordinate("top", "bottom"))
}

impl TileDetails {
    /// Reads the class, properties, size and collision shapes of one tile of a Tiled tileset.
    ///
    /// `tileset_tile_size` is the tile's size in pixels unless it has an image of its own.
    fn read(tile: &DocumentNode, tileset_tile_size: DVec2, classes: &ClassDefaults) -> Result<Self, Problem> {
        let image_size = match tile.get("image")? {
            Some(image) if image.is_element() => image.point("width", "height")?,
            _ => tile.point("imagewidth", "imageheight")?,
        };
        let cropped_size = tile.point("width", "height")?;
        let size = [cropped_size, image_size].into_iter().find(|size| size.min_element() > 0.0);
        Ok(Self {
            class: read_class(tile)?,
            properties: read_properties(tile, classes)?,
            size,
            shapes: read_collision_shapes(tile, size.unwrap_or(tileset_tile_size), classes)?,
        })
    }
}

impl TileRef {
    /// Returns the tile's size in pixels, as its tileset declares it.
    fn size(&self) -> DVec2 {
        let own_size = self.tileset.tiles.get(&self.id).and_then(|details| details.size);
        own_size.unwrap_or(self.tileset.art.tile_size)
    }

    /// Returns what is needed to draw the tile: its tileset's images, its id there, and its flips.
    pub fn art(&self) -> TileArt {
        TileArt { tileset: self.tileset.art.clone(), id: self.id, flips: self.flips }
    }

    /// Returns the box in which Tiled draws this tile as an object of `object_size` pixels.
    ///
    /// The box is relative to the object's position, and doesn't include the object's rotation.
    pub fn drawn_box_as_object(&self, object_size: DVec2) -> PixelBox {
        let given = self.tileset.art.box_of_object(self.size(), object_size);
        self.tileset.art.drawn_box(self.size().max(DVec2::ONE), self.flips, given)
    }

    /// Describes this tile as pieces, the units that are each given one role, such as ground or spikes.
    ///
    /// Collision shapes that have the same class, name and properties make one piece. A tile with no shapes is one
    /// piece too. `gid` is the tile's global id in the map, or `None` if the map doesn't list its tileset.
    pub fn pieces(&self, gid: Option<u32>) -> Vec<Piece> {
        let no_details = TileDetails::default();
        let details = self.tileset.tiles.get(&self.id).unwrap_or(&no_details);
        let whole_tile = Piece {
            class: details.class.clone(),
            tile_class: details.class.clone(),
            properties: details.properties.clone(),
            tile: Some(TileId { number: gid, tileset: self.tileset.id.clone(), local: self.id }),
            outline_transform: self.flips.transform(),
            pixels_high: self.size().y,
            ..Piece::default()
        };
        if details.shapes.is_empty() {
            return vec![whole_tile];
        }
        let mut pieces = Vec::new();
        for (index, group) in details.shapes.iter().enumerate() {
            // A shape's properties that suggest no role may be parameters, such as a conveyor's speed.
            let shape_properties = group.label.iter().flat_map(|label| &label.properties);
            let parameters = shape_properties.filter(|property| role_word([property.name.as_str()]).is_none());
            pieces.push(Piece {
                outlines: group.outlines.clone(),
                shape_label: group.label.clone(),
                is_extra_shape: index > 0,
                properties: with_inherited(parameters.cloned().collect(), &whole_tile.properties),
                ..whole_tile.clone()
            });
        }
        pieces
    }
}
