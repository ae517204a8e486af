//! Pieces of images that are flipped, turned, tinted and shown at any size, by the thousand.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{Color, Image, Rect, shared};

/// Just short of a pixel's centre, so that an edge on half a pixel always rounds the same way: up, as in Tiled.
pub(crate) const PIXEL_CENTRE: f64 = 0.5 - 1e-6;

/// A box of an image's pixels. What lies beyond the image is clear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImageRegion {
    #[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")]
    pub image: Arc<Image>,
    pub corner: DVec2,
    pub size: DVec2,
}

impl ImageRegion {
    pub fn whole(image: Arc<Image>) -> Self {
        Self { corner: DVec2::ZERO, size: image.size.as_dvec2(), image }
    }

    /// `point` runs from 0 to 1 across the cut.
    #[inline]
    pub fn color_at(&self, point: DVec2) -> Option<Color> {
        let is_within = |point: DVec2, size| point.cmpge(DVec2::ZERO).all() && point.cmplt(size).all();
        let pixel = self.corner + point * self.size;
        (is_within(point, DVec2::ONE) && is_within(pixel, self.image.size.as_dvec2()))
            .then(|| self.image.get(pixel.as_uvec2()))
    }
}

/// A cut as it is seen in an upright box.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decal {
    pub cut: ImageRegion,
    /// From the box to the cut, each taken as 1 x 1.
    pub to_cut: DAffine2,
    /// How many times over it fills the box, across and down.
    pub copies: DVec2,
    /// Multiplies red, green, blue and opacity.
    pub tint: Vec4,
}

impl Decal {
    /// Before the tint. `point` runs from 0 to 1 across the box.
    #[inline]
    pub fn color_at(&self, point: DVec2) -> Option<Color> {
        let point = if self.copies == DVec2::ONE { point } else { (point * self.copies).fract() };
        self.cut.color_at(self.to_cut.transform_point2(point))
    }
}

/// Pieces of a map's art that move as one. [`Image::paint`] paints them.
#[derive(Clone, Debug, PartialEq)]
pub struct Decals {
    /// From back to front.
    pub(crate) boxes: Vec<(Arc<Decal>, Rect)>,
    /// Moves them all. It is rounded to pixels apart from them, so that none changes size as they move.
    pub(crate) shift: Vec2,
    /// Nothing shows outside it. It isn't shifted.
    pub(crate) clip: Rect,
    /// Whether left and right are swapped within each box.
    pub(crate) mirrored: bool,
}

impl Decals {
    /// Enlarges them by `scale`, and then moves them by `offset`.
    pub(super) fn place(&mut self, scale: f32, offset: Vec2) {
        let enlarged = |rect: Rect| Rect { min: rect.min * scale, max: rect.max * scale };
        self.boxes.iter_mut().for_each(|(_, area)| *area = enlarged(*area));
        (self.shift, self.clip) = (self.shift * scale + offset, enlarged(self.clip).moved(offset));
    }
}
