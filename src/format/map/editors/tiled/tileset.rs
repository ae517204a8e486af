//! Tilesets, and what they say of each tile.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use glam::{DAffine2, DVec2, Vec2Swizzles, dvec2};

use super::classes::{Classes, Usage};
use super::pictures::{TileLook, TilesetLook};
use super::properties::{self, class_of};
use super::shapes::{self, ShapeGroup};
use crate::format::map::editors::node::{DocumentNode, parse_whole_number};
use crate::format::map::model::{Piece, Property, TileId, TilesetId};
use crate::format::map::words::role_word;
use crate::rules::Problem;

/// The top four bits of a global id say how the tile is flipped and turned.
const GID_MASK: u32 = u32::MAX >> 4;
const AXES_SWAPPED: u32 = 0x2000_0000;
/// What three of those do to a box of 1 x 1, in the order in which they do it.
const FLIPS: [(u32, DAffine2); 3] = [
    (AXES_SWAPPED, DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO)),
    (0x8000_0000, DAffine2::from_cols(DVec2::NEG_X, DVec2::Y, DVec2::X)),
    (0x4000_0000, DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y)),
];

pub fn is_blank(gid: u32) -> bool {
    gid & GID_MASK == 0
}

/// Each with its first global id, in that order.
#[derive(Default)]
pub struct Tilesets(Vec<(u32, Rc<Tileset>)>);

#[derive(Default)]
pub struct Tileset {
    pub id: Arc<TilesetId>,
    /// Where in its box a tile object's position lies, from 0 to 1.
    pub anchor: DVec2,
    /// Pixels by which its tiles are drawn out of place.
    pub offset: DVec2,
    pub tile_size: DVec2,
    /// Whether its tiles are scaled to the map's cells.
    pub fits_the_grid: bool,
    pub look: TilesetLook,
    tiles: BTreeMap<u32, Details>,
}

#[derive(Default)]
struct Details {
    class: String,
    properties: Vec<Property>,
    /// In a collection of images, each tile has its own.
    size: Option<DVec2>,
    shapes: Vec<ShapeGroup>,
    look: TileLook,
}

/// What a global id names: a tile of a tileset, and how it is flipped.
#[derive(Clone)]
pub struct TileRef {
    pub set: Rc<Tileset>,
    pub id: u32,
    flags: u32,
}

impl Tilesets {
    pub fn new(mut numbered: Vec<(u32, Rc<Tileset>)>) -> Self {
        numbered.sort_by_key(|&(first, _)| first);
        Self(numbered)
    }

    /// Of two tilesets with one first id, the later has the tile. An id before them all is a tile with no details.
    pub fn tile(&self, gid: u32) -> TileRef {
        let (gid, flags) = (gid & GID_MASK, gid & !GID_MASK);
        match self.0[..self.0.partition_point(|&(first, _)| first <= gid)].last() {
            Some((first, set)) => TileRef { set: set.clone(), id: gid - first, flags },
            None => TileRef { set: Rc::default(), id: gid, flags },
        }
    }

    /// The pieces of a tile in a layer whose cells are of `cell` pixels. It hangs from its cell's bottom left corner.
    pub fn pieces_in_cell(&self, gid: u32, cell: DVec2, classes: &Classes) -> Vec<Piece> {
        let tile = self.tile(gid);
        let own_size = if tile.size().min_element() <= 0.0 { cell } else { tile.size() };
        let size = if tile.set.fits_the_grid { cell } else { own_size };
        let (corner, drawn) = tile.drawn_box(own_size, DVec2::Y * (cell.y - size.y), size);
        let frame = DAffine2::from_scale_angle_translation(drawn / cell, 0.0, corner / cell) * tile.flips();
        let in_cell = |piece: Piece| Piece {
            outline_transform: frame,
            is_other_size_than_cell: piece.outlines.is_empty() && size != cell,
            properties: properties::over(piece.properties, classes.defaults(&piece.class, Usage::Tile)),
            ..piece
        };
        tile.pieces(Some(gid & GID_MASK)).into_iter().map(in_cell).collect()
    }

    pub fn gid_of(&self, tile: &TileRef) -> Option<u32> {
        self.0.iter().find(|(_, set)| Rc::ptr_eq(set, &tile.set)).and_then(|(first, _)| first.checked_add(tile.id))
    }
}

impl Tileset {
    pub fn read(node: &DocumentNode, classes: &Classes) -> Result<Self, Problem> {
        if node.tag().is_some_and(|tag| tag != "tileset") || node.get("layers")?.is_some() {
            return Err(node.problem("the map names this file as a tileset, but it isn't one"));
        }
        let (mut tiles, tile_size) = (BTreeMap::<u32, Details>::new(), node.point("tilewidth", "tileheight")?);
        let by_id = |(id, tile): (String, DocumentNode<'_>)| {
            parse_whole_number(&id).ok_or_else(|| tile.problem("expected a tile's id here"))
        };
        // Before Tiled 1.2, JSON held tiles and their properties in two objects, by id.
        if let Some(table) = node.get("tiles")?.filter(DocumentNode::is_json_object) {
            for entry in table.entries()? {
                let details = Details::read(&entry.1, tile_size, classes)?;
                tiles.insert(by_id(entry)?, details);
            }
        } else {
            for tile in node.list("tiles", &["tile"])? {
                tiles.insert(tile.whole("id", 0)?, Details::read(&tile, tile_size, classes)?);
            }
        }
        if let Some(table) = node.get("tileproperties")?.filter(DocumentNode::is_json_object) {
            for entry in table.entries()? {
                let properties = properties::from_table(&entry.1)?;
                tiles.entry(by_id(entry)?).or_default().properties = properties;
            }
        }
        Ok(Self {
            id: Arc::default(),
            anchor: anchor(&node.text("objectalignment")?),
            offset: node.get("tileoffset")?.map_or(Ok(DVec2::ZERO), |offset| offset.point("x", "y"))?,
            tile_size,
            fits_the_grid: node.text("tilerendersize")? == "grid",
            look: TilesetLook::of(node),
            tiles,
        })
    }

    pub fn look_of(&self, id: u32) -> Option<&TileLook> {
        self.tiles.get(&id).map(|details| &details.look)
    }
}

fn anchor(alignment: &str) -> DVec2 {
    let says = |word| f64::from(alignment.contains(word));
    let along = |start, end| (1.0 - says(start) + says(end)) / 2.0;
    match alignment {
        "" | "unspecified" => DVec2::Y,
        _ => dvec2(along("left", "right"), along("top", "bottom")),
    }
}

impl Details {
    fn read(tile: &DocumentNode, usual_size: DVec2, classes: &Classes) -> Result<Self, Problem> {
        let image = match tile.get("image")? {
            Some(image) if image.tag().is_some() => image.point("width", "height")?,
            _ => tile.point("imagewidth", "imageheight")?,
        };
        let size = [tile.point("width", "height")?, image].into_iter().find(|size| size.min_element() > 0.0);
        Ok(Self {
            class: class_of(tile)?,
            properties: properties::read(tile, classes)?,
            size,
            look: TileLook::of(tile),
            shapes: shapes::read(tile, size.unwrap_or(usual_size), classes)?,
        })
    }
}

impl TileRef {
    /// In pixels.
    pub fn size(&self) -> DVec2 {
        self.set.tiles.get(&self.id).and_then(|details| details.size).unwrap_or(self.set.tile_size)
    }

    pub fn is_swapped(&self) -> bool {
        self.flags & AXES_SWAPPED != 0
    }

    /// What its flips do to a box of 1 x 1.
    pub fn flips(&self) -> DAffine2 {
        let flips = FLIPS.into_iter().filter(|(flag, _)| self.flags & flag != 0);
        flips.fold(DAffine2::IDENTITY, |frame, (_, flip)| flip * frame)
    }

    /// The corner and the size of its picture, which is `own_size` pixels, when it is given the box at `corner`.
    /// Tiled draws its collision shapes there too.
    pub fn drawn_box(&self, own_size: DVec2, corner: DVec2, size: DVec2) -> (DVec2, DVec2) {
        let stretch = size / own_size;
        let scale = if self.set.look.keeps_shape { DVec2::splat(stretch.min_element()) } else { stretch };
        let mut drawn = if self.set.look.keeps_shape { own_size * scale } else { size };
        let mut centre = corner + size / 2.0 + self.set.offset * scale;
        if self.is_swapped() {
            // It still hangs from the box's bottom left.
            centre += (size.y - size.x) / 2.0;
            drawn = drawn.yx();
        }
        (centre - drawn / 2.0, drawn)
    }

    /// The tile as it is known by `gid`, filling a box: one piece, or one for each label among its collision shapes.
    pub fn pieces(&self, gid: Option<u32>) -> Vec<Piece> {
        let blank = Details::default();
        let details = self.set.tiles.get(&self.id).unwrap_or(&blank);
        let whole = Piece {
            class: details.class.clone(),
            tile_class: details.class.clone(),
            properties: details.properties.clone(),
            tile: Some(TileId { number: gid, tileset: self.set.id.clone(), local: self.id }),
            outline_transform: self.flips(),
            pixels_high: self.size().y,
            ..Piece::default()
        };
        let of_shapes = |(index, shapes): (usize, &ShapeGroup)| {
            // Those that give no role may be parameters, such as a conveyor's speed.
            let of_label = shapes.label.iter().flat_map(|label| &label.properties);
            let parameters =
                of_label.filter(|property| role_word([property.name.as_str()]).is_none()).cloned().collect();
            Piece {
                outlines: shapes.outlines.clone(),
                shape_label: shapes.label.clone(),
                is_extra_shape: index > 0,
                properties: properties::over(parameters, &whole.properties),
                ..whole.clone()
            }
        };
        if details.shapes.is_empty() { vec![whole] } else { details.shapes.iter().enumerate().map(of_shapes).collect() }
    }
}
