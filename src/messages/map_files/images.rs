//! Errors and notes about images: a map's art, a backdrop, or a sprite sheet.

use std::fmt::{self, Display, Formatter};

use crate::format::image::{AsepriteFault, ImageError};
use crate::format::map::art::ArtNote;
use crate::format::sprites::SpriteError;
use crate::messages::names::quoted;

/// The text follows the image's name and a colon, so it calls the image "it".
impl Display for ImageError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoSuchFile => write!(out, "no such file"),
            Self::Unreadable(cause) => write!(out, "{cause}"),
            Self::UnknownFormat => write!(out, "it isn't a PNG, JPEG, BMP, GIF or Aseprite file"),
            Self::Damaged { cause } => write!(out, "it is damaged ({})", cause.trim()),
            Self::NoPixels => write!(out, "it is damaged (it has no pixels)"),
            Self::Aseprite(fault) => write!(out, "{fault}"),
            Self::SideTooLong { size, limit } => {
                write!(out, "it is {} x {} pixels; the limit is {limit} a side", size.x, size.y)
            }
            Self::LevelImagesTooLarge => write!(
                out,
                "the level's images are too large together; the limit is 67 million pixels, which is four images of \
                 4096 x 4096"
            ),
            Self::MapImagesTooLarge { size } => write!(
                out,
                "it is {} x {} pixels, and the limit for a map's images is 128 million pixels in all",
                size.x, size.y
            ),
        }
    }
}

impl Display for AsepriteFault {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::BadHeader => write!(out, "it is damaged (its header can't be read)"),
            Self::BadFirstFrame => write!(out, "it is damaged (its first frame can't be read)"),
            Self::UnknownColorDepth => write!(out, "it is damaged (its colour depth is unknown)"),
            Self::HasTilemap => write!(out, "it has a tilemap layer; convert that to a plain layer, or export a PNG"),
            Self::TooManyLayers => write!(out, "it has too many layers; the limit is 1,000"),
            Self::GroupsTooDeep { limit } => write!(out, "its groups are nested too deeply; the limit is {limit}"),
            Self::LayersTooLarge => write!(out, "its layers are too large together; the limit is 128 million pixels"),
        }
    }
}

impl Display for ArtNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::ImageLeftOut { path, cause } => write!(out, "the image {} is left out: {cause}", path.display()),
            Self::TilesNotInImage { layer } => {
                write!(out, "layer {}: tiles that are in no tileset's image are not drawn", quoted(layer))
            }
            Self::TilesetHasNoImage { layer } => {
                write!(out, "layer {} is not drawn, because its tileset has no image file", quoted(layer))
            }
            Self::AllLeftOut { cause } => write!(out, "the map's own art is left out: {cause}"),
        }
    }
}

impl Display for SpriteError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::UnusableImage { path, cause } => write!(out, "can't use the image {}: {cause}", path.display()),
            Self::DuplicateAnimation { key, animation } => {
                write!(out, "`{key}` is a second list of frames for `{animation}`; keep one of them")
            }
            Self::KeyForMapTerrain { key, kind } => write!(
                out,
                "`{key}` is terrain, which a map draws with its own tiles; give the image to `{kind}`, and set `art = false`"
            ),
            Self::AnimationNameTooLong { name, limit } => {
                write!(out, "unknown animation `{name}`; an animation's name has at most {limit} letters")
            }
        }
    }
}
