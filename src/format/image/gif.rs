//! Writes animated GIF files. To keep them small, each frame holds only the pixels that changed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glam::{UVec2, uvec2};

use crate::engine::{Color, Image};

/// A GIF's palette has 256 entries, and one is needed for transparency.
const MAX_PALETTE_COLORS: usize = 255;

/// A looping GIF that is built one frame at a time.
pub struct GifEncoder {
    encoder: Encoder<Vec<u8>>,
    /// The pixels of the last frame. It is empty before the first.
    previous: Vec<Color>,
}

impl GifEncoder {
    /// Starts a looping GIF whose frames will all be of `size` pixels.
    pub fn new(size: UVec2) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(Vec::new(), size.x as u16, size.y as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, previous: Vec::new() })
    }

    /// Adds `image` to the GIF as a frame that lasts `hundredths_of_a_second`.
    ///
    /// Only the rectangle around the pixels that changed is stored. Inside it, unchanged pixels are transparent.
    pub fn push(&mut self, image: Image, hundredths_of_a_second: u16) -> Result<(), EncodingError> {
        let (min, max) = self.changed_bounds(&image);
        let mut pixels = Vec::new();
        for y in min.y..=max.y {
            for x in min.x..=max.x {
                let index = image.index(uvec2(x, y));
                pixels.push(if self.has_changed(&image, index) { image.pixels[index] } else { Color::TRANSPARENT });
            }
        }
        let mut frame = quantize(&pixels, max - min + 1);
        frame.left = min.x as u16;
        frame.top = min.y as u16;
        frame.delay = hundredths_of_a_second;
        frame.dispose = DisposalMethod::Keep;
        self.encoder.write_frame(&frame)?;
        self.previous = image.pixels;
        Ok(())
    }

    /// Ends the GIF, and returns the bytes of the file.
    pub fn finish(self) -> Result<Vec<u8>, EncodingError> {
        self.encoder.into_inner()
    }

    /// Returns whether the pixel at `index` of `image` differs from the previous frame. In the first frame, all do.
    fn has_changed(&self, image: &Image, index: usize) -> bool {
        self.previous.get(index) != Some(&image.pixels[index])
    }

    /// Returns the top left and bottom right pixels of the rectangle in which `image` differs from the previous frame.
    ///
    /// A GIF's frame can't be empty, so if nothing differs, both are the pixel (0, 0).
    fn changed_bounds(&self, image: &Image) -> (UVec2, UVec2) {
        let mut bounds: Option<(UVec2, UVec2)> = None;
        for index in (0..image.pixels.len()).filter(|&index| self.has_changed(image, index)) {
            let pixel = uvec2(index as u32 % image.size.x, index as u32 / image.size.x);
            let (min, max) = bounds.unwrap_or((pixel, pixel));
            bounds = Some((min.min(pixel), max.max(pixel)));
        }
        bounds.unwrap_or_default()
    }
}

/// Converts `pixels` to a GIF frame of `size`, with its own palette. Pixels that aren't opaque become transparent.
///
/// The 255 commonest colours are kept exactly, and each other colour becomes the nearest of those. A general quantiser
/// would shift the colours a little from frame to frame, which makes flat areas flicker.
fn quantize(pixels: &[Color], size: UVec2) -> Frame<'static> {
    // Pictures have long runs of one colour, so each run is looked up only once.
    let runs = || pixels.chunk_by(|one, next| one == next);
    let mut counts: BTreeMap<[u8; 4], usize> = BTreeMap::new();
    for run in runs().filter(|run| run[0].is_opaque()) {
        *counts.entry(run[0].0).or_default() += run.len();
    }
    let mut palette: Vec<[u8; 4]> = counts.keys().copied().collect();
    palette.sort_by_key(|color| Reverse(counts[color]));
    palette.truncate(MAX_PALETTE_COLORS);

    let index_by_color: BTreeMap<[u8; 4], u8> =
        counts.keys().map(|&color| (color, nearest_in_palette(&palette, color))).collect();
    let transparent_index = palette.len() as u8;
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs() {
        let index = index_by_color.get(&run[0].0).copied().unwrap_or(transparent_index);
        indices.extend(std::iter::repeat_n(index, run.len()));
    }

    palette.push(Color::TRANSPARENT.0);
    let palette_rgb: Vec<u8> = palette.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    Frame::from_palette_pixels(size.x as u16, size.y as u16, indices, palette_rgb, Some(transparent_index))
}

/// Returns the index of the colour in `palette` that is nearest to `color`, by the sum of squared differences.
fn nearest_in_palette(palette: &[[u8; 4]], color: [u8; 4]) -> u8 {
    let distance = |entry: &[u8; 4]| -> u32 {
        entry.iter().zip(color).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
    };
    (0..palette.len()).min_by_key(|&index| distance(&palette[index])).unwrap_or(0) as u8
}
