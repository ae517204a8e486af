//! Reads and writes PNG files.

use std::io::Cursor;

use glam::uvec2;
use png::{BitDepth, ColorType, Decoder, Encoder, EncodingError, Transformations};

use super::{ImageError, SizeCheck, image_from_samples};
use crate::engine::Image;

/// Decodes a PNG file of any colour type, unless `check_size` refuses its size.
pub fn decode(bytes: &[u8], check_size: SizeCheck) -> Result<Image, ImageError> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(ImageError::damaged)?;
    check_size(reader.info().size().into())?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(ImageError::damaged)?;
    let size = uvec2(frame.width, frame.height);
    Ok(image_from_samples(size, &samples[..frame.buffer_size()], frame.color_type.samples()))
}

/// Encodes `image` as the bytes of an RGBA PNG file.
pub fn encode_png(image: &Image) -> Result<Vec<u8>, EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.bytes())?;
    writer.finish()?;
    Ok(bytes)
}
