//! Opens a map's images, and makes a sprite for each of its tiles, objects and images. Lengths are in the editor's
//! pixels.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec4, dvec2};
use rustc_hash::FxHashMap;

use super::ArtNote;
use super::drawing::{DrawnLayer, MapDrawing, MapSprite, SpriteFrame, box_placement};
use super::entity_tile::slice_entity_tile;
use super::image_cache::ImageCache;
use crate::engine::{Image, ImageRegion};
use crate::format::Files;
use crate::format::image::colors::opacity_tint;
use crate::format::map::limits::Quota;
use crate::format::map::model::art::{
    AnimationFrame, EntityArt, ImageRef, LayerArt, LayerContent, LdtkTiles, PieceArt, PixelBox, PlacedImage, TileArt,
    TileObjectArt, TileSheet, TilesetArt,
};
use crate::format::map::model::{EditorMap, MapLayer};
use crate::rules::{Message, Problem};

/// Whether to draw LDtk's entities. LDtk leaves them out of the pictures that it exports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LdtkEntities {
    Draw,
    Omit,
}

/// Opens the images of one map or room, and returns the sprites of its visible layers.
///
/// An image that can't be read only gives a note. This fails if the map's art has any other fault, or too many tiles.
pub fn draw_map(
    map: &EditorMap,
    entities: LdtkEntities,
    images: &mut ImageCache,
    files: &mut Files,
) -> Result<MapDrawing, Problem> {
    let art = map.art.as_ref().map_err(Problem::clone)?;
    let mut maker = SpriteMaker {
        images,
        files,
        entities,
        cell_size: map.cell_size,
        tiles: Quota::DRAWN_TILES,
        notes: Vec::new(),
        has_missing_image: false,
        has_missing_tile: false,
    };
    let mut layers = Vec::new();
    if let Some(background) = &art.background_image
        && let Some(sprite) = maker.image_sprite(background, Vec4::ONE)
    {
        layers.push(DrawnLayer { sprites: vec![sprite], repeats: background.repeats, ..DrawnLayer::default() });
    }
    for (index, layer) in map.layers_back_to_front() {
        if let Some(layer_art) = &layer.art {
            let drawn = maker.draw_layer(index, layer, layer_art);
            layers.push(drawn.map_err(|problem| problem.at(layer.labels[0].place.clone()))?);
        }
    }
    Ok(MapDrawing { size: art.size, origin: art.origin, background: art.background, layers, notes: maker.notes })
}

/// Makes the sprites for one map.
struct SpriteMaker<'a> {
    images: &'a mut ImageCache,
    files: &'a mut Files,
    entities: LdtkEntities,
    cell_size: DVec2,
    tiles: Quota,
    notes: Vec<Message>,
    /// Whether the current layer uses an image that can't be read.
    has_missing_image: bool,
    /// Whether the current layer uses a tile that no image holds.
    has_missing_tile: bool,
}

/// Why a tile of a Tiled tileset can't be drawn.
enum MissingTile {
    UnreadableImage,
    NotInImage,
}

impl SpriteMaker<'_> {
    /// Makes the sprites of `layer`, which is at `index` in its map and is drawn as `art` says.
    fn draw_layer(&mut self, index: usize, layer: &MapLayer, art: &LayerArt) -> Result<DrawnLayer, Problem> {
        self.has_missing_image = false;
        self.has_missing_tile = false;
        let mut drawn = DrawnLayer {
            map_layer: Some(index),
            blend_mode: art.blend_mode,
            parallax: art.parallax,
            ..DrawnLayer::default()
        };
        match &art.content {
            LayerContent::Cells { draw_direction } => {
                drawn.sprites = self.cell_sprites(layer, *draw_direction, art.tint)?;
            }
            LayerContent::Objects { is_sorted_by_y } => {
                drawn.sprites = self.object_sprites(layer, art.tint)?;
                if *is_sorted_by_y {
                    drawn.sprites.sort_by(|one, other| one.position.y.total_cmp(&other.position.y));
                }
            }
            LayerContent::Image(image) => {
                drawn.sprites.extend(self.image_sprite(image, art.tint));
                drawn.repeats = image.repeats;
            }
            LayerContent::Tiles(tiles) => drawn.sprites = self.ldtk_tile_sprites(tiles, art.tint)?,
            LayerContent::TilesWithoutImage => {
                self.notes.push(ArtNote::TilesetHasNoImage { layer: layer.name().into() }.into());
            }
            LayerContent::Empty => {}
        }
        for sprite in &mut drawn.sprites {
            sprite.position += art.offset;
        }
        drawn.has_missing_image = self.has_missing_image;
        if self.has_missing_tile {
            self.notes.push(ArtNote::TilesNotInImage { layer: layer.name().into() }.into());
        }
        Ok(drawn)
    }

    /// Loads an image through the cache. If it can't be read, returns `None`, and the cache adds a note the first time.
    fn load_image(&mut self, reference: &ImageRef) -> Option<Arc<Image>> {
        self.images.get(reference, self.files, &mut self.notes)
    }

    /// Loads an image, and returns the part of it that `crop` selects, or all of it. Returns `None` if it can't be
    /// read.
    fn load_region(&mut self, reference: &ImageRef, crop: Option<PixelBox>) -> Option<ImageRegion> {
        let image = self.load_image(reference)?;
        Some(match crop {
            Some(PixelBox { corner, size }) => ImageRegion { image, corner, size },
            None => ImageRegion::whole(image),
        })
    }

    /// Makes the one sprite of an image layer or a background image. Returns `None` if the image can't be read.
    fn image_sprite(&mut self, placed: &PlacedImage, tint: Vec4) -> Option<MapSprite> {
        let region = self.load_region(&placed.image, placed.crop)?;
        let placement = box_placement(DVec2::ZERO, region.size * placed.scale);
        Some(MapSprite { frames: SpriteFrame::still(region, placement, tint), position: placed.position, object: None })
    }

    /// Makes a sprite for each filled cell of a Tiled tile layer, from back to front.
    ///
    /// `draw_direction` is 1 or -1 on each axis, and gives the order in which Tiled draws the columns and the rows.
    fn cell_sprites(&mut self, layer: &MapLayer, draw_direction: DVec2, tint: Vec4) -> Result<Vec<MapSprite>, Problem> {
        let mut cells = Vec::new();
        for block in &layer.blocks {
            let cells_with_art = || block.filled_cells().filter(|cell| layer.pieces[cell.piece].art.is_some());
            self.tiles.spend(cells_with_art().count())?;
            for cell in cells_with_art() {
                cells.push((block.editor_corner + dvec2(cell.column as f64, cell.row as f64), cell.piece));
            }
        }
        // Tiled draws a whole row before the next, even if the row runs through several chunks.
        cells.sort_by_key(|&(cell, _)| {
            let rank = (cell * draw_direction).as_i64vec2();
            (rank.y, rank.x)
        });

        let cell_size = self.cell_size;
        let mut frames_by_piece = FxHashMap::default();
        let mut sprites = Vec::with_capacity(cells.len());
        for (cell, piece) in cells {
            let Some(PieceArt::Tile(tile)) = layer.pieces[piece].art.as_deref() else { continue };
            let frames = match frames_by_piece.entry(piece) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let box_in_cell = |tile_size| tile.tileset.box_in_cell(tile_size, cell_size);
                    entry.insert(self.tile_frames(tile, tint, box_in_cell, DAffine2::IDENTITY)?)
                }
            };
            if let Some(frames) = frames {
                sprites.push(MapSprite { frames: frames.clone(), position: cell * cell_size, object: None });
            }
        }
        Ok(sprites)
    }

    /// Makes the sprites for the Tiled tile objects or LDtk entities in `layer`, in the layer's order.
    fn object_sprites(&mut self, layer: &MapLayer, tint: Vec4) -> Result<Vec<MapSprite>, Problem> {
        let mut sprites = Vec::new();
        for (index, piece) in layer.pieces.iter().enumerate() {
            match piece.art.as_deref() {
                Some(PieceArt::TileObject(object)) => sprites.extend(self.tile_object_sprite(object, index, tint)?),
                Some(PieceArt::Entity(entity)) if self.entities == LdtkEntities::Draw => {
                    sprites.extend(self.entity_sprites(entity, index, tint)?);
                }
                _ => {}
            }
        }
        Ok(sprites)
    }

    /// Makes the sprite for a Tiled tile object, which is at `piece_index` in its layer. Returns `None` if its tile is
    /// missing.
    fn tile_object_sprite(
        &mut self,
        object: &TileObjectArt,
        piece_index: usize,
        layer_tint: Vec4,
    ) -> Result<Option<MapSprite>, Problem> {
        self.tiles.spend(1)?;
        let tint = layer_tint * opacity_tint(object.opacity);
        let box_of_object = |tile_size| object.tile.tileset.box_of_object(tile_size, object.size);
        let rotation = DAffine2::from_angle(object.degrees.to_radians());
        let frames = self.tile_frames(&object.tile, tint, box_of_object, rotation)?;
        Ok(frames.map(|frames| MapSprite { frames, position: object.position, object: Some(piece_index) }))
    }

    /// Makes the frames of a Tiled tile: one, or several if it is animated. Returns `None` if no frame can be drawn.
    ///
    /// `box_for_size` takes the tile's size in pixels, and returns the box to draw it in. `rotation` is applied last.
    fn tile_frames(
        &mut self,
        tile: &TileArt,
        tint: Vec4,
        box_for_size: impl Fn(DVec2) -> PixelBox,
        rotation: DAffine2,
    ) -> Result<Option<Rc<[SpriteFrame]>>, Problem> {
        let still = [AnimationFrame { tile: tile.id, milliseconds: 0 }];
        let animation = tile.tileset.animations.get(&tile.id).map_or(&still[..], Vec::as_slice);
        // The caller has already counted the first frame.
        self.tiles.spend(animation.len() - 1)?;
        // Every frame gets the box of the animated tile itself, even if the frames' own tiles are of other sizes.
        let tile_size = self.tile_region(&tile.tileset, tile.id).ok().map(|region| region.size);

        let mut frames = Vec::new();
        for frame in animation {
            match self.tile_region(&tile.tileset, frame.tile) {
                Ok(region) => {
                    let given = box_for_size(tile_size.unwrap_or(region.size));
                    let drawn = tile.tileset.drawn_box(region.size, tile.flips, given);
                    let placement = rotation * (box_placement(drawn.corner, drawn.size) * tile.flips.transform());
                    frames.push(SpriteFrame { region, placement, tint, milliseconds: frame.milliseconds });
                }
                Err(MissingTile::NotInImage) => self.has_missing_tile = true,
                Err(MissingTile::UnreadableImage) => self.has_missing_image = true,
            }
        }
        Ok((!frames.is_empty()).then(|| frames.into()))
    }

    /// Returns the pixels of the tile `id` of a Tiled tileset: the tile's own image, or its part of the tileset's
    /// sheet.
    fn tile_region(&mut self, tileset: &TilesetArt, id: u32) -> Result<ImageRegion, MissingTile> {
        if let Some(own) = tileset.tile_images.get(&id) {
            return self.load_region(&own.image, own.crop).ok_or(MissingTile::UnreadableImage);
        }
        let TileSheet { image, margin, spacing } = tileset.sheet.as_ref().ok_or(MissingTile::NotInImage)?;
        let image = self.load_image(image).ok_or(MissingTile::UnreadableImage)?;
        // The columns are counted from the image, since it may have grown since the tileset was saved. The right and
        // bottom edges need no margin.
        let step = tileset.tile_size + spacing;
        let grid_size = ((image.size.as_dvec2() - margin + spacing) / step).floor();
        let cell = dvec2(f64::from(id) % grid_size.x, (f64::from(id) / grid_size.x).floor());
        let has_any_tiles = tileset.tile_size.min(grid_size).min_element() >= 1.0;
        if has_any_tiles && cell.y < grid_size.y {
            Ok(ImageRegion { image, corner: cell * step + margin, size: tileset.tile_size })
        } else {
            Err(MissingTile::NotInImage)
        }
    }

    /// Makes a sprite for each tile of an LDtk tile layer or auto-layer. There are none if the image can't be read.
    fn ldtk_tile_sprites(&mut self, content: &LdtkTiles, layer_tint: Vec4) -> Result<Vec<MapSprite>, Problem> {
        let Some(image) = self.load_image(&content.image) else {
            self.has_missing_image = true;
            return Ok(Vec::new());
        };
        self.tiles.spend(content.tiles.len())?;
        let size = content.tile_size;
        let corner_in_cell = content.pivot * (content.cell_side - size);
        // Tiles that look the same share their frames.
        let mut frames_by_look = FxHashMap::default();
        let mut sprites = Vec::with_capacity(content.tiles.len());
        for tile in &content.tiles {
            let tint = layer_tint * opacity_tint(tile.opacity);
            let look = (tile.source.x.to_bits(), tile.source.y.to_bits(), tile.is_mirrored, tint.w.to_bits());
            let frames = frames_by_look.entry(look).or_insert_with(|| {
                // A tile is mirrored about the middle of its cell, which matters if their sizes differ.
                let corner = DVec2::select(tile.is_mirrored, content.cell_side - corner_in_cell, corner_in_cell);
                let placement = box_placement(corner, DVec2::select(tile.is_mirrored, -size, size));
                SpriteFrame::still(ImageRegion { image: image.clone(), corner: tile.source, size }, placement, tint)
            });
            sprites.push(MapSprite { frames: frames.clone(), position: tile.position, object: None });
        }
        Ok(sprites)
    }

    /// Makes the sprites for an LDtk entity, which is at `piece_index` in its layer. A tile that repeats takes several.
    fn entity_sprites(
        &mut self,
        entity: &EntityArt,
        piece_index: usize,
        layer_tint: Vec4,
    ) -> Result<Vec<MapSprite>, Problem> {
        let Some(image) = self.load_image(&entity.image) else {
            self.has_missing_image = true;
            return Ok(Vec::new());
        };
        let tint = layer_tint * opacity_tint(entity.style.opacity);
        let mut sprites = Vec::new();
        for slice in slice_entity_tile(entity, &mut self.tiles)? {
            let corner = entity.tile.corner + slice.source.corner;
            let region = ImageRegion { image: image.clone(), corner, size: slice.source.size };
            sprites.push(MapSprite {
                frames: SpriteFrame::still(region, box_placement(DVec2::ZERO, slice.target.size), tint),
                position: entity.area.corner + slice.target.corner,
                object: Some(piece_index),
            });
        }
        Ok(sprites)
    }
}
