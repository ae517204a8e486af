//! An image in memory.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::Color;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// The width and height, in pixels.
    pub size: UVec2,
    /// The `size.x * size.y` pixels, row by row from the top left.
    pub pixels: Vec<Color>,
}

impl Image {
    /// Makes an image of one colour.
    pub(crate) fn filled(size: UVec2, color: Color) -> Self {
        Self { size, pixels: vec![color; size.x as usize * size.y as usize] }
    }

    /// Returns the colour of the pixel in the given column and row, which must be inside the image.
    pub fn get(&self, pixel: UVec2) -> Color {
        self.pixels[self.index(pixel)]
    }

    /// Returns the image as RGBA bytes: four for each pixel, row by row.
    pub fn bytes(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|color| color.0).collect()
    }

    /// Returns the index in `pixels` of the given column and row.
    #[inline]
    pub(crate) fn index(&self, pixel: UVec2) -> usize {
        pixel.y as usize * self.size.x as usize + pixel.x as usize
    }
}
