//! What a map's file says about how the map looks. Lengths are in the editor's pixels.
//!
//! These types only name images. The `art` module opens the images later, and only for the rooms that are played.

use std::collections::BTreeMap;
use std::sync::Arc;

use bitflags::bitflags;
use glam::{BVec2, DAffine2, DVec2, Vec2Swizzles, Vec4};

use crate::engine::Color;
use crate::format::image::blend::BlendMode;
use crate::rules::SourceText;

/// The settings for a map's art as a whole.
#[derive(Default)]
pub struct MapArt {
    /// The size of the picture that the editor would export.
    pub size: DVec2,
    /// The editor's coordinates of that picture's top left corner. It is zero unless the map is infinite.
    pub origin: DVec2,
    pub background: Color,
    /// An LDtk level's background image.
    pub background_image: Option<PlacedImage>,
}

/// How a visible layer is drawn.
pub struct LayerArt {
    pub content: LayerContent,
    /// Moves everything in the layer.
    pub offset: DVec2,
    /// Multiplies red, green, blue and opacity.
    pub tint: Vec4,
    pub blend_mode: BlendMode,
    pub parallax: LayerParallax,
}

/// What a layer's pictures are.
pub enum LayerContent {
    /// The art of the piece in each of the layer's cells.
    Cells {
        /// The direction, 1 or -1, in which the columns and the rows are drawn. Large tiles overlap in this order.
        draw_direction: DVec2,
    },
    /// The art of the layer's objects.
    Objects {
        /// Whether lower objects are drawn in front of higher ones. Otherwise they are drawn in the layer's order.
        is_sorted_by_y: bool,
    },
    /// One image.
    Image(PlacedImage),
    /// LDtk's tiles. They aren't pieces, since an auto-layer's tiles have no effect on play.
    Tiles(LdtkTiles),
    /// LDtk's tiles, from a tileset that has no image file.
    TilesWithoutImage,
    /// Nothing, as in an image layer that names no image.
    Empty,
}

/// How a layer moves with the camera. The fields are those of [`crate::rules::Parallax`], in the editor's pixels.
#[derive(Clone, Copy, Default)]
pub struct LayerParallax {
    /// If this is zero, the layer has no parallax and the other fields are ignored.
    pub drift: DVec2,
    pub origin: DVec2,
    pub scale: f64,
}

/// A rectangle in pixels.
#[derive(Clone, Copy)]
pub struct PixelBox {
    /// The top left corner.
    pub corner: DVec2,
    pub size: DVec2,
}

/// An image as an editor's file names it.
#[derive(Clone)]
pub struct ImageRef {
    /// The file that names the image. `name` is relative to that file's folder.
    pub named_in: Arc<SourceText>,
    pub name: String,
    /// A colour to treat as transparent.
    pub transparent_color: Option<Color>,
}

/// A Tiled image layer's image, or an LDtk level's background.
pub struct PlacedImage {
    pub image: ImageRef,
    /// The part of the image to draw. `None` means all of it.
    pub crop: Option<PixelBox>,
    /// Where the top left corner goes.
    pub position: DVec2,
    pub scale: DVec2,
    /// Whether the image repeats without end, across and down.
    pub repeats: BVec2,
}

/// The picture that the editor draws for a piece.
pub enum PieceArt {
    /// A tile in the cells of a Tiled tile layer.
    Tile(TileArt),
    TileObject(TileObjectArt),
    Entity(EntityArt),
}

/// A Tiled object that shows a tile.
pub struct TileObjectArt {
    pub tile: TileArt,
    /// Where the tileset's anchor point goes.
    pub position: DVec2,
    /// The size that the tile is stretched to. Zero means the tile's own size.
    pub size: DVec2,
    /// The clockwise rotation about `position`.
    pub degrees: f64,
    pub opacity: Option<f64>,
}

/// An LDtk entity that shows a tile.
pub struct EntityArt {
    pub image: ImageRef,
    /// The tile's rectangle in the image.
    pub tile: PixelBox,
    /// The entity's rectangle in the level.
    pub area: PixelBox,
    /// The point, from 0 to 1 across the entity, at which a tile that doesn't fill the entity is aligned.
    pub pivot: DVec2,
    pub style: EntityTileStyle,
}

/// How an LDtk entity's definition says to draw its tile.
#[derive(Clone, Copy, Default)]
pub struct EntityTileStyle {
    pub mode: TileRenderMode,
    /// For [`TileRenderMode::NineSlice`], the widths of the left and top borders.
    pub near_borders: DVec2,
    /// For [`TileRenderMode::NineSlice`], the widths of the right and bottom borders.
    pub far_borders: DVec2,
    pub opacity: Option<f64>,
}

/// LDtk's ways to fit a tile to an entity of a different size.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TileRenderMode {
    /// Scaled evenly until it just fits inside the entity.
    #[default]
    FitInside,
    /// Scaled evenly until it covers the entity, and cropped.
    Cover,
    /// Scaled on each axis to fill the entity exactly.
    Stretch,
    /// At its own size, cropped to the entity.
    FullSizeCropped,
    /// At its own size.
    FullSizeUncropped,
    /// Repeated at its own size to fill the entity.
    Repeat,
    /// With its borders at the entity's edges, and its middle repeated between them.
    NineSlice,
}

/// The tiles of an LDtk tile layer or auto-layer.
pub struct LdtkTiles {
    pub image: ImageRef,
    pub tile_size: DVec2,
    /// The side of the layer's cells, which may differ from the size of the tiles.
    pub cell_side: f64,
    /// Where, from 0 to 1 across a cell, a tile of a different size is aligned.
    pub pivot: DVec2,
    /// From back to front.
    pub tiles: Vec<LdtkTile>,
}

/// One placed tile of an LDtk layer.
pub struct LdtkTile {
    /// The top left corner of the tile's cell in the layer.
    pub position: DVec2,
    /// The top left corner of the tile in the tileset's image.
    pub source: DVec2,
    /// Whether the tile is flipped, across and down.
    pub is_mirrored: BVec2,
    pub opacity: Option<f64>,
}

/// How the tiles of a Tiled tileset are cut from their images, and where they are drawn.
#[derive(Default)]
pub struct TilesetArt {
    /// The sheet that holds all the tiles. A collection of separate images has none.
    pub sheet: Option<TileSheet>,
    pub tile_size: DVec2,
    /// Which point of a tile object, from 0 to 1 across it, the object's position refers to.
    pub anchor: DVec2,
    /// Moves every tile when it is drawn.
    pub offset: DVec2,
    /// Whether tiles in a layer are scaled to the size of the map's cells.
    pub is_scaled_to_grid: bool,
    /// Whether a tile keeps its proportions in a box of a different shape. Otherwise it is stretched.
    pub keeps_aspect_ratio: bool,
    /// The image of each tile that has its own, by the tile's id.
    pub tile_images: BTreeMap<u32, TileImage>,
    /// The frames of each animated tile, by the tile's id. No list is empty.
    pub animations: BTreeMap<u32, Vec<AnimationFrame>>,
}

/// An image that holds a grid of tiles.
pub struct TileSheet {
    pub image: ImageRef,
    /// The space above and to the left of the first tile.
    pub margin: f64,
    /// The space between tiles.
    pub spacing: f64,
}

/// The image of one tile in a collection of separate images.
pub struct TileImage {
    pub image: ImageRef,
    /// The part of the image to draw. `None` means all of it.
    pub crop: Option<PixelBox>,
}

/// One frame of an animated tile.
#[derive(Clone, Copy)]
pub struct AnimationFrame {
    /// The id of the tile to show, in the same tileset.
    pub tile: u32,
    pub milliseconds: u32,
}

/// A tile of a Tiled tileset, as it was placed.
#[derive(Clone)]
pub struct TileArt {
    pub tileset: Arc<TilesetArt>,
    /// The tile's id within the tileset.
    pub id: u32,
    pub flips: TileFlips,
}

bitflags! {
    /// How a placed Tiled tile is flipped. Tiled stores these in the top bits of the tile's global id.
    #[derive(Clone, Copy)]
    pub struct TileFlips: u32 {
        const HORIZONTAL = 0x8000_0000;
        const VERTICAL = 0x4000_0000;
        /// Swaps the x and y axes. Together with the other two, this gives the quarter turns.
        const DIAGONAL = 0x2000_0000;
    }
}

impl TileFlips {
    /// Returns the transform that applies these flips to a 1 x 1 box, leaving the box where it is.
    pub fn transform(self) -> DAffine2 {
        // Tiled applies them in this order.
        let flips = [
            (Self::DIAGONAL, DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO)),
            (Self::HORIZONTAL, DAffine2::from_cols(DVec2::NEG_X, DVec2::Y, DVec2::X)),
            (Self::VERTICAL, DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y)),
        ];
        let mut transform = DAffine2::IDENTITY;
        for (flag, flip) in flips {
            if self.contains(flag) {
                transform = flip * transform;
            }
        }
        transform
    }
}

impl TilesetArt {
    /// Returns the box that Tiled gives a tile of `tile_size` in a tile layer, relative to the top left of its cell.
    ///
    /// A tile that is larger or smaller than a cell is aligned with the cell's bottom left corner.
    pub fn box_in_cell(&self, tile_size: DVec2, cell_size: DVec2) -> PixelBox {
        let size = if self.is_scaled_to_grid { cell_size } else { tile_size };
        PixelBox { corner: DVec2::Y * (cell_size.y - size.y), size }
    }

    /// Returns the box of a tile object before it is rotated, relative to the object's position.
    ///
    /// Maps from early versions of Tiled give an `object_size` of zero, which means `tile_size`.
    pub fn box_of_object(&self, tile_size: DVec2, object_size: DVec2) -> PixelBox {
        let size = DVec2::select(object_size.cmpeq(DVec2::ZERO), tile_size, object_size);
        PixelBox { corner: -self.anchor * size, size }
    }

    /// Returns the box in which Tiled really draws a tile of `tile_size` pixels, and its collision shapes.
    ///
    /// `given` is the space set aside for the tile, by its cell or by its object. The result differs from `given` if
    /// the tileset has an offset or keeps its aspect ratio, or if the tile is flipped diagonally.
    pub fn drawn_box(&self, tile_size: DVec2, flips: TileFlips, given: PixelBox) -> PixelBox {
        let mut scale = given.size / tile_size;
        let mut size = given.size;
        if self.keeps_aspect_ratio {
            scale = DVec2::splat(scale.min_element());
            size = tile_size * scale;
        }
        let mut centre = given.corner + given.size / 2.0 + self.offset * scale;
        if flips.contains(TileFlips::DIAGONAL) {
            // The width and height are swapped, and the bottom left corner stays where it was.
            centre += (given.size.y - given.size.x) / 2.0;
            size = size.yx();
        }
        PixelBox { corner: centre - size / 2.0, size }
    }
}
