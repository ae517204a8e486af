//! Reads what Tiled's files say about how a map looks. Lengths are in the editor's pixels.

use glam::{DVec2, Vec4, bvec2};

use super::layer_tree::{LeafLayer, TiledLayerType};
use crate::engine::Color;
use crate::format::image::blend::BlendMode;
use crate::format::image::colors::{opacity_tint, to_fractions};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::art::{
    AnimationFrame, ImageRef, LayerArt, LayerContent, LayerParallax, MapArt, PixelBox, PlacedImage, TileImage,
    TileSheet,
};
use crate::rules::Problem;

/// Reads a Tiled map's background colour, and returns the settings for a picture of the map at `origin` and of `size`.
pub fn read_map_art(map: &DocumentNode, origin: DVec2, size: DVec2) -> Result<MapArt, Problem> {
    let background = map.color("backgroundcolor")?.unwrap_or(Color::TRANSPARENT);
    Ok(MapArt { size, origin, background, background_image: None })
}

/// Reads how one layer of a Tiled map is drawn. Returns `None` if the layer or any of its groups is hidden.
///
/// `origin` is the editor's coordinates of the map's top left corner, which the result's positions count from.
pub fn read_layer_art(map: &DocumentNode, layer: &LeafLayer, origin: DVec2) -> Result<Option<LayerArt>, Problem> {
    let mut tint = Vec4::ONE;
    for node in layer.groups_and_self() {
        if node.visibility()? == Some(false) {
            return Ok(None);
        }
        tint *= node.color("tintcolor")?.map_or(Vec4::ONE, to_fractions) * opacity_tint(node.number("opacity")?);
    }
    let node = &layer.node;
    let content = match layer.layer_type {
        TiledLayerType::Tiles => LayerContent::Cells { draw_direction: draw_direction(&map.text("renderorder")?) },
        TiledLayerType::Objects => LayerContent::Objects { is_sorted_by_y: node.text("draworder")? != "index" },
        TiledLayerType::Image => read_image_layer(node)?,
        TiledLayerType::Unknown => LayerContent::Empty,
    };
    let parallax = LayerParallax {
        drift: 1.0 - layer.parallax_factor()?,
        origin: map.point("parallaxoriginx", "parallaxoriginy")? - origin,
        scale: 1.0,
    };
    let blend_mode = BlendMode::from_tiled_name(&node.text("mode")?);
    Ok(Some(LayerArt { content, offset: layer.offset - origin, tint, blend_mode, parallax }))
}

/// Converts Tiled's render order, such as `right-down` or `left-up`, to a direction of 1 or -1 along each axis.
fn draw_direction(render_order: &str) -> DVec2 {
    let is_reversed = bvec2(render_order.starts_with("left"), render_order.ends_with("up"));
    DVec2::select(is_reversed, DVec2::NEG_ONE, DVec2::ONE)
}

/// Reads the image of a Tiled image layer, with its position and whether it repeats.
fn read_image_layer(layer: &DocumentNode) -> Result<LayerContent, Problem> {
    // Before Tiled gave layers offsets, an image layer had a position instead.
    let position = if layer.has("offsetx")? { DVec2::ZERO } else { layer.point("x", "y")? };
    let Some(image) = read_image(layer)? else { return Ok(LayerContent::Empty) };
    let repeats = bvec2(layer.flag("repeatx")?, layer.flag("repeaty")?);
    Ok(LayerContent::Image(PlacedImage { image, crop: None, position, scale: DVec2::ONE, repeats }))
}

/// Reads the image that holds all of a Tiled tileset's tiles. Returns `None` for a collection of separate images.
pub fn read_tile_sheet(tileset: &DocumentNode) -> Result<Option<TileSheet>, Problem> {
    let margin = tileset.number("margin")?.unwrap_or(0.0);
    let spacing = tileset.number("spacing")?.unwrap_or(0.0);
    Ok(read_image(tileset)?.map(|image| TileSheet { image, margin, spacing }))
}

/// Reads the image of one tile in a Tiled collection of separate images. Returns `None` if the tile has none of its
/// own.
pub fn read_tile_image(tile: &DocumentNode) -> Result<Option<TileImage>, Problem> {
    let crop = PixelBox { corner: tile.point("x", "y")?, size: tile.point("width", "height")? };
    let crop = (crop.size.min_element() > 0.0).then_some(crop);
    Ok(read_image(tile)?.map(|image| TileImage { image, crop }))
}

/// Reads the frames of a Tiled tile's animation. The list is empty if the tile isn't animated.
pub fn read_animation(tile: &DocumentNode) -> Result<Vec<AnimationFrame>, Problem> {
    // XML wraps the frames in an `<animation>` element. In JSON, `animation` is the list itself.
    let element = tile.get("animation")?.filter(DocumentNode::is_element);
    let mut frames = Vec::new();
    for frame in element.as_ref().unwrap_or(tile).list("animation", &["frame"])? {
        let tile = frame.whole_number("tileid", 0)?;
        frames.push(AnimationFrame { tile, milliseconds: frame.number("duration")?.unwrap_or(0.0) as u32 });
    }
    Ok(frames)
}

/// Reads the file name and the transparent colour of the image in a Tiled tileset, tile or image layer.
///
/// Returns `None` if it names no image file.
fn read_image(owner: &DocumentNode) -> Result<Option<ImageRef>, Problem> {
    let (name, transparent_color) = match owner.get("image")? {
        Some(image) if image.is_element() => (image.text("source")?, image.color("trans")?),
        _ => (owner.text("image")?, owner.color("transparentcolor")?),
    };
    Ok((!name.is_empty()).then(|| ImageRef { named_in: owner.source().clone(), name, transparent_color }))
}
