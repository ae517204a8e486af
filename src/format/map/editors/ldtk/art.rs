//! Reads what an LDtk project says about how its rooms look. Lengths are in the editor's pixels.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{BVec2, DVec2, bvec2, dvec2};

use crate::engine::Color;
use crate::format::image::blend::BlendMode;
use crate::format::image::colors::opacity_tint;
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::art::{
    EntityArt, EntityTileStyle, ImageRef, LayerArt, LayerContent, LayerParallax, LdtkTile, LdtkTiles, MapArt, PieceArt,
    PixelBox, PlacedImage, TileRenderMode,
};
use crate::rules::{Problem, SourceText};

/// The parts of an LDtk project's definitions that affect its art. Each map is keyed by the definition's `uid`.
pub struct ArtDefinitions {
    /// Every image's path is relative to the project's file, even in a separate level file.
    project: Arc<SourceText>,
    /// Only the tilesets that have an image file. LDtk's built-in icons have none.
    tilesets: BTreeMap<String, TilesetImage>,
    layers: BTreeMap<String, LayerStyle>,
    entities: BTreeMap<String, EntityTileStyle>,
}

/// The image of an LDtk tileset.
struct TilesetImage {
    image: ImageRef,
    /// An error here matters only if a layer uses the tileset, since an entity gives the size of its own tile.
    tile_side: Result<u32, Problem>,
}

/// How an LDtk layer is drawn in every room.
#[derive(Clone, Copy, Default)]
struct LayerStyle {
    parallax_factor: DVec2,
    /// Whether the layer is also made smaller, so that it seems further away.
    is_scaled_by_parallax: bool,
    tile_pivot: DVec2,
}

impl ArtDefinitions {
    /// Makes an empty set of definitions for the LDtk project in the file `project`.
    pub fn new(project: &Arc<SourceText>) -> Self {
        Self { project: project.clone(), tilesets: BTreeMap::new(), layers: BTreeMap::new(), entities: BTreeMap::new() }
    }

    /// Reads how tilesets, layers and entities are drawn, from the `defs` section of an LDtk project.
    pub fn read(section: &DocumentNode) -> Result<Self, Problem> {
        let mut definitions = Self::new(section.source());
        for node in section.json_list("tilesets")? {
            if let Some(image) = definitions.image_named(node.text("relPath")?) {
                let tileset = TilesetImage { image, tile_side: node.whole_number("tileGridSize", 1) };
                definitions.tilesets.insert(node.id("uid")?, tileset);
            }
        }
        for node in section.json_list("layers")? {
            let style = LayerStyle {
                parallax_factor: node.point("parallaxFactorX", "parallaxFactorY")?,
                is_scaled_by_parallax: node.flag("parallaxScaling")?,
                tile_pivot: node.point("tilePivotX", "tilePivotY")?,
            };
            definitions.layers.insert(node.id("uid")?, style);
        }
        for node in section.json_list("entities")? {
            definitions.entities.insert(node.id("uid")?, read_entity_style(&node)?);
        }
        Ok(definitions)
    }

    /// Returns a reference to the image at the path `name`, relative to the project, or `None` if `name` is empty.
    fn image_named(&self, name: String) -> Option<ImageRef> {
        (!name.is_empty()).then(|| ImageRef { named_in: self.project.clone(), name, transparent_color: None })
    }

    /// Reads the size, background colour and background image of an LDtk room.
    pub fn read_room_art(&self, room: &DocumentNode) -> Result<MapArt, Problem> {
        Ok(MapArt {
            size: room.point("pxWid", "pxHei")?,
            origin: DVec2::ZERO,
            background: room.color("__bgColor")?.unwrap_or(Color::TRANSPARENT),
            background_image: self.read_background_image(room)?,
        })
    }

    /// Reads an LDtk room's background image, with how it is cropped, placed and scaled. Returns `None` if there is
    /// none.
    fn read_background_image(&self, room: &DocumentNode) -> Result<Option<PlacedImage>, Problem> {
        let Some(image) = self.image_named(room.text("bgRelPath")?) else { return Ok(None) };
        let repeats = BVec2::splat(room.text("bgPos")? == "Repeat");
        let mut background = PlacedImage { image, crop: None, position: DVec2::ZERO, scale: DVec2::ONE, repeats };
        // LDtk saves no placement if it couldn't find the image itself.
        if let Some(placement) = room.get("__bgPos")? {
            background.crop = Some(placement.rectangle("cropRect")?);
            background.position = placement.pair("topLeftPx")?;
            background.scale = placement.pair("scale")?;
        }
        Ok(Some(background))
    }

    /// Reads how a layer of an LDtk room is drawn, or returns `None` if the layer is hidden.
    ///
    /// The list of tiles is left empty. The caller fills it as it reads the tiles.
    pub fn read_layer_art(&self, layer: &DocumentNode, room_size: DVec2) -> Result<Option<LayerArt>, Problem> {
        if layer.visibility()? == Some(false) {
            return Ok(None);
        }
        let style = self.layers.get(&layer.id("layerDefUid")?).copied().unwrap_or_default();
        let has_tiles = has_items(layer, "gridTiles")? || has_items(layer, "autoLayerTiles")?;
        let content = match self.tilesets.get(&layer.id("__tilesetDefUid")?) {
            _ if !has_tiles => LayerContent::Objects { is_sorted_by_y: false },
            None => LayerContent::TilesWithoutImage,
            Some(tileset) => LayerContent::Tiles(LdtkTiles {
                image: tileset.image.clone(),
                tile_size: DVec2::splat(tileset.tile_side.clone()?.into()),
                cell_side: layer.whole_number("__gridSize", 1)?.into(),
                pivot: style.tile_pivot,
                tiles: Vec::new(),
            }),
        };
        // A layer with parallax is where it was drawn when the camera is at the middle of the room.
        let parallax = LayerParallax {
            drift: style.parallax_factor,
            origin: room_size / 2.0,
            scale: if style.is_scaled_by_parallax { 1.0 - style.parallax_factor.x } else { 1.0 },
        };
        Ok(Some(LayerArt {
            content,
            offset: layer.point("__pxTotalOffsetX", "__pxTotalOffsetY")?,
            tint: opacity_tint(layer.number("__opacity")?),
            blend_mode: BlendMode::Normal,
            parallax,
        }))
    }

    /// Reads the tile that an LDtk entity shows. Returns `None` if it is a plain shape or one of LDtk's built-in icons.
    pub fn read_entity_art(&self, entity: &DocumentNode) -> Result<Option<PieceArt>, Problem> {
        let Some(tile_node) = entity.get("__tile")? else { return Ok(None) };
        // Before LDtk 1.0, the tile's rectangle was a list.
        let tile = if tile_node.has("srcRect")? {
            tile_node.rectangle("srcRect")?
        } else {
            PixelBox { corner: tile_node.point("x", "y")?, size: tile_node.point("w", "h")? }
        };
        let Some(tileset) = self.tilesets.get(&tile_node.id("tilesetUid")?) else { return Ok(None) };
        if tile.size.min_element() <= 0.0 {
            return Ok(None);
        }
        let size = entity.point("width", "height")?;
        let pivot = entity.pair("__pivot")?;
        Ok(Some(PieceArt::Entity(EntityArt {
            image: tileset.image.clone(),
            tile,
            area: PixelBox { corner: entity.pair("px")? - pivot * size, size },
            pivot,
            style: self.entities.get(&entity.id("defUid")?).copied().unwrap_or_default(),
        })))
    }
}

/// Reads one placed tile of an LDtk tile layer or auto-layer.
pub fn read_tile(tile: &DocumentNode) -> Result<LdtkTile, Problem> {
    // Bit 0 flips the tile horizontally, and bit 1 vertically.
    let flips = tile.number("f")?.unwrap_or(0.0) as u8;
    Ok(LdtkTile {
        source: tile.pair("src")?,
        opacity: tile.number("a")?,
        position: tile.pair("px")?,
        is_mirrored: bvec2(flips & 1 != 0, flips & 2 != 0),
    })
}

/// Reads how an LDtk entity definition fits its tile to the entity's box, and the tile's opacity.
fn read_entity_style(definition: &DocumentNode) -> Result<EntityTileStyle, Problem> {
    let mode = match definition.text("tileRenderMode")?.as_str() {
        "Cover" => TileRenderMode::Cover,
        "Stretch" => TileRenderMode::Stretch,
        "FullSizeCropped" => TileRenderMode::FullSizeCropped,
        "FullSizeUncropped" => TileRenderMode::FullSizeUncropped,
        "Repeat" => TileRenderMode::Repeat,
        "NineSlice" => TileRenderMode::NineSlice,
        _ => TileRenderMode::FitInside,
    };
    let mut borders = Vec::new();
    for border in definition.json_list("nineSliceBorders")?.take(4) {
        borders.push(border.as_number("nineSliceBorders")?);
    }
    let [top, right, bottom, left] = borders.try_into().unwrap_or_default();
    Ok(EntityTileStyle {
        mode,
        near_borders: dvec2(left, top),
        far_borders: dvec2(right, bottom),
        opacity: definition.number("tileOpacity")?,
    })
}

/// Returns whether the field `name` of `node` is a JSON list that isn't empty, without parsing the list.
fn has_items(node: &DocumentNode, name: &str) -> Result<bool, Problem> {
    let contents = node.get(name)?.and_then(|list| list.json_list_contents());
    Ok(contents.is_some_and(|text| !text.trim().is_empty()))
}
