//! The one loader of images, for maps, backdrops and sprites alike.

mod aseprite;
pub mod blend;
pub mod colors;

use std::{io::Cursor, path::Path, sync::Arc};

use glam::UVec2;
use image::{ImageDecoder, ImageFormat, ImageReader};

use super::files::{Files, detect_placeholder};
use super::png::{Admit, damaged, decode_png, from_samples};
use crate::engine::{Color, Image};
use colors::CLEAR;

/// The image in the file at `path`, with the colour `clear` made transparent. Levels that share a cache share one copy.
pub fn load(path: &Path, clear: Option<Color>, files: &mut Files, admit: Admit) -> Result<Arc<Image>, String> {
    let mut was_decoded = false;
    let image = files.read_shared(&files.canonical_path(path), &format!("{clear:?}"), |files| {
        was_decoded = true;
        let mut image = decode(&bytes_of(path, files)?, admit)?;
        for pixel in image.pixels.iter_mut().filter(|pixel| Some(**pixel) == clear) {
            *pixel = CLEAR;
        }
        Ok::<_, String>(Arc::new(image))
    })?;
    if !was_decoded {
        // The copy may have been read by way of another path, and within another level's limits.
        files.paths.push(path.into());
        admit(image.size)?;
    }
    Ok(image)
}

/// The width and height of the image at `path`, from its header alone.
pub fn measure(path: &Path, files: &mut Files) -> Result<UVec2, String> {
    let mut found = None;
    // Refusing the size stops the decoder before it unpacks any pixels.
    let decoded = decode(&bytes_of(path, files)?, &mut |size| {
        found = Some(size);
        Err(String::new())
    });
    match found {
        Some(size) => Ok(size),
        None => decoded.map(|image| image.size),
    }
}

fn bytes_of(path: &Path, files: &mut Files) -> Result<Vec<u8>, String> {
    files
        .read_bytes(path)
        .map_err(|problem| if files.contains(path) { problem.cause.to_string() } else { "no such file".into() })
}

/// The format is told by the first bytes: editors pay no heed to a name.
fn decode(bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let admit: Admit = &mut |size| if size.min_element() == 0 { Err(damaged("it has no pixels")) } else { admit(size) };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => decode_png(bytes, admit),
        [0xff, 0xd8, ..] => decode_as(ImageFormat::Jpeg, bytes, admit),
        [b'B', b'M', ..] => decode_as(ImageFormat::Bmp, bytes, admit),
        [b'G', b'I', b'F', ..] => decode_as(ImageFormat::Gif, bytes, admit),
        [_, _, _, _, 0xe0, 0xa5, ..] => aseprite::decode(bytes, admit),
        _ => Err(detect_placeholder(bytes).unwrap_or("it isn't a PNG, JPEG, BMP, GIF or Aseprite file").into()),
    }
}

/// For the formats that have a byte to a channel. Of a GIF there is the first frame.
fn decode_as(format: ImageFormat, bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (size, channels) = (decoder.dimensions().into(), decoder.color_type().channel_count());
    admit(size)?;
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(damaged)?;
    Ok(from_samples(size, &samples, channels.into()))
}
