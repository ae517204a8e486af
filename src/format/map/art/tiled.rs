//! The art of a Tiled map.

use std::collections::hash_map::Entry;
use std::{rc::Rc, sync::Arc};

use glam::{DAffine2, DVec2, Vec2Swizzles, Vec4, bvec2, dvec2};
use rustc_hash::FxHashMap;

use super::drawing::{DrawnLayer, DrawnParallax, Frame, MapDrawing, Sprite, upright};
use super::images::Gallery;
use crate::engine::ImageRegion;
use crate::format::Files;
use crate::format::image::blend::Blend;
use crate::format::image::colors::{CLEAR, fading, to_shares};
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::editors::tiled::classes::Classes;
use crate::format::map::editors::tiled::geometry::Geometry;
use crate::format::map::editors::tiled::library::Library;
use crate::format::map::editors::tiled::pictures::{TilesetLook, image_of};
use crate::format::map::editors::tiled::tileset::{TileRef, Tileset, is_blank};
use crate::format::map::editors::tiled::{Leaf, check_orientation, extent, leaves};
use crate::format::map::limits::{Quota, limit_objects};
use crate::format::map::{editors::cells, wording::quoted};
use crate::rules::Problem;

struct ArtReader<'a> {
    library: Library<'a>,
    gallery: &'a mut Gallery,
    tiles: Quota,
    cell: DVec2,
    /// The editor's pixel at the picture's top left.
    origin: DVec2,
    /// 1 or -1: the way that cells are drawn along a row, and the way that rows are.
    order: DVec2,
    /// Whether the layer in hand has a tile that no image holds.
    lacks_tiles: bool,
    /// Whether it names an image that can't be read.
    lacks_image: bool,
    parallax_origin: DVec2,
}

pub fn read(root: &DocumentNode, gallery: &mut Gallery, files: &mut Files) -> Result<MapDrawing, Problem> {
    // No class changes how anything looks.
    let classes = Arc::<Classes>::default();
    let leaves = leaves(root, &[], DVec2::ZERO, &classes)?;
    check_orientation(root, &leaves)?;
    let cell = dvec2(root.whole("tilewidth", 1)?.into(), root.whole("tileheight", 1)?.into());
    let (origin, cells) = extent(root, &leaves)?;
    let size = DVec2::from(cells.map(|side| side as f64)) * cell;
    let order = root.text("renderorder")?;
    let mut reader = ArtReader {
        library: Library::new(root, classes, files, Quota::memory())?,
        gallery,
        tiles: Quota::TILES,
        cell,
        origin: origin * cell,
        order: DVec2::select(bvec2(order.starts_with("left"), order.ends_with("up")), DVec2::NEG_ONE, DVec2::ONE),
        lacks_tiles: false,
        lacks_image: false,
        parallax_origin: root.point("parallaxoriginx", "parallaxoriginy")? - origin * cell,
    };
    let layers = leaves.iter().enumerate().filter_map(|(number, leaf)| reader.layer(number, leaf).transpose());
    let layers = layers.collect::<Result<_, _>>()?;
    let background = root.color("backgroundcolor")?.unwrap_or(CLEAR);
    Ok(MapDrawing { size, origin: reader.origin, background, layers, notes: std::mem::take(&mut reader.gallery.notes) })
}

/// A layer's own, times those of its groups; none if any of them is hidden.
fn tint_of(leaf: &Leaf) -> Result<Option<Vec4>, Problem> {
    let mut tint = Vec4::ONE;
    for node in leaf.groups.iter().map(|group| &**group).chain([&leaf.node]) {
        if node.is_visible()? == Some(false) {
            return Ok(None);
        }
        tint *= node.color("tintcolor")?.map_or(Vec4::ONE, to_shares) * fading(node.number("opacity")?);
    }
    Ok(Some(tint))
}

impl ArtReader<'_> {
    fn layer(&mut self, number: usize, leaf: &Leaf) -> Result<Option<DrawnLayer>, Problem> {
        let Some(tint) = tint_of(leaf)? else { return Ok(None) };
        let (node, shift) = (&leaf.node, leaf.offset - self.origin);
        let parallax = DrawnParallax { drift: 1.0 - leaf.parallax()?, origin: self.parallax_origin, scale: 1.0 };
        let blend = Blend::named(&node.text("mode")?);
        let mut layer = DrawnLayer { number: Some(number), blend, parallax, ..DrawnLayer::default() };
        match leaf.sort.as_str() {
            "objectgroup" => layer.sprites = self.objects(node, tint)?,
            "imagelayer" => {
                layer.sprites.extend(self.image(node, tint)?);
                layer.repeats = bvec2(node.flag("repeatx")?, node.flag("repeaty")?);
            }
            _ => layer.sprites = self.cells(leaf, tint)?,
        }
        layer.sprites.iter_mut().for_each(|sprite| sprite.at += shift);
        layer.has_gaps = std::mem::take(&mut self.lacks_image);
        if std::mem::take(&mut self.lacks_tiles) {
            let name = quoted(&node.text("name")?);
            self.gallery.notes.push(format!("layer {name}: tiles that are in no tileset's image are left out"));
        }
        Ok(Some(layer))
    }

    fn image(&mut self, layer: &DocumentNode, tint: Vec4) -> Result<Option<Sprite>, Problem> {
        // Before layers had offsets, an image layer had a position.
        let at = if layer.get("offsetx")?.is_none() { layer.point("x", "y")? } else { DVec2::ZERO };
        let cut = image_of(layer)?.and_then(|link| self.gallery.get(&link, self.library.files)).map(ImageRegion::whole);
        let frames = cut.map(|cut| Frame::still(cut.clone(), upright(DVec2::ZERO, cut.size), tint));
        Ok(frames.map(|frames| Sprite { frames, at, object: None }))
    }

    fn cells(&mut self, leaf: &Leaf, tint: Vec4) -> Result<Vec<Sprite>, Problem> {
        let (name, mut placed) = (leaf.node.text("name")?, Vec::new());
        for chunk in &leaf.chunks {
            let here = |problem: Problem| problem.at(chunk.data.place());
            self.library.quota.spend_cells(chunk.size).map_err(here)?;
            let gids = cells::read(&chunk.data, &chunk.packing, &name, chunk.size)?;
            let filled = || gids.iter().enumerate().filter(|&(_, &gid)| !is_blank(gid));
            self.tiles.spend(filled().count()).map_err(here)?;
            let cell = |index| chunk.corner + dvec2((index % chunk.size[0]) as f64, (index / chunk.size[0]) as f64);
            placed.extend(filled().map(|(index, &gid)| (cell(index), gid)));
        }
        // A row runs through all of its chunks.
        placed.sort_by_key(|&(cell, _)| (cell * self.order).yx().as_i64vec2().to_array());
        let (mut known, mut sprites) = (FxHashMap::default(), Vec::with_capacity(placed.len()));
        for (cell, gid) in placed {
            let frames = match known.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.in_a_cell(gid, tint)?),
            };
            sprites.extend(frames.clone().map(|frames| Sprite { frames, at: cell * self.cell, object: None }));
        }
        Ok(sprites)
    }

    fn in_a_cell(&mut self, gid: u32, tint: Vec4) -> Result<Option<Rc<[Frame]>>, Problem> {
        let (tile, cell) = (self.library.tilesets.tile(gid), self.cell);
        self.frames(&tile, tint, |cut, own_size| {
            let size = if tile.set.fits_the_grid { cell } else { own_size };
            in_box(&tile, cut, DVec2::Y * (cell.y - size.y), size)
        })
    }

    fn objects(&mut self, layer: &DocumentNode, tint: Vec4) -> Result<Vec<Sprite>, Problem> {
        let mut sprites = Vec::new();
        for (count, node) in layer.list("objects", &["object"])?.enumerate() {
            limit_objects(count + 1)?;
            let template = self.library.template(&node)?.only_its_look();
            let object = template.overridden_by(&node, &self.library.tilesets, &self.library.classes)?;
            let Some(tile) = object.tile.filter(|_| !object.is_hidden) else { continue };
            self.tiles.spend(1)?;
            let Geometry { size, degrees, .. } = object.geometry;
            let frames = self.frames(&tile, tint * fading(object.opacity), |cut, own_size| {
                // Early maps give a tile object no size.
                let size = DVec2::select(size.cmpeq(DVec2::ZERO), own_size, size);
                DAffine2::from_angle(degrees.to_radians()) * in_box(&tile, cut, -tile.set.anchor * size, size)
            })?;
            let at = node.point("x", "y")?;
            sprites.extend(frames.map(|frames| Sprite { frames, at, object: Some(count as u32) }));
        }
        if layer.text("draworder")? != "index" {
            sprites.sort_by(|one, other| one.at.y.total_cmp(&other.at.y));
        }
        Ok(sprites)
    }

    /// What a tile shows, if anything. `place` is given each frame's cut, and the tile's own size.
    fn frames(
        &mut self,
        tile: &TileRef,
        tint: Vec4,
        place: impl Fn(&ImageRegion, DVec2) -> DAffine2,
    ) -> Result<Option<Rc<[Frame]>>, Problem> {
        let (still, mut frames) = ([(tile.id, 0)], Vec::new());
        let animation = tile.set.look_of(tile.id).map(|look| &look.animation[..]).filter(|it| !it.is_empty());
        self.tiles.spend(animation.map_or(0, |frames| frames.len() - 1))?;
        let mut cut = |id| cut_of(&tile.set, id, self.gallery, self.library.files);
        let own_size = cut(tile.id).ok().map(|cut| cut.size);
        for &(id, milliseconds) in animation.unwrap_or(&still) {
            match cut(id) {
                Ok(cut) => {
                    frames.push(Frame { placement: place(&cut, own_size.unwrap_or(cut.size)), cut, tint, milliseconds })
                }
                Err(NoPixels::NoSuchTile) => self.lacks_tiles = true,
                Err(NoPixels::UnreadImage) => self.lacks_image = true,
            }
        }
        Ok((!frames.is_empty()).then(|| frames.into()))
    }
}

/// Where a tile is drawn that is given a box.
fn in_box(tile: &TileRef, cut: &ImageRegion, corner: DVec2, size: DVec2) -> DAffine2 {
    let (corner, drawn) = tile.drawn_box(cut.size, corner, size);
    upright(corner, drawn) * tile.flips()
}

/// Why a tile has no pixels.
enum NoPixels {
    /// The gallery has made a note of it.
    UnreadImage,
    NoSuchTile,
}

fn cut_of(set: &Tileset, id: u32, gallery: &mut Gallery, files: &mut Files) -> Result<ImageRegion, NoPixels> {
    let mut whole = |link| gallery.get(link, files).map(ImageRegion::whole).ok_or(NoPixels::UnreadImage);
    if let Some((link, corner, size)) = set.look_of(id).and_then(|look| look.image.as_ref()) {
        let whole = whole(link)?;
        return Ok(if size.min_element() > 0.0 {
            ImageRegion { corner: *corner, size: *size, ..whole }
        } else {
            whole
        });
    }
    let TilesetLook { image, margin, spacing, .. } = &set.look;
    let (whole, step) = (whole(image.as_ref().ok_or(NoPixels::NoSuchTile)?)?, set.tile_size + spacing);
    // The image may have grown since the tileset was saved, and needs no margin on its far sides.
    let count = ((whole.size - margin + spacing) / step).floor();
    let cell = dvec2(f64::from(id) % count.x, (f64::from(id) / count.x).floor());
    match set.tile_size.min(count).min_element() >= 1.0 && cell.y < count.y {
        true => Ok(ImageRegion { corner: cell * step + margin, size: set.tile_size, ..whole }),
        false => Err(NoPixels::NoSuchTile),
    }
}
