//! Decals, which are how a map's tiles are drawn.
//!
//! A *decal* is a region of an image that is flipped, rotated, tinted or repeated to fill an upright box of any size.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use super::{Color, Image, Rect, shared};

/// The offset within a pixel at which its colour is sampled.
///
/// It is just short of the centre, so that an edge that lies exactly on half a pixel always rounds up, as in Tiled.
pub(crate) const PIXEL_CENTRE: f64 = 0.5 - 1e-6;

/// A rectangle of an image, in pixels. Any part of it that lies outside the image is transparent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImageRegion {
    #[serde(serialize_with = "shared::by_value", deserialize_with = "shared::deserialize")]
    pub image: Arc<Image>,
    /// The top left corner.
    pub corner: DVec2,
    pub size: DVec2,
}

impl ImageRegion {
    /// Returns the region that covers all of `image`.
    pub fn whole(image: Arc<Image>) -> Self {
        Self { corner: DVec2::ZERO, size: image.size.as_dvec2(), image }
    }

    /// Returns the colour at `point`, whose coordinates run from 0 to 1 across the region.
    ///
    /// Returns `None` if the point is outside the region or outside the image.
    #[inline]
    pub fn color_at(&self, point: DVec2) -> Option<Color> {
        let is_within = |point: DVec2, size| point.cmpge(DVec2::ZERO).all() && point.cmplt(size).all();
        let pixel = self.corner + point * self.size;
        if is_within(point, DVec2::ONE) && is_within(pixel, self.image.size.as_dvec2()) {
            Some(self.image.get(pixel.as_uvec2()))
        } else {
            None
        }
    }
}

/// A region of an image, with the way in which it fills an upright box.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decal {
    pub region: ImageRegion,
    /// Maps a point of the box to a point of the region. The coordinates of both run from 0 to 1.
    pub box_to_region: DAffine2,
    /// How many times the region is repeated within the box, across and down.
    pub copies: DVec2,
    /// Multiplies red, green, blue and opacity.
    pub tint: Vec4,
}

impl Decal {
    /// Returns the untinted colour of this decal (a flipped, rotated or repeated piece of an image) at `point`.
    ///
    /// The point's coordinates run from 0 to 1 across the box that the decal fills. Returns `None` where the image does
    /// not cover the box.
    #[inline]
    pub fn color_at(&self, point: DVec2) -> Option<Color> {
        let point_in_copy = if self.copies == DVec2::ONE { point } else { (point * self.copies).fract() };
        self.region.color_at(self.box_to_region.transform_point2(point_in_copy))
    }
}

/// A batch of tiles from a map's art that move together, such as one layer. [`Image::paint`] paints them.
#[derive(Clone, Debug, PartialEq)]
pub struct Decals {
    /// Each decal with the box that it fills, from back to front.
    pub(crate) boxes: Vec<(Arc<Decal>, Rect)>,
    /// An offset for all the boxes. It is rounded to pixels separately, so that no box changes size as they move.
    pub(crate) shift: Vec2,
    /// Nothing is drawn outside this rectangle. `shift` doesn't move it.
    pub(crate) clip: Rect,
    /// Whether left and right are swapped within each box.
    pub(crate) mirrored: bool,
}

impl Decals {
    /// Enlarges the whole batch by `scale`, and then moves it by `offset`.
    pub(super) fn transform(&mut self, scale: f32, offset: Vec2) {
        let enlarge = |rect: Rect| Rect { min: rect.min * scale, max: rect.max * scale };
        for (_, area) in &mut self.boxes {
            *area = enlarge(*area);
        }
        self.shift = self.shift * scale + offset;
        self.clip = enlarge(self.clip).moved(offset);
    }
}
