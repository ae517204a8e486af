//! Pixels in memory.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::Color;

/// Rows of pixels, from the top left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// Width and height.
    pub size: UVec2,
    /// `size.x * size.y` of them.
    pub pixels: Vec<Color>,
}

impl Image {
    /// The colour of one pixel.
    pub fn get(&self, pixel: UVec2) -> Color {
        self.pixels[self.index(pixel)]
    }

    /// Red, green, blue and opacity for each pixel in turn.
    pub fn bytes(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|color| color.0).collect()
    }

    #[inline]
    pub(super) fn index(&self, pixel: UVec2) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }
}
