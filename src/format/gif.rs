//! Small GIF animations. Each frame holds only the pixels that changed.

use std::collections::BTreeMap;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glam::{UVec2, uvec2};

use crate::engine::{Color, Image};

/// A GIF that loops, built a frame at a time.
pub struct GifEncoder {
    encoder: Encoder<Vec<u8>>,
    /// Empty before the first frame.
    shown: Vec<Color>,
}

impl GifEncoder {
    /// An animation whose frames are all of `size`.
    pub fn new(size: UVec2) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(Vec::new(), size.x as u16, size.y as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, shown: Vec::new() })
    }

    /// Adds a frame that lasts `hundredths` of a second.
    pub fn push(&mut self, image: Image, hundredths: u16) -> Result<(), EncodingError> {
        let at = |index: usize| uvec2(index as u32 % image.size.x, index as u32 / image.size.x);
        let changed = |index: &usize| self.shown.get(*index) != Some(&image.pixels[*index]);
        let corners = (0..image.pixels.len()).filter(changed).map(at).map(|pixel| (pixel, pixel));
        let (min, max) = corners.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1))).unwrap_or_default();

        let indices = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (y * image.size.x + x) as usize));
        let pixels: Vec<Color> =
            indices.map(|index| if changed(&index) { image.pixels[index] } else { Color::default() }).collect();
        let frame = indexed(&pixels, max - min + 1);
        let (left, top) = (min.x as u16, min.y as u16);
        self.encoder.write_frame(&Frame { left, top, delay: hundredths, dispose: DisposalMethod::Keep, ..frame })?;
        self.shown = image.pixels;
        Ok(())
    }

    /// The file's bytes.
    pub fn finish(self) -> Result<Vec<u8>, EncodingError> {
        self.encoder.into_inner()
    }
}

/// The 255 commonest colours are kept exactly, so flat areas don't flicker as they would under a general quantiser.
fn indexed(pixels: &[Color], size: UVec2) -> Frame<'static> {
    let runs = || pixels.chunk_by(|one, other| one == other);
    let mut counts: BTreeMap<[u8; 4], usize> = BTreeMap::new();
    runs().filter(|run| run[0].is_opaque()).for_each(|run| *counts.entry(run[0].0).or_default() += run.len());
    let mut kept: Vec<[u8; 4]> = counts.keys().copied().collect();
    kept.sort_by_key(|color| std::cmp::Reverse(counts[color]));
    kept.truncate(255);

    let distance = |one: &[u8; 4], other: &[u8; 4]| -> u32 {
        one.iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(*other)).pow(2)).sum()
    };
    let nearest =
        |color: &[u8; 4]| (0..kept.len()).min_by_key(|&index| distance(&kept[index], color)).unwrap_or(0) as u8;
    let index_of: BTreeMap<[u8; 4], u8> = counts.keys().map(|color| (*color, nearest(color))).collect();
    let clear = kept.len() as u8;
    let indices =
        runs().flat_map(|run| std::iter::repeat_n(index_of.get(&run[0].0).copied().unwrap_or(clear), run.len()));
    let palette: Vec<u8> = kept.iter().flat_map(|color| &color[..3]).copied().chain([0; 3]).collect();
    Frame::from_palette_pixels(size.x as u16, size.y as u16, indices.collect::<Vec<_>>(), palette, Some(clear))
}
