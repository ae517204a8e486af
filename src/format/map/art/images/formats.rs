//! Decodes an image, whose format is told by its first bytes: editors pay no heed to its name.

use std::io::Cursor;

use image::{ImageDecoder, ImageFormat, ImageReader};

use super::aseprite;
use crate::engine::Image;
use crate::format::png::{Admit, damaged, decode_png_if, from_samples};

pub fn decode(bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let admit: Admit = &mut |size| if size.min_element() == 0 { Err(damaged("it has no pixels")) } else { admit(size) };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => decode_png_if(bytes, admit),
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
