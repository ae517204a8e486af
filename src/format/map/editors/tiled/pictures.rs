//! What Tiled's files say of their images.

use glam::DVec2;

use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::ImageRef;
use crate::rules::Problem;

/// How a tileset looks.
#[derive(Default)]
pub struct TilesetLook {
    /// A collection of images has none.
    pub image: Option<ImageRef>,
    pub margin: f64,
    pub spacing: f64,
    /// Whether a tile is fitted inside a box of another shape, and not stretched.
    pub keeps_shape: bool,
}

/// How one tile looks.
#[derive(Default)]
pub struct TileLook {
    /// In a collection, with the corner and size of the part to use. A size of 0 is the image's.
    pub image: Option<(ImageRef, DVec2, DVec2)>,
    /// The tile and the milliseconds of each frame.
    pub animation: Vec<(u32, u32)>,
}

impl TilesetLook {
    /// A fault here leaves the tiles with no image: it mustn't stop a level from being played.
    pub fn of(tileset: &DocumentNode) -> Self {
        Self::read(tileset).unwrap_or_default()
    }

    fn read(tileset: &DocumentNode) -> Result<Self, Problem> {
        let [margin, spacing] = tileset.point("margin", "spacing")?.to_array();
        let keeps_shape = tileset.text("fillmode")? == "preserve-aspect-fit";
        Ok(Self { image: image_of(tileset)?, margin, spacing, keeps_shape })
    }
}

impl TileLook {
    /// As [`TilesetLook::of`].
    pub fn of(tile: &DocumentNode) -> Self {
        Self::read(tile).unwrap_or_default()
    }

    fn read(tile: &DocumentNode) -> Result<Self, Problem> {
        let animation = tile.get("animation")?.filter(|it| it.tag().is_some()).unwrap_or_else(|| tile.clone());
        let frame = |it: DocumentNode| Ok((it.whole("tileid", 0)?, it.number("duration")?.unwrap_or(0.0) as u32));
        let animation = animation.list("animation", &["frame"])?.map(frame).collect::<Result<_, Problem>>()?;
        let (corner, size) = (tile.point("x", "y")?, tile.point("width", "height")?);
        Ok(Self { image: image_of(tile)?.map(|link| (link, corner, size)), animation })
    }
}

/// That of a tileset, a tile or an image layer.
pub fn image_of(owner: &DocumentNode) -> Result<Option<ImageRef>, Problem> {
    let (name, clear) = match owner.get("image")? {
        Some(image) if image.tag().is_some() => (image.text("source")?, image.color("trans")?),
        _ => (owner.text("image")?, owner.color("transparentcolor")?),
    };
    Ok((!name.is_empty()).then(|| ImageRef { from: owner.source().clone(), name, clear }))
}
