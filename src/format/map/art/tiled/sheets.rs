//! What Tiled's files say of their images, and so where each tile's pixels are.

use glam::{DVec2, dvec2};

use crate::engine::Cut;
use crate::format::Files;
use crate::format::map::art::colors;
use crate::format::map::art::images::{Gallery, Link};
use crate::format::map::node::Node;
use crate::format::map::tiled::tileset::Tileset;
use crate::rules::Problem;

/// How a tileset looks.
#[derive(Default)]
pub struct Sheet {
    /// A collection of images has none.
    image: Option<Link>,
    margin: f64,
    spacing: f64,
    /// Whether a tile is fitted inside a box of another shape, and not stretched.
    pub(super) keeps_shape: bool,
}

/// How one tile looks.
#[derive(Default)]
pub struct Face {
    /// In a collection, with the corner and size of the part to use. A size of 0 is the image's.
    image: Option<(Link, DVec2, DVec2)>,
    /// The tile and the milliseconds of each frame.
    pub(super) animation: Vec<(u32, u32)>,
}

impl Sheet {
    /// A fault here leaves the tiles with no image: it mustn't stop a level from being played.
    pub fn of(tileset: &Node) -> Self {
        Self::read(tileset).unwrap_or_default()
    }

    fn read(tileset: &Node) -> Result<Self, Problem> {
        let [margin, spacing] = tileset.point("margin", "spacing")?.to_array();
        let keeps_shape = tileset.text("fillmode")? == "preserve-aspect-fit";
        Ok(Self { image: image_of(tileset)?, margin, spacing, keeps_shape })
    }
}

impl Face {
    /// As [`Sheet::of`].
    pub fn of(tile: &Node) -> Self {
        Self::read(tile).unwrap_or_default()
    }

    fn read(tile: &Node) -> Result<Self, Problem> {
        let animation = tile.get("animation")?.filter(|it| it.tag().is_some()).unwrap_or_else(|| tile.clone());
        let frame = |it: Node| Ok((it.whole("tileid", 0)?, it.number("duration")?.unwrap_or(0.0) as u32));
        let animation = animation.list("animation", &["frame"])?.map(frame).collect::<Result<_, Problem>>()?;
        let (corner, size) = (tile.point("x", "y")?, tile.point("width", "height")?);
        Ok(Self { image: image_of(tile)?.map(|link| (link, corner, size)), animation })
    }
}

/// That of a tileset, a tile or an image layer.
pub(super) fn image_of(owner: &Node) -> Result<Option<Link>, Problem> {
    let (name, clear) = match owner.get("image")? {
        Some(image) if image.tag().is_some() => (image.text("source")?, colors::read(&image, "trans")?),
        _ => (owner.text("image")?, colors::read(owner, "transparentcolor")?),
    };
    Ok((!name.is_empty()).then(|| Link { from: owner.source().clone(), name, clear }))
}

/// Why a tile has no pixels.
pub(super) enum Lack {
    /// The gallery has made a note of it.
    UnreadImage,
    NoSuchTile,
}

pub(super) fn cut(set: &Tileset, id: u32, gallery: &mut Gallery, files: &mut Files) -> Result<Cut, Lack> {
    let mut whole = |link| gallery.get(link, files).map(Cut::whole).ok_or(Lack::UnreadImage);
    if let Some((link, corner, size)) = set.face(id).and_then(|face| face.image.as_ref()) {
        let whole = whole(link)?;
        return Ok(if size.min_element() > 0.0 { Cut { corner: *corner, size: *size, ..whole } } else { whole });
    }
    let Sheet { image, margin, spacing, .. } = &set.sheet;
    let (whole, step) = (whole(image.as_ref().ok_or(Lack::NoSuchTile)?)?, set.tile_size + spacing);
    // The image may have grown since the tileset was saved, and needs no margin on its far sides.
    let count = ((whole.size - margin + spacing) / step).floor();
    let cell = dvec2(f64::from(id) % count.x, (f64::from(id) / count.x).floor());
    match set.tile_size.min(count).min_element() >= 1.0 && cell.y < count.y {
        true => Ok(Cut { corner: cell * step + margin, size: set.tile_size, ..whole }),
        false => Err(Lack::NoSuchTile),
    }
}
