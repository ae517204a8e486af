//! PNG files, in and out.

use std::{fmt::Display, io::Cursor};

use glam::{UVec2, uvec2};
use png::{BitDepth, ColorType, Decoder, Encoder, Reader, Transformations};

use crate::engine::{Color, Image};

fn open(bytes: &[u8]) -> Result<Reader<Cursor<&[u8]>>, String> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    decoder.read_info().map_err(damaged)
}

pub fn decode_png(bytes: &[u8], admit: Admit) -> Result<Image, String> {
    let mut reader = open(bytes)?;
    admit(reader.info().size().into())?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    Ok(from_samples(uvec2(frame.width, frame.height), &samples[..frame.buffer_size()], frame.color_type.samples()))
}

pub fn damaged(cause: impl Display) -> String {
    format!("it is damaged ({})", cause.to_string().trim())
}

/// From a byte for each of a pixel's `channels`: grey or red, green and blue, and perhaps opacity.
pub fn from_samples(size: UVec2, samples: &[u8], channels: usize) -> Image {
    let color = |pixel: &[u8]| match *pixel {
        [grey] => Color([grey, grey, grey, u8::MAX]),
        [grey, alpha] => Color([grey, grey, grey, alpha]),
        [red, green, blue] => Color([red, green, blue, u8::MAX]),
        [red, green, blue, alpha] => Color([red, green, blue, alpha]),
        _ => unreachable!("no format has more channels"),
    };
    Image { size, pixels: samples.chunks_exact(channels).map(color).collect() }
}

/// The bytes of a PNG file.
pub fn encode_png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.size.x, image.size.y);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.bytes())?;
    writer.finish()?;
    Ok(bytes)
}

/// Is asked for a size before its pixels are unpacked, and may refuse.
pub type Admit<'a> = &'a mut dyn FnMut(UVec2) -> Result<(), String>;
