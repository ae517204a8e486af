//! The images that a map names. Each is read once, and one that can't be is a note.

mod aseprite;

use std::path::{Path, PathBuf};
use std::{collections::BTreeMap, io::Cursor, sync::Arc};

use image::{ImageDecoder, ImageFormat, ImageReader};

use super::colors::CLEAR;
use crate::engine::{Color, Image};
use crate::format::Files;
use crate::format::map::{limits::Quota, model::ImageRef};
use crate::format::png::{Admit, damaged, decode_png, from_samples};

pub struct Gallery {
    pub notes: Vec<String>,
    pixels: Quota,
    /// Where each file really is, by the file that names it and the name.
    places: BTreeMap<(PathBuf, String), PathBuf>,
    images: BTreeMap<Version, Option<Arc<Image>>>,
}

/// Where a file really is, and the colour that is cleared in it.
type Version = (PathBuf, Option<[u8; 4]>);

impl Gallery {
    pub fn new() -> Self {
        Self { notes: Vec::new(), pixels: Quota::IMAGE_PIXELS, places: BTreeMap::new(), images: BTreeMap::new() }
    }

    pub fn get(&mut self, link: &ImageRef, files: &mut Files) -> Option<Arc<Image>> {
        let path = |files: &Files| files.linked_in_any_case(&link.from.path, &link.name);
        let place = self.places.entry((link.from.path.clone(), link.name.clone()));
        let place = place.or_insert_with(|| files.identity(&path(files))).clone();
        let key = (place, link.clear.map(|color| color.0));
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let path = path(files);
        let left_out = |cause| format!("the image {} is left out: {cause}", path.display());
        let image = self.read(&path, link.clear, files).map_err(|cause| self.notes.push(left_out(cause)));
        self.images.entry(key).or_insert(image.ok().map(Arc::new)).clone()
    }

    fn read(&mut self, path: &Path, clear: Option<Color>, files: &mut Files) -> Result<Image, String> {
        let bytes = files.bytes(path).map_err(|it| if files.has(path) { it.cause } else { "no such file".into() })?;
        let mut image = decode(&bytes, &mut |size| {
            let spent = self.pixels.spend(size.as_u64vec2().element_product());
            spent.map_err(|problem| format!("it is {} x {} pixels, and {}", size.x, size.y, problem.cause))
        })?;
        image.pixels.iter_mut().filter(|pixel| Some(**pixel) == clear).for_each(|pixel| *pixel = CLEAR);
        Ok(image)
    }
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
        _ => Err("it isn't a PNG, JPEG, BMP, GIF or Aseprite file".into()),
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
