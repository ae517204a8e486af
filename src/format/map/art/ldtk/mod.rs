//! The art of a room of an LDtk project.

mod entities;

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use glam::{BVec2, DVec2, Vec4, bvec2};
use rustc_hash::FxHashMap;

use super::drawing::{DrawnLayer, DrawnParallax, Frame, MapDrawing, Sprite, upright};
use super::images::Gallery;
use crate::engine::{Image, ImageRegion};
use crate::format::Files;
use crate::format::image::colors::{CLEAR, fading};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::{limits::Quota, model::ImageRef, wording::quoted};
use crate::rules::{Problem, SourceText};

struct ArtReader<'a, 'f> {
    project: &'a Arc<SourceText>,
    /// Definitions, by their `uid`.
    tilesets: BTreeMap<String, DocumentNode<'a>>,
    layers: BTreeMap<String, DocumentNode<'a>>,
    entities: BTreeMap<String, DocumentNode<'a>>,
    files: &'f mut Files,
    gallery: &'f mut Gallery,
    tiles: Quota,
    /// Whether the layer in hand names an image that can't be read.
    lacks_image: bool,
}

pub fn read<'a>(
    project: &'a Arc<SourceText>,
    definitions: Option<&DocumentNode<'a>>,
    room: &DocumentNode,
    with_entities: bool,
    gallery: &mut Gallery,
    files: &mut Files,
) -> Result<MapDrawing, Problem> {
    let size = room.point("pxWid", "pxHei")?;
    let mut reader = ArtReader {
        project,
        tilesets: by_uid(definitions, "tilesets")?,
        layers: by_uid(definitions, "layers")?,
        entities: by_uid(definitions, "entities")?,
        files,
        gallery,
        tiles: Quota::TILES,
        lacks_image: false,
    };
    let mut layers = Vec::from_iter(reader.background(room)?);
    // The first is on top.
    for (number, layer) in Vec::from_iter(room.list("layerInstances", &[])?).iter().enumerate().rev() {
        if layer.is_visible()? == Some(false) {
            continue;
        }
        reader.lacks_image = false;
        let mut sprites = reader.tiles(layer)?;
        if with_entities {
            sprites.extend(reader.entities(layer)?);
        }
        let (parallax, has_gaps) = (reader.parallax(layer, size)?, reader.lacks_image);
        layers.push(DrawnLayer { number: Some(number), sprites, parallax, has_gaps, ..DrawnLayer::default() });
    }
    let background = room.color("__bgColor")?.unwrap_or(CLEAR);
    Ok(MapDrawing { size, origin: DVec2::ZERO, background, layers, notes: std::mem::take(&mut reader.gallery.notes) })
}

fn by_uid<'a>(
    definitions: Option<&DocumentNode<'a>>,
    sort: &str,
) -> Result<BTreeMap<String, DocumentNode<'a>>, Problem> {
    let Some(all) = definitions else { return Ok(BTreeMap::new()) };
    all.list(sort, &[])?.map(|node| Ok((node.id("uid")?, node))).collect()
}

impl ArtReader<'_, '_> {
    /// Every path leads from the project, even in a level file.
    fn image(&mut self, name: String) -> Option<Arc<Image>> {
        let image = self.gallery.get(&ImageRef { from: self.project.clone(), name, clear: None }, self.files);
        self.lacks_image |= image.is_none();
        image
    }

    /// A layer is where it was drawn when the view is at the middle of the room.
    fn parallax(&self, layer: &DocumentNode, room: DVec2) -> Result<DrawnParallax, Problem> {
        let Some(definition) = self.layers.get(&layer.id("layerDefUid")?) else { return Ok(DrawnParallax::default()) };
        let drift = definition.point("parallaxFactorX", "parallaxFactorY")?;
        let scale = if definition.flag("parallaxScaling")? { 1.0 - drift.x } else { 1.0 };
        Ok(DrawnParallax { drift, origin: room / 2.0, scale })
    }

    fn background(&mut self, room: &DocumentNode) -> Result<Option<DrawnLayer>, Problem> {
        let name = Some(room.text("bgRelPath")?).filter(|name| !name.is_empty());
        let Some(mut cut) = name.and_then(|name| self.image(name)).map(ImageRegion::whole) else { return Ok(None) };
        let (mut corner, mut scale) = (DVec2::ZERO, DVec2::ONE);
        // LDtk saves none if it couldn't find the image itself.
        if let Some(position) = room.get("__bgPos")? {
            (cut.corner, cut.size) = position.rectangle("cropRect")?;
            (corner, scale) = (position.pair("topLeftPx")?, position.pair("scale")?);
        }
        let placement = upright(DVec2::ZERO, cut.size * scale);
        let sprites = vec![Sprite { frames: Frame::still(cut, placement, Vec4::ONE), at: corner, object: None }];
        Ok(Some(DrawnLayer {
            sprites,
            repeats: BVec2::splat(room.text("bgPos")? == "Repeat"),
            ..DrawnLayer::default()
        }))
    }

    fn tiles(&mut self, layer: &DocumentNode) -> Result<Vec<Sprite>, Problem> {
        let mut tiles = layer.list("gridTiles", &[])?.chain(layer.list("autoLayerTiles", &[])?).peekable();
        if tiles.peek().is_none() {
            return Ok(Vec::new());
        }
        let Some((image, size)) = self.tileset(layer)? else { return Ok(Vec::new()) };
        let (cell, opacity) = (f64::from(layer.whole("__gridSize", 1)?), fading(layer.number("__opacity")?));
        let offset = layer.point("__pxTotalOffsetX", "__pxTotalOffsetY")?;
        let definition = self.layers.get(&layer.id("layerDefUid")?);
        let pivot = definition.map_or(Ok(DVec2::ZERO), |it| it.point("tilePivotX", "tilePivotY"))?;
        let within_cell = pivot * (cell - size);
        let mut known = FxHashMap::<_, Rc<[Frame]>>::default();
        let sprite = |tile: DocumentNode| {
            self.tiles.spend(1).map_err(|problem| problem.at(layer.place()))?;
            let flips = tile.number("f")?.unwrap_or(0.0) as u8;
            // A tile of another size than its cell is mirrored about the cell.
            let is_mirrored = bvec2(flips & 1 != 0, flips & 2 != 0);
            let corner = DVec2::select(is_mirrored, cell - within_cell, within_cell);
            let (source, tint) = (tile.pair("src")?, opacity * fading(tile.number("a")?));
            let frames =
                known.entry((source.to_array().map(f64::to_bits), flips, tint.w.to_bits())).or_insert_with(|| {
                    let cut = ImageRegion { image: image.clone(), corner: source, size };
                    Frame::still(cut, upright(corner, DVec2::select(is_mirrored, -size, size)), tint)
                });
            Ok(Sprite { frames: frames.clone(), at: tile.pair("px")? + offset, object: None })
        };
        tiles.map(sprite).collect()
    }

    fn entities(&mut self, layer: &DocumentNode) -> Result<Vec<Sprite>, Problem> {
        let (offset, mut sprites) = (layer.point("__pxTotalOffsetX", "__pxTotalOffsetY")?, Vec::new());
        for (index, entity) in (0..).zip(layer.list("entityInstances", &[])?) {
            let Some(cut) = self.tile_of(&entity)? else { continue };
            let (size, pivot) = (entity.point("width", "height")?, entity.pair("__pivot")?);
            let (at, definition) =
                (offset + entity.pair("px")? - pivot * size, self.entities.get(&entity.id("defUid")?));
            let own_opacity = definition.map_or(Ok(None), |it| it.number("tileOpacity"))?;
            let tint = fading(layer.number("__opacity")?) * fading(own_opacity);
            for (cut, corner, size) in entities::slices(&cut, size, pivot, definition, &mut self.tiles)? {
                let frames = Frame::still(cut, upright(DVec2::ZERO, size), tint);
                sprites.push(Sprite { frames, at: at + corner, object: Some(index) });
            }
        }
        Ok(sprites)
    }

    /// None if the entity is a plain shape, or one of LDtk's own icons.
    fn tile_of(&mut self, entity: &DocumentNode) -> Result<Option<ImageRegion>, Problem> {
        let Some(tile) = entity.get("__tile")? else { return Ok(None) };
        // Before LDtk 1.0 the box was a list.
        let (corner, size) = match tile.get("srcRect")? {
            Some(_) => tile.rectangle("srcRect")?,
            None => (tile.point("x", "y")?, tile.point("w", "h")?),
        };
        let name = self.tilesets.get(&tile.id("tilesetUid")?).map(|it| it.text("relPath")).transpose()?;
        let name = name.filter(|name| !name.is_empty() && size.min_element() > 0.0);
        Ok(name.and_then(|name| self.image(name)).map(|image| ImageRegion { image, corner, size }))
    }

    /// The image that a layer's tiles are cut from, and their size.
    fn tileset(&mut self, layer: &DocumentNode) -> Result<Option<(Arc<Image>, DVec2)>, Problem> {
        let tileset = self.tilesets.get(&layer.id("__tilesetDefUid")?);
        match (tileset, tileset.map_or(Ok(String::new()), |it| it.text("relPath"))?) {
            (Some(tileset), name) if !name.is_empty() => {
                let size = DVec2::splat(tileset.whole("tileGridSize", 1)?.into());
                Ok(self.image(name).map(|image| (image, size)))
            }
            _ => {
                let name = quoted(&layer.text("__identifier")?);
                self.gallery.notes.push(format!("layer {name}: left out, as its tileset has no image file"));
                Ok(None)
            }
        }
    }
}
