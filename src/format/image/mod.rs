//! Reads and writes image files. [`load`] is the only image loader: maps, backdrops and sprite sheets all use it.

mod aseprite;
pub mod blend;
pub mod colors;
mod gif;
mod png;

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use image::{ImageDecoder, ImageFormat, ImageReader};

pub use self::gif::GifEncoder;
pub use self::png::encode_png;
use super::files::{Files, detect_placeholder};
use crate::engine::{Color, Image};
use crate::rules::Message;

/// Why an image can't be used.
#[derive(Debug)]
pub enum ImageError {
    NoSuchFile,
    /// The file can't be read, or is only a placeholder for one that is stored elsewhere.
    Unreadable(Message),
    UnknownFormat,
    /// `cause` is the decoder's own description.
    Damaged {
        cause: String,
    },
    /// The width or the height is 0.
    NoPixels,
    Aseprite(AsepriteFault),
    /// A backdrop or a sprite sheet is wider or higher than `limit` pixels.
    SideTooLong {
        size: UVec2,
        limit: u32,
    },
    /// A level's backdrop and sprite sheets have too many pixels together.
    LevelImagesTooLarge,
    /// With an image of this size, a map's images would have too many pixels together.
    MapImagesTooLarge {
        size: UVec2,
    },
}

/// What is wrong with an Aseprite file.
#[derive(Debug)]
pub enum AsepriteFault {
    BadHeader,
    BadFirstFrame,
    UnknownColorDepth,
    HasTilemap,
    TooManyLayers,
    GroupsTooDeep {
        limit: u16,
    },
    /// The layers have too many pixels together.
    LayersTooLarge,
}

impl ImageError {
    /// Wraps an error from a decoder in another crate.
    fn damaged(cause: impl Display) -> Self {
        Self::Damaged { cause: cause.to_string() }
    }
}

/// A function that is given an image's size before its pixels are decoded, and returns an error to refuse it.
///
/// For an Aseprite file, it is called again with the size of each layer.
pub type SizeCheck<'a> = &'a mut dyn FnMut(UVec2) -> Result<(), ImageError>;

/// Loads the image file at `path`, and makes its pixels of `transparent_color` transparent.
///
/// `check_size` can refuse an image that is too large. If `files` has a cache, levels share one copy of each image.
pub fn load(
    path: &Path,
    transparent_color: Option<Color>,
    files: &mut Files,
    check_size: SizeCheck,
) -> Result<Arc<Image>, ImageError> {
    let mut was_cached = true;
    let cache_variant = format!("{transparent_color:?}");
    let image = files.read_shared(&files.canonical_path(path), &cache_variant, |files| {
        was_cached = false;
        let mut image = decode(&read_file(path, files)?, check_size)?;
        for pixel in image.pixels.iter_mut().filter(|pixel| Some(**pixel) == transparent_color) {
            *pixel = Color::TRANSPARENT;
        }
        Ok(Arc::new(image))
    })?;
    if was_cached {
        // The cached copy may have been read by a different path, and under a different level's limits.
        files.paths.push(path.into());
        check_size(image.size)?;
    }
    Ok(image)
}

/// Returns the width and height of the image file at `path`, without decoding its pixels.
pub fn read_size(path: &Path, files: &mut Files) -> Result<UVec2, ImageError> {
    let mut size_in_header = None;
    let decoded = decode(&read_file(path, files)?, &mut |size| {
        size_in_header = Some(size);
        // Any error stops the decoder before it reaches the pixels. This one is never shown.
        Err(ImageError::NoPixels)
    });
    match size_in_header {
        Some(size) => Ok(size),
        None => decoded.map(|image| image.size),
    }
}

/// Returns the bytes of the image file at `path`.
fn read_file(path: &Path, files: &mut Files) -> Result<Vec<u8>, ImageError> {
    match files.read_bytes(path) {
        Ok(bytes) => Ok(bytes),
        Err(problem) if files.contains(path) => Err(ImageError::Unreadable(problem.cause)),
        Err(_) => Err(ImageError::NoSuchFile),
    }
}

/// Decodes a PNG, JPEG, BMP, GIF or Aseprite file, unless it is empty or `check_size` refuses its size.
///
/// The format is recognised by the first bytes, since the map editors also ignore a file's extension.
fn decode(bytes: &[u8], check_size: SizeCheck) -> Result<Image, ImageError> {
    let check_size: SizeCheck =
        &mut |size| if size.min_element() == 0 { Err(ImageError::NoPixels) } else { check_size(size) };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::decode(bytes, check_size),
        [0xff, 0xd8, ..] => decode_with_image_crate(ImageFormat::Jpeg, bytes, check_size),
        [b'B', b'M', ..] => decode_with_image_crate(ImageFormat::Bmp, bytes, check_size),
        [b'G', b'I', b'F', ..] => decode_with_image_crate(ImageFormat::Gif, bytes, check_size),
        [_, _, _, _, 0xe0, 0xa5, ..] => aseprite::decode(bytes, check_size),
        _ => Err(match detect_placeholder(bytes) {
            Some(placeholder) => ImageError::Unreadable(placeholder.into()),
            None => ImageError::UnknownFormat,
        }),
    }
}

/// Decodes a JPEG, a BMP, or the first frame of a GIF, unless `check_size` refuses its size.
fn decode_with_image_crate(format: ImageFormat, bytes: &[u8], check_size: SizeCheck) -> Result<Image, ImageError> {
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(ImageError::damaged)?;
    let size = decoder.dimensions().into();
    let channels = decoder.color_type().channel_count();
    check_size(size)?;
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(ImageError::damaged)?;
    Ok(image_from_samples(size, &samples, channels.into()))
}

/// Makes an image from raw `samples`, with one byte for each of a pixel's `channels`.
///
/// One channel is grey, two are grey and opacity, three are RGB, and four are RGBA.
fn image_from_samples(size: UVec2, samples: &[u8], channels: usize) -> Image {
    let color = |pixel: &[u8]| match *pixel {
        [grey] => Color([grey, grey, grey, u8::MAX]),
        [grey, alpha] => Color([grey, grey, grey, alpha]),
        [red, green, blue] => Color([red, green, blue, u8::MAX]),
        [red, green, blue, alpha] => Color([red, green, blue, alpha]),
        _ => unreachable!("no supported format has more than four channels"),
    };
    Image { size, pixels: samples.chunks_exact(channels).map(color).collect() }
}

/// The extensions of the images that boxhop reads.
pub const IMAGE_EXTENSIONS: [&str; 7] = ["png", "gif", "jpg", "jpeg", "bmp", "ase", "aseprite"];

/// Returns whether `path` has the extension of an image that boxhop reads.
#[cfg(has_editor)]
pub fn is_image_file(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| IMAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
